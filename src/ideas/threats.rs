//! What a move threatens, and what it stops. Both are found by letting one side pass.

use shakmaty::{Bitboard, Move, Position, Role, attacks};

use super::{
    analysis::{Analysis, Gain, preceded, spoils},
    intentions::likely,
    motifs::Combination,
};
use crate::{
    Result,
    perception::{
        Played, mate_in_one, passed,
        purposes::{Claim, IdeaKind::*, Tense::*, piece_on, role_name},
        winning_capture, winning_captures,
    },
    search::{Line, Value},
};

/// A free move must be worth this many centipawns before it is a threat.
const SERIOUS: i32 = 40;
/// A strong player would think of a move that is this likely.
const NATURAL: f64 = 0.1;
const LONGEST_MATE: usize = 7;

/// What a side would win if the other passed, and what the position would then be worth to it.
pub(super) type Threat = (Gain, Value);

fn won(gain: &Gain) -> String {
    spoils(gain.line[0].before.board(), gain.line[gain.line.len() - 1].board(), gain.line[0].side)
}

/// "Qxf7 mate", or "mate in 2 with Qg8+".
pub(super) fn mate_with(first: &Played, moves: usize) -> String {
    if moves == 1 { first.spoken() } else { format!("mate in {moves} with {}", first.spoken()) }
}

fn mate(gain: &Gain) -> String {
    mate_with(&gain.line[0], gain.line.len().div_ceil(2))
}

pub(super) fn squares(played: &Played) -> Bitboard {
    Bitboard::from(played.from).with(played.to)
}

/// The opponent's threat before the move.
pub(super) fn standing(analysis: &mut Analysis<'_>) -> Result<Option<Threat>> {
    if analysis.position.is_check() {
        return Ok(None);
    }
    let free = analysis.search(&[None], 0.5)?;
    // Nobody sees a pawn that would fall some moves after a quiet one as a threat.
    let is_plain = |gain: &Gain| {
        gain.line.len()
            <= if gain.line[0].mv.is_capture() || gain.line[0].after.is_check() {
                LONGEST_MATE
            } else if gain.size() > 1 {
                3
            } else {
                0
            }
    };
    Ok(analysis.gain(&[None], &free.moves, free.value, 0)?.filter(is_plain).map(|gain| (gain, free.value)))
}

/// The threats that a move makes. `reply` is the best play after it.
pub(super) fn made(analysis: &mut Analysis<'_>, played: &Played, reply: &Line) -> Result<Vec<Claim>> {
    let is_answered = reply.moves.first().is_some_and(|answer| answer.to() == played.to);
    let Some(next) = passed(&played.after) else { return Ok(Vec::new()) };
    // In the middle of an exchange, only a threat of mate is news.
    if is_answered && played.mv.is_capture() && played.net() >= 0 && mate_in_one(&next).is_none() {
        return Ok(Vec::new());
    }
    let plies = [Some(played.mv), None];
    let lift = |free: &Line| free.value.centipawns() + reply.value.centipawns();
    let mut free = vec![analysis.search(&plies, 1.2)?];
    if lift(&free[0]) >= SERIOUS && free[0].moves.first().is_some_and(|&first| Played::new(&next, first).net() <= 1) {
        free = vec![analysis.search(&plies, if lift(&free[0]) >= 2 * SERIOUS { 4.0 } else { 1.0 })?];
    }
    // Of several follow-ups that work, the threat is the one that a person would see.
    let (wishes, best) = (likely(&next)?, free[0].value.centipawns());
    let probability = |mv: Move| wishes.iter().find(|wish| wish.step == mv).map_or(0.0, |wish| wish.probability);
    for wish in wishes
        .iter()
        .take(3)
        .filter(|wish| {
            wish.probability >= if wish.step.is_capture() { NATURAL / 2.0 } else { NATURAL }
                && free[0].moves.first() != Some(&wish.step)
        })
        .collect::<Vec<_>>()
    {
        let line = preceded(wish.step, analysis.search(&[Some(played.mv), None, Some(wish.step)], 0.25)?);
        free.extend(
            (line.value.centipawns() >= best - 40 - lift(&free[0]).clamp(0, 2000) / 2 || lift(&line) >= 5 * SERIOUS)
                .then_some(line),
        );
    }
    let was_there = |mv: Move| {
        // A check kept the capture off the board, but not the attack.
        let was_held_up = played.before.is_check()
            && mv
                .from()
                .is_some_and(|from| from != played.to && played.before.board().attacks_from(from).contains(mv.to()));
        let now = Played::new(&next, mv);
        was_held_up && now.net() > 0 || now.tried_in(&played.before).is_some_and(|then| then.net() >= now.net().max(1))
    };
    let is_driven = |capture: Move| {
        let flees =
            reply.moves.first().is_some_and(|answer| answer.from() == Some(capture.to()) && !answer.is_capture());
        flees && capture.role() == Role::Pawn && capture.capture() != Some(Role::Pawn)
    };
    let direct = |(capture, gain): (Move, i32)| {
        let (threat, victim) = (Played::new(&next, capture), piece_on(next.board(), capture.to()));
        let is_mutual = is_answered && reply.moves[0].from() == Some(capture.to());
        let (worth, clause) = match capture.capture() {
            _ if was_there(capture) => (26, format!("keeps up the threat of {}", threat.san())),
            Some(Role::Queen) if !is_mutual => (96, "attacks the queen".into()),
            Some(role) if is_driven(capture) => {
                (78, format!("drives the {} away from {}", role_name(role), capture.to()))
            }
            Some(Role::Pawn) => (57, format!("threatens {}, winning a pawn", threat.san())),
            _ => (if is_mutual { 42 } else { 76 + gain }, format!("attacks {victim}, threatening {}", threat.san())),
        };
        let tense = if capture.capture() == Some(Role::Pawn) { Intention } else { Effect };
        Claim::new(Threat, worth, squares(&threat), clause).aimed_at(capture).in_tense(tense)
    };
    let captures = winning_captures(&next);
    let mut made = Vec::<Claim>::new();
    let is_obvious = |free: &Line, mv: Move| probability(mv) >= 1.5 * NATURAL && lift(free) >= -SERIOUS;
    let most = free.iter().map(lift).max().unwrap_or(0);
    for free in free
        .iter()
        .filter(|free| free.moves.first().is_some_and(|&mv| lift(free) >= SERIOUS / 2 || is_obvious(free, mv)))
    {
        let first = Played::new(&next, free.moves[0]);
        let claim = |worth, clause: String| {
            Claim::new(Threat, worth, squares(&first), clause).aimed_at(first.mv).in_tense(Intention)
        };
        let is_return = (first.from, first.to) == (played.to, played.from);
        let is_natural = probability(first.mv) >= NATURAL;
        let is_forcing = first.mv.is_capture() || first.mv.is_promotion() || first.after.is_check();
        let is_short = |gain: &Gain| {
            gain.line.len() <= if gain.size() > 1 { LONGEST_MATE } else { 3 }
                && (is_forcing || is_natural || gain.line.len() <= 3 && gain.size() > 1)
        };
        let gain = if lift(free) >= SERIOUS && (is_natural || 3 * lift(free) >= 2 * most) {
            analysis.gain(&plies, &free.moves, free.value, 0)?.filter(is_short)
        } else {
            None
        };
        let is_new =
            is_enabled(played, &first) || free.moves.iter().step_by(2).take(3).any(|own| own.from() == Some(played.to));
        let found = match gain {
            Some(gain) if gain.material.is_none() => {
                claim(230 - 8 * gain.line.len() as i32, format!("threatens {}", mate(&gain)))
            }
            Some(_) if let Some(&capture) = captures.iter().find(|(capture, _)| *capture == first.mv) => {
                direct(capture)
            }
            // A quiet move only puts off a capture that is on already.
            Some(gain)
                if !is_forcing
                    && let Some(&capture) = captures.iter().find(|(capture, _)| gain.moves().contains(capture)) =>
            {
                if made.iter().any(|claim| claim.target == Some(capture.0)) {
                    continue;
                }
                direct(capture)
            }
            Some(_) if first.mv.is_promotion() => claim(84, format!("threatens to promote with {}", first.san())),
            Some(gain) => {
                let motifs = Combination { line: &gain.line, previous: None }.motifs();
                let motif = motifs.iter().find(|(at, motif)| *at == 0 && motif.worth > 50);
                let how = motif.map_or("winning".into(), |(_, motif)| format!("which {} and wins", motif.clause));
                claim(
                    if gain.size() > 1 { 82 } else { 52 } - if is_new { 0 } else { 28 },
                    format!("threatens {}, {how} {}", first.san(), won(&gain)),
                )
            }
            None if let Some(&capture) =
                captures.iter().find(|&&(mv, gain)| mv == first.mv && gain > 1 && !was_there(mv))
                && lift(free) >= SERIOUS =>
            {
                direct(capture)
            }
            None if first.net() > 0 && !was_there(first.mv) && lift(free) >= SERIOUS => {
                claim(if first.net() > 1 { 70 } else { 36 }, format!("threatens {}", first.san()))
            }
            None if is_forcing && lift(free) >= 3 * SERIOUS && (is_natural || is_new) => {
                claim(if is_new { 48 } else { 27 }, format!("threatens {}", first.san()))
            }
            None if is_natural && is_enabled(played, &first) && first.from != played.to && !first.mv.is_castle() => {
                claim(if lift(free) >= 2 * SERIOUS { 26 } else { 14 }, format!("prepares {}", first.san()))
            }
            None if !is_return && (lift(free) >= SERIOUS || is_new || is_natural) => claim(
                if is_new { 5 } else { 2 } + (lift(free) / 40).min(3) + if is_forcing { 2 } else { 0 },
                format!("can be followed by {}", first.san()),
            )
            .in_tense(Sequel),
            None => continue,
        };
        made.push(Claim {
            worth: found.worth
                + (if found.worth < 14 {
                    6.0
                } else if found.worth < 30 {
                    12.0
                } else {
                    20.0
                } * probability(first.mv).sqrt()) as i32,
            ..found
        });
    }
    made.sort_by_key(|claim| -claim.worth);
    made.dedup_by_key(|claim| claim.target);
    made.truncate(if made.first().is_some_and(|main| main.worth >= 17) { 2 } else { 1 });
    // A second mate in one is as much of a threat as the first. Any other second is often
    // the same threat, begun in another way.
    if let [main, second] = &mut made[..] {
        second.worth = second.worth.min(main.worth - 1).min(if second.worth > 220 { 200 } else { 29 });
    }
    // A second piece that is attacked makes it a double attack.
    let is_other = |&(capture, _): &(Move, i32)| {
        !was_there(capture) && made.first().and_then(|claim| claim.target).is_some_and(|own| own.to() != capture.to())
    };
    let second = captures.into_iter().find(is_other).filter(|_| lift(&free[0]) >= SERIOUS).map(direct);
    made.extend(second.map(|claim| Claim { worth: claim.worth.min(made[0].worth) - 12, ..claim }));
    Ok(made)
}

/// Whether a follow-up was impossible, or lost material, without the move.
pub(super) fn is_enabled(played: &Played, next: &Played) -> bool {
    next.tried_in(&played.before).is_none_or(|without| without.net() < next.net())
}

/// How a move meets the opponent's threat, if it does. It is worth `value` to the mover.
pub(super) fn met(
    analysis: &mut Analysis<'_>,
    played: &Played,
    (gain, feared): &Threat,
    value: Value,
) -> Result<Option<Claim>> {
    let (threat, board) = (&gain.line[0], played.before.board());
    let is_direct = gain.material.is_some() && threat.net() > 0 && threat.mv.is_capture();
    if value.centipawns() + feared.centipawns() < SERIOUS {
        return Ok(None);
    }
    let claim = |kind, worth, clause: String| {
        Ok(Some(Claim::new(kind, worth, squares(threat).with(played.to), clause).aimed_at(threat.mv)))
    };
    let (victim, worth) = (piece_on(board, threat.to), if gain.size() > 1 { 92 } else { 56 });
    if is_direct && threat.to == played.from {
        let is_safe = winning_capture(&played.after, played.to).is_none() && !played.mv.is_capture();
        return if is_safe {
            claim(
                Escape,
                if played.role() == Role::Pawn { 34 } else { worth },
                format!("moves the attacked {} to safety", role_name(played.role())),
            )
        } else {
            Ok(None)
        };
    }
    // A check only puts a threat off.
    if played.after.is_check() || played.mv.is_capture() && played.to != threat.from {
        return Ok(None);
    }
    if let Some(again) =
        played.after.legal_moves().into_iter().find(|mv| (mv.from(), mv.to()) == (threat.mv.from(), threat.mv.to()))
    {
        let answer = analysis.search(&[Some(played.mv), Some(again)], 0.3)?;
        if analysis
            .gain(&[Some(played.mv)], &[&[again], &answer.moves[..]].concat(), -answer.value, 0)?
            .is_some_and(|still| 2 * still.size() > gain.size())
        {
            return Ok(None);
        }
    }
    let guards = played.new_reach().contains(threat.to);
    match () {
        _ if gain.material.is_none() => claim(Defence, 220, format!("stops {}", mate(gain))),
        _ if played.to == threat.from => claim(Defence, 54, format!("removes the threat of {}", threat.san())),
        _ if is_direct && guards => claim(Defence, worth, format!("defends {victim}")),
        _ if is_direct && attacks::between(threat.from, threat.to).contains(played.to) => {
            claim(Defence, worth, format!("shields {victim}"))
        }
        _ if is_direct => claim(Defence, worth - 6, format!("meets the threat of {}", threat.san())),
        _ if threat.mv.is_promotion() => {
            claim(Defence, worth, format!("stops the pawn on {} from promoting", threat.from))
        }
        _ => claim(Defence, worth - 6, format!("meets the threat of {}, which would win {}", threat.san(), won(gain))),
    }
}
