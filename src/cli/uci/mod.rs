//! The engine behind UCI. One thread reads, so that `stop` and `isready` are answered at once, and one carries out the
//! other commands in order.

mod command;
mod output;
mod session;

use std::{
    io::{self, BufRead, Read},
    sync::{Arc, Weak, mpsc},
    time::{Duration, Instant},
};

use anyhow::Result;

use self::{command::Command, output::say, session::Session};
use crate::search::Signals;

/// Ten times what the longest possible game needs.
const LONGEST_LINE: u64 = 1 << 20;
/// When input ends, searches that end by themselves get this long, so that a short script gets its answers.
const LAST_CHANCE: Duration = Duration::from_secs(2);

pub(super) fn run() -> Result<()> {
    let (sender, receiver) = mpsc::channel();
    let worker = std::thread::Builder::new().stack_size(8 << 20).spawn(move || {
        let mut session = Session::default();
        receiver.into_iter().for_each(|command| session.obey(command));
    })?;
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
                sender.send(command)?;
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
    worker.join().map_err(|_| anyhow::anyhow!("the search failed"))
}

fn next_command(input: &mut impl BufRead) -> Option<Command> {
    let mut line = Vec::new();
    if input.take(LONGEST_LINE).read_until(b'\n', &mut line).ok()? as u64 == LONGEST_LINE && !line.ends_with(b"\n") {
        input.skip_until(b'\n').ok()?;
        return Some(Command::Position(Err(format!("a line is longer than {LONGEST_LINE} bytes"))));
    }
    (!line.is_empty()).then(|| Command::parse(&String::from_utf8_lossy(&line)))
}
