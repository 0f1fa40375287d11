//! Pruning, reducing and extending: which lines get less depth, and which more. Margins are in centipawns.

use std::sync::LazyLock;

use shakmaty::{Bitboard, Chess, Move, Position};

use super::{
    movegen::{Generator, Threats, checkers},
    node::{Node, NodeInfo},
    picker::Picker,
    table::{Bound, Entry},
    worker::Worker,
};
use crate::{
    games::PackedMove,
    perception::{is_noisy, see_at_least, value},
    search::value::DECISIVE,
};

/// Reductions are worked out in this many parts of a ply.
const PLY: i32 = 1024;

/// Late move reductions (LMR), by depth and by how many moves have been tried.
static REDUCTIONS: LazyLock<[[i32; 64]; 64]> = LazyLock::new(|| {
    let log = |number: usize| (number.max(1) as f64).ln();
    std::array::from_fn(|depth| {
        std::array::from_fn(|tried| (f64::from(PLY) * (0.8 + log(depth) * log(tried) / 2.4)) as i32)
    })
});

/// A move that is about to be tried.
#[derive(Clone, Copy)]
pub(super) struct Attempt {
    pub mv: Move,
    /// How many moves came before it.
    pub place: usize,
    history_score: i32,
    /// In parts of a ply.
    reduction: i32,
}

impl Attempt {
    /// A move is reduced less for its history score, and for the advisor's `likelihood`.
    #[inline(always)]
    pub fn new(mv: Move, place: usize, depth: i32, history_score: i32, likelihood: i32) -> Self {
        let credit = if is_noisy(mv) { PLY + history_score / 8 } else { history_score / 10 } + 24 * likelihood.max(-72);
        Self { mv, place, history_score, reduction: REDUCTIONS[depth.min(63) as usize][(place + 1).min(63)] - credit }
    }

    /// How deep the position after it is searched at first. A ply `is_crowded` if many of its positions have just been refuted.
    #[inline(always)]
    pub fn first_depth(self, after: &Chess, node: Node, info: NodeInfo, is_crowded: bool) -> i32 {
        let depth = node.depth - 1;
        if depth < 2 || self.place <= usize::from(node.ply == 0) {
            return depth;
        }
        let parts = [
            (info.was_pv, -1000),
            (node.is_cut_node, 1300),
            (!info.improving, 600),
            (is_crowded, 700),
            (checkers(after).any(), -900),
            (info.is_tt_move_noisy && !is_noisy(self.mv), 700),
        ];
        let reduction = parts.iter().fold(self.reduction, |sum, &(applies, part)| sum + part * i32::from(applies));
        (depth - reduction / PLY).clamp(1, depth)
    }

    /// Whether it can be passed over. Clears `quiets` if all quiet moves after it can too.
    #[inline(always)]
    pub fn is_futile(self, position: &Chess, threats: &Threats, node: Node, info: NodeInfo, quiets: &mut bool) -> bool {
        let (Self { mv, place, history_score, reduction }, depth) = (self, node.depth);
        let loses = |pawns: i32| !see_at_least(position.board(), position.turn(), mv, -pawns);
        let reduced = (depth - reduction / PLY).clamp(0, depth);
        let falls_short = |gain: i32| {
            info.checkers.is_empty() && reduced <= 7 && node.alpha < 2000 && info.static_eval + gain <= node.alpha
        };
        // Futility pruning and SEE pruning of captures.
        if is_noisy(mv) {
            let gain = mv.capture().map_or(0, value) + mv.promotion().map_or(0, value);
            return depth <= 8 && loses(depth * 7 / 8) || falls_short(100 * reduced + 130 * gain + 100) && loses(0);
        }
        // Late move pruning, and futility pruning.
        let is_late = place as i32 >= (4 + depth * depth) / (2 - i32::from(info.improving));
        if is_late || falls_short(60 + 55 * reduced) {
            *quiets = false;
            return true;
        }
        // History pruning, and SEE pruning of quiet moves.
        depth <= 4 && history_score < -4000 * depth
            || reduced <= 7 && threats.all.contains(mv.to()) && loses(reduced * reduced * 3 / 16)
    }
}

impl Worker<'_> {
    /// The value of a position that is so far above or below `beta` that its moves need not be tried.
    #[inline(always)]
    pub fn prune_early(&mut self, position: &Chess, node: Node, info: NodeInfo) -> Option<i32> {
        let Node { depth, beta, ply, .. } = node;
        let guess = info.tt_entry.map_or(info.static_eval, |tt_entry| tt_entry.refine(info.static_eval));
        let board = position.board();
        // With king and pawns alone, having to move is often the loss, or the stalemate.
        let has_pieces = position.us().intersects(!board.pawns() & !board.kings());
        if beta.abs() >= DECISIVE || !position.us().more_than_one() {
            return None;
        }
        // Reverse futility pruning.
        if depth <= 8 && guess - (45 * depth - 40 * i32::from(info.improving)) >= beta {
            return Some((guess + beta) / 2);
        }
        // Razoring.
        if depth <= 3 && guess + 170 * depth < beta && beta < 2000 {
            return Some(self.quiesce(position, node, Bitboard::EMPTY)).filter(|&value| value < beta);
        }
        // Null move pruning.
        if depth >= 3
            && guess >= beta
            && info.static_eval + 6 * depth >= beta + 40
            && has_pieces
            && self.frames[ply].arrival.is_some()
        {
            let reduction = 4 + depth / 3 + ((guess - beta) / 90).min(3);
            let passed = self.enter(position, None, ply, None, false);
            let value = -self.search(&passed, node.child(depth - reduction, beta, !node.is_cut_node));
            self.leave();
            if value >= beta || self.stopped {
                return Some(if value >= DECISIVE { beta } else { value });
            }
        }
        if depth >= 5 { self.probcut(position, node, info) } else { None }
    }

    /// ProbCut: a capture that is far above `beta` in a much shallower search would reach it in the full one.
    fn probcut(&mut self, position: &Chess, node: Node, info: NodeInfo) -> Option<i32> {
        let bar = node.beta + 80;
        if bar >= 2000 || info.tt_entry.is_some_and(|tt_entry| tt_entry.depth >= node.depth - 3 && tt_entry.value < bar)
        {
            return None;
        }
        let (raised, needed) =
            (Node { alpha: bar - 1, beta: bar, ..node }, (bar - info.static_eval + 119).div_euclid(120).max(0));
        let mut picker = Picker::new(Generator::new(position, Bitboard::EMPTY), PackedMove::NONE);
        while let Some(mv) = picker.next_obvious(&self.memory.history, needed) {
            let after = self.enter(position, Some(mv), node.ply, None, false);
            let mut value = -self.quiesce(&after, raised.child(0, bar, false), checkers(&after));
            if value >= bar {
                value = -self.search(&after, raised.child(node.depth - 4, bar, !node.is_cut_node));
            }
            self.leave();
            if self.stopped {
                return Some(0);
            }
            if value >= bar {
                let entry = Entry {
                    mv: PackedMove::of(mv),
                    value,
                    depth: node.depth - 3,
                    bound: Bound::AtLeast,
                    was_pv: info.was_pv,
                };
                self.shared.table.put(self.key(), node.ply, entry);
                return Some(value);
            }
        }
        None
    }

    /// The singular extension: how much deeper to search the TT move, by how far the others fall short of it. If another
    /// also reaches `beta`, that is a multi-cut, and the error is the position's value.
    pub fn singular_extension(&mut self, position: &Chess, node: Node, tt_entry: Entry) -> Result<i32, i32> {
        let is_reliable =
            tt_entry.depth >= node.depth - 3 && tt_entry.bound != Bound::AtMost && tt_entry.value.abs() < DECISIVE;
        if node.depth < 6 || !is_reliable || node.ply as i32 >= 2 * self.root.depth {
            return Ok(0);
        }
        let bar = tt_entry.value - node.depth * 5 / 8;
        let others = Node { depth: (node.depth - 1) / 2, alpha: bar - 1, beta: bar, excluded: tt_entry.mv, ..node };
        match self.search(position, others) {
            _ if self.stopped => Err(0),
            value if value < bar => Ok(1 + i32::from(!node.is_pv() && value < bar - 10)),
            _ if bar >= node.beta => Err(bar),
            _ => Ok(-2 * i32::from(tt_entry.value >= node.beta || node.is_cut_node)),
        }
    }
}
