//! Work on many positions or many games. Summaries go to Python as JSON, and columns as Arrow's buffers.

use std::path::PathBuf;

use degroot::{
    Error, Progress, Result,
    advisor::{Advisor, Question},
    games::{self, Game, Player, Reader, Summary},
    lab::{self, PartialScore, Row, Score, Selection},
};
use pyo3::prelude::*;
use rayon::prelude::*;
use serde_json::json;

use crate::{
    model::Model,
    position::Given,
    questions::{Answer, rating, sources},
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
    let mut ratings = whole(|row| row.rating.unwrap_or(0).into());
    ratings.2[0] = Some(validity(rows.iter().map(|row| row.rating.is_some())));
    let all = [
        numbers("int64", rows.iter().map(|row| row.game.to_ne_bytes())),
        whole(|row| row.ply),
        text(|row| row.player.as_deref()),
        ratings,
        text(|row| Some(&row.uci)),
        text(|row| Some(&row.san)),
        real(|row| row.probability),
        whole(|row| row.rank),
        real(|row| row.choice_entropy),
        real(|row| row.entropy),
        real(|row| row.connectivity),
        whole(|row| row.mobility),
        text(|row| Some(&row.fen)),
    ];
    Row::COLUMNS.into_iter().zip(all).collect()
}

pub fn summary_json(summary: &Summary) -> String {
    json!(summary).to_string()
}

#[pyfunction]
pub fn predict(
    python: Python<'_>,
    model: &Model,
    positions: Vec<Bound<'_, PyAny>>,
    ratings: Vec<Option<i64>>,
    top: Option<usize>,
) -> PyResult<Vec<(&'static str, Column)>> {
    let positions = positions.iter().map(Given::of).collect::<PyResult<Vec<_>>>()?;
    perform(python, false, |watch| {
        let predict = |(place, (given, &elo)): (usize, (&Given, _))| {
            watch.advance(1);
            let game = given
                .game(games::parse_position)
                .map_err(|error| Error::Invalid(format!("position {place}: {error}")))?;
            let position = game.end();
            let ranked =
                model.knowledge.ranked(Question { position: &position, recent: &game.moves, rating: rating(elo)? });
            let kept = (1_i32..).zip(ranked).take(top.unwrap_or(usize::MAX));
            Ok(Vec::from_iter(
                kept.map(|(rank, found)| (place as i64, rank, games::uci(&position, found.step), found.probability)),
            ))
        };
        let ranked = positions.par_iter().zip(&ratings).enumerate().map(predict).collect::<Result<Vec<_>>>()?;
        model.knowledge.check()?;
        let rows = || ranked.iter().flatten();
        Ok(vec![
            ("position", numbers("int64", rows().map(|row| row.0.to_ne_bytes()))),
            ("rank", numbers("int32", rows().map(|row| row.1.to_ne_bytes()))),
            ("uci", strings(rows().map(|row| Some(&row.2[..])))),
            ("probability", numbers("float64", rows().map(|row| row.3.to_ne_bytes()))),
        ])
    })
}

/// Which turns are asked about.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Turns {
    first_ply: u32,
    min_moves: usize,
    elo: Option<i64>,
}

impl Turns {
    fn selection(&self) -> Result<Selection> {
        Ok(Selection {
            first_ply: self.first_ply,
            min_moves: self.min_moves,
            rating: rating(self.elo)?,
            ..Selection::default()
        })
    }
}

/// Calls `write` with the columns of some rows at a time, and at least once. A shard numbers its games from its start.
#[pyfunction]
pub fn table(
    python: Python<'_>,
    model: &Model,
    paths: Vec<PathBuf>,
    turns: Turns,
    shard_start: Option<u64>,
    write: Py<PyAny>,
) -> PyResult<String> {
    let (first, alone) = (shard_start.unwrap_or(0), shard_start.is_some());
    let summary = perform(python, alone, |watch| {
        lab::table(&Reader::new(&sources(&paths), watch), &turns.selection()?, &model.knowledge, first, |rows| {
            let columns = columns(&rows);
            Python::attach(|python| write.call1(python, (columns,)))
                .map(drop)
                .map_err(|error| Error::Output(error.into()))
        })
    })?;
    if !alone {
        summary.require_games().map_err(exception)?;
    }
    Ok(summary_json(&summary))
}

#[pyfunction]
pub fn score(
    python: Python<'_>,
    model: &Model,
    against: Option<&Model>,
    paths: Vec<PathBuf>,
    turns: Turns,
    player: Option<&str>,
) -> PyResult<(Answer, String)> {
    perform(python, false, |watch| {
        let (sources, selection, against) =
            (sources(&paths), turns.selection()?, against.map(|other| &other.knowledge as &dyn Advisor));
        let reader = Reader::new(&sources, watch);
        let (score, summary) = match player.map(|name| Player::find(name, &reader)).transpose()? {
            None => lab::score(&reader, &selection, &model.knowledge, against)?,
            Some((player, games, summary)) => (
                Score::of_games(&games, &Selection { player: Some(player), ..selection }, &model.knowledge, against)?,
                summary,
            ),
        };
        Ok((Answer::new(score, None), summary_json(&summary)))
    })
}

#[pyfunction]
pub fn score_part(python: Python<'_>, model: &Model, path: PathBuf, turns: Turns) -> PyResult<(String, String)> {
    perform(python, true, |watch| {
        let (part, summary) =
            PartialScore::new(&Reader::new(&sources(&[path]), watch), &turns.selection()?, &model.knowledge)?;
        Ok((json!(part).to_string(), summary_json(&summary)))
    })
}

#[pyfunction]
pub fn merge_scores(parts: Vec<String>) -> PyResult<Answer> {
    let parts = parts.iter().map(|part| serde_json::from_str(part).map_err(|error| Error::Invalid(error.to_string())));
    parts
        .collect::<Result<Vec<_>>>()
        .and_then(|parts| PartialScore::merge(&parts))
        .map(|score| Answer::new(score, None))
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
        Ok((all, summary_json(&summary)))
    })
}
