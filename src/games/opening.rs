//! The names of openings, from Lichess's list.

use serde::Serialize;

use super::{Game, play, polyglot_key};

static NAMED: &[(u64, (&str, &str))] = &include!(concat!(env!("OUT_DIR"), "/openings.rs"));
/// No line in the list is longer.
const LONGEST: usize = 40;

/// An opening's code and name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, schemars::JsonSchema)]
pub struct OpeningName {
    /// Its code in the Encyclopaedia of Chess Openings.
    pub eco: &'static str,
    /// Its name, with the variation.
    pub name: &'static str,
}

impl Game {
    /// The name of the last position that has one, by whatever order of moves it came about.
    ///
    /// ```
    /// let opening = degroot::games::parse_position("Nf3 Nc6 e4 e5 Bb5")?.opening();
    /// assert_eq!(opening.map(|opening| (opening.eco, opening.name)), Some(("C60", "Ruy Lopez")));
    /// # Ok::<(), degroot::Error>(())
    /// ```
    pub fn opening(&self) -> Option<OpeningName> {
        let name = |key: u64| NAMED.binary_search_by_key(&key, |(key, _)| *key).ok().map(|place| NAMED[place].1);
        let (mut position, mut last) = (self.start.clone(), name(polyglot_key(&self.start)));
        for &ply in self.moves.iter().take(LONGEST) {
            play(&mut position, ply);
            last = name(polyglot_key(&position)).or(last);
        }
        last.map(|(eco, name)| OpeningName { eco, name })
    }
}
