//! Talking to another program, a line at a time and never for ever.

use std::{
    collections::VecDeque,
    io::{BufRead, BufReader, Read, Write},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    sync::{
        Arc, Mutex,
        mpsc::{self, Receiver, RecvTimeoutError},
    },
    thread::JoinHandle,
};

use crate::{Error, Result, error::InFile, games::printable, search::Signals};
use web_time::{Duration, Instant};

const LONGEST_LINE: u64 = 1 << 16;
/// How many lines are quoted of a program that dies.
const LAST_LINES: usize = 3;

/// Dropping it ends the program, and whatever that started.
pub(super) struct Process {
    path: PathBuf,
    child: Child,
    lines: Receiver<String>,
    /// The last lines of its standard error, and the thread that reads them.
    complaints: Arc<Mutex<VecDeque<String>>>,
    complaining: JoinHandle<()>,
}

impl Process {
    pub fn start(path: &Path) -> Result<Self> {
        let mut command = Command::new(path);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let (mut child, (sender, lines)) = (command.spawn().in_file(path)?, mpsc::sync_channel(256));
        let complaints = Arc::<Mutex<VecDeque<String>>>::default();
        let kept = Arc::clone(&complaints);
        listen(child.stdout.take(), move |line| sender.send(line).is_ok());
        let complaining =
            listen(child.stderr.take(), move |line| kept.lock().map(|mut kept| keep_last(&mut kept, line)).is_ok());
        Ok(Self { path: path.to_owned(), child, lines, complaints, complaining })
    }

    pub fn fault(&self, what: impl std::fmt::Display) -> Error {
        Error::file(&self.path, format!("the engine {what}"))
    }

    /// A program that has ended is noticed when its output ends.
    fn send(&mut self, commands: &str) {
        let _ = self.child.stdin.as_mut().map(|input| input.write_all(format!("{commands}\n").as_bytes()));
    }

    fn last_words(&self, mut said: VecDeque<String>) -> String {
        // A process that it started may keep the pipe open.
        let began = Instant::now();
        while !self.complaining.is_finished() && began.elapsed() < Duration::from_millis(200) {
            std::thread::sleep(Duration::from_millis(1));
        }
        said.extend(self.complaints.lock().iter().flat_map(|lines| lines.iter().cloned()));
        let words = Vec::from_iter(said.iter().map(|line| format!("\"{:.300}\"", printable(line)))).join(", ");
        if words.is_empty() { words } else { format!("; its last words were {words}") }
    }

    /// Sends commands, and hears each line until one starts with `last`, which is returned.
    pub fn ask(&mut self, commands: &str, last: &str, time: Duration, hear: impl FnMut(&str)) -> Result<String> {
        self.ask_until_stopped(commands, last, time, &Signals::default(), hear)
    }

    /// The same for a search, which is told to stop when `signals` are.
    pub fn ask_until_stopped(
        &mut self,
        commands: &str,
        last: &str,
        time: Duration,
        signals: &Signals,
        mut hear: impl FnMut(&str),
    ) -> Result<String> {
        self.send(commands);
        let mut is_told = false;
        let (began, mut said) = (Instant::now(), VecDeque::new());
        loop {
            if signals.is_stopped() && !std::mem::replace(&mut is_told, true) {
                self.send("stop");
            }
            let left = time.checked_sub(began.elapsed()).ok_or(RecvTimeoutError::Timeout);
            match left.and_then(|left| self.lines.recv_timeout(left.min(Duration::from_millis(50)))) {
                Err(RecvTimeoutError::Timeout) if began.elapsed() < time => {}
                Ok(line) if line.starts_with(last) => return Ok(line),
                Ok(line) => {
                    hear(&line);
                    keep_last(&mut said, line);
                }
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(self.fault(format!("ended before it said \"{last}\"{}", self.last_words(said))));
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
        #[cfg(native)]
        let _ = kill_tree::blocking::kill_tree_with_config(
            self.child.id(),
            &kill_tree::Config { signal: "SIGKILL".into(), ..Default::default() },
        );
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Hands each line to `hear` on a thread of its own, for as long as that returns true.
fn listen(
    pipe: Option<impl Read + Send + 'static>,
    mut hear: impl FnMut(String) -> bool + Send + 'static,
) -> JoinHandle<()> {
    std::thread::spawn(move || {
        let (Some(mut pipe), mut line) = (pipe.map(BufReader::new), Vec::new()) else { return };
        while pipe.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line).is_ok_and(|read| read > 0)
            && hear(String::from_utf8_lossy(&line).trim().to_owned())
        {
            line.clear();
        }
    })
}

fn keep_last(lines: &mut VecDeque<String>, line: String) {
    lines.extend(Some(line).filter(|line| !line.is_empty()));
    lines.drain(..lines.len().saturating_sub(LAST_LINES));
}
