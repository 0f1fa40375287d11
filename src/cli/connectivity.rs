use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use shakmaty::{Chess, Color, Position};

use super::{Console, subject::Subject};
use crate::{
    games::{Game, fen, numbered},
    perception::{Connectivity, Moment},
    render::{Cell, Diagram, Table, connectivity_plot},
    store::{Output, write_atomically},
};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A FEN, or moves from the start in SAN or UCI; or a file of games, or - for standard input
    #[arg(required = true)]
    position: Vec<String>,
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

pub(super) fn run(arguments: &Arguments, console: &Console) -> Result<()> {
    let subject = Subject::new(&arguments.position)?;
    let output = arguments.svg.as_ref().map(|path| Output::new(path, subject.sources())).transpose()?;
    let is_along = |game: &Game| arguments.along || !subject.sources().is_empty() && !game.moves.is_empty();
    let (mut seen, mut drawn) = (0, None);
    subject.for_each(console, |record| {
        seen += 1;
        match record {
            _ if arguments.game.is_some_and(|wanted| wanted != seen) => {}
            Err(skipped) => console.warn(format!("skipped {skipped}")),
            Ok(game) if output.is_none() => console.print(describe(&game, is_along(&game), console.json))?,
            Ok(game) if drawn.is_none() => drawn = Some(game),
            Ok(_) => {
                return Err(crate::Error::invalid(
                    "--svg draws one game, and the file has several: choose one with --game",
                ));
            }
        }
        Ok(())
    })?;
    ensure!(seen >= arguments.game.unwrap_or(1), "--game is past the last game, which is number {seen}");
    if let Some((game, output)) = drawn.zip(output) {
        let svg = if is_along(&game) { connectivity_plot(&game)? } else { diagram(&game.end()).svg() };
        write_atomically(output, |out| out.write_all(svg.as_bytes()))?;
        console.print(describe(&game, is_along(&game), console.json))?;
    }
    Ok(())
}

fn describe(game: &Game, along: bool, as_json: bool) -> String {
    let (moments, position) = (Moment::along(game), game.end());
    if !as_json {
        return if along { course(game, &moments) } else { board(&position) };
    }
    let last = &moments[moments.len() - 1];
    let mut json = json!({ "fen": fen(&position), "white": last.white, "black": last.black });
    for color in Color::ALL {
        json[color.to_string()]["pieces"] = pieces(&position, color).into();
    }
    if along {
        json["along"] = json!(moments);
    }
    format!("{json}\n")
}

fn pieces(position: &Chess, color: Color) -> Vec<Value> {
    let board = position.board();
    let describe = |piece: crate::perception::Protected| {
        json!({
            "square": piece.square.to_string(),
            "piece": board.piece_at(piece.square).map(|piece| piece.char()),
            "protectors": piece.protectors.to_string(),
            "connectivity": piece.connectivity,
            "entropy": piece.entropy,
        })
    };
    Connectivity::by_piece(board, color).into_iter().map(describe).collect()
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
    let (diagram, mut table) = (diagram(position), Table::new(&["piece", "protectors", "connectivity", "entropy"]));
    for piece in Color::ALL.into_iter().flat_map(|color| Connectivity::by_piece(position.board(), color)) {
        let name = position.board().piece_at(piece.square).map(|found| format!("{}{}", found.char(), piece.square));
        table.push([
            name.into(),
            piece.protectors.to_string().into(),
            Cell::tenths(piece.connectivity),
            Cell::tenths(piece.entropy),
        ]);
    }
    format!("{}\n{}\n\n{table}", diagram.text(), diagram.caption.join("\n"))
}

fn course(game: &Game, moments: &[Moment]) -> String {
    let columns = ["after", "White's phase", "connectivity", "entropy", "mobility"];
    let mut table = Table::new(&[&columns[..], &["Black's phase"], &columns[2..]].concat());
    let (mut position, mut after) = (game.start.clone(), "the start".to_owned());
    for (index, moment) in moments.iter().enumerate() {
        let cells = Color::ALL.map(|color| moment.side(color)).map(|side| {
            let Connectivity { connectivity, entropy, mobility } = side.measures;
            [
                format!("{:?}", side.phase).to_lowercase().into(),
                Cell::Number(connectivity, 0),
                Cell::tenths(entropy),
                Cell::Count(mobility.into()),
            ]
        });
        table.push([after.as_str().into()].into_iter().chain(cells.into_iter().flatten()));
        if let Some(&ply) = game.moves.get(index) {
            after = numbered(&position, [ply]);
            crate::games::play(&mut position, ply);
        }
    }
    format!("{}, {}\n\n{table}\n", game.title(), game.outcome())
}
