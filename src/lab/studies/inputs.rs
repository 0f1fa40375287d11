//! What studies are given, and what they fall back on.

use std::{borrow::Cow, path::Path};

use rayon::prelude::*;
use shakmaty::{Chess, Move};

use super::Report;
use crate::{
    Error, Progress, Result,
    advisor::{Advisor, Question},
    games::{Game, Ply, Reader, SAMPLE, Source},
    lab::{Selection, accuracy::Verdict},
    memory::{
        clamp::{Clamp, Options},
        intuition::Intuition,
    },
    perception::Chunk,
    render::thousands,
    search::OutsideEngine,
    store::KnowledgeFile,
};

/// Without files, one game of the bundled sample in this many is for testing, and the others for learning.
const SAMPLE_SPLIT: usize = 10;
/// More than any method looks back.
const KEPT_PLIES: usize = 16;

/// A study's data. Each study uses what it needs.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    /// A knowledge file. Without one, CLAMP learns from the bundled sample, and intuition is the built-in model.
    pub with: Option<&'a Path>,
    /// Games or positions to measure on. Without any, held-out games of the bundled sample are used.
    pub test: &'a [Source],
    /// Games to learn from, for studies that train.
    pub train: &'a [Source],
    /// The most positions to measure on.
    pub positions: Option<usize>,
    /// A UCI engine to take the place of the thesis's Fritz.
    pub engine: Option<&'a Path>,
    /// How many plies that engine searches.
    pub depth: u32,
    /// The player to adapt to.
    pub player: Option<&'a str>,
    /// Chunks to profile, in place of the thesis's.
    pub chunks: &'a [Chunk],
    /// Where progress is reported.
    pub progress: &'a dyn Progress,
}

/// A turn that is kept to be asked again.
pub(super) struct Trial {
    pub position: Chess,
    recent: Vec<Ply>,
    pub played: Vec<Move>,
    pub rating: Option<u16>,
    pub ply: u32,
}

impl Trial {
    pub fn question(&self) -> Question<'_> {
        Question { position: &self.position, recent: &self.recent, rating: self.rating }
    }
}

pub(super) fn verdicts(advisor: &dyn Advisor, trials: &[Trial]) -> Vec<Verdict> {
    trials.par_iter().map(|trial| Verdict::of(advisor, trial.question(), &trial.played)).collect()
}

fn sample(for_testing: bool) -> Result<Vec<Game>> {
    let games = Reader::new(&[SAMPLE], &()).collect()?.0.into_iter().enumerate();
    Ok(games.filter(|(number, _)| (number % SAMPLE_SPLIT == 0) == for_testing).map(|(_, game)| game).collect())
}

impl Inputs<'_> {
    pub(super) fn clamp(&self, report: &mut Report) -> Result<Clamp> {
        let clamp = match self.with {
            Some(path) => Clamp::load(&KnowledgeFile::open(path)?)?,
            None => Clamp::learn_games(&sample(false)?, None, Options::default())?,
        };
        let source = if self.with.is_some() { "" } else { " of the bundled sample, which leave most of them unfilled" };
        report.say(format!("The collections come from {} games{source}.", thousands(clamp.header().games)));
        Ok(clamp)
    }

    pub(super) fn intuition(&self) -> Result<Cow<'static, Intuition>> {
        self.with.map_or_else(
            || Ok(Cow::Borrowed(Intuition::built_in())),
            |path| Intuition::load(&KnowledgeFile::open(path)?).map(Cow::Owned),
        )
    }

    /// Turns spread evenly over the test games: `usual` of them at most, unless another number was asked for.
    pub(super) fn trials(&self, selection: &Selection, usual: usize, report: &mut Report) -> Result<Vec<Trial>> {
        let gather = |trials: &mut Vec<Trial>, game: Game| {
            selection.for_each_turn(&game, |turn| {
                let recent = turn.recent[turn.recent.len().saturating_sub(KEPT_PLIES)..].to_vec();
                trials.push(Trial {
                    position: turn.position.clone(),
                    recent,
                    played: turn.played.to_vec(),
                    rating: turn.rating,
                    ply: turn.ply(),
                });
            });
        };
        let (most, mut kept, mut seen, mut random) =
            (self.positions.unwrap_or(usual), Vec::new(), 0, fastrand::Rng::with_seed(0));
        let mut keep = |trials: Vec<Trial>| {
            // Reservoir sampling: every turn has the same chance, however many there are.
            for trial in trials {
                seen += 1;
                if kept.len() < most {
                    kept.push(trial);
                } else if let Some(place) = kept.get_mut(random.usize(..seen)) {
                    *place = trial;
                }
            }
            Ok(())
        };
        if self.test.is_empty() {
            let mut trials = Vec::new();
            sample(true)?.into_iter().for_each(|game| gather(&mut trials, game));
            keep(trials)?;
        } else if let skipped @ 1.. = Reader::new(self.test, self.progress).read(gather, &mut keep)?.skipped_games {
            report.say(format!("{skipped} of the test games could not be read: `degroot games` says why."));
        }
        if kept.is_empty() {
            return Err(Error::invalid("the test files have no position that this study can use"));
        }
        let source = if self.test.is_empty() { "the bundled sample" } else { "the test files" };
        report.say(format!("Measured on {} positions from {source}.", thousands(kept.len() as u64)));
        Ok(kept)
    }

    pub(super) fn engine(&self, report: &mut Report) -> Result<Option<OutsideEngine>> {
        let engine = self.engine.map(OutsideEngine::start).transpose()?;
        report.say(match &engine {
            Some(engine) => format!(
                "The engine is `{}` at depth {}.",
                crate::games::printable(engine.name()).replace('`', "'"),
                self.depth
            ),
            None => "No engine was named, so the engine's columns are blank.".into(),
        });
        Ok(engine)
    }

    /// The engine's value of each move, if there is an engine.
    pub(super) fn values(
        &self,
        engine: &mut Option<OutsideEngine>,
        position: &Chess,
        moves: &[Move],
    ) -> Result<Vec<Option<f64>>> {
        let values = engine.as_mut().map(|engine| engine.evaluate(position, moves, self.depth)).transpose()?;
        Ok((0..moves.len()).map(|index| values.as_ref().map(|values| values[index])).collect())
    }
}
