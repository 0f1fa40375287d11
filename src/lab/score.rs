//! How often a method predicts the move that was played.

use std::cell::RefCell;

use rayon::prelude::*;
use serde::Serialize;
use shakmaty::{Color, Move, Position};

use super::stats::{Mean, wilson};
use crate::{
    Error, Result,
    advisor::{Advisor, Candidate, Question, rank_of},
    games::{Game, Player, Reader, Scale, Summary, Turn},
};

/// The thesis's success thresholds: at 90, the played move must be in the top tenth of the ranking.
pub const THRESHOLDS: [u32; 6] = [40, 50, 60, 70, 80, 90];

/// Which turns are asked about, and what is told of them.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// Turns before this ply are passed over.
    pub first_ply: u32,
    /// So are positions with fewer legal moves than this.
    pub min_moves: usize,
    /// A rating to use in place of the movers' own.
    pub rating: Option<u16>,
    /// The scale of the games' ratings, if their sites should not decide it.
    pub scale: Option<Scale>,
    /// Whether the earlier moves are withheld, as in a bare FEN.
    pub bare: bool,
    /// The only player whose turns count.
    pub player: Option<Player>,
}

impl Selection {
    /// Visits the selected turns of a game.
    pub fn for_each_turn(&self, game: &Game, mut visit: impl FnMut(Turn<'_>)) {
        let sides = Color::ALL.map(|color| self.player.as_ref().is_none_or(|player| player.plays(game, color)));
        game.for_each_turn(self.scale, |turn| {
            let wide_enough = || self.min_moves == 0 || turn.position.legal_moves().len() >= self.min_moves;
            if turn.ply() >= self.first_ply && sides[turn.position.turn().fold_wb(0, 1)] && wide_enough() {
                visit(Turn {
                    rating: self.rating.or(turn.rating),
                    recent: if self.bare { &[] } else { turn.recent },
                    ..turn
                });
            }
        });
    }
}

/// What one ranking made of the move played.
#[derive(Clone, Copy, Debug)]
pub(super) struct Verdict {
    pub rank: usize,
    pub legal: usize,
    /// How many of the legal moves count as played.
    right: usize,
    /// Whether any move was proposed.
    answered: bool,
    log_loss: f64,
    /// The probability of the likeliest move.
    pub confidence: f64,
}

impl Verdict {
    pub fn of(advisor: &dyn Advisor, question: Question<'_>, played: &[Move]) -> Self {
        thread_local!(static CANDIDATES: RefCell<Vec<Candidate>> = RefCell::default());
        // Taken and put back, since an advisor may run other tasks of the pool on this thread.
        let mut candidates = CANDIDATES.take();
        advisor.rank(question, &mut candidates);
        let right = || candidates.iter().filter(|candidate| played.contains(&candidate.step));
        let verdict = Self {
            rank: rank_of(&candidates, played),
            legal: candidates.len(),
            right: right().count(),
            answered: candidates.iter().any(|candidate| candidate.chunks > 0),
            log_loss: -right().map(|candidate| candidate.probability).sum::<f64>().ln(),
            confidence: candidates.iter().map(|candidate| candidate.probability).fold(0.0, f64::max),
        };
        CANDIDATES.set(candidates);
        verdict
    }

    /// The chance that a shuffled ranking has a right move in its first `places`.
    fn chance(&self, places: usize) -> f64 {
        let wrong = self.legal - self.right;
        1.0 - (0..places.min(self.legal))
            .map(|place| wrong.saturating_sub(place) as f64 / (self.legal - place) as f64)
            .product::<f64>()
    }

    /// How many places of the ranking lie above a success threshold.
    fn places_above(&self, threshold: u32) -> usize {
        self.legal * (100 - threshold as usize) / 100
    }
}

/// A measured figure.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    /// The figure.
    pub value: f64,
    /// Its 95% interval, taking positions as independent.
    pub interval: [f64; 2],
    /// What shuffled rankings would give.
    pub chance: f64,
}

/// How well one method predicted. Shares are in percent.
#[derive(Clone, Debug, PartialEq)]
pub struct Accuracy {
    /// How many positions were asked about.
    pub positions: u64,
    /// How often the played move was first, in the first two, three and four.
    pub top: [Estimate; 4],
    /// The mean of minus the natural logarithm of the played move's probability.
    pub log_loss: Estimate,
    /// How often the played move was above each of [`THRESHOLDS`].
    pub success: [Estimate; THRESHOLDS.len()],
    /// In how many positions any move was proposed.
    pub scored: f64,
    /// Success at the 50% threshold, among those positions.
    pub effect: Estimate,
}

/// Hits, and the hits that chance would give.
#[derive(Clone, Copy, Default)]
struct Hits {
    trials: f64,
    hits: f64,
    chance: f64,
}

impl Hits {
    fn add(&mut self, verdict: &Verdict, places: usize) {
        self.trials += 1.0;
        self.hits += f64::from(verdict.rank <= places);
        self.chance += verdict.chance(places);
    }

    fn estimate(self) -> Estimate {
        Estimate {
            value: 100.0 * self.hits / self.trials,
            interval: wilson(self.hits, self.trials),
            chance: 100.0 * self.chance / self.trials,
        }
    }
}

#[derive(Default)]
pub(super) struct Tally {
    top: [Hits; 4],
    success: [Hits; THRESHOLDS.len()],
    effect: Hits,
    log_loss: Mean,
    chance_loss: Mean,
}

impl Tally {
    pub fn add(&mut self, verdict: &Verdict) {
        (1..).zip(&mut self.top).for_each(|(places, hits)| hits.add(verdict, places));
        THRESHOLDS
            .into_iter()
            .zip(&mut self.success)
            .for_each(|(threshold, hits)| hits.add(verdict, verdict.places_above(threshold)));
        if verdict.answered {
            self.effect.add(verdict, verdict.places_above(50));
        }
        self.log_loss.add(verdict.log_loss);
        self.chance_loss.add((verdict.legal as f64 / verdict.right as f64).ln());
    }

    pub fn accuracy(&self) -> Accuracy {
        Accuracy {
            positions: self.top[0].trials as u64,
            top: self.top.map(Hits::estimate),
            log_loss: Estimate {
                value: self.log_loss.value(),
                interval: self.log_loss.interval(),
                chance: self.chance_loss.value(),
            },
            success: self.success.map(Hits::estimate),
            scored: 100.0 * self.effect.trials / self.top[0].trials,
            effect: self.effect.estimate(),
        }
    }
}

impl Accuracy {
    pub(super) fn of<'a>(verdicts: impl IntoIterator<Item = &'a Verdict>) -> Self {
        let mut tally = Tally::default();
        verdicts.into_iter().for_each(|verdict| tally.add(verdict));
        tally.accuracy()
    }
}

/// A second method on the same positions.
#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    /// How well it predicted.
    pub accuracy: Accuracy,
    /// The first method's top-1, top-4 and log loss less the second's, position by position.
    pub differences: [Estimate; 3],
}

/// The outcome of scoring.
#[derive(Clone, Debug, PartialEq)]
pub struct Score {
    /// How well the method predicted.
    pub accuracy: Accuracy,
    /// The method that it was set against.
    pub against: Option<Comparison>,
}

struct Scorer<'a> {
    advisors: (&'a dyn Advisor, Option<&'a dyn Advisor>),
    selection: &'a Selection,
}

type Judged = Vec<(Verdict, Option<Verdict>)>;

impl Scorer<'_> {
    fn judge(&self, judged: &mut Judged, game: &Game) {
        self.selection.for_each_turn(game, |turn| {
            let verdict = |advisor| Verdict::of(advisor, turn.into(), turn.played);
            judged.push((verdict(self.advisors.0), self.advisors.1.map(verdict)));
        });
    }
}

#[derive(Default)]
struct Totals {
    tallies: [Tally; 2],
    differences: [Mean; 3],
}

impl Totals {
    fn add(&mut self, judged: Judged) {
        for (first, second) in judged {
            self.tallies[0].add(&first);
            let Some(second) = second else { continue };
            self.tallies[1].add(&second);
            let lead = |places| 100.0 * (f64::from(first.rank <= places) - f64::from(second.rank <= places));
            let differences = [lead(1), lead(4), first.log_loss - second.log_loss];
            self.differences.iter_mut().zip(differences).for_each(|(mean, difference)| mean.add(difference));
        }
    }

    fn finish(self) -> Result<Score> {
        let [accuracy, other] = self.tallies.map(|tally| tally.accuracy());
        if accuracy.positions == 0 {
            return Err(Error::invalid(
                "no position to score: none that was selected has a played move or a best move",
            ));
        }
        let differences =
            self.differences.map(|mean| Estimate { value: mean.value(), interval: mean.interval(), chance: 0.0 });
        Ok(Score { accuracy, against: (other.positions > 0).then_some(Comparison { accuracy: other, differences }) })
    }
}

/// Scores an advisor, and optionally a second one, on the selected turns of a stream of games.
///
/// # Errors
///
/// If the games cannot be read, or no turn is selected.
pub fn score(
    reader: &Reader<'_>,
    selection: &Selection,
    advisor: &dyn Advisor,
    against: Option<&dyn Advisor>,
) -> Result<(Score, Summary)> {
    let (scorer, mut totals) = (Scorer { advisors: (advisor, against), selection }, Totals::default());
    let summary = reader.read(
        |judged, game| scorer.judge(judged, &game),
        |judged| {
            totals.add(judged);
            Ok(())
        },
    )?;
    Ok((totals.finish()?, summary))
}

impl Score {
    /// As [`score`], on games in memory.
    ///
    /// # Errors
    ///
    /// If no turn is selected.
    pub fn of_games(
        games: &[Game],
        selection: &Selection,
        advisor: &dyn Advisor,
        against: Option<&dyn Advisor>,
    ) -> Result<Self> {
        let (scorer, mut totals) = (Scorer { advisors: (advisor, against), selection }, Totals::default());
        let judge = |mut judged, game| {
            scorer.judge(&mut judged, game);
            judged
        };
        games.par_iter().fold(Judged::new, judge).collect::<Vec<_>>().into_iter().for_each(|judged| totals.add(judged));
        totals.finish()
    }
}
