//! The search for a proof.
//!
//! It is exact unless it is given a breadth. Each of the attacker's moves then spends some of that, the more the less
//! promising it looks, and what cannot be paid for is left out. A mate that is found so is still proven.

use crate::games::PackedMove;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use arrayvec::ArrayVec;
use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;

use super::{
    Ordering,
    defence::{Defences, defend, defend_once},
    moves::{MAX_MOVES, MoveList},
    ordering::Favourites,
    state::{ATTACKER, DEFENDER, State},
    table::{Knowledge, Table},
};

/// A breadth that leaves nothing out. Others are base-2 logarithms, in quarters.
pub(super) const EXACT: u8 = u8::MAX;
/// By how much each partial search is broader than the last.
pub(super) const WIDENING: u8 = 6;
const POLL_INTERVAL: u64 = 1 << 12;
/// Threads keep out of each other's way where at least this many moves are left.
const SHARED_LENGTH: u8 = 4;

/// The attacker's moves in the order that they are tried, each with the breadth that it costs.
pub(super) type Ranking = ArrayVec<(PackedMove, u8), MAX_MOVES>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    /// There is a mate in so many of the attacker's moves.
    Mate(u8),
    /// There is none of the length asked for.
    Refuted,
    /// None was found, but moves were left out or the search was stopped.
    Open,
}

/// What is asked of a position: a mate within a length, at a breadth.
#[derive(Clone, Copy)]
pub(super) struct Goal {
    pub length: u8,
    pub breadth: u8,
}

impl Goal {
    pub fn exactly(length: u8) -> Self {
        Self { length, breadth: EXACT }
    }

    /// What is left to ask after a move of this cost, if it can be paid for.
    #[inline(always)]
    pub fn after(self, cost: u8) -> Option<Self> {
        let breadth = if self.breadth == EXACT { EXACT } else { self.breadth.checked_sub(cost)? };
        Some(Self { length: self.length - 1, breadth })
    }
}

impl Knowledge {
    #[inline(always)]
    pub(crate) fn verdict(self, goal: Goal) -> Option<Verdict> {
        match self {
            _ if (1..=goal.length).contains(&self.proven) => Some(Verdict::Mate(self.proven)),
            _ if self.refuted >= goal.length => Some(Verdict::Refuted),
            _ => (self.tried >= goal.length && self.breadth >= goal.breadth).then_some(Verdict::Open),
        }
    }
}

/// The keys of positions that some thread is searching. With one thread it is empty.
pub(super) type Busy = [AtomicU64];

/// One thread's search.
pub(super) struct Prover<'a> {
    pub table: Table<'a>,
    pub busy: &'a Busy,
    pub ordering: Ordering,
    pub habits: &'a mut Habits,
    /// Told the nodes since it was last asked.
    pub should_stop: &'a (dyn Fn(u64) -> bool + Sync),
    pub nodes: u64,
    pub polled: u64,
    pub stopped: bool,
}

/// What one thread has learned of a problem's moves.
#[derive(Clone, Copy, bytemuck::Zeroable)]
pub(super) struct Habits {
    pub defences: Defences,
    pub favourites: Favourites,
}

/// A position that is being searched.
pub(super) struct Visit {
    key: u64,
    pub known: Knowledge,
    goal: Goal,
    began: u64,
}

impl<'a> Prover<'a> {
    pub fn new(
        table: Table<'a>,
        busy: &'a Busy,
        ordering: Ordering,
        habits: &'a mut Habits,
        should_stop: &'a (dyn Fn(u64) -> bool + Sync),
    ) -> Self {
        Self { table, busy, ordering, habits, should_stop, nodes: 0, polled: 0, stopped: false }
    }

    /// Whether the attacker, to move, mates.
    pub fn attack(&mut self, state: &State, goal: Goal) -> Verdict {
        dispatch!(crate::nn::level(), simd => attack(simd, self, state, goal))
    }

    /// Whether the defender, to move, is mated.
    pub fn defend(&mut self, state: &State, goal: Goal) -> Verdict {
        dispatch!(crate::nn::level(), simd => self.answer(simd, state, PackedMove::default(), goal))
    }

    /// The same as either, by broader and broader searches. That is the quick way to a mate that is there.
    pub fn prove(&mut self, state: &State, mover: bool, length: u8) -> Verdict {
        let first = if self.ordering.is_fastest() { 0 } else { EXACT };
        let goals = (first..EXACT).step_by(WIDENING.into()).chain([EXACT]).map(|breadth| Goal { length, breadth });
        let mut verdicts = goals.map(|goal| if mover { self.attack(state, goal) } else { self.defend(state, goal) });
        verdicts.find(|&verdict| verdict != Verdict::Open).unwrap_or(Verdict::Open)
    }

    #[inline(always)]
    pub fn answer<S: Simd>(&mut self, simd: S, state: &State, last: PackedMove, goal: Goal) -> Verdict {
        match goal.length {
            0 if state.checkers(DEFENDER).any() && state.count(DEFENDER).1 == 0 => Verdict::Mate(0),
            0 => Verdict::Refuted,
            1 => defend_once(simd, self, state, last),
            2 => defend(simd, self, state, last, Goal::exactly(2)),
            _ => defend(simd, self, state, last, goal),
        }
    }

    pub fn poll(&mut self) {
        self.stopped |= (self.should_stop)(self.nodes - std::mem::replace(&mut self.polled, self.nodes));
    }

    #[inline(always)]
    pub fn visit(&mut self, state: &State, mover: bool, goal: Goal) -> Visit {
        self.nodes += 1;
        let key = self.table.key(state, mover);
        Visit { key, known: self.table.get(key), goal, began: self.nodes }
    }

    /// Stores a verdict with the move that decided it, if one did, and returns it.
    #[inline(always)]
    pub fn conclude(
        &mut self,
        Visit { key, mut known, goal, began }: Visit,
        verdict: Verdict,
        mv: Option<PackedMove>,
    ) -> Verdict {
        // Meanwhile another thread, or a line that came back here, may have found a shorter mate.
        let since = self.table.get(key);
        match verdict {
            Verdict::Mate(length) if since.proven == 0 || length < since.proven => known.proven = length,
            _ if (1..=goal.length).contains(&since.proven) => return Verdict::Mate(since.proven),
            Verdict::Open if self.stopped => return verdict,
            Verdict::Open => (known.proven, known.tried, known.breadth) = (since.proven, goal.length, goal.breadth),
            _ => (known.proven, known.refuted) = (since.proven, goal.length),
        }
        known.mv = mv.map_or(since.mv, |mv| mv.0);
        known.work = known.work.max((self.nodes - began + 1).ilog2() as u8);
        self.table.put(key, known);
        verdict
    }

    /// Tries the ranked moves, and leaves for last those that another thread is on.
    #[inline(always)]
    fn try_ranking<S: Simd>(
        &mut self,
        simd: S,
        state: &State,
        ranking: &Ranking,
        goal: Goal,
    ) -> (Verdict, Option<PackedMove>) {
        let (mut verdict, mut deferred, mut place) = (Verdict::Refuted, Ranking::new(), 0);
        while let Some(&(mv, cost)) = ranking.get(place).or_else(|| deferred.get(place - ranking.len())) {
            place += 1;
            let Some(rest) = goal.after(cost) else {
                verdict = Verdict::Open;
                continue;
            };
            let after = state.after(ATTACKER, mv);
            let claim =
                (goal.length >= SHARED_LENGTH && !self.busy.is_empty()).then(|| self.table.key(&after, DEFENDER));
            let slot = claim.map(|key| (&self.busy[key as usize % self.busy.len()], key));
            if slot.is_some_and(|(slot, key)| slot.swap(key, Relaxed) == key) && place <= ranking.len() {
                deferred.push((mv, cost));
                continue;
            }
            let found = self.answer(simd, &after, mv, rest);
            slot.inspect(|(slot, _)| slot.store(0, Relaxed));
            match found {
                Verdict::Mate(length) => {
                    self.habits.favourites.reward(mv, length);
                    return (Verdict::Mate(length + 1), Some(mv));
                }
                Verdict::Open => verdict = Verdict::Open,
                Verdict::Refuted => {}
            }
        }
        (verdict, None)
    }
}

#[simd]
pub(super) fn mating_move<S: Simd>(_simd: S, state: &State) -> Option<PackedMove> {
    state.mating_move()
}

#[simd]
pub(super) fn attack<S: Simd>(simd: S, prover: &mut Prover<'_>, state: &State, goal: Goal) -> Verdict {
    if prover.nodes >= prover.polled + POLL_INTERVAL {
        prover.poll();
    }
    if prover.stopped {
        return Verdict::Open;
    }
    let mut visit = prover.visit(state, ATTACKER, goal);
    if let Some(verdict) = visit.known.verdict(goal) {
        return verdict;
    }
    // Mates in one and two are cheap enough to be looked for in full.
    if visit.known.refuted == 0 && mating_move(simd, state).is_some() {
        return Verdict::Mate(1);
    }
    if goal.length == 1 {
        return Verdict::Refuted;
    }
    let mut moves = MoveList::new();
    state.list(ATTACKER, &mut moves);
    if visit.known.refuted < 2 {
        for &mv in &moves {
            if defend_once(simd, prover, &state.after(ATTACKER, mv), mv) != Verdict::Refuted {
                return prover.conclude(visit, Verdict::Mate(2), Some(mv));
            }
        }
        visit.known.refuted = 2;
    }
    if goal.length == 2 || moves.is_empty() {
        return prover.conclude(visit, Verdict::Refuted, None);
    }

    let mut ranking = Ranking::new();
    prover.rank(simd, state, &moves, goal, &mut ranking);
    // A short mate is far cheaper to prove than a long one, so an exact search tries each length in turn.
    let mut length = if goal.breadth == EXACT { visit.known.refuted + 1 } else { goal.length };
    loop {
        let (verdict, mv) = prover.try_ranking(simd, state, &ranking, Goal { length, ..goal });
        if verdict != Verdict::Refuted || length == goal.length {
            return prover.conclude(visit, verdict, mv);
        }
        (visit.known.refuted, length) = (length, length + 1);
    }
}
