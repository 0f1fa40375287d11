use std::{fmt, str::FromStr};

use serde::{Serialize, Serializer};
use shakmaty::Color;

use super::{Game, excerpt, pgn};
use crate::Error;

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// White won.
    White,
    /// It was drawn.
    Draw,
    /// Black won.
    Black,
    /// It is unfinished, or its result is not known.
    Unknown,
}

impl Outcome {
    /// Every outcome, each at its own number.
    pub const ALL: [Self; 4] = [Self::White, Self::Draw, Self::Black, Self::Unknown];

    /// Who won, if anybody did.
    pub fn winner(self) -> Option<Color> {
        matches!(self, Self::White | Self::Black).then(|| Color::from_white(self == Self::White))
    }

    /// 0 if `side` won, 1 for a draw, and 2 if it lost.
    pub(crate) fn place_for(self, side: Color) -> Option<usize> {
        (self != Self::Unknown).then(|| self.winner().map_or(1, |winner| 2 * usize::from(winner != side)))
    }

    /// As PGN writes it.
    pub fn as_str(self) -> &'static str {
        ["1-0", "1/2-1/2", "0-1", "*"][self as usize]
    }
}

impl FromStr for Outcome {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let spelt = pgn::standard_result(text.trim());
        let outcome = Self::ALL.into_iter().find(|outcome| Some(outcome.as_str()) == spelt);
        outcome.ok_or_else(|| Error::Invalid(format!("{} is not a result: 1-0, 0-1, 1/2-1/2 or *", excerpt(text))))
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.as_str())
    }
}

impl Serialize for Outcome {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(self.as_str())
    }
}

impl Game {
    /// How it ended.
    pub fn outcome(&self) -> Outcome {
        self.tags.get("Result").and_then(|result| result.parse().ok()).unwrap_or(Outcome::Unknown)
    }

    /// Who played it, where and when, in one line that is safe to print.
    pub fn title(&self) -> String {
        let [white, black] = Color::ALL.map(|color| self.player(color).unwrap_or("?"));
        let event = self.tags.get("Event").filter(|event| !matches!(*event, "" | "?")).map(str::to_owned);
        let year = self
            .year()
            .map(|year| year.to_string())
            .filter(|year| !event.iter().any(|event| event.contains(&year[..3])));
        let occasion = event.into_iter().chain(year).collect::<Vec<_>>().join(" ");
        super::printable(&format!("{white} - {black}{}{occasion}", if occasion.is_empty() { "" } else { ", " }))
    }
}
