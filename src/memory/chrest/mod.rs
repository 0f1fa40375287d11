//! Gobet's CHREST, a model of a player's memory, and CHUMP, which links its chunks to moves. `docs/chrest.md` has both.
//!
//! ```
//! use std::time::Duration;
//! use degroot::{games::{Reader, SAMPLE}, memory::{Movers, Sample, chrest::Chrest}, shakmaty::Board};
//!
//! let games = Reader::new(&[SAMPLE], &()).collect()?.0;
//! let club_player = Chrest::learn(&Sample::of_games(&games[..300], Movers::All, None, 0), 10_000, &())?;
//! let recollection = club_player.recall(&Board::new(), Duration::from_secs(5), 0);
//! assert!(recollection.correct().count() > 8 && recollection.fixations.len() == 20);
//! # Ok::<(), degroot::Error>(())
//! ```

mod eye;
mod glance;
mod net;
mod templates;

use std::{path::Path, time::Duration};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use shakmaty::{Bitboard, Board, Move, Position};

use self::{
    glance::{FIXATION, FIXATIONS, Glance},
    net::{Net, ROOT},
};
use super::{Recollection, Sample, proposals::Proposals, sample::Example};
use crate::{
    Error, Progress, Result,
    advisor::{Advisor, Explanation, Question, Ranking},
    perception::{Chunk, Placed},
    store::{self, Header, KnowledgeFile, Method},
};

/// The net learns from positions before this ply only once it has seen all others.
const OPENING_PLIES: u32 = 20;
/// The most moves that chunks are linked to.
const LINKED_MOVES: usize = 400_000;
/// A link is kept if its move followed the chunk this often: for a chunk of the net, and for a lone piece.
const CONFIRMED: [f64; 2] = [0.03, 0.012];
/// A chunk is taken to have been seen this many more times, so that one use confirms little.
const SCEPTICISM: f64 = 30.0;

/// What a net says about itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Details {
    /// Its nodes.
    pub chunks: u32,
    /// How many of them have slots.
    pub templates: u32,
    /// How many boards it studied to grow so large.
    pub positions: u64,
    /// How long that would take a person, by the model's clock.
    pub hours: f64,
    /// How many links there are from a chunk to a move.
    pub links: u64,
    /// The seed of its eye.
    pub seed: u64,
}

/// A node of the net.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    /// Its pieces.
    pub chunk: Chunk,
    /// How often it was recognised on the boards that were linked to moves.
    pub seen: u32,
    /// The squares of its slots, if it is a template.
    pub slots: Bitboard,
    /// Whether it is a template.
    pub is_template: bool,
}

/// A net of chunks. As an advisor it is CHUMP.
pub struct Chrest {
    net: Net,
    proposals: Proposals,
    details: Details,
    games: u64,
}

impl Chrest {
    /// The size of a master's net.
    pub const USUAL_CHUNKS: u32 = 300_000;
    /// The largest net.
    pub const MAX_CHUNKS: u32 = 20_000_000;
    /// The longest that a board is shown.
    pub const MAX_TIME: Duration = Duration::from_secs(3600);

    /// Grows a net of so many chunks, or of fewer if the boards have no more to teach, and links it to their moves.
    ///
    /// # Errors
    ///
    /// If the sample is empty, or the size is 0 or past [`Chrest::MAX_CHUNKS`].
    pub fn learn(sample: &Sample, chunks: u32, progress: &dyn Progress) -> Result<Self> {
        if !(1..=Self::MAX_CHUNKS).contains(&chunks) {
            return Err(Error::Invalid(format!("a net has from 1 to {} chunks", Self::MAX_CHUNKS)));
        }
        if sample.examples.is_empty() {
            return Err(Error::invalid("these games have no move to learn from"));
        }
        let (mut net, mut details) = grow(sample, chunks, progress);
        net.make_templates();
        let linked =
            Vec::from_iter(sample.examples.iter().step_by(sample.examples.len().div_ceil(LINKED_MOVES) | 1).copied());
        progress.start("Linking chunks to moves", Some(linked.len() as u64));
        let link = |examples: &[Example]| {
            let (mut links, mut seen) = (Vec::new(), Vec::new());
            for example in examples {
                let nodes = recognised(&net, &example.board.board(), sample.seed);
                let holds_piece = |node: &&u32| net.node(**node).image.contains(&example.mv.piece());
                links.extend(nodes.iter().filter(holds_piece).map(|&node| (node, example.mv)));
                links.push((primitive(&net, example.mv.piece()), example.mv));
                seen.extend(nodes.into_iter().chain(example.board.pieces().map(|piece| primitive(&net, piece))));
            }
            progress.advance(examples.len() as u64);
            (links, seen)
        };
        let (mut links, mut seen, mut parts) =
            (Vec::new(), vec![0_u32; net.nodes.len() + Placed::COUNT], linked.chunks(1024));
        crate::parallel::map_in_order(
            || Ok(parts.next()),
            link,
            |(more, nodes)| {
                links.extend(more);
                nodes.into_iter().for_each(|node| seen[node as usize] += 1);
                Ok(())
            },
        )?;
        net.nodes.par_iter_mut().zip(&seen).for_each(|(node, &seen)| node.seen = seen);
        let mut proposals = Proposals::new(links);
        // Otherwise a common chunk would propose every move of its pieces, and say nothing.
        proposals.retain(|chunk, uses| {
            f64::from(uses)
                >= CONFIRMED[usize::from(chunk as usize >= net.nodes.len())]
                    * (f64::from(seen[chunk as usize]) + SCEPTICISM)
        });
        (details.templates, details.links) =
            (net.nodes.iter().filter(|node| node.slots.any()).count() as u32, proposals.len() as u64);
        Ok(Self { net, proposals, details, games: sample.games })
    }

    /// Reads a knowledge file.
    ///
    /// # Errors
    ///
    /// If it is of another method, or is damaged.
    pub fn load(file: &KnowledgeFile) -> Result<Self> {
        let details = file.details(Method::Chrest)?;
        Ok(Self { details, net: Net::load(file)?, proposals: Proposals::load(file)?, games: file.header().games })
    }

    /// Writes a knowledge file.
    ///
    /// # Errors
    ///
    /// If writing fails. An earlier file at `path` is then untouched.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let [(first, nodes), (second, images)] = self.net.sections();
        store::write(path.as_ref(), &self.header(), &[(first, &nodes[..]), (second, &images), self.proposals.section()])
    }

    /// What its knowledge file says about it.
    pub fn header(&self) -> Header {
        Header::new(Method::Chrest, self.games, &self.details)
    }

    /// Its size, and what growing it took.
    pub fn details(&self) -> &Details {
        &self.details
    }

    /// Every node, oldest first.
    pub fn images(&self) -> impl Iterator<Item = Image> {
        self.net.nodes[1..].iter().map(|node| Image {
            chunk: node.image.iter().copied().collect(),
            seen: node.seen,
            slots: node.slots.squares,
            is_template: node.slots.any(),
        })
    }

    /// Shows it a board for so long, up to [`Chrest::MAX_TIME`], and takes what is then in short-term memory.
    pub fn recall(&self, board: &Board, time: Duration, seed: u64) -> Recollection {
        let mut glance = Glance::new(board, seed);
        glance.study(&self.net, time.min(Self::MAX_TIME).as_millis() as u32);
        glance.memory.sort_by_key(|held| held.pieces.len());
        // Where two chunks disagree about a square, the larger is believed.
        let recalled =
            glance.memory.iter().flat_map(|held| &held.pieces).map(|piece| (piece.square(), piece.piece())).collect();
        let chunks = glance.memory.iter().rev().map(|held| held.pieces.iter().copied().collect()).collect();
        Recollection { shown: board.clone(), recalled, chunks, fixations: glance.eye.path }
    }
}

fn grow(sample: &Sample, chunks: u32, progress: &dyn Progress) -> (Net, Details) {
    let (mut net, mut random) = (Net::new(), fastrand::Rng::with_seed(sample.seed));
    let (mut examples, mut positions, mut milliseconds) = (Vec::from_iter(&sample.examples), 0, 0);
    random.shuffle(&mut examples);
    examples.sort_by_key(|example| example.ply < OPENING_PLIES);
    progress.start("Growing the net", Some(chunks.into()));
    let (is_full, mut lessons) = (|net: &Net| net.nodes.len() > chunks as usize, 1);
    while !is_full(&net) && std::mem::take(&mut lessons) > 0 {
        for example in &examples {
            let (board, before) = (example.board.board(), net.nodes.len());
            let mut glance = Glance::new(&board, random.u64(..));
            for _ in 0..FIXATIONS {
                let node = glance.look(&net);
                let lesson = if is_full(&net) { None } else { net.learn(node, &glance.pattern) };
                lessons += usize::from(lesson.is_some());
                milliseconds += u64::from(FIXATION + lesson.map_or(0, |lesson| lesson.milliseconds()));
            }
            positions += 1;
            progress.advance((net.nodes.len() - before) as u64);
            if is_full(&net) {
                break;
            }
        }
    }
    let hours = (milliseconds as f64 / 36_000.0).round() / 100.0;
    let details =
        Details { chunks: net.nodes.len() as u32 - 1, positions, hours, seed: sample.seed, ..Details::default() };
    (net, details)
}

/// The chunks that one look at a board passes through, as far as they are wholly on it. At each fixation, what a
/// chunk leaves of the pattern is recognised in turn.
fn recognised(net: &Net, board: &Board, seed: u64) -> Vec<u32> {
    let (mut glance, mut nodes) = (Glance::new(board, seed), Vec::with_capacity(256));
    for _ in 0..FIXATIONS {
        let (mut node, mut taken) = (glance.look(net), 0);
        while taken < glance.pattern.len() {
            nodes.extend(net.path(node));
            taken += usize::from(net.node(node).depth.max(1));
            node = net.recognise(&glance.pattern[taken..]);
        }
    }
    nodes.sort_unstable();
    nodes.dedup();
    let is_there = |piece: &Placed| board.by_piece(piece.piece()).contains(piece.square());
    nodes.retain(|&node| node != ROOT && net.node(node).image.iter().all(is_there));
    nodes
}

/// A piece on a square is known without being learned, and is numbered after the net's chunks.
fn primitive(net: &Net, piece: Placed) -> u32 {
    (net.nodes.len() + piece.index()) as u32
}

impl Chrest {
    fn proposers(&self, board: &Board) -> Vec<u32> {
        let mut chunks = recognised(&self.net, board, self.details.seed);
        chunks.extend(Placed::all_on(board).map(|piece| primitive(&self.net, piece)));
        chunks
    }
}

impl Advisor for Chrest {
    fn rank(&self, question: Question<'_>, ranking: &mut Ranking) -> Result<()> {
        self.proposals.rank(question.position, &self.proposers(question.position.board()), &mut ranking.candidates);
        Ok(())
    }

    fn explain(&self, question: Question<'_>, moves: &[Move]) -> Result<Vec<Explanation>> {
        Ok(self.proposals.explain(question.position, &self.proposers(question.position.board()), moves, |number| {
            let alone = || Chunk::from_iter([Placed::from_index(number as usize - self.net.nodes.len())]);
            let chunk =
                self.net.nodes.get(number as usize).map_or_else(alone, |node| node.image.iter().copied().collect());
            (chunk.squares(), chunk.to_string())
        }))
    }
}
