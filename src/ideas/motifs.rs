//! The tactical motifs of a line that wins material or mates. The attacker's moves are at its even places.

use shakmaty::{Bitboard, Move, Position, Role, Square, attacks};

use crate::perception::{
    Played, XRay, attackers, defenders, material,
    purposes::{Claim, IdeaKind::*, listed, piece_on, role_name},
    value, winning_capture, worth, x_rays,
};

pub(super) struct Combination<'a> {
    pub line: &'a [Played],
    /// The opponent's move before it.
    pub previous: Option<Move>,
}

type Detector = fn(&Combination<'_>, usize) -> Option<Claim>;

/// Each is asked about one of the attacker's moves, and says what that move does.
const DETECTORS: [Detector; 15] = [
    hanging_piece,
    fork,
    pin,
    skewer,
    discovery,
    double_check,
    trapped_piece,
    deflection,
    attraction,
    capturing_defender,
    interference,
    intermezzo,
    x_ray,
    clearance,
    sacrifice,
];

impl Combination<'_> {
    /// Each motif once, with the place of the move that carries it out, the most telling first.
    pub fn motifs(&self) -> Vec<(usize, Claim)> {
        let places = || (0..self.line.len()).step_by(2);
        let mut found =
            Vec::from_iter(DETECTORS.iter().filter_map(|detect| places().find_map(|at| Some((at, detect(self, at)?)))));
        found.sort_by_key(|(at, claim)| 2 * *at as i32 - claim.worth);
        found
    }

    fn is_mate(&self) -> bool {
        self.line.last().is_some_and(|last| last.after.is_checkmate())
    }

    /// The place of the attacker's move that takes the piece which stands on `square` after move `at`, wherever it has gone.
    fn falls(&self, at: usize, mut square: Square) -> Option<usize> {
        for (place, played) in self.line.iter().enumerate().skip(at + 1) {
            match place % 2 {
                0 if played.to == square => return Some(place),
                1 if played.from == square => square = played.to,
                _ => {}
            }
        }
        None
    }

    /// A move, the reply, and the attacker's next.
    fn three(&self, at: usize) -> Option<&[Played; 3]> {
        self.line.get(at..)?.first_chunk()
    }
}

fn hanging_piece(it: &Combination<'_>, at: usize) -> Option<Claim> {
    let (first, victim) = (&it.line[at], it.line[at].mv.capture()?);
    let was_paid_for =
        it.previous.is_some_and(|last| last.to() == first.to && last.capture().map_or(0, value) >= value(victim));
    let is_free = !first.after.capture_moves().iter().any(|reply| reply.to() == first.to);
    let is_loose = is_free && defenders(first.before.board(), first.to).is_empty();
    let words = piece_on(first.before.board(), first.to).replacen("the ", "takes the undefended ", 1);
    (at == 0 && victim != Role::Pawn && is_loose && !was_paid_for)
        .then(|| Claim::new(HangingPiece, 50, first.to, words))
}

fn fork(it: &Combination<'_>, at: usize) -> Option<Claim> {
    let played = &it.line[at];
    let (board, reply) = (played.board(), it.line.get(at + 1)?);
    let matters = |&target: &Square| {
        !board.pawns().contains(target) || it.line.get(at + 2).is_some_and(|next| next.to == target) && !it.is_mate()
    };
    let mut targets = Vec::from_iter(played.targets().into_iter().filter(matters));
    targets.sort_by_key(|&target| -worth(board, target));
    let pays = targets.iter().any(|&target| it.falls(at, target).is_some_and(|place| place <= at + 4));
    // A fork that can only be met by giving something up for the forking piece has paid too.
    let is_bought_off = reply.to == played.to
        && value(reply.role()) > value(played.role())
        && it.falls(at + 1, reply.to) == Some(at + 2);
    if targets.len() < 2 || !(pays && reply.to != played.to || is_bought_off) {
        return None;
    }
    let names = listed(targets.iter().take(3).map(|&target| piece_on(board, target)));
    Some(Claim::new(Fork, 60, Bitboard::from_iter(targets).with(played.to), format!("forks {names}")))
}

fn pin(it: &Combination<'_>, at: usize) -> Option<Claim> {
    let (played, board) = (&it.line[at], it.line[at].board());
    let describe = |line: XRay| {
        let ([front, back], is_absolute) =
            ([line.front, line.back].map(|square| piece_on(board, square)), board.kings().contains(line.back));
        let claim = |worth: i32, clause| {
            Some(Claim::new(Pin, worth - 12 * i32::from(!is_absolute), line.squares().with(played.to), clause))
        };
        let is_new =
            !x_rays(played.before.board(), played.side).any(|old| (old.front, old.back) == (line.front, line.back));
        let is_won =
            [line.front, line.back].iter().any(|&square| it.falls(at, square).is_some_and(|place| place <= at + 4));
        let off_line = board.attacks_from(line.front) & !attacks::ray(line.slider, line.back);
        let is_tempting = |square: Square| {
            worth(board, square) >= worth(board, line.front)
                || defenders(board, square).is_empty()
                || played.after.is_checkmate()
        };
        let is_taken = it.line.get(at + 1).is_some_and(|reply| reply.from == line.front && reply.to == played.to);
        let checker = played.after.checkers().single_square().filter(|_| played.after.is_checkmate() && is_absolute);
        match () {
            _ if off_line.contains(played.to)
                && is_tempting(played.to)
                && (!is_taken || it.falls(at, line.back) == Some(at + 2)) =>
            {
                claim(58, format!("uses the pin of {front} to {back}"))
            }
            _ if checker.is_some_and(|checker| {
                !board.pawns().contains(line.front) && off_line.intersects(attacks::between(checker, line.back))
            }) =>
            {
                claim(50, format!("uses the pin of {front} to {back}"))
            }
            _ if !is_won
                || board.pawns().contains(line.front) && !is_absolute && it.falls(at, line.front) != Some(at + 2) =>
            {
                None
            }
            _ if is_new => claim(59, format!("pins {front} to {back}")),
            _ if played.new_reach().contains(line.front) => {
                claim(59, format!("attacks {front}, which is pinned to {back}"))
            }
            _ => None,
        }
    };
    let pins = x_rays(board, played.side).filter(|&line| line.is_pin(board) && worth(board, line.back) >= 5);
    pins.filter_map(describe).max_by_key(|claim| claim.worth)
}

fn skewer(it: &Combination<'_>, at: usize) -> Option<Claim> {
    let [played, reply, next] = it.three(at)?;
    let board = played.board();
    let is_skewer = |line: &XRay| {
        worth(board, line.front) > worth(board, line.back)
            && (reply.from, next.from, next.to) == (line.front, line.slider, line.back)
    };
    let line = x_rays(board, played.side)
        .find(is_skewer)
        .filter(|line| reply.to != line.back && !next.after.is_checkmate())?;
    let [front, back] = [line.front, line.back].map(|square| piece_on(board, square));
    Some(Claim::new(Skewer, 61, line.squares(), format!("skewers {front} and {back} behind it")))
}

fn discovery(it: &Combination<'_>, at: usize) -> Option<Claim> {
    let (played, board) = (&it.line[at], it.line[at].board());
    let pays = |&(slider, target): &(Square, Square)| {
        board.kings().contains(target)
            || it.line.get(at + 2).is_some_and(|next| (next.from, next.to) == (slider, target))
                && it.line[at + 1].to != target
    };
    let (slider, target) = played.discoveries().find(pays)?;
    let clause = match board.kings().contains(target) {
        true => format!("uncovers a check from {}", piece_on(board, slider)),
        false => format!("uncovers an attack on {}", piece_on(board, target)),
    };
    let worth = if played.after.checkers().more_than_one() { 45 } else { 62 };
    Some(Claim::new(DiscoveredAttack, worth, Bitboard::from_iter([slider, played.to, target]), clause))
}

fn double_check(it: &Combination<'_>, at: usize) -> Option<Claim> {
    let (played, checkers) = (&it.line[at], it.line[at].after.checkers());
    checkers
        .more_than_one()
        .then(|| Claim::new(DoubleCheck, 66, checkers.with(played.king(!played.side)), "gives double check"))
}

fn trapped_piece(it: &Combination<'_>, at: usize) -> Option<Claim> {
    let (played, board) = (&it.line[at], it.line[at].board());
    let is_trapped = |&piece: &Square| {
        let is_pinned = x_rays(board, played.side)
            .any(|line| line.front == piece && line.is_pin(board) && worth(board, line.back) >= 9);
        let is_hit = attackers(board, piece, played.side)
            .into_iter()
            .any(|by| worth(board, by) < worth(board, piece) || defenders(board, piece).is_empty());
        let loses = |mv: Move| Played::new(&played.after, mv).net() < 0;
        is_hit
            && !is_pinned
            && it.falls(at, piece).is_some_and(|place| place <= at + 4)
            && played.after.legal_moves().into_iter().filter(|mv| mv.from() == Some(piece)).all(loses)
    };
    let piece = (played.after.us() & !board.pawns() & !board.kings())
        .into_iter()
        .find(is_trapped)
        .filter(|_| !played.after.is_check())?;
    Some(Claim::new(
        TrappedPiece,
        63,
        board.attacks_from(piece).with(piece),
        format!("traps {}", piece_on(board, piece)),
    ))
}

fn deflection(it: &Combination<'_>, at: usize) -> Option<Claim> {
    let [played, reply, next] = it.three(at)?;
    let is_forced = reply.to == played.to || played.after.is_check();
    let is_entry =
        next.mv.is_capture() || next.mv.is_promotion() || next.after.is_checkmate() && reply.role() != Role::King;
    let stood_guard = played.board().attacks_from(reply.from).contains(next.to)
        || next.mv.is_promotion()
            && reply.from.file() == next.to.file()
            && played.board().attacks_from(reply.from).contains(next.from);
    let is_away =
        !reply.board().attacks_from(reply.to).contains(next.to) && next.to != reply.to && next.to != played.to;
    // What could be taken at a profit anyway needed no deflection.
    let was_needed = next.mv.capture().map_or(0, value) <= value(next.role());
    let (guard, duty) = (piece_on(played.board(), reply.from), piece_on(reply.board(), next.to));
    let duty = if next.mv.is_capture() { duty } else { next.to.to_string() };
    (is_forced && is_entry && stood_guard && is_away && was_needed).then(|| {
        Claim::new(
            Deflection,
            56,
            Bitboard::from_iter([played.to, reply.from, next.to]),
            format!("draws {guard} away from guarding {duty}"),
        )
    })
}

fn attraction(it: &Combination<'_>, at: usize) -> Option<Claim> {
    let [played, reply, next] = it.three(at)?;
    let is_lured = reply.to == played.to && reply.role() >= Role::Rook && next.reach().contains(reply.to);
    let pays = reply.role() == Role::King || it.line.get(at + 4).is_some_and(|last| last.to == reply.to);
    (is_lured && pays).then(|| {
        Claim::new(
            Attraction,
            57,
            Bitboard::from(reply.from).with(reply.to),
            format!("lures the {} to {}", role_name(reply.role()), reply.to),
        )
    })
}

fn capturing_defender(it: &Combination<'_>, at: usize) -> Option<Claim> {
    let [played, reply, next] = it.three(at)?;
    let stood_guard = played.mv.is_capture()
        && played.before.board().attacks_from(played.to).contains(next.to)
        && next.from != played.to;
    let is_free = next.mv.capture().is_some_and(|victim| value(victim) <= value(next.role()))
        && winning_capture(&next.after, next.to).is_none();
    let duty = if next.mv.is_capture() { piece_on(reply.board(), next.to) } else { next.to.to_string() };
    (stood_guard && reply.to != next.to && (is_free || next.after.is_checkmate())).then(|| {
        Claim::new(
            CapturingDefender,
            58,
            Bitboard::from(played.to).with(next.to),
            format!("removes the defender of {duty}"),
        )
    })
}

fn interference(it: &Combination<'_>, at: usize) -> Option<Claim> {
    let [played, reply, next] = it.three(at)?;
    let is_free = next.mv.is_capture() && next.to != reply.to && defenders(reply.board(), next.to).is_empty();
    let cuts = |cutter: &Played| {
        let guards = attackers(cutter.before.board(), next.to, !played.side).without(cutter.from);
        guards.into_iter().find(|&guard| attacks::between(guard, next.to).contains(cutter.to))
    };
    let (guard, verb) = cuts(played)
        .map(|guard| (guard, "cuts"))
        .or(cuts(reply).map(|guard| (guard, "forces a reply that cuts")))
        .filter(|_| is_free)?;
    let [guard_name, victim] = [guard, next.to].map(|square| piece_on(played.board(), square));
    Some(Claim::new(
        Interference,
        59,
        attacks::between(guard, next.to).with(guard).with(next.to),
        format!("{verb} {guard_name} off from {victim}"),
    ))
}

fn intermezzo(it: &Combination<'_>, at: usize) -> Option<Claim> {
    let [played, reply, next] = it.three(at)?;
    let last = if at == 0 { it.previous? } else { it.line[at - 1].mv };
    let is_delayed = last.is_capture()
        && next.to == last.to()
        && played.to != next.to
        && reply.to != next.to
        && played.before.is_legal(next.mv);
    (is_delayed && next.mv.is_capture()).then(|| {
        Claim::new(
            Intermezzo,
            57,
            Bitboard::from(played.to).with(next.to),
            format!("gets in an in-between move before taking back on {}", next.to),
        )
    })
}

fn x_ray(it: &Combination<'_>, at: usize) -> Option<Claim> {
    let [played, reply, next] = it.three(at)?;
    let is_through = reply.to == played.to
        && next.to == played.to
        && reply.role() != Role::King
        && attacks::between(next.from, next.to).contains(reply.from);
    let [backer, screen] = [next.from, reply.from].map(|square| piece_on(played.board(), square));
    is_through.then(|| {
        Claim::new(
            XRayAttack,
            52,
            Bitboard::from_iter([next.from, reply.from, next.to]),
            format!("relies on {backer}, which acts through {screen}"),
        )
    })
}

fn clearance(it: &Combination<'_>, at: usize) -> Option<Claim> {
    let [played, reply, next] = it.three(at)?;
    let uses = next.from != played.to && attacks::between(next.from, next.to).with(next.to).contains(played.from);
    let is_forcing = played.after.is_check() || reply.to == played.to;
    (uses && is_forcing && !next.mv.is_capture() && !played.before.is_check() && next.role() != Role::King).then(|| {
        Claim::new(
            Clearance,
            44,
            Bitboard::from(played.from).with(next.from),
            format!("clears the way for {}", next.san()),
        )
    })
}

fn sacrifice(it: &Combination<'_>, at: usize) -> Option<Claim> {
    let [played, reply, next] = it.three(at)?;
    let lead = |after: &Played| material(after.board(), played.side) - material(it.line[0].before.board(), played.side);
    let is_given = reply.to == played.to && lead(reply) <= -2 && (lead(next) <= -2 || next.after.is_checkmate());
    is_given.then(|| Claim::new(Sacrifice, 40, played.to, format!("gives up the {}", role_name(played.role()))))
}

/// The name of a mate, where it has one.
pub(super) fn mate_pattern(last: &Played) -> Claim {
    let (board, king, checkers) = (last.board(), last.king(!last.side), last.after.checkers());
    let (around, own) = (attacks::king_attacks(king), last.after.us());
    let in_front = around & !Bitboard::from(king.rank());
    let (kind, name) = match () {
        _ if checkers.intersects(board.knights()) && around.is_subset(own) => (SmotheredMate, "a smothered mate"),
        _ if last.rank(king) == 8 && checkers.intersects(king.rank()) && in_front.is_subset(own) => {
            (BackRankMate, "a back-rank mate")
        }
        _ => (Mate, "mate"),
    };
    Claim::new(kind, 1000, checkers.with(king), name)
}
