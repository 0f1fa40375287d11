//! The ways in which CLAMP can score moves.

use super::Library;

/// What a matching chunk adds to a score.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Scoring {
    /// One, and a trace of its support: the count, with ties broken by support.
    #[default]
    Refined,
    /// One, as the thesis's text says.
    Count,
    /// The number of boards that it is on, as the thesis's tables show.
    Support,
}

/// Which collections score a move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Direction {
    /// Its arrival's.
    #[default]
    To,
    /// Its departure's, so all moves of one piece score alike.
    From,
    /// The product of the two, each as a share of the position's highest (section 8.2).
    Both,
    /// The best arrival that its piece has, so all moves of one piece score alike (section 8.1).
    Best,
}

/// How moves are scored.
///
/// ```
/// # use degroot::{advisor::*, games::{self, Reader, SAMPLE}, memory::clamp::*};
/// # let (clamp, _) = Clamp::learn(&Reader::new(&[SAMPLE], &()), Options::default())?;
/// let mut settings = Settings { rareness: true, ..Settings::default() };
/// settings.library.size = 4;
/// assert!(clamp.advisor(settings).is_ok());
/// # Ok::<(), degroot::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    /// Which chunks count.
    pub library: Library,
    /// What each adds.
    pub scoring: Scoring,
    /// Which collections are asked.
    pub direction: Direction,
    /// Whether an arrival's score is divided by its rareness, in millions of positions (section 7.3).
    pub rareness: bool,
    /// Whether the first library of the cascade that has an answer takes the place of `library`.
    pub cascade: bool,
}

impl Settings {
    /// The settings of the thesis's main results.
    pub const THESIS: Self = Self {
        library: Library::window(8, 4),
        scoring: Scoring::Support,
        direction: Direction::To,
        rareness: true,
        cascade: false,
    };
}
