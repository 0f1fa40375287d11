//! Margulies's principles as numbers. The weights are round figures, and were fitted to nothing.

use serde::Serialize;
use shakmaty::{Bitboard, Board, Color, Position, Role, Square, attacks};

use super::{Stroke, Theme};

/// What each principle adds to a line's beauty. None of them grows with its length or its difficulty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, schemars::JsonSchema)]
pub struct Principles {
    /// Successfully violate heuristics: up to 6.
    pub violate_heuristics: f64,
    /// Use the weakest possible piece: up to 3.
    pub weakest_piece: f64,
    /// Use all of the piece's power: up to 3.
    pub full_power: f64,
    /// Give more weight to the critical pieces: up to 3, for a weak piece that strikes while a stronger one is idle.
    pub critical_pieces: f64,
    /// Use one piece in place of several: up to a quarter.
    pub one_piece: f64,
    /// Employ themes: up to 6.
    pub themes: f64,
    /// Avoid bland stereotypy: up to 2.
    pub originality: f64,
    /// Strangeness is not beauty: down to -4, for material that a game would hardly have.
    pub plausibility: f64,
}

/// From 0 for a pawn to 1 for a queen, in even steps. A king's move is as modest as a minor piece's.
fn strength(role: Role) -> f64 {
    [0.0, 1.0, 1.0, 2.0, 3.0, 1.0][role as usize - 1] / 3.0
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}

impl Stroke {
    /// The share of the usual advice that a move goes against: take, keep your material, check, hem the king in, and
    /// keep your own king safe.
    fn violation(&self) -> f64 {
        let flights = |board: &Board| {
            let open = attacks::king_attacks(self.king()) & !board.by_color(!self.side());
            open.into_iter()
                .filter(|&square| {
                    board.attacks_to(square, self.side(), board.occupied().without(self.king())).is_empty()
                })
                .count()
        };
        let allows_check = self
            .after
            .legal_moves()
            .into_iter()
            .any(|reply| self.after.clone().play(reply).is_ok_and(|next| next.is_check()));
        let gives_flight = flights(self.after.board()) > flights(self.before.board());
        mean(
            [!self.mv.is_capture(), self.is_sacrifice(), !self.after.is_check(), gives_flight, allows_check]
                .into_iter()
                .map(f64::from),
        )
    }

    /// The share of the board's width that the piece crosses. A piece with a short stride has a middling figure.
    fn power(&self) -> f64 {
        let is_rider = matches!(self.mv.role(), Role::Bishop | Role::Rook | Role::Queen);
        self.mv.from().filter(|_| is_rider).map_or(0.5, |from| f64::from(from.distance(self.mv.to())) / 7.0)
    }

    /// The weakest piece that checks, or else the one that moved.
    fn striker(&self) -> f64 {
        let checkers = self.after.checkers().into_iter().filter_map(|square| self.after.board().role_at(square));
        checkers.map(strength).reduce(f64::min).unwrap_or(strength(self.mv.promotion().unwrap_or(self.mv.role())))
    }

    /// How commonplace a mate is, from 0 to 1: on the back rank behind pawns, or by a queen beside a king at the edge.
    fn stereotypy(&self) -> f64 {
        let (board, king, checkers) = (self.after.board(), self.king(), self.after.checkers());
        let (field, home) = (attacks::king_attacks(king), Bitboard::from_rank(self.side().other().backrank()));
        if home.contains(king) && checkers.is_subset(home) {
            let wall = field & !home;
            return 0.25
                + 0.75 * (wall & board.pawns() & board.by_color(!self.side())).count() as f64 / wall.count() as f64;
        }
        if field.count() == 8 { 0.0 } else { 0.25 + 0.5 * f64::from(checkers.intersects(field & board.queens())) }
    }
}

/// How many pieces can only have come from promotions.
fn obtrusive(board: &Board) -> usize {
    let beyond = |pieces: Bitboard, usual: usize| pieces.count().saturating_sub(usual);
    let of_side = |color: Color| {
        let of = |role: Role| board.by_piece(role.of(color));
        let bishops = beyond(of(Role::Bishop) & Bitboard::LIGHT_SQUARES, 1)
            + beyond(of(Role::Bishop) & Bitboard::DARK_SQUARES, 1);
        // A second queen is what games do have.
        bishops
            + beyond(of(Role::Knight), 2)
            + beyond(of(Role::Rook), 2)
            + beyond(of(Role::Queen), 2)
            + beyond(of(Role::Pawn), 8)
    };
    Color::ALL.into_iter().map(of_side).sum()
}

impl Principles {
    pub(super) fn of(strokes: &[Stroke], last: &Stroke, themes: &[Theme]) -> Self {
        let (board, is_mate, critical) = (last.after.board(), last.after.is_checkmate(), last.critical());
        let idle = (board.by_color(last.side()) & !critical & !board.kings()).without(last.mv.to());
        let margin = idle.into_iter().filter_map(|square| board.role_at(square)).map(strength).fold(0.0, f64::max)
            - last.striker();
        // A theme that is shown again is more fully developed, though each showing adds less.
        let developed =
            themes.chunk_by(|a, b| a == b).map(|same| same[0].worth() * (same.len() as f64).sqrt()).sum::<f64>();
        let blockers = |king: Square| (attacks::king_attacks(king) & board.by_color(!last.side())).count() as f64;
        let enclosure = if themes.contains(&Theme::SmotheredMate) { blockers(last.king()) / 8.0 } else { 0.0 };
        let strange = obtrusive(strokes[0].before.board()) as f64;
        let hundredths = |points: f64| (100.0 * points).round() / 100.0 + 0.0;
        Self {
            // The first move counts as much as all the moves together, as the key of a problem does.
            violate_heuristics: hundredths(
                3.0 * (strokes[0].violation() + mean(strokes.iter().map(Stroke::violation))),
            ),
            weakest_piece: hundredths(3.0 * (1.0 - last.striker())),
            full_power: hundredths(3.0 * mean(strokes.iter().map(Stroke::power))),
            critical_pieces: hundredths(3.0 * margin.max(0.0)),
            one_piece: hundredths(f64::from(is_mate) * 0.25 / critical.count().max(1) as f64),
            themes: hundredths((developed + enclosure).min(6.0)),
            originality: hundredths(if is_mate && strange == 0.0 { 2.0 * (1.0 - last.stereotypy()) } else { 0.0 }),
            plausibility: hundredths(-(2.0 * strange).min(4.0)),
        }
    }

    /// Each one's name in words, and its points.
    pub fn named(&self) -> [(&'static str, f64); 8] {
        [
            ("violates heuristics", self.violate_heuristics),
            ("weakest piece", self.weakest_piece),
            ("full power", self.full_power),
            ("critical pieces", self.critical_pieces),
            ("one piece", self.one_piece),
            ("themes", self.themes),
            ("originality", self.originality),
            ("plausibility", self.plausibility),
        ]
    }

    pub(super) fn sum(&self) -> f64 {
        (100.0 * self.named().iter().map(|(_, points)| points).sum::<f64>()).round() / 100.0
    }
}
