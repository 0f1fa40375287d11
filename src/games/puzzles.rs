//! Lichess's CSV of puzzles: a name, a FEN, the moves, a rating, and further columns.

use super::{
    Game, Task,
    position::{parse_lenient, starts_with_board, with_moves},
    tsv::{fields, starts_with_uci},
};

/// Whether a line has a column with a FEN and another with moves.
pub(super) fn recognises(line: &[u8]) -> bool {
    fields(line).any(starts_with_board) && fields(line).any(starts_with_uci)
}

/// Extracts leave out columns and move others, so each is known by what it holds.
pub(super) fn parse_line(line: &[u8]) -> Result<Game, String> {
    let mut rest = Vec::from_iter(fields(line).map(|field| str::from_utf8(field).unwrap_or_default()));
    let mut take =
        |fits: &dyn Fn(&str) -> bool| rest.iter().position(|field| fits(field)).map(|place| rest.remove(place));
    let fen = take(&|field| starts_with_board(field.as_bytes()));
    let moves = take(&|field| field.contains(' ') && starts_with_uci(field.as_bytes()));
    let (fen, moves) = fen.zip(moves).ok_or("expected a puzzle's FEN and its moves")?;
    let game = parse_lenient(fen, false).and_then(|start| with_moves(start, moves.split_whitespace()));
    let mut game = Game { task: Task::Puzzle, ..game.map_err(|error| error.to_string())? };
    let columns = [
        ("GameUrl", take(&|field| field.contains("://"))),
        ("PuzzleId", take(&|field| field.len() == 5 && !field.contains(' '))),
        ("PuzzleRating", take(&|field| field.parse::<u16>().is_ok())),
        ("Themes", take(&|field| field.starts_with(char::is_lowercase))),
    ];
    columns
        .into_iter()
        .filter_map(|(name, value)| Some((name, value?)))
        .for_each(|(name, value)| game.tags.push(name, value));
    Ok(game)
}
