//! The point of one move.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;
use shakmaty::{Chess, Move, Position, uci::UciMove};

use super::{
    Context, Request, Show, batch,
    context::{draw, output},
    options::{AdvisorOptions, Scope, SyzygyOptions, source},
    outlook::{Outlook, PlanOptions},
    situation::{Forecast, SituationOptions},
};
use crate::{
    Error, Result,
    advisor::{Advisor, Question, Reason},
    games::{Game, MoveNames, Source, fen, numbered, parse_batch_line, parse_move, parse_position},
    ideas::{Effort, Explainer, Idea, Point},
    memory::plans::Plans,
    render::Diagram,
    search::Tablebases,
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
    plans: PlanOptions,
    #[command(flatten)]
    syzygy: SyzygyOptions,
    #[command(flatten)]
    advisor: AdvisorOptions,
    #[command(flatten)]
    situation: SituationOptions,
}

impl Request for ExplainRequest {
    fn answer(&self, context: &Context<'_>) -> Result<()> {
        let (model, picture) =
            (self.advisor.model(context)?, output(&self.svg, &self.advisor.inputs(&self.plans.inputs()))?);
        let advisor =
            self.advisor.advisor(&model, if self.batch.is_some() { Scope::Bulk } else { Scope::Single }, context)?;
        let known = (self.plans.plans()?, self.syzygy.tables()?);
        let explain = |game: &Game, played: &str, rating| {
            Explained::new(
                &advisor,
                &known,
                game,
                played,
                self.situation.question(&self.advisor, game, &game.end(), rating),
            )
        };
        if let Some(file) = &self.batch {
            return batch::answer(file, true, context, |line| {
                let mut fields = line.splitn(3, '\t');
                let (position, played) =
                    fields.next().zip(fields.next()).ok_or(Error::invalid("expected a position, a TAB and a move"))?;
                let (game, rating) = parse_batch_line(&format!("{position}\t{}", fields.next().unwrap_or_default()))?;
                explain(&game, played.trim().trim_matches('"'), rating)
            });
        }
        let (played, words) = match (&self.played, self.position.split_last()) {
            (Some(played), _) => (played, &self.position[..]),
            (None, Some((played, words))) if !words.is_empty() => (played, words),
            _ => return Err(Error::invalid("explain needs a position and a move, as in: explain \"e4 e5\" Nf3")),
        };
        let explained = explain(&context.position(words, parse_position)?, played, None)?;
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
    #[serde(flatten)]
    outlook: Outlook,
    #[serde(flatten)]
    forecast: Forecast,
}

impl Explained {
    fn new(
        advisor: &dyn Advisor,
        (plans, tables): &(Plans, Tablebases),
        game: &Game,
        played: &str,
        question: Question<'_>,
    ) -> Result<Self> {
        let position = question.position.clone();
        let mv = parse_move(played, &position)?;
        let explainer = Explainer::new(game).with_tablebases(tables.clone());
        let (point, people) = rayon::join(
            || explainer.explain(mv, Effort::Full),
            || Ok::<_, Error>((advisor.ranking(question)?, advisor.explain(question, &[mv])?)),
        );
        let (ranking, mut explanations) = people?;
        let probability =
            ranking.candidates.iter().find(|candidate| candidate.step == mv).map_or(0.0, |own| own.probability);
        Ok(Self {
            fen: fen(&position),
            names: MoveNames::new(&position, mv),
            probability,
            point: point?,
            reasons: explanations.pop().unwrap_or_default().reasons,
            forecast: Forecast::new(advisor, &ranking),
            outlook: Outlook::new(game, &position, plans)?,
            played: (position, mv),
        })
    }
}

/// How many plies of an idea's line are drawn after the move. More would hide the board.
const DRAWN_PLIES: usize = 4;

/// The position before a move, with the move, and the squares and the line of its first idea.
pub(super) fn diagram(position: &Chess, mv: Move, point: &Point) -> Diagram {
    let bare = Diagram::of_move(position, mv, Vec::new());
    let Some(idea) = point.ideas.first() else { return bare };
    let ends = |word: &String| word.parse().ok().and_then(|uci: UciMove| uci.from().zip(uci.to()));
    let line = idea
        .line
        .iter()
        .take(DRAWN_PLIES + 1)
        .filter_map(ends)
        .enumerate()
        .map(|(ply, (from, to))| (from, to, ply % 2 == 0));
    let target = idea
        .target
        .as_ref()
        .and_then(ends)
        .map(|(from, to)| (from, to, position.us().contains(from) || from == mv.to()));
    Diagram {
        marked: idea.squares,
        line: line.chain(target).filter(|&(from, to, _)| Some((from, to)) != bare.arrow).collect(),
        ..bare
    }
}

/// A move's reasons, a line each.
pub(super) fn reason_lines(reasons: &[Reason]) -> String {
    reasons.iter().map(|reason| format!("{:+10.2}  {}\n", reason.weight, reason.text)).collect()
}

impl Show for Explained {
    fn json(&self) -> serde_json::Value {
        serde_json::json!(self)
    }

    fn text(&self) -> String {
        let ((position, mv), Point { point, ideas }) = (&self.played, &self.point);
        let mut text = format!(
            "{}\n\x1b[1m{}\x1b[0m  {point}\n",
            diagram(position, *mv, &self.point).text(),
            numbered(position, [Some(*mv)])
        );
        let is_said = |idea: &&Idea| point.to_lowercase().contains(idea.text.to_lowercase().trim_end_matches('.'));
        text.extend(ideas.iter().skip(1).filter(|idea| !is_said(idea)).map(|idea| format!("  - {}\n", idea.text)));
        text + &format!("\nPeople choose it {:.1}% of the time.\n", 100.0 * self.probability)
            + &reason_lines(&self.reasons)
            + "\n"
            + &self.forecast.text(position.turn().fold_wb("White", "Black"))
            + &self.outlook.text()
    }

    fn svg(&self) -> Result<String> {
        let (position, mv) = &self.played;
        let caption = vec![format!("{} {}", numbered(position, [Some(*mv)]), self.point.point)];
        let own = Diagram { caption, ..diagram(position, *mv, &self.point) };
        Ok(Diagram::svg_sheet(&Vec::from_iter([own].into_iter().chain(self.outlook.diagram(position)))))
    }
}
