//! Arguments that name either a position or a file of them.

use std::{ffi::OsString, path::Path};

use super::Console;
use crate::{
    Result,
    games::{Game, Reader, Skipped, Source, parse_problem},
};

const EXTENSIONS: [&str; 9] = [".pgn", ".epd", ".fen", ".tsv", ".txt", ".zst", ".gz", ".bz2", ".zip"];

pub(super) enum Subject {
    File(Source),
    Position(Box<Game>),
}

impl Subject {
    pub fn new(words: &[OsString]) -> Result<Self> {
        let name = words.join(" ".as_ref());
        let (text, lower) = (name.to_string_lossy(), name.to_string_lossy().to_lowercase());
        if text == "-" || Path::new(&name).exists() || EXTENSIONS.iter().any(|extension| lower.ends_with(extension)) {
            return Ok(Self::File(Source::from(&name)));
        }
        Ok(Self::Position(Box::new(parse_problem(&text)?)))
    }

    /// The file, if it is one.
    pub fn sources(&self) -> &[Source] {
        if let Self::File(source) = self { std::slice::from_ref(source) } else { &[] }
    }

    /// Visits each record in order, and each that cannot be read in its place.
    pub fn for_each(
        &self,
        console: &Console,
        mut visit: impl FnMut(Result<Game, Skipped>) -> Result<()>,
    ) -> Result<()> {
        match self {
            Self::File(_) => {
                Reader::new(self.sources(), console).for_each(visit).map(|summary| console.warn_of_faults(&summary))
            }
            Self::Position(game) => visit(Ok(Game::clone(game))),
        }
    }
}
