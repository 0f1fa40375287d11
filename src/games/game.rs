use shakmaty::{ByColor, Chess, Color, FromSetup, Move, Position, PositionError, uci::UciMove};

use super::{Conditions, Player, Scale, Tags};

/// One side's move. `None` is a null move.
///
/// ```
/// assert_eq!(degroot::games::parse_position("e4 --")?.moves[1], None);
/// # Ok::<(), degroot::Error>(())
/// ```
pub type Ply = Option<Move>;

/// A game, or a position with what is known about it. Every move is legal.
///
/// ```
/// let game = degroot::games::parse("1. e4 {Best by test} e5 1-0")?.remove(0);
/// assert_eq!(game.uci(), "e2e4 e7e5");
/// assert!(game.to_string().contains("{ Best by test }"));
/// # Ok::<(), degroot::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Game {
    /// PGN's tags, or EPD's operations.
    pub tags: Tags,
    /// The position before the first move.
    pub start: Chess,
    /// The main line.
    pub moves: Vec<Ply>,
    /// Comments, glyphs and variations, in the order they were written.
    pub annotations: Vec<Annotation>,
    /// Which moves are there to be predicted.
    pub task: Task,
}

/// A note, and where in the main line it stands.
#[derive(Clone, Debug, PartialEq)]
pub struct Annotation {
    /// How many plies of the main line come before it.
    pub after: usize,
    /// The note itself.
    pub note: Note,
}

/// A piece of annotation. Variations are kept flat, so that no depth of nesting needs recursion.
#[derive(Clone, Debug, PartialEq)]
pub enum Note {
    /// A comment, with any clock or evaluation commands in it.
    Comment(String),
    /// A numeric annotation glyph.
    Nag(u8),
    /// A variation starts, in place of the move before it.
    Open,
    /// A move of the open variation.
    Move(Ply),
    /// The open variation ends.
    Close,
}

/// Which of a record's moves are there to be predicted.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Task {
    /// All of them, as in PGN.
    #[default]
    EveryMove,
    /// Only the last: the others lead up to it, as in TSV.
    LastMove,
    /// Every second move: the first is the opponent's, and sets a puzzle.
    Puzzle,
    /// Any of these in the start position, as EPD's `bm` and `am` say. None for a bare FEN.
    Best(Vec<Move>),
}

/// A moment at which somebody chose a move.
#[derive(Clone, Copy, Debug)]
pub struct Turn<'a> {
    /// The position before the move.
    pub position: &'a Chess,
    /// The moves that led here, oldest first.
    pub recent: &'a [Ply],
    /// The move played, or each of a test position's best moves. Never empty.
    pub played: &'a [Move],
    /// The mover's rating on FIDE's scale before March 2024.
    pub rating: Option<u16>,
    /// The kind of play, the opponent and the clocks.
    pub conditions: Conditions,
    /// The seconds that the move took.
    pub seconds: Option<f32>,
}

impl Turn<'_> {
    /// How many plies were played before this turn, by the position's move number.
    pub fn ply(&self) -> u32 {
        (self.position.fullmoves().get() - 1).saturating_mul(2).saturating_add(self.position.turn().fold_wb(0, 1))
    }
}

impl Game {
    /// A line of play from a position.
    pub(crate) fn of_line(start: &Chess, line: &[Move]) -> Self {
        Self { start: start.clone(), moves: line.iter().copied().map(Some).collect(), ..Self::default() }
    }

    /// The position after the main line.
    pub fn end(&self) -> Chess {
        let mut position = self.start.clone();
        self.moves.iter().for_each(|&ply| play(&mut position, ply));
        position
    }

    /// The first `plies` of the main line, with nothing else of the record.
    pub(crate) fn first(&self, plies: usize) -> Self {
        Self { start: self.start.clone(), moves: self.moves[..plies].to_vec(), ..Self::default() }
    }

    /// Adds a comment after so many plies of the main line, before any other note there.
    pub fn comment(&mut self, after: usize, text: String) {
        let place = self.annotations.partition_point(|annotation| annotation.after < after);
        self.annotations.insert(place, Annotation { after, note: Note::Comment(text) });
    }

    /// The main line in UCI notation.
    pub fn uci(&self) -> String {
        let mode = self.start.castles().mode();
        let mut line = String::with_capacity(self.moves.len() * 5);
        for ply in &self.moves {
            ply.map_or(UciMove::Null, |played| played.to_uci(mode)).append_to_string(&mut line);
            line.push(' ');
        }
        line.pop();
        line
    }

    /// A player's name.
    pub fn player(&self, color: Color) -> Option<&str> {
        self.tags.get(color.fold_wb("White", "Black"))
    }

    /// Whose moves count: the player's if one is named, and else every person's, which leaves out programs.
    pub(crate) fn movers(&self, player: Option<&Player>) -> ByColor<bool> {
        if let Some(player) = player {
            return ByColor::new_with(|color| player.plays(self, color));
        }
        let mut is_person = ByColor { white: true, black: true };
        for (name, value) in self.tags.iter() {
            let Some((side, detail)) = name.split_at_checked(5) else { continue };
            let is =
                |tag: &str, mark: &str| detail.eq_ignore_ascii_case(tag) && value.trim().eq_ignore_ascii_case(mark);
            // As Lichess, the PGN standard and FICS mark a program.
            if (is("Title", "BOT")
                || is("Type", "program")
                || is("IsComp", "Yes")
                || value.starts_with("lichess AI level"))
                && let Ok(color) = side.to_ascii_lowercase().parse::<Color>()
            {
                is_person[color] = false;
            }
        }
        is_person
    }

    /// Visits each turn that is there to be predicted, with ratings read as [`Game::rating`] does.
    pub fn for_each_turn(&self, scale: Option<Scale>, mut visit: impl FnMut(Turn<'_>)) {
        let setting = self.setting(scale);
        let mut visit = |position: &Chess, recent: &[Ply], played: &[Move]| {
            if !played.is_empty() {
                let (ply, mover) = (recent.len(), position.turn());
                let (rating, conditions, seconds) =
                    (setting.ratings[mover], setting.at(ply, mover), setting.spent(ply));
                visit(Turn { position, recent, played, rating, conditions, seconds });
            }
        };
        let (first, every) = match &self.task {
            Task::EveryMove => (0, 1),
            Task::LastMove => (self.moves.len().saturating_sub(1), 1),
            Task::Puzzle => (1, 2),
            Task::Best(best) => return visit(&self.start, &[], best),
        };
        let mut position = self.start.clone();
        for (index, ply) in self.moves.iter().enumerate() {
            if index >= first && (index - first) % every == 0 {
                visit(&position, &self.moves[..index], ply.as_slice());
            }
            play(&mut position, *ply);
        }
    }
}

/// The key of Polyglot's opening books, which no later release can change.
#[inline(always)]
pub(crate) fn polyglot_key(position: &Chess) -> u64 {
    position.zobrist_hash::<shakmaty::zobrist::Zobrist64>(shakmaty::EnPassantMode::Legal).0
}

/// Plays a legal move, or passes when not in check.
#[inline]
pub(crate) fn play(position: &mut Chess, ply: Ply) {
    match ply {
        Some(played) => position.play_unchecked(played),
        None => pass(position),
    }
}

/// The position after a legal move.
#[inline]
pub(crate) fn after(position: &Chess, mv: Move) -> Chess {
    let mut after = position.clone();
    after.play_unchecked(mv);
    after
}

fn pass(position: &mut Chess) {
    let mut setup = position.to_setup(shakmaty::EnPassantMode::Legal);
    setup.fullmoves = setup.fullmoves.saturating_add(setup.turn.fold_wb(0, 1));
    setup.swap_turn();
    if let Ok(passed) =
        Chess::from_setup(setup, position.castles().mode()).or_else(PositionError::ignore_too_much_material)
    {
        *position = passed;
    }
}
