//! AdamW, applied only to the rows that a batch touched.

use fearless_simd::dispatch;
use rayon::prelude::*;

use super::{Gradient, Layer, Parameters, level};

const BETA_1: f32 = 0.9;
const BETA_2: f32 = 0.99;
/// About how many weights one task updates.
const STRIPE: usize = 48 << 10;

/// How far one step goes.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub rate: f32,
    /// The share by which every weight shrinks, used or not. Doing that is slow, so most steps leave it at 0.
    pub decay: f32,
    /// The batch's share of all examples, and so of each layer's L2 regularisation.
    pub share: f32,
    /// Gradients below this are not scaled up.
    pub epsilon: f32,
    /// No weight grows beyond this.
    pub clip: f32,
}

/// Moves the weights against the sum of `gradients`, and clears those. `moments` are the running mean and mean square.
pub(super) fn update(
    layers: &[Layer],
    weights: &mut Parameters,
    moments: &mut [Parameters; 2],
    gradients: &mut [&mut Gradient],
    step: Step,
) {
    let mut parts =
        Vec::from_iter(gradients.iter_mut().map(|gradient| gradient.sums.0.iter_mut().zip(&mut gradient.touched)));
    let ([mean, square], mut stripes) = (moments, Vec::new());
    for (layer, ((weights, mean), square)) in
        layers.iter().zip(weights.0.iter_mut().zip(&mut mean.0).zip(&mut square.0))
    {
        let rows = STRIPE.div_ceil(layer.width);
        let own = parts.iter_mut().filter_map(Iterator::next);
        let mut sums = Vec::from_iter(
            own.map(|(sums, touched)| sums.values_mut().chunks_mut(rows * layer.width).zip(touched.chunks_mut(rows))),
        );
        let [weights, mean, square] =
            [weights, mean, square].map(|matrix| matrix.values_mut().chunks_mut(rows * layer.width));
        for ((weights, mean), square) in weights.zip(mean).zip(square) {
            stripes.push(Stripe {
                layer,
                weights,
                mean,
                square,
                sums: sums.iter_mut().filter_map(Iterator::next).collect(),
            });
        }
    }
    stripes.into_par_iter().with_max_len(1).for_each(|stripe| dispatch!(level(), _simd => stripe.update(step)));
}

/// The same rows of every matrix that an update reads or writes.
struct Stripe<'a> {
    layer: &'a Layer,
    weights: &'a mut [f32],
    mean: &'a mut [f32],
    square: &'a mut [f32],
    sums: Vec<(&'a mut [f32], &'a mut [bool])>,
}

impl Stripe<'_> {
    #[inline(always)]
    fn update(mut self, Step { rate, decay, share, epsilon, clip }: Step) {
        let (width, rate, decay, l2) =
            (self.layer.width, self.layer.rate * rate, self.layer.rate * decay, self.layer.l2 * share);
        if decay > 0.0 {
            // Weights that nothing renews are cut off before they become subnormal numbers, which are slow.
            self.weights
                .iter_mut()
                .for_each(|weight| *weight = if weight.abs() > 1e-12 { *weight * (1.0 - decay) } else { 0.0 });
        }
        let mut total = vec![0.0; width];
        for row in 0..self.weights.len() / width {
            let (span, mut touched) = (row * width..(row + 1) * width, false);
            for (sums, marks) in &mut self.sums {
                if std::mem::take(&mut marks[row]) || !self.layer.is_sparse {
                    touched = true;
                    total
                        .iter_mut()
                        .zip(&mut sums[span.clone()])
                        .for_each(|(total, sum)| *total += std::mem::take(sum));
                }
            }
            if !touched {
                continue;
            }
            let moments = self.mean[span.clone()].iter_mut().zip(&mut self.square[span.clone()]);
            for ((weight, (mean, square)), gradient) in self.weights[span].iter_mut().zip(moments).zip(&mut total) {
                // The tiny term keeps the moments of an idle unit from becoming subnormal too.
                let gradient = std::mem::take(gradient) + l2 * *weight + 1e-15;
                *mean = BETA_1 * *mean + (1.0 - BETA_1) * gradient;
                *square = BETA_2 * *square + (1.0 - BETA_2) * gradient * gradient;
                *weight = (*weight - rate * (*mean / (square.sqrt() + epsilon))).clamp(-clip, clip);
            }
        }
    }
}
