//! Fitting the network to scored positions.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Simd, dispatch};
use rayon::prelude::*;
use shakmaty::{Chess, Color, Position};

use super::{Details, Evaluation, Outlook, PAWN, PHASES, SCALE, UNITS, WIDTH, Weights, phase};
use crate::{
    Progress,
    perception::{Placed, Planes, material},
    search::Value,
    store::{Header, Method},
    vector::{Adam, add, add_scaled, dot},
};

const BATCH: usize = 4096;
/// A batch is always cut into this many parts, so that the result does not depend on the number of threads.
const PARTS: usize = 2;
/// From scratch, and from the built-in evaluation.
const RATES: [f32; 2] = [0.003, 0.0003];
const DECAY: f32 = 0.03;
/// The largest weight whose product with an activation fits in 16 bits.
const LARGEST: f32 = 1.98;
/// Errors count on a logistic curve of this many centipawns, so that they matter little once a game is decided.
const SPREAD: f32 = 220.0;
/// One position in this many is held out.
const HELD_OUT: usize = 100;

/// A quiet position and its score.
#[derive(Clone, Copy)]
pub(crate) struct Sample {
    planes: Planes,
    mover: Color,
    material: i16,
    expected: f32,
}

fn logistic(centipawns: f32) -> f32 {
    1.0 / (1.0 + (-centipawns / SPREAD).exp())
}

impl Sample {
    pub fn new(position: &Chess, value: Value) -> Self {
        let (board, mover) = (position.board(), position.turn());
        let material = (PAWN * material(board, mover)) as i16;
        Self { planes: Planes::of(board), mover, material, expected: logistic(value.centipawns() as f32) }
    }
}

/// [`Weights`] as floats, or their gradient.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Floats {
    pieces: [[f32; WIDTH]; Placed::COUNT],
    bias: [f32; WIDTH],
    output: [[[f32; WIDTH]; 2]; PHASES],
    offsets: [f32; WIDTH],
}

/// What stands for 1 in each of the numbers of [`Weights`].
fn units() -> impl Iterator<Item = f32> {
    let rows = [(Placed::COUNT + 1, UNITS[0]), (2 * PHASES, UNITS[1]), (1, SCALE)];
    rows.into_iter().flat_map(|(rows, unit)| std::iter::repeat_n(unit as f32, rows * WIDTH))
}

impl Floats {
    fn all(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(std::slice::from_mut(self))
    }

    /// The error on a sample. Its gradient is added to `gradient`.
    #[inline(always)]
    fn learn<S: Simd>(&self, simd: S, sample: &Sample, gradient: &mut Self) -> f32 {
        let (planes, phase) = (sample.planes, phase(sample.planes));
        let outlooks = [sample.mover, !sample.mover].map(|side| Outlook::of(planes, side));
        let (mut clipped, mut squared, mut output) = ([[0.0; WIDTH]; 2], [[0.0; WIDTH]; 2], self.offsets[phase]);
        for side in 0..2 {
            let mut sum = self.bias;
            for square in planes.occupied() {
                add(simd, &mut sum, &self.pieces[outlooks[side].row(planes, square)]);
            }
            for unit in 0..WIDTH {
                clipped[side][unit] = sum[unit].clamp(0.0, 1.0);
                squared[side][unit] = clipped[side][unit] * clipped[side][unit];
            }
            output += dot(simd, &squared[side], &self.output[phase][side]);
        }
        let predicted = logistic(output * SCALE as f32 + f32::from(sample.material));
        let error = predicted - sample.expected;
        // Without the small constant, a position that is badly misjudged would teach nothing.
        let slope = error * (predicted * (1.0 - predicted) + 0.02);
        gradient.offsets[phase] += slope;
        for side in 0..2 {
            add_scaled(simd, &mut gradient.output[phase][side], &squared[side], slope);
            let mut back = [0.0; WIDTH];
            for ((back, &active), weight) in back.iter_mut().zip(&clipped[side]).zip(&self.output[phase][side]) {
                *back = if active < 1.0 { 2.0 * slope * active * weight } else { 0.0 };
            }
            add(simd, &mut gradient.bias, &back);
            for square in planes.occupied() {
                add(simd, &mut gradient.pieces[outlooks[side].row(planes, square)], &back);
            }
        }
        error
    }

    /// The root mean square error on some samples, whose gradients are added to `gradient`.
    fn learn_all(&self, samples: &[Sample], gradient: &mut Self) -> f64 {
        let mut squares = 0.0;
        dispatch!(crate::vector::level(), simd => for sample in samples {
            squares += f64::from(self.learn(simd, sample, gradient)).powi(2);
        });
        (squares / samples.len() as f64).sqrt()
    }

    fn rounded(&mut self) -> Box<Weights> {
        let mut weights = bytemuck::zeroed_box::<Weights>();
        for ((number, float), unit) in weights.all_mut().iter_mut().zip(self.all()).zip(units()) {
            *number = (*float * unit).round() as i16;
        }
        weights
    }
}

impl Evaluation {
    /// Learns from samples in the order of their games, so that the last can be held out.
    pub(crate) fn fit(
        mut samples: Vec<Sample>,
        games: u64,
        details: Details,
        start: Option<&Self>,
        progress: &dyn Progress,
    ) -> Self {
        let held_out = samples.split_off(samples.len() - samples.len().div_ceil(HELD_OUT));
        let [mut floats, mut unused] = [(); 2].map(|()| bytemuck::zeroed_box::<Floats>());
        let error_of_material = floats.learn_all(&held_out, &mut unused);
        let mut random = fastrand::Rng::with_seed(0);
        floats.all().fill_with(|| 0.1 * (random.f32() - 0.5));
        (floats.bias, floats.offsets) = ([0.2; _], [0.0; _]);
        if let Some(start) = start {
            let numbers = floats.all().iter_mut().zip(start.weights.all()).zip(units());
            numbers.for_each(|((float, &number), unit)| *float = f32::from(number) / unit);
        }
        let mut gradients = [(); PARTS].map(|()| bytemuck::zeroed_box::<Floats>());
        let (mut adam, steps) =
            (Adam::new(floats.all().len()), details.epochs as usize * samples.len().div_ceil(BATCH));
        progress.start("Learning the evaluation", Some(steps as u64));
        for _ in 0..details.epochs {
            random.shuffle(&mut samples);
            for batch in samples.chunks(BATCH) {
                let parts = batch.par_chunks(BATCH / PARTS).zip(&mut gradients);
                parts.for_each(|(part, gradient)| _ = floats.learn_all(part, gradient));
                let [total, others @ ..] = &mut gradients;
                for other in others {
                    total.all().iter_mut().zip(other.all()).for_each(|(total, other)| *total += std::mem::take(other));
                }
                let rate = adam.step(floats.all(), total.all(), RATES[usize::from(start.is_some())], steps);
                floats
                    .all()
                    .iter_mut()
                    .for_each(|weight| *weight = (*weight * (1.0 - rate * DECAY)).clamp(-LARGEST, LARGEST));
                progress.advance(1);
            }
        }
        let details = Details { error: floats.learn_all(&held_out, &mut unused), error_of_material, ..details };
        Self { weights: floats.rounded().into(), header: Header::new(Method::Evaluation, games, &details) }
    }
}
