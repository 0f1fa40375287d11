//! How well a method predicted.

use serde_json::{Map, Value, json};

use super::Show;
use crate::{
    lab::{Accuracy, Estimate, Score, THRESHOLDS},
    render::{Cell, Mark, Plot, Table, thousands},
};

/// The measures that two methods are compared on.
const COMPARED: [&str; 3] = ["top1", "top4", "log_loss"];

impl Show for Score {
    fn json(&self) -> Value {
        let mut json = accuracy_json(&self.accuracy);
        if let Some(against) = &self.against {
            json["against"] = accuracy_json(&against.accuracy);
            let differences: Vec<_> = COMPARED.map(String::from).into_iter().zip(against.differences).collect();
            json["difference"] = keyed(&differences, |difference| json!(difference.value));
            json["difference"]["intervals"] = keyed(&differences, |difference| json!(difference.interval));
        }
        json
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
