//! The boards that came before one move, and the same boards as one bitset for each piece on a square.

use std::sync::OnceLock;

use bytemuck::{Pod, Zeroable};
use shakmaty::{Bitboard, Board};

use super::{Options, defence::Defences};
use crate::perception::{Chunk, Placed};

/// A board of at most 32 pieces: which squares are occupied, then half a byte for each piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct PackedBoard {
    occupied: [u8; 8],
    pieces: [u8; 16],
}

impl PackedBoard {
    pub const MAX_PIECES: usize = 32;

    pub fn new(board: &Board) -> Self {
        let occupied = board.occupied();
        let mut pieces = 0_u128;
        for placed in Placed::all_on(board) {
            let before = occupied & Bitboard(Bitboard::from(placed.square()).0 - 1);
            pieces |= ((placed.index() / 64) as u128) << (4 * before.count());
        }
        Self { occupied: occupied.0.to_le_bytes(), pieces: pieces.to_le_bytes() }
    }

    #[inline]
    pub fn pieces(&self) -> impl Iterator<Item = Placed> {
        let pieces = self.pieces;
        let squares = Bitboard(u64::from_le_bytes(self.occupied)).into_iter().enumerate();
        squares.map(move |(nth, square)| {
            Placed::from_index(usize::from(pieces[nth / 2] >> (nth % 2 * 4) & 15) * 64 + square.to_usize())
        })
    }

    pub fn board(&self) -> Board {
        self.pieces().map(|placed| (placed.square(), placed.piece())).collect()
    }

    fn is_valid(&self) -> bool {
        // The codes 12 to 15, which stand for no piece, are those with both of their high bits set.
        let pieces = u128::from_le_bytes(self.pieces);
        u64::from_le_bytes(self.occupied).count_ones() as usize <= Self::MAX_PIECES
            && pieces & pieces << 1 & (u128::MAX / 15 * 8) == 0
    }
}

/// A bit for each of 1,024 boards. A set of boards is a slice of these.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub(super) struct Block(pub [u64; 16]);

impl Block {
    pub const BOARDS: usize = 1024;

    #[inline]
    pub fn insert(set: &mut [Self], board: usize) {
        set[board / Self::BOARDS].0[board / 64 % 16] |= 1 << (board % 64);
    }
}

pub(super) struct Collection {
    pub boards: Vec<PackedBoard>,
    /// How many positions had been examined when it became full, or when the games ended.
    pub examined: u64,
    options: Options,
    index: OnceLock<Index>,
    defences: OnceLock<Defences>,
}

/// The pieces on squares that are frequent in a collection. A piece's *slot* is its place here, rarest first.
pub(super) struct Index {
    pub pieces: Vec<Placed>,
    pub supports: Vec<u32>,
    slots: [u16; Placed::COUNT],
    /// The boards that each piece is on, `blocks` blocks a slot.
    pub sets: Vec<Block>,
    pub blocks: usize,
    /// The fewest boards that a chunk must be on.
    pub threshold: u32,
}

impl Index {
    #[inline]
    pub fn slot(&self, placed: Placed) -> Option<u16> {
        Some(self.slots[placed.index()]).filter(|&slot| slot != u16::MAX)
    }

    /// The chunk of the pieces in these slots.
    pub fn chunk(&self, first: &[u16], last: u16) -> Chunk {
        first.iter().chain([&last]).map(|&slot| self.pieces[usize::from(slot)]).collect()
    }
}

impl Collection {
    pub fn new(boards: Vec<PackedBoard>, examined: u64, options: Options) -> Self {
        Self { boards, examined, options, index: OnceLock::new(), defences: OnceLock::new() }
    }

    pub fn write(&self, bytes: &mut Vec<u8>) {
        bytes.extend([self.boards.len() as u64, self.examined].iter().flat_map(|number| number.to_le_bytes()));
        bytes.extend_from_slice(bytemuck::cast_slice(&self.boards));
    }

    pub fn read(bytes: &mut &[u8], options: Options) -> Option<Self> {
        let mut number = || bytes.split_off(..8)?.try_into().ok().map(u64::from_le_bytes);
        let (count, examined) = (number().filter(|&count| count <= u64::from(options.collection_size))?, number()?);
        let boards: &[PackedBoard] =
            bytemuck::cast_slice(bytes.split_off(..count as usize * size_of::<PackedBoard>())?);
        boards.iter().all(PackedBoard::is_valid).then(|| Self::new(boards.to_vec(), examined, options))
    }

    /// The share of a full collection that it holds.
    pub fn fullness(&self) -> f64 {
        self.boards.len() as f64 / f64::from(self.options.collection_size)
    }

    /// The support threshold as a number of boards, not yet rounded.
    pub fn exact_threshold(&self) -> f64 {
        self.options.support * self.boards.len() as f64 / 100.0
    }

    pub fn index(&self) -> &Index {
        self.index.get_or_init(|| self.build_index())
    }

    pub fn defences(&self) -> &Defences {
        self.defences.get_or_init(|| Defences::new(&self.boards, self.index()))
    }

    /// The index, without keeping it: mining a whole library needs each one only once.
    pub fn build_index(&self) -> Index {
        let blocks = self.boards.len().div_ceil(Block::BOARDS).max(1);
        let mut all = vec![Block::default(); Placed::COUNT * blocks];
        for (number, board) in self.boards.iter().enumerate() {
            board.pieces().for_each(|placed| Block::insert(&mut all[placed.index() * blocks..], number));
        }
        // The small allowance keeps 0.7% of 1,000 from becoming 8.
        let threshold = ((self.exact_threshold() - 1e-9).ceil() as u32).max(1);
        let supports =
            all.chunks(blocks).map(|set| set.iter().flat_map(|block| block.0).map(u64::count_ones).sum::<u32>());
        let mut frequent: Vec<(u32, usize)> = supports.zip(0..).filter(|&(support, _)| support >= threshold).collect();
        frequent.sort_unstable();
        let mut slots = [u16::MAX; Placed::COUNT];
        (0..).zip(&frequent).for_each(|(slot, &(_, piece))| slots[piece] = slot);
        Index {
            pieces: frequent.iter().map(|&(_, piece)| Placed::from_index(piece)).collect(),
            supports: frequent.iter().map(|&(support, _)| support).collect(),
            slots,
            sets: frequent.iter().map(|&(_, piece)| &all[piece * blocks..][..blocks]).collect::<Vec<_>>().concat(),
            blocks,
            threshold,
        }
    }
}
