//! The point of one move.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;
use shakmaty::{Chess, Move};

use super::{
    Context, Request, Show, batch,
    context::{draw, output},
    options::{AdvisorOptions, source},
};
use crate::{
    Error, Result,
    advisor::{Advisor, Question, Reason},
    games::{Game, MoveNames, Source, fen, parse_batch_line, parse_move, parse_position},
    ideas::{Effort, Explainer, Point},
    render::Diagram,
};

/// Say the point of one move, good or bad
#[derive(clap::Args)]
pub struct ExplainRequest {
    /// A FEN, or moves from the start in SAN or UCI; and then the move
    #[arg(required_unless_present = "batch", value_name = "POSITION MOVE")]
    position: Vec<String>,
    /// The move, if it does not follow the position
    #[arg(long = "move", value_name = "MOVE")]
    played: Option<String>,
    /// Answer a file of POSITION TAB MOVE, with an optional TAB and rating, as JSON Lines
    #[arg(long, value_name = "FILE", value_parser = source(), conflicts_with_all = ["position", "played", "svg"])]
    batch: Option<Source>,
    /// Draw the board into this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    advisor: AdvisorOptions,
}

impl Request for ExplainRequest {
    fn answer(&self, context: &Context<'_>) -> Result<()> {
        let (model, picture) = (self.advisor.model(context)?, output(&self.svg, &self.advisor.inputs(&[]))?);
        let advisor = self.advisor.advisor(&model, context)?;
        if let Some(file) = &self.batch {
            return batch::answer(file, true, context, |line| {
                let mut fields = line.splitn(3, '\t');
                let (position, played) = fields.next().zip(fields.next()).ok_or(Error::invalid("expected a position, a TAB and a move"))?;
                let (game, rating) = parse_batch_line(&format!("{position}\t{}", fields.next().unwrap_or_default()))?;
                let rating = rating.map(|rating| self.advisor.to_fide(rating)).or(self.advisor.rating());
                Explained::new(&advisor, &game, played.trim().trim_matches('"'), rating)
            });
        }
        let (played, words) = match (&self.played, self.position.split_last()) {
            (Some(played), _) => (played, &self.position[..]),
            (None, Some((played, words))) if !words.is_empty() => (played, words),
            _ => return Err(Error::invalid("explain needs a position and a move, as in: explain \"e4 e5\" Nf3")),
        };
        let explained = Explained::new(&advisor, &context.position(words, parse_position)?, played, self.advisor.rating())?;
        draw(&explained, picture)?;
        context.show(explained, Default::default())
    }
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Explained {
    #[serde(skip)]
    played: (Chess, Move),
    fen: String,
    #[serde(flatten)]
    names: MoveNames,
    probability: f64,
    #[serde(flatten)]
    point: Point,
    reasons: Vec<Reason>,
}

impl Explained {
    fn new(advisor: &dyn Advisor, game: &Game, played: &str, rating: Option<u16>) -> Result<Self> {
        let position = game.end();
        let (mv, question) = (parse_move(played, &position)?, Question::new(&position).after(&game.moves).rated(rating));
        let probability = advisor.ranked(question)?.iter().find(|candidate| candidate.step == mv).map_or(0.0, |own| own.probability);
        Ok(Self {
            fen: fen(&position),
            names: MoveNames::new(&position, mv),
            probability,
            point: Explainer::new(game, Effort::Full)?.explain(mv, Effort::Full)?,
            reasons: advisor.explain(question, &[mv])?.pop().unwrap_or_default().reasons,
            played: (position, mv),
        })
    }
}

impl Show for Explained {
    fn json(&self) -> serde_json::Value {
        serde_json::json!(self)
    }

    fn text(&self) -> String {
        self.point.point.clone()
    }

    fn svg(&self) -> Result<String> {
        Ok(Diagram::new(shakmaty::Position::board(&self.played.0).clone()).svg())
    }
}
