//! What is proven and refuted, shared by all threads without locks.

use crate::games::PackedMove;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bytemuck::{Pod, Zeroable};
use zerocopy::FromBytes;

use super::state::State;
use crate::Result;

/// What is known of a position. Lengths count the attacker's moves from there.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Knowledge {
    /// The mating move, or the defence that held last.
    pub mv: u16,
    /// There is a mate of this length, unless it is 0.
    pub proven: u8,
    /// There is none of this length or less.
    pub refuted: u8,
    /// A partial search of this length found none...
    pub tried: u8,
    /// ...at this breadth.
    pub breadth: u8,
    /// The logarithm of the nodes that it cost.
    pub work: u8,
    problem: u8,
}

impl Knowledge {
    #[inline(always)]
    pub fn mv(self) -> PackedMove {
        PackedMove(self.mv)
    }
}

/// Four entries. Each is its key XOR its content, then its content, so that a torn one matches no key.
type Bucket = [[AtomicU64; 2]; 4];

/// The memory of a table. The system provides it only as it is used.
pub(super) struct Storage {
    memory: crate::pages::Pages,
    problems: u64,
}

impl Storage {
    pub fn new(megabytes: usize) -> Result<Self> {
        Ok(Self { memory: crate::pages::megabytes(megabytes)?, problems: 0 })
    }

    /// A table that knows nothing.
    pub fn table(&mut self) -> Table<'_> {
        self.problems += 1;
        Table {
            buckets: <[Bucket]>::mut_from_bytes(&mut self.memory).expect("pages are aligned"),
            problem: self.problems,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Table<'a> {
    buckets: &'a [Bucket],
    /// Goes into every key, so that a new problem finds nothing of the last.
    problem: u64,
}

impl Table<'_> {
    /// As much of it as a mate of this length can use, since fresh memory takes longer than a short problem.
    pub fn for_length(self, length: u8) -> Self {
        let most = 1_usize.checked_shl(5 + 3 * u32::from(length.max(3))).unwrap_or(usize::MAX);
        Self { buckets: &self.buckets[..self.buckets.len().min(most)], ..self }
    }

    #[inline(always)]
    pub fn key(&self, state: &State, mover: bool) -> u64 {
        state.key(2 * self.problem + u64::from(mover))
    }

    /// Starts fetching an entry from memory.
    #[inline(always)]
    pub fn touch(&self, key: u64) {
        self.bucket(key)[0][0].load(Relaxed);
    }

    #[inline(always)]
    fn bucket(&self, key: u64) -> &Bucket {
        &self.buckets[((u128::from(key) * self.buckets.len() as u128) >> 64) as usize]
    }

    #[inline(always)]
    pub fn get(&self, key: u64) -> Knowledge {
        let found = self.bucket(key).iter().find_map(|[check, content]| {
            let content = content.load(Relaxed);
            (check.load(Relaxed) ^ content == key).then_some(content)
        });
        bytemuck::cast(found.unwrap_or(0))
    }

    #[inline(always)]
    pub fn put(&self, key: u64, known: Knowledge) {
        let worth = |[check, content]: &&[AtomicU64; 2]| {
            let content = content.load(Relaxed);
            let old: Knowledge = bytemuck::cast(content);
            // A solution is written out from its proofs, so they are kept for longer.
            let worth = if old.problem == self.problem as u8 { 2 + old.work + 8 * u8::from(old.proven > 0) } else { 1 };
            if check.load(Relaxed) ^ content == key { 0 } else { worth }
        };
        if let Some([check, content]) = self.bucket(key).iter().min_by_key(worth) {
            let new: u64 = bytemuck::cast(Knowledge { problem: self.problem as u8, ..known });
            check.store(key ^ new, Relaxed);
            content.store(new, Relaxed);
        }
    }
}
