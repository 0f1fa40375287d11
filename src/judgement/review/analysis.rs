//! What an engine makes of each position of a game.

use rayon::prelude::*;
use shakmaty::{Chess, Move};

use super::{MISTAKE, Reviewer};
use crate::{
    Progress, Result,
    games::Game,
    search::{Limits, Line, Value},
};

/// Both positions around a move that seems to lose this much are searched again.
const SUSPECT: f64 = MISTAKE / 2.0;
const CLOSER: f64 = 4.0;

/// The points of winning chance between what a side had and what it is left with.
pub(super) fn loss(had: Value, left: Value) -> f64 {
    (had.winning_chance() - left.winning_chance()).max(0.0)
}

impl Reviewer<'_> {
    fn search(&self, game: &Game, effort: f64) -> Result<Line> {
        let nodes = self.limits.nodes.map(|nodes| (nodes as f64 * effort) as u64);
        let limits = Limits { nodes, time: self.limits.time.map(|time| time.mul_f64(effort)), ..self.limits.clone() };
        limits.signals.check()?;
        self.searchers.with(|searcher| {
            // What another position left in the table would make the result depend on the threads.
            searcher.new_game()?;
            searcher.search(game, &limits, &mut |_| ())
        })
    }

    /// The best line in each position.
    pub(super) fn analyse(&self, game: &Game, positions: &[Chess], progress: &dyn Progress) -> Result<Vec<Line>> {
        let glance = |ply: usize| self.search(&game.first(ply), 1.0).inspect(|_| progress.advance(1));
        let mut lines = (0..positions.len()).into_par_iter().with_max_len(1).map(glance).collect::<Result<Vec<_>>>()?;
        let is_suspect = |ply: usize| {
            lines.get(ply + 1).is_some_and(|next| {
                (lines[ply].value.winning_chance() - (-next.value).winning_chance()).abs() >= SUSPECT
            })
        };
        let doubtful =
            Vec::from_iter((0..lines.len()).map(|ply| is_suspect(ply) || ply.checked_sub(1).is_some_and(is_suspect)));
        let again = lines.par_iter_mut().enumerate().with_max_len(1).filter(|&(ply, _)| doubtful[ply]);
        again.try_for_each(|(ply, line)| self.search(&game.first(ply), CLOSER).map(|closer| *line = closer))?;
        self.limits.signals.check()?;

        // With hindsight: if the move played proves better than the engine's, it was the best move.
        for (ply, step) in game.moves.iter().enumerate().rev() {
            let Some(step) = *step else { continue };
            let reached = -lines[ply + 1].value;
            let reached = reached
                .mate()
                .filter(|_| reached.centipawns() > 0)
                .map_or(reached, |moves| Value::from_mate(moves + 1));
            if reached > lines[ply].value {
                let moves = [step].into_iter().chain(lines[ply + 1].moves.iter().copied()).collect();
                lines[ply] = Line { moves, value: reached, ..Line::default() };
            }
        }
        Ok(lines)
    }

    /// What a move that was not played would have lost, of a position worth `best`.
    pub(super) fn cost_of(&self, game: &Game, ply: usize, step: Move, best: Value) -> Result<f64> {
        let mut other = game.first(ply);
        other.moves.push(Some(step));
        let cost = |effort| self.search(&other, effort).map(|line| loss(best, -line.value));
        cost(0.2).and_then(|quick| if quick >= SUSPECT { cost(1.5) } else { Ok(quick) })
    }
}
