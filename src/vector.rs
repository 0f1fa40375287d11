//! The networks' arithmetic on rows of floats. Widths are multiples of 16.

use std::sync::LazyLock;

use fearless_simd::{Level, Simd, f32x16, i32x16, prelude::*};

const LANES: usize = 16;
/// Matrix products work on this many rows at once, so row counts are padded to it.
pub(crate) const ROW_BLOCK: usize = 4;

/// What a row of weights may be stored as.
pub(crate) trait Number: Copy + 'static {
    fn widen<S: Simd>(simd: S, values: &[Self; LANES]) -> f32x16<S>;
}

impl Number for f32 {
    #[inline(always)]
    fn widen<S: Simd>(simd: S, values: &[Self; LANES]) -> f32x16<S> {
        f32x16::from_slice(simd, values)
    }
}

impl Number for i8 {
    #[inline(always)]
    fn widen<S: Simd>(simd: S, values: &[Self; LANES]) -> f32x16<S> {
        let mut wide = [0; LANES];
        for lane in 0..LANES {
            wide[lane] = i32::from(values[lane]);
        }
        f32x16::float_from(i32x16::from_slice(simd, &wide))
    }
}

/// The best vector instructions that this processor has, unless `DEGROOT_VECTORS=off` asks for those that all have.
pub(crate) fn level() -> Level {
    static LEVEL: LazyLock<Level> = LazyLock::new(|| {
        let is_off = std::env::var_os("DEGROOT_VECTORS").is_some_and(|value| value.eq_ignore_ascii_case("off"));
        if is_off { Level::baseline() } else { Level::new() }
    });
    *LEVEL
}

#[inline(always)]
fn load<S: Simd, T: Number>(simd: S, values: &[T], vector: usize) -> f32x16<S> {
    T::widen(simd, &values.as_chunks().0[vector])
}

#[inline(always)]
fn store<S: Simd>(value: f32x16<S>, values: &mut [f32], vector: usize) {
    value.store_slice(&mut values[vector * LANES..][..LANES]);
}

/// `sum += row`
#[inline(always)]
pub(crate) fn add<S: Simd, const N: usize>(simd: S, sum: &mut [f32; N], row: &[f32; N]) {
    for vector in 0..N / LANES {
        store(load(simd, sum, vector) + load(simd, row, vector), sum, vector);
    }
}

/// `sum += scale * row`
#[inline(always)]
pub(crate) fn add_scaled<S: Simd, const N: usize>(simd: S, sum: &mut [f32; N], row: &[impl Number; N], scale: f32) {
    let scale = f32x16::splat(simd, scale);
    for vector in 0..N / LANES {
        store(load(simd, row, vector).mul_add(scale, load(simd, sum, vector)), sum, vector);
    }
}

/// `sum += a * b` lane by lane, where whichever of the three is shorter wraps around.
#[inline(always)]
pub(crate) fn add_product<S: Simd, const N: usize, const A: usize, const B: usize>(
    simd: S,
    sum: &mut [f32; N],
    a: &[f32; A],
    b: &[impl Number; B],
) {
    let shortest = N.min(A).min(B) / LANES;
    // Two short loops are unrolled, where one long one would keep the sums in memory.
    for round in 0..N.max(A).max(B) / LANES / shortest {
        for vector in 0..shortest {
            let at = |length: usize| if length == shortest * LANES { vector } else { round * shortest + vector };
            store(load(simd, a, at(A)).mul_add(load(simd, b, at(B)), load(simd, sum, at(N))), sum, at(N));
        }
    }
}

#[inline(always)]
pub(crate) fn dot<S: Simd, const N: usize>(simd: S, a: &[f32; N], b: &[f32; N]) -> f32 {
    let mut sums = [f32x16::splat(simd, 0.0); 2];
    for vector in 0..N / LANES {
        sums[vector % 2] = load(simd, a, vector).mul_add(load(simd, b, vector), sums[vector % 2]);
    }
    (sums[0] + sums[1]).reduce_sum()
}

#[inline(always)]
pub(crate) fn rectify(values: &mut [f32]) {
    for value in values {
        *value = if *value > 0.0 { *value } else { 0.0 };
    }
}

/// Zeroes the gradient of each unit that was not active.
#[inline(always)]
pub(crate) fn mask(gradient: &mut [f32], activation: &[f32]) {
    for (gradient, &activation) in gradient.iter_mut().zip(activation) {
        *gradient = if activation > 0.0 { *gradient } else { 0.0 };
    }
}

/// Visits the place of each positive value.
#[inline(always)]
pub(crate) fn for_each_active<S: Simd, const N: usize>(simd: S, values: &[f32; N], mut visit: impl FnMut(usize)) {
    for word in 0..N / 64 {
        let mut active = 0;
        for part in 0..64 / LANES {
            active |= load(simd, values, 64 / LANES * word + part).simd_gt(0.0).to_bitmask() << (part * LANES);
        }
        while active != 0 {
            visit(64 * word + active.trailing_zeros() as usize);
            active &= active - 1;
        }
    }
}

/// `out += a b`
#[inline(always)]
pub(crate) fn multiply<S: Simd, const K: usize, const N: usize>(
    simd: S,
    out: &mut [[f32; N]],
    a: &[[f32; K]],
    b: &[[f32; N]],
) {
    for (out, a) in out.as_chunks_mut().0.iter_mut().zip(a.as_chunks::<ROW_BLOCK>().0) {
        accumulate(
            simd,
            out,
            &b[..K],
            #[inline(always)]
            |k| [a[0][k], a[1][k], a[2][k], a[3][k]],
        );
    }
}

/// `out += aᵀ b`
#[inline(always)]
pub(crate) fn multiply_transposed<S: Simd, const K: usize, const N: usize>(
    simd: S,
    out: &mut [[f32; N]],
    a: &[[f32; K]],
    b: &[[f32; N]],
) {
    for (block, out) in out[..K].as_chunks_mut().0.iter_mut().enumerate() {
        accumulate(
            simd,
            out,
            &b[..a.len()],
            #[inline(always)]
            |k| a[k].as_chunks().0[block],
        );
    }
}

/// Adds to four rows the rows of `b`, each times its four `factors`, in as many columns at a time as registers hold.
#[inline(always)]
fn accumulate<S: Simd, const N: usize>(
    simd: S,
    out: &mut [[f32; N]; ROW_BLOCK],
    b: &[[f32; N]],
    factors: impl Fn(usize) -> [f32; ROW_BLOCK],
) {
    let lanes = S::f32s::LEN;
    let vectors = if lanes == LANES { (N / lanes).min(4) } else { 2 };
    for start in (0..N).step_by(vectors * lanes) {
        let columns = |vector: usize| start + vector * lanes..start + (vector + 1) * lanes;
        let mut sums = [[S::f32s::splat(simd, 0.0); 4]; ROW_BLOCK];
        for row in 0..ROW_BLOCK {
            for vector in 0..vectors {
                sums[row][vector] = S::f32s::from_slice(simd, &out[row][columns(vector)]);
            }
        }
        for (k, b) in b.iter().enumerate() {
            let factors = factors(k);
            for vector in 0..vectors {
                let weights = S::f32s::from_slice(simd, &b[columns(vector)]);
                for row in 0..ROW_BLOCK {
                    sums[row][vector] = weights.mul_add(factors[row], sums[row][vector]);
                }
            }
        }
        for row in 0..ROW_BLOCK {
            for vector in 0..vectors {
                sums[row][vector].store_slice(&mut out[row][columns(vector)]);
            }
        }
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

/// The Adam optimiser.
pub(crate) struct Adam {
    moments: Vec<[f32; 2]>,
    steps: usize,
}

impl Adam {
    pub fn new(weights: usize) -> Self {
        Self { moments: vec![[0.0; 2]; weights], steps: 0 }
    }

    /// Moves weights against their gradient and clears it. Returns the rate, which warms up to `peak` and then falls
    /// to nothing at the last of `steps`.
    pub fn step(&mut self, weights: &mut [f32], gradient: &mut [f32], peak: f32, steps: usize) -> f32 {
        self.steps += 1;
        let rate = peak * (self.steps as f32 / 50.0).min(1.0) * (1.0 - self.steps as f32 / (steps + 1) as f32);
        for ((weight, gradient), [mean, square]) in weights.iter_mut().zip(gradient).zip(&mut self.moments) {
            *weight -= rate * adam_direction(mean, square, std::mem::take(gradient), 1e-4);
        }
        rate
    }
}

/// Updates the running mean and mean square of one weight's gradient. Gradients below `floor` are not scaled up.
#[inline(always)]
pub(crate) fn adam_direction(mean: &mut f32, square: &mut f32, gradient: f32, floor: f32) -> f32 {
    const MOMENTUM: f32 = 0.9;
    const MEMORY: f32 = 0.99;
    // The tiny term keeps the moments of an idle unit away from subnormal numbers, which are slow.
    let gradient = gradient + 1e-15;
    *mean = MOMENTUM * *mean + (1.0 - MOMENTUM) * gradient;
    *square = MEMORY * *square + (1.0 - MEMORY) * gradient * gradient;
    *mean / (square.sqrt() + floor)
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;

    use super::*;

    #[test]
    fn vector_code_equals_plain_arithmetic() {
        let mut random = fastrand::Rng::with_seed(1);
        // Small whole numbers make every order of summing exact.
        let a: Vec<[f32; 64]> = (0..8).map(|_| std::array::from_fn(|_| f32::from(random.i8(-9..9)))).collect();
        let b: Vec<[f32; 128]> = (0..64).map(|_| std::array::from_fn(|_| f32::from(random.i8(-9..9)))).collect();
        for level in [Level::new(), Level::baseline()] {
            let (mut product, mut transposed, mut folded, mut active) =
                (vec![[1.0; 128]; 8], vec![[1.0; 128]; 64], [0.0; 64], vec![]);
            let inner = dispatch!(level, simd => {
                multiply(simd, &mut product, &a, &b);
                multiply_transposed(simd, &mut transposed, &a, &b);
                add_product(simd, &mut folded, &b[0], &b[1]);
                for_each_active(simd, &b[0], |place| active.push(place));
                dot(simd, &b[0], &b[1])
            });
            for column in 0..128 {
                for row in 0..8 {
                    assert_eq!(product[row][column], 1.0 + (0..64).map(|k| a[row][k] * b[k][column]).sum::<f32>());
                }
                for row in 0..64 {
                    assert_eq!(transposed[row][column], 1.0 + (0..8).map(|k| a[k][row] * b[k][column]).sum::<f32>());
                }
            }
            assert!((0..64).all(|k| folded[k] == b[0][k] * b[1][k] + b[0][k + 64] * b[1][k + 64]));
            assert_eq!(inner, (0..128).map(|k| b[0][k] * b[1][k]).sum::<f32>());
            assert_eq!(active, (0..128).filter(|&k| b[0][k] > 0.0).collect::<Vec<_>>());
        }
    }
}
