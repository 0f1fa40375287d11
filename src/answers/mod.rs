//! Each command once: its request, with the defaults and checks, and its answer as JSON, as text and as a picture.
//! The command line, the server and Python only pass options in and print what comes out.
//!
//! ```
//! use degroot::{answers::{Show, Suggestion}, games, memory::intuition::Intuition};
//!
//! let suggestion = Suggestion::new(Intuition::built_in(), &games::parse_position("e4 Nf6 e5")?, None, 1)?;
//! assert_eq!(suggestion.json()["moves"][0]["san"], "Nd5");
//! assert!(suggestion.svg()?.starts_with("<svg"));
//! # Ok::<(), degroot::Error>(())
//! ```

mod batch;
mod beauty;
mod bench;
mod board;
mod chunks;
mod command;
mod connectivity;
mod context;
mod explain;
mod export;
mod find;
mod games;
mod info;
mod learn;
mod matches;
mod mate;
mod model;
mod options;
mod outlook;
mod profile;
mod recall;
mod report;
mod review;
mod score;
mod similar;
mod situation;
#[cfg(feature = "cli")]
pub(crate) mod study;
mod suggest;
mod table;

use schemars::{SchemaGenerator, generate::SchemaSettings};

#[cfg(feature = "cli")]
pub(crate) use self::{command::Named, context::Terminal, options::AdvisorOptions};
pub use self::{
    command::{COMMANDS, Command, Request},
    context::{Context, Given, Parser},
    learn::LearnRequest,
    model::Model,
    score::ScoreRequest,
    situation::{Chances, Forecast},
    suggest::{Ranked, SuggestRequest, Suggestion},
    table::TableRequest,
};
use crate::Result;

/// The JSON Schema of each answer that the page and Python get, and of its parts, by name.
pub fn schemas() -> serde_json::Map<String, serde_json::Value> {
    let mut all = SchemaGenerator::new(SchemaSettings::default().for_serialize());
    all.subschema_for::<(Suggestion, score::ScoreAnswer, similar::SimilarAnswer, find::Found, mate::MateAnswer)>();
    all.subschema_for::<(connectivity::ConnectivityAnswer, beauty::BeautifulLine<'_>, recall::RecallAnswer)>();
    all.subschema_for::<(review::ReviewAnswer<'_>, profile::ProfileAnswer<'_>, model::ServerInfo<'_>)>();
    all.subschema_for::<(board::BoardPosition, board::GameTrees, board::EngineLine, board::RatingCurves)>();
    all.subschema_for::<explain::Explained>();
    all.take_definitions(true)
}

/// Something that can be shown to programs and to people.
///
/// ```
/// # use degroot::{answers::{Show, Suggestion}, games, memory::intuition::Intuition};
/// let answer = Suggestion::new(Intuition::built_in(), &games::parse_position("e4")?, None, 3)?;
/// assert!(answer.text().contains("Black to move") && answer.json()["fen"].is_string());
/// # Ok::<(), degroot::Error>(())
/// ```
pub trait Show {
    /// As `--json` prints it.
    fn json(&self) -> serde_json::Value;

    /// For a terminal, with ANSI colours.
    fn text(&self) -> String;

    /// As a picture that needs no other file.
    ///
    /// # Errors
    ///
    /// Never, unless the program is broken.
    fn svg(&self) -> Result<String>;

    /// Its JSON as JSON Lines. A list takes a line for each entry.
    fn json_lines(&self) -> String {
        format!("{}\n", self.json())
    }

    /// Its games, solution or puzzles, if it has any.
    ///
    /// # Errors
    ///
    /// If they come from a library that proves damaged.
    fn pgn(&self) -> Result<Option<String>> {
        Ok(None)
    }

    /// As a page that needs no other file, if it has one.
    ///
    /// # Errors
    ///
    /// As [`Show::svg`].
    fn html(&self) -> Result<Option<String>> {
        Ok(None)
    }
}
