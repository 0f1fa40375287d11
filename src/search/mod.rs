//! Looking ahead: our engine, the mate solver, and the client for other programs' engines.
//!
//! ```
//! use degroot::{games, search::{Engine, Limits, Searcher}};
//!
//! let game = games::parse_position("1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6")?;
//! let best = Engine::new().search(&game, &Limits::depth(4), &mut |_| ())?;
//! assert_eq!(games::san(&game.end(), best.moves[0]), "Qxf7#");
//! assert_eq!(best.value.mate(), Some(1));
//! # Ok::<(), degroot::Error>(())
//! ```

pub(crate) mod endings;
mod engine;
mod key;
mod limits;
pub mod mate;

mod outside;
mod searchers;

mod value;

use std::time::Duration;

use shakmaty::{Chess, Move, Position};

pub use self::{engine::Engine, limits::Limits, outside::EngineCommand, value::Value};
pub use self::{
    engine::{Guidance, Tablebases},
    limits::Signals,
};
pub(crate) use self::{
    key::{Repetitions, ending},
    limits::Clock,
    outside::OutsideEngine,
    searchers::{NODES_A_MILLISECOND, Searchers},
};
pub use crate::memory::nnue::Evaluation;
use crate::{Result, games::Game};

/// The play that a search expects, and what that is worth.
///
/// ```
/// # use degroot::{games, search::*};
/// let game = games::parse_position("f3 e5 g4")?;
/// let line = Engine::new().search(&game, &Limits::depth(2), &mut |_| ())?;
/// assert_eq!(games::san(&game.end(), line.moves[0]), "Qh4#");
/// # Ok::<(), degroot::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Line {
    /// The moves, each legal after the one before. None where the game is over.
    pub moves: Vec<Move>,
    /// Its worth to the side that moves first.
    pub value: Value,
    /// Its place among the lines of one depth, from 0.
    pub place: usize,
    /// How many plies were searched.
    pub depth: u32,
    /// What the search had spent when it found this.
    pub effort: Effort,
}

impl Line {
    /// The line of a position that has no legal move.
    fn at_end(position: &Chess) -> Self {
        Self { value: if position.is_check() { Value::from_mate(0) } else { Value::default() }, ..Self::default() }
    }
}

/// What a search has spent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effort {
    /// Positions visited.
    pub nodes: u64,
    /// Time taken.
    pub time: Duration,
    /// The length of the longest line looked at.
    pub seldepth: u32,
    /// How full the transposition table is, in thousandths.
    pub hashfull: u32,
    /// Positions found in tablebases.
    pub tablebase_hits: u64,
}

/// Something that chooses moves by looking ahead.
///
/// ```
/// # use degroot::{games, search::*};
/// let game = games::parse_position("f3 e5 g4")?;
/// let mut depths = Vec::new();
/// Engine::new().search(&game, &Limits::depth(2), &mut |line| depths.push(line.depth))?;
/// assert_eq!(depths[0], 1);
/// # Ok::<(), degroot::Error>(())
/// ```
pub trait Searcher: Send {
    /// What it calls itself.
    fn name(&self) -> String;

    /// Forgets earlier searches.
    ///
    /// # Errors
    ///
    /// If it is another program, and that fails.
    fn new_game(&mut self) -> Result<()>;

    /// Searches the end of `game` and returns the line that it chooses. `hear` is told each line as it is found.
    ///
    /// # Errors
    ///
    /// If it is another program, and that dies, hangs or names an illegal move.
    fn search(&mut self, game: &Game, limits: &Limits, hear: &mut dyn FnMut(&Line)) -> Result<Line>;
}
