//! Kopec's measures, in a position or along a game.

use std::{ffi::OsString, path::PathBuf};

use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};
use shakmaty::{Chess, Color, Position};

use super::{
    Context, Request, Show,
    context::{Forms, draw, output},
};
use crate::{
    Progress, Result,
    error::ensure,
    games::{Game, fen, numbered},
    perception::{Connectivity, ConnectivityPoint, Protected, Side},
    render::{Cell, Diagram, Table, connectivity_plot, row},
};

/// So many games are shared out among the threads at a time.
const TOGETHER: usize = 256;

/// Measure how well each side's pieces protect each other, in a position or along games
#[derive(clap::Args)]
pub struct ConnectivityRequest {
    /// A FEN, or moves from the start in SAN or UCI; or a file of games, or - for standard input
    #[arg(required = true)]
    position: Vec<OsString>,
    /// Measure every position on the way, as is done for a file
    #[arg(long)]
    along: bool,
    /// Take only this game of the file, counted from 1
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    game: Option<u32>,
    /// Draw each piece's share on the board, or a plot along the game, into this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

impl Request for ConnectivityRequest {
    fn answer(&self, context: &Context<'_>) -> Result<()> {
        let files = context.files_among(&self.position);
        let picture = output(&self.svg, &files)?;
        let (mut seen, mut only, mut waiting) = (0, None, Vec::new());
        let print = |all: &mut Vec<Measures>| {
            let texts: Result<String> = all.par_drain(..).map(|own| context.render(&own, Forms::default())).collect();
            context.terminal.map_or(Ok(()), |terminal| Ok(terminal.print(&texts?)?))
        };
        context.for_each((&self.position, &files), context, |record| {
            seen += 1;
            let along = |game: &Game| self.along || !files.is_empty() && !game.moves.is_empty();
            match record.map(|game| Measures { along: along(&game), game }) {
                _ if self.game.is_some_and(|wanted| wanted != seen) => {}
                Err(skipped) => context.note(&format!("skipped {skipped}")),
                Ok(measures) if picture.is_none() && !files.is_empty() => waiting.push(measures),
                Ok(measures) => ensure!(
                    only.replace(measures).is_none(),
                    "--svg draws one game, and the file has several: choose one with --game"
                ),
            }
            if waiting.len() == TOGETHER { print(&mut waiting) } else { Ok(()) }
        })?;
        if !waiting.is_empty() {
            print(&mut waiting)?;
        }
        ensure!(seen >= self.game.unwrap_or(1), "--game is past the last game, which is number {seen}");
        only.map_or(Ok(()), |only| draw(&only, picture).and_then(|()| context.show(only, Forms::default())))
    }
}

/// Connectivity at the end of a game, or along it.
struct Measures {
    game: Game,
    along: bool,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct ConnectivityAnswer {
    fen: String,
    white: SideWithPieces,
    black: SideWithPieces,
    #[serde(skip_serializing_if = "Option::is_none")]
    along: Option<Vec<ConnectivityPoint>>,
}

#[derive(Serialize, JsonSchema)]
struct SideWithPieces {
    #[serde(flatten)]
    side: Side,
    pieces: Vec<ProtectedPiece>,
}

#[derive(Serialize, JsonSchema)]
struct ProtectedPiece {
    square: String,
    piece: Option<char>,
    protectors: String,
    connectivity: f64,
    entropy: f64,
}

impl Show for Measures {
    fn json(&self) -> Value {
        let (points, position) = (ConnectivityPoint::along(&self.game), self.game.end());
        let describe = |Protected { square, protectors, connectivity, entropy }| ProtectedPiece {
            square: square.to_string(),
            piece: position.board().piece_at(square).map(|piece| piece.char()),
            protectors: protectors.to_string(),
            connectivity,
            entropy,
        };
        let [white, black] = Color::ALL.map(|color| SideWithPieces {
            side: *points[points.len() - 1].side(color),
            pieces: Connectivity::by_piece(position.board(), color).into_iter().map(describe).collect(),
        });
        json!(ConnectivityAnswer { fen: fen(&position), white, black, along: self.along.then_some(points) })
    }

    fn text(&self) -> String {
        if self.along { series(&self.game, &ConnectivityPoint::along(&self.game)) } else { board(&self.game.end()) }
    }

    fn svg(&self) -> crate::Result<String> {
        if self.along { connectivity_plot(&self.game) } else { Ok(diagram(&self.game.end()).svg()) }
    }
}

fn diagram(position: &Chess) -> Diagram {
    let pieces: Vec<_> =
        Color::ALL.into_iter().flat_map(|color| Connectivity::by_piece(position.board(), color)).collect();
    let line = |color: Color| {
        let Connectivity { connectivity, entropy, mobility } = Connectivity::of(position, color);
        format!(
            "{}: connectivity {connectivity:.0}, entropy {entropy:.1}, mobility {mobility}",
            color.fold_wb("White", "Black")
        )
    };
    Diagram {
        marked: pieces.iter().filter(|piece| piece.protectors.squares().is_empty()).map(|piece| piece.square).collect(),
        labels: pieces.iter().map(|piece| (piece.square, format!("{:.0}", piece.connectivity))).collect(),
        caption: vec![line(Color::White), line(Color::Black), "Marked pieces have no protector.".into()],
        ..Diagram::new(position.board().clone())
    }
}

fn board(position: &Chess) -> String {
    let (diagram, mut table) = (diagram(position), Table::new("piece | protectors | connectivity | entropy"));
    for piece in Color::ALL.into_iter().flat_map(|color| Connectivity::by_piece(position.board(), color)) {
        let name = position.board().piece_at(piece.square).map(|found| format!("{}{}", found.char(), piece.square));
        table.push(row![name, piece.protectors.to_string(), piece.connectivity, piece.entropy]);
    }
    format!("{}\n{}\n\n{table}", diagram.text(), diagram.caption.join("\n"))
}

fn series(game: &Game, moments: &[ConnectivityPoint]) -> String {
    let measures = "connectivity | entropy | mobility";
    let mut table = Table::new(format!("after | White's phase | {measures} | Black's phase | {measures}"));
    let (mut position, mut after) = (game.start.clone(), "the start".to_owned());
    for (index, moment) in moments.iter().enumerate() {
        let cells = Color::ALL.map(|color| moment.side(color)).map(|side| {
            let Connectivity { connectivity, entropy, mobility } = side.measures;
            row![format!("{:?}", side.phase).to_lowercase(), Cell::Number(connectivity, 0), entropy, mobility]
        });
        table.push(row![after.as_str(), ..cells.into_iter().flatten()]);
        if let Some(&ply) = game.moves.get(index) {
            after = numbered(&position, [ply]);
            crate::games::play(&mut position, ply);
        }
    }
    format!("{}, {}\n\n{table}\n", game.title(), game.outcome())
}
