//! One thread's history tables: which moves have worked in its searches.

use bytemuck::Zeroable;
use shakmaty::{Chess, Color, Move, Position};

use super::movegen::Threats;
use crate::{
    games::PackedMove,
    perception::{Placed, is_noisy},
    search::key::{mix, pawn_key},
};

const LIMIT: i32 = 16_384;
const PATTERNS: usize = 1 << 14;
/// A correction is stored in this many parts of a centipawn.
const GRAIN: i32 = 160;

/// What a quiet move's history depends on, besides the move.
#[derive(Clone, Copy)]
pub(super) struct Context {
    pub mover: Color,
    pub threats: Threats,
    /// The rows of the continuation history: for the moves one, two and four plies ago.
    pub rows: [u16; 3],
}

/// A quiet move's places in the butterfly history and in the continuation history.
#[derive(Clone, Copy)]
pub(super) struct Slots {
    butterfly: u16,
    arrival: Placed,
    rows: [u16; 3],
}

impl Context {
    #[inline(always)]
    pub fn slots(&self, mv: Move) -> Slots {
        let packed = PackedMove::of(mv);
        let is_attacked = |square| usize::from(self.threats.all.contains(square));
        let kind = 4 * self.mover as usize + 2 * is_attacked(packed.from()) + is_attacked(packed.to());
        let butterfly = (kind * PackedMove::ROUTES + packed.route()) as u16;
        Slots { butterfly, arrival: Placed::moved(self.mover, mv), rows: self.rows }
    }
}

#[derive(Zeroable)]
pub(super) struct History {
    /// Butterfly history, by the mover and by whether each end of the move is attacked.
    quiet: [i16; 8 * PackedMove::ROUTES],
    /// Continuation history: how an arrival has done after an earlier arrival. The last row is for none.
    continuation: [[i16; Placed::COUNT]; Placed::COUNT + 1],
    /// Capture history.
    noisy: [[i16; 7]; Placed::COUNT],
    /// Correction history: how far the evaluation has been out, by the pawns, each side's pieces and the last two moves.
    error: [[i16; PATTERNS]; 4],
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
    pub fn capture_score(&self, mover: Color, mv: Move) -> i32 {
        self.noisy[Placed::moved(mover, mv).index()][victim(mv)].into()
    }

    #[inline(always)]
    pub fn quiet_score(&self, context: &Context, mv: Move) -> i32 {
        let Slots { butterfly, arrival, rows } = context.slots(mv);
        let after = |row: usize| i32::from(self.continuation[usize::from(rows[row])][arrival.index()]);
        i32::from(self.quiet[usize::from(butterfly)]) + after(0) + after(1) + after(2) / 2
    }

    /// Rewards the move that refuted a position, and punishes those that were tried before it.
    pub fn learn(&mut self, context: &Context, best: Move, tried: &[Move], depth: i32) {
        let (bonus, malus) = ((260 * depth - 130).min(2400), (330 * depth - 130).min(2000));
        let failed = tried.iter().filter(|&&mv| is_noisy(mv) || !is_noisy(best));
        for (mv, bonus) in failed.map(|&mv| (mv, -malus)).chain([(best, bonus)]) {
            if is_noisy(mv) {
                nudge(&mut self.noisy[Placed::moved(context.mover, mv).index()][victim(mv)], bonus);
            } else {
                self.reward(context.slots(mv), bonus, bonus);
            }
        }
    }

    /// Changes a quiet move's butterfly history and its continuation history.
    #[inline(always)]
    pub fn reward(&mut self, slots: Slots, butterfly: i32, continuation: i32) {
        nudge(&mut self.quiet[usize::from(slots.butterfly)], butterfly);
        for row in slots.rows.into_iter().map(usize::from).filter(|&row| row < Placed::COUNT && continuation != 0) {
            nudge(&mut self.continuation[row][slots.arrival.index()], continuation);
        }
    }

    #[inline(always)]
    pub fn correction(&self, position: &Chess, rows: [u16; 3]) -> i32 {
        let patterns = patterns(position, rows);
        let error = |table: usize| i32::from(self.error[table][patterns[table] as usize % PATTERNS]);
        (28 * error(0) + 18 * (error(1) + error(2)) + 18 * error(3)) / (32 * GRAIN)
    }

    pub fn correct(&mut self, position: &Chess, rows: [u16; 3], error: i32, depth: i32) {
        for (table, pattern) in self.error.iter_mut().zip(patterns(position, rows)) {
            nudge(&mut table[pattern as usize % PATTERNS], (5 * error * depth).clamp(-LIMIT / 4, LIMIT / 4));
        }
    }
}

#[inline(always)]
fn patterns(position: &Chess, [last, before, _]: [u16; 3]) -> [u64; 4] {
    let (board, turn) = (position.board(), position.turn() as u64);
    let pieces =
        |side: shakmaty::Bitboard| mix((side & !board.pawns()).0, (side & board.rooks_and_queens()).0 ^ turn << 32);
    [pawn_key(position), pieces(board.white()), pieces(board.black()), mix(last.into(), before.into())]
}
