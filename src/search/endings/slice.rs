//! A slice is the table of some pieces with the pawns on fixed squares. It works on 64 positions at a time: a word has a
//! bit for each square of Black's king.

use shakmaty::{Bitboard, ByColor, Color, Piece, Role, Square, attacks};

use super::Verdict;

/// What a verdict's plies count up to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Metric {
    Mate,
    /// The mate, or an earlier capture or pawn move.
    Reset,
}

/// The pieces beside the kings, in order, and the squares of those that are pawns.
pub(super) type Key = [Option<(Piece, Square)>; 2];

/// The pieces beside the kings, with pawns last.
#[derive(Clone, Copy)]
pub(super) struct Men {
    all: [(Piece, Square); 2],
    count: usize,
}

impl std::ops::Deref for Men {
    type Target = [(Piece, Square)];

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.all[..self.count.min(2)]
    }
}

impl Men {
    #[inline(always)]
    pub fn sorted(men: impl Iterator<Item = (Piece, Square)>) -> Self {
        let mut own = Self { all: [(Color::White.pawn(), Square::A1); 2], count: 0 };
        for man in men {
            own.all[own.count] = man;
            own.count += 1;
        }
        let order = |(piece, square): (Piece, Square)| (std::cmp::Reverse(piece.role), piece.color.is_black(), square);
        if own.count == 2 && order(own.all[0]) > order(own.all[1]) {
            own.all.swap(0, 1);
        }
        own
    }

    #[inline(always)]
    pub fn key(&self) -> Key {
        [0, 1].map(|place| {
            self.get(place).map(|&(piece, square)| (piece, if piece.role == Role::Pawn { square } else { Square::A1 }))
        })
    }

    #[inline(always)]
    pub fn occupied(&self, king: Square) -> Bitboard {
        self.iter().fold(king.into(), |all: Bitboard, &(_, square)| all.with(square))
    }

    /// Where Black's king may stand, with White's on `king`.
    #[inline(always)]
    pub fn legal(&self, mover: Color, king: Square) -> Bitboard {
        let occupied = self.occupied(king);
        let free =
            if occupied.count() == self.len() + 1 { !occupied & !attacks::king_attacks(king) } else { Bitboard::EMPTY };
        self.iter().filter(|(piece, _)| piece.color == mover).fold(free, |free, &(piece, square)| {
            let reach = attacks::attacks(square, piece, occupied);
            match mover {
                Color::White => free & !reach,
                Color::Black if reach.contains(king) => free & attacks::between(square, king),
                Color::Black => free,
            }
        })
    }
}

/// One of the board's eight symmetries: left to right, top to bottom, and then along the diagonal, as its bits say.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Symmetry(u8);

impl Symmetry {
    pub const NONE: Self = Self(0);

    #[inline(always)]
    pub fn square(self, square: Square) -> Square {
        let flipped = Square::new(square.to_u32() ^ [0, 7, 56, 63][usize::from(self.0 & 3)]);
        if self.0 & 4 == 0 { flipped } else { flipped.flip_diagonal() }
    }

    #[inline(always)]
    fn flips(self, squares: Bitboard) -> Bitboard {
        let squares = if self.0 & 1 == 0 { squares } else { squares.flip_horizontal() };
        if self.0 & 2 == 0 { squares } else { squares.flip_vertical() }
    }

    #[inline(always)]
    pub fn apply(self, squares: Bitboard) -> Bitboard {
        if self.0 & 4 == 0 { self.flips(squares) } else { self.flips(squares).flip_diagonal() }
    }

    #[inline(always)]
    pub fn undo(self, squares: Bitboard) -> Bitboard {
        self.flips(if self.0 & 4 == 0 { squares } else { squares.flip_diagonal() })
    }

    /// The same, and then along the diagonal once more.
    pub fn twin(self) -> Self {
        Self(self.0 ^ 4)
    }
}

/// Without pawns, White's king is turned onto one of these.
const TRIANGLE: [Square; 10] = {
    use Square::*;
    [A1, B1, C1, D1, B2, C2, D2, C3, D3, D4]
};

/// How a slice's words are numbered: by White's king, and then by each piece that is no pawn.
#[derive(Clone)]
pub(super) struct Layout {
    men: Men,
    pub pieces: usize,
    pub is_symmetric: bool,
}

impl Layout {
    pub fn of(key: Key) -> Self {
        let men = Men::sorted(key.into_iter().flatten());
        let pieces = men.iter().filter(|(piece, _)| piece.role != Role::Pawn).count();
        Self { is_symmetric: pieces == men.len(), pieces, men }
    }

    pub fn words(&self) -> usize {
        (if self.is_symmetric { TRIANGLE.len() } else { 64 }) << (6 * self.pieces)
    }

    /// The symmetry under which a position with White's king here is stored.
    #[inline(always)]
    pub fn symmetry(&self, king: Square) -> Symmetry {
        let flips = Symmetry(u8::from(king.file().to_u32() > 3) | u8::from(king.rank().to_u32() > 3) << 1);
        let flipped = flips.square(king);
        if !self.is_symmetric {
            Symmetry::NONE
        } else if flipped.rank().to_u32() > flipped.file().to_u32() {
            flips.twin()
        } else {
            flips
        }
    }

    #[inline(always)]
    pub fn index(&self, king: Square, men: &Men, symmetry: Symmetry) -> usize {
        let king = symmetry.square(king);
        let first = if self.is_symmetric {
            [0, 3, 5, 6][king.rank().to_usize() & 3] + king.file().to_usize()
        } else {
            king.to_usize()
        };
        (first << 12 | symmetry.square(men.all[0].1).to_usize() << 6 | symmetry.square(men.all[1].1).to_usize())
            >> (12 - 6 * self.pieces)
    }

    /// How far the index shifts a piece's square.
    #[inline(always)]
    pub fn shift(&self, place: usize) -> usize {
        6 * (self.pieces - 1 - place)
    }

    #[inline(always)]
    pub fn position(&self, index: usize) -> (Square, Men) {
        let (mut men, first) = (self.men, index >> (6 * self.pieces));
        for place in 0..self.pieces.min(2) {
            men.all[place].1 = Square::new((index >> self.shift(place) & 63) as u32);
        }
        (if self.is_symmetric { TRIANGLE[first] } else { Square::new(first as u32) }, men)
    }
}

/// The verdicts of 64 positions, as a bitboard for each bit of their codes. A code is 0 for a draw, and else twice the
/// plies plus 2 for a loss or 3 for a win.
#[derive(Clone, Copy, bytemuck::Zeroable)]
pub(super) struct Word([u64; 8]);

impl Word {
    #[inline(always)]
    fn code(verdict: Verdict) -> u8 {
        match verdict {
            Verdict::Draw => 0,
            Verdict::Loss(plies) => 2 * plies + 2,
            Verdict::Win(plies) => 2 * plies + 3,
        }
    }

    #[inline(always)]
    pub fn set(&mut self, squares: Bitboard, verdict: Verdict) {
        let code = u64::from(Self::code(verdict));
        (0..).zip(&mut self.0).for_each(|(bit, plane)| *plane |= squares.0 & (code >> bit & 1).wrapping_neg());
    }

    #[inline(always)]
    pub fn verdict(&self, square: Square) -> Verdict {
        match self.0.iter().rev().fold(0, |code, plane| code << 1 | (plane >> square.to_u32() & 1) as u8) {
            0 => Verdict::Draw,
            code if code % 2 == 0 => Verdict::Loss(code / 2 - 1),
            code => Verdict::Win(code / 2 - 1),
        }
    }

    #[inline(always)]
    pub fn losses(&self) -> Bitboard {
        Bitboard(self.0.iter().fold(0, |all, plane| all | plane) & !self.0[0])
    }

    /// Visits each verdict among some squares, with those that have it.
    #[inline(always)]
    pub fn split(&self, mut squares: Bitboard, mut visit: impl FnMut(Bitboard, Verdict)) {
        while let Some(square) = squares.first() {
            let same = self
                .0
                .iter()
                .fold(squares.0, |same, plane| same & !(plane ^ (plane >> square.to_u32() & 1).wrapping_neg()));
            visit(Bitboard(same), self.verdict(square));
            squares ^= Bitboard(same);
        }
    }
}

pub(super) struct Slice {
    pub layout: Layout,
    /// By the side to move.
    pub words: ByColor<Vec<Word>>,
}

impl Slice {
    #[inline(always)]
    pub fn word(&self, mover: Color, king: Square, men: &Men) -> Word {
        let symmetry = self.layout.symmetry(king);
        let mut word = self.words[mover][self.layout.index(king, men, symmetry)];
        for plane in &mut word.0 {
            *plane = symmetry.undo(Bitboard(*plane)).0;
        }
        word
    }
}
