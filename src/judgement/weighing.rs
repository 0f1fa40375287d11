//! The blend's arithmetic: from signs to probabilities, and from played moves to weights.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Simd, dispatch};
use shakmaty::{Chess, Move};

use super::{
    Calculation,
    evidence::{FACTORS, Factors, SIGNS, Signs},
};
use crate::vector::{Adam, add_scaled, dot, level, mask, rectify, softmax};

pub(super) const UNITS: usize = 32;
const OUTPUT: usize = SIGNS.len() + FACTORS.len();
const STEPS: usize = 1500;
const BATCH: usize = 512;
const RATE: f32 = 0.02;
/// How firmly weights are drawn to where they start, as a number of positions: direct ones, their slopes, hidden ones.
const PRIORS: [f32; 3] = [4.0, 40.0, 15.0];

type Units = [f32; UNITS];

/// A move's score is a weighted sum of its signs, plus what a layer of hidden units makes of them together.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Weights {
    pub direct: [Factors; SIGNS.len()],
    /// A row for each sign, then for each factor, then the output's.
    pub hidden: [Units; OUTPUT + 1],
}

/// A position that was calculated, and the move that was played in it.
pub(crate) struct Lesson {
    signs: Vec<Signs>,
    factors: Factors,
    played: usize,
}

impl Lesson {
    pub fn new(calculation: &Calculation, position: &Chess, rating: u16, played: Move) -> Option<Self> {
        Some(Self {
            played: calculation.intuition.iter().position(|candidate| candidate.step == played)?,
            signs: calculation.signs(position),
            factors: calculation.factors(rating),
        })
    }
}

fn weighted(weights: &[f32], values: &[f32]) -> f32 {
    weights.iter().zip(values).map(|(weight, value)| weight * value).sum()
}

impl Weights {
    /// Those under which the search counts for nothing.
    pub fn of_intuition() -> Self {
        let mut weights = Self::zeroed();
        weights.direct[0][0] = 1.0;
        weights
    }

    pub fn direct_at(&self, factors: Factors) -> Signs {
        self.direct.map(|weights| weighted(&weights, &factors))
    }

    pub fn probabilities(&self, signs: &[Signs], factors: Factors) -> Vec<f32> {
        dispatch!(level(), simd => self.weigh(simd, signs, factors).0)
    }

    /// Each move's probability, and its hidden units.
    #[inline(always)]
    fn weigh<S: Simd>(&self, simd: S, signs: &[Signs], factors: Factors) -> (Vec<f32>, Vec<Units>) {
        let (direct, mut base) = (self.direct_at(factors), [0.0; UNITS]);
        for (row, factor) in self.hidden[SIGNS.len()..].iter().zip(factors) {
            add_scaled(simd, &mut base, row, factor);
        }
        let (mut scores, mut all_units, mut probabilities) = (Vec::new(), vec![base; signs.len()], Vec::new());
        for (signs, units) in signs.iter().zip(&mut all_units) {
            for (row, &sign) in self.hidden.iter().zip(signs) {
                add_scaled(simd, units, row, sign);
            }
            rectify(units);
            scores.push(weighted(&direct, signs) + dot(simd, units, &self.hidden[OUTPUT]));
        }
        softmax(&scores, &mut probabilities);
        (probabilities, all_units)
    }

    /// Adds the derivative of one lesson's log loss to `gradient`.
    #[inline(always)]
    fn learn<S: Simd>(&self, simd: S, lesson: &Lesson, gradient: &mut Self) {
        let (mut errors, all_units) = self.weigh(simd, &lesson.signs, lesson.factors);
        errors[lesson.played] -= 1.0;
        let mut slopes = [0.0; SIGNS.len()];
        for ((signs, units), &error) in lesson.signs.iter().zip(&all_units).zip(&errors) {
            slopes.iter_mut().zip(signs).for_each(|(slope, sign)| *slope += error * sign);
            add_scaled(simd, &mut gradient.hidden[OUTPUT], units, error);
            let mut passed = self.hidden[OUTPUT];
            mask(&mut passed, units);
            for (row, &input) in gradient.hidden.iter_mut().zip(signs.iter().chain(&lesson.factors)) {
                add_scaled(simd, row, &passed, error * input);
            }
        }
        for (row, slope) in gradient.direct.iter_mut().zip(slopes) {
            row.iter_mut().zip(lesson.factors).for_each(|(part, factor)| *part += slope * factor);
        }
    }

    fn values(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(std::slice::from_mut(self))
    }

    /// The weights under which the played moves are likeliest, starting from intuition alone.
    pub fn fit(lessons: &[Lesson]) -> Box<Self> {
        let (mut start, mut random) = (Self::of_intuition(), fastrand::Rng::with_seed(0));
        let (mut weights, mut gradient) = (Box::new(start), Self::zeroed());
        weights.hidden.as_flattened_mut().fill_with(|| 0.2 * (random.f32() - 0.5));
        let [direct, slope, hidden] = PRIORS;
        let mut priors = Self { direct: [[direct, slope, slope]; _], hidden: [[hidden; _]; _] };
        let (mut adam, batch) = (Adam::new(start.values().len()), BATCH.min(lessons.len()));
        for _ in 0..STEPS {
            dispatch!(level(), simd => for _ in 0..batch {
                weights.learn(simd, &lessons[random.usize(..lessons.len())], &mut gradient);
            });
            let pulls = weights.values().iter().zip(start.values()).zip(priors.values());
            for (part, ((weight, start), prior)) in gradient.values().iter_mut().zip(pulls) {
                *part += *prior * batch as f32 / lessons.len() as f32 * (weight - *start);
            }
            adam.step(weights.values(), gradient.values(), RATE, STEPS);
        }
        // A unit that nothing needs dwindles for ever, and subnormal numbers are slow.
        weights.values().iter_mut().filter(|weight| weight.abs() < 1e-6).for_each(|weight| *weight = 0.0);
        weights
    }

    /// How often the played move comes first, in percent.
    pub fn top1(&self, lessons: &[Lesson]) -> f64 {
        let is_hit = |lesson: &&Lesson| {
            let probabilities = self.probabilities(&lesson.signs, lesson.factors);
            probabilities.iter().filter(|&&other| other >= probabilities[lesson.played]).count() == 1
        };
        100.0 * lessons.iter().filter(is_hit).count() as f64 / lessons.len() as f64
    }
}
