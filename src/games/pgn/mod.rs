//! PGN as people and programs really write it. A move is read correctly, or its game is skipped with a reason.

mod boundary;
mod builder;
mod lexer;
mod parser;
mod symbols;
mod writer;

pub(super) use boundary::last_boundary;
pub(super) use parser::{parse, parse_moves};

/// How deep variations may nest.
pub const MAX_NESTING: usize = 1000;

/// A result, however it is spelt, as the standard spells it.
pub(super) fn standard_result(text: &str) -> Option<&'static str> {
    symbols::result(&symbols::respell(text.as_bytes()))
}
