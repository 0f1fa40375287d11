//! TAL's chunks: a salient piece with every piece that it attacks or defends.

use shakmaty::{Bitboard, Board, Color, Role, Square};

use super::{Chunk, Placed, Planes, View, reach};

/// A direction holds nothing, or one of 12 pieces at one of 7 distances.
const RADIX: u64 = 85;

/// For each offset from the salient piece: the place value of its direction, and its distance's first digit.
const DIGITS: [[(u64, u64); 15]; 15] = {
    let mut digits = [[(0, 0); 15]; 15];
    let mut index = 0;
    while index < 225 {
        let (ranks, files) = (index as i32 / 15 - 7, index as i32 % 15 - 7);
        let (direction, distance) = if (ranks * files).abs() == 2 {
            (4 * (ranks > 0) as i32 + 2 * (files > 0) as i32 + ranks.abs() - 1, 1)
        } else {
            let compass = 3 * ranks.signum() + files.signum() + 4;
            (compass - (compass > 4) as i32, if ranks == 0 { files.abs() } else { ranks.abs() })
        };
        digits[index / 15][index % 15] = (RADIX.pow(direction as u32), (12 * distance as u64).saturating_sub(11));
        index += 1;
    }
    digits
};

#[inline(always)]
fn digit(from: Square, to: Square) -> (u64, u64) {
    DIGITS[(to.rank() - from.rank() + 7) as usize][(to.file() - from.file() + 7) as usize]
}

/// A chunk, normalised so that its salient piece is White's. Its number is below 2^60, and is stored in libraries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Salient(pub u64);

impl Salient {
    /// The chunk of the piece on an occupied square, and the squares whose change could change it.
    #[inline(always)]
    pub fn at(planes: Planes, square: Square) -> (Self, Bitboard) {
        let kind = planes.kind(square, Color::White);
        let piece = Role::ALL[kind % 6].of(Color::from_white(kind < 6));
        let (view, seen) = (View(piece.color), reach(piece, square, planes.occupied()));
        let mut number = 0;
        for other in seen & planes.occupied() {
            let (place, first) = digit(view.square(square), view.square(other));
            number += place * (first + planes.kind(other, piece.color) as u64);
        }
        (Self((number * 6 + (kind % 6) as u64) * 64 + view.square(square) as u64), seen.with(square))
    }

    /// Every chunk of a board, with its salient piece's colour.
    pub fn all_on(board: &Board) -> impl Iterator<Item = (Self, Color)> {
        let planes = Planes::of(board);
        let of_side =
            move |color| board.by_color(color).into_iter().map(move |square| (Self::at(planes, square).0, color));
        Color::ALL.into_iter().flat_map(of_side)
    }

    pub fn piece(self) -> Placed {
        Placed::from_index((self.0 % 384) as usize)
    }

    /// Its pieces, where the salient one is of this colour.
    pub fn chunk(self, color: Color) -> Chunk {
        let (salient, digits) = (self.piece(), self.0 / 384);
        let others = reach(salient.piece(), salient.square(), Bitboard::EMPTY).into_iter().filter_map(|square| {
            let (place, first) = digit(salient.square(), square);
            let kind = (digits / place % RADIX).checked_sub(first).filter(|&kind| kind < 12)?;
            Some(Placed::from_index(kind as usize * 64 + square.to_usize()))
        });
        others.chain([salient]).map(|placed| View(color).placed(placed)).collect()
    }
}

#[cfg(test)]
mod tests {
    use shakmaty::{Chess, Position};

    use super::*;

    #[test]
    fn a_number_decodes_into_the_piece_and_all_that_it_reaches() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..20 {
            let mut position = Chess::new();
            while let Some(mv) = random.choice(position.legal_moves()).filter(|_| position.fullmoves().get() < 80) {
                position.play_unchecked(mv);
                let board = position.board();
                for (salient, color) in Salient::all_on(board) {
                    let square = View(color).square(salient.piece().square());
                    let reached = board.attacks_from(square).with(square);
                    let expected = Placed::all_on(board).filter(|placed| reached.contains(placed.square()));
                    assert_eq!(salient.chunk(color), expected.collect());
                }
            }
        }
    }
}
