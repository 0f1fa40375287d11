//! Writing a game back as standard PGN.

use std::fmt::{self, Write};

use shakmaty::{CastlingMode, Chess, Position};

use crate::games::{Game, Note, Ply, fen, notation::append_san, play, printable};

const LINE_WIDTH: usize = 79;

/// The game as PGN, with its tags, comments, glyphs and variations.
impl fmt::Display for Game {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let result = self.outcome().as_str();
        let mut missing = vec![("Result", result.to_owned())];
        if self.start.castles().mode() == CastlingMode::Chess960 {
            missing.push(("Variant", "Chess960".into()));
        }
        if self.start != Chess::new() {
            missing.extend([("SetUp", "1".into()), ("FEN", fen(&self.start))]);
        }
        missing.retain(|(name, _)| self.tags.get(name).is_none());
        for (name, value) in self.tags.iter().chain(missing.iter().map(|(name, value)| (*name, value.as_str()))) {
            writeln!(out, "[{name} \"{}\"]", printable(value).replace('\\', "\\\\").replace('"', "\\\""))?;
        }
        out.write_char('\n')?;

        let line = [self.start.clone(), self.start.clone()];
        let mut text = Movetext { out, column: 0, line, outer: Vec::new(), interrupted: true, spare: String::new() };
        let mut annotations = self.annotations.iter().peekable();
        for index in 0..=self.moves.len() {
            while let Some(annotation) = annotations.next_if(|annotation| annotation.after <= index) {
                text.note(&annotation.note)?;
            }
            self.moves.get(index).map_or(Ok(()), |&ply| text.play(ply))?;
        }
        text.word(result)?;
        out.write_char('\n')
    }
}

struct Movetext<'a, 'b> {
    out: &'a mut fmt::Formatter<'b>,
    column: usize,
    /// The positions before and after the last move.
    line: [Chess; 2],
    outer: Vec<[Chess; 2]>,
    /// Whether Black's next move needs its number.
    interrupted: bool,
    /// Room for a move with its number.
    spare: String,
}

impl Movetext<'_, '_> {
    fn word(&mut self, word: &str) -> fmt::Result {
        if self.column > 0 {
            let fits = self.column + 1 + word.len() <= LINE_WIDTH;
            self.out.write_char(if fits { ' ' } else { '\n' })?;
            self.column = if fits { self.column + 1 } else { 0 };
        }
        self.column += word.len();
        self.out.write_str(word)
    }

    fn play(&mut self, ply: Ply) -> fmt::Result {
        self.line[0] = self.line[1].clone();
        play(&mut self.line[1], ply);
        let ([before, after], mut word) = (&self.line, std::mem::take(&mut self.spare));
        word.clear();
        if std::mem::take(&mut self.interrupted) || before.turn().is_white() {
            write!(word, "{}", before.fullmoves())?;
            word += before.turn().fold_wb(". ", "... ");
        }
        match ply {
            Some(played) => append_san(&mut word, before, played, after),
            None => word += "--",
        }
        self.word(&word).map(|()| self.spare = word)
    }

    fn note(&mut self, note: &Note) -> fmt::Result {
        match note {
            Note::Move(ply) => return self.play(*ply),
            Note::Nag(nag) => return self.word(&format!("${nag}")),
            // On one line and without braces, no text can pass for moves or tags.
            Note::Comment(text) => {
                self.word(&format!("{{ {} }}", printable(text).replace('{', "(").replace('}', ")")))?
            }
            Note::Open => {
                self.outer.push(self.line.clone());
                self.line[1] = self.line[0].clone();
                self.word("(")?;
            }
            Note::Close => {
                self.line = self.outer.pop().unwrap_or_else(|| self.line.clone());
                self.word(")")?;
            }
        }
        self.interrupted = true;
        Ok(())
    }
}
