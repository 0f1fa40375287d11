//! The learned weights that turn intuition and calculation into one probability.

use std::{
    path::Path,
    sync::{Arc, OnceLock},
};

use serde::{Deserialize, Serialize};
use shakmaty::Move;

use super::{
    Calculation,
    features::{FACTORS, FEATURES, Features, RESULT_FEATURES},
    reranker::{self, Choice, DIRECT, HIDDEN, SLOPES},
};
use crate::{
    Result,
    advisor::{Candidate, Question, Ranking},
    games::excerpt,
    nn::{Parameters, vector::LANES},
    store::{self, Header, KnowledgeFile, Method},
};

/// One position in this many is held out at first, to measure on.
const HELD_OUT: usize = 5;
/// The name of the row that adds up the hidden units.
const OUTPUT: &str = "output";
/// The fewest positions with a result from which the chances of results are learned.
const FEWEST_RESULTS: usize = 2000;

/// A softmax over a position's moves, and one over the game's results. Their weights depend on the mover's rating, the
/// kind of play, the clock, and how much was searched.
#[derive(Clone)]
pub struct Blend {
    games: u64,
    details: Details,
    moves: Arc<Parameters>,
    results: Option<Arc<Parameters>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Details {
    /// The engine that searched.
    searcher: String,
    positions: usize,
    /// On held-out positions, in percent.
    top1: f64,
    top1_of_intuition: f64,
    #[serde(flatten)]
    moves: Stored,
    #[serde(default)]
    results: Option<Stored>,
}

/// A network's weights by name. What a file does not name has no weight.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Stored {
    /// For each feature, a weight for each factor.
    weights: Vec<(String, Vec<f32>)>,
    /// The hidden units' row for each feature, for each factor, and for the output.
    #[serde(default)]
    hidden: Vec<(String, Vec<f32>)>,
}

/// The name and the place of each row of the hidden units.
fn hidden_rows<'a>(features: &'a [&'a str]) -> impl Iterator<Item = (&'a str, usize)> {
    features.iter().copied().zip(0..).chain(FACTORS.into_iter().chain([OUTPUT]).zip(FEATURES.len()..))
}

impl Stored {
    fn of(weights: &Parameters, features: &[&str]) -> Self {
        // A file has intuition's whole weight, and the network what is added to 1.
        let factors = |at: usize| {
            let slopes = (0..FACTORS.len() - 1).map(|row| weights[SLOPES].row(row)[at]);
            [f32::from(at == 0) + weights[DIRECT].values()[at]].into_iter().chain(slopes).collect()
        };
        Self {
            weights: features.iter().enumerate().map(|(at, &name)| (name.into(), factors(at))).collect(),
            hidden: hidden_rows(features).map(|(name, row)| (name.into(), weights[HIDDEN].row(row).to_vec())).collect(),
        }
    }

    fn parameters(&self, features: &[&str], file: &KnowledgeFile) -> Result<Arc<Parameters>> {
        let units = self.hidden.first().map_or(LANES, |(_, row)| row.len());
        if !(LANES..=1024).contains(&units)
            || !units.is_multiple_of(LANES)
            || self.hidden.iter().any(|(_, row)| row.len() != units)
        {
            return Err(file.damaged("its hidden layer is malformed"));
        }
        let mut weights = Parameters::zeros(&reranker::layers(units));
        let unknown = |name: &String| file.newer(format!("it weighs {}", excerpt(name)));
        for (name, factors) in &self.weights {
            let at = features.iter().position(|feature| feature == name).filter(|_| factors.len() <= FACTORS.len());
            let (at, (weight, slopes)) = at.zip(factors.split_first()).ok_or_else(|| unknown(name))?;
            weights[DIRECT].values_mut()[at] = *weight;
            slopes.iter().enumerate().for_each(|(row, &slope)| weights[SLOPES].row_mut(row)[at] = slope);
        }
        weights[DIRECT].values_mut()[0] -= 1.0;
        for (name, row) in &self.hidden {
            let (_, place) = hidden_rows(features).find(|(known, _)| known == name).ok_or_else(|| unknown(name))?;
            weights[HIDDEN].row_mut(place).copy_from_slice(row);
        }
        if !weights.0.iter().flat_map(|layer| layer.values()).all(|weight| weight.abs() < 1e4) {
            return Err(file.damaged("a weight is out of range"));
        }
        Ok(weights.into())
    }
}

/// A position that was calculated, with the move that was played and the game's result.
pub(crate) struct Example {
    mv: Choice,
    result: Option<Choice>,
}

impl Example {
    /// `result` is what intuition forecast, and whether the mover won (0), drew or lost (2).
    pub fn new(
        calculation: &Calculation,
        question: Question<'_>,
        played: Move,
        result: Option<([f64; 3], usize)>,
    ) -> Option<Self> {
        let chosen = calculation.intuition.iter().position(|candidate| candidate.step == played)?;
        let factors = calculation.factors(question);
        Some(Self {
            mv: Choice { features: calculation.features(question.position), factors, chosen },
            result: result.map(|(chances, chosen)| Choice {
                features: calculation.result_features(chances),
                factors,
                chosen,
            }),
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
        let details: Details = file.details(Method::Blend)?;
        let moves = details.moves.parameters(&FEATURES, file)?;
        let results = details.results.as_ref().map(|stored| stored.parameters(&RESULT_FEATURES, file)).transpose()?;
        Ok(Self { games: file.header().games, details, moves, results })
    }

    /// Writes a knowledge file.
    ///
    /// # Errors
    ///
    /// If writing fails. An earlier file at `path` is then untouched.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        store::write(path.as_ref(), &Header::new(Method::Blend, self.games, &self.details), &[] as &[(String, &[u8])])
    }

    /// Each feature's direct weight.
    pub(super) fn weights(&self, calculation: &Calculation, question: Question<'_>) -> Features {
        reranker::direct_weights(&self.moves, calculation.factors(question))
    }

    /// What a calculation makes of intuition's ranking, with the moves in the calculation's order. A score is the
    /// logarithm of how many times likelier than chance.
    pub(super) fn rank(&self, calculation: &Calculation, question: Question<'_>, intuition: &Ranking) -> Ranking {
        let factors = calculation.factors(question);
        let blended = reranker::probabilities(&self.moves, &calculation.features(question.position), factors);
        // A player who knows a position plays from memory.
        let rescore = |(candidate, &own): (&Candidate, &f32)| {
            let probability = f64::from(own) + intuition.remembered * (candidate.probability - f64::from(own));
            Candidate { probability, score: (probability * blended.len() as f64).ln(), ..*candidate }
        };
        let result = intuition.result.zip(self.results.as_ref()).map(|(chances, weights)| {
            let blended = reranker::probabilities(weights, &calculation.result_features(chances), factors);
            std::array::from_fn(|at| blended[at].into())
        });
        let candidates = calculation.intuition.iter().zip(&blended).map(rescore).collect();
        Ranking { candidates, result: result.or(intuition.result), ..*intuition }
    }

    pub(crate) fn fit(examples: &[Example], searcher: String, games: u64) -> Result<Self> {
        let choices = Vec::from_iter(examples.iter().map(|example| &example.mv));
        let (held_out, others) = choices.split_at(choices.len().div_ceil(HELD_OUT));
        let (trial, moves) = (reranker::fit(others)?, reranker::fit(&choices)?);
        let results = Vec::from_iter(examples.iter().flat_map(|example| &example.result));
        let results = (results.len() >= FEWEST_RESULTS).then(|| reranker::fit(&results)).transpose()?;
        let details = Details {
            searcher,
            positions: examples.len(),
            top1: reranker::top1(&trial, held_out),
            top1_of_intuition: reranker::top1(&Parameters::zeros(&reranker::layers(LANES)), held_out),
            moves: Stored::of(&moves, &FEATURES),
            results: results.as_ref().map(|weights| Stored::of(weights, &RESULT_FEATURES)),
        };
        Ok(Self { games, details, moves: moves.into(), results: results.map(Arc::new) })
    }
}
