//! Finding one player's games from a name as people type it.

use std::{
    collections::{BTreeMap, HashSet},
    hash::{BuildHasher, RandomState},
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use shakmaty::Color;

use super::{Game, PackedMove, Reader, Summary, excerpt, name::Name};
use crate::{Error, Result};

const MAX_LISTED: usize = 20;
/// If nobody has a name, the commonest among about this many is offered.
const MAX_TALLIED: usize = 1000;
/// More spellings than this are not one person's, and comparing each pair would be slow.
const MAX_SPELLINGS: usize = 100;
/// What stands between names that the user says are one person's.
const ALSO: char = '|';

/// One person, under the spellings that are surely theirs.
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
    /// Names that were left out, though they may be this person's too.
    others: Vec<String>,
}

/// Tells which games have been seen before, as in downloads that overlap.
#[derive(Default)]
pub(crate) struct Duplicates {
    seen: HashSet<u64>,
    hasher: RandomState,
}

impl Duplicates {
    /// Whether the game is new. Short games are often played again, so the shorter it is, the more tags must agree.
    pub fn is_new(&mut self, game: &Game, player_has_white: bool) -> bool {
        let moves = Vec::from_iter(game.moves.iter().map(|ply| ply.map(PackedMove::of)));
        let when = game.moment().filter(|_| moves.len() < 60).map(|(_, days, time)| (days, time));
        let tags = ["White", "Black", "Event", "Site", "Link", "Round", "Result"].map(|name| game.tags.get(name));
        let tags = (moves.len() < 20 || moves.len() < 60 && when.is_none()).then_some(tags);
        self.seen.insert(self.hasher.hash_one((&game.start, moves, player_has_white, when, tags)))
    }
}

fn queries(name: &str) -> Vec<Name> {
    name.split(ALSO).chain([name]).map(Name::new).collect()
}

impl Player {
    /// Reads the games of the one player whom `name` fits, such as "Tal", "mikhail tal" or "Tal, M". A game that is there
    /// twice is kept once. The reader's progress is told which spellings were used.
    ///
    /// # Errors
    ///
    /// If reading fails, if nobody fits, or if several people may. The message then lists them.
    pub fn find(name: &str, reader: &Reader<'_>) -> Result<(Self, Vec<Game>, Summary)> {
        let queries = queries(name);
        let any = |name: &str, test: fn(&Name, &Name) -> bool| {
            let name = Name::new(name);
            queries.iter().any(|query| test(&name, query))
        };
        let (mut games, mut counts) = (Vec::new(), BTreeMap::<String, u64>::new());
        let is_tallying = AtomicBool::new(true);
        let is_noted = |name: &str| is_tallying.load(Relaxed) || any(name, Name::is_near);
        let summary = reader.read(
            |(games, names): &mut (Vec<Game>, Vec<String>), mut game| {
                let (known, players) = (names.len(), Color::ALL.into_iter().filter_map(|color| game.player(color)));
                names.extend(players.filter(|name| is_noted(name)).map(str::to_owned));
                if names[known..].iter().any(|name| any(name, |name, query| name.fits(query) || name.is_same(query))) {
                    game.annotations = Vec::new();
                    games.push(game);
                }
            },
            |(run, names)| {
                games.extend(run);
                for name in names.into_iter().filter(|name| is_noted(name)) {
                    *counts.entry(name).or_default() += 1;
                    is_tallying.store(counts.len() < MAX_TALLIED, Relaxed);
                }
                Ok(())
            },
        )?;
        let player = Self::among(name, &counts.iter().map(|(name, &games)| (name.as_str(), games)).collect(), &games)?;
        let repeats = player.keep_own(&mut games);
        let repeats = if repeats > 0 {
            format!(" Games that are there more than once count once: {repeats} left out.")
        } else {
            String::new()
        };
        reader.progress().note(&format!("{player}{repeats}"));
        Ok((player, games, summary))
    }

    /// The same as [`Player::find`], among games in memory.
    ///
    /// # Errors
    ///
    /// If nobody fits, or several people may.
    pub fn among_games(name: &str, mut games: Vec<Game>) -> Result<(Self, Vec<Game>)> {
        let mut counts = BTreeMap::<&str, u64>::new();
        let names = games.iter().flat_map(|game| Color::ALL.map(|color| game.player(color))).flatten();
        names.for_each(|name| *counts.entry(name).or_default() += 1);
        let player = Self::among(name, &counts, &games)?;
        player.keep_own(&mut games);
        Ok((player, games))
    }

    /// Keeps this player's games, each once, and returns how many were repeats.
    fn keep_own(&self, games: &mut Vec<Game>) -> usize {
        games.retain(|game| Color::ALL.into_iter().any(|color| self.plays(game, color)));
        let (all, mut duplicates) = (games.len(), Duplicates::default());
        games.retain(|game| duplicates.is_new(game, self.plays(game, Color::White)));
        all - games.len()
    }

    /// The one player whom `name` fits, among some names with their numbers of games. Two names that meet in one of
    /// `games` are two people.
    pub(crate) fn among(name: &str, counts: &BTreeMap<&str, u64>, games: &[Game]) -> Result<Self> {
        let queries = queries(name);
        let near = Vec::from_iter(
            (counts.keys().map(|&written| (written, Name::new(written))))
                .filter(|(_, other)| queries.iter().any(|query| other.is_near(query))),
        );
        let parts = if counts.contains_key(name) { vec![name] } else { name.split(ALSO).collect() };
        let mut spellings = Vec::new();
        for part in parts {
            spellings.extend(spellings_of(part.trim(), &near, counts, games)?);
        }
        spellings.sort_unstable();
        spellings.dedup();
        let may_be_theirs = |(written, other): &&(&str, Name)| {
            !spellings.contains(written) && spellings.iter().any(|own| other.fits(&Name::new(own)))
        };
        let others = near.iter().filter(may_be_theirs).take(MAX_LISTED).map(|(written, _)| (*written).into()).collect();
        Ok(Self { spellings: spellings.into_iter().map(str::to_owned).collect(), others })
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

/// A sentence that says which spellings are used, and which are not.
impl std::fmt::Display for Player {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let list = |names: &[String]| names.iter().map(excerpt).collect::<Vec<_>>().join(", ");
        write!(out, "The player is {}.", list(&self.spellings))?;
        self.others.first().map_or(Ok(()), |other| {
            let both = excerpt(format!("{}{ALSO}{other}", self.spellings[0]));
            write!(out, " Left out, as it may be somebody else: {}. If it is not, give {both}.", list(&self.others))
        })
    }
}

/// The spellings of the one person whom a single name means.
fn spellings_of<'a>(
    name: &str,
    near: &[(&'a str, Name)],
    counts: &BTreeMap<&str, u64>,
    games: &[Game],
) -> Result<Vec<&'a str>> {
    let query = Name::new(name);
    let keep = |wanted: &dyn Fn(&str, &Name) -> bool| {
        Vec::from_iter(near.iter().filter(|(written, other)| wanted(written, other)))
    };
    let is_one_person = |names: &[&(&str, Name)]| {
        let is_among = |name: Option<&str>| names.iter().any(|(written, _)| Some(*written) == name);
        let meet = |game: &Game| {
            let [white, black] = Color::ALL.map(|color| game.player(color));
            white != black && is_among(white) && is_among(black)
        };
        names.len() <= MAX_SPELLINGS
            && names.iter().all(|(_, a)| names.iter().all(|(_, b)| a.is_variant(b)))
            && (names.iter().all(|(_, a)| names.iter().all(|(_, b)| a.is_same(b)))
                || !names.iter().any(|(_, a)| a.is_same(&query)))
            && !games.iter().any(meet)
    };
    // That name, or else everybody with that surname, or else everybody whom it fits.
    let by_surname = keep(&|_, other| other.has_surname(&query));
    let readings = [
        keep(&|_, other| other.is_same(&query)),
        keep(&|_, other| by_surname.iter().take(MAX_SPELLINGS + 1).any(|(_, own)| own.is_same(other))),
        keep(&|_, other| other.fits(&query)),
    ];
    let mut fitting = readings.into_iter().find(|names| !names.is_empty()).unwrap_or_default();
    // An initial that fits a namesake too may be theirs.
    let is_shared = |own: &Name| {
        !own.is_same(&query)
            && near.iter().any(|(_, other)| !other.fits(&query) && other.is_variant(own) && !other.is_same(own))
    };
    if fitting.len() <= MAX_SPELLINGS && !fitting.iter().all(|(_, own)| is_shared(own)) {
        fitting.retain(|(_, own)| !is_shared(own));
    }
    let exact = keep(&|written, _| written.trim() == name);
    if let Some(names) = [&fitting, &exact].into_iter().find(|names| !names.is_empty() && is_one_person(names)) {
        return Ok(names.iter().map(|(written, _)| *written).collect());
    }
    let list = |mut names: Vec<&(&str, Name)>| {
        names.sort_by_key(|(name, _)| std::cmp::Reverse(counts[name]));
        let listed =
            names.iter().take(MAX_LISTED).map(|(name, _)| format!("\n  {} ({} games)", excerpt(name), counts[name]));
        listed
            .chain((names.len() > MAX_LISTED).then(|| format!("\n  and {} more", names.len() - MAX_LISTED)))
            .collect::<String>()
    };
    let (name, nearest) = (excerpt(name), keep(&|_, other| other.is_near(&query)));
    // In somebody's own games, the commonest name is the one that was meant.
    let commonest = counts.iter().filter(|(other, _)| **other != "?").max_by_key(|(_, games)| **games);
    Err(Error::Invalid(match commonest {
        _ if !fitting.is_empty() => format!(
            "the name {name} is ambiguous; give one of these, or several with {ALSO} between them if they are one person:{}",
            list(fitting)
        ),
        _ if !nearest.is_empty() => {
            format!("no player is called {name} in these games; the nearest are:{}", list(nearest))
        }
        Some((other, _)) => {
            format!("no player is called {name} in these games; one who is there is {}", excerpt(other))
        }
        None => format!("no player is called {name} in these games; they name nobody"),
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    const NAMES: &str = "Tal, Mihail;Mihail Tal;Shaked, Tal;Taleb, Mikhail;Polgar, Judit;Polgar,Ju;Polgar, Sofia;\
        Karpov, Anatoly;KARPOV,ANATOLY;Karpov,A;Karpov, Alexander;Hübner, Robert (GER);Vachier-Lagrave, Maxime;\
        knight_rider;knight_rider2;max;-max-;max-;Smith, Paul;Smith, Paula;Jones, Paula;Lin Yangbo;Lin,Zhao Yang;\
        Wang, Hao;Hao, Wang;Lee, Kim (ENG);Lee, Kim (USA);王伟;王薇;Li, Chao;Li, Chao b;\
        Kasparov G;Kasparov, Garry;Kasparov, Gary;Hou, Yu;Hou, Yue";

    fn find(name: &str) -> Result<Vec<String>> {
        Player::among(name, &NAMES.split(';').map(|name| (name, 1)).collect(), &[]).map(|player| player.spellings)
    }

    #[test]
    fn names_match_as_people_type_them() {
        for name in ["mikhail tal", "Tal", "Tal, M", "Tal, Mihail"] {
            assert_eq!(find(name).unwrap(), ["Mihail Tal", "Tal, Mihail"], "{name}");
        }
        assert_eq!(find("Judit Polgár").unwrap(), ["Polgar, Judit"]);
        assert_eq!(find("Judit Polgár | Polgar,Ju").unwrap(), ["Polgar, Judit", "Polgar,Ju"]);
        assert_eq!(find("Karpov, Anatoly").unwrap(), ["KARPOV,ANATOLY", "Karpov, Anatoly"]);
        assert_eq!(find("Anatoli Karpov").unwrap(), ["KARPOV,ANATOLY", "Karpov, Anatoly"]);
        assert_eq!(find("kasparov").unwrap(), ["Kasparov G", "Kasparov, Garry", "Kasparov, Gary"]);
        assert_eq!(find("HUBNER").unwrap(), ["Hübner, Robert (GER)"]);
        assert_eq!(find("Vachier Lagrave").unwrap(), ["Vachier-Lagrave, Maxime"]);
        assert_eq!(find("vachier-lagrave").unwrap(), ["Vachier-Lagrave, Maxime"]);
        assert_eq!(find("Knight_Rider").unwrap(), ["knight_rider"]);
    }

    #[test]
    fn a_name_as_the_file_has_it_takes_in_nobody_else() {
        for name in NAMES.split(';').filter(|name| !name.contains("Mihail") && !name.to_lowercase().contains("anatoly"))
        {
            assert_eq!(find(name).unwrap(), [name]);
        }
        let games = crate::games::parse("[White \"Max\"]\n[Black \"max\"]\n1. e4 *").unwrap();
        assert_eq!(Player::among_games("max", games.clone()).unwrap().0.spellings, ["max"]);
        assert!(Player::among_games("MAX", games).is_err());
    }

    #[test]
    fn an_ambiguous_name_lists_its_candidates() {
        let message = find("Polgar").unwrap_err().to_string();
        assert!(
            message.contains("ambiguous") && message.contains("Polgar, Judit") && message.contains("Polgar, Sofia")
        );
        assert!(["Lee, Kim", "Smith, P", "Li", "Hou", "Lin"].iter().all(|name| find(name).is_err()));
        assert!(
            ["Fischer", "Jones, Paul"].iter().all(|name| find(name).unwrap_err().to_string().contains("no player"))
        );
    }
}
