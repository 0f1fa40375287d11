//! One player across many games: the chunks that they miss or trust too much, and their openings.

use std::collections::BTreeMap;

use rayon::prelude::*;
use shakmaty::{ByColor, Color};

use super::{Care, Choice, Opening, Review, Reviewed, Reviewer};
use crate::{
    Progress, Result,
    games::{Game, Player, latest_first},
    memory::intuition::in_general,
};

/// A move is put down to this many of its strongest chunks.
const BLAMED: usize = 2;
const LISTED: usize = 8;
const EXAMPLES: usize = 4;

/// A mistake from one of the player's games.
#[derive(Clone, Debug)]
pub struct Example {
    /// The mistake.
    pub reviewed: Reviewed,
    /// Its game's tags, with none of its moves.
    pub record: Game,
}

/// A chunk that the player's mistakes have in common.
#[derive(Clone, Debug, Default)]
pub struct Weakness {
    /// The chunk in words.
    pub text: String,
    /// How often it was at stake: in the best move if it is missed, or in the move played if it is trusted.
    pub chances: usize,
    /// How many of those times the player made a mistake.
    pub mistakes: usize,
    /// What those cost together, in points of winning chance.
    pub cost: f64,
    /// The costliest of them.
    pub examples: Vec<Example>,
}

/// What many games say of a player.
#[derive(Clone, Debug)]
pub struct Profile {
    /// The player's names in the games.
    pub names: Vec<String>,
    /// How many games there are, and how many of them were reviewed.
    pub games: [usize; 2],
    /// How many of the player's moves were reviewed, and how many of them are mistakes.
    pub moves: [usize; 2],
    /// The chunks of best moves that the player passed over.
    pub missed: Vec<Weakness>,
    /// The chunks of the mistakes that were played instead.
    pub over_trusted: Vec<Weakness>,
    /// The openings of all the games, by the player's colour.
    pub openings: ByColor<Vec<Opening>>,
}

#[derive(Default)]
struct Ledger(BTreeMap<String, Weakness>);

impl Ledger {
    /// Enters the chunks of one move. A mistake is not held against a chunk that the other move has too.
    fn enter(&mut self, own: &Choice, other: &Choice, reviewed: &Reviewed, game: &Game) {
        let general =
            |choice: &Choice| Vec::from_iter(choice.reasons.iter().filter_map(|reason| in_general(&reason.text)));
        for text in general(own).into_iter().take(BLAMED) {
            let is_blamed = reviewed.is_mistake() && !general(other).contains(&text);
            let entry = self.0.entry(text).or_default();
            entry.chances += 1;
            if is_blamed {
                (entry.mistakes, entry.cost) = (entry.mistakes + 1, entry.cost + reviewed.cost);
                entry.examples.push(Example {
                    reviewed: reviewed.clone(),
                    record: Game { tags: game.tags.clone(), ..Game::default() },
                });
                entry.examples.sort_by(|a, b| b.reviewed.cost.total_cmp(&a.reviewed.cost));
                entry.examples.truncate(EXAMPLES);
            }
        }
    }

    /// Those that cost more than so many moves of the player's usually do. One mistake is no habit, unless none is repeated.
    fn worst(self, usual_cost: f64) -> Vec<Weakness> {
        let excess = |weakness: &Weakness| weakness.cost - usual_cost * weakness.chances as f64;
        let mut all = Vec::from_iter(
            self.0
                .into_iter()
                .map(|(text, entry)| Weakness { text, ..entry })
                .filter(|weakness| excess(weakness) > 0.0),
        );
        let is_repeated = all.iter().any(|weakness| weakness.mistakes > 1);
        all.retain(|weakness| weakness.mistakes > usize::from(is_repeated));
        all.sort_by(|a, b| b.mistakes.cmp(&a.mistakes).then(excess(b).total_cmp(&excess(a))));
        all.truncate(LISTED);
        all
    }
}

impl Reviewer<'_> {
    /// Reviews the `most` latest of a player's games, and takes the openings from them all.
    ///
    /// # Errors
    ///
    /// As [`Reviewer::review`].
    pub fn profile(&self, player: &Player, games: &[Game], most: usize, progress: &dyn Progress) -> Result<Profile> {
        let latest = latest_first(games, most)?;
        progress.start("Reviewing games", Some(latest.len() as u64));
        let (mut missed, mut trusted, mut moves, mut cost) = (Ledger::default(), Ledger::default(), [0; 2], 0.0);
        let review = |&game: &&Game| {
            let care = Care::brief(game.movers(Some(player)));
            self.review_with(game, care, &()).inspect(|_| progress.advance(1))
        };
        for together in latest.chunks(4 * rayon::current_num_threads()) {
            for Review { game, moves: all, .. } in together.par_iter().map(review).collect::<Result<Vec<_>>>()? {
                for reviewed in all.iter().flatten() {
                    missed.enter(&reviewed.best, &reviewed.played, reviewed, &game);
                    trusted.enter(&reviewed.played, &reviewed.best, reviewed, &game);
                    moves = [moves[0] + 1, moves[1] + usize::from(reviewed.is_mistake())];
                    cost += if reviewed.is_mistake() { reviewed.cost } else { 0.0 };
                }
            }
        }
        let [missed, over_trusted] = [missed, trusted].map(|ledger| ledger.worst(cost / moves[0].max(1) as f64));
        let openings = ByColor::new_with(|color: Color| {
            Opening::tree(games.iter().filter(|game| player.plays(game, color)), color)
        });
        Ok(Profile {
            names: player.spellings().to_vec(),
            games: [games.len(), latest.len()],
            moves,
            missed,
            over_trusted,
            openings,
        })
    }
}
