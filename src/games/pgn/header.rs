//! A game's tags, and the position that they set up.

use shakmaty::{CastlingMode, Chess, FromSetup, Setup};

use super::lexer::{Lexer, Token};
use crate::games::{Game, excerpt, position::parse_lenient};

/// More tags than this are not one game's, and checking them for repeats would be slow.
const MAX_TAGS: usize = 500;

#[derive(Default)]
pub(super) struct Header<'a> {
    /// A line a tag: its name, a space, its value.
    pub lines: Vec<u8>,
    names: Vec<&'a [u8]>,
    /// Where a `FEN` or `Variant` tag stands.
    pub set_up: Option<usize>,
}

impl<'a> Header<'a> {
    pub fn read(&mut self, lexer: &mut Lexer<'a>) {
        self.lines.clear();
        self.names.clear();
        self.set_up = None;
        let mut end = lexer.at;
        loop {
            match lexer.next() {
                Some(Token::Tag { name, value }) => {
                    // A name that comes again belongs to the next game: this one has tags and no moves.
                    let may_restart = name.eq_ignore_ascii_case(b"Event") || lexer.follows_blank_line(end);
                    if may_restart && self.names.contains(&name) || self.names.len() == MAX_TAGS {
                        break;
                    }
                    if name.eq_ignore_ascii_case(b"FEN") || name.eq_ignore_ascii_case(b"Variant") {
                        self.set_up = Some(lexer.start);
                    }
                    self.push(name, value);
                    end = lexer.at;
                }
                Some(Token::LineComment(_)) => {}
                _ => break,
            }
        }
        lexer.at = end;
    }

    /// The game before its first move.
    pub fn game(&self) -> Result<Game, String> {
        let mut game = Game { moves: Vec::with_capacity(128), ..Game::default() };
        game.tags.lines = str::from_utf8(&self.lines).unwrap_or_default().to_owned();
        if self.set_up.is_some() {
            game.start = start_position(&game)?;
        }
        Ok(game)
    }

    fn push(&mut self, name: &'a [u8], mut value: &[u8]) {
        self.names.push(name);
        self.lines.extend_from_slice(name);
        self.lines.push(b' ');
        while let Some(slash) = memchr::memchr(b'\\', value) {
            let escapes = matches!(value.get(slash + 1), Some(b'"' | b'\\'));
            self.lines.extend_from_slice(&value[..slash]);
            self.lines.push(value[slash + usize::from(escapes)]);
            value = &value[slash + 1 + usize::from(escapes)..];
        }
        self.lines.extend_from_slice(value);
        self.lines.push(b'\n');
    }
}

fn start_position(game: &Game) -> Result<Chess, String> {
    let variant = game.tags.get("Variant").unwrap_or_default();
    let name: String = variant.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect();
    let chess960 = match name.as_str() {
        "" | "standard" | "chess" | "normal" | "classical" | "fromposition" | "oddschess" => false,
        "chess960" | "960" | "fischerandom" | "fischerrandom" | "fischerrandomchess" | "frc" | "freestyle"
        | "wildfr" => true,
        _ => return Err(format!("unsupported variant {}", excerpt(variant))),
    };
    match game.tags.get("FEN").filter(|fen| !matches!(fen.trim(), "" | "?")) {
        Some(fen) => parse_lenient(fen, chess960).map_err(|error| error.to_string()),
        None => Chess::from_setup(Setup::default(), CastlingMode::from_chess960(chess960))
            .map_err(|error| error.to_string()),
    }
}
