//! Caulfield's chunks: sparse features of boards, learned by GGHA. `docs/ggha.md` has the method.
//!
//! ```
//! use degroot::{games::{Reader, SAMPLE}, memory::{Movers, Sample, ggha::{Ggha, Options}}, shakmaty::Board};
//!
//! let (sample, _) = Sample::read(&Reader::new(&[SAMPLE], &()), Movers::Winners, 0)?;
//! let memory = Ggha::learn(&sample, Options { epochs: Some(1), ..Options::default() }, &())?;
//! assert!(memory.recall(&Board::new(), 0.5).correct().count() > 24);
//! # Ok::<(), degroot::Error>(())
//! ```

mod map;
mod projection;

use std::path::Path;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use shakmaty::{Board, Chess, Move, Position, Square};

pub(crate) use self::map::{Input, Part};
pub use self::{
    map::{Map, Schedule},
    projection::Projection,
};
use super::{Recollection, Sample, proposals::Proposals};
use crate::{
    Error, Progress, Result,
    advisor::{Advisor, Explanation, Question, Ranking},
    perception::{Chunk, Placed, Planes},
    store::{self, Header, KnowledgeFile, Method},
};

/// A chunk is named by at most this many of its pieces.
const NAMED_PIECES: usize = 5;
/// By default, there are enough epochs to see about this many boards.
const USUAL_BOARDS: usize = 150_000;

impl Input for Planes {
    #[inline(always)]
    fn for_each(&self, mut visit: impl FnMut(usize, f32)) {
        self.pieces().for_each(|placed| visit(placed.index(), 1.0));
    }
}

/// The size of the map, and how long it learns.
///
/// ```
/// # use degroot::{games::{self, Reader, Source}, memory::*, shakmaty::Position};
/// # let (folder, sources) = (tempfile::tempdir()?, [Source::Memory { name: "mine", bytes: b"1. e4 e5 2. Nf3 Nc6 3. Bb5 1-0" }]);
/// # let (reader, path) = (Reader::new(&sources, &()), folder.path().join("knowledge"));
/// let options = ggha::Options { chunks: 2, active: 1, epochs: None };
/// assert!(matches!(Recipe::Ggha(options, 0).learn(&reader, None, &path)?.0, Knowledge::Ggha(_)));
/// # Ok::<(), degroot::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Options {
    /// How many chunks there are.
    pub chunks: u32,
    /// How many of them make up one board.
    pub active: u32,
    /// How many times the boards are gone through. By default, the fewer they are, the more often.
    pub epochs: Option<u32>,
}

impl Options {
    /// Learning takes time with the square of the number of chunks.
    pub const MAX_CHUNKS: u32 = 4096;
    /// No board has more pieces than this.
    pub const MAX_ACTIVE: u32 = 32;
}

impl Default for Options {
    fn default() -> Self {
        Self { chunks: 100, active: 4, epochs: None }
    }
}

/// What a map says about itself.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Details {
    /// Its options, with the epochs filled in.
    #[serde(flatten)]
    pub options: Options,
    /// The seed of its first state, and of the order of its boards.
    pub seed: u64,
    /// How many different boards it learned from.
    pub positions: u64,
    /// The mean squared error in each epoch, in pieces.
    pub errors: Vec<f64>,
    /// On how many of the boards each chunk is active.
    pub uses: Vec<u32>,
}

/// A map of chunks, and the moves that winners played where each was active.
pub struct Ggha {
    map: Map,
    /// For each chunk, the mean of the boards in which it weighs most.
    centres: Vec<f32>,
    proposals: Proposals,
    details: Details,
    games: u64,
}

impl Ggha {
    /// Learns from a sample, which the paper takes from the winners' moves.
    ///
    /// # Errors
    ///
    /// If the sample is empty, or the options do not fit each other.
    pub fn learn(sample: &Sample, options: Options, progress: &dyn Progress) -> Result<Self> {
        let Options { chunks, active, epochs } = options;
        if !(1..=Options::MAX_CHUNKS).contains(&chunks) {
            return Err(Error::Invalid(format!(
                "GGHA has from 1 to {} chunks; CHREST can have more",
                Options::MAX_CHUNKS
            )));
        }
        if !(1..=chunks.min(Options::MAX_ACTIVE)).contains(&active) {
            let most = chunks.min(Options::MAX_ACTIVE);
            return Err(Error::Invalid(format!(
                "{active} chunks cannot be active out of {chunks}: --active may be from 1 to {most}"
            )));
        }
        if epochs == Some(0) {
            return Err(Error::invalid("GGHA needs at least one epoch"));
        }
        let boards = sample.boards();
        if boards.is_empty() {
            return Err(Error::invalid(
                "GGHA learns from the winners' moves, and there is no decisive game: it needs results of 1-0 or 0-1",
            ));
        }
        let epochs = epochs.unwrap_or((USUAL_BOARDS / boards.len()).min(30) as u32).max(1);
        progress.start("Learning chunks", Some(epochs.into()));
        let (course, mut errors) =
            (Schedule { count: chunks as usize, active: active as usize, epochs, seed: sample.seed }, Vec::new());
        let map = Map::learn(&boards, Placed::COUNT, course, |_, error| {
            errors.push(error);
            progress.advance(1);
        });

        let parts = map.analyse_all(&Vec::from_iter(sample.examples.iter().map(|example| example.board)));
        let links = sample.examples.iter().zip(parts.chunks(course.active));
        let links: Vec<_> = links
            .flat_map(|(example, parts)| {
                parts.iter().filter(|part| part.1 != 0.0).map(|part| (part.0 as u32, example.mv))
            })
            .collect();
        let mut uses = vec![0; course.count];
        links.iter().for_each(|&(chunk, _)| uses[chunk as usize] += 1);
        let options = Options { epochs: Some(epochs), ..options };
        let details = Details { options, seed: sample.seed, positions: boards.len() as u64, errors, uses };
        Ok(Self {
            centres: map.centres(&boards).concat(),
            map,
            proposals: Proposals::new(links),
            details,
            games: sample.games,
        })
    }

    /// Reads a knowledge file.
    ///
    /// # Errors
    ///
    /// If it is of another method, or is damaged.
    pub fn load(file: &KnowledgeFile) -> Result<Self> {
        let details: Details = file.details(Method::Ggha)?;
        let Options { chunks, active, .. } = details.options;
        let numbers = |name: &str| {
            let numbers: Vec<f32> = bytemuck::pod_collect_to_vec(file.section(name)?);
            let fits =
                numbers.len() == chunks as usize * Placed::COUNT && numbers.iter().all(|number| number.abs() <= 1.01);
            let is_sound = fits
                && chunks <= Options::MAX_CHUNKS
                && (1..=chunks).contains(&active)
                && details.uses.len() == chunks as usize;
            if is_sound { Ok(numbers) } else { Err(file.damaged(format!("section {name} does not fit the header"))) }
        };
        let (map, centres) = (Map::new(&numbers("prototypes")?, Placed::COUNT, active as usize), numbers("centres")?);
        Ok(Self { map, centres, proposals: Proposals::load(file)?, details, games: file.header().games })
    }

    /// Writes a knowledge file.
    ///
    /// # Errors
    ///
    /// If writing fails. An earlier file at `path` is then untouched.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let prototypes = Vec::from_iter((0..self.map.count()).flat_map(|number| self.map.prototype(number)).copied());
        let numbers = [("prototypes", &prototypes), ("centres", &self.centres)]
            .map(|(name, all)| (name.into(), bytemuck::cast_slice(all)));
        store::write(path.as_ref(), &self.header(), &[&numbers[..], &[self.proposals.section()]].concat())
    }

    /// What its knowledge file says about it.
    pub fn header(&self) -> Header {
        Header::new(Method::Ggha, self.games, &self.details)
    }

    /// Its options, and what it found while learning.
    pub fn details(&self) -> &Details {
        &self.details
    }

    /// Its map. Places are numbered as [`Placed::index`] numbers them.
    pub fn map(&self) -> &Map {
        &self.map
    }

    /// The mean of the boards in which a chunk weighs most, or zeroes if it does in none.
    pub fn centre(&self, chunk: usize) -> &[f32] {
        &self.centres[chunk * Placed::COUNT..][..Placed::COUNT]
    }

    /// For each square, the piece that a chunk says most about there, and its weight.
    pub fn heat(&self, chunk: usize) -> [(Placed, f32); 64] {
        strongest(self.map.prototype(chunk), f32::abs)
    }

    /// The pieces of a board that a chunk, at this weight, speaks most for.
    fn pieces(&self, (chunk, weight): Part, board: &Board) -> Chunk {
        let strength = |placed: &Placed| weight.signum() * self.map.prototype(chunk)[placed.index()];
        let mut pieces = Vec::from_iter(Placed::all_on(board));
        pieces.sort_by(|a, b| strength(b).total_cmp(&strength(a)));
        pieces
            .iter()
            .take(NAMED_PIECES)
            .filter(|placed| strength(placed) >= strength(&pieces[0]) / 3.0)
            .copied()
            .collect()
    }

    /// Puts a board together again from its chunks. A piece stands where their sum is above the threshold.
    pub fn recall(&self, board: &Board, threshold: f32) -> Recollection {
        let parts = self.map.analyse(&Planes::of(board));
        let above =
            strongest(&self.map.reconstruct(&parts), |value| value).into_iter().filter(|&(_, value)| value > threshold);
        Recollection {
            shown: board.clone(),
            recalled: above.map(|(placed, _)| (placed.square(), placed.piece())).collect(),
            chunks: parts.iter().map(|&part| self.pieces(part, board)).collect(),
            fixations: Vec::new(),
        }
    }

    fn active(&self, position: &Chess) -> (Vec<Part>, Vec<u32>) {
        let parts = self.map.analyse(&Planes::of(position.board()));
        let chunks = parts.iter().map(|&(chunk, _)| chunk as u32).collect();
        (parts, chunks)
    }
}

/// For each square, the piece whose value is greatest by some measure.
fn strongest(values: &[f32], measure: fn(f32) -> f32) -> [(Placed, f32); 64] {
    Square::ALL.map(|square| {
        let pieces =
            (square.to_usize()..Placed::COUNT).step_by(64).map(|index| (Placed::from_index(index), values[index]));
        pieces.max_by(|a, b| measure(a.1).total_cmp(&measure(b.1))).expect("there are twelve")
    })
}

impl Sample {
    /// Its different boards.
    pub(crate) fn boards(&self) -> Vec<Planes> {
        let mut boards = Vec::from_iter(self.examples.iter().map(|example| example.board));
        boards.par_sort_unstable_by_key(|board| board.0);
        boards.dedup();
        boards
    }
}

impl Advisor for Ggha {
    fn rank(&self, question: Question<'_>, ranking: &mut Ranking) -> Result<()> {
        self.proposals.rank(question.position, &self.active(question.position).1, &mut ranking.candidates);
        Ok(())
    }

    fn explain(&self, question: Question<'_>, moves: &[Move]) -> Result<Vec<Explanation>> {
        let (parts, chunks) = self.active(question.position);
        Ok(self.proposals.explain(question.position, &chunks, moves, |chunk| {
            let part = parts.iter().find(|part| part.0 == chunk as usize);
            let pieces = part.map(|&part| self.pieces(part, question.position.board())).unwrap_or_default();
            (pieces.squares(), format!("chunk {chunk}, strongest on {},", pieces.phrase()))
        }))
    }
}
