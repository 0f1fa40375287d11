use std::{borrow::Cow, path::PathBuf};

use degroot::{
    Error, Result,
    games::{Reader, SAMPLE},
    memory::{Knowledge, cases::Cases, intuition::Intuition},
    store::{KnowledgeFile, write_atomically},
};
use pyo3::prelude::*;

use crate::work::{exception, perform};

/// A knowledge file, and what it holds.
#[pyclass(frozen, module = "degroot._native")]
pub struct Model {
    file: KnowledgeFile,
    pub knowledge: Knowledge,
}

impl Model {
    pub fn of(file: KnowledgeFile) -> Result<Self> {
        Ok(Self { knowledge: Knowledge::load(&file)?, file })
    }

    pub fn library(&self) -> Result<&Cases> {
        match &self.knowledge {
            Knowledge::Cases(library) => Ok(library),
            _ => Err(Error::Invalid("this model holds no games; this needs one from `learn --method cases`".into())),
        }
    }
}

#[pymethods]
impl Model {
    #[staticmethod]
    fn open(python: Python<'_>, path: Option<PathBuf>) -> PyResult<Self> {
        perform(python, false, |_| Self::of(path.map_or_else(|| Ok(Intuition::built_in_file()), KnowledgeFile::open)?))
    }

    #[staticmethod]
    fn from_bytes(python: Python<'_>, bytes: &[u8]) -> PyResult<Self> {
        perform(python, false, |_| Self::of(KnowledgeFile::from_bytes("the model", bytes.to_vec())?))
    }

    /// The library of the bundled sample.
    #[staticmethod]
    fn sample(python: Python<'_>) -> PyResult<Self> {
        perform(python, false, |watch| {
            Self::of(Cases::learn(&Reader::new(&[SAMPLE], watch), Default::default(), None)?.0.file().clone())
        })
    }

    fn to_bytes(&self) -> Cow<'_, [u8]> {
        self.file.bytes().into()
    }

    fn save(&self, python: Python<'_>, path: PathBuf) -> PyResult<()> {
        python.detach(|| write_atomically(path, |out| out.write_all(self.file.bytes()))).map_err(exception)
    }

    fn header(&self) -> String {
        serde_json::json!(self.file.header()).to_string()
    }
}
