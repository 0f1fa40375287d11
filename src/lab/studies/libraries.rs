use super::{Inputs, Report, inputs::verdicts, thesis};
use crate::{
    Result,
    lab::{Accuracy, Selection},
    memory::clamp::{Library, Settings},
    render::{Cell, Mark, Plot, Table, row},
};

/// Positions with this many legal moves average about 40, as the thesis's do.
const WIDE: usize = 32;

pub(super) fn run(inputs: &Inputs<'_>, report: &mut Report) -> Result<()> {
    let clamp = inputs.clamp(report)?;
    let trials = inputs.trials(
        &Selection { first_ply: clamp.options().first_ply, min_moves: WIDE, ..Selection::default() },
        1000,
        report,
    )?;
    let settings = Settings { rareness: clamp.header().games > 0, ..Settings::THESIS };
    report.say(format!(
        "Each has {WIDE} or more legal moves. Moves are scored by their arrival's summed support{}. Shares are in percent, \
         and each \"thesis\" column belongs to the column on its left.",
        if settings.rareness { ", divided by its rareness" } else { "" }
    ));
    let kinds = (3..=8).map(|area| (area, false)).chain([(8, true)]);
    let mut sizes = Table::new(
        "library | size | chunks | thesis chunks | scored | thesis scored | success | thesis success | effect | \
         thesis effect | effect low | effect high",
    );
    let mut tops = Table::new(
        "library | size | top-1 | thesis top-1 | top-2 | thesis top-2 | top-3 | thesis top-3 | top-4 | \
         thesis top-4 | top-4 of scored | thesis of scored",
    );
    let mut size_plot =
        Plot::new("Library size (dashed: the thesis)", "pieces in a chunk", "chunks").logarithmic(false, true);
    let mut top_plot = Plot::new("Played move in the first four (dashed: the thesis)", "pieces in a chunk", "percent");
    inputs.progress.start("Mining and scoring libraries", Some(42));
    let mut chance = None;
    for (colour, (area, defensive)) in kinds.enumerate() {
        let name = match (area, defensive) {
            (_, true) => "defensive".into(),
            (8, _) => "whole board".into(),
            _ => format!("{area}x{area}"),
        };
        let mut curves: [Vec<(f64, f64)>; 4] = Default::default();
        for size in 2..=Library::MAX_SIZE as u8 {
            let library = Library { size, area, defensive };
            let (chunks, printed) = (clamp.count(library, &())?, thesis::library(library));
            let ours = Accuracy::of(&verdicts(&clamp.advisor(Settings { library, ..settings })?, &trials)?);
            let label = || [Cell::from(name.as_str()), Cell::Count(size.into())];
            let beside = |(ours, printed): (f64, Option<f64>)| [Cell::from(ours), printed.map(Cell::from).into()];
            let shares = [
                (ours.scored, printed.scored),
                (ours.success[1].value, printed.success),
                (ours.effect.value, printed.effect),
            ];
            sizes.push(row![
                ..label(),
                chunks,
                printed.chunks,
                ..shares.into_iter().flat_map(beside),
                ..ours.effect.interval
            ]);
            let top =
                ours.top.iter().map(|top| top.value).zip([printed.top1, printed.top2, printed.top3, printed.top4]);
            tops.push(
                label()
                    .into_iter()
                    .chain(top.chain([(100.0 * ours.top[3].value / ours.scored, printed.adjusted)]).flat_map(beside)),
            );
            let values = [
                Some(chunks as f64),
                printed.chunks.map(|chunks| chunks as f64),
                Some(ours.top[3].value),
                printed.top4,
            ];
            curves
                .iter_mut()
                .zip(values)
                .for_each(|(curve, value)| curve.extend(value.map(|value| (f64::from(size), value))));
            chance = Some([ours.success[1].chance, ours.top[0].chance, ours.top[3].chance]);
            inputs.progress.advance(1);
        }
        let [chunks, printed_chunks, top4, printed_top4] = curves;
        size_plot = size_plot.with(&name, Mark::Line, colour, chunks).with("", Mark::Dashes, colour, printed_chunks);
        top_plot = top_plot.with(&name, Mark::Line, colour, top4).with("", Mark::Dashes, colour, printed_top4);
    }
    let [success, top1, top4] = chance.unwrap_or_default();
    report.say(format!("Chance gives a success of {success:.1}, a top-1 of {top1:.1} and a top-4 of {top4:.1}."));
    report.table("sizes", "Size and success (Table 12.1)", sizes);
    report.plot("sizes", &size_plot)?;
    report.table("top-moves", "Top moves (Table 12.2)", tops);
    report.plot("top-moves", &top_plot)
}
