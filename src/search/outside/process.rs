//! Talking to another program, a line at a time and never for ever.

use std::{
    io::{BufRead, BufReader, Read, Write},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    time::{Duration, Instant},
};

use crate::{Error, Result, error::InFile};

const LONGEST_LINE: u64 = 1 << 16;

/// Dropping it ends the program, and whatever that started.
pub(super) struct Process {
    path: PathBuf,
    child: Child,
    lines: Receiver<String>,
}

impl Process {
    pub fn start(path: &Path) -> Result<Self> {
        let mut command = Command::new(path);
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().in_file(path)?;
        let (sender, lines) = mpsc::sync_channel(256);
        let mut output = BufReader::new(child.stdout.take().ok_or_else(|| Error::file(path, "has no output"))?);
        std::thread::spawn(move || {
            let mut line = Vec::new();
            while output.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line).is_ok_and(|read| read > 0)
                && sender.send(String::from_utf8_lossy(&line).trim().to_owned()).is_ok()
            {
                line.clear();
            }
        });
        Ok(Self { path: path.to_owned(), child, lines })
    }

    pub fn fault(&self, what: impl std::fmt::Display) -> Error {
        Error::file(&self.path, format!("the engine {what}"))
    }

    /// Sends commands, and hears each line until one starts with `last`, which is returned.
    pub fn ask(&mut self, commands: &str, last: &str, time: Duration, mut hear: impl FnMut(&str)) -> Result<String> {
        // A program that has ended is noticed below, when its output ends.
        let _ = self.child.stdin.as_mut().map(|input| input.write_all(format!("{commands}\n").as_bytes()));
        let began = Instant::now();
        loop {
            let left = time.checked_sub(began.elapsed()).ok_or(RecvTimeoutError::Timeout);
            match left.and_then(|left| self.lines.recv_timeout(left)) {
                Ok(line) if line.starts_with(last) => return Ok(line),
                Ok(line) => hear(&line),
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(self.fault(format!("ended before it said \"{last}\"")));
                }
                Err(RecvTimeoutError::Timeout) => {
                    return Err(self.fault(format!("did not say \"{last}\" within {} s", time.as_secs())));
                }
            }
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let config = kill_tree::Config { signal: "SIGKILL".into(), ..Default::default() };
        let _ = kill_tree::blocking::kill_tree_with_config(self.child.id(), &config);
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
