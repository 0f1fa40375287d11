//! Problems as composers write them: a board with no other field, or a list of pieces.

use shakmaty::{Board, Color, Role, Square};

use super::excerpt;
use crate::{Error, Result};

/// The tag of a problem whose castling rights were not given, and holds those that were assumed.
pub(crate) const ASSUMED_CASTLING: &str = "AssumedCastling";

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || ",:;".contains(c)).filter(|word| !word.is_empty())
}

fn side(word: &str) -> Option<Color> {
    word.to_ascii_lowercase().parse().ok()
}

/// Whether it starts as a list of pieces does.
pub(super) fn is_list(text: &str) -> bool {
    words(text).next().and_then(side).is_some()
}

/// EPD for a list such as `White: Kc8 Ra1 b6 Black: Ka8 Bb8 Pa7b7 #2`.
pub(super) fn list_as_epd(text: &str) -> Result<String> {
    let (mut board, mut color, mut stipulation) = (Board::empty(), Color::White, "");
    for word in words(text) {
        if let Some(named) = side(word) {
            color = named;
        } else if word.contains(['#', '=']) {
            stipulation = word;
        } else {
            place(&mut board, color, word).ok_or_else(|| {
                let expected = "expected a piece and a free square, as in White: Kc8 Ra1 b6 Black: Ka8 Sb8";
                Error::Invalid(format!("{expected}, and not {}", excerpt(word)))
            })?;
        }
    }
    Ok(as_epd(&board, stipulation))
}

fn place(board: &mut Board, color: Color, word: &str) -> Option<()> {
    let lower = word.to_ascii_lowercase();
    let (role, squares) = match lower.as_bytes() {
        squares if squares.len() % 2 == 0 => (Role::Pawn, squares),
        [b's', squares @ ..] => (Role::Knight, squares),
        [letter, squares @ ..] => (Role::from_char(char::from(*letter))?, squares),
        [] => return None,
    };
    for square in squares.chunks(2) {
        let square = Square::from_ascii(square).ok().filter(|&square| board.piece_at(square).is_none())?;
        board.set_piece_at(square, role.of(color));
    }
    (!squares.is_empty()).then_some(())
}

/// The castling rights of the kings and rooks that stand at home, as a FEN writes them.
pub(super) fn possible_castling(board: &Board) -> String {
    let homes = [('K', Square::H1), ('Q', Square::A1), ('k', Square::H8), ('q', Square::A8)];
    let is_at_home = |&(letter, rook): &(char, Square)| {
        let color = Color::from_white(letter.is_ascii_uppercase());
        board.piece_at(rook) == Some(color.rook())
            && board.king_of(color) == Some(color.fold_wb(Square::E1, Square::E8))
    };
    homes.into_iter().filter(is_at_home).map(|(letter, _)| letter).collect()
}

/// By the conventions of composition, White is to move, and a king and rook at home may castle.
pub(super) fn as_epd(board: &Board, operations: &str) -> String {
    match possible_castling(board).as_str() {
        "" => format!("{board} w - - {operations}"),
        rights => format!("{board} w {rights} - {ASSUMED_CASTLING} {rights}; {operations}"),
    }
}
