//! The chunk library: for each cue that was kept, the runs of positions that have it.

use std::{io, ops::RangeInclusive, path::Path};

use bytemuck::{Pod, Zeroable};
use shakmaty::{Color, Square};

use super::{Cases, Details, index_keys::IndexKey, sorter::Record};
use crate::{
    Result,
    perception::Chunk,
    store::{KnowledgeFile, Rows, Spool},
};

const SECTIONS: [&str; 2] = ["cues", "runs"];
/// A run is its distance from the start of the one before, then 5 bits of length and 1 for a cue of Black's.
const DETAIL_BITS: u32 = 6;
const LONGEST_GAP: u32 = u32::MAX >> DETAIL_BITS;

/// A cue's list starts where the one before it ends: its frequency, and then its runs.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct Entry {
    key: u64,
    end: u64,
}

/// One bucket's part of the index.
#[derive(Default)]
pub(super) struct Digest {
    entries: Vec<Entry>,
    lists: Vec<u32>,
    counts: Details,
}

impl Digest {
    pub fn of(sorted: &[Record], band: &RangeInclusive<u32>) -> Self {
        let mut digest = Self::default();
        for runs in sorted.chunk_by(|a, b| a.key == b.key) {
            let frequency = runs.iter().fold(0_u32, |sum, run| sum.saturating_add(run.detail >> 1));
            if IndexKey::chunk(runs[0].key).is_some() {
                digest.counts.candidates += 1;
                digest.counts.singletons += u64::from(frequency == 1);
                digest.counts.base_chunks += u64::from(band.contains(&frequency));
            }
            if !band.contains(&frequency) {
                continue;
            }
            digest.lists.push(frequency);
            let mut last = 0;
            for run in runs {
                while run.slot - last > LONGEST_GAP {
                    digest.lists.push(LONGEST_GAP << DETAIL_BITS);
                    last += LONGEST_GAP;
                }
                digest.lists.push((run.slot - last) << DETAIL_BITS | run.detail);
                last = run.slot;
            }
            digest.entries.push(Entry { key: runs[0].key, end: digest.lists.len() as u64 });
        }
        digest
    }

    pub fn spools(folder: Option<&Path>) -> [Spool; 2] {
        SECTIONS.map(|name| Spool::new(name, folder))
    }

    pub fn write(mut self, [entries, lists]: &mut [Spool; 2], details: &mut Details) -> io::Result<()> {
        details.candidates += self.counts.candidates;
        details.singletons += self.counts.singletons;
        details.base_chunks += self.counts.base_chunks;
        self.entries.iter_mut().for_each(|entry| entry.end += (lists.len() / size_of::<u32>()) as u64);
        entries.extend(&self.entries)?;
        lists.extend(&self.lists)
    }
}

/// The runs of one cue, read from the first slot on.
pub(super) struct Runs<'a> {
    pub frequency: u32,
    rest: &'a [[u8; 4]],
    slot: usize,
}

impl Runs<'_> {
    /// Tells `visit` the first slot of each further run that starts before `end`, and its length and colour.
    #[inline(always)]
    pub fn before(&mut self, end: usize, mut visit: impl FnMut(usize, usize)) {
        while let Some((run, rest)) = self.rest.split_first() {
            let run = u32::from_le_bytes(*run) as usize;
            let slot = self.slot + (run >> DETAIL_BITS);
            if slot >= end {
                return;
            }
            (self.slot, self.rest) = (slot, rest);
            visit(slot, run % (1 << DETAIL_BITS));
        }
    }
}

pub(super) struct Index {
    entries: Rows<Entry>,
    lists: Rows<[u8; 4]>,
}

impl Index {
    pub fn open(file: &KnowledgeFile) -> Result<Self> {
        Ok(Self { entries: Rows::open(file, SECTIONS[0])?, lists: Rows::open(file, SECTIONS[1])? })
    }

    fn start(&self, row: usize) -> Result<usize> {
        row.checked_sub(1).map_or(Ok(0), |before| Ok(self.entries.get(before)?.end as usize))
    }

    fn frequency(&self, row: usize) -> Result<u32> {
        self.lists.get(self.start(row)?).map(u32::from_le_bytes)
    }

    /// A cue's runs, if it was kept.
    pub fn runs(&self, index_key: IndexKey) -> Result<Option<Runs<'_>>> {
        let row = self.entries.seek(|entry| entry.key < index_key.key)?;
        if row == self.entries.len() || self.entries.get(row)?.key != index_key.key {
            return Ok(None);
        }
        let frequency = self.frequency(row)?;
        Ok(Some(Runs { frequency, rest: self.lists.slice(self.start(row)? + 1..self.start(row + 1)?)?, slot: 0 }))
    }
}

/// A chunk that the library kept, with White's piece as the salient one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BaseChunk {
    /// Its pieces.
    pub chunk: Chunk,
    /// Where the salient piece stands.
    pub salient: Square,
    /// How many times it occurs in all positions, for either colour.
    pub frequency: u32,
}

impl Cases {
    /// The commonest base chunks, commonest first.
    ///
    /// # Errors
    ///
    /// If the file is damaged.
    pub fn commonest(&self, top: usize) -> Result<Vec<BaseChunk>> {
        let mut kept = std::collections::BinaryHeap::new();
        for (row, entry) in self.index.entries.all()?.iter().enumerate() {
            let Some(chunk) = IndexKey::chunk(entry.key) else { continue };
            let rank = (std::cmp::Reverse(self.index.frequency(row)?), chunk.0);
            if kept.len() < top {
                kept.push(rank);
            } else if let Some(mut last) = kept.peek_mut().filter(|last| rank < **last) {
                *last = rank;
            }
        }
        let describe = |(frequency, number): (std::cmp::Reverse<u32>, u64)| {
            let chunk = crate::perception::Salient(number);
            BaseChunk { chunk: chunk.chunk(Color::White), salient: chunk.piece().square(), frequency: frequency.0 }
        };
        Ok(kept.into_sorted_vec().into_iter().map(describe).collect())
    }
}
