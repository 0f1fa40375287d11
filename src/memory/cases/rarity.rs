//! How often each piece stands on each square. Two boards are more alike for sharing a rare piece than a common one.

use std::io;

use shakmaty::{Chess, Position};

use crate::{
    Result,
    perception::{Placed, Planes, View},
    store::{KnowledgeFile, Rows, Spool},
};

const SECTION: &str = "pieces";

/// For each piece on each square, as the mover sees it, the positions that have it.
#[derive(Clone)]
pub(super) struct Census(Vec<u64>);

impl Default for Census {
    fn default() -> Self {
        Self(vec![0; Placed::COUNT])
    }
}

impl Census {
    /// One position in so many is counted. The number is odd, so that both sides are.
    pub const INTERVAL: usize = 7;

    pub fn count(&mut self, position: &Chess) {
        Planes::of(&View(position.turn()).board(position.board()))
            .pieces()
            .for_each(|placed| self.0[placed.index()] += 1);
    }

    pub fn add(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own += other);
    }

    pub fn spool(&self) -> io::Result<Spool> {
        let mut spool = Spool::new(SECTION, None);
        spool.extend(&self.0).map(|()| spool)
    }

    pub fn load(file: &KnowledgeFile) -> Result<Self> {
        Ok(Self(
            Rows::<[u8; 8]>::open(file, SECTION)?
                .slice(0..Placed::COUNT)?
                .iter()
                .copied()
                .map(u64::from_le_bytes)
                .collect(),
        ))
    }

    fn counts(&self) -> impl Iterator<Item = f64> {
        self.0.iter().map(|&count| count as f64)
    }

    /// The positions counted, each of which has the mover's king.
    fn positions(&self) -> f64 {
        self.counts().skip(5 * 64).take(64).sum()
    }

    #[cfg(feature = "cli")]
    pub fn mean_pieces(&self) -> f64 {
        self.counts().sum::<f64>() / self.positions()
    }

    /// Each one's inverse frequency, as BM25 has it.
    pub fn rarities(&self) -> impl Iterator<Item = f64> {
        let positions = self.positions();
        self.counts().map(move |count| ((positions + 1.0) / (count + 0.5)).ln().max(0.0))
    }
}
