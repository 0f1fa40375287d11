//! The order in which a position's moves are tried. Most positions need only their first, so each stage waits its turn.

use arrayvec::ArrayVec;
use shakmaty::{Chess, Move, Position, Role};

use super::{
    guidance::Advice,
    history::{History, Lead},
    table::Code,
};
use crate::perception::{is_noisy, value, wins_at_least};

/// A move's index is kept in the lowest bits of its priority.
const INDEX_BITS: u32 = 9;
/// More than any history's merit.
const DECIDING: i32 = 1 << 18;
/// What a pawn's worth of capture, or a step of likelihood, counts for beside a history's merit.
const PER_PAWN: i32 = 8000;
const PER_LIKELIHOOD: i32 = 800;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Hint,
    Noisy,
    Sound,
    Rest,
}

pub(super) struct Picker<'a> {
    position: &'a Chess,
    moves: &'a [Move],
    /// The move that was best when this position was last searched.
    hint: Code,
    /// The quiet move that last refuted a position at this ply.
    pub killer: Code,
    pub lead: Lead,
    /// Whether quiet moves are still wanted.
    pub quiets: bool,
    stage: Stage,
    waiting: ArrayVec<i32, 272>,
}

impl<'a> Picker<'a> {
    #[inline(always)]
    pub fn new(position: &'a Chess, moves: &'a [Move], hint: Code) -> Self {
        let (stage, waiting) = (if hint == Code::NONE { Stage::Noisy } else { Stage::Hint }, ArrayVec::new());
        Self { position, moves, hint, killer: Code::NONE, lead: [None; 2], quiets: true, stage, waiting }
    }

    /// The index of the hint, and then of each capture or promotion that does not lose material.
    #[inline]
    pub fn next_obvious(&mut self, history: &History) -> Option<usize> {
        if self.stage == Stage::Hint {
            self.stage = Stage::Noisy;
            if let found @ Some(_) = self.moves.iter().position(|&step| Code::from(step) == self.hint) {
                return found;
            }
        }
        if self.stage == Stage::Noisy {
            self.stage = Stage::Sound;
            let (board, mover) = (self.position.board(), self.position.turn());
            self.enqueue(true, |step, lead, _| {
                let is_sound =
                    step.promotion().is_none_or(|role| role == Role::Queen) && wins_at_least(board, mover, step, 0);
                let pawns = step.capture().map_or(0, value) + step.promotion().map_or(0, value);
                history.merit(mover, step, lead) + PER_PAWN * pawns + if is_sound { DECIDING } else { -DECIDING }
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
                self.enqueue(false, |step, lead, index| {
                    history.merit(mover, step, lead)
                        + advised(index)
                        + for_killer * i32::from(Code::from(step) == killer)
                });
            }
        }
        if !self.quiets {
            self.waiting.retain(|&mut priority| is_noisy(self.moves[index_of(priority)]));
        }
        self.take_best(i32::MIN)
    }

    #[inline(always)]
    fn enqueue(&mut self, noisy: bool, priority: impl Fn(Move, Lead, usize) -> i32) {
        for (index, &step) in self.moves.iter().enumerate() {
            if is_noisy(step) == noisy && Code::from(step) != self.hint {
                self.waiting.push(priority(step, self.lead, index) << INDEX_BITS | index as i32);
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
