//! Every ending of up to four pieces, exactly. A table is worked out when it is first needed, and then kept.

mod retrograde;
mod slice;

use std::sync::{OnceLock, PoisonError, RwLock};

use crate::games::after;
use rustc_hash::FxHashMap;
use shakmaty::{Chess, Color, File, Move, Position, Square};

use self::slice::{Key, Men, Metric, Slice};
use super::value::MATE;

pub(crate) const MOST_PIECES: usize = 4;

/// The result for the side to move, with the plies until it comes about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Verdict {
    Loss(u8),
    Draw,
    Win(u8),
}

impl Verdict {
    /// As a search's value, `ply` plies from its root.
    fn value(self, ply: usize) -> i32 {
        match self {
            Self::Loss(plies) => ply as i32 + i32::from(plies) - MATE,
            Self::Draw => 0,
            Self::Win(plies) => MATE - ply as i32 - i32::from(plies),
        }
    }

    /// For the side that has moved here.
    fn before(self) -> Self {
        match self {
            Self::Loss(plies) => Self::Win(plies + 1),
            Self::Draw => Self::Draw,
            Self::Win(plies) => Self::Loss(plies + 1),
        }
    }

    /// The same for a move that resets the fifty-move count.
    fn before_reset(self, metric: Metric) -> Self {
        match (self, metric) {
            (Self::Loss(_), Metric::Reset) => Self::Win(1),
            (Self::Win(_), Metric::Reset) => Self::Loss(1),
            _ => self.before(),
        }
    }
}

fn cell(key: Key, metric: Metric) -> &'static OnceLock<Slice> {
    type Cells = FxHashMap<(Key, Metric), &'static OnceLock<Slice>>;
    static CELLS: RwLock<Cells> = RwLock::new(Cells::with_hasher(rustc_hash::FxBuildHasher));
    let known = CELLS.read().unwrap_or_else(PoisonError::into_inner).get(&(key, metric)).copied();
    known.unwrap_or_else(|| {
        *CELLS
            .write()
            .unwrap_or_else(PoisonError::into_inner)
            .entry((key, metric))
            .or_insert_with(|| Box::leak(Box::default()))
    })
}

fn slice(key: Key, metric: Metric) -> &'static Slice {
    cell(key, metric).get_or_init(|| retrograde::solve(key, metric))
}

fn look_up(position: &Chess, metric: Metric, may_wait: bool) -> Option<Verdict> {
    // Fewer tables are needed if the stronger side is always White, with a pawn on the queenside.
    let board = position.board();
    let side = Color::ALL.into_iter().max_by_key(|&side| {
        let men = board.by_color(side) & !board.kings();
        (men.count(), men.into_iter().filter_map(|square| board.role_at(square)).max())
    })?;
    let pawn = (board.pawns() & board.by_color(side)).first().or(board.pawns().first());
    let flip = side.fold_wb(0, 56) ^ if pawn.is_some_and(|pawn| pawn.file() >= File::E) { 7 } else { 0 };
    let turned = |square: Square| Square::new(square.to_u32() ^ flip);
    let man = |square: Square| {
        Some((board.role_at(square)?.of(Color::from_white(board.by_color(side).contains(square))), turned(square)))
    };
    let men = Men::sorted((board.occupied() & !board.kings()).into_iter().filter_map(man));
    let table = if may_wait { slice(men.key(), metric) } else { cell(men.key(), metric).get()? };
    let word = table.word(Color::from_white(position.turn() == side), turned(board.king_of(side)?), &men);
    let mut best = word.verdict(turned(board.king_of(!side)?));
    // Taking en passant leaves the other side a bare king, so it is never a duty that loses.
    for capture in position.en_passant_moves() {
        let taken = look_up(&after(position, capture), Metric::Mate, true)?.before_reset(metric);
        best = std::cmp::max_by_key(best, taken, |verdict| verdict.value(0));
    }
    Some(best)
}

/// The exact value of a position that is `ply` plies from a search's root, under the fifty-move rule. Unless it
/// `may_wait`, only the tables that are ready answer.
pub(super) fn probe(position: &Chess, ply: usize, may_wait: bool) -> Option<i32> {
    if position.board().occupied().count() > MOST_PIECES || position.castles().any() {
        return None;
    }
    let is_in_time = |verdict| !matches!(verdict, Verdict::Win(plies) | Verdict::Loss(plies) if plies > 0 && position.halfmoves() + u32::from(plies) > 100);
    let verdict = look_up(position, Metric::Mate, may_wait)?;
    Some(if is_in_time(verdict) || is_in_time(look_up(position, Metric::Reset, may_wait)?) {
        verdict.value(ply)
    } else {
        0
    })
}

/// A move, and then best play for as long as a side is winning.
pub(super) fn line(position: &Chess, first: Move) -> Vec<Move> {
    let (mut position, mut moves) = (after(position, first), vec![first]);
    while probe(&position, 0, true).is_some_and(|value| value != 0) && moves.len() < 128 {
        let Some(best) = position.legal_moves().into_iter().min_by_key(|&mv| probe(&after(&position, mv), 1, true))
        else {
            break;
        };
        position.play_unchecked(best);
        moves.push(best);
    }
    moves
}

#[cfg(test)]
mod tests {
    use shakmaty::{CastlingMode, Piece, Setup};
    use shakmaty_syzygy::{Tablebase, Wdl};

    use super::*;

    fn random_positions(pieces: &'static str, count: usize) -> impl Iterator<Item = Chess> {
        let mut random = fastrand::Rng::with_seed(1);
        let position = move || {
            let (mut setup, is_swapped) =
                (Setup { turn: Color::from_white(random.bool()), ..Setup::empty() }, random.bool());
            for piece in pieces.chars().filter_map(Piece::from_char) {
                setup.board.set_piece_at(Square::new(random.u32(..64)), piece.role.of(piece.color ^ is_swapped));
            }
            setup
                .position::<Chess>(CastlingMode::Standard)
                .ok()
                .filter(|own| own.board().occupied().count() == pieces.len())
        };
        std::iter::repeat_with(position).flatten().take(count)
    }

    #[test]
    fn three_pieces_have_the_results_of_the_syzygy_tables() {
        let mut tables = Tablebase::<Chess>::new();
        tables.add_directory(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/syzygy")).unwrap();
        for position in ["KPk", "KRk", "KQk", "KBk"].into_iter().flat_map(|pieces| random_positions(pieces, 1500)) {
            let expected = tables.probe_wdl_after_zeroing(&position).unwrap();
            let found = [Wdl::Loss, Wdl::Draw, Wdl::Win][(probe(&position, 0, true).unwrap().signum() + 1) as usize];
            assert_eq!(found, expected, "{}", crate::games::fen(&position));
        }
    }

    /// With shakmaty's moves. If this holds everywhere, the tables are right.
    #[test]
    fn a_position_is_worth_its_best_move() {
        for position in ["KQkr", "KBNk", "KRkp", "KPkp", "KPPk", "KNkp"]
            .into_iter()
            .flat_map(|pieces| random_positions(pieces, 400))
        {
            for metric in [Metric::Mate, Metric::Reset] {
                let worth = |mv: Move| match mv.is_zeroing() {
                    true => look_up(&after(&position, mv), Metric::Mate, true).unwrap().before_reset(metric),
                    false => look_up(&after(&position, mv), metric, true).unwrap().before(),
                };
                let best = position.legal_moves().into_iter().map(worth).max_by_key(|verdict| verdict.value(0));
                let expected = best.unwrap_or(if position.is_check() { Verdict::Loss(0) } else { Verdict::Draw });
                assert_eq!(look_up(&position, metric, true), Some(expected), "{}", crate::games::fen(&position));
            }
        }
    }

    #[test]
    fn a_win_that_comes_after_the_fiftieth_move_is_a_draw() {
        let value = |clock| {
            probe(&crate::games::parse_fen(&format!("8/8/8/3k4/8/8/8/R3K3 w - - {clock} 90")).unwrap(), 0, true)
                .unwrap()
        };
        let plies = MATE - value(0);
        assert_eq!([100 - plies, 101 - plies].map(value), [value(0), 0]);
    }
}
