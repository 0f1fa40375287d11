use shakmaty::{Color, Position};

use super::{Mark, Plot};
use crate::{
    Result,
    games::Game,
    perception::{Connectivity, ConnectivityPoint, Phase},
};

/// Connectivity, entropy and mobility along a game, as one picture. Dots mark each side's middlegame.
///
/// # Errors
///
/// Never, unless the program is broken.
pub fn connectivity_plot(game: &Game) -> Result<String> {
    let (moments, first) =
        (ConnectivityPoint::along(game), f64::from(game.start.fullmoves().get()) - game.start.turn().fold_wb(0.5, 0.0));
    let plot = |title: String, axis: &str, measure: fn(Connectivity) -> f64| {
        Color::ALL.into_iter().enumerate().fold(Plot::new(title, "move", axis), |plot, (colour, color)| {
            let point =
                |moment: &ConnectivityPoint| (first + moment.ply as f64 / 2.0, measure(moment.side(color).measures));
            let middlegame = moments.iter().filter(|moment| moment.side(color).phase == Phase::Middlegame);
            plot.with(color.fold_wb("White", "Black"), Mark::Curve, colour, moments.iter().map(point)).with(
                "",
                Mark::Dots,
                colour,
                middlegame.map(point),
            )
        })
    };
    Plot::stack(&[
        plot(format!("{}, {}", game.title(), game.outcome()), "connectivity", |measures| measures.connectivity),
        plot("Dots mark each side's middlegame".into(), "entropy", |measures| measures.entropy),
        plot(String::new(), "mobility", |measures| measures.mobility.into()),
    ])
}
