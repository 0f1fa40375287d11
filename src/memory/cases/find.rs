//! Finding games by what stood on the board. Replaying every game is quick enough to need no index.

use std::ops::{ControlFlow, RangeInclusive};

use rayon::prelude::*;
use shakmaty::{ByColor, Color};

use super::{Cases, Pattern, game_store::Card};
use crate::{
    Result,
    games::{Duplicates, Outcome, Player},
    perception::View,
};

/// Which games are searched. A game that lacks a rating or a year fails any limit on it.
///
/// ```
/// # use degroot::{games::{Reader, Source}, memory::cases::*};
/// # let sources = [Source::Memory { name: "mine", bytes: b"1. e4 e5 2. Nf3 Nc6 1-0\n\n1. d4 d5 2. c4 0-1" }];
/// # let (library, _) = Cases::learn(&Reader::new(&sources, &()), Options::default(), None)?;
/// let wins = Filter { outcome: Some("1-0".parse()?), ..Filter::default() };
/// assert_eq!(library.find(&"Ke1".parse()?, &wins)?.len(), 1);
/// # Ok::<(), degroot::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// Somebody who has either side.
    pub player: Option<String>,
    /// Who has each side.
    pub sides: ByColor<Option<String>>,
    /// Both players' ratings, as the game gives them.
    pub ratings: Option<RangeInclusive<u16>>,
    /// When it was played.
    pub years: Option<RangeInclusive<u16>>,
    /// How it ended.
    pub outcome: Option<Outcome>,
    /// Whether the pattern also matches with the colours swapped.
    pub either_colour: bool,
}

/// Where a pattern first stood in a game.
///
/// ```
/// # use degroot::{games::{Reader, Source}, memory::cases::*};
/// # let sources = [Source::Memory { name: "mine", bytes: b"1. e4 e5 2. Nf3 Nc6 1-0\n\n1. d4 d5 2. c4 0-1" }];
/// # let (library, _) = Cases::learn(&Reader::new(&sources, &()), Options::default(), None)?;
/// assert_eq!(library.find(&"Nf3".parse()?, &Filter::default())?, [Match { game: 0, ply: 3 }]);
/// # Ok::<(), degroot::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Match {
    /// The game's number, for [`Cases::game`].
    pub game: usize,
    /// How many plies of it come before.
    pub ply: usize,
}

impl Cases {
    /// Every game in whose main line the pattern stands, in the library's order. Of a player's games, one
    /// that is there twice counts once.
    ///
    /// # Errors
    ///
    /// If a name fits nobody or several people, or the file is damaged.
    pub fn find(&self, pattern: &Pattern, filter: &Filter) -> Result<Vec<Match>> {
        let players = self.players(filter)?;
        let passes = self.sieve(filter, &players)?;
        let views = Color::ALL.into_iter().take(1 + usize::from(filter.either_colour));
        let searches: Vec<_> = views.map(|color| pattern.compile(View(color))).collect();
        let search = |game: usize| {
            let card = self.game_store.card(game)?;
            if !passes(card) {
                return Ok(None);
            }
            let score = self.game_store.score(game, card)?;
            let plies = searches.iter().filter_map(|(weights, matches)| {
                weights.replay(&score.start, score.codes, |ply, sum| {
                    if matches(sum) { ControlFlow::Break(ply) } else { ControlFlow::Continue(()) }
                })
            });
            Ok(plies.min().map(|ply| Match { game, ply }))
        };
        let games = (0..self.game_store.len()).into_par_iter().with_min_len(1024);
        let matches: Vec<Match> = games.filter_map(|game| search(game).transpose()).collect::<Result<_>>()?;
        let Some(player) = players.iter().flatten().next() else { return Ok(matches) };
        let (mut duplicates, mut once) = (Duplicates::default(), Vec::new());
        for found in matches {
            let game = self.game(found.game)?;
            once.extend(duplicates.is_new(&game, player.plays(&game, Color::White)).then_some(found));
        }
        Ok(once)
    }

    /// Who the filter's names are: the player of either side, of White and of Black.
    pub(crate) fn players(&self, filter: &Filter) -> Result<[Option<Player>; 3]> {
        let find = |name: &String| Player::among(name, &self.game_store.players()?.iter().copied().collect(), &[]);
        let [either, white, black] =
            [&filter.player, &filter.sides.white, &filter.sides.black].map(|name| name.as_ref().map(find).transpose());
        Ok([either?, white?, black?])
    }

    fn sieve(&self, filter: &Filter, players: &[Option<Player>; 3]) -> Result<impl Fn(Card) -> bool> {
        let lines_of = |player: &Player| -> Result<Vec<u32>> {
            let names = self.game_store.players()?;

            let is_theirs = |name: &str| player.spellings().iter().any(|spelling| spelling == name);
            Ok((0..).zip(names).filter(|(_, (name, _))| is_theirs(name)).map(|(line, _)| line).collect())
        };
        let [either, white, black] = players.each_ref().map(|player| player.as_ref().map(lines_of).transpose());
        let (either, white, black) = (either?, white?, black?);
        let is = |lines: &Option<Vec<u32>>, line: u32| lines.as_ref().is_none_or(|lines| lines.contains(&line));
        let within = |range: &Option<RangeInclusive<u16>>, number: u16| {
            range.as_ref().is_none_or(|range| number > 0 && range.contains(&number))
        };
        Ok(move |card: Card| {
            let Card { players, ratings, year, .. } = card;
            players.iter().any(|&line| is(&either, line))
                && is(&white, players[0])
                && is(&black, players[1])
                && ratings.iter().all(|&rating| within(&filter.ratings, rating))
                && within(&filter.years, year)
                && filter.outcome.is_none_or(|outcome| outcome == card.outcome())
        })
    }
}
