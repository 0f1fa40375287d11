//! Fitting the network to scored positions.

use fastrand::Rng;
use fearless_simd::{Simd, dispatch};
use shakmaty::{Chess, Color, Position};

use super::{
    BIAS, Details, Evaluation, OFFSETS, OUTPUT, PAWN, PIECES, Perspective, SCALE, UNITS, USUAL_WIDTH, bucket_of, layers,
};
use crate::{
    Progress, Result,
    nn::{
        Gradient, Matrix, Model, Parameters, Schedule, Trainer, Weights,
        layers::{screlu, screlu_backward, sparse, sparse_backward},
        vector::{add_scaled, dot},
    },
    perception::{Planes, material},
    store::{Header, Method},
};

const BATCH: usize = 8192;
/// What stands for 1 in each layer's integers.
const QUANTISATION: [i32; 4] = [UNITS[0], UNITS[0], UNITS[1], SCALE];
/// From scratch, and from the built-in evaluation.
const RATES: [f32; 2] = [0.002, 0.0003];
const DECAY: f32 = 0.02;
/// Errors count on a logistic curve of this many centipawns, so that they matter little once a game is decided.
const SPREAD: f32 = 220.0;
/// One position in this many is held out.
const HELD_OUT: usize = 100;
/// The weight of the cross-entropy in the loss. Without it, a position that is badly misjudged would teach nothing.
const CROSS_ENTROPY: f32 = 0.02;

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
    /// The inputs of the mover's accumulator, or with `order` 1 of the other side's.
    #[inline(always)]
    fn features(&self, order: usize) -> impl Iterator<Item = (usize, f32)> + Clone {
        let (planes, perspective) = (self.planes, Perspective::of(self.planes, self.mover ^ (order == 1)));
        planes.occupied().into_iter().map(move |square| (perspective.row(planes, square), 1.0))
    }

    pub fn new(position: &Chess, centipawns: i32) -> Self {
        let (board, mover) = (position.board(), position.turn());
        let material = (PAWN * material(board, mover)) as i16;
        Self { planes: Planes::of(board), mover, material, expected: logistic(centipawns as f32) }
    }
}

/// The squared error in expected score, with a little cross-entropy.
#[derive(Default)]
struct ValueLoss {
    /// Each side's accumulator, its SCReLU, and then an error.
    buffers: Matrix,
    /// The inputs of each accumulator.
    features: [Vec<(usize, f32)>; 2],
}

impl ValueLoss {
    /// The expected score.
    #[inline(always)]
    fn forward<S: Simd>(&mut self, simd: S, weights: &Parameters, sample: &Sample) -> f32 {
        let (bucket, width) = (bucket_of(sample.planes), weights[BIAS].width());
        let (mut output, buffers) = (weights[OFFSETS].values()[bucket], self.buffers.reshape(5, width));
        for (order, buffers) in buffers.chunks_exact_mut(2 * width).take(2).enumerate() {
            let (accumulator, active) = buffers.split_at_mut(width);
            accumulator.copy_from_slice(weights[BIAS].values());
            self.features[order].clear();
            self.features[order].extend(sample.features(order));
            sparse(simd, weights.rows(PIECES), self.features[order].iter().copied(), accumulator);
            screlu(accumulator, active);
            output += dot(simd, active, weights[OUTPUT].row(2 * bucket + order));
        }
        logistic(output * SCALE as f32 + f32::from(sample.material))
    }

    fn root_mean_square(weights: &Parameters, samples: &[Sample]) -> f64 {
        let (mut model, mut squares) = (Self::default(), 0.0);
        dispatch!(crate::nn::level(), simd => for sample in samples {
            squares += f64::from(model.forward(simd, weights, sample) - sample.expected).powi(2);
        });
        (squares / samples.len() as f64).sqrt()
    }
}

impl Model for ValueLoss {
    type Example = Sample;
    /// The largest weight whose product with an activation fits in 16 bits.
    const CLIP: f32 = 1.98;

    #[inline(always)]
    fn backpropagate<S: Simd>(
        &mut self,
        simd: S,
        weights: &Parameters,
        sample: &Sample,
        gradient: &mut Gradient,
        _: &mut Rng,
    ) -> f32 {
        let (predicted, expected, bucket) =
            (self.forward(simd, weights, sample), sample.expected, bucket_of(sample.planes));
        let slope = (predicted - expected) * (predicted * (1.0 - predicted) + CROSS_ENTROPY);
        gradient.row(OFFSETS, 0)[bucket] += slope;
        let width = self.buffers.width();
        let (buffers, error) = self.buffers.values_mut().split_at_mut(4 * width);
        for (order, buffers) in buffers.chunks_exact(2 * width).enumerate() {
            add_scaled(simd, gradient.row(OUTPUT, 2 * bucket + order), &buffers[width..], slope);
            error
                .iter_mut()
                .zip(weights[OUTPUT].row(2 * bucket + order))
                .for_each(|(error, weight)| *error = slope * weight);
            screlu_backward(error, buffers);
            add_scaled(simd, gradient.row(BIAS, 0), error, 1.0);
            sparse_backward(simd, (gradient, PIECES), self.features[order].iter().copied(), error);
        }
        // Only the check of the gradient needs the logarithms, which are slow.
        let surprise =
            if cfg!(test) { -expected * predicted.ln() - (1.0 - expected) * (1.0 - predicted).ln() } else { 0.0 };
        (0.5 * (predicted - expected).powi(2) + CROSS_ENTROPY * surprise) * SPREAD / SCALE as f32
    }
}

impl Evaluation {
    /// Learns from samples in the order of their games, so that the last can be held out. From scratch, it may be
    /// given a width.
    pub(crate) fn fit(
        mut samples: Vec<Sample>,
        games: u64,
        details: Details,
        (start, width): (Option<&Self>, Option<usize>),
        progress: &dyn Progress,
    ) -> Result<Self> {
        let held_out = samples.split_off(samples.len() - samples.len().div_ceil(HELD_OUT));
        let layers = layers(start.map(|start| start.weights[PIECES].width()).or(width).unwrap_or(USUAL_WIDTH))?;
        let (error_of_material, mut random) =
            (ValueLoss::root_mean_square(&Parameters::zeros(&layers), &held_out), Rng::with_seed(0));
        let mut weights = Parameters::random(&layers, &mut random);
        weights[BIAS].values_mut().fill(0.2);
        for ((floats, numbers), unit) in
            weights.0.iter_mut().zip(start.iter().flat_map(|start| &*start.weights)).zip(QUANTISATION)
        {
            floats
                .values_mut()
                .iter_mut()
                .zip(numbers.values())
                .for_each(|(float, &number)| *float = f32::from(number) / unit as f32);
        }
        let (examples, learning_rate) =
            (u64::from(details.epochs) * samples.len() as u64, RATES[usize::from(start.is_some())]);
        let weight_decay = DECAY * learning_rate * examples as f32 / BATCH as f32;
        progress.start("Learning the evaluation", Some(examples));
        let trainer = Trainer::<ValueLoss>::new(
            &layers,
            weights,
            Schedule { examples, batch: BATCH, learning_rate, weight_decay },
        );
        let weights = trainer.fit(&mut samples, &mut random, progress)?;
        let rounded = std::array::from_fn(|layer| {
            let mut numbers = Matrix::zeros(layers[layer].rows, layers[layer].width);
            let pairs = numbers.values_mut().iter_mut().zip(weights[layer].values());
            pairs.for_each(|(number, float)| *number = (float * QUANTISATION[layer] as f32).round() as i16);
            numbers
        });
        let details = Details { error: ValueLoss::root_mean_square(&weights, &held_out), error_of_material, ..details };
        Ok(Self { weights: rounded.into(), header: Header::new(Method::Evaluation, games, &details) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_layers_gradient_equals_finite_differences() {
        let position = crate::games::parse_position("e4 d5 exd5 Nf6").unwrap().end();
        Trainer::<ValueLoss>::check_gradient(&layers(192).unwrap(), .., &Sample::new(&position, -500));
    }
}
