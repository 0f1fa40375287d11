//! Our engine under some guidance, as the studies of search set it up.

use std::sync::Arc;

use rayon::prelude::*;

use super::Inputs;
use crate::{
    Result,
    advisor::Advisor,
    judgement::rewound,
    lab::{
        matches::{Entrant, Match, Rules, Standing, sample_openings},
        trial::Trial,
    },
    render::{Cell, row},
    search::{Engine, Guidance, Limits, Line, Searcher},
};

pub(super) const STANDING_COLUMNS: &str = "games | score, % | Elo | low | high";

#[derive(Clone, Copy)]
pub(super) struct Contender<'a> {
    pub advisor: Option<&'a dyn Advisor>,
    pub guidance: Guidance,
    pub is_selective: bool,
}

impl<'a> Contender<'a> {
    /// The engine with its standard ordering, which asks nobody.
    pub const PLAIN: Self = Self { advisor: None, guidance: Guidance::NONE, is_selective: true };

    pub fn new(advisor: &'a dyn Advisor, guidance: Guidance) -> Self {
        Self { advisor: Some(advisor), guidance, ..Self::PLAIN }
    }

    fn engine(&self) -> Engine<'a> {
        let mut engine =
            Engine::guided(self.advisor.map(|advisor| Arc::new(advisor) as Arc<dyn Advisor + 'a>), self.guidance);
        engine.is_selective = self.is_selective;
        engine
    }

    /// The line found at each depth in each position, each time by an engine that remembers nothing.
    pub fn search_all(&self, trials: &[Trial], limits: &Limits, inputs: &Inputs<'_>) -> Result<Vec<Vec<Line>>> {
        inputs.progress.start("Searching positions", Some(trials.len() as u64));
        let search = |engine: &mut Engine<'_>, trial: &Trial| {
            let mut lines = Vec::new();
            engine.new_game()?;
            let best = engine.search(&rewound(trial.question()), limits, &mut |line| lines.push(line.clone()))?;
            inputs.progress.advance(1);
            lines.push(best);
            Ok(lines)
        };
        trials.par_iter().map_init(|| self.engine(), search).collect()
    }
}

impl Entrant for Contender<'_> {
    fn start(&self) -> Result<Box<dyn Searcher + '_>> {
        Ok(Box::new(self.engine()))
    }
}

impl Inputs<'_> {
    /// A match from the bundled openings.
    pub(super) fn standing(&self, entrants: [&dyn Entrant; 2], limits: Limits) -> Result<Standing> {
        let (openings, rules) = (&sample_openings()?, Rules { limits, adjudicate: true });
        Ok(Standing::of(&Match { entrants, openings, games: self.games, rules }.play(self.progress)?))
    }
}

/// A standing under [`STANDING_COLUMNS`].
pub(super) fn cells(standing: &Standing) -> impl Iterator<Item = Cell> + use<> {
    let points = [standing.elo, standing.interval[0], standing.interval[1]].map(|elo| Cell::Number(elo, 0));
    row![standing.games, standing.score, ..points]
}
