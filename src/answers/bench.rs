//! A fixed workload, timed.

use serde::Serialize;

use super::{Context, Request};
use crate::{
    Result,
    lab::{Stage, bench},
    render::{Cell, Table, row},
};

/// Time a fixed workload
#[derive(clap::Args)]
pub struct BenchRequest {}

#[derive(Serialize)]
struct BenchAnswer<'a> {
    nodes: u64,
    seconds: f64,
    per_second: u64,
    stages: &'a [Stage],
}

impl Request for BenchRequest {
    fn answer(&self, context: &Context<'_>) -> Result<()> {
        let stages = bench()?;
        let (nodes, seconds) =
            (stages.iter().map(|stage| stage.nodes).sum(), stages.iter().map(|stage| stage.seconds).sum());
        let (total, speed) =
            (Stage { name: "all", nodes, seconds }, |stage: &Stage| (stage.nodes as f64 / stage.seconds) as u64);
        context.result(&BenchAnswer { nodes, seconds, per_second: speed(&total), stages: &stages }, || {
            let mut table = Table::new("stage | nodes | seconds | a second");
            for stage in stages.iter().chain([&total]) {
                table.push(row![stage.name, stage.nodes, Cell::fine(stage.seconds), speed(stage)]);
            }
            table.to_string()
        })
    }
}
