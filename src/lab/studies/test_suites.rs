//! Positions with known best moves: Bratko-Kopec, Win at Chess, the Strategic Test Suite, or any EPD.

use std::sync::Arc;

use rayon::prelude::*;
use shakmaty::Move;

use super::{Inputs, Report};
use crate::{
    Error, Result,
    advisor::{Advisor, Question},
    games::{Game, Reader, Task, parse_move},
    render::{Mark, Plot, Table, row},
    search::{Engine, Limits, Searcher, Searchers},
};

/// Whether a move is a best one, and its points out of 10. The Strategic Test Suite gives some for lesser moves.
fn marks(test: &Game, mv: Move) -> (usize, u32) {
    let is_best = matches!(&test.task, Task::Best(best) if best.contains(&mv));
    let words = |name| test.tags.get(name).unwrap_or_default().split_whitespace();
    let graded =
        words("c9").zip(words("c8")).find(|(name, _)| parse_move(name, &test.start).is_ok_and(|named| named == mv));
    (is_best.into(), graded.and_then(|(_, points)| points.parse().ok()).unwrap_or(10 * u32::from(is_best)).min(10))
}

pub(super) fn run(inputs: &Inputs<'_>, report: &mut Report) -> Result<()> {
    let missing = || Error::invalid("this study needs EPD files with best moves: give them as --test");
    let (model, limits) = (inputs.intuition()?, Limits::time(inputs.think));
    let guided = || Engine::guided(Some(Arc::new(&*model)), Default::default());
    let outside = inputs.engine.map(|path| Searchers::new(Some(path))).transpose()?;
    report.say(format!("Each search takes {} ms on one thread.", inputs.think.as_millis()));
    let mut table = Table::new("suite | solver | positions | solved | points, %");
    let (names, mut points) = (["intuition", "our engine", "the other engine"], [const { Vec::new() }; 3]);
    for (number, source) in (1..).zip(inputs.test) {
        let (mut tests, summary) = Reader::new(std::slice::from_ref(source), inputs.progress).collect()?;
        report.skips(&summary);
        tests.retain(|test| matches!(&test.task, Task::Best(best) if !best.is_empty()));
        tests.truncate(inputs.positions.unwrap_or(usize::MAX));
        inputs.progress.start("Solving", Some(tests.len() as u64));
        let solve = |engine: &mut Engine<'_>, test: &Game| {
            let choose = |searcher: &mut dyn Searcher| {
                searcher.new_game().and_then(|()| Ok(searcher.search(test, &limits, &mut |_| ())?.moves[0]))
            };
            let mut moves = vec![model.ranked(Question::new(&test.start))?[0].step, choose(engine)?];
            moves.extend(outside.as_ref().map(|outside| outside.with(choose)).transpose()?);
            inputs.progress.advance(1);
            Ok(moves.into_iter().map(|mv| marks(test, mv)).collect())
        };
        let marked: Vec<Vec<(usize, u32)>> = tests.par_iter().map_init(guided, solve).collect::<Result<_>>()?;
        for solver in 0..marked.first().ok_or_else(missing)?.len() {
            let (solved, earned) =
                marked.iter().fold((0, 0), |sum, marks| (sum.0 + marks[solver].0, sum.1 + marks[solver].1));
            let share = 10.0 * f64::from(earned) / tests.len() as f64;
            let suite = format!("{number}. {}", source.name().rsplit(['/', '\\']).next().unwrap_or_default());
            table.push(row![suite, names[solver], tests.len(), solved, share]);
            points[solver].push((f64::from(number), share));
        }
    }
    points[0].first().ok_or_else(missing)?;
    report.table("suites", "Results", table);
    let named = names.into_iter().zip(points).filter(|(_, points)| !points.is_empty());
    let plot = Plot::new("Points by suite", "suite, as numbered in the table", "percent");
    report.plot("suites", &plot.with_each(Mark::Dots, named))
}
