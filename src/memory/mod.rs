//! What is learned from games, one module a method.

pub mod cases;
pub mod clamp;
pub mod intuition;

use std::path::Path;

use shakmaty::Move;

use self::{
    cases::Cases,
    clamp::{Clamp, Prompter},
    intuition::Intuition,
};
use crate::{
    Error, Result,
    advisor::{Advisor, Candidate, Explanation, Question},
    store::{Header, KnowledgeFile, Method},
};

/// The content of a knowledge file of any method.
pub enum Knowledge {
    /// Chunks with learned weights.
    Intuition(Box<Intuition>),
    /// Collections of boards.
    Clamp(Clamp),
    /// A library of games.
    Cases(Box<Cases>),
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
            Method::Evaluation | Method::Blend => {
                Err(Error::invalid("this file serves the search and has no chunks: it is for EvalFile or --blend"))
            }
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
        }
    }

    /// What its knowledge file says about it.
    pub fn header(&self) -> Header {
        match self {
            Self::Intuition(model) => model.header(),
            Self::Clamp(clamp) => clamp.header(),
            Self::Cases(library) => library.header(),
        }
    }
}

impl Knowledge {
    /// Asks the method, with its default settings.
    fn ask<T>(&self, ask: impl FnOnce(&dyn Advisor) -> T) -> T {
        match self {
            Self::Intuition(model) => ask(model),
            Self::Clamp(clamp) => ask(&Prompter::from(clamp)),
            Self::Cases(library) => ask(library),
        }
    }
}

/// Each method advises with its default settings.
impl Advisor for Knowledge {
    fn rank(&self, question: Question<'_>, candidates: &mut Vec<Candidate>) {
        self.ask(|advisor| advisor.rank(question, candidates));
    }

    fn explain(&self, question: Question<'_>, moves: &[Move]) -> Vec<Explanation> {
        self.ask(|advisor| advisor.explain(question, moves))
    }

    fn usual_rating(&self) -> Option<u16> {
        self.ask(|advisor| advisor.usual_rating())
    }

    fn check(&self) -> Result<()> {
        self.ask(|advisor| advisor.check())
    }
}
