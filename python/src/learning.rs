//! Learning, whole or in parts.

use std::path::PathBuf;

use degroot::{Error, answers::LearnRequest, games::Reader, store::Method};
use pyo3::prelude::*;

use crate::{
    ask::{Question, sources, summary_json},
    work::perform,
};

#[pyfunction]
pub fn learn(python: Python<'_>, question: Question) -> PyResult<String> {
    perform(python, false, |watch| {
        let (request, context) = (question.request::<LearnRequest>("learn")?, question.context(watch)?);
        if let method @ (Method::Evaluation | Method::Blend) = request.method()? {
            return Err(Error::Invalid(format!("the method {method} gives no model, and is for the command line")));
        }
        request.learn(&context).map(|_| summary_json(&context))
    })
}

#[pyfunction]
pub fn learn_part(python: Python<'_>, question: Question, shard: PathBuf, part: PathBuf) -> PyResult<String> {
    perform(python, true, |watch| {
        let recipe = question.request::<LearnRequest>("learn")?.recipe(None, &question.context(watch)?)?;
        Ok(serde_json::json!(recipe.learn_part(&Reader::new(&sources(&[shard]), watch), &part)?).to_string())
    })
}

#[pyfunction]
pub fn merge(python: Python<'_>, question: Question, parts: Vec<PathBuf>, output: PathBuf) -> PyResult<()> {
    perform(python, false, |watch| {
        question
            .request::<LearnRequest>("learn")?
            .recipe(None, &question.context(watch)?)?
            .merge(&parts, &output, watch)
    })
}
