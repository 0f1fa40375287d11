//! What the engine asks the mate solver: `go mate`, and the shortest mate where it is far ahead.

use web_time::Instant;

use shakmaty::{Chess, Move, Position};

use super::{Engine, worker::Worker};
use crate::{
    Result,
    games::MAX_MATE,
    search::{
        Effort, Limits, Line, Value,
        mate::{Problem, Solver},
    },
};

impl Engine<'_> {
    /// A proven mate within so many moves, if there is one. It leaves a quarter of the time for an ordinary search.
    pub(super) fn prove_mate(&self, position: &Chess, moves: u32, limits: &Limits) -> Result<Option<Line>> {
        let (began, mut solver) = (Instant::now(), Solver::new(self.megabytes)?);
        solver.set_threads(self.threads.len());
        solver.nodes = limits.nodes;
        let problem =
            Problem { position, within: Some(moves.clamp(1, MAX_MATE) as i32), first: true, moves: &limits.moves };
        let answer =
            solver.start(limits.longest(position.turn()).map(|time| time * 3 / 4), &limits.signals).solve(&problem);
        let plies = answer.line.len() as u32;
        let effort = Effort { nodes: answer.nodes, time: began.elapsed(), seldepth: plies, ..Effort::default() };
        Ok(answer.mate_in.map(|moves| Line {
            moves: answer.line,
            value: Value::from_mate(moves),
            place: 0,
            depth: plies,
            effort,
        }))
    }
}

/// From this many centipawns on, a mate of any length is looked for. Below it, only a short one is, and once.
const CRUSHING: i32 = 600;
const SHORT: i32 = 3;

impl Worker<'_> {
    /// The shortest mate, if the solver proves it with a fraction of the search's work. Pruning hides quiet keys, and
    /// makes mates seem longer than they are.
    pub fn shortest_mate(&self, position: &Chess, moves: &[Move], value: Value, is_first: bool) -> Option<Line> {
        let longest = if value.centipawns() >= CRUSHING { MAX_MATE as i32 } else { SHORT * i32::from(is_first) };
        let within =
            value.mate().unwrap_or(longest).min((101 - position.halfmoves().min(100) as i32) / 2).min(MAX_MATE as i32);
        // The solver knows nothing of repetitions.
        let keys = &self.shared.earlier.0;
        let has_repeated = || (1..keys.len()).any(|ply| keys[..ply].contains(&keys[ply]));
        if within < 1 || has_repeated() {
            return None;
        }
        let mut solver = Solver::new(1).ok()?;
        solver.nodes = Some(self.nodes / 3 + 300);
        let left = self.shared.longest.map(|time| time.saturating_sub(self.shared.began.elapsed()) / 2);
        let answer = solver.start(left, &self.shared.limits.signals).solve(&Problem {
            position,
            within: Some(within),
            first: false,
            moves,
        });
        let length = answer.mate_in.filter(|&length| !answer.line.is_empty() && answer.refuted as i32 + 1 >= length)?;
        Some(Line { moves: answer.line, value: Value::from_mate(length), ..Line::default() })
    }
}
