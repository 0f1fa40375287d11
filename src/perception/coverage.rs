//! Which squares a side attacks or defends, how often, and with what.

use shakmaty::{Bitboard, Board, ByRole, Color, Piece, Role, Square, attacks};

/// The pieces of its own side that the piece on `square` defends. A king cannot be taken, so it is never defended.
pub(crate) fn defences(board: &Board, square: Square) -> Bitboard {
    board
        .color_at(square)
        .map_or(Bitboard::EMPTY, |color| board.attacks_from(square) & board.by_color(color) & !board.kings())
}

/// The squares that a piece attacks. Unlike shakmaty's function, this one is inlined into the loops that need it.
#[inline(always)]
pub(crate) fn reach(piece: Piece, square: Square, occupied: Bitboard) -> Bitboard {
    match piece.role {
        Role::Pawn => attacks::pawn_attacks(piece.color, square),
        Role::Knight => attacks::knight_attacks(square),
        Role::Bishop => super::sliders::bishop(square, occupied),
        Role::Rook => super::sliders::rook(square, occupied),
        Role::Queen => super::sliders::queen(square, occupied),
        Role::King => attacks::king_attacks(square),
    }
}

#[inline(always)]
pub(crate) fn pawn_attacks(color: Color, pawns: Bitboard) -> [Bitboard; 2] {
    let ahead = pawns.shift(color.fold_wb(8, -8)).0;
    [Bitboard((ahead & !0x0101_0101_0101_0101) >> 1), Bitboard((ahead & !0x8080_8080_8080_8080) << 1)]
}

/// The pieces, of either side, that alone stand between `target` and one of `snipers`.
#[inline(always)]
pub(crate) fn screens(board: &Board, target: Square, snipers: Bitboard) -> Bitboard {
    let straight = super::sliders::rook(target, Bitboard::EMPTY) & board.rooks_and_queens();
    let diagonal = super::sliders::bishop(target, Bitboard::EMPTY) & board.bishops_and_queens();
    let mut screens = Bitboard::EMPTY;
    for sniper in (straight | diagonal) & snipers {
        let between = attacks::between(target, sniper) & board.occupied();
        screens |= if between.more_than_one() { Bitboard::EMPTY } else { between };
    }
    screens
}

/// One side's reach. A piece pinned to its king reaches only along the pin, and a battery counts each of its pieces.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Coverage {
    pub by: ByRole<Bitboard>,
    pub once: Bitboard,
    pub twice: Bitboard,
    pub thrice: Bitboard,
    /// Pieces of either side that screen this side's king: its own are pinned, the others can discover check.
    pub king_screens: Bitboard,
    /// How many squares its knights, bishops, rooks and queens can go to without meeting a pawn's attack.
    pub mobility: u32,
}

impl Coverage {
    #[inline(always)]
    pub fn of(board: &Board, color: Color, king: Square) -> Self {
        let (ours, theirs) = (board.by_color(color), board.by_color(!color));
        let mut coverage = Self { king_screens: screens(board, king, theirs), ..Self::default() };
        let pinned = coverage.king_screens & ours;
        let [left, right] = pawn_attacks(!color, board.pawns() & theirs);
        let roomy = !(ours | left | right);
        // A king does not shelter the squares behind it.
        let occupied = board.occupied() & !(board.kings() & theirs);
        let leash = |square: Square| if pinned.contains(square) { attacks::ray(king, square) } else { Bitboard::FULL };

        for reach in pawn_attacks(color, board.pawns() & ours & !pinned) {
            coverage.add(Role::Pawn, reach, Bitboard::EMPTY);
        }
        for pawn in board.pawns() & pinned {
            coverage.add(Role::Pawn, attacks::pawn_attacks(color, pawn) & leash(pawn), Bitboard::EMPTY);
        }
        for knight in board.knights() & ours & !pinned {
            coverage.add(Role::Knight, attacks::knight_attacks(knight), roomy);
        }
        let (diagonal, straight) = (board.bishops_and_queens() & ours, board.rooks_and_queens() & ours);
        for bishop in board.bishops() & ours {
            let reach = super::sliders::bishop(bishop, occupied) & leash(bishop);
            coverage.add(Role::Bishop, reach, roomy);
            if reach.intersects(diagonal) {
                coverage.count(super::sliders::bishop(bishop, occupied & !diagonal) & !reach);
            }
        }
        for rook in board.rooks() & ours {
            let reach = super::sliders::rook(rook, occupied) & leash(rook);
            coverage.add(Role::Rook, reach, roomy);
            if reach.intersects(straight) {
                coverage.count(super::sliders::rook(rook, occupied & !straight) & !reach);
            }
        }
        for queen in board.queens() & ours {
            let reach = super::sliders::queen(queen, occupied) & leash(queen);
            coverage.add(Role::Queen, reach, roomy);
            if reach.intersects(diagonal | straight) {
                let through = super::sliders::bishop(queen, occupied & !diagonal)
                    | super::sliders::rook(queen, occupied & !straight);
                coverage.count(through & !reach & leash(queen));
            }
        }
        coverage.add(Role::King, attacks::king_attacks(king), Bitboard::EMPTY);
        coverage
    }

    #[inline(always)]
    fn add(&mut self, role: Role, reach: Bitboard, roomy: Bitboard) {
        *self.by.get_mut(role) |= reach;
        self.mobility += (reach & roomy).count() as u32;
        self.count(reach);
    }

    #[inline(always)]
    fn count(&mut self, reach: Bitboard) {
        self.thrice |= self.twice & reach;
        self.twice |= self.once & reach;
        self.once |= reach;
    }

    /// How many pieces reach a square, up to three.
    #[inline(always)]
    pub fn number(&self, square: Square) -> usize {
        [self.once, self.twice, self.thrice].map(|reach| usize::from(reach.contains(square))).iter().sum()
    }

    /// The cheapest piece that reaches a square: 0 for a pawn to 5 for the king, and 6 for none.
    #[inline(always)]
    pub fn cheapest(&self, square: Square) -> usize {
        let mut roles = 1_u32 << 6;
        for (index, role) in Role::ALL.into_iter().enumerate() {
            roles |= u32::from(self.by.get(role).contains(square)) << index;
        }
        roles.trailing_zeros() as usize
    }

    /// The squares reached by pieces worth less than `role`.
    #[inline(always)]
    pub fn by_less_than(&self, role: Role) -> Bitboard {
        match role {
            Role::Pawn => Bitboard::EMPTY,
            Role::Knight | Role::Bishop => self.by.pawn,
            Role::Rook => self.by.pawn | self.by.knight | self.by.bishop,
            Role::Queen => self.by.pawn | self.by.knight | self.by.bishop | self.by.rook,
            Role::King => self.once,
        }
    }

    /// The squares reached by something other than the king.
    #[inline(always)]
    pub fn without_king(&self) -> Bitboard {
        self.twice | (self.once & !self.by.king)
    }
}
