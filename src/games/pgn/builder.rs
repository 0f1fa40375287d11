//! Turning one game's tokens into a [`Game`], checking every move.

use shakmaty::{CastlingMode, Chess, FromSetup, Setup};

use super::{
    MAX_NESTING,
    lexer::{Lexer, Token},
    symbols,
};
use crate::games::{
    Annotation, Game, Note, Ply, excerpt,
    notation::{Dialect, Misread},
    play,
    position::parse_lenient,
    text::{decode, encoding_of},
};

/// A line of play: where it stands, and where it stood before its last move, from which a variation branches.
#[derive(Default)]
struct Line {
    position: Chess,
    previous: Option<Chess>,
}

pub(super) struct Builder {
    pub game: Game,
    dialect: Dialect,
    line: Line,
    /// The lines that the open variations interrupt.
    outer: Vec<Line>,
    /// Copying a position for every move is slow, so the main line is only followed from its first variation on.
    tracks_previous: bool,
}

impl Builder {
    /// Starts a game from its tags, which are lines of a name, a space and a value.
    pub(super) fn new(tags: &[u8], sets_up: bool, dialect: Dialect) -> Result<Self, String> {
        let mut game = Game { moves: Vec::with_capacity(128), ..Game::default() };
        game.tags.lines = encoding_of(tags).decode_without_bom_handling(tags).0.into_owned();
        if sets_up {
            game.start = start_position(&game)?;
        }
        let line = Line { position: game.start.clone(), previous: None };
        Ok(Self { game, dialect, line, outer: Vec::new(), tracks_previous: false })
    }

    #[inline(always)]
    pub(super) fn word(&mut self, word: &[u8]) -> Result<(), String> {
        match self.dialect.read(word, &self.line.position) {
            Ok(ply) => {
                self.play(ply);
                Ok(())
            }
            Err(misread) => self.unusual_word(word, misread),
        }
    }

    #[inline(always)]
    fn play(&mut self, ply: Ply) {
        if self.tracks_previous {
            self.line.previous = Some(self.line.position.clone());
        }
        play(&mut self.line.position, ply);
        if self.outer.is_empty() { self.game.moves.push(ply) } else { self.note(Note::Move(ply)) }
    }

    #[cold]
    fn unusual_word(&mut self, word: &[u8], misread: Misread) -> Result<(), String> {
        let plain = symbols::respell(word);
        if let Some(nag) = symbols::glyph(&plain) {
            self.note(Note::Nag(nag));
            return Ok(());
        }
        if symbols::is_redundant(&plain) {
            return Ok(());
        }
        let position = &self.line.position;
        let plain = plain.strip_suffix(b".").unwrap_or(&plain);
        let (ply, nag) = match (self.dialect.read(plain, position), symbols::split_glyph(plain)) {
            (Ok(ply), _) => (ply, None),
            (Err(Misread::Unreadable), Some((bare, nag))) => {
                (self.dialect.read(bare, position).map_err(|_| misread.describe(word, position))?, Some(nag))
            }
            (Err(misread), _) => return Err(misread.describe(word, position)),
        };
        self.play(ply);
        nag.into_iter().for_each(|nag| self.note(Note::Nag(nag)));
        Ok(())
    }

    pub(super) fn note(&mut self, note: Note) {
        self.game.annotations.push(Annotation { after: self.game.moves.len(), note });
    }

    pub(super) fn comment(&mut self, text: &[u8]) {
        let text = decode(text.trim_ascii());
        self.note(Note::Comment(if text.contains('\r') { text.replace('\r', "") } else { text.into_owned() }));
    }

    /// Keeps a comment that holds a `{`, unless a move that could come next stands before that brace.
    pub(super) fn doubtful_comment(&mut self, text: &[u8]) -> Result<(), String> {
        let mut lexer = Lexer::new(text.split(|&byte| byte == b'{').next().unwrap_or_default());
        while let Some(token) = lexer.next() {
            if matches!(token, Token::Word(word) if self.dialect.read(word, &self.line.position).is_ok()) {
                return Err("a comment is not closed before the next one opens".into());
            }
        }
        self.comment(text);
        Ok(())
    }

    pub(super) fn open(&mut self) -> Result<(), String> {
        if self.outer.len() == MAX_NESTING {
            return Err(format!("variations nest deeper than the limit of {MAX_NESTING}"));
        }
        if !self.tracks_previous {
            self.tracks_previous = true;
            if let Some(last) = self.game.moves.pop() {
                self.line.previous = Some(self.game.end());
                self.game.moves.push(last);
            }
        }
        let position = self.line.previous.clone().ok_or("a variation has no move before it to replace")?;
        self.outer.push(std::mem::replace(&mut self.line, Line { position, previous: None }));
        self.note(Note::Open);
        Ok(())
    }

    pub(super) fn close(&mut self) -> Result<(), String> {
        self.line = self.outer.pop().ok_or("a \")\" closes no variation")?;
        self.note(Note::Close);
        Ok(())
    }

    pub(super) fn finish(mut self, result: Option<&str>) -> Result<Game, String> {
        if !self.outer.is_empty() {
            return Err("a variation is not closed".into());
        }
        if let Some(result) = result.filter(|&result| result != "*" && self.game.tags.get("Result").is_none()) {
            self.game.tags.push("Result", result);
        }
        Ok(self.game)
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
