//! Kopec's measures of how well a side's pieces protect each other.

use fearless_simd::dispatch;
use serde::Serialize;
use shakmaty::{Bitboard, Board, Chess, Color, Position, Role, Square};

use super::{Protectors, attack_map::blockers, mobility};

/// From pawn to queen: what a protected piece weighs in the revised measure, and in entropy.
const PROTECTED: [(f64, f64); 5] = [(50.0, 10.0), (35.0, 30.0), (30.0, 35.0), (10.0, 50.0), (4.0, 0.0)];
/// From pawn to king: a protector's value P. Each multiplies its piece's entropy by 0.5 (P / 50 + 0.8).
const PROTECTING: [f64; 6] = [1.0, 3.0, 4.0, 5.0, 9.0, 6.0];

/// One side's measures.
///
/// ```
/// use degroot::{games, perception::Connectivity, shakmaty::Color};
///
/// // A pawn, worth 50, that a pawn with a bishop behind it protects (10), and that pawn, protected by the bishop (4.5).
/// let position = games::parse_fen("7k/8/8/8/3P4/2P5/1B6/7K w - -")?;
/// assert_eq!(Connectivity::of(&position, Color::White).connectivity, 725.0);
/// # Ok::<(), degroot::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, schemars::JsonSchema)]
pub struct Connectivity {
    /// The revised measure, from Table 1. It rises with protection.
    pub connectivity: f64,
    /// The first measure. It falls with protection.
    pub entropy: f64,
    /// Its legal moves, as if it were to move.
    pub mobility: u32,
}

/// One piece's share of its side's measures.
#[derive(Clone, Debug)]
pub struct Protected {
    /// Where it stands.
    pub square: Square,
    /// What protects it.
    pub protectors: Protectors,
    /// Its part of the revised measure.
    pub connectivity: f64,
    /// Its part of the first measure.
    pub entropy: f64,
}

impl Connectivity {
    /// Measures a side.
    pub fn of(position: &Chess, color: Color) -> Self {
        dispatch!(crate::nn::level(), _simd => Self::measure(position, color))
    }

    #[inline(always)]
    fn measure(position: &Chess, color: Color) -> Self {
        let mut sum = Self { mobility: mobility(position, color), ..Self::default() };
        // Whole billionths add up alike in any order, so that a mirrored position gives the very same figure.
        let mut entropy = 0;
        for_each_piece(position.board(), color, |piece| {
            sum.connectivity += piece.connectivity;
            entropy += (piece.entropy * 1e9 + 0.5) as u64;
        });
        Self { entropy: entropy as f64 / 1e9, ..sum }
    }

    /// Each piece of a side but its king, from the pawns up.
    pub fn by_piece(board: &Board, color: Color) -> Vec<Protected> {
        let mut pieces = Vec::new();
        for_each_piece(board, color, |piece| pieces.push(piece));
        pieces
    }

    /// How far `color` leads in the revised measure.
    pub(crate) fn lead(board: &Board, color: Color) -> f64 {
        let mut lead = 0.0;
        for_each_piece(board, color, |piece| lead += piece.connectivity);
        for_each_piece(board, !color, |piece| lead -= piece.connectivity);
        lead
    }
}

#[inline(always)]
fn for_each_piece(board: &Board, color: Color, mut visit: impl FnMut(Protected)) {
    let pinned = board.king_of(color).map_or(Bitboard::EMPTY, |king| blockers(board, king, board.by_color(!color)));
    for (role, (weight, disorder)) in Role::ALL.into_iter().zip(PROTECTED) {
        for square in board.by_piece(role.of(color)) {
            let protectors = Protectors::of(board, square, color, board.by_color(color) & !pinned);
            let order = |protector: Role| 0.01 * PROTECTING[protector as usize - 1] + 0.4;
            let entropy = disorder * protectors.roles().map(order).product::<f64>();
            visit(Protected { square, connectivity: weight * f64::from(protectors.worth()), entropy, protectors });
        }
    }
}
