//! The way that one piece takes over several moves, and its words.

use arrayvec::ArrayVec;
use shakmaty::{Bitboard, CastlingSide, Chess, Color, Move, Position, Role, Square, attacks};

use crate::perception::purposes::{listed, role_name};

pub(super) const MAX_STEPS: usize = 3;

/// A piece, where it stands, and the squares that it goes to. A king's only route is to castle.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Route {
    pub role: Role,
    pub squares: ArrayVec<Square, { MAX_STEPS + 1 }>,
}

/// Where a move starts and ends. In castling that is the king's way.
pub(super) fn ends(mv: Move, side: Color) -> (Square, Square) {
    (mv.from().unwrap_or(mv.to()), mv.castling_side().map_or(mv.to(), |wing| wing.king_to(side)))
}

impl Route {
    pub const BITS: u32 = 29;

    /// From the lowest bit: the role in 3 bits, the number of steps in 2, and each square in 6.
    pub fn pack(&self) -> u32 {
        let squares = self.squares.iter().rev().fold(0, |all, square| all << 6 | square.to_u32());
        squares << 5 | (self.squares.len() as u32 - 1) << 3 | self.role as u32
    }

    pub fn unpack(bits: u32) -> Option<Self> {
        let squares = (0..=bits >> 3 & 3).map(|step| Square::new(bits >> (5 + 6 * step) & 63)).collect();
        Some(Self { role: Role::try_from(bits & 7).ok()?, squares }).filter(|route| route.squares.len() > 1)
    }

    pub fn start(&self) -> Square {
        self.squares[0]
    }

    pub fn end(&self) -> Square {
        self.squares[self.squares.len() - 1]
    }

    fn wing(&self) -> CastlingSide {
        CastlingSide::from_king_side(self.end().file() > self.start().file())
    }

    /// Whether the piece is there, and the pawns let it go that way. Other pieces may still have to make room.
    pub fn is_open(&self, position: &Chess, side: Color) -> bool {
        let (board, theirs) = (position.board(), position.board().by_piece(side.other().pawn()));
        let is_free = |step: &[Square]| {
            let is_guarded = self.role != Role::Pawn && attacks::pawn_attacks(side, step[1]).intersects(theirs);
            let walls = if self.role == Role::Pawn { board.pawns() } else { theirs };
            !is_guarded && !attacks::between(step[0], step[1]).with(step[1]).intersects(walls)
        };
        board.piece_at(self.start()) == Some(self.role.of(side))
            && if self.role == Role::King {
                position.castles().has(side, self.wing())
            } else {
                self.squares.windows(2).all(is_free)
            }
    }

    /// The enemy pawns that a pawn's advance runs into.
    pub fn levers(&self, position: &Chess, side: Color) -> Bitboard {
        let reach = if self.role == Role::Pawn { attacks::pawn_attacks(side, self.end()) } else { Bitboard::EMPTY };
        reach & position.board().by_piece(side.other().pawn())
    }

    /// As a coach's advice: "Break with b4 and b5, against c6".
    pub fn words(&self, position: &Chess, side: Color) -> String {
        let (name, start, end, levers) = (role_name(self.role), self.start(), self.end(), self.levers(position, side));
        let (stops, by) = (listed(&self.squares[1..]), listed(&self.squares[1..self.squares.len() - 1]));
        let is_at_home = start.rank() == side.backrank() && end.rank() != side.backrank() && self.role < Role::Rook;
        let piece = if self.role == Role::Queen { "the queen".into() } else { format!("the {name} from {start}") };
        match self.role {
            Role::King => format!("Castle {}", if self.wing().is_king_side() { "kingside" } else { "queenside" }),
            Role::Pawn if levers.any() => format!("Break with {stops}, against {}", listed(levers)),
            Role::Pawn => format!("Advance the {}-pawn to {end}", start.file()),
            _ if !by.is_empty() => format!("Bring {piece} by {by} to {end}"),
            _ if is_at_home => format!("Develop {piece} to {end}"),
            _ => format!("Bring {piece} to {end}"),
        }
    }
}
