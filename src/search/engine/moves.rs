//! Trying a position's moves.

use arrayvec::ArrayVec;
use shakmaty::{Chess, Move, Position};

use super::{
    history::Context,
    movegen::{Generator, Threats},
    node::{Node, NodeInfo},
    picker::Picker,
    selectivity::Attempt,
    worker::Worker,
};
use crate::{
    games::PackedMove,
    perception::is_noisy,
    search::value::{DECISIVE, INFINITE, MATE},
};

impl Worker<'_> {
    #[inline(always)]
    pub fn try_moves(&mut self, position: &Chess, mut node: Node, info: NodeInfo) -> i32 {
        let (Node { depth, beta, ply, .. }, mover, guidance) = (node, position.turn(), self.shared.guidance);
        let is_pv = node.is_pv();
        let context = Context { mover, threats: Threats::of(position), rows: self.rows(ply) };
        let tt_move =
            if ply == 0 { self.root.tt_move } else { info.tt_entry.map_or(PackedMove::NONE, |tt_entry| tt_entry.mv) };
        let mut advice = guidance.judges_every_move().then(|| self.advice(position)).flatten();
        let steers = guidance.steers_at(depth, is_pv);
        let mut picker = Picker::new(Generator::new(position, info.checkers), tt_move);
        picker.killer = self.frames[ply].killer;
        let (mut best, mut best_move, mut failed, mut place) = (-INFINITE, None, ArrayVec::<Move, 32>::new(), 0);
        let is_given = ply == 0 && !self.shared.limits.moves.is_empty();
        let width = guidance.width.filter(|_| advice.is_some() && !is_given);
        let (mut widened, selects) = (false, ply > 0 && self.shared.is_selective);
        loop {
            let mut next = picker.next_obvious(&self.memory.history, 0);
            if next.is_none() {
                // Where an obvious move refutes the position, the advisor is never asked.
                if steers && advice.is_none() {
                    advice = self.advice(position);
                }
                next = picker.next_other(
                    &self.memory.history,
                    &context,
                    advice.as_ref().filter(|_| steers && guidance.order),
                );
            }
            let Some(mv) = next else {
                // A narrow search that finds only mates, or no move at all, looks at the other moves too.
                if width.is_none() || widened || best > -DECISIVE {
                    break;
                }
                picker.rewind();
                widened = true;
                continue;
            };
            if PackedMove::of(mv) == node.excluded
                || ply == 0 && !self.root.moves.contains(&mv)
                || advice.as_ref().zip(width).is_some_and(|(advice, width)| advice.is_outside(mv, width) != widened)
            {
                continue;
            }
            let likelihood =
                advice.as_ref().filter(|_| steers && guidance.reduce).map_or(0, |advice| advice.likelihood(mv));
            let history = &self.memory.history;
            let history_score =
                if is_noisy(mv) { history.capture_score(mover, mv) } else { history.quiet_score(&context, mv) };
            let attempt = Attempt::new(mv, place, node.depth, history_score, likelihood);
            place += 1;
            if selects
                && best > -DECISIVE
                && attempt.is_futile(position, &context.threats, node, info, &mut picker.quiets)
            {
                continue;
            }
            let extension = match info.tt_entry.filter(|_| PackedMove::of(mv) == tt_move && selects) {
                None => 0,
                Some(tt_entry) => match self.singular_extension(position, node, tt_entry) {
                    Ok(extension) => extension,
                    Err(value) => return value,
                },
            };
            let (nodes, suggested) =
                (self.nodes, guidance.bonus && advice.as_ref().is_some_and(|advice| advice.suggests(mv)));
            let after = self.enter(position, Some(mv), ply, (!is_noisy(mv)).then(|| context.slots(mv)), suggested);
            let value = self.try_move(&after, Node { depth: node.depth + extension, ..node }, is_pv, info, attempt);
            self.leave();
            if self.stopped {
                return 0;
            }
            if ply == 0 && attempt.place == 0 {
                self.root.first_nodes += self.nodes - nodes;
            }
            best = best.max(value);
            if value > node.alpha {
                best_move = Some(mv);
                if is_pv {
                    self.extend_line(ply, mv);
                }
                if ply == 0 {
                    self.root.best = Some((value, self.frames[0].line.to_vec()));
                }
                if value >= beta {
                    let surprise = i32::from(info.static_eval <= node.alpha);
                    self.memory.history.learn(&context, mv, &failed, depth + surprise);
                    self.frames[ply].cutoffs += 1;
                    self.frames[ply].killer = if is_noisy(mv) { picker.killer } else { PackedMove::of(mv) };
                    break;
                }
                node.alpha = value;
                // One good move makes it less likely that another is better still.
                node.depth -= i32::from(selects && (3..14).contains(&node.depth) && value.abs() < 2000);
            } else {
                let _ = failed.try_push(mv);
            }
        }
        if node.excluded != PackedMove::NONE {
            return if place == 0 { node.alpha } else { best };
        }
        if place == 0 {
            return if info.checkers.any() { ply as i32 - MATE } else { 0 };
        }
        // No move was good enough, so the one that led here was good.
        if let Some(last) = self.frames[ply].quiet.filter(|_| best_move.is_none()) {
            let surprise = i32::from(node.is_cut_node) + i32::from(is_pv) + i32::from(best < info.static_eval - 30);
            let bonus = surprise * (100 * depth).min(1000);
            self.memory.history.reward(last, bonus, bonus);
        }
        self.remember(position, Node { depth, ..node }, info, best, best_move);
        best
    }

    /// Principal variation search: searches a move as cheaply as will show that it is no better than `alpha`, and properly if it is.
    #[inline(always)]
    fn try_move(&mut self, after: &Chess, node: Node, is_pv: bool, info: NodeInfo, attempt: Attempt) -> i32 {
        let (depth, scout) = (node.depth - 1, node.alpha + 1);
        if attempt.place == 0 {
            return -self.search(after, node.child(depth, node.beta, !is_pv && !node.is_cut_node));
        }
        let is_crowded = self.frames[node.ply + 1].cutoffs > 2;
        let reduced = if self.shared.is_selective { attempt.first_depth(after, node, info, is_crowded) } else { depth };
        self.frames[node.ply + 1].reduction = depth - reduced;
        let mut value = -self.search(after, node.child(reduced, scout, reduced < depth || !node.is_cut_node));
        self.frames[node.ply + 1].reduction = 0;
        if value > node.alpha && reduced < depth {
            // A move that beats expectations by far is searched more deeply.
            let deeper =
                i32::from(value > node.alpha + 20 + depth && node.ply > 0 && (node.ply as i32) < 2 * self.root.depth)
                    - i32::from(value < node.alpha + 3 && node.ply > 0);
            if depth + deeper > reduced {
                value = -self.search(after, node.child(depth + deeper, scout, !node.is_cut_node));
            }
        }
        if value > node.alpha && is_pv {
            // The window is kept open even when alpha has come within 1 of beta, so that the line is recorded.
            value = -self.search(after, node.child(depth, node.beta.max(scout + 1), false));
        }
        value
    }
}
