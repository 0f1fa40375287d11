//! Quiescence search: following captures until a position is quiet enough to evaluate.

use fearless_simd::dispatch;
use shakmaty::{Bitboard, Chess, Position};

use super::{
    history::Context,
    movegen::{self, Generator, Threats},
    node::Node,
    picker::Picker,
    table::{Bound, Entry},
    worker::Worker,
};
use crate::{
    games::PackedMove,
    perception::is_noisy,
    search::value::{DECISIVE, MATE, MAX_PLY},
};

/// Delta pruning: a capture that wins no material is not expected to gain more centipawns than this.
const SWING: i32 = 70;

impl Worker<'_> {
    #[inline(never)]
    pub fn quiesce(&mut self, position: &Chess, node: Node, checkers: Bitboard) -> i32 {
        dispatch!(self.level, _simd => self.try_captures(position, node, checkers))
    }

    #[inline(always)]
    fn try_captures(&mut self, position: &Chess, mut node: Node, checkers: Bitboard) -> i32 {
        let (ply, is_pv, in_check) = (node.ply, node.is_pv(), checkers.any());
        self.frames[ply].line.clear();
        if self.stopped || self.is_drawn(position, ply) {
            return 0;
        }
        if ply >= MAX_PLY {
            return self.evaluate(position, ply);
        }
        let static_eval = if in_check { ply as i32 - MATE } else { self.evaluate(position, ply) };
        let tt_entry = self.shared.table.get(self.key(), ply);
        if let Some(tt_entry) = tt_entry.filter(|tt_entry| !is_pv && tt_entry.settles(node.beta)) {
            return tt_entry.value;
        }
        if let Some(value) = self.probe(position, ply) {
            return value;
        }
        // A lone king is the side that gets stalemated, and its moves are quickly found.
        if !in_check && !position.us().more_than_one() && position.legal_moves().is_empty() {
            return 0;
        }

        let mut best = tt_entry.filter(|_| !in_check).map_or(static_eval, |tt_entry| tt_entry.refine(static_eval));
        // Stand pat.
        if best >= node.beta {
            return best;
        }
        node.alpha = node.alpha.max(best);
        let (advice, mut best_move) =
            (self.shared.guidance.bonus.then(|| self.advice(position)).flatten(), PackedMove::NONE);
        let tt_move = tt_entry.map_or(PackedMove::NONE, |tt_entry| tt_entry.mv);
        let mut picker = Picker::new(Generator::new(position, checkers), tt_move);
        let needed = i32::from(!in_check && static_eval + SWING <= node.alpha);
        loop {
            let mut next = picker.next_obvious(&self.memory.history, needed);
            // Other moves are tried only until one escapes from a check.
            if next.is_none() && in_check && best <= -DECISIVE {
                let context = Context { mover: position.turn(), threats: Threats::of(position), rows: self.rows(ply) };
                next = picker.next_other(&self.memory.history, &context, None);
            }
            let Some(mv) = next else { break };
            if !in_check && !is_noisy(mv) {
                continue;
            }
            let after =
                self.enter(position, Some(mv), ply, None, advice.as_ref().is_some_and(|advice| advice.suggests(mv)));
            let value = -self.quiesce(&after, node.child(0, node.beta, false), movegen::checkers(&after));
            self.leave();
            if self.stopped {
                return 0;
            }
            best = best.max(value);
            if value > node.alpha {
                (node.alpha, best_move) = (value, PackedMove::of(mv));
                if is_pv {
                    self.extend_line(ply, mv);
                }
                if value >= node.beta {
                    break;
                }
            }
        }
        let bound = if best >= node.beta { Bound::AtLeast } else { Bound::AtMost };
        let was_pv = tt_entry.is_some_and(|tt_entry| tt_entry.was_pv);
        self.shared.table.put(self.key(), ply, Entry { mv: best_move, value: best, depth: 0, bound, was_pv });
        best
    }
}
