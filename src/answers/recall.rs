//! What a memory gives back of a board.

use serde_json::{Value, json};
use shakmaty::{Bitboard, Board};

use super::Show;
use crate::{
    memory::Recollection,
    perception::{Chunk, Placed},
    render::Diagram,
};

fn names<T: ToString>(things: &[T]) -> Vec<String> {
    things.iter().map(T::to_string).collect()
}

impl Show for Recollection {
    fn json(&self) -> Value {
        let pieces = |board: &Board, squares: Bitboard| {
            names(Chunk::from_iter(Placed::all_on(board).filter(|piece| squares.contains(piece.square()))).pieces())
        };
        let (correct, missed, wrong) = (self.correct(), self.missed(), self.wrong());
        json!({
            "fen": self.recalled.to_string(),
            "correct": correct.count(),
            "missed": missed.count(),
            "wrong": wrong.count(),
            "pieces": { "correct": pieces(&self.shown, correct), "missed": pieces(&self.shown, missed), "wrong": pieces(&self.recalled, wrong) },
            "chunks": names(&self.chunks),
            "fixations": names(&self.fixations),
        })
    }

    fn text(&self) -> String {
        let boards =
            Diagram::of_recollection(self).map(|diagram| format!("{}\n{}\n", diagram.caption[0], diagram.text()));
        let eye = (!self.fixations.is_empty()).then(|| format!("The eye: {}", names(&self.fixations).join(" ")));
        let chunks: String = self.chunks.iter().map(|chunk| format!("  {chunk}\n")).collect();
        format!(
            "{}Chunks:\n{chunks}{}",
            boards.concat(),
            eye.map(|eye| textwrap::fill(&eye, 100) + "\n").unwrap_or_default()
        )
    }

    fn svg(&self) -> crate::Result<String> {
        Ok(Diagram::svg_sheet(&Diagram::of_recollection(self)))
    }
}
