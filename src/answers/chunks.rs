//! The strongest chunks of a knowledge file.

use std::{cmp::Reverse, path::PathBuf};

use serde::Serialize;

use shakmaty::Bitboard;

use super::{
    Context, Request,
    context::output,
    options::{FileOptions, LibraryOptions, inputs},
};
use crate::{
    Result,
    advisor::serialize_squares,
    error::ensure,
    games::{Reader, SAMPLE, san},
    memory::{
        Knowledge,
        cases::BaseChunk,
        chrest::{Chrest, Image},
        clamp::{Clamp, End, Library, Supported},
        ggha::Ggha,
        intuition::{Intuition, Strength, Theme},
    },
    perception::{Chunk, Placed},
    render::{Diagram, thousands},
};

/// Intuition is watched on about this many games of the bundled sample.
const WATCHED_GAMES: usize = 150;

/// List and draw the strongest chunks of a knowledge file
#[derive(clap::Args)]
pub struct ChunksRequest {
    #[command(flatten)]
    file: FileOptions,
    /// How many chunks to list
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    top: u32,
    /// How many of them to draw in the terminal
    #[arg(long, value_name = "N", default_value_t = 3)]
    boards: usize,
    /// Draw all that are listed into this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Intuition: only chunks of this theme
    #[arg(long, ignore_case = true)]
    theme: Option<Theme>,
    /// CLAMP: only the chunks before White's piece arrives on a square, such as Ne5 or Pd4
    #[arg(long = "move", value_name = "MOVE", value_parser = arrival)]
    arrival: Option<Placed>,
    #[command(flatten)]
    library: LibraryOptions,
}

fn arrival(text: &str) -> Result<Placed, &'static str> {
    let named = if text.len() == 2 { format!("P{text}") } else { text.replace('x', "") };
    End::To
        .moves()
        .find(|mv| mv.to_string().eq_ignore_ascii_case(&named))
        .ok_or("expected a piece and a square that it can arrive on, such as Ne5")
}

#[derive(Serialize)]
struct Listed {
    text: String,
    /// What it adds to a score on average, for intuition. For the others, how often it is met.
    weight: f64,
    #[serde(serialize_with = "serialize_squares")]
    squares: Bitboard,
    #[serde(flatten)]
    more: More,
    #[serde(skip)]
    diagram: Diagram,
}

impl Listed {
    /// A chunk of pieces that is met so often, with the rest of its caption and the squares to mark.
    fn of(chunk: &Chunk, count: u32, (about, marked): (&str, Bitboard), more: More) -> Self {
        let diagram = Diagram { marked, caption: vec![format!("{chunk}{about}")], ..Diagram::new(chunk.board()) };
        Self { text: chunk.to_string(), weight: count.into(), squares: chunk.squares(), more, diagram }
    }
}

/// What each method adds.
#[derive(Serialize)]
#[serde(untagged)]
enum More {
    Intuition { theme: Theme, seen: u32, fen: String, r#move: String },
    Clamp { r#move: String, support: u32, boards: usize },
    Cases { salient: String },
    Ggha { number: usize, weights: serde_json::Map<String, serde_json::Value> },
    Chrest { template: bool, slots: Vec<String> },
}

#[derive(Serialize)]
struct ChunksAnswer<'a> {
    chunks: &'a [Listed],
}

impl Request for ChunksRequest {
    fn answer(&self, context: &Context<'_>) -> Result<()> {
        let output = output(&self.svg, &inputs(self.file.path()))?;
        let (model, top) = (context.model(self.file.path().map(PathBuf::as_path))?, self.top as usize);
        let knowledge = &model.knowledge;
        ensure!(
            self.theme.is_none() || matches!(knowledge, Knowledge::Intuition(_)),
            "--theme is only for an intuition model"
        );
        if !matches!(knowledge, Knowledge::Clamp(_)) {
            ensure!(self.arrival.is_none(), "--move is only for a CLAMP file");
            self.library.require_unused()?;
        }
        let listed = match knowledge {
            Knowledge::Clamp(clamp) => of_clamp(clamp, self.library.library(), self.arrival, top, context)?,
            Knowledge::Intuition(model) => of_intuition(model, self.theme, top)?,
            Knowledge::Cases(library) => library.commonest(top)?.into_iter().map(of_cases).collect(),
            Knowledge::Ggha(map) => of_ggha(map, top),
            Knowledge::Chrest(net) => of_chrest(net, top),
        };
        if let Some(output) = output {
            let diagrams: Vec<Diagram> = listed.iter().map(|chunk| chunk.diagram.clone()).collect();
            output.write(|out| out.write_all(Diagram::svg_sheet(&diagrams).as_bytes()))?;
        }
        context.result(&ChunksAnswer { chunks: &listed }, || {
            let line = |(index, chunk): (usize, &Listed)| {
                let board = if index < self.boards { format!("\n{}\n", chunk.diagram.text()) } else { String::new() };
                format!("{:3}. {}\n{board}", index + 1, chunk.diagram.caption.join(" "))
            };
            listed.iter().enumerate().map(line).collect()
        })
    }
}

fn of_clamp(
    clamp: &Clamp,
    library: Library,
    only: Option<Placed>,
    top: usize,
    context: &Context<'_>,
) -> Result<Vec<Listed>> {
    let list = |Supported { chunk, arrival, support }: Supported| {
        let boards = clamp.boards(End::To, arrival);
        let about =
            format!(" is on {} of {} boards before {arrival}", thousands(support.into()), thousands(boards as u64));
        Listed::of(
            &chunk,
            support,
            (&about, chunk.squares()),
            More::Clamp { r#move: arrival.to_string(), support, boards },
        )
    };
    Ok(clamp.strongest(library, only, top, context)?.into_iter().map(list).collect())
}

fn of_cases(BaseChunk { chunk, salient, frequency }: BaseChunk) -> Listed {
    let about = format!(", around the piece on {salient}, occurs {} times", thousands(frequency.into()));
    Listed::of(&chunk, frequency, (&about, salient.into()), More::Cases { salient: salient.to_string() })
}

fn of_ggha(map: &Ggha, top: usize) -> Vec<Listed> {
    let mut chunks = Vec::from_iter(map.details().uses.iter().copied().enumerate());
    chunks.sort_by_key(|&(_, uses)| Reverse(uses));
    let list = |&(number, uses): &(usize, u32)| {
        let heat = map.heat(number);
        // A chunk counts the same with every sign changed, so its strongest weight is shown as positive.
        let peak = heat
            .iter()
            .map(|&(_, weight)| weight)
            .fold(f32::MIN_POSITIVE, |a, b| if b.abs() > a.abs() { b } else { a });
        let strong =
            || heat.iter().map(|&(piece, weight)| (piece, weight / peak)).filter(|(_, weight)| weight.abs() >= 0.3);
        let [present, absent] = [true, false].map(|sign| {
            Chunk::from_iter(strong().filter(|(_, weight)| (*weight > 0.0) == sign).map(|(piece, _)| piece))
        });
        let text = if absent.pieces().is_empty() { present.to_string() } else { format!("{present} and not {absent}") };
        let diagram = Diagram {
            heat: heat.iter().map(|&(piece, weight)| (piece.square(), weight / peak)).collect(),
            labels: absent.pieces().iter().map(|piece| (piece.square(), "not".into())).collect(),
            caption: vec![format!("chunk {number}, active {} times: {text}", thousands(uses.into()))],
            ..Diagram::new(strong().map(|(piece, _)| (piece.square(), piece.piece())).collect())
        };
        let weights = serde_json::Map::from_iter(
            heat.iter()
                .filter(|(_, weight)| weight.abs() >= 0.01)
                .map(|(piece, weight)| (piece.to_string(), (*weight).into())),
        );
        Listed {
            text,
            weight: uses.into(),
            squares: present.squares() | absent.squares(),
            more: More::Ggha { number, weights },
            diagram,
        }
    };
    chunks.iter().take(top).map(list).collect()
}

/// Single pieces are met most often, and say least, so a chunk's size counts too.
fn of_chrest(net: &Chrest, top: usize) -> Vec<Listed> {
    let mut images = Vec::from_iter(net.images());
    images.sort_by_key(|image| Reverse(u64::from(image.seen) * (image.chunk.pieces().len() as u64).pow(3)));
    let list = |Image { chunk, seen, slots, is_template }: Image| {
        let kind = if is_template { ", a template with its slots for squares marked" } else { "" };
        let about = format!(", recognised {} times{kind}", thousands(seen.into()));
        let more =
            More::Chrest { template: is_template, slots: slots.into_iter().map(|square| square.to_string()).collect() };
        Listed::of(&chunk, seen, (&about, slots), more)
    };
    images.into_iter().take(top).map(list).collect()
}

fn of_intuition(model: &Intuition, theme: Option<Theme>, top: usize) -> Result<Vec<Listed>> {
    let (games, _) = Reader::new(&[SAMPLE], &()).collect()?;
    let watched: Vec<_> = games.iter().step_by(games.len() / WATCHED_GAMES).cloned().collect();
    let list = |Strength { text, theme, weight, seen, example: (position, mv, squares) }: Strength| {
        let (caption, played) = (format!("{weight:+.2} {text}"), san(&position, mv));
        let diagram = Diagram {
            marked: squares,
            ..Diagram::of_move(&position, mv, vec![caption, format!("(as {played} does)")])
        };
        let more = More::Intuition { theme, seen, fen: crate::games::fen(&position), r#move: played };
        Listed { text, weight, squares, more, diagram }
    };
    Ok(model.strongest(&watched, theme).into_iter().take(top).map(list).collect())
}
