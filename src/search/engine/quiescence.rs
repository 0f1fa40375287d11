//! Following captures until a position is quiet enough to evaluate.

use shakmaty::{Chess, Position};

use super::{
    node::Node,
    picker::Picker,
    table::{Bound, Code, Entry},
    worker::Worker,
};
use crate::{
    perception::{is_noisy, wins_at_least},
    search::value::{DECISIVE, MATE, MAX_PLY},
};

/// A capture that wins no material is not expected to gain more centipawns than this.
const SWING: i32 = 110;

impl Worker<'_> {
    pub fn quiesce(&mut self, position: &Chess, mut node: Node) -> i32 {
        let (ply, is_principal, in_check) = (node.ply, node.is_principal(), position.is_check());
        self.frames[ply].line.clear();
        if self.stopped || self.is_drawn(position, ply) {
            return 0;
        }
        if ply >= MAX_PLY {
            return self.evaluate(position, ply);
        }
        let known = self.shared.table.get(self.key(), ply);
        if let Some(known) = known.filter(|known| !is_principal && known.settles(node.beta)) {
            return known.value;
        }
        // A lone king is the side that gets stalemated, and its moves are quickly found.
        if !in_check && !position.us().more_than_one() && position.legal_moves().is_empty() {
            return 0;
        }
        let standing = if in_check { ply as i32 - MATE } else { self.evaluate(position, ply) };
        let mut best = known.filter(|_| !in_check).map_or(standing, |known| known.refine(standing));
        if best >= node.beta {
            return best;
        }
        node.alpha = node.alpha.max(best);
        let moves = position.legal_moves();
        if moves.is_empty() {
            return if in_check { standing } else { 0 };
        }
        let (advice, mut best_move) =
            (self.shared.guidance.bonus.then(|| self.advice(position, &moves)).flatten(), Code::NONE);
        let mut picker = Picker::new(position, &moves, known.map_or(Code::NONE, |known| known.step));
        picker.lead = self.lead(ply);
        // Other moves are tried only until one escapes from a check.
        while let Some(index) = (picker.next_obvious(&self.memory.history)).or_else(|| {
            (in_check && best <= -DECISIVE).then(|| picker.next_other(&self.memory.history, None)).flatten()
        }) {
            let step = moves[index];
            let is_hopeless =
                || standing + SWING <= node.alpha && !wins_at_least(position.board(), position.turn(), step, 1);
            if !in_check && (!is_noisy(step) || is_hopeless()) {
                continue;
            }
            let after =
                self.enter(position, Some(step), ply, advice.as_ref().is_some_and(|advice| advice.suggests(index)));
            let value = -self.quiesce(&after, node.child(0, node.beta, false));
            self.leave();
            if self.stopped {
                return 0;
            }
            best = best.max(value);
            if value > node.alpha {
                (node.alpha, best_move) = (value, step.into());
                if is_principal {
                    self.extend_line(ply, step);
                }
                if value >= node.beta {
                    break;
                }
            }
        }
        let bound = if best >= node.beta { Bound::AtLeast } else { Bound::AtMost };
        self.shared.table.put(self.key(), ply, Entry { step: best_move, value: best, depth: 0, bound });
        best
    }
}
