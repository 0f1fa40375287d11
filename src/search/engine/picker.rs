//! Move ordering, in stages: the TT move, good captures, and then the killer move and the rest by history.

use crate::games::PackedMove;
use arrayvec::ArrayVec;
use shakmaty::{Chess, Move, Position, Role};

use super::{
    guidance::Advice,
    history::{Continuation, History},
};
use crate::perception::{is_noisy, see_at_least, value};

/// A move's index is kept in the lowest bits of its priority.
const INDEX_BITS: u32 = 9;
/// More than any history's merit.
const DECIDING: i32 = 1 << 18;
/// What a pawn's worth of capture, or a step of likelihood, counts for beside a history's merit.
const PER_PAWN: i32 = 8000;
const PER_LIKELIHOOD: i32 = 800;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    TtMove,
    Noisy,
    Sound,
    Rest,
}

pub(super) struct Picker<'a> {
    position: &'a Chess,
    moves: &'a [Move],
    /// The move that was best when this position was last searched.
    tt_move: PackedMove,
    /// The quiet move that last refuted a position at this ply.
    pub killer: PackedMove,
    pub lead: Continuation,
    /// Whether quiet moves are still wanted.
    pub quiets: bool,
    stage: Stage,
    waiting: ArrayVec<i32, 272>,
}

impl<'a> Picker<'a> {
    #[inline(always)]
    pub fn new(position: &'a Chess, moves: &'a [Move], tt_move: PackedMove) -> Self {
        let (stage, waiting) =
            (if tt_move == PackedMove::NONE { Stage::Noisy } else { Stage::TtMove }, ArrayVec::new());
        Self { position, moves, tt_move, killer: PackedMove::NONE, lead: [None; 2], quiets: true, stage, waiting }
    }

    /// The index of the hint, and then of each capture or promotion that does not lose material.
    #[inline]
    pub fn next_obvious(&mut self, history: &History) -> Option<usize> {
        if self.stage == Stage::TtMove {
            self.stage = Stage::Noisy;
            if let found @ Some(_) = self.moves.iter().position(|&mv| PackedMove::of(mv) == self.tt_move) {
                return found;
            }
        }
        if self.stage == Stage::Noisy {
            self.stage = Stage::Sound;
            let (board, mover) = (self.position.board(), self.position.turn());
            self.enqueue(true, |mv, lead, _| {
                let is_sound =
                    mv.promotion().is_none_or(|role| role == Role::Queen) && see_at_least(board, mover, mv, 0);
                let pawns = mv.capture().map_or(0, value) + mv.promotion().map_or(0, value);
                history.history_score(mover, mv, lead) + PER_PAWN * pawns + if is_sound { DECIDING } else { -DECIDING }
            });
        }
        self.take_best(if self.stage == Stage::Sound { 0 } else { i32::MAX })
    }

    /// The index of each other move, once there is no obvious one.
    #[inline]
    pub fn next_other(&mut self, history: &History, advice: Option<&Advice>) -> Option<usize> {
        if self.stage != Stage::Rest {
            self.stage = Stage::Rest;
            let advised = |index| advice.map_or(0, |advice| PER_LIKELIHOOD * advice.likelihood(index));
            if advice.is_some() {
                // An advisor may know a sacrifice when it sees one, so these no longer come last.
                let raised = |priority| (DECIDING - 3 * PER_PAWN + advised(index_of(priority))) << INDEX_BITS;
                self.waiting.iter_mut().for_each(|priority| *priority += raised(*priority));
            }
            let (mover, killer, for_killer) =
                (self.position.turn(), self.killer, if advice.is_some() { PER_PAWN } else { DECIDING });
            if self.quiets {
                self.enqueue(false, |mv, lead, index| {
                    history.history_score(mover, mv, lead)
                        + advised(index)
                        + for_killer * i32::from(PackedMove::of(mv) == killer)
                });
            }
        }
        if !self.quiets {
            self.waiting.retain(|&mut priority| is_noisy(self.moves[index_of(priority)]));
        }
        self.take_best(i32::MIN)
    }

    #[inline(always)]
    fn enqueue(&mut self, noisy: bool, priority: impl Fn(Move, Continuation, usize) -> i32) {
        for (index, &mv) in self.moves.iter().enumerate() {
            if is_noisy(mv) == noisy && PackedMove::of(mv) != self.tt_move {
                self.waiting.push(priority(mv, self.lead, index) << INDEX_BITS | index as i32);
            }
        }
    }

    #[inline(always)]
    fn take_best(&mut self, above: i32) -> Option<usize> {
        let best = self.waiting.iter().copied().max().filter(|&best| best > above)?;
        self.waiting.swap_remove(self.waiting.iter().position(|&priority| priority == best)?);
        Some(index_of(best))
    }
}

#[inline(always)]
fn index_of(priority: i32) -> usize {
    priority as usize & ((1 << INDEX_BITS) - 1)
}
