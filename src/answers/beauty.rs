//! The most beautiful mates and combinations of some records.

use std::{cell::RefCell, sync::Arc, time::Duration};

use rayon::prelude::*;
use serde_json::{Value, json};
use shakmaty::{Color, Position};
use thread_local::ThreadLocal;

use super::Show;
use crate::{
    Progress, Result,
    games::{Game, Skipped, fen, numbered},
    judgement::beauty::{LineFinder, ScoredLine},
    render::{Diagram, thousands},
    search::Signals,
};

/// So many records are shared out among the threads at a time.
const TOGETHER: usize = 256;
const DRAWN: usize = 60;

/// A gem, with the tags of its record.
type Found = (ScoredLine, Game);

/// Gems, most beautiful first.
pub struct Gems {
    best: Vec<Found>,
    total: u64,
}

impl Gems {
    /// Judges each record that `read` hands over, and keeps the `top` best. Mates are looked for `within` so many
    /// moves, for at most `time` each. `progress` is told of each record that is skipped.
    ///
    /// # Errors
    ///
    /// If `read` fails.
    pub fn new(
        read: impl FnOnce(&mut dyn FnMut(Result<Game, Skipped>) -> Result<()>) -> Result<()>,
        (within, time, top): (Option<i32>, Duration, usize),
        signals: &Arc<Signals>,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let (finders, mut scored_lines) = (ThreadLocal::new(), Self { best: Vec::new(), total: 0 });
        let find = |(_, game): &(usize, Game)| {
            let new = || LineFinder::new(within, time, Arc::clone(signals)).map(RefCell::new);
            finders.get_or_try(new)?.borrow_mut().scored_lines(game)
        };
        let mut judge = |records: &mut Vec<(usize, Game)>| {
            let found: Vec<_> = records.par_iter().with_max_len(1).map(find).collect();
            for (found, (number, game)) in found.into_iter().zip(records.drain(..)) {
                let found = found
                    .map_err(|error| progress.note(&format!("skipped record {number}: {error}")))
                    .unwrap_or_default();
                let record = Game { tags: game.tags, task: game.task, ..Game::default() };
                scored_lines.total += found.len() as u64;
                scored_lines.best.extend(found.into_iter().map(|scored| (scored, record.clone())));
            }
            if scored_lines.best.len() / 2 > top {
                scored_lines.keep(top);
            }
        };
        let (mut waiting, mut number) = (Vec::new(), 0);
        read(&mut |record| {
            number += 1;
            waiting.extend(
                record.map_err(|skipped| progress.note(&format!("skipped {skipped}"))).map(|game| (number, game)),
            );
            if waiting.len() == TOGETHER {
                judge(&mut waiting);
            }
            signals.check()
        })?;
        judge(&mut waiting);
        scored_lines.keep(top);
        signals.check().map(|()| scored_lines)
    }

    fn keep(&mut self, top: usize) {
        self.best.sort_by(|a, b| b.0.beauty.beauty.total_cmp(&a.0.beauty.beauty));
        self.best.truncate(top);
    }

    /// Each as a line of JSON.
    pub fn json_lines(&self) -> impl Iterator<Item = String> {
        self.best.iter().map(|found| format!("{}\n", describe(found)))
    }

    /// Each as a puzzle in PGN.
    pub fn puzzles(&self) -> impl Iterator<Item = String> {
        self.best.iter().map(|found| format!("{}\n", puzzle(found)))
    }
}

impl Show for Gems {
    fn json(&self) -> Value {
        self.best.iter().map(describe).collect()
    }

    fn text(&self) -> String {
        let listed: String = (1..).zip(&self.best).map(|(place, found)| text(place, found)).collect();
        format!("{listed}Mates and combinations found: {}.\n", thousands(self.total))
    }

    fn svg(&self) -> Result<String> {
        Ok(Diagram::svg_sheet(&Vec::from_iter(self.best.iter().take(DRAWN).map(diagram))))
    }
}

fn line(scored: &ScoredLine) -> Game {
    Game { start: scored.position.clone(), moves: scored.line.iter().copied().map(Some).collect(), ..Game::default() }
}

fn mate_in(scored: &ScoredLine) -> Option<i32> {
    line(scored).end().is_checkmate().then_some(scored.line.len().div_ceil(2) as i32)
}

fn describe((scored, record): &Found) -> Value {
    json!({
        "fen": fen(&scored.position),
        "line": line(scored).uci().split(' ').collect::<Vec<_>>(),
        "beauty": scored.beauty.beauty,
        "principles": scored.beauty.principles,
        "themes": scored.beauty.themes,
        "mate_in": mate_in(scored),
        "played": scored.played,
        "white": record.player(Color::White),
        "black": record.player(Color::Black),
        "event": record.tags.get("Event"),
    })
}

fn remark(scored: &ScoredLine) -> String {
    let mut themes = Vec::from_iter(scored.beauty.themes.iter().map(ToString::to_string));
    themes.dedup();
    let fate = scored.played.map_or("", |played| if played { ", played" } else { ", missed" });
    format!(
        "Beauty {:.1}{fate}{}{}",
        scored.beauty.beauty,
        if themes.is_empty() { "" } else { ": " },
        themes.join(", ")
    )
}

fn puzzle((scored, record): &Found) -> Game {
    let mut puzzle = Game { tags: record.problem_tags(mate_in(scored)), ..line(scored) };
    puzzle.comment(scored.line.len(), remark(scored));
    puzzle
}

fn diagram((scored, record): &Found) -> Diagram {
    let title = record.player(Color::White).map(|_| record.title());
    Diagram {
        bottom: scored.position.turn(),
        arrow: Diagram::arrow_of(&scored.position, scored.line[0]),
        caption: [remark(scored), numbered(&scored.position, line(scored).moves)].into_iter().chain(title).collect(),
        ..Diagram::new(scored.position.board().clone())
    }
}

fn text(place: usize, found: &Found) -> String {
    let (diagram, principles) = (diagram(found), found.0.beauty.principles.named());
    let shares = Vec::from_iter(
        principles.iter().filter(|(_, points)| *points != 0.0).map(|(name, points)| format!("{name} {points:.1}")),
    );
    format!(
        "\x1b[1m{place:2}. {}\x1b[0m\n    {}\n    {}\n\n{}\n",
        diagram.caption[0],
        diagram.caption[1..].join("\n    "),
        shares.join(", "),
        diagram.text()
    )
}
