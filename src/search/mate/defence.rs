//! The defender's turns: finding one move that holds, and preferably one that leaves little to search.

use crate::games::PackedMove;
use std::ops::ControlFlow::{Break, Continue};

use arrayvec::ArrayVec;
use fearless_simd::Simd;
use fearless_simd_macros::simd;
use shakmaty::{Bitboard, Color, Role, attacks};

use super::{
    moves::{MAX_MOVES, MoveList},
    prover::{EXACT, Goal, Prover, Verdict, attack, mating_move},
    state::{ATTACKER, DEFENDER, State},
};

/// The breadth that the other defences gain once the best has failed, which is a sign of the right move.
const ENCOURAGEMENT: u8 = 6;
/// The most that [`Defences::held`] reaches.
const ALWAYS: i16 = 1024;

/// The defences that have held in this problem.
#[derive(Clone, Copy, bytemuck::Zeroable)]
pub(super) struct Defences {
    /// The last two, for each length left.
    killers: [[PackedMove; 2]; 256],
    /// The last against each move: one move from the end, and before.
    answers: [[PackedMove; PackedMove::ROUTES]; 2],
    /// How well each has held lately.
    held: [i16; PackedMove::ROUTES],
}

#[inline(always)]
fn holds<S: Simd>(simd: S, prover: &mut Prover<'_>, after: &State) -> bool {
    prover.nodes += 1;
    mating_move(simd, after).is_none()
}

/// Against a mate on the next move. Most of the time goes here, so remembered defences come before any is generated.
#[inline(always)]
pub(super) fn defend_once<S: Simd>(simd: S, prover: &mut Prover<'_>, state: &State, last: PackedMove) -> Verdict {
    prover.nodes += 1;
    let Defences { killers, answers, .. } = &prover.habits.defences;
    let (killer, answer) = (killers[1][0], answers[0][last.route()]);
    if let Some(after) = state.after_if_legal(DEFENDER, killer)
        && holds(simd, prover, &after)
    {
        return Verdict::Refuted;
    }
    if answer != killer
        && let Some(after) = state.after_if_legal(DEFENDER, answer)
        && holds(simd, prover, &after)
    {
        return Verdict::Refuted;
    }
    defend_by_any(simd, prover, state, last)
}

#[simd]
fn defend_by_any<S: Simd>(simd: S, prover: &mut Prover<'_>, state: &State, last: PackedMove) -> Verdict {
    let mut can_move = false;
    let found = state.try_each_step(DEFENDER, |mv| {
        can_move = true;
        if holds(simd, prover, &state.after(DEFENDER, mv)) { Break(mv) } else { Continue(()) }
    });
    let (is_check, defences) = (state.checkers(DEFENDER).any(), &mut prover.habits.defences);
    if let Break(mv) = found {
        defences.answers[0][last.route()] = mv;
        // An answer to a check is seldom one to the next move.
        if !is_check {
            defences.killers[1][0] = mv;
        }
        return Verdict::Refuted;
    }
    if can_move || is_check { Verdict::Mate(can_move.into()) } else { Verdict::Refuted }
}

#[simd]
pub(super) fn defend<S: Simd>(
    simd: S,
    prover: &mut Prover<'_>,
    state: &State,
    last: PackedMove,
    mut goal: Goal,
) -> Verdict {
    let visit = prover.visit(state, DEFENDER, goal);
    if let Some(verdict) = visit.known.verdict(goal) {
        return verdict;
    }
    let mut moves = MoveList::new();
    state.list(DEFENDER, &mut moves);
    if moves.is_empty() {
        return if state.checkers(DEFENDER).any() { Verdict::Mate(0) } else { Verdict::Refuted };
    }
    // What held here before is tried before the others are weighed.
    let mut ranked = ArrayVec::<(i32, PackedMove), MAX_MOVES>::new();
    let mut next =
        moves.iter().position(|&mv| mv == visit.known.mv() || moves.len() == 1).map(|place| moves.swap_remove(place));
    let (mut longest, length) = (0, usize::from(goal.length));
    loop {
        if next.is_none() && !moves.is_empty() {
            let (guard, defences) = (Guard::of(state), &prover.habits.defences);
            for mv in moves.drain(..) {
                ranked.push((guard.safety(simd, state, mv, goal.length) + defences.record(mv, last, length), mv));
            }
        }
        let best = || (0..ranked.len()).max_by_key(|&place| ranked[place].0).map(|place| ranked.swap_remove(place).1);
        let Some(mv) = next.take().or_else(best) else { return prover.conclude(visit, Verdict::Mate(longest), None) };
        let verdict = attack(simd, prover, &state.after(DEFENDER, mv), goal);
        let Defences { killers, answers, held } = &mut prover.habits.defences;
        let held = &mut held[mv.route()];
        if let Verdict::Mate(rest) = verdict {
            *held -= (ALWAYS + *held) >> 4;
            if longest == 0 && goal.breadth < EXACT - ENCOURAGEMENT {
                goal.breadth += ENCOURAGEMENT;
            }
            longest = longest.max(rest);
            continue;
        }
        *held += (ALWAYS - *held) >> 6;
        answers[1][last.route()] = mv;
        if killers[length][0] != mv {
            killers[length] = [mv, killers[length][0]];
        }
        return prover.conclude(visit, verdict, Some(mv));
    }
}

impl Defences {
    /// What a defence's past adds to its safety.
    #[inline(always)]
    fn record(&self, mv: PackedMove, last: PackedMove, length: usize) -> i32 {
        let is = |other: PackedMove| i32::from(mv == other);
        30 * is(self.killers[length][0])
            + 10 * is(self.killers[length][1])
            + 30 * is(self.answers[1][last.route()])
            + 30 * i32::from(self.held[mv.route()]) / i32::from(ALWAYS)
    }
}

/// What the defender's moves are weighed with.
struct Guard {
    danger: Bitboard,
    /// Where each kind of piece would give check.
    checks: [Bitboard; 7],
}

impl Guard {
    #[inline(always)]
    fn of(state: &State) -> Self {
        let (king, occupied, none) = (state.king(ATTACKER), state.occupied(), Bitboard::EMPTY);
        let (diagonals, lines) = (attacks::bishop_attacks(king, occupied), attacks::rook_attacks(king, occupied));
        let (pawn, knight) = (attacks::pawn_attacks(Color::White, king), attacks::knight_attacks(king));
        Self { danger: state.danger(DEFENDER), checks: [pawn, knight, diagonals, lines, diagonals | lines, none, none] }
    }

    /// Higher for checks, captures and room for the king. Far from the end, the position after the move is looked at.
    #[inline(always)]
    fn safety<S: Simd>(&self, simd: S, state: &State, mv: PackedMove, length: u8) -> i32 {
        let (to, piece) = (mv.to(), mv.promotion().map_or(state.kind(mv.from()), |role| role as usize - 1));
        let at_sight = [15, 60, 60, 80, 130, 0, 0][state.kind(to)]
            + 40 * i32::from(mv.promotion() == Some(Role::Queen))
            + 150 * i32::from(self.checks[piece].contains(to))
            - 10 * i32::from(self.danger.contains(to));
        if length < 3 {
            let room = attacks::king_attacks(to) & !self.danger & !state.side(DEFENDER);
            return at_sight + if piece == 5 { 10 * room.count() as i32 } else { 0 };
        }
        let after = state.after(DEFENDER, mv);
        if mating_move(simd, &after).is_some() {
            return i32::MIN / 2;
        }
        let ((flights, own), (_, attacks)) = (after.count(DEFENDER), after.count(ATTACKER));
        let gains = 15 * flights + 2 * own + 15 * after.checks(DEFENDER).min(2);
        at_sight + gains as i32 - (3 * attacks + 5 * after.checks(ATTACKER)) as i32
    }
}
