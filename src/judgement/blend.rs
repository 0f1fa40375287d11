//! The learned weights that turn intuition and calculation into one probability.

use std::{path::Path, sync::OnceLock};

use serde::{Deserialize, Serialize};
use shakmaty::{Chess, Move};

use super::{
    Calculation,
    evidence::{FACTORS, SIGNS, Signs},
};
use crate::{
    Result,
    advisor::{Candidate, rank_of},
    store::{self, Header, KnowledgeFile, Method},
    vector::{Adam, softmax},
};

const STEPS: usize = 1500;
const RATE: f32 = 0.03;
/// How firmly a weight is drawn to where it starts, as a number of positions.
const PRIOR: f32 = 4.0;
/// One position in this many is held out at first, to measure on.
const HELD_OUT: usize = 5;

type Factors = [f32; FACTORS.len()];

/// A softmax over a position's moves, whose weights depend on the mover's rating and on how much was searched.
#[derive(Clone, Debug)]
pub struct Blend {
    games: u64,
    details: Details,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Details {
    /// The engine that searched.
    searcher: String,
    positions: usize,
    /// On held-out positions, in percent.
    top1: f64,
    top1_of_intuition: f64,
    weights: Vec<(String, Factors)>,
}

/// A position that was calculated, and the move that was played in it.
pub(crate) struct Lesson {
    intuition: Vec<Candidate>,
    signs: Vec<Signs>,
    factors: Factors,
    played: usize,
}

impl Lesson {
    pub fn new(calculation: &Calculation, position: &Chess, rating: u16, played: Move) -> Option<Self> {
        Some(Self {
            played: calculation.intuition.iter().position(|candidate| candidate.step == played)?,
            intuition: calculation.intuition.clone(),
            signs: calculation.signs(position),
            factors: calculation.factors(rating),
        })
    }
}

impl Blend {
    /// The blend that ships in the program, learned with our engine or with an outside one.
    pub fn built_in(outside: bool) -> &'static Self {
        static BLENDS: OnceLock<[Blend; 2]> = OnceLock::new();
        let files: [&[u8]; 2] =
            [include_bytes!("../../assets/blend.degroot"), include_bytes!("../../assets/blend-outside.degroot")];
        let load = |bytes| Self::load(&KnowledgeFile::from_bytes("built-in blend", bytes)?);
        &BLENDS.get_or_init(|| files.map(|bytes| load(bytes).expect("the built-in blends are tested")))
            [usize::from(outside)]
    }

    /// Reads a blend from a knowledge file.
    ///
    /// # Errors
    ///
    /// If the file is of another method, or weighs something that this release does not know.
    pub fn load(file: &KnowledgeFile) -> Result<Self> {
        let mut details: Details = file.details(Method::Blend)?;
        if let Some((unknown, _)) = details.weights.iter().find(|(name, _)| !SIGNS.contains(&name.as_str())) {
            return Err(file.newer(format!("it weighs {unknown:?}")));
        }
        let stored =
            |sign: &str| details.weights.iter().find(|(name, _)| name == sign).map_or([0.0; _], |found| found.1);
        details.weights = SIGNS.map(|sign| (sign.to_owned(), stored(sign))).into();
        Ok(Self { games: file.header().games, details })
    }

    /// Writes a knowledge file.
    ///
    /// # Errors
    ///
    /// If writing fails. An earlier file at `path` is then untouched.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        store::write(path.as_ref(), &Header::new(Method::Blend, self.games, &self.details), &[] as &[(String, &[u8])])
    }

    pub(super) fn weights(&self, calculation: &Calculation, rating: u16) -> Signs {
        combine(self.details.weights.iter().map(|(_, weights)| weights), calculation.factors(rating))
    }

    /// The moves of a calculation, in its order. A score is the logarithm of how many times likelier than chance.
    pub(super) fn rank(&self, calculation: &Calculation, position: &Chess, rating: u16) -> Vec<Candidate> {
        rescored(&calculation.intuition, &calculation.signs(position), &self.weights(calculation, rating))
    }

    pub(crate) fn fit(lessons: &[Lesson], searcher: String, games: u64) -> Self {
        let (held_out, others) = lessons.split_at(lessons.len().div_ceil(HELD_OUT));
        let (trial, weights) = rayon::join(|| descend(others), || descend(lessons));
        let top1 = |rank: &dyn Fn(&Lesson) -> Vec<Candidate>| {
            let is_hit = |lesson: &&Lesson| rank_of(&rank(lesson), &[lesson.intuition[lesson.played].step]) == 1;
            100.0 * held_out.iter().filter(is_hit).count() as f64 / held_out.len() as f64
        };
        let details = Details {
            searcher,
            positions: lessons.len(),
            top1: top1(&|lesson| rescored(&lesson.intuition, &lesson.signs, &combine(trial.iter(), lesson.factors))),
            top1_of_intuition: top1(&|lesson| lesson.intuition.clone()),
            weights: SIGNS.into_iter().map(String::from).zip(weights).collect(),
        };
        Self { games, details }
    }
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn combine<'a>(weights: impl Iterator<Item = &'a Factors>, factors: Factors) -> Signs {
    let mut combined = weights.map(|weights| dot(weights, &factors));
    std::array::from_fn(|_| combined.next().unwrap_or(0.0))
}

fn probabilities(signs: &[Signs], weights: &Signs) -> Vec<f32> {
    let mut probabilities = Vec::new();
    softmax(&signs.iter().map(|signs| dot(signs, weights)).collect::<Vec<_>>(), &mut probabilities);
    probabilities
}

fn rescored(intuition: &[Candidate], signs: &[Signs], weights: &Signs) -> Vec<Candidate> {
    let rescore = |(candidate, probability): (&Candidate, f32)| {
        let probability = f64::from(probability);
        Candidate { probability, score: (probability * intuition.len() as f64).ln(), ..*candidate }
    };
    intuition.iter().zip(probabilities(signs, weights)).map(rescore).collect()
}

/// The weights under which the played moves are likeliest, starting from intuition alone.
fn descend(lessons: &[Lesson]) -> [Factors; SIGNS.len()] {
    const BATCH: usize = 1024;
    let mut start = [[0.0; FACTORS.len()]; SIGNS.len()];
    start[0][0] = 1.0;
    let (mut weights, mut gradient) = (start, [[0.0; FACTORS.len()]; SIGNS.len()]);
    let (mut adam, mut random) = (Adam::new(SIGNS.len() * FACTORS.len()), fastrand::Rng::with_seed(0));
    for _ in 0..STEPS {
        for lesson in (0..BATCH.min(lessons.len())).filter_map(|_| random.choice(lessons)) {
            let mut slopes = lesson.signs[lesson.played].map(|sign| -sign);
            for (signs, share) in
                lesson.signs.iter().zip(probabilities(&lesson.signs, &combine(weights.iter(), lesson.factors)))
            {
                slopes.iter_mut().zip(signs).for_each(|(slope, sign)| *slope += share * sign);
            }
            for (sign, factor) in (0..SIGNS.len()).flat_map(|sign| (0..FACTORS.len()).map(move |factor| (sign, factor)))
            {
                let pull = PRIOR / lessons.len() as f32 * (weights[sign][factor] - start[sign][factor]);
                gradient[sign][factor] += slopes[sign] * lesson.factors[factor] + pull * [1.0, 10.0, 10.0][factor];
            }
        }
        adam.step(weights.as_flattened_mut(), gradient.as_flattened_mut(), RATE, STEPS);
    }
    weights
}
