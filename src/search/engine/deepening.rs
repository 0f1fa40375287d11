//! The root: iterative deepening, aspiration windows, and time management.

use crate::games::PackedMove;
use std::{cmp::Reverse, sync::atomic::Ordering::Relaxed};

use shakmaty::{Chess, Move, Position};

use super::{node::Node, worker::Worker};
use crate::search::{
    Line, Value, endings,
    value::{DECISIVE, INFINITE, MAX_PLY},
};

/// The first window around the value that is expected, in centipawns.
const ASPIRATION: i32 = 14;
/// After so many nodes the mate solver is first asked, and then each time that they have trebled.
const FIRST_PROOF: u64 = 2000;
const DEPTH_WITHOUT_MATE: u32 = 10;

impl Worker<'_> {
    /// The best line that starts with one of `moves`, of which there is at least one.
    pub fn iterative_deepening(&mut self, position: &Chess, moves: &[Move], hear: &mut dyn FnMut(&Line)) -> Line {
        let limits = self.shared.limits;
        let exact = self.shared.endings.values(position, moves, &self.shared.earlier);
        let proven = exact.or_else(|| self.shared.tablebases.values(position, moves)).unwrap_or_default();
        self.shared.counters.tablebase_hits.fetch_add(proven.len() as u64, Relaxed);
        let proof_of = |mv: Move| moves.iter().zip(&proven).find(|(known, _)| **known == mv).map(|(_, &value)| value);
        let wanted = if self.is_main { limits.lines.clamp(1, moves.len()) } else { 1 };
        // The solver has found no such mate, and a move is still owed.
        let for_mate = limits.mate.map(|_| DEPTH_WITHOUT_MATE);
        let deepest = limits.depth.or(for_mate).unwrap_or(u32::MAX).clamp(1, MAX_PLY as u32 - 8);
        let (mut lines, mut steady, mut next_proof) = (Vec::<Line>::new(), 0, FIRST_PROOF);
        for depth in 1..=deepest {
            (self.root.depth, self.seldepth) = (depth as i32, 0);
            let (mut found, before) = (Vec::<Line>::new(), (self.nodes, self.root.first_nodes));
            while found.len() < wanted && !self.stopped {
                let is_open = |mv: &Move| found.iter().all(|line| line.moves[0] != *mv);
                let expected = lines.iter().find(|line| is_open(&line.moves[0]));
                self.root.moves = moves.iter().copied().filter(is_open).collect();
                if wanted == moves.len() {
                    // Every move gets a line, so none has to be compared with the others.
                    self.root.moves = vec![expected.map_or(self.root.moves[0], |line| line.moves[0])];
                }
                let best_proof = self.root.moves.iter().map(|&mv| proof_of(mv)).max().flatten();
                self.root.moves.retain(|&mv| proof_of(mv) == best_proof);
                self.root.tt_move = expected.map_or(PackedMove::NONE, |line| PackedMove::of(line.moves[0]));
                self.aspiration_search(position, expected.filter(|_| depth >= 4).map(|line| line.value.0));
                if let Some((value, moves)) = self.root.best.take() {
                    let (value, moves) = match best_proof.map(Value) {
                        Some(exact) if exact.mate().is_some() => (exact.0, endings::line(position, moves[0])),
                        Some(proof) if Value(value).mate().is_none() || proof.0 == 0 => (proof.0, moves),
                        // A search that is stopped as its best move fails high has only the start of a line.
                        _ => (
                            value,
                            expected
                                .map(|line| &line.moves)
                                .filter(|old| self.stopped && old.starts_with(&moves))
                                .cloned()
                                .unwrap_or(moves),
                        ),
                    };

                    found.push(Line { moves, value: Value(value), depth, ..Line::default() });
                }
            }
            // An unfinished depth counts only for a single line, whose first move was searched first.
            if self.stopped && (found.is_empty() || wanted > 1 && !lines.is_empty()) {
                break;
            }
            found.sort_by_key(|line| Reverse(line.value));
            let mut is_exact =
                found.iter().all(|line| proof_of(line.moves[0]).is_some_and(|proof| Value(proof).mate().is_some()));
            let is_due = self.nodes >= next_proof || depth == deepest;
            if self.is_main && wanted == 1 && self.shared.is_selective && !is_exact && is_due && !self.stopped {
                let is_first = std::mem::replace(&mut next_proof, 3 * self.nodes.max(FIRST_PROOF)) == FIRST_PROOF;
                if let Some(shortest) = self.shortest_mate(position, moves, found[0].value, is_first) {
                    (found[0], is_exact) = (Line { depth, ..shortest }, true);
                }
            }
            let (best, earlier) = (&found[0], lines.first());
            steady = if earlier.is_some_and(|line| line.moves[0] == best.moves[0]) { steady + 1 } else { 0 };
            let fall = earlier.map_or(0, |line| line.value.0 - best.value.0);
            let share = (self.root.first_nodes - before.1) as f64 / (self.nodes - before.0).max(1) as f64;
            lines = found;
            let effort = self.effort();
            for (place, line) in lines.iter_mut().enumerate() {
                (line.place, line.effort) = (place, effort);
                hear(line);
            }
            if self.stopped
                || is_exact
                || self.is_main && self.has_seen_enough(position, &lines[0], moves.len(), urgency(steady, fall, share))
            {
                break;
            }
        }
        let best = lines.into_iter().next().unwrap_or_else(|| Line { moves: vec![moves[0]], ..Line::default() });
        Line { effort: self.effort(), ..best }
    }

    /// Searches the root in a narrow window, and widens that until the value is inside.
    fn aspiration_search(&mut self, position: &Chess, expected: Option<i32>) {
        let around = |value: i32| (value - ASPIRATION, value + ASPIRATION);
        let (mut alpha, mut beta) =
            expected.filter(|value| value.abs() < DECISIVE).map_or((-INFINITE, INFINITE), around);
        let (mut margin, mut fails_high) = (ASPIRATION, 0);
        loop {
            let depth = (self.root.depth - fails_high.min(3)).max(1);
            let value = self.search(position, Node { depth, alpha, beta, ..Node::default() });
            if self.stopped || alpha < value && value < beta {
                return;
            }
            margin += margin / 2;
            if value <= alpha {
                (alpha, beta, fails_high) = ((value - margin).max(-INFINITE), (alpha + beta) / 2 + 1, 0);
                self.root.best = None;
            } else {
                (beta, fails_high) = ((value + margin).min(INFINITE), fails_high + i32::from(value < 1000));
                self.root.tt_move =
                    self.root.best.as_ref().map_or(self.root.tt_move, |(_, line)| PackedMove::of(line[0]));
            }
        }
    }

    fn has_seen_enough(&self, position: &Chess, best: &Line, choices: usize, urgency: f64) -> bool {
        let (limits, mate) = (self.shared.limits, best.value.mate());
        let Some(clock) = limits.clock.filter(|_| !limits.signals.is_pondering()) else { return false };
        choices == 1 && best.depth >= 4
            || mate.is_some_and(|moves| best.depth >= 2 * moves.unsigned_abs() + 8)
            || best.effort.time >= clock.shares(position.turn())[0].mul_f64(urgency)
    }
}

/// How much of the usual time a move deserves: more if the best move keeps changing, if its value fell, or if its
/// rivals took a large share of the search.
fn urgency(steady: u32, fall: i32, share_of_best: f64) -> f64 {
    let doubt = 1.25 - 0.06 * f64::from(steady.min(7));
    doubt * (1.0 + f64::from(fall.clamp(-10, 50)) / 100.0) * (1.75 - 1.25 * share_of_best.min(1.0))
}
