//! The games that a pattern was found in.

use std::{io, ops::RangeInclusive};

use rayon::prelude::*;
use serde_json::{Value, json};
use shakmaty::{Chess, Color, Position};

use super::Show;
use crate::{
    Error, Result,
    games::{Game, excerpt, fen, numbered},
    memory::cases::{Cases, Match},
    render::{Diagram, thousands},
};

/// PGN is made for so many games at a time.
const TOGETHER: usize = 4096;
const DRAWN: usize = 12;

/// Reads a range with either end left open. A lone number is itself, or with `is_least` the range's lower end.
///
/// # Errors
///
/// If it is no range, or an empty one.
pub fn parse_range(text: &str, is_least: bool) -> Result<RangeInclusive<u16>> {
    let (low, high) = text.split_once('-').unwrap_or((text, if is_least { "" } else { text }));
    let end = |text: &str, open| if text.is_empty() { Some(open) } else { text.trim().parse().ok() };
    let range = end(low, 0).zip(end(high, u16::MAX)).map(|(low, high)| low..=high).filter(|range| !range.is_empty());
    range.ok_or_else(|| {
        Error::Invalid(format!("{} is not a number, or a range such as 1960-1969, 2000- or -1945", excerpt(text)))
    })
}

/// How many games match, and the first few.
pub struct Found {
    matches: usize,
    searched: u64,
    listed: Vec<(Value, Diagram)>,
}

impl Found {
    /// Lists the `top` first of some matches.
    ///
    /// # Errors
    ///
    /// If the library is damaged.
    pub fn new(library: &Cases, matches: &[Match], top: usize) -> Result<Self> {
        let list = |&Match { game: number, ply }: &Match| {
            let game = library.game(number)?;
            let moment = match ply.checked_sub(1) {
                Some(last) => format!("after {}", numbered(&game.first(last).end(), [game.moves[last]])),
                None => "from the start".into(),
            };
            let (position, caption) =
                (game.first(ply).end(), vec![format!("{}, {}: {moment}", game.title(), game.outcome())]);
            Ok((describe(&game, number, ply, &position), Diagram { caption, ..Diagram::new(position.board().clone()) }))
        };
        let listed = matches.par_iter().take(top).map(list).collect::<Result<_>>()?;
        Ok(Self { matches: matches.len(), searched: library.header().games, listed })
    }

    /// Writes the games of some matches as PGN, each with a comment where it first matched.
    ///
    /// # Errors
    ///
    /// If the library is damaged, or `write` fails.
    pub fn write_pgn(library: &Cases, matches: &[Match], mut write: impl FnMut(&[u8]) -> io::Result<()>) -> Result<()> {
        let pgn = |found: &Match| Ok(marked_pgn(library.game(found.game)?, found.ply, "first match".into()));
        matches
            .chunks(TOGETHER)
            .try_for_each(|some| Ok(write(some.par_iter().map(pgn).collect::<Result<String>>()?.as_bytes())?))
    }
}

impl Show for Found {
    fn json(&self) -> Value {
        json!({ "matches": self.matches, "games": Vec::from_iter(self.listed.iter().map(|(json, _)| json)) })
    }

    fn text(&self) -> String {
        let lines: String = self.listed.iter().map(|(_, diagram)| format!("{}\n", diagram.caption[0])).collect();
        let more = if self.listed.len() < self.matches { "; --top lists more, and --pgn prints them all" } else { "" };
        format!("{lines}{} of {} games match{more}.\n", thousands(self.matches as u64), thousands(self.searched))
    }

    fn svg(&self) -> Result<String> {
        Ok(Diagram::svg_sheet(&Vec::from_iter(self.listed.iter().take(DRAWN).map(|(_, diagram)| diagram.clone()))))
    }
}

/// A game's tags and one of its positions, as JSON.
pub(super) fn describe(game: &Game, number: usize, ply: usize, position: &Chess) -> Value {
    json!({
        "fen": fen(position),
        "white": game.player(Color::White).unwrap_or("?"),
        "black": game.player(Color::Black).unwrap_or("?"),
        "white_elo": game.rating(Color::White, None),
        "black_elo": game.rating(Color::Black, None),
        "event": game.tags.get("Event"),
        "date": game.tags.get("Date"),
        "result": game.outcome(),
        "game": number,
        "ply": ply,
        "move_number": position.fullmoves(),
    })
}

/// A game as PGN, with a comment after so many plies.
pub(super) fn marked_pgn(mut game: Game, ply: usize, comment: String) -> String {
    game.comment(ply, comment);
    format!("{game}\n")
}
