//! What is learned from games, one module a method.

pub mod clamp;
pub mod intuition;

use std::path::Path;

use self::{clamp::Clamp, intuition::Intuition};
use crate::{
    Error, Result,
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
