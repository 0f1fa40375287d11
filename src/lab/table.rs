//! A row for every move, with a model's view of it.

use rayon::prelude::*;
use serde::Serialize;
use shakmaty::Position;

use super::{Selection, trial::Trial};
use crate::{
    Result,
    advisor::{Advisor, Ranking, rank_of, think_label},
    games::{Game, Reader, Scale, Summary, fen, san, uci},
    perception::Connectivity,
};

/// One move. Connectivity, entropy and mobility are the mover's, before it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Row {
    /// Its game's number among those that could be read, from 0.
    pub game: u64,
    /// How many plies come before it, by its position's move number.
    pub ply: u32,
    /// The mover's name.
    pub player: Option<String>,
    /// The mover's rating, on `scale`.
    pub rating: Option<u16>,
    /// The move in UCI notation.
    #[serde(rename = "move")]
    pub uci: String,
    /// The move in SAN.
    pub san: String,
    /// How likely the model finds it.
    pub probability: f64,
    /// Its place in the model's ranking, from 1. A tie never counts in its favour.
    pub rank: u32,
    /// The entropy of the model's probabilities, in bits: how open the choice is.
    pub choice_entropy: f64,
    /// Kopec's first measure.
    pub entropy: f64,
    /// Kopec's revised measure.
    pub connectivity: f64,
    /// How many legal moves there are.
    pub mobility: u32,
    /// The position.
    pub fen: String,
    /// The scale of the rating, as `--scale` takes it.
    pub scale: String,
    /// The rating on FIDE's scale before March 2024, on which all games compare.
    pub fide_rating: Option<u16>,
    /// The seconds that the mover had left.
    pub clock: Option<f32>,
    /// The seconds that the move took.
    pub seconds: Option<f32>,
    /// The seconds that the model expects it to take.
    pub thinking_time: Option<f64>,
    /// The chance that the mover wins.
    pub win: Option<f64>,
    /// The chance of a draw.
    pub draw: Option<f64>,
    /// The chance that the mover loses.
    pub loss: Option<f64>,
    /// The search behind the probabilities, as `--think` takes it.
    pub think: String,
}

impl Row {
    /// The names of its columns, in order.
    pub const COLUMNS: [&str; 22] = [
        "game",
        "ply",
        "player",
        "rating",
        "move",
        "san",
        "probability",
        "rank",
        "choice_entropy",
        "entropy",
        "connectivity",
        "mobility",
        "fen",
        "scale",
        "fide_rating",
        "clock",
        "seconds",
        "thinking_time",
        "win",
        "draw",
        "loss",
        "think",
    ];

    fn of(advisor: &dyn Advisor, selection: &Selection, (number, game): (u64, &Game), turn: &Trial) -> Result<Self> {
        let (position, mv, mut ranking) =
            (&turn.position, turn.played[0], Ranking { candidates: Vec::with_capacity(64), ..Ranking::default() });
        advisor.rank(turn.question(), &mut ranking)?;
        let (Ranking { candidates, result, thinking_time, .. }, conditions) = (ranking, turn.question().conditions);
        let [win, draw, loss] = [0, 1, 2].map(|place| result.map(|chances| chances[place]));
        let is_fide = selection.rating.is_some() && selection.scale.is_none();
        let Connectivity { connectivity, entropy, mobility } = Connectivity::of(position, position.turn());
        let shares = candidates.iter().map(|candidate| candidate.probability).filter(|&share| share > 0.0);
        Ok(Self {
            game: number,
            ply: turn.ply,
            player: game.player(position.turn()).map(str::to_owned),
            rating: selection.rating.or(game.written_rating(position.turn())),
            uci: uci(position, mv),
            san: san(position, mv),
            probability: candidates
                .iter()
                .find(|candidate| candidate.step == mv)
                .map_or(0.0, |found| found.probability),
            rank: rank_of(&candidates, &[mv]) as u32,
            choice_entropy: shares.map(|share| -share * share.log2()).sum::<f64>() + 0.0,
            entropy,
            connectivity,
            mobility,
            fen: fen(position),
            scale: if is_fide { Scale::Fide } else { conditions.scale }.name(),
            fide_rating: turn.rating,
            clock: conditions.clocks[0],
            seconds: turn.seconds,
            thinking_time: thinking_time.map(|time| time.typical()),
            win,
            draw,
            loss,
            think: think_label(advisor.budget()),
        })
    }
}

/// Hands `write` the rows of the selected turns in order, some thousands at a time. Games are numbered from `first`.
///
/// # Errors
///
/// If the games cannot be read, the advisor fails, or `write` does.
pub fn table(
    reader: &Reader<'_>,
    selection: &Selection,
    advisor: &dyn Advisor,
    first: u64,
    mut write: impl FnMut(Vec<Row>) -> Result<()>,
) -> Result<Summary> {
    let mut next = first;
    reader.read(Vec::push, |games: Vec<Game>| {
        let rows_of = |(place, game)| {
            reader.progress().advance(0);
            let row = move |trial: Trial| Row::of(advisor, selection, (next + place as u64, game), &trial);
            Trial::all_of(game, selection).into_par_iter().map(row)
        };
        let rows = games.par_iter().enumerate().with_max_len(8).flat_map(rows_of).collect::<Result<_>>()?;
        next += games.len() as u64;
        write(rows)
    })
}
