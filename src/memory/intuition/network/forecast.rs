//! The forecast: the game's result and the time that this move will take.
//!
//! It reads what the network has made of the board and of the likely moves, but never changes that, since one result
//! is shared by all of a game's positions and would be learned by heart.

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::{Activations, CONDITIONS, FORECAST, FORECAST_MIX, FORECAST_OUT, first_condition};
use crate::{
    advisor::ThinkingTime,
    memory::intuition::chunks::{ChunkId, Layout},
    nn::{
        Gradient, Matrix, Parameters, Weights,
        layers::{cross_entropy, softmax, sparse, sparse_backward},
        vector::{add_scaled, dot, list_active},
    },
};

pub(super) const UNITS: usize = 64;
/// The outputs start with a win, a draw and a loss, and go on with each span of time.
pub(super) const OUTPUTS: usize = 32;
const PARTS: [std::ops::Range<usize>; 2] = [0..3, 3..3 + ThinkingTime::SPANS];

/// One position's way through the forecast's layers. Its buffers are reused.
#[derive(Default)]
pub struct Forecast {
    /// The inputs of each layer, as rows and values.
    inputs: [Vec<(usize, f32)>; 4],
    /// The last units of the close moves, weighted by their probabilities.
    pooled: Matrix,
    /// The chances of each result, and of each span of time.
    pub chances: [Vec<f32>; 2],
}

impl Forecast {
    #[inline(always)]
    pub fn run<S: Simd>(
        &mut self,
        simd: S,
        weights: &impl Weights,
        (ids, layout): (&[ChunkId], &Layout),
        pass: &Activations,
        probabilities: &[f32],
    ) {
        let row = |place: usize| (ids[place].index() - first_condition(), 1.0);
        self.inputs[0].clear();
        self.inputs[0].extend(layout.conditions.iter().cloned().flatten().map(row));
        forward(simd, weights, self, pass, probabilities);
    }

    /// Returns `weight` times the log loss of the result and the span of time, each if known, and adds its gradient.
    #[inline(always)]
    pub fn learn<S: Simd>(
        &mut self,
        simd: S,
        weights: &Parameters,
        (truths, weight): ([Option<usize>; 2], f32),
        gradient: &mut Gradient,
    ) -> f32 {
        let (mut loss, mut at_out) = (0.0, [0.0; OUTPUTS]);
        for ((chances, part), truth) in self.chances.iter_mut().zip(PARTS).zip(truths) {
            let Some(truth) = truth else { continue };
            loss += weight * cross_entropy(chances, |index| index == truth);
            at_out[part].iter_mut().zip(chances).for_each(|(out, error)| *out = weight * *error);
        }
        backward(simd, weights, &self.inputs, &at_out, gradient);
        loss
    }
}

#[simd]
fn forward<S: Simd, W: Weights>(simd: S, weights: &W, at: &mut Forecast, pass: &Activations, probabilities: &[f32]) {
    let ([conditions, seen, first_active, second_active], board) = (&mut at.inputs, &pass.active_units[1]);
    let pooled = at.pooled.reshape(1, pass.last.width());
    pooled.fill(0.0);
    for (row, &probability) in probabilities.iter().enumerate() {
        add_scaled(simd, pooled, pass.last.row(row), probability);
    }
    seen.clone_from(board);
    // The board's first input is its bias, which has the last of its rows.
    seen.extend((board[0].0 + 1..).zip(pooled.iter().copied()));
    let (mut first, mut second, mut out) = ([0.0; UNITS], [0.0; UNITS], [0.0; OUTPUTS]);
    sparse(simd, weights.rows(CONDITIONS), conditions.iter().copied(), &mut first);
    sparse(simd, weights.rows(FORECAST), seen.iter().copied(), &mut first);
    list_active(simd, &first, first_active);
    sparse(simd, weights.rows(FORECAST_MIX), first_active.iter().copied(), &mut second);
    list_active(simd, &second, second_active);
    sparse(simd, weights.rows(FORECAST_OUT), second_active.iter().copied(), &mut out);
    at.chances.iter_mut().zip(PARTS).for_each(|(chances, part)| softmax(&out[part], chances));
}

#[simd]
fn backward<S: Simd>(
    simd: S,
    weights: &Parameters,
    inputs: &[Vec<(usize, f32)>; 4],
    at_out: &[f32],
    gradient: &mut Gradient,
) {
    let (mut at_first, mut at_second) = ([0.0; UNITS], [0.0; UNITS]);
    for &(unit, _) in &inputs[3][1..] {
        at_second[unit] = dot(simd, weights[FORECAST_OUT].row(unit), at_out);
    }
    for &(unit, _) in &inputs[2][1..] {
        at_first[unit] = dot(simd, weights[FORECAST_MIX].row(unit), &at_second);
    }
    let errors: [&[f32]; 4] = [&at_first, &at_first, &at_second, at_out];
    for ((layer, inputs), error) in (CONDITIONS..).zip(inputs).zip(errors) {
        sparse_backward(simd, (gradient, layer), inputs.iter().copied(), error);
    }
}
