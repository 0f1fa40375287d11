//! `go mate`, which the mate solver answers.

use web_time::Instant;

use shakmaty::{Chess, Position};

use super::Engine;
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
