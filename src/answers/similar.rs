//! Like positions from a library, and the moves of the very position.

use serde_json::{Value, json};
use shakmaty::{Chess, Position};

use super::{
    Show,
    find::{describe, marked_pgn},
};
use crate::{
    Result,
    games::{Ply, fen, numbered, play, san, uci},
    memory::cases::{Cases, Node, Similar},
    render::{Cell, Diagram, Table, thousands},
};

const NEXT_PLIES: usize = 6;
/// Marking every shared chunk would mark most of the board.
const DRAWN_CHUNKS: usize = 3;

/// What a library knows of a position.
pub struct Likeness {
    position: Chess,
    cases: Vec<Similar>,
    node: Option<Node>,
    /// Whether its JSON has each case's game as PGN.
    pub with_games: bool,
    /// How many of the cases its text draws.
    pub boards: usize,
}

impl Likeness {
    /// Looks up the position itself, and the `top` most like it.
    ///
    /// # Errors
    ///
    /// If the library is damaged.
    pub fn new(library: &Cases, position: Chess, top: usize) -> Result<Self> {
        Ok(Self {
            cases: library.similar(&position, top)?,
            node: library.node(&position)?,
            position,
            with_games: false,
            boards: 3,
        })
    }

    /// The cases' games, each with a comment at its position.
    pub fn pgn(&self) -> String {
        self.cases.iter().map(pgn).collect()
    }
}

impl Show for Likeness {
    fn json(&self) -> Value {
        json!({
            "fen": fen(&self.position),
            "known": self.node.as_ref().map(|node| explorer_json(node, &self.position)),
            "cases": self.cases.iter().map(|case| case_json(case, &self.position, self.with_games)).collect::<Value>(),
        })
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
    Diagram {
        marked: drawn.iter().flat_map(|chunk| chunk.squares()).collect(),
        arrow: next(case)[0].and_then(|mv| Diagram::arrow_of(&case.position, mv)),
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
pub(super) fn names(position: &Chess, ply: Ply) -> (String, String) {
    ply.map_or(("0000".into(), "--".into()), |mv| (uci(position, mv), san(position, mv)))
}

fn case_json(case: &Similar, asked: &Chess, with_pgn: bool) -> Value {
    let (mut json, mut position) = (describe(&case.game, case.number, case.ply, &case.position), case.position.clone());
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
