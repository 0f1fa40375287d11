//! What a position is looked up by: its chunks, and each side's pawns and material.

use shakmaty::{Bitboard, Board, Color, Role};

use super::sorter::Record;
use crate::perception::{Planes, Salient, View};

/// The most positions that one run covers.
pub(super) const LONGEST_RUN: u32 = 31;
const PAWNS: u64 = 1 << 62;
const MATERIAL: u64 = 1 << 63;
/// Multiplying by this spreads numbers evenly, and multiplying by [`GATHER`] undoes it.
const SCATTER: u64 = 0x9E37_79B9_7F4A_7C15;
const GATHER: u64 = 0xF1DE_83E1_9937_733D;
const _: () = assert!(SCATTER.wrapping_mul(GATHER) == 1);

/// Something that one side has, as a key that is the same for either colour.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct IndexKey {
    pub key: u64,
    pub color: Color,
}

impl IndexKey {
    #[inline(always)]
    fn new(number: u64, color: Color) -> Self {
        Self { key: number.wrapping_mul(SCATTER), color }
    }

    pub fn of_chunk(chunk: Salient, color: Color) -> Self {
        Self::new(chunk.0, color)
    }

    /// The chunk that a key stands for, unless it stands for pawns or material.
    pub fn chunk(key: u64) -> Option<Salient> {
        Some(key.wrapping_mul(GATHER)).filter(|&number| number < PAWNS).map(Salient)
    }

    #[inline(always)]
    fn of_structure(board: &Board) -> [Self; 4] {
        let pawns = |color: Color| Self::new(PAWNS | View(color).squares(board.by_piece(color.pawn())).0 >> 8, color);
        let [white, black] = Color::ALL.map(|color| {
            Role::ALL[..5].iter().fold(0, |counts, role| counts << 4 | board.by_piece(role.of(color)).count() as u64)
        });
        let material = |own: u64, other: u64, color| Self::new(MATERIAL | own << 20 | other, color);
        [
            pawns(Color::White),
            pawns(Color::Black),
            material(white, black, Color::White),
            material(black, white, Color::Black),
        ]
    }

    pub fn all_on(board: &Board) -> impl Iterator<Item = Self> {
        Salient::all_on(board).map(|(chunk, color)| Self::of_chunk(chunk, color)).chain(Self::of_structure(board))
    }
}

/// Follows a game, and records each run of positions that have a cue. A move changes only a few.
pub(super) struct Tracker<'a> {
    /// For each square's chunk and then for the structure: the cue, and the slot since which it has stood.
    open: [Option<(IndexKey, u32)>; 68],
    watched: [Bitboard; 64],
    planes: Planes,
    records: &'a mut Vec<Record>,
}

impl<'a> Tracker<'a> {
    pub fn new(records: &'a mut Vec<Record>) -> Self {
        Self { open: [None; 68], watched: [Bitboard::EMPTY; 64], planes: Planes::default(), records }
    }

    #[inline(always)]
    pub fn see(&mut self, board: &Board, slot: u32) {
        let (planes, before) = (Planes::of(board), self.planes);
        let changes = planes.changes(before);
        let disturbed = (0..)
            .zip(&self.watched)
            .fold(0, |all, (square, watched)| all | u64::from(watched.intersects(changes)) << square);
        for square in changes | Bitboard(disturbed) {
            let seen = board.color_at(square).map(|color| (Salient::at(planes, square), color));
            self.watched[square.to_usize()] = seen.map_or(Bitboard::EMPTY, |((_, watched), _)| watched);
            self.replace(square.to_usize(), seen.map(|((chunk, _), color)| IndexKey::of_chunk(chunk, color)), slot);
        }
        (64..)
            .zip(IndexKey::of_structure(board))
            .for_each(|(place, index_key)| self.replace(place, Some(index_key), slot));
        self.planes = planes;
    }

    #[inline(always)]
    fn replace(&mut self, place: usize, index_key: Option<IndexKey>, slot: u32) {
        if self.open[place].map(|(open, _)| open) == index_key {
            return;
        }
        let Some((ended, mut since)) =
            std::mem::replace(&mut self.open[place], index_key.map(|index_key| (index_key, slot)))
        else {
            return;
        };
        while since < slot {
            let length = (slot - since).min(LONGEST_RUN);
            self.records.push(Record {
                key: ended.key,
                slot: since,
                detail: length << 1 | u32::from(ended.color.is_black()),
            });
            since += length;
        }
    }

    /// Ends every run before `slot`.
    pub fn finish(mut self, slot: u32) {
        (0..self.open.len()).for_each(|place| self.replace(place, None, slot));
    }
}
