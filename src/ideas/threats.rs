//! What a move threatens, and what it stops. Both are found by letting one side pass.

use shakmaty::{Bitboard, Move, Position, Role, attacks};

use super::{
    analysis::{Analysis, Gain, preceded, spoils},
    motifs::Combination,
};
use crate::{
    Result,
    advisor::{Advisor, Candidate, Question},
    memory::intuition::Intuition,
    perception::{
        Played, mate_in_one, passed,
        purposes::{Claim, IdeaKind::*, piece_on, purposes, role_name, side_name},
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
fn mate(gain: &Gain) -> String {
    let first = gain.line[0].san();
    if gain.line.len() == 1 {
        first.replace('#', " mate")
    } else {
        format!("mate in {} with {first}", gain.line.len().div_ceil(2))
    }
}

fn squares(played: &Played) -> Bitboard {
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
    let mut free = vec![analysis.search(&plies, 0.6)?];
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
        played.before.is_legal(mv) && Played::new(&played.before, mv).net() >= Played::new(&next, mv).net().max(1)
    };
    let direct = |(capture, gain): (Move, i32)| {
        let (threat, victim) = (Played::new(&next, capture), piece_on(next.board(), capture.to()));
        let is_mutual = is_answered && reply.moves[0].from() == Some(capture.to());
        let (worth, clause) = match capture.capture() {
            _ if was_there(capture) => (26, format!("keeps up the threat of {}", threat.san())),
            Some(Role::Queen) if !is_mutual => (96, "attacks the queen".into()),
            Some(Role::Pawn) => (57, format!("threatens {}, winning a pawn", threat.san())),
            _ => (if is_mutual { 42 } else { 76 + gain }, format!("attacks {victim}, threatening {}", threat.san())),
        };
        Claim::new(Threat, worth, squares(&threat), clause).aimed_at(capture)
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
        let claim = |worth, clause: String| Claim::new(Threat, worth, squares(&first), clause).aimed_at(first.mv);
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
            None if first.net() > 0 && !was_there(first.mv) && lift(free) >= SERIOUS => {
                claim(if first.net() > 1 { 70 } else { 36 }, format!("threatens {}", first.san()))
            }
            None if is_forcing && lift(free) >= 3 * SERIOUS && (is_natural || is_new) => {
                claim(if is_new { 48 } else { 27 }, format!("threatens {}", first.san()))
            }
            None if is_natural && is_new && first.from != played.to && !first.mv.is_castle() => {
                claim(if lift(free) >= 2 * SERIOUS { 26 } else { 14 }, format!("prepares {}", first.san()))
            }
            None if !is_return && (lift(free) >= SERIOUS || is_new || is_natural) => claim(
                if is_new { 5 } else { 2 } + (lift(free) / 40).min(3) + if is_forcing { 2 } else { 0 },
                format!("can be followed by {}", first.san()),
            ),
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
fn is_enabled(played: &Played, next: &Played) -> bool {
    !played.before.is_legal(next.mv) || Played::new(&played.before, next.mv).net() < next.net()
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

/// What a strong player would think of playing.
fn likely(position: &shakmaty::Chess) -> Result<Vec<Candidate>> {
    Intuition::built_in().ranked(Question::new(position).rated(2400))
}

/// A move that the opponent would have liked, and that now loses material or is impossible.
pub(super) fn prophylaxis(played: &Played) -> Result<Option<Claim>> {
    let Some(free) = passed(&played.before).filter(|_| !played.mv.is_capture() && !played.after.is_check()) else {
        return Ok(None);
    };
    let stopped = likely(&free)?.into_iter().take_while(|wish| wish.probability >= 0.06).find_map(|wish| {
        let wanted = Played::new(&free, wish.step);
        let is_stopped = if played.after.is_legal(wish.step) {
            Played::new(&played.after, wish.step).net() < 0
        } else {
            wanted.mv.is_castle()
                || wanted.role() == Role::King
                || wanted.to == played.to && wanted.role() == Role::Pawn
        };
        // Where the king may step matters only in an ending.
        let is_trifle = wanted.role() == Role::King && !wanted.mv.is_castle() && played.board().queens().any();
        (wanted.net() == 0 && !wanted.mv.is_capture() && is_stopped && !is_trifle).then_some((wanted, wish.probability))
    });
    Ok(stopped.map(|(wanted, probability)| {
        let aim = purposes(&wanted).into_iter().find(|aim| matches!(aim.kind, Pin | Outpost | SeventhRank));
        let clause = match aim {
            _ if wanted.mv.is_castle() => format!("stops {} from castling", side_name(wanted.side)),
            Some(aim) if aim.kind == Pin => format!("prevents the pin {}", wanted.san()),
            _ => format!("prevents {}", wanted.san()),
        };
        Claim::new(
            Prophylaxis,
            36 + (if wanted.role() == Role::Pawn { 30.0 } else { 60.0 } * probability.min(0.3)) as i32,
            squares(&wanted),
            clause,
        )
        .aimed_at(wanted.mv)
    }))
}

/// The follow-up that a move makes possible, where strong players would go on with it and it loses nothing.
pub(super) fn preparation(played: &Played) -> Result<Option<Claim>> {
    let Some(next) = passed(&played.after).filter(|_| !played.mv.is_capture() && !played.mv.is_castle()) else {
        return Ok(None);
    };
    let describe = |wish: Candidate| {
        let then = Played::new(&next, wish.step);
        let aims = purposes(&then);
        let (aim, name) =
            (aims.first().filter(|_| then.net() == 0 && !then.mv.is_capture())?, role_name(played.role()));
        let squares = squares(&then).with(played.from);
        let is_detour = then.from == played.to
            && !played.before.board().attacks_from(played.from).with(played.from).contains(then.to);
        let backs = then.role() == Role::Pawn
            && then.from != played.to
            && (played.new_reach().contains(then.to)
                || played.role() == Role::Rook
                    && played.new_reach().contains(then.from)
                    && played.to.file() == then.from.file()
                || played.from == then.to
                || attacks::between(then.from, then.to).contains(played.from));
        let claim = match played.role() {
            Role::Knight if is_detour && aim.kind == Outpost => {
                Claim::new(Manoeuvre, 52, squares, format!("heads for the outpost on {}", then.to))
            }
            Role::Knight | Role::Bishop | Role::Rook | Role::Queen if is_detour => {
                let is_regrouping = played.role() == Role::Knight && played.rank(played.to) <= played.rank(played.from);
                Claim::new(
                    Manoeuvre,
                    if is_regrouping { 45 } else { 21 },
                    squares,
                    format!("starts the {name} on its way to {}", then.to),
                )
            }
            _ if backs && aim.kind == PawnBreak => {
                Claim::new(PawnBreak, 38, squares, format!("prepares the break {}", then.san()))
            }
            _ if backs => Claim::new(aim.kind, 32, squares, format!("prepares {}", then.san())),
            _ if then.mv.is_castle() && !played.before.is_legal(then.mv) => {
                Claim::new(Castling, 25, squares, "prepares to castle")
            }
            _ if then.to == played.from && then.role() != Role::Pawn && then.from != played.to => Claim::new(
                Manoeuvre,
                25,
                squares,
                format!("makes room for the {} on {}", role_name(then.role()), then.to),
            ),
            _ => return None,
        };
        Some(claim)
    };
    Ok(likely(&next)?.into_iter().take_while(|wish| wish.probability >= 0.12).find_map(describe))
}
