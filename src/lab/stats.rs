//! Intervals and correlations.

use serde::{Deserialize, Serialize};
#[cfg(feature = "cli")]
use statrs::statistics::{Data, OrderStatistics, RankTieBreaker, Statistics};

/// Standard errors on each side of a 95% interval.
const Z: f64 = 1.959_964;

/// Wilson's 95% interval for a share, in percent.
pub(super) fn wilson(hits: f64, trials: f64) -> [f64; 2] {
    let (centre, whole) = (hits + Z * Z / 2.0, trials + Z * Z);
    let spread = Z * (hits * (trials - hits) / trials + Z * Z / 4.0).sqrt();
    [centre - spread, centre + spread].map(|end| (100.0 * end / whole).clamp(0.0, 100.0))
}

/// To the nearest 2^-30. Such numbers add up exactly, so that sums below 8 million do not depend on their order.
pub(super) fn coarse(value: f64) -> f64 {
    const UNITS: f64 = (1 << 30) as f64;
    (value * UNITS).round() / UNITS
}

/// Enough of a sample to give its mean and that mean's interval.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Mean {
    count: f64,
    sum: f64,
    squares: f64,
}

impl Mean {
    pub fn add(&mut self, value: f64) {
        *self = Self {
            count: self.count + 1.0,
            sum: self.sum + coarse(value),
            squares: self.squares + coarse(value * value),
        };
    }

    pub fn merge(&mut self, other: Self) {
        *self =
            Self { count: self.count + other.count, sum: self.sum + other.sum, squares: self.squares + other.squares };
    }

    pub fn value(self) -> f64 {
        self.sum / self.count
    }

    #[cfg(feature = "cli")]
    pub fn count(self) -> f64 {
        self.count
    }

    pub fn deviation(self) -> f64 {
        ((self.squares - self.sum * self.value()).max(0.0) / (self.count - 1.0).max(1.0)).sqrt()
    }

    pub fn interval(self) -> [f64; 2] {
        [-Z, Z].map(|errors| self.value() + errors * self.deviation() / self.count.sqrt())
    }

    /// Its value, and the ends of its interval.
    #[cfg(feature = "cli")]
    pub fn with_interval(self) -> [f64; 3] {
        [self.value(), self.interval()[0], self.interval()[1]]
    }

    /// Cohen's d against another sample, and the ends of its interval.
    #[cfg(feature = "cli")]
    pub fn effect_against(self, other: Self) -> [f64; 3] {
        let spread = |sample: Self| (sample.count - 1.0) * sample.deviation().powi(2);
        let both = self.count + other.count;
        let effect = (self.value() - other.value()) / ((spread(self) + spread(other)) / (both - 2.0)).sqrt();
        let error = (1.0 / self.count + 1.0 / other.count + effect * effect / (2.0 * both)).sqrt();
        [0.0, -Z, Z].map(|errors| effect + errors * error)
    }
}

impl FromIterator<f64> for Mean {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        let mut mean = Self::default();
        values.into_iter().for_each(|value| mean.add(value));
        mean
    }
}

/// Pearson's correlation.
#[cfg(feature = "cli")]
pub(super) fn correlation(pairs: &[(f64, f64)]) -> f64 {
    let (a, b): (Vec<f64>, Vec<f64>) = pairs.iter().copied().unzip();
    (&a).covariance(&b) / ((&a).std_dev() * (&b).std_dev())
}

/// Spearman's correlation.
#[cfg(feature = "cli")]
pub(super) fn rank_correlation(pairs: &[(f64, f64)]) -> f64 {
    let (a, b): (Vec<f64>, Vec<f64>) = pairs.iter().copied().unzip();
    let [a, b] = [a, b].map(|values| Data::new(values).ranks(RankTieBreaker::Average));
    correlation(&a.into_iter().zip(b).collect::<Vec<_>>())
}

/// The chance that one of `higher` is above one of `lower`, where a tie is half, and DeLong's interval for it.
#[cfg(feature = "cli")]
pub(super) fn area_under_curve(higher: &[f64], lower: &[f64]) -> [f64; 3] {
    let beats = |a: f64, b: f64| f64::from(a > b) + f64::from(a == b) / 2.0;
    let above = Mean::from_iter(higher.iter().map(|&a| Mean::from_iter(lower.iter().map(|&b| beats(a, b))).value()));
    let below = Mean::from_iter(lower.iter().map(|&b| Mean::from_iter(higher.iter().map(|&a| beats(a, b))).value()));
    let error = [above, below].map(|shares| shares.deviation().powi(2) / shares.count).iter().sum::<f64>().sqrt();
    [0.0, -Z, Z].map(|errors| above.value() + errors * error)
}

#[cfg(feature = "cli")]
pub(super) fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    Data::new(values.into_iter().collect::<Vec<_>>()).median()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wilson_matches_the_textbook_example() {
        // Newcombe (1998), 81 of 263.
        let [low, high] = wilson(81.0, 263.0);
        assert!((low - 25.53).abs() < 0.01 && (high - 36.62).abs() < 0.01);
    }

    #[test]
    fn rank_correlation_sees_order_and_not_distance() {
        let pairs = [(1.0, 1.0), (2.0, 10.0), (3.0, 1000.0), (4.0, 100.0)];
        assert!((rank_correlation(&pairs) - 0.8).abs() < 1e-12);
        assert!(correlation(&pairs) < 0.4);
    }
}
