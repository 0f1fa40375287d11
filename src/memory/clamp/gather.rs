//! Filling the collections from games.

use std::{
    collections::VecDeque,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use shakmaty::{Chess, Move, Position};

use super::{COLLECTIONS, Clamp, Collection, Details, Options, PackedBoard, cascade};
use crate::{
    Error, Result,
    games::{Game, Player, Reader, Summary},
    perception::{Placed, View},
};

/// One position from each of this many games measures the cascade. The thesis tests on as many.
pub(super) const CHECKS: usize = 1000;
/// One game in this many can give such a position, so that leaving those games out changes little.
pub(super) const CHECK_INTERVAL: u64 = 10;

/// What a run of games offers.
#[derive(Default)]
pub(super) struct Offer {
    pub games: u64,
    pub positions: u64,
    pub entries: Vec<Entry>,
    /// A position of each game, by the game's number in the run.
    pub checks: Vec<(u64, Chess, Move)>,
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Entry {
    /// The arrival's collection and the departure's, numbered through both ends.
    pub collections: [u32; 2],
    pub board: PackedBoard,
    pub game: u64,
    pub position: u64,
}

/// The collections so far, with the game that each board came from.
pub(super) struct Gathered {
    options: Options,
    boards: Vec<Vec<(PackedBoard, u64)>>,
    full_at: Vec<Option<u64>>,
    games: u64,
    positions: u64,
    checks: VecDeque<(u64, Chess, Move)>,
}

/// Which collections are full. Threads use it only to skip packing boards, so reading it late changes nothing.
pub(super) struct Full(Vec<AtomicBool>);

impl Offer {
    pub fn add(&mut self, game: &Game, player: Option<&Player>, first_ply: u32, full: &Full) {
        let sides = game.movers(player);
        // The game's length picks its check, which spreads the checks over the plies without any randomness.
        let (mut check, mut eligible) = (None, 0);
        let chosen = game.moves.len() * 7919 % 61 % game.moves.len().saturating_sub(first_ply as usize).max(1);
        game.for_each_turn(None, |turn| {
            if turn.ply() < first_ply || !sides[turn.position.turn()] {
                return;
            }
            let (view, played) = (View(turn.position.turn()), turn.played[0]);
            self.positions += 1;
            let mv = view.mv(played);
            let collections = [Placed::arrival(mv).index(), COLLECTIONS + Placed::departure(mv).index()];
            if collections.iter().any(|&collection| !full.0[collection].load(Relaxed)) {
                let board = PackedBoard::new(&view.board(turn.position.board()));
                self.entries.push(Entry {
                    collections: collections.map(|number| number as u32),
                    board,
                    game: self.games,
                    position: self.positions,
                });
            }
            if eligible == chosen {
                check = Some((self.games, turn.position.clone(), played));
            }
            eligible += 1;
        });
        self.checks.extend(check);
        self.games += 1;
    }
}

impl Gathered {
    pub fn new(options: Options) -> Result<(Self, Full)> {
        let options = options.checked()?;
        let (boards, full_at) = (vec![Vec::new(); 2 * COLLECTIONS], vec![None; 2 * COLLECTIONS]);
        let full = Full(boards.iter().map(|_| AtomicBool::new(false)).collect());
        Ok((Self { options, boards, full_at, games: 0, positions: 0, checks: VecDeque::new() }, full))
    }

    pub fn has_room(&self, collection: usize) -> bool {
        self.full_at[collection].is_none()
    }

    pub fn take(&mut self, offer: Offer, full: &Full) {
        for entry in &offer.entries {
            for collection in entry.collections.map(|number| number as usize) {
                if !self.has_room(collection) {
                    continue;
                }
                self.boards[collection].push((entry.board, self.games + entry.game));
                if self.boards[collection].len() == self.options.collection_size as usize {
                    self.full_at[collection] = Some(self.positions + entry.position);
                    full.0[collection].store(true, Relaxed);
                }
            }
        }
        let checks = offer.checks.into_iter().map(|(game, position, played)| (self.games + game, position, played));
        self.checks.extend(checks.filter(|(game, ..)| game % CHECK_INTERVAL == 0));
        self.checks.drain(..self.checks.len().saturating_sub(CHECKS));
        self.games += offer.games;
        self.positions += offer.positions;
    }

    /// The collections, less the boards of some games.
    fn collections(&self, without: &[u64]) -> Clamp {
        let collection = |number: usize| {
            let kept = self.boards[number].iter().filter(|(_, game)| without.binary_search(game).is_err());
            Collection::new(
                kept.map(|&(board, _)| board).collect(),
                self.full_at[number].unwrap_or(self.positions),
                self.options,
            )
        };
        Clamp {
            collections: [0, COLLECTIONS].map(|first| (first..first + COLLECTIONS).map(collection).collect()),
            games: self.games,
            details: Details { options: self.options, positions: self.positions, cascade: Vec::new() },
        }
    }

    pub fn finish(self) -> Result<Clamp> {
        if self.positions == 0 {
            let first_ply = self.options.first_ply;
            return Err(Error::Invalid(format!(
                "nothing to learn from: no readable game has a move from ply {first_ply} on"
            )));
        }
        let (games, checks): (Vec<u64>, Vec<_>) =
            self.checks.iter().map(|(game, position, played)| (*game, (position, *played))).unzip();
        let cascade = cascade::measure(&self.collections(&games), &checks)?;
        let mut clamp = self.collections(&[]);
        clamp.details.cascade = cascade;
        Ok(clamp)
    }
}

impl Clamp {
    /// Fills each collection with the first boards that the games offer.
    ///
    /// # Errors
    ///
    /// If the options are out of range, or the games cannot be read or have no move to learn from.
    pub fn learn(reader: &Reader<'_>, options: Options) -> Result<(Self, Summary)> {
        let (mut gathered, full) = Gathered::new(options)?;
        let summary = reader.read(
            |offer: &mut Offer, game| offer.add(&game, None, options.first_ply, &full),
            |offer| {
                gathered.take(offer, &full);
                Ok(())
            },
        )?;
        Ok((gathered.finish()?, summary))
    }

    /// Fills the collections from games in memory: from everybody's moves, or from one player's.
    ///
    /// # Errors
    ///
    /// If the options are out of range, or the games have no move to learn from.
    pub fn learn_games(games: &[Game], player: Option<&Player>, options: Options) -> Result<Self> {
        let (mut gathered, full) = Gathered::new(options)?;
        for game in games {
            let mut offer = Offer::default();
            offer.add(game, player, options.first_ply, &full);
            gathered.take(offer, &full);
        }
        gathered.finish()
    }
}
