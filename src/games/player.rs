//! Finding one player's games from a name as people type it.

use std::collections::BTreeMap;

use shakmaty::Color;

use super::{Game, Reader, Summary, excerpt};
use crate::{Error, Result};

const MAX_LISTED: usize = 20;

/// One person, under every spelling that some games have for them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Player {
    spellings: Vec<String>,
}

/// A name's words without accents, letter case, a country in brackets, or the differences between transliterations.
fn words(name: &str) -> Vec<String> {
    let plain = deunicode::deunicode(name.split(" (").next().unwrap_or(name)).to_lowercase();
    // A handle is one word, and every letter of it counts.
    let mut words: Vec<String> =
        plain.split([' ', ',', '.', '\t']).filter(|word| !word.is_empty()).map(str::to_owned).collect();
    if words.len() > 1 {
        words =
            words.iter().flat_map(|word| word.split('-')).filter(|word| !word.is_empty()).map(str::to_owned).collect();
    }
    words
}

/// Whether two given names can be one person's: an initial or abbreviation, or Mihail and Mikhail.
fn compatible(a: &str, b: &str) -> bool {
    let sound = |word: &str| {
        let mut letters = word.replace("kh", "h").replace("ks", "x").replace('y', "i").replace('w', "v").into_bytes();
        letters.dedup();
        letters
    };
    let (a, b) = (sound(a), sound(b));
    a.starts_with(&b) || b.starts_with(&a)
}

/// If the query fits a name, the name's words other than the one they share in full.
fn fit(query: &[String], name: &[String]) -> Option<Vec<String>> {
    let shared = name.iter().position(|word| query.contains(word) && (word.len() > 1 || name.len() == 1))?;
    let mut others = name.to_vec();
    let surname = others.remove(shared);
    let asked: Vec<&String> = query.iter().filter(|&word| *word != surname).collect();
    let found = asked.iter().filter(|word| others.iter().any(|other| compatible(word, other))).count();
    // One of the two may have a middle name that the other lacks, but a bare surname proves nothing.
    (found >= asked.len().min(others.len().max(1))).then_some(others)
}

impl Player {
    /// Reads the games of the one player whom `name` fits, such as "Tal", "mikhail tal" or "Tal, M".
    ///
    /// # Errors
    ///
    /// If reading fails, if nobody fits, or if several people do. The message then lists them.
    pub fn find(name: &str, reader: &Reader<'_>) -> Result<(Self, Vec<Game>, Summary)> {
        let query = words(name);
        // Namesakes are kept at first, because they make an initial ambiguous.
        let is_near =
            |name: &str| words(name).iter().any(|word| query.contains(word) && (word.len() > 1 || query.len() == 1));
        let (mut games, mut counts) = (Vec::new(), BTreeMap::<String, u64>::new());
        let summary = reader.read(
            |(games, names): &mut (Vec<Game>, Vec<String>), mut game| {
                let near = Color::ALL.into_iter().filter_map(|color| game.player(color)).filter(|name| is_near(name));
                let known = names.len();
                names.extend(near.map(str::to_owned));
                if names[known..].iter().any(|name| fit(&query, &words(name)).is_some()) {
                    game.annotations = Vec::new();
                    games.push(game);
                }
            },
            |(run, names)| {
                games.extend(run);
                names.into_iter().for_each(|name| *counts.entry(name).or_default() += 1);
                Ok(())
            },
        )?;
        let player = Self::among(name, &counts)?;
        games.retain(|game| Color::ALL.into_iter().any(|color| player.plays(game, color)));
        Ok((player, games, summary))
    }

    fn among(name: &str, counts: &BTreeMap<String, u64>) -> Result<Self> {
        let query = words(name);
        let (fitting, namesakes): (Vec<&String>, Vec<&String>) =
            counts.keys().partition(|name| fit(&query, &words(name)).is_some());
        let given = |name: &str| fit(&query, &words(name)).unwrap_or_default().into_iter().next().unwrap_or_default();
        let is_one_person = |names: &Vec<&String>| {
            let given: Vec<String> = names.iter().map(|name| given(name)).collect();
            !names.is_empty() && given.iter().all(|a| given.iter().all(|b| compatible(a, b)))
        };
        let keep = |wanted: &dyn Fn(&[String]) -> bool| {
            fitting.iter().copied().filter(|name| wanted(&words(name))).collect::<Vec<_>>()
        };
        let could_be_namesake =
            |name: &[String]| namesakes.iter().any(|other| name.len() > 1 && fit(name, &words(other)).is_some());
        let readings = [
            keep(&|name| name == query || !could_be_namesake(name)),
            keep(&|name| query == name[..1]),
            keep(&|name| name == query),
        ];
        if let Some(names) = readings.into_iter().find(is_one_person) {
            return Ok(Self { spellings: names.into_iter().cloned().collect() });
        }
        let list = |mut names: Vec<&String>| {
            names.sort_by_key(|&name| std::cmp::Reverse(counts[name]));
            let listed =
                names.iter().take(MAX_LISTED).map(|&name| format!("\n  {} ({} games)", excerpt(name), counts[name]));
            listed
                .chain((names.len() > MAX_LISTED).then(|| format!("\n  and {} more", names.len() - MAX_LISTED)))
                .collect::<String>()
        };
        Err(Error::Invalid(match (fitting.is_empty(), namesakes.is_empty()) {
            (true, true) => format!("no player is called {} in these games", excerpt(name)),
            (true, false) => {
                format!("no player is called {} in these games; the nearest are:{}", excerpt(name), list(namesakes))
            }
            (false, _) => format!("the name {} is ambiguous; give one of:{}", excerpt(name), list(fitting)),
        }))
    }

    /// The names that the games have for this player.
    pub fn spellings(&self) -> &[String] {
        &self.spellings
    }

    /// Whether this player has one side of a game.
    pub fn plays(&self, game: &Game, color: Color) -> bool {
        game.player(color).is_some_and(|name| self.spellings.iter().any(|spelling| spelling == name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NAMES: [&str; 16] = [
        "Tal, Mihail",
        "Tal M",
        "Mikhail Tal",
        "Shaked, Tal",
        "Taleb, M",
        "Polgar, Judit",
        "Polgar,Ju",
        "Polgar, Sofia",
        "Karpov, Anatoly",
        "Karpov,An",
        "Karpov,A",
        "Karpov, Alexander",
        "Hübner, Robert (GER)",
        "Vachier-Lagrave, Maxime",
        "knight_rider",
        "knight_rider2",
    ];

    fn find(name: &str) -> Result<Vec<String>> {
        Player::among(name, &NAMES.iter().map(|&name| (name.to_owned(), 1)).collect()).map(|player| player.spellings)
    }

    #[test]
    fn names_match_as_people_type_them() {
        assert_eq!(find("mikhail tal").unwrap(), ["Mikhail Tal", "Tal M", "Tal, Mihail"]);
        assert_eq!(find("Tal").unwrap(), ["Tal M", "Tal, Mihail"]);
        assert_eq!(find("Judit Polgár").unwrap(), ["Polgar, Judit", "Polgar,Ju"]);
        assert_eq!(find("Karpov, Anatoly").unwrap(), ["Karpov, Anatoly", "Karpov,An"]);
        assert_eq!(find("HUBNER").unwrap(), ["Hübner, Robert (GER)"]);
        assert_eq!(find("Vachier Lagrave").unwrap(), ["Vachier-Lagrave, Maxime"]);
        assert_eq!(find("Knight_Rider").unwrap(), ["knight_rider"]);
    }

    #[test]
    fn an_ambiguous_name_lists_its_candidates() {
        let message = find("Polgar").unwrap_err().to_string();
        assert!(
            message.contains("ambiguous") && message.contains("Polgar, Judit") && message.contains("Polgar, Sofia")
        );
        assert!(find("Fischer").unwrap_err().to_string().contains("no player"));
    }
}
