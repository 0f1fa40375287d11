//! The most beautiful mates and combinations of some records.

use std::{cell::RefCell, ffi::OsString, path::PathBuf, sync::Arc, time::Duration};

use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};
use shakmaty::{Color, Position};
use thread_local::ThreadLocal;

use super::{
    Context, Request, Show,
    context::{Forms, draw, output},
    options::positive,
};
use crate::{
    Progress, Result,
    games::{Game, fen, numbered, parse_stipulation},
    judgement::beauty::{Beauty, LineFinder, ScoredLine},
    render::{Diagram, thousands},
};

/// So many records are shared out among the threads at a time.
const TOGETHER: usize = 256;
const LISTED: usize = 10;
const DRAWN: usize = 60;

/// Score mates and combinations for beauty, and find them in games
#[derive(clap::Args)]
pub struct BeautyRequest {
    /// A file of games or problems, or - for standard input; or a FEN, or a game's moves
    #[arg(required = true, value_name = "FILE|POSITION")]
    subject: Vec<OsString>,
    /// The longest mates to look for [default: a problem's own length, and 3 in games]
    #[arg(long = "in", value_name = "N", value_parser = parse_stipulation)]
    within: Option<i32>,
    /// The most time for one position
    #[arg(long, value_name = "S", default_value_t = 2.0, value_parser = positive(1e7))]
    seconds: f64,
    /// How many to give [default: 10 as diagrams, and all as JSON or PGN]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    top: Option<u32>,
    /// Print them as puzzles in PGN
    #[arg(long, conflicts_with = "json")]
    pgn: bool,
    /// Draw them into this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

impl Request for BeautyRequest {
    fn answer(&self, context: &Context<'_>) -> Result<()> {
        let files = context.files_among(&self.subject);
        let picture = output(&self.svg, &files)?;
        let is_read = context.terminal.is_some() && !context.is_json && !self.pgn;
        let top = self.top.map_or(if is_read { LISTED } else { usize::MAX }, |top| top as usize);
        let (finders, mut results) = (ThreadLocal::new(), BeautyResults { best: Vec::new(), total: 0 });
        let find = |(_, game): &(usize, Game)| {
            let (time, signals) = (Duration::from_secs_f64(self.seconds), Arc::clone(&context.signals));
            finders
                .get_or_try(|| LineFinder::new(self.within, time, signals).map(RefCell::new))?
                .borrow_mut()
                .scored_lines(game)
        };
        let mut judge = |records: &mut Vec<(usize, Game)>| {
            let found: Vec<_> = records.par_iter().with_max_len(1).map(find).collect();
            for (found, (number, game)) in found.into_iter().zip(records.drain(..)) {
                let found = found
                    .map_err(|error| context.note(&format!("skipped record {number}: {error}")))
                    .unwrap_or_default();
                let record = Game { tags: game.tags, task: game.task, ..Game::default() };
                results.total += found.len() as u64;
                results.best.extend(found.into_iter().map(|scored| (scored, record.clone())));
            }
            if results.best.len() / 2 > top {
                results.keep(top);
            }
        };
        let (mut waiting, mut number) = (Vec::new(), 0);
        context.for_each((&self.subject, &files), context, |record| {
            number += 1;
            let game = record.map_err(|skipped| context.note(&format!("skipped {skipped}")));
            waiting.extend(game.map(|game| (number, game)));
            if waiting.len() == TOGETHER {
                judge(&mut waiting);
            }
            context.signals.check()
        })?;
        judge(&mut waiting);
        results.keep(top);
        context.signals.check()?;
        draw(&results, picture)?;
        context.show(results, Forms { pgn: self.pgn, html: false })
    }
}

/// A line, with the tags of its record.
type Found = (ScoredLine, Game);

/// Lines, most beautiful first.
struct BeautyResults {
    best: Vec<Found>,
    total: u64,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct BeautifulLine<'a> {
    fen: String,
    line: Vec<String>,
    #[serde(flatten)]
    beauty: &'a Beauty,
    mate_in: Option<i32>,
    played: Option<bool>,
    white: Option<&'a str>,
    black: Option<&'a str>,
    event: Option<&'a str>,
}

impl BeautyResults {
    fn keep(&mut self, top: usize) {
        self.best.sort_by(|a, b| b.0.beauty.beauty.total_cmp(&a.0.beauty.beauty));
        self.best.truncate(top);
    }
}

impl Show for BeautyResults {
    fn json(&self) -> Value {
        self.best.iter().map(describe).collect()
    }

    fn json_lines(&self) -> String {
        self.best.iter().map(|found| format!("{}\n", describe(found))).collect()
    }

    fn text(&self) -> String {
        let listed: String = (1..).zip(&self.best).map(|(place, found)| text(place, found)).collect();
        format!("{listed}Mates and combinations found: {}.\n", thousands(self.total))
    }

    fn svg(&self) -> Result<String> {
        Ok(Diagram::svg_sheet(&Vec::from_iter(self.best.iter().take(DRAWN).map(diagram))))
    }

    fn pgn(&self) -> Result<Option<String>> {
        Ok(Some(self.best.iter().map(|found| format!("{}\n", puzzle(found))).collect()))
    }
}

fn line(scored: &ScoredLine) -> Game {
    Game::of_line(&scored.position, &scored.line)
}

fn mate_in(scored: &ScoredLine) -> Option<i32> {
    line(scored).end().is_checkmate().then_some(scored.line.len().div_ceil(2) as i32)
}

fn describe((scored, record): &Found) -> Value {
    json!(BeautifulLine {
        fen: fen(&scored.position),
        line: line(scored).uci().split(' ').map(str::to_owned).collect(),
        beauty: &scored.beauty,
        mate_in: mate_in(scored),
        played: scored.played,
        white: record.player(Color::White),
        black: record.player(Color::Black),
        event: record.tags.get("Event"),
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
    let caption = [remark(scored), numbered(&scored.position, line(scored).moves)].into_iter().chain(title);
    Diagram::of_move(&scored.position, scored.line[0], caption.collect())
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
