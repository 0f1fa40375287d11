//! What a player sees in a move at a glance. A reason may say nothing but these, which the board has confirmed.

use shakmaty::{Bitboard, Chess, File, Move, Position, Role, Square, attacks};

use super::Theme;
use crate::{
    advisor::Question,
    games::Ply,
    perception::{
        Pawns, Played, defenders, mate_in_one, passed,
        purposes::{
            Claim,
            IdeaKind::{self, *},
            force, piece_on, purposes, role_name,
        },
        winning_capture, winning_captures,
    },
};

/// What is said of a likely and of an unlikely move when none of its reasons has a name.
pub(super) const UNNAMED: [&str; 2] =
    ["is chosen more often than most moves in such positions", "is seldom chosen in such positions"];

/// What is at stake in a position, whichever move is made.
pub(super) struct Stakes<'a> {
    position: &'a Chess,
    recent: &'a [Ply],
    /// The captures that win material, for the mover and for the opponent.
    chances: Vec<(Move, i32)>,
    dangers: Vec<(Move, i32)>,
    /// The opponent's threat of mate in one, in SAN.
    mate: Option<String>,
}

/// The theme whose chunks see an idea.
fn theme(kind: IdeaKind) -> Theme {
    match kind {
        Exchange | Simplification | BishopPair | Recapture | WinsMaterial | HangingPiece => Theme::Exchange,
        Escape => Theme::Escape,
        Threat | Fork | Pin | Pressure => Theme::Attack,
        Defence | Protection | Unpin => Theme::Defence,
        Mate | Check | KingAttack | PawnStorm => Theme::KingAttack,
        KingSafety | Luft => Theme::Safety,
        Activity | OpenDiagonal | Prophylaxis | CutOff | BadBishop => Theme::Activity,
        OpenFile | Outpost | PassedPawn | WeakPawn | Blockade | RookBehindPawn | PawnBreak | Space | KingActivity => {
            Theme::Structure
        }
        Repetition => Theme::History,
        _ => Theme::Placement,
    }
}

fn against(kind: IdeaKind, worth: i32, squares: impl Into<Bitboard>, clause: impl Into<String>) -> Claim {
    Claim { against: true, ..Claim::new(kind, worth, squares, clause) }
}

impl<'a> Stakes<'a> {
    pub fn of(Question { position, recent, .. }: Question<'a>) -> Self {
        let free = passed(position);
        let mate = free.as_ref().and_then(|free| Some(Played::new(free, mate_in_one(free)?).spoken()));
        Self {
            position,
            recent,
            chances: winning_captures(position),
            dangers: free.as_ref().map(winning_captures).unwrap_or_default(),
            mate,
        }
    }

    /// What speaks for and against a move, the weightiest first, each with its theme.
    pub fn facts(&self, mv: Move) -> Vec<(Theme, Claim)> {
        let played = Played::new(self.position, mv);
        if played.after.is_checkmate() {
            return vec![(
                Theme::KingAttack,
                Claim::new(Mate, 1000, played.after.checkers().with(played.king(!played.side)), "is checkmate"),
            )];
        }
        let (net, next) = (played.net(), passed(&played.after));
        // The fine points of a move that gives a piece away are nobody's reason.
        let mut all = if net >= -1 { purposes(&played) } else { Vec::new() };
        all.extend(self.material(&played, net));
        all.extend(self.escape(&played).into_iter().chain(self.defence(&played, net)));
        all.extend(
            next.as_ref().and_then(|next| self.attack(&played, next)).into_iter().chain(self.missed(&played, net)),
        );
        all.extend(
            king_attack(&played, next.as_ref()).into_iter().chain(self.lost_time(&played)).chain(drawbacks(&played)),
        );
        let mut all = Vec::from_iter(all.into_iter().map(|claim| (theme(claim.kind), claim)));
        all.extend(self.mate_threat(&played).map(|claim| (Theme::Safety, claim)));
        all.sort_by_key(|(_, claim)| -claim.worth);
        all
    }

    fn material(&self, played: &Played, net: i32) -> Vec<Claim> {
        let (board, to, name) = (played.before.board(), played.to, role_name(played.role()));
        let is_recapture =
            self.recent.last().copied().flatten().is_some_and(|last| last.is_capture() && last.to() == to);
        let victim = || if played.mv.is_en_passant() { "en passant".into() } else { piece_on(board, to) };
        let gain = played.mv.capture().map(|_| match () {
            _ if is_recapture => Claim::new(Recapture, 150, to, format!("recaptures on {to}")),
            _ if defenders(board, to).is_empty() && net > 0 && board.occupied().contains(to) => {
                Claim::new(HangingPiece, 150, to, victim().replacen("the ", "takes the undefended ", 1))
            }
            _ => Claim::new(WinsMaterial, if net > 0 { 150 } else { 50 }, to, format!("takes {}", victim())),
        });
        let promotion = played
            .mv
            .promotion()
            .map(|role| Claim::new(Promotion, 160, to, format!("promotes to a {}", role_name(role))));
        let loss = winning_capture(&played.after, to).filter(|_| net < 0).map(|(capture, _)| {
            let squares = Bitboard::from_iter(capture.from()).with(to);
            against(
                HangingPiece,
                150,
                squares,
                format!("lets {} take the {name}", piece_on(played.board(), capture.from().unwrap_or(to))),
            )
        });
        gain.into_iter().chain(promotion).chain(loss).collect()
    }

    fn escape(&self, played: &Played) -> Option<Claim> {
        let squares = Bitboard::from(played.from).with(played.to);
        if played.before.is_check() {
            let clause = if played.role() == Role::King {
                "steps out of check"
            } else if played.mv.is_capture() {
                "takes the checking piece"
            } else {
                "blocks the check"
            };
            return Some(Claim::new(Escape, 100, squares | played.before.checkers(), clause));
        }
        let (threat, _) = self.dangers.iter().find(|(threat, _)| threat.to() == played.from)?;
        let clause = format!("moves the attacked {} to safety", role_name(played.role()));
        winning_capture(&played.after, played.to)
            .is_none()
            .then(|| Claim::new(Escape, 100, squares | Bitboard::from_iter(threat.from()), clause))
    }

    /// A check only puts a capture off, so it neither saves a piece nor leaves one hanging.
    fn defence(&self, played: &Played, net: i32) -> Vec<Claim> {
        if played.after.is_check() {
            return Vec::new();
        }
        let (now, board) = (winning_captures(&played.after), played.board());
        let is_saved = |(threat, _): &&(Move, i32)| {
            threat.to() != played.from
                && board.occupied().contains(threat.to())
                && now.iter().all(|(other, _)| other.to() != threat.to())
        };
        let saved = self.dangers.iter().find(is_saved).map(|(threat, _)| {
            let verb = if played.new_reach().contains(threat.to()) { "defends" } else { "meets the threat to" };
            Claim::new(
                Defence,
                90,
                Bitboard::from(threat.to()).with(played.to),
                format!("{verb} {}", piece_on(board, threat.to())),
            )
        });
        let left = now.iter().find(|&&(capture, gain)| capture.to() != played.to && gain > net).map(|(capture, _)| {
            let state = if defenders(board, capture.to()).is_empty() { "hanging" } else { "under attack" };
            against(
                Defence,
                90,
                Bitboard::from_iter(capture.from()).with(capture.to()),
                format!("leaves {} {state}", piece_on(board, capture.to())),
            )
        });
        saved.into_iter().chain(left).collect()
    }

    fn attack(&self, played: &Played, next: &Chess) -> Option<Claim> {
        let is_new = |square: &Square| self.chances.iter().all(|(old, _)| old.to() != *square);
        let targets =
            Vec::from_iter(winning_captures(next).iter().map(|(capture, _)| capture.to()).filter(is_new).take(2));
        let names = Vec::from_iter(targets.iter().map(|&target| piece_on(next.board(), target))).join(" and ");
        let (is_fork, squares) = (
            targets.len() == 2 && targets.iter().all(|&target| played.reach().contains(target)),
            Bitboard::from_iter(targets),
        );
        let (kind, verb) = if is_fork && played.net() >= 0 { (Fork, "forks") } else { (Threat, "attacks") };
        squares.any().then(|| Claim::new(kind, 80, squares.with(played.to), format!("{verb} {names}")))
    }

    fn missed(&self, played: &Played, net: i32) -> Option<Claim> {
        let &(capture, _) = self.chances.first().filter(|&&(capture, gain)| gain > net && capture.to() != played.to)?;
        let clause = format!("passes up taking {}", piece_on(played.before.board(), capture.to()));
        Some(against(Threat, 80, Bitboard::from_iter(capture.from()).with(capture.to()), clause))
    }

    fn mate_threat(&self, played: &Played) -> Option<Claim> {
        let king = Bitboard::from(played.king(played.side));
        match (mate_in_one(&played.after), &self.mate) {
            (Some(mate), _) => Some(against(
                Mate,
                500,
                king.with(mate.to()),
                format!("allows {}", Played::new(&played.after, mate).spoken()),
            )),
            (None, Some(mate)) if !played.after.is_check() => {
                Some(Claim::new(Defence, 220, king.with(played.to), format!("stops {mate}")))
            }
            _ => None,
        }
    }

    fn lost_time(&self, played: &Played) -> Option<Claim> {
        let own = self
            .recent
            .iter()
            .rev()
            .nth(1)
            .copied()
            .flatten()
            .filter(|own| own.to() == played.from && !played.mv.is_capture() && played.role() != Role::Pawn)?;
        let (squares, name) = (Bitboard::from(played.from).with(played.to), role_name(played.role()));
        let clause = if own.from() == Some(played.to) {
            format!("takes the {name} straight back")
        } else {
            format!("moves the same {name} again")
        };
        Some(against(Repetition, 40, squares, clause))
    }
}

fn king_attack(played: &Played, next: Option<&Chess>) -> Option<Claim> {
    let king = Bitboard::from(played.king(!played.side));
    let Some(next) = next else { return Some(Claim::new(Check, 70, king | played.after.checkers(), "gives check")) };
    mate_in_one(next).map(|mate| {
        Claim::new(Mate, 200, king.with(mate.to()), format!("threatens {}", Played::new(next, mate).spoken()))
    })
}

/// The rules of thumb that a move breaks.
fn drawbacks(played: &Played) -> Vec<Claim> {
    let (Played { side, from, to, mv, .. }, role, board) = (played, played.role(), played.board());
    let (is_early, name, king) =
        (played.before.fullmoves().get() <= 10 && board.occupied().count() >= 28, role_name(role), played.king(*side));
    let (has_queens, is_quiet) =
        (played.theirs(Role::Queen).any() && force(board, !*side) > 12, !mv.is_capture() && !mv.is_castle());
    let [was, is] = [played.before.board(), board].map(|board| Pawns::of(board)[*side]);
    let scope = |board: &shakmaty::Board, square| (board.attacks_from(square) & !board.by_color(*side)).count();
    let at_home = (played.ours(Role::Knight) | played.ours(Role::Bishop)) & side.backrank();
    let behind =
        attacks::king_attacks(*to) & to.file() & played.ours(Role::Pawn) & side.relative_rank(shakmaty::Rank::Second);
    let is_piece = is_quiet && !matches!(role, Role::Pawn | Role::King);
    let rules: [(bool, IdeaKind, &dyn Fn() -> String); _] = [
        (
            role == Role::King && !mv.is_castle() && played.before.castles().has_color(*side) && has_queens,
            Castling,
            &|| "gives up castling".into(),
        ),
        (
            role == Role::Queen
                && is_quiet
                && is_early
                && at_home.count() >= 3
                && played.rank(*from) == 1
                && played.rank(*to) > 2,
            Development,
            &|| "brings the queen out early".into(),
        ),
        (role == Role::Knight && is_quiet && matches!(to.file(), File::A | File::H), Activity, &|| {
            "puts the knight on the edge".into()
        }),
        (
            is_piece && is_early && played.rank(*to) == 3 && behind.any() && matches!(to.file(), File::D | File::E),
            Centre,
            &|| "blocks a centre pawn".into(),
        ),
        (
            role == Role::Pawn
                && has_queens
                && king.file().distance(File::E) >= 2
                && from.distance(king) == 1
                && from.file() != File::H
                && from.file() != File::A,
            KingSafety,
            &|| "loosens the king's pawn cover".into(),
        ),
        (is.doubled.count() > was.doubled.count(), WeakPawn, &|| format!("doubles the {}-pawns", to.file())),
        (
            role == Role::Pawn
                && is_quiet
                && is_early
                && at_home.count() >= 2
                && matches!(to.file(), File::A | File::H),
            Development,
            &|| "spends a move on a rook's pawn before developing".into(),
        ),
        (is_piece && scope(board, *to) + 3 <= scope(played.before.board(), *from), Activity, &|| {
            format!("leaves the {name} less scope")
        }),
        (is_piece && played.rank(*to) < played.rank(*from), Manoeuvre, &|| format!("retreats the {name}")),
    ];
    rules
        .into_iter()
        .filter(|rule| rule.0)
        .map(|(_, kind, words)| against(kind, 30, Bitboard::from(*from).with(*to), words()))
        .collect()
}

/// A reason without its squares, so that it can be counted over many positions. Some are nothing without them.
pub(crate) fn in_general(reason: &str) -> Option<String> {
    let is_place = |word: &str| {
        word.ends_with("-file")
            || word.contains("-pawn")
            || word.as_bytes().windows(2).any(|pair| Square::from_ascii(pair).is_ok())
    };
    let (mut kept, words) = (Vec::new(), Vec::from_iter(reason.split(", ").next()?.split(' ')));
    for (place, &word) in words.iter().enumerate() {
        match word {
            "mate" if place > 0 && is_place(words[place - 1]) => kept.push(word),
            _ if !is_place(word) => kept.push(word),
            _ if words.get(place + 1) == Some(&"mate") => {}
            _ if word.len() == 2 && words[0] != "posts" && kept.pop_if(|last| *last == "on").is_some() => {}
            _ if word.ends_with("-file") => kept.push("file"),
            _ if word.contains("-pawn") => kept.push(&word[2..]),
            _ => return None,
        }
    }
    Some(kept.join(" ")).filter(|_| !UNNAMED.contains(&reason))
}
