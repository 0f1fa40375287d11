//! Positions as people give them: a FEN, or moves from the start.

use shakmaty::{
    Board, CastlingMode, Chess, Color, EnPassantMode, FromSetup, Position, PositionError, PositionErrorKinds as Kinds,
    Setup, fen::Fen,
};
#[cfg(feature = "cli")]
use shakmaty::{File, Rank, Square};

use super::{Game, diagram, epd, excerpt, parse_move, pgn, play, tsv};
use crate::{Error, Result};

/// A list of moves holds 270. Only some two dozen queens come near this, and a game never has more than 218.
#[cfg(feature = "cli")]
const MAX_REACH: usize = 240;

const IMPOSSIBLE: [(Kinds, &str); 9] = [
    (Kinds::EMPTY_BOARD, "the board is empty"),
    (Kinds::MISSING_KING, "a king is missing"),
    (Kinds::TOO_MANY_KINGS, "a side has two kings"),
    (Kinds::PAWNS_ON_BACKRANK, "a pawn stands on the first or last rank"),
    (Kinds::OPPOSITE_CHECK, "the side that is not to move is in check"),
    (Kinds::TOO_MUCH_MATERIAL, "a side has more pieces than promotion can give"),
    (Kinds::INVALID_CASTLING_RIGHTS, "a castling right has no king and rook in place"),
    (Kinds::INVALID_EP_SQUARE, "no pawn can have just passed the en passant square"),
    (Kinds::IMPOSSIBLE_CHECK, "no move can have given this check"),
];

/// Reads a FEN of four to six fields, standard or Chess960.
///
/// ```
/// assert!(degroot::games::parse_fen("4k3/8/8/8/8/8/8/R3K3 w Q -").is_ok());
/// ```
///
/// # Errors
///
/// If the text is not a FEN, or the position cannot arise in a game.
pub fn parse_fen(text: &str) -> Result<Chess> {
    set_up(fields(text)?, false).map_err(|error| impossible(&error))
}

/// Reads a FEN, moves from the start in SAN or UCI, or a FEN with `moves` and some after it, as a game whose [`Game::end`] is that position.
///
/// ```
/// let game = degroot::games::parse_position("1. e4 c5 g1f3")?;
/// assert_eq!(degroot::games::fen(&game.end()), "rnbqkbnr/pp1ppppp/8/2p5/4P3/5N2/PPPP1PPP/RNBQKB1R b KQkq - 1 2");
/// # Ok::<(), degroot::Error>(())
/// ```
///
/// # Errors
///
/// If the FEN is not valid, or a move is unreadable or illegal.
pub fn parse_position(text: &str) -> Result<Game> {
    let text = text.trim();
    let text = text.strip_prefix("startpos").map_or(text, |rest| rest.trim_start().trim_start_matches("moves"));
    if starts_with_board(text.as_bytes()) {
        let (fen, moves) = text.split_once(" moves").unwrap_or((text, ""));
        return pgn::parse_moves(moves, Some(parse_fen(fen)?)).map_err(Error::Invalid);
    }
    // Plain UCI is what programs send, and needs no lexer.
    tsv::replay(text.as_bytes()).map(|(game, _)| game).or_else(|_| pgn::parse_moves(text, None)).map_err(Error::Invalid)
}

/// A game of these moves, each a word in SAN or UCI.
pub(crate) fn with_moves<'a>(start: Chess, words: impl Iterator<Item = &'a str>) -> Result<Game> {
    let (mut position, mut moves) = (start.clone(), Vec::new());
    for word in words {
        let ply = if word == "0000" && !position.is_check() { None } else { Some(parse_move(word, &position)?) };
        play(&mut position, ply);
        moves.push(ply);
    }
    Ok(Game { start, moves, ..Game::default() })
}

/// As [`parse_position`], but a FEN may have a composer's extra pieces, and EPD's operations after it. A board alone
/// will do, and so will a list of pieces.
///
/// ```
/// let problem = degroot::games::parse_problem("White: Kb6 Rh1 Black: Ka8")?;
/// assert_eq!(degroot::games::fen(&problem.start), "k7/8/1K6/8/8/8/8/7R w - - 0 1");
/// # Ok::<(), degroot::Error>(())
/// ```
///
/// # Errors
///
/// If the position has no rules to go by, as when a king is missing, or a move is unreadable or illegal.
pub fn parse_problem(text: &str) -> Result<Game> {
    let (text, after_board) = (text.trim(), text.split_whitespace().nth(1));
    if diagram::is_list(text) {
        epd::parse(&diagram::list_as_epd(text)?)
    } else if !starts_with_board(text.as_bytes()) || text.contains(" moves") {
        parse_position(text)
    } else if after_board.is_none_or(|word| word.contains('#')) {
        epd::parse(&diagram::as_epd(&parse_board(text)?, text.split_once(char::is_whitespace).unzip().1.unwrap_or("")))
    } else {
        epd::parse(text)
    }
}

/// Reads any placement of pieces: the board of a FEN, whatever follows it, or moves from the start.
///
/// # Errors
///
/// If the board is malformed, or a move is unreadable or illegal.
pub fn parse_board(text: &str) -> Result<Board> {
    match text.split_whitespace().next().filter(|_| starts_with_board(text.as_bytes()) && !text.contains(" moves")) {
        Some(board) => {
            with_knights(board).parse().map_err(|error| Error::Invalid(format!("{error}: {}", excerpt(text))))
        }
        None => Ok(parse_position(text)?.end().board().clone()),
    }
}

/// A position's FEN.
///
/// ```
/// assert!(degroot::games::fen(&Default::default()).starts_with("rnbqkbnr/"));
/// ```
pub fn fen(position: &Chess) -> String {
    Fen::from_position(position, EnPassantMode::Legal).to_string()
}

/// Whether the first word is meant as a FEN's board. A drawn result has two slashes too.
pub(super) fn starts_with_board(line: &[u8]) -> bool {
    let board = line.trim_ascii_start().split(u8::is_ascii_whitespace).next().unwrap_or_default();
    memchr::memchr_iter(b'/', board).count() > 2 && board.iter().all(|&c| c == b'/' || c.is_ascii_alphanumeric())
}

/// Reads a position from a file. Composers use extra pieces, and programs leave stale castling and en passant fields.
pub(super) fn parse_lenient(text: &str, chess960: bool) -> Result<Chess> {
    let setup = fields(text)?;
    if Color::ALL.iter().any(|&color| setup.board.by_color(color).count() > 16) {
        return Err(Error::invalid("impossible position: a side has more than 16 pieces"));
    }
    tolerate(set_up(setup, chess960))
}

/// Reads a position that an interface sends, which may be any that a person can set up in Lichess's editor.
///
/// Stale castling rights look like those of Chess960, so they are dropped unless something else says that it is.
#[cfg(feature = "cli")]
pub(crate) fn parse_playable(text: &str, chess960: bool) -> Result<Chess> {
    let setup = fields(text)?;
    let board = &setup.board;
    let reach =
        |color| board.by_color(color).into_iter().map(move |from| board.attacks_from(from) & !board.by_color(color));
    if Color::ALL.into_iter().any(|color| reach(color).map(|squares| squares.count()).sum::<usize>() > MAX_REACH) {
        return Err(Error::Invalid(format!("a side has more moves than the limit of {MAX_REACH}")));
    }
    let names_files = text.split_whitespace().nth(2).is_some_and(|rights| rights.contains(|c| !"KQkq-".contains(c)));
    let is_first_position = File::ALL.into_iter().all(|file| {
        let [white, black] = [Rank::First, Rank::Eighth].map(|rank| board.role_at(Square::from_coords(file, rank)));
        white.is_some() && white == black
    });
    let position = if chess960 || names_files || is_first_position {
        set_up(setup, chess960)
    } else {
        Chess::from_setup(setup, CastlingMode::Standard)
    };
    tolerate(position)
}

/// Accepts a position that has rules to go by, even if no game can reach it.
fn tolerate(position: Result<Chess, PositionError<Chess>>) -> Result<Chess> {
    position
        .or_else(PositionError::ignore_too_much_material)
        .or_else(PositionError::ignore_invalid_castling_rights)
        .or_else(PositionError::ignore_invalid_ep_square)
        .or_else(PositionError::ignore_impossible_check)
        .map_err(|error| impossible(&error))
}

/// Problemists write a knight as S.
fn with_knights(board: &str) -> String {
    board.replace('S', "N").replace('s', "n")
}

fn fields(text: &str) -> Result<Setup> {
    let is_dash = |field: &str| field.chars().all(|c| matches!(c, '‐'..='―'));
    let mut fields =
        Vec::from_iter(text.split_whitespace().take(7).map(|field| if is_dash(field) { "-" } else { field }));
    if !(4..=6).contains(&fields.len()) {
        let needed = "board, side to move, castling, en passant, and optionally two counters";
        return Err(Error::Invalid(format!("a FEN has four to six fields ({needed}): {}", excerpt(text))));
    }
    let (turn, passed) = (fields[1].to_ascii_lowercase(), fields[3].to_ascii_lowercase());
    let board = with_knights(fields[0]);
    (fields[0], fields[1], fields[3]) = (&board, &turn, &passed);
    let fen: Fen = fields.join(" ").parse().map_err(|error| Error::Invalid(format!("{error}: {}", excerpt(text))))?;
    if fen.as_setup().pockets.is_some() || fen.as_setup().remaining_checks.is_some() {
        return Err(Error::Invalid(format!("the FEN is of an unsupported variant: {}", excerpt(text))));
    }
    Ok(fen.into_setup())
}

#[expect(clippy::result_large_err, reason = "shakmaty's error holds the position, so that it can be accepted anyway")]
fn set_up(setup: Setup, chess960: bool) -> Result<Chess, PositionError<Chess>> {
    let rights_hold = |result: &Result<Chess, PositionError<Chess>>| {
        !result.as_ref().is_err_and(|error| error.kinds().contains(Kinds::INVALID_CASTLING_RIGHTS))
    };
    let standard = Chess::from_setup(setup.clone(), CastlingMode::Standard);
    if !chess960 && rights_hold(&standard) {
        return standard;
    }
    let shuffled = Chess::from_setup(setup, CastlingMode::Chess960);
    if chess960 || rights_hold(&shuffled) { shuffled } else { standard }
}

fn impossible(error: &PositionError<Chess>) -> Error {
    let cause = IMPOSSIBLE.iter().find(|(kind, _)| error.kinds().contains(*kind));
    Error::Invalid(format!("impossible position: {}", cause.map_or("it breaks the rules", |(_, words)| words)))
}
