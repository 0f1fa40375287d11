//! Tactical patterns that show in the attack maps, without playing a move.

use shakmaty::{Bitboard, Color, Rank, Role, Square, attacks};

use super::{
    Scene,
    attack_map::{blockers, pawn_attacks},
};

/// Something that a side could do next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tactic {
    Mate,
    ForkWithCheck,
    KnightFork,
    PawnFork,
    Promotion,
    QueenCheck,
    RookCheck,
    MinorCheck,
    DiscoveredCheck,
    DiscoveredAttack,
    PawnAttack,
}

impl Tactic {
    pub const COUNT: usize = 11;
}

impl Scene {
    /// For each [`Tactic`], the squares where `color` could carry it out.
    #[inline(always)]
    pub fn tactics(&self, color: Color) -> [Bitboard; Tactic::COUNT] {
        let mut found = [Bitboard::EMPTY; Tactic::COUNT];
        let (board, ours, theirs) = (&self.board, self.maps.get(color), self.maps.get(!color));
        let (friends, enemies, king) = (board.by_color(color), board.by_color(!color), *self.kings.get(!color));
        let loose = enemies & !theirs.once & !board.kings();

        let only_royal_guards = !theirs.twice & !theirs.by_less_than(Role::Queen) & ours.twice;
        let safe = !friends & (!theirs.once | only_royal_guards);
        let safe_for_queen = safe & !theirs.by.queen;
        let straight = super::sliders::rook(king, board.occupied());
        let diagonal = super::sliders::bishop(king, board.occupied());
        let queen_checks = (straight | diagonal) & ours.by.queen & safe_for_queen;
        let (rook_checks, bishop_checks) = (straight & ours.by.rook & safe, diagonal & ours.by.bishop & safe);
        let knight_checks = attacks::knight_attacks(king) & ours.by.knight & safe;
        found[Tactic::QueenCheck as usize] = queen_checks;
        found[Tactic::RookCheck as usize] = rook_checks;
        found[Tactic::MinorCheck as usize] = bishop_checks | knight_checks;
        let (flights, occupied) = (self.flights(!color), board.occupied().without(king));
        for square in queen_checks | rook_checks | bishop_checks | knight_checks {
            let only_if =
                |checks: Bitboard, squares: Bitboard| Bitboard(squares.0 * u64::from(checks.contains(square)));
            let reach = only_if(queen_checks | rook_checks, super::sliders::rook(square, occupied))
                | only_if(queen_checks | bishop_checks, super::sliders::bishop(square, occupied))
                | only_if(knight_checks, attacks::knight_attacks(square));
            let prizes = loose & !board.pawns() | only_if(!queen_checks, enemies & board.queens());
            found[Tactic::ForkWithCheck as usize].0 |= u64::from(reach.intersects(prizes)) << square.to_u32();
            if (flights & !reach).is_empty() && !self.can_parry(!color, square) {
                found[Tactic::Mate as usize].add(square);
            }
        }

        let (mut once, mut twice) = (Bitboard::EMPTY, Bitboard::EMPTY);
        if ours.by.knight.any() {
            for target in enemies & (board.kings() | board.rooks_and_queens()) | loose & board.bishops() {
                twice |= once & attacks::knight_attacks(target);
                once |= attacks::knight_attacks(target);
            }
        }
        found[Tactic::KnightFork as usize] = twice & ours.by.knight & safe;

        let pushes = self.pawn_pushes(color) & (ours.once | !theirs.once);
        let [left, right] = pawn_attacks(!color, enemies & !board.pawns());
        found[Tactic::PawnFork as usize] = pushes & left & right;
        found[Tactic::PawnAttack as usize] = pushes & (left | right) & !theirs.by.pawn;
        found[Tactic::Promotion as usize] = pushes & Bitboard::BACKRANKS;
        found[Tactic::DiscoveredCheck as usize] = theirs.king_blockers & friends & !board.pawns();
        found[Tactic::DiscoveredAttack as usize] = self.queen_blockers(!color) & friends & !board.pawns();
        found
    }

    /// Whether `color` can take a piece that checks from `square`, or put something in its way.
    #[inline(always)]
    pub fn can_parry(&self, color: Color, square: Square) -> bool {
        let maps = self.maps.get(color);
        let blocks = maps.by.knight | maps.by.bishop | maps.by.rook | maps.by.queen | self.pawn_pushes(color);
        maps.without_king().contains(square) || attacks::between(*self.kings.get(color), square).intersects(blocks)
    }

    /// The squares that a side's pawns can advance to.
    #[inline(always)]
    pub fn pawn_pushes(&self, color: Color) -> Bitboard {
        let (step, empty) = (color.fold_wb(8, -8), !self.board.occupied());
        let single = self.board.by_piece(color.pawn()).shift(step) & empty;
        single | (single & color.relative_rank(Rank::Third)).shift(step) & empty
    }

    /// The pieces, of either side, that alone screen `color`'s queen from a rook or bishop.
    #[inline(always)]
    pub fn queen_blockers(&self, color: Color) -> Bitboard {
        let snipers = self.board.by_color(!color) & !self.board.queens();
        self.board
            .by_piece(color.queen())
            .first()
            .map_or(Bitboard::EMPTY, |queen| blockers(&self.board, queen, snipers))
    }
}
