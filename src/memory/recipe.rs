//! Learning by any method, from a stream of games to a knowledge file.

use std::path::Path;

use super::{Knowledge, Movers, Sample, cases, chrest::Chrest, clamp, ggha, intuition};
use crate::{
    Error, Progress, Result,
    games::{Player, Reader, Summary},
    store::KnowledgeFile,
};

/// A method, with its options.
///
/// ```
/// # use degroot::{games::{self, Reader, Source}, memory::*, shakmaty::Position};
/// # let (folder, sources) = (tempfile::tempdir()?, [Source::Memory { name: "mine", bytes: b"1. e4 e5 2. Nf3 Nc6 3. Bb5 1-0" }]);
/// # let (reader, path) = (Reader::new(&sources, &()), folder.path().join("knowledge"));
/// let (knowledge, summary) = Recipe::Chrest(500, 0).learn(&reader, None, &path)?;
/// assert!(matches!(knowledge, Knowledge::Chrest(_)) && summary.games == 1);
/// # Ok::<(), degroot::Error>(())
/// ```
pub enum Recipe {
    /// From this model on, or else from scratch.
    Intuition(Option<Box<intuition::Intuition>>, intuition::Options),
    /// CLAMP's collections.
    Clamp(clamp::Options),
    /// TAL's library.
    Cases(cases::Options),
    /// A map of chunks, with its seed.
    Ggha(ggha::Options, u64),
    /// A net of so many chunks, with its seed.
    Chrest(u32, u64),
}

impl Recipe {
    /// Learns from everybody's moves, or from one player's, and writes the result to `path`.
    ///
    /// # Errors
    ///
    /// If the games cannot be read or teach the method nothing, if the name fits nobody or several people, or if
    /// writing fails. An earlier file at `path` is then untouched.
    pub fn learn(&self, reader: &Reader<'_>, player: Option<&str>, path: &Path) -> Result<(Knowledge, Summary)> {
        let (found, progress) = (player.map(|name| Player::find(name, reader)).transpose()?, reader.progress());
        let sample = |movers, seed| match &found {
            Some((player, games, summary)) => {
                Ok((Sample::of_games(games, movers, Some(player), seed), summary.clone()))
            }
            None => Sample::read(reader, movers, seed),
        };
        let (knowledge, summary) = match (self, &found) {
            (Self::Intuition(start, options), Some((player, games, summary))) => {
                let model = intuition::Intuition::learn_player(player, games, start.as_deref(), options, progress)?;
                (Knowledge::Intuition(Box::new(model)), summary.clone())
            }
            (Self::Intuition(start, options), None) => {
                let (model, summary) = intuition::Intuition::learn(reader, start.as_deref(), options)?;
                (Knowledge::Intuition(Box::new(model)), summary)
            }
            (&Self::Clamp(options), Some((player, games, summary))) => {
                (Knowledge::Clamp(clamp::Clamp::learn_games(games, Some(player), options)?), summary.clone())
            }
            (&Self::Clamp(options), None) => {
                clamp::Clamp::learn(reader, options).map(|(clamp, summary)| (Knowledge::Clamp(clamp), summary))?
            }
            // A library is too large for memory, and is written as it is built.
            (&Self::Cases(options), _) => {
                let (library, summary) = match &found {
                    Some((player, games, summary)) => (
                        cases::Cases::learn_games(games, Some(player), options, Some(path), progress)?,
                        summary.clone(),
                    ),
                    None => cases::Cases::learn(reader, options, Some(path))?,
                };
                return Ok((Knowledge::Cases(Box::new(library)), summary));
            }
            (&Self::Ggha(options, seed), _) => {
                let (sample, summary) = sample(Movers::Winners, seed)?;
                (Knowledge::Ggha(Box::new(ggha::Ggha::learn(&sample, options, progress)?)), summary)
            }
            (&Self::Chrest(chunks, seed), _) => {
                let (sample, summary) = sample(Movers::All, seed)?;
                (Knowledge::Chrest(Box::new(Chrest::learn(&sample, chunks, progress)?)), summary)
            }
        };
        knowledge.save(path).map(|()| (knowledge, summary))
    }

    /// Does the work on some of the games that needs none of the others, and writes that part to `path`.
    ///
    /// # Errors
    ///
    /// If the method does not merge, the games cannot be read, or writing fails.
    pub fn learn_part(&self, reader: &Reader<'_>, path: &Path) -> Result<Summary> {
        match *self {
            Self::Clamp(options) => clamp::Clamp::learn_part(reader, options, path),
            Self::Cases(_) => cases::Cases::learn_part(reader, path),
            _ => Err(cannot_merge()),
        }
    }

    /// Writes to `path` the very file that learning from all the parts' games in this order would.
    ///
    /// # Errors
    ///
    /// If the method does not merge, a part is damaged or of other options, or writing fails.
    pub fn merge(&self, parts: &[impl AsRef<Path>], path: &Path, progress: &dyn Progress) -> Result<()> {
        progress.start("Merging parts", Some(parts.len() as u64));
        let parts = parts.iter().map(|part| KnowledgeFile::open(part).inspect(|_| progress.advance(1)));
        match *self {
            Self::Clamp(options) => clamp::Clamp::merge(parts, options)?.save(path),
            Self::Cases(options) => cases::Cases::merge(parts, options, path, progress).map(drop),
            _ => Err(cannot_merge()),
        }
    }
}

fn cannot_merge() -> Error {
    Error::invalid("only the methods clamp and cases can be learned in parts")
}
