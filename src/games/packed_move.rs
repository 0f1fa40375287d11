use shakmaty::{Move, Role, Square};

/// A move in 16 bits: 6 of origin, 6 of destination, and 4 of kind. Castling is the king's move onto its rook. Files store
/// this layout. The default is no move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, bytemuck::Zeroable)]
pub(crate) struct PackedMove(pub u16);

impl PackedMove {
    pub const NONE: Self = Self(0);
    /// The kinds from 2 to 5 are promotions, numbered as roles are. These others are flags, for playing a move without the rules.
    pub const DOUBLE_PUSH: u16 = 1;
    pub const CASTLE: u16 = 8;
    pub const EN_PASSANT: u16 = 9;
    pub const NULL: u16 = 10;
    /// How many pairs of origin and destination there are.
    pub const ROUTES: usize = 4096;

    #[inline(always)]
    pub fn new(from: Square, to: Square, kind: u16) -> Self {
        Self(from as u16 | (to as u16) << 6 | kind << 12)
    }

    /// A move without flags, which is enough to tell it from the others of its position.
    #[inline(always)]
    pub fn of(played: Move) -> Self {
        Self::new(played.from().unwrap_or(Square::A1), played.to(), played.promotion().map_or(0, |role| role as u16))
    }

    /// A move with the flag for castling or en passant.
    #[inline(always)]
    pub fn flagged(played: Move) -> Self {
        let flag = u16::from(played.is_castle()) * Self::CASTLE + u16::from(played.is_en_passant()) * Self::EN_PASSANT;
        Self(Self::of(played).0 | flag << 12)
    }

    #[inline(always)]
    pub fn from(self) -> Square {
        Square::new(u32::from(self.0 & 63))
    }

    #[inline(always)]
    pub fn to(self) -> Square {
        Square::new(u32::from(self.0 >> 6 & 63))
    }

    #[inline(always)]
    pub fn route(self) -> usize {
        usize::from(self.0) % Self::ROUTES
    }

    #[inline(always)]
    pub fn kind(self) -> u16 {
        self.0 >> 12
    }

    #[inline(always)]
    pub fn promotion(self) -> Option<Role> {
        (2..=5).contains(&self.kind()).then(|| Role::ALL[usize::from(self.kind()) - 1])
    }
}
