//! Sorting more records than fit in memory.

use std::{
    io::{self, Read, Seek, SeekFrom, Write},
    ops::Range,
    path::Path,
};

use bytemuck::{Pod, Zeroable};
use tempfile::SpooledTempFile;

use crate::{Progress, Result, parallel::map_in_order, store::scratch};

const BUCKET_BITS: u32 = 10;
/// A bucket's records are written out this many at a time.
const HELD: usize = 2048;
pub(super) const BUCKETS: u64 = 1 << BUCKET_BITS;

/// Something that was seen at a slot. Keys must be spread evenly.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Record {
    pub detail: u32,
    pub slot: u32,
    pub key: u64,
}

/// Deals records into buckets by their keys' first bits, so that each bucket can be sorted on its own.
pub(super) struct Sorter {
    /// What each bucket holds in memory, and where the rest of it is.
    buckets: Vec<(Vec<Record>, Vec<Range<u64>>)>,
    spilled: SpooledTempFile,
    length: u64,
}

impl Sorter {
    pub fn new(folder: Option<&Path>) -> Self {
        Self { buckets: vec![Default::default(); BUCKETS as usize], spilled: scratch(folder), length: 0 }
    }

    /// Adds records whose slots are counted from `first_slot`.
    pub fn add(&mut self, records: &[Record], first_slot: u32) -> io::Result<()> {
        for record in records {
            let (held, extents) = &mut self.buckets[(record.key >> (64 - BUCKET_BITS)) as usize];
            held.push(Record { slot: first_slot + record.slot, ..*record });
            if held.len() == HELD {
                self.spilled.write_all(bytemuck::cast_slice(held))?;
                extents.push(self.length..self.length + size_of_val(&held[..]) as u64);
                self.length += size_of_val(&held[..]) as u64;
                held.clear();
            }
        }
        Ok(())
    }

    /// Sorts each bucket by key and slot and digests it, on all threads, and hands the digests to `consume` in order.
    pub fn drain<T: Send>(
        self,
        progress: &dyn Progress,
        digest: impl Fn(&mut [Record]) -> T + Sync,
        mut consume: impl FnMut(T) -> io::Result<()>,
    ) -> Result<()> {
        let (mut buckets, mut spilled) = (self.buckets.into_iter(), self.spilled);
        let next = || {
            let Some((mut records, extents)) = buckets.next() else { return Ok(None) };
            let held = records.len();
            records.resize(held + HELD * extents.len(), Record::zeroed());
            for (extent, room) in extents.into_iter().zip(records[held..].chunks_mut(HELD)) {
                spilled.seek(SeekFrom::Start(extent.start))?;
                spilled.read_exact(bytemuck::cast_slice_mut(room))?;
            }
            Ok(Some(records))
        };
        let sort = |mut records: Vec<Record>| {
            records.sort_unstable_by_key(|record| {
                u128::from(record.key) << 64 | u128::from(record.slot) << 32 | u128::from(record.detail)
            });
            digest(&mut records)
        };
        map_in_order(next, sort, |digested| {
            progress.advance(1);
            Ok(consume(digested)?)
        })
    }
}
