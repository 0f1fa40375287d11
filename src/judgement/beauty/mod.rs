//! How beautiful a mate or a combination is, by Margulies's eight principles. `docs/beauty.md` has each measure.

mod principles;
mod search;
mod themes;

use serde::Serialize;
use shakmaty::{Chess, Move, Position};

pub(crate) use self::{principles::Principles, search::ScoredLine};
pub use self::{search::LineFinder, themes::Theme};

/// A line's beauty.
///
/// ```
/// use degroot::{games, judgement::beauty::{Beauty, Theme}};
///
/// let game = &games::parse("[FEN \"5r1k/6pp/7N/3Q4/8/8/8/7K w - - 0 1\"] 1. Qg8+ Rxg8 2. Nf7#")?[0];
/// let beauty = Beauty::of(&game.start, &Vec::from_iter(game.moves.iter().copied().flatten()));
/// assert!(beauty.themes.contains(&Theme::Sacrifice) && beauty.themes.contains(&Theme::SmotheredMate));
/// # Ok::<(), degroot::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, schemars::JsonSchema)]
pub struct Beauty {
    /// The sum of the principles.
    pub beauty: f64,
    /// What each principle adds.
    pub principles: Principles,
    /// Its themes, each as often as it occurs.
    #[schemars(with = "Vec<String>")]
    pub themes: Vec<Theme>,
}

/// One of the attacker's moves, in its place.
struct Stroke {
    before: Chess,
    mv: Move,
    after: Chess,
    /// The defender's reply, if the line goes on.
    reply: Option<Move>,
}

impl Beauty {
    /// Judges legal moves from a position on, for the side that begins. They are taken to be sound.
    pub fn of(position: &Chess, line: &[Move]) -> Self {
        let (mut position, mut strokes) = (position.clone(), Vec::new());
        for turn in line.chunks(2) {
            let before = position.clone();
            position.play_unchecked(turn[0]);
            strokes.push(Stroke { before, mv: turn[0], after: position.clone(), reply: turn.get(1).copied() });
            turn.get(1).inspect(|&&reply| position.play_unchecked(reply));
        }
        let Some(last) = strokes.last() else { return Self::default() };
        let themes = themes::of(&strokes, last);
        let principles = Principles::of(&strokes, last, &themes);
        Self { beauty: principles.sum(), principles, themes }
    }
}
