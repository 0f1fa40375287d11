//! A reviewed game.

use serde_json::{Value, json};
use shakmaty::{Chess, Color, Position};

use super::{Show, position::value_json};
use crate::{
    Result,
    games::{fen, numbered, san, uci},
    judgement::review::{Choice, Kind, Review, Reviewed, STRONGER},
    render::{Diagram, Mark, Plot},
};

fn choice_json(position: &Chess, choice: &Choice) -> Value {
    json!({ "uci": uci(position, choice.mv), "san": san(position, choice.mv), "probability": choice.probability, "reasons": choice.reasons })
}

pub(super) fn move_json(reviewed: &Reviewed) -> Value {
    let (position, mut json) = (&reviewed.position, choice_json(&reviewed.position, &reviewed.played));
    let trap = reviewed.trap.as_ref().zip(position.clone().play(reviewed.played.mv).ok()).map(|(trap, after)| {
        json!({ "uci": uci(&after, trap.reply), "san": san(&after, trap.reply), "probability": trap.probability, "cost": trap.cost, "worked": trap.worked })
    });
    let more = [
        ("mistake", json!(reviewed.is_mistake())),
        ("cost", json!((100.0 * reviewed.cost).round() / 100.0)),
        ("kind", json!(reviewed.kind)),
        ("glyph", json!(reviewed.glyph().map(|(_, text)| text))),
        ("text", json!(reviewed.remark())),
        ("fen", json!(fen(position))),
        ("elo", json!(reviewed.rating)),
        ("value", value_json(reviewed.values[1], position.turn())),
        ("best", choice_json(position, &reviewed.best)),
        ("stronger", choice_json(position, &reviewed.stronger)),
        ("trap", json!(trap)),
    ];
    more.into_iter().for_each(|(key, value)| json[key] = value);
    json["best"]["line"] = reviewed.line.iter().map(|&mv| uci(position, mv)).collect();
    json["stronger"]["elo"] = (reviewed.rating + STRONGER).into();
    [json["stronger"]["played"], json["stronger"]["best"]] = reviewed.for_stronger.map(Value::from);
    json
}

/// What one side's moves come to: the names of the figures, in JSON and in words, and the figures.
pub(super) fn summary(review: &Review, color: Color) -> [(&'static str, &'static str, f64); 6] {
    let moves = review.of_side(color);
    let count = |kind: Kind| moves.clone().filter(|reviewed| reviewed.kind == Some(kind)).count() as f64;
    let mean_cost = moves.clone().map(|reviewed| reviewed.cost).sum::<f64>() / moves.clone().count().max(1) as f64;
    [
        ("mean_cost", "Points lost a move", (10.0 * mean_cost).round() / 10.0 + 0.0),
        ("natural_mistakes", "Natural mistakes", count(Kind::NaturalMistake)),
        ("oversights", "Oversights", count(Kind::Oversight)),
        ("easy", "Best moves that are easy", count(Kind::Easy)),
        ("rare", "Best moves that few find", count(Kind::Rare)),
        ("traps", "Traps set", moves.clone().filter(|reviewed| reviewed.trap.is_some()).count() as f64),
    ]
}

/// The position before a move, with the move drawn and the squares of the best move's first chunk marked.
pub(super) fn diagram(reviewed: &Reviewed) -> Diagram {
    let position = &reviewed.position;
    let telling = if reviewed.is_mistake() { &reviewed.best } else { &reviewed.played };
    Diagram {
        bottom: position.turn(),
        arrow: Diagram::arrow_of(position, telling.mv),
        warning: Diagram::arrow_of(position, reviewed.played.mv).filter(|_| reviewed.is_mistake()),
        marked: telling.reasons.first().map(|reason| reason.squares).unwrap_or_default(),
        ..Diagram::new(position.board().clone())
    }
}

/// The move with its number and its sign.
pub(super) fn heading(reviewed: &Reviewed) -> String {
    numbered(&reviewed.position, [Some(reviewed.played.mv)]) + reviewed.glyph().map_or("", |(_, text)| text)
}

impl Show for Review {
    fn json(&self) -> Value {
        let passed = || json!({ "uci": "0000", "san": "--", "probability": null, "mistake": false });
        let side =
            |color| {
                Value::from_iter(summary(self, color).map(|(key, _, figure)| {
                    (key, if key == "mean_cost" { json!(figure) } else { json!(figure as u64) })
                }))
            };
        json!({
            "white": self.game.player(Color::White),
            "black": self.game.player(Color::Black),
            "result": self.game.outcome(),
            "fen": fen(&self.game.start),
            "summary": { "white": side(Color::White), "black": side(Color::Black) },
            "moves": self.moves.iter().map(|reviewed| reviewed.as_ref().map_or_else(passed, move_json)).collect::<Value>(),
        })
    }

    fn text(&self) -> String {
        format!("{}\n", self.annotated())
    }

    fn svg(&self) -> Result<String> {
        let at = |reviewed: &Reviewed| {
            f64::from(reviewed.position.fullmoves().get()) + reviewed.position.turn().fold_wb(0.0, 0.5)
        };
        let (all, chance) =
            (self.moves.iter().flatten(), |reviewed: &Reviewed| (at(reviewed), reviewed.for_white().winning_chance()));
        let ends = all.clone().take(1).chain(all.clone().last());
        let chances = Plot::new("White's winning chance", "move", "points")
            .spanning(0.0, 100.0)
            .with("", Mark::Dashes, 6, ends.map(|reviewed| (at(reviewed), 50.0)))
            .with("White's chance", Mark::Curve, 0, all.clone().map(chance))
            .with("a mistake", Mark::Dots, 1, all.filter(|reviewed| reviewed.is_mistake()).map(chance));
        let mut likelihoods =
            Plot::new("How likely each move was, at its player's rating", "move", "percent").spanning(0.0, 100.0);
        for (colour, color, mark) in [(0, Color::White, Mark::Line), (1, Color::Black, Mark::Dashes)] {
            let points = self.of_side(color).map(|reviewed| (at(reviewed), 100.0 * reviewed.played.probability));
            likelihoods.add(color.fold_wb("White", "Black"), mark, colour, points);
        }
        Plot::stack(&[chances, likelihoods])
    }
}
