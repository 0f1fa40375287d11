//! Work on many positions or many games. Summaries go to Python as JSON, and columns as Arrow's buffers.

use std::path::PathBuf;

use degroot::{
    Error, Progress, Result,
    advisor::{self, Advisor},
    answers::{ScoreRequest, TableRequest},
    games::{self, Conditions, Game, MAX_RATING, Reader, Scale},
    lab::{self, PartialScore, Row},
};
use pyo3::prelude::*;
use rayon::prelude::*;
use serde_json::json;

use crate::{
    ask::{Answer, Question, sources, summary_json},
    model::Model,
    position::Given,
    work::{exception, perform},
};

/// A column's type as Arrow names it, its length, and its buffers: which values are there, any offsets, the values.
type Column = (&'static str, usize, Vec<Option<Vec<u8>>>);

fn validity(present: impl Iterator<Item = bool>) -> Vec<u8> {
    Vec::from_iter(present)
        .chunks(8)
        .map(|eight| eight.iter().rev().fold(0, |bits, &is_there| bits << 1 | u8::from(is_there)))
        .collect()
}

fn numbers<const N: usize>(kind: &'static str, values: impl Iterator<Item = [u8; N]>) -> Column {
    let values = Vec::from_iter(values);
    (kind, values.len(), vec![None, Some(values.into_flattened())])
}

fn optional<const N: usize>(kind: &'static str, values: impl Iterator<Item = Option<[u8; N]>> + Clone) -> Column {
    let mut column = numbers(kind, values.clone().map(|value| value.unwrap_or([0; N])));
    column.2[0] = Some(validity(values.map(|value| value.is_some())));
    column
}

fn strings<'a>(values: impl Iterator<Item = Option<&'a str>> + Clone) -> Column {
    let (mut text, mut offsets) = (Vec::new(), vec![0_i64.to_ne_bytes()]);
    for value in values.clone() {
        text.extend_from_slice(value.unwrap_or_default().as_bytes());
        offsets.push((text.len() as i64).to_ne_bytes());
    }
    (
        "large_string",
        offsets.len() - 1,
        vec![Some(validity(values.map(|value| value.is_some()))), Some(offsets.into_flattened()), Some(text)],
    )
}

fn columns(rows: &[Row]) -> Vec<(&'static str, Column)> {
    let whole =
        |part: fn(&Row) -> u32| numbers("int32", rows.iter().map(|row| part(row).min(i32::MAX as u32).to_ne_bytes()));
    let real = |part: fn(&Row) -> f64| numbers("float64", rows.iter().map(|row| part(row).to_ne_bytes()));
    let text = |part: fn(&Row) -> Option<&str>| strings(rows.iter().map(part));
    let rating = |part: fn(&Row) -> Option<u16>| {
        optional("int32", rows.iter().map(|row| part(row).map(|own| i32::from(own).to_ne_bytes())))
    };
    let maybe =
        |part: fn(&Row) -> Option<f64>| optional("float64", rows.iter().map(|row| part(row).map(f64::to_ne_bytes)));
    let all = [
        numbers("int64", rows.iter().map(|row| row.game.to_ne_bytes())),
        whole(|row| row.ply),
        text(|row| row.player.as_deref()),
        rating(|row| row.rating),
        text(|row| Some(&row.uci)),
        text(|row| Some(&row.san)),
        real(|row| row.probability),
        whole(|row| row.rank),
        real(|row| row.choice_entropy),
        real(|row| row.entropy),
        real(|row| row.connectivity),
        whole(|row| row.mobility),
        text(|row| Some(&row.fen)),
        text(|row| Some(&row.scale)),
        rating(|row| row.fide_rating),
        maybe(|row| row.clock.map(f64::from)),
        maybe(|row| row.seconds.map(f64::from)),
        maybe(|row| row.thinking_time),
        maybe(|row| row.win),
        maybe(|row| row.draw),
        maybe(|row| row.loss),
        text(|row| Some(&row.think)),
    ];
    Row::COLUMNS.into_iter().zip(all).collect()
}

fn rating(elo: Option<i64>) -> Result<Option<u16>> {
    let checked = |elo| u16::try_from(elo).ok().filter(|&elo| elo <= MAX_RATING);
    elo.map(|elo| checked(elo).ok_or_else(|| Error::Invalid(format!("elo is from 0 to {MAX_RATING}")))).transpose()
}

#[pyfunction]
pub fn predict(
    python: Python<'_>,
    model: &Model,
    positions: Vec<Bound<'_, PyAny>>,
    ratings: Vec<Option<i64>>,
    top: Option<usize>,
    scale: &str,
) -> PyResult<Vec<(&'static str, Column)>> {
    let scale: Scale = serde_json::from_value(scale.to_lowercase().into())
        .map_err(|error| exception(Error::Invalid(format!("scale: {error}"))))?;
    let positions = positions.iter().map(Given::of).collect::<PyResult<Vec<_>>>()?;
    perform(python, false, |watch| {
        let predict = |(place, (given, &elo)): (usize, (&Given, _))| {
            watch.advance(1);
            let game = given
                .game(games::parse_position)
                .map_err(|error| Error::Invalid(format!("position {place}: {error}")))?;
            let position = game.end();
            let question = advisor::Question::new(&position).after(&game.moves).under(Conditions::new(scale, None));
            let ranked = model.0.knowledge.ranked(question.rated(rating(elo)?.map(|elo| scale.to_fide(elo))))?;
            let kept = (1_i32..).zip(ranked).take(top.unwrap_or(usize::MAX));
            Ok(Vec::from_iter(
                kept.map(|(rank, found)| (place as i64, rank, games::uci(&position, found.step), found.probability)),
            ))
        };
        let ranked = positions.par_iter().zip(&ratings).enumerate().map(predict).collect::<Result<Vec<_>>>()?;

        let rows = || ranked.iter().flatten();
        Ok(vec![
            ("position", numbers("int64", rows().map(|row| row.0.to_ne_bytes()))),
            ("rank", numbers("int32", rows().map(|row| row.1.to_ne_bytes()))),
            ("uci", strings(rows().map(|row| Some(&row.2[..])))),
            ("probability", numbers("float64", rows().map(|row| row.3.to_ne_bytes()))),
        ])
    })
}

/// Calls `write` with the columns of some rows at a time, and at least once. A shard numbers its games from its start.
#[pyfunction]
pub fn table(python: Python<'_>, question: Question, shard_start: Option<u64>, write: Py<PyAny>) -> PyResult<String> {
    perform(python, shard_start.is_some(), |watch| {
        let context = question.context(watch)?;
        question.request::<TableRequest>("table")?.rows(shard_start.unwrap_or(0), &context, |rows| {
            let columns = columns(&rows);
            Python::attach(|python| write.call1(python, (columns,)))
                .map(drop)
                .map_err(|error| Error::Output(error.into()))
        })?;
        if shard_start.is_none() {
            context.summary().require_games()?;
        }
        Ok(summary_json(&context))
    })
}

#[pyfunction]
pub fn score_part(python: Python<'_>, question: Question) -> PyResult<(String, String)> {
    perform(python, true, |watch| {
        let context = question.context(watch)?;
        Ok((json!(question.request::<ScoreRequest>("score")?.part(&context)?).to_string(), summary_json(&context)))
    })
}

#[pyfunction]
pub fn merge_scores(parts: Vec<String>) -> PyResult<Answer> {
    let parts = parts.iter().map(|part| serde_json::from_str(part).map_err(|error| Error::Invalid(error.to_string())));
    parts
        .collect::<Result<Vec<_>>>()
        .and_then(|parts| PartialScore::merge(&parts))
        .map(|score| Answer(Box::new(score)))
        .map_err(exception)
}

#[pyfunction]
pub fn split(
    python: Python<'_>,
    paths: Vec<PathBuf>,
    folder: PathBuf,
    bytes: usize,
) -> PyResult<Vec<(PathBuf, String, u64)>> {
    let shards = perform(python, true, |watch| lab::split(&sources(&paths), &folder, bytes, watch))?;
    Ok(shards.into_iter().map(|shard| (shard.path, shard.origin, shard.lines_before)).collect())
}

/// How many games of a file can be read.
#[pyfunction]
pub fn count(python: Python<'_>, path: PathBuf) -> PyResult<u64> {
    perform(python, true, |watch| Ok(Reader::new(&sources(&[path]), watch).read(|(), _| (), |()| Ok(()))?.games))
}

/// Tags, the first position, the main line in UCI, and the whole as PGN.
type Record = (Vec<(String, String)>, String, String, String);

#[pyfunction]
pub fn read_games(python: Python<'_>, paths: Vec<PathBuf>) -> PyResult<(Vec<Record>, String)> {
    let record = |game: Game| {
        (
            game.tags.iter().map(|(name, value)| (name.into(), value.into())).collect(),
            games::fen(&game.start),
            game.uci(),
            game.to_string(),
        )
    };
    perform(python, false, |watch| {
        let mut all = Vec::new();
        let summary = Reader::new(&sources(&paths), watch).read(
            |some: &mut Vec<Record>, game| some.push(record(game)),
            |some| {
                all.extend(some);
                Ok(())
            },
        )?;
        Ok((all, json!(summary).to_string()))
    })
}
