//! What a move does that shows without a search, in a coach's words. Ideas and reasons share these.

mod endings;
mod kind;
mod kings;
mod pawns;
mod pieces;
mod trades;

use shakmaty::{Bitboard, Board, ByColor, Color, Move, Position, Role, Square};

pub use self::kind::IdeaKind;
use super::{Pawns, Played, ROLE_NAMES, value};

/// Something true of a move.
#[derive(Clone, Debug)]
pub(crate) struct Claim {
    pub kind: IdeaKind,
    /// How much it matters, roughly in hundredths of a pawn.
    pub worth: i32,
    /// What the move does, as in "forks the king and the rook".
    pub clause: String,
    /// What follows a colon.
    pub detail: Option<String>,
    pub squares: Bitboard,
    pub against: bool,
    /// The moves that show it, from the position before the move.
    pub line: Vec<Move>,
    /// The move that is threatened or stopped.
    pub target: Option<Move>,
    pub material: Option<i32>,
    pub tense: Tense,
}

/// How a clause joins others in a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tense {
    /// What the move is, which comes first: "recaptures on d4".
    Deed,
    /// What it does on the board.
    Effect,
    /// What it threatens or prepares.
    Intention,
    /// What could come next, which is never the point.
    Sequel,
    /// What it cannot do.
    Failure,
}

impl Claim {
    pub fn new(kind: IdeaKind, worth: i32, squares: impl Into<Bitboard>, clause: impl Into<String>) -> Self {
        let (clause, squares) = (clause.into(), squares.into());
        Self {
            kind,
            worth,
            clause,
            detail: None,
            squares,
            against: false,
            line: Vec::new(),
            target: None,
            material: None,
            tense: Tense::Effect,
        }
    }

    pub fn in_tense(self, tense: Tense) -> Self {
        Self { tense, ..self }
    }

    pub fn with(self, detail: impl Into<String>) -> Self {
        Self { detail: Some(detail.into()), ..self }
    }

    pub fn aimed_at(self, target: Move) -> Self {
        Self { target: Some(target), ..self }
    }
}

pub(crate) fn role_name(role: Role) -> &'static str {
    ROLE_NAMES[role as usize - 1]
}

/// "the knight on f6", or "the queen" for a king or a queen.
pub(crate) fn piece_on(board: &Board, square: Square) -> String {
    match board.piece_at(square) {
        Some(piece) if piece.role >= Role::Queen && !board.by_piece(piece).more_than_one() => {
            format!("the {}", role_name(piece.role))
        }
        Some(piece) => format!("the {} on {square}", role_name(piece.role)),
        None => square.to_string(),
    }
}

pub(crate) fn side_name(color: Color) -> &'static str {
    color.fold_wb("White", "Black")
}

/// "a, b and c".
pub(crate) fn listed(items: impl IntoIterator<Item = impl ToString>) -> String {
    let mut items = Vec::from_iter(items.into_iter().map(|item| item.to_string()));
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

/// A move, with what several detectors ask about it.
struct Setting<'a> {
    played: &'a Played,
    /// The pawns before and after it.
    was: ByColor<Pawns>,
    pawns: ByColor<Pawns>,
    /// Whether the opponent has too little left to attack a king.
    is_ending: bool,
    /// The moving piece's name.
    name: &'static str,
}

impl std::ops::Deref for Setting<'_> {
    type Target = Played;

    fn deref(&self) -> &Played {
        self.played
    }
}

type Detector = fn(&Setting<'_>) -> Option<Claim>;

/// The worth of a side's pieces, without king and pawns.
pub(crate) fn force(board: &Board, side: Color) -> i32 {
    Role::ALL[1..5].iter().map(|&role| value(role) * board.by_piece(role.of(side)).count() as i32).sum()
}

/// The positional purposes of a move, the weightiest first.
pub(crate) fn purposes(played: &Played) -> Vec<Claim> {
    let enemy = force(played.before.board(), !played.side);
    let setting = Setting {
        played,
        was: Pawns::of(played.before.board()),
        pawns: Pawns::of(played.board()),
        is_ending: enemy <= if played.theirs(Role::Queen).any() { 9 } else { 13 },
        name: role_name(played.role()),
    };
    let detectors = [pieces::DETECTORS, pawns::DETECTORS, kings::DETECTORS, trades::DETECTORS, endings::DETECTORS];
    let mut found = Vec::from_iter(detectors.into_iter().flatten().filter_map(|detect| detect(&setting)));
    found.sort_by_key(|claim| -claim.worth);
    found
}

/// Lets a detector give up with `?`.
fn only_if(condition: bool) -> Option<()> {
    condition.then_some(())
}
