//! The solver's own position: eight words, with the attacker as White. It has no counters, and a move is a few masks.

use shakmaty::{
    Bitboard, CastlingMode, CastlingSide, Chess, Color, EnPassantMode, Move, Position, PositionError, Role, Setup,
    Square, attacks,
};

use crate::{
    games::PackedMove,
    perception::{View, pawn_attacks, sole_blockers},
    search::key::mix,
};

pub(super) const ATTACKER: bool = true;
pub(super) const DEFENDER: bool = false;

const PAWNS: usize = 2;
const KNIGHTS: usize = 3;
const DIAGONAL: usize = 4;
const STRAIGHT: usize = 5;
const KINGS: usize = 6;
/// The rooks that may castle, and the square that a pawn has just passed.
const RIGHTS: usize = 7;

/// A legal move with all its flags, on the board where `view`'s side is White.
pub(super) fn pack(played: Move, view: View) -> PackedMove {
    let packed = PackedMove::flagged(view.mv(played));
    let is_double = played.role() == Role::Pawn && packed.from().distance(packed.to()) == 2;
    if is_double { PackedMove::new(packed.from(), packed.to(), PackedMove::DOUBLE_PUSH) } else { packed }
}

/// Who is to move is known to the caller. Sides are `true` for the attacker and `false` for the defender.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(64))]
pub(super) struct State([u64; 8]);

impl State {
    /// The position as the side of `view` attacks it.
    pub fn of(position: &Chess, view: View) -> Self {
        let board = view.board(position.board());
        let passed = Bitboard::from_iter(position.ep_square(EnPassantMode::Legal));
        let rights = view.squares(position.castles().castling_rights() | passed);
        let (diagonal, straight) = (board.bishops_and_queens(), board.rooks_and_queens());
        Self(
            [board.black(), board.white(), board.pawns(), board.knights(), diagonal, straight, board.kings(), rights]
                .map(|set| set.0),
        )
    }

    /// The position with the attacker to move, as White.
    pub fn position(&self) -> Option<Chess> {
        let piece =
            |square| (square, Role::ALL[self.kind(square)].of(Color::from_white(self.side(ATTACKER).contains(square))));
        let setup = Setup {
            board: self.occupied().into_iter().map(piece).collect(),
            castling_rights: self.rights() & Bitboard::BACKRANKS,
            ep_square: (self.rights() & !Bitboard::BACKRANKS).first(),
            ..Setup::empty()
        };
        let position = setup.position(CastlingMode::Chess960).or_else(PositionError::ignore_too_much_material);
        position.or_else(PositionError::ignore_impossible_check).ok()
    }

    #[inline(always)]
    pub fn side(&self, side: bool) -> Bitboard {
        Bitboard(self.0[usize::from(side)])
    }

    #[inline(always)]
    pub fn occupied(&self) -> Bitboard {
        Bitboard(self.0[0] | self.0[1])
    }

    #[inline(always)]
    pub fn pawns(&self) -> Bitboard {
        Bitboard(self.0[PAWNS])
    }

    #[inline(always)]
    pub fn knights(&self) -> Bitboard {
        Bitboard(self.0[KNIGHTS])
    }

    /// Bishops and queens.
    #[inline(always)]
    pub fn diagonal(&self) -> Bitboard {
        Bitboard(self.0[DIAGONAL])
    }

    /// Rooks and queens.
    #[inline(always)]
    pub fn straight(&self) -> Bitboard {
        Bitboard(self.0[STRAIGHT])
    }

    #[inline(always)]
    pub fn king(&self, side: bool) -> Square {
        Square::new((self.0[KINGS] & self.0[usize::from(side)]).trailing_zeros() & 63)
    }

    #[inline(always)]
    pub fn rights(&self) -> Bitboard {
        Bitboard(self.0[RIGHTS])
    }

    /// What stands on a square: 0 to 5 for a pawn to a king, and 6 for nothing.
    #[inline(always)]
    pub fn kind(&self, square: Square) -> usize {
        let has = |set: usize| (self.0[set] >> square as u32 & 1) as usize;
        6 - 6 * has(PAWNS) - 5 * has(KNIGHTS) - has(KINGS) + 5 * (has(DIAGONAL) & has(STRAIGHT))
            - 4 * has(DIAGONAL)
            - 3 * has(STRAIGHT)
    }

    /// The pieces of `side` that attack a square.
    #[inline(always)]
    pub fn attackers(&self, square: Square, side: bool, occupied: Bitboard) -> Bitboard {
        self.side(side)
            & (attacks::rook_attacks(square, occupied) & self.straight()
                | attacks::bishop_attacks(square, occupied) & self.diagonal()
                | attacks::knight_attacks(square) & self.knights()
                | attacks::king_attacks(square) & Bitboard(self.0[KINGS])
                | attacks::pawn_attacks(Color::from_white(!side), square) & self.pawns())
    }

    #[inline(always)]
    pub fn checkers(&self, checked: bool) -> Bitboard {
        self.attackers(self.king(checked), !checked, self.occupied())
    }

    /// The squares that the pawns, knights and king of `side` attack.
    #[inline(always)]
    pub fn near_cover(&self, side: bool) -> Bitboard {
        let [left, right] = pawn_attacks(Color::from_white(side), self.pawns() & self.side(side));
        let steppers = left | right | attacks::king_attacks(self.king(side));
        (self.knights() & self.side(side))
            .into_iter()
            .fold(steppers, |all, knight| all | attacks::knight_attacks(knight))
    }

    /// The squares that the other pieces of `side` attack, as far as they are among `occupied`.
    #[inline(always)]
    pub fn far_cover(&self, side: bool, occupied: Bitboard) -> Bitboard {
        let mut maps = Bitboard::EMPTY;
        (self.diagonal() & self.side(side) & occupied)
            .for_each(|piece| maps |= attacks::bishop_attacks(piece, occupied));
        (self.straight() & self.side(side) & occupied).for_each(|piece| maps |= attacks::rook_attacks(piece, occupied));
        maps
    }

    /// The squares that the king of `side` must keep off.
    #[inline(always)]
    pub fn danger(&self, side: bool) -> Bitboard {
        self.near_cover(!side) | self.far_cover(!side, self.occupied().without(self.king(side)))
    }

    /// The pieces, of either side, that alone shelter the king of `side`.
    #[inline(always)]
    pub fn blockers(&self, side: bool) -> Bitboard {
        sole_blockers(
            self.king(side),
            [self.straight(), self.diagonal()].map(|sliders| sliders & self.side(!side)),
            self.occupied(),
        )
    }

    /// On how many squares `side` could give check, leaving out pawns, discoveries and pins.
    #[inline(always)]
    pub fn checks(&self, side: bool) -> usize {
        let (king, ours, occupied, mut squares) = (self.king(!side), self.side(side), self.occupied(), Bitboard::EMPTY);
        let (diagonals, lines) = (attacks::bishop_attacks(king, occupied), attacks::rook_attacks(king, occupied));
        let aims = |piece: Square, own: Bitboard| {
            if (self.diagonal() & self.straight()).contains(piece) { diagonals | lines } else { own }
        };
        (self.diagonal() & ours)
            .for_each(|piece| squares |= attacks::bishop_attacks(piece, occupied) & aims(piece, diagonals));
        (self.straight() & ours)
            .for_each(|piece| squares |= attacks::rook_attacks(piece, occupied) & aims(piece, lines));
        (self.knights() & ours)
            .for_each(|piece| squares |= attacks::knight_attacks(piece) & attacks::knight_attacks(king));
        (squares & !ours).count()
    }

    /// The position if the side to move passed.
    #[inline(always)]
    pub fn passed(mut self) -> Self {
        self.0[RIGHTS] &= Bitboard::BACKRANKS.0;
        self
    }

    #[inline(always)]
    fn moved(&self, from: Square, to: Square) -> Self {
        let (from, to) = (1 << from as u32, 1 << to as u32);
        let mut after = *self;
        for set in &mut after.0 {
            *set = *set & !(from | to) | if *set & from == 0 { 0 } else { to };
        }
        after.0[RIGHTS] = self.0[RIGHTS] & Bitboard::BACKRANKS.0 & !(from | to);
        after
    }

    #[inline(always)]
    pub fn after(&self, side: bool, mv: PackedMove) -> Self {
        let (from, to) = (mv.from(), mv.to());
        let mut after = self.moved(from, to);
        if self.0[RIGHTS] != 0 && from == self.king(side) {
            after.0[RIGHTS] &= !Bitboard::from_rank(Color::from_white(side).backrank()).0;
        }
        if mv.kind() != 0 {
            self.finish(&mut after, side, mv);
        }
        after
    }

    #[inline]
    fn finish(&self, after: &mut Self, side: bool, mv: PackedMove) {
        let (from, to, color) = (mv.from(), mv.to(), Color::from_white(side));
        let mut toggle =
            |sets: &[usize], square: Square| sets.iter().for_each(|&set| after.0[set] ^= 1 << square as u32);
        match mv.kind() {
            PackedMove::DOUBLE_PUSH => {
                let passed = Square::new((from as u32).midpoint(to as u32));
                if attacks::pawn_attacks(color, passed).intersects(self.pawns() & self.side(!side)) {
                    toggle(&[RIGHTS], passed);
                }
            }
            PackedMove::EN_PASSANT => toggle(&[PAWNS, usize::from(!side)], Square::from_coords(to.file(), from.rank())),
            PackedMove::CASTLE => {
                let (wing, own) = (CastlingSide::from_king_side(from < to), usize::from(side));
                toggle(&[KINGS, own], to);
                toggle(&[KINGS, own], wing.king_to(color));
                toggle(&[STRAIGHT, own], wing.rook_to(color));
            }
            2 => toggle(&[PAWNS, KNIGHTS], to),
            3 => toggle(&[PAWNS, DIAGONAL], to),
            4 => toggle(&[PAWNS, STRAIGHT], to),
            _ => toggle(&[PAWNS, DIAGONAL, STRAIGHT], to),
        }
    }

    #[inline(always)]
    pub fn key(&self, salt: u64) -> u64 {
        let [a, b, c, d, e, f, g, h] = self.0;
        mix(mix(mix(a, b), mix(c, d)), mix(mix(e, f), mix(g, h ^ salt)))
    }
}
