//! What a board needs to know of a position or a game, so that it needs no rules of its own.

use serde_json::{Value as Json, json};
use shakmaty::{Chess, Color, Move, Position};

use super::similar::names;
use crate::{
    advisor::{Advisor, Question},
    games::{Game, Note, Outcome, Ply, fen, numbered, play, san, uci},
    render::Diagram,
    search::{Line, Repetitions, Value, ending},
};

/// How many moves a chart of ratings follows.
const CHARTED: usize = 4;

fn ply_json(position: &Chess, ply: Ply) -> Json {
    let ((uci, san), mut after) = (names(position, ply), position.clone());
    play(&mut after, ply);
    let (from, to) =
        ply.and_then(|mv| Diagram::arrow_of(position, mv)).map(|(from, to)| (from.to_string(), to.to_string())).unzip();
    json!({ "uci": uci, "san": san, "from": from, "to": to, "fen": fen(&after) })
}

/// The end of a game: its FEN, its legal moves each with the FEN after it, and why the game is over, if it is.
pub fn position(game: &Game) -> Json {
    let position = game.end();
    let over = ending(&position, Repetitions::of(game).of_last());
    let winner = position.is_checkmate().then(|| position.turn().fold_wb(Outcome::Black, Outcome::White));
    json!({
        "fen": fen(&position),
        "check": position.is_check(),
        "ending": over,
        "result": winner.or(over.map(|_| Outcome::Draw)).unwrap_or(Outcome::Unknown),
        "moves": position.legal_moves().into_iter().map(|mv| ply_json(&position, Some(mv))).collect::<Json>(),
    })
}

/// A game with its variations, as a flat list of moves. Each names the one that it follows by its place in the list.
pub fn game_tree(game: &Game) -> Json {
    /// Where a line stands: the last move's place and the position after it, and the same before that move.
    type Tip = [(Option<usize>, Chess); 2];
    let (mut moves, mut outer, mut opening) = (Vec::<Json>::new(), Vec::<Tip>::new(), Vec::new());
    let mut tip: Tip = [(None, game.start.clone()), (None, game.start.clone())];
    let mut notes = game.annotations.iter().peekable();
    for index in 0..=game.moves.len() {
        let own = std::iter::from_fn(|| notes.next_if(|own| own.after <= index)).map(|own| own.note.clone());
        for note in own.chain(game.moves.get(index).copied().map(Note::Move)) {
            match (note, tip[0].0) {
                (Note::Move(ply), parent) => {
                    let (mut json, mut after) = (ply_json(&tip[0].1, ply), tip[0].1.clone());
                    play(&mut after, ply);
                    (json["parent"], json["comments"]) = (json!(parent), json!([]));
                    tip = [(Some(moves.len()), after), tip[0].clone()];
                    moves.push(json);
                }
                (Note::Open, _) => {
                    outer.push(tip.clone());
                    tip[0] = tip[1].clone();
                }
                (Note::Close, _) => tip = outer.pop().unwrap_or(tip),
                (Note::Comment(text), None) => opening.push(text),
                (Note::Comment(text), Some(place)) => {
                    moves[place]["comments"].as_array_mut().into_iter().for_each(|all| all.push(text.as_str().into()))
                }
                (Note::Nag(glyph), place) => {
                    let sign = ["!", "?", "!!", "??", "!?", "?!"].get(usize::from(glyph).wrapping_sub(1));
                    place.zip(sign).into_iter().for_each(|(place, &sign)| moves[place]["glyph"] = sign.into());
                }
            }
        }
    }
    json!({ "title": game.title(), "result": game.outcome(), "fen": fen(&game.start), "comments": opening, "moves": moves, "pgn": game.to_string() })
}

/// A value for `side`, from White's point of view.
pub(super) fn value_json(value: Value, side: Color) -> Json {
    let value = side.fold_wb(value, -value);
    let text = if value.mate() == Some(0) { "#".into() } else { value.to_string() };
    json!({ "text": text, "mate": value.mate(), "winning_chance": (10.0 * value.winning_chance()).round() / 10.0 })
}

/// What a search found in a position.
pub fn verdict(position: &Chess, line: &Line) -> Json {
    json!({
        "fen": fen(position),
        "value": value_json(line.value, position.turn()),
        "depth": line.depth,
        "line": Vec::from_iter(line.moves.iter().map(|&mv| uci(position, mv))),
        "text": numbered(position, line.moves.iter().copied().map(Some)),
    })
}

/// How the likeliest moves at the end of a game change with the mover's rating, from 1000 to 2800.
pub fn ratings(advisor: &dyn Advisor, game: &Game) -> Json {
    let (position, ratings) = (game.end(), Vec::from_iter((1000..=2800).step_by(100)));
    let ranked = Vec::from_iter(ratings.iter().map(|&rating| {
        advisor.ranked(Question { position: &position, recent: &game.moves, rating: Some(rating) }).unwrap()
    }));
    let curve = |mv: Move| {
        Vec::from_iter(ranked.iter().flatten().filter(|found| found.step == mv).map(|found| found.probability))
    };
    let mut curves = Vec::from_iter(position.legal_moves().into_iter().map(|mv| (mv, curve(mv))));
    let peak = |curve: &[f64]| curve.iter().copied().fold(0.0, f64::max);
    curves.sort_by(|a, b| peak(&b.1).total_cmp(&peak(&a.1)));
    let describe = |(mv, curve): &(Move, Vec<f64>)| json!({ "uci": uci(&position, *mv), "san": san(&position, *mv), "probabilities": curve });
    json!({ "fen": fen(&position), "ratings": ratings, "moves": curves.iter().take(CHARTED).map(describe).collect::<Json>() })
}
