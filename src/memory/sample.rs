//! A bounded random sample of the moves in some games, for the methods that go over their positions many times.

use shakmaty::{Color, Position};

use super::proposals::MoveKey;
use crate::{
    Result,
    games::{Game, Player, Reader, Summary},
    perception::Planes,
};

/// Whose moves are sampled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Movers {
    /// Both sides'.
    All,
    /// Only those of the side that won.
    Winners,
}

/// A board, and the move made on it.
#[derive(Clone, Copy)]
pub(super) struct Example {
    pub board: Planes,
    pub mv: MoveKey,
    pub ply: u32,
}

/// Moves from games, each with the same chance of being there.
pub struct Sample {
    pub(super) examples: Vec<Example>,
    pub(super) games: u64,
    pub(super) seed: u64,
    offered: u64,
    random: fastrand::Rng,
}

fn examples(game: &Game, movers: Movers, player: Option<&Player>, all: &mut Vec<Example>) {
    let winner = game.outcome().winner();
    let mut counts = game.movers(player);
    Color::ALL.into_iter().for_each(|color| counts[color] &= movers == Movers::All || winner == Some(color));
    if counts.white || counts.black {
        game.for_each_turn(None, |turn| {
            let example = || Example {
                board: Planes::of(turn.position.board()),
                mv: MoveKey::of(turn.position.turn(), turn.played[0]),
                ply: turn.ply(),
            };
            all.extend(counts[turn.position.turn()].then(example));
        });
    }
}

impl Sample {
    /// The most moves that are kept.
    pub const MOST: usize = 1_000_000;

    fn new(seed: u64) -> Self {
        Self { examples: Vec::new(), games: 0, seed, offered: 0, random: fastrand::Rng::with_seed(seed) }
    }

    /// Samples a stream of games. What is learned from the sample uses the same seed.
    ///
    /// # Errors
    ///
    /// If the games cannot be read.
    pub fn read(reader: &Reader<'_>, movers: Movers, seed: u64) -> Result<(Self, Summary)> {
        let mut sample = Self::new(seed);
        let gather = |all: &mut Vec<Example>, game: Game| examples(&game, movers, None, all);
        let summary = reader.read(gather, |all| {
            sample.offer(all);
            Ok(())
        })?;
        Ok((Self { games: summary.games, ..sample }, summary))
    }

    /// Samples games in memory. With a player, only that player's moves count.
    pub fn of_games(games: &[Game], movers: Movers, player: Option<&Player>, seed: u64) -> Self {
        let mut sample = Self { games: games.len() as u64, ..Self::new(seed) };
        for game in games {
            let mut all = Vec::new();
            examples(game, movers, player, &mut all);
            sample.offer(all);
        }
        sample
    }

    fn offer(&mut self, examples: Vec<Example>) {
        for example in examples {
            self.offered += 1;
            if self.examples.len() < Self::MOST {
                self.examples.push(example);
            } else if let Some(place) = self.examples.get_mut(self.random.u64(..self.offered) as usize) {
                *place = example;
            }
        }
    }
}
