//! The training games, packed into a temporary file so that any number of them can be shuffled in bounded memory.

use std::{
    env::temp_dir,
    fs::File,
    io::{BufWriter, Read, Seek, SeekFrom, Write},
    ops::Range,
};

use clap::ValueEnum;
use shakmaty::{ByColor, CastlingMode, Chess, Color, Position, uci::UciMove};

use super::example::{Example, OPENING_PLIES};
use crate::{
    Result,
    error::InFile,
    games::{
        Conditions, Game, Outcome, PackedMove, Player, Ply, Scale, Setting, Speed, Task, TimeControl, play, real_clock,
    },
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
    /// Used games that have a result, and that have clocks.
    #[serde(default)]
    pub annotated: [u64; 2],
}

pub(super) struct Corpus {
    file: File,
    pub pages: Vec<Page>,
    pub intake: Intake,
    /// A checksum of the games, by which a checkpoint knows its corpus.
    pub fingerprint: u32,
}

/// What comes before a packed game's moves. Pairs are White's and Black's, and what is not known is 0.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Head {
    time_control: [f32; 2],
    recency: f32,
    /// The ratings to learn with, which are 0 for a side not to learn from, and those that the game gives.
    learned: [u16; 2],
    ratings: [u16; 2],
    /// The first ply to learn from.
    first: u16,
    length: u16,
    /// Places in the lists of all scales, speeds and outcomes.
    scale: u8,
    speed: u8,
    outcome: u8,
    has_clocks: u8,
}

/// A run of packed games. Each is its head, its moves, and any clocks.
#[derive(Default)]
pub(super) struct Packed {
    words: Vec<u16>,
    /// Each game's end in `words`, and its positions.
    games: Vec<(usize, [u64; 2])>,
    intake: Intake,
}

impl Packed {
    /// Adds a game, to learn from one player's moves or else from every person's.
    pub fn push(
        &mut self,
        game: &Game,
        player: Option<&Player>,
        scale: Option<Scale>,
        default_rating: u16,
        recency: f32,
    ) {
        let movers = game.movers(player);
        let sides = [movers.white, movers.black];
        if game.start != Chess::new() || game.start.castles().mode() != CastlingMode::Standard {
            self.intake.set_up += u64::from(sides != [false; 2]);
            return;
        }
        let moves = &game.moves[..game.moves.len().min(usize::from(u16::MAX))];
        let first = if game.task == Task::LastMove { moves.len().saturating_sub(1) } else { 0 };
        let (setting, outcome) = (game.setting(scale), game.outcome());
        let known = Color::ALL.map(|color| setting.ratings[color]);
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
        let (shared, has_clocks) =
            (setting.shared, !setting.clocks.is_empty() && setting.shared.time_control.is_some());
        self.intake.annotated[0] += u64::from(outcome != Outcome::Unknown);
        self.intake.annotated[1] += u64::from(has_clocks);
        let head = Head {
            time_control: shared.time_control.map_or([0.0; 2], |control| [control.base, control.increment]),
            recency,
            learned: [0, 1].map(|side| if sides[side] { known[side].unwrap_or(default_rating) } else { 0 }),
            ratings: known.map(|rating| rating.unwrap_or(0)),
            first: first as u16,
            length: moves.len() as u16,
            scale: shared.scale as u8,
            speed: shared.speed.map_or(u8::MAX, |speed| speed as u8),
            outcome: outcome as u8,
            has_clocks: has_clocks.into(),
        };
        self.words.extend_from_slice(bytemuck::cast_slice(&[head]));
        self.words.extend(moves.iter().map(|ply| ply.map_or(0, |played| PackedMove::of(played).0)));
        let clocks = setting.clocks.iter().take(if has_clocks { moves.len() } else { 0 });
        self.words.extend(clocks.flat_map(|clock| bytemuck::cast::<f32, [u16; 2]>(clock.unwrap_or(-1.0))));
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
        self.intake.annotated = [0, 1].map(|kind| self.intake.annotated[kind] + packed.intake.annotated[kind]);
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
        while let Some((&head, after)) = rest.split_first_chunk::<{ size_of::<Head>() / 2 }>() {
            let head: Head = bytemuck::cast(head);
            let clocks;
            let (moves, after) = after.split_at(usize::from(head.length));
            (clocks, rest) = after.split_at(2 * moves.len() * usize::from(head.has_clocks));
            let shared = Conditions {
                scale: Scale::value_variants()[usize::from(head.scale)],
                speed: Speed::ALL.get(usize::from(head.speed)).copied(),
                time_control: TimeControl::new(head.time_control[0], head.time_control[1]),
                ..Conditions::default()
            };
            let [white, black] = head.ratings.map(|rating| (rating > 0).then_some(rating));
            let clocks = clocks.as_chunks::<2>().0.iter().map(|&clock| real_clock(bytemuck::cast(clock))).collect();
            let setting = Setting { shared, ratings: ByColor { white, black }, clocks };
            let mut position = Chess::new();
            let unpack = |&word: &u16| {
                let ply = unpack_move(word, &position);
                play(&mut position, ply);
                ply
            };
            let plies: Vec<Ply> = moves.iter().map(unpack).collect();
            Example::of_game(
                &plies,
                head.learned,
                head.first.into(),
                &setting,
                Outcome::ALL[usize::from(head.outcome)],
            )
            .into_iter()
            .for_each(|example| visit(Example { recency: head.recency, ..example }));
        }
        Ok(())
    }
}
