//! What an engine makes of each position of a game.

use rayon::prelude::*;
use shakmaty::{ByColor, Move, Position};

use super::{MISTAKE, Reviewer};
use crate::{
    Progress, Result,
    games::Game,
    search::{Limits, Line, Value},
};

/// Both positions around a move that seems to lose this much are searched again.
const SUSPECT: f64 = MISTAKE / 2.0;
/// How many neighbouring positions one thread searches.
const RUN: usize = 8;

/// How closely a game is gone over.
#[derive(Clone, Copy)]
pub(super) struct Care {
    /// Whose moves are judged.
    pub sides: ByColor<bool>,
    /// The first search of each position and the second of a suspect one, as multiples of the reviewer's limits.
    efforts: [f64; 2],
    /// Whether the likely moves are searched too, for traps and rare finds.
    pub weighs_alternatives: bool,
}

impl Care {
    pub const FULL: Self =
        Self { sides: ByColor { white: true, black: true }, efforts: [1.0, 4.0], weighs_alternatives: true };

    /// For many games, where a mistake that is overlooked matters less than the wait.
    pub fn brief(sides: ByColor<bool>) -> Self {
        Self { sides, efforts: [0.2, 2.0], weighs_alternatives: false }
    }
}

/// The points of winning chance between what a side had and what it is left with.
pub(super) fn loss(had: Value, left: Value) -> f64 {
    (had.winning_chance() - left.winning_chance()).max(0.0)
}

impl Reviewer<'_> {
    /// Searches positions in turn, each with what the others left in the table.
    fn search(&self, games: impl Iterator<Item = Game>, effort: f64) -> Result<Vec<Line>> {
        let nodes = self.limits.nodes.map(|nodes| (nodes as f64 * effort) as u64);
        let limits = Limits { nodes, time: self.limits.time.map(|time| time.mul_f64(effort)), ..self.limits.clone() };
        self.searchers.with(|searcher| {
            // What another run left in the table would make the result depend on the threads.
            searcher.new_game()?;
            games
                .map(|game| limits.signals.check().and_then(|()| searcher.search(&game, &limits, &mut |_| ())))
                .collect()
        })
    }

    /// Searches runs of neighbouring positions from the last to the first, so that each knows what came of it.
    fn search_back(
        &self,
        game: &Game,
        plies: &[usize],
        effort: f64,
        lines: &mut [Line],
        progress: &dyn Progress,
    ) -> Result<()> {
        let runs = Vec::from_iter(plies.chunk_by(|a, b| a + 1 == *b).flat_map(|run| run.rchunks(RUN)));
        let search = |run: &&[usize]| {
            let found = self.search(run.iter().rev().map(|&ply| game.first(ply)), effort);
            found.inspect(|found| progress.advance(found.len() as u64))
        };
        let found = runs.par_iter().with_max_len(1).map(search).collect::<Result<Vec<_>>>()?;
        for (&ply, line) in runs.iter().flat_map(|run| run.iter().rev()).zip(found.into_iter().flatten()) {
            lines[ply] = line;
        }
        Ok(())
    }

    /// The best line in each position.
    pub(super) fn analyse(&self, game: &Game, care: Care, progress: &dyn Progress) -> Result<Vec<Line>> {
        let mut lines = vec![Line::default(); game.moves.len() + 1];
        self.search_back(game, &Vec::from_iter(0..lines.len()), care.efforts[0], &mut lines, progress)?;
        let is_suspect = |ply: usize| {
            let swing = |next: &Line| (lines[ply].value.winning_chance() - (-next.value).winning_chance()).abs();
            care.sides[game.start.turn() ^ (ply % 2 == 1)]
                && lines.get(ply + 1).is_some_and(|next| swing(next) >= SUSPECT)
        };
        let doubtful = (0..lines.len()).filter(|&ply| is_suspect(ply) || ply.checked_sub(1).is_some_and(is_suspect));
        self.search_back(game, &Vec::from_iter(doubtful), care.efforts[1], &mut lines, &())?;
        self.limits.signals.check()?;

        // With hindsight: if the move played proves better than the engine's, it was the best move.
        for (ply, mv) in game.moves.iter().enumerate().rev() {
            let Some(mv) = *mv else { continue };
            let reached = -lines[ply + 1].value;
            let reached = reached
                .mate()
                .filter(|_| reached.centipawns() > 0)
                .map_or(reached, |moves| Value::from_mate(moves + 1));
            if reached > lines[ply].value {
                let moves = [mv].into_iter().chain(lines[ply + 1].moves.iter().copied()).collect();
                lines[ply] = Line { moves, value: reached, ..Line::default() };
            }
        }
        Ok(lines)
    }

    /// What a move that was not played would have lost, of a position worth `best`.
    pub(super) fn cost_of(&self, game: &Game, ply: usize, mv: Move, best: Value) -> Result<f64> {
        let mut other = game.first(ply);
        other.moves.push(Some(mv));
        let cost = |effort| self.search([other.clone()].into_iter(), effort).map(|lines| loss(best, -lines[0].value));
        cost(0.2).and_then(|quick| if quick >= SUSPECT { cost(1.5) } else { Ok(quick) })
    }
}
