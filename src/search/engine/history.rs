//! One thread's history tables: which moves have worked in its searches.

use bytemuck::Zeroable;
use shakmaty::{Chess, Color, Move, Position};

use crate::{
    perception::{Placed, is_noisy},
    search::key::{mix, pawn_key},
};

const LIMIT: i32 = 16_384;
const PATTERNS: usize = 1 << 14;
/// A correction is stored in this many parts of a centipawn.
const GRAIN: i32 = 160;

/// The arrivals of the last two moves, the latest first.
pub(super) type Continuation = [Option<Placed>; 2];

#[derive(Zeroable)]
pub(super) struct History {
    /// Butterfly history.
    quiet: [[[i16; 64]; 64]; 2],
    /// Continuation history: how an arrival has done after an earlier arrival.
    continuation: [[i16; Placed::COUNT]; Placed::COUNT],
    /// Capture history.
    noisy: [[i16; 7]; Placed::COUNT],
    /// Correction history: how far the evaluation has been out, by the pawns and by each side's pieces.
    error: [[i16; PATTERNS]; 3],
}

#[inline(always)]
fn origin(mv: Move) -> usize {
    mv.from().map_or(0, usize::from)
}

#[inline(always)]
fn victim(mv: Move) -> usize {
    mv.capture().map_or(0, |role| role as usize)
}

/// Adds a bonus that counts for less as the limit nears.
#[inline(always)]
fn nudge(slot: &mut i16, bonus: i32) {
    let old = i32::from(*slot);
    *slot = (old + bonus - old * bonus.abs() / LIMIT) as i16;
}

impl History {
    #[inline(always)]
    pub fn history_score(&self, mover: Color, mv: Move, lead: Continuation) -> i32 {
        let arrival = Placed::moved(mover, mv).index();
        if is_noisy(mv) {
            return self.noisy[arrival][victim(mv)].into();
        }
        let after = |earlier: Option<Placed>| {
            earlier.map_or(0, |earlier| i32::from(self.continuation[earlier.index()][arrival]))
        };
        i32::from(self.quiet[mover as usize][origin(mv)][mv.to() as usize]) + after(lead[0]) + after(lead[1])
    }

    /// Rewards the move that refuted a position, and punishes those that were tried before it.
    pub fn learn(&mut self, mover: Color, best: Move, tried: &[Move], lead: Continuation, depth: i32) {
        let bonus = (260 * depth - 150).min(2200);
        let failed = tried.iter().filter(|&&mv| is_noisy(mv) || !is_noisy(best));
        for (mv, bonus) in failed.map(|&mv| (mv, -bonus)).chain([(best, bonus)]) {
            let arrival = Placed::moved(mover, mv).index();
            if is_noisy(mv) {
                nudge(&mut self.noisy[arrival][victim(mv)], bonus);
            } else {
                nudge(&mut self.quiet[mover as usize][origin(mv)][mv.to() as usize], bonus);
                lead.into_iter()
                    .flatten()
                    .for_each(|earlier| nudge(&mut self.continuation[earlier.index()][arrival], bonus));
            }
        }
    }

    #[inline(always)]
    pub fn correction(&self, position: &Chess) -> i32 {
        let [pawns, white, black] = patterns(position);
        (2 * i32::from(self.error[0][pawns]) + i32::from(self.error[1][white]) + i32::from(self.error[2][black]))
            / (2 * GRAIN)
    }

    pub fn correct(&mut self, position: &Chess, error: i32, depth: i32) {
        for (table, pattern) in self.error.iter_mut().zip(patterns(position)) {
            nudge(&mut table[pattern], (2 * error * depth).clamp(-LIMIT / 4, LIMIT / 4));
        }
    }

    /// Rewards or punishes a quiet move by what came of it further down.
    #[inline]
    pub fn follow_up(&mut self, mover: Color, mv: Move, earlier: Option<Placed>, bonus: i32) {
        nudge(&mut self.quiet[mover as usize][origin(mv)][mv.to() as usize], bonus);
        if let Some(earlier) = earlier {
            nudge(&mut self.continuation[earlier.index()][Placed::moved(mover, mv).index()], bonus);
        }
    }
}

#[inline(always)]
fn patterns(position: &Chess) -> [usize; 3] {
    let (board, turn) = (position.board(), position.turn() as u64);
    let pieces =
        |side: shakmaty::Bitboard| mix((side & !board.pawns()).0, (side & board.rooks_and_queens()).0 ^ turn << 32);
    [
        pawn_key(position) as usize % PATTERNS,
        pieces(board.white()) as usize % PATTERNS,
        pieces(board.black()) as usize % PATTERNS,
    ]
}
