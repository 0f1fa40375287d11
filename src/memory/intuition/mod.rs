//! Intuition: recognised chunks vote for moves, with learned weights and no look-ahead beyond exchanges.
//!
//! ```
//! use degroot::{advisor::{Advisor, Question}, games, memory::intuition::Intuition};
//!
//! let game = games::parse_position("1. e4 d5 2. exd5 Qxd5 3. Nc3 Nf6")?;
//! let position = game.end();
//! let question = Question::new(&position).after(&game.moves).rated(1800);
//! let best = Intuition::built_in().ranked(question)?[0];
//! assert_eq!(games::san(&position, best.step), "Nxd5");
//! # Ok::<(), degroot::Error>(())
//! ```

mod chunks;
mod explain;
mod facts;
mod inference;
mod network;
mod repertoire;
mod survey;
mod training;

use std::{path::Path, sync::OnceLock};

use serde::{Deserialize, Serialize};
use shakmaty::Move;

pub use self::chunks::Theme;
pub use self::training::Options;
#[cfg(feature = "cli")]
pub(crate) use self::{chunks::Family, explain::Removal};
pub(crate) use self::{
    facts::in_general,
    repertoire::HABIT,
    survey::{Habit, Strength},
    training::{Intake, Validation},
};
use self::{
    inference::{Inference, Look},
    repertoire::Repertoire,
};
use crate::{
    Result,
    advisor::{Advisor, Candidate, DEFAULT_RATING, Explanation, Question, Ranking, ThinkingTime},
    games::{Scale, Site},
    nn::Quantised,
    store::{self, Header, KnowledgeFile, Method},
};

/// A learned model.
///
/// ```
/// assert!(degroot::memory::intuition::Intuition::built_in().chunks() > 20_000);
/// ```
#[derive(Clone)]
pub struct Intuition {
    network: Quantised,
    /// Empty, unless it is one player's.
    repertoire: Repertoire,
    details: Details,
}

/// How a model was learned.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Details {
    /// What became of the games.
    pub intake: Intake,
    /// How many positions were shown to it, repeats included.
    pub positions: u64,
    /// How many times it went through the games.
    pub epochs: f64,
    /// The seed of its shuffling.
    pub seed: u64,
    /// Whether it started from nothing, and not from another model.
    pub from_scratch: bool,
    /// The rating that it assumes when given none, on FIDE's scale before March 2024.
    pub default_rating: u16,
    /// The scale on which its player has most games.
    #[serde(default)]
    pub scale: Scale,
    /// How it does on the games that were held out.
    pub validation: Validation,
    /// How the model that it started from does on them.
    pub validation_before: Option<Validation>,
    /// The spellings of the name of the player whose moves it learned.
    pub player: Vec<String>,
    /// The chunks in which that player differs most from others.
    pub habits: Vec<Habit>,
    /// Whether it has learned from enough games to forecast results, and thinking times.
    #[serde(default)]
    pub forecasts: [bool; 2],
}

impl Intuition {
    /// The model that ships in the program.
    pub fn built_in() -> &'static Self {
        static MODEL: OnceLock<Intuition> = OnceLock::new();
        MODEL.get_or_init(|| Self::load(&Self::built_in_file()).expect("the built-in model is tested"))
    }

    /// The knowledge file of the built-in model.
    pub fn built_in_file() -> KnowledgeFile {
        KnowledgeFile::from_bytes("built-in model", &include_bytes!("../../../assets/intuition.degroot")[..])
            .expect("the built-in model is tested")
    }

    /// Reads a model from a knowledge file.
    ///
    /// # Errors
    ///
    /// If the file is of another method, is damaged, or has chunk families that this release does not know.
    pub fn load(file: &KnowledgeFile) -> Result<Self> {
        let [entries, weights] = repertoire::SECTIONS
            .map(|own| if file.section_names().any(|name| name == own) { file.section(own) } else { Ok(&[][..]) });
        Ok(Self {
            repertoire: Repertoire::from_sections([entries?, weights?])
                .ok_or_else(|| file.damaged("its repertoire is malformed"))?,
            details: file.details(Method::Intuition)?,
            network: network::from_sections(
                file,
                file.section_names().filter(|name| !repertoire::SECTIONS.contains(name)),
            )?,
        })
    }

    /// Writes a knowledge file.
    ///
    /// # Errors
    ///
    /// If writing fails. An earlier file at `path` is then untouched.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let sections = Vec::from_iter(network::to_sections(&self.network).chain(self.repertoire.to_sections()));
        store::write(path.as_ref(), &self.header(), &sections)
    }

    /// What its knowledge file says about it.
    pub fn header(&self) -> Header {
        Header::new(Method::Intuition, self.details.intake.used, &self.details)
    }

    /// How it was learned.
    pub fn details(&self) -> &Details {
        &self.details
    }

    /// How many chunks it has learned weights for.
    pub fn chunks(&self) -> u64 {
        network::count_chunks(&self.network)
    }

    /// The same model, blind to these families.
    #[cfg(feature = "cli")]
    pub(crate) fn without(&self, families: impl IntoIterator<Item = Family>) -> Self {
        let mut model = self.clone();
        families
            .into_iter()
            .map(network::embeddings)
            .for_each(|(layer, rows)| model.network.scales[layer][rows].fill(0.0));
        model
    }

    /// Ranks the moves, which cannot fail.
    pub(crate) fn predict(&self, question: Question<'_>, ranking: &mut Ranking) {
        let (Ranking { candidates, result, thinking_time, remembered }, question) = (ranking, question.or_usual(self));
        let conditions = &question.conditions;
        Inference::with_spare(|inference| {
            inference.run(&self.network, question, Look::Appealing);
            candidates.clear();
            candidates.extend(inference.layout.moves.iter().enumerate().map(|(index, span)| Candidate {
                step: span.mv,
                score: f64::from(inference.score(index)),
                probability: f64::from(inference.probabilities[index]),
                chunks: (span.glance.len() + span.chunks.len() + inference.layout.pieces[span.piece].chunks.len())
                    as u32,
            }));
            let ([results, times], [knows_results, knows_times]) =
                (&inference.forecast.chances, self.details.forecasts);
            *result = (knows_results && !candidates.is_empty()).then(|| std::array::from_fn(|at| results[at].into()));
            // Clocks are on record only online, so over the board a speed alone says too little.
            let is_timed = conditions.time_control.is_some()
                || conditions.speed.is_some() && conditions.scale.site() != Site::Board;
            *thinking_time = (knows_times && is_timed && !candidates.is_empty()).then(|| ThinkingTime {
                chances: std::array::from_fn(|at| times[at]),
                stretch: chunks::stretch(conditions),
            });
        });
        let record = self.repertoire.record(question.position);
        *remembered = record.as_ref().map_or(0.0, |record| record.share());
        if let Some(record) = record {
            candidates.iter_mut().for_each(|candidate| record.adjust(candidate));
        }
    }
}

impl Advisor for Intuition {
    /// A move's score is the natural logarithm of how many times likelier it is than a move picked at random.
    fn rank(&self, question: Question<'_>, ranking: &mut Ranking) -> Result<()> {
        self.predict(question, ranking);
        Ok(())
    }

    fn explain(&self, question: Question<'_>, moves: &[Move]) -> Result<Vec<Explanation>> {
        Ok(explain::explain(self, question.or_usual(self), moves))
    }

    fn usual_rating(&self) -> Option<u16> {
        Some(self.details.default_rating)
    }

    fn usual_scale(&self) -> Scale {
        self.details.scale
    }
}
