use serde::Serialize;

use super::{Ending, Played};
use crate::lab::stats::{Mean, wilson};

/// How the first entrant did.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Standing {
    /// How many games were played.
    pub games: usize,
    /// How many it won.
    pub wins: usize,
    /// How many were drawn.
    pub draws: usize,
    /// How many it lost.
    pub losses: usize,
    /// Its share of the points, in percent.
    pub score: f64,
    /// How many rating points stronger that makes it. Infinite if one side took every point.
    pub elo: f64,
    /// The 95% interval of that, taking each pair of games as one trial.
    pub interval: [f64; 2],
    /// How many games ended because each entrant's time ran out.
    pub time_losses: [usize; 2],
    /// How many each lost by dying, hanging or naming an illegal move.
    pub failures: [usize; 2],
}

fn elo(share: f64) -> f64 {
    400.0 * (share / (1.0 - share)).log10() + 0.0
}

impl Standing {
    /// The standing after some games, in which each two neighbours share an opening.
    pub fn of(games: &[Played]) -> Self {
        let pairs = Mean::from_iter(
            games
                .chunk_by(|a, b| a.number / 2 == b.number / 2)
                .map(|pair| pair.iter().map(|game| game.score).sum::<f64>() / pair.len() as f64),
        );
        let [low, high] = pairs.interval();
        // Pairs that all ended alike show no spread, which does not mean that there is none.
        let as_coins = || wilson(pairs.value() * games.len() as f64, games.len() as f64).map(|percent| percent / 100.0);
        let count = |holds: &dyn Fn(&Played) -> bool| games.iter().filter(|game| holds(game)).count();
        let forfeits = |is_kind: fn(&Ending) -> bool| {
            [0, 1].map(|seat| count(&|game| is_kind(&game.ending) && game.loser == Some(seat)))
        };
        Self {
            games: games.len(),
            wins: count(&|game| game.score == 1.0),
            draws: count(&|game| game.score == 0.5),
            losses: count(&|game| game.score == 0.0),
            score: 100.0 * pairs.value(),
            elo: elo(pairs.value()),
            interval: if high - low > 1e-6 { [low, high] } else { as_coins() }.map(|share| elo(share.clamp(0.0, 1.0))),
            time_losses: forfeits(|ending| *ending == Ending::Time),
            failures: forfeits(|ending| matches!(ending, Ending::Failure(_))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn standing(scores: &[f64]) -> Standing {
        let played = |(number, &score): (usize, &f64)| Played {
            number,
            game: Default::default(),
            score,
            ending: Ending::Adjudication,
            loser: None,
        };
        Standing::of(&scores.iter().enumerate().map(played).collect::<Vec<_>>())
    }

    #[test]
    fn three_points_in_four_are_worth_191_and_pairs_set_the_interval() {
        // Pairs score 1 and a half by turns: a deviation of 0.2513, and an error of 0.02513 over 100 pairs.
        let found = standing(&[1.0, 1.0, 1.0, 0.0].repeat(50));
        assert_eq!([found.elo, found.interval[0], found.interval[1]].map(f64::round), [191.0, 148.0, 240.0]);
        let whitewash = standing(&[1.0; 20]);
        assert!(whitewash.elo.is_infinite() && (200.0..400.0).contains(&whitewash.interval[0]));
    }
}
