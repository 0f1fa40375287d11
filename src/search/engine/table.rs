//! The transposition table. An entry is one atomic word, so threads share it without locks and never see half of one.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use zerocopy::FromBytes;

use crate::{Result, games::PackedMove, search::value::DECISIVE};

const GENERATIONS: usize = 32;

/// What a stored value says about the true one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Bound {
    AtLeast = 1,
    AtMost = 2,
    Exact = 3,
}

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub mv: PackedMove,
    pub value: i32,
    pub depth: i32,
    pub bound: Bound,
    /// Whether the position has been in a principal variation.
    pub was_pv: bool,
}

impl Entry {
    /// Whether the true value is known to be on the same side of `threshold` as the stored one.
    #[inline(always)]
    pub fn settles(self, threshold: i32) -> bool {
        self.bound != if self.value >= threshold { Bound::AtMost } else { Bound::AtLeast }
    }

    /// The stored value where it is known to be nearer the truth than the static one, and else that.
    #[inline(always)]
    pub fn refine(self, static_eval: i32) -> i32 {
        if self.settles(static_eval) && self.value.abs() < DECISIVE { self.value } else { static_eval }
    }
}

/// The memory of a table.
pub(super) struct Storage {
    memory: crate::pages::Pages,
    /// How many searches have used it since it was clear.
    searches: usize,
}

impl Storage {
    pub fn new(megabytes: usize) -> Result<Self> {
        Ok(Self { memory: crate::pages::megabytes(megabytes)?, searches: 0 })
    }

    pub fn clear(&mut self) {
        if std::mem::take(&mut self.searches) > 0 {
            self.memory.fill(0);
        }
    }

    /// The table for a new search, which may replace what earlier ones stored.
    pub fn table(&mut self) -> Table<'_> {
        self.searches += 1;
        let words = <[AtomicU64]>::mut_from_bytes(&mut self.memory).expect("pages are aligned");
        Table { words, generation: (self.searches % GENERATIONS) as u8 }
    }
}

/// From the lowest bits up, a word holds 16 of the key, the move, the value, 8 of depth, 2 of bound, `was_pv`
/// and the generation.
pub(super) struct Table<'a> {
    words: &'a [AtomicU64],
    generation: u8,
}

impl Table<'_> {
    /// How many entries in a thousand are from this search.
    pub fn usage(&self) -> u32 {
        self.words[..1000].iter().filter(|word| self.is_current(word.load(Relaxed))).count() as u32
    }

    fn is_current(&self, word: u64) -> bool {
        word != 0 && (word >> 59) as u8 == self.generation
    }

    #[inline(always)]
    fn index(&self, key: u64) -> usize {
        ((u128::from(key) * self.words.len() as u128) >> 64) as usize
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        prefetch_index::prefetch_index(self.words, self.index(key));
    }

    #[inline(always)]
    pub fn get(&self, key: u64, ply: usize) -> Option<Entry> {
        let word = self.words[self.index(key)].load(Relaxed);
        let bound = [None, Some(Bound::AtLeast), Some(Bound::AtMost), Some(Bound::Exact)][(word >> 56) as usize & 3];
        Some(Entry {
            bound: bound.filter(|_| word as u16 == key as u16)?,
            mv: PackedMove((word >> 16) as u16),
            value: shift_proof(i32::from((word >> 32) as i16), -(ply as i32)),
            depth: i32::from((word >> 48) as u8),
            was_pv: word >> 58 & 1 == 1,
        })
    }

    #[inline(always)]
    pub fn put(&self, key: u64, ply: usize, entry: Entry) {
        let slot = &self.words[self.index(key)];
        let old = slot.load(Relaxed);
        let same = old as u16 == key as u16;
        if entry.bound != Bound::Exact && self.is_current(old) && entry.depth + 4 <= i32::from((old >> 48) as u8) {
            return;
        }
        let mv = if same && entry.mv == PackedMove::NONE { (old >> 16) as u16 } else { entry.mv.0 };
        let fields = [key as u16, mv, shift_proof(entry.value, ply as i32) as u16];
        let flags = entry.depth as u64
            | (entry.bound as u64) << 8
            | u64::from(entry.was_pv) << 10
            | u64::from(self.generation) << 11;
        slot.store(fields.into_iter().rev().fold(flags, |word, field| word << 16 | u64::from(field)), Relaxed);
    }
}

/// A stored mate counts its plies from the position, and a searched one from the root.
#[inline(always)]
fn shift_proof(value: i32, plies: i32) -> i32 {
    if value.abs() >= DECISIVE { value + value.signum() * plies } else { value }
}
