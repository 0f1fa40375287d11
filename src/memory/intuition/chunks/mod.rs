//! The chunks that intuition recognises, in the mover's view: White is the mover throughout.
//!
//! A family's meaning is part of the file format. To change one, add a new family under a new name.

mod board;
mod conditions;
mod evaluation;
mod families;
mod family;
mod glance;
mod history;
mod moves;
mod piece;
mod speech;
mod structure;
mod threats;
mod words;

use shakmaty::{Bitboard, ByColor, Move, Position, Role, Square};

pub(super) use conditions::{stretch, summarise, time_span};
pub(crate) use families::Family;
pub(super) use family::{ChunkId, Scope};
pub use words::Theme;

use self::{evaluation::Appraisal, history::History};
use crate::{
    advisor::Question,
    memory::nnue::Evaluator,
    perception::{self, Pawns, Placed, Scene, Tactic, View},
};
use std::ops::Range;

/// How many plies before a position are looked at.
pub(super) const RECENT_PLIES: usize = 8;

/// Receives chunks as they are recognised. Ranking keeps only their ids, so their squares cost it nothing.
pub(super) trait Sink {
    fn push(&mut self, id: ChunkId, squares: Bitboard, present: bool);

    /// Changes the id of a chunk that it holds.
    fn replace(&mut self, place: usize, id: ChunkId);

    /// How many chunks it holds.
    fn len(&self) -> usize;

    #[inline(always)]
    fn see<const N: usize>(&mut self, family: Family, fields: [usize; N], squares: impl Into<Bitboard>) {
        self.push(family.id(fields), squares.into(), true);
    }

    /// Whether a chunk is present is hard to predict, so it is stored either way and only the count differs.
    #[inline(always)]
    fn see_if<const N: usize>(
        &mut self,
        present: bool,
        family: Family,
        fields: [usize; N],
        squares: impl Into<Bitboard>,
    ) {
        self.push(family.id(fields), squares.into(), present);
    }
}

/// Room for a position's chunk ids. The 270 moves that a position can have at most bring well under half as many.
pub(super) type IdBuffer = [ChunkId; 1 << u16::BITS];

/// Chunk ids alone. Any `len` is a valid index, so storing one needs no check.
pub(super) struct Ids<'a> {
    pub slots: &'a mut IdBuffer,
    pub len: u16,
}

impl Sink for Ids<'_> {
    #[inline(always)]
    fn push(&mut self, id: ChunkId, _squares: Bitboard, present: bool) {
        self.slots[usize::from(self.len)] = id;
        self.len += u16::from(present);
    }

    #[inline(always)]
    fn replace(&mut self, place: usize, id: ChunkId) {
        self.slots[place] = id;
    }

    #[inline(always)]
    fn len(&self) -> usize {
        usize::from(self.len)
    }
}

impl Sink for Vec<(ChunkId, Bitboard)> {
    fn push(&mut self, id: ChunkId, squares: Bitboard, present: bool) {
        self.extend(present.then_some((id, squares)));
    }

    fn replace(&mut self, place: usize, id: ChunkId) {
        self[place].0 = id;
    }

    fn len(&self) -> usize {
        self.len()
    }
}

/// Which stretch of a sink's chunks belongs to the board, to each piece that can move, and to each move.
#[derive(Default)]
pub(super) struct Layout {
    pub board: Range<usize>,
    pub pieces: Vec<PieceSpan>,
    pub moves: Vec<MoveSpan>,
    /// The moves that are looked at closely, as indexes of `moves`, and the value of each.
    pub close: Vec<usize>,
    pub appraisals: Vec<Appraisal>,
    /// The chunks of the conditions: those among the board's, and those that only the forecast sees.
    pub conditions: [Range<usize>; 2],
}

pub(super) struct PieceSpan {
    pub departure: Placed,
    pub chunks: Range<usize>,
}

pub(super) struct MoveSpan {
    /// The move on the real board.
    pub mv: Move,
    /// Its piece, as an index of [`Layout::pieces`].
    pub piece: usize,
    pub arrival: Placed,
    /// Its chunks at a glance, and those of a close look if it has had one.
    pub glance: Range<usize>,
    pub chunks: Range<usize>,
}

/// What is seen once in a position, and consulted for each of its moves.
pub(super) struct Sight {
    view: View,
    /// The static evaluation, in centipawns.
    standing: f32,
    scene: Scene,
    pawns: ByColor<Pawns>,
    tactics: ByColor<[Bitboard; Tactic::COUNT]>,
    /// Pieces of both sides that are pinned to their king, and to their queen.
    pins: [Bitboard; 2],
    history: History,
}

/// A move, with the scene that it leaves.
struct MoveContext<'a> {
    mv: Move,
    role: Role,
    from: Square,
    to: Square,
    /// What the piece reaches from where it stood, and from where it lands.
    reach: [Bitboard; 2],
    after: &'a Scene,
}

#[inline(always)]
fn pins(scene: &Scene) -> [Bitboard; 2] {
    use shakmaty::Color::{Black, White};
    let (ours, theirs) = (scene.board.white(), scene.board.black());
    [
        scene.maps.white.king_blockers & ours | scene.maps.black.king_blockers & theirs,
        scene.queen_blockers(White) & ours | scene.queen_blockers(Black) & theirs,
    ]
}

/// A role as a field of a chunk.
#[inline(always)]
fn kind(role: Role) -> usize {
    role as usize - 1
}

/// An amount of material as a field of a chunk: nothing, 1, 2, 3, 4 or 5, or more.
#[inline(always)]
fn amount(pawns: i32) -> usize {
    [0, 1, 2, 3, 4, 4, 5][pawns.clamp(0, 6) as usize]
}

/// A quantity as a field of a chunk: how many of these rising edges it has reached.
#[inline(always)]
fn step(quantity: f32, edges: &[f32]) -> usize {
    edges.iter().map(|&edge| u32::from(quantity >= edge)).sum::<u32>() as usize
}

impl Sight {
    /// Recognises the chunks of a position, and of each legal move at a glance, into an empty sink.
    #[inline(always)]
    pub fn new(question: Question<'_>, evaluator: &mut Evaluator, sink: &mut impl Sink, layout: &mut Layout) -> Self {
        use shakmaty::Color::{Black, White};
        let view = View(question.position.turn());
        let scene = Scene::new(view.board(question.position.board()));
        let sight = Self {
            view,
            standing: evaluator.evaluate(&scene.board, White) as f32,
            pawns: Pawns::of(&scene.board),
            tactics: ByColor { white: scene.tactics(White), black: scene.tactics(Black) },
            pins: pins(&scene),
            history: History::new(question.recent, view, &scene),
            scene,
        };
        conditions::recognise(question, sink);
        layout.conditions[0] = 0..sink.len();
        board::recognise(&sight, question.position, question.rating.unwrap_or(super::DEFAULT_RATING), sink);
        layout.board = 0..sink.len();
        layout.pieces.clear();
        layout.moves.clear();
        let mut piece_on = [u8::MAX; 64];
        for &real in &question.position.legal_moves() {
            let mv = view.mv(real);
            let (departure, arrival) = (Placed::departure(mv), Placed::arrival(mv));
            let from = departure.square();
            if piece_on[from.to_usize()] == u8::MAX {
                piece_on[from.to_usize()] = layout.pieces.len() as u8;
                let (start, reach) =
                    (sink.len(), perception::reach(departure.piece(), from, sight.scene.board.occupied()));
                piece::recognise(&sight, mv.role(), from, reach, sink);
                layout.pieces.push(PieceSpan { departure, chunks: start..sink.len() });
            }
            let (start, piece) = (sink.len(), usize::from(piece_on[from.to_usize()]));
            glance::recognise(&sight, mv, from, arrival, sink);
            layout.moves.push(MoveSpan { mv: real, piece, arrival, glance: start..sink.len(), chunks: 0..0 });
        }
        sight
    }

    /// Whether a mate is at hand for either side. A glance cannot tell which moves give it or stop it.
    pub fn is_sharp(&self) -> bool {
        self.tactics.iter().any(|tactics| tactics[Tactic::Mate as usize].any())
    }

    /// Recognises the other chunks of the moves in [`Layout::close`].
    #[inline(always)]
    pub fn look_closely(&self, evaluator: &mut Evaluator, sink: &mut impl Sink, layout: &mut Layout) {
        let mut after = self.scene.clone();
        layout.appraisals.clear();
        for &index in &layout.close {
            let span = &mut layout.moves[index];
            let (mv, departure) = (self.view.mv(span.mv), layout.pieces[span.piece].departure);
            let (from, to) = (departure.square(), span.arrival.square());
            after.follow(&self.scene, mv);
            let reach = [
                perception::reach(departure.piece(), from, self.scene.board.occupied()),
                perception::reach(span.arrival.piece(), to, after.board.occupied()),
            ];
            let (mv, start) = (MoveContext { mv, role: mv.role(), from, to, reach, after: &after }, sink.len());

            moves::exchange(&self.scene, &mv, sink);
            threats::recognise(self, &mv, sink);
            // Only its tactics can speak for a move that just puts a piece where it is lost.
            if mv.mv.is_capture() || after.loss(to) < 2 {
                moves::neighbours(&mv, sink);
                moves::activity(&self.scene, &mv, sink);
                structure::recognise(self, &mv, sink);
                history::recognise(self, &mv, sink);
            }
            layout.appraisals.push(evaluation::appraise(evaluator, &mv, sink));
            span.chunks = start..sink.len();
        }
        evaluation::compare(&layout.appraisals, self.standing, sink);
    }
}
