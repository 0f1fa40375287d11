use fearless_simd::{Level, Simd, dispatch, i16x32, i32x16, prelude::*};
use shakmaty::{Board, Color};

use super::{Evaluation, Outlook, PAWN, Row, SCALE, UNITS, WIDTH, Weights, bare_king, phase};
use crate::perception::{Planes, material};

const LANES: usize = 32;
const LARGEST: i32 = 2900;

/// Evaluates one position after another, changing its sums only by the pieces that differ.
pub(crate) struct Evaluator {
    evaluation: Evaluation,
    level: Level,
    /// For each side, unmirrored and mirrored: the board that it last saw, and its sum for that board.
    seen: [[(Planes, Row); 2]; 2],
}

impl Evaluator {
    pub fn new(evaluation: &Evaluation) -> Self {
        let empty = (Planes::default(), evaluation.weights.bias);
        Self { evaluation: evaluation.clone(), level: crate::vector::level(), seen: [[empty; 2]; 2] }
    }

    /// Centipawns for the mover.
    #[inline]
    pub fn evaluate(&mut self, board: &Board, mover: Color) -> i32 {
        bare_king::value(board, mover)
            .unwrap_or_else(|| dispatch!(self.level, simd => self.learned(simd, board, mover)))
    }

    #[inline(always)]
    fn learned<S: Simd>(&mut self, simd: S, board: &Board, mover: Color) -> i32 {
        let (weights, planes): (&Weights, _) = (&self.evaluation.weights, Planes::of(board));
        let (phase, mut total) = (phase(planes), i32x16::splat(simd, 0));
        for (side, output) in [mover, !mover].into_iter().zip(&weights.output[phase]) {
            let outlook = Outlook::of(planes, side);
            let (before, kept) = &mut self.seen[side as usize][usize::from(outlook.mirrored)];
            let mut sum = [i16x32::splat(simd, 0); WIDTH / LANES];
            for (part, sum) in sum.iter_mut().enumerate() {
                *sum = load(simd, kept, part);
            }
            let changes = planes.changes(*before);
            for square in changes & before.occupied() {
                let row = &weights.pieces[outlook.row(*before, square)];
                for (part, sum) in sum.iter_mut().enumerate() {
                    *sum -= load(simd, row, part);
                }
            }
            for square in changes & planes.occupied() {
                let row = &weights.pieces[outlook.row(planes, square)];
                for (part, sum) in sum.iter_mut().enumerate() {
                    *sum += load(simd, row, part);
                }
            }
            *before = planes;
            for (part, sum) in sum.into_iter().enumerate() {
                sum.store_slice(&mut kept.0[part * LANES..][..LANES]);
                // Output weights are small enough for the first product to fit in 16 bits.
                let active = sum.clamp(0, UNITS[0] as i16);
                total += (active * load(simd, output, part)).pairwise_dot_product(active);
            }
        }
        let learned =
            total.reduce_sum() / UNITS[0] * SCALE / (UNITS[0] * UNITS[1]) + i32::from(weights.offsets.0[phase]);
        (learned + PAWN * material(board, mover)).clamp(-LARGEST, LARGEST)
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, row: &Row, part: usize) -> i16x32<S> {
    i16x32::from_slice(simd, &row.0[part * LANES..][..LANES])
}

#[cfg(test)]
mod tests {
    use shakmaty::{Chess, Position};

    use super::*;

    #[test]
    fn running_sums_equal_fresh_ones_on_the_mirrored_board_without_vector_instructions() {
        let (evaluation, mut random) = (Evaluation::built_in(), fastrand::Rng::with_seed(1));
        let mut running = Evaluator::new(evaluation);
        for _ in 0..10 {
            let mut position = Chess::new();
            while let Some(step) = random.choice(position.legal_moves()).filter(|_| position.fullmoves().get() < 100) {
                position.play_unchecked(step);
                let mut fresh = Evaluator { level: Level::baseline(), ..Evaluator::new(evaluation) };
                let mut board = position.board().clone().into_mirrored();
                board.flip_horizontal();
                assert_eq!(
                    running.evaluate(position.board(), position.turn()),
                    fresh.evaluate(&board, !position.turn())
                );
            }
        }
    }
}
