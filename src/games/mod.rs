//! Reading and writing games and positions: PGN, EPD, FEN and TSV. Nothing else touches game text.
//!
//! ```
//! let games = degroot::games::parse("1. e4 e5 2. Sf3 {German for Nf3} *")?;
//! assert_eq!(games[0].uci(), "e2e4 e7e5 g1f3");
//! # Ok::<(), degroot::Error>(())
//! ```

mod blocks;
mod epd;
mod game;
mod lines;
mod notation;
mod outcome;
mod packed;
mod pgn;
mod player;
mod position;
mod rating;
mod reader;
mod source;
mod stipulation;
mod tags;
mod text;
mod tsv;

pub use game::{Annotation, Game, Note, Ply, Task, Turn};
pub(crate) use game::{pack_move, play};
pub use notation::{numbered, parse_move, san, uci};
pub use outcome::Outcome;
pub use pgn::MAX_NESTING;
pub use player::Player;
pub use position::{fen, parse_board, parse_fen, parse_position, parse_problem};
pub use rating::{MAX_RATING, Scale};
pub use reader::{Reader, Skipped, Summary, parse};
pub use source::Source;
pub use stipulation::{MAX_MATE, parse_stipulation};
pub use tags::Tags;
pub(crate) use text::{excerpt, printable};
pub use tsv::parse_batch_line;

/// The most text that one game, or one line of EPD or TSV, may take.
pub const MAX_GAME_BYTES: usize = 16 << 20;

const NO_GAMES: &str = "no games found: expected PGN, EPD, FEN or TSV";

/// Games of the world champions (public domain), for trying things with no set-up.
pub const SAMPLE: Source = Source::Memory { name: "sample", bytes: include_bytes!("../../assets/sample.pgn.zst") };

/// Where in its block of text a game went wrong, and why.
#[derive(Debug)]
struct Fault {
    offset: usize,
    reason: String,
}
