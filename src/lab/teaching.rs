//! Learning that needs a search: the engine's evaluation, and the blend.

use std::{path::Path, time::Duration};

use rayon::prelude::*;
use shakmaty::{Chess, Position};

use super::{Selection, trial::Trial};
use crate::{
    Error, Result,
    advisor::Advisor,
    games::{Game, Reader, Summary, play},
    judgement::{Blend, Calculation, Lesson, rewound},
    memory::intuition::DEFAULT_RATING,
    search::{
        Evaluation, Limits, Searcher, Searchers,
        evaluation::{Details, Sample},
    },
};

const FEWEST_POSITIONS: usize = 100;
/// One position of a game in this many is scored, since neighbours teach much the same.
const STRIDE: u32 = 3;
/// How many positions one thread scores between looks at the others.
const SCORED_TOGETHER: usize = 512;

/// Who searches, and how many positions.
#[derive(Clone, Copy, Debug)]
pub struct Teacher<'a> {
    /// A UCI engine. Without one, our engine teaches itself.
    pub engine: Option<&'a Path>,
    /// The most positions to learn from.
    pub positions: usize,
}

fn require_enough(positions: usize) -> Result<()> {
    if positions < FEWEST_POSITIONS {
        return Err(Error::Invalid(format!(
            "too few positions: at least {FEWEST_POSITIONS} are needed, and there are {positions}"
        )));
    }
    Ok(())
}

impl Teacher<'_> {
    /// Learns an evaluation from the scores that searches of `depth` plies give to positions of the first games.
    ///
    /// # Errors
    ///
    /// If the games cannot be read or are too few, or an outside engine fails.
    pub fn evaluation(&self, reader: &Reader<'_>, depth: u32, epochs: u32) -> Result<(Evaluation, Summary)> {
        let searchers = Searchers::new(self.engine)?;
        let (mut samples, mut games) = (Vec::new(), 0);
        let summary = reader.read(Vec::push, |run: Vec<Game>| {
            let mut positions = Vec::new();
            for game in run {
                if samples.len() + positions.len() < self.positions {
                    games += 1;
                    positions.extend(varied_positions(&game, games));
                }
            }
            let score_all = |positions: &[Chess]| {
                searchers.with(|searcher| {
                    searcher.new_game()?;
                    positions.iter().filter_map(|position| score(searcher, position, depth).transpose()).collect()
                })
            };
            samples.extend(
                positions.par_chunks(SCORED_TOGETHER).map(score_all).collect::<Result<Vec<Vec<_>>>>()?.concat(),
            );
            Ok(())
        })?;
        samples.truncate(self.positions);
        require_enough(samples.len())?;
        let (teacher, positions) = (searchers.with(|searcher| Ok(searcher.name()))?, samples.len() as u64);
        let details = Details { teacher, depth, positions, epochs, error: 0.0, error_of_material: 0.0 };
        Ok((Evaluation::fit(samples, games, details, reader.progress()), summary))
    }

    /// Learns a blend from positions spread over the games. Each is searched for between a hundredth of `longest` and
    /// all of it, so that the blend suits any time.
    ///
    /// # Errors
    ///
    /// As [`Teacher::evaluation`].
    pub fn blend(&self, reader: &Reader<'_>, advisor: &dyn Advisor, longest: Duration) -> Result<(Blend, Summary)> {
        let searchers = Searchers::new(self.engine)?;
        let (mut trials, summary) =
            Trial::sample(reader, &Selection { first_ply: 8, ..Selection::default() }, self.positions)?;
        require_enough(trials.len())?;
        fastrand::Rng::with_seed(0).shuffle(&mut trials);
        reader.progress().start("Searching positions", Some(trials.len() as u64));
        let lesson = |(number, trial): (usize, &Trial)| {
            let limits = Limits::time(longest.mul_f64([0.01, 0.03, 0.1, 0.3, 1.0][number % 5]));
            let (game, intuition) = (rewound(trial.question()), advisor.ranked(trial.question()));
            let calculation = searchers.with(|searcher| Calculation::run(searcher, &game, intuition, &limits))?;
            reader.progress().advance(1);
            Ok(Lesson::new(&calculation, &trial.position, trial.rating.unwrap_or(DEFAULT_RATING), trial.played[0]))
        };
        let lessons = trials.par_iter().with_max_len(8).enumerate().map(lesson).collect::<Result<Vec<_>>>()?;
        let lessons: Vec<Lesson> = lessons.into_iter().flatten().collect();
        Ok((Blend::fit(&lessons, searchers.with(|searcher| Ok(searcher.name()))?, summary.games), summary))
    }
}

/// Some of a game's positions, about half of them after a few random moves: a search meets mostly such positions.
fn varied_positions(game: &Game, seed: u64) -> Vec<Chess> {
    let (mut random, mut position, mut kept) = (fastrand::Rng::with_seed(seed), game.start.clone(), Vec::new());
    for &ply in &game.moves {
        play(&mut position, ply);
        let is_opening = position.fullmoves().get() < 8;
        if random.u32(..STRIDE * if is_opening { 3 } else { 1 }) == 0 {
            let mut varied = position.clone();
            for _ in 0..[0, 0, 0, 1, 1, 2, 3, 6][random.usize(..8)] {
                random.choice(varied.legal_moves()).into_iter().for_each(|step| varied.play_unchecked(step));
            }
            kept.push(varied);
        }
    }
    kept.extend(game.moves.is_empty().then_some(position));
    kept
}

/// The first quiet position of the line that the search expects, with its score.
fn score(searcher: &mut dyn Searcher, position: &Chess, depth: u32) -> Result<Option<Sample>> {
    let line =
        searcher.search(&Game { start: position.clone(), ..Game::default() }, &Limits::depth(depth), &mut |_| ())?;
    let (mut position, mut value) = (position.clone(), line.value);
    for step in line.moves {
        if !position.is_check() && !step.is_capture() && !step.is_promotion() {
            break;
        }
        position.play_unchecked(step);
        value = -value;
    }
    Ok((line.depth > 0 && value.mate().is_none() && !position.is_check()).then(|| Sample::new(&position, value)))
}
