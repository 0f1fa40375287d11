//! What the commands that look into a case library share.

use std::path::Path;

use anyhow::{Result, bail};
use serde_json::{Value, json};
use shakmaty::{Chess, Color, Position};

use super::Console;
use crate::{
    games::{Game, Reader, SAMPLE},
    memory::cases::{Cases, Options},
    store::{KnowledgeFile, Method},
};

/// Opens a library, or builds one from the bundled sample.
pub(super) fn open(path: Option<&Path>, console: &Console) -> Result<Cases> {
    let Some(path) = path else {
        console.warn("Searching the bundled sample of world champions' games. For others: degroot learn FILE --method cases -o OUT, then --with OUT.");
        return Ok(Cases::learn(&Reader::new(&[SAMPLE], &()), Options::default(), None)?.0);
    };
    let file = KnowledgeFile::open(path)?;
    if file.header().method != Method::Cases {
        bail!("{}: holds no games; this needs a file from `learn --method cases`", path.display());
    }
    Ok(Cases::load(&file)?)
}

/// A game's tags and one of its positions, as JSON.
pub(super) fn describe(game: &Game, number: usize, ply: usize, position: &Chess) -> Value {
    json!({
        "fen": crate::games::fen(position),
        "white": game.player(Color::White).unwrap_or("?"),
        "black": game.player(Color::Black).unwrap_or("?"),
        "white_elo": game.rating(Color::White, None),
        "black_elo": game.rating(Color::Black, None),
        "event": game.tags.get("Event"),
        "date": game.tags.get("Date"),
        "result": game.outcome(),
        "game": number,
        "ply": ply,
        "move_number": position.fullmoves(),
    })
}

/// A game as PGN, with a comment after so many plies.
pub(super) fn marked_pgn(mut game: Game, ply: usize, comment: String) -> String {
    game.comment(ply, comment);
    format!("{game}\n")
}
