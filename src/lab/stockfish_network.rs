//! Stockfish 15's network (HalfKAv2_hm) as a teacher. Asked directly, it scores thirty times as many positions as over UCI.

use std::path::Path;

use fearless_simd::{Simd, dispatch, i16x32, i32x16, prelude::*};
use shakmaty::{Board, Color, File, Role, Square};

use crate::{Error, Result, error::InFile, perception::Planes};

const VERSION: u32 = 0x7AF3_2F20;
const WIDTH: usize = 1024;
/// For each of the king's 32 squares, ten kinds of piece and the kings on 64 squares.
const FEATURES: usize = 32 * 11 * 64;
const STACKS: usize = 8;
/// The outputs and the inputs of a stack's three layers.
const LAYERS: [(usize, usize); 3] = [(16, WIDTH), (32, 32), (1, 32)];
const MOST_BYTES: u64 = 48 << 20;

/// A dense layer's biases, and its weights widened to 16 bits.
type Dense = (Vec<i32>, Vec<i16>);

pub(super) struct Network {
    bias: Vec<i16>,
    embeddings: Vec<i16>,
    /// What each feature adds to the score directly, for each stack.
    direct: Vec<i32>,
    stacks: Vec<[Dense; 3]>,
}

/// What each side last saw from each square of its king, so that only the differences are added.
pub(super) struct Accumulators(Vec<(Planes, [i16; WIDTH], [i32; STACKS])>);

fn numbers<const N: usize, T>(bytes: &mut &[u8], count: usize, read: fn([u8; N]) -> T) -> Option<Vec<T>> {
    Some(bytes.split_off(..N * count)?.as_chunks().0.iter().map(|&number| read(number)).collect())
}

#[inline(always)]
fn dense<S: Simd>(simd: S, (biases, weights): &Dense, inputs: &[i16]) -> [i32; 32] {
    let mut outputs = [0; 32];
    for ((output, bias), row) in outputs.iter_mut().zip(biases).zip(weights.chunks_exact(inputs.len())) {
        let mut sum = i32x16::splat(simd, 0);
        for (weights, inputs) in row.as_chunks::<32>().0.iter().zip(inputs.as_chunks::<32>().0) {
            sum += i16x32::from_slice(simd, weights).pairwise_dot_product(i16x32::from_slice(simd, inputs));
        }
        *output = bias.wrapping_add(sum.reduce_sum());
    }
    outputs
}

impl Network {
    /// Reads what Stockfish's command `export_net` writes.
    pub fn open(path: &Path) -> Result<Self> {
        let is_small = path.metadata().in_file(path)?.len() <= MOST_BYTES;
        let bytes = if is_small { std::fs::read(path).in_file(path)? } else { Vec::new() };
        Self::read(&bytes).ok_or_else(|| Error::file(path, "is not a network of Stockfish 15 or 15.1"))
    }

    fn read(mut bytes: &[u8]) -> Option<Self> {
        let bytes = &mut bytes;
        let [VERSION, _, described] = numbers(bytes, 3, u32::from_le_bytes)?[..] else { return None };
        // The description, and the hash that starts each part.
        bytes.split_off(..(described as usize).checked_add(4)?)?;
        let (bias, embeddings) =
            (numbers(bytes, WIDTH, i16::from_le_bytes)?, numbers(bytes, FEATURES * WIDTH, i16::from_le_bytes)?);
        let direct = numbers(bytes, FEATURES * STACKS, i32::from_le_bytes)?;
        let stack = |_| {
            bytes.split_off(..4)?;
            let [first, second, last] = LAYERS.map(|(outputs, inputs)| {
                Some((
                    numbers(bytes, outputs, i32::from_le_bytes)?,
                    numbers(bytes, outputs * inputs, |[byte]| i16::from(byte as i8))?,
                ))
            });
            Some([first?, second?, last?])
        };
        let stacks = (0..STACKS).map(stack).collect::<Option<_>>()?;
        bytes.is_empty().then_some(Self { bias, embeddings, direct, stacks })
    }

    pub fn accumulators(&self) -> Accumulators {
        Accumulators(vec![(Planes::default(), std::array::from_fn(|unit| self.bias[unit]), [0; STACKS]); 2 * 64])
    }

    /// Centipawns for the mover, on Stockfish's scale.
    pub fn evaluate(&self, board: &Board, mover: Color, accumulators: &mut Accumulators) -> i32 {
        let (planes, stack) = (Planes::of(board), ((board.occupied().count() - 1) / 4).min(STACKS - 1));
        let output = dispatch!(crate::nn::level(), simd => self.output(simd, planes, mover, stack, accumulators));
        let pieces = [(Role::Knight, 781), (Role::Bishop, 825), (Role::Rook, 1276), (Role::Queen, 2538)];
        let force: i64 = pieces.iter().map(|&(role, worth)| worth * board.by_role(role).count() as i64).sum();
        // It scales its output by the pieces that are left, and calls 361 a pawn.
        (output / 16 * (1076 + 96 * force / 5120) / 1024 * 100 / 361) as i32
    }

    #[inline(always)]
    fn output<S: Simd>(
        &self,
        simd: S,
        planes: Planes,
        mover: Color,
        stack: usize,
        accumulators: &mut Accumulators,
    ) -> i64 {
        let (mut inputs, mut direct) = ([0_i16; WIDTH], [0; 2]);
        for (order, side) in [mover, !mover].into_iter().enumerate() {
            let king = planes.king(side).first().unwrap_or(Square::A1);
            let flip = side.fold_wb(0, 56) ^ if king.file() < File::E { 7 } else { 0 };
            let (own, (seen, sums, scores)) =
                (king as usize ^ flip, &mut accumulators.0[64 * side as usize + king as usize]);
            let before = std::mem::replace(seen, planes);
            for (board, sign) in [(before, -1), (planes, 1)] {
                for square in planes.changes(before) & board.occupied() {
                    let kind = board.kind(square, side);
                    let feature = 704 * (4 * (7 - own / 8) + 7 - own % 8)
                        + 64 * (2 * (kind % 6) + kind / 6).min(10)
                        + (square as usize ^ flip);
                    sums.iter_mut()
                        .zip(&self.embeddings[feature * WIDTH..][..WIDTH])
                        .for_each(|(sum, &part)| *sum = sum.wrapping_add(part.wrapping_mul(sign)));
                    scores
                        .iter_mut()
                        .zip(&self.direct[feature * STACKS..])
                        .for_each(|(sum, &part)| *sum = sum.wrapping_add(part.wrapping_mul(sign.into())));
                }
            }
            let pairs = sums[..WIDTH / 2].iter().zip(&sums[WIDTH / 2..]);
            inputs[order * WIDTH / 2..]
                .iter_mut()
                .zip(pairs)
                .for_each(|(input, (&a, &b))| *input = (a.clamp(0, 127) * b.clamp(0, 127)) >> 7);
            direct[order] = i64::from(scores[stack]);
        }
        let ([first, second, last], clipped) = (&self.stacks[stack], |sum: i32| (sum >> 6).clamp(0, 127) as i16);
        let (sums, mut hidden) = (dense(simd, first, &inputs), [0; 32]);
        for (unit, &sum) in sums[..15].iter().enumerate() {
            (hidden[unit], hidden[15 + unit]) = ((i64::from(sum).pow(2) >> 19).min(127) as i16, clipped(sum));
        }
        let deep = dense(simd, last, &dense(simd, second, &hidden).map(clipped))[0];
        (direct[0] - direct[1]) / 2 + i64::from(deep) + i64::from(sums[15]) * 600 * 16 / (127 * 64)
    }
}

#[cfg(test)]
mod tests {
    use shakmaty::Position;

    use super::*;

    #[test]
    fn a_network_that_knows_only_pawns_counts_them_for_the_mover() {
        let mut bytes = [VERSION, 0, 0, 0].map(u32::to_le_bytes).concat();
        bytes.resize(bytes.len() + 2 * WIDTH * (FEATURES + 1), 0);
        let pawn = |feature: usize| [16 * 361, -16 * 361].get(feature % 704 / 64).copied().unwrap_or(0_i32);
        bytes.extend((0..FEATURES * STACKS).flat_map(|place| pawn(place / STACKS).to_le_bytes()));
        bytes.resize(
            bytes.len() + STACKS * (4 + LAYERS.iter().map(|(outputs, inputs)| outputs * (4 + inputs)).sum::<usize>()),
            0,
        );
        let (network, position) =
            (Network::read(&bytes).unwrap(), crate::games::parse_fen("4k3/p7/8/8/8/8/PPP5/6K1 w - -").unwrap());
        let mut accumulators = network.accumulators();
        assert_eq!(Color::ALL.map(|mover| network.evaluate(position.board(), mover, &mut accumulators)), [209, -209]);
        assert!(Network::read(&bytes[..bytes.len() - 1]).is_none());
    }
}
