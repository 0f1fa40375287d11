//! A game's tags and first position in the compact form that a library keeps.

use shakmaty::{CastlingMode, Chess, Position};

use super::{Game, Tags, fen, position::parse_lenient};
use crate::Result;

impl Game {
    /// Whether it starts anywhere but in the usual position of standard chess.
    pub(crate) fn is_set_up(&self) -> bool {
        self.start != Chess::new()
            || self.start.castles().mode() == CastlingMode::Chess960
            || self.start.fullmoves().get() > 1
    }

    /// A line for the first position, empty if that is the usual one, and then a line a tag.
    pub(crate) fn heading(&self) -> String {
        let variant = if self.start.castles().mode() == CastlingMode::Chess960 { "960:" } else { "" };
        let start = if self.is_set_up() { fen(&self.start) } else { String::new() };
        format!("{variant}{start}\n{}", self.tags.lines)
    }

    /// The game that has this [heading](Game::heading) and no move.
    pub(crate) fn from_heading(heading: &str) -> Result<Self> {
        let (start, tags) = heading.split_once('\n').unwrap_or((heading, ""));
        let start = match start {
            "" => Chess::new(),
            _ => parse_lenient(start.trim_start_matches("960:"), start.starts_with("960:"))?,
        };
        Ok(Self { tags: Tags { lines: tags.into() }, start, ..Self::default() })
    }
}
