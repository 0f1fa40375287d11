//! The learned weights that turn intuition and calculation into one probability.

use std::{path::Path, sync::OnceLock};

use serde::{Deserialize, Serialize};
use shakmaty::Chess;

use super::{
    Calculation,
    evidence::{FACTORS, Factors, SIGNS, Signs},
    weighing::{Lesson, UNITS, Weights},
};
use crate::{
    Result,
    advisor::Candidate,
    store::{self, Header, KnowledgeFile, Method},
};

/// One position in this many is held out at first, to measure on.
const HELD_OUT: usize = 5;
/// The name of the row that adds up the hidden units.
const OUTPUT: &str = "output";

/// A softmax over a position's moves, whose weights depend on the mover's rating and on how much was searched.
#[derive(Clone, Debug)]
pub struct Blend {
    games: u64,
    details: Details,
    weights: Box<Weights>,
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
    /// The hidden units' row for each sign, for each factor, and for the output.
    #[serde(default)]
    hidden: Vec<(String, [f32; UNITS])>,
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
        let (details, mut weights): (Details, _) = (file.details(Method::Blend)?, bytemuck::zeroed_box::<Weights>());
        let unknown = |name: &String| file.newer(format!("it weighs {}", crate::games::excerpt(name)));
        for (name, factors) in &details.weights {
            weights.direct[SIGNS.iter().position(|sign| sign == name).ok_or_else(|| unknown(name))?] = *factors;
        }
        for (name, row) in &details.hidden {
            weights.hidden[hidden_names().position(|known| known == name).ok_or_else(|| unknown(name))?] = *row;
        }
        if !bytemuck::cast_slice::<_, f32>(std::slice::from_ref(&*weights)).iter().all(|weight| weight.abs() < 1e4) {
            return Err(file.damaged("a weight is out of range"));
        }
        Ok(Self { games: file.header().games, details, weights })
    }

    /// Writes a knowledge file.
    ///
    /// # Errors
    ///
    /// If writing fails. An earlier file at `path` is then untouched.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        store::write(path.as_ref(), &Header::new(Method::Blend, self.games, &self.details), &[] as &[(String, &[u8])])
    }

    /// Each sign's direct weight.
    pub(super) fn weights(&self, calculation: &Calculation, rating: u16) -> Signs {
        self.weights.direct_at(calculation.factors(rating))
    }

    /// The moves of a calculation, in its order. A score is the logarithm of how many times likelier than chance.
    pub(super) fn rank(&self, calculation: &Calculation, position: &Chess, rating: u16) -> Vec<Candidate> {
        let probabilities = self.weights.probabilities(&calculation.signs(position), calculation.factors(rating));
        let rescore = |(candidate, &probability): (&Candidate, &f32)| {
            let probability = f64::from(probability);
            Candidate { probability, score: (probability * probabilities.len() as f64).ln(), ..*candidate }
        };
        calculation.intuition.iter().zip(&probabilities).map(rescore).collect()
    }

    pub(crate) fn fit(lessons: &[Lesson], searcher: String, games: u64) -> Self {
        let (held_out, others) = lessons.split_at(lessons.len().div_ceil(HELD_OUT));
        let (trial, weights) = rayon::join(|| Weights::fit(others), || Weights::fit(lessons));
        let details = Details {
            searcher,
            positions: lessons.len(),
            top1: trial.top1(held_out),
            top1_of_intuition: Weights::of_intuition().top1(held_out),
            weights: SIGNS.into_iter().map(String::from).zip(weights.direct).collect(),
            hidden: hidden_names().map(String::from).zip(weights.hidden).collect(),
        };
        Self { games, details, weights }
    }
}

fn hidden_names() -> impl Iterator<Item = &'static str> {
    SIGNS.into_iter().chain(FACTORS).chain([OUTPUT])
}
