//! Like positions from a library, and the moves of the very position.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};
use shakmaty::{Chess, Position};

use super::{
    Context, Request, Show,
    context::{Forms, draw, output},
    find::{Cited, marked_pgn},
    options::inputs,
};
use crate::{
    Result,
    games::{MoveNames, Ply, fen, numbered, parse_position, play},
    memory::cases::{Node, Similar},
    render::{Cell, Diagram, Table, row, thousands},
};

const NEXT_PLIES: usize = 6;
/// Marking every shared chunk would mark most of the board.
const DRAWN_CHUNKS: usize = 3;

/// Find positions like this one in a library of games, and what was played there
#[derive(clap::Args)]
pub struct SimilarRequest {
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

impl Request for SimilarRequest {
    fn answer(&self, context: &Context<'_>) -> Result<()> {
        let position = context.position(&self.position, parse_position)?.end();
        let (picture, model) = (output(&self.svg, &inputs(&self.with))?, context.library(self.with.as_deref(), true)?);
        let (cases, node) =
            (model.library()?.similar(&position, self.top as usize)?, model.library()?.node(&position)?);
        let likeness = Likeness { position, cases, node, with_games: self.pgn, boards: self.boards };
        draw(&likeness, picture)?;
        context.show(likeness, Forms { pgn: self.pgn && !context.is_json, html: false })
    }
}

/// What a library knows of a position.
struct Likeness {
    position: Chess,
    cases: Vec<Similar>,
    node: Option<Node>,
    with_games: bool,
    boards: usize,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct SimilarAnswer {
    fen: String,
    known: Option<Known>,
    cases: Vec<Case>,
}

#[derive(Serialize, JsonSchema)]
struct Case {
    #[serde(flatten)]
    game: Cited,
    similarity: f64,
    swapped: bool,
    #[serde(rename = "move")]
    uci: String,
    san: String,
    next: Vec<String>,
    shared: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pgn: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Known {
    #[serde(flatten)]
    results: Results,
    ended: u64,
    moves: Vec<KnownMove>,
}

#[derive(Serialize, JsonSchema)]
struct KnownMove {
    #[serde(flatten)]
    results: Results,
    #[serde(flatten)]
    names: MoveNames,
}

#[derive(Serialize, JsonSchema)]
struct Results {
    games: u64,
    white_wins: u32,
    draws: u32,
    black_wins: u32,
}

impl Show for Likeness {
    fn json(&self) -> Value {
        let known = self.node.as_ref().map(|node| known(node, &self.position));
        let cases = self.cases.iter().map(|found| case(found, &self.position, self.with_games)).collect();
        json!(SimilarAnswer { fen: fen(&self.position), known, cases })
    }

    fn pgn(&self) -> Result<Option<String>> {
        Ok(Some(self.cases.iter().map(pgn).collect()))
    }

    fn text(&self) -> String {
        let mut text = self.node.as_ref().map(|node| explorer(node, &self.position)).unwrap_or_default();
        for (index, case) in self.cases.iter().enumerate() {
            let diagram = diagram(case);
            let swapped = if case.position.turn() == self.position.turn() { "" } else { " (colours swapped)" };
            text += &format!(
                "\x1b[1m{:2}. {}\x1b[0m{swapped}\n    {}\n",
                index + 1,
                diagram.caption[0],
                diagram.caption[1]
            );
            if index < self.boards {
                text += &format!("    {}\n\n{}\n", diagram.caption[2], diagram.text());
            }
        }
        if self.cases.is_empty() { text + "No position of the library is like this one.\n" } else { text }
    }

    fn svg(&self) -> Result<String> {
        Ok(Diagram::svg_sheet(&Vec::from_iter(self.cases.iter().map(diagram))))
    }
}

fn pgn(case: &Similar) -> String {
    marked_pgn(case.game.clone(), case.ply, format!("{:.0}% alike", 100.0 * case.similarity))
}

fn next(case: &Similar) -> &[Ply] {
    &case.game.moves[case.ply..case.game.moves.len().min(case.ply + NEXT_PLIES)]
}

fn diagram(case: &Similar) -> Diagram {
    let drawn = &case.shared[..case.shared.len().min(DRAWN_CHUNKS)];
    let names: Vec<String> = drawn.iter().map(ToString::to_string).collect();
    let caption = vec![
        format!("{:.0}%  {}, {}", 100.0 * case.similarity, case.game.title(), case.game.outcome()),
        numbered(&case.position, next(case).iter().copied()),
        match case.shared.len() {
            0 => "No chunk is shared.".into(),
            count => format!("Shared chunks: {count}. Rarest: {}", names.join(" ")),
        },
    ];
    let marked = drawn.iter().flat_map(|chunk| chunk.squares()).collect();
    Diagram { marked, ..Diagram::of_move(&case.position, next(case)[0], caption) }
}

fn case(case: &Similar, asked: &Chess, with_pgn: bool) -> Case {
    let (MoveNames { uci, san }, mut position) = (MoveNames::new(&case.position, next(case)[0]), case.position.clone());
    let name = |&ply: &Ply| {
        let san = MoveNames::new(&position, ply).san;
        play(&mut position, ply);
        san
    };
    Case {
        game: Cited::new(&case.game, case.number, case.ply, &case.position),
        similarity: case.similarity,
        swapped: case.position.turn() != asked.turn(),
        uci,
        san,
        next: next(case).iter().map(name).collect(),
        shared: case.shared.iter().map(ToString::to_string).collect(),
        pgn: with_pgn.then(|| pgn(case)),
    }
}

fn games(outcomes: [u32; 4]) -> u64 {
    outcomes.into_iter().map(u64::from).sum()
}

fn known(node: &Node, position: &Chess) -> Known {
    let results = |all @ [white_wins, draws, black_wins, _]: [u32; 4]| Results {
        games: games(all),
        white_wins,
        draws,
        black_wins,
    };
    let moves = node
        .arcs
        .iter()
        .map(|arc| KnownMove { results: results(arc.outcomes), names: MoveNames::new(position, arc.step) });
    Known { results: results(node.outcomes()), ended: games(node.endings), moves: moves.collect() }
}

fn explorer(node: &Node, position: &Chess) -> String {
    let mut table = Table::new("move | games | White won, % | drawn | Black won | such as");
    let arcs = node.arcs.iter().map(|arc| (MoveNames::new(position, arc.step).san, arc.outcomes, arc.game.title()));
    for (name, outcomes, example) in
        arcs.chain((games(node.endings) > 0).then(|| ("none".into(), node.endings, String::new())))
    {
        let share = |outcome: usize| Cell::Number(100.0 * f64::from(outcomes[outcome]) / games(outcomes) as f64, 0);
        table.push(row![name, games(outcomes), share(0), share(1), share(2), example]);
    }
    format!("Games that reached this very position: {}\n\n{table}\n", thousands(games(node.outcomes())))
}
