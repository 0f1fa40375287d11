//! A position a line: EPD with its operations, or a plain FEN.

use shakmaty::{Chess, Move, Position};

use super::{Game, Task, diagram, parse_board, parse_move, position::parse_lenient};
use crate::Result;

/// Whether a line has too few slashes for even a garbled board.
pub(super) fn is_title(line: &[u8]) -> bool {
    memchr::memchr_iter(b'/', line).count() < 5
}

pub(super) fn parse_line(line: &[u8]) -> Result<Game, String> {
    parse(&String::from_utf8_lossy(line)).map_err(|error| error.to_string())
}

/// The opcodes whose operands are moves or a number. Where a semicolon is missing, another opcode ends them.
const WITHOUT_TEXT: [&str; 12] = ["bm", "am", "dm", "pv", "pm", "sm", "ce", "acd", "acn", "acs", "hmvc", "fmvn"];

pub(super) fn parse(line: &str) -> Result<Game> {
    let (fen, operations) = split_fen(line)?;
    let mut game = Game { start: parse_lenient(&fen, false)?, ..Game::default() };
    let (mut words, mut open) = (words(operations).peekable(), None::<(&str, Vec<&str>)>);
    while let Some(word) = words.next() {
        let is_bare = |opcode: &str| WITHOUT_TEXT.iter().any(|known| known.eq_ignore_ascii_case(opcode));
        let is_opcode = is_bare(word) || word == "id" || words.peek().is_some_and(|next| next.starts_with('"'));
        if word == ";" || is_opcode && open.as_ref().is_some_and(|(opcode, _)| is_bare(opcode)) {
            open.take().inspect(|(opcode, operands)| game.tags.push(opcode, operands.join(" ").trim_matches('"')));
        }
        match &mut open {
            Some((_, operands)) => operands.push(word),
            // Problemists write a stipulation, such as "h#2", with no opcode.
            None if word.contains(['#', '=']) && word.ends_with(|c: char| c.is_ascii_digit()) => {
                game.tags.push("stip", word);
            }
            None if word.starts_with(|c: char| c.is_ascii_alphabetic()) => {
                open = Some((word.trim_end_matches([':', '=']), Vec::new()));
            }
            None => {}
        }
    }
    open.inspect(|(opcode, operands)| game.tags.push(opcode, operands.join(" ").trim_matches('"')));
    let mut best = moves(game.tags.get("bm"), &game.start)?;
    let avoided = moves(game.tags.get("am"), &game.start)?;
    if best.is_empty() && !avoided.is_empty() {
        best.extend(game.start.legal_moves().into_iter().filter(|legal| !avoided.contains(legal)));
    }
    game.task = Task::Best(best);
    Ok(game)
}

/// Words, quoted strings and semicolons.
fn words(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        text = text.trim_start_matches(|c: char| c.is_whitespace() || c == ',');
        let end = match text.as_bytes().first()? {
            b';' => Some(1),
            b'"' => text[1..].find('"').map(|quote| quote + 2),
            _ => text.find(|c: char| c.is_whitespace() || matches!(c, ';' | ',' | '"')),
        };
        let word;
        (word, text) = text.split_at(end.unwrap_or(text.len()));
        Some(word)
    })
}

/// Splits off the FEN, whose fields after the side to move are known by their shapes, since files leave some out.
fn split_fen(mut line: &str) -> Result<(String, &str)> {
    let mut take = |fits: &dyn Fn(&str) -> bool| {
        let start = line.trim_start();
        let (word, rest) = start.split_at(start.find(|c: char| c.is_whitespace() || c == ';').unwrap_or(start.len()));
        (!word.is_empty() && fits(word)).then(|| (word, line = rest).0)
    };
    let is_dash = |word: &str| word.chars().all(|c| matches!(c, '-' | '‐'..='―'));
    let (board, turn) = (take(&|_| true).unwrap_or_default(), take(&|_| true).unwrap_or_default());
    let castling = take(&|word| {
        is_dash(word)
            || word != "ce" && word != "acd" && word.chars().all(|c| "kqabcdefgh-".contains(c.to_ascii_lowercase()))
    });
    let passed = take(&|word| is_dash(word) || word.to_ascii_lowercase().parse::<shakmaty::Square>().is_ok());
    while take(&is_dash).is_some() {}
    let counters = [(); 2].map(|()| take(&|word| word.parse::<u32>().is_ok()).unwrap_or_default()).join(" ");
    if castling.is_none() && !diagram::possible_castling(&parse_board(board)?).is_empty() {
        return Err(crate::Error::invalid("the FEN does not say who may castle"));
    }
    let [castling, passed] = [castling, passed].map(|field| field.filter(|word| !is_dash(word)).unwrap_or("-"));
    Ok((format!("{board} {turn} {castling} {passed} {counters}"), line))
}

fn moves(operands: Option<&str>, position: &Chess) -> Result<Vec<Move>> {
    // Collections of mates write "bm #3" for the length of the mate. Move numbers and signs may stand apart.
    let words = operands
        .unwrap_or_default()
        .split_whitespace()
        .filter(|word| !word.trim_end_matches('#').contains('#') && *word != "e.p.");
    let words = words.map(|word| if word.contains("e.p") { word } else { word.rsplit('.').next().unwrap_or(word) });
    words.filter(|word| word.contains(char::is_alphanumeric)).map(|word| parse_move(word, position)).collect()
}
