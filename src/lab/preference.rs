//! Fitting weights so that the right one of several options scores highest.

use std::f32::consts::LN_2;

use fastrand::Rng;
use fearless_simd::Simd;

use crate::{
    Result,
    nn::{
        Gradient, Layer, Model, Parameters, Schedule, Trainer,
        layers::{cross_entropy, softmax},
    },
};

const EPOCHS: usize = 300;

/// Whether it is right, and how much it has of which features.
pub(super) type Alternative = (bool, Vec<(usize, f32)>);

/// A linear model with a softmax over the options, whose weights are in bits.
#[derive(Default)]
struct Preference {
    scores: Vec<f32>,
    errors: Vec<f32>,
}

impl Preference {
    /// How many bits it takes to name a right option.
    fn bits(&mut self, options: &[Alternative], weights: &[f32]) -> f32 {
        let score =
            |(_, features): &Alternative| LN_2 * features.iter().map(|&(at, amount)| weights[at] * amount).sum::<f32>();
        self.scores.clear();
        self.scores.extend(options.iter().map(score));
        softmax(&self.scores, &mut self.errors);
        cross_entropy(&mut self.errors, |index| options[index].0) / LN_2
    }
}

impl Model for Preference {
    type Example = Vec<Alternative>;

    fn backpropagate<S: Simd>(
        &mut self,
        _: S,
        weights: &Parameters,
        options: &Self::Example,
        gradient: &mut Gradient,
        _: &mut Rng,
    ) -> f32 {
        let (loss, sums) = (self.bits(options, weights[0].values()), gradient.row(0, 0));
        for (error, (_, features)) in self.errors.iter().zip(options) {
            features.iter().for_each(|&(at, amount)| sums[at] += error * amount);
        }
        loss
    }
}

/// The mean number of bits that it takes to name a right option.
pub(super) fn bits(examples: &[Vec<Alternative>], weights: &[f32]) -> f64 {
    let mut model = Preference::default();
    examples.iter().map(|options| f64::from(model.bits(options, weights))).sum::<f64>() / examples.len() as f64
}

/// The weights, in bits and to two decimals, under which the right options are likeliest.
pub(super) fn fit(examples: &[Vec<Alternative>], features: usize) -> Result<Vec<f32>> {
    let (layers, batch) = ([Layer { l2: 1.0, ..Layer::dense("weights", 1, features, 0.0) }], examples.len().max(1));
    let schedule = Schedule { examples: (EPOCHS * batch) as u64, batch, learning_rate: 0.15, weight_decay: 0.0 };
    let trainer = Trainer::<Preference>::new(&layers, Parameters::zeros(&layers), schedule);
    let weights = trainer.fit(&mut Vec::from_iter(examples), &mut Rng::with_seed(0), &())?;
    Ok(weights[0].values().iter().map(|weight| (100.0 * weight).round() / 100.0 + 0.0).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn four_to_one_is_worth_two_bits() {
        let example = |first_wins: bool| vec![(first_wins, vec![(0, 1.0)]), (!first_wins, vec![])];
        let examples = Vec::from_iter((0..5000).map(|number| example(number % 5 > 0)));
        assert!((fit(&examples, 1).unwrap()[0] - 2.0).abs() < 0.03);
        Trainer::<Preference>::check_gradient(&[Layer::dense("weights", 1, 1, 1.0)], .., &examples[0]);
    }
}
