//! The generalised generalised Hebbian algorithm: a self-organising map whose prototypes add up to each input.
//!
//! Inputs are sparse, and residuals never have to be written out: what one prototype takes from another's weight is
//! in their table of dot products. So prototypes move after each small batch of inputs, when that table is renewed.

use fearless_simd::{Simd, dispatch};
use rayon::prelude::*;

/// Rows are padded to a multiple of this, to be added in whole vectors.
const LANES: usize = 16;
/// How strongly a prototype is at first drawn to what its neighbours win, and for what share of the learning.
const CLOSENESS: f32 = 0.05;
const ORGANISING: f32 = 0.3;

/// A vector of real numbers, as the places and values that are not 0.
pub trait Input: Sync {
    /// Visits those.
    fn for_each(&self, visit: impl FnMut(usize, f32));
}

impl Input for Vec<f32> {
    fn for_each(&self, mut visit: impl FnMut(usize, f32)) {
        self.iter().enumerate().for_each(|(place, &value)| visit(place, value));
    }
}

/// A prototype's number, and its weight in an input.
pub type Part = (usize, f32);

#[derive(Clone)]
struct Matrix {
    width: usize,
    cells: Vec<f32>,
}

#[inline(always)]
fn add_scaled(sum: &mut [f32], row: &[f32], scale: f32) {
    for (sum, row) in sum.as_chunks_mut::<LANES>().0.iter_mut().zip(row.as_chunks::<LANES>().0) {
        *sum = std::array::from_fn(|lane| sum[lane] + scale * row[lane]);
    }
}

impl Matrix {
    fn new(rows: usize, columns: usize) -> Self {
        let width = columns.next_multiple_of(LANES);
        Self { width, cells: vec![0.0; rows * width] }
    }

    #[inline(always)]
    fn row(&self, row: usize) -> &[f32] {
        &self.cells[row * self.width..][..self.width]
    }

    #[inline(always)]
    fn row_mut(&mut self, row: usize) -> &mut [f32] {
        &mut self.cells[row * self.width..][..self.width]
    }

    /// Adds the product of two matrices, a row on each thread.
    fn add_product(&mut self, left: &Self, right: &Self) {
        let rows = self.cells.par_chunks_mut(self.width).zip(left.cells.par_chunks(left.width)).with_min_len(32);
        rows.for_each(|(sum, scales)| {
            let terms = || scales.iter().zip(right.cells.chunks(right.width)).filter(|(scale, _)| **scale != 0.0);
            dispatch!(crate::nn::level(), _simd => terms().for_each(|(&scale, row)| add_scaled(sum, row, scale)));
        });
    }
}

/// Prototypes of length 1, on a square grid.
#[derive(Clone)]
pub struct Map {
    count: usize,
    length: usize,
    active: usize,
    prototypes: Matrix,
    /// The same, a row for each place of the input.
    columns: Matrix,
    products: Matrix,
}

/// How a map is learned.
#[derive(Clone, Copy, Debug)]
pub struct Schedule {
    /// How many prototypes there are.
    pub count: usize,
    /// How many of them make up one input.
    pub active: usize,
    /// How many times the inputs are gone through.
    pub epochs: u32,
    /// The seed of the first prototypes and of the order of the inputs.
    pub seed: u64,
}

impl Map {
    /// A map of these prototypes, each of this length, one after another.
    pub(super) fn new(numbers: &[f32], length: usize, active: usize) -> Self {
        let count = numbers.len() / length;
        let (prototypes, columns, products) =
            (Matrix::new(count, length), Matrix::new(length, count), Matrix::new(count, count));
        let mut map = Self { count, length, active, prototypes, columns, products };
        numbers
            .chunks_exact(length)
            .enumerate()
            .for_each(|(number, own)| map.prototypes.row_mut(number)[..length].copy_from_slice(own));
        map.renew();
        map
    }

    /// How many prototypes it has.
    pub fn count(&self) -> usize {
        self.count
    }

    /// One of them.
    pub fn prototype(&self, number: usize) -> &[f32] {
        &self.prototypes.row(number)[..self.length]
    }

    fn renew(&mut self) {
        for number in 0..self.count {
            let own = &self.prototypes.row(number)[..self.length];
            self.columns
                .cells
                .iter_mut()
                .skip(number)
                .step_by(self.columns.width)
                .zip(own)
                .for_each(|(cell, &value)| *cell = value);
        }
        self.products.cells.fill(0.0);
        self.products.add_product(&self.prototypes, &self.columns);
    }

    /// Takes the prototype that weighs most in what is left of an input, again and again.
    #[inline(always)]
    fn split<S: Simd>(&self, _simd: S, input: &impl Input, weights: &mut [f32], parts: &mut [Part]) {
        weights.fill(0.0);
        input.for_each(
            #[inline(always)]
            |place, value| add_scaled(weights, self.columns.row(place), value),
        );
        for step in 0..parts.len() {
            // A size's bits order as it does, and its last ones can make room for the number.
            let ranks = (0..)
                .zip(&*weights)
                .map(|(number, weight): (u32, _)| weight.abs().to_bits() & !0xFFF | (0xFFF - number));
            let best = 0xFFF - (ranks.fold(0, u32::max) & 0xFFF) as usize;
            parts[step] = (best, weights[best]);
            add_scaled(weights, self.products.row(best), -parts[step].1);
            parts[..=step].iter().for_each(|&(taken, _)| weights[taken] = 0.0);
        }
    }

    /// The parts of each input, one input after another.
    pub fn analyse_all<I: Input>(&self, inputs: &[I]) -> Vec<Part> {
        let mut parts = vec![(0, 0.0); inputs.len() * self.active];
        inputs
            .par_chunks(256)
            .zip(parts.par_chunks_mut(256 * self.active))
            .for_each(|(inputs, parts)| self.split_all(inputs, parts));
        parts
    }

    fn split_all<I: Input>(&self, inputs: &[I], parts: &mut [Part]) {
        let mut weights = vec![0.0; self.columns.width];
        dispatch!(crate::nn::level(), simd => for (input, parts) in inputs.iter().zip(parts.chunks_mut(self.active)) {
            self.split(simd, input, &mut weights, parts);
        });
    }

    /// The prototypes that make up an input, heaviest first.
    pub fn analyse(&self, input: &impl Input) -> Vec<Part> {
        let mut parts = vec![(0, 0.0); self.active];
        self.split_all(std::slice::from_ref(input), &mut parts);
        parts.retain(|&(_, weight)| weight != 0.0);
        parts
    }

    /// What some parts add up to.
    pub fn reconstruct(&self, parts: &[Part]) -> Vec<f32> {
        let mut sum = vec![0.0; self.prototypes.width];
        parts.iter().for_each(|&(number, weight)| add_scaled(&mut sum, self.prototypes.row(number), weight));
        sum.truncate(self.length);
        sum
    }

    /// For each prototype, the mean of the inputs in which it weighs most, or zeroes if it does in none.
    pub fn centres<I: Input>(&self, inputs: &[I]) -> Vec<Vec<f32>> {
        let (mut sums, mut counts) = (vec![vec![0.0; self.length]; self.count], vec![0.0_f32; self.count]);
        for (input, parts) in inputs.iter().zip(self.analyse_all(inputs).chunks(self.active)) {
            input.for_each(|place, value| sums[parts[0].0][place] += value);
            counts[parts[0].0] += 1.0;
        }
        sums.iter_mut().zip(counts).for_each(|(sum, count)| sum.iter_mut().for_each(|value| *value /= count.max(1.0)));
        sums
    }

    /// Learns from inputs of this length. After each epoch, `watch` is shown the map and the mean squared error.
    pub fn learn<I: Input + Clone>(
        inputs: &[I],
        length: usize,
        course: Schedule,
        mut watch: impl FnMut(&Self, f64),
    ) -> Self {
        let Schedule { count, active, epochs, seed } = course;
        let (mut random, mut inputs) = (fastrand::Rng::with_seed(seed), inputs.to_vec());
        let noise = Vec::from_iter((0..count * length).map(|_| (random.f32() - 0.5) * (12.0 / length as f32).sqrt()));
        let (mut map, mut inertia) = (Self::new(&noise, length, active), vec![0.0; count]);
        let batch = (inputs.len() / 32).clamp(count.min(128), 10 * count.max(100));
        let (batches, mut done) = (inputs.len().div_ceil(batch), 0);
        for _ in 0..epochs {
            random.shuffle(&mut inputs);
            let mut error = 0.0;
            for some in inputs.chunks(batch) {
                let progress = done as f32 / (batches * epochs as usize) as f32;
                let closeness = CLOSENESS * (1.0 - progress / ORGANISING).max(0.0).powi(2);
                // What a prototype has seen counts for longer and longer, so that it settles.
                inertia.iter_mut().for_each(|own| *own *= 0.5 + 0.4 * progress);
                error += map.adapt(some, closeness, &mut inertia);
                done += 1;
            }
            watch(&map, error / inputs.len() as f64);
        }
        map
    }

    /// Moves each prototype toward the residuals that it won, and by `closeness` toward those that its neighbours did.
    /// Returns the squared error that the inputs were left with.
    fn adapt<I: Input>(&mut self, inputs: &[I], closeness: f32, inertia: &mut [f32]) -> f64 {
        let (mut pulls, mut overlaps) = (Matrix::new(self.count, self.length), Matrix::new(self.count, self.count));
        let (mut forces, mut error) = (vec![0.0_f32; self.count], 0.0);
        for (input, parts) in inputs.iter().zip(self.analyse_all(inputs).chunks(self.active)) {
            input.for_each(|place, value| {
                parts.iter().for_each(|&(number, weight)| pulls.cells[number * pulls.width + place] += weight * value);
                error += f64::from(value * value);
            });
            for (step, &(number, weight)) in parts.iter().enumerate() {
                parts[..step].iter().for_each(|&(earlier, taken)| overlaps.row_mut(number)[earlier] -= weight * taken);
                (forces[number], error) = (forces[number] + weight * weight, error - f64::from(weight * weight));
            }
        }
        pulls.add_product(&overlaps, &self.prototypes);

        let (side, count) = (self.count.isqrt(), self.count);
        dispatch!(crate::nn::level(), _simd => for (number, inertia) in inertia.iter_mut().enumerate() {
            let beside = [(number % side > 0).then(|| number - 1), Some(number + 1).filter(|next| next % side > 0), number.checked_sub(side), Some(number + side)];
            let neighbours = beside.into_iter().flatten().filter(|&other| other < count && closeness > 0.0);
            let own = self.prototypes.row_mut(number);
            own.iter_mut().for_each(|value| *value *= *inertia + 1e-9);
            for (other, share) in neighbours.map(|other| (other, closeness)).chain([(number, 1.0)]) {
                add_scaled(own, pulls.row(other), share);
                *inertia += share * forces[other];
            }
            let size = own.iter().map(|&value| f64::from(value).powi(2)).sum::<f64>().sqrt() as f32;
            // Numbers too small to matter are slow to work with.
            own.iter_mut().for_each(|value| *value = if value.abs() > 1e-6 * size { *value / size } else { 0.0 });
        });
        self.renew();
        error.max(0.0)
    }
}
