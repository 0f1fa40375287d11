//! The very moves that one player has made in the opening. Weights learn a taste slowly, where a player has a habit.

use shakmaty::{Bitboard, Chess, Move, Position};

use crate::{
    advisor::{Candidate, Reason},
    games::{PackedMove, polyglot_key},
};

pub(super) const SECTION: &str = "repertoire";
/// How the reason for a habit starts. It comes before all others.
pub(crate) const HABIT: &str = "the player";
/// Positions after this move do not come up again.
const LAST_MOVE: u32 = 20;
/// The weights' opinion counts as much as this many of the player's games.
const DOUBT: f64 = 3.0;
const ENTRY_BYTES: usize = 14;

/// A position's Polyglot key and a packed move, in order, each with how often it was played.
#[derive(Clone, Default)]
pub(super) struct Repertoire(Vec<((u64, u16), u32)>);

impl Repertoire {
    /// What stands for a turn in [`Repertoire::new`], if it is early enough.
    pub fn entry(position: &Chess, played: Move) -> Option<(u64, u16)> {
        (position.fullmoves().get() <= LAST_MOVE).then(|| (polyglot_key(position), PackedMove::of(played).0))
    }

    pub fn new(entries: &mut [(u64, u16)]) -> Self {
        entries.sort_unstable();
        Self(entries.chunk_by(|a, b| a == b).map(|same| (same[0], same.len() as u32)).collect())
    }

    /// The section, unless it is empty.
    pub fn to_section(&self) -> Option<(String, Vec<u8>)> {
        let encode = |&((key, mv), count): &((u64, u16), u32)| {
            key.to_le_bytes().into_iter().chain(mv.to_le_bytes()).chain(count.to_le_bytes())
        };
        (!self.0.is_empty()).then(|| (SECTION.into(), self.0.iter().flat_map(encode).collect()))
    }

    pub fn from_section(bytes: &[u8]) -> Option<Self> {
        let (entries, []) = bytes.as_chunks::<ENTRY_BYTES>() else { return None };
        let decode = |&[key @ .., a, b, c, d, e, f]: &[u8; ENTRY_BYTES]| {
            ((u64::from_le_bytes(key), u16::from_le_bytes([a, b])), u32::from_le_bytes([c, d, e, f]))
        };
        Some(Self(entries.iter().map(decode).collect())).filter(|all| all.0.is_sorted_by(|a, b| a.0 < b.0))
    }

    /// What the player has done in a position, if it has come up.
    pub fn record(&self, position: &Chess) -> Option<Record<'_>> {
        let key = (!self.0.is_empty()).then(|| polyglot_key(position))?;
        let rest = &self.0[self.0.partition_point(|((other, _), _)| *other < key)..];
        let moves = &rest[..rest.partition_point(|((other, _), _)| *other == key)];
        if moves.is_empty() {
            return None;
        }
        // Only legal moves count, so that probabilities add up even if two positions share a key.
        let mut record = Record { moves, games: 0 };
        record.games = position.legal_moves().iter().map(|&mv| record.times(mv)).sum();
        Some(record).filter(|record| record.games > 0)
    }
}

pub(super) struct Record<'a> {
    moves: &'a [((u64, u16), u32)],
    games: u64,
}

impl Record<'_> {
    fn times(&self, mv: Move) -> u64 {
        self.moves.iter().find(|((_, packed), _)| *packed == PackedMove::of(mv).0).map_or(0, |&(_, count)| count.into())
    }

    /// How much of each probability it gives.
    pub fn share(&self) -> f64 {
        self.games as f64 / (self.games as f64 + DOUBT)
    }

    /// How many times likelier it makes a move to which the weights give this probability.
    fn factor(&self, mv: Move, probability: f64) -> f64 {
        (self.times(mv) as f64 / probability + DOUBT) / (self.games as f64 + DOUBT)
    }

    pub fn adjust(&self, candidate: &mut Candidate) {
        let factor = self.factor(candidate.step, candidate.probability);
        (candidate.probability, candidate.score) = (candidate.probability * factor, candidate.score + factor.ln());
    }

    pub fn reason(&self, mv: Move, probability: f64) -> Reason {
        let text = match (self.times(mv), self.games) {
            (times, 1) => format!(
                "{HABIT} {} this in the one game with this position",
                if times == 0 { "did not choose" } else { "chose" }
            ),
            (times, games) => format!("{HABIT} chose this in {times} of {games} games"),
        };
        let squares = Bitboard::from_iter(mv.from()).with(mv.to());
        Reason { squares, text, weight: self.factor(mv, probability).ln() }
    }
}
