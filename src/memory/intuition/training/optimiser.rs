//! Adam, applied only to the rows that a batch touched.

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use crate::{
    memory::intuition::network::{Gradient, Layer, Network},
    vector::adam_direction,
};

/// The layers that every position passes through learn at this share of the rate.
const DENSE_SHARE: f32 = 0.2;
/// Gradients below this are not scaled up, so that a rare chunk does not leap on the strength of one faint move.
const FLOOR: f32 = 0.01;
/// How many weights one task updates.
const STRIPE: usize = 48 << 10;

/// The running mean and mean square of each weight's gradient.
pub(super) struct Optimiser {
    pub mean: Network,
    pub square: Network,
}

/// How far one step goes.
#[derive(Clone, Copy)]
pub(super) struct Pace {
    pub rate: f32,
    /// The share by which every weight shrinks, used or not. Doing that is slow, so most steps leave it at 0.
    pub decay: f32,
}

impl Optimiser {
    pub fn new() -> Self {
        Self { mean: Network::zeros(), square: Network::zeros() }
    }

    /// Moves the weights against the sum of `gradients`, and clears those.
    pub fn step(&mut self, network: &mut Network, gradients: &mut [&mut Gradient], pace: Pace, level: Level) {
        let mut parts: Vec<_> =
            gradients.iter_mut().map(|gradient| (gradient.sums.0.iter_mut(), gradient.touched.iter_mut())).collect();
        let mut stripes = Vec::new();
        let tables = network.0.iter_mut().zip(&mut self.mean.0).zip(&mut self.square.0);
        for (layer, ((weights, mean), square)) in Layer::ALL.into_iter().zip(tables) {
            let width = weights.width();
            let share = if layer.is_sparse() { 1.0 } else { DENSE_SHARE };
            let pace = Pace { rate: share * pace.rate, decay: share * pace.decay };
            let mut sums: Vec<_> = parts
                .iter_mut()
                .filter_map(|(sums, touched)| sums.next().zip(touched.next()))
                .map(|(sums, touched)| sums.values_mut().chunks_mut(STRIPE).zip(touched.chunks_mut(STRIPE / width)))
                .collect();
            let [weights, mean, square] = [weights, mean, square].map(|table| table.values_mut().chunks_mut(STRIPE));
            for ((weights, mean), square) in weights.zip(mean).zip(square) {
                let sums = sums.iter_mut().filter_map(Iterator::next).collect();
                stripes.push(Stripe { weights, mean, square, sums, width, pace, always: !layer.is_sparse() });
            }
        }
        stripes.into_par_iter().with_max_len(1).for_each(|stripe| dispatch!(level, _simd => stripe.update()));
    }
}

/// The same rows of every table that an update reads or writes.
struct Stripe<'a> {
    weights: &'a mut [f32],
    mean: &'a mut [f32],
    square: &'a mut [f32],
    sums: Vec<(&'a mut [f32], &'a mut [bool])>,
    width: usize,
    pace: Pace,
    always: bool,
}

impl Stripe<'_> {
    #[inline(always)]
    fn update(mut self) {
        let Pace { rate, decay } = self.pace;
        if decay > 0.0 {
            // Weights that nothing renews are cut off before they become subnormal numbers.
            self.weights
                .iter_mut()
                .for_each(|weight| *weight = if weight.abs() > 1e-12 { *weight * (1.0 - decay) } else { 0.0 });
        }
        let mut total = vec![0.0; self.width];
        for row in 0..self.weights.len() / self.width {
            let (span, mut touched) = (row * self.width..(row + 1) * self.width, false);
            for (sums, marks) in &mut self.sums {
                if std::mem::take(&mut marks[row]) || self.always {
                    touched = true;
                    for (total, sum) in total.iter_mut().zip(&mut sums[span.clone()]) {
                        *total += std::mem::take(sum);
                    }
                }
            }
            if !touched {
                continue;
            }
            let moments = self.mean[span.clone()].iter_mut().zip(&mut self.square[span.clone()]);
            for ((weight, (mean, square)), gradient) in self.weights[span].iter_mut().zip(moments).zip(&mut total) {
                *weight -= rate * adam_direction(mean, square, std::mem::take(gradient), FLOOR);
            }
        }
    }
}
