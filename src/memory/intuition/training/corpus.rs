//! The training games, packed into a temporary file so that any number of them can be shuffled in bounded memory.

use std::{
    env::temp_dir,
    fs::File,
    io::{BufWriter, Read, Seek, SeekFrom, Write},
    ops::Range,
};

use shakmaty::{CastlingMode, Chess, Color, Position, uci::UciMove};

use super::example::{Example, OPENING_PLIES};
use crate::{
    Result,
    error::InFile,
    games::{Game, PackedMove, Player, Ply, Scale, Task, play},
};

/// Neighbouring games, which are read together.
#[derive(Clone, Default)]
pub(super) struct Page {
    bytes: Range<u64>,
    pub games: u64,
    /// How many positions it has to learn from, in the opening and after it.
    pub positions: [u64; 2],
}

/// What became of the games that were read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Intake {
    /// Games with moves to learn from.
    pub used: u64,
    /// Those of them in which a mover had no rating.
    pub unrated: u64,
    /// Games left out because they start from a set-up position or are Chess960.
    pub set_up: u64,
}

pub(super) struct Corpus {
    file: File,
    pub pages: Vec<Page>,
    pub intake: Intake,
    /// A checksum of the games, by which a checkpoint knows its corpus.
    pub fingerprint: u32,
}

/// A run of packed games. Each is its two ratings (0 for a side not to learn from), its first ply to learn from, its
/// length, and its moves.
#[derive(Default)]
pub(super) struct Packed {
    words: Vec<u16>,
    /// Each game's end in `words`, and its positions.
    games: Vec<(usize, [u64; 2])>,
    intake: Intake,
}

impl Packed {
    /// Adds a game, to learn from one player's moves or else from every person's.
    pub fn push(&mut self, game: &Game, player: Option<&Player>, scale: Option<Scale>, default_rating: u16) {
        let movers = game.movers(player);
        let sides = [movers.white, movers.black];
        if game.start != Chess::new() || game.start.castles().mode() != CastlingMode::Standard {
            self.intake.set_up += u64::from(sides != [false; 2]);
            return;
        }
        let moves = &game.moves[..game.moves.len().min(usize::from(u16::MAX))];
        let first = if game.task == Task::LastMove { moves.len().saturating_sub(1) } else { 0 };
        let known = Color::ALL.map(|color| game.rating(color, scale));
        let (mut positions, mut unrated) = ([0; 2], false);
        for ply in (first..moves.len()).filter(|&ply| sides[ply % 2] && moves[ply].is_some()) {
            positions[usize::from(ply >= OPENING_PLIES)] += 1;
            unrated |= known[ply % 2].is_none();
        }
        if positions == [0; 2] {
            return;
        }
        self.intake.used += 1;
        self.intake.unrated += u64::from(unrated);
        self.words.extend([0, 1].map(|side| if sides[side] { known[side].unwrap_or(default_rating) } else { 0 }));
        self.words.extend([first as u16, moves.len() as u16]);
        self.words.extend(moves.iter().map(|ply| ply.map_or(0, |played| PackedMove::of(played).0)));
        self.games.push((self.words.len(), positions));
    }
}

fn unpack_move(word: u16, position: &Chess) -> Ply {
    let packed = PackedMove(word);
    UciMove::Normal { from: packed.from(), to: packed.to(), promotion: packed.promotion() }.to_move(position).ok()
}

/// A corpus in the making.
pub(super) struct Packer {
    file: BufWriter<File>,
    pages: Vec<Page>,
    open: Page,
    intake: Intake,
    checksum: crc32fast::Hasher,
}

impl Packer {
    pub fn new() -> Result<Self> {
        let file = BufWriter::new(tempfile::tempfile().in_file(temp_dir())?);
        Ok(Self {
            file,
            pages: Vec::new(),
            open: Page::default(),
            intake: Intake::default(),
            checksum: crc32fast::Hasher::new(),
        })
    }

    pub fn append(&mut self, packed: Packed) -> Result<()> {
        let start = self.open.bytes.end;
        for (end, positions) in packed.games {
            let end = start + 2 * end as u64;
            self.open.bytes.end = end;
            self.open.games += 1;
            self.open.positions = [0, 1].map(|phase| self.open.positions[phase] + positions[phase]);
            // Pages grow with the corpus: a small one can be split finely, and a large one has few to list.
            if self.open.games > self.pages.len() as u64 / 2048 {
                self.pages.push(std::mem::replace(&mut self.open, Page { bytes: end..end, ..Page::default() }));
            }
        }
        self.intake.used += packed.intake.used;
        self.intake.unrated += packed.intake.unrated;
        self.intake.set_up += packed.intake.set_up;
        self.checksum.update(bytemuck::cast_slice(&packed.words));
        self.file.write_all(bytemuck::cast_slice(&packed.words)).in_file(temp_dir())
    }

    pub fn finish(mut self) -> Result<Corpus> {
        self.pages.extend(Some(self.open).filter(|page| page.games > 0));
        let file = self.file.into_inner().in_file(temp_dir())?;
        Ok(Corpus { file, pages: self.pages, intake: self.intake, fingerprint: self.checksum.finalize() })
    }
}

impl Corpus {
    /// Visits the positions of a page.
    pub fn replay(&mut self, page: &Page, mut visit: impl FnMut(Example)) -> Result<()> {
        let mut words = vec![0_u16; (page.bytes.end - page.bytes.start) as usize / 2];
        self.file.seek(SeekFrom::Start(page.bytes.start)).in_file(temp_dir())?;
        self.file.read_exact(bytemuck::cast_slice_mut(&mut words)).in_file(temp_dir())?;
        let mut rest = &words[..];
        while let Some((&[white, black, first, length], after)) = rest.split_first_chunk() {
            let moves;
            (moves, rest) = after.split_at(usize::from(length));
            let mut position = Chess::new();
            let unpack = |&word: &u16| {
                let ply = unpack_move(word, &position);
                play(&mut position, ply);
                ply
            };
            let plies: Vec<Ply> = moves.iter().map(unpack).collect();
            Example::of_game(&plies, [white, black], usize::from(first)).into_iter().for_each(&mut visit);
        }
        Ok(())
    }
}
