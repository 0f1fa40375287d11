//! Endings whose result is known without a search.

use shakmaty::{Bitboard, Chess, Color, File, KnownOutcome, Position, Rank, Square, attacks};

use crate::perception::View;

/// The result with best play, where that is certain.
pub(crate) fn known_result(position: &Chess) -> Option<KnownOutcome> {
    if let Some(outcome) = position.outcome().known() {
        return Some(outcome);
    }
    let strong = Color::ALL.into_iter().find(|&color| !position.board().by_color(!color).more_than_one())?;
    let (board, is_strong_to_move) = (View(strong).board(position.board()), position.turn() == strong);
    let (king, lone, pawns) = (board.king_of(Color::White)?, board.king_of(Color::Black)?, board.pawns());
    let pieces = board.white() & !board.kings() & !pawns;
    let wins = match pawns.first() {
        Some(pawn) if pieces.is_empty() && !pawns.more_than_one() => {
            pawn_wins(pawn)[usize::from(is_strong_to_move)][king as usize].contains(lone)
        }
        None if pieces == board.knights()
            && pieces.count() <= 2
            && !Bitboard::CORNERS.into_iter().any(|corner| corner.distance(lone) <= 1) =>
        {
            false
        }
        Some(pawn) if pieces == board.bishops() && is_wrong_corner(pawn, pawns, pieces, lone) => false,
        _ if position.halfmoves() > 60 || position.capture_moves().iter().any(|_| !is_strong_to_move) => return None,
        _ => board.rooks_and_queens().any().then_some(true)?,
    };
    Some(if wins { KnownOutcome::Decisive { winner: strong } } else { KnownOutcome::Draw })
}

fn is_wrong_corner(pawn: Square, pawns: Bitboard, bishops: Bitboard, lone: Square) -> bool {
    let corner = Square::from_coords(pawn.file(), Rank::Eighth);
    let is_blind = bishops.into_iter().all(|bishop| bishop.is_light() != corner.is_light());
    matches!(pawn.file(), File::A | File::H) && pawns.is_subset(pawn.file()) && is_blind && lone.distance(corner) <= 1
}

/// King and pawn against king, by retrograde analysis. For Black to move and for White, and for each square of White's
/// king, the squares of Black's on which White wins.
fn pawn_wins(pawn: Square) -> [[Bitboard; 64]; 2] {
    let ahead = pawn.offset(8).unwrap_or(pawn);
    let guarded = attacks::pawn_attacks(Color::White, pawn);
    let pushed = (ahead.rank() < Rank::Eighth).then(|| pawn_wins(ahead)[0]);
    let jumped = pawn.offset(16).filter(|_| pawn.rank() == Rank::Second).map(|far| (far, pawn_wins(far)[0]));
    let near = |squares: Bitboard| {
        squares.into_iter().fold(Bitboard::EMPTY, |all, square| all | attacks::king_attacks(square))
    };
    let [mut black, mut white] = [[Bitboard::EMPTY; 64]; 2];
    loop {
        let before = white;
        for king in !Bitboard::from(pawn) {
            let (around, at) = (attacks::king_attacks(king), king as usize);
            let legal = !around.with(king).with(pawn);
            // A promotion wins unless the new piece is taken. Where a queen would stalemate, a rook does not.
            let promoted = if around.contains(ahead) { Bitboard::FULL } else { !attacks::king_attacks(ahead) };
            let mut wins = pushed.map_or(promoted, |pushed| pushed[at]);
            wins |= jumped.filter(|(far, _)| *far != king).map_or(Bitboard::EMPTY, |(_, jumped)| jumped[at]);
            wins = if king == ahead { Bitboard::EMPTY } else { wins.without(ahead) };
            white[at] =
                around.without(pawn).into_iter().fold(wins, |all, next| all | black[next as usize]) & legal & !guarded;
            let steps = !around.with(king) & !guarded;
            black[at] = legal & near(steps) & !near(steps & !white[at]);
        }
        if white == before {
            return [black, white];
        }
    }
}

#[cfg(test)]
mod tests {
    use shakmaty::{CastlingMode, Setup};
    use shakmaty_syzygy::{Tablebase, Wdl};

    use super::*;

    #[test]
    fn results_are_those_of_the_syzygy_tables() {
        let (mut tables, mut random, mut known) = (Tablebase::<Chess>::new(), fastrand::Rng::with_seed(1), 0);
        tables.add_directory(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/syzygy")).unwrap();
        for _ in 0..6000 {
            let (strong, mut setup) = (Color::from_white(random.bool()), Setup::empty());
            let extra = [strong.pawn(), strong.pawn(), strong.pawn(), strong.rook(), strong.queen()][random.usize(..5)];
            [strong.king(), (!strong).king(), extra]
                .map(|piece| setup.board.set_piece_at(Square::new(random.u32(..64)), piece));
            setup.turn = Color::from_white(random.bool());
            let Ok(position) = setup.position::<Chess>(CastlingMode::Standard) else { continue };
            let Some(result) = known_result(&position) else { continue };
            let is_draw = tables.probe_wdl_after_zeroing(&position).unwrap() == Wdl::Draw;
            assert_eq!(result.winner(), (!is_draw).then_some(strong), "{}", crate::games::fen(&position));
            known += 1;
        }
        assert!(known > 3000);
    }
}
