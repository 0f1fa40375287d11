//! The blend's network: from the features of each move, or of each result, to its probability.

use fastrand::Rng;
use fearless_simd::{Simd, dispatch};

use super::features::{FACTORS, FEATURES, Factors, Features};
use crate::{
    Result,
    nn::{
        Gradient, Layer, Matrix, Model, Parameters, Schedule, Trainer, Weights,
        layers::{cross_entropy, relu, relu_backward, softmax, sparse, sparse_backward},
        level,
        vector::{LANES, add_scaled, dot},
    },
};

/// The hidden units of a new blend.
const USUAL_UNITS: usize = 32;
const STEPS: usize = 1500;
const BATCH: usize = 512;
const PADDED: usize = FEATURES.len().next_multiple_of(LANES);

// The places of the layers. A move's score is intuition's, plus a weighted sum of its features, plus what hidden units
// make of those together.
/// One row, with each feature's weight.
pub(super) const DIRECT: usize = 0;
/// The same for how that weight changes with each factor.
pub(super) const SLOPES: usize = 1;
/// A row for each feature, then for each factor, then the output's.
pub(super) const HIDDEN: usize = 2;
const OUTPUT: usize = FEATURES.len() + FACTORS.len();

pub(super) fn layers(units: usize) -> [Layer; 3] {
    [
        Layer { l2: 4.0, ..Layer::dense("direct", 1, PADDED, 0.0) },
        Layer { l2: 40.0, ..Layer::dense("slopes", FACTORS.len() - 1, PADDED, 0.0) },
        Layer { l2: 15.0, ..Layer::dense("hidden", OUTPUT + 1, units, 0.1) },
    ]
}

/// Some options, and the one that came about.
pub(super) struct Choice {
    pub features: Vec<Features>,
    pub factors: Factors,
    pub chosen: usize,
}

/// Each feature's direct weight, under these factors.
pub(super) fn direct_weights(weights: &Parameters, factors: Factors) -> Features {
    let sloped = |at: usize| {
        factors[1..].iter().enumerate().map(|(row, factor)| weights[SLOPES].row(row)[at] * factor).sum::<f32>()
    };
    std::array::from_fn(|at| f32::from(at == 0) + weights[DIRECT].values()[at] + sloped(at))
}

pub(super) fn probabilities(weights: &Parameters, features: &[Features], factors: Factors) -> Vec<f32> {
    let mut reranker = Reranker::default();
    dispatch!(level(), simd => reranker.forward(simd, weights, features, factors));
    reranker.probabilities
}

#[derive(Default)]
struct Reranker {
    hidden: Vec<f32>,
    scores: Vec<f32>,
    probabilities: Vec<f32>,
    error: Matrix,
}

#[inline(always)]
fn inputs<'a>(features: &'a Features, factors: &'a Factors) -> impl Iterator<Item = (usize, f32)> + Clone {
    features.iter().chain(factors).copied().enumerate()
}

impl Reranker {
    #[inline(always)]
    fn forward<S: Simd>(&mut self, simd: S, weights: &Parameters, features: &[Features], factors: Factors) {
        let (direct, output) = (direct_weights(weights, factors), weights[HIDDEN].row(OUTPUT));
        self.scores.clear();
        self.hidden.clear();
        self.hidden.resize(features.len() * output.len(), 0.0);
        for (features, hidden) in features.iter().zip(self.hidden.chunks_exact_mut(output.len())) {
            sparse(simd, weights.rows(HIDDEN), inputs(features, &factors), hidden);
            relu(hidden);
            self.scores.push(
                direct.iter().zip(features).map(|(weight, value)| weight * value).sum::<f32>()
                    + dot(simd, hidden, output),
            );
        }
        softmax(&self.scores, &mut self.probabilities);
    }
}

impl Model for Reranker {
    type Example = Choice;

    #[inline(always)]
    fn backpropagate<S: Simd>(
        &mut self,
        simd: S,
        weights: &Parameters,
        example: &Choice,
        gradient: &mut Gradient,
        _: &mut Rng,
    ) -> f32 {
        self.forward(simd, weights, &example.features, example.factors);
        let loss = cross_entropy(&mut self.probabilities, |index| index == example.chosen);
        let (output, mut direct) = (weights[HIDDEN].row(OUTPUT), [0.0; PADDED]);
        let at_hidden = self.error.reshape(1, output.len());
        for ((features, hidden), &error) in
            example.features.iter().zip(self.hidden.chunks_exact(output.len())).zip(&self.probabilities)
        {
            direct.iter_mut().zip(features).for_each(|(sum, value)| *sum += error * value);
            add_scaled(simd, gradient.row(HIDDEN, OUTPUT), hidden, error);
            at_hidden.iter_mut().zip(output).for_each(|(own, weight)| *own = error * weight);
            relu_backward(at_hidden, hidden);
            sparse_backward(simd, (gradient, HIDDEN), inputs(features, &example.factors), at_hidden);
        }
        add_scaled(simd, gradient.row(DIRECT, 0), &direct, 1.0);
        sparse_backward(simd, (gradient, SLOPES), example.factors[1..].iter().copied().enumerate(), &direct);
        loss
    }
}

/// The weights under which the played moves are likeliest, starting from intuition alone.
pub(super) fn fit(examples: &[&Choice]) -> Result<Parameters> {
    let (layers, random, batch) = (layers(USUAL_UNITS), &mut Rng::with_seed(0), BATCH.min(examples.len()));
    let schedule = Schedule { examples: (STEPS * batch) as u64, batch, learning_rate: 0.02, weight_decay: 0.0 };
    let trainer = Trainer::<Reranker>::new(&layers, Parameters::random(&layers, random), schedule);
    let mut weights = trainer.fit(&mut examples.to_vec(), random, &())?;
    // A unit that nothing needs dwindles for ever, and subnormal numbers are slow.
    weights[HIDDEN].values_mut().iter_mut().filter(|weight| weight.abs() < 1e-6).for_each(|weight| *weight = 0.0);
    Ok(weights)
}

/// How often the played move comes first, in percent.
pub(super) fn top1(weights: &Parameters, examples: &[&Choice]) -> f64 {
    let is_hit = |example: &&&Choice| {
        let probabilities = probabilities(weights, &example.features, example.factors);
        probabilities.iter().filter(|&&other| other >= probabilities[example.chosen]).count() == 1
    };
    100.0 * examples.iter().filter(is_hit).count() as f64 / examples.len() as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    fn example(random: &mut Rng) -> Choice {
        let features = Vec::from_iter((0..4).map(|_| std::array::from_fn(|_| random.f32() - 0.5)));
        // Whoever plays here takes the move that has least of one feature.
        let played = (0..4).min_by(|&a, &b| f32::total_cmp(&features[a][5], &features[b][5])).unwrap();
        Choice { features, factors: std::array::from_fn(|at| 1.0 - at as f32 / 4.0), chosen: played }
    }

    #[test]
    fn each_layers_gradient_equals_finite_differences() {
        Trainer::<Reranker>::check_gradient(&layers(48), .., &example(&mut Rng::with_seed(1)));
    }

    #[test]
    fn it_learns_a_planted_rule() {
        let random = &mut Rng::with_seed(1);
        let examples = Vec::from_iter((0..1200).map(|_| example(random)));
        let examples = Vec::from_iter(&examples);
        let untrained = top1(&Parameters::zeros(&layers(16)), &examples[1000..]);
        assert!(untrained < 35.0 && top1(&fit(&examples[..1000]).unwrap(), &examples[1000..]) > 75.0);
    }
}
