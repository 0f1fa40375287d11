//! The words of movetext that are not plain moves: results, glyphs and typographic characters.

/// Evaluation signs and their numbers in the PGN standard, longest first where one ends with another.
const GLYPHS: [(&str, u8); 27] = [
    ("!!", 3),
    ("??", 4),
    ("!?", 5),
    ("?!", 6),
    ("!", 1),
    ("?", 2),
    ("□", 7),
    ("+/=", 14),
    ("+=", 14),
    ("⩲", 14),
    ("=/+", 15),
    ("=+", 15),
    ("⩱", 15),
    ("=", 10),
    ("∞", 13),
    ("~", 13),
    ("+/-", 16),
    ("±", 16),
    ("-/+", 17),
    ("∓", 17),
    ("+--", 20),
    ("--+", 21),
    ("+-", 18),
    ("-+", 19),
    ("⨀", 22),
    ("TN", 146),
    ("N", 146),
];

pub(super) fn glyph(word: &[u8]) -> Option<u8> {
    GLYPHS.iter().find(|(sign, _)| sign.as_bytes() == word).map(|&(_, nag)| nag)
}

/// A move with an evaluation sign written onto it, apart.
pub(super) fn split_glyph(word: &[u8]) -> Option<(&[u8], u8)> {
    GLYPHS.iter().find_map(|&(sign, nag)| Some((word.strip_suffix(sign.as_bytes())?, nag)))
}

/// A result as the standard spells it.
pub(super) fn result(word: &[u8]) -> Option<&'static str> {
    match word {
        b"1-0" | b"1:0" | b"+:-" => Some("1-0"),
        b"0-1" | b"0:1" | b"-:+" => Some("0-1"),
        b"1/2-1/2" | b"1/2:1/2" | b"1/2" | b"0.5-0.5" | b"=-=" => Some("1/2-1/2"),
        // The standard has no way to write a forfeit by one side or both. `0-0` is one only where it is not castling.
        b"*" | b"0:0" | b"-:-" | b"1/2-0" | b"0-1/2" => Some("*"),
        _ => None,
    }
}

/// Words that repeat what the moves say.
pub(super) fn is_redundant(word: &[u8]) -> bool {
    matches!(word, b"" | b"e.p" | b"ep" | b"e.p.+" | b"ep+" | b"e.p.#" | b"+" | b"++" | b"#" | b"mate" | b"ch")
}

/// The first character of some UTF-8, and its length.
pub(super) fn first_char(bytes: &[u8]) -> (char, usize) {
    let valid = bytes[..bytes.len().min(4)].utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next());
    valid.map_or((char::REPLACEMENT_CHARACTER, 1), |found| (found, found.len_utf8()))
}

pub(super) fn is_gap(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{feff}' | '\u{200b}' | '…')
}

/// A word with figurines, long dashes and the like respelt in ASCII.
pub(super) fn respell(mut word: &[u8]) -> Vec<u8> {
    let mut plain = String::new();
    while !word.is_empty() {
        let (character, length) = first_char(word);
        word = &word[length..];
        match character {
            '♔' | '♚' => plain.push('K'),
            '♕' | '♛' => plain.push('Q'),
            '♖' | '♜' => plain.push('R'),
            '♗' | '♝' => plain.push('B'),
            '♘' | '♞' => plain.push('N'),
            '♙' | '♟' | '\u{fe0e}' | '\u{fe0f}' => {}
            '‐'..='―' | '−' => plain.push('-'),
            '½' => plain.push_str("1/2"),
            '×' => plain.push('x'),
            '†' => plain.push('+'),
            '‡' => plain.push('#'),
            other => plain.push(other),
        }
    }
    plain.into_bytes()
}
