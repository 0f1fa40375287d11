use super::{Inputs, Report, thesis};
use crate::{
    Error, Result,
    lab::stats::{median, rank_correlation},
    memory::clamp::End,
    perception::ROLE_NAMES,
    render::{Cell, Mark, Plot, Table, row},
};

pub(super) fn run(inputs: &Inputs<'_>, report: &mut Report) -> Result<()> {
    let (clamp, printed) = (inputs.clamp(report)?, thesis::rareness());
    report.say("Rareness is how many positions it takes to see an arrival 1,000 times. We count both sides' moves, mirrored; the thesis counts White's.");
    let per_thousand = 1000.0 / f64::from(clamp.options().collection_size);
    let mut table = Table::new("arrival | boards | rareness | thesis");
    let mut by_role: [Vec<(f64, f64)>; 6] = Default::default();
    for arrival in End::To.moves() {
        let (ours, theirs) = (clamp.rareness(arrival).map(|rareness| rareness * per_thousand), printed.get(arrival));
        let whole = |number: Option<f64>| Cell::from(number.map(|number| number.round() as u64));
        table.push(row![arrival.to_string(), clamp.boards(End::To, arrival), whole(ours), whole(theirs)]);
        by_role[arrival.piece().role as usize - 1].extend(theirs.zip(ours));
    }
    let all = by_role.concat();
    if all.is_empty() {
        return Err(Error::invalid("these collections came from .MAP files, which do not say how rare a move is"));
    }
    let mut summary = Table::new("piece | arrivals | rank correlation | median of ours / thesis");
    for (name, pairs) in ROLE_NAMES.into_iter().zip(&by_role).chain([("all", &all)]) {
        let ratio = median(pairs.iter().map(|(theirs, ours)| ours / theirs));
        summary.push(row![name, pairs.len(), Cell::fine(rank_correlation(pairs)), Cell::fine(ratio)]);
    }
    report.table("agreement", "Agreement with Table 6.1", summary);
    let plot = Plot::new("Positions needed for 1,000 arrivals", "the thesis", "ours").logarithmic(true, true);
    report.plot("rareness", &plot.with_each(Mark::Dots, ROLE_NAMES.into_iter().zip(by_role)))?;
    report.data("rareness", "all 360 arrivals beside the thesis's figures", table);
    Ok(())
}
