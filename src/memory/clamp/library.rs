//! A library: every move-to collection's chunks of one size and shape.

use std::{cmp::Reverse, collections::BinaryHeap, fmt};

use rayon::prelude::*;
use serde::Serialize;
use shakmaty::{Bitboard, Square};

use super::{
    Clamp, End,
    collection::Index,
    defence::Defences,
    mining::{Extension, Miner},
};
use crate::{
    Error, Progress, Result,
    perception::{Chunk, Placed},
};

/// Which chunks count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Library {
    /// How many pieces a chunk has: 2 to 7.
    pub size: u8,
    /// The side of a square window that it must fit in: 3 to 7, or 8 for the whole board.
    pub area: u8,
    /// Whether its pieces must be connected by defence.
    pub defensive: bool,
}

impl Default for Library {
    /// Pairs on the whole board, which predict best.
    fn default() -> Self {
        Self::window(8, 2)
    }
}

impl fmt::Display for Library {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}chunks of {} pieces", if self.defensive { "defensive " } else { "" }, self.size)?;
        if self.area < 8 { write!(out, " within {0}x{0} squares", self.area) } else { Ok(()) }
    }
}

/// For each area and square, the squares that can share a window with it.
static WINDOWS: [[Bitboard; 64]; 9] = {
    let (mut table, mut index) = ([[Bitboard::EMPTY; 64]; 9], 0_usize);
    while index < 9 * 64 * 64 {
        let (area, a, b) = (index / 4096, index / 64 % 64, index % 64);
        if (a / 8).abs_diff(b / 8) < area && (a % 8).abs_diff(b % 8) < area {
            table[area][a].0 |= 1 << b;
        }
        index += 1;
    }
    table
};

impl Library {
    /// The most pieces that a chunk can have.
    pub const MAX_SIZE: usize = 7;

    /// Chunks of `size` pieces that fit in a window of `area` by `area` squares.
    pub const fn window(area: u8, size: u8) -> Self {
        Self { size, area, defensive: false }
    }

    #[inline(always)]
    pub(super) fn around(self, square: Square) -> Bitboard {
        WINDOWS[usize::from(self.area)][square.to_usize()]
    }

    pub(super) fn checked(self) -> Result<Self> {
        let valid = (2..=Self::MAX_SIZE).contains(&usize::from(self.size)) && (3..=8).contains(&self.area);
        if valid {
            Ok(self)
        } else {
            Err(Error::invalid("a chunk has 2 to 7 pieces, and an area is 3 to 8 squares wide"))
        }
    }
}

/// A chunk of one move-to collection.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Supported {
    /// On how many of the collection's boards it is.
    pub support: u32,
    /// The piece and square of the move that followed.
    pub arrival: Placed,
    /// The pieces, with White as the mover.
    pub chunk: Chunk,
}

impl Clamp {
    /// Mines a library, and counts its chunks.
    ///
    /// # Errors
    ///
    /// If the library's size or area is out of range.
    pub fn count(&self, library: Library, progress: &dyn Progress) -> Result<u64> {
        let counts =
            self.mine(library, None, progress, |count: &mut u64, _, _, _, last| *count += last.len() as u64)?;
        Ok(counts.into_iter().sum())
    }

    /// A library's `top` chunks by support, of one move or of all.
    ///
    /// # Errors
    ///
    /// If the library's size or area is out of range.
    pub fn strongest(
        &self,
        library: Library,
        only: Option<Placed>,
        top: usize,
        progress: &dyn Progress,
    ) -> Result<Vec<Supported>> {
        let heaps = self.mine(
            library,
            only,
            progress,
            |best: &mut BinaryHeap<Reverse<Supported>>, arrival, index, first, last| {
                for last in last {
                    if best.len() < top || best.peek().is_some_and(|weakest| last.support > weakest.0.support) {
                        best.push(Reverse(Supported {
                            support: last.support,
                            arrival,
                            chunk: index.chunk(first, last.slot),
                        }));
                        if best.len() > top {
                            best.pop();
                        }
                    }
                }
            },
        )?;
        let mut all: Vec<Reverse<Supported>> = heaps.into_iter().flatten().collect();
        all.sort_unstable();
        Ok(all.into_iter().take(top).map(|strongest| strongest.0).collect())
    }

    /// On how many boards of a move-to collection a chunk is: its profile (section 6.12), for one move.
    pub fn support(&self, chunk: &Chunk, arrival: Placed) -> usize {
        let boards = self.collection(End::To, arrival).boards.iter();
        boards
            .filter(|board| {
                board.pieces().filter(|piece| chunk.pieces().contains(piece)).count() == chunk.pieces().len()
            })
            .count()
    }

    /// Mines each move-to collection into a `T`, in parallel.
    fn mine<T: Default + Send>(
        &self,
        library: Library,
        only: Option<Placed>,
        progress: &dyn Progress,
        visit: impl Fn(&mut T, Placed, &Index, &[u16], &[Extension]) + Sync,
    ) -> Result<Vec<T>> {
        let library = library.checked()?;
        let arrivals: Vec<Placed> =
            End::To.moves().filter(|&arrival| only.is_none_or(|only| only == arrival)).collect();
        progress.start("Mining chunks", Some(arrivals.len() as u64));
        let mine = |miner: &mut Miner, &arrival: &Placed| {
            let (collection, mut result) = (self.collection(End::To, arrival), T::default());
            let index = collection.build_index();
            let defences = library.defensive.then(|| Defences::new(&collection.boards, &index));
            let slots: Vec<u16> = (0..index.pieces.len() as u16).collect();
            miner.mine(&index, defences.as_ref(), library, &slots, |first, last| {
                visit(&mut result, arrival, &index, first, last)
            });
            progress.advance(1);
            result
        };
        Ok(arrivals.par_iter().with_max_len(4).map_init(Miner::default, mine).collect())
    }
}
