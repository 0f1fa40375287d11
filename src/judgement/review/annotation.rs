//! A review in words, and as notes in its game.

use shakmaty::{Color, Position};

use super::{Choice, Kind, MISTAKE, Review, Reviewed, STRONGER};
use crate::{
    games::{Annotation, Game, Note, numbered, san},
    search::Value,
};

/// How many plies of the best line follow a mistake.
const SHOWN_PLIES: usize = 6;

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
        let (name, stronger) = (|step| san(&self.position, step), self.rating + STRONGER);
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
                text += &format!(" It costs {:.0} points against {}.", self.cost, name(self.best.step))
            }
            None => {}
        }
        if self.is_mistake() {
            let finds =
                format!("{} find {}{}", percent(self.for_stronger[1]), name(self.best.step), because(&self.best));
            text += &format!(" At {stronger}, {} play it and {finds}.", percent(self.for_stronger[0]));
        } else if self.stronger.step != self.played.step {
            text += &format!(
                " At {stronger}, {} is likeliest ({}).",
                name(self.stronger.step),
                percent(self.stronger.probability)
            );
        }
        if let Some((trap, after)) = self.trap.as_ref().zip(self.position.clone().play(self.played.step).ok()) {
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

    /// The game with all that it had, and with a sign, a value and a remark for each move, and the best line after a
    /// mistake. A sign or a value of the game's own stays in place of ours.
    pub(crate) fn annotated(&self) -> Game {
        let mut game = Game { annotations: Vec::new(), ..self.game.clone() };
        if game.tags.get("Annotator").is_none() {
            game.tags.push("Annotator", "degroot");
        }
        let mut originals = self.game.annotations.iter().peekable();
        for after in 0..=self.moves.len() {
            let mut notes = Vec::from_iter(
                std::iter::from_fn(|| originals.next_if(|own| own.after <= after)).map(|own| own.note.clone()),
            );
            if let Some(reviewed) = after.checked_sub(1).and_then(|ply| self.moves[ply].as_ref()) {
                annotate(reviewed, &mut notes);
            }
            game.annotations.extend(notes.into_iter().map(|note| Annotation { after, note }));
        }
        game
    }
}

fn annotate(reviewed: &Reviewed, notes: &mut Vec<Note>) {
    // What follows a variation's start is not about this move.
    let own = notes.iter().position(|note| *note == Note::Open).unwrap_or(notes.len());
    let has = |is_it: fn(&Note) -> bool| notes[..own].iter().any(is_it);
    let (has_sign, has_value) = (
        has(|note| matches!(note, Note::Nag(1..=6))),
        has(|note| matches!(note, Note::Comment(text) if text.contains("[%eval"))),
    );
    let value = Some(reviewed.for_white()).filter(|value| !has_value && value.mate() != Some(0));
    let text = value.map_or(String::new(), |value| format!("[%eval {}] ", value.to_string().trim_start_matches('+')))
        + &reviewed.remark();
    // Some programs keep only one comment a move.
    match notes[..own].last_mut() {
        Some(Note::Comment(earlier)) => *earlier = format!("{earlier} {text}"),
        _ => notes.insert(own, Note::Comment(text)),
    }
    if let Some((glyph, _)) = reviewed.glyph().filter(|_| !has_sign) {
        notes.insert(0, Note::Nag(glyph));
    }
    if reviewed.is_mistake() {
        let line = reviewed.line.iter().take(SHOWN_PLIES).map(|&step| Note::Move(Some(step)));
        notes.extend([Note::Open].into_iter().chain(line).chain([Note::Close]));
    }
}
