//! Turning one game's tokens into a [`Game`], checking every move.

use std::ops::Range;

use shakmaty::{Chess, Position};

use super::{
    MAX_NESTING,
    lexer::{Lexer, Token},
    movetext::Reading,
    standard_result, symbols,
};
use crate::games::{
    Annotation, Fault, Game, Note, Ply, excerpt,
    notation::{Dialect, Misread, looks_like_move},
    play,
};

/// One game gets no more warnings than this.
const MAX_WARNINGS: usize = 20;
const NOT_CLOSED: &str = "a comment is not closed";

/// A line of play: where it stands, and where it stood before its last move, from which a variation branches.
#[derive(Default)]
struct Line {
    position: Chess,
    previous: Option<Chess>,
    /// For a variation, the place of its [`Note::Open`] among the annotations.
    opening: usize,
}

/// The rest of a variation after a fault, which is kept as a comment.
struct Spoilt {
    /// Where that text starts.
    from: usize,
    /// How many parentheses have been opened in it, and not closed.
    depth: usize,
}

pub(super) struct Builder<'a> {
    pub game: Game,
    warnings: Vec<Fault>,
    text: &'a [u8],
    first_offset: Option<usize>,
    dialect: Dialect,
    line: Line,
    /// The lines that the open variations interrupt.
    outer: Vec<Line>,
    /// Copying a position for every move is slow, so the main line is only followed from its first variation on.
    tracks_previous: bool,
    spoilt: Option<Spoilt>,
    /// Where the last move number stands.
    number: Range<usize>,
    /// How far the main line's written numbers are from its true ones. Set-up positions often disagree with theirs.
    number_shift: Option<u32>,
    /// A fault that may have hidden moves or invented some. The next move number shows whether it did.
    doubt: Option<&'static str>,
    /// A comment that seems to go on with the game, and how many plies precede it. It is harmless if more follow.
    hiding: Option<(usize, Fault)>,
}

impl Note {
    pub(super) fn comment(text: &[u8]) -> Self {
        let text = str::from_utf8(text.trim_ascii()).unwrap_or_default();
        Self::Comment(if text.contains('\r') { text.replace('\r', "") } else { text.to_owned() })
    }
}

impl<'a> Builder<'a> {
    /// Goes on from a game that has no move yet, whose movetext is somewhere in `text`.
    pub fn new(game: Game, dialect: Dialect, text: &'a [u8]) -> Self {
        Self {
            line: Line { position: game.start.clone(), ..Line::default() },
            game,
            warnings: Vec::new(),
            text,
            first_offset: None,
            dialect,
            outer: Vec::new(),
            tracks_previous: false,
            spoilt: None,
            number: 0..0,
            number_shift: None,
            doubt: None,
            hiding: None,
        }
    }

    pub fn position(&self) -> &Chess {
        &self.line.position
    }

    /// Where the first token stands.
    pub fn first_offset(&self) -> usize {
        self.first_offset.unwrap_or_default()
    }

    pub fn warn(&mut self, offset: usize, reason: impl Into<String>) {
        if self.warnings.len() < MAX_WARNINGS {
            self.warnings.push(Fault { offset, reason: reason.into() });
        }
    }

    pub fn note(&mut self, note: Note) {
        self.game.annotations.push(Annotation { after: self.game.moves.len(), note });
    }

    /// Takes the token that stands at `place`. An error costs the game.
    #[inline(always)]
    pub fn take(&mut self, token: Token<'_>, place: Range<usize>) -> Result<(), String> {
        self.first_offset.get_or_insert(place.start);
        if self.spoilt.is_some() {
            self.pass_over(token, place.start);
            return Ok(());
        }
        let outcome = match token {
            Token::Word(word) => match self.dialect.read(word, &self.line.position) {
                Ok(ply) => {
                    self.play(ply);
                    return Ok(());
                }
                Err(misread) => self.unusual_word(word, place.start, misread),
            },
            Token::Number(number) => self.check_number(number, place.clone()),
            _ => self.annotation(token, place.start),
        };
        outcome.or_else(|reason| self.spoil(reason, place))
    }

    #[inline(always)]
    fn play(&mut self, ply: Ply) {
        if self.tracks_previous {
            self.line.previous = Some(self.line.position.clone());
        }
        play(&mut self.line.position, ply);
        if self.outer.is_empty() { self.game.moves.push(ply) } else { self.note(Note::Move(ply)) }
    }

    #[inline(always)]
    fn check_number(&mut self, number: u32, place: Range<usize>) -> Result<(), String> {
        let shift = number.wrapping_sub(self.line.position.fullmoves().get());
        self.number = place;
        if self.outer.is_empty() {
            let jumps = self.number_shift.replace(shift).is_some_and(|earlier| earlier != shift);
            return self
                .doubt
                .take()
                .filter(|_| jumps)
                .map_or(Ok(()), |doubt| Err(format!("{doubt}, and the moves after it are out of step")));
        }
        let is_blacks = || {
            [&b"..."[..], b". ...", "…".as_bytes()].iter().any(|dots| self.text[self.number.end..].starts_with(dots))
        };
        let is_next_ply = match self.number_shift.map(|usual| shift.wrapping_sub(usual)) {
            Some(0) => self.line.position.turn().is_white() && is_blacks(),
            Some(1) => self.line.position.turn().is_black() && !is_blacks(),
            _ => false,
        };
        if is_next_ply && self.line.previous.is_none() {
            Err("a variation goes on from the move that it should replace".into())
        } else {
            Ok(())
        }
    }

    fn annotation(&mut self, token: Token<'_>, offset: usize) -> Result<(), String> {
        match token {
            Token::Comment(text) => self.note(Note::comment(text)),
            Token::LineComment(text) => self.suspect_comment(text, offset, "the moves after a \";\" are a comment"),
            Token::DoubtfulComment(text) => {
                self.raise_doubt(NOT_CLOSED);
                self.suspect_comment(text, offset, "a comment that holds a \"{\" may hide the last moves");
            }
            Token::UnclosedComment(text) if self.hides_moves(text) => return Err(NOT_CLOSED.into()),
            Token::UnclosedComment(text) => {
                self.warn(offset, NOT_CLOSED);
                self.note(Note::comment(text));
            }
            Token::StrayBrace => self.raise_doubt("a \"}\" closes no comment"),
            Token::Open => return self.open(),
            Token::Close if self.outer.is_empty() => self.raise_doubt("a \")\" closes no variation"),
            Token::Close => self.close(),
            Token::Nag(nag) => self.note(Note::Nag(nag)),
            Token::Word(_) | Token::Number(_) | Token::Tag { .. } => {}
        }
        Ok(())
    }

    fn raise_doubt(&mut self, reason: &'static str) {
        if self.outer.is_empty() {
            self.doubt = Some(reason);
        }
    }

    fn suspect_comment(&mut self, text: &[u8], offset: usize, reason: &str) {
        if self.outer.is_empty() && self.hides_moves(text) {
            self.hiding = Some((self.game.moves.len(), Fault { offset, reason: reason.into() }));
        }
        self.note(Note::comment(text));
    }

    /// Whether some text has White's next move of the main line, with its number.
    fn hides_moves(&self, text: &[u8]) -> bool {
        let position = &self.outer.first().unwrap_or(&self.line).position;
        let next = position.fullmoves().get().wrapping_add(position.turn().fold_wb(0, 1));
        let next = Token::Number(next.wrapping_add(self.number_shift.unwrap_or(0)));
        // Braces are left out, since a lexer would take whatever follows one for a comment.
        text.split(|byte| b"{};".contains(byte)).any(|part| {
            let (mut lexer, mut previous) = (Lexer::new(part), None);
            std::iter::from_fn(|| lexer.next()).any(|token| {
                previous.replace(token) == Some(next) && matches!(token, Token::Word(word) if looks_like_move(word))
            })
        })
    }

    #[cold]
    fn unusual_word(&mut self, word: &[u8], offset: usize, misread: Misread) -> Result<(), String> {
        let plain = symbols::respell(word);
        let plain = &plain[..plain.len() - plain.iter().rev().take_while(|&&byte| byte == b'.').count()];
        if let Some(nag) = symbols::glyph(plain) {
            self.note(Note::Nag(nag));
            return Ok(());
        }
        if symbols::is_redundant(plain) {
            return Ok(());
        }
        let position = &self.line.position;
        let read = match (self.dialect.read(plain, position), symbols::split_glyph(plain)) {
            (Err(Misread::Unreadable), Some((bare, nag))) => {
                self.dialect.read(bare, position).map(|ply| (ply, Some(nag))).map_err(|_| misread)
            }
            (ply, _) => ply.map(|ply| (ply, None)),
        };
        let text = str::from_utf8(word).unwrap_or_default();
        let is_prose =
            || text.chars().count() >= 4 && text.trim_end_matches(['.', ':']).chars().skip(1).all(char::is_lowercase);
        match read {
            Ok((ply, nag)) => {
                self.play(ply);
                nag.into_iter().for_each(|nag| self.note(Note::Nag(nag)));
            }
            // Neither a sign that has no glyph nor a word such as "resigns" can be a move.
            Err(Misread::Unreadable)
                if !text.contains(char::is_alphanumeric)
                    || text.starts_with('$')
                    || self.outer.is_empty() && is_prose() =>
            {
                if is_prose() {
                    self.warn(offset, format!("{} stands among the moves", excerpt(word)));
                }
                self.raise_doubt("a word is not a move");
                self.note(Note::comment(word));
            }
            Err(misread) => return Err(misread.describe(word, position)),
        }
        Ok(())
    }

    fn open(&mut self) -> Result<(), String> {
        if !self.tracks_previous {
            self.tracks_previous = true;
            if let Some(last) = self.game.moves.pop() {
                self.line.previous = Some(self.game.end());
                self.game.moves.push(last);
            }
        }
        let (branch, opening) = (self.line.previous.clone(), self.game.annotations.len());
        let line = Line { position: branch.clone().unwrap_or_default(), previous: None, opening };
        self.outer.push(std::mem::replace(&mut self.line, line));
        self.note(Note::Open);
        match branch {
            _ if self.outer.len() > MAX_NESTING => {
                Err(format!("variations nest deeper than the limit of {MAX_NESTING}"))
            }
            None => Err("a variation has no move before it to replace".into()),
            Some(_) => Ok(()),
        }
    }

    /// Ends a variation. One without a move leaves only its comments.
    fn close(&mut self) {
        if self.line.previous.is_some() {
            self.note(Note::Close);
        } else {
            let inner = self.game.annotations.split_off(self.line.opening);
            self.game.annotations.extend(inner.into_iter().filter(|inner| matches!(inner.note, Note::Comment(_))));
        }
        self.line = self.outer.pop().unwrap_or_default();
    }

    /// A fault at `place` costs the rest of its variation, or in the main line the game.
    #[cold]
    fn spoil(&mut self, reason: String, place: Range<usize>) -> Result<(), String> {
        if self.outer.is_empty() || reason == NOT_CLOSED {
            return Err(reason);
        }
        let gap = self.text.get(self.number.end..place.start);
        let from = match self.text[place.start] {
            b'(' => place.end,
            _ if gap.is_some_and(|gap| gap.iter().all(|byte| b". \n".contains(byte))) => self.number.start,
            _ => place.start,
        };
        self.warn(place.start, format!("{reason}; the rest of the variation is kept as a comment"));
        self.spoilt = Some(Spoilt { from, depth: 0 });
        Ok(())
    }

    #[cold]
    fn pass_over(&mut self, token: Token<'_>, offset: usize) {
        match (token, &mut self.spoilt) {
            (Token::Close, Some(Spoilt { from, depth: 0 })) => {
                let rest = Note::comment(&self.text[*from..offset]);
                self.spoilt = None;
                self.note(rest);
                self.close();
            }
            (Token::Close, Some(spoilt)) => spoilt.depth -= 1,
            (Token::Open, Some(spoilt)) => spoilt.depth += 1,
            _ => {}
        }
    }

    /// `last` is from the start of the last token to the end of the movetext.
    pub fn finish(mut self, result: Option<&str>, last: Range<usize>) -> Result<Reading, Fault> {
        if !self.outer.is_empty() {
            let reason = "a variation is not closed";
            if let Some(Spoilt { from, .. }) = self.spoilt {
                if self.hides_moves(&self.text[from..last.end]) {
                    return Err(Fault { offset: from, reason: reason.into() });
                }
                self.note(Note::comment(&self.text[from..last.end]));
            }
            self.warn(last.start, format!("{reason}, so the main line ends where it starts"));
            (0..self.outer.len()).for_each(|_| self.close());
        }
        if let Some((_, fault)) = self.hiding.take().filter(|(plies, _)| *plies == self.game.moves.len()) {
            self.warn(fault.offset, fault.reason);
        }
        self.settle_result(result, last.start);
        Ok(Reading { game: self.game, warnings: self.warnings })
    }

    /// The board outranks the Result tag, and that the end of the movetext, as far as each is known.
    fn settle_result(&mut self, written: Option<&str>, offset: usize) {
        let tag = self.game.tags.get("Result").and_then(|tag| standard_result(tag.trim()));
        let [tag, written] = [tag, written].map(|result| result.filter(|&result| result != "*"));
        let Some(mut result) = tag.or(written) else { return };
        let position = &self.line.position;
        let by_rule = match () {
            _ if position.is_check() => {
                position.is_checkmate().then(|| (position.turn().fold_wb("0-1", "1-0"), "checkmate"))
            }
            _ => (result != "1/2-1/2" && position.is_stalemate()).then_some(("1/2-1/2", "stalemate")),
        };
        if let Some((truth, rule)) = by_rule.filter(|&(truth, _)| truth != result) {
            self.warn(offset, format!("the result {result} is taken as {truth}, since the game ends in {rule}"));
            result = truth;
        } else if let Some(other) = written.filter(|&other| other != result) {
            self.warn(offset, format!("the moves end with {other}, and the Result tag's {result} is taken"));
        }
        if tag != Some(result) {
            self.game.tags.set("Result", result);
        }
    }
}
