//! Arithmetic on rows of floats, whose widths are multiples of [`LANES`].

use std::sync::LazyLock;

use fearless_simd::{Level, Simd, f32x16, i32x16, prelude::*};

pub(crate) const LANES: usize = 16;

/// What a weight may be stored as.
pub(crate) trait Number: Copy + 'static {
    /// Whether each row has a scale to be multiplied by.
    const IS_SCALED: bool;

    fn widen<S: Simd>(simd: S, values: &[Self; LANES]) -> f32x16<S>;
}

impl Number for f32 {
    const IS_SCALED: bool = false;

    #[inline(always)]
    fn widen<S: Simd>(simd: S, values: &[Self; LANES]) -> f32x16<S> {
        f32x16::from_slice(simd, values)
    }
}

impl Number for i8 {
    const IS_SCALED: bool = true;

    #[inline(always)]
    fn widen<S: Simd>(simd: S, values: &[Self; LANES]) -> f32x16<S> {
        let mut wide = [0; LANES];
        for lane in 0..LANES {
            wide[lane] = i32::from(values[lane]);
        }
        f32x16::float_from(i32x16::from_slice(simd, &wide))
    }
}

/// The best SIMD instructions that this processor has, unless `DEGROOT_VECTORS=off` asks for those that all have.
pub(crate) fn level() -> Level {
    static LEVEL: LazyLock<Level> = LazyLock::new(|| {
        let is_off = std::env::var_os("DEGROOT_VECTORS").is_some_and(|value| value.eq_ignore_ascii_case("off"));
        if is_off { Level::baseline() } else { Level::new() }
    });
    *LEVEL
}

/// `N` vectors of a row, which stay in registers. A row of any width is worked on a tile at a time.
#[derive(Clone, Copy)]
pub(super) struct Tile<S: Simd, const N: usize>([f32x16<S>; N]);

/// Runs `$body` for each tile of a row, with its first column as `$at` and its number of vectors as `$n`.
macro_rules! for_each_tile {
    ($width:expr, |$n:ident, $at:ident| $body:block) => {
        for_each_tile!($width, [], |$n, $at| $body);
    };
    // AVX-512 has registers for wider tiles, which save passes over the rows of a sum.
    ($width:expr, [$($wide:literal),*], |$n:ident, $at:ident| $body:block) => {
        let (width, mut $at): (usize, usize) = ($width, 0);
        $(if S::f32s::LEN == LANES {
            for_each_tile!(@sized $wide, width, $n, $at, $body);
        })*
        for_each_tile!(@sized 8, width, $n, $at, $body);
        for_each_tile!(@sized 4, width, $n, $at, $body);
        for_each_tile!(@sized 1, width, $n, $at, $body);
    };
    (@sized $size:literal, $width:ident, $n:ident, $at:ident, $body:block) => {
        while $at + $size * LANES <= $width {
            const $n: usize = $size;
            $body
            $at += $size * LANES;
        }
    };
}
pub(super) use for_each_tile;

impl<S: Simd, const N: usize> Tile<S, N> {
    #[inline(always)]
    pub fn splat(simd: S, value: f32) -> Self {
        Self([f32x16::splat(simd, value); N])
    }

    /// The tile that starts at `values[at]`.
    #[inline(always)]
    pub fn load<T: Number>(simd: S, values: &[T], at: usize) -> Self {
        let (mut tile, values) = (Self::splat(simd, 0.0), values[at..][..N * LANES].as_chunks().0);
        for (vector, values) in tile.0.iter_mut().zip(values) {
            *vector = T::widen(simd, values);
        }
        tile
    }

    #[inline(always)]
    pub fn store(self, values: &mut [f32], at: usize) {
        let values = values[at..][..N * LANES].as_chunks_mut::<LANES>().0;
        for (vector, values) in self.0.iter().zip(values) {
            vector.store_slice(values);
        }
    }

    /// `self + a * b`
    #[inline(always)]
    pub fn add_product(mut self, a: Self, b: Self) -> Self {
        for vector in 0..N {
            self.0[vector] = a.0[vector].mul_add(b.0[vector], self.0[vector]);
        }
        self
    }
}

/// `sum += scale * row`
#[inline(always)]
pub(crate) fn add_scaled<S: Simd>(simd: S, sum: &mut [f32], row: &[f32], scale: f32) {
    for_each_tile!(sum.len(), |N, at| {
        Tile::<S, N>::load(simd, sum, at)
            .add_product(Tile::load(simd, row, at), Tile::splat(simd, scale))
            .store(sum, at);
    });
}

#[inline(always)]
pub(crate) fn dot<S: Simd>(simd: S, a: &[f32], b: &[f32]) -> f32 {
    // Two sums, so that one addition need not wait for the last.
    let (mut sums, b) = (Tile::<S, 2>::splat(simd, 0.0), &b[..a.len()]);
    let ((pairs, odd), (others, other_odd)) = (a.as_chunks::<{ 2 * LANES }>(), b.as_chunks::<{ 2 * LANES }>());
    for (a, b) in pairs.iter().zip(others) {
        sums = sums.add_product(Tile::load(simd, a, 0), Tile::load(simd, b, 0));
    }
    if !odd.is_empty() {
        sums.0[0] = Tile([sums.0[0]]).add_product(Tile::load(simd, odd, 0), Tile::load(simd, other_odd, 0)).0[0];
    }
    (sums.0[0] + sums.0[1]).reduce_sum()
}

/// Replaces `active` with the inputs of a layer that follows a ReLU: its bias, and the place and value of each positive one.
#[inline(always)]
pub(crate) fn list_active<S: Simd>(simd: S, inputs: &[f32], active: &mut Vec<(usize, f32)>) {
    active.clear();
    active.push((inputs.len(), 1.0));
    for (word, inputs) in inputs.chunks(64).enumerate() {
        let mut bits = 0;
        for (part, inputs) in inputs.as_chunks::<LANES>().0.iter().enumerate() {
            bits |= f32::widen(simd, inputs).simd_gt(0.0).to_bitmask() << (part * LANES);
        }
        while bits != 0 {
            let place = bits.trailing_zeros() as usize;
            active.push((64 * word + place, inputs[place]));
            bits &= bits - 1;
        }
    }
}
