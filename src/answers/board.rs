//! What a board needs to know of a position or a game, so that it needs no rules of its own.

use std::time::Duration;

use clap::Args;
use schemars::JsonSchema;
use serde::Serialize;
use shakmaty::{Chess, Color, Move, Position};

use super::{
    Context, Request,
    options::{AdvisorOptions, Scope},
    situation::SituationOptions,
};
use crate::{
    Error, Result,
    games::{Game, MoveNames, Note, Outcome, Ply, fen, numbered, parse_position, play, uci},
    judgement::Human,
    render::Diagram,
    search::{Limits, Repetitions, Searchers, Value, ending},
};

/// How many moves a chart of ratings follows.
const CHARTED: usize = 4;

#[derive(Serialize, JsonSchema)]
struct BoardMove {
    #[serde(flatten)]
    names: MoveNames,
    from: Option<String>,
    to: Option<String>,
    /// The position after it.
    fen: String,
}

impl BoardMove {
    fn new(position: &Chess, ply: Ply) -> Self {
        let mut after = position.clone();
        play(&mut after, ply);
        let (from, to) = ply
            .and_then(|mv| Diagram::arrow_of(position, mv))
            .map(|(from, to)| (from.to_string(), to.to_string()))
            .unzip();
        Self { names: MoveNames::new(position, ply), from, to, fen: fen(&after) }
    }
}

#[derive(Args)]
pub(super) struct PositionRequest {}

#[derive(Serialize, JsonSchema)]
pub(super) struct BoardPosition {
    fen: String,
    check: bool,
    ending: Option<&'static str>,
    result: String,
    moves: Vec<BoardMove>,
}

impl Request for PositionRequest {
    fn answer(&self, context: &Context<'_>) -> Result<()> {
        let game = context.position(&[], parse_position)?;
        let position = game.end();
        let ending = ending(&position, Repetitions::of(&game).of_last());
        let winner = position.is_checkmate().then(|| position.turn().fold_wb(Outcome::Black, Outcome::White));
        let result = winner.or(ending.map(|_| Outcome::Draw)).unwrap_or(Outcome::Unknown).to_string();
        let moves = position.legal_moves().into_iter().map(|mv| BoardMove::new(&position, Some(mv))).collect();
        context.result(
            &BoardPosition { fen: fen(&position), check: position.is_check(), ending, result, moves },
            String::new,
        )
    }
}

#[derive(Args)]
pub(super) struct TreesRequest {
    /// How many games to give
    #[arg(long, default_value_t = 200)]
    top: usize,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct GameTrees {
    games: Vec<GameTree>,
}

/// A game with its variations, as a flat list of moves.
#[derive(Serialize, JsonSchema)]
struct GameTree {
    title: String,
    result: String,
    fen: String,
    comments: Vec<String>,
    moves: Vec<TreeMove>,
    pgn: String,
}

#[derive(Serialize, JsonSchema)]
struct TreeMove {
    #[serde(flatten)]
    mv: BoardMove,
    /// The place in the list of the move that it follows.
    parent: Option<usize>,
    comments: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    glyph: Option<&'static str>,
}

impl Request for TreesRequest {
    fn answer(&self, context: &Context<'_>) -> Result<()> {
        let games = if let super::Given::Games(games) = &context.given { &games[..] } else { &[] };
        context.result(&GameTrees { games: games.iter().take(self.top).map(game_tree).collect() }, String::new)
    }
}

fn game_tree(game: &Game) -> GameTree {
    /// Where a line stands: the last move's place and the position after it, and the same before that move.
    type Tip = [(Option<usize>, Chess); 2];
    let (mut moves, mut outer, mut comments) = (Vec::<TreeMove>::new(), Vec::<Tip>::new(), Vec::new());
    let mut tip: Tip = [(None, game.start.clone()), (None, game.start.clone())];
    let mut notes = game.annotations.iter().peekable();
    for index in 0..=game.moves.len() {
        let own = std::iter::from_fn(|| notes.next_if(|own| own.after <= index)).map(|own| own.note.clone());
        for note in own.chain(game.moves.get(index).copied().map(Note::Move)) {
            match (note, tip[0].0) {
                (Note::Move(ply), parent) => {
                    let mut after = tip[0].1.clone();
                    moves.push(TreeMove { mv: BoardMove::new(&after, ply), parent, comments: Vec::new(), glyph: None });
                    play(&mut after, ply);
                    tip = [(Some(moves.len() - 1), after), tip[0].clone()];
                }
                (Note::Open, _) => {
                    outer.push(tip.clone());
                    tip[0] = tip[1].clone();
                }
                (Note::Close, _) => tip = outer.pop().unwrap_or(tip),
                (Note::Comment(text), None) => comments.push(text),
                (Note::Comment(text), Some(place)) => moves[place].comments.push(text),
                (Note::Nag(glyph @ 1..=6), Some(place)) => {
                    moves[place].glyph = Some(["!", "?", "!!", "??", "!?", "?!"][usize::from(glyph) - 1]);
                }
                (Note::Nag(_), _) => {}
            }
        }
    }
    GameTree {
        title: game.title(),
        result: game.outcome().to_string(),
        fen: fen(&game.start),
        comments,
        moves,
        pgn: game.to_string(),
    }
}

/// A position's worth to White.
#[derive(Serialize, JsonSchema)]
pub(super) struct Evaluation {
    text: String,
    mate: Option<i32>,
    winning_chance: f64,
}

impl Evaluation {
    /// From its worth to `side`.
    pub fn new(value: Value, side: Color) -> Self {
        let value = side.fold_wb(value, -value);
        let text = if value.mate() == Some(0) { "#".into() } else { value.to_string() };
        Self { text, mate: value.mate(), winning_chance: (10.0 * value.winning_chance()).round() / 10.0 }
    }
}

#[derive(Args)]
pub(super) struct EvaluateRequest {
    #[command(flatten)]
    advisor: AdvisorOptions,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct EngineLine {
    fen: String,
    value: Evaluation,
    depth: u32,
    line: Vec<String>,
    text: String,
}

impl Request for EvaluateRequest {
    fn answer(&self, context: &Context<'_>) -> Result<()> {
        let (game, own) = (context.position(&[], parse_position)?, Searchers::default());
        let (position, limits) = (game.end(), self.advisor.limits(Limits::time(Duration::from_millis(500)), context));
        let found = context.server.unwrap_or(&own).with(|searcher| searcher.search(&game, &limits, &mut |_| ()))?;
        let answer = EngineLine {
            fen: fen(&position),
            value: Evaluation::new(found.value, position.turn()),
            depth: found.depth,
            line: found.moves.iter().map(|&mv| uci(&position, mv)).collect(),
            text: numbered(&position, found.moves.iter().copied().map(Some)),
        };
        context.result(&answer, String::new)
    }
}

#[derive(Args)]
pub(super) struct PlayRequest {
    /// The seed of what is random
    #[arg(long)]
    seed: Option<u64>,
    #[command(flatten)]
    advisor: AdvisorOptions,
}

impl Request for PlayRequest {
    fn answer(&self, context: &Context<'_>) -> Result<()> {
        let (game, model, mut human) =
            (context.position(&[], parse_position)?, self.advisor.model(context)?, Human::default());
        (human.rating, human.scale, human.seed) = (self.advisor.elo, self.advisor.scale.unwrap_or_default(), self.seed);
        let (position, limits) = (game.end(), self.advisor.limits(Limits::time(Duration::from_secs(10)), context));
        let line = human.play(&self.advisor.intuition(&model, context)?, &game, &limits)?;
        let mv = line.moves.first().filter(|&&mv| position.is_legal(mv)).ok_or(Error::invalid("the game is over"))?;
        context.result(&MoveNames::new(&position, *mv), String::new)
    }
}

#[derive(Args)]
pub(super) struct RatingsRequest {
    #[command(flatten)]
    advisor: AdvisorOptions,
}

/// How the likeliest moves change with the mover's rating.
#[derive(Serialize, JsonSchema)]
pub(super) struct RatingCurves {
    fen: String,
    ratings: Vec<u16>,
    moves: Vec<RatingCurve>,
}

#[derive(Serialize, JsonSchema)]
struct RatingCurve {
    #[serde(flatten)]
    names: MoveNames,
    probabilities: Vec<f64>,
}

impl Request for RatingsRequest {
    fn answer(&self, context: &Context<'_>) -> Result<()> {
        let (game, model) = (context.position(&[], parse_position)?, self.advisor.model(context)?);
        let (position, advisor) = (game.end(), self.advisor.advisor(&model, Scope::Single, context)?);
        let (question, scale) = (
            SituationOptions::default().question(&self.advisor, &game, &position, None),
            self.advisor.scale.unwrap_or_default(),
        );
        let ratings = Vec::from_iter((scale.range()[0]..=scale.range()[1]).step_by(100));
        let ranked =
            advisor.ranked_at(question, &Vec::from_iter(ratings.iter().map(|&rating| scale.to_fide(rating))))?;
        let curve = |mv: Move| RatingCurve {
            names: MoveNames::new(&position, mv),
            probabilities: ranked
                .iter()
                .flatten()
                .filter(|found| found.step == mv)
                .map(|found| found.probability)
                .collect(),
        };
        let mut moves = Vec::from_iter(position.legal_moves().into_iter().map(curve));
        let peak = |curve: &RatingCurve| curve.probabilities.iter().copied().fold(0.0, f64::max);
        moves.sort_by(|a, b| peak(b).total_cmp(&peak(a)));
        moves.truncate(CHARTED);
        context.result(&RatingCurves { fen: fen(&position), ratings, moves }, String::new)
    }
}
