//! Any command, by its name and with its options.

use std::{ffi::OsString, path::PathBuf, sync::Arc};

use degroot::{
    Result,
    answers::{Command, Context, Given, Request, Show, SuggestRequest},
    games::{self, Source},
};
use pyo3::prelude::*;

use crate::{
    model::Model,
    position::Position,
    work::{Watch, exception, perform},
};

/// What a question is about.
#[derive(FromPyObject)]
enum Input {
    Position(Py<Position>),
    Pgn(String),
    Files(Vec<PathBuf>),
}

/// A command's input, its options, and the models that they name.
#[derive(FromPyObject)]
pub struct Question(Option<Input>, Vec<(String, OsString)>, Vec<(String, Py<Model>)>);

impl Question {
    pub fn context<'a>(&'a self, watch: &'a Watch) -> Result<Context<'a>> {
        let given = match &self.0 {
            None => Given::Arguments,
            Some(Input::Position(position)) => position.get().0.given(),
            Some(Input::Pgn(text)) => Given::Games(games::parse(text)?),
            Some(Input::Files(paths)) => Given::Files(sources(paths)),
        };
        let mut context = Context::new(given, watch);
        context.signals = Arc::clone(&watch.signals);
        context.models = self.2.iter().map(|(name, model)| (name.clone(), Arc::clone(&model.get().0))).collect();
        Ok(context)
    }

    pub fn request<R: Request>(&self, command: &str) -> Result<R> {
        Command::named(command)?.request(&self.1)
    }
}

pub fn sources(paths: &[PathBuf]) -> Vec<Source> {
    paths.iter().cloned().map(Source::File).collect()
}

pub fn summary_json(context: &Context<'_>) -> String {
    serde_json::json!(context.summary()).to_string()
}

/// What a command would print, with any other files that it would write.
#[pyclass(frozen, module = "degroot._native")]
pub struct Answer(pub Box<dyn Show + Send + Sync>);

#[pymethods]
impl Answer {
    fn json(&self) -> String {
        self.0.json().to_string()
    }

    fn text(&self) -> String {
        self.0.text()
    }

    fn svg(&self) -> PyResult<String> {
        self.0.svg().map_err(exception)
    }

    fn pgn(&self) -> PyResult<Option<String>> {
        self.0.pgn().map_err(exception)
    }

    fn html(&self) -> PyResult<Option<String>> {
        self.0.html().map_err(exception)
    }
}

/// Runs `work` as [`perform`] does, or without a thread of its own if it is over at once.
fn run<T: Send>(python: Python<'_>, is_quick: bool, work: impl FnOnce(&Watch) -> Result<T> + Send) -> PyResult<T> {
    if is_quick { python.detach(|| work(&Watch::default())).map_err(exception) } else { perform(python, false, work) }
}

/// The answers, what the reading of files found, and what was passed over.
#[pyfunction]
pub fn ask(python: Python<'_>, command: &str, question: Question) -> PyResult<(Vec<Answer>, String, Vec<String>)> {
    run(python, matches!(command, "connectivity" | "recall"), |watch| {
        let context = question.context(watch)?;
        Command::named(command)?.ask(&question.1, &context)?;
        let notes = watch.notes.lock().map(|notes| notes.clone()).unwrap_or_default();
        Ok((context.answers().into_iter().map(Answer).collect(), summary_json(&context), notes))
    })
}

/// UCI, SAN, probability, score, and reasons as squares, text and weight.
type Ranked = (String, String, f64, f64, Vec<(Vec<String>, String, f64)>);

/// `suggest` with only its forecast as JSON.
#[pyfunction]
pub fn suggest(python: Python<'_>, question: Question) -> PyResult<(Vec<Ranked>, String)> {
    let searches =
        question.1.iter().any(|(name, value)| name == "think" && value != "0" && value != "auto" || name == "engine");
    run(python, !searches, |watch| {
        let suggestion = question.request::<SuggestRequest>("suggest")?.suggestion(&question.context(watch)?)?;
        let moves = suggestion.moves.into_iter().map(|ranked| {
            let reasons = ranked.explanation.unwrap_or_default().reasons.into_iter().map(|reason| {
                (reason.squares.into_iter().map(|square| square.to_string()).collect(), reason.text, reason.weight)
            });
            (ranked.uci, ranked.san, ranked.probability, ranked.score, reasons.collect())
        });
        Ok((moves.collect(), serde_json::json!(suggestion.forecast).to_string()))
    })
}
