//! The search of one position, up to where its moves are tried.

use shakmaty::{Chess, Move, Position};

use super::{
    table::{Bound, Entry},
    worker::Worker,
};
use crate::{
    games::PackedMove,
    perception::is_noisy,
    search::value::{INFINITE, MATE, MAX_PLY},
};

/// What is asked about a position.
#[derive(Clone, Copy, Default)]
pub(super) struct Node {
    pub depth: i32,
    pub alpha: i32,
    pub beta: i32,
    pub ply: usize,
    /// Whether some move is expected to reach `beta`.
    pub is_cut_node: bool,
    /// A move to leave out, to see whether it is the only good one.
    pub excluded: PackedMove,
}

impl Node {
    /// Whether its exact value is wanted, and not only which side of `beta` it is on.
    #[inline(always)]
    pub fn is_pv(self) -> bool {
        self.beta - self.alpha > 1
    }

    #[inline(always)]
    pub fn child(self, depth: i32, beta: i32, is_cut_node: bool) -> Self {
        Self { depth, alpha: -beta, beta: -self.alpha, ply: self.ply + 1, is_cut_node, excluded: PackedMove::NONE }
    }
}

/// What is known of a position before its moves are tried.
#[derive(Clone, Copy)]
pub(super) struct NodeInfo {
    pub tt_entry: Option<Entry>,
    pub in_check: bool,
    pub static_eval: i32,
    /// Whether the mover stands better than at their last turn.
    pub improving: bool,
}

impl Worker<'_> {
    pub fn search(&mut self, position: &Chess, mut node: Node) -> i32 {
        let (ply, in_check) = (node.ply, position.is_check());
        if node.depth <= 0 && !in_check || ply >= MAX_PLY {
            return self.quiesce(position, node);
        }
        node.depth = node.depth.clamp(1, MAX_PLY as i32);
        self.frames[ply].line.clear();
        if ply > 0 {
            if self.stopped || self.is_drawn(position, ply) {
                return 0;
            }
            // Mate distance pruning: no mate from here can beat a shorter one that has been found.
            if ply as i32 - MATE >= node.beta || MATE - ply as i32 - 1 <= node.alpha {
                return if node.alpha > 0 { node.alpha } else { node.beta };
            }
        }
        let is_whole = node.excluded == PackedMove::NONE;
        let tt_entry = self.shared.table.get(self.key(), ply).filter(|_| is_whole);
        // A transposition table (TT) cutoff.
        if let Some(tt_entry) = tt_entry
            && !node.is_pv()
            && tt_entry.depth >= node.depth
            && tt_entry.settles(node.beta)
            && position.halfmoves() < 90
        {
            return tt_entry.value;
        }
        if let Some(value) = self.probe(position, ply) {
            return value;
        }
        let static_eval = match (in_check, is_whole) {
            (true, _) => -INFINITE,
            (_, true) => self.evaluate(position, ply),
            (_, false) => self.frames[ply].static_eval,
        };
        self.frames[ply].static_eval = static_eval;
        self.frames[ply + 1].killer = PackedMove::NONE;
        let info = NodeInfo {
            tt_entry,
            in_check,
            static_eval,
            improving: ply >= 2 && static_eval > self.frames[ply - 2].static_eval,
        };
        if !self.shared.is_selective {
            return self.try_moves(position, node, info);
        }
        // How the last move changed the static value says how good such moves are.
        if let Some(last) =
            self.frames[ply].quiet.filter(|_| is_whole && !in_check && self.frames[ply - 1].static_eval > -INFINITE)
        {
            let gain = -static_eval - self.frames[ply - 1].static_eval;
            self.memory.history.follow_up(!position.turn(), last, None, (8 * gain + 150).clamp(-700, 700));
        }
        if !node.is_pv()
            && !in_check
            && is_whole
            && let Some(value) = self.prune_early(position, node, info)
        {
            return value;
        }
        // Internal iterative reduction: a position that no earlier depth found a move in is probably not important.
        let is_new = is_whole && tt_entry.is_none_or(|tt_entry| tt_entry.mv == PackedMove::NONE);
        node.depth -= i32::from(is_new && ply > 0 && node.depth >= 4 && (node.is_cut_node || node.is_pv()));
        self.try_moves(position, node, info)
    }

    #[inline(always)]
    pub fn remember(&mut self, position: &Chess, node: Node, info: NodeInfo, value: i32, mv: Option<Move>) {
        let bound = match mv {
            None => Bound::AtMost,
            Some(_) if value >= node.beta => Bound::AtLeast,
            Some(_) => Bound::Exact,
        };
        let entry = Entry { mv: mv.map_or(PackedMove::NONE, PackedMove::of), value, depth: node.depth, bound };
        // The root may have been searched with only some of its moves.
        if node.ply > 0 {
            self.shared.table.put(self.key(), node.ply, entry);
        }
        if !info.in_check && !mv.is_some_and(is_noisy) && entry.settles(info.static_eval) && value.abs() < 2000 {
            self.memory.history.correct(position, value - info.static_eval, node.depth);
        }
    }
}
