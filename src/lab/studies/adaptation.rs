use super::{Inputs, Report};
use crate::{
    Error, Result,
    games::{Player, Reader, latest_first},
    lab::{Score, Selection},
    memory::intuition::{Intuition, Options},
    render::{Cell, Mark, Plot, Table, row},
};

const SIZES: [usize; 5] = [20, 100, 300, 500, 1000];
/// The fewest games to measure on.
const MIN_OTHERS: usize = 20;

pub(super) fn run(inputs: &Inputs<'_>, report: &mut Report) -> Result<()> {
    let name = inputs.player.filter(|_| !inputs.train.is_empty());
    let name = name.ok_or_else(|| Error::invalid("this study needs a --player, and that player's games as --train"))?;
    let (model, (player, mut games, _)) =
        (inputs.intuition()?, Player::find(name, &Reader::new(inputs.train, inputs.progress))?);
    // Collections often hold a game twice, and a copy must not be on both sides of the split.
    let mut seen = std::collections::HashSet::new();
    games.retain(|game| seen.insert(game.uci()));
    let games = Vec::from_iter(latest_first(&games, usize::MAX)?.into_iter().cloned());
    if games.len() < SIZES[0] + MIN_OTHERS {
        return Err(Error::Invalid(format!(
            "too few games: at least {} are needed, and the player has {}",
            SIZES[0] + MIN_OTHERS,
            games.len()
        )));
    }
    let (others, earlier) = games.split_at((games.len() / 4).max(MIN_OTHERS));
    report.say(format!("The model is measured on the player's moves in the latest {} of their {} games, and adapted on the games before those.", others.len(), games.len()));
    let mut table = Table::new(
        "games | from ply | positions | top-1 before | top-1 after | gain | low | high | change in log loss",
    );
    let mut curves = [Vec::new(), Vec::new()];
    let mut sizes = SIZES.map(|size| size.min(earlier.len())).to_vec();
    sizes.dedup();
    for size in sizes {
        let known = &earlier[..size];
        let adapted = Intuition::learn_player(&player, known, Some(&model), &Options::default(), inputs.progress)?;
        for (first_ply, curve) in [0, 20].into_iter().zip(&mut curves) {
            let selection = Selection { first_ply, player: Some(player.clone()), ..Selection::default() };
            let Score { accuracy, against: Some(before), .. } =
                Score::of_games(others, &selection, &adapted, Some(&*model))?
            else {
                continue;
            };
            let [gain, _, log_loss] = before.differences;
            let shares =
                [before.accuracy.top[0].value, accuracy.top[0].value, gain.value, gain.interval[0], gain.interval[1]];
            let counts = [size as u64, first_ply.into(), accuracy.positions].map(Cell::Count);
            table.push(row![..counts, ..shares.map(|share| Cell::Number(share, 2)), Cell::fine(log_loss.value)]);
            curve.push((size as f64, gain.value));
        }
    }
    report.table("gains", "Gain in top-1, in points", table);
    let plot = Plot::new("Gain from adapting", "games adapted on", "top-1, points");
    report.plot("gains", &plot.with_each(Mark::Line, ["all moves", "from ply 20"].into_iter().zip(curves)))
}
