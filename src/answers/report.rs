//! Reviews as one HTML file that needs no other. The template escapes all text but our own pictures.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use shakmaty::Color;

use super::{
    Show,
    profile::{caption, results, stretch},
    review::{diagram, heading, summary},
};
use crate::{
    Result,
    games::{Note, numbered},
    judgement::review::{Opening, Profile, Review, Reviewed},
    render::Diagram,
};

const STYLE: &str = include_str!("../../web/report.css");
const LEGEND: &str = "A solid arrow is the best move, and a dashed one the mistake. Marked squares and thin arrows show the point: blue for the mover, and red for the opponent.";

fn page(title: &str, body: &Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                link rel="icon" href="data:,";
                title { (title) }
                style { (PreEscaped(STYLE)) }
            }
            body {
                svg width="0" height="0" aria-hidden="true" { defs { (PreEscaped(Diagram::pieces())) } }
                main { (body) }
            }
        }
    };
    page.into_string()
}

fn figure(reviewed: &Reviewed, title: &str) -> Markup {
    html! { figure { (PreEscaped(diagram(reviewed).inline_svg())) figcaption { strong { (title) } " " (reviewed.remark()) } } }
}

fn game(review: &Review) -> Result<Markup> {
    let [white, black] = Color::ALL.map(|color| summary(review, color));
    let moments = Vec::from_iter(
        review.moves.iter().flatten().filter(|reviewed| reviewed.glyph().is_some() || reviewed.trap.is_some()),
    );
    let notes = |ply: usize| {
        let own = review
            .game
            .annotations
            .iter()
            .filter(move |own| own.after == ply + 1)
            .take_while(|own| own.note != Note::Open);
        own.filter_map(|own| if let Note::Comment(text) = &own.note { Some(text) } else { None })
    };
    Ok(html! { article {
        h1 { (review.game.title()) ", " (review.game.outcome()) }
        table.summary {
            tr { th {} @for color in Color::ALL { th { (review.game.player(color).unwrap_or(color.fold_wb("White", "Black"))) } } }
            @for (white, black) in white.iter().zip(&black) { tr { th { (white.1) } td { (white.2) } td { (black.2) } } }
        }
        div.graphs { (PreEscaped(review.svg()?)) }
        @if !moments.is_empty() { h2 { "Turning points" } p.legend { (LEGEND) } }
        div.figures { @for reviewed in &moments { (figure(reviewed, &heading(reviewed))) } }
        h2 { "Every move" }
        table.moves {
            tr { th { "Move" } th { "Value" } th { "Remark" } }
            @for (ply, reviewed) in review.moves.iter().enumerate() { @if let Some(reviewed) = reviewed {
                tr.mistake[reviewed.is_mistake()] {
                    th { (heading(reviewed)) }
                    td { @if reviewed.for_white().mate() == Some(0) { "mate" } @else { (reviewed.for_white()) } }
                    td {
                        (reviewed.remark())
                        @if reviewed.is_mistake() { " Best: " (numbered(&reviewed.position, reviewed.line.iter().take(6).copied().map(Some))) }
                        @for note in notes(ply) { " " q { (note) } }
                    }
                }
            } }
        }
    } })
}

/// Some reviewed games, each with its graphs, its turning points as diagrams, and every move.
pub(super) fn reviews_html(reviews: &[Review]) -> Result<String> {
    let games = reviews.iter().map(game).collect::<Result<Vec<_>>>()?;
    let title = if let [review] = reviews { review.game.title() } else { format!("{} games reviewed", reviews.len()) };
    Ok(page(&title, &html! { @for game in games { (game) } }))
}

fn tree(openings: &[Opening], is_open: bool) -> Markup {
    html! { ul.tree { @for (moves, last) in openings.iter().map(stretch) { li {
        @let line = html! { span { (moves) } " " small { (results(last)) } };
        @if last.next.is_empty() { (line) } @else { details open[is_open] { summary { (line) } (tree(&last.next, false)) } }
    } } } }
}

/// A player's weaknesses with their examples, and their openings.
pub(super) fn profile_html(profile: &Profile) -> String {
    let name = profile.names.join("; ");
    let body = html! {
        h1 { (name) }
        p { (profile.headline()) }
        p.legend { (LEGEND) }
        @for (title, chances, weaknesses) in profile.lists() {
            h2 { (title) }
            @if weaknesses.is_empty() { p { "Nothing stands out." } }
            @for weakness in weaknesses {
                h3 { (weakness.text) " " small { "wrong in " (weakness.mistakes) " of " (weakness.chances) " " (chances) } }
                div.figures { @for example in weakness.examples.iter().take(3) { (figure(&example.reviewed, &format!("{}.", caption(example)))) } }
            }
        }
        @for color in Color::ALL { @if !profile.openings[color].is_empty() {
            h2 { "Openings as " (color.fold_wb("White", "Black")) }
            (tree(&profile.openings[color], true))
        } }
    };
    page(&name, &body)
}
