//! What a memory gives back of a board.

use std::{path::PathBuf, time::Duration};

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};
use shakmaty::{Bitboard, Board};

use super::{
    Context, Request, Show,
    context::{draw, output},
    options::{inputs, positive},
};
use crate::{
    Result,
    error::ensure,
    games::parse_board,
    memory::{Recollection, Showing, chrest::Chrest},
    perception::{Chunk, Placed},
    render::Diagram,
};

/// Show a board to a model of memory, and see what comes back
#[derive(clap::Args)]
pub struct RecallRequest {
    /// Any placement of pieces: a FEN or only its board; or moves from the start
    #[arg(required = true)]
    position: Vec<String>,
    /// A file from `learn --method chrest` or `--method ggha`
    #[arg(long, value_name = "FILE", required = true)]
    with: Option<PathBuf>,
    /// CHREST: how long the board is shown
    #[arg(long, value_name = "S", default_value_t = 5.0, value_parser = positive(Chrest::MAX_TIME.as_secs_f64()))]
    seconds: f64,
    /// GGHA: how strongly the chunks must speak for a piece
    #[arg(long, value_name = "T", default_value_t = 0.5, value_parser = positive(10.0))]
    threshold: f64,
    /// CHREST: the seed of the eye
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Draw what was shown and what is recalled into this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

impl Request for RecallRequest {
    fn answer(&self, context: &Context<'_>) -> Result<()> {
        let (board, picture) = (parse_board(&context.text(&self.position)?)?, output(&self.svg, &inputs(&self.with))?);
        ensure!(!board.is_empty(), "the board is empty, so there is nothing to recall");
        let showing =
            Showing { time: Duration::from_secs_f64(self.seconds), threshold: self.threshold as f32, seed: self.seed };
        let memory = context.model(self.with.as_deref())?.knowledge.recall(&board, showing)?;
        draw(&memory, picture)?;
        context.show(memory, Default::default())
    }
}

#[derive(Serialize, JsonSchema)]
pub(super) struct RecallAnswer {
    fen: String,
    #[serde(flatten)]
    counts: Recalled<usize>,
    pieces: Recalled<Vec<String>>,
    chunks: Vec<String>,
    fixations: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct Recalled<T> {
    correct: T,
    missed: T,
    wrong: T,
}

fn names<T: ToString>(things: &[T]) -> Vec<String> {
    things.iter().map(T::to_string).collect()
}

impl Show for Recollection {
    fn json(&self) -> Value {
        let pieces = |board: &Board, squares: Bitboard| {
            names(Chunk::from_iter(Placed::all_on(board).filter(|piece| squares.contains(piece.square()))).pieces())
        };
        let (correct, missed, wrong) = (self.correct(), self.missed(), self.wrong());
        json!(RecallAnswer {
            fen: self.recalled.to_string(),
            counts: Recalled { correct: correct.count(), missed: missed.count(), wrong: wrong.count() },
            pieces: Recalled {
                correct: pieces(&self.shown, correct),
                missed: pieces(&self.shown, missed),
                wrong: pieces(&self.recalled, wrong)
            },
            chunks: names(&self.chunks),
            fixations: names(&self.fixations),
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
