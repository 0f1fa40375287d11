//! Questions about one position or one game.

use std::{path::PathBuf, sync::Arc, time::Duration};

use degroot::{
    Error, Result,
    advisor::{Advisor, Question},
    answers::{self, Found, Gems, Likeness, Measures, Show, Solved, Solving, Suggestion},
    games::{self, Game, MAX_RATING, Player, Reader, Source},
    judgement::{Budget, Thinker, review::Reviewer},
    memory::{
        Showing,
        cases::{Filter, Pattern},
    },
    search::{Limits, mate::Solver},
    shakmaty::ByColor,
};
use pyo3::prelude::*;

use crate::{
    model::Model,
    position::Position,
    work::{exception, perform},
};

/// What a command would print, with any other files that it would write.
#[pyclass(frozen, module = "degroot._native")]
pub struct Answer {
    shown: Box<dyn Show + Send + Sync>,
    #[pyo3(get)]
    pgn: Option<String>,
    #[pyo3(get)]
    html: Option<String>,
    /// The records that were passed over, and why.
    #[pyo3(get)]
    notes: Vec<String>,
}

impl Answer {
    pub fn new(shown: impl Show + Send + Sync + 'static, pgn: Option<String>) -> Self {
        Self { shown: Box::new(shown), pgn, html: None, notes: Vec::new() }
    }
}

#[pymethods]
impl Answer {
    fn json(&self) -> String {
        self.shown.json().to_string()
    }

    fn text(&self) -> String {
        self.shown.text()
    }

    fn svg(&self) -> PyResult<String> {
        self.shown.svg().map_err(exception)
    }
}

pub fn rating(elo: Option<i64>) -> Result<Option<u16>> {
    let checked = |elo| {
        u16::try_from(elo)
            .ok()
            .filter(|&elo| elo <= MAX_RATING)
            .ok_or_else(|| Error::Invalid(format!("elo is from 0 to {MAX_RATING}")))
    };
    elo.map(checked).transpose()
}

fn duration(seconds: f64) -> Result<Duration> {
    Duration::try_from_secs_f64(seconds)
        .ok()
        .filter(|time| !time.is_zero())
        .ok_or_else(|| Error::Invalid("a time must be above 0".into()))
}

/// UCI, SAN, probability, score, and reasons as squares, text and weight.
type Ranked = (String, String, f64, f64, Vec<(Vec<String>, String, f64)>);

fn ranked(advisor: &dyn Advisor, game: &Game, rating: Option<u16>, reasons: bool) -> Result<Vec<Ranked>> {
    let position = game.end();
    let question = Question { position: &position, recent: &game.moves, rating };
    let candidates = advisor.ranked(question);
    let steps = Vec::from_iter(candidates.iter().map(|found| found.step));
    let mut explanations = if reasons { advisor.explain(question, &steps) } else { Vec::new() }.into_iter();
    let moves = candidates.iter().map(|found| {
        let reasons = explanations.next().unwrap_or_default().reasons.into_iter();
        let reasons = reasons.map(|reason| {
            (reason.squares.into_iter().map(|square| square.to_string()).collect(), reason.text, reason.weight)
        });
        (
            games::uci(&position, found.step),
            games::san(&position, found.step),
            found.probability,
            found.score,
            reasons.collect(),
        )
    });
    advisor.check().map(|()| moves.collect())
}

#[pyfunction]
pub fn suggest(
    python: Python<'_>,
    model: &Model,
    position: &Position,
    elo: Option<i64>,
    reasons: bool,
    think: Option<f64>,
) -> PyResult<Vec<Ranked>> {
    let ask = |advisor: &dyn Advisor| ranked(advisor, &position.0.game(games::parse_position)?, rating(elo)?, reasons);
    let Some(milliseconds) = think else { return python.detach(|| ask(&model.knowledge)).map_err(exception) };
    perform(python, false, |watch| {
        ask(&Thinker::new(&model.knowledge, Budget::Time(duration(milliseconds / 1e3)?))
            .with_signals(Arc::clone(&watch.signals)))
    })
}

/// The same as a picture of one move.
#[pyfunction]
pub fn suggestion(model: &Model, position: &Position, elo: Option<i64>, shown: Option<&str>) -> PyResult<String> {
    let draw = || {
        let game = position.0.game(games::parse_position)?;
        let shown = shown.map(|text| games::parse_move(text, &game.end())).transpose()?;
        Ok(Suggestion::new(&model.knowledge, &game, rating(elo)?, usize::MAX).diagram(shown).svg())
    };
    draw().map_err(exception)
}

#[pyfunction]
pub fn similar(python: Python<'_>, model: &Model, position: &Position, top: usize) -> PyResult<Answer> {
    perform(python, false, |_| {
        let likeness = Likeness::new(model.library()?, position.0.game(games::parse_position)?.end(), top.min(10_000))?;
        let pgn = likeness.pgn();
        Ok(Answer::new(likeness, Some(pgn)))
    })
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Sought {
    pawns: Option<String>,
    player: Option<String>,
    white: Option<String>,
    black: Option<String>,
    rating: Option<String>,
    year: Option<String>,
    result: Option<String>,
    either_colour: bool,
}

#[pyfunction]
pub fn find(python: Python<'_>, model: &Model, pattern: &str, sought: Sought, top: Option<usize>) -> PyResult<Answer> {
    perform(python, false, |_| {
        let (library, mut pattern) = (model.library()?, pattern.parse::<Pattern>()?);
        if let Some(position) = &sought.pawns {
            pattern = pattern.with_pawns(&games::parse_board(position)?);
        }
        let filter = Filter {
            player: sought.player,
            sides: ByColor { white: sought.white, black: sought.black },
            ratings: sought.rating.map(|text| answers::parse_range(&text, true)).transpose()?,
            years: sought.year.map(|text| answers::parse_range(&text, false)).transpose()?,
            outcome: sought.result.map(|text| text.parse()).transpose()?,
            either_colour: sought.either_colour,
        };
        let (matches, mut pgn) = (library.find(&pattern, &filter)?, Vec::new());
        let top = top.unwrap_or(usize::MAX).min(matches.len());
        Found::write_pgn(library, &matches[..top], |text| std::io::Write::write_all(&mut pgn, text))?;
        Ok(Answer::new(Found::new(library, &matches, top)?, Some(String::from_utf8_lossy(&pgn).into())))
    })
}

#[pyfunction]
pub fn recall(model: &Model, board: &str, seconds: f64, threshold: f32, seed: u64) -> PyResult<Answer> {
    let recall =
        || model.knowledge.recall(&games::parse_board(board)?, Showing { time: duration(seconds)?, threshold, seed });
    recall().map(|memory| Answer::new(memory, None)).map_err(exception)
}

#[pyfunction]
pub fn connectivity(position: &Position, along: bool) -> PyResult<Answer> {
    position.0.game(games::parse_problem).map(|game| Answer::new(Measures { game, along }, None)).map_err(exception)
}

#[pyfunction]
pub fn mate(
    python: Python<'_>,
    position: &Position,
    within: Option<&str>,
    first: bool,
    seconds: f64,
    depth: Option<u32>,
) -> PyResult<Answer> {
    perform(python, false, |watch| {
        let solving = Solving {
            within: within.map(games::parse_stipulation).transpose()?,
            first,
            time: duration(seconds)?,
            depth,
        };
        let mut solver = Solver::new(128)?;
        solver.set_threads(rayon::current_num_threads());
        let solved = Solved::new(&mut solver, &position.0.game(games::parse_problem)?, solving, &watch.signals)?;
        let pgn = solved.game().to_string();
        Ok(Answer::new(solved, Some(pgn)))
    })
}

/// Games as text, or in files.
#[derive(FromPyObject)]
pub enum Records {
    Text(String),
    Files(Vec<PathBuf>),
}

impl Records {
    fn for_each(&self, visit: &mut dyn FnMut(Result<Game, games::Skipped>) -> Result<()>) -> Result<()> {
        match self {
            Self::Text(text) => games::parse(text)?.into_iter().map(Ok).try_for_each(visit),
            Self::Files(paths) => Reader::new(&sources(paths), &()).for_each(visit)?.require_games(),
        }
    }
}

pub fn sources(paths: &[PathBuf]) -> Vec<Source> {
    paths.iter().cloned().map(Source::File).collect()
}

#[pyfunction]
pub fn beauty(
    python: Python<'_>,
    records: Records,
    within: Option<&str>,
    seconds: f64,
    top: Option<usize>,
) -> PyResult<Answer> {
    perform(python, false, |watch| {
        let limits = (within.map(games::parse_stipulation).transpose()?, duration(seconds)?, top.unwrap_or(usize::MAX));
        let gems = Gems::new(|visit| records.for_each(visit), limits, &watch.signals, watch)?;
        let (pgn, notes) =
            (gems.puzzles().collect(), watch.notes.lock().map(|notes| notes.clone()).unwrap_or_default());
        Ok(Answer { notes, ..Answer::new(gems, Some(pgn)) })
    })
}

fn reviewer<'a>(
    model: &'a Model,
    elo: Option<i64>,
    think: Option<f64>,
    watch: &crate::work::Watch,
) -> Result<Reviewer<'a>> {
    let mut reviewer = Reviewer::new(&model.knowledge);
    let limits = think
        .map(|milliseconds| duration(milliseconds / 1e3))
        .transpose()?
        .map_or(reviewer.limits.clone(), Limits::time);
    (reviewer.rating, reviewer.limits) = (rating(elo)?, Limits { signals: Arc::clone(&watch.signals), ..limits });
    Ok(reviewer)
}

/// A review of each game, and the games that were skipped.
#[pyfunction]
pub fn review(
    python: Python<'_>,
    model: &Model,
    records: Records,
    elo: Option<i64>,
    think: Option<f64>,
) -> PyResult<(Vec<Answer>, Vec<String>)> {
    perform(python, false, |watch| {
        let (reviewer, mut reviews, mut skipped) = (reviewer(model, elo, think, watch)?, Vec::new(), Vec::new());
        records.for_each(&mut |record| {
            let Ok(game) = record.map_err(|fault| skipped.push(format!("skipped {fault}"))) else { return Ok(()) };
            let review = reviewer.review(&game, watch)?;
            let (pgn, html) = (review.text(), answers::reviews_html(std::slice::from_ref(&review))?);
            reviews.push(Answer { html: Some(html), ..Answer::new(review, Some(pgn)) });
            Ok(())
        })?;
        Ok((reviews, skipped))
    })
}

#[pyfunction]
pub fn profile(python: Python<'_>, model: &Model, paths: Vec<PathBuf>, name: &str, most: usize) -> PyResult<Answer> {
    perform(python, false, |watch| {
        let ((player, games, summary), reviewer) =
            (Player::find(name, &Reader::new(&sources(&paths), watch))?, reviewer(model, None, None, watch)?);
        let profile = reviewer.profile(&player, &games, most, watch)?;
        let (pgn, html, notes) = (
            profile.puzzles(),
            answers::profile_html(&profile),
            summary.skipped.iter().map(|fault| format!("skipped {fault}")).collect(),
        );
        Ok(Answer { html: Some(html), notes, ..Answer::new(profile, Some(pgn)) })
    })
}
