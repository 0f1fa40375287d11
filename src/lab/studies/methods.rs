//! Every method, learned from the same games and measured on the same positions.

use web_time::Instant;

use super::{Inputs, Report, inputs::verdicts};
use crate::{
    Result,
    error::InFile,
    games::{Reader, SAMPLE},
    lab::{Accuracy, Selection},
    memory::{Recipe, chrest::Chrest, intuition},
    render::{Cell, Mark, Plot, Table, row},
};

pub(super) fn run(inputs: &Inputs<'_>, report: &mut Report) -> Result<()> {
    let sample = [SAMPLE];
    if inputs.train.is_empty() {
        report.say("Without `--train`, the methods learn from the whole bundled sample, its test games included.");
    }
    let reader = Reader::new(if inputs.train.is_empty() { &sample } else { inputs.train }, inputs.progress);
    let trials = inputs.trials(&Selection::after_opening(), 10_000, report)?;
    let folder = tempfile::tempdir().in_file(std::env::temp_dir())?;
    let (path, seed) = (folder.path().join("knowledge"), inputs.seed);
    let methods = [
        ("GGHA", Recipe::Ggha(Default::default(), seed)),
        ("CHUMP", Recipe::Chrest(Chrest::USUAL_CHUNKS, seed)),
        ("CLAMP", Recipe::Clamp(Default::default())),
        ("cases", Recipe::Cases(Default::default())),
        ("intuition", Recipe::Intuition(None, intuition::Options { seed, ..Default::default() })),
    ];
    let mut table =
        Table::new("method | top-1, % | top-4, % | log loss | megabytes | seconds to learn | positions a second");
    let (mut plot, mut last) =
        (Plot::new("Accuracy and speed", "positions a second", "top-1, %").logarithmic(true, false), None);
    for (colour, (name, recipe)) in methods.into_iter().enumerate() {
        let began = Instant::now();
        let (knowledge, _) = recipe.learn(&reader, None, &path)?;
        let (seconds, began) = (began.elapsed().as_secs_f64(), Instant::now());
        let accuracy = Accuracy::of(&verdicts(&knowledge, &trials)?);
        let speed = trials.len() as f64 / began.elapsed().as_secs_f64();
        let (Accuracy { top, log_loss, .. }, megabytes) =
            (&accuracy, path.metadata().in_file(&path)?.len() as f64 / 1e6);
        table.push(row![
            name,
            top[0].value,
            top[3].value,
            Cell::fine(log_loss.value),
            megabytes,
            seconds,
            speed as u64
        ]);
        plot.add(name, Mark::Dots, colour, [(speed, accuracy.top[0].value)]);
        last = Some((accuracy, knowledge.header().games));
    }
    if let Some((Accuracy { top, log_loss, .. }, games)) = last {
        table.push(row!["chance", top[0].chance, top[3].chance, Cell::fine(log_loss.chance)]);
        report.say(format!(
            "Each learns with its defaults from {} games, intuition from scratch. Times are on {} threads.",
            crate::render::thousands(games),
            rayon::current_num_threads()
        ));
    }
    report.table("methods", "All methods", table);
    report.plot("methods", &plot)
}
