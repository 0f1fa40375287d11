//! What a problem asks, as EPD and PGN write it.

use std::borrow::Cow;

use shakmaty::Position;

use super::{Game, Note, Tags, Task, excerpt};
use crate::{Error, Result};

/// The longest mate that is looked for, in moves.
pub const MAX_MATE: u32 = 250;

/// Each other kind of problem: its name, and what problemists write before its length.
const OTHERS: [(&str, &str); 9] = [
    ("helpselfmate", "hs#"),
    ("series helpmate", "ser-h#"),
    ("series selfmate", "ser-s#"),
    ("series mate", "ser-#"),
    ("helpmate", "h#"),
    ("selfmate", "s#"),
    ("reflexmate", "r#"),
    ("helpstalemate", "h="),
    ("stalemate", "="),
];

/// The length of the mate that a text asks for, if it asks for one. In a title `#3` may number the problem, so there only
/// words give a length.
fn asked(text: &str, is_title: bool) -> Result<Option<i32>> {
    let lower = text
        .to_lowercase()
        .replace(['‡', '≠'], "#")
        .replace("-mate", "mate")
        .replace("help mate", "helpmate")
        .replace("self mate", "selfmate");
    let words: Vec<&str> =
        lower.split(|c: char| c.is_whitespace() || "(),;:".contains(c)).filter(|word| !word.is_empty()).collect();
    let has_length = |rest: &str| rest.starts_with(|c: char| c.is_ascii_digit());
    let is_named = |&&(name, sign): &&(&str, &str)| {
        name.contains("mate") && name != "stalemate" && lower.contains(name)
            || words.iter().any(|word| word.strip_prefix(sign).is_some_and(has_length))
    };
    if let Some((name, _)) = OTHERS.iter().find(is_named) {
        return Err(Error::Invalid(format!("{} is a {name}, and only direct mates are solved", excerpt(text))));
    }
    let spelt =
        words.windows(3).find(|three| matches!(three, ["mate" | "mates" | "checkmate", "in", _])).map(|three| three[2]);
    let signed = words.iter().filter(|_| !is_title).find_map(|word| word.strip_prefix('#').or(word.strip_suffix('#')));
    let Some(length) = spelt.or(signed) else { return Ok(None) };
    let length = length.trim_end_matches(['.', '!', '*', 'v']);
    let in_words = (1..).zip(["one", "two", "three", "four", "five", "six"]).find(|&(_, word)| word == length);
    match length.parse::<i64>().ok().or(in_words.map(|(number, _)| number)) {
        Some(length) if !(1..=MAX_MATE.into()).contains(&length.unsigned_abs()) => {
            Err(Error::Invalid(format!("{}: a mate may take from 1 to {MAX_MATE} moves", excerpt(text))))
        }
        length => Ok(length.map(|length| length as i32)),
    }
}

/// Reads the length of a direct mate: `3`, `#3` or `mate in 3`. If it is negative, the side to move is mated.
///
/// # Errors
///
/// If it is another kind of problem, such as a helpmate, or no stipulation at all.
pub fn parse_stipulation(text: &str) -> Result<i32> {
    let length = if text.trim().parse::<i64>().is_ok() {
        asked(&format!("#{}", text.trim()), false)
    } else {
        asked(text, false)
    };
    length?.ok_or_else(|| Error::Invalid(format!("{} is not the length of a mate, such as 3 or #3", excerpt(text))))
}

impl Game {
    /// The length of the mate that it asks for in its first position, if it does: in EPD's `dm` or `bm #3`, in a
    /// `Stipulation` tag, or, after a set-up position, in words in a tag or in the first comment.
    ///
    /// # Errors
    ///
    /// If it asks for something else, such as a helpmate.
    pub fn stipulation(&self) -> Result<Option<i32>> {
        let outright = ["Stipulation", "stip", "dm"]
            .into_iter()
            .filter_map(|name| self.tags.get(name))
            .find(|text| !matches!(*text, "" | "?"));
        if let Some(text) = outright {
            return parse_stipulation(text).map(Some);
        }
        let comments = self.annotations.iter().take_while(|note| note.after == 0).filter_map(|note| match &note.note {
            Note::Comment(text) => Some(text.as_str()),
            _ => None,
        });
        let titles =
            ["Termination", "Event", "White", "Black", "id", "c0"].into_iter().filter_map(|name| self.tags.get(name));
        let texts = self
            .tags
            .get("bm")
            .into_iter()
            .map(|text| (text, false))
            .chain(titles.chain(comments).map(|text| (text, true)));
        texts.filter(|_| self.is_set_up()).find_map(|(text, is_title)| asked(text, is_title).transpose()).transpose()
    }

    /// The problem that a record sets. Lichess's puzzles start with the opponent's move, which is made here.
    pub(crate) fn as_problem(&self) -> Cow<'_, Self> {
        if self.task != Task::Puzzle || self.moves.is_empty() {
            return Cow::Borrowed(self);
        }
        let mut problem = Self {
            tags: self.tags.clone(),
            start: self.first(1).end(),
            moves: self.moves[1..].to_vec(),
            ..Self::default()
        };
        if self.end().is_checkmate() {
            problem.tags.push("Stipulation", &format!("#{}", self.moves.len() / 2));
        }
        Cow::Owned(problem)
    }

    /// Its tags, as those of a problem from some other position that asks for a mate of this length.
    pub(crate) fn problem_tags(&self, length: Option<i32>) -> Tags {
        const DROPPED: [&str; 6] = ["FEN", "SetUp", "Result", "PlyCount", "Stipulation", "Termination"];
        let (mut tags, is_epd) = (Tags::default(), matches!(self.task, Task::Best(_)));
        tags.push("Event", self.tags.get("Event").or(self.tags.get("id")).unwrap_or("?"));
        let is_kept =
            |name: &str| !is_epd && !DROPPED.iter().chain(&["Event"]).any(|dropped| dropped.eq_ignore_ascii_case(name));
        self.tags.iter().filter(|(name, _)| is_kept(name)).for_each(|(name, value)| tags.push(name, value));
        length.inspect(|length| tags.push("Stipulation", &format!("#{length}")));
        tags
    }
}
