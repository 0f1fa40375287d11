//! A review in words, and as notes in its game.

use std::ops::Range;

use shakmaty::{Color, Position};

use super::{Choice, Kind, MISTAKE, Review, Reviewed, STRONGER, signature};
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

fn because(choice: &Choice) -> String {
    choice.reasons.first().map_or(String::new(), |reason| format!(" ({})", reason.text))
}

impl Reviewed {
    /// The position's worth to White after it.
    pub(crate) fn for_white(&self) -> Value {
        self.position.turn().fold_wb(self.values[1], -self.values[1])
    }

    /// Its sign, as a numeric glyph and as text.
    pub(crate) fn glyph(&self) -> Option<(u8, &'static str)> {
        match self.kind {
            _ if self.cost >= 2.0 * MISTAKE => Some((4, "??")),
            Some(Kind::NaturalMistake | Kind::Oversight) => Some((2, "?")),
            Some(Kind::Rare) => Some((1, "!")),
            _ => None,
        }
    }

    /// What there is to say of it, in sentences.
    pub fn remark(&self) -> String {
        let (name, stronger) = (|mv| san(&self.position, mv), self.rating + STRONGER);
        let share = format!("{} at {}", percent(self.played.probability), self.rating);
        let mut text = match self.kind {
            Some(Kind::NaturalMistake) => format!("A natural mistake, played by {share}{}.", because(&self.played)),
            Some(Kind::Oversight) => format!("An oversight, played by {share}."),
            Some(Kind::Rare) => format!("Best, and found by few: {share}."),
            Some(Kind::Easy) => format!("Best, and easy: {share}."),
            None => format!("Played by {share}."),
        };
        match &self.fault {
            Some(fault) => text += &format!(" It {fault}, and costs {:.0} points of winning chance.", self.cost),
            None if self.cost >= 2.0 => {
                text += &format!(" It costs {:.0} points against {}.", self.cost, name(self.best.mv))
            }
            None => {}
        }
        if self.is_mistake() {
            let finds = format!("{} find {}{}", percent(self.for_stronger[1]), name(self.best.mv), because(&self.best));
            text += &format!(" At {stronger}, {} play it and {finds}.", percent(self.for_stronger[0]));
        } else if self.stronger.mv != self.played.mv {
            text += &format!(
                " At {stronger}, {} is likeliest ({}).",
                name(self.stronger.mv),
                percent(self.stronger.probability)
            );
        }
        if let Some((trap, after)) = self.trap.as_ref().zip(self.position.clone().play(self.played.mv).ok()) {
            let (reply, fate) =
                (numbered(&after, [Some(trap.reply)]), if trap.worked { ", and it worked" } else { "" });
            text += &format!(
                " A trap{fate}: {} go wrong here, as with {reply}, which costs {:.0} points.",
                percent(trap.probability),
                trap.cost
            );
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
        let mut notes = vec![Vec::new(); self.moves.len() + 1];
        self.game.annotations.iter().for_each(|own| notes[own.after.min(self.moves.len())].push(own.note.clone()));
        let had_our_values = game.tags.get(EVALUATOR) == Some(NAME);
        notes.iter_mut().for_each(|notes| signature::erase(notes, had_our_values));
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
    let text = match are_all_ours {
        true => value + &signature::signed(&reviewed.remark(), glyph, &line),
        false => signature::signed(&(value + &reviewed.remark()), glyph, &line),
    };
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
