//! A position a line: EPD with its operations, or a plain FEN.

use shakmaty::{Chess, Move, Position};

use super::{Game, Task, parse_move, position::parse_lenient, text::decode};
use crate::Result;

/// Whether a line has too few slashes for even a garbled board.
pub(super) fn is_title(line: &[u8]) -> bool {
    memchr::memchr_iter(b'/', line).count() < 5
}

pub(super) fn parse_line(line: &[u8]) -> Result<Game, String> {
    parse(&decode(line)).map_err(|error| error.to_string())
}

pub(super) fn parse(line: &str) -> Result<Game> {
    let (fen, operations) = split_fen(line);
    let mut game = Game { start: parse_lenient(fen, false)?, ..Game::default() };
    let mut quoted = false;
    let ends_operation = |c: char| {
        quoted ^= c == '"';
        c == ';' && !quoted
    };
    for operation in operations.split(ends_operation).map(str::trim) {
        let (opcode, operands) = operation.split_once(char::is_whitespace).unwrap_or((operation, ""));
        // Problemists write a stipulation, such as "h#2", with no opcode.
        if opcode.contains(['#', '=']) && opcode.ends_with(|c: char| c.is_ascii_digit()) {
            game.tags.push("stip", opcode);
        } else if opcode.starts_with(|c: char| c.is_ascii_alphabetic()) {
            game.tags.push(opcode, operands.trim().trim_matches('"'));
        }
    }
    let mut best = moves(game.tags.get("bm"), &game.start)?;
    let avoided = moves(game.tags.get("am"), &game.start)?;
    if best.is_empty() && !avoided.is_empty() {
        best.extend(game.start.legal_moves().into_iter().filter(|legal| !avoided.contains(legal)));
    }
    game.task = Task::Best(best);
    Ok(game)
}

/// Splits off four fields, and the two counters if they are there.
fn split_fen(line: &str) -> (&str, &str) {
    let mut rest = line;
    for field in 0..6 {
        let start = rest.trim_start();
        let (word, after) = start.split_at(start.find(|c: char| c.is_whitespace() || c == ';').unwrap_or(start.len()));
        if field >= 4 && word.parse::<u32>().is_err() {
            break;
        }
        rest = after;
    }
    line.split_at(line.len() - rest.len())
}

fn moves(operands: Option<&str>, position: &Chess) -> Result<Vec<Move>> {
    // Collections of mates write "bm #3" for the length of the mate.
    let words = operands
        .unwrap_or_default()
        .split([' ', '\t', ','])
        .filter(|word| !word.is_empty() && !word.trim_end_matches('#').contains('#'));
    words.map(|word| parse_move(word, position)).collect()
}
