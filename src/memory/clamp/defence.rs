//! Defensive chunks: a chunk counts on a board only if defences on that board connect all of its pieces.

use arrayvec::ArrayVec;

use super::{
    Library,
    collection::{Block, Index, PackedBoard},
};
use crate::perception::{Placed, defences};

/// For each pair of frequent pieces, the boards on which one defends the other.
pub(super) struct Defences {
    /// The number of each pair's set, by the two slots. 0 is the empty set.
    links: Vec<u32>,
    slots: usize,
    sets: Vec<Block>,
    blocks: usize,
}

impl Defences {
    pub fn new(boards: &[PackedBoard], index: &Index) -> Self {
        let (slots, blocks) = (index.pieces.len(), index.blocks);
        let mut all = Self { links: vec![0; slots * slots], slots, sets: vec![Block::default(); blocks], blocks };
        for (number, packed) in boards.iter().enumerate() {
            let board = packed.board();
            for (defender, a) in packed.pieces().filter_map(|placed| Some((placed, usize::from(index.slot(placed)?)))) {
                let defended = defences(&board, defender.square()).into_iter();
                for b in defended
                    .filter_map(|square| index.slot(Placed::new(board.piece_at(square)?, square)))
                    .map(usize::from)
                {
                    if all.links[a * slots + b] == 0 {
                        let link = (all.sets.len() / blocks) as u32;
                        (all.links[a * slots + b], all.links[b * slots + a]) = (link, link);
                        all.sets.resize(all.sets.len() + blocks, Block::default());
                    }
                    Block::insert(&mut all.sets[all.links[a * slots + b] as usize * blocks..], number);
                }
            }
        }
        all
    }

    /// On how many boards the pieces in these slots are connected.
    #[inline(always)]
    pub fn support(&self, chunk: &[u16]) -> u32 {
        let mut links = ArrayVec::<(usize, usize, usize), { Library::MAX_SIZE * Library::MAX_SIZE }>::new();
        let mut linked = 0_u32;
        for (a, &first) in chunk.iter().enumerate() {
            for (b, &second) in chunk[..a].iter().enumerate() {
                let link = self.links[usize::from(first) * self.slots + usize::from(second)] as usize;
                if link != 0 {
                    links.push((a, b, link * self.blocks));
                    linked |= 1 << a | 1 << b;
                }
            }
        }
        if linked.count_ones() as usize != chunk.len() || links.len() + 1 < chunk.len() {
            return 0;
        }
        let mut support = 0;
        for block in 0..self.blocks {
            // On every board at once, spread out from the first piece along the links that the board has.
            let mut reached = [[0_u64; 16]; Library::MAX_SIZE];
            reached[0] = [u64::MAX; 16];
            for &(a, b, set) in (1..chunk.len()).flat_map(|_| &links) {
                for (word, link) in self.sets[set + block].0.into_iter().enumerate() {
                    let both = (reached[a][word] | reached[b][word]) & link;
                    reached[a][word] |= both;
                    reached[b][word] |= both;
                }
            }
            let connected = |word: usize| reached[..chunk.len()].iter().fold(u64::MAX, |all, piece| all & piece[word]);
            support += (0..16).map(|word| connected(word).count_ones()).sum::<u32>();
        }
        support
    }
}
