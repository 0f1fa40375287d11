//! The first move: which searches are run in what order, on all threads, until the question is answered.

use crate::games::PackedMove;
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU64, AtomicUsize, Ordering::Relaxed};

use fearless_simd::dispatch;

use super::{
    Session,
    moves::MoveList,
    prover::{EXACT, Goal, Habits, Prover, Ranking, Verdict, WIDENING},
    state::{ATTACKER, State},
};

/// Enough for the longest mate.
pub(super) const STACK_BYTES: usize = 16 << 20;
/// Other threads join once a problem has taken this many nodes. Before that, starting them costs more than it saves.
const ALONE_NODES: u64 = 20_000;
/// Partial searches may take this many nodes more than the exact ones have.
const PARTIAL_NODES: u64 = 1_000_000;

/// A first move, and what is known of it. Lengths include it.
pub(super) struct Candidate {
    pub mv: PackedMove,
    pub after: State,
    cost: u8,
    /// There is a mate of this length, unless it is [`u8::MAX`].
    proven: AtomicU8,
    /// There is none of this length or less.
    refuted: AtomicU8,
}

impl Candidate {
    pub fn new(mv: PackedMove, after: State, cost: u8) -> Self {
        Self { mv, after, cost, proven: u8::MAX.into(), refuted: 0.into() }
    }

    pub fn proven(&self) -> Option<u8> {
        Some(self.proven.load(Relaxed)).filter(|&length| length < u8::MAX)
    }

    fn is_settled(&self, length: u8) -> bool {
        self.proven.load(Relaxed) <= length || self.refuted.load(Relaxed) >= length
    }
}

/// The greatest length in which no candidate mates, as far as is known.
pub(super) fn refuted(candidates: &[Candidate]) -> u8 {
    candidates.iter().map(|candidate| candidate.refuted.load(Relaxed)).min().unwrap_or(u8::MAX)
}

pub(super) fn shortest(candidates: &[Candidate]) -> Option<u8> {
    candidates.iter().filter_map(Candidate::proven).min()
}

impl Session<'_> {
    /// The attacker's first moves, in order.
    pub(super) fn candidates(&mut self, state: &State, length: u8) -> Vec<Candidate> {
        let (mut moves, mut ranking, is_plain) = (MoveList::new(), Ranking::new(), self.is_plain);
        state.list(ATTACKER, &mut moves);
        // Looking for threats would cost more than solving a short problem does.
        let breadth = if length > 4 { EXACT - 1 } else { 0 };
        self.with_prover(true, |prover| match () {
            _ if is_plain => ranking.extend(prover.plain_order(state, length).into_iter().map(|mv| (mv, 0))),
            _ if length < 3 && prover.ordering.is_fastest() => ranking.extend(moves.iter().map(|&mv| (mv, 0))),
            _ => dispatch!(crate::nn::level(), simd => prover.rank(simd, state, &moves, Goal { length, breadth }, &mut ranking)),
        });
        ranking.into_iter().map(|(mv, cost)| Candidate::new(mv, state.after(ATTACKER, mv), cost)).collect()
    }

    /// Searches until the answer is known, which it then says, or until it is stopped.
    ///
    /// Exact searches of growing length find the shortest mate and every key. Until a mate is known, partial ones of
    /// growing breadth come between them, and they alone are run if any mate of a given length will do.
    pub(super) fn settle(&mut self, candidates: &[Candidate], within: Option<u8>, first: bool, longest: u8) -> bool {
        let is_narrow = self.ordering.is_fastest() && !self.is_plain;
        let (mut breadth, mut partial_nodes, last) = (if is_narrow { 0 } else { EXACT }, 0, within.unwrap_or(longest));
        let is_direct = first && within.is_some();
        for length in if is_direct { last } else { 1 }..=last {
            let far = within.unwrap_or(length.saturating_mul(3).min(last));
            let can_afford =
                |session: &Self, spent: u64| is_direct || length > 3 && 2 * spent < session.nodes() + PARTIAL_NODES;
            while breadth < EXACT
                && shortest(candidates).is_none()
                && refuted(candidates) < far
                && can_afford(self, partial_nodes)
            {
                let before = self.nodes();
                if !self.pass(candidates, Goal { length: far, breadth }, true) {
                    return false;
                }
                (breadth, partial_nodes) = (breadth.saturating_add(WIDENING), partial_nodes + self.nodes() - before);
            }
            let is_enough =
                |length: u8| shortest(candidates).is_some_and(|found| first || within.is_none() && found <= length);
            if !is_enough(0) && !self.pass(candidates, Goal::exactly(length), first) {
                return false;
            }
            if is_enough(length) {
                return true;
            }
        }
        // A mate may be longer than any that is looked for.
        within.is_some() || candidates.is_empty()
    }

    /// Asks this of each candidate, or until `one_will_do`. False if it was stopped first.
    fn pass(&mut self, candidates: &[Candidate], goal: Goal, one_will_do: bool) -> bool {
        let open = candidates.iter().filter(|candidate| !candidate.is_settled(goal.length));
        let open: Vec<(&Candidate, Goal)> =
            open.filter_map(|candidate| Some((candidate, goal.after(candidate.cost)?))).collect();
        let threads = if self.nodes() < ALONE_NODES { 1 } else { self.habits.len() };
        let (next, is_over, busy) = (
            AtomicUsize::new(0),
            AtomicBool::new(false),
            Vec::from_iter((0..1024 * (threads - 1).min(8)).map(|_| AtomicU64::new(0))),
        );
        let (table, ordering, is_plain, budget) = (self.table, self.ordering, self.is_plain, &self.budget);
        let work = |habits: &mut Habits| {
            let current = AtomicUsize::new(0);
            let is_needless = || is_over.load(Relaxed) || open[current.load(Relaxed)].0.is_settled(goal.length);
            let should_stop = |nodes| budget.is_spent(nodes) || is_needless();
            let mut prover = Prover::new(table, &busy, ordering, habits, &should_stop);
            // With no move left of its own, a thread goes through the others' to help.
            let own = std::iter::from_fn(|| Some(next.fetch_add(1, Relaxed)).filter(|&place| place < open.len()));
            let shared = (0..open.len()).filter(|&place| threads > 1 && open[place].1.breadth == EXACT);
            for place in own.chain(shared) {
                current.store(place, Relaxed);
                prover.stopped = false;
                prover.poll();
                let (candidate, rest) = open[place];
                match () {
                    _ if prover.stopped => Verdict::Open,
                    _ if is_plain => prover.plain_defend(&candidate.after, rest.length),
                    _ => prover.defend(&candidate.after, rest),
                }
                .record(candidate, goal.length, || is_over.store(one_will_do, Relaxed));
            }
            budget.is_spent(prover.nodes - prover.polled);
        };
        let (main, helpers) = self.habits[..threads].split_at_mut(1);
        std::thread::scope(|scope| {
            for habits in helpers {
                // A thread that cannot be started leaves its share to the others.
                let _ = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || work(habits));
            }
            work(&mut main[0]);
        });
        is_over.into_inner()
            || open.iter().all(|(candidate, _)| candidate.is_settled(goal.length)) && goal.breadth == EXACT
            || !budget.is_spent(0)
    }
}

impl Verdict {
    fn record(self, candidate: &Candidate, length: u8, on_mate: impl FnOnce()) {
        match self {
            Self::Mate(rest) => {
                candidate.proven.fetch_min(rest + 1, Relaxed);
                on_mate();
            }
            Self::Refuted => drop(candidate.refuted.fetch_max(length, Relaxed)),
            Self::Open => {}
        }
    }
}
