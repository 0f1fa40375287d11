//! Reading and writing games and positions: PGN, EPD, FEN and TSV. Nothing else touches game text.
//!
//! ```
//! let games = degroot::games::parse("1. e4 e5 2. Sf3 {German for Nf3} *")?;
//! assert_eq!(games[0].uci(), "e2e4 e7e5 g1f3");
//! # Ok::<(), degroot::Error>(())
//! ```

mod blocks;
mod clock;
mod conditions;
mod date;
mod diagram;
mod epd;
mod game;
mod lines;
mod name;
mod notation;
mod opening;
mod outcome;
mod packed;
mod packed_move;
mod pgn;
mod player;
mod position;
mod puzzles;
mod rating;
mod reader;
mod source;
mod stipulation;
mod tags;
mod text;
mod tsv;

#[cfg(feature = "cli")]
pub(crate) use self::position::{parse_playable, with_moves};
pub use self::{
    clock::{Speed, TimeControl},
    conditions::Conditions,
    game::{Game, Ply},
    notation::{parse_move, san, uci},
    player::Player,
    position::{fen, parse_fen, parse_position, parse_problem},
    rating::Scale,
    reader::{Reader, Skipped, Summary, parse},
    source::Source,
    tags::Tags,
};
pub(crate) use self::{
    clock::{parse_clock, real_clock},
    conditions::Setting,
    date::{latest_first, with_ages},
    diagram::ASSUMED_CASTLING,
    game::{Annotation, Turn, after, play, polyglot_key},
    notation::MoveNames,
    packed_move::PackedMove,
    player::Duplicates,
    rating::Site,
    stipulation::MAX_MATE,
    text::{excerpt, printable},
};
pub use self::{
    game::{Note, Task},
    notation::numbered,
    opening::OpeningName,
    outcome::Outcome,
    pgn::MAX_NESTING,
    position::parse_board,
    rating::MAX_RATING,
    stipulation::parse_stipulation,
    tsv::parse_batch_line,
};

/// The most text that one game, or one line of EPD or TSV, may take.
pub const MAX_GAME_BYTES: usize = 16 << 20;

/// The rules end every game before this.
const MAX_PLIES: usize = 20_000;
/// A name is repeated in each row of a table, and tags in each example of a review.
const MAX_NAME_BYTES: usize = 1000;
const MAX_TAG_BYTES: usize = 64 << 10;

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

/// What a parser finds, in the order of the text.
enum Found {
    Game(Game),
    Skipped(Fault),
    /// A fault that did not cost the game that follows it.
    Warning(Fault),
}

impl Found {
    /// The record that starts at `offset`. One past a limit is skipped.
    fn record(offset: usize, record: Result<Game, Fault>) -> Self {
        let excess = |game: &Game| match () {
            _ if game.moves.len() > MAX_PLIES => {
                Some(format!("the game is longer than the limit of {MAX_PLIES} plies"))
            }
            _ if game.tags.lines.len() <= MAX_NAME_BYTES => None,
            _ if game.tags.lines.len() > MAX_TAG_BYTES => {
                Some(format!("the tags are longer than the limit of {} KB", MAX_TAG_BYTES >> 10))
            }
            _ => (shakmaty::Color::ALL.iter().any(|&color| game.player(color).map_or(0, str::len) > MAX_NAME_BYTES))
                .then(|| format!("a player's name is longer than the limit of {MAX_NAME_BYTES} bytes")),
        };
        match record {
            Ok(game) => excess(&game).map_or(Self::Game(game), |reason| Self::Skipped(Fault { offset, reason })),
            Err(fault) => Self::Skipped(fault),
        }
    }
}
