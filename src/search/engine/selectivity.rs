//! Pruning, reducing and extending: which lines get less depth, and which more. Margins are in centipawns.

use std::sync::LazyLock;

use shakmaty::{Chess, Move, Position};

use super::{
    node::{Node, NodeInfo},
    table::{Bound, Entry},
    worker::Worker,
};
use crate::{
    perception::{is_noisy, see_at_least},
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
    /// A move is reduced less for its history's `merit`, and for the advisor's `likelihood`.
    #[inline(always)]
    pub fn new(mv: Move, place: usize, depth: i32, history_score: i32, likelihood: i32) -> Self {
        let credit = if is_noisy(mv) { PLY + history_score / 8 } else { history_score / 10 } + 24 * likelihood.max(-72);
        Self { mv, place, history_score, reduction: REDUCTIONS[depth.min(63) as usize][(place + 1).min(63)] - credit }
    }

    /// How deep the position after it is searched at first.
    #[inline(always)]
    pub fn first_depth(self, after: &Chess, node: Node, is_pv: bool, info: NodeInfo) -> i32 {
        let depth = node.depth - 1;
        if depth < 2 || self.place <= usize::from(node.ply == 0) {
            return depth;
        }
        let more = i32::from(!is_pv) + i32::from(node.is_cut_node) + i32::from(!info.improving);
        let less = 1 + i32::from(after.is_check()) + i32::from(self.history_score > 0 && is_noisy(self.mv));
        (depth - (self.reduction + PLY * (more - less)) / PLY).clamp(1, depth)
    }

    /// Whether it can be passed over. Clears `quiets` if all quiet moves after it can too.
    #[inline(always)]
    pub fn is_futile(self, position: &Chess, node: Node, info: NodeInfo, quiets: &mut bool) -> bool {
        let (Self { mv, place, history_score, reduction }, depth) = (self, node.depth);
        let loses = |pawns: i32| !see_at_least(position.board(), position.turn(), mv, -pawns);
        // SEE pruning of captures.
        if is_noisy(mv) {
            return depth <= 8 && loses(depth);
        }
        let reduced = (depth - reduction / PLY).clamp(0, depth);
        // Late move pruning, and futility pruning.
        let is_late = place as i32 >= (4 + depth * depth) / (2 - i32::from(info.improving));
        if is_late
            || !info.in_check && reduced <= 7 && node.alpha < 2000 && info.static_eval + 90 + 80 * reduced <= node.alpha
        {
            *quiets = false;
            return true;
        }
        // History pruning, and SEE pruning of quiet moves.
        depth <= 4 && history_score < -4000 * depth || reduced <= 7 && loses(reduced * reduced / 4)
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
        if depth <= 8 && guess - 55 * (depth - i32::from(info.improving)) >= beta {
            return Some((guess + beta) / 2);
        }
        // Razoring.
        if depth <= 3 && guess + 220 * depth < beta && beta < 2000 {
            return Some(self.quiesce(position, node)).filter(|&value| value < beta);
        }
        // Null move pruning.
        if depth >= 3 && guess >= beta && has_pieces && self.frames[ply].arrival.is_some() {
            let reduction = 4 + depth / 3 + ((guess - beta) / 150).min(3);
            let passed = self.enter(position, None, ply, false);
            let value = -self.search(&passed, node.child(depth - reduction, beta, !node.is_cut_node));
            self.leave();
            if value >= beta {
                return Some(if value >= DECISIVE { beta } else { value });
            }
        }
        if depth >= 5 { self.probcut(position, node, info) } else { None }
    }

    /// ProbCut: a capture that is far above `beta` in a much shallower search would reach it in the full one.
    fn probcut(&mut self, position: &Chess, node: Node, info: NodeInfo) -> Option<i32> {
        let bar = node.beta + 110;
        if bar >= 2000 || info.tt_entry.is_some_and(|tt_entry| tt_entry.depth >= node.depth - 3 && tt_entry.value < bar)
        {
            return None;
        }
        let (raised, needed) =
            (Node { alpha: bar - 1, beta: bar, ..node }, (bar - info.static_eval + 119).div_euclid(120).max(0));
        for mv in position
            .capture_moves()
            .into_iter()
            .filter(|&mv| see_at_least(position.board(), position.turn(), mv, needed))
        {
            let after = self.enter(position, Some(mv), node.ply, false);
            let mut value = -self.quiesce(&after, raised.child(0, bar, false));
            if value >= bar {
                value = -self.search(&after, raised.child(node.depth - 4, bar, !node.is_cut_node));
            }
            self.leave();
            if value >= bar && !self.stopped {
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
        if node.depth < 7 || !is_reliable || node.ply as i32 >= 2 * self.root.depth {
            return Ok(0);
        }
        let bar = tt_entry.value - node.depth;
        let others = Node { depth: (node.depth - 1) / 2, alpha: bar - 1, beta: bar, excluded: tt_entry.mv, ..node };
        match self.search(position, others) {
            value if value < bar => Ok(1 + i32::from(!node.is_pv() && value < bar - 20)),
            _ if bar >= node.beta => Err(bar),
            _ => Ok(-i32::from(tt_entry.value >= node.beta || node.is_cut_node)),
        }
    }
}
