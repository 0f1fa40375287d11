//! Every method, learned from the same games and measured on the same positions.

use std::time::Instant;

use super::{Inputs, Report, inputs::verdicts};
use crate::{
    Result,
    error::InFile,
    games::{Reader, SAMPLE},
    lab::{Accuracy, Selection},
    memory::{Knowledge, Movers, Sample, cases::Cases, chrest::Chrest, clamp::Clamp, ggha::Ggha, intuition::Intuition},
    render::{Cell, Mark, Plot, Table},
};

pub(super) fn run(inputs: &Inputs<'_>, report: &mut Report) -> Result<()> {
    let sample = [SAMPLE];
    if inputs.train.is_empty() {
        report.say("Without `--train`, the methods learn from the whole bundled sample, its test games included.");
    }
    let (reader, progress) =
        (Reader::new(if inputs.train.is_empty() { &sample } else { inputs.train }, inputs.progress), inputs.progress);
    let trials = inputs.trials(&Selection { first_ply: 20, ..Selection::default() }, 10_000, report)?;
    let folder = tempfile::tempdir().in_file(std::env::temp_dir())?;
    let (path, moves) = (folder.path().join("knowledge"), |movers| {
        Sample::read(&reader, movers, inputs.seed).map(|(sample, _)| sample)
    });
    let options = crate::memory::intuition::Options { seed: inputs.seed, ..Default::default() };
    let methods: [(&str, &dyn Fn() -> Result<Knowledge>); 5] = [
        ("GGHA", &|| {
            Ok(Knowledge::Ggha(Box::new(Ggha::learn(&moves(Movers::Winners)?, Default::default(), progress)?)))
        }),
        ("CHUMP", &|| {
            Ok(Knowledge::Chrest(Box::new(Chrest::learn(&moves(Movers::All)?, Chrest::USUAL_CHUNKS, progress)?)))
        }),
        ("CLAMP", &|| Ok(Knowledge::Clamp(Clamp::learn(&reader, Default::default())?.0))),
        ("cases", &|| Ok(Knowledge::Cases(Box::new(Cases::learn(&reader, Default::default(), Some(&path))?.0)))),
        ("intuition", &|| Ok(Knowledge::Intuition(Box::new(Intuition::learn(&reader, None, &options)?.0)))),
    ];
    let mut table = Table::new(&[
        "method",
        "top-1, %",
        "top-4, %",
        "log loss",
        "megabytes",
        "seconds to learn",
        "positions a second",
    ]);
    let (mut plot, mut last) =
        (Plot::new("Accuracy and speed", "positions a second", "top-1, %").logarithmic(true, false), None);
    for (colour, (name, learn)) in methods.into_iter().enumerate() {
        let began = Instant::now();
        let knowledge = learn()?;
        let (seconds, began) = (began.elapsed().as_secs_f64(), Instant::now());
        let accuracy = Accuracy::of(&verdicts(&knowledge, &trials));
        let speed = trials.len() as f64 / began.elapsed().as_secs_f64();
        knowledge.save(&path)?;
        let figures = [
            Cell::tenths(accuracy.top[0].value),
            Cell::tenths(accuracy.top[3].value),
            Cell::fine(accuracy.log_loss.value),
        ];
        let costs = [
            Cell::tenths(path.metadata().in_file(&path)?.len() as f64 / 1e6),
            Cell::tenths(seconds),
            Cell::Count(speed as u64),
        ];
        table.push([name.into()].into_iter().chain(figures).chain(costs));
        plot.add(name, Mark::Dots, colour, [(speed, accuracy.top[0].value)]);
        last = Some((accuracy, knowledge.header().games));
    }
    if let Some((Accuracy { top, log_loss, .. }, games)) = last {
        table.push([
            "chance".into(),
            Cell::tenths(top[0].chance),
            Cell::tenths(top[3].chance),
            Cell::fine(log_loss.chance),
        ]);
        report.say(format!(
            "Each learns with its defaults from {} games, intuition from scratch. Times are on {} threads.",
            crate::render::thousands(games),
            rayon::current_num_threads()
        ));
    }
    report.table("methods", "All methods", table);
    report.plot("methods", &plot)
}
