//! Each kind of layer, forward and backward. An `error` is the derivative of the loss by a layer's output.

use fearless_simd::{Simd, prelude::*};

use super::{
    Gradient, Matrix, Rows,
    vector::{LANES, Number, Tile, for_each_tile},
};

/// Matrix products work on this many rows at once, so row counts are padded to it.
pub(crate) const ROW_BLOCK: usize = 4;

/// A linear layer with few inputs that are not zero, each given as its row and value: `out += value * row`. With
/// values of 1 this is an embedding.
#[inline(always)]
pub(crate) fn sparse<S: Simd, T: Number>(
    simd: S,
    weights: Rows<'_, T>,
    inputs: impl Iterator<Item = (usize, f32)> + Clone,
    out: &mut [f32],
) {
    for_each_tile!(weights.width, [24, 16, 12], |N, at| {
        let mut sum = Tile::<S, N>::load(simd, out, at);
        for (row, value) in inputs.clone() {
            let scale = Tile::splat(simd, value * weights.scale(row));
            sum = sum.add_product(Tile::load(simd, weights.values, row * weights.width + at), scale);
        }
        sum.store(out, at);
    });
}

#[inline(always)]
pub(crate) fn sparse_backward<S: Simd>(
    simd: S,
    (gradient, layer): (&mut Gradient, usize),
    inputs: impl Iterator<Item = (usize, f32)> + Clone,
    error: &[f32],
) {
    let (width, touched) = (gradient.sums[layer].width(), &mut gradient.touched[layer][..]);
    let sums = gradient.sums[layer].values_mut();
    for_each_tile!(width, [24, 16, 12], |N, at| {
        let error = Tile::<S, N>::load(simd, error, at);
        for (row, value) in inputs.clone() {
            touched[row] = true;
            let sum = Tile::load(simd, sums, row * width + at);
            sum.add_product(error, Tile::splat(simd, value)).store(sums, row * width + at);
        }
    });
}

/// A gate: `input` times one row, lane by lane, folded to the width of `out`. `out = base + that`.
#[inline(always)]
pub(crate) fn gate<S: Simd, T: Number>(
    simd: S,
    (weights, row): (Rows<'_, T>, usize),
    input: &[f32],
    base: &[f32],
    out: &mut [f32],
) {
    let gate = &weights.values[row * weights.width..][..weights.width];
    for_each_tile!(out.len(), |N, at| {
        let (mut gated, mut from) = (Tile::<S, N>::splat(simd, 0.0), at);
        while from < gate.len() {
            gated = gated.add_product(Tile::load(simd, input, from), Tile::load(simd, gate, from));
            from += out.len();
        }
        Tile::load(simd, base, at).add_product(gated, Tile::splat(simd, weights.scale(row))).store(out, at);
    });
}

/// `sum += wide * error` lane by lane, with `error` repeated. A gate's gradient comes of its input so, and its input's of the gate.
#[inline(always)]
pub(crate) fn gate_backward<S: Simd>(simd: S, wide: &[f32], error: &[f32], sum: &mut [f32]) {
    for_each_tile!(error.len(), |N, at| {
        let (part, mut from) = (Tile::<S, N>::load(simd, error, at), at);
        while from < sum.len() {
            Tile::load(simd, sum, from).add_product(Tile::load(simd, wide, from), part).store(sum, from);
            from += error.len();
        }
    });
}

/// A linear layer on a batch of rows: `out += inputs × weights`. With transposed weights, it takes errors back.
#[inline(always)]
pub(crate) fn dense<S: Simd>(simd: S, weights: &Matrix, inputs: &Matrix, out: &mut Matrix) {
    let (count, width) = (inputs.width(), weights.width());
    let weights = &weights.values()[..count * width];
    for (out, inputs) in
        out.values_mut().chunks_exact_mut(ROW_BLOCK * width).zip(inputs.values().chunks_exact(ROW_BLOCK * count))
    {
        let [a, b, c, d] = std::array::from_fn(|row| &inputs[row * count..][..count]);
        accumulate(simd, out, weights, a.iter().zip(b).zip(c).zip(d).map(|(((&a, &b), &c), &d)| [a, b, c, d]));
    }
}

/// The gradient of a dense layer's weights, from the first `rows` of a batch.
#[inline(always)]
pub(crate) fn dense_backward<S: Simd>(
    simd: S,
    (gradient, layer): (&mut Gradient, usize),
    inputs: &Matrix,
    errors: &Matrix,
    rows: usize,
) {
    let (count, width) = (inputs.width(), errors.width());
    let sums = &mut gradient.sums[layer].values_mut()[..count * width];
    for (block, out) in sums.chunks_exact_mut(ROW_BLOCK * width).enumerate() {
        let factors = inputs.values().chunks_exact(count).map(|row| row.as_chunks().0[block]);
        accumulate(simd, out, &errors.values()[..rows * width], factors);
    }
}

/// Adds to the four rows of `out` the rows of `terms`, each times its four `factors`.
#[inline(always)]
fn accumulate<S: Simd>(
    simd: S,
    out: &mut [f32],
    terms: &[f32],
    factors: impl Iterator<Item = [f32; ROW_BLOCK]> + Clone,
) {
    let (width, lanes, mut at) = (out.len() / ROW_BLOCK, S::f32s::LEN, 0);
    // As many columns at a time as registers hold.
    while lanes == LANES && at + 4 * lanes <= width {
        accumulate_columns::<S, 4>(simd, out, terms, factors.clone(), at);
        at += 4 * lanes;
    }
    while at < width {
        accumulate_columns::<S, 2>(simd, out, terms, factors.clone(), at);
        at += 2 * lanes;
    }
}

#[inline(always)]
fn accumulate_columns<S: Simd, const N: usize>(
    simd: S,
    out: &mut [f32],
    terms: &[f32],
    factors: impl Iterator<Item = [f32; ROW_BLOCK]>,
    at: usize,
) {
    let (width, lanes) = (out.len() / ROW_BLOCK, S::f32s::LEN);
    let mut sums = [[S::f32s::splat(simd, 0.0); N]; ROW_BLOCK];
    for (row, sums) in sums.iter_mut().enumerate() {
        for (vector, sum) in sums.iter_mut().enumerate() {
            *sum = S::f32s::from_slice(simd, &out[row * width + at..][..N * lanes][vector * lanes..][..lanes]);
        }
    }
    for (term, factors) in terms.chunks_exact(width).zip(factors) {
        for (vector, term) in term[at..][..N * lanes].chunks_exact(lanes).enumerate() {
            let term = S::f32s::from_slice(simd, term);
            for row in 0..ROW_BLOCK {
                sums[row][vector] = term.mul_add(factors[row], sums[row][vector]);
            }
        }
    }
    for (row, sums) in sums.iter().enumerate() {
        for (vector, sum) in sums.iter().enumerate() {
            sum.store_slice(&mut out[row * width + at..][..N * lanes][vector * lanes..][..lanes]);
        }
    }
}

#[inline(always)]
pub(crate) fn relu(values: &mut [f32]) {
    for value in values {
        *value = if *value > 0.0 { *value } else { 0.0 };
    }
}

/// Zeroes the error of each unit that was not active.
#[inline(always)]
pub(crate) fn relu_backward(error: &mut [f32], output: &[f32]) {
    for (error, &output) in error.iter_mut().zip(output) {
        *error = if output > 0.0 { *error } else { 0.0 };
    }
}

/// The squared clipped ReLU (SCReLU) of NNUE.
#[inline(always)]
pub(crate) fn screlu(input: &[f32], out: &mut [f32]) {
    for (out, input) in out.iter_mut().zip(input) {
        *out = input.clamp(0.0, 1.0) * input.clamp(0.0, 1.0);
    }
}

#[inline(always)]
pub(crate) fn screlu_backward(error: &mut [f32], input: &[f32]) {
    for (error, &input) in error.iter_mut().zip(input) {
        *error *= if (0.0..1.0).contains(&input) { 2.0 * input } else { 0.0 };
    }
}

/// Replaces `probabilities` with the softmax of `scores`.
#[inline]
pub(crate) fn softmax(scores: &[f32], probabilities: &mut Vec<f32>) {
    let best = scores.iter().copied().fold(f32::MIN, f32::max);
    probabilities.clear();
    // The floor keeps every legal move possible.
    probabilities.extend(scores.iter().map(|score| (score - best).clamp(-60.0, 0.0).exp()));
    let total: f32 = probabilities.iter().sum();
    probabilities.iter_mut().for_each(|probability| *probability /= total);
}

/// The log loss of choosing any right option. Each probability becomes the error of its score.
pub(crate) fn cross_entropy(probabilities: &mut [f32], is_right: impl Fn(usize) -> bool) -> f32 {
    let right: f32 = probabilities.iter().enumerate().filter(|&(index, _)| is_right(index)).map(|(_, own)| own).sum();
    probabilities
        .iter_mut()
        .enumerate()
        .filter(|&(index, _)| is_right(index))
        .for_each(|(_, own)| *own -= *own / right);
    -right.ln()
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;
    use crate::nn::{Layer, Parameters, Weights, vector::dot};

    #[test]
    fn layers_of_any_width_equal_plain_arithmetic() {
        let mut random = fastrand::Rng::with_seed(1);
        for (level, width) in
            [Level::new(), Level::baseline()].into_iter().flat_map(|level| [32, 96, 224].map(|width| (level, width)))
        {
            // Small whole numbers make every order of summing exact.
            let mut all = Parameters::zeros(
                &[(8, width), (4, 8), (1, 3 * width)].map(|(rows, width)| Layer::dense("", rows, width, 0.0)),
            );
            all.0.iter_mut().for_each(|matrix| matrix.values_mut().fill_with(|| f32::from(random.i8(-9..9))));
            let (mut product, mut summed, mut gated) = (Matrix::zeros(4, width), vec![1.0; width], vec![0.0; width]);
            let (weights, inputs, long) = (&all[0], &all[1], all[2].row(0));
            let inner = dispatch!(level, simd => {
                dense(simd, weights, inputs, &mut product);
                sparse(simd, all.rows(0), [(1, 2.0), (5, -1.0)].into_iter(), &mut summed);
                gate(simd, (all.rows(2), 0), long, weights.row(0), &mut gated);
                dot(simd, &long[LANES..], long)
            });
            for column in 0..width {
                for row in 0..4 {
                    assert_eq!(
                        product.row(row)[column],
                        (0..8).map(|k| inputs.row(row)[k] * weights.row(k)[column]).sum::<f32>()
                    );
                }
                assert_eq!(summed[column], 1.0 + 2.0 * weights.row(1)[column] - weights.row(5)[column]);
                assert_eq!(
                    gated[column],
                    weights.row(0)[column] + (0..3).map(|k| long[k * width + column].powi(2)).sum::<f32>()
                );
            }
            assert_eq!(inner, long[LANES..].iter().zip(long).map(|(a, b)| a * b).sum::<f32>());
        }
    }
}
