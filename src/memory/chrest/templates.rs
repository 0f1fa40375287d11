//! Templates: large chunks whose descendants vary in one place, and which can therefore take any piece there.

use shakmaty::Bitboard;

use super::net::{Net, ROOT, Slots};

/// A template has been reached by at least this many tests.
const CORE: u8 = 3;
/// A square becomes a slot once so many kinds of piece have stood on it, and a kind once it has had so many squares.
const KINDS_ON_A_SQUARE: usize = 8;
const SQUARES_OF_A_KIND: usize = 16;

impl Net {
    /// Gives slots to the chunks that have earned them.
    pub fn make_templates(&mut self) {
        self.variations(ROOT);
    }

    /// For each kind of piece, the squares that it has in the images below a node and in its own.
    fn variations(&mut self, number: u32) -> [Bitboard; 12] {
        let mut below = [Bitboard::EMPTY; 12];
        for (child, _) in Vec::from_iter(self.children(number)) {
            below.iter_mut().zip(self.variations(child)).for_each(|(all, own)| *all |= own);
        }
        let node = &mut self.nodes[number as usize];
        if node.depth >= CORE {
            let core = Bitboard::from_iter(node.image[..node.depth.into()].iter().map(|piece| piece.square()));
            let varied = below.map(|squares| squares & !core);
            let squares = (!core)
                .into_iter()
                .filter(|&square| varied.iter().filter(|own| own.contains(square)).count() >= KINDS_ON_A_SQUARE);
            let kinds = (0..12).filter(|&kind| varied[kind].count() >= SQUARES_OF_A_KIND).map(|kind| 1 << kind);
            node.slots = Slots { squares: squares.collect(), kinds: kinds.sum() };
        }
        node.image.iter().for_each(|piece| below[piece.index() / 64].add(piece.square()));
        below
    }
}
