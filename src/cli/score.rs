use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Map, Value, json};

use super::{Console, advisor::AdvisorOptions, source};
use crate::{
    games::{Player, Reader, Source},
    lab::{self, Accuracy, Estimate, Score, Selection, THRESHOLDS},
    memory::Knowledge,
    render::{Cell, Table, thousands},
};

/// The measures that two methods are compared on.
const COMPARED: [&str; 3] = ["top1", "top4", "log_loss"];

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// PGN, EPD with best moves, or TSV, plain or compressed; - for standard input
    #[arg(required = true, value_name = "FILE", value_parser = source())]
    files: Vec<Source>,
    /// A second knowledge file, to compare with position by position
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
    /// Pass over this many plies of each game
    #[arg(long, value_name = "N", default_value_t = 0)]
    first_ply: u32,
    /// Only positions with at least this many legal moves; 32 gives positions as wide as the thesis's
    #[arg(long, value_name = "N", default_value_t = 0)]
    min_moves: usize,
    /// Only this player's moves
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// Withhold the earlier moves, as a FEN does
    #[arg(long)]
    bare: bool,
    #[command(flatten)]
    advisor: AdvisorOptions,
}

pub(super) fn run(arguments: &Arguments, console: &Console) -> Result<()> {
    let (knowledge, other) = (arguments.advisor.load()?, arguments.against.as_ref().map(Knowledge::open).transpose()?);
    let advisors = arguments.advisor.advisors([&knowledge].into_iter().chain(&other))?;
    let (advisor, against) = (&*advisors[0], advisors.get(1).map(|other| &**other));
    let (reader, &Arguments { first_ply, min_moves, bare, .. }) = (Reader::new(&arguments.files, console), arguments);
    let selection = Selection {
        first_ply,
        min_moves,
        bare,
        rating: arguments.advisor.rating(),
        scale: arguments.advisor.scale,
        player: None,
    };
    let (score, summary) = match &arguments.player {
        None => lab::score(&reader, &selection, advisor, against)?,
        Some(name) => {
            let (player, games, summary) = Player::find(name, &reader)?;
            (Score::of_games(&games, &Selection { player: Some(player), ..selection }, advisor, against)?, summary)
        }
    };
    console.warn_of_skips(&summary);
    let mut json = accuracy_json(&score.accuracy);
    json["skipped_games"] = summary.skipped_games.into();
    if let Some(against) = &score.against {
        json["against"] = accuracy_json(&against.accuracy);
        let differences: Vec<_> = COMPARED.map(String::from).into_iter().zip(against.differences).collect();
        json["difference"] = keyed(&differences, |difference| json!(difference.value));
        json["difference"]["intervals"] = keyed(&differences, |difference| json!(difference.interval));
    }
    console.result(&json, || text(&score))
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

fn keyed(measures: &[(String, Estimate)], part: fn(&Estimate) -> Value) -> Value {
    measures.iter().map(|(key, estimate)| (key.clone(), part(estimate))).collect::<Map<_, _>>().into()
}

fn accuracy_json(accuracy: &Accuracy) -> Value {
    let measures = measures(accuracy);
    let mut json = keyed(&measures, |estimate| json!(estimate.value));
    json["positions"] = accuracy.positions.into();
    json["scored"] = accuracy.scored.into();
    json["chance"] = keyed(&measures, |estimate| json!(estimate.chance));
    json["chance"]["positions"] = accuracy.positions.into();
    json["intervals"] = keyed(&measures, |estimate| json!(estimate.interval));
    json
}

fn text(score: &Score) -> String {
    let columns = ["measure", "result", "95% interval", "chance", "against", "difference", "its 95% interval"];
    let mut table = Table::new(&columns[..if score.against.is_some() { 7 } else { 4 }]);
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
    format!(
        "{} positions; a move was proposed in {scored:.1}% of them. Shares are in percent.\n\n{table}",
        thousands(positions)
    )
}
