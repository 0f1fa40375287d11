//! Our test format: moves from the start, TAB, the move played, TAB, the mover's rating.

use shakmaty::{Chess, Position, uci::UciMove};

use super::{
    Game, MAX_RATING, Task, excerpt,
    notation::{Dialect, Misread},
    parse_position, play,
};
use crate::Error;

/// A line's fields. A spreadsheet may have quoted them, or put semicolons or commas in place of the tabs.
pub(super) fn fields(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    let separator = memchr::memchr3(b'\t', b';', b',', line).map_or(b'\t', |first| line[first]);
    let mut start = 0;
    let ends = memchr::memchr_iter(separator, line).chain([line.len()]);
    ends.map(move |end| unquote(&line[std::mem::replace(&mut start, end + 1)..end]))
}

fn is_uci(word: &[u8]) -> bool {
    UciMove::from_ascii(&word.to_ascii_lowercase()).is_ok()
}

pub(super) fn starts_with_uci(field: &[u8]) -> bool {
    words(field).next().is_some_and(is_uci)
}

/// Whether a line is laid out as TSV, valid or not.
pub(super) fn recognises(line: &[u8]) -> bool {
    let mut fields = fields(line);
    fields.next().is_some_and(|moves| words(moves).take(1).all(is_uci))
        && fields.next().is_some_and(is_uci)
        && fields.next().is_none_or(|rating| !is_uci(rating))
}

/// Whether a line has nothing that could be a move, as a title has not.
pub(super) fn is_title(line: &[u8]) -> bool {
    !fields(line).flat_map(words).any(is_uci)
}

pub(super) fn parse_line(line: &[u8]) -> Result<Game, String> {
    let line = line.to_ascii_lowercase();
    let mut fields = fields(&line);
    let (Some(moves), Some(played)) = (fields.next(), fields.next()) else {
        return Err("expected moves, a TAB and the move played".into());
    };
    let (mut game, position) = replay(moves)?;
    game.moves.push(Dialect::English.read(played, &position).map_err(|misread| misread.describe(played, &position))?);
    game.task = Task::LastMove;
    if let Some(rating) = parse_rating(fields.next().unwrap_or_default())? {
        game.tags.push(position.turn().fold_wb("WhiteElo", "BlackElo"), &rating.to_string());
    }
    Ok(game)
}

/// Reads a line of a batch: a position as [`parse_position`] takes it, and optionally a rating after a TAB, a comma
/// or a semicolon.
///
/// # Errors
///
/// If the line is blank, or the position or the rating is not valid.
pub fn parse_batch_line(line: &str) -> crate::Result<(Game, Option<u16>)> {
    if line.trim().is_empty() {
        return Err(Error::invalid("the line is blank; \"startpos\" is the starting position"));
    }
    let is_rating = |(_, last): &(&str, &str)| {
        last.trim().trim_matches('"').chars().all(|c| c.is_ascii_digit() || c == '.' || c == '?')
    };
    let (position, rating) =
        line.split_once('\t').or(line.rsplit_once([',', ';']).filter(is_rating)).unwrap_or((line, ""));
    Ok((
        parse_position(position.trim().trim_matches('"'))?,
        parse_rating(unquote(rating.as_bytes())).map_err(Error::Invalid)?,
    ))
}

fn parse_rating(written: &[u8]) -> Result<Option<u16>, String> {
    if matches!(written, b"" | b"?" | b"-") {
        return Ok(None);
    }
    // Spreadsheets add ".0" to whole numbers.
    let rating = str::from_utf8(written).ok().and_then(|text| text.parse::<f64>().ok());
    let rating = rating.filter(|&rating| {
        rating.fract() == 0.0 && (rating == 0.0 || (100.0..=f64::from(MAX_RATING)).contains(&rating))
    });
    rating
        .map(|rating| Some(rating as u16).filter(|&rating| rating > 0))
        .ok_or_else(|| format!("unreadable rating {}", excerpt(written)))
}

/// Plays UCI moves from the start, and returns the game with its last position.
pub(super) fn replay(moves: &[u8]) -> Result<(Game, Chess), String> {
    let (mut game, mut position) = (Game::default(), Chess::new());
    game.moves.reserve(moves.len() / 5 + 2);
    for word in words(moves) {
        let ply = match word {
            [b'a'..=b'h', b'1'..=b'8', _, _, ..] | b"0000" => Dialect::English.read(word, &position),
            _ => Err(Misread::Unreadable),
        };
        let ply = ply.map_err(|misread| misread.describe(word, &position))?;
        play(&mut position, ply);
        game.moves.push(ply);
    }
    Ok((game, position))
}

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

fn unquote(field: &[u8]) -> &[u8] {
    match field.trim_ascii() {
        [b'"', inner @ .., b'"'] => inner.trim_ascii(),
        field => field,
    }
}
