//! What studies are given, and what they fall back on.

use std::{borrow::Cow, path::Path, time::Duration};

use rayon::prelude::*;
use shakmaty::{Chess, Move};

use super::Report;
use crate::{
    Error, Progress, Result,
    advisor::Advisor,
    games::{Game, Reader, SAMPLE, Source},
    lab::{Selection, accuracy::Verdict, trial::Trial},
    memory::{
        Movers, Sample,
        cases::Cases,
        chrest::Chrest,
        clamp::{Clamp, Options},
        intuition::Intuition,
    },
    perception::Chunk,
    render::thousands,
    search::{OutsideEngine, Searcher},
    store::KnowledgeFile,
};

/// Without files, one game of the bundled sample in this many is for testing, and the others for learning.
const SAMPLE_SPLIT: usize = 10;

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
    /// A UCI engine to compare with, or to take the place of the thesis's Fritz.
    pub engine: Option<&'a crate::search::EngineCommand>,
    /// How many plies a search of fixed depth has.
    pub depth: u32,
    /// How long a search of fixed time takes.
    pub think: Duration,
    /// How many games a match has.
    pub games: usize,
    /// The player to adapt to.
    pub player: Option<&'a str>,
    /// Chunks to profile, in place of the thesis's.
    pub chunks: &'a [Chunk],
    /// The seed of what is random.
    pub seed: u64,
    /// Where progress is reported.
    pub progress: &'a dyn Progress,
}

pub(super) fn verdicts(advisor: &dyn Advisor, trials: &[Trial]) -> Result<Vec<Verdict>> {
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

    pub(super) fn cases(&self, report: &mut Report) -> Result<Cases> {
        let library = match self.with {
            Some(path) => Cases::load(&KnowledgeFile::open(path)?)?,
            None => Cases::learn_games(&sample(false)?, None, Default::default(), None, &())?,
        };
        report.say(format!("The library holds {} games.", thousands(library.header().games)));
        Ok(library)
    }

    pub(super) fn chrest(&self, report: &mut Report) -> Result<Chrest> {
        match self.with {
            Some(path) => Chrest::load(&KnowledgeFile::open(path)?),
            None => Chrest::learn(&self.sample(Movers::All, report)?, Chrest::USUAL_CHUNKS, self.progress),
        }
    }

    /// Moves of the games to learn from.
    pub(super) fn sample(&self, movers: Movers, report: &mut Report) -> Result<Sample> {
        if self.train.is_empty() {
            return Ok(Sample::of_games(&self.training_games(usize::MAX, report)?, movers, None, self.seed));
        }
        let (sample, summary) = Sample::read(&Reader::new(self.train, self.progress), movers, self.seed)?;
        report.say(format!("Learned from {} games of the training files.", thousands(summary.games)));
        Ok(sample)
    }

    /// The first `most` games to learn from.
    pub(super) fn training_games(&self, most: usize, report: &mut Report) -> Result<Vec<Game>> {
        self.first_games(false, most, report)
    }

    pub(super) fn test_games(&self, most: usize, report: &mut Report) -> Result<Vec<Game>> {
        self.first_games(true, most, report)
    }

    fn first_games(&self, for_testing: bool, most: usize, report: &mut Report) -> Result<Vec<Game>> {
        let (files, verb, kind) =
            if for_testing { (self.test, "Measured on", "test") } else { (self.train, "Learned from", "training") };
        let mut games = if files.is_empty() { sample(for_testing)? } else { Vec::new() };
        Reader::new(files, self.progress).read(Vec::push, |run: Vec<Game>| {
            games.extend(run.into_iter().take(most - games.len()));
            Ok(())
        })?;
        games.truncate(most);
        let source = if files.is_empty() { "the bundled sample".into() } else { format!("the {kind} files") };
        report.say(format!("{verb} the first {} games of {source}.", thousands(games.len() as u64)));
        Ok(games)
    }

    pub(super) fn intuition(&self) -> Result<Cow<'static, Intuition>> {
        self.with.map_or_else(
            || Ok(Cow::Borrowed(Intuition::built_in())),
            |path| Intuition::load(&KnowledgeFile::open(path)?).map(Cow::Owned),
        )
    }

    /// Turns spread evenly over the test games: `usual` of them at most, unless another number was asked for.
    pub(super) fn trials(&self, selection: &Selection, usual: usize, report: &mut Report) -> Result<Vec<Trial>> {
        let most = self.positions.unwrap_or(usual);
        let kept = if self.test.is_empty() {
            Trial::sample_of(&sample(true)?, selection, most)
        } else {
            let ([kept], summary) = Trial::samples(&Reader::new(self.test, self.progress), selection, [most])?;
            report.skips(&summary);
            kept
        };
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
            Some(engine) => format!("The engine is `{}` at depth {}.", engine.name().replace('`', "'"), self.depth),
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
