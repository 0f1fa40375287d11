//! The very moves that one player has made in the opening. Weights learn a taste slowly, where a player has a habit.

use shakmaty::{Bitboard, Chess, Move, Position};

use crate::{
    advisor::{Candidate, Reason},
    games::{PackedMove, polyglot_key},
};

/// The sections of a file: the choices with their counts, and then their weights.
pub(super) const SECTIONS: [&str; 2] = ["repertoire", "repertoire/weights"];
/// How the reason for a habit starts. It comes before all others.
pub(crate) const HABIT: &str = "the player";
/// Positions after this move do not come up again.
const LAST_MOVE: u32 = 20;
/// A game counts half as much as the latest once this many have followed it.
const HALVED_AFTER: f32 = 16.0;
/// A long career is not reduced to its last years.
const LEAST_WEIGHT: f32 = 0.1;
/// What each game counts for in a file without weights.
const EVEN_WEIGHT: f32 = 1.0 / 3.0;
const ENTRY_BYTES: usize = 14;

/// What a game counts for after `age` later ones, beside the network's opinion as 1. People change their openings.
pub(super) fn recency(age: usize) -> f32 {
    (1.0 / (1.0 + age as f32 / HALVED_AFTER)).max(LEAST_WEIGHT)
}

#[derive(Clone, Copy)]
pub(super) struct Entry {
    /// A position's Polyglot key, and a packed move.
    choice: (u64, u16),
    games: u32,
    /// The sum of those games' [`recency`].
    weight: f32,
}

/// One entry for each choice, in order.
#[derive(Clone, Default)]
pub(super) struct Repertoire(Vec<Entry>);

impl Repertoire {
    /// What stands for a turn in [`Repertoire::new`], if it is early enough.
    pub fn entry(position: &Chess, played: Move, weight: f32) -> Option<Entry> {
        (position.fullmoves().get() <= LAST_MOVE).then(|| Entry {
            choice: (polyglot_key(position), PackedMove::of(played).0),
            games: 1,
            weight,
        })
    }

    pub fn new(turns: &mut [Entry]) -> Self {
        turns.sort_by_key(|turn| turn.choice);
        let sum = |same: &[Entry]| Entry {
            games: same.len() as u32,
            weight: same.iter().map(|turn| turn.weight).sum(),
            ..same[0]
        };
        Self(turns.chunk_by(|a, b| a.choice == b.choice).map(sum).collect())
    }

    /// The sections, unless they are empty.
    pub fn to_sections(&self) -> impl Iterator<Item = (String, Vec<u8>)> {
        let encode = |&Entry { choice: (key, mv), games, .. }: &Entry| {
            key.to_le_bytes().into_iter().chain(mv.to_le_bytes()).chain(games.to_le_bytes())
        };
        let contents: [Vec<u8>; 2] = [
            self.0.iter().flat_map(encode).collect(),
            self.0.iter().flat_map(|entry| entry.weight.to_le_bytes()).collect(),
        ];
        SECTIONS.map(String::from).into_iter().zip(contents).filter(|(_, bytes)| !bytes.is_empty())
    }

    pub fn from_sections([entries, weights]: [&[u8]; 2]) -> Option<Self> {
        let ((entries, []), (weights, [])) = (entries.as_chunks::<ENTRY_BYTES>(), weights.as_chunks()) else {
            return None;
        };
        let decode = |(place, &[key @ .., a, b, c, d, e, f]): (usize, &[u8; ENTRY_BYTES])| {
            let games = u32::from_le_bytes([c, d, e, f]);
            let weight = weights.get(place).map_or(EVEN_WEIGHT * games as f32, |&bytes| f32::from_le_bytes(bytes));
            let choice = (u64::from_le_bytes(key), u16::from_le_bytes([a, b]));
            (0.0..=games as f32).contains(&weight).then_some(Entry { choice, games, weight })
        };
        let all = entries.iter().enumerate().map(decode).collect::<Option<Vec<_>>>()?;
        ([0, all.len()].contains(&weights.len()) && all.is_sorted_by(|a, b| a.choice < b.choice)).then_some(Self(all))
    }

    /// What the player has done in a position, if it has come up.
    pub fn record(&self, position: &Chess) -> Option<Record<'_>> {
        let key = (!self.0.is_empty()).then(|| polyglot_key(position))?;
        let rest = &self.0[self.0.partition_point(|entry| entry.choice.0 < key)..];
        let moves = &rest[..rest.partition_point(|entry| entry.choice.0 == key)];
        if moves.is_empty() {
            return None;
        }
        // Only legal moves count, so that probabilities add up even if two positions share a key.
        let mut record = Record { moves, games: 0, weight: 0.0 };
        for mv in position.legal_moves() {
            let (games, weight) = record.of(mv);
            (record.games, record.weight) = (record.games + games, record.weight + weight);
        }
        Some(record).filter(|record| record.games > 0)
    }
}

pub(super) struct Record<'a> {
    moves: &'a [Entry],
    games: u64,
    weight: f64,
}

impl Record<'_> {
    /// In how many games a move was chosen, and what those count for.
    fn of(&self, mv: Move) -> (u64, f64) {
        let entry = self.moves.iter().find(|entry| entry.choice.1 == PackedMove::of(mv).0);
        entry.map_or((0, 0.0), |entry| (entry.games.into(), entry.weight.into()))
    }

    /// How much of each probability it gives.
    pub fn share(&self) -> f64 {
        self.weight / (self.weight + 1.0)
    }

    /// How many times likelier it makes a move to which the network gives this probability.
    fn factor(&self, mv: Move, probability: f64) -> f64 {
        (self.of(mv).1 / probability + 1.0) / (self.weight + 1.0)
    }

    pub fn adjust(&self, candidate: &mut Candidate) {
        let factor = self.factor(candidate.step, candidate.probability);
        (candidate.probability, candidate.score) = (candidate.probability * factor, candidate.score + factor.ln());
    }

    pub fn reason(&self, mv: Move, probability: f64) -> Reason {
        let (times, weight) = self.of(mv);
        let trend = match weight / self.weight - times as f64 / self.games as f64 {
            0.15.. => ", and more often of late",
            ..-0.15 => ", but less often of late",
            _ => "",
        };
        let text = match (times, self.games) {
            (times, 1) => format!(
                "{HABIT} {} this in the one game with this position",
                if times == 0 { "did not choose" } else { "chose" }
            ),
            (times, games) => format!("{HABIT} chose this in {times} of {games} games{trend}"),
        };
        let squares = Bitboard::from_iter(mv.from()).with(mv.to());
        Reason { squares, text, weight: self.factor(mv, probability).ln() }
    }
}
