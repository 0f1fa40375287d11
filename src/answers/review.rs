//! A reviewed game.

use std::{collections::BTreeMap, path::PathBuf};

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};
use shakmaty::{Chess, Color, Position};

use super::{
    Context, Given, Request, Show,
    board::Evaluation,
    context::Forms,
    options::{AdvisorOptions, SyzygyOptions, source},
    report::reviews_html,
};
use crate::{
    Progress, Result,
    advisor::Reason,
    error::ensure,
    games::{MoveNames, Player, Reader, Scale, Source, fen, numbered, uci},
    ideas::Point,
    judgement::review::{Choice, Kind, Review, Reviewed},
    render::{Diagram, Mark, Plot, chance_chart},
    store::Output,
};

/// Annotate games: how likely each move was, what it cost, and why
#[derive(clap::Args)]
pub struct ReviewRequest {
    /// PGN, plain or compressed; - for standard input
    #[arg(required = true, value_name = "FILE", value_parser = source())]
    files: Vec<Source>,
    /// Give one HTML file with diagrams and graphs in place of PGN, or with --json add it
    #[arg(long)]
    html: bool,
    /// With --json add the PGN, and with --player give the puzzles
    #[arg(long)]
    pgn: bool,
    /// Write to this file
    #[arg(short, long, alias = "out", value_name = "OUT")]
    output: Option<PathBuf>,
    /// Sum up this player's games: the chunks that they miss or over-trust, and their openings
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// With --player: how many of the latest games to review; openings come from all
    #[arg(long, value_name = "N", default_value_t = 100, requires = "player")]
    games: usize,
    /// With --player: write the example positions to this file, as puzzles in PGN
    #[arg(long, value_name = "FILE", requires = "player")]
    puzzles: Option<PathBuf>,
    #[command(flatten)]
    syzygy: SyzygyOptions,
    #[command(flatten)]
    advisor: AdvisorOptions,
}

/// The reader's notes without its progress, since the bar shows the review's.
struct Notes<'a>(&'a dyn Progress);

impl Progress for Notes<'_> {
    fn note(&self, text: &str) {
        self.0.note(text);
    }
}

impl Request for ReviewRequest {
    fn answer(&self, context: &Context<'_>) -> Result<()> {
        let (files, forms, notes) =
            (context.files(&self.files), Forms { pgn: self.pgn, html: self.html }, Notes(context));
        let (inputs, is_pgn) = (self.advisor.inputs(files), !self.html && !context.is_json && self.player.is_none());
        let check =
            |path: &PathBuf, is_pgn| if is_pgn { Output::for_games(path, &inputs) } else { Output::new(path, &inputs) };
        let output = self.output.as_ref().map(|path| check(path, is_pgn)).transpose()?;
        let puzzles = self.puzzles.as_ref().map(|path| check(path, true)).transpose()?;
        let is_one_file =
            output.as_ref().zip(puzzles.as_ref()).is_some_and(|(output, puzzles)| output.is_same(puzzles));
        ensure!(!is_one_file, "--output and --puzzles name the same file");
        let model = self.advisor.model(context)?;
        let advisor = self.advisor.intuition(&model, context)?;
        let reviewer = self.advisor.reviewer(&advisor, context)?.with_tablebases(self.syzygy.tables()?);

        if let Some(name) = &self.player {
            let (player, games) = match &context.given {
                Given::Games(games) => Player::among_games(
                    name,
                    games.iter().map(|game| context.admit(game.clone())).collect::<Result<_>>()?,
                )?,
                _ => Player::find(name, &Reader::new(files, &notes)).map(|(player, games, summary)| {
                    context.report(summary);
                    (player, games)
                })?,
            };
            let profile = reviewer.profile(&player, &games, self.games, context)?;
            puzzles.map_or(Ok(()), |path| path.write(|out| out.write_all(profile.puzzles().as_bytes())))?;
            let Some(output) = output else { return context.show(profile, forms) };
            let text = context.render(&profile, forms)?;
            return output.write(|out| write!(out, "{}", anstream::adapter::strip_str(&text)));
        }
        let (is_kept, mut page) =
            (context.terminal.is_none() && output.is_none(), (self.html && !context.is_json).then(Vec::new));
        context.write_to(output, |write| {
            let mut reviewed = 0;
            context.for_each((&[], files), &notes, |record| {
                let Ok(game) = record.map_err(|skipped| context.note(&format!("skipped {skipped}"))) else {
                    return Ok(());
                };
                let review = reviewer.review(&game, context)?;
                reviewed += 1;
                match &mut page {
                    _ if is_kept => context.show(review, forms)?,
                    Some(page) => page.push(review),
                    None => write(context.render(&review, forms)?.as_bytes())?,
                }
                Ok(())
            })?;
            if reviewed == 0 {
                context.summary().require_games()?;
            }
            page.map_or(Ok(()), |reviews| Ok(write(reviews_html(&reviews)?.as_bytes())?))
        })
    }
}

#[derive(Serialize, JsonSchema)]
pub(super) struct ReviewAnswer<'a> {
    white: Option<&'a str>,
    black: Option<&'a str>,
    result: String,
    fen: String,
    scale: Scale,
    think: &'a str,
    summary: Summaries,
    /// The words for each key of a summary, and for each kind of move.
    labels: Labels,
    /// White's winning chance after each move, as SVG.
    chart: String,

    moves: Vec<ReviewedMove<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct Summaries {
    #[schemars(with = "BTreeMap<String, f64>")]
    white: Value,
    #[schemars(with = "BTreeMap<String, f64>")]
    black: Value,
}

#[derive(Serialize, JsonSchema)]
struct Labels {
    summary: [(&'static str, &'static str); 6],
    kind: BTreeMap<&'static str, &'static str>,
}

/// A null move has only its names.
#[derive(Serialize, JsonSchema)]
pub(super) struct ReviewedMove<'a> {
    #[serde(flatten)]
    names: MoveNames,
    probability: Option<f64>,
    mistake: bool,
    #[serde(flatten)]
    verdict: Option<Verdict<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct Verdict<'a> {
    #[serde(flatten)]
    point: &'a Point,
    reasons: &'a [Reason],
    cost: f64,
    kind: Option<Kind>,
    glyph: Option<&'static str>,
    text: String,
    fen: String,
    elo: u16,
    value: Evaluation,
    best: BestMove<'a>,
    stronger: StrongerMove<'a>,
    trap: Option<TrapSet>,
}

#[derive(Serialize, JsonSchema)]
struct Alternative<'a> {
    #[serde(flatten)]
    names: MoveNames,
    probability: f64,
    reasons: &'a [Reason],
}

#[derive(Serialize, JsonSchema)]
struct BestMove<'a> {
    #[serde(flatten)]
    choice: Alternative<'a>,
    line: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct StrongerMove<'a> {
    #[serde(flatten)]
    choice: Alternative<'a>,
    elo: u16,
    played: f64,
    best: f64,
}

#[derive(Serialize, JsonSchema)]
struct TrapSet {
    #[serde(flatten)]
    reply: MoveNames,
    probability: f64,
    cost: f64,
    worked: bool,
}

fn alternative<'a>(position: &Chess, choice: &'a Choice) -> Alternative<'a> {
    Alternative {
        names: MoveNames::new(position, choice.mv),
        probability: choice.probability,
        reasons: &choice.reasons,
    }
}

impl<'a> ReviewedMove<'a> {
    pub fn of(reviewed: Option<&'a Reviewed>) -> Self {
        let Some(reviewed @ Reviewed { position, played, for_stronger, .. }) = reviewed else {
            return Self {
                names: MoveNames::new(&Chess::new(), None),
                probability: None,
                mistake: false,
                verdict: None,
            };
        };
        let trap = reviewed.trap.as_ref().zip(position.clone().play(played.mv).ok()).map(|(trap, after)| TrapSet {
            reply: MoveNames::new(&after, trap.reply),
            probability: trap.probability,
            cost: trap.cost,
            worked: trap.worked,
        });
        let verdict = Verdict {
            point: &reviewed.point,
            reasons: &played.reasons,
            cost: (100.0 * reviewed.cost).round() / 100.0,
            kind: reviewed.kind,
            glyph: reviewed.glyph().map(|(_, text)| text),
            text: reviewed.remark(),
            fen: fen(position),
            elo: reviewed.rating,
            value: Evaluation::new(reviewed.values[1], position.turn()),
            best: BestMove {
                choice: alternative(position, &reviewed.best),
                line: reviewed.line.iter().map(|&mv| uci(position, mv)).collect(),
            },
            stronger: StrongerMove {
                choice: alternative(position, &reviewed.stronger),
                elo: reviewed.stronger_rating,
                played: for_stronger[0],
                best: for_stronger[1],
            },
            trap,
        };
        Self {
            names: MoveNames::new(position, played.mv),
            probability: Some(played.probability),
            mistake: reviewed.is_mistake(),
            verdict: Some(verdict),
        }
    }
}

const KINDS: [(&str, &str); 4] = [
    ("natural_mistake", "Natural mistake"),
    ("oversight", "Oversight"),
    ("easy", "Best, and easy"),
    ("rare", "Best, and hard to find"),
];

/// What one side's moves come to: the names of the figures, in JSON and in words, and the figures.
pub(super) fn summary(review: &Review, color: Color) -> [(&'static str, &'static str, f64); 6] {
    let moves = review.of_side(color);
    let count = |kind: Kind| moves.clone().filter(|reviewed| reviewed.kind == Some(kind)).count() as f64;
    let mean_cost = moves.clone().map(|reviewed| reviewed.cost).sum::<f64>() / moves.clone().count().max(1) as f64;
    [
        ("mean_cost", "Points lost a move", (10.0 * mean_cost).round() / 10.0 + 0.0),
        ("natural_mistakes", "Natural mistakes", count(Kind::NaturalMistake)),
        ("oversights", "Oversights", count(Kind::Oversight)),
        ("easy", "Best moves that are easy", count(Kind::Easy)),
        ("rare", "Best moves that few find", count(Kind::Rare)),
        ("traps", "Traps set", moves.clone().filter(|reviewed| reviewed.trap.is_some()).count() as f64),
    ]
}

/// The position before a move, with the move and its point drawn. A mistake has the best move beside it.
pub(super) fn diagram(reviewed: &Reviewed) -> Diagram {
    let (position, diagram) =
        (&reviewed.position, super::explain::diagram(&reviewed.position, reviewed.played.mv, &reviewed.point));
    if reviewed.is_mistake() {
        return Diagram {
            arrow: Diagram::arrow_of(position, reviewed.best.mv),
            warning: Diagram::arrow_of(position, reviewed.played.mv),
            ..diagram
        };
    }
    diagram
}

/// The move with its number and its sign.
pub(super) fn heading(reviewed: &Reviewed) -> String {
    numbered(&reviewed.position, [Some(reviewed.played.mv)]) + reviewed.glyph().map_or("", |(_, text)| text)
}

fn chart(review: &Review) -> String {
    let start = review
        .moves
        .iter()
        .flatten()
        .next()
        .map(|first| first.position.turn().fold_wb(first.values[0], -first.values[0]));
    let mut moments = vec![(start.map_or(50.0, |value| value.winning_chance()), None, None)];
    for reviewed in &review.moves {
        moments.push(reviewed.as_ref().map_or((moments[moments.len() - 1].0, None, None), |own| {
            let number = own.position.turn().is_white().then(|| own.position.fullmoves().get());
            (own.for_white().winning_chance(), number, own.glyph().map(|(_, sign)| sign))
        }));
    }
    chance_chart(&moments)
}

impl Show for Review {
    fn json(&self) -> Value {
        let figure = |figure: f64| if figure.fract() == 0.0 { json!(figure as u64) } else { json!(figure) };
        let [white, black] =
            Color::ALL.map(|color| summary(self, color).map(|(key, _, own)| (key, figure(own))).into_iter().collect());

        json!(ReviewAnswer {
            white: self.game.player(Color::White),
            black: self.game.player(Color::Black),
            result: self.game.outcome().to_string(),
            fen: fen(&self.game.start),
            scale: self.scale,
            think: &self.think,
            summary: Summaries { white, black },
            labels: Labels {
                summary: summary(self, Color::White).map(|(key, label, _)| (key, label)),
                kind: KINDS.into()
            },
            chart: chart(self),
            moves: self.moves.iter().map(|reviewed| ReviewedMove::of(reviewed.as_ref())).collect(),
        })
    }

    fn pgn(&self) -> Result<Option<String>> {
        Ok(Some(self.text()))
    }

    fn html(&self) -> Result<Option<String>> {
        reviews_html(std::slice::from_ref(self)).map(Some)
    }

    fn text(&self) -> String {
        format!("{}\n", self.annotated())
    }

    fn svg(&self) -> Result<String> {
        let at = |reviewed: &Reviewed| {
            f64::from(reviewed.position.fullmoves().get()) + reviewed.position.turn().fold_wb(0.0, 0.5)
        };
        let mut likelihoods =
            Plot::new("How likely each move was, at its player's rating", "move", "percent").spanning(0.0, 100.0);
        for (colour, color, mark) in [(0, Color::White, Mark::Line), (1, Color::Black, Mark::Dashes)] {
            let points = self.of_side(color).map(|reviewed| (at(reviewed), 100.0 * reviewed.played.probability));
            likelihoods.add(color.fold_wb("White", "Black"), mark, colour, points);
        }
        let (chances, likelihoods) = (chart(self), Plot::stack(&[likelihoods])?);
        Ok(format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="760" height="760" viewBox="0 0 760 760"><svg height="300">{chances}</svg><svg y="300">{likelihoods}</svg></svg>"#
        ))
    }
}
