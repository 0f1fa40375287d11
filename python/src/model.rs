use std::{borrow::Cow, path::PathBuf, sync::Arc};

use degroot::{
    answers,
    store::{KnowledgeFile, write_atomically},
};
use pyo3::prelude::*;

use crate::work::{exception, perform};

#[pyclass(frozen, module = "degroot._native")]
pub struct Model(pub Arc<answers::Model>);

impl Model {
    fn of(file: KnowledgeFile) -> degroot::Result<Self> {
        answers::Model::new(file).map(Arc::new).map(Self)
    }
}

#[pymethods]
impl Model {
    #[staticmethod]
    fn open(python: Python<'_>, path: Option<PathBuf>) -> PyResult<Self> {
        let Some(path) = path else { return Ok(Self(answers::Model::built_in())) };
        perform(python, false, |_| Self::of(KnowledgeFile::open(path)?))
    }

    #[staticmethod]
    fn from_bytes(python: Python<'_>, bytes: &[u8]) -> PyResult<Self> {
        perform(python, false, |_| Self::of(KnowledgeFile::from_bytes("the model", bytes.to_vec())?))
    }

    fn to_bytes(&self) -> Cow<'_, [u8]> {
        self.0.file.bytes().into()
    }

    fn save(&self, python: Python<'_>, path: PathBuf) -> PyResult<()> {
        python.detach(|| write_atomically(path, |out| out.write_all(self.0.file.bytes()))).map_err(exception)
    }

    fn header(&self) -> String {
        serde_json::json!(self.0.file.header()).to_string()
    }
}
