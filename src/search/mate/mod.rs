//! The exact mate solver. `docs/mates.md` has the method.
//!
//! ```
//! use degroot::{games, search::mate::{Problem, Solver, Status}};
//!
//! let position = games::parse_fen("kbK5/pp6/1P6/8/8/8/8/R7 w - -")?;
//! let answer = Solver::new(16)?.start(None, &Default::default()).solve(&Problem::new(&position, Some(2)));
//! assert_eq!(answer.status, Status::Mate);
//! assert_eq!(games::san(&position, answer.keys[0]), "Ra6");
//! # Ok::<(), degroot::Error>(())
//! ```

mod defence;
#[cfg(feature = "cli")]
mod examples;
mod line;
mod moves;
mod ordering;
mod plain;
mod promise;
mod prover;
mod root;
mod solution;
mod state;
mod table;
mod walls;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use serde::Serialize;
use shakmaty::{Chess, Move, Position};
use web_time::{Duration, Instant};

pub(crate) use self::solution::{Attack, Defence, Solution};
#[cfg(feature = "cli")]
pub(crate) use self::{examples::Choice, promise::FAMILIES};
pub use self::{
    ordering::{Guide, Ordering},
    walls::Heuristics,
};
use self::{
    prover::{Habits, Prover},
    root::Candidate,
    state::{State, pack},
    table::{Storage, Table},
};
use super::Signals;
use crate::{Result, games::MAX_MATE, games::PackedMove, perception::View};

/// What is asked.
///
/// ```
/// # use degroot::{games, search::mate::*};
/// let position = games::parse_fen("kbK5/pp6/1P6/8/8/8/8/R7 w - -")?;
/// let any_mate = Problem { first: true, ..Problem::new(&position, Some(4)) };
/// assert_eq!(Solver::new(16)?.start(None, &Default::default()).solve(&any_mate).keys.len(), 1);
/// # Ok::<(), degroot::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Problem<'a> {
    /// The position.
    pub position: &'a Chess,
    /// The most moves that the mate may take, up to 250. If negative, the side to move is the one that is
    /// mated. With none, the search deepens until it finds one.
    pub within: Option<i32>,
    /// Whether any one mate will do, in place of the shortest and every key.
    pub first: bool,
    /// The only first moves to try, if there are any.
    pub moves: &'a [Move],
}

impl<'a> Problem<'a> {
    /// Every key, among all moves.
    pub fn new(position: &'a Chess, within: Option<i32>) -> Self {
        Self { position, within, first: false, moves: &[] }
    }
}

/// Whether a question was answered, and how.
///
/// ```
/// # use degroot::{games, search::mate::*};
/// let position = games::parse_fen("kbK5/pp6/1P6/8/8/8/8/R7 w - -")?;
/// let answer = Solver::new(16)?.start(None, &Default::default()).solve(&Problem::new(&position, Some(1)));
/// assert_eq!(answer.status, Status::None);
/// # Ok::<(), degroot::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// There is a mate, and all that was asked about it is known.
    Mate,
    /// There is no mate of that length.
    None,
    /// The search was stopped first.
    Unknown,
}

/// What is proven. The fifty-move rule and repetitions do not count, as is usual in problems.
///
/// ```
/// # use degroot::{games, search::mate::*};
/// let position = games::parse_fen("kbK5/pp6/1P6/8/8/8/8/R7 w - -")?;
/// let answer = Solver::new(16)?.start(None, &Default::default()).solve(&Problem::new(&position, Some(2)));
/// assert_eq!((answer.refuted, answer.line.len()), (1, 3));
/// # Ok::<(), degroot::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Answer {
    /// Whether that answers the question.
    pub status: Status,
    /// The length of the shortest mate found; negative if the side to move is mated.
    pub mate_in: Option<i32>,
    /// No mate has this length or less.
    pub refuted: u32,
    /// The first moves that mate in time, quickest first.
    pub keys: Vec<Move>,
    /// The play from the first key to checkmate, against the longest defence.
    pub line: Vec<Move>,
    /// Positions visited.
    pub nodes: u64,
}

/// Proves and refutes mates, with no pruning that could miss one.
///
/// ```
/// # use degroot::{games, search::mate::*};
/// let position = games::parse_fen("kbK5/pp6/1P6/8/8/8/8/R7 w - -")?;
/// let mut solver = Solver::new(16)?;
/// solver.set_threads(2);
/// assert_eq!(solver.start(None, &Default::default()).solve(&Problem::new(&position, None)).mate_in, Some(2));
/// # Ok::<(), degroot::Error>(())
/// ```
pub struct Solver {
    /// The order in which the attacker's moves are tried.
    pub ordering: Ordering,
    /// Whether to search as Walls did: with no table, and no short cut on the last move.
    pub is_plain: bool,
    /// The most nodes that a session may visit.
    pub nodes: Option<u64>,
    room: Storage,
    /// One for each thread.
    habits: Vec<Habits>,
}

struct Budget<'a> {
    deadline: Option<Instant>,
    most_nodes: u64,
    nodes: AtomicU64,
    signals: &'a Signals,
}

impl Budget<'_> {
    /// Counts more nodes, and says whether to stop.
    fn is_spent(&self, nodes: u64) -> bool {
        self.nodes.fetch_add(nodes, Relaxed) + nodes >= self.most_nodes
            || self.signals.is_stopped()
            || !self.signals.is_pondering() && self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}

/// Questions about one position and those that follow from it, which share their proofs and their time.
///
/// ```
/// # use degroot::{games, search::mate::*};
/// let position = games::parse_fen("kbK5/pp6/1P6/8/8/8/8/R7 w - -")?;
/// let (mut solver, signals) = (Solver::new(16)?, Default::default());
/// let mut session = solver.start(Some(std::time::Duration::from_secs(60)), &signals);
/// assert!(session.solve(&Problem::new(&position, Some(1))).keys.is_empty());
/// assert_eq!(session.solve(&Problem::new(&position, Some(2))).keys.len(), 1);
/// # Ok::<(), degroot::Error>(())
/// ```
pub struct Session<'a> {
    whole: Table<'a>,
    /// The part that is in use.
    table: Table<'a>,
    habits: &'a mut [Habits],
    ordering: Ordering,
    is_plain: bool,
    budget: Budget<'a>,
}

impl Solver {
    /// A solver on one thread, with a table of this size.
    ///
    /// # Errors
    ///
    /// If there is no room for that.
    pub fn new(megabytes: usize) -> Result<Self> {
        Ok(Self {
            ordering: Ordering::default(),
            is_plain: false,
            nodes: None,
            room: Storage::new(megabytes)?,
            habits: bytemuck::zeroed_vec(1),
        })
    }

    /// Changes how many threads search. On one, an answer is always the same in every detail.
    pub fn set_threads(&mut self, threads: usize) {
        self.habits = bytemuck::zeroed_vec(threads.max(1));
    }

    /// Forgets everything, and starts a session that may take so much time.
    pub fn start<'a>(&'a mut self, time: Option<Duration>, signals: &'a Signals) -> Session<'a> {
        bytemuck::fill_zeroes(&mut self.habits);
        let table = self.room.table();
        let mut session = Session {
            whole: table,
            table,
            habits: &mut self.habits,
            ordering: self.ordering,
            is_plain: self.is_plain,
            budget: Budget { deadline: None, most_nodes: self.nodes.unwrap_or(u64::MAX), nodes: 0.into(), signals },
        };
        session.allow(time);
        session
    }
}

impl Session<'_> {
    fn nodes(&self) -> u64 {
        self.budget.nodes.load(Relaxed)
    }

    /// Gives it so much time from now on.
    pub fn allow(&mut self, time: Option<Duration>) {
        self.budget.deadline = time.and_then(|time| Instant::now().checked_add(time));
    }

    /// Works on one thread. Unless it `may_stop`, it ignores every limit and its nodes do not count.
    fn with_prover<T>(&mut self, may_stop: bool, work: impl FnOnce(&mut Prover<'_>) -> T) -> T {
        let (budget, habits) = (&self.budget, &mut self.habits[0]);
        let (should_stop, ordering) =
            (|nodes| may_stop && budget.is_spent(nodes), if may_stop { self.ordering } else { Ordering::default() });
        let mut prover = Prover::new(self.table, &[], ordering, habits, &should_stop);
        let result = work(&mut prover);
        prover.poll();
        result
    }

    /// Proves a mate or that there is none, or says what is proven when it is stopped.
    pub fn solve(&mut self, problem: &Problem<'_>) -> Answer {
        with_stack(problem.within.map_or(MAX_MATE, i32::unsigned_abs), || self.solve_here(problem))
    }

    fn solve_here(&mut self, problem: &Problem<'_>) -> Answer {
        let Problem { position, within, first, moves } = *problem;
        // The defender's turn is searched as if it followed a first move.
        let is_defending = within.is_some_and(|within| within < 0);
        let (view, lead, longest) = (View(position.turn() ^ is_defending), u8::from(is_defending), MAX_MATE as u8);
        let (state, within) =
            (State::of(position, view), within.map(|within| within.unsigned_abs().min(MAX_MATE) as u8 + lead));
        if self.nodes() == 0 || within.is_none() {
            self.table = self.whole.for_length(within.unwrap_or(longest));
        }
        let mut candidates = match () {
            _ if position.has_insufficient_material(view.0) => Vec::new(),
            _ if is_defending => vec![Candidate::new(PackedMove::default(), state, 0)],
            _ => self.candidates(&state, within.unwrap_or(3)),
        };
        candidates.retain(|candidate| moves.is_empty() || moves.iter().any(|&mv| pack(mv, view) == candidate.mv));
        let is_settled = self.settle(&candidates, within, first, longest);

        let (refuted, mut mate_in) =
            (root::refuted(&candidates).min(within.unwrap_or(longest)), root::shortest(&candidates));
        let most = if is_settled && within.is_none() { mate_in } else { Some(u8::MAX) };
        candidates.retain(|candidate| candidate.proven().is_some_and(|length| Some(length) <= most));
        candidates.sort_by_key(|candidate| (candidate.proven(), candidate.mv.0));
        let mut line = Vec::new();
        if let Some((key, length)) = candidates.first().zip(mate_in) {
            let (rest, found) =
                self.with_prover(false, |prover| prover.line(&key.after, length - 1, refuted + 1 == length));
            (line, mate_in) = ([key.mv].into_iter().skip(lead.into()).chain(rest).collect(), Some(found + 1));
        }
        let keys = candidates.iter().take(if first { 1 } else { usize::MAX });
        Answer {
            status: match mate_in {
                Some(_) if is_settled || first => Status::Mate,
                None if is_settled => Status::None,
                _ => Status::Unknown,
            },
            mate_in: mate_in.map(|length| if is_defending { 1 - i32::from(length) } else { length.into() }),
            refuted: refuted.saturating_sub(lead).into(),
            keys: keys.flat_map(|key| moves_of(position, view, &[key.mv])).collect(),
            line: moves_of(position, view, &line),
            nodes: self.nodes(),
        }
    }
}

/// Runs a search for a mate of this length on a stack that is deep enough, whatever the caller's thread has.
fn with_stack<T>(length: u32, search: impl FnOnce() -> T) -> T {
    stacker::maybe_grow((length.min(MAX_MATE) as usize + 4) * (root::STACK_BYTES >> 8), 2 * root::STACK_BYTES, search)
}

/// MoveList from a position on, as moves on the real board.
fn moves_of(position: &Chess, view: View, moves: &[PackedMove]) -> Vec<Move> {
    let mut position = position.clone();
    let play = |&mv: &PackedMove| {
        let found = position.legal_moves().into_iter().find(|&legal| pack(legal, view) == mv);
        found.inspect(|&found| position.play_unchecked(found))
    };
    moves.iter().map_while(play).collect()
}
