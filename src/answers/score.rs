//! How well a method predicted.

use std::{collections::BTreeMap, path::PathBuf};

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};

use super::{
    Context, Request, Show,
    options::{AdvisorOptions, Scope, TurnOptions, source},
};
use crate::{
    Result,
    games::{Player, Reader, Source},
    lab::{self, Accuracy, Estimate, PartialScore, Score, Selection, THRESHOLDS},
    render::{Cell, Mark, Plot, Table, thousands},
};

/// The measures that two methods are compared on.
const COMPARED: [&str; 3] = ["top1", "top4", "log_loss"];

/// Measure how often the played move is predicted
#[derive(clap::Args)]
pub struct ScoreRequest {
    /// PGN, EPD with best moves, or TSV, plain or compressed; - for standard input
    #[arg(required = true, value_name = "FILE", value_parser = source())]
    files: Vec<Source>,
    /// A second knowledge file, to compare with position by position
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
    #[command(flatten)]
    turns: TurnOptions,
    /// Only this player's moves
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// Withhold the earlier moves, as a FEN does
    #[arg(long)]
    bare: bool,
    #[command(flatten)]
    advisor: AdvisorOptions,
}

impl ScoreRequest {
    fn selection(&self) -> Selection {
        Selection { bare: self.bare, ..self.turns.selection(&self.advisor) }
    }

    /// The work on some of the games, which can be merged with that on the others.
    ///
    /// # Errors
    ///
    /// If the games cannot be read, or the advisor fails.
    pub fn part(&self, context: &Context<'_>) -> Result<PartialScore> {
        let (model, reader) = (self.advisor.model(context)?, Reader::new(context.files(&self.files), context));
        let (part, summary) =
            PartialScore::new(&reader, &self.selection(), &self.advisor.advisor(&model, Scope::Bulk, context)?)?;
        context.report(summary);
        Ok(part)
    }
}

impl Request for ScoreRequest {
    fn answer(&self, context: &Context<'_>) -> Result<()> {
        let model = self.advisor.model(context)?;
        let other = self.against.as_deref().map(|path| context.model(Some(path))).transpose()?;
        // CLAMP's options may be for either file.
        let mut both = Context::new(Default::default(), context);
        both.signals = context.signals.clone();
        both.models.extend(other.iter().chain([&model]).map(|own| (String::new(), own.clone())));
        let advisor = self.advisor.advisor(&model, Scope::Bulk, &both)?;
        let against = other.as_ref().map(|other| self.advisor.advisor(other, Scope::Bulk, &both)).transpose()?;
        let (reader, selection) = (Reader::new(context.files(&self.files), context), self.selection());
        let (score, summary) = match self.player.as_ref().map(|name| Player::find(name, &reader)).transpose()? {
            None => lab::score(&reader, &selection, &advisor, against.as_deref())?,
            Some((player, games, summary)) => {
                let selection = Selection { player: Some(player), ..selection };
                (Score::of_games(&games, &selection, &advisor, against.as_deref())?, summary)
            }
        };
        let answer = ScoreAnswer { skipped_games: Some(summary.skipped_games), ..ScoreAnswer::of(&score) };
        context.report(summary);
        if context.is_json { context.result(&answer, String::new) } else { context.show(score, Default::default()) }
    }
}

/// A figure for each measure, such as `top1` and `log_loss`.
type Measures<T> = BTreeMap<String, T>;

#[derive(Serialize, JsonSchema)]
pub(super) struct ScoreAnswer {
    #[serde(flatten)]
    accuracy: AccuracyAnswer,
    #[serde(skip_serializing_if = "Option::is_none")]
    against: Option<AccuracyAnswer>,
    #[serde(skip_serializing_if = "Option::is_none")]
    difference: Option<Estimates>,
    #[serde(skip_serializing_if = "Option::is_none")]
    skipped_games: Option<u64>,
    think: String,
}

#[derive(Serialize, JsonSchema)]
struct AccuracyAnswer {
    #[serde(flatten)]
    estimates: Estimates,
    positions: u64,
    scored: f64,
    chance: Measures<Value>,
}

#[derive(Serialize, JsonSchema)]
struct Estimates {
    #[serde(flatten)]
    values: Measures<f64>,
    intervals: Measures<[f64; 2]>,
}

impl Estimates {
    fn of(all: impl IntoIterator<Item = (String, Estimate)>) -> Self {
        let (values, intervals) =
            all.into_iter().map(|(key, own)| ((key.clone(), own.value), (key, own.interval))).unzip();
        Self { values, intervals }
    }
}

impl ScoreAnswer {
    fn of(score: &Score) -> Self {
        let describe = |accuracy: &Accuracy| {
            let chance = measures(accuracy).into_iter().map(|(key, estimate)| (key, estimate.chance.into()));
            let chance = chance.chain([("positions".into(), accuracy.positions.into())]).collect();
            AccuracyAnswer {
                estimates: Estimates::of(measures(accuracy)),
                positions: accuracy.positions,
                scored: accuracy.scored,
                chance,
            }
        };
        let other = score.against.as_ref();
        Self {
            accuracy: describe(&score.accuracy),
            against: other.map(|other| describe(&other.accuracy)),
            difference: other.map(|other| Estimates::of(COMPARED.map(String::from).into_iter().zip(other.differences))),
            skipped_games: None,
            think: score.think.clone(),
        }
    }
}

impl Show for Score {
    fn json(&self) -> Value {
        json!(ScoreAnswer::of(self))
    }

    fn text(&self) -> String {
        text(self)
    }

    fn svg(&self) -> crate::Result<String> {
        let curve = |accuracy: &Accuracy, part: fn(Estimate) -> f64| (1..).map(f64::from).zip(accuracy.top.map(part));
        let mut plot = Plot::new("The played move among the first few", "moves", "percent").spanning(0.0, 100.0);
        plot.add("the model", Mark::Line, 0, curve(&self.accuracy, |estimate| estimate.value));
        self.against
            .iter()
            .for_each(|other| plot.add("against", Mark::Line, 1, curve(&other.accuracy, |estimate| estimate.value)));
        Plot::stack(&[plot.with("chance", Mark::Dashes, 6, curve(&self.accuracy, |estimate| estimate.chance))])
    }
}

/// Every measure, under its JSON key.
fn measures(accuracy: &Accuracy) -> Vec<(String, Estimate)> {
    let top = (1..).zip(accuracy.top).map(|(places, estimate)| (format!("top{places}"), estimate));
    let success = THRESHOLDS
        .into_iter()
        .zip(accuracy.success)
        .map(|(threshold, estimate)| (format!("success{threshold}"), estimate));
    top.chain([("log_loss".into(), accuracy.log_loss)])
        .chain(success)
        .chain([("effect".into(), accuracy.effect)])
        .collect()
}

fn text(score: &Score) -> String {
    let more = if score.against.is_some() { " | against | difference | its 95% interval" } else { "" };
    let mut table = Table::new(format!("measure | result | 95% interval | chance{more}"));
    let others = score.against.as_ref().map(|against| (measures(&against.accuracy), against.differences));
    for (index, (key, estimate)) in measures(&score.accuracy).into_iter().enumerate() {
        let decimals = if key == "log_loss" { 3 } else { 1 };
        let number = |value: f64| Cell::Number(value, decimals);
        let range = |[low, high]: [f64; 2]| {
            Cell::from(low.is_finite().then(|| format!("{low:.decimals$} to {high:.decimals$}")))
        };
        let name = key.replace("top", "top-").replace("success", "success at ").replace('_', " ");
        let mut row = vec![name.into(), number(estimate.value), range(estimate.interval), number(estimate.chance)];
        if let Some((measures, differences)) = &others {
            row.push(number(measures[index].1.value));
            let compared = COMPARED.iter().zip(differences).filter(|(compared, _)| **compared == key);
            row.extend(compared.flat_map(|(_, difference)| [number(difference.value), range(difference.interval)]));
        }
        table.push(row);
    }
    let Accuracy { positions, scored, .. } = score.accuracy;
    let search = if score.think == "0" { "without a search".into() } else { format!("with --think {}", score.think) };
    format!(
        "{} positions, {search}; a move was proposed in {scored:.1}% of them. Shares are in percent.\n\n{table}",
        thousands(positions)
    )
}
