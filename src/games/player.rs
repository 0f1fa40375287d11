//! Finding one player's games from a name as people type it.

use std::{
    collections::BTreeMap,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use shakmaty::Color;

use super::{Game, Reader, Summary, excerpt};
use crate::{Error, Result};

const MAX_LISTED: usize = 20;
const MAX_WORDS: usize = 16;
/// If nobody has a name, the commonest among about this many is offered.
const MAX_TALLIED: usize = 1000;

/// One person, under every spelling that some games have for them.
///
/// ```
/// # use degroot::games::{Player, Reader, SAMPLE};
/// let (player, games, _) = Player::find("garry kasparov", &Reader::new(&[SAMPLE], &()))?;
/// assert!(player.spellings()[0].contains("Kasparov") && !games.is_empty());
/// # Ok::<(), degroot::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Player {
    spellings: Vec<String>,
}

/// A name without accents, letter case, punctuation, or a country in brackets.
struct Name {
    words: Vec<String>,
    /// Whether a comma shows that the surname comes first.
    has_comma: bool,
    /// Whether it is an online name, of which every letter counts.
    is_handle: bool,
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

impl Name {
    fn new(written: &str) -> Self {
        let plain = deunicode::deunicode(written.split(" (").next().unwrap_or(written).trim()).to_lowercase();
        let words = plain
            .split([' ', ',', '.', '-', '\t'])
            .filter(|word| !word.is_empty())
            .take(MAX_WORDS)
            .map(str::to_owned)
            .collect();
        Self { words, has_comma: plain.contains(','), is_handle: !plain.contains([' ', ',']) }
    }

    /// The first of its words, other than initials, that `query` has too.
    fn shared(&self, query: &Self) -> Option<&String> {
        self.words.iter().find(|&word| query.words.contains(word) && (word.len() > 1 || self.is_handle))
    }

    /// Whether `query` can mean this name: they share a word, and their other words agree.
    fn fits(&self, query: &Self) -> bool {
        let Some(shared) = self.shared(query) else { return false };
        if self.is_handle {
            return self.words == query.words;
        }
        let [asked, others] =
            [query, self].map(|name| name.words.iter().filter(|&word| word != shared).collect::<Vec<_>>());
        let found = asked.iter().filter(|word| others.iter().any(|other| compatible(word, other))).count();
        // A surname is never abbreviated, and one of the two may have a middle name that the other lacks.
        let surname_agrees = !self.has_comma || asked.is_empty() || *shared == self.words[0];
        surname_agrees && found >= asked.len().min(others.len().max(1))
    }
}

impl Player {
    /// Reads the games of the one player whom `name` fits, such as "Tal", "mikhail tal" or "Tal, M".
    ///
    /// # Errors
    ///
    /// If reading fails, if nobody fits, or if several people do. The message then lists them.
    pub fn find(name: &str, reader: &Reader<'_>) -> Result<(Self, Vec<Game>, Summary)> {
        let query = Name::new(name);
        // Namesakes are noted too, because they make an initial ambiguous.
        let is_near = |name: &str| Name::new(name).shared(&query).is_some();
        let (mut games, mut counts) = (Vec::new(), BTreeMap::<String, u64>::new());
        let is_tallying = AtomicBool::new(true);
        let summary = reader.read(
            |(games, names): &mut (Vec<Game>, Vec<String>), mut game| {
                let (known, players) = (names.len(), Color::ALL.into_iter().filter_map(|color| game.player(color)));
                names.extend(players.filter(|name| is_tallying.load(Relaxed) || is_near(name)).map(str::to_owned));
                if names[known..].iter().any(|name| Name::new(name).fits(&query)) {
                    game.annotations = Vec::new();
                    games.push(game);
                }
            },
            |(run, names)| {
                games.extend(run);
                for name in names.into_iter().filter(|name| is_tallying.load(Relaxed) || is_near(name)) {
                    *counts.entry(name).or_default() += 1;
                    is_tallying.store(counts.len() < MAX_TALLIED, Relaxed);
                }
                Ok(())
            },
        )?;
        let player = Self::among_all(name, counts.iter().map(|(name, &games)| (name.as_str(), games)))?;
        games.retain(|game| Color::ALL.into_iter().any(|color| player.plays(game, color)));
        Ok((player, games, summary))
    }

    /// The same as [`Player::find`], among games in memory.
    ///
    /// # Errors
    ///
    /// If nobody fits, or several people do.
    pub fn among_games(name: &str, mut games: Vec<Game>) -> Result<(Self, Vec<Game>)> {
        let mut counts = BTreeMap::<&str, u64>::new();
        games
            .iter()
            .flat_map(|game| Color::ALL.map(|color| game.player(color)))
            .flatten()
            .for_each(|name| *counts.entry(name).or_default() += 1);
        let player = Self::among_all(name, counts.into_iter())?;
        games.retain(|game| Color::ALL.into_iter().any(|color| player.plays(game, color)));
        Ok((player, games))
    }

    /// The one player whom `name` fits, among some names with their numbers of games.
    pub(crate) fn among_all<'a>(name: &str, names: impl Iterator<Item = (&'a str, u64)>) -> Result<Self> {
        let query = Name::new(name);
        let (near, others): (Vec<_>, Vec<_>) = names.partition(|(other, _)| Name::new(other).shared(&query).is_some());
        if near.is_empty() {
            // In somebody's own games, that is the name that was meant.
            let commonest = others.iter().filter(|(other, _)| *other != "?").max_by_key(|(_, games)| games);
            let hint = commonest
                .map_or("they name nobody".into(), |(other, _)| format!("one who is there is {}", excerpt(other)));
            return Err(Error::Invalid(format!("no player is called {} in these games; {hint}", excerpt(name))));
        }
        Self::among(name, &near.into_iter().map(|(other, games)| (other.to_owned(), games)).collect())
    }

    fn among(name: &str, counts: &BTreeMap<String, u64>) -> Result<Self> {
        let query = Name::new(name);
        let (fitting, namesakes): (Vec<&String>, Vec<&String>) =
            counts.keys().partition(|name| Name::new(name).fits(&query));
        let is_one_person = |names: &Vec<&String>| {
            let names: Vec<Name> = names.iter().map(|name| Name::new(name)).collect();
            !names.is_empty() && names.iter().all(|a| names.iter().all(|b| a.fits(b) || b.fits(a)))
        };
        let keep =
            |wanted: &dyn Fn(&Name) -> bool| fitting.iter().copied().filter(|name| wanted(&Name::new(name))).collect();
        let could_be_namesake =
            |name: &Name| !name.is_handle && namesakes.iter().any(|other| Name::new(other).fits(name));
        // Everybody who fits, or else those with that surname, or else that very spelling.
        let readings = [
            keep(&|name| name.words == query.words || !could_be_namesake(name)),
            keep(&|name| query.words == name.words[..1]),
            keep(&|name| name.words == query.words),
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
        Err(Error::Invalid(if fitting.is_empty() {
            format!("no player is called {} in these games; the nearest are:{}", excerpt(name), list(namesakes))
        } else {
            format!("the name {} is ambiguous; give one of:{}", excerpt(name), list(fitting))
        }))
    }

    /// The names that the games have for this player.
    pub fn spellings(&self) -> &[String] {
        &self.spellings
    }

    /// Whether this player has one side of a game.
    pub(crate) fn plays(&self, game: &Game, color: Color) -> bool {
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
        "Taleb, Mikhail",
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
        assert_eq!(find("vachier-lagrave").unwrap(), ["Vachier-Lagrave, Maxime"]);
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
