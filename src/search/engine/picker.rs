//! The order in which a position's moves are tried. Most positions need only their first, so each stage waits its turn.

use arrayvec::ArrayVec;
use shakmaty::{Chess, Move, Position, Role};

use super::{
    guidance::Advice,
    history::{History, Lead, is_noisy},
    table::Code,
};
use crate::perception::{value, wins_at_least};

/// A move's index is kept in the lowest bits of its priority.
const INDEX_BITS: u32 = 9;
/// Added for a capture that does not lose material, and taken away for one that does.
const SOUND: i32 = 1 << 19;
const KILLER: i32 = 1 << 17;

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
    pub advice: Option<&'a Advice>,
    /// Whether quiet moves are still wanted.
    pub quiets: bool,
    stage: Stage,
    waiting: ArrayVec<i32, 272>,
}

impl<'a> Picker<'a> {
    #[inline(always)]
    pub fn new(position: &'a Chess, moves: &'a [Move], hint: Code) -> Self {
        let (stage, waiting) = (if hint == Code::NONE { Stage::Noisy } else { Stage::Hint }, ArrayVec::new());
        Self { position, moves, hint, killer: Code::NONE, lead: [None; 2], advice: None, quiets: true, stage, waiting }
    }

    /// Whether the move last picked is a capture that does not lose material, or the hint.
    pub fn is_sound(&self) -> bool {
        self.stage != Stage::Rest
    }

    /// The index of the next move.
    #[inline]
    pub fn next(&mut self, history: &History) -> Option<usize> {
        if self.stage == Stage::Hint {
            self.stage = Stage::Noisy;
            if let found @ Some(_) = self.moves.iter().position(|&step| Code::from(step) == self.hint) {
                return found;
            }
        }
        if self.stage == Stage::Noisy {
            self.stage = Stage::Sound;
            self.enqueue(history, true);
        }
        if self.stage == Stage::Sound && self.waiting.iter().all(|&priority| priority < 0) {
            self.stage = Stage::Rest;
            if self.quiets {
                self.enqueue(history, false);
            }
        }
        if !self.quiets {
            self.waiting.retain(|&mut priority| is_noisy(self.moves[index_of(priority)]));
        }
        let best = self.waiting.iter().copied().max()?;
        self.waiting.swap_remove(self.waiting.iter().position(|&priority| priority == best)?);
        Some(index_of(best))
    }

    #[inline(always)]
    fn enqueue(&mut self, history: &History, noisy: bool) {
        let (board, mover) = (self.position.board(), self.position.turn());
        for (index, &step) in self.moves.iter().enumerate() {
            if is_noisy(step) != noisy || Code::from(step) == self.hint {
                continue;
            }
            let mut priority = history.merit(mover, step, self.lead);
            if noisy {
                let sound =
                    step.promotion().is_none_or(|role| role == Role::Queen) && wins_at_least(board, mover, step, 0);
                priority += 8000 * (step.capture().map_or(0, value) + step.promotion().map_or(0, value));
                priority += if sound { SOUND } else { -SOUND };
            } else if Code::from(step) == self.killer {
                priority += KILLER;
            }
            if let Some(advice) = self.advice {
                priority += super::tune(0, 400) * advice.likelihood(index);
            }
            self.waiting.push(priority << INDEX_BITS | index as i32);
        }
    }
}

#[inline(always)]
fn index_of(priority: i32) -> usize {
    priority as usize & ((1 << INDEX_BITS) - 1)
}
