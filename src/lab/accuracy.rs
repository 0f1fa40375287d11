//! The measures of a ranking, each with its interval and beside chance.

use std::cell::RefCell;

use serde::{Deserialize, Serialize};
use shakmaty::Move;

use super::stats::{Mean, coarse, wilson};
use crate::advisor::{Advisor, Question, Ranking, rank_of};

/// The thesis's success thresholds: at 90, the played move must be in the top tenth of the ranking.
pub const THRESHOLDS: [u32; 6] = [40, 50, 60, 70, 80, 90];

/// What one ranking made of the move played.
#[derive(Clone, Copy, Debug)]
pub(super) struct Verdict {
    pub rank: usize,
    pub legal: usize,
    /// How many of the legal moves count as played.
    right: usize,
    /// Whether any move was proposed.
    answered: bool,
    pub log_loss: f64,
    /// The probability of the likeliest move.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub confidence: f64,
}

impl Verdict {
    pub fn of(advisor: &dyn Advisor, question: Question<'_>, played: &[Move]) -> crate::Result<Self> {
        thread_local!(static RANKING: RefCell<Ranking> = RefCell::default());
        // Taken and put back, since an advisor may run other tasks of the pool on this thread.
        let mut ranking = RANKING.take();
        advisor.rank(question, &mut ranking)?;
        let candidates = &ranking.candidates;
        let right = candidates.iter().filter(|candidate| played.contains(&candidate.step));
        let (right, probability) = right.fold((0, 0.0_f64), |(count, sum), one| (count + 1, sum + one.probability));
        let verdict = Self {
            rank: rank_of(candidates, played),
            legal: candidates.len(),
            right,
            answered: candidates.iter().any(|candidate| candidate.chunks > 0),
            log_loss: -probability.ln(),
            confidence: candidates.iter().map(|candidate| candidate.probability).fold(0.0, f64::max),
        };
        RANKING.set(ranking);
        Ok(verdict)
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
///
/// ```
/// # use degroot::{games, lab::*, memory::intuition::Intuition};
/// # let games = games::parse("1. e4 d5 2. exd5 Qxd5 *")?;
/// let score = Score::of_games(&games, &Selection::default(), Intuition::built_in(), None)?;
/// let Estimate { value, interval: [low, high], chance } = score.accuracy.top[0];
/// assert!(low < value && value < high && chance < value);
/// # Ok::<(), degroot::Error>(())
/// ```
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
///
/// ```
/// # use degroot::{games, lab::*, memory::intuition::Intuition};
/// # let games = games::parse("1. e4 d5 2. exd5 Qxd5 *")?;
/// let score = Score::of_games(&games, &Selection::default(), Intuition::built_in(), None)?;
/// let [top1, .., top4] = score.accuracy.top;
/// assert!(top1.value <= top4.value);
/// # Ok::<(), degroot::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Accuracy {
    /// How many positions were asked about.
    pub positions: u64,
    /// How often the played move was first, in the first two, three and four.
    pub top: [Estimate; 4],
    /// The mean of minus the natural logarithm of the played move's probability.
    pub log_loss: Estimate,
    /// How often the played move was above 40, 50 and so on to 90 percent of the ranking.
    pub success: [Estimate; THRESHOLDS.len()],
    /// In how many positions any move was proposed.
    pub scored: f64,
    /// Success at the 50% threshold, among those positions.
    pub effect: Estimate,
}

/// Hits, and the hits that chance would give.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Hits {
    trials: f64,
    hits: f64,
    chance: f64,
}

impl Hits {
    fn add(&mut self, verdict: &Verdict, places: usize) {
        self.trials += 1.0;
        self.hits += f64::from(verdict.rank <= places);
        self.chance += coarse(verdict.chance(places));
    }

    fn estimate(self) -> Estimate {
        Estimate {
            value: 100.0 * self.hits / self.trials,
            interval: wilson(self.hits, self.trials),
            chance: 100.0 * self.chance / self.trials,
        }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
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

    pub fn merge(&mut self, other: &Self) {
        let all = self.top.iter_mut().chain(&mut self.success).chain([&mut self.effect]);
        for (own, more) in all.zip(other.top.iter().chain(&other.success).chain([&other.effect])) {
            *own =
                Hits { trials: own.trials + more.trials, hits: own.hits + more.hits, chance: own.chance + more.chance };
        }
        self.log_loss.merge(other.log_loss);
        self.chance_loss.merge(other.chance_loss);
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

#[cfg(feature = "cli")]
impl Accuracy {
    pub(super) fn of<'a>(verdicts: impl IntoIterator<Item = &'a Verdict>) -> Self {
        let mut tally = Tally::default();
        verdicts.into_iter().for_each(|verdict| tally.add(verdict));
        tally.accuracy()
    }
}
