//! Telling positions apart. Keys are mixed from the bitboards, which is as quick as keeping Zobrist keys up to date.

use shakmaty::{Chess, EnPassantMode, Position};

use crate::{
    games::{Game, play},
    perception::Planes,
};

#[inline(always)]
pub(super) fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ 0x9E37_79B9_7F4A_7C15) * u128::from(b ^ 0xD6E8_FEB8_6659_FD93);
    product as u64 ^ (product >> 64) as u64
}

/// The same for positions that count as a repetition.
#[inline(always)]
pub(super) fn key(position: &Chess) -> u64 {
    let Planes([a, b, c, d]) = Planes::of(position.board());
    let passed = position.ep_square(EnPassantMode::Legal).map_or(0, |square| 1 << square as u32);
    let state = position.castles().castling_rights().0 | passed | u64::from(position.turn().is_white()) << 32;
    mix(mix(mix(a, b), state), mix(c, d))
}

#[inline]
pub(super) fn pawn_key(position: &Chess) -> u64 {
    let board = position.board();
    mix(mix((board.pawns() & board.white()).0, (board.pawns() & board.black()).0), position.turn() as u64)
}

/// The keys of a game's positions so far.
#[derive(Clone, Default)]
pub(crate) struct Repetitions(pub(super) Vec<u64>);

impl Repetitions {
    pub fn of(game: &Game) -> Self {
        let (mut seen, mut position) = (Self::default(), game.start.clone());
        seen.visit(&position);
        for &ply in &game.moves {
            play(&mut position, ply);
            seen.visit(&position);
        }
        seen
    }

    /// Adds the next position, and says how often it has now stood on the board.
    pub fn visit(&mut self, position: &Chess) -> usize {
        if position.halfmoves() == 0 {
            self.0.clear();
        }
        self.0.push(key(position));
        self.of_last()
    }

    /// How often the last position has stood on the board.
    pub fn of_last(&self) -> usize {
        self.0.iter().rev().take(101).filter(|&earlier| Some(earlier) == self.0.last()).count()
    }
}

/// The rule by which a game is over, in a position that has stood on the board so many times.
pub(crate) fn ending(position: &Chess, repeats: usize) -> Option<&'static str> {
    let rules = [
        (position.is_checkmate(), "checkmate"),
        (position.is_stalemate(), "stalemate"),
        (position.is_insufficient_material(), "insufficient material"),
        (repeats >= 3, "threefold repetition"),
        (position.halfmoves() >= 100, "fifty moves"),
    ];
    rules.into_iter().find(|&(applies, _)| applies).map(|(_, words)| words)
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use shakmaty::zobrist::Zobrist128;

    use super::*;

    #[test]
    fn keys_agree_with_zobrist_keys_on_which_positions_are_the_same() {
        let (mut by_key, mut by_zobrist, mut level) = (HashMap::new(), HashMap::new(), vec![Chess::new()]);
        for _ in 0..4 {
            let children = |parent: &Chess| -> Vec<Chess> {
                parent.legal_moves().into_iter().map(|mv| parent.clone().play(mv).unwrap()).collect()
            };
            level = level.iter().flat_map(children).collect();
            for position in &level {
                let (ours, theirs) = (key(position), position.zobrist_hash::<Zobrist128>(EnPassantMode::Legal));
                assert!(
                    *by_key.entry(ours).or_insert(theirs) == theirs
                        && *by_zobrist.entry(theirs).or_insert(ours) == ours
                );
            }
        }
    }
}
