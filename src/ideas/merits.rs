//! Everything that speaks for a move.

use std::cmp::Ordering;

use shakmaty::{Board, Color, KnownOutcome, Move, Position, Role, Square};

use super::{
    analysis::{Analysis, Gain, spoils},
    intentions, tactics, threats,
    threats::Threat,
};
use crate::{
    Result,
    games::{Game, numbered},
    perception::{
        Pawns, Played, material,
        purposes::{Claim, IdeaKind::*, Tense::*, force, piece_on, purposes, role_name, side_name},
        worth,
    },
    search::{Line, Repetitions, Tablebases, endings::MOST_PIECES},
};

/// A move, with the best play after it and what that wins.
pub(super) struct Prospect {
    pub played: Played,
    pub reply: Line,
    pub gain: Option<Gain>,
}

/// The board on which the mover had most during the exchange that is going on. What merely restores it is no gain.
pub(super) fn baseline(game: &Game) -> Board {
    let (side, captures) =
        (game.end().turn(), game.moves.iter().rev().take_while(|ply| ply.is_some_and(|mv| mv.is_capture())).count());
    // After a capture of the mover's that could be answered, the lead was only lent.
    let boards = (0..=captures)
        .filter(|&ago| ago <= 1 || ago == captures)
        .map(|ago| (ago, game.first(game.moves.len() - ago).end().board().clone()));
    let is_own = |(ago, _): &(usize, Board)| {
        *ago != 1
            || captures < 2
            || game.moves[game.moves.len() - 2].map(|mv| mv.to()) != game.moves[game.moves.len() - 1].map(|mv| mv.to())
    };
    boards
        .filter(is_own)
        .rev()
        .max_by_key(|(_, board)| material(board, side))
        .map(|(_, board)| board)
        .unwrap_or_default()
}

impl Prospect {
    pub fn new(analysis: &mut Analysis<'_>, played: Played, reply: Line) -> Result<Self> {
        let debt = material(&baseline(analysis.game), played.side) - material(played.before.board(), played.side);
        let moves = [&[played.mv], &reply.moves[..]].concat();
        let mut gain = analysis.forced_gain(&[], &moves, -reply.value, debt)?;
        if gain.is_none() && debt > 0 && played.net() < debt {
            // It may take a combination to get back what was lost.
            gain = analysis.forced_gain(&[], &moves, -reply.value, 0)?.filter(|gain| gain.line.len() > 2);
        }
        Ok(Self { played, reply, gain })
    }

    /// What speaks for it, the weightiest first. `better` is the move that should have been played instead.
    pub fn merits(
        &self,
        analysis: &mut Analysis<'_>,
        standing: Option<&Threat>,
        better: Option<Move>,
    ) -> Result<Vec<Claim>> {
        let (Self { played, reply, .. }, game) = (self, analysis.game);
        let mut claims = purposes(played);
        // A lead in material that the position does not bear out is no reason to trade.
        for trade in claims.iter_mut().filter(|claim| claim.kind == Simplification && reply.value.centipawns() > 0) {
            (trade.kind, trade.worth) = (Exchange, trade.worth - 10);
            trade.clause.truncate(trade.clause.find(',').unwrap_or(trade.clause.len()));
        }
        let made = threats::made(analysis, played, reply)?;
        // A quiet move that threatens nothing new is not what wins the material.
        let is_cause = |gain: &&Gain| {
            let is_forcing = played.mv.is_capture() || played.mv.is_promotion() || played.after.is_check();
            gain.material.is_none()
                || is_forcing
                || made.iter().any(|threat| threat.worth >= if gain.size() > 1 { 30 } else { 50 })
                || gain.line.len() > 2 && played.net() < 0
        };
        let gain = self.gain.as_ref().filter(is_cause);
        let taken_back = recapture(played, game, gain);
        if let Some(gain) =
            gain.filter(|gain| taken_back.is_none() || gain.line.len() > 2 || !game.moves.is_empty() && gain.size() > 1)
        {
            let mut tactics = tactics::claims(gain, &baseline(game), game.moves.last().copied().flatten());
            // Where material is the price of stopping a mate, the mate is the point.
            if let Some(threat) = made
                .first()
                .filter(|threat| threat.worth > 200 && tactics[0].kind == WinsMaterial && gain.line.len() > 2)
            {
                tactics[0].clause = format!("{}, and {}", threat.clause, tactics[0].clause);
            }
            // What comes late in a long mate says less than the mate that is threatened at once.
            if let Some(threat) =
                made.first().filter(|threat| threat.worth > 220 && gain.material.is_none() && gain.line.len() > 5)
            {
                tactics.insert(1, Claim { worth: tactics[0].worth - 1, ..threat.clone() });
            }
            // Taking back is the deed, and what it leaves is the news.
            if let Some(taken) = taken_back
                .as_ref()
                .filter(|_| gain.line.len() <= 2 && tactics[0].kind == WinsMaterial && !game.moves.is_empty())
            {
                tactics[0].clause = format!("{}, and {}", taken.clause, tactics[0].clause);
            }
            claims.extend(tactics);
        }
        if taken_back.is_some() || gain.is_some() {
            claims.retain(|claim| !matches!(claim.kind, Exchange | Simplification | BishopPair));
        }
        let is_offer =
            !played.mv.is_capture() && claims.iter().any(|claim| matches!(claim.kind, Exchange | Simplification));
        let is_trade = |threat: &Claim| {
            is_offer
                && threat.target.is_some_and(|mv| mv.from() == Some(played.to) && mv.capture() == Some(played.role()))
        };
        claims.extend(
            taken_back
                .into_iter()
                .chain(made.into_iter().filter(|threat| threat.target != better && !is_trade(threat))),
        );
        claims
            .extend(standing.map(|threat| threats::met(analysis, played, threat, -reply.value)).transpose()?.flatten());
        claims.extend(
            intentions::prophylaxis(analysis, played, reply)?
                .into_iter()
                .chain(intentions::preparation(played, reply)?),
        );
        if gain.is_none() {
            claims.extend(self.sacrifice().filter(|_| better.is_none()).into_iter().chain(capture(played, &claims)));
            claims.extend(self.zugzwang(analysis)?);
        }
        // One who is being mated has no plans.
        if reply.value.mate().is_some_and(|moves| (1..=5).contains(&moves)) && better.is_none() {
            claims.retain(|claim| matches!(claim.kind, Exchange | Recapture));
            claims.push(Claim::new(Theory, 27, played.king(played.side), "cannot stop the mate").in_tense(Failure));
        } else if let Some(pawn) = self.runaway().filter(|_| better.is_none() && gain.is_none()) {
            claims.retain(|claim| claim.worth > 55 && claim.kind != Blockade);
            claims.push(
                Claim::new(Theory, 27, pawn, format!("cannot stop the pawn on {pawn} from promoting"))
                    .in_tense(Failure),
            );
        }
        claims.extend(
            check(played, reply).into_iter().chain(self.draw(game)).chain(theory(&analysis.engine.tablebases, played)),
        );
        claims.sort_by_key(|claim| -claim.worth);
        Ok(claims)
    }

    /// The move and the best play after it.
    pub fn line(&self) -> Vec<Played> {
        Played::line(&self.played.before, &[&[self.played.mv], &self.reply.moves[..]].concat())
    }

    /// An enemy pawn that runs straight through in the best line, and wins the game.
    fn runaway(&self) -> Option<Square> {
        let line = self.line();
        let at = line.iter().take(6).position(|own| own.mv.is_promotion())?;
        let is_run = line[1..at.max(1)]
            .iter()
            .step_by(2)
            .all(|own| own.role() == Role::Pawn && own.to.file() == line[at].from.file());
        (at % 2 == 1 && is_run && line[at].net() >= 8 && self.reply.value.centipawns() >= 500).then(|| line[1].from)
    }

    fn sacrifice(&self) -> Option<Claim> {
        let (played, line) = (&self.played, self.line());
        let lead = |own: &Played| material(own.board(), played.side) - material(played.before.board(), played.side);
        if line.get(1)?.to != played.to || lead(line.get(2)?) >= 0 {
            return None;
        }
        let passers = |own: &Played| {
            Pawns::of(own.board())[played.side].passed & !Pawns::of(played.before.board())[played.side].passed
        };
        let through = line
            .iter()
            .take(7)
            .position(|own| own.side == played.side && passers(own).contains(own.to) && own.net() >= 0);
        let is_ending = played.role() == Role::Pawn
            && force(played.board(), !played.side) <= 3
            && self.reply.value.centipawns() < -150;
        if let Some(at) = through.filter(|_| is_ending) {
            let moves = Vec::from_iter(line[..=at].iter().map(|own| own.mv));
            let claim = Claim::new(Breakthrough, 500, line[at].to, "gives up a pawn to break through");
            return Some(Claim {
                line: moves.clone(),
                ..claim.with(format!("{} makes a passed pawn", numbered(&played.before, moves.into_iter().map(Some))))
            });
        }
        let is_lasting = played.net() < 0 && line.len() >= 4 && line.iter().skip(1).take(6).all(|own| lead(own) < 0);
        let given = spoils(
            played.before.board(),
            line[1..line.len().min(3)].iter().max_by_key(|own| lead(own))?.board(),
            !played.side,
        );
        (is_lasting && self.reply.value.centipawns() < 150).then(|| {
            Claim::new(Sacrifice, if played.net() < -1 { 130 } else { 58 }, played.to, format!("sacrifices {given}"))
        })
    }

    /// The opponent would do much better if they could pass.
    fn zugzwang(&self, analysis: &mut Analysis<'_>) -> Result<Option<Claim>> {
        let played = &self.played;
        if force(played.board(), !played.side) > 5
            || played.after.is_check()
            || self.reply.value.centipawns() > -200
            || analysis.engine.tablebases.result(&played.after).is_some()
        {
            return Ok(None);
        }
        let is_harmless = |analysis: &mut Analysis<'_>, effort| {
            analysis.search(&[Some(played.mv), None], effort).map(|free| free.value.centipawns() < 60)
        };
        let is_zugzwang = is_harmless(analysis, 0.5)? && is_harmless(analysis, 6.0)?;
        Ok(is_zugzwang.then(|| {
            Claim::new(
                Zugzwang,
                140,
                played.king(!played.side),
                format!("puts {} in zugzwang", side_name(!played.side)),
            )
            .with("every move gives something away")
        }))
    }

    /// A draw by the rules, at once or by force.
    pub fn draw(&self, game: &Game) -> Option<Claim> {
        let (played, line) = (&self.played, self.line());
        let mut seen = Repetitions::of(game);
        let repeats = Vec::from_iter(line.iter().map(|own| seen.visit(&own.after)));
        let claim = |kind, worth, clause: &str| Claim::new(kind, worth, played.board().kings(), clause);
        let shown = |claim: Claim, plies: usize| {
            let moves = Vec::from_iter(line[..plies].iter().map(|own| own.mv));
            Claim { line: moves.clone(), ..claim.with(numbered(&played.before, moves.into_iter().map(Some))) }
        };
        let is_level = self.reply.value.centipawns().abs() <= 2;
        let again = repeats.iter().position(|&times| times > 1).filter(|&at| is_level && at >= 2);
        let checks =
            |side: Color, at: usize| line[..=at].iter().filter(|own| own.side == side).all(|own| own.after.is_check());
        Some(match () {
            _ if played.after.is_checkmate() => return None,
            _ if played.after.is_stalemate() => claim(Stalemate, 900, "is stalemate, a draw"),
            _ if repeats[0] >= 3 => claim(Repetition, 900, "draws by threefold repetition"),
            _ if played.after.halfmoves() >= 100 => claim(FiftyMoves, 900, "draws by the fifty-move rule"),
            _ if is_level && line.len() <= 6 && line[line.len() - 1].after.is_stalemate() => {
                shown(claim(Stalemate, 240, "leads to stalemate"), line.len())
            }
            _ if let Some(at) = again.filter(|&at| checks(played.side, at)) => {
                shown(claim(Perpetual, 240, "holds a draw by perpetual check"), at + 1)
            }
            _ if let Some(at) = again.filter(|&at| checks(!played.side, at)) => {
                shown(claim(Perpetual, 20, "allows perpetual check"), at + 1)
            }
            _ if is_level && repeats.get(1) >= Some(&3) => {
                shown(claim(Repetition, 240, "allows a draw by threefold repetition"), 2)
            }
            _ if repeats[0] == 2 => claim(Repetition, 44, "repeats the position"),
            _ => return None,
        })
    }
}

/// Without the earlier moves, a capture that levels the material is taken for one.
fn recapture(played: &Played, game: &Game, gain: Option<&Gain>) -> Option<Claim> {
    let victim = role_name(played.mv.capture()?);
    let clause = match game.moves.last() {
        Some(Some(last)) if last.is_capture() && last.to() == played.to => format!("recaptures on {}", played.to),
        Some(_) if played.net() > 0 && gain.is_none() && baseline(game) != *played.before.board() => {
            format!("takes a {victim} in return")
        }
        None if played.net() > 0
            && (material(played.before.board(), played.side) + played.net()).abs() <= 1
            && material(played.before.board(), played.side) < 0 =>
        {
            format!("wins back the {victim}")
        }
        _ => return None,
    };
    Some(Claim::new(Recapture, 150, played.to, clause).in_tense(Deed))
}

/// A capture that is neither a gain nor an even trade on its square.
fn capture(played: &Played, claims: &[Claim]) -> Option<Claim> {
    let is_named = claims.iter().any(|claim| matches!(claim.kind, Exchange | Simplification | Recapture));
    let clause = match played.mv.promotion() {
        Some(role) => return Some(Claim::new(Promotion, 160, played.to, format!("promotes to a {}", role_name(role)))),
        None if played.mv.is_en_passant() => "takes en passant".into(),
        None => format!("takes {}", piece_on(played.before.board(), played.to)),
    };
    (played.mv.is_capture() && !is_named).then(|| Claim::new(Exchange, 98, played.to, clause).in_tense(Deed))
}

/// A check, with what it forces, or the answer to one.
fn check(played: &Played, reply: &Line) -> Option<Claim> {
    let claim = |kind, worth, clause: &str| {
        Some(Claim::new(kind, worth, played.before.checkers() | played.after.checkers(), clause))
    };
    let answer = |kind, worth, clause| Some(claim(kind, worth, clause)?.in_tense(Deed));
    match played.before.checkers().first() {
        Some(_) if played.before.legal_moves().len() == 1 => answer(Escape, 245, "is the only legal move"),
        Some(_) if played.role() == Role::King && !played.mv.is_capture() => answer(Escape, 120, "steps out of check"),
        Some(_) if !played.mv.is_capture() => answer(Defence, 120, "blocks the check"),
        _ if played.after.is_check() => {
            let (worth, clause) = effect_of_check(played, reply).unwrap_or((49, "gives check".into()));
            claim(Check, if played.mv.is_capture() && worth < 60 { 24 } else { worth }, &clause)
        }
        _ => None,
    }
}

fn effect_of_check(played: &Played, reply: &Line) -> Option<(i32, String)> {
    let (board, king, replies) = (played.board(), played.king(!played.side), played.after.legal_moves());
    let answer = Played::new(&played.after, *reply.moves.first()?);
    let must_move = replies.iter().all(|reply| reply.role() == Role::King && reply.to() != played.to);
    let all_steps = |holds: &dyn Fn(Square) -> bool| must_move && replies.iter().all(|reply| holds(reply.to()));
    let prey = (played.targets() & !board.kings()).into_iter().max_by_key(|&square| worth(board, square));
    let passer = (Pawns::of(board)[played.side].passed).into_iter().find(|&pawn| pawn.distance(king) == 1);
    let mut own_moves = Played::line(&played.after, &reply.moves).into_iter().skip(1).step_by(2).take(2).peekable();
    let keeps_checking =
        own_moves.peek().is_some() && own_moves.all(|own| own.after.is_check() && !own.mv.is_capture());
    Some(match () {
        _ if played.net() < 0 || answer.to == played.to => return None,
        _ if reply.value.centipawns().abs() <= 2 && keeps_checking && board.occupied().count() > MOST_PIECES => {
            (70, "keeps checking, which is enough for a draw".into())
        }
        _ if let Some(prey) = prey => (66, format!("gives check while attacking {}", piece_on(board, prey))),
        _ if must_move && played.after.castles().has_color(!played.side) => {
            (60, "gives check, so that the king must move and cannot castle".into())
        }
        _ if let Some(pawn) = passer.filter(|_| must_move) => {
            (55, format!("checks the king, which is holding up the passed pawn on {pawn}"))
        }
        _ if all_steps(&|to| played.rank(to) > played.rank(king)) && !board.queens().any() => {
            (55, "drives the king back with a check".into())
        }
        _ if all_steps(&|to| played.rank(to) < played.rank(king).min(7)) && played.ours(Role::Queen).any() => {
            (55, "drives the king out with a check".into())
        }
        _ if must_move
            && played.role() == Role::Rook
            && played.to.distance(king) >= 3
            && force(board, !played.side) <= 8 =>
        {
            let side = match played.rank(played.to).cmp(&played.rank(king)) {
                Ordering::Less => "the front",
                Ordering::Equal => "the side",
                Ordering::Greater => "behind",
            };
            (52, format!("harasses the king from {side}, too far away for it to strike back"))
        }
        _ if let Some(piece) =
            played.after.checkers().without(played.to).first().filter(|_| !played.mv.is_castle()) =>
        {
            (52, format!("uncovers a check from {}", piece_on(board, piece)))
        }
        _ if replies.len() == 1 => (50, format!("gives check, forcing {}", answer.san())),
        _ => return None,
    })
}

/// The known result of the ending after a move, unless the move has spoilt it.
fn theory(tables: &Tablebases, played: &Played) -> Option<Claim> {
    let (was, is) = (
        tables.result(&played.before),
        tables.result(&played.after).filter(|_| !played.after.legal_moves().is_empty())?,
    );
    let is_weaker = material(played.board(), played.side) < 0;
    let clause = match is {
        _ if was.is_some_and(|was| was != is) => return None,
        KnownOutcome::Decisive { winner } if winner == played.side => {
            if was.is_some() {
                "keeps the win"
            } else {
                "reaches a won ending"
            }
        }
        KnownOutcome::Decisive { .. } => "cannot save the ending, which is lost against best play",
        KnownOutcome::Draw if played.after.is_insufficient_material() => {
            "leaves too little to mate with, so it is a draw"
        }
        KnownOutcome::Draw if was.is_none() => "reaches a drawn ending",
        KnownOutcome::Draw if is_weaker => "holds the draw",
        KnownOutcome::Draw => "cannot win the ending, which is drawn against best play",
    };
    let is_in_vain =
        is.winner().map_or(was.is_some() && !is_weaker && !played.after.is_insufficient_material(), |winner| {
            winner != played.side
        });
    Some(Claim::new(Theory, 27, played.board().occupied(), clause).in_tense(if is_in_vain { Failure } else { Effect }))
}
