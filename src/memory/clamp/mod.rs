//! CLAMP, from Cook's *Computational Chunking in Chess* (2011).
//!
//! For each piece and square, a *collection* holds the boards that came before a move to that square, and another
//! those before a move from it. A *chunk* is a set of pieces on squares that is frequent in a collection. Only the
//! collections are stored: chunks are mined when asked for.
//!
//! ```
//! use degroot::{advisor::{Advisor, Question}, games::{self, Reader, SAMPLE}, memory::clamp::{Clamp, Options, Settings}};
//!
//! let (clamp, _) = Clamp::learn(&Reader::new(&[SAMPLE], &()), Options::default())?;
//! let position = games::parse_position("e4 e5 Nf3 Nc6 Bb5 a6")?.end();
//! let moves = clamp.advisor(Settings::default())?.ranked(Question::new(&position))?;
//! assert!(moves[0].score > moves[20].score);
//! # Ok::<(), degroot::Error>(())
//! ```

mod cascade;
mod collection;
mod defence;
mod gather;
mod library;
mod map_files;
mod mining;
mod part;
mod reasons;
mod scorer;
mod settings;

use std::path::Path;

use serde::{Deserialize, Serialize};
use shakmaty::{Bitboard, Color, Rank, Role};

use self::collection::{Collection, PackedBoard};
pub use self::settings::Settings;
pub(crate) use self::{cascade::CASCADE, library::Supported, scorer::Scorer};
pub use self::{
    library::Library,
    settings::{Direction, Scoring},
};
use crate::{
    Error, Result,
    perception::Placed,
    store::{self, Header, KnowledgeFile, Method},
};

/// One collection for each of White's pieces on each square.
const COLLECTIONS: usize = Placed::COUNT / 2;
const SECTIONS: [&str; 2] = ["move-to", "move-from"];

/// How collections are gathered. The defaults are the thesis's.
///
/// ```
/// # use degroot::{advisor::*, games::{self, Reader, SAMPLE}, memory::clamp::*};
/// let options = Options { collection_size: 100, ..Options::default() };
/// assert_eq!(Clamp::learn(&Reader::new(&[SAMPLE], &()), options)?.0.options().collection_size, 100);
/// # Ok::<(), degroot::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Options {
    /// How many boards fill a collection.
    pub collection_size: u32,
    /// The percentage of a collection's boards that a chunk must be on.
    pub support: f64,
    /// How many plies of each game are passed over.
    pub first_ply: u32,
}

impl Options {
    /// The largest collection size.
    pub const MAX_COLLECTION_SIZE: u32 = 100_000;

    fn checked(self) -> Result<Self> {
        let valid = (1..=Self::MAX_COLLECTION_SIZE).contains(&self.collection_size)
            && self.support > 0.0
            && self.support <= 100.0;
        if valid {
            Ok(self)
        } else {
            Err(Error::invalid("a collection holds 1 to 100,000 boards, and support is a percentage above 0"))
        }
    }
}

impl Default for Options {
    fn default() -> Self {
        Self { collection_size: 1000, support: 1.0, first_ply: 20 }
    }
}

/// The end of a move that a collection is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// The piece's arrival on a square (chapter 6).
    To,
    /// Its departure from one (chapter 8).
    From,
}

impl End {
    /// White's pieces on the squares where this can happen: 360 arrivals, and 368 departures.
    pub fn moves(self) -> impl Iterator<Item = Placed> {
        let no_pawns = Bitboard::BACKRANKS | if self == Self::To { Rank::Second.into() } else { Bitboard::EMPTY };
        let squares = move |role| if role == Role::Pawn { !no_pawns } else { Bitboard::FULL };
        Role::ALL.into_iter().flat_map(move |role| {
            squares(role).into_iter().map(move |square| Placed::new(role.of(Color::White), square))
        })
    }
}

/// Every collection. Black's moves are mirrored into White's.
///
/// ```
/// # use degroot::{advisor::*, games::{self, Reader, SAMPLE}, memory::clamp::*};
/// let (clamp, _) = Clamp::learn(&Reader::new(&[SAMPLE], &()), Options::default())?;
/// let position = games::parse_position("d4 Nf6 c4")?.end();
/// assert!(clamp.advisor(Settings::default())?.ranked(Question::new(&position))?[0].chunks > 0);
/// # Ok::<(), degroot::Error>(())
/// ```
pub struct Clamp {
    /// By [`End`], then by [`Placed::index`].
    collections: [Vec<Collection>; 2],
    games: u64,
    details: Details,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Details {
    #[serde(flatten)]
    options: Options,
    /// How many positions were examined. None were if the collections came from `.MAP` files.
    positions: u64,
    /// For each step of the cascade, the top-4 percentage measured on held-out positions.
    cascade: Vec<Option<f64>>,
}

impl Clamp {
    /// Reads collections from a knowledge file.
    ///
    /// # Errors
    ///
    /// If the file is of another method, or is damaged.
    pub fn load(file: &KnowledgeFile) -> Result<Self> {
        let details: Details = file.details(Method::Clamp)?;
        details.options.checked().map_err(|error| file.damaged(error))?;
        let read = |name: &str| {
            let mut bytes = file.section(name)?;
            let collections: Option<Vec<_>> =
                (0..COLLECTIONS).map(|_| Collection::read(&mut bytes, details.options)).collect();
            collections.filter(|_| bytes.is_empty()).ok_or_else(|| file.damaged(format!("section {name} is malformed")))
        };
        let (to, from) = rayon::join(|| read(SECTIONS[0]), || read(SECTIONS[1]));
        Ok(Self { collections: [to?, from?], games: file.header().games, details })
    }

    /// Writes a knowledge file.
    ///
    /// # Errors
    ///
    /// If writing fails. An earlier file at `path` is then untouched.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let sections = [0, 1].map(|end| {
            let mut bytes = Vec::new();
            self.collections[end].iter().for_each(|collection| collection.write(&mut bytes));
            (SECTIONS[end].to_owned(), bytes)
        });
        store::write(path.as_ref(), &self.header(), &sections)
    }

    /// What its knowledge file says about it.
    pub fn header(&self) -> Header {
        Header::new(Method::Clamp, self.games, &self.details)
    }

    /// How it was gathered.
    pub fn options(&self) -> Options {
        self.details.options
    }

    /// How many boards one collection holds. `step` is one of [`End::moves`].
    pub fn boards(&self, end: End, mv: Placed) -> usize {
        self.collection(end, mv).boards.len()
    }

    /// How many positions it takes to fill a move-to collection (Table 6.1), extrapolated if it is not full.
    pub fn rareness(&self, arrival: Placed) -> Option<f64> {
        let collection = self.collection(End::To, arrival);
        (collection.examined > 0 && !collection.boards.is_empty())
            .then(|| collection.examined as f64 / collection.fullness())
    }

    /// The same collections with only some thousandths of their boards, taken evenly.
    #[cfg(feature = "cli")]
    pub(crate) fn thinned(&self, thousandths: usize) -> Self {
        let thin = |collection: &Collection| {
            let kept = collection.boards.len() * thousandths / 1000;
            let boards = (0..kept).map(|nth| collection.boards[nth * collection.boards.len() / kept]);
            Collection::new(boards.collect(), collection.examined, self.options())
        };
        Self {
            collections: self.collections.each_ref().map(|end| end.iter().map(thin).collect()),
            games: self.games,
            details: self.details.clone(),
        }
    }

    fn collection(&self, end: End, mv: Placed) -> &Collection {
        &self.collections[end as usize][mv.index() % COLLECTIONS]
    }
}
