//! What bishops and rooks reach, worked out from 4 KB. Beside a model's weights, shakmaty's 700 KB of tables fall out of the cache.

use shakmaty::{Bitboard, Square};

/// For each square's rank, file and two diagonals: the part below it, and the part above.
static HALVES: [[[u64; 2]; 4]; 64] = {
    let (mut halves, mut pair) = ([[[0; 2]; 4]; 64], 0);
    while pair < 64 * 64 {
        let (from, to) = (pair / 64, pair % 64);
        let (files, ranks) = (to % 8 - from % 8, to / 8 - from / 8);
        let (lies_on, mut line) = ([ranks == 0, files == 0, files == ranks, files + ranks == 0], 0);
        while line < 4 {
            if lies_on[line] && from != to {
                halves[from as usize][line][(to > from) as usize] |= 1 << to;
            }
            line += 1;
        }
        pair += 1_i32;
    }
    halves
};

/// Subtracting the nearest piece below from the pieces above changes every bit from the one to the nearest of the others.
#[inline(always)]
fn along(square: Square, line: usize, occupied: Bitboard) -> u64 {
    let [below, above] = HALVES[square.to_usize()][line];
    let (lower, upper) = (1 << (below & occupied.0 | 1).ilog2(), above & occupied.0);
    (below | above) & (upper ^ upper.wrapping_sub(lower))
}

/// What a rook and a bishop reach on an empty board.
#[inline(always)]
pub(super) fn rays(square: Square) -> [Bitboard; 2] {
    let [rank, file, diagonal, other] = HALVES[square.to_usize()].map(|[below, above]| below | above);
    [Bitboard(rank | file), Bitboard(diagonal | other)]
}

#[inline(always)]
pub(super) fn rook(square: Square, occupied: Bitboard) -> Bitboard {
    Bitboard(along(square, 0, occupied) | along(square, 1, occupied))
}

#[inline(always)]
pub(super) fn bishop(square: Square, occupied: Bitboard) -> Bitboard {
    Bitboard(along(square, 2, occupied) | along(square, 3, occupied))
}

#[inline(always)]
pub(super) fn queen(square: Square, occupied: Bitboard) -> Bitboard {
    rook(square, occupied) | bishop(square, occupied)
}

#[cfg(test)]
mod tests {
    use shakmaty::attacks;

    use super::*;

    #[test]
    fn they_reach_what_shakmaty_says() {
        let mut random = fastrand::Rng::with_seed(1);
        for square in Square::ALL.repeat(200) {
            let occupied = Bitboard(random.u64(..) & random.u64(..));
            assert_eq!(rook(square, occupied), attacks::rook_attacks(square, occupied));
            assert_eq!(bishop(square, occupied), attacks::bishop_attacks(square, occupied));
        }
    }
}
