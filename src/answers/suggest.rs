//! A position's ranked moves.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;
use shakmaty::{Bitboard, Chess, Move, Position};

use super::{
    Context, Request, Show, batch,
    context::{draw, output},
    explain,
    options::{AdvisorOptions, Scope, source},
    outlook::{Outlook, PlanOptions},
    situation::{Forecast, SituationOptions},
};
use crate::{
    Result,
    advisor::{Advisor, Confidence, Explanation, Question},
    games::{Game, Source, fen, parse_batch_line, parse_move, parse_position, san, uci},
    ideas::{Explainer, Point},
    memory::plans::Plans,
    render::Diagram,
};

/// Rank every legal move of a position, with the point of each and the reasons for it
#[derive(clap::Args)]
pub struct SuggestRequest {
    /// A FEN, or moves from the start in SAN or UCI; "startpos" is the start itself
    #[arg(required_unless_present = "batch")]
    position: Vec<String>,
    /// Answer a file of positions, one a line with an optional TAB and rating, as JSON Lines
    #[arg(long, value_name = "FILE", value_parser = source(), conflicts_with_all = ["position", "svg", "shown", "top"])]
    batch: Option<Source>,
    /// Give points, reasons and plans in a batch too
    #[arg(long)]
    reasons: bool,
    /// How many moves to explain [default: 3, and all in JSON]
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    /// How many of those get a point and ideas, which take searches [default: all]
    #[arg(long, value_name = "N")]
    points: Option<usize>,
    /// Explain and draw this move, however it ranks
    #[arg(long = "move", value_name = "MOVE")]
    shown: Option<String>,
    /// Draw the board into this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    plans: PlanOptions,
    #[command(flatten)]
    advisor: AdvisorOptions,
    #[command(flatten)]
    situation: SituationOptions,
}

impl SuggestRequest {
    /// The answer for its one position.
    ///
    /// # Errors
    ///
    /// If the position or the move is not valid, or the advisor fails.
    pub fn suggestion(&self, context: &Context<'_>) -> Result<Suggestion> {
        let (model, game) = (self.advisor.model(context)?, context.position(&self.position, parse_position)?);
        let shown = self.shown.as_deref().map(|text| parse_move(text, &game.end())).transpose()?;
        let top = self.top.unwrap_or(if context.terminal.is_some() && !context.is_json { 3 } else { usize::MAX });
        // The board marks the first move's point.
        let top = top.max(usize::from(context.terminal.is_some() && !context.is_json));
        let detail = Detail {
            reasons: top,
            points: self.points.unwrap_or(top),
            shown,
            plans: (top > 0 || shown.is_some()).then(|| self.plans.plans()).transpose()?,
        };
        let (advisor, position) = (self.advisor.advisor(&model, Scope::Single, context)?, game.end());
        Suggestion::showing(&advisor, &game, self.situation.question(&self.advisor, &game, &position, None), &detail)
    }
}

impl Request for SuggestRequest {
    fn answer(&self, context: &Context<'_>) -> Result<()> {
        let Some(file) = &self.batch else {
            let (picture, suggestion) =
                (output(&self.svg, &self.advisor.inputs(&self.plans.inputs()))?, self.suggestion(context)?);
            draw(&suggestion, picture)?;
            return context.show(suggestion, Default::default());
        };
        let model = self.advisor.model(context)?;
        let advisor = self.advisor.advisor(&model, Scope::Bulk, context)?;
        let reasons = if self.reasons { usize::MAX } else { 0 };
        let detail = Detail {
            reasons,
            points: self.points.unwrap_or(reasons),
            shown: None,
            plans: self.reasons.then(|| self.plans.plans()).transpose()?,
        };
        batch::answer(file, advisor.budget().is_some() || detail.points.min(reasons) > 0, context, |line| {
            let (game, rating) = parse_batch_line(line)?;
            Suggestion::showing(
                &advisor,
                &game,
                self.situation.question(&self.advisor, &game, &game.end(), rating),
                &detail,
            )
        })
    }
}

/// The first so many moves are searched closely for their points.
const CLOSELY: usize = 3;

/// How much is said beside the ranking.
struct Detail {
    /// How many moves get reasons, and how many of those a point.
    reasons: usize,
    points: usize,
    /// A move that gets both, however it ranks.
    shown: Option<Move>,
    plans: Option<Plans>,
}

/// Every legal move, best first, with points and reasons.
///
/// ```
/// # use degroot::{answers::{Show, Suggestion}, games, memory::intuition::Intuition};
/// let suggestion = Suggestion::new(Intuition::built_in(), &games::parse_position("e4")?, Some(1500), 1)?;
/// assert!(suggestion.json()["moves"][0]["reasons"].is_array() && suggestion.json()["moves"][1]["reasons"].is_null());
/// # Ok::<(), degroot::Error>(())
/// ```
#[derive(Serialize, JsonSchema)]
pub struct Suggestion {
    #[serde(skip)]
    position: Chess,
    /// The move that is drawn, if not the first.
    #[serde(skip)]
    shown: Option<Move>,
    fen: String,
    /// `checkmate` or `stalemate`, where there is no move.
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    confidence: Option<Confidence>,
    #[serde(flatten)]
    outlook: Option<Outlook>,
    /// The search that was made, the chances of each result, and the time that the move will take.
    #[serde(flatten)]
    pub forecast: Forecast,
    /// Best first.
    pub moves: Vec<Ranked>,
}

/// A legal move in a [`Suggestion`].
#[derive(Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Ranked {
    #[serde(skip)]
    mv: Move,
    /// The move in UCI notation.
    pub uci: String,
    /// The move in SAN.
    pub san: String,
    /// The method's own figure.
    pub score: f64,
    /// The chance that it is played.
    pub probability: f64,
    /// How many chunks support it.
    pub chunks: u32,
    /// What it does on the board, if it is among those explained.
    #[serde(flatten)]
    pub point: Option<Point>,
    /// Why it has that score, if it is among those explained.
    #[serde(flatten)]
    pub explanation: Option<Explanation>,
}

impl Suggestion {
    /// Ranks the moves at the end of `game`, and explains the first `explained` of them.
    ///
    /// # Errors
    ///
    /// If the advisor fails.
    pub fn new(advisor: &dyn Advisor, game: &Game, rating: Option<u16>, explained: usize) -> Result<Self> {
        let plans = (explained > 0).then(|| Plans::built_in().clone());
        Self::showing(
            advisor,
            game,
            Question::new(&game.end()).after(&game.moves).rated(rating),
            &Detail { reasons: explained, points: explained, shown: None, plans },
        )
    }

    fn showing(advisor: &dyn Advisor, game: &Game, question: Question<'_>, detail: &Detail) -> Result<Self> {
        let &Detail { reasons: top, shown, .. } = detail;
        let (position, explainer) = (question.position.clone(), Explainer::new(game));
        let ranking = rayon::in_place_scope(|scope| {
            if top.min(detail.points) > 0 && !position.legal_moves().is_empty() {
                scope.spawn(|_| explainer.prepare());
            }
            advisor.ranking(question)
        })?;
        let (ranked, forecast) = (&ranking.candidates, Forecast::new(advisor, &ranking));
        let wanted =
            ranked.iter().enumerate().filter(|&(place, candidate)| place < top || Some(candidate.step) == shown);
        let wanted = Vec::from_iter(wanted.map(|(_, candidate)| candidate.step));
        let explanations = if wanted.is_empty() { Vec::new() } else { advisor.explain(question, &wanted)? };
        let others = ranked.iter().take(top.min(detail.points)).map(|candidate| candidate.step);
        let pointed = Vec::from_iter(shown.into_iter().chain(others.filter(|&mv| Some(mv) != shown)));
        let closely = CLOSELY + usize::from(ranked.iter().skip(CLOSELY).any(|candidate| Some(candidate.step) == shown));
        let mut points = if pointed.is_empty() { Vec::new() } else { explainer.explain_all(&pointed, closely)? };
        let mut explanations = wanted.iter().zip(explanations).peekable();
        let moves = ranked.iter().map(|candidate| Ranked {
            mv: candidate.step,
            uci: uci(&position, candidate.step),
            san: san(&position, candidate.step),
            score: candidate.score,
            probability: candidate.probability,
            chunks: candidate.chunks,
            point: pointed.iter().position(|&mv| mv == candidate.step).map(|place| std::mem::take(&mut points[place])),
            explanation: explanations.next_if(|(mv, _)| **mv == candidate.step).map(|(_, explanation)| explanation),
        });
        let status = ranked.is_empty().then(|| if position.is_check() { "checkmate" } else { "stalemate" });
        let (confidence, moves) = (advisor.confidence(question), moves.collect());
        let outlook = detail.plans.as_ref().map(|plans| Outlook::new(game, &position, plans)).transpose()?;
        Ok(Self { fen: fen(&position), status, confidence, outlook, forecast, moves, shown, position })
    }

    /// The board with a move and its point drawn, or else its top reason. Without `shown`, that is the first move.
    pub fn diagram(&self, shown: Option<Move>) -> Diagram {
        let mut diagram = Diagram::of_move(&self.position, None, Vec::new());
        match self.moves.iter().find(|ranked| shown.is_none_or(|shown| shown == ranked.mv)) {
            Some(ranked) => {
                let reasons = ranked.explanation.iter().flat_map(|explanation| &explanation.reasons);
                diagram =
                    explain::diagram(&self.position, ranked.mv, ranked.point.as_ref().unwrap_or(&Point::default()));
                if diagram.marked.is_empty() {
                    diagram.marked = reasons.clone().next().map_or(Bitboard::EMPTY, |reason| reason.squares);
                }
                diagram.caption.push(format!("{}: {:.1}%", ranked.san, 100.0 * ranked.probability));
                diagram.caption.extend(ranked.point.as_ref().map(|point| point.point.clone()));
                diagram.caption.extend(reasons.map(|reason| format!("{:+.2} {}", reason.weight, reason.text)));
            }
            None => diagram.caption.extend(self.status.map(str::to_owned)),
        }
        diagram
    }
}

impl Show for Suggestion {
    fn json(&self) -> serde_json::Value {
        serde_json::json!(self)
    }

    fn svg(&self) -> Result<String> {
        let plans = self.outlook.as_ref().and_then(|outlook| outlook.diagram(&self.position));
        Ok(Diagram::svg_sheet(&Vec::from_iter([self.diagram(self.shown)].into_iter().chain(plans))))
    }

    /// The board, the moves that are explained, and the others in a line.
    fn text(&self) -> String {
        let side = self.position.turn().fold_wb("White", "Black");
        let mut text = self.diagram(self.shown).text() + "\n";
        if let Some(status) = self.status {
            return text + &format!("{side} has no move: it is {status}.\n");
        }
        let marked = self.moves.iter().find(|ranked| Some(ranked.mv) == self.shown).unwrap_or(&self.moves[0]);
        text += &format!("{side} to move. ( ) marks {}, and [ ] the squares that its point is about.\n", marked.san);
        if let Some(Confidence { top4, basis }) = &self.confidence {
            text += &format!("The move played is among the first four {top4:.0}% of the time ({basis}).\n");
        }
        let mut others = Vec::new();
        for (index, ranked) in self.moves.iter().enumerate() {
            let percent = 100.0 * ranked.probability;
            let Some(explanation) = &ranked.explanation else {
                others.push(format!("{}\u{a0}{percent:.1}%", ranked.san));
                continue;
            };
            let point = ranked.point.as_ref().map_or(format!("score {:.2}", ranked.score), |point| point.point.clone());
            let point = textwrap::wrap(&point, 80).join(&format!("\n{:20}", ""));
            text += &format!("\n\x1b[1m{:2}. {:7} {percent:5.1}%\x1b[0m  {point}\n", index + 1, ranked.san);
            text += &explain::reason_lines(&explanation.reasons);
            text += &if ranked.chunks == 0 {
                "            no chunk proposes it\n".into()
            } else {
                format!("{:+10.2}  everything else\n", explanation.remainder)
            };
        }
        if !others.is_empty() {
            text +=
                &format!("\n{}\n", textwrap::fill(&format!("Also: {}", others.join(", ")), 100).replace('\u{a0}', " "));
        }
        text + "\n" + &self.forecast.text(side) + &self.outlook.as_ref().map(Outlook::text).unwrap_or_default()
    }
}
