//! PGN as people and programs really write it. A move is read correctly, or its game is skipped with a reason.
//! A fault in an annotation costs only a warning, unless moves of the game may be lost in it.

mod boundary;
mod builder;
mod header;
mod lexer;
mod movetext;
mod parser;
mod symbols;
mod writer;

pub(super) use boundary::{is_tag_line, last_boundary};
pub(super) use parser::{parse, parse_moves};

/// How deep variations may nest.
pub const MAX_NESTING: usize = 1000;

/// A result, however it is spelt, as the standard spells it.
pub(super) fn standard_result(text: &str) -> Option<&'static str> {
    symbols::result(text.as_bytes()).or_else(|| symbols::result(&symbols::respell(text.as_bytes())))
}
