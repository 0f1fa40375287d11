//! Counting legal moves without listing them.

use shakmaty::{Bitboard, Board, CastlingSide, Chess, Color, Position, Rank, Square, attacks};

use super::attack_map::{blockers, pawn_attacks};

/// The squares that `color` attacks when the pieces stand on `occupied`.
#[inline(always)]
fn attacked(board: &Board, color: Color, occupied: Bitboard) -> Bitboard {
    let ours = board.by_color(color);
    let [left, right] = pawn_attacks(color, board.pawns() & ours);
    let mut squares = left | right;
    (board.kings() & ours).for_each(|king| squares |= attacks::king_attacks(king));
    (board.knights() & ours).for_each(|knight| squares |= attacks::knight_attacks(knight));
    (board.bishops_and_queens() & ours).for_each(|piece| squares |= attacks::bishop_attacks(piece, occupied));
    (board.rooks_and_queens() & ours).for_each(|piece| squares |= attacks::rook_attacks(piece, occupied));
    squares
}

/// How many legal moves a side has, as if it were to move. Taking the king is not one.
///
/// ```
/// use degroot::{perception::mobility, shakmaty::{Chess, Color}};
///
/// assert_eq!(mobility(&Chess::new(), Color::Black), 20);
/// ```
#[inline(always)]
pub fn mobility(position: &Chess, color: Color) -> u32 {
    let board = position.board();
    let Some(king) = board.king_of(color) else { return 0 };
    let (ours, theirs, occupied) = (board.by_color(color), board.by_color(!color), board.occupied());
    let danger = attacked(board, !color, occupied.without(king));
    let mut open = !(ours | board.kings());
    let mut moves = (attacks::king_attacks(king) & open & !danger).count();
    if danger.contains(king) {
        let Some(checker) = board.attacks_to(king, !color, occupied).single_square() else { return moves as u32 };
        open &= attacks::between(king, checker).with(checker);
    } else if position.castles().has_color(color) {
        moves += CastlingSide::ALL.into_iter().filter(|&side| can_castle(position, color, side, king, danger)).count();
    }

    let pinned = blockers(board, king, theirs) & ours;
    let allowed = |square: Square| if pinned.contains(square) { open & attacks::ray(king, square) } else { open };
    (board.knights() & ours & !pinned).for_each(|knight| moves += (attacks::knight_attacks(knight) & open).count());
    (board.bishops_and_queens() & ours)
        .for_each(|piece| moves += (attacks::bishop_attacks(piece, occupied) & allowed(piece)).count());
    (board.rooks_and_queens() & ours)
        .for_each(|piece| moves += (attacks::rook_attacks(piece, occupied) & allowed(piece)).count());
    moves += pawn_moves(board, color, board.pawns() & ours & !pinned, open);
    (board.pawns() & pinned).for_each(|pawn| moves += pawn_moves(board, color, pawn.into(), allowed(pawn)));
    if color == position.turn() && position.maybe_ep_square().is_some() {
        moves += position.en_passant_moves().len();
    }
    moves as u32
}

#[inline(always)]
fn pawn_moves(board: &Board, color: Color, pawns: Bitboard, open: Bitboard) -> usize {
    let (forward, empty) = (color.fold_wb(8, -8), !board.occupied());
    let single = pawns.shift(forward) & empty;
    let pushes = single | (single & color.relative_rank(Rank::Third)).shift(forward) & empty;
    let [left, right] = pawn_attacks(color, pawns).map(|reach| reach & board.by_color(!color));
    let count = |targets: Bitboard| (targets & open).count() + 3 * (targets & open & Bitboard::BACKRANKS).count();
    count(pushes | left) + count(right)
}

fn can_castle(position: &Chess, color: Color, side: CastlingSide, king: Square, danger: Bitboard) -> bool {
    let (board, castles, arrival) = (position.board(), position.castles(), side.king_to(color));
    castles.rook(color, side).is_some_and(|rook| {
        // In Chess960 the rook may have been all that sheltered the king's new square.
        !castles.path(color, side).intersects(board.occupied())
            && !attacks::between(king, arrival).intersects(danger)
            && board
                .attacks_to(arrival, !color, board.occupied().without(king).without(rook).with(side.rook_to(color)))
                .is_empty()
    })
}
