use std::{cell::RefCell, path::PathBuf, time::Duration};

use anyhow::Result;
use rayon::prelude::*;
use serde_json::json;
use shakmaty::{Color, Position};
use thread_local::ThreadLocal;

use super::{Console, positive, subject::Subject};
use crate::{
    games::{Game, fen, numbered, parse_stipulation},
    judgement::beauty::{Gem, Prospector},
    render::{Diagram, thousands},
    store::{Output, write_atomically},
};

const LISTED: usize = 10;
/// So many records are shared out among the threads at a time.
const TOGETHER: usize = 256;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A file of games or problems, or - for standard input; or a FEN, or a game's moves
    #[arg(required = true, value_name = "FILE|POSITION")]
    subject: Vec<String>,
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

/// A gem, with the tags of its record.
type Found = (Gem, Game);

pub(super) fn run(arguments: &Arguments, console: &Console) -> Result<()> {
    let subject = Subject::new(&arguments.subject)?;
    let output = arguments.svg.as_ref().map(|path| Output::new(path, subject.sources())).transpose()?;
    let top = arguments.top.map_or(if console.json || arguments.pgn { usize::MAX } else { LISTED }, |top| top as usize);
    let (prospectors, mut best, mut total) = (ThreadLocal::new(), Vec::<Found>::new(), 0);
    let rank = |best: &mut Vec<Found>| {
        best.sort_by(|a, b| b.0.beauty.beauty.total_cmp(&a.0.beauty.beauty));
        best.truncate(top);
    };
    let mut judge = |games: &mut Vec<(usize, Game)>| {
        let gems = |game: &Game| {
            let new =
                || Prospector::new(arguments.within, Duration::from_secs_f64(arguments.seconds)).map(RefCell::new);
            prospectors.get_or_try(new)?.borrow_mut().gems(game)
        };
        for (gems, (number, game)) in games
            .par_iter()
            .with_max_len(1)
            .map(|(_, game)| gems(game))
            .collect::<Vec<_>>()
            .into_iter()
            .zip(games.drain(..))
        {
            let gems = gems.unwrap_or_else(|error| {
                console.warn(format!("skipped record {number}: {error}"));
                Vec::new()
            });
            total += gems.len() as u64;
            best.extend(
                gems.into_iter()
                    .map(|gem| (gem, Game { tags: game.tags.clone(), task: game.task.clone(), ..Game::default() })),
            );
        }
        if best.len() / 2 > top {
            rank(&mut best);
        }
    };
    let (mut waiting, mut number) = (Vec::new(), 0);
    subject.for_each(console, |record| {
        number += 1;
        waiting.extend(record.map_err(|skipped| console.warn(format!("skipped {skipped}"))).map(|game| (number, game)));
        if waiting.len() == TOGETHER {
            judge(&mut waiting);
        }
        Ok(())
    })?;
    judge(&mut waiting);
    rank(&mut best);

    if let Some(output) = output {
        let diagrams: Vec<Diagram> =
            best.iter().take(arguments.top.map_or(LISTED, |top| top as usize)).map(diagram).collect();
        write_atomically(output, |out| out.write_all(Diagram::svg_sheet(&diagrams).as_bytes()))?;
    }
    for (place, found) in (1..).zip(&best) {
        console.print(match () {
            _ if console.json => format!("{}\n", describe(found)),
            _ if arguments.pgn => format!("{}\n", puzzle(found)),
            _ => text(place, found),
        })?;
    }
    if !console.json && !arguments.pgn {
        console.print(format!("Mates and combinations found: {}.\n", thousands(total)))?;
    }
    Ok(())
}

fn line(gem: &Gem) -> Game {
    Game { start: gem.position.clone(), moves: gem.line.iter().copied().map(Some).collect(), ..Game::default() }
}

fn mate_in(gem: &Gem) -> Option<i32> {
    line(gem).end().is_checkmate().then_some(gem.line.len().div_ceil(2) as i32)
}

fn describe((gem, record): &Found) -> serde_json::Value {
    json!({
        "fen": fen(&gem.position),
        "line": line(gem).uci().split(' ').collect::<Vec<_>>(),
        "beauty": gem.beauty.beauty,
        "principles": gem.beauty.principles,
        "themes": gem.beauty.themes,
        "mate_in": mate_in(gem),
        "played": gem.played,
        "white": record.player(Color::White),
        "black": record.player(Color::Black),
        "event": record.tags.get("Event"),
    })
}

fn remark(gem: &Gem) -> String {
    let mut themes = Vec::from_iter(gem.beauty.themes.iter().map(ToString::to_string));
    themes.dedup();
    let fate = gem.played.map_or("", |played| if played { ", played" } else { ", missed" });
    format!("Beauty {:.1}{fate}{}{}", gem.beauty.beauty, if themes.is_empty() { "" } else { ": " }, themes.join(", "))
}

fn puzzle((gem, record): &Found) -> Game {
    let mut puzzle = Game { tags: record.problem_tags(mate_in(gem)), ..line(gem) };
    puzzle.comment(gem.line.len(), remark(gem));
    puzzle
}

fn diagram((gem, record): &Found) -> Diagram {
    let title = record.player(Color::White).map(|_| record.title());
    Diagram {
        bottom: gem.position.turn(),
        arrow: Diagram::arrow_of(&gem.position, gem.line[0]),
        caption: [remark(gem), numbered(&gem.position, line(gem).moves)].into_iter().chain(title).collect(),
        ..Diagram::new(gem.position.board().clone())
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
