//! The games of a library.
//!
//! Every position has a slot, which holds the move made there. White is to move in the even slots.

use std::{io, path::Path};

use bytemuck::{Pod, Zeroable};
use rustc_hash::FxHashMap;
use shakmaty::{Color, Position};

use super::replay::{Code, END, Squares, encode};
use crate::{
    Result,
    games::{Game, Outcome, Player, play, printable},
    store::{KnowledgeFile, Rows, Spool},
};

const SECTIONS: [&str; 5] = ["starts", "cards", "moves", "headings", "players"];

/// What is known of a game without reading its tags.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
pub(super) struct Card {
    heading: u64,
    heading_bytes: u32,
    plies: u32,
    /// White's and Black's lines in the section of players.
    pub players: [u32; 2],
    /// On FIDE's scale, or 0.
    pub ratings: [u16; 2],
    pub year: u16,
    outcome: u8,
    /// From the lowest bit: White's moves are cases, Black's are, and the game starts from a set-up position.
    flags: u8,
}

impl Card {
    pub fn outcome(self) -> Outcome {
        Outcome::ALL[usize::from(self.outcome % 4)]
    }

    pub fn has_cases_for(self, mover: Color) -> bool {
        self.flags & mover.fold_wb(1, 2) != 0
    }
}

/// Neighbouring games, with slots and headings counted from the first of them.
#[derive(Default)]
pub(super) struct Pile {
    cards: Vec<(u32, Card, [String; 2])>,
    codes: Vec<Code>,
    headings: String,
}

impl Pile {
    /// Adds a game, and returns the slot of its first position.
    pub fn add(&mut self, game: &Game, player: Option<&Player>) -> u32 {
        if game.start.turn().is_black() {
            self.codes.push(END);
        }
        let (start, heading) = (self.codes.len() as u32, game.heading());
        let [white, black] = {
            let movers = game.movers(player);
            [movers.white, movers.black].map(u8::from)
        };
        let card = Card {
            heading: self.headings.len() as u64,
            heading_bytes: heading.len() as u32,
            plies: game.moves.len() as u32,
            players: [0; 2],
            ratings: Color::ALL.map(|color| game.written_rating(color).unwrap_or(0)),
            year: game.year().unwrap_or(0),
            outcome: game.outcome() as u8,
            flags: white | black << 1 | u8::from(game.is_set_up()) << 2,
        };
        self.cards.push((start, card, Color::ALL.map(|color| printable(game.player(color).unwrap_or("?")))));
        self.headings += &heading;
        self.codes.extend(game.moves.iter().map(|&ply| encode(ply)).chain([END]));
        self.codes.resize(self.codes.len().next_multiple_of(2), END);
        start
    }

    pub fn slots(&self) -> usize {
        self.codes.len()
    }

    pub fn append(&mut self, other: Self) {
        let (slots, bytes) = (self.slots() as u32, self.headings.len() as u64);
        let shifted = |(start, card, names): (u32, Card, _)| {
            (slots + start, Card { heading: bytes + card.heading, ..card }, names)
        };
        self.cards.extend(other.cards.into_iter().map(shifted));
        self.codes.extend(other.codes);
        self.headings += &other.headings;
    }

    /// Its games as the sections of a library.
    pub fn spools(self) -> io::Result<[Spool; 5]> {
        let mut writer = ShelfWriter::new(None);
        writer.add(self)?;
        writer.finish()
    }

    /// The games of such sections.
    pub fn load(file: &KnowledgeFile) -> Result<Self> {
        let game_store = GameStore::open(file)?;
        let players = game_store.players()?;
        let name = |line: u32| players.get(line as usize).map_or_else(String::new, |(name, _)| (*name).to_owned());
        let cards = game_store
            .starts
            .all()?
            .iter()
            .zip(game_store.cards.all()?)
            .map(|(&start, &card)| (u32::from_le_bytes(start), card, { card.players }.map(name)));
        Ok(Self {
            cards: cards.collect(),
            codes: game_store.moves.all()?.to_vec(),
            headings: String::from_utf8_lossy(game_store.headings.all()?).into(),
        })
    }
}

pub(super) struct ShelfWriter {
    spools: [Spool; 5],
    /// Each name's line, and its number of games.
    players: FxHashMap<String, (u32, u64)>,
}

impl ShelfWriter {
    pub fn new(folder: Option<&Path>) -> Self {
        Self { spools: SECTIONS.map(|name| Spool::new(name, folder)), players: FxHashMap::default() }
    }

    pub fn games(&self) -> u64 {
        (self.spools[0].len() / size_of::<u32>()) as u64
    }

    pub fn slots(&self) -> usize {
        self.spools[2].len() / size_of::<Code>()
    }

    pub fn add(&mut self, pile: Pile) -> io::Result<()> {
        let first_slot = self.slots() as u32;
        let [starts, cards, moves, headings, _] = &mut self.spools;
        for (start, card, names) in pile.cards {
            let players = names.map(|name| {
                let next = self.players.len() as u32;
                let (line, games) = self.players.entry(name).or_insert((next, 0));
                *games += 1;
                *line
            });
            starts.extend(&[first_slot + start])?;
            cards.extend(&[Card { heading: headings.len() as u64 + card.heading, players, ..card }])?;
        }
        moves.extend(&pile.codes)?;
        headings.extend(pile.headings.as_bytes())
    }

    pub fn finish(mut self) -> io::Result<[Spool; 5]> {
        let mut players = Vec::from_iter(self.players);
        players.sort_unstable_by_key(|(_, (line, _))| *line);
        players
            .iter()
            .try_for_each(|(name, (_, games))| self.spools[4].extend(format!("{games} {name}\n").as_bytes()))?;
        Ok(self.spools)
    }
}

/// A game, ready to be replayed.
pub(super) struct Score<'a> {
    pub first_slot: usize,
    pub start: Squares,
    /// One for each position, so that the last is [`END`].
    pub codes: &'a [Code],
}

impl Score<'_> {
    #[inline(always)]
    pub fn mover(&self, ply: usize) -> Color {
        Color::from_white((self.first_slot + ply).is_multiple_of(2))
    }
}

pub(super) struct GameStore {
    file: KnowledgeFile,
    starts: Rows<[u8; 4]>,
    cards: Rows<Card>,
    moves: Rows<Code>,
    headings: Rows<u8>,
}

impl GameStore {
    pub fn open(file: &KnowledgeFile) -> Result<Self> {
        let [starts, cards, moves, headings, _] = SECTIONS;
        Ok(Self {
            starts: Rows::open(file, starts)?,
            cards: Rows::open(file, cards)?,
            moves: Rows::open(file, moves)?,
            headings: Rows::open(file, headings)?,
            file: file.clone(),
        })
    }

    pub fn len(&self) -> usize {
        self.cards.len()
    }

    pub fn slots(&self) -> usize {
        self.moves.len()
    }

    /// What tells the game and the ply of a slot.
    pub fn locator(&self) -> Result<impl Fn(usize) -> (usize, usize)> {
        let starts = self.starts.all()?;
        let slot_of = |start: &[u8; 4]| u32::from_le_bytes(*start) as usize;
        Ok(move |slot: usize| {
            let game = starts.partition_point(|start| slot_of(start) <= slot).saturating_sub(1);
            (game, slot.saturating_sub(starts.get(game).map_or(0, slot_of)))
        })
    }

    #[inline]
    pub fn card(&self, game: usize) -> Result<Card> {
        self.cards.get(game)
    }

    /// The names of the players with their numbers of games, in the order that cards number them.
    pub fn players(&self) -> Result<Vec<(&str, u64)>> {
        let text = str::from_utf8(self.file.section(SECTIONS[4])?).map_err(|error| self.file.damaged(error))?;
        let lines = text.lines().map(|line| line.split_once(' ').unwrap_or_default());
        Ok(lines.map(|(games, name)| (name, games.parse().unwrap_or(0))).collect())
    }

    fn heading(&self, card: Card) -> Result<Game> {
        let start = card.heading as usize;
        let text = self.headings.slice(start..start.saturating_add(card.heading_bytes as usize))?;
        Game::from_heading(&String::from_utf8_lossy(text)).map_err(|error| self.file.damaged(error))
    }

    #[inline]
    pub fn score(&self, game: usize, card: Card) -> Result<Score<'_>> {
        let first_slot = u32::from_le_bytes(self.starts.get(game)?) as usize;
        let start = if card.flags & 4 == 0 { Squares::START } else { Squares::of(self.heading(card)?.start.board()) };
        Ok(Score { first_slot, start, codes: self.moves.slice(first_slot..first_slot + card.plies as usize + 1)? })
    }

    pub fn game(&self, number: usize) -> Result<Game> {
        let card = self.card(number)?;
        let (mut game, score) = (self.heading(card)?, self.score(number, card)?);
        let (mut position, mut squares) = (game.start.clone(), score.start);
        for &code in &score.codes[..card.plies as usize] {
            let ply = squares.decode(code);
            if !ply.map_or(!position.is_check(), |mv| position.is_legal(mv)) {
                return Err(self.file.damaged(format!("an illegal move in game {number}")));
            }
            play(&mut position, ply);
            squares = squares.after(&[code]);
            game.moves.push(ply);
        }
        Ok(game)
    }
}
