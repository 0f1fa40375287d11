//! A position's ranked moves.

use serde::Serialize;
use shakmaty::{Bitboard, Chess, Move, Position};

use super::Show;
use crate::{
    advisor::{Advisor, Confidence, Explanation, Question},
    games::{Game, fen, san, uci},
    render::Diagram,
};

/// Every legal move, best first, with reasons.
///
/// ```
/// # use degroot::{answers::{Show, Suggestion}, games, memory::intuition::Intuition};
/// let suggestion = Suggestion::new(Intuition::built_in(), &games::parse_position("e4")?, Some(1500), 1);
/// assert!(suggestion.json()["moves"][0]["reasons"].is_array() && suggestion.json()["moves"][1]["reasons"].is_null());
/// # Ok::<(), degroot::Error>(())
/// ```
#[derive(Serialize)]
pub struct Suggestion {
    #[serde(skip)]
    position: Chess,
    fen: String,
    /// `checkmate` or `stalemate`, where there is no move.
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    confidence: Option<Confidence>,
    moves: Vec<Ranked>,
}

#[derive(Serialize)]
struct Ranked {
    #[serde(skip)]
    mv: Move,
    uci: String,
    san: String,
    score: f64,
    probability: f64,
    chunks: u32,
    #[serde(flatten)]
    explanation: Option<Explanation>,
}

impl Suggestion {
    /// Ranks the moves at the end of `game`, and explains the first `explained` of them.
    pub fn new(advisor: &dyn Advisor, game: &Game, rating: Option<u16>, explained: usize) -> Self {
        let position = game.end();
        let question = Question { position: &position, recent: &game.moves, rating };
        let ranked = advisor.ranked(question).unwrap();
        let moves: Vec<Move> = ranked.iter().take(explained).map(|candidate| candidate.step).collect();
        let mut explanations =
            if moves.is_empty() { Vec::new() } else { advisor.explain(question, &moves).unwrap() }.into_iter();
        let moves = ranked.iter().map(|candidate| Ranked {
            mv: candidate.step,
            uci: uci(&position, candidate.step),
            san: san(&position, candidate.step),
            score: candidate.score,
            probability: candidate.probability,
            chunks: candidate.chunks,
            explanation: explanations.next(),
        });
        let status = ranked.is_empty().then(|| if position.is_check() { "checkmate" } else { "stalemate" });
        Self { fen: fen(&position), status, confidence: advisor.confidence(question), moves: moves.collect(), position }
    }

    /// The board with a move and its top reason marked. Without `shown`, that is the first move.
    pub fn diagram(&self, shown: Option<Move>) -> Diagram {
        let mut diagram = Diagram { bottom: self.position.turn(), ..Diagram::new(self.position.board().clone()) };
        match self.moves.iter().find(|ranked| shown.is_none_or(|shown| shown == ranked.mv)) {
            Some(ranked) => {
                let reasons = ranked.explanation.iter().flat_map(|explanation| &explanation.reasons);
                diagram.marked = reasons.clone().next().map_or(Bitboard::EMPTY, |reason| reason.squares);
                diagram.arrow = Diagram::arrow_of(&self.position, ranked.mv);
                diagram.caption.push(format!("{}: {:.1}%", ranked.san, 100.0 * ranked.probability));
                diagram.caption.extend(reasons.map(|reason| format!("{:+.2} {}", reason.weight, reason.text)));
            }
            None => diagram.caption.extend(self.status.map(str::to_owned)),
        }
        diagram
    }

    /// The board, the first `top` moves and the one `shown` with their reasons, and the others in a line.
    pub(crate) fn describe(&self, top: usize, shown: Option<Move>) -> String {
        let side = self.position.turn().fold_wb("White", "Black");
        let mut text = self.diagram(shown).text() + "\n";
        if let Some(status) = self.status {
            return text + &format!("{side} has no move: it is {status}.\n");
        }
        let marked = self.moves.iter().find(|ranked| Some(ranked.mv) == shown).unwrap_or(&self.moves[0]);
        text += &format!("{side} to move. ( ) marks {}, and [ ] the squares of its first reason.\n", marked.san);
        if let Some(Confidence { top4, basis }) = &self.confidence {
            text += &format!("The move played is among the first four {top4:.0}% of the time ({basis}).\n");
        }
        let mut others = Vec::new();
        for (index, ranked) in self.moves.iter().enumerate() {
            let percent = 100.0 * ranked.probability;
            let Some(explanation) = ranked.explanation.as_ref().filter(|_| index < top || Some(ranked.mv) == shown)
            else {
                others.push(format!("{}\u{a0}{percent:.1}%", ranked.san));
                continue;
            };
            text += &format!(
                "\n\x1b[1m{:2}. {:7} {percent:5.1}%\x1b[0m  score {:.2}\n",
                index + 1,
                ranked.san,
                ranked.score
            );
            text.extend(explanation.reasons.iter().map(|reason| format!("{:+10.2}  {}\n", reason.weight, reason.text)));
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
        text
    }
}

impl Show for Suggestion {
    fn json(&self) -> serde_json::Value {
        serde_json::json!(self)
    }

    fn text(&self) -> String {
        self.describe(3, None)
    }

    fn svg(&self) -> crate::Result<String> {
        Ok(self.diagram(None).svg())
    }
}
