//! Two engines or settings against each other.

use std::{path::PathBuf, time::Duration};

use clap::value_parser;
use serde::Serialize;

use super::{
    Context, Request,
    options::{name_and_value, source},
};
use crate::{
    Result,
    error::ensure,
    games::{Reader, Source},
    lab::matches::{Match, Program, Rules, Standing, sample_openings},
    search::{Clock, Limits},
    store::Output,
};

#[derive(Serialize)]
struct MatchAnswer<'a> {
    #[serde(flatten)]
    standing: &'a Standing,
    players: [&'a str; 2],
}

const USUAL_CLOCK: [Duration; 2] = [Duration::from_secs(1), Duration::from_millis(10)];

/// Play two engines or settings against each other
#[derive(clap::Args)]
pub struct MatchRequest {
    /// The first player: "degroot", or the path of a UCI engine
    #[arg(value_name = "FIRST", default_value = "degroot")]
    first_player: PathBuf,
    /// The second player
    #[arg(value_name = "SECOND", default_value = "degroot")]
    second_player: PathBuf,
    /// A UCI option for the first player; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = name_and_value)]
    first: Vec<(String, String)>,
    /// A UCI option for the second player
    #[arg(long, value_name = "NAME=VALUE", value_parser = name_and_value)]
    second: Vec<(String, String)>,
    /// How many games; an odd number is rounded up, since each opening is played with both colours
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = value_parser!(u32).range(1..=100_000))]
    games: u32,
    /// Seconds for a game, and after a plus for each move [default without another limit: 1+0.01]
    #[arg(long, value_name = "TIME", value_parser = clock)]
    time: Option<[Duration; 2]>,
    /// Milliseconds for each move
    #[arg(long, value_name = "MS", value_parser = value_parser!(u32).range(1..))]
    think: Option<u32>,
    /// Plies for each move
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=99))]
    depth: Option<u32>,
    /// Nodes for each move
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// PGN or EPD: games start where these end, in order [default: six moves of the bundled games]
    #[arg(long, value_name = "FILE", value_parser = source())]
    openings: Option<Source>,
    /// End a game once both players agree on its result
    #[arg(long)]
    adjudicate: bool,
    /// Write the games as PGN to this file
    #[arg(short, long, alias = "out", value_name = "OUT")]
    output: Option<PathBuf>,
}

fn clock(text: &str) -> Result<[Duration; 2], &'static str> {
    let (time, increment) = text.split_once('+').unwrap_or((text, "0"));
    let seconds = |text: &str| {
        text.trim().parse().ok().filter(|seconds| (0.0..=1e6).contains(seconds)).map(Duration::from_secs_f64)
    };
    let both = seconds(time).filter(|time| !time.is_zero()).zip(seconds(increment));
    both.map(Into::into).ok_or("expected seconds, such as 60 or 5+0.05")
}

impl Request for MatchRequest {
    fn answer(&self, context: &Context<'_>) -> Result<()> {
        let entrants =
            [(&self.first_player, &self.first), (&self.second_player, &self.second)].map(|(path, options)| Program {
                path: (path.as_os_str() != "degroot").then(|| path.clone()),
                options: options.clone(),
            });
        let named = entrants.iter().flat_map(|entrant| {
            entrant.path.iter().cloned().chain(entrant.options.iter().map(|(_, value)| value.into()))
        });
        let inputs: Vec<Source> = named.map(Source::File).chain(self.openings.clone()).collect();
        let output = self.output.as_ref().map(|path| Output::for_games(path, &inputs)).transpose()?;
        let openings = match &self.openings {
            None => sample_openings()?,
            Some(file) => {
                let (openings, summary) = Reader::new(std::slice::from_ref(file), context).collect()?;
                context.report(summary);
                openings
            }
        };
        let time = self.think.map(|time| Duration::from_millis(time.into()));
        let mut limits = Limits {
            depth: self.depth,
            nodes: self.nodes,
            time,
            signals: context.signals.clone(),
            ..Limits::default()
        };
        if let Some([time, increment]) = self.time.or((!limits.is_finite()).then_some(USUAL_CLOCK)) {
            limits.clock = Some(Clock::new(time, increment));
        }
        let (rules, games) = (Rules { limits, adjudicate: self.adjudicate }, self.games as usize);
        let (played, outcome) = Match { entrants: [&entrants[0], &entrants[1]], openings: &openings, games, rules }
            .play_until_stopped(context);
        if played.is_empty() {
            return outcome;
        }
        if let Some(output) = output {
            output.write(|out| played.iter().try_for_each(|played| writeln!(out, "{}", played.game)))?;
        }
        let (standing, names) = (
            Standing::of(&played),
            [0, 1]
                .map(|seat| ["White", "Black"][(seat + played[0].number) % 2])
                .map(|tag| played[0].game.tags.get(tag).unwrap_or_default()),
        );
        context.result(&MatchAnswer { standing: &standing, players: names }, || text(&standing, names))?;
        outcome?;
        ensure!(standing.failures == [0; 2], "an engine failed, and lost each game in which it did");
        Ok(())
    }
}

fn text(standing: &Standing, [first, second]: [&str; 2]) -> String {
    let &Standing { games, wins, draws, losses, score, elo, interval: [low, high], time_losses, .. } = standing;
    format!(
        "first       {first}\nsecond      {second}\ngames       {games}: the first won {wins}, drew {draws} and lost {losses}\n\
         score       {score:.1}%\nElo         {elo:+.0} (95% interval {low:+.0} to {high:+.0})\n\
         on time     the first lost {}, and the second {}\n",
        time_losses[0], time_losses[1]
    )
}
