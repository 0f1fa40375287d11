use anyhow::Result;
use serde_json::json;

use super::Console;
use crate::{
    lab::{Stage, bench},
    render::{Cell, Table},
};

pub(super) fn run(console: &Console) -> Result<()> {
    let stages = bench()?;
    let total = Stage {
        name: "all",
        nodes: stages.iter().map(|stage| stage.nodes).sum(),
        seconds: stages.iter().map(|stage| stage.seconds).sum(),
    };
    let speed = |stage: &Stage| (stage.nodes as f64 / stage.seconds) as u64;
    let json = json!({ "nodes": total.nodes, "seconds": total.seconds, "per_second": speed(&total), "stages": stages });
    console.result(&json, || {
        let mut table = Table::new(&["stage", "nodes", "seconds", "a second"]);
        stages.iter().chain([&total]).for_each(|stage| {
            table.push([stage.name.into(), stage.nodes.into(), Cell::fine(stage.seconds), speed(stage).into()])
        });
        table.to_string()
    })
}
