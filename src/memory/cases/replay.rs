//! Replaying stored moves without the rules of chess, at a few nanoseconds each.

use std::ops::{Add, ControlFlow, Sub};

use shakmaty::{Board, CastlingSide, Move, Piece, Role, Square};

use crate::{
    games::{PackedMove, Ply},
    perception::Placed,
};

/// The bytes of a [`PackedMove`] with its flags.
pub(super) type Code = [u8; 2];

/// Stands after a game's last position, and wherever a slot is not used.
pub(super) const END: Code = [0xFF; 2];
const EMPTY: u8 = 12;

pub(super) fn encode(ply: Ply) -> Code {
    ply.map_or(PackedMove::NULL << 12, |mv| PackedMove::flagged(mv).0).to_le_bytes()
}

#[inline(always)]
fn fields(code: Code) -> (Square, Square, u16) {
    let packed = PackedMove(u16::from_le_bytes(code));
    (packed.from(), packed.to(), packed.kind())
}

/// What can be summed over the pieces of a board.
pub(super) trait Weight: Copy + Default + Add<Output = Self> + Sub<Output = Self> {}
impl<T: Copy + Default + Add<Output = T> + Sub<Output = T>> Weight for T {}

/// A weight for each piece on each square. Whatever is asked of a game's boards is put as a sum of these.
pub(super) struct Weights<T> {
    table: Box<[[T; 64]; 16]>,
    at_start: T,
}

impl<T: Weight> Weights<T> {
    pub fn new(weight: impl Fn(Placed) -> T) -> Self {
        let mut table = Box::new([[T::default(); 64]; 16]);
        (0..Placed::COUNT).for_each(|index| table[index / 64][index % 64] = weight(Placed::from_index(index)));
        let weights = Self { table, at_start: T::default() };
        Self { at_start: weights.sum(&Squares::START), ..weights }
    }

    #[inline(always)]
    fn of(&self, kind: u8, square: Square) -> T {
        self.table[usize::from(kind & 15)][square.to_usize()]
    }

    fn sum(&self, squares: &Squares) -> T {
        Square::ALL.into_iter().zip(squares.0).fold(T::default(), |sum, (square, kind)| sum + self.of(kind, square))
    }

    /// Tells `visit` the ply and the sum of each position of a game, until it breaks.
    #[inline(always)]
    pub fn replay<B>(
        &self,
        start: &Squares,
        codes: &[Code],
        mut visit: impl FnMut(usize, T) -> ControlFlow<B>,
    ) -> Option<B> {
        let (mut squares, mut sum) = (*start, if *start == Squares::START { self.at_start } else { self.sum(start) });
        for (ply, &code) in codes.iter().enumerate() {
            if let ControlFlow::Break(found) = visit(ply, sum) {
                return Some(found);
            }
            squares.play(code, |square, before, after| sum = sum + (self.of(after, square) - self.of(before, square)));
        }
        None
    }
}

/// What stands on each square, numbered as [`Placed`] numbers pieces.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Squares([u8; 64]);

impl Squares {
    pub const START: Self = {
        let (mut squares, mut file) = ([EMPTY; 64], 0);
        while file < 8 {
            let piece = [3, 1, 2, 4, 5, 2, 1, 3][file];
            (squares[file], squares[8 + file], squares[48 + file], squares[56 + file]) = (piece, 0, 6, 6 + piece);
            file += 1;
        }
        Self(squares)
    };

    pub fn of(board: &Board) -> Self {
        let mut squares = [EMPTY; 64];
        Placed::all_on(board).for_each(|placed| squares[placed.index() % 64] = (placed.index() / 64) as u8);
        Self(squares)
    }

    fn piece(&self, square: Square) -> Option<Piece> {
        let kind = self.0[square.to_usize()];
        (kind < EMPTY).then(|| Placed::from_index(usize::from(kind) * 64).piece())
    }

    pub fn board(&self) -> Board {
        Square::ALL.into_iter().filter_map(|square| Some((square, self.piece(square)?))).collect()
    }

    /// The move that a code stands for here. It is legal unless the file was forged.
    pub fn decode(&self, code: Code) -> Ply {
        let (from, to, kind) = fields(code);
        Some(match kind {
            PackedMove::CASTLE => Move::Castle { king: from, rook: to },
            PackedMove::EN_PASSANT => Move::EnPassant { from, to },
            PackedMove::NULL.. => return None,
            _ => Move::Normal {
                role: self.piece(from)?.role,
                from,
                capture: self.piece(to).map(|piece| piece.role),
                to,
                promotion: Role::try_from(kind).ok(),
            },
        })
    }

    pub fn after(mut self, codes: &[Code]) -> Self {
        codes.iter().for_each(|&code| self.play(code, |_, _, _| ()));
        self
    }

    /// Makes a move, and tells `changed` each square with what stood and what now stands there.
    #[inline(always)]
    fn play(&mut self, code: Code, mut changed: impl FnMut(Square, u8, u8)) {
        let (from, to, kind) = fields(code);
        let (piece, target) = (self.0[from.to_usize()], self.0[to.to_usize()]);
        let mut put =
            |square: Square, piece| changed(square, std::mem::replace(&mut self.0[square.to_usize()], piece), piece);
        if kind == 0 {
            put(from, EMPTY);
            put(to, piece);
        } else if kind == PackedMove::CASTLE {
            let side = CastlingSide::from_king_side(from < to);
            put(from, EMPTY);
            put(to, EMPTY);
            put(Square::from_coords(side.king_to_file(), from.rank()), piece);
            put(Square::from_coords(side.rook_to_file(), from.rank()), target);
        } else if kind == PackedMove::EN_PASSANT {
            put(from, EMPTY);
            put(Square::from_coords(to.file(), from.rank()), EMPTY);
            put(to, piece);
        } else if kind < PackedMove::CASTLE {
            put(from, EMPTY);
            put(to, piece.wrapping_add(kind as u8 - 1));
        }
    }
}
