//! The search of one position, up to where its moves are tried.

use std::sync::atomic::Ordering::Relaxed;

use shakmaty::{Chess, Move, Position};

use super::{
    table::{Bound, Code, Entry},
    worker::Worker,
};
use crate::{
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
    pub cuts: bool,
    /// A move to leave out, to see whether it is the only good one.
    pub without: Code,
}

impl Node {
    /// Whether its exact value is wanted, and not only which side of `beta` it is on.
    #[inline(always)]
    pub fn is_principal(self) -> bool {
        self.beta - self.alpha > 1
    }

    #[inline(always)]
    pub fn child(self, depth: i32, beta: i32, cuts: bool) -> Self {
        Self { depth, alpha: -beta, beta: -self.alpha, ply: self.ply + 1, cuts, without: Code::NONE }
    }
}

/// What is known of a position before its moves are tried.
#[derive(Clone, Copy)]
pub(super) struct Outline {
    pub known: Option<Entry>,
    pub in_check: bool,
    pub standing: i32,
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
            // No mate from here can beat a shorter one that has been found.
            if ply as i32 - MATE >= node.beta || MATE - ply as i32 - 1 <= node.alpha {
                return if node.alpha > 0 { node.alpha } else { node.beta };
            }
        }
        let is_whole = node.without == Code::NONE;
        let known = self.shared.table.get(self.key(), ply).filter(|_| is_whole);
        if let Some(known) = known
            && !node.is_principal()
            && known.depth >= node.depth
            && known.settles(node.beta)
            && position.halfmoves() < 90
        {
            return known.value;
        }
        if let Some(value) = self.shared.tablebases.probe(position, ply).filter(|_| ply > 0) {
            self.shared.counters.tablebase_hits.fetch_add(1, Relaxed);
            return value;
        }
        let standing = match (in_check, is_whole) {
            (true, _) => -INFINITE,
            (_, true) => self.evaluate(position, ply),
            (_, false) => self.frames[ply].standing,
        };
        self.frames[ply].standing = standing;
        self.frames[ply + 1].killer = Code::NONE;
        let outline =
            Outline { known, in_check, standing, improving: ply >= 2 && standing > self.frames[ply - 2].standing };
        if !self.shared.is_selective {
            return self.try_moves(position, node, outline);
        }
        if !node.is_principal()
            && !in_check
            && is_whole
            && let Some(value) = self.foregone(position, node, outline)
        {
            return value;
        }
        // A position that no earlier depth found a move in is probably not important.
        let is_new = is_whole && known.is_none_or(|known| known.step == Code::NONE);
        node.depth -= i32::from(is_new && ply > 0 && node.depth >= 4 && (node.cuts || node.is_principal()));
        self.try_moves(position, node, outline)
    }

    #[inline(always)]
    pub fn remember(&mut self, position: &Chess, node: Node, outline: Outline, value: i32, step: Option<Move>) {
        let bound = match step {
            None => Bound::AtMost,
            Some(_) if value >= node.beta => Bound::AtLeast,
            Some(_) => Bound::Exact,
        };
        let entry = Entry { step: step.map_or(Code::NONE, Code::from), value, depth: node.depth, bound };
        // The root may have been searched with only some of its moves.
        if node.ply > 0 {
            self.shared.table.put(self.key(), node.ply, entry);
        }
        if !outline.in_check && !step.is_some_and(is_noisy) && entry.settles(outline.standing) && value.abs() < 2000 {
            self.memory.history.correct(position, value - outline.standing, node.depth);
        }
    }
}
