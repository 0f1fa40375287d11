//! Positions from text and from python-chess.

use degroot::{
    Error, Result, answers,
    games::{self, Game},
    shakmaty::{
        Bitboard, Board, ByColor, ByRole, CastlingMode, Color, Position as _, Role, Setup, Square, fen::Fen,
        uci::UciMove,
    },
};
use pyo3::{
    exceptions::{PyTypeError, PyValueError},
    intern,
    prelude::*,
    types::PyString,
};

use crate::work::exception;

/// A position with the moves that led to it, as it was when it was given.
#[pyclass(frozen, module = "degroot._native")]
pub struct Position(pub Given);

pub enum Given {
    Text(String),
    /// A board before and after its moves.
    Board(Box<[Setup; 2]>, CastlingMode, Vec<UciMove>),
}

fn square(number: u32) -> PyResult<Square> {
    Square::try_from(number).map_err(|_| PyValueError::new_err("a square is numbered from 0 to 63"))
}

fn setup_of(board: &Bound<'_, PyAny>) -> PyResult<Setup> {
    let python = board.py();
    let squares = |name: &Bound<'_, PyString>| board.getattr(name)?.extract().map(Bitboard);
    let roles = ByRole {
        pawn: squares(intern!(python, "pawns"))?,
        knight: squares(intern!(python, "knights"))?,
        bishop: squares(intern!(python, "bishops"))?,
        rook: squares(intern!(python, "rooks"))?,
        queen: squares(intern!(python, "queens"))?,
        king: squares(intern!(python, "kings"))?,
    };
    let [black, white] = board.getattr(intern!(python, "occupied_co"))?.extract::<[u64; 2]>()?.map(Bitboard);
    Ok(Setup {
        board: Board::try_from_bitboards(roles, ByColor { black, white })
            .map_err(|error| PyValueError::new_err(error.to_string()))?,
        turn: Color::from_white(board.getattr(intern!(python, "turn"))?.is_truthy()?),
        castling_rights: Bitboard(board.call_method0(intern!(python, "clean_castling_rights"))?.extract()?),
        ep_square: board.getattr(intern!(python, "ep_square"))?.extract::<Option<u32>>()?.map(square).transpose()?,
        halfmoves: board.getattr(intern!(python, "halfmove_clock"))?.extract()?,
        fullmoves: board
            .getattr(intern!(python, "fullmove_number"))?
            .extract::<u32>()?
            .try_into()
            .unwrap_or(std::num::NonZeroU32::MIN),
        ..Setup::empty()
    })
}

fn move_of(mv: &Bound<'_, PyAny>) -> PyResult<UciMove> {
    let python = mv.py();
    let (from, to) = (mv.getattr(intern!(python, "from_square"))?, mv.getattr(intern!(python, "to_square"))?);
    let (from, to) = (square(from.extract()?)?, square(to.extract()?)?);
    let promotion =
        mv.getattr(intern!(python, "promotion"))?.extract::<Option<u32>>()?.and_then(|role| Role::try_from(role).ok());
    Ok(if from == to { UciMove::Null } else { UciMove::Normal { from, to, promotion } })
}

impl Given {
    pub fn of(position: &Bound<'_, PyAny>) -> PyResult<Self> {
        let python = position.py();
        if let Ok(text) = position.cast::<PyString>() {
            return Ok(Self::Text(text.to_cow()?.into_owned()));
        }
        let Ok(variant) = position.getattr(intern!(python, "uci_variant")) else {
            return Err(PyTypeError::new_err("a position is a FEN, moves from the start, or a python-chess board"));
        };
        if !variant.eq("chess")? {
            return Err(PyValueError::new_err(format!("the variant {variant} is not supported")));
        }
        let moves = position
            .getattr(intern!(python, "move_stack"))?
            .try_iter()?
            .map(|mv| move_of(&mv?))
            .collect::<PyResult<Vec<_>>>()?;
        let root = if moves.is_empty() { position.clone() } else { position.call_method0(intern!(python, "root"))? };
        let mode = CastlingMode::from_chess960(position.getattr(intern!(python, "chess960"))?.is_truthy()?);
        Ok(Self::Board(Box::new([setup_of(&root)?, setup_of(position)?]), mode, moves))
    }

    pub fn given(&self) -> answers::Given<'_> {
        match self {
            Self::Text(text) => answers::Given::Text(text.clone()),
            Self::Board(..) => answers::Given::Position(Box::new(|parse| self.game(parse))),
        }
    }

    /// The game that leads to it. `parse` reads text, and judges a board that the rules do not allow.
    pub fn game(&self, parse: fn(&str) -> Result<Game>) -> Result<Game> {
        let ([setup, now], mode, moves) = match self {
            Self::Text(text) => return parse(text),
            Self::Board(setups, mode, moves) => (&**setups, mode, moves),
        };
        let mut game = match Setup::clone(setup).position(*mode) {
            Ok(start) => Game { start, ..Game::default() },
            Err(_) => parse(
                &Fen::try_from_setup(Setup::clone(setup))
                    .map_err(|_| Error::Invalid("the board cannot be written as a FEN".into()))?
                    .to_string(),
            )?,
        };
        let mut position = game.start.clone();
        for mv in moves {
            let ply = match mv.to_move(&position) {
                _ if *mv == UciMove::Null && !position.is_check() => None,
                Ok(legal) => Some(legal),
                Err(_) => Some(games::parse_move(&mv.to_string(), &position)?),
            };
            position = Game { start: position, moves: vec![ply], ..Game::default() }.end();
            game.moves.push(ply);
        }
        // A board's attributes can be set without clearing its moves, which then no longer lead to it.
        let reached = (position.board(), position.turn(), position.castles().castling_rights());
        if moves.is_empty() || reached == (&now.board, now.turn, now.castling_rights) {
            return Ok(game);
        }
        Self::Board(Box::new([now.clone(), now.clone()]), *mode, Vec::new()).game(parse)
    }
}

#[pymethods]
impl Position {
    #[new]
    fn new(position: &Bound<'_, PyAny>) -> PyResult<Self> {
        Given::of(position).map(Self)
    }

    /// Its first position and its moves, as a command reads them.
    fn text(&self) -> PyResult<String> {
        let game = self.0.game(games::parse_position).map_err(exception)?;
        Ok(format!("{} moves {}", games::fen(&game.start), game.uci()))
    }

    fn pgn(&self) -> PyResult<String> {
        Ok(self.0.game(games::parse_problem).map_err(exception)?.to_string())
    }
}
