//! The themes of a line.

use std::fmt;

use serde::{Serialize, Serializer};
use shakmaty::{Bitboard, Color, Position, Role, Square, attacks};

use super::Stroke;
use crate::perception::{Played, XRay, blockers, is_noisy, mate_in_one, passed, see_at_least, value, worth};

/// An idea that problemists have a name for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Theme {
    /// A move gives material away.
    Sacrifice,
    /// The first of several moves is no check, capture or promotion.
    QuietKey,
    /// The last move but one threatens nothing.
    Zugzwang,
    /// A piece could parry a check if it were not pinned.
    Pin,
    /// A move uncovers a check, or an attack that wins a piece.
    DiscoveredAttack,
    /// Two pieces check at once.
    DoubleCheck,
    /// A check is blocked with a check.
    CrossCheck,
    /// A piece attacks two greater ones.
    Fork,
    /// A piece attacks a greater one, with another behind it.
    Skewer,
    /// A piece goes back to where it was.
    Switchback,
    /// A pawn becomes less than a queen.
    Underpromotion,
    /// The attacker castles.
    Castling,
    /// The attacker takes en passant.
    EnPassant,
    /// A knight mates a king that its own pieces enclose.
    SmotheredMate,
    /// Each square around the king is denied to it in one way only.
    PureMate,
    /// A pure mate in which every piece of the attacker's, but king and pawns, takes part.
    ModelMate,
}

impl Theme {
    /// What it adds to a line's beauty.
    pub(super) fn worth(self) -> f64 {
        match self {
            Self::Sacrifice
            | Self::QuietKey
            | Self::Zugzwang
            | Self::Underpromotion
            | Self::SmotheredMate
            | Self::CrossCheck => 1.0,
            Self::PureMate | Self::ModelMate | Self::Fork | Self::Skewer => 0.25,
            _ => 0.5,
        }
    }
}

/// In plain words, such as "quiet key".
impl fmt::Display for Theme {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Sacrifice => "sacrifice",
            Self::QuietKey => "quiet key",
            Self::Zugzwang => "zugzwang",
            Self::Pin => "pin",
            Self::DiscoveredAttack => "discovered attack",
            Self::DoubleCheck => "double check",
            Self::CrossCheck => "cross check",
            Self::Fork => "fork",
            Self::Skewer => "skewer",
            Self::Switchback => "switchback",
            Self::Underpromotion => "underpromotion",
            Self::Castling => "castling",
            Self::EnPassant => "en passant",
            Self::SmotheredMate => "smothered mate",
            Self::PureMate => "pure mate",
            Self::ModelMate => "model mate",
        })
    }
}

impl Serialize for Theme {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_str(self)
    }
}

impl Stroke {
    pub fn side(&self) -> Color {
        self.before.turn()
    }

    /// The defender's king.
    pub fn king(&self) -> Square {
        self.after.board().king_of(!self.side()).unwrap_or(Square::A1)
    }

    /// The attacker's pieces that reach a square, seeing through the defender's king.
    pub fn guards(&self, square: Square) -> Bitboard {
        self.after.board().attacks_to(square, self.side(), self.after.board().occupied().without(self.king()))
    }

    /// The attacker's pieces that check, guard a square that the king could otherwise go to, or pin.
    pub fn critical(&self) -> Bitboard {
        let (board, king) = (self.after.board(), self.king());
        let flights = attacks::king_attacks(king) & !board.by_color(!self.side());
        let pinners =
            self.pinned().into_iter().map(|pinned| self.guards(pinned) & attacks::ray(king, pinned) & board.sliders());
        flights
            .with(king)
            .into_iter()
            .map(|square| self.guards(square))
            .chain(pinners)
            .fold(Bitboard::EMPTY, |all, more| all | more)
    }

    /// The pinned pieces that could otherwise take the checking piece or get in its way.
    fn pinned(&self) -> Bitboard {
        let (board, king, defender) = (self.after.board(), self.king(), !self.side());
        let Some(checker) = self.after.checkers().single_square() else { return Bitboard::EMPTY };
        let could_parry = |&piece: &Square| {
            let (between, reach) = (attacks::between(king, checker), board.attacks_from(piece));
            let blocks = if board.pawns().contains(piece) {
                Bitboard::from(piece).shift(defender.fold_wb(8, -8))
            } else {
                reach
            };
            reach.contains(checker) || blocks.intersects(between)
        };
        (blockers(board, king, board.by_color(self.side())) & board.by_color(defender))
            .into_iter()
            .filter(could_parry)
            .collect()
    }

    /// Whether the defender takes something in reply, or could take the piece that moved, and comes out ahead.
    pub fn is_sacrifice(&self) -> bool {
        let won = self.mv.capture().map_or(0, value);
        let takers = self
            .after
            .capture_moves()
            .into_iter()
            .filter(|&reply| reply.to() == self.mv.to() || Some(reply) == self.reply);
        takers.into_iter().any(|reply| see_at_least(self.after.board(), !self.side(), reply, won + 1))
    }

    fn is_pure_mate(&self) -> bool {
        let blocked = self.after.board().by_color(!self.side()) & !self.pinned();
        let is_once = |square: Square| {
            self.pinned().contains(square) || self.guards(square).count() + usize::from(blocked.contains(square)) == 1
        };
        attacks::king_attacks(self.king()).into_iter().all(is_once)
    }
}

fn uncovers(played: &Played) -> bool {
    played.discoveries().any(|(slider, target)| worth(played.board(), target) > worth(played.board(), slider))
}

fn skewers(played: &Played) -> bool {
    let is_skewer = |line: XRay| {
        let [slider, front, back] = [line.slider, line.front, line.back].map(|square| worth(played.board(), square));
        front > slider && (2..=front).contains(&back)
    };
    played.x_rays().any(is_skewer)
}

pub(super) fn of(strokes: &[Stroke], last: &Stroke) -> Vec<Theme> {
    let (mut themes, is_mate) = (Vec::new(), last.after.is_checkmate());
    for (number, stroke) in strokes.iter().enumerate() {
        let Stroke { before, mv, after, .. } = stroke;
        let (is_check, ends) = (after.is_check(), is_mate && number + 1 == strokes.len());
        let goes_back = |earlier: &Stroke| earlier.mv.from() == Some(mv.to()) && Some(earlier.mv.to()) == mv.from();
        // A piece that mates, or is given away, will win nothing that it aims at.
        let (aims, played) = (!ends && !stroke.is_sacrifice(), Played::new(before, *mv));
        let found = [
            (Theme::Sacrifice, stroke.is_sacrifice()),
            (Theme::QuietKey, number == 0 && !is_check && !is_noisy(*mv)),
            (
                Theme::Zugzwang,
                is_mate
                    && number + 2 == strokes.len()
                    && passed(after).is_some_and(|next| mate_in_one(&next).is_none()),
            ),
            (Theme::DiscoveredAttack, uncovers(&played)),
            (Theme::DoubleCheck, after.checkers().more_than_one()),
            (Theme::CrossCheck, before.is_check() && is_check && !before.checkers().contains(mv.to())),
            (Theme::Fork, aims && played.greater_targets().more_than_one()),
            (Theme::Skewer, aims && skewers(&played)),
            (Theme::Switchback, strokes[..number].iter().any(goes_back)),
            (Theme::Underpromotion, mv.promotion().is_some_and(|role| role != Role::Queen)),
            (Theme::Castling, mv.is_castle()),
            (Theme::EnPassant, mv.is_en_passant()),
        ];
        themes.extend(found.into_iter().filter_map(|(theme, is_there)| is_there.then_some(theme)));
        themes.extend(stroke.pinned().into_iter().map(|_| Theme::Pin));
    }
    let board = last.after.board();
    if is_mate
        && last.after.checkers().intersects(board.knights())
        && attacks::king_attacks(last.king()).is_subset(board.by_color(!last.side()))
    {
        themes.push(Theme::SmotheredMate);
    }
    if is_mate && last.is_pure_mate() {
        let officers = board.by_color(last.side()) & !board.pawns() & !board.kings();
        themes.extend(
            [Theme::PureMate].into_iter().chain(officers.is_subset(last.critical()).then_some(Theme::ModelMate)),
        );
    }
    themes.sort();
    themes
}
