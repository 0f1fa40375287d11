//! Which of a move's hundreds of chunks to show.

use shakmaty::Move;

use super::{
    End, Scorer,
    scorer::{Asked, Scored, Tally},
};
use crate::{
    advisor::{Explanation, MAX_REASONS, Question, Reason},
    perception::{Chunk, Placed, ROLE_NAMES},
};

impl Scorer<'_> {
    pub(super) fn explanations(&self, question: Question<'_>, moves: &[Move]) -> Vec<Explanation> {
        let (asked, scored, _) = self.answer(question);
        let usual = self.usual_shares(&asked, &scored);
        let explain = |&mv: &Move| {
            let Some(scored) = scored.iter().find(|scored| scored.mv == mv && scored.score > 0.0) else {
                return Explanation::default();
            };
            // A product of two tallies is shared equally between them, and so are the places for reasons.
            let (share, places) =
                (scored.score / scored.tallies.len() as f64, MAX_REASONS.div_ceil(scored.tallies.len()));
            let reasons = scored
                .tallies
                .iter()
                .flat_map(|&tally| self.telling_chunks(&asked, tally, share, &usual).into_iter().take(places));
            Explanation::of(scored.score, reasons.collect())
        };
        moves.iter().map(explain).collect()
    }

    /// A tally's most telling chunks: those most frequent before this move, compared with before the other moves.
    fn telling_chunks(&self, asked: &Asked, tally: Tally, share_of_score: f64, usual: &[f64]) -> Vec<Reason> {
        let collection = self.clamp.collection(tally.end, tally.mv);
        let boards = collection.boards.len();
        let mut best: Vec<(f64, u32, Chunk)> = Vec::new();
        asked.mine(collection, |index, first, last| {
            let usual = |slot: u16| usual[index.pieces[usize::from(slot)].index()];
            let expected: f64 = first.iter().map(|&slot| usual(slot)).product();
            for last in last {
                let share = f64::from(last.support) / boards as f64;
                let telling = share * (share / (expected * usual(last.slot))).ln();
                let place = best.partition_point(|other| other.0 >= telling);
                if place < MAX_REASONS {
                    best.insert(place, (telling, last.support, index.chunk(first, last.slot)));
                    best.truncate(MAX_REASONS);
                }
            }
        });
        let (role, square) = (tally.mv.piece().role, asked.view.square(tally.mv.square()));
        let verb = if tally.end == End::To { "went to" } else { "left" };
        let reason = |(_, support, chunk): (f64, u32, Chunk)| {
            let chunk: Chunk = chunk.pieces().iter().map(|&placed| asked.view.placed(placed)).collect();
            let text = format!(
                "{chunk} was on {support} of {boards} boards before a {} {verb} {square}",
                ROLE_NAMES[role as usize - 1]
            );
            Reason {
                squares: chunk.squares(),
                text,
                weight: share_of_score * self.worth(collection, support.into(), tally.chunks) / tally.score,
            }
        };
        best.into_iter().map(reason).collect()
    }

    /// How often each piece of the position is on the boards of its moves' collections, by [`Placed::index`].
    fn usual_shares(&self, asked: &Asked, scored: &[Scored]) -> Vec<f64> {
        let (mut shares, mut boards) = (vec![0.0; Placed::COUNT], 0.0);
        for tally in scored.iter().flat_map(|scored| &scored.tallies) {
            let collection = self.clamp.collection(tally.end, tally.mv);
            boards += collection.boards.len() as f64;
            for &piece in &asked.pieces {
                let index = collection.index();
                shares[piece.index()] +=
                    index.slot(piece).map_or(0.0, |slot| f64::from(index.supports[usize::from(slot)]));
            }
        }
        shares.iter().map(|share| share / boards).collect()
    }
}
