//! When a search ends.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use shakmaty::{ByColor, Color, Move};

/// A search ends at the first of these that it reaches. With none, it ends when it is told to.
///
/// ```
/// # use degroot::{games, search::*};
/// let game = games::parse_position("f3 e5 g4")?;
/// let only_this = Limits { moves: vec![games::parse_move("d5", &game.end())?], ..Limits::depth(3) };
/// assert_eq!(Engine::new().search(&game, &only_this, &mut |_| ())?.moves[0], only_this.moves[0]);
/// # Ok::<(), degroot::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Limits {
    /// Plies.
    pub depth: Option<u32>,
    /// Positions visited.
    pub nodes: Option<u64>,
    /// Time for this move.
    pub time: Option<Duration>,
    /// The game's clock, from which the time for this move is worked out.
    pub clock: Option<Clock>,
    /// A mate in this many moves or fewer.
    pub mate: Option<u32>,
    /// The only legal moves to consider, if there are any.
    pub moves: Vec<Move>,
    /// How many of the best moves get a line. At least one does.
    pub lines: usize,
    /// What another thread says meanwhile.
    pub signals: Arc<Signals>,
}

impl Limits {
    /// So many plies.
    pub fn depth(depth: u32) -> Self {
        Self { depth: Some(depth), ..Self::default() }
    }

    /// So many positions.
    pub fn nodes(nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..Self::default() }
    }

    /// So much time.
    pub fn time(time: Duration) -> Self {
        Self { time: Some(time), ..Self::default() }
    }

    /// Whether a search ends without being told to.
    pub fn is_finite(&self) -> bool {
        self.depth.is_some() || self.nodes.is_some() || self.mate.is_some() || self.longest(Color::White).is_some()
    }

    /// The most time that `mover` may take.
    pub fn longest(&self, mover: Color) -> Option<Duration> {
        self.clock.map(|clock| clock.shares(mover)[1]).into_iter().chain(self.time).min()
    }
}

/// Both players' time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clock {
    /// What each has left.
    pub left: ByColor<Duration>,
    /// What each gains with a move.
    pub increment: ByColor<Duration>,
    /// In how many moves more time comes, if it does.
    pub moves_to_go: Option<u32>,
    /// What each move loses on its way to the clock.
    pub overhead: Duration,
}

impl Clock {
    /// So much time for each player, and so much more with each move.
    pub fn new(time: Duration, increment: Duration) -> Self {
        Self { left: ByColor::new_with(|_| time), increment: ByColor::new_with(|_| increment), ..Self::default() }
    }

    /// The time that an ordinary move should take, and the most that any may.
    pub(crate) fn shares(&self, mover: Color) -> [Duration; 2] {
        let (left, increment) = (self.left[mover].saturating_sub(self.overhead), self.increment[mover]);
        let moves = self.moves_to_go.unwrap_or(u32::MAX).clamp(1, 26);
        // An increment that the overhead eats is no income, and without income the overhead must be saved up for.
        let usual =
            (left / moves + increment * 3 / 4).saturating_sub(self.overhead.min(left / (2 * moves) + increment / 2));
        let most = (usual * 4).min(if moves == 1 { left * 4 / 5 } else { left / 2 });
        [usual.min(most * 2 / 3), most]
    }
}

/// Messages to a search that is running.
#[derive(Debug, Default)]
pub struct Signals {
    stopped: Arc<AtomicBool>,
    pondering: AtomicBool,
}

impl Signals {
    /// Ends the search as soon as it can end.
    pub fn stop(&self) {
        self.stopped.store(true, Relaxed);
    }

    /// What [`Signals::stop`] sets, for a signal handler.
    #[cfg(feature = "cli")]
    pub(crate) fn flag(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.stopped)
    }

    /// Whether it has been told to end.
    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Relaxed)
    }

    /// For work whose unfinished result is of no use.
    ///
    /// # Errors
    ///
    /// If it has been told to end.
    pub fn check(&self) -> crate::Result<()> {
        if self.is_stopped() { Err(crate::Error::invalid("the search was stopped")) } else { Ok(()) }
    }

    /// While a search ponders on the opponent's time, time does not end it.
    pub fn set_pondering(&self, pondering: bool) {
        self.pondering.store(pondering, Relaxed);
    }

    /// Whether it is pondering.
    pub fn is_pondering(&self) -> bool {
        self.pondering.load(Relaxed)
    }
}
