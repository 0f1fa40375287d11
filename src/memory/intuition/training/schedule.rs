//! How long and how fast to learn, chosen from the size of the corpus.

use serde::{Deserialize, Serialize};

use super::{Options, corpus::Page, example::Example};
use crate::nn::Schedule;

/// The share of a large corpus's positions in which a drill is tried. About one try in five gives one.
const DRILL_ATTEMPTS: f32 = 0.012;
const SCRATCH_RATE: f64 = 0.004;
/// A run of this many positions lets weights decay even if it starts from a model.
const LONG_RUN: f64 = 1e7;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Curriculum {
    pub epochs: f64,
    /// The share of opening positions that are shown. Openings repeat, so a large corpus has more than are needed.
    opening_share: f32,
    pub seed: u64,
    pub schedule: Schedule,
}

impl Curriculum {
    pub fn new(pages: &[Page], from_scratch: bool, options: &Options) -> Self {
        let games: u64 = pages.iter().map(|page| page.games).sum();
        let opening_share = (30_000.0 / games as f64).clamp(0.3, 1.0);
        let per_epoch: f64 =
            pages.iter().map(|page| opening_share * page.positions[0] as f64 + page.positions[1] as f64).sum();
        let (epochs, rate) = match (from_scratch, per_epoch < 300_000.0) {
            (true, _) => (2.0, SCRATCH_RATE),
            // Larger steps on a few games unlearn more of the middlegame than they teach.
            (false, true) => (3.0, 0.00015),
            (false, false) => (1.0, 0.0005),
        };
        let (epochs, rate) = (options.epochs.unwrap_or(epochs), options.learning_rate.unwrap_or(rate));
        let positions = (epochs * per_epoch).max(1.0);
        let weight_decay = (positions.log10() - 4.0).max(1.0) * (rate / SCRATCH_RATE).min(1.0);
        let schedule = Schedule {
            examples: positions as u64,
            batch: ((positions.sqrt() / 3.0) as usize).next_power_of_two().clamp(128, 4096),
            learning_rate: rate as f32,
            weight_decay: if from_scratch || positions > LONG_RUN { weight_decay as f32 } else { 0.0 },
        };
        Self { epochs, opening_share: opening_share as f32, seed: options.seed, schedule }
    }

    /// What is shown for one position of the games: mostly itself, at times nothing, and rarely a drill too.
    pub fn examples(&self, example: Example, random: &mut fastrand::Rng) -> impl Iterator<Item = Example> + use<> {
        let is_large = self.opening_share < 1.0;
        let drill = (is_large && random.f32() < DRILL_ATTEMPTS).then(|| example.drill(random)).flatten();
        (!example.in_opening || random.f32() < self.opening_share).then_some(example).into_iter().chain(drill)
    }
}
