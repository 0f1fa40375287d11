//! Quiescence search: following captures until a position is quiet enough to evaluate.

use shakmaty::{Chess, Position};

use super::{
    node::Node,
    picker::Picker,
    table::{Bound, Entry},
    worker::Worker,
};
use crate::{
    games::PackedMove,
    perception::{is_noisy, see_at_least},
    search::value::{DECISIVE, MATE, MAX_PLY},
};

/// Delta pruning: a capture that wins no material is not expected to gain more centipawns than this.
const SWING: i32 = 110;

impl Worker<'_> {
    pub fn quiesce(&mut self, position: &Chess, mut node: Node) -> i32 {
        let (ply, is_pv, in_check) = (node.ply, node.is_pv(), position.is_check());
        self.frames[ply].line.clear();
        if self.stopped || self.is_drawn(position, ply) {
            return 0;
        }
        if ply >= MAX_PLY {
            return self.evaluate(position, ply);
        }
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
        let static_eval = if in_check { ply as i32 - MATE } else { self.evaluate(position, ply) };
        let mut best = tt_entry.filter(|_| !in_check).map_or(static_eval, |tt_entry| tt_entry.refine(static_eval));
        // Stand pat.
        if best >= node.beta {
            return best;
        }
        node.alpha = node.alpha.max(best);
        let moves = position.legal_moves();
        if moves.is_empty() {
            return if in_check { static_eval } else { 0 };
        }
        let (advice, mut best_move) =
            (self.shared.guidance.bonus.then(|| self.advice(position, &moves)).flatten(), PackedMove::NONE);
        let mut picker = Picker::new(position, &moves, tt_entry.map_or(PackedMove::NONE, |tt_entry| tt_entry.mv));
        picker.lead = self.lead(ply);
        // Other moves are tried only until one escapes from a check.
        while let Some(index) = (picker.next_obvious(&self.memory.history)).or_else(|| {
            (in_check && best <= -DECISIVE).then(|| picker.next_other(&self.memory.history, None)).flatten()
        }) {
            let mv = moves[index];
            let is_hopeless =
                || static_eval + SWING <= node.alpha && !see_at_least(position.board(), position.turn(), mv, 1);
            if !in_check && (!is_noisy(mv) || is_hopeless()) {
                continue;
            }
            let after =
                self.enter(position, Some(mv), ply, advice.as_ref().is_some_and(|advice| advice.suggests(index)));
            let value = -self.quiesce(&after, node.child(0, node.beta, false));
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
        self.shared.table.put(self.key(), ply, Entry { mv: best_move, value: best, depth: 0, bound });
        best
    }
}
