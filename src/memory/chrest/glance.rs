//! Looking at one board: fixations, short-term memory, and what is learned meanwhile, on a simulated clock.

use arrayvec::ArrayVec;
use shakmaty::{Bitboard, Board, Square};

use super::{
    eye::{Eye, field},
    net::{Lesson, Net, Pattern, ROOT, Slots},
};
use crate::perception::Placed;

/// In milliseconds.
pub(super) const FIXATION: u32 = 250;
pub(super) const FIXATIONS: u32 = 20;
const CAPACITY: usize = 4;
/// The largest chunk's oldest links, this many, say where it expects a piece.
const EXPECTATIONS: usize = 3;
/// A chunk of this size keeps its own parts out of short-term memory.
const DOMINANT: usize = 6;

impl Lesson {
    pub fn milliseconds(self) -> u32 {
        match self {
            Self::Discrimination => 10_000,
            Self::Familiarisation => 2_000,
        }
    }
}

/// A chunk in short-term memory, with what has been added to it since.
#[derive(Clone)]
pub(super) struct Held {
    node: u32,
    pub pieces: ArrayVec<Placed, 64>,
    squares: Bitboard,
    /// The slots that are still empty.
    slots: Slots,
}

impl Held {
    fn add(&mut self, piece: Placed) {
        self.pieces.push(piece);
        self.squares.add(piece.square());
    }
}

pub(super) struct Glance<'a> {
    board: &'a Board,
    pub eye: Eye<'a>,
    /// Oldest first.
    pub memory: ArrayVec<Held, { CAPACITY + 1 }>,
    /// What is in view.
    pub pattern: Pattern,
}

impl<'a> Glance<'a> {
    pub fn new(board: &'a Board, seed: u64) -> Self {
        Self { board, eye: Eye::new(board, seed), memory: ArrayVec::new(), pattern: Pattern::new() }
    }

    /// The place of the largest chunk, which Gobet calls the hypothesis.
    fn largest(&self) -> Option<usize> {
        (0..self.memory.len()).rev().max_by_key(|&place| self.memory[place].pieces.len())
    }

    fn held(&self) -> Bitboard {
        self.memory.iter().fold(Bitboard::EMPTY, |all, held| all | held.squares)
    }

    /// One fixation. Returns the node that is recognised, which enters short-term memory.
    pub fn look(&mut self, net: &Net) -> u32 {
        let tests =
            self.largest().into_iter().flat_map(|place| net.children(self.memory[place].node).take(EXPECTATIONS));
        let square = self.eye.fixate(tests.map(|(_, test)| test.square()).collect(), self.held());
        let view = field(square);
        self.pattern = self.eye.pattern(view);
        let node = net.recognise(&self.pattern);
        if node != ROOT {
            self.hold(net, node, view);
        }
        self.fill_slot();
        node
    }

    fn hold(&mut self, net: &Net, node: u32, view: Bitboard) {
        let found = net.node(node);
        // An image goes beyond its tests. It is believed up to the first piece that is seen to be absent.
        let is_credible = |piece: &&Placed| {
            !view.contains(piece.square()) || self.board.piece_at(piece.square()) == Some(piece.piece())
        };
        let pieces = ArrayVec::from_iter(found.image.iter().take_while(is_credible).copied());
        let squares = Bitboard::from_iter(pieces.iter().map(|piece| piece.square()));
        let absorbs = |largest: &Held| {
            largest.pieces.len() >= DOMINANT && (squares & !largest.squares).count() <= largest.pieces.len() / 8
        };
        if self.largest().is_some_and(|place| absorbs(&self.memory[place])) {
            return;
        }
        // A template serves the chunks below it too, and the highest has the most slots.
        let slots =
            net.path(node).map(|above| net.node(above).slots).filter(|slots| slots.any()).last().unwrap_or_default();
        self.memory.push(Held { node, pieces, squares, slots });
        if self.memory.len() > CAPACITY {
            self.memory.remove(usize::from(self.largest() == Some(0)));
        }
    }

    /// A piece in view that memory lacks.
    fn fresh(&self) -> impl Iterator<Item = Placed> + use<> {
        let held = self.held();
        self.pattern.clone().into_iter().filter(move |piece| !held.contains(piece.square()))
    }

    /// Filling a slot takes as long as a fixation, so each fixation fills one.
    fn fill_slot(&mut self) {
        for piece in self.fresh() {
            let (square, kind): (Square, u16) = (piece.square(), 1 << (piece.index() / 64));
            let takers = self
                .memory
                .iter_mut()
                .filter(|held| held.slots.squares.contains(square) || held.slots.kinds & kind != 0);
            if let Some(template) = takers.max_by_key(|held| held.pieces.len()) {
                if !template.slots.squares.remove(square) {
                    template.slots.kinds &= !kind;
                }
                return template.add(piece);
            }
        }
    }

    /// Looks for so long. Meanwhile the largest chunk grows by a discrimination and a familiarisation in turn, each of
    /// which adds a piece once its time is up. The net itself is left as it was.
    pub fn study(&mut self, net: &Net, milliseconds: u32) {
        let mut lessons =
            [Lesson::Discrimination, Lesson::Familiarisation].into_iter().cycle().map(Lesson::milliseconds);
        let mut due = lessons.next().unwrap_or(0);
        for now in (FIXATION..=milliseconds).step_by(FIXATION as usize) {
            self.look(net);
            if let Some((place, piece)) = self.largest().zip(self.fresh().next()).filter(|_| now >= due) {
                self.memory[place].add(piece);
                due = now + lessons.next().unwrap_or(0);
            }
        }
    }
}
