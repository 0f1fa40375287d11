//! A move between its two positions, and the geometry of forks, pins, skewers and discoveries.

use shakmaty::{Bitboard, Board, Chess, Color, Move, Position, Role, Square, attacks};

use super::{Placed, value};
use crate::games::{after, play, san};

#[derive(Clone, Debug)]
pub(crate) struct Played {
    pub before: Chess,
    pub mv: Move,
    pub after: Chess,
    pub side: Color,
    pub from: Square,
    /// In castling, where the king lands.
    pub to: Square,
}

/// A piece that bears on one enemy piece, and through it on another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct XRay {
    pub slider: Square,
    pub front: Square,
    pub back: Square,
}

impl XRay {
    pub fn squares(self) -> Bitboard {
        Bitboard::from_iter([self.slider, self.front, self.back])
    }

    /// Whether the front piece would lose more than it saves by leaving the line.
    pub fn is_pin(self, board: &Board) -> bool {
        let [slider, front, back] = [self.slider, self.front, self.back].map(|square| worth(board, square));
        back > front && (back > slider || defenders(board, self.back).without(self.front).is_empty())
    }
}

/// The worth in pawns of what stands on a square. A king is worth more than anything.
pub(crate) fn worth(board: &Board, square: Square) -> i32 {
    board.role_at(square).map_or(0, value)
}

pub(crate) fn attackers(board: &Board, square: Square, side: Color) -> Bitboard {
    board.attacks_to(square, side, board.occupied())
}

pub(crate) fn defenders(board: &Board, square: Square) -> Bitboard {
    board.color_at(square).map_or(Bitboard::EMPTY, |owner| attackers(board, square, owner))
}

/// Every line on which a piece of `side` has two enemy pieces, one behind the other.
pub(crate) fn x_rays(board: &Board, side: Color) -> impl Iterator<Item = XRay> {
    let enemies = board.by_color(!side);
    (board.by_color(side) & board.sliders()).into_iter().flat_map(move |slider| {
        let (reach, piece) = (board.attacks_from(slider), board.piece_at(slider).unwrap_or(side.queen()));
        (reach & enemies).into_iter().filter_map(move |front| {
            let behind = attacks::attacks(slider, piece, board.occupied().without(front)) & !reach;
            Some(XRay { slider, front, back: (behind & enemies).first()? })
        })
    })
}

/// The position with the other side to move, unless the mover is in check.
pub(crate) fn passed(position: &Chess) -> Option<Chess> {
    let mut passed = (!position.is_check()).then(|| position.clone())?;
    play(&mut passed, None);
    Some(passed)
}

/// The legal capture on a square that wins most once the exchange there is over, and what it wins, if anything.
pub(crate) fn winning_capture(position: &Chess, square: Square) -> Option<(Move, i32)> {
    if attackers(position.board(), square, position.turn()).is_empty() {
        return None;
    }
    let captures = position.capture_moves().into_iter().filter(|mv| mv.to() == square);
    let cheapest = captures.min_by_key(|mv| (value(mv.role()), mv.promotion().map(|role| -value(role))))?;
    Some((cheapest, Played::new(position, cheapest).net())).filter(|(_, gain)| *gain > 0)
}

/// Each enemy piece that the mover can win by an exchange, dearest first.
pub(crate) fn winning_captures(position: &Chess) -> Vec<(Move, i32)> {
    let mut all = Vec::from_iter(position.them().into_iter().filter_map(|square| winning_capture(position, square)));
    all.sort_by_key(|(_, gain)| -gain);
    all
}

pub(crate) fn mate_in_one(position: &Chess) -> Option<Move> {
    position.legal_moves().into_iter().find(|&mv| after(position, mv).is_checkmate())
}

impl Played {
    pub fn new(before: &Chess, mv: Move) -> Self {
        let (after, side) = (after(before, mv), before.turn());
        let to = mv.castling_side().map_or(mv.to(), |wing| wing.king_to(side));
        Self { before: before.clone(), mv, after, side, from: Placed::departure(mv).square(), to }
    }

    /// Legal moves, one after another.
    pub fn line(start: &Chess, moves: &[Move]) -> Vec<Self> {
        let mut line = Vec::<Self>::with_capacity(moves.len());
        moves.iter().for_each(|&mv| line.push(Self::new(line.last().map_or(start, |last| &last.after), mv)));
        line
    }

    pub fn san(&self) -> String {
        san(&self.before, self.mv)
    }

    /// Its name in a sentence: "Qxf7 mate".
    pub fn spoken(&self) -> String {
        self.san().replace('#', " mate")
    }

    /// The same move from the position before another, if it is legal there.
    pub fn tried_in(&self, position: &Chess) -> Option<Self> {
        position.is_legal(self.mv).then(|| Self::new(position, self.mv))
    }

    pub fn role(&self) -> Role {
        self.mv.role()
    }

    /// The board after it.
    pub fn board(&self) -> &Board {
        self.after.board()
    }

    pub fn ours(&self, role: Role) -> Bitboard {
        self.board().by_piece(role.of(self.side))
    }

    pub fn theirs(&self, role: Role) -> Bitboard {
        self.board().by_piece(role.of(!self.side))
    }

    pub fn king(&self, color: Color) -> Square {
        self.board().king_of(color).unwrap_or(Square::A1)
    }

    /// A square's rank from the mover's side, from 1.
    pub fn rank(&self, square: Square) -> u32 {
        self.side.relative_rank(square.rank()).to_u32() + 1
    }

    /// The square in front of another, as the mover's pawns go. Off the board it is the square itself.
    pub fn ahead(&self, square: Square) -> Square {
        square.offset(self.side.fold_wb(8, -8)).unwrap_or(square)
    }

    /// What the piece reaches from where it lands.
    pub fn reach(&self) -> Bitboard {
        self.board().attacks_from(self.to)
    }

    /// What it reaches now and did not before.
    pub fn new_reach(&self) -> Bitboard {
        self.reach() & !self.before.board().attacks_from(self.from)
    }

    /// The material that it gains once the exchange on its square is over.
    pub fn net(&self) -> i32 {
        super::material_gain(self.mv) - winning_capture(&self.after, self.to).map_or(0, |(_, gain)| gain)
    }

    /// The enemy pieces that it attacks and that are worth more than itself.
    pub fn greater_targets(&self) -> Bitboard {
        let own = worth(self.board(), self.to);
        (self.reach() & self.after.us()).into_iter().filter(|&target| worth(self.board(), target) > own).collect()
    }

    /// Those, and the ones that are attacked more often than they are defended and do not strike back.
    pub fn targets(&self) -> Bitboard {
        let (board, own) = (self.board(), worth(self.board(), self.to));
        let is_loose = |&target: &Square| {
            let guards = defenders(board, target).count();
            let is_outnumbered =
                guards == 0 || worth(board, target) >= own && attackers(board, target, self.side).count() > guards;
            is_outnumbered && !board.attacks_from(target).contains(self.to)
        };
        self.greater_targets() | (self.reach() & self.after.us()).into_iter().filter(is_loose).collect::<Bitboard>()
    }

    /// Each piece whose line it opens, with the enemy piece that then stands on that line.
    pub fn discoveries(&self) -> impl Iterator<Item = (Square, Square)> {
        let behind = attackers(self.board(), self.from, self.side) & self.board().sliders();
        behind.without(self.to).into_iter().filter(|_| !self.mv.is_castle()).filter_map(|slider| {
            let opened = self.board().attacks_from(slider) & !self.before.board().attacks_from(slider);
            Some((slider, (opened & self.after.us()).first()?))
        })
    }

    /// The lines on which the piece that moved has two enemy pieces.
    pub fn x_rays(&self) -> impl Iterator<Item = XRay> {
        x_rays(self.board(), self.side).filter(|line| line.slider == self.to)
    }
}
