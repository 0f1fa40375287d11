//! One thread's state while it searches.

use std::sync::{
    Mutex,
    atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
};

use arrayvec::ArrayVec;
use fearless_simd::Level;
use shakmaty::{Chess, Move, Position};
use web_time::{Duration, Instant};

use super::{
    Guidance, Tablebases,
    guidance::{Advice, AdviceCache},
    history::{History, Slots},
    table::Table,
    tablebases::Endings,
};
use crate::{
    Error,
    advisor::{Advisor, latest},
    games::PackedMove,
    games::{Game, Ply, play},
    memory::nnue::Evaluator,
    perception::is_fortress,
    perception::{Connectivity, Placed},
    search::{
        Effort, Evaluation, Limits, Repetitions,
        key::key,
        value::{INFINITE, MAX_PLY},
    },
};

/// The clock is read once in this many nodes.
const POLL_INTERVAL: u64 = 256;
/// Until a move has been found, limits are ignored for this many nodes.
const GRACE_NODES: u64 = 2000;
/// Caulfield's third of a pawn.
const BONUS: i32 = 33;

/// What all threads of a search see.
pub(super) struct Shared<'a> {
    pub table: Table<'a>,
    pub tablebases: &'a Tablebases,
    pub endings: Endings,
    pub guidance: Guidance,
    pub is_selective: bool,
    pub connectivity: u32,
    pub advisor: Option<&'a dyn Advisor>,
    pub limits: &'a Limits,
    pub began: Instant,
    pub longest: Option<Duration>,
    pub game: &'a Game,
    pub earlier: Repetitions,
    pub counters: Counters,
    /// Why the advisor failed, if it has.
    pub failure: Mutex<Option<Error>>,
}

#[derive(Default)]
pub(super) struct Counters {
    helpers_nodes: AtomicU64,
    pub tablebase_hits: AtomicU64,
    finished: AtomicBool,
}

impl Shared<'_> {
    pub fn finish(&self) {
        self.counters.finished.store(true, Relaxed);
    }
}

/// What a thread keeps from one search to the next.
pub(super) struct ThreadData {
    pub history: Box<History>,
    pub evaluator: Evaluator,
    advice_cache: AdviceCache,
}

impl ThreadData {
    pub fn new(evaluation: &Evaluation) -> Self {
        Self {
            history: bytemuck::zeroed_box(),
            evaluator: Evaluator::new(evaluation),
            advice_cache: AdviceCache::default(),
        }
    }

    pub fn clear(&mut self) {
        bytemuck::write_zeroes(&mut *self.history);
        self.advice_cache.clear();
    }
}

/// What is known at one ply of the line being searched.
#[derive(Clone, Default)]
pub(super) struct Frame {
    /// The static value, or `-INFINITE` in check.
    pub static_eval: i32,
    /// The move that led here, unless it was a pass.
    pub arrival: Option<Placed>,
    /// Where its history is kept, if it is quiet.
    pub quiet: Option<Slots>,
    /// How many plies that move was reduced by.
    pub reduction: i32,
    /// How many positions at this ply have been refuted since the search entered their grandparent.
    pub cutoffs: u32,
    /// Whether the advisor suggested that move.
    pub suggested: bool,
    pub killer: PackedMove,
    /// The best line from here.
    pub line: ArrayVec<Move, MAX_PLY>,
}

pub(super) struct Worker<'a> {
    pub shared: &'a Shared<'a>,
    pub memory: &'a mut ThreadData,
    pub is_main: bool,
    /// The search is compiled for each level of vector instructions, since bit counts and scans come with them.
    pub level: Level,
    pub frames: Vec<Frame>,
    /// The key of every position that could be repeated, through the game and then along the line.
    keys: Vec<u64>,
    recent: Vec<Ply>,
    pub nodes: u64,
    next_poll: u64,
    pub seldepth: usize,
    pub stopped: bool,
    pub root: Root,
}

/// The search of the first position.
#[derive(Default)]
pub(super) struct Root {
    pub depth: i32,
    pub moves: Vec<Move>,
    /// The move to try first.
    pub tt_move: PackedMove,
    /// The last line that was better than expected, with its value. It stands even if the search is stopped.
    pub best: Option<(i32, Vec<Move>)>,
    /// How many nodes the first move took.
    pub first_nodes: u64,
}

impl<'a> Worker<'a> {
    pub fn new(shared: &'a Shared<'a>, memory: &'a mut ThreadData, is_main: bool) -> Self {
        Self {
            shared,
            memory,
            is_main,
            level: crate::nn::level(),
            frames: vec![Frame { static_eval: -INFINITE, ..Frame::default() }; MAX_PLY + 3],
            keys: shared.earlier.0.clone(),
            recent: latest(&shared.game.moves).to_vec(),
            nodes: 0,
            next_poll: 0,
            seldepth: 0,
            stopped: false,
            root: Root::default(),
        }
    }

    /// Makes a move at `ply`, and returns the position after it. [`Worker::leave`] takes it back.
    #[inline(always)]
    pub fn enter(&mut self, position: &Chess, mv: Ply, ply: usize, quiet: Option<Slots>, suggested: bool) -> Chess {
        let mut after = position.clone();
        play(&mut after, mv);
        let key = key(&after);
        self.shared.table.prefetch(key);
        self.keys.push(key);
        self.recent.push(mv);
        let frame = &mut self.frames[ply + 1];
        (frame.arrival, frame.suggested) = (mv.map(|mv| Placed::moved(position.turn(), mv)), suggested);
        (frame.quiet, frame.reduction) = (quiet, 0);
        self.seldepth = self.seldepth.max(ply + 1);
        self.nodes += 1;
        if self.nodes >= self.next_poll {
            self.poll();
        }
        after
    }

    #[inline(always)]
    pub fn leave(&mut self) {
        self.keys.pop();
        self.recent.pop();
    }

    #[inline(always)]
    pub fn key(&self) -> u64 {
        self.keys[self.keys.len() - 1]
    }

    /// The rows of the continuation history.
    #[inline(always)]
    pub fn rows(&self, ply: usize) -> [u16; 3] {
        let row = |back| self.frames[ply.saturating_sub(back)].arrival.map_or(Placed::COUNT, Placed::index) as u16;
        [row(0), row(1), row(3)]
    }

    /// Whether the rules, a fortress, or a repetition that the search itself could repeat, draw the position.
    #[inline(always)]
    pub fn is_drawn(&self, position: &Chess, ply: usize) -> bool {
        let reversible = position.halfmoves() as usize;
        if reversible >= 100 {
            return !position.is_checkmate();
        }
        let (mut repeats, latest) = (0, self.keys.len() - 1);
        for moves in 2..reversible.min(latest) / 2 + 1 {
            if self.keys[latest - 2 * moves] == self.keys[latest] {
                repeats += if 2 * moves < ply { 2 } else { 1 };
            }
        }
        let board = position.board();
        repeats >= 2
            || board.rooks_and_queens().is_empty()
                && (board.pawns().is_empty() && position.is_insufficient_material() || is_fortress(board))
    }

    /// The value by a table, of a position that a capture or a pawn's move has just reached.
    #[inline(always)]
    pub fn probe(&self, position: &Chess, ply: usize) -> Option<i32> {
        if ply == 0 || position.halfmoves() > 0 {
            return None;
        }
        let value = self.shared.endings.probe(position, ply).or_else(|| self.shared.tablebases.probe(position, ply))?;
        self.shared.counters.tablebase_hits.fetch_add(1, Relaxed);
        Some(value)
    }

    /// The static value. It fades as the fifty moves run out, so that the stronger side makes progress.
    #[inline(always)]
    pub fn evaluate(&mut self, position: &Chess, ply: usize) -> i32 {
        let mut value = self.memory.evaluator.evaluate(position.board(), position.turn());
        if let weight @ 1.. = self.shared.connectivity {
            value += (Connectivity::lead(position.board(), position.turn()) * f64::from(weight) / 1000.0) as i32;
        }
        let fading = if value.abs() < 2000 { position.halfmoves().min(100) as i32 } else { 0 };
        // A known draw needs no correction.
        let correction = if value == 0 { 0 } else { self.memory.history.correction(position, self.rows(ply)) };
        value * (256 - fading) / 256 + correction - BONUS * i32::from(self.frames[ply].suggested)
    }

    /// The advisor's view of the legal moves.
    pub fn advice(&mut self, position: &Chess) -> Option<Advice> {
        let (advisor, key) = (self.shared.advisor?, self.key());
        self.memory.advice_cache.recall(key).or_else(|| {
            // Some advisors take as long as thousands of nodes.
            self.poll();
            self.memory.advice_cache.ask(advisor, position, &self.recent, key).unwrap_or_else(|error| {
                self.stopped = true;
                if let Ok(mut failure) = self.shared.failure.lock() {
                    *failure = Some(error);
                }
                None
            })
        })
    }

    /// Puts a move before the line that was found after it.
    pub fn extend_line(&mut self, ply: usize, mv: Move) {
        let [here, next, ..] = &mut self.frames[ply..] else { return };
        here.line.clear();
        here.line.extend([mv].into_iter().chain(next.line.iter().copied()).take(MAX_PLY));
    }

    fn all_nodes(&self) -> u64 {
        self.nodes + self.shared.counters.helpers_nodes.load(Relaxed)
    }

    #[cold]
    fn poll(&mut self) {
        let Shared { limits, counters, began, longest, .. } = self.shared;
        if self.nodes >= self.next_poll {
            if !self.is_main {
                counters.helpers_nodes.fetch_add(POLL_INTERVAL, Relaxed);
            }
            let left = limits.nodes.map_or(u64::MAX, |most| most.saturating_sub(self.all_nodes()));
            self.next_poll = self.nodes + if self.is_main { left.clamp(1, POLL_INTERVAL) } else { POLL_INTERVAL };
        }
        let is_spent = || {
            limits.signals.is_stopped()
                || limits.nodes.is_some_and(|most| self.all_nodes() >= most)
                || !limits.signals.is_pondering() && longest.is_some_and(|longest| began.elapsed() >= longest)
        };
        let has_move = self.root.depth > 1 || self.nodes > GRACE_NODES;
        self.stopped |= if self.is_main { has_move && is_spent() } else { counters.finished.load(Relaxed) };
    }

    pub fn effort(&self) -> Effort {
        Effort {
            nodes: self.all_nodes(),
            time: self.shared.began.elapsed(),
            seldepth: self.seldepth as u32,
            hashfull: self.shared.table.usage(),
            tablebase_hits: self.shared.counters.tablebase_hits.load(Relaxed),
        }
    }
}
