//! Finding a collection's chunks by depth-first intersection of bitsets (Eclat).

use fearless_simd::{Level, Simd, dispatch, prelude::*, u64x8};
use fearless_simd_macros::simd;
use shakmaty::Bitboard;

use super::{
    Library,
    collection::{Block, Index},
    defence::Defences,
};

/// A piece that extends a chunk, and the support of the chunk that it makes.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Extension {
    pub slot: u16,
    pub support: u32,
}

/// Mines chunks. Its buffers are reused.
pub(super) struct Miner {
    level: Level,
    /// For each depth, the boards that hold the chunk so far, and the pieces that could come next.
    sets: Vec<Block>,
    extensions: Vec<Extension>,
}

/// What stays the same throughout one search.
struct Search<'a, F> {
    index: &'a Index,
    library: Library,
    defences: Option<&'a Defences>,
    chunk: [u16; Library::MAX_SIZE],
    visit: F,
}

impl Default for Miner {
    fn default() -> Self {
        Self { level: crate::nn::level(), sets: Vec::new(), extensions: Vec::new() }
    }
}

impl Miner {
    /// Finds every chunk of `library` among the pieces in `slots`, which are in ascending order. `visit` gets all
    /// but the last piece of some chunks, with each last piece. `defences` is given for a defensive library.
    pub fn mine(
        &mut self,
        index: &Index,
        defences: Option<&Defences>,
        library: Library,
        slots: &[u16],
        visit: impl FnMut(&[u16], &[Extension]),
    ) {
        let depths = usize::from(library.size);
        self.sets.resize(depths * index.blocks, Block::default());
        self.extensions.resize((depths + 1) * slots.len(), Extension::default());
        let (all, deeper) = self.sets.split_at_mut(index.blocks);
        all.fill(Block([u64::MAX; 16]));
        let (first, spare) = self.extensions.split_at_mut(slots.len());
        first.iter_mut().zip(slots).for_each(|(extension, &slot)| extension.slot = slot);
        let mut search = Search { index, library, defences, chunk: [0; _], visit };
        dispatch!(self.level, simd => extend(simd, &mut search, (0, Bitboard::FULL), all, first, deeper, spare));
    }
}

/// Adds each candidate in turn to a chunk of `depth` pieces that is on `boards` and may grow within `window`.
#[simd]
fn extend<S: Simd, F: FnMut(&[u16], &[Extension])>(
    simd: S,
    search: &mut Search<'_, F>,
    place: (usize, Bitboard),
    boards: &[Block],
    candidates: &[Extension],
    sets: &mut [Block],
    spare: &mut [Extension],
) {
    let ((depth, window), index, library) = (place, search.index, search.library);
    let missing = usize::from(library.size) - depth - 1;
    let (narrowed, deeper) = sets.split_at_mut(index.blocks);
    let (next, spare) = spare.split_at_mut(candidates.len());
    for (at, added) in candidates.iter().enumerate().take(candidates.len().saturating_sub(missing)) {
        search.chunk[depth] = added.slot;
        let set = &index.sets[usize::from(added.slot) * index.blocks..];
        for ((narrowed, boards), set) in narrowed.iter_mut().zip(boards).zip(set) {
            narrowed.0 = std::array::from_fn(|word| boards.0[word] & set.0[word]);
        }
        let piece = index.pieces[usize::from(added.slot)];
        let (window, later) =
            (window & library.around(piece.square()), candidates[at + 1..].iter().map(|later| later.slot));
        let mut found = if window == Bitboard::FULL && !library.defensive {
            keep_frequent(simd, index, narrowed, later, next)
        } else {
            // Only pieces of one side can defend each other.
            let fits = |&slot: &u16| {
                let other = index.pieces[usize::from(slot)];
                window.contains(other.square()) && (!library.defensive || other.piece().color == piece.piece().color)
            };
            keep_frequent(simd, index, narrowed, later.filter(fits), next)
        };
        if missing > 1 {
            if found >= missing {
                extend(simd, search, (depth + 1, window), narrowed, &next[..found], deeper, spare);
            }
            continue;
        }
        if let Some(defences) = search.defences {
            for at in 0..std::mem::take(&mut found) {
                search.chunk[depth + 1] = next[at].slot;
                next[found] = Extension { support: defences.support(&search.chunk[..depth + 2]), ..next[at] };
                found += usize::from(next[found].support >= index.threshold);
            }
        }
        (search.visit)(&search.chunk[..=depth], &next[..found]);
    }
}

/// Lists the pieces that are on enough of `boards`, and returns their number. Nearly all mining time is spent here.
#[inline(always)]
fn keep_frequent<S: Simd>(
    simd: S,
    index: &Index,
    boards: &[Block],
    slots: impl Iterator<Item = u16>,
    out: &mut [Extension],
) -> usize {
    let mut found = 0;
    let mut keep = |slot: u16, counts: u64x8<S>| {
        let support = counts.reduce_sum() as u32;
        out[found] = Extension { slot, support };
        found += usize::from(support >= index.threshold);
    };
    if let &[boards] = boards {
        for slot in slots {
            keep(slot, shared(simd, &boards, &index.sets[usize::from(slot)]));
        }
    } else {
        for slot in slots {
            let mut counts = u64x8::splat(simd, 0);
            for (boards, set) in boards.iter().zip(&index.sets[usize::from(slot) * index.blocks..]) {
                counts += shared(simd, boards, set);
            }
            keep(slot, counts);
        }
    }
    found
}

/// How many boards two blocks share, spread over a vector's lanes.
#[inline(always)]
fn shared<S: Simd>(simd: S, a: &Block, b: &Block) -> u64x8<S> {
    let low = u64x8::from_slice(simd, &a.0[..8]) & u64x8::from_slice(simd, &b.0[..8]);
    let high = u64x8::from_slice(simd, &a.0[8..]) & u64x8::from_slice(simd, &b.0[8..]);
    low.count_ones() + high.count_ones()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use proptest::prelude::*;
    use shakmaty::{Board, Square};

    use super::*;
    use crate::{
        memory::clamp::{Collection, Options, PackedBoard},
        perception::{Chunk, Placed},
    };

    /// Boards drawn from a few pieces that stand close together, so that windows and defences both matter.
    fn boards(seed: u64, count: usize) -> Vec<Board> {
        let mut random = fastrand::Rng::with_seed(seed);
        let pool: Vec<Placed> = (0..10)
            .map(|_| {
                Placed::from_index(
                    64 * if random.u8(..5) == 0 { random.usize(..12) } else { random.usize(..6) }
                        + 8 * random.usize(..5)
                        + random.usize(..5),
                )
            })
            .collect();
        let mut board =
            || pool.iter().filter(|_| random.u8(..4) > 0).map(|placed| (placed.square(), placed.piece())).collect();
        (0..count).map(|_| board()).collect()
    }

    fn is_connected(board: &Board, squares: &[Square]) -> bool {
        let defends = |a: Square, b: Square| {
            board.attacks_from(a).contains(b) && board.color_at(a) == board.color_at(b) && !board.kings().contains(b)
        };
        let mut reached = vec![squares[0]];
        while let Some(&next) =
            squares.iter().find(|&&b| !reached.contains(&b) && reached.iter().any(|&a| defends(a, b) || defends(b, a)))
        {
            reached.push(next);
        }
        reached.len() == squares.len()
    }

    fn brute_force(boards: &[Board], library: Library, percent: usize) -> BTreeMap<Chunk, u32> {
        let mut supports = BTreeMap::new();
        for board in boards {
            for subset in board.occupied().carry_rippler().filter(|subset| subset.count() == usize::from(library.size))
            {
                let squares: Vec<Square> = subset.into_iter().collect();
                let fits = squares.iter().all(|a| squares.iter().all(|b| a.distance(*b) < u32::from(library.area)));
                if fits && (!library.defensive || is_connected(board, &squares)) {
                    let chunk = squares.iter().map(|&square| Placed::new(board.piece_at(square).unwrap(), square));
                    *supports.entry(chunk.collect()).or_default() += 1;
                }
            }
        }
        supports.retain(|_, support| *support as usize * 100 >= percent * boards.len());
        supports
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 120, rng_seed: prop::test_runner::RngSeed::Fixed(7), ..ProptestConfig::default() })]

        #[test]
        fn mining_equals_brute_force(
            seed: u64,
            count in prop_oneof![0..80_usize, 1020..1030_usize, Just(2100)],
            size in 2..=7_u8,
            area in 3..=8_u8,
            defensive: bool,
            percent in 1..30_usize,
        ) {
            let (boards, library) = (boards(seed, count), Library { size, area, defensive });
            let options = Options { collection_size: 5000, support: percent as f64, first_ply: 0 };
            let collection = Collection::new(boards.iter().map(PackedBoard::new).collect(), 0, options);
            let (index, expected) = (collection.index(), brute_force(&boards, library, percent));
            let slots: Vec<u16> = (0..index.pieces.len() as u16).collect();
            for level in [Level::new(), Level::baseline()] {
                let mut mined = BTreeMap::new();
                Miner { level, ..Miner::default() }.mine(index, defensive.then(|| collection.defences()), library, &slots, |first, last| {
                    for last in last {
                        assert!(mined.insert(index.chunk(first, last.slot), last.support).is_none());
                    }
                });
                prop_assert_eq!(&mined, &expected);
            }
        }
    }
}
