//! The training loop, and its schedule.

use std::{borrow::Borrow, ops::Range};

use fastrand::Rng;
use fearless_simd::{Simd, dispatch};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    Gradient, Layer, Parameters, level,
    optimiser::{Step, update},
};
use crate::{Error, Progress, Result};

/// Each worker holds a gradient as large as the network. Beyond this many, adding those up outweighs their work.
const MAX_WORKERS: usize = 32;
/// Weights decay once in this many steps.
const DECAY_INTERVAL: u64 = 16;

/// How an example passes through a network. Each thread has one, which holds its buffers.
pub(crate) trait Model: Default + Send {
    type Example: Sync;
    /// Adam's epsilon, for gradients that are summed over a batch.
    const EPSILON: f32 = 1e-4;
    /// No weight grows beyond this.
    const CLIP: f32 = f32::MAX;

    /// Called when the weights have changed.
    fn prepare(&mut self, _weights: &Parameters) {}

    /// Returns an example's loss, and adds its gradient.
    fn backpropagate<S: Simd>(
        &mut self,
        simd: S,
        weights: &Parameters,
        example: &Self::Example,
        gradient: &mut Gradient,
        random: &mut Rng,
    ) -> f32;
}

/// The learning rate warms up briefly, and then falls in a straight line to nothing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Schedule {
    /// How many examples will be shown in all, repeats included.
    pub examples: u64,
    pub batch: usize,
    pub learning_rate: f32,
    /// How many times over a weight that nothing renews would shrink by a factor of e, at the highest rate.
    pub weight_decay: f32,
}

/// A network in training. The same examples, seeds and number of threads give the same weights.
pub(crate) struct Trainer<M> {
    layers: Vec<Layer>,
    schedule: Schedule,
    pub weights: Parameters,
    pub moments: [Parameters; 2],
    /// How many examples have been shown, and in how many steps.
    pub done: (u64, u64),
    /// Rows of sparse layers that are not trained.
    pub frozen: Vec<(usize, Range<usize>)>,
    /// A mean loss above this is not slow learning, but divergence.
    pub max_loss: f64,
    workers: Vec<(M, Gradient)>,
}

impl<M: Model> Trainer<M> {
    pub fn new(layers: &[Layer], weights: Parameters, schedule: Schedule) -> Self {
        Self {
            layers: layers.to_vec(),
            schedule,
            weights,
            moments: [(); 2].map(|()| Parameters::zeros(layers)),
            done: (0, 0),
            frozen: Vec::new(),
            max_loss: f64::INFINITY,
            workers: (0..rayon::current_num_threads().min(MAX_WORKERS))
                .map(|_| (M::default(), Gradient::new(layers)))
                .collect(),
        }
    }

    /// Goes through the examples again and again, until the schedule ends.
    pub fn fit<E: Borrow<M::Example> + Sync>(
        mut self,
        examples: &mut [E],
        random: &mut Rng,
        progress: &dyn Progress,
    ) -> Result<Parameters> {
        while self.done.0 < self.schedule.examples && !examples.is_empty() {
            self.train(examples, random, progress)?;
        }
        Ok(self.weights)
    }

    /// Goes through the examples once, in a random order.
    pub fn train<E: Borrow<M::Example> + Sync>(
        &mut self,
        examples: &mut [E],
        random: &mut Rng,
        progress: &dyn Progress,
    ) -> Result<()> {
        random.shuffle(examples);
        let even_batch = examples.len().div_ceil(examples.len().div_ceil(self.schedule.batch).max(1)).max(1);
        for batch in examples.chunks(even_batch) {
            let loss = self.backpropagate(batch, random.u64(..));
            // A small batch can be unlucky, so it is judged as if it were full.
            self.check(loss / batch.len().max(self.schedule.batch) as f64)?;
            let step = self.step(batch.len() as f32 / examples.len() as f32);
            let mut gradients = Vec::from_iter(self.workers.iter_mut().map(|(_, gradient)| gradient));
            for (layer, rows) in &self.frozen {
                gradients.iter_mut().for_each(|gradient| gradient.touched[*layer][rows.clone()].fill(false));
            }
            update(&self.layers, &mut self.weights, &mut self.moments, &mut gradients, step);
            self.done = (self.done.0 + batch.len() as u64, self.done.1 + 1);
            progress.advance(batch.len() as u64);
        }
        Ok(())
    }

    pub fn check(&self, loss: f64) -> Result<()> {
        let advice = "so nothing was written: lower the learning rate";
        if loss < self.max_loss {
            Ok(())
        } else {
            Err(Error::Invalid(format!("training diverged (loss {loss:.1}), {advice}")))
        }
    }

    /// Shares a batch among the workers, and returns its summed loss.
    fn backpropagate<E: Borrow<M::Example> + Sync>(&mut self, batch: &[E], seed: u64) -> f64 {
        let (weights, shares) = (&self.weights, batch.par_chunks(batch.len().div_ceil(self.workers.len())));
        let work = |(index, ((model, gradient), share)): (usize, (&mut (M, Gradient), &[E]))| {
            let (mut random, mut loss) = (Rng::with_seed(seed.wrapping_add(index as u64)), 0.0);
            model.prepare(weights);
            dispatch!(level(), simd => for example in share {
                loss += f64::from(model.backpropagate(simd, weights, example.borrow(), gradient, &mut random));
            });
            loss
        };
        Vec::from_par_iter(self.workers.par_iter_mut().zip(shares).enumerate().map(work)).iter().sum()
    }

    fn step(&self, share: f32) -> Step {
        let (Schedule { examples, batch, learning_rate, weight_decay }, (shown, step)) = (self.schedule, self.done);
        let steps = examples as f32 / batch as f32;
        let warm_up = ((step + 1) as f32 / (0.1 * steps).min(200.0)).min(1.0);
        let scale = warm_up * (1.0 - shown as f32 / examples as f32).max(0.0);
        let decays = step % DECAY_INTERVAL == DECAY_INTERVAL - 1;
        let decay = if decays { (scale * weight_decay * DECAY_INTERVAL as f32 / steps).min(0.1) } else { 0.0 };
        Step { rate: learning_rate * scale, decay, share, epsilon: M::EPSILON, clip: M::CLIP }
    }
}

#[cfg(test)]
impl<M: Model> Trainer<M> {
    /// Holds each layer's gradient against finite differences: along it, the loss must rise at its length.
    pub fn check_gradient(layers: &[Layer], checked: impl std::ops::RangeBounds<usize>, example: &M::Example) {
        let layers = Vec::from_iter(layers.iter().map(|&layer| Layer { initial: layer.initial.max(0.05), ..layer }));
        let weights = Parameters::random(&layers, &mut Rng::with_seed(3));
        let run = |weights: &Parameters| {
            let (mut model, mut gradient) = (M::default(), Gradient::new(&layers));
            model.prepare(weights);
            let loss = dispatch!(level(), simd => model.backpropagate(simd, weights, example, &mut gradient, &mut Rng::with_seed(1)));
            (loss, gradient.sums)
        };
        for (index, direction) in run(&weights).1.0.iter().enumerate().filter(|(index, _)| checked.contains(index)) {
            let length = direction.values().iter().map(|value| value * value).sum::<f32>().sqrt();
            let loss_at = |distance: f32| {
                let mut moved = weights.clone();
                let pairs = moved[index].values_mut().iter_mut().zip(direction.values());
                pairs.for_each(|(weight, part)| *weight += distance * part / length);
                run(&moved).0
            };
            let slope = (loss_at(0.002) - loss_at(-0.002)) / 0.004;
            assert!(
                length > 0.0 && (slope / length - 1.0).abs() < 0.03,
                "{}: {slope} against {length}",
                layers[index].name
            );
        }
    }
}
