//! Learning that needs a search: the engine's evaluation, and the blend.

use std::time::Duration;

use rayon::prelude::*;
use shakmaty::{Chess, Position};

use super::{Selection, trial::Trial};
use crate::{
    Error, Result,
    advisor::Advisor,
    games::{Game, Reader, Summary, play},
    judgement::{Blend, Calculation, Example, rewound},
    memory::intuition::DEFAULT_RATING,
    perception::is_noisy,
    search::{
        Evaluation, Limits, Line, Searcher, Searchers,
        nnue::{Details, Sample},
    },
};

const FEWEST_POSITIONS: usize = 100;
/// One position of a game in this many is scored, since neighbours teach much the same.
const STRIDE: u32 = 6;
/// Each search scores this many moves. Starting a search costs more than a shallow one takes.
const LINES: usize = 5;
/// How many positions one thread scores between looks at the others.
const SCORED_TOGETHER: usize = 1024;
/// Most of a blend's searches are short, since those teach nearly as much for far less.
const SHARES_OF_TIME: [f64; 12] = [0.01, 0.03, 0.03, 0.05, 0.05, 0.05, 0.05, 0.1, 0.1, 0.1, 0.3, 1.0];

/// Who searches, and how many positions.
#[derive(Clone, Debug)]
pub struct Teacher {
    /// A UCI engine. Without one, our engine teaches itself.
    pub engine: Option<crate::search::EngineCommand>,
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

impl Teacher {
    /// Learns an evaluation from the scores that searches of `depth` plies give to positions of the first games.
    /// It starts from an evaluation, or else from nothing with a width.
    ///
    /// # Errors
    ///
    /// If the games cannot be read or are too few, or an outside engine fails.
    pub fn evaluation(
        &self,
        reader: &Reader<'_>,
        start: (Option<&Evaluation>, Option<usize>),
        depth: u32,
        epochs: u32,
    ) -> Result<(Evaluation, Summary)> {
        let searchers = Searchers::new(self.engine.as_ref())?;
        let (mut samples, mut games) = (Vec::new(), 0);
        let summary = reader.read(Vec::push, |run: Vec<Game>| {
            let mut positions = Vec::new();
            for game in run {
                if samples.len() + LINES * positions.len() < self.positions {
                    games += 1;
                    positions.extend(varied_positions(&game, games));
                }
            }
            let score_all = |positions: &[Chess]| {
                searchers.with(|searcher| {
                    searcher.new_game()?;
                    let scored = positions.iter().map(|position| score(searcher, position, depth));
                    Ok(scored.collect::<Result<Vec<_>>>()?.concat())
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
        Ok((Evaluation::fit(samples, games, details, start, reader.progress())?, summary))
    }

    /// Learns a blend from positions spread over the games. Each is searched for between a hundredth of `longest` and
    /// all of it, so that the blend suits any time.
    ///
    /// # Errors
    ///
    /// As [`Teacher::evaluation`].
    pub fn blend(&self, reader: &Reader<'_>, advisor: &dyn Advisor, longest: Duration) -> Result<(Blend, Summary)> {
        let searchers = Searchers::new(self.engine.as_ref())?;
        let (mut trials, summary) =
            Trial::sample(reader, &Selection { first_ply: 8, ..Selection::default() }, self.positions)?;
        require_enough(trials.len())?;
        fastrand::Rng::with_seed(0).shuffle(&mut trials);
        reader.progress().start("Searching positions", Some(trials.len() as u64));
        let example = |(number, trial): (usize, &Trial)| {
            let limits = Limits::time(longest.mul_f64(SHARES_OF_TIME[number % SHARES_OF_TIME.len()]));
            let (game, intuition) = (rewound(trial.question()), advisor.ranked(trial.question())?);
            let calculation =
                searchers.with(|searcher| Calculation::run(searcher, advisor, &game, intuition, &limits))?;
            reader.progress().advance(1);
            Ok(Example::new(&calculation, &trial.position, trial.rating.unwrap_or(DEFAULT_RATING), trial.played[0]))
        };
        let examples = trials.par_iter().with_max_len(8).enumerate().map(example).collect::<Result<Vec<_>>>()?;
        let examples: Vec<Example> = examples.into_iter().flatten().collect();
        Ok((Blend::fit(&examples, searchers.with(|searcher| Ok(searcher.name()))?, summary.games)?, summary))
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
                random.choice(varied.legal_moves()).into_iter().for_each(|mv| varied.play_unchecked(mv));
            }
            kept.push(varied);
        }
    }
    kept.extend(game.moves.is_empty().then_some(position));
    kept
}

/// Scores the positions after the best few moves.
fn score(searcher: &mut dyn Searcher, position: &Chess, depth: u32) -> Result<Vec<Sample>> {
    let (game, mut samples) = (Game { start: position.clone(), ..Game::default() }, [None; LINES]);
    searcher.search(&game, &Limits { lines: LINES, ..Limits::depth(depth) }, &mut |line| {
        samples.get_mut(line.place).into_iter().for_each(|sample| *sample = settled(position, line));
    })?;
    Ok(samples.into_iter().flatten().collect())
}

/// The first quiet position after a line's first move, with its score.
fn settled(position: &Chess, line: &Line) -> Option<Sample> {
    let (mut position, mut value) = (position.clone(), line.value);
    for (ply, &mv) in line.moves.iter().enumerate() {
        if ply > 0 && !position.is_check() && !is_noisy(mv) {
            break;
        }
        position.play_unchecked(mv);
        value = -value;
    }
    (value.mate().is_none() && !position.is_check()).then(|| Sample::new(&position, value))
}
