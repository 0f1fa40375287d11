//! The learned weights that turn intuition and calculation into one probability.

use std::{
    path::Path,
    sync::{Arc, OnceLock},
};

use serde::{Deserialize, Serialize};
use shakmaty::Chess;

use super::{
    Calculation,
    features::{FACTORS, FEATURES, Factors, Features},
    reranker::{self, DIRECT, Example, HIDDEN, SLOPES},
};
use crate::{
    Result,
    advisor::Candidate,
    nn::{Parameters, vector::LANES},
    store::{self, Header, KnowledgeFile, Method},
};

/// One position in this many is held out at first, to measure on.
const HELD_OUT: usize = 5;
/// The name of the row that adds up the hidden units.
const OUTPUT: &str = "output";

/// A softmax over a position's moves, whose weights depend on the mover's rating and on how much was searched.
#[derive(Clone)]
pub struct Blend {
    games: u64,
    details: Details,
    weights: Arc<Parameters>,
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
    /// The hidden units' row for each feature, for each factor, and for the output.
    #[serde(default)]
    hidden: Vec<(String, Vec<f32>)>,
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
        let units = details.hidden.first().map_or(LANES, |(_, row)| row.len());
        if !(LANES..=1024).contains(&units)
            || !units.is_multiple_of(LANES)
            || details.hidden.iter().any(|(_, row)| row.len() != units)
        {
            return Err(file.damaged("its hidden layer is malformed"));
        }
        let (mut weights, unknown) = (Parameters::zeros(&reranker::layers(units)), |name: &String| {
            file.newer(format!("it weighs {}", crate::games::excerpt(name)))
        });
        for (name, [weight, by_rating, by_effort]) in &details.weights {
            let at = FEATURES.iter().position(|feature| feature == name).ok_or_else(|| unknown(name))?;
            weights[DIRECT].values_mut()[at] = *weight;
            weights[SLOPES].row_mut(0)[at] = *by_rating;
            weights[SLOPES].row_mut(1)[at] = *by_effort;
        }
        // A file has intuition's whole weight, and the network what is added to 1.
        weights[DIRECT].values_mut()[0] -= 1.0;
        for (name, row) in &details.hidden {
            weights[HIDDEN]
                .row_mut(hidden_names().position(|known| known == name).ok_or_else(|| unknown(name))?)
                .copy_from_slice(row);
        }
        if !weights.0.iter().flat_map(|layer| layer.values()).all(|weight| weight.abs() < 1e4) {
            return Err(file.damaged("a weight is out of range"));
        }
        Ok(Self { games: file.header().games, details, weights: weights.into() })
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
    pub(super) fn weights(&self, calculation: &Calculation, rating: u16) -> Features {
        reranker::direct_weights(&self.weights, calculation.factors(rating))
    }

    /// The moves of a calculation, in its order. A score is the logarithm of how many times likelier than chance.
    pub(super) fn rank(&self, calculation: &Calculation, position: &Chess, rating: u16) -> Vec<Candidate> {
        let probabilities =
            reranker::probabilities(&self.weights, &calculation.features(position), calculation.factors(rating));
        let rescore = |(candidate, &probability): (&Candidate, &f32)| {
            let probability = f64::from(probability);
            Candidate { probability, score: (probability * probabilities.len() as f64).ln(), ..*candidate }
        };
        calculation.intuition.iter().zip(&probabilities).map(rescore).collect()
    }

    pub(crate) fn fit(examples: &[Example], searcher: String, games: u64) -> Result<Self> {
        let (held_out, others) = examples.split_at(examples.len().div_ceil(HELD_OUT));
        let (trial, weights) = (reranker::fit(others)?, reranker::fit(examples)?);
        let factors = |at: usize| {
            [f32::from(at == 0) + weights[DIRECT].values()[at], weights[SLOPES].row(0)[at], weights[SLOPES].row(1)[at]]
        };
        let details = Details {
            searcher,
            positions: examples.len(),
            top1: reranker::top1(&trial, held_out),
            top1_of_intuition: reranker::top1(&Parameters::zeros(&reranker::layers(LANES)), held_out),
            weights: FEATURES.into_iter().enumerate().map(|(at, name)| (name.into(), factors(at))).collect(),
            hidden: hidden_names()
                .enumerate()
                .map(|(row, name)| (name.into(), weights[HIDDEN].row(row).to_vec()))
                .collect(),
        };
        Ok(Self { games, details, weights: weights.into() })
    }
}

fn hidden_names() -> impl Iterator<Item = &'static str> {
    FEATURES.into_iter().chain(FACTORS).chain([OUTPUT])
}
