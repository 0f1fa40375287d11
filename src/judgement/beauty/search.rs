//! Finding the lines to judge: a problem's solution, a given combination, or the forced mates of a game.

use std::{sync::Arc, time::Duration};

use shakmaty::{Chess, Move, Position};

use super::Beauty;
use crate::{
    Error, Result,
    games::{Game, Task, play},
    search::{
        Signals,
        mate::{Problem, Solver},
    },
};

/// From a set-up position, a main line of up to this many plies is one combination, and a longer one is a game.
const COMBINATION_PLIES: usize = 21;
const MEGABYTES: usize = 16;

/// A mate or a combination, and its beauty.
#[derive(Clone, Debug)]
pub struct ScoredLine {
    /// Where it starts.
    pub position: Chess,
    /// Its moves.
    pub line: Vec<Move>,
    /// In a game, whether the player found its first move.
    pub played: Option<bool>,
    /// How beautiful it is.
    pub beauty: Beauty,
}

impl ScoredLine {
    fn new(position: &Chess, line: Vec<Move>, played: Option<bool>) -> Self {
        Self { beauty: Beauty::of(position, &line), position: position.clone(), line, played }
    }
}

/// Finds what there is to judge in problems and games.
pub struct LineFinder {
    solver: Solver,
    within: Option<i32>,
    time: Duration,
    signals: Arc<Signals>,
}

impl LineFinder {
    /// In games, mates of up to so many moves are looked for, unless another length is given.
    pub const USUAL_LENGTH: i32 = 3;

    /// One that looks for mates `within` so many moves, and gives each position at most `time`.
    ///
    /// # Errors
    ///
    /// If there is no room for its table.
    pub fn new(within: Option<i32>, time: Duration, signals: Arc<Signals>) -> Result<Self> {
        Ok(Self { solver: Solver::new(MEGABYTES)?, within, time, signals })
    }

    /// The line that a record gives or asks for; or, in a game, each forced mate where it first appears.
    ///
    /// # Errors
    ///
    /// If it is a problem of another kind, or one for which no mate is found.
    pub fn scored_lines(&mut self, game: &Game) -> Result<Vec<ScoredLine>> {
        let game = &*game.as_problem();
        let (asked, given) = (game.stipulation()?, Vec::from_iter(game.moves.iter().map_while(|&ply| ply)));
        let is_problem = asked.is_some() || game.is_set_up() && game.moves.len() <= COMBINATION_PLIES;
        if !is_problem {
            return Ok(self.in_game(game));
        }
        if given.len() % 2 == 1 && game.end().is_checkmate() || asked.is_none() && !given.is_empty() {
            return Ok(vec![ScoredLine::new(&game.start, given, None)]);
        }
        let keys = if let Task::Best(best) = &game.task { &best[..] } else { &[] };
        let within = asked.or(self.within);
        let problem =
            Problem { position: &game.start, within, first: within.is_none_or(|length| length.abs() > 3), moves: keys };
        let best_move =
            || keys.first().filter(|_| within.is_none()).map(|&mv| ScoredLine::new(&game.start, vec![mv], None));
        let scored = self.finest(&problem, true).map(|(scored, _)| scored).or_else(best_move);
        scored
            .map(|scored| vec![scored])
            .ok_or_else(|| Error::invalid("no mate was found, so there is nothing to judge"))
    }

    /// The most beautiful line of the quickest mates, and every key. A problem is judged by its finest variation of
    /// full length, so `in_every_variation` tries each first defence.
    fn finest(&mut self, problem: &Problem<'_>, in_every_variation: bool) -> Option<(ScoredLine, Vec<Move>)> {
        let mut session = self.solver.start(Some(self.time), &self.signals);
        let answer = session.solve(problem);
        let within = Some(answer.mate_in?);
        if let (Some(..0), Some((&defence, line))) = (within, answer.line.split_first()) {
            return Some((
                ScoredLine::new(&problem.position.clone().play(defence).ok()?, line.to_vec(), None),
                Vec::new(),
            ));
        }
        let mut lines = vec![answer.line.clone()];
        lines.extend(
            answer.keys.iter().skip(1).map(|&key| session.solve(&Problem { within, moves: &[key], ..*problem }).line),
        );
        let after_key = problem.position.clone().play(answer.keys[0]).ok()?;
        for defence in after_key.legal_moves().into_iter().filter(|_| in_every_variation) {
            let position = &after_key.clone().play(defence).ok()?;
            let rest = session
                .solve(&Problem { position, within: within.map(|length| length - 1), moves: &[], ..*problem })
                .line;
            lines.push([answer.keys[0], defence].into_iter().chain(rest).collect());
        }
        let scored_lines = lines
            .into_iter()
            .filter(|line| line.len() == answer.line.len())
            .map(|line| ScoredLine::new(problem.position, line, None));
        Some((
            scored_lines
                .reduce(|best, scored| if scored.beauty.beauty > best.beauty.beauty { scored } else { best })?,
            answer.keys,
        ))
    }

    fn in_game(&mut self, game: &Game) -> Vec<ScoredLine> {
        let (mut position, mut scored_lines) = (game.start.clone(), Vec::new());
        let (mut is_under_way, ends_in_mate) = (shakmaty::ByColor::<bool>::default(), game.end().is_checkmate());
        for ply in 0..=game.moves.len() {
            let problem = Problem::new(&position, Some(self.within.unwrap_or(Self::USUAL_LENGTH).abs()));
            let (found, rest) =
                (self.finest(&problem, false), Vec::from_iter(game.moves[ply..].iter().map_while(|&ply| ply)));
            let is_played = found.as_ref().is_some_and(|(_, keys)| rest.first().is_some_and(|mv| keys.contains(mv)));
            if let (false, Some((scored, _))) =
                (std::mem::replace(&mut is_under_way[position.turn()], is_played), found)
            {
                // The game's own line is judged if it is as long as the best.
                let is_shown = is_played
                    && ends_in_mate
                    && rest.len() == scored.line.len()
                    && ply + rest.len() == game.moves.len();
                let own = || self.finest(&Problem { moves: &rest[..1], ..problem }, false).map(|(own, _)| own.line);
                let line = if is_shown { Some(rest.clone()) } else { is_played.then(own).flatten() };
                scored_lines.push(ScoredLine::new(
                    &position,
                    line.unwrap_or(scored.line),
                    rest.first().map(|_| is_played),
                ));
            }
            game.moves.get(ply).inspect(|&&mv| play(&mut position, mv));
        }
        scored_lines
    }
}
