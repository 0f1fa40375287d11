use fearless_simd::{Level, Simd, dispatch, i16x32, i32x16, prelude::*};
use shakmaty::{Board, Color, Square};

use super::{BIAS, Evaluation, OFFSETS, OUTPUT, PAWN, PIECES, Perspective, SCALE, UNITS, bare_king, bucket_of};
use crate::{
    nn::Matrix,
    perception::{Planes, fair_capture, material, winning_share},
};

const LANES: usize = 32;
const LARGEST: i32 = 2900;

/// Evaluates one position after another, changing its accumulators only by the pieces that differ.
pub(crate) struct Evaluator {
    evaluation: Evaluation,
    level: Level,
    /// For each perspective: the board that it last saw, and its accumulator for that board.
    seen: [Planes; Perspective::COUNT],
    accumulators: Matrix<i16>,
}

impl Evaluator {
    pub fn new(evaluation: &Evaluation) -> Self {
        let bias = evaluation.weights[BIAS].values();
        let mut accumulators = Matrix::zeros(Perspective::COUNT, bias.len());
        (0..Perspective::COUNT).for_each(|row| accumulators.row_mut(row).copy_from_slice(bias));
        Self { evaluation: evaluation.clone(), level: crate::nn::level(), seen: Default::default(), accumulators }
    }

    /// Centipawns for the mover.
    #[inline]
    pub fn evaluate(&mut self, board: &Board, mover: Color) -> i32 {
        bare_king::value(board, mover).unwrap_or_else(|| {
            if self.accumulators.width().is_multiple_of(8 * LANES) {
                dispatch!(self.level, simd => self.learned::<_, 8>(simd, board, mover))
            } else {
                dispatch!(self.level, simd => self.learned::<_, 2>(simd, board, mover))
            }
        })
    }

    /// The same once the exchange on `square` is over, if the mover cares to start it.
    pub fn after_exchange(&mut self, board: &Board, mover: Color, square: Square) -> i32 {
        let standing = self.evaluate(board, mover);
        let Some(from) = fair_capture(board, square, mover) else { return standing };
        let mut after = board.clone();
        after.remove_piece_at(from).into_iter().for_each(|piece| after.set_piece_at(square, piece));
        standing.max(-self.after_exchange(&after, !mover, square))
    }

    /// Works on `N` vectors of an accumulator at a time, which stay in registers.
    #[inline(always)]
    fn learned<S: Simd, const N: usize>(&mut self, simd: S, board: &Board, mover: Color) -> i32 {
        let (weights, planes, tiles) =
            (&*self.evaluation.weights, Planes::of(board), self.accumulators.width() / LANES / N);
        let [pieces, output] =
            [PIECES, OUTPUT].map(|layer| weights[layer].values().as_chunks::<LANES>().0.as_chunks::<N>().0);
        let accumulators = self.accumulators.values_mut().as_chunks_mut::<LANES>().0.as_chunks_mut::<N>().0;
        let (bucket, mut total) = (bucket_of(planes), i32x16::splat(simd, 0));
        for (order, side) in [mover, !mover].into_iter().enumerate() {
            let perspective = Perspective::of(planes, side);
            let slot = perspective.index();
            let before = std::mem::replace(&mut self.seen[slot], planes);
            let changes = planes.changes(before);
            for tile in 0..tiles {
                let (kept, mut sum) = (&mut accumulators[slot * tiles + tile], [i16x32::splat(simd, 0); N]);
                sum.iter_mut().zip(&*kept).for_each(|(sum, kept)| *sum = i16x32::from_slice(simd, kept));
                for square in changes & before.occupied() {
                    for (sum, part) in sum.iter_mut().zip(&pieces[perspective.row(before, square) * tiles + tile]) {
                        *sum -= i16x32::from_slice(simd, part);
                    }
                }
                for square in changes & planes.occupied() {
                    for (sum, part) in sum.iter_mut().zip(&pieces[perspective.row(planes, square) * tiles + tile]) {
                        *sum += i16x32::from_slice(simd, part);
                    }
                }
                for ((sum, kept), output) in sum.into_iter().zip(kept).zip(&output[(2 * bucket + order) * tiles + tile])
                {
                    sum.store_slice(kept);
                    // Output weights are small enough for the first product to fit in 16 bits.
                    let active = sum.clamp(0, UNITS[0] as i16);
                    total += (active * i16x32::from_slice(simd, output)).pairwise_dot_product(active);
                }
            }
        }
        let learned = total.reduce_sum() / UNITS[0] * SCALE / (UNITS[0] * UNITS[1])
            + i32::from(weights[OFFSETS].values()[bucket]);
        let value = (learned + PAWN * material(board, mover)).clamp(-LARGEST, LARGEST);
        if bucket > 2 { value } else { value * winning_share(board, mover ^ (value < 0)) / 16 }
    }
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
