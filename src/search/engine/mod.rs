//! The playing engine.

mod deepening;
mod guidance;
mod history;
mod mating;
mod movegen;
mod moves;
mod node;
mod picker;
mod quiescence;
mod selectivity;
mod table;
mod tablebases;
mod worker;

use std::sync::Arc;

use web_time::Instant;

use shakmaty::Position;

pub use self::{guidance::Guidance, tablebases::Tablebases};
use self::{
    table::Storage,
    tablebases::Endings,
    worker::{Shared, ThreadData, Worker},
};
use super::{Evaluation, Limits, Line, Repetitions, Searcher, Value};
use crate::{
    Result,
    advisor::{Advisor, Question},
    error::InFile,
    games::Game,
    memory::intuition::Intuition,
};

/// Five times what the deepest line needs. A caller's thread with less gets a new stack.
const STACK_BYTES: usize = 8 << 20;

/// A principal variation search that an [`Advisor`] can guide. Threads share only the transposition table (Lazy SMP).
///
/// ```
/// # use degroot::{games, search::*};
/// let game = games::parse_position("f3 e5 g4")?;
/// let mut engine = Engine::new();
/// engine.set_threads(2);
/// assert!(!engine.search(&game, &Limits::nodes(1000), &mut |_| ())?.moves.is_empty());
/// # Ok::<(), degroot::Error>(())
/// ```
pub struct Engine<'a> {
    /// How the advisor's knowledge is used.
    pub guidance: Guidance,
    /// Whether it prunes, reduces and extends. Without that it searches every move to the same depth, as the papers' engines do.
    pub is_selective: bool,
    /// How many centipawns a lead of 1,000 in Kopec's connectivity adds to the evaluation.
    pub connectivity: u32,
    /// Endgame tables.
    pub tablebases: Tablebases,
    /// Whether it uses our own tables.
    pub(crate) knows_endings: bool,
    /// Without one, the built-in model is asked, and is loaded only when it first is.
    advisor: Option<Arc<dyn Advisor + 'a>>,
    evaluation: Evaluation,
    table: Storage,
    megabytes: usize,
    /// One for each thread.
    threads: Vec<ThreadData>,
}

impl Default for Engine<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl<'a> Engine<'a> {
    /// The size of a new engine's transposition table.
    pub const MEGABYTES: usize = 16;

    /// An engine on one thread, with the built-in evaluation.
    pub fn new() -> Self {
        Self::guided(None, Guidance::default())
    }

    /// The same with guidance, and with another advisor if one is given.
    pub fn guided(advisor: Option<Arc<dyn Advisor + 'a>>, guidance: Guidance) -> Self {
        Self::sized(Self::MEGABYTES, advisor, guidance)
    }

    pub(crate) fn sized(megabytes: usize, advisor: Option<Arc<dyn Advisor + 'a>>, guidance: Guidance) -> Self {
        let (evaluation, table) =
            (Evaluation::built_in().clone(), Storage::new(megabytes).expect("the table is small"));
        Self {
            guidance,
            is_selective: true,
            connectivity: 0,
            tablebases: Tablebases::default(),
            knows_endings: true,
            advisor,
            threads: vec![ThreadData::new(&evaluation)],
            evaluation,
            table,
            megabytes,
        }
    }

    /// Who is asked.
    pub fn advisor(&self) -> Arc<dyn Advisor + 'a> {
        self.advisor.clone().unwrap_or_else(|| Arc::new(Intuition::built_in()))
    }

    /// Changes who is asked. Without an advisor, it is the built-in model.
    pub(crate) fn set_advisor(&mut self, advisor: Option<Arc<dyn Advisor + 'a>>) {
        self.advisor = advisor;
        self.forget();
    }

    /// Changes the evaluation.
    pub fn set_evaluation(&mut self, evaluation: Evaluation) {
        self.threads.fill_with(|| ThreadData::new(&evaluation));
        self.evaluation = evaluation;
        self.table.clear();
    }

    /// Changes how many threads search. On one, a search that is not limited by time always gives the same result.
    pub fn set_threads(&mut self, threads: usize) {
        self.threads.resize_with(threads.max(1), || ThreadData::new(&self.evaluation));
    }

    /// Changes the size of the transposition table.
    ///
    /// # Errors
    ///
    /// If there is no room. The old table then stays.
    pub fn set_megabytes(&mut self, megabytes: usize) -> Result<()> {
        (self.table, self.megabytes) = (Storage::new(megabytes)?, megabytes);
        Ok(())
    }

    fn forget(&mut self) {
        self.table.clear();
        self.threads.iter_mut().for_each(ThreadData::clear);
    }
}

impl Searcher for Engine<'_> {
    fn name(&self) -> String {
        concat!("degroot ", env!("CARGO_PKG_VERSION")).into()
    }

    fn new_game(&mut self) -> Result<()> {
        self.forget();
        Ok(())
    }

    fn search(&mut self, game: &Game, limits: &Limits, hear: &mut dyn FnMut(&Line)) -> Result<Line> {
        let (began, position) = (Instant::now(), game.end());
        let mut moves = position.legal_moves().to_vec();
        if moves.is_empty() {
            return Ok(Line::at_end(&position));
        }
        if moves.iter().any(|mv| limits.moves.contains(mv)) {
            moves.retain(|mv| limits.moves.contains(mv));
        }
        if let Some(line) = limits.mate.map(|moves| self.prove_mate(&position, moves, limits)).transpose()?.flatten() {
            hear(&line);
            return Ok(line);
        }
        let advisor = self.guidance.needs_advisor().then(|| self.advisor());
        let question = Question::new(&position).after(&game.moves);
        if let Some(mv) =
            advisor.as_ref().map_or(Ok(None), |advisor| self.guidance.queried(&**advisor, question, &moves))?
        {
            let value = Value(self.threads[0].evaluator.evaluate(position.board(), position.turn()));
            let line = Line { moves: vec![mv], value, ..Line::default() };
            hear(&line);
            return Ok(line);
        }
        let shared = Shared {
            table: self.table.table(),
            tablebases: &self.tablebases,
            endings: Endings::for_search(&position, limits, self.knows_endings),
            guidance: self.guidance,
            is_selective: self.is_selective,
            connectivity: self.connectivity,
            advisor: advisor.as_deref(),
            limits,
            began,
            longest: limits.longest(position.turn()),
            game,
            earlier: Repetitions::of(game),
            counters: Default::default(),
            failure: Default::default(),
        };
        let (shared, position, moves) = (&shared, &position, &moves[..]);
        let (main, helpers) = self.threads.split_at_mut(1);
        std::thread::scope(|scope| {
            let started = helpers.iter_mut().try_for_each(|memory| {
                let help = move || Worker::new(shared, memory, false).iterative_deepening(position, moves, &mut |_| ());
                std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, help).map(drop)
            });
            let best = started.map(|()| {
                stacker::maybe_grow(STACK_BYTES / 5, STACK_BYTES, || {
                    Worker::new(shared, &mut main[0], true).iterative_deepening(position, moves, hear)
                })
            });
            shared.finish();
            shared.failure.lock().ok().and_then(|mut failure| failure.take()).map_or(Ok(()), Err)?;
            best.in_file("a search thread")
        })
    }
}
