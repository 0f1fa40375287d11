//! The pieces that protect one piece, and what Kopec's Table 1 makes of them.

use std::{cell::RefCell, fmt, sync::LazyLock};

use arrayvec::ArrayVec;
use rustc_hash::FxHashMap;
use shakmaty::{Bitboard, Board, Color, Role, Square, attacks};

use super::Planes;

/// Table 1 as printed. Brackets hold pieces in one line, the nearest first.
const PRINTED: &str = "P=8 B=4.5 N=4 R=3 K=2.5 Q=2
    PP=15 PN=11 PB=11.5 (PB)=10 PR=10 PQ=9 (PQ)=8 PK=10 NN=7 NB=7.5 NR=6 BR=6.5 RR=5 (RR)=4.5 NQ=5 BQ=5.5 (BQ)=5
    (QB)=4.5 RQ=4 (RQ)=3.5 (QR)=3.25 NK=5.5 BK=6 RK=4.5 QK=4 (KQ)=3.5 (KR)=4 (KB)=5
    PPN=18 PPB=18.5 P(PB)=17 PPR=17 PPQ=16 P(PQ)=15.5 PPK=16.5 PNN=14 PNB=14.5 (PB)N=14 PNR=13 PBR=13.5 (PB)R=13 PRR=12
    P(RR)=11 PNQ=12 (PQ)N=11 PQB=12.5 (PB)Q=12 (PQ)B=11.5 P(BQ)=11 P(QB)=10.5 (PQB)=10 (PBQ)=10.5 PRQ=11 P(RQ)=10.5
    P(QR)=10.25 (PQ)R=10 PNK=12.5 PBK=13 (PB)K=11.5 PRK=11.5 PQK=10.5 (PQ)K=9.5 NNB=10.5 NNR=9 NBR=10.5 NRR=8 N(RR)=7
    BRR=8.5 B(RR)=8 NNQ=8 NBQ=10 N(BQ)=9.5 N(QB)=9 NRQ=7 N(RQ)=6.5 N(QR)=6 BRQ=7.5 B(RQ)=7 B(QR)=6.5 (BQ)R=7 R(QB)=6.5
    RRQ=6 (RR)Q=5.5 R(RQ)=5.5 R(QR)=5 (RRQ)=4.5 (RQR)=4 (QRR)=3.75 NNK=8.5 NBK=7.5 BRK=6 RRK=6.5 (RR)K=6 NQK=6.5 BQK=7
    (BQ)K=6.5 (QB)K=6 RQK=5.5 (RQ)K=5 (QR)K=4.75";
/// How far a battery that the table lacks stays below the same pieces on separate lines.
const LINE_COST: f32 = 0.25;
const MOST_REMEMBERED: usize = 1 << 17;

/// Protectors on one line, three bits each, the nearest in the lowest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Line(u32);

impl Line {
    fn of(roles: impl DoubleEndedIterator<Item = Role>) -> Self {
        Self(roles.rev().fold(0, |code, role| code << 3 | role as u32))
    }

    #[inline(always)]
    fn len(self) -> u32 {
        (u32::BITS - self.0.leading_zeros()).div_ceil(3)
    }

    #[inline(always)]
    fn roles(self) -> impl DoubleEndedIterator<Item = Role> {
        (0..self.len()).map(move |place| Role::ALL[(self.0 >> (3 * place) & 7) as usize - 1])
    }

    fn without(self, place: u32) -> Self {
        Self(self.0 >> (3 * place + 3) << (3 * place) | self.0 & ((1 << (3 * place)) - 1))
    }
}

/// The protectors of one piece. They display as Table 1 writes them, such as `N(QR)`.
#[derive(Clone, Debug, Default)]
pub struct Protectors {
    lines: ArrayVec<Line, 16>,
    squares: Bitboard,
}

impl Protectors {
    /// Those of the piece of `color` on `square`. A piece that is not `free` protects nothing, and blocks its line.
    #[inline(always)]
    pub(super) fn of(board: &Board, square: Square, color: Color, free: Bitboard) -> Self {
        let (mut found, occupied) = (Self::default(), board.occupied());
        let sliders = attacks::rook_attacks(square, Bitboard::EMPTY) & board.rooks_and_queens()
            | attacks::bishop_attacks(square, Bitboard::EMPTY) & board.bishops_and_queens();
        let planes = Planes::of(board);
        let role = |square| planes.kind(square, color) as u32 + 1;
        let nearest = board.attacks_to(square, color, occupied) & free;
        found.squares = nearest;
        for front in nearest {
            let mut line = Line(role(front));
            let mut behind = attacks::ray(square, front) & sliders & free & !nearest;
            let mut last = Bitboard::from(front);
            // The next in line is the one that only those before it screen.
            while let Some(next) = behind.into_iter().find(|&next| attacks::between(square, next) & occupied == last) {
                line.0 |= role(next) << (3 * line.len());
                (last, behind) = (last.with(next), behind.without(next));
            }
            found.squares |= last;
            found.lines.push(line);
        }
        found
    }

    /// Where they stand.
    pub fn squares(&self) -> Bitboard {
        self.squares
    }

    #[inline(always)]
    pub(super) fn roles(&self) -> impl Iterator<Item = Role> {
        self.lines.iter().flat_map(|line| line.roles())
    }

    fn from_lines(lines: impl Iterator<Item = Line>) -> Self {
        Self { lines: lines.filter(|line| line.0 != 0).collect(), squares: Bitboard::EMPTY }
    }

    fn parse(written: &str) -> Self {
        let role = |letter| Role::from_char(letter).expect("the table is tested");
        let lines = written.split(['(', ')']).enumerate().flat_map(|(part, letters)| match part % 2 {
            0 => letters.chars().map(|letter| Line(role(letter) as u32)).collect(),
            _ => vec![Line::of(letters.chars().map(role))],
        });
        Self::from_lines(lines)
    }

    /// The same whatever the order of the lines.
    #[inline(always)]
    fn key(&self) -> u64 {
        let scatter = |line: &Line| {
            let spread = u64::from(line.0).wrapping_mul(0x9E37_79B9_7F4A_7C15);
            (spread ^ spread >> 29).wrapping_mul(0xD6E8_FEB8_6659_FD93)
        };
        self.lines.iter().map(scatter).fold(0, u64::wrapping_add)
    }

    /// Their entry in Table 1, with its gaps filled by the rule in `docs/connectivity.md`.
    #[inline(always)]
    pub fn worth(&self) -> f32 {
        static TABLE: LazyLock<FxHashMap<u64, f32>> =
            LazyLock::new(|| printed().map(|(entry, worth)| (entry.key(), worth)).chain([(0, 0.0)]).collect());
        thread_local!(static KNOWN: RefCell<FxHashMap<u64, f32>> = RefCell::new(TABLE.clone()));
        KNOWN.with_borrow_mut(|known| {
            if known.len() > MOST_REMEMBERED {
                known.clone_from(&TABLE);
            }
            self.worth_among(known)
        })
    }

    #[inline(always)]
    fn worth_among(&self, known: &mut FxHashMap<u64, f32>) -> f32 {
        known.get(&self.key()).copied().unwrap_or_else(|| self.fill_gap(known))
    }

    #[cold]
    fn fill_gap(&self, known: &mut FxHashMap<u64, f32>) -> f32 {
        let mut worth = 0.0_f32;
        for (role, in_line, others) in self.each_left_out() {
            let gain = Self::from_lines([Line(role as u32)].into_iter()).worth_among(known) - 1.0;
            worth = worth.max(others.worth_among(known) + if in_line { gain / 2.0 } else { gain });
        }
        if self.roles().count() > self.lines.len() {
            worth = worth.min(self.separated().worth_among(known) - LINE_COST);
        }
        known.insert(self.key(), worth);
        worth
    }

    /// Each protector, whether it shares its line, and the others without it.
    fn each_left_out(&self) -> impl Iterator<Item = (Role, bool, Self)> {
        self.lines.iter().enumerate().flat_map(move |(index, line)| {
            (0..).zip(line.roles()).map(move |(place, role)| {
                let kept = |(other, own): (usize, &Line)| if other == index { own.without(place) } else { *own };
                (role, line.len() > 1, Self::from_lines(self.lines.iter().enumerate().map(kept)))
            })
        })
    }

    fn separated(&self) -> Self {
        Self::from_lines(self.roles().map(|role| Line(role as u32)))
    }
}

fn printed() -> impl Iterator<Item = (Protectors, f32)> {
    let entries = PRINTED.split_whitespace().filter_map(|entry| entry.split_once('='));
    entries.map(|(written, worth)| (Protectors::parse(written), worth.parse().expect("the table is tested")))
}

impl fmt::Display for Protectors {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines = self.lines.clone();
        lines.sort_by_key(|line| (line.0 & 7, line.0));
        lines.iter().try_for_each(|line| {
            let letters: String = line.roles().map(Role::upper_char).collect();
            if line.len() > 1 { write!(out, "({letters})") } else { out.write_str(&letters) }
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use shakmaty::Position;

    use super::*;
    use crate::{games::parse_fen, perception::Connectivity};

    /// A legal position in which these are the protectors of a pawn on d4.
    fn position_for(entry: &Protectors) -> Option<shakmaty::Chess> {
        let mut random = fastrand::Rng::with_seed(1);
        (0..100_000).find_map(|_| {
            let mut board = Board::from_iter([(Square::D4, Color::White.pawn())]);
            for line in &entry.lines {
                let front = line.roles().next()?;
                let mut square = random.choice(attacks::attacks(Square::D4, front.of(Color::Black), Bitboard::FULL))?;
                let direction = i32::from(square) - i32::from(Square::D4);
                for role in line.roles() {
                    board.set_piece_at(square, role.of(Color::White));
                    square = square.offset(direction).unwrap_or(square);
                }
            }
            for color in Color::ALL.into_iter().filter(|&color| board.king_of(color).is_none()).collect::<Vec<_>>() {
                board.set_piece_at(random.choice(!board.occupied())?, color.king());
            }
            let position = parse_fen(&format!("{board} w - -")).ok()?;
            let pieces = Connectivity::by_piece(position.board(), Color::White);
            pieces
                .iter()
                .any(|piece| piece.square == Square::D4 && piece.protectors.key() == entry.key())
                .then_some(position)
        })
    }

    #[test]
    fn every_entry_of_table_1_is_reached_by_a_position() {
        assert_eq!(printed().map(|(entry, _)| entry.key()).collect::<BTreeSet<_>>().len(), 106);
        for (entry, worth) in printed() {
            let position = position_for(&entry).unwrap_or_else(|| panic!("no position for {entry}"));
            let pieces = Connectivity::by_piece(position.board(), Color::White);
            let pawn = pieces.iter().find(|piece| piece.square == Square::D4).unwrap();
            assert_eq!(pawn.connectivity, 50.0 * f64::from(worth), "{entry}");
        }
    }

    #[test]
    fn in_the_gaps_more_protectors_score_no_less_and_one_line_scores_less_than_several() {
        let lines =
            "P N B R Q K (PB) (PQ) (BB) (BQ) (QB) (QQ) (RR) (RQ) (QR) (KB) (KR) (KQ) (KQR) (KRQ) (KBQ) (PBQ) (RRQ)";
        let lines: Vec<&str> = lines.split(' ').chain([""]).collect();
        let (table, mut exceptions) = (BTreeSet::from_iter(printed().map(|(entry, _)| entry.key())), BTreeSet::new());
        for number in 0..lines.len().pow(4) {
            let written: String = (0..4).map(|place| lines[number / lines.len().pow(place) % lines.len()]).collect();
            let entry = Protectors::parse(&written);
            if written.matches('K').count() > 1 || written.matches('P').count() > 2 {
                continue;
            }
            assert!(!written.contains('(') || entry.worth() < entry.separated().worth(), "{entry}");
            if !table.contains(&entry.key()) && entry.each_left_out().any(|(.., fewer)| fewer.worth() > entry.worth()) {
                exceptions.insert(entry.to_string());
            }
        }
        // NBK is printed equal to NB and BRK below BR, so that no value for these can meet both conditions.
        assert_eq!(Vec::from_iter(exceptions), ["B(KR)", "N(KB)", "R(KB)"]);
    }
}
