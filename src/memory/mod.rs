//! What is learned from games, one module a method.

pub mod cases;
pub mod chrest;
pub mod clamp;
pub mod ggha;
pub mod intuition;
pub(crate) mod nnue;
pub mod plans;
mod proposals;
mod recipe;
mod recollection;
mod sample;

use std::{path::Path, time::Duration};

use shakmaty::{Board, Move};

pub use self::sample::{Movers, Sample};
pub use self::{recipe::Recipe, recollection::Recollection};

use self::{
    cases::Cases,
    chrest::Chrest,
    clamp::{Clamp, Scorer},
    ggha::Ggha,
    intuition::Intuition,
};
use crate::{
    Error, Result,
    advisor::{Advisor, Explanation, Question, Ranking},
    games::Scale,
    store::{Header, KnowledgeFile, Method},
};

/// The content of a knowledge file of any method.
///
/// ```
/// # use degroot::{games::{self, Reader, Source}, memory::*, shakmaty::Position};
/// # let (folder, sources) = (tempfile::tempdir()?, [Source::Memory { name: "mine", bytes: b"1. e4 e5 2. Nf3 Nc6 3. Bb5 1-0" }]);
/// # let (reader, path) = (Reader::new(&sources, &()), folder.path().join("knowledge"));
/// Recipe::Cases(Default::default()).learn(&reader, None, &path)?;
/// assert!(matches!(Knowledge::open(&path)?, Knowledge::Cases(_)));
/// # Ok::<(), degroot::Error>(())
/// ```
pub enum Knowledge {
    /// Chunks with learned weights.
    Intuition(Box<Intuition>),
    /// Collections of boards.
    Clamp(Clamp),
    /// A library of games.
    Cases(Box<Cases>),
    /// A map of sparse features.
    Ggha(Box<Ggha>),
    /// A discrimination net.
    Chrest(Box<Chrest>),
}

/// How a board is shown to a memory.  CHREST uses the time and the seed, and GGHA the threshold.
///
/// ```
/// # use degroot::{games::{self, Reader, Source}, memory::*, shakmaty::Position};
/// # let (folder, sources) = (tempfile::tempdir()?, [Source::Memory { name: "mine", bytes: b"1. e4 e5 2. Nf3 Nc6 3. Bb5 1-0" }]);
/// # let (reader, path) = (Reader::new(&sources, &()), folder.path().join("knowledge"));
/// # let (memory, _) = Recipe::Chrest(100, 0).learn(&reader, None, &path)?;
/// let board = games::parse_position("e4 e5")?.end().board().clone();
/// let glimpse = Showing { time: std::time::Duration::from_secs(1), ..Showing::default() };
/// assert_eq!(memory.recall(&board, glimpse)?.shown, board);
/// # Ok::<(), degroot::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Showing {
    /// For how long CHREST sees it.
    pub time: Duration,
    /// The seed of CHREST's eye.
    pub seed: u64,
    /// How strongly GGHA's chunks must speak for a piece.
    pub threshold: f32,
}

impl Default for Showing {
    fn default() -> Self {
        Self { time: Duration::from_secs(5), seed: 0, threshold: 0.5 }
    }
}

impl Knowledge {
    /// Opens a knowledge file and reads it.
    ///
    /// # Errors
    ///
    /// If it cannot be read, is damaged, or was written by a newer release.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::load(&KnowledgeFile::open(path)?)
    }

    /// Reads an open knowledge file.
    ///
    /// # Errors
    ///
    /// As [`Knowledge::open`].
    pub fn load(file: &KnowledgeFile) -> Result<Self> {
        match file.header().method {
            Method::Intuition => Ok(Self::Intuition(Box::new(Intuition::load(file)?))),
            Method::Clamp => Ok(Self::Clamp(Clamp::load(file)?)),
            Method::Cases => Ok(Self::Cases(Box::new(Cases::load(file)?))),
            Method::Ggha => Ok(Self::Ggha(Box::new(Ggha::load(file)?))),
            Method::Chrest => Ok(Self::Chrest(Box::new(Chrest::load(file)?))),
            Method::Evaluation | Method::Blend => {
                Err(Error::invalid("this file serves the search and has no chunks: it is for EvalFile or --blend"))
            }
            Method::Plans => Err(Error::invalid("this file holds plans and predicts no moves: it is for --plans")),
            Method::Part => Err(Error::invalid("this is one part of a job on many machines, not a model")),
            Method::Checkpoint => {
                Err(Error::invalid("this is a checkpoint, not a model: finish it with `learn --resume`"))
            }
        }
    }

    /// Writes a knowledge file.
    ///
    /// # Errors
    ///
    /// If writing fails. An earlier file at `path` is then untouched.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        match self {
            Self::Intuition(model) => model.save(path),
            Self::Clamp(clamp) => clamp.save(path),
            Self::Cases(library) => library.save(path),
            Self::Ggha(map) => map.save(path),
            Self::Chrest(net) => net.save(path),
        }
    }

    /// What its knowledge file says about it.
    pub fn header(&self) -> Header {
        match self {
            Self::Intuition(model) => model.header(),
            Self::Clamp(clamp) => clamp.header(),
            Self::Cases(library) => library.header(),
            Self::Ggha(map) => map.header(),
            Self::Chrest(net) => net.header(),
        }
    }

    /// What it gives back of any placement of pieces.
    ///
    /// # Errors
    ///
    /// If its method is no model of memory for boards.
    pub fn recall(&self, board: &Board, showing: Showing) -> Result<Recollection> {
        match self {
            _ if !showing.threshold.is_finite() => Err(Error::invalid("a threshold must be a number")),
            Self::Ggha(map) => Ok(map.recall(board, showing.threshold)),
            Self::Chrest(net) => Ok(net.recall(board, showing.time, showing.seed)),
            _ => Err(Error::Invalid(format!(
                "the method {} cannot recall a board; a file from `learn --method chrest` or `--method ggha` can",
                self.header().method
            ))),
        }
    }

    /// Asks the method, with its default settings.
    fn ask<T>(&self, ask: impl FnOnce(&dyn Advisor) -> T) -> T {
        match self {
            Self::Intuition(model) => ask(model),
            Self::Clamp(clamp) => ask(&Scorer::from(clamp)),
            Self::Cases(library) => ask(library),
            Self::Ggha(map) => ask(map),
            Self::Chrest(net) => ask(net),
        }
    }
}

/// Each method advises with its default settings.
impl Advisor for Knowledge {
    fn rank(&self, question: Question<'_>, ranking: &mut Ranking) -> Result<()> {
        self.ask(|advisor| advisor.rank(question, ranking))
    }

    fn explain(&self, question: Question<'_>, moves: &[Move]) -> Result<Vec<Explanation>> {
        self.ask(|advisor| advisor.explain(question, moves))
    }

    fn usual_rating(&self) -> Option<u16> {
        self.ask(|advisor| advisor.usual_rating())
    }

    fn usual_scale(&self) -> Scale {
        self.ask(|advisor| advisor.usual_scale())
    }
}
