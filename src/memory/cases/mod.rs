//! Flinter and Keane's TAL: a library of games in which every position is a case. `docs/cases.md` has the method.
//!
//! ```
//! use degroot::{games::{self, Reader, SAMPLE}, memory::cases::{Cases, Options}};
//!
//! let (library, _) = Cases::learn(&Reader::new(&[SAMPLE], &()), Options::default(), None)?;
//! let position = games::parse_position("d4 Nf6 c4 e6 Nc3 Bb4 e3 c5 Bd3 Nc6 Nf3 Bxc3+ bxc3 d6 h3")?.end();
//! for case in library.similar(&position, 3)? {
//!     println!("{:.2} {}", case.similarity, case.game.title());
//! }
//! # Ok::<(), degroot::Error>(())
//! ```

mod adaptation;
#[cfg(feature = "cli")]
mod baseline;
mod build;
mod find;
mod game_store;
mod graph;
mod index;
mod index_keys;
mod part;
mod pattern;
mod rarity;
mod replay;
mod retrieval;
mod similar;
mod sorter;

use std::path::Path;

use serde::{Deserialize, Serialize};

#[cfg(feature = "cli")]
pub(crate) use self::baseline::Bm25;
pub use self::graph::Arc;
use self::{build::Builder, game_store::GameStore, graph::Graph, index::Index, rarity::Census};
pub use self::{
    find::{Filter, Match},
    pattern::Pattern,
    similar::Similar,
};
pub(crate) use self::{graph::Node, index::BaseChunk};
use crate::{
    Error, Progress, Result,
    games::{Game, Player, Reader, Summary},
    store::{Header, KnowledgeFile, Method, write_atomically},
};

/// Which chunks are kept, by how many times they occur in all positions.
///
/// ```
/// # use degroot::{games::{Reader, Source}, memory::cases::*};
/// # let sources = [Source::Memory { name: "mine", bytes: b"1. e4 e5 2. Nf3 Nc6 1-0\n\n1. d4 d5 2. c4 0-1" }];
/// let papers = Options { min_frequency: Some(11), max_frequency: Some(499) };
/// assert!(Cases::learn(&Reader::new(&sources, &()), papers, None).is_ok());
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// The fewest times. The default is 1; the paper has 11.
    pub min_frequency: Option<u32>,
    /// The most times. The default is the paper's 499 for each 350 games, and never less.
    pub max_frequency: Option<u32>,
}

/// What a library says about itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Details {
    /// The positions of all games, the first and last of each included.
    pub positions: u64,
    /// How many of them differ: the nodes of the game graph.
    pub nodes: u64,
    /// The different moves from those.
    pub arcs: u64,
    /// How many different chunks were seen.
    pub candidates: u64,
    /// How many of them were seen once.
    pub singletons: u64,
    /// How many of them were kept.
    pub base_chunks: u64,
    /// The fewest and the most times that a chunk which was kept occurs.
    pub band: [u32; 2],
    /// The names of the one player whose moves are its cases, if there is one.
    pub player: Vec<String>,
}

/// A library of games, with its game graph and its chunks. As an advisor, it proposes the moves of like positions.
///
/// ```
/// # use degroot::{games::{Reader, Source}, memory::cases::*};
/// # let sources = [Source::Memory { name: "mine", bytes: b"1. e4 e5 2. Nf3 Nc6 1-0\n\n1. d4 d5 2. c4 0-1" }];
/// let (library, _) = Cases::learn(&Reader::new(&sources, &()), Options::default(), None)?;
/// assert_eq!(library.game(1)?.uci(), "d2d4 d7d5 c2c4");
/// # Ok::<(), degroot::Error>(())
/// ```
pub struct Cases {
    file: KnowledgeFile,
    details: Details,
    game_store: GameStore,
    graph: Graph,
    index: Index,
    census: Census,
}

impl Cases {
    /// Builds a library in the file `path`, in bounded memory. Without a path, it is built in memory.
    ///
    /// # Errors
    ///
    /// If the games cannot be read or are too many, if the band is empty, or if writing fails. An earlier file at
    /// `path` is then untouched.
    pub fn learn(reader: &Reader<'_>, options: Options, path: Option<&Path>) -> Result<(Self, Summary)> {
        let mut builder = Builder::new(options, None, path)?;
        let summary =
            reader.read(|batch: &mut build::Batch, game| batch.add(&game, None), |batch| builder.add(batch))?;
        Ok((builder.finish(reader.progress())?, summary))
    }

    /// A library in memory that has the games alone, which is all that [`Cases::find`] needs.
    pub(crate) fn store_only(reader: &Reader<'_>) -> Result<Self> {
        let mut builder = Builder::new(Options::default(), None, None)?;
        reader.read(|batch: &mut build::Batch, game| _ = batch.pile.add(&game, None), |batch| builder.add(batch))?;
        builder.finish(&())
    }

    /// As [`Cases::learn`], from games in memory. With a player, only that player's moves are cases.
    ///
    /// # Errors
    ///
    /// As [`Cases::learn`].
    pub fn learn_games(
        games: &[Game],
        player: Option<&Player>,
        options: Options,
        path: Option<&Path>,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let mut builder = Builder::new(options, player, path)?;
        builder.add_games(games, player)?;
        builder.finish(progress)
    }

    /// Opens the library in a knowledge file. Its blocks are read when they are needed.
    ///
    /// # Errors
    ///
    /// If the file is of another method, or lacks a part.
    pub fn load(file: &KnowledgeFile) -> Result<Self> {
        Ok(Self {
            details: file.details(Method::Cases)?,
            game_store: GameStore::open(file)?,
            graph: Graph::open(file)?,
            index: Index::open(file)?,
            census: Census::load(file)?,
            file: file.clone(),
        })
    }

    /// Writes a copy of the library.
    ///
    /// # Errors
    ///
    /// If writing fails. An earlier file at `path` is then untouched.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        write_atomically(path, |out| out.write_all(self.file.bytes()))
    }

    /// What its knowledge file says about it.
    pub fn header(&self) -> Header {
        self.file.header().clone()
    }

    /// Its knowledge file, which may be in memory.
    pub fn file(&self) -> &KnowledgeFile {
        &self.file
    }

    /// Its counts and its band.
    pub fn details(&self) -> &Details {
        &self.details
    }

    /// One of its games, with the tags and the main line. Games are numbered from 0 in the order they were read.
    ///
    /// # Errors
    ///
    /// If there is no such game, or the file is damaged there.
    pub fn game(&self, number: usize) -> Result<Game> {
        if number >= self.game_store.len() {
            return Err(Error::Invalid(format!(
                "the library has no game {number}: it holds {}",
                self.game_store.len()
            )));
        }
        self.game_store.game(number)
    }
}
