use shakmaty::Role;

use super::{Inputs, Report};
use crate::{
    Result,
    memory::clamp::End,
    perception::{Chunk, Placed, ROLE_NAMES},
    render::{Mark, Plot, Table, row},
};

/// The chunks of Figures 6.9 to 6.11.
const THESIS_CHUNKS: [&str; 3] = ["Nc3 Ph2 nf6 ph7", "Ph2 kg8 nf6 pf7", "Pd4 Pb2 kg8 pf7"];
/// The order of the pieces along those figures' axis (appendix 13.2).
const AXIS: [Role; 6] = [Role::Pawn, Role::Rook, Role::Knight, Role::Bishop, Role::King, Role::Queen];

pub(super) fn run(inputs: &Inputs<'_>, report: &mut Report) -> Result<()> {
    let clamp = inputs.clamp(report)?;
    let mut chunks = inputs.chunks.to_vec();
    if chunks.is_empty() {
        chunks = THESIS_CHUNKS.into_iter().map(str::parse).collect::<Result<Vec<Chunk>>>()?;
        report.say("These are the chunks of the thesis's Figures 6.9 to 6.11. It prints no numbers for them, but finds the second before more moves than the first.");
    }
    let mut arrivals: Vec<Placed> = End::To.moves().collect();
    arrivals.sort_by_key(|arrival| {
        (AXIS.iter().position(|&role| role == arrival.piece().role), arrival.square().flip_vertical())
    });
    let mut summary = Table::new("chunk | moves that it is frequent before | its strongest moves, with their support");
    let mut data = Table::new("chunk | number | arrival | support");
    let mut plots = Vec::new();
    for chunk in &chunks {
        let mut profile: Vec<(usize, Placed, usize)> =
            (1..).zip(&arrivals).map(|(number, &arrival)| (number, arrival, clamp.support(chunk, arrival))).collect();
        for &(number, arrival, support) in &profile {
            data.push(row![chunk.to_string(), number, arrival.to_string(), support]);
        }
        let bars = |role: Role| {
            profile
                .iter()
                .filter(move |bar| bar.1.piece().role == role)
                .map(|&(number, _, support)| (number as f64, support as f64))
        };
        let plot = Plot::new(chunk.to_string(), "arrival, from a8 to h1 for each piece", "boards with the chunk");
        plots.push(AXIS.into_iter().fold(plot, |plot, role| {
            plot.with(ROLE_NAMES[role as usize - 1], Mark::Bars, role as usize - 1, bars(role))
        }));
        profile.retain(|&(_, arrival, support)| {
            support > 0 && 100.0 * support as f64 >= clamp.options().support * clamp.boards(End::To, arrival) as f64
        });
        profile.sort_by_key(|&(.., support)| std::cmp::Reverse(support));
        let strongest: Vec<String> =
            profile.iter().take(5).map(|(_, arrival, support)| format!("{arrival} {support}")).collect();
        summary.push(row![chunk.to_string(), profile.len(), strongest.join(", ")]);
    }
    report.table("summary", "The chunks", summary);
    (1..).zip(&plots).try_for_each(|(number, plot)| report.plot(&format!("profile-{number}"), plot))?;
    report.data("profiles", "each chunk's support before all 360 arrivals", data);
    Ok(())
}
