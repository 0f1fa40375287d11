//! The engine behind UCI. One thread reads, so that `stop` and `isready` are answered at once, and one carries out the
//! other commands in order.

mod command;
mod output;
mod session;

use std::{
    io::{self, BufRead, Read},
    path::PathBuf,
    sync::{Arc, Weak, mpsc},
};

use self::{command::Command, output::say, session::Session};
use crate::{
    Error, Result,
    answers::{Context, Request},
    games::Scale,
    search::Signals,
};
use web_time::{Duration, Instant};

/// Ten times what the longest possible game needs.
const LONGEST_LINE: u64 = 1 << 20;
/// When input ends, searches that end by themselves get this long, so that a short script gets its answers.
const LAST_CHANCE: Duration = Duration::from_secs(2);

/// Be a chess engine; this also runs with no arguments, when standard input is not a terminal
#[derive(clap::Args)]
pub(crate) struct UciRequest {
    /// Play as a person of this rating would, 400 to 3300: sets UCI_LimitStrength and UCI_Elo
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(400..=3300))]
    elo: Option<u16>,
    /// The scale that --elo is on, and the kind of play to imitate: sets RatingScale
    #[arg(long, ignore_case = true, default_value = "fide", requires = "elo")]
    scale: Scale,
    /// The knowledge file to ask: sets KnowledgeFile [default: the built-in model]
    #[arg(long, value_name = "FILE")]
    with: Option<PathBuf>,
}

impl Request for UciRequest {
    fn answer(&self, _: &Context<'_>) -> Result<()> {
        run(self)
    }
}

fn run(arguments: &UciRequest) -> Result<()> {
    let human = arguments.elo.into_iter().flat_map(|rating| {
        [("UCI_LimitStrength", "true".into()), ("UCI_Elo", rating.to_string()), ("RatingScale", arguments.scale.name())]
    });
    let mut session = Session::new(human.collect(), arguments.with.as_deref())?;
    let (sender, receiver) = mpsc::channel();
    let worker = std::thread::Builder::new()
        .stack_size(8 << 20)
        .spawn(move || receiver.into_iter().for_each(|command| session.obey(command)))?;
    // The searches that have been asked for and have not ended, and whether each would end by itself.
    let mut searches: Vec<(Weak<Signals>, bool)> = Vec::new();
    let tell = |searches: &[(Weak<Signals>, bool)], message: &dyn Fn(&Signals, bool)| {
        searches
            .iter()
            .for_each(|(signals, ends)| signals.upgrade().into_iter().for_each(|signals| message(&signals, *ends)));
    };
    let stop_endless = |signals: &Signals, ends: bool| {
        if !ends || signals.is_pondering() {
            signals.stop();
        }
    };
    let (mut input, mut patience) = (io::stdin().lock(), LAST_CHANCE);
    while let Some(command) = next_command(&mut input) {
        searches.retain(|(signals, _)| signals.strong_count() > 0);
        match command {
            Command::Quit => {
                patience = Duration::ZERO;
                break;
            }
            Command::Stop => tell(&searches, &|signals, _| signals.stop()),
            Command::PonderHit => tell(&searches, &|signals, _| signals.set_pondering(false)),
            Command::IsReady if !searches.is_empty() => say("readyok"),
            command => {
                if let Command::Go(go) = &command {
                    tell(&searches, &stop_endless);
                    searches.push((Arc::downgrade(&go.limits.signals), !go.is_infinite));
                }
                sender.send(command).map_err(Error::invalid)?;
            }
        }
    }
    drop(sender);
    tell(&searches, &stop_endless);
    let ended = Instant::now();
    while !worker.is_finished() && ended.elapsed() < patience {
        std::thread::sleep(Duration::from_millis(1));
    }
    tell(&searches, &|signals, _| signals.stop());
    worker.join().map_err(|_| Error::invalid("the search failed"))
}

/// Reads and obeys a script, with tiny searches, and without the options that take memory, time or files.
#[cfg(fuzzing)]
pub fn fuzz(mut script: &[u8]) {
    let mut session = Session::new(Vec::new(), None).expect("there is no option to refuse");
    while let Some(mut command) = next_command(&mut script) {
        match &mut command {
            Command::Go(go) => {
                (go.is_infinite, go.limits.nodes) = (false, Some(30));
                go.limits.signals.set_pondering(false);
            }
            Command::SetOption { name, .. }
                if ["hash", "threads", "time", "file", "path"]
                    .iter()
                    .any(|word| name.to_lowercase().contains(word)) =>
            {
                continue;
            }
            _ => {}
        }
        session.obey(command);
    }
}

fn next_command(input: &mut impl BufRead) -> Option<Command> {
    let mut line = Vec::new();
    if input.take(LONGEST_LINE).read_until(b'\n', &mut line).ok()? as u64 == LONGEST_LINE && !line.ends_with(b"\n") {
        input.skip_until(b'\n').ok()?;
        return Some(Command::Position(Err(format!("a line is longer than {LONGEST_LINE} bytes"))));
    }
    (!line.is_empty()).then(|| Command::parse(&String::from_utf8_lossy(&line)))
}
