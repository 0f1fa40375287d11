//! Writing a game in PGN's export format.

use std::{
    borrow::Cow,
    fmt::{self, Write},
    ops::Range,
};

use shakmaty::{Chess, Position};

use crate::games::{Annotation, Game, Note, Ply, date, fen, notation::append_san, play, printable};

const LINE_WIDTH: usize = 79;
/// The standard allows no longer line, with its line end.
const LONGEST_LINE: usize = 253;
const ROSTER: [&str; 7] = ["Event", "Site", "Date", "Round", "White", "Black", "Result"];
/// A variation is compared with at most this many others for the same move.
const MAX_SIBLINGS: usize = 256;

/// The game as PGN, with its tags, comments, glyphs and variations.
impl fmt::Display for Game {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut overlong = Vec::new();
        for (name, value) in self.export_tags() {
            let room = LONGEST_LINE - name.len() - "[ \"\"]".len();
            let mut written = 0;
            let end = value.find(|c: char| {
                written += c.len_utf8() + usize::from(matches!(c, '"' | '\\'));
                written > room
            });
            let shown = &value[..end.unwrap_or(value.len())];
            if shown.contains(|c: char| c.is_control() || matches!(c, '"' | '\\')) {
                writeln!(out, "[{name} \"{}\"]", printable(shown).replace('\\', "\\\\").replace('"', "\\\""))?;
            } else {
                writeln!(out, "[{name} \"{shown}\"]")?;
            }
            overlong.extend(end.map(|_| Note::Comment(format!("{name}: {value}"))));
        }
        out.write_char('\n')?;

        let line = [self.start.clone(), self.start.clone()];
        let mut text = Movetext { out, column: 0, line, outer: Vec::new(), interrupted: true, spare: String::new() };
        overlong.iter().try_for_each(|note| text.note(note))?;
        let mut annotations = without_repeats(&self.annotations).peekable();
        for index in 0..=self.moves.len() {
            while let Some(annotation) = annotations.next_if(|annotation| annotation.after <= index) {
                text.note(&annotation.note)?;
            }
            self.moves.get(index).map_or(Ok(()), |&ply| text.play(ply))?;
        }
        text.word(self.outcome().as_str())?;
        out.write_char('\n')
    }
}

impl Game {
    /// The seven tag roster, and then the other tags by name, each once. Those that the moves settle are made anew.
    fn export_tags(&self) -> Vec<(Cow<'_, str>, Cow<'_, str>)> {
        let is_chess960 = self.start.castles().mode().is_chess960();
        let mut tags = Vec::from_iter(ROSTER.map(|name| {
            let value = self.tags.get(name).filter(|value| !value.trim().is_empty());
            let value = match name {
                "Result" => self.outcome().as_str().into(),
                "Date" => value.map_or("????.??.??".into(), date::standard),
                _ => value.unwrap_or("?").into(),
            };
            (Cow::from(name), value)
        }));
        if is_chess960 {
            tags.push(("Variant".into(), "Chess960".into()));
        }
        if self.is_set_up() || self.start.halfmoves() > 0 {
            tags.extend([("SetUp".into(), "1".into()), ("FEN".into(), fen(&self.start).into())]);
        }
        let is_legal = |c: char| c.is_ascii_alphanumeric() || c == '_';
        for (name, value) in self.tags.iter() {
            let name = name.trim_start_matches(|c: char| !c.is_ascii_alphanumeric());
            let name: Cow<'_, str> = if name.len() <= 64 && name.chars().all(is_legal) {
                name.into()
            } else {
                name.chars().map(|c| if is_legal(c) { c } else { '_' }).take(64).collect()
            };
            let is_it = |taken: &str| taken.eq_ignore_ascii_case(&name);
            if !tags.iter().any(|(taken, _)| is_it(taken)) && !["", "FEN", "SetUp"].into_iter().any(is_it) {
                tags.push((name, value.into()));
            }
        }
        tags[ROSTER.len()..].sort_by(|a, b| a.0.cmp(&b.0));
        tags
    }
}

/// The annotations, less each variation that equals an earlier one for the same move.
fn without_repeats(annotations: &[Annotation]) -> impl Iterator<Item = &Annotation> {
    let (mut is_repeat, mut outer) = (vec![false; annotations.len()], Vec::new());
    let mut siblings = Vec::<Range<usize>>::new();
    for (index, annotation) in annotations.iter().enumerate() {
        match annotation.note {
            Note::Open => outer.push((index, std::mem::take(&mut siblings))),
            Note::Move(_) => siblings.clear(),
            Note::Close => {
                let start;
                (start, siblings) = outer.pop().unwrap_or_default();
                siblings.retain(|earlier| annotations[earlier.start].after == annotation.after);
                if siblings.iter().any(|earlier| annotations[earlier.clone()] == annotations[start..index]) {
                    is_repeat[start..=index].fill(true);
                } else if siblings.len() < MAX_SIBLINGS {
                    siblings.push(start..index);
                }
            }
            _ => {}
        }
    }
    annotations.iter().zip(is_repeat).filter(|(_, is_repeat)| !is_repeat).map(|(annotation, _)| annotation)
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

    /// Writes a comment so that none of it can pass for moves or tags: without braces, and with no line that starts as
    /// a tag, an escape or a game does.
    fn comment(&mut self, text: &str) -> fmt::Result {
        let text = format!("{{ {} }}", printable(text).replace('{', "(").replace('}', ")"));
        let mut rest = &text[..];
        while !rest.is_empty() {
            // A command, such as a clock, stays on one line.
            let command =
                rest.strip_prefix("[%").and_then(|inner| inner.bytes().take(LINE_WIDTH).position(|byte| byte == b']'));
            let from = command.map_or(0, |end| end + 2);
            let room = &rest[..rest.floor_char_boundary(LONGEST_LINE - 1)];
            let (word, after) = rest.split_at(room[from..].find(' ').map_or(room.len(), |end| from + end));
            if self.column + 1 + word.len() > LINE_WIDTH && (word.starts_with(['[', '%']) || word.starts_with("1.")) {
                write!(self.out, "\n {word}")?;
                self.column = 1 + word.len();
            } else {
                self.word(word)?;
            }
            rest = after.trim_start_matches(' ');
        }
        Ok(())
    }

    fn note(&mut self, note: &Note) -> fmt::Result {
        match note {
            Note::Move(ply) => return self.play(*ply),
            Note::Nag(nag) => return self.word(&format!("${nag}")),
            Note::Comment(text) => self.comment(text)?,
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
