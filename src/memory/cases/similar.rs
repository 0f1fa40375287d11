use shakmaty::{Chess, Position};

use super::{Cases, index_keys::IndexKey};
use crate::{
    Result,
    games::Game,
    perception::{Chunk, Salient},
};

/// A stored position that is like another.
///
/// ```
/// # use degroot::{games::{Reader, Source}, memory::cases::*};
/// # let sources = [Source::Memory { name: "mine", bytes: b"1. e4 e5 2. Nf3 Nc6 1-0\n\n1. d4 d5 2. c4 0-1" }];
/// # let (library, _) = Cases::learn(&Reader::new(&sources, &()), Options::default(), None)?;
/// let nearest = library.similar(&degroot::games::parse_position("d4 d5")?.end(), 1)?.remove(0);
/// assert_eq!((nearest.number, nearest.ply), (1, 2));
/// # Ok::<(), degroot::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Similar {
    /// Its game's number in the library.
    pub number: usize,
    /// Its game.
    pub game: Game,
    /// How many plies of the game come before it. At least one follows.
    pub ply: usize,
    /// The position. Its side to move stands for the other's, so the colours may be swapped.
    pub position: Chess,
    /// The share of the two boards' pieces that stand alike, from 0 to 1. Rare ones count for more.
    pub similarity: f64,
    /// The chunks of two or more pieces that both have, rarest first, as they stand in this position.
    pub shared: Vec<Chunk>,
}

impl Cases {
    /// The `top` stored positions most like this one, likest first, at most one a game.
    ///
    /// # Errors
    ///
    /// If the file is damaged.
    pub fn similar(&self, position: &Chess, top: usize) -> Result<Vec<Similar>> {
        let mut own = Vec::new();
        for (chunk, color) in Salient::all_on(position.board()) {
            let frequency = self.index.runs(IndexKey::of_chunk(chunk, color))?.map_or(u32::MAX, |runs| runs.frequency);
            own.push((frequency, chunk, color == position.turn()));
        }
        own.sort_by_key(|&(frequency, ..)| frequency);
        let describe = |case: super::retrieval::Case| {
            let game = self.game_store.game(case.game)?;
            let position = game.first(case.ply).end();
            let (theirs, mut shared) = (Vec::from_iter(Salient::all_on(position.board())), Vec::new());
            for (chunk, color) in own.iter().map(|&(_, chunk, is_movers)| (chunk, position.turn() ^ !is_movers)) {
                let pieces = theirs.contains(&(chunk, color)).then(|| chunk.chunk(color));
                shared.extend(pieces.filter(|pieces| pieces.pieces().len() > 1 && !shared.contains(pieces)));
            }
            let similarity = (f64::from(case.similarity) * 1e4).round() / 1e4;
            Ok(Similar { number: case.game, game, ply: case.ply, position, similarity, shared })
        };
        self.nearest(position, top)?.into_iter().map(describe).collect()
    }
}
