//! Reading and writing games and positions: PGN, EPD, FEN and TSV. Nothing else touches game text.
//!
//! ```
//! let games = degroot::games::parse("1. e4 e5 2. Sf3 {German for Nf3} *")?;
//! assert_eq!(games[0].uci(), "e2e4 e7e5 g1f3");
//! # Ok::<(), degroot::Error>(())
//! ```

mod blocks;
mod diagram;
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

pub(crate) use self::{
    game::{Annotation, Turn, lasting_key, pack_move, play},
    position::with_moves,
    stipulation::MAX_MATE,
    text::{excerpt, printable},
};
pub use self::{
    game::{Game, Ply},
    notation::{parse_move, san, uci},
    player::Player,
    position::{fen, parse_fen, parse_position, parse_problem},
    rating::Scale,
    reader::{Reader, Skipped, Summary, parse},
    source::Source,
    tags::Tags,
};
#[doc(hidden)]
pub use self::{
    game::{Note, Task},
    notation::numbered,
    outcome::Outcome,
    pgn::MAX_NESTING,
    position::parse_board,
    rating::MAX_RATING,
    stipulation::parse_stipulation,
    tsv::parse_batch_line,
};

/// The most text that one game, or one line of EPD or TSV, may take.
#[doc(hidden)]
pub const MAX_GAME_BYTES: usize = 16 << 20;

const NO_GAMES: &str = "no games found: expected PGN, EPD, FEN or TSV";

/// Games of the world champions (public domain), for trying things with no set-up.
///
/// ```
/// # use degroot::games::{Reader, SAMPLE};
/// assert!(Reader::new(&[SAMPLE], &()).collect()?.0.len() > 6000);
/// # Ok::<(), degroot::Error>(())
/// ```
pub const SAMPLE: Source = Source::Memory { name: "sample", bytes: include_bytes!("../../assets/sample.pgn.zst") };

/// Where in its block of text a game went wrong, and why.
#[derive(Debug)]
struct Fault {
    offset: usize,
    reason: String,
}
