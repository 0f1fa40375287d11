use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Value, json};
use shakmaty::{Chess, Position};

use super::{Console, library};
use crate::{
    games::{Ply, Source, fen, numbered, parse_position, play, san, uci},
    memory::cases::{Node, Similar},
    render::{Cell, Diagram, Table, thousands},
    store::{Output, write_atomically},
};

const NEXT_PLIES: usize = 6;
/// Marking every shared chunk would mark most of the board.
const DRAWN_CHUNKS: usize = 3;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A FEN, or moves from the start in SAN or UCI
    #[arg(required = true)]
    position: Vec<String>,
    /// A library from `learn --method cases` [default: the bundled sample]
    #[arg(long, value_name = "FILE")]
    with: Option<PathBuf>,
    /// How many positions to list
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..=10_000))]
    top: u32,
    /// How many of them to draw in the terminal
    #[arg(long, value_name = "N", default_value_t = 3)]
    boards: usize,
    /// Print their games as PGN, or with --json add it to each
    #[arg(long)]
    pgn: bool,
    /// Draw all that are listed into this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

pub(super) fn run(arguments: &Arguments, console: &Console) -> Result<()> {
    let position = parse_position(&arguments.position.join(" "))?.end();
    let inputs = Vec::from_iter(arguments.with.iter().map(Source::from));
    let output = arguments.svg.as_ref().map(|path| Output::new(path, &inputs)).transpose()?;
    let library = library::open(arguments.with.as_deref(), console)?;
    let (cases, node) = (library.similar(&position, arguments.top as usize)?, library.node(&position)?);
    if let Some(output) = output {
        let diagrams: Vec<Diagram> = cases.iter().map(diagram).collect();
        write_atomically(output, |out| out.write_all(Diagram::svg_sheet(&diagrams).as_bytes()))?;
    }
    let json = json!({
        "fen": fen(&position),
        "known": node.as_ref().map(|node| explorer_json(node, &position)),
        "cases": cases.iter().map(|case| case_json(case, &position, arguments.pgn)).collect::<Vec<_>>(),
    });
    console.result(&json, || {
        if arguments.pgn {
            return cases.iter().map(pgn).collect();
        }
        let mut text = node.as_ref().map(|node| explorer(node, &position)).unwrap_or_default();
        for (index, case) in cases.iter().enumerate() {
            let diagram = diagram(case);
            let swapped = if case.position.turn() == position.turn() { "" } else { " (colours swapped)" };
            text += &format!(
                "\x1b[1m{:2}. {}\x1b[0m{swapped}\n    {}\n",
                index + 1,
                diagram.caption[0],
                diagram.caption[1]
            );
            if index < arguments.boards {
                text += &format!("    {}\n\n{}\n", diagram.caption[2], diagram.text());
            }
        }
        if cases.is_empty() { text + "No position of the library is like this one.\n" } else { text }
    })
}

fn pgn(case: &Similar) -> String {
    library::marked_pgn(case.game.clone(), case.ply, format!("{:.0}% alike", 100.0 * case.similarity))
}

fn next(case: &Similar) -> &[Ply] {
    &case.game.moves[case.ply..case.game.moves.len().min(case.ply + NEXT_PLIES)]
}

fn diagram(case: &Similar) -> Diagram {
    let drawn = &case.shared[..case.shared.len().min(DRAWN_CHUNKS)];
    let names: Vec<String> = drawn.iter().map(ToString::to_string).collect();
    Diagram {
        marked: drawn.iter().flat_map(|chunk| chunk.squares()).collect(),
        arrow: next(case)[0].and_then(|step| Diagram::arrow_of(&case.position, step)),
        bottom: case.position.turn(),
        caption: vec![
            format!("{:.0}%  {}, {}", 100.0 * case.similarity, case.game.title(), case.game.outcome()),
            numbered(&case.position, next(case).iter().copied()),
            match case.shared.len() {
                0 => "No chunk is shared.".into(),
                count => format!("Shared chunks: {count}. Rarest: {}", names.join(" ")),
            },
        ],
        ..Diagram::new(case.position.board().clone())
    }
}

/// A ply in UCI and in SAN.
fn names(position: &Chess, ply: Ply) -> (String, String) {
    ply.map_or(("0000".into(), "--".into()), |step| (uci(position, step), san(position, step)))
}

fn case_json(case: &Similar, asked: &Chess, with_pgn: bool) -> Value {
    let (mut json, mut position) =
        (library::describe(&case.game, case.number, case.ply, &case.position), case.position.clone());
    let name = |&ply: &Ply| {
        let (_, san) = names(&position, ply);
        play(&mut position, ply);
        san
    };
    let (uci, san) = names(&case.position, next(case)[0]);
    json["similarity"] = case.similarity.into();
    json["swapped"] = (case.position.turn() != asked.turn()).into();
    (json["move"], json["san"]) = (uci.into(), san.into());
    json["next"] = next(case).iter().map(name).collect();
    json["shared"] = case.shared.iter().map(ToString::to_string).collect();
    if with_pgn {
        json["pgn"] = pgn(case).into();
    }
    json
}

fn games(outcomes: [u32; 4]) -> u64 {
    outcomes.into_iter().map(u64::from).sum()
}

fn explorer_json(node: &Node, position: &Chess) -> Value {
    let counts = |outcomes: [u32; 4]| json!({ "games": games(outcomes), "white_wins": outcomes[0], "draws": outcomes[1], "black_wins": outcomes[2] });
    let mut json = counts(node.outcomes());
    json["ended"] = games(node.endings).into();
    let arcs = node.arcs.iter().map(|arc| {
        let (mut json, (uci, san)) = (counts(arc.outcomes), names(position, arc.step));
        (json["uci"], json["san"]) = (uci.into(), san.into());
        json
    });
    json["moves"] = arcs.collect();
    json
}

fn explorer(node: &Node, position: &Chess) -> String {
    let mut table = Table::new(&["move", "games", "White won, %", "drawn", "Black won", "such as"]);
    let arcs = node.arcs.iter().map(|arc| (names(position, arc.step).1, arc.outcomes, arc.game.title()));
    for (name, outcomes, example) in
        arcs.chain((games(node.endings) > 0).then(|| ("none".into(), node.endings, String::new())))
    {
        let share = |outcome: usize| Cell::Number(100.0 * f64::from(outcomes[outcome]) / games(outcomes) as f64, 0);
        table.push([name.into(), games(outcomes).into(), share(0), share(1), share(2), example.into()]);
    }
    format!("Games that reached this very position: {}\n\n{table}\n", thousands(games(node.outcomes())))
}
