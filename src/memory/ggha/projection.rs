//! The directions in which inputs vary most, for drawing them: by PCA, and by the generalised Hebbian algorithm.

use super::Input;

const ITERATIONS: usize = 100;
/// The Hebbian network sees at least this many inputs, by going over them again.
const PRESENTATIONS: usize = 60_000;

fn dense(input: &impl Input, length: usize) -> Vec<f32> {
    let mut values = vec![0.0; length];
    input.for_each(|place, value| values[place] = value);
    values
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn add_scaled(sum: &mut [f32], other: &[f32], scale: f32) {
    sum.iter_mut().zip(other).for_each(|(sum, other)| *sum += scale * other);
}

/// Axes of length 1 through the inputs' mean, the one with the most variance first.
#[derive(Clone, Debug)]
pub struct Projection {
    mean: Vec<f32>,
    /// The axes.
    pub axes: Vec<Vec<f32>>,
}

impl Projection {
    fn random(inputs: &[impl Input], length: usize, axes: usize, random: &mut fastrand::Rng) -> Self {
        let mut mean = vec![0.0; length];
        inputs.iter().for_each(|input| input.for_each(|place, value| mean[place] += value / inputs.len() as f32));
        let axis = |_| (0..length).map(|_| (random.f32() - 0.5) / (length as f32).sqrt()).collect();
        Self { mean, axes: (0..axes).map(axis).collect() }
    }

    /// The covariance's first eigenvectors, by power iteration.
    pub fn by_pca(inputs: &[impl Input], length: usize, axes: usize, seed: u64) -> Self {
        let mut projection = Self::random(inputs, length, axes, &mut fastrand::Rng::with_seed(seed));
        for number in 0..axes {
            for _ in 0..ITERATIONS {
                let (axis, mut next) = (&projection.axes[number], vec![0.0; length]);
                let offset = dot(axis, &projection.mean);
                // These distances add up to 0, so the mean need not be taken off each input.
                for input in inputs {
                    let mut distance = -offset;
                    input.for_each(|place, value| distance += value * axis[place]);
                    input.for_each(|place, value| next[place] += value * distance);
                }
                for earlier in &projection.axes[..number] {
                    let share = dot(&next, earlier);
                    add_scaled(&mut next, earlier, -share);
                }
                let size = dot(&next, &next).sqrt().max(f32::MIN_POSITIVE);
                projection.axes[number] = next.into_iter().map(|value| value / size).collect();
            }
        }
        projection
    }

    /// The same by Sanger's rule, one input at a time and with no covariance.
    pub fn by_gha(inputs: &[impl Input], length: usize, axes: usize, seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut projection = Self::random(inputs, length, axes, &mut random);
        let (presentations, mut largest) = (PRESENTATIONS.max(inputs.len()), f32::MIN_POSITIVE);
        for step in 0..presentations {
            let Some(input) = random.choice(inputs) else { break };
            let mut left = dense(input, length);
            add_scaled(&mut left, &projection.mean, -1.0);
            largest = largest.max(dot(&left, &left));
            let rate = 0.1 / largest * (1.0 - step as f32 / presentations as f32).powi(2);
            let outputs = Vec::from_iter(projection.axes.iter().map(|axis| dot(axis, &left)));
            for (axis, output) in projection.axes.iter_mut().zip(outputs) {
                add_scaled(&mut left, axis, -output);
                add_scaled(axis, &left, rate * output);
            }
        }
        projection
    }

    /// Where a vector lies on each axis.
    pub fn place(&self, input: &impl Input) -> Vec<f32> {
        let values = dense(input, self.mean.len());
        self.axes.iter().map(|axis| dot(axis, &values) - dot(axis, &self.mean)).collect()
    }

    /// How nearly each axis is the other's: the size of the cosine between them.
    pub fn agreement(&self, other: &Self) -> Vec<f32> {
        self.axes.iter().zip(&other.axes).map(|(a, b)| dot(a, b).abs() / (dot(a, a) * dot(b, b)).sqrt()).collect()
    }
}
