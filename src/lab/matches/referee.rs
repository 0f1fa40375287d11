//! One game: the clock, the rules, and its record.

use std::fmt;

use web_time::Instant;

use shakmaty::{Chess, Color, KnownOutcome, Position};

use super::first_colour;
use crate::{
    games::{Annotation, Game, Note},
    search::{Clock, Limits, Repetitions, Searcher, ending},
};

/// An adjudicated win needs both players to see this many centipawns for this many plies.
const WON: (i32, usize) = (700, 6);
/// An adjudicated draw needs both to see at most this many for this many plies, after [`DRAW_FROM`] moves.
const DRAWN: (i32, usize) = (10, 12);
const DRAW_FROM: u32 = 40;

/// How games are played.
#[derive(Clone, Debug, Default)]
pub struct Rules {
    /// What limits each move. A clock in it is the clock at the start.
    pub limits: Limits,
    /// Whether a game ends once both players agree on its result.
    pub adjudicate: bool,
}

/// Why a game ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    /// By the rules of chess, in these words.
    Rule(&'static str),
    /// Both players agreed on the result.
    Adjudication,
    /// A player's time ran out.
    Time,
    /// A player died, hung or named an illegal move.
    Failure(String),
}

impl fmt::Display for Ending {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Rule(words) => words,
            Self::Adjudication => "adjudication",
            Self::Time => "time forfeit",
            Self::Failure(words) => words,
        })
    }
}

/// A finished game.
#[derive(Clone, Debug)]
pub struct Played {
    /// Its record, with each move's value, depth and time as a comment.
    pub game: Game,
    /// Its place in the match, from 0.
    pub number: usize,
    /// The first entrant's score: 0, a half or 1.
    pub score: f64,
    /// Why it ended.
    pub ending: Ending,
    /// The entrant that lost, or whose time ran out in a game that could not be lost.
    pub(super) loser: Option<usize>,
}

impl Rules {
    pub(super) fn play(
        &self,
        opening: &Game,
        players: [&mut dyn Searcher; 2],
        names: [String; 2],
        number: usize,
    ) -> Played {
        let mut game = opening.first(opening.moves.len());
        let seat = |color: Color| usize::from(color != first_colour(number));
        let (winner, ending) = self.referee(&mut game, players, seat);
        let result = KnownOutcome::from_winner(winner);
        // The values of Termination are those that the PGN standard lists.
        let termination = match ending {
            Ending::Rule(_) => "normal",
            Ending::Adjudication => "adjudication",
            Ending::Time => "time forfeit",
            Ending::Failure(_) => "rules infraction",
        };
        let seconds =
            |clock: Clock| format!("{}+{}", clock.left.white.as_secs_f64(), clock.increment.white.as_secs_f64());
        for (name, value) in [
            ("Event", "Engine match"),
            ("Site", "?"),
            ("Date", "????.??.??"),
            ("Round", &(number + 1).to_string()),
            ("White", &names[seat(Color::White)]),
            ("Black", &names[seat(Color::Black)]),
            ("Result", result.as_str()),
            ("TimeControl", &self.limits.clock.map_or("-".into(), seconds)),
            ("Termination", termination),
        ] {
            game.tags.push(name, value);
        }
        game.annotations.push(Annotation { after: game.moves.len(), note: Note::Comment(ending.to_string()) });
        let loser = winner.map(|color| !color).or((ending == Ending::Time).then(|| game.end().turn())).map(seat);
        Played { number, game, loser, score: winner.map_or(0.5, |color| f64::from(seat(color) == 0)), ending }
    }

    fn referee(
        &self,
        game: &mut Game,
        players: [&mut dyn Searcher; 2],
        seat: impl Fn(Color) -> usize,
    ) -> (Option<Color>, Ending) {
        for color in Color::ALL {
            if let Err(error) = players[seat(color)].new_game() {
                return (Some(!color), Ending::Failure(error.to_string()));
            }
        }
        let (mut position, mut seen, mut limits) = (game.end(), Repetitions::of(game), self.limits.clone());
        let (mut repeats, mut values) = (1, Vec::new());
        loop {
            let mover = position.turn();
            if limits.signals.is_stopped() {
                return (None, Ending::Adjudication);
            }
            if let Some(words) = ending(&position, repeats) {
                return (position.is_checkmate().then_some(!mover), Ending::Rule(words));
            }
            if let Some(winner) = agreed(&values, &position).filter(|_| self.adjudicate) {
                return (winner, Ending::Adjudication);
            }
            let began = Instant::now();
            let (answer, took) = (players[seat(mover)].search(game, &limits, &mut |_| ()), began.elapsed());
            let line = match answer {
                Ok(line) => line,
                Err(error) => return (Some(!mover), Ending::Failure(error.to_string())),
            };
            if let Some(clock) = &mut limits.clock {
                let Some(left) = clock.left[mover].checked_sub(took) else {
                    return (Some(!mover).filter(|&winner| !position.has_insufficient_material(winner)), Ending::Time);
                };
                clock.left[mover] = left + clock.increment[mover];
            }
            let Some(&mv) = line.moves.first().filter(|&&mv| position.is_legal(mv)) else {
                return (Some(!mover), Ending::Failure("no legal move was named".into()));
            };
            position.play_unchecked(mv);
            game.moves.push(Some(mv));
            let note = Note::Comment(format!("{}/{} {:.3}s", line.value, line.depth, took.as_secs_f64()));
            game.annotations.push(Annotation { after: game.moves.len(), note });
            values.push((line.depth > 0).then(|| mover.fold_wb(1, -1) * line.value.centipawns()));
            repeats = seen.visit(&position);
        }
    }
}

/// The winner, or none for a draw, if the latest values for White agree on it.
fn agreed(values: &[Option<i32>], position: &Chess) -> Option<Option<Color>> {
    let all = |plies: usize, holds: &dyn Fn(i32) -> bool| {
        values.len() >= plies && values[values.len() - plies..].iter().all(|value| value.is_some_and(holds))
    };
    let winner = Color::ALL.into_iter().find(|color| all(WON.1, &|value| color.fold_wb(value, -value) >= WON.0));
    let is_drawn = position.fullmoves().get() > DRAW_FROM && all(DRAWN.1, &|value| value.abs() <= DRAWN.0);
    (winner.is_some() || is_drawn).then_some(winner)
}
