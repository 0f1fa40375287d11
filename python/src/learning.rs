//! Learning, whole or in parts.

use std::path::PathBuf;

use degroot::{
    Error, Result,
    games::Reader,
    memory::{Knowledge, Recipe, cases, chrest::Chrest, clamp, ggha, intuition},
    store::{KnowledgeFile, Output},
};
use pyo3::prelude::*;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::{batches::summary_json, model::Model, questions::sources, work::perform};

/// Options that no method has taken yet.
struct Options(Map<String, Value>);

impl Options {
    fn take<T: DeserializeOwned>(&mut self, name: &str) -> Result<Option<T>> {
        serde_json::from_value(self.0.remove(name).unwrap_or_default())
            .map_err(|error| Error::Invalid(format!("{name}: {error}")))
    }

    fn positive(&mut self, name: &str, most: f64) -> Result<Option<f64>> {
        match self.take(name)? {
            Some(number) if !(number > 0.0 && number <= most) => {
                Err(Error::Invalid(format!("{name}: expected a number above 0 and at most {most}")))
            }
            number => Ok(number),
        }
    }
}

/// `options` is a JSON object, with the names of the command line's options.
fn recipe(method: &str, options: &str, start: Option<&Model>) -> Result<Recipe> {
    let mut options = Options(serde_json::from_str(options).map_err(|error| Error::Invalid(error.to_string()))?);
    let seed = options.take("seed")?.unwrap_or_default();
    let recipe = match method.to_lowercase().as_str() {
        "intuition" => {
            let start = match start.map(|model| &model.knowledge) {
                _ if options.take("from_scratch")? == Some(true) => None,
                None => Some(Box::new(intuition::Intuition::built_in().clone())),
                Some(Knowledge::Intuition(model)) => Some(model.clone()),
                Some(_) => return Err(Error::Invalid("only an intuition model can be started from".into())),
            };
            let (epochs, learning_rate) =
                (options.positive("epochs", 1000.0)?, options.positive("learning_rate", 1e9)?);
            Recipe::Intuition(
                start,
                intuition::Options { epochs, learning_rate, seed, scale: options.take("scale")?, ..Default::default() },
            )
        }
        _ if start.is_some() => return Err(Error::Invalid("start needs the method intuition".into())),
        "clamp" => {
            let usual = clamp::Options::default();
            Recipe::Clamp(clamp::Options {
                collection_size: options.take("collection_size")?.unwrap_or(usual.collection_size),
                support: options.take("support")?.unwrap_or(usual.support),
                first_ply: options.take("first_ply")?.unwrap_or(usual.first_ply),
            })
        }
        "cases" => Recipe::Cases(cases::Options {
            min_frequency: options.take("min_frequency")?,
            max_frequency: options.take("max_frequency")?,
        }),
        "ggha" => {
            let usual = ggha::Options::default();
            let (chunks, active) =
                (options.take("chunks")?.unwrap_or(usual.chunks), options.take("active")?.unwrap_or(usual.active));
            Recipe::Ggha(ggha::Options { chunks, active, epochs: options.take("epochs")? }, seed)
        }
        "chrest" => Recipe::Chrest(options.take("chunks")?.unwrap_or(Chrest::USUAL_CHUNKS), seed),
        _ => {
            return Err(Error::Invalid(format!(
                "there is no method {method}: intuition, clamp, cases, ggha or chrest"
            )));
        }
    };
    options
        .0
        .keys()
        .next()
        .map_or(Ok(recipe), |name| Err(Error::Invalid(format!("the method {method} has no option {name}"))))
}

/// Without an output, the model is kept in memory.
#[pyfunction]
pub fn learn(
    python: Python<'_>,
    paths: Vec<PathBuf>,
    method: &str,
    options: &str,
    start: Option<&Model>,
    player: Option<&str>,
    output: Option<PathBuf>,
) -> PyResult<(Model, String)> {
    perform(python, false, |watch| {
        let (sources, folder, recipe) = (sources(&paths), tempfile::tempdir()?, recipe(method, options, start)?);
        let path = Output::new(output.clone().unwrap_or_else(|| folder.path().join("model")), &sources)?;
        let (_, summary) = recipe.learn(&Reader::new(&sources, watch), player, path.as_ref())?;
        let file = if output.is_some() {
            KnowledgeFile::open(path)
        } else {
            KnowledgeFile::from_bytes("the model", std::fs::read(path)?)
        };
        Ok((Model::of(file?)?, summary_json(&summary)))
    })
}

#[pyfunction]
pub fn learn_part(python: Python<'_>, shard: PathBuf, method: &str, options: &str, part: PathBuf) -> PyResult<String> {
    perform(python, true, |watch| {
        Ok(summary_json(&recipe(method, options, None)?.learn_part(&Reader::new(&sources(&[shard]), watch), &part)?))
    })
}

#[pyfunction]
pub fn merge(python: Python<'_>, parts: Vec<PathBuf>, method: &str, options: &str, output: PathBuf) -> PyResult<()> {
    perform(python, false, |watch| recipe(method, options, None)?.merge(&parts, &output, watch))
}
