//! Learning a blend from searches of the positions that people stood in.

use std::time::Duration;

use rayon::prelude::*;

use super::{Selection, Teacher, distillation::require_enough, trial::Trial};
use crate::{
    Result,
    advisor::{Advisor, Budget, Question},
    games::{Conditions, Reader, Summary},
    judgement::{Blend, Calculation, Example, rewound},
    search::{
        Limits, NODES_A_MILLISECOND, Searchers, Signals,
        mate::{Problem, Solver},
    },
};

/// Most searches are short, since those teach nearly as much for far less.
const SHARES_OF_TIME: [f64; 16] =
    [0.01, 0.02, 0.03, 0.05, 0.05, 0.08, 0.08, 0.08, 0.12, 0.12, 0.12, 0.12, 0.12, 0.12, 0.25, 0.8];
/// This many positions get a glance for each one that is searched.
const OFFERED: usize = 4;
const GLANCE_NODES: u64 = 1500;
/// This many more are tried for a hidden mate, which is too rare to come up otherwise.
const TRIED_FOR_MATES: usize = 30;

impl Teacher {
    /// Learns a blend from positions spread over the games. Each is searched for between a hundredth of `longest` and
    /// most of it, so that the blend suits any time. Our engine counts nodes for that, and so always gives the same blend.
    ///
    /// # Errors
    ///
    /// As [`Teacher::evaluation`].
    pub fn blend(&self, reader: &Reader<'_>, advisor: &dyn Advisor, longest: Duration) -> Result<(Blend, Summary)> {
        let searchers = match &self.engine {
            None => Searchers::sized_for(Budget::Time(longest / 3)),
            engine => Searchers::new(engine.as_ref())?,
        };
        let sizes = [OFFERED, TRIED_FOR_MATES].map(|times| self.positions.saturating_mul(times));
        let ([trials, others], summary) = Trial::samples(reader, &Selection::default(), sizes)?;
        require_enough(trials.len().min(self.positions))?;
        let trials = [instructive(&trials, advisor, self.positions)?, hidden_mates(&others, advisor)?].concat();
        reader.progress().start("Searching positions", Some(trials.len() as u64));
        let example = |(number, trial): (usize, &&Trial)| {
            let time = longest.mul_f64(SHARES_OF_TIME[number % SHARES_OF_TIME.len()]);
            let nodes = (time.as_secs_f64() * 1e3 * NODES_A_MILLISECOND as f64) as u64;
            let limits = if searchers.are_ours() { Limits::nodes(nodes) } else { Limits::time(time) };
            // Many questions come with no more than a rating and its scale.
            let question = trial.question().or_usual(advisor);
            let question = if number % 3 == 0 {
                question.under(Conditions::new(question.conditions.scale, None))
            } else {
                question
            };
            let (calculation, chances) = calculate(&searchers, advisor, question, &limits)?;
            reader.progress().advance(1);
            Ok(Example::new(&calculation, question, trial.played[0], chances.zip(trial.result)))
        };
        let examples = trials.par_iter().with_max_len(8).enumerate().map(example).collect::<Result<Vec<_>>>()?;
        let examples = Vec::from_iter(examples.into_iter().flatten());
        Ok((Blend::fit(&examples, searchers.with(|searcher| Ok(searcher.name()))?, summary.games)?, summary))
    }
}

fn calculate(
    searchers: &Searchers,
    advisor: &dyn Advisor,
    question: Question<'_>,
    limits: &Limits,
) -> Result<(Calculation, Option<[f64; 3]>)> {
    let (game, intuition) = (rewound(question), advisor.ranking(question)?);
    let calculation =
        searchers.with(|searcher| Calculation::run(searcher, advisor, &game, intuition.candidates, limits))?;
    Ok((calculation, intuition.result))
}

/// Draws `most` trials, favouring those in which intuition is unsure or a glance finds something that it does not.
/// The move played has no say in that, so the blend stays calibrated.
fn instructive<'a>(trials: &'a [Trial], advisor: &dyn Advisor, most: usize) -> Result<Vec<&'a Trial>> {
    let (searchers, mut random) = (Searchers::sized_for(Budget::Nodes(GLANCE_NODES)), fastrand::Rng::with_seed(0));
    let interest = |trial: &Trial| {
        let (calculation, _) = calculate(&searchers, advisor, trial.question(), &Limits::nodes(GLANCE_NODES))?;
        // The first moves repeat from game to game.
        Ok(calculation.doubt().clamp(0.1, if trial.ply < 12 { 0.1 } else { 0.4 })
            + 10.0 * calculation.surprise().min(0.3))
    };
    let interests = trials.par_iter().map(interest).collect::<Result<Vec<f64>>>()?;
    // The smallest of exponential lots, each divided by its weight, are a weighted draw.
    let mut lots =
        Vec::from_iter(trials.iter().zip(interests).map(|(trial, interest)| (-random.f64().ln() / interest, trial)));
    lots.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut drawn = Vec::from_iter(lots.into_iter().take(most).map(|(_, trial)| trial));
    random.shuffle(&mut drawn);
    Ok(drawn)
}

/// The trials with a mate in one or two that intuition's favourite misses.
fn hidden_mates<'a>(trials: &'a [Trial], advisor: &dyn Advisor) -> Result<Vec<&'a Trial>> {
    let search = |trials: &'a [Trial]| {
        let (mut solver, signals, mut found) = (Solver::new(1)?, Signals::default(), Vec::new());
        for trial in trials {
            let keys = solver.start(None, &signals).solve(&Problem::new(&trial.position, Some(2))).keys;
            if !keys.is_empty() && !keys.contains(&advisor.ranked(trial.question())?[0].step) {
                found.push(trial);
            }
        }
        Ok(found)
    };
    Ok(trials.par_chunks(4096).map(search).collect::<Result<Vec<_>>>()?.concat())
}
