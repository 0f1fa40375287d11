//! White's winning chance along a game, for the page and for reports.

use maud::html;

/// The plot's left edge and width. The page finds a move by the width of the first rectangle.
const SPAN: (f64, f64) = (5.0, 294.0);

/// A moment of a game: White's chance, the number of the move that led to it if that was White's, and the move's sign.
pub(crate) type Moment = (f64, Option<u32>, Option<&'static str>);

/// A cross is a mistake, and a ring a move that few would find.
pub(crate) fn chance_chart(moments: &[Moment]) -> String {
    let x = |place: usize| {
        (10.0 * (SPAN.0 + SPAN.1 * place as f64 / moments.len().max(2).saturating_sub(1) as f64)).round() / 10.0
    };
    let placed = || {
        moments
            .iter()
            .enumerate()
            .map(|(place, &(chance, number, sign))| (x(place), (105.0 - chance).round(), number, sign))
    };
    let curve: String = placed().map(|(x, y, ..)| format!("{x},{y} ")).collect();
    let every = 5 * (1 + moments.len() as u32 / 100);
    let chart = html! {
        svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 304 120" class="chart chances" role="img" aria-label="White's winning chance after each move" {
            rect x=(SPAN.0) y="5" width=(SPAN.1) height="100" fill="#403d39" {}
            polygon points={ "5,105 " (curve) "299,105" } fill="#e6e4e1" {}
            path d="M5 55H299" stroke="#888" stroke-width="0.5" {}
            @for (x, y, number, sign) in placed() {
                @if let Some(number) = number.filter(|number| number.is_multiple_of(every)) {
                    text x=(x) y="116" font-size="8" font-family="sans-serif" text-anchor="middle" fill="#888" { (number) }
                }
                @match sign {
                    Some("!") => circle class="find" cx=(x) cy=(y) r="3.5" fill="none" stroke="#3fa02a" stroke-width="2" {},
                    Some(_) => path class="cross" d={ "M" (x) " " (y) "m-3.5 -3.5l7 7m0 -7l-7 7" } stroke="#e23b3b" stroke-width="2" {},
                    None => {}
                }
            }
        }
    };
    chart.into_string()
}
