//! How often a method predicts the move that was played.

use rayon::prelude::*;
use shakmaty::Position;

use super::{
    Accuracy, Estimate,
    accuracy::{Tally, Verdict},
    stats::Mean,
    trial::Trial,
};
use crate::{
    Error, Result,
    advisor::{Advisor, think_label},
    games::{Game, Player, Reader, Scale, Summary, Turn},
};

/// Which turns are asked about, and what is told of them.
///
/// ```
/// # use degroot::{games, lab::*, memory::intuition::Intuition};
/// # let games = games::parse("1. e4 d5 2. exd5 Qxd5 *")?;
/// let late = Selection { first_ply: 3, ..Selection::default() };
/// assert_eq!(Score::of_games(&games, &late, Intuition::built_in(), None)?.accuracy.positions, 1);
/// # Ok::<(), degroot::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// Turns before this ply are passed over.
    pub first_ply: u32,
    /// So are positions with fewer legal moves than this.
    pub min_moves: usize,
    /// A rating to use in place of the movers' own: on `scale`, or else on FIDE's before March 2024.
    pub rating: Option<u16>,
    /// The scale of the games' ratings, if their sites should not decide it.
    pub scale: Option<Scale>,
    /// Whether the earlier moves are withheld, as in a bare FEN.
    pub bare: bool,
    /// The only player whose turns count.
    pub player: Option<Player>,
}

impl Selection {
    /// The turns from ply 20 on, where the papers start.
    #[cfg(feature = "cli")]
    pub(super) fn after_opening() -> Self {
        Self { first_ply: 20, ..Self::default() }
    }

    /// Visits the selected turns of a game.
    pub fn for_each_turn(&self, game: &Game, mut visit: impl FnMut(Turn<'_>)) {
        let sides = game.movers(self.player.as_ref());
        game.for_each_turn(self.scale, |turn| {
            let wide_enough = || self.min_moves == 0 || turn.position.legal_moves().len() >= self.min_moves;
            if turn.ply() >= self.first_ply && sides[turn.position.turn()] && wide_enough() {
                visit(Turn {
                    rating: self
                        .rating
                        .map(|rating| self.scale.map_or(rating, |_| turn.conditions.scale.to_fide(rating)))
                        .or(turn.rating),
                    recent: if self.bare { &[] } else { turn.recent },
                    ..turn
                });
            }
        });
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
///
/// ```
/// # use degroot::{games, lab::*, memory::intuition::Intuition};
/// # let games = games::parse("1. e4 d5 2. exd5 Qxd5 *")?;
/// let score = Score::of_games(&games, &Selection::default(), Intuition::built_in(), None)?;
/// assert_eq!(score.accuracy.positions, 4);
/// # Ok::<(), degroot::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Score {
    /// How well the method predicted.
    pub accuracy: Accuracy,
    /// The method that it was set against.
    pub against: Option<Comparison>,
    /// The search that was made, as `--think` takes it.
    pub think: String,
}

struct Scorer<'a> {
    selection: &'a Selection,
    advisor: &'a dyn Advisor,
    against: Option<&'a dyn Advisor>,
    tallies: [Tally; 2],
    differences: [Mean; 3],
}

impl<'a> Scorer<'a> {
    fn new(selection: &'a Selection, advisor: &'a dyn Advisor, against: Option<&'a dyn Advisor>) -> Self {
        Self { selection, advisor, against, tallies: Default::default(), differences: Default::default() }
    }

    fn add(&mut self, games: &[Game]) -> Result<()> {
        let judge = |trial: Trial| {
            let verdict = |advisor| Verdict::of(advisor, trial.question(), &trial.played);
            Ok((verdict(self.advisor)?, self.against.map(verdict).transpose()?))
        };
        // A game's turns are shared out too, since a search may take long over each.
        let trials = games.par_iter().with_max_len(16).flat_map(|game| Trial::all_of(game, self.selection));
        for (first, second) in trials.map(judge).collect::<Result<Vec<_>>>()? {
            self.tallies[0].add(&first);
            let Some(second) = second else { continue };
            self.tallies[1].add(&second);
            let lead = |places| 100.0 * (f64::from(first.rank <= places) - f64::from(second.rank <= places));
            let differences = [lead(1), lead(4), first.log_loss - second.log_loss];
            self.differences.iter_mut().zip(differences).for_each(|(mean, difference)| mean.add(difference));
        }
        Ok(())
    }

    fn finish(self) -> Result<Score> {
        let [accuracy, other] = self.tallies.map(|tally| tally.accuracy());
        let accuracy = some(accuracy)?;
        let differences =
            self.differences.map(|mean| Estimate { value: mean.value(), interval: mean.interval(), chance: 0.0 });
        Ok(Score {
            accuracy,
            think: think_label(self.advisor.budget()),
            against: (other.positions > 0).then_some(Comparison { accuracy: other, differences }),
        })
    }
}

/// Scores an advisor, and optionally a second one, on the selected turns of a stream of games.
///
/// ```
/// # use degroot::games::{Reader, Source};
/// let sources = [Source::Memory { name: "mine", bytes: b"1. e4 e5 *\n\n1. e5 *" }];
/// # use degroot::{lab, memory::intuition::Intuition};
/// let (score, _) = lab::score(&Reader::new(&sources, &()), &Default::default(), Intuition::built_in(), None)?;
/// assert_eq!(score.accuracy.positions, 2);
/// # Ok::<(), degroot::Error>(())
/// ```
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
    let mut scorer = Scorer::new(selection, advisor, against);
    let summary = reader.read(Vec::push, |games: Vec<Game>| scorer.add(&games))?;
    summary.require_games()?;
    Ok((scorer.finish()?, summary))
}

/// The sums behind the score of some games. Parts merge into the score of all their games.
#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
pub struct PartialScore(Tally, String);

impl PartialScore {
    /// As [`score`], but games without a position to score are no failure.
    ///
    /// # Errors
    ///
    /// If the games cannot be read.
    pub fn new(reader: &Reader<'_>, selection: &Selection, advisor: &dyn Advisor) -> Result<(Self, Summary)> {
        let mut scorer = Scorer::new(selection, advisor, None);
        let summary = reader.read(Vec::push, |games: Vec<Game>| scorer.add(&games))?;
        Ok((Self(std::mem::take(&mut scorer.tallies[0]), think_label(advisor.budget())), summary))
    }

    /// The score of all these parts' games.
    ///
    /// # Errors
    ///
    /// If none has a position.
    pub fn merge(parts: &[Self]) -> Result<Score> {
        let mut whole = Tally::default();
        parts.iter().for_each(|part| whole.merge(&part.0));
        Ok(Score { accuracy: some(whole.accuracy())?, against: None, think: parts[0].1.clone() })
    }
}

fn some(accuracy: Accuracy) -> Result<Accuracy> {
    let nothing = || Error::invalid("no position to score: none that was selected has a played move or a best move");
    Some(accuracy).filter(|accuracy| accuracy.positions > 0).ok_or_else(nothing)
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
        let mut scorer = Scorer::new(selection, advisor, against);
        scorer.add(games)?;
        scorer.finish()
    }
}
