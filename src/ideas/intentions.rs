//! What a quiet move prepares, and what it forestalls. The candidates are the moves that strong players would think of.

use shakmaty::{Chess, Move, Position, Role, attacks};

use super::{
    analysis::Analysis,
    threats::{is_enabled, squares},
};
use crate::{
    Result,
    advisor::{Advisor, Candidate, Question},
    memory::intuition::Intuition,
    perception::{
        Played, passed,
        purposes::{Claim, IdeaKind::*, Tense::Intention, piece_on, purposes, role_name, side_name},
        winning_capture,
    },
    search::Line,
};

/// A purpose from this worth on is one that a player would spend a move to bring about, or to prevent.
const WORTH_A_MOVE: i32 = 44;

/// A sacrifice that is this many centipawns worse than the best move has been prevented.
const UNSOUND: i32 = 50;

/// What a strong player would think of playing.
pub(super) fn likely(position: &Chess) -> Result<Vec<Candidate>> {
    Intuition::built_in().ranked(Question::new(position).rated(2400))
}

/// The weightiest thing that a move does and that it would not do in the `other` position.
fn new_purpose(played: &Played, other: &Chess) -> Option<Claim> {
    let anyway = played.tried_in(other).filter(|own| own.net() >= 0).map_or(Vec::new(), |own| purposes(&own));
    purposes(played).into_iter().find(|aim| {
        aim.worth >= WORTH_A_MOVE
            && aim.tense != Intention
            && !matches!(
                aim.kind,
                Development | Castling | Exchange | Simplification | Luft | Unpin | KingActivity | Centre
            )
            && anyway.iter().all(|old| old.kind != aim.kind || old.worth < aim.worth)
    })
}

/// A clause up to its first comma.
fn gist(claim: &Claim) -> &str {
    claim.clause.split(',').next().unwrap_or_default()
}

/// A move that the opponent would have liked, and that now loses material, is impossible, or misses its aim.
pub(super) fn prophylaxis(analysis: &mut Analysis<'_>, played: &Played, reply: &Line) -> Result<Option<Claim>> {
    let Some(free) = passed(&played.before).filter(|_| !played.mv.is_capture() && !played.after.is_check()) else {
        return Ok(None);
    };
    let enemy = side_name(!played.side);
    let describe = |wish: Candidate| {
        let wanted = Some(Played::new(&free, wish.step)).filter(|own| own.net() == 0 && !own.mv.is_capture())?;
        let (name, now) = (wanted.san(), wanted.tried_in(&played.after));
        let is_stopped = now.as_ref().map_or(
            wanted.mv.is_castle()
                || wanted.role() == Role::King
                || wanted.to == played.to && wanted.role() == Role::Pawn,
            |now| now.net() < 0,
        );
        let hits =
            |own: &Played, square| passed(&own.after).is_some_and(|next| winning_capture(&next, square).is_some());
        let is_dodged = played.role() != Role::Pawn
            && !played.before.is_check()
            && winning_capture(&free, played.from).is_none()
            && (wanted.after.is_check() && played.role() == Role::King
                || wanted.reach().contains(played.from) && hits(&wanted, played.from))
            && now.is_some_and(|now| !now.after.is_check() && !hits(&now, played.to));
        let (worth, clause) = match new_purpose(&wanted, &played.after) {
            _ if is_stopped && wanted.mv.is_castle() => (36, format!("stops {enemy} from castling")),
            // Where the king may step matters only in an ending.
            _ if wanted.role() == Role::King && (played.board().queens().any() || !is_stopped) => return None,
            _ if wanted.role() == Role::King => (30, format!("keeps {enemy}'s king from {}", wanted.to)),
            Some(aim) if is_stopped && aim.kind == Pin => (40, format!("prevents the pin {name}")),
            Some(aim) if is_stopped && aim.kind == PawnBreak => (40, format!("prevents the break {name}")),
            _ if is_stopped => (36, format!("stops {enemy} from playing {name}")),
            Some(aim) if aim.kind == Pin && aim.squares.contains(played.from) => (34, format!("avoids the pin {name}")),
            _ if is_dodged && played.role() == Role::King => (24, format!("steps away from the check {name}")),
            _ if is_dodged => {
                (28, format!("steps away from {name}, which would attack the {}", role_name(played.role())))
            }
            _ => return None,
        };
        let likelihood = if wanted.role() == Role::Pawn { 30.0 } else { 60.0 } * wish.probability.min(0.3);
        Some(Claim::new(Prophylaxis, worth + likelihood as i32, squares(&wanted), clause).aimed_at(wanted.mv))
    };
    let wishes = likely(&free)?.into_iter().take_while(|wish| wish.probability >= 0.06);
    let Some(claim) = wishes.filter_map(describe).max_by_key(|claim| claim.worth) else { return Ok(None) };
    // What seems to lose material may be a sound sacrifice.
    let Some(offer) = claim.target.filter(|&mv| played.after.is_legal(mv) && Played::new(&played.after, mv).net() < 0)
    else {
        return Ok(Some(claim));
    };
    let answer = analysis.search(&[Some(played.mv), Some(offer)], 0.4)?;
    Ok((reply.value.centipawns() + answer.value.centipawns() >= UNSOUND).then_some(claim))
}

/// The follow-up that a move makes possible, where it loses nothing, and strong players or the best line go on with it.
pub(super) fn preparation(played: &Played, reply: &Line) -> Result<Option<Claim>> {
    let Some(next) = passed(&played.after).filter(|_| !played.mv.is_capture() && !played.mv.is_castle()) else {
        return Ok(None);
    };
    let is_in_line = |mv: Move| reply.moves.iter().skip(1).step_by(2).take(3).any(|&own| own == mv);
    let describe = |wish: Candidate| {
        let then = Some(Played::new(&next, wish.step)).filter(|then| then.net() == 0 && !then.mv.is_capture())?;
        let weight = wish.probability + if is_in_line(wish.step) { 0.08 } else { 0.0 };
        let claim = follow_up(played, &then).filter(|_| weight >= 0.11)?;
        Some(
            Claim { worth: claim.worth + (10.0 * weight.min(0.5)) as i32, ..claim }
                .aimed_at(then.mv)
                .in_tense(Intention),
        )
    };
    Ok(likely(&next)?
        .into_iter()
        .take_while(|wish| wish.probability >= 0.03)
        .filter_map(describe)
        .max_by_key(|claim| claim.worth))
}

/// How a move serves the next one, if it does.
fn follow_up(played: &Played, then: &Played) -> Option<Claim> {
    let (aims, squares) = (purposes(then), squares(then).with(played.from));
    let (aim, claim) = (aims.iter().find(|aim| aim.tense != Intention)?, |kind, worth, clause: String| {
        Some(Claim::new(kind, worth, squares, clause))
    });
    let is_detour =
        then.from == played.to && !played.before.board().attacks_from(played.from).with(played.from).contains(then.to);
    let backs = then.role() == Role::Pawn
        && then.from != played.to
        && (played.new_reach().contains(then.to)
            || played.role() == Role::Rook
                && played.new_reach().contains(then.from)
                && played.to.file() == then.from.file()
            || played.from == then.to
            || attacks::between(then.from, then.to).contains(played.from));
    let is_piece = !matches!(played.role(), Role::Pawn | Role::King);
    let (is_march, kicked) =
        (then.role() == Role::Pawn && then.from == played.to, (then.greater_targets() & !then.board().kings()).first());
    match new_purpose(then, &played.before).filter(|_| then.from != played.to || is_detour && is_piece) {
        _ if let Some(piece) = kicked.filter(|_| backs || is_march) => {
            claim(Space, 34, format!("prepares {}, to drive away {}", then.san(), piece_on(then.board(), piece)))
        }
        _ if is_detour && played.role() == Role::Knight && aim.kind == Outpost => {
            claim(Manoeuvre, 52, format!("heads for the outpost on {}", then.to))
        }
        _ if is_detour && played.role() == Role::Knight => {
            let is_regrouping = played.rank(played.to) <= played.rank(played.from);
            claim(
                Manoeuvre,
                if is_regrouping { 43 } else { 21 },
                format!("starts the knight on its way to {}", then.to),
            )
        }
        _ if (backs || is_march) && aim.kind == PawnBreak => {
            claim(PawnBreak, 38, format!("prepares the break {}", then.san()))
        }
        Some(aim) => claim(
            if is_detour { Manoeuvre } else { aim.kind },
            35,
            format!("prepares {}, which {}", then.san(), gist(&aim)),
        ),
        None if is_detour && is_piece && aim.worth >= 27 => {
            claim(Manoeuvre, 22, format!("prepares {}, which {}", then.san(), gist(aim)))
        }
        _ if then.mv.is_castle() && is_enabled(played, then) => claim(Castling, 25, "prepares to castle".into()),
        _ if backs && aim.worth >= 35 => claim(aim.kind, 30, format!("prepares {}, which {}", then.san(), gist(aim))),
        _ if backs => claim(aim.kind, 22, format!("prepares {}", then.san())),
        _ if then.to == played.from && then.role() != Role::Pawn && then.from != played.to => claim(
            Manoeuvre,
            if aim.worth >= 27 { 25 } else { 15 },
            format!("makes room for the {} on {}", role_name(then.role()), then.to),
        ),
        _ => None,
    }
}
