//! Our test format: moves from the start, TAB, the move played, TAB, the mover's rating.

use shakmaty::{Chess, Position};

use super::{Game, Task, excerpt, notation::Dialect, play};

/// Whether a line is laid out as TSV, valid or not.
pub(super) fn recognises(line: &[u8]) -> bool {
    let mut fields = line.split(|&byte| byte == b'\t').map(unquote);
    let is_uci = |word: &[u8]| shakmaty::uci::UciMove::from_ascii(&word.to_ascii_lowercase()).is_ok();
    fields.next().is_some_and(|moves| words(moves).take(1).all(is_uci))
        && fields.next().is_some_and(is_uci)
        && fields.next().is_none_or(|rating| !is_uci(rating))
}

pub(super) fn parse_line(line: &[u8]) -> Result<Game, String> {
    let line = line.to_ascii_lowercase();
    let mut fields = line.split(|&byte| byte == b'\t').map(unquote);
    let (Some(moves), Some(played)) = (fields.next(), fields.next()) else {
        return Err("expected moves, a TAB and the move played".into());
    };
    let (mut game, position) = replay(moves)?;
    game.moves.push(Dialect::English.read(played, &position).map_err(|misread| misread.describe(played, &position))?);
    game.task = Task::LastMove;
    if let Some(written) = fields.next().filter(|rating| !matches!(*rating, b"" | b"?" | b"-")) {
        // Spreadsheets add ".0" to whole numbers.
        let rating = str::from_utf8(written).ok().and_then(|text| text.parse::<f32>().ok());
        let rating = rating.filter(|rating| rating.fract() == 0.0 && (0.0..=4000.0).contains(rating));
        let rating = rating.ok_or_else(|| format!("unreadable rating {}", excerpt(written)))?;
        game.tags.push(position.turn().fold_wb("WhiteElo", "BlackElo"), &(rating as u16).to_string());
    }
    Ok(game)
}

/// Plays UCI moves from the start, and returns the game with its last position.
pub(super) fn replay(moves: &[u8]) -> Result<(Game, Chess), String> {
    let (mut game, mut position) = (Game::default(), Chess::new());
    game.moves.reserve(moves.len() / 5 + 2);
    for word in words(moves) {
        let ply = match word {
            [b'a'..=b'h', b'1'..=b'8', _, _, ..] | b"0000" => Dialect::English.read(word, &position),
            _ => Err(super::notation::Misread::Unreadable),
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
