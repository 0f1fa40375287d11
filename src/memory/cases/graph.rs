//! The game graph: a node for each position and an arc for each move from it, with their counters.
//!
//! An arc names a slot where it was played, which gives its position and its move. Most arcs were played once, and
//! need nothing else.

use std::{cmp::Reverse, io, path::Path};

use bytemuck::{Pod, Zeroable};
use shakmaty::{Chess, Position};

use super::{
    Cases, Details,
    replay::{Code, END},
    sorter::Record,
};
use crate::{
    Result,
    games::{Game, Outcome, Ply, polyglot_key},
    store::{KnowledgeFile, Rows, Spool},
};

const SECTIONS: [&str; 2] = ["single-arcs", "counted-arcs"];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct Single {
    /// The upper half of the position's key. Positions that share it are told apart by looking at the slot.
    key: u32,
    slot: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct Counted {
    first: Single,
    outcomes: [u32; 4],
}

/// Records a game's visit to a position, unless the game has made that move there before.
#[inline(always)]
pub(super) fn visit(records: &mut Vec<Record>, game: (usize, Outcome), position: &Chess, code: Code, slot: u32) {
    let (first, outcome) = game;
    let record =
        Record { key: polyglot_key(position), slot, detail: u32::from(u16::from_le_bytes(code)) << 2 | outcome as u32 };
    // No rule lets a game go on for longer than this without a capture or a pawn's move.
    let mut earlier = records[first..].iter().rev().take(position.halfmoves().min(150) as usize);
    if !earlier.any(|earlier| (earlier.key, earlier.detail) == (record.key, record.detail)) {
        records.push(record);
    }
}

/// One bucket's part of the graph.
#[derive(Default)]
pub(super) struct Digest {
    singles: Vec<Single>,
    counted: Vec<Counted>,
    nodes: u64,
    arcs: u64,
}

impl Digest {
    pub fn of(sorted: &mut [Record]) -> Self {
        let mut digest = Self::default();
        for node in sorted.chunk_by_mut(|a, b| a.key == b.key) {
            digest.nodes += 1;
            node.sort_by_key(|visit| visit.detail >> 2);
            for arc in node.chunk_by(|a, b| a.detail >> 2 == b.detail >> 2) {
                digest.arcs += u64::from(arc[0].detail >> 2 != u32::from(u16::from_le_bytes(END)));
                let (first, mut outcomes) = (Single { key: (arc[0].key >> 32) as u32, slot: arc[0].slot }, [0; 4]);
                arc.iter().for_each(|visit| outcomes[visit.detail as usize % 4] += 1);
                if arc.len() == 1 {
                    digest.singles.push(first)
                } else {
                    digest.counted.push(Counted { first, outcomes })
                }
            }
        }
        digest
    }

    pub fn spools(folder: Option<&Path>) -> [Spool; 2] {
        SECTIONS.map(|name| Spool::new(name, folder))
    }

    pub fn write(self, [singles, counted]: &mut [Spool; 2], details: &mut Details) -> io::Result<()> {
        (details.nodes, details.arcs) = (details.nodes + self.nodes, details.arcs + self.arcs);
        singles.extend(&self.singles)?;
        counted.extend(&self.counted)
    }
}

pub(super) struct Graph {
    singles: Rows<Single>,
    counted: Rows<Counted>,
}

impl Graph {
    pub fn open(file: &KnowledgeFile) -> Result<Self> {
        Ok(Self { singles: Rows::open(file, SECTIONS[0])?, counted: Rows::open(file, SECTIONS[1])? })
    }

    /// A slot for each arc that may leave this position, with its outcomes if it was played more than once.
    pub fn arcs(&self, position: &Chess) -> Result<Vec<(usize, Option<[u32; 4]>)>> {
        fn matching<T: Pod>(rows: &Rows<T>, key: u32, key_of: fn(T) -> u32) -> Result<&[T]> {
            rows.slice(rows.seek(|row| key_of(row) < key)?..rows.seek(|row| key_of(row) <= key)?)
        }
        let key = (polyglot_key(position) >> 32) as u32;
        let counted =
            matching(&self.counted, key, |arc| arc.first.key)?.iter().map(|arc| (arc.first, Some(arc.outcomes)));
        let singles = matching(&self.singles, key, |arc| arc.key)?.iter().map(|&arc| (arc, None));
        Ok(counted.chain(singles).map(|(arc, outcomes)| (arc.slot as usize, outcomes)).collect())
    }
}

/// A position that the library knows, by whatever order of moves it was reached.
#[derive(Clone, Debug, Default)]
pub struct Node {
    /// The moves played there, commonest first.
    pub arcs: Vec<Arc>,
    /// How many games ended there, in the order of [`Outcome::ALL`].
    pub endings: [u32; 4],
}

/// A move of the game graph.
#[derive(Clone, Debug)]
pub struct Arc {
    /// The move.
    pub step: Ply,
    /// How the games that played it ended, in the order of [`Outcome::ALL`].
    pub outcomes: [u32; 4],
    /// The first game that played it.
    pub game: Game,
}

impl Node {
    /// Its counters: those of its arcs and its endings together.
    pub fn outcomes(&self) -> [u32; 4] {
        std::array::from_fn(|outcome| {
            self.arcs.iter().fold(self.endings[outcome], |sum, arc| sum.saturating_add(arc.outcomes[outcome]))
        })
    }
}

impl Cases {
    /// This very position in the game graph, if any game reached it.
    ///
    /// # Errors
    ///
    /// If the file is damaged.
    pub fn node(&self, position: &Chess) -> Result<Option<Node>> {
        let (locate, mut node) = (self.game_store.locator()?, None::<Node>);
        for (slot, outcomes) in self.graph.arcs(position)? {
            let (number, ply) = locate(slot);
            let game = self.game_store.game(number)?;
            if ply > game.moves.len() || polyglot_key(&game.first(ply).end()) != polyglot_key(position) {
                continue;
            }
            let outcomes = outcomes.unwrap_or(Outcome::ALL.map(|outcome| u32::from(outcome == game.outcome())));
            match game.moves.get(ply) {
                Some(&mv) => node.get_or_insert_default().arcs.push(Arc { step: mv, outcomes, game }),
                None => node.get_or_insert_default().endings = outcomes,
            }
        }
        node.iter_mut()
            .for_each(|node| node.arcs.sort_by_key(|arc| Reverse(arc.outcomes.map(u64::from).iter().sum::<u64>())));
        Ok(node)
    }
}
