//! The client for another program's UCI engine.

use std::{
    io::{BufRead, BufReader, Read, Write},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    time::{Duration, Instant},
};

use shakmaty::{CastlingMode, Chess, Move, Position};

use crate::{
    Error, Result,
    error::InFile,
    games::{fen, uci},
};

const GREETING_TIME: Duration = Duration::from_secs(10);
const SEARCH_TIME: Duration = Duration::from_secs(120);
const LONGEST_LINE: u64 = 1 << 16;
/// A mate, in pawns. Each move that it is away takes a hundredth off.
const MATE: f64 = 100.0;

/// A running UCI engine. Dropping it ends the process.
pub struct OutsideEngine {
    path: PathBuf,
    name: String,
    process: Child,
    lines: Receiver<String>,
}

impl OutsideEngine {
    /// Starts an engine.
    ///
    /// # Errors
    ///
    /// If it cannot be run, or does not answer as a UCI engine within ten seconds.
    pub fn start(path: &Path) -> Result<Self> {
        let mut command = Command::new(path);
        let mut process =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().in_file(path)?;
        let (sender, lines) = mpsc::sync_channel(256);
        let mut output = BufReader::new(process.stdout.take().ok_or_else(|| Error::file(path, "has no output"))?);
        std::thread::spawn(move || {
            let mut line = Vec::new();
            while output.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line).is_ok_and(|read| read > 0)
                && sender.send(String::from_utf8_lossy(&line).trim().to_owned()).is_ok()
            {
                line.clear();
            }
        });
        let (mut engine, mut name) = (Self { path: path.to_owned(), name: String::new(), process, lines }, None);
        engine.ask("uci", "uciok", GREETING_TIME, |line| {
            name = name.take().or(line.strip_prefix("id name ").map(str::to_owned))
        })?;
        engine.name = name.unwrap_or_else(|| "the engine".into());
        Ok(engine)
    }

    /// What it calls itself.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The value of each of these legal moves for the mover, in pawns, from a search of `depth` plies in all.
    ///
    /// # Errors
    ///
    /// If the engine dies, gives no score, or takes more than two minutes over one move.
    pub fn evaluate(&mut self, position: &Chess, moves: &[Move], depth: u32) -> Result<Vec<f64>> {
        let chess960 = position.castles().mode() == CastlingMode::Chess960;
        self.ask(
            &format!("setoption name UCI_Chess960 value {chess960}\nucinewgame\nisready"),
            "readyok",
            GREETING_TIME,
            |_| (),
        )?;
        // Searching the position after each move needs neither MultiPV nor searchmoves, which many engines lack.
        let mut evaluate = |step: Move| {
            let mut after = position.clone();
            after.play_unchecked(step);
            if after.legal_moves().is_empty() {
                return Ok(if after.is_check() { MATE } else { 0.0 });
            }
            let mut value = None;
            let search = format!(
                "position fen {} moves {}\ngo depth {}",
                fen(position),
                uci(position, step),
                depth.saturating_sub(1).max(1)
            );
            self.ask(&search, "bestmove", SEARCH_TIME, |line| value = score(line).or(value))?;
            value.map(|value| 0.0 - value).ok_or_else(|| Error::file(&self.path, "the engine gave no score"))
        };
        moves.iter().map(|&step| evaluate(step)).collect()
    }

    /// Sends commands, and hears each line until one starts with `last`.
    fn ask(&mut self, commands: &str, last: &str, time: Duration, mut hear: impl FnMut(&str)) -> Result<()> {
        let died = || Error::file(&self.path, format!("the engine ended before it said \"{last}\""));
        let input = self.process.stdin.as_mut().ok_or_else(died)?;
        input.write_all(format!("{commands}\n").as_bytes()).map_err(|_| died())?;
        let deadline = Instant::now() + time;
        loop {
            let left = deadline.checked_duration_since(Instant::now()).ok_or(RecvTimeoutError::Timeout);
            match left.and_then(|left| self.lines.recv_timeout(left)) {
                Ok(line) if line.starts_with(last) => return Ok(()),
                Ok(line) => hear(&line),
                Err(RecvTimeoutError::Disconnected) => return Err(died()),
                Err(RecvTimeoutError::Timeout) => {
                    return Err(Error::file(
                        &self.path,
                        format!("the engine did not say \"{last}\" within {} s", time.as_secs()),
                    ));
                }
            }
        }
    }
}

impl Drop for OutsideEngine {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// The score in an `info` line, in pawns for the side to move.
fn score(line: &str) -> Option<f64> {
    let words = line.strip_prefix("info ")?.split_whitespace().take_while(|&word| word != "string");
    let mut words = words.skip_while(|&word| word != "score").skip(1);
    match (words.next()?, f64::from(words.next()?.parse::<i32>().ok()?)) {
        ("cp", centipawns) => Some(centipawns / 100.0),
        ("mate", moves) => Some(if moves > 0.0 { MATE } else { -MATE } - moves / 100.0),
        _ => None,
    }
}
