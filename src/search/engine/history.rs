//! What one thread has seen work in its searches.

use bytemuck::Zeroable;
use shakmaty::{Chess, Color, Move};

use crate::{
    perception::{Placed, is_noisy},
    search::key::pawn_key,
};

const LIMIT: i32 = 16_384;
const PAWN_STRUCTURES: usize = 1 << 14;
/// A correction is stored in this many parts of a centipawn.
const GRAIN: i32 = 160;

/// The arrivals of the last two moves, the latest first.
pub(super) type Lead = [Option<Placed>; 2];

#[derive(Zeroable)]
pub(super) struct History {
    quiet: [[[i16; 64]; 64]; 2],
    /// How an arrival has done after an earlier arrival.
    sequel: [[i16; Placed::COUNT]; Placed::COUNT],
    noisy: [[i16; 7]; Placed::COUNT],
    /// How far the evaluation has been out, for each pawn structure.
    error: [i16; PAWN_STRUCTURES],
}

#[inline(always)]
fn origin(step: Move) -> usize {
    step.from().map_or(0, usize::from)
}

#[inline(always)]
fn victim(step: Move) -> usize {
    step.capture().map_or(0, |role| role as usize)
}

/// Adds a bonus that counts for less as the limit nears.
#[inline(always)]
fn nudge(slot: &mut i16, bonus: i32) {
    let old = i32::from(*slot);
    *slot = (old + bonus - old * bonus.abs() / LIMIT) as i16;
}

impl History {
    #[inline(always)]
    pub fn merit(&self, mover: Color, step: Move, lead: Lead) -> i32 {
        let arrival = Placed::moved(mover, step).index();
        if is_noisy(step) {
            return self.noisy[arrival][victim(step)].into();
        }
        let after =
            |earlier: Option<Placed>| earlier.map_or(0, |earlier| i32::from(self.sequel[earlier.index()][arrival]));
        i32::from(self.quiet[mover as usize][origin(step)][step.to() as usize]) + after(lead[0]) + after(lead[1])
    }

    /// Rewards the move that refuted a position, and punishes those that were tried before it.
    pub fn learn(&mut self, mover: Color, best: Move, tried: &[Move], lead: Lead, depth: i32) {
        let bonus = (260 * depth - 150).min(2200);
        let failed = tried.iter().filter(|&&step| is_noisy(step) || !is_noisy(best));
        for (step, bonus) in failed.map(|&step| (step, -bonus)).chain([(best, bonus)]) {
            let arrival = Placed::moved(mover, step).index();
            if is_noisy(step) {
                nudge(&mut self.noisy[arrival][victim(step)], bonus);
            } else {
                nudge(&mut self.quiet[mover as usize][origin(step)][step.to() as usize], bonus);
                lead.into_iter().flatten().for_each(|earlier| nudge(&mut self.sequel[earlier.index()][arrival], bonus));
            }
        }
    }

    #[inline(always)]
    pub fn correction(&self, position: &Chess) -> i32 {
        i32::from(self.error[pawn_key(position) as usize % PAWN_STRUCTURES]) / GRAIN
    }

    pub fn correct(&mut self, position: &Chess, error: i32, depth: i32) {
        nudge(
            &mut self.error[pawn_key(position) as usize % PAWN_STRUCTURES],
            (2 * error * depth).clamp(-LIMIT / 4, LIMIT / 4),
        );
    }
}
