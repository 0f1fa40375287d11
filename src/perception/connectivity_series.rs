//! Connectivity along a game.

use serde::Serialize;
use shakmaty::{Chess, Color, Position};

use super::{Connectivity, Phase};
use crate::games::{Game, play};

/// One side at one moment of a game.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, schemars::JsonSchema)]
pub struct Side {
    /// Its measures.
    #[serde(flatten)]
    pub measures: Connectivity,
    /// How far it has come.
    pub phase: Phase,
}

/// Both sides in one position of a game.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, schemars::JsonSchema)]
pub struct ConnectivityPoint {
    /// How many plies of the game come before it.
    pub ply: usize,
    /// White.
    pub white: Side,
    /// Black.
    pub black: Side,
}

impl ConnectivityPoint {
    /// One of the two.
    pub fn side(&self, color: Color) -> &Side {
        color.fold_wb(&self.white, &self.black)
    }

    /// Visits every position of a game's main line, from the first to the last.
    pub fn for_each(game: &Game, mut visit: impl FnMut(&Chess, Self)) {
        let mut position = game.start.clone();
        let mut phases = Color::ALL.map(|color| Phase::of(position.board(), color));
        for ply in 0..=game.moves.len() {
            let [white, black] = Color::ALL.map(|color| Side {
                measures: Connectivity::of(&position, color),
                phase: phases[color.fold_wb(0, 1)].next(position.board(), color),
            });
            phases = [white.phase, black.phase];
            visit(&position, Self { ply, white, black });
            game.moves.get(ply).into_iter().for_each(|&mv| play(&mut position, mv));
        }
    }

    /// The same as a list.
    pub fn along(game: &Game) -> Vec<Self> {
        let mut moments = Vec::with_capacity(game.moves.len() + 1);
        Self::for_each(game, |_, moment| moments.push(moment));
        moments
    }
}
