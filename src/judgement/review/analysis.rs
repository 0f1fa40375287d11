//! What an engine makes of each position of a game.

use rayon::prelude::*;
use shakmaty::{ByColor, Chess, Color, Move, Position};

use super::{
    MISTAKE, Reviewer,
    annotation::given_values,
    severity::{Severity, loss},
};
use crate::{
    Progress, Result,
    games::Game,
    perception::{Played, material},
    search::{Limits, Line, Value},
};

/// How many neighbouring positions one thread searches.
const RUN: usize = 16;

/// How closely a game is gone over.
#[derive(Clone, Copy)]
pub(super) struct Care {
    /// Whose moves are judged.
    pub sides: ByColor<bool>,
    /// The searches of a position as multiples of the reviewer's limits. Each after the first is for a move still in doubt.
    efforts: &'static [f64],
    /// Whether the likely moves are searched too, for traps and rare finds.
    pub weighs_alternatives: bool,
}

impl Care {
    pub const FULL: Self =
        Self { sides: ByColor { white: true, black: true }, efforts: &[0.2, 0.9, 3.0, 8.0], weighs_alternatives: true };

    /// For many games, where a mistake that is overlooked matters less than the wait.
    pub fn brief(sides: ByColor<bool>) -> Self {
        Self { sides, efforts: &[0.2, 2.0], weighs_alternatives: false }
    }
}

/// Whether the verdict on a move needs the search of this round, from 1. `given` is its loss by the game's own values.
fn is_in_doubt(round: usize, played: &Played, [before, after]: [&Line; 2], given: Option<f64>) -> bool {
    let (left, is_best) = (after.value.before_move(), before.moves.first() == Some(&played.mv));
    let (fall, mark) =
        (before.value.winning_chance() - left.winning_chance(), Severity::of(before.value, left).filter(|_| !is_best));
    let is_disputed = given.is_some_and(|given| (given - fall).abs() >= 7.0);
    let is_by_mate = mark.is_some() && before.value.mate().is_some() != left.mate().is_some();
    match round {
        1 => fall.abs() >= 4.0 || mark.is_some() || is_disputed,
        // A large loss that a second search has confirmed is settled, and so is none.
        2 => (7.0..17.0).contains(&fall) || fall <= -10.0 || is_by_mate || is_disputed,
        // A mistake is confirmed if it is barely one, or may be a sound sacrifice.
        _ => {
            mark >= Some(Severity::Mistake)
                && ((MISTAKE..13.0).contains(&fall) || is_sacrifice(played, [before, after]))
        }
    }
}

/// Whether the best reply wins much more material than the move seems to lose in value. The search has then seen some
/// compensation, and may have missed the rest.
fn is_sacrifice(played: &Played, [before, after]: [&Line; 2]) -> bool {
    let line = Played::line(&played.after, &after.moves[..after.moves.len().min(8)]);
    let Some(end) = line.iter().skip(1).step_by(2).next_back() else { return false };
    let given = material(played.before.board(), played.side) - material(end.board(), played.side);
    given >= 3 && before.value.centipawns() + after.value.centipawns() < 80 * given
}

impl Reviewer<'_> {
    /// Searches positions in turn, each with what the others left in the table.
    fn search(&self, games: impl Iterator<Item = Game>, effort: f64) -> Result<Vec<Line>> {
        let nodes = self.limits.nodes.map(|nodes| (nodes as f64 * effort) as u64);
        let limits = Limits { nodes, time: self.limits.time.map(|time| time.mul_f64(effort)), ..self.limits.clone() };
        self.searchers.with(|searcher| {
            // What another run left in the table would make the result depend on the threads.
            searcher.new_game()?;
            let search = |game: Game| {
                let line = limits.signals.check().and_then(|()| searcher.search(&game, &limits, &mut |_| ()))?;
                Ok(if self.searchers.are_ours() { Line { value: line.value.in_lichess_pawns(), ..line } } else { line })
            };
            games.map(search).collect()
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
    pub(super) fn analyse(
        &self,
        game: &Game,
        positions: &[Chess],
        care: Care,
        progress: &dyn Progress,
    ) -> Result<Vec<Line>> {
        let mut lines = vec![Line::default(); game.moves.len() + 1];
        self.search_back(game, &Vec::from_iter(0..lines.len()), care.efforts[0], &mut lines, progress)?;
        let given = given_values(game);
        for (round, &effort) in care.efforts.iter().enumerate().skip(1) {
            let is_open = |ply: usize| {
                let Some(&Some(mv)) = game.moves.get(ply).filter(|_| care.sides[positions[ply].turn()]) else {
                    return false;
                };
                let own = |ply: usize, side: Color| given[ply].map(|value| side.fold_wb(value, -value));
                let played = Played::new(&positions[ply], mv);
                let by_game = own(ply, played.side).zip(own(ply + 1, played.side)).map(|(had, left)| loss(had, left));
                is_in_doubt(round, &played, [&lines[ply], &lines[ply + 1]], by_game)
            };
            let doubtful =
                Vec::from_iter((0..lines.len()).filter(|&ply| is_open(ply) || ply.checked_sub(1).is_some_and(is_open)));
            self.search_back(game, &doubtful, effort, &mut lines, &())?;
        }
        self.limits.signals.check()?;

        // With hindsight: if the move played proves better than the engine's, it was the best move.
        for (ply, mv) in game.moves.iter().enumerate().rev() {
            let Some(mv) = *mv else { continue };
            let reached = lines[ply + 1].value.before_move();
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
        cost(0.04).and_then(|quick| if quick >= MISTAKE { cost(0.5) } else { Ok(quick) })
    }
}
