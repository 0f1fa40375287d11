//! A review in words, and as notes in its game.

use std::ops::Range;

use shakmaty::{Color, Position};

use super::{Kind, Review, Reviewed, Severity, signature};
use crate::{
    games::{Annotation, Game, Note, numbered, san},
    search::Value,
};

/// How many plies of the best line follow a mistake.
const SHOWN_PLIES: usize = 6;
const NAME: &str = "degroot";
/// The tag that says whose the `[%eval]` commands are.
const EVALUATOR: &str = "Evaluator";

fn percent(probability: f64) -> String {
    if probability < 0.01 { "under 1%".into() } else { format!("{:.0}%", 100.0 * probability) }
}

impl Reviewed {
    /// The position's worth to White after it.
    pub(crate) fn for_white(&self) -> Value {
        self.position.turn().fold_wb(self.values[1], -self.values[1])
    }

    /// Its sign, as a numeric glyph and as text.
    pub(crate) fn glyph(&self) -> Option<(u8, &'static str)> {
        match self.severity {
            Some(Severity::Blunder) => Some((4, "??")),
            Some(Severity::Mistake) => Some((2, "?")),
            Some(Severity::Inaccuracy) => Some((6, "?!")),
            None => (self.kind == Some(Kind::Rare)).then_some((1, "!")),
        }
    }

    /// What there is to say of it, in sentences that start with its point. Of a dull move there is nothing.
    pub fn remark(&self) -> String {
        let (share, best) = (percent(self.played.probability), san(&self.position, self.best.mv));
        let is_sharp =
            self.point.ideas.first().is_some_and(|idea| idea.against && self.severity.is_some() || idea.is_decisive());
        let is_notable = is_sharp || self.glyph().is_some() || self.trap.is_some();
        let mut text = if is_notable { self.point.point.clone() } else { String::new() };
        match self.kind {
            Some(Kind::NaturalMistake) => text += &format!(" A natural mistake: {share} play it at this level."),
            Some(Kind::Oversight) => text += &format!(" An oversight: {share} play it at this level."),
            None if self.severity.is_some() && !text.contains(&best) => text += &format!(" {best} was better."),
            Some(Kind::Rare) => text += &format!(" Few find it: {share} at this level."),
            _ => {}
        }
        if let lead @ 100.. = self.stronger_rating - self.rating
            && self.is_mistake()
        {
            let lead = (lead + 5) / 10 * 10;
            text += &format!(" Of players {lead} points stronger, {} find {best}.", percent(self.for_stronger[1]));
        }
        if let Some((trap, after)) = self.trap.as_ref().zip(self.position.clone().play(self.played.mv).ok()) {
            let (reply, fate) =
                (numbered(&after, [Some(trap.reply)]), if trap.worked { ", and it worked" } else { "" });
            text += &format!(" A trap{fate}: {} go wrong here, as with {reply}.", percent(trap.probability));
        }
        text
    }
}

impl Review {
    /// The moves of one side.
    pub(crate) fn of_side(&self, color: Color) -> impl Iterator<Item = &Reviewed> + Clone {
        self.moves.iter().flatten().filter(move |reviewed| reviewed.position.turn() == color)
    }

    /// The game with all that it had but an earlier review, and with a sign, a value and a remark for each move, and
    /// the best line after a mistake. A sign, a value or a line of the game's own stays in place of ours.
    pub(crate) fn annotated(&self) -> Game {
        let mut game = Game { annotations: Vec::new(), ..self.game.clone() };
        let notes = others_notes(&self.game);
        let has_values = notes.iter().flatten().any(has_value);
        if game.tags.get("Annotator").is_none() {
            game.tags.push("Annotator", NAME);
        }
        if !has_values {
            game.tags.set(EVALUATOR, NAME);
        }
        for (after, mut notes) in notes.into_iter().enumerate() {
            if let Some(reviewed) = after.checked_sub(1).and_then(|ply| self.moves[ply].as_ref()) {
                annotate(reviewed, !has_values, &mut notes);
            }
            game.annotations.extend(notes.into_iter().map(|note| Annotation { after, note }));
        }
        game
    }
}

/// The notes after each number of plies, without those of an earlier review.
fn others_notes(game: &Game) -> Vec<Vec<Note>> {
    let mut notes = vec![Vec::new(); game.moves.len() + 1];
    game.annotations.iter().for_each(|own| notes[own.after.min(game.moves.len())].push(own.note.clone()));
    notes.iter_mut().for_each(|notes| signature::erase(notes, game.tags.get(EVALUATOR) == Some(NAME)));
    notes
}

/// The values that other people's comments give, for White, after each number of plies.
pub(super) fn given_values(game: &Game) -> Vec<Option<Value>> {
    let value = |note: &Note| {
        let Note::Comment(text) = note else { return None };
        let word = text.split_once("[%eval ")?.1.split([']', ',']).next()?.trim();
        let pawns = || word.parse().ok().map(|pawns: f64| Value::from_centipawns((100.0 * pawns) as i32));
        word.strip_prefix('#').map_or_else(pawns, |moves| moves.parse().ok().map(Value::from_mate))
    };
    others_notes(game).iter().map(|notes| notes[..signature::own_notes(notes)].iter().find_map(value)).collect()
}

fn has_value(note: &Note) -> bool {
    matches!(note, Note::Comment(text) if text.contains("[%eval"))
}

fn annotate(reviewed: &Reviewed, are_all_ours: bool, notes: &mut Vec<Note>) {
    let own = signature::own_notes(notes);
    let has_sign = notes[..own].iter().any(|note| matches!(note, Note::Nag(1..=6)));
    let glyph = reviewed.glyph().filter(|_| !has_sign).map(|(glyph, _)| glyph);
    let mut line = Vec::from_iter(reviewed.line.iter().take(SHOWN_PLIES).map(|&mv| Note::Move(Some(mv))));
    let first_move = |variation: Range<usize>| notes[variation].iter().find(|note| matches!(note, Note::Move(_)));
    if !reviewed.is_mistake() || signature::variations(notes).into_iter().any(|own| first_move(own) == line.first()) {
        line.clear();
    }
    let value =
        Some(reviewed.for_white()).filter(|value| !notes[..own].iter().any(has_value) && value.mate() != Some(0));
    let value = value.map_or(String::new(), |value| format!("[%eval {}] ", value.to_string().trim_start_matches('+')));
    // Among other people's values, ours are known only by being signed.
    let (words, unsigned) =
        if are_all_ours { (reviewed.remark(), value) } else { (value + &reviewed.remark(), String::new()) };
    let signed = if words.is_empty() { words } else { signature::signed(words.trim_end(), glyph, &line) };
    let text = (unsigned + &signed).trim_end().to_owned();
    if text.is_empty() {
        return;
    }
    // Some programs keep only one comment a move.
    match notes[..own].last_mut() {
        Some(Note::Comment(earlier)) => *earlier = format!("{earlier} {text}"),
        _ => notes.insert(own, Note::Comment(text)),
    }
    glyph.into_iter().for_each(|glyph| notes.insert(0, Note::Nag(glyph)));
    if !line.is_empty() {
        notes.extend([Note::Open].into_iter().chain(line).chain([Note::Close]));
    }
}
