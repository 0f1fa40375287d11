use serde::Serialize;
use shakmaty::{Chess, Color};

use crate::games::{Game, Outcome, PackedMove, numbered, play, san, uci};

const DEEPEST: usize = 16;
/// A line is left out if fewer than one game in this many has it.
const RAREST: usize = 50;

/// A move in the openings of one player with one colour.
#[derive(Clone, Debug, PartialEq, Serialize, schemars::JsonSchema)]
pub struct Opening {
    /// The move, with its number.
    #[serde(rename = "move")]
    pub name: String,
    /// The move in UCI notation.
    pub uci: String,
    /// The move in SAN.
    pub san: String,
    /// How many games had it.
    pub games: usize,
    /// How many of them the player won.
    pub wins: usize,
    /// How many were drawn.
    pub draws: usize,
    /// How many the player lost.
    pub losses: usize,
    /// What followed, commonest first.
    pub next: Vec<Opening>,
}

impl Opening {
    /// The first moves of some games that a player had with one colour.
    pub(super) fn tree<'a>(games: impl Iterator<Item = &'a Game>, color: Color) -> Vec<Self> {
        let mut games = Vec::from_iter(games.filter(|game| !game.is_set_up()));
        let least = games.len() / RAREST;
        Self::branches(&mut games, color, &Chess::new(), 0, least)
    }

    fn branches(games: &mut [&Game], color: Color, position: &Chess, ply: usize, least: usize) -> Vec<Self> {
        let key = |game: &&Game| game.moves.get(ply).copied().flatten().map(PackedMove::of);
        games.sort_by_key(key);
        let branch = |games: &mut [&Game]| {
            let mv = games[0]
                .moves
                .get(ply)
                .copied()
                .flatten()
                .filter(|_| ply < DEEPEST && games.len() >= least.max(ply.min(2)))?;
            let (mut after, count) = (position.clone(), |holds: &dyn Fn(Outcome) -> bool| {
                games.iter().filter(|game| holds(game.outcome())).count()
            });
            play(&mut after, Some(mv));
            let [wins, losses] = [color, !color].map(|side| count(&|outcome| outcome.winner() == Some(side)));
            let (name, draws) = (numbered(position, [Some(mv)]), count(&|outcome| outcome == Outcome::Draw));
            Some(Self {
                name,
                uci: uci(position, mv),
                san: san(position, mv),
                games: games.len(),
                wins,
                draws,
                losses,
                next: Self::branches(games, color, &after, ply + 1, least),
            })
        };
        let mut branches = Vec::from_iter(games.chunk_by_mut(|a, b| key(a) == key(b)).filter_map(branch));
        branches.sort_by_key(|branch| std::cmp::Reverse(branch.games));
        branches
    }

    /// The player's share of the points, in percent, if any of the games has a result.
    pub fn score(&self) -> Option<f64> {
        let decided = self.wins + self.draws + self.losses;
        (decided > 0).then(|| (100 * self.wins + 50 * self.draws) as f64 / decided as f64)
    }
}
