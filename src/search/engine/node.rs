//! The search of one position, up to where its moves are tried.

use fearless_simd::dispatch;
use shakmaty::{Bitboard, Chess, Move, Position};

use super::{
    movegen::checkers,
    table::{Bound, Entry},
    worker::{Frame, Worker},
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
    pub is_tt_move_noisy: bool,
    pub checkers: Bitboard,
    /// Whether it is in a principal variation, or has been.
    pub was_pv: bool,
    pub static_eval: i32,
    /// Whether the mover stands better than at their last turn.
    pub improving: bool,
}

impl Worker<'_> {
    #[inline(always)]
    pub fn search(&mut self, position: &Chess, node: Node) -> i32 {
        let checkers = checkers(position);
        if node.depth <= 0 && checkers.is_empty() || node.ply >= MAX_PLY {
            return self.quiesce(position, node, checkers);
        }
        self.alpha_beta(position, node, checkers)
    }

    #[inline(never)]
    fn alpha_beta(&mut self, position: &Chess, node: Node, checkers: Bitboard) -> i32 {
        dispatch!(self.level, _simd => self.visit(position, node, checkers))
    }

    #[inline(always)]
    fn visit(&mut self, position: &Chess, mut node: Node, checkers: Bitboard) -> i32 {
        let (ply, in_check) = (node.ply, checkers.any());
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
        // This comes first, while the table's entry is on its way from memory.
        let static_eval = match (in_check, is_whole) {
            (true, _) => -INFINITE,
            (_, true) => self.evaluate(position, ply),
            (_, false) => self.frames[ply].static_eval,
        };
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
        self.frames[ply].static_eval = static_eval;
        self.frames[ply + 1].killer = PackedMove::NONE;
        self.frames[ply + 2].cutoffs = 0;
        let earlier = |back: usize| {
            ply.checked_sub(back).map(|ply| self.frames[ply].static_eval).filter(|&value| value > -INFINITE)
        };
        let info = NodeInfo {
            tt_entry,
            is_tt_move_noisy: tt_entry
                .is_some_and(|tt_entry| tt_entry.mv != PackedMove::NONE && position.them().contains(tt_entry.mv.to())),
            checkers,
            was_pv: node.is_pv() || tt_entry.is_some_and(|tt_entry| tt_entry.was_pv),
            static_eval,
            improving: earlier(2).or(earlier(4)).is_some_and(|earlier| static_eval > earlier),
        };
        if self.shared.is_selective && is_whole {
            // What the last move gained says how good such moves are, and in hindsight how deep this one should go.
            if let Some(gain) = earlier(1).filter(|_| !in_check).map(|earlier| -static_eval - earlier) {
                let Frame { quiet, reduction, .. } = self.frames[ply];
                if let Some(last) = quiet {
                    self.memory.history.reward(last, (16 * gain + 300).clamp(-900, 900), 0);
                }
                node.depth += i32::from(reduction >= 3 && gain > 0)
                    - i32::from(reduction >= 1 && node.depth >= 2 && gain < -50 && !info.was_pv);
            }
            if !node.is_pv()
                && !in_check
                && let Some(value) = self.prune_early(position, node, info)
            {
                return value;
            }
            // Internal iterative reduction: a position that no earlier depth found a move in is probably not important.
            let is_new = tt_entry.is_none_or(|tt_entry| tt_entry.mv == PackedMove::NONE);
            node.depth -= i32::from(is_new && ply > 0 && node.depth >= 4 && (node.is_cut_node || node.is_pv()));
        }
        self.try_moves(position, node, info)
    }

    #[inline(always)]
    pub fn remember(&mut self, position: &Chess, node: Node, info: NodeInfo, value: i32, mv: Option<Move>) {
        let bound = match mv {
            None => Bound::AtMost,
            Some(_) if value >= node.beta => Bound::AtLeast,
            Some(_) => Bound::Exact,
        };
        let entry = Entry {
            mv: mv.map_or(PackedMove::NONE, PackedMove::of),
            value,
            depth: node.depth,
            bound,
            was_pv: info.was_pv,
        };
        // The root may have been searched with only some of its moves.
        if node.ply > 0 {
            self.shared.table.put(self.key(), node.ply, entry);
        }
        if info.checkers.is_empty()
            && !mv.is_some_and(is_noisy)
            && entry.settles(info.static_eval)
            && value.abs() < 2000
        {
            let rows = self.rows(node.ply);
            self.memory.history.correct(position, rows, value - info.static_eval, node.depth);
        }
    }
}
