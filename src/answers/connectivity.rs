//! Kopec's measures, in a position or along a game.

use serde_json::{Value, json};
use shakmaty::{Chess, Color, Position};

use super::Show;
use crate::{
    games::{Game, fen, numbered},
    perception::{Connectivity, ConnectivityPoint},
    render::{Cell, Diagram, Table, connectivity_plot},
};

/// Connectivity at the end of a game.
pub struct Measures {
    /// The game.
    pub game: Game,
    /// Whether every position on the way is shown too.
    pub along: bool,
}

impl Show for Measures {
    fn json(&self) -> Value {
        let (moments, position) = (ConnectivityPoint::along(&self.game), self.game.end());
        let last = &moments[moments.len() - 1];
        let mut json = json!({ "fen": fen(&position), "white": last.white, "black": last.black });
        for color in Color::ALL {
            json[color.to_string()]["pieces"] = pieces(&position, color).into();
        }
        if self.along {
            json["along"] = json!(moments);
        }
        json
    }

    fn text(&self) -> String {
        if self.along { course(&self.game, &ConnectivityPoint::along(&self.game)) } else { board(&self.game.end()) }
    }

    fn svg(&self) -> crate::Result<String> {
        if self.along { connectivity_plot(&self.game) } else { Ok(diagram(&self.game.end()).svg()) }
    }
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

fn course(game: &Game, moments: &[ConnectivityPoint]) -> String {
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
