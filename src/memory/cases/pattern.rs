//! What `find` looks for on a board.

use std::str::FromStr;

use shakmaty::{Bitboard, Board, Color, File, Piece, Role, Square};

use super::replay::Weights;
use crate::{
    Error, Result,
    games::excerpt,
    perception::{Placed, View},
};

const EXAMPLE: &str = "Nd5 pe6 ke8 (White in capitals), !Pc* (no such piece on that file), .d4 (an empty square), KRP*vKR (material), or the board of a FEN";
/// A sum holds 4 bits of count for each of the 12 kinds of piece, then the pieces wanted, then those unwanted.
const WANTED: u32 = 48;
const UNWANTED: u32 = 56;

/// Conditions on a board, all of which must hold.
///
/// ```
/// use degroot::memory::cases::Pattern;
///
/// let isolated_queens_pawn: Pattern = "Pd4 !Pc* !Pe* !pd*".parse()?;
/// let rook_ending: Pattern = "KRP*vKRP*".parse()?;
/// assert!("Nd9".parse::<Pattern>().is_err());
/// # Ok::<(), degroot::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pattern {
    /// These three have an entry for each kind of piece, numbered as [`Placed`] numbers them.
    wanted: [Bitboard; 12],
    unwanted: [Bitboard; 12],
    counts: [Option<u8>; 12],
}

fn kind(piece: Piece) -> usize {
    Placed::new(piece, Square::A1).index() / 64
}

impl Pattern {
    /// Also asks for exactly the pawns of this board.
    pub fn with_pawns(mut self, board: &Board) -> Self {
        for pawn in Color::ALL.map(Color::pawn) {
            self.wanted[kind(pawn)] |= board.by_piece(pawn);
            self.unwanted[kind(pawn)] |= !board.by_piece(pawn);
        }
        self
    }

    fn add(&mut self, word: &str) -> Option<()> {
        let place = |text: &str| match text.to_ascii_lowercase().as_bytes() {
            [file, b'*'] => File::from_char(char::from(*file)).map(Bitboard::from_file),
            square => Square::from_ascii(square).ok().map(Bitboard::from),
        };
        if word.contains('/') {
            Placed::all_on(&word.parse().ok()?)
                .for_each(|placed| self.wanted[placed.index() / 64].add(placed.square()));
        } else if let Some(square) = word.strip_prefix('.') {
            let squares = place(square)?;
            self.unwanted.iter_mut().for_each(|unwanted| *unwanted |= squares);
        } else if let Some(placed) = word.strip_prefix('!') {
            let (piece, squares) = placed.split_at_checked(1)?;
            self.unwanted[kind(Piece::from_char(piece.chars().next()?)?)] |= place(squares)?;
        } else if let Some((white, black)) = word.to_ascii_lowercase().split_once('v') {
            self.counts.iter().all(Option::is_none).then_some(())?;
            self.add_material(white, Color::White)?;
            self.add_material(black.trim_start_matches('s'), Color::Black)?;
        } else {
            let placed: Placed = word.parse().ok()?;
            self.wanted[placed.index() / 64].add(placed.square());
        }
        Some(())
    }

    fn add_material(&mut self, letters: &str, color: Color) -> Option<()> {
        let counts = &mut self.counts[kind(color.pawn())..][..6];
        counts.fill(Some(0));
        let mut letters = Some(letters).filter(|letters| (1..=32).contains(&letters.len()))?.chars().peekable();
        while let Some(letter) = letters.next() {
            let count = &mut counts[Role::from_char(letter)? as usize - 1];
            *count = if letters.next_if_eq(&'*').is_some() {
                count.filter(|&count| count == 0).map(|_| None)?
            } else {
                Some((*count)? + 1)
            };
        }
        // The king may be left out.
        counts[5].replace(1).filter(|&kings| kings <= 1)?;
        counts.iter().all(|count| count.is_none_or(|count| count < 16)).then_some(())
    }

    /// The weights whose sum tells whether a board matches, and the test of that sum. For Black, the colours swap.
    pub(super) fn compile(&self, view: View) -> (Weights<i64>, impl Fn(i64) -> bool + use<>) {
        let weights = Weights::new(|placed| {
            let placed = view.placed(placed);
            let (kind, has) = (placed.index() / 64, |squares: Bitboard| i64::from(squares.contains(placed.square())));
            1 << (4 * kind) | has(self.wanted[kind]) << WANTED | has(self.unwanted[kind]) << UNWANTED
        });
        // No board has 64 pieces, so that number stands for any that is too large.
        let wanted = self.wanted.iter().map(|squares| squares.count()).sum::<usize>().min(64);
        let (mut mask, mut target) = (-1 << WANTED, (wanted as i64) << WANTED);
        for (kind, count) in self.counts.iter().enumerate().filter_map(|(kind, count)| Some((kind, (*count)?))) {
            (mask, target) = (mask | 15 << (4 * kind), target | i64::from(count) << (4 * kind));
        }
        (weights, move |sum| sum & mask == target)
    }
}

impl FromStr for Pattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut pattern = Self::default();
        for word in
            text.split(|c: char| c.is_whitespace() || matches!(c, '<' | '>' | ',')).filter(|word| !word.is_empty())
        {
            pattern.add(word).ok_or_else(|| {
                Error::Invalid(format!("{} does not fit in a pattern, such as: {EXAMPLE}", excerpt(word)))
            })?;
        }
        let taken = |square: Square| pattern.wanted.iter().filter(|squares| squares.contains(square)).count();
        match Square::ALL.into_iter().find(|&square| taken(square) > 1) {
            Some(square) => {
                Err(Error::Invalid(format!("the pattern has two pieces on {square}; a pattern is such as: {EXAMPLE}")))
            }
            None => Ok(pattern),
        }
    }
}
