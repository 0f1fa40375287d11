//! Turns that are kept to be asked again.

use shakmaty::{Chess, Move, Position};

use super::Selection;
use crate::{
    Result,
    advisor::{Question, latest},
    games::{Conditions, Game, Ply, Reader, Summary},
};

#[derive(Clone)]
pub(super) struct Trial {
    pub position: Chess,
    recent: Vec<Ply>,
    pub played: Vec<Move>,
    pub rating: Option<u16>,
    conditions: Conditions,
    pub ply: u32,
    /// The seconds that the move took, and whether its mover won (0), drew or lost (2).
    pub seconds: Option<f32>,
    pub result: Option<usize>,
}

impl Trial {
    pub fn question(&self) -> Question<'_> {
        Question { position: &self.position, recent: &self.recent, rating: self.rating, conditions: self.conditions }
    }

    /// For each size, at most so many of the selected turns, each with the same chance.
    pub fn samples<const N: usize>(
        reader: &Reader<'_>,
        selection: &Selection,
        sizes: [usize; N],
    ) -> Result<([Vec<Self>; N], Summary)> {
        let mut reservoirs = sizes.map(Reservoir::new);
        let gather = |trials: &mut Vec<Self>, game: Game| trials.extend(Self::all_of(&game, selection));
        let summary = reader.read(gather, |trials| {
            reservoirs.iter_mut().for_each(|reservoir| trials.iter().for_each(|trial| reservoir.offer(trial)));
            Ok(())
        })?;
        Ok((reservoirs.map(|reservoir| reservoir.kept), summary))
    }

    /// One such sample, from games in memory.
    #[cfg(feature = "cli")]
    pub fn sample_of(games: &[Game], selection: &Selection, most: usize) -> Vec<Self> {
        let mut reservoir = Reservoir::new(most);
        games.iter().flat_map(|game| Self::all_of(game, selection)).for_each(|trial| reservoir.offer(&trial));
        reservoir.kept
    }

    pub fn all_of(game: &Game, selection: &Selection) -> Vec<Self> {
        let (mut trials, outcome) = (Vec::new(), game.outcome());
        selection.for_each_turn(game, |turn| {
            trials.push(Self {
                position: turn.position.clone(),
                recent: latest(turn.recent).to_vec(),
                played: turn.played.to_vec(),
                rating: turn.rating,
                conditions: turn.conditions,
                ply: turn.ply(),
                seconds: turn.seconds,
                result: outcome.place_for(turn.position.turn()),
            });
        });
        trials
    }
}

struct Reservoir {
    kept: Vec<Trial>,
    most: usize,
    seen: usize,
    random: fastrand::Rng,
}

impl Reservoir {
    fn new(most: usize) -> Self {
        Self { kept: Vec::new(), most, seen: 0, random: fastrand::Rng::with_seed(0) }
    }

    fn offer(&mut self, trial: &Trial) {
        self.seen += 1;
        if self.kept.len() < self.most {
            self.kept.push(trial.clone());
        } else if let Some(place) = self.kept.get_mut(self.random.usize(..self.seen)) {
            place.clone_from(trial);
        }
    }
}
