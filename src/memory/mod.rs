//! What is learned from games, one module a method.

pub mod clamp;
pub mod intuition;

use std::path::Path;

use shakmaty::Move;

use self::{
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
        }
    }

    /// What its knowledge file says about it.
    pub fn header(&self) -> Header {
        match self {
            Self::Intuition(model) => model.header(),
            Self::Clamp(clamp) => clamp.header(),
        }
    }
}

/// Each method advises with its default settings.
impl Advisor for Knowledge {
    fn rank(&self, question: Question<'_>, candidates: &mut Vec<Candidate>) {
        match self {
            Self::Intuition(model) => model.rank(question, candidates),
            Self::Clamp(clamp) => Prompter::from(clamp).rank(question, candidates),
        }
    }

    fn explain(&self, question: Question<'_>, moves: &[Move]) -> Vec<Explanation> {
        match self {
            Self::Intuition(model) => model.explain(question, moves),
            Self::Clamp(clamp) => Prompter::from(clamp).explain(question, moves),
        }
    }

    fn usual_rating(&self) -> Option<u16> {
        match self {
            Self::Intuition(model) => model.usual_rating(),
            Self::Clamp(_) => None,
        }
    }
}
