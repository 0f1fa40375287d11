use std::{path::PathBuf, time::Duration};

use anyhow::{Result, ensure};
use serde_json::json;
use shakmaty::{Bitboard, Board};

use super::{Console, positive};
use crate::{
    games::{Source, parse_board},
    memory::{Knowledge, Recollection, Showing, chrest::Chrest},
    perception::{Chunk, Placed},
    render::Diagram,
    store::{Output, write_atomically},
};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Any placement of pieces: a FEN or only its board; or moves from the start
    #[arg(required = true)]
    position: Vec<String>,
    /// A file from `learn --method chrest` or `--method ggha`
    #[arg(long, value_name = "FILE")]
    with: PathBuf,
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

pub(super) fn run(arguments: &Arguments, console: &Console) -> Result<()> {
    let board = parse_board(&arguments.position.join(" "))?;
    ensure!(!board.is_empty(), "the board is empty, so there is nothing to recall");
    let output = arguments.svg.as_ref().map(|path| Output::new(path, &[Source::from(&arguments.with)])).transpose()?;
    let showing = Showing {
        time: Duration::from_secs_f64(arguments.seconds),
        threshold: arguments.threshold as f32,
        seed: arguments.seed,
    };
    let memory = Knowledge::open(&arguments.with)?.recall(&board, showing)?;
    let diagrams = Diagram::of_recollection(&memory);
    if let Some(output) = output {
        write_atomically(output, |out| out.write_all(Diagram::svg_sheet(&diagrams).as_bytes()))?;
    }
    let Recollection { shown, recalled, chunks, fixations } = &memory;
    let names = |board: &Board, squares: Bitboard| {
        let pieces = Chunk::from_iter(Placed::all_on(board).filter(|piece| squares.contains(piece.square())));
        Vec::from_iter(pieces.pieces().iter().map(ToString::to_string))
    };
    let (chunks, fixations) = (
        Vec::from_iter(chunks.iter().map(Chunk::to_string)),
        Vec::from_iter(fixations.iter().map(ToString::to_string)),
    );
    let json = json!({
        "fen": recalled.to_string(),
        "correct": memory.correct().count(),
        "missed": memory.missed().count(),
        "wrong": memory.wrong().count(),
        "pieces": { "correct": names(shown, memory.correct()), "missed": names(shown, memory.missed()), "wrong": names(recalled, memory.wrong()) },
        "chunks": chunks,
        "fixations": fixations,
    });
    console.result(&json, || {
        let boards: String =
            diagrams.iter().map(|diagram| format!("{}\n{}\n", diagram.caption[0], diagram.text())).collect();
        let eye = if fixations.is_empty() {
            String::new()
        } else {
            textwrap::fill(&format!("The eye: {}", fixations.join(" ")), 100) + "\n"
        };
        format!("{boards}Chunks:\n{}{eye}", chunks.iter().map(|chunk| format!("  {chunk}\n")).collect::<String>())
    })
}
