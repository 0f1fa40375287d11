//! Results to standard output; progress and warnings to standard error.

use std::{
    fmt::Display,
    io::{self, Write},
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use crate::{
    Progress,
    answers::Show,
    games::{Summary, printable},
    render::thousands,
    store::Output,
};

/// Commands other than `games` name only this many skipped games.
const SKIPS_NAMED: usize = 5;
/// A stage that ends sooner than this shows no bar.
const QUIET_MILLISECONDS: u128 = 250;

pub(super) struct Console {
    pub json: bool,
    /// Whether a file goes to standard output, so that what is printed must go to standard error.
    yields_stdout: bool,
    bar: ProgressBar,
    steps: AtomicU64,
}

impl Console {
    pub fn new(json: bool, yields_stdout: bool) -> Self {
        Self { json, yields_stdout, bar: ProgressBar::no_length().with_style(style("")), steps: AtomicU64::new(0) }
    }

    /// Prints text for people. Colours are dropped unless it goes to a terminal.
    pub fn print(&self, text: impl Display) -> io::Result<()> {
        self.clear();
        let text = text.to_string();
        if self.yields_stdout {
            anstream::stderr().write_all(text.as_bytes())
        } else {
            anstream::stdout().write_all(text.as_bytes())
        }
    }

    /// Prints part of a stream of results as it is.
    pub fn stream(&self, bytes: &[u8]) -> io::Result<()> {
        self.bar
            .suspend(|| if self.yields_stdout { io::stderr().write_all(bytes) } else { io::stdout().write_all(bytes) })
    }

    /// Prints a result in the form that was asked for.
    pub fn result(&self, json: &impl Serialize, text: impl FnOnce() -> String) -> anyhow::Result<()> {
        Ok(self.print(if self.json { serde_json::to_string(json)? + "\n" } else { text() })?)
    }

    /// An answer in the form that was asked for.
    pub fn form(&self, answer: &impl Show) -> String {
        if self.json { format!("{}\n", answer.json()) } else { answer.text() }
    }

    pub fn show(&self, answer: &impl Show) -> io::Result<()> {
        self.print(self.form(answer))
    }

    /// Writes an answer's picture, if a file was named for it.
    pub fn draw(&self, answer: &impl Show, output: Option<Output>) -> crate::Result<()> {
        let Some(output) = output else { return Ok(()) };
        let svg = answer.svg()?;
        output.write(|out| out.write_all(svg.as_bytes()))
    }

    /// Lets `work` write a stream of results: to a file that appears only if it succeeds, or else to standard output.
    pub fn write_to(
        &self,
        output: Option<Output>,
        work: impl FnOnce(&mut dyn FnMut(&[u8]) -> io::Result<()>) -> crate::Result<()>,
    ) -> crate::Result<()> {
        let Some(output) = output else { return work(&mut |bytes| self.stream(bytes)) };
        // A fault of the input keeps its own message, and one in writing gets the file's name.
        let mut fault = None;
        let written = output.write(|out| {
            work(&mut |bytes| out.write_all(bytes)).map_err(|error| match error {
                crate::Error::Output(cause) => cause,
                other => io::Error::other(fault.insert(other).to_string()),
            })
        });
        fault.map_or(written, Err)
    }

    pub fn warn(&self, text: impl Display) {
        let lines: Vec<String> = text.to_string().lines().map(printable).collect();
        self.bar.suspend(|| drop(writeln!(io::stderr(), "{}", lines.join("\n"))));
    }

    /// Names the first few games that were skipped, and counts the rest.
    pub fn warn_of_skips(&self, summary: &Summary) {
        summary.skipped.iter().take(SKIPS_NAMED).for_each(|skipped| self.warn(format!("skipped {skipped}")));
        if let more @ 1.. = summary.skipped_games.saturating_sub(SKIPS_NAMED as u64) {
            self.warn(format!("skipped {} more: `degroot games` lists them", thousands(more)));
        }
        self.warn_of_faults(summary);
    }

    /// The same for the faults that cost no game.
    pub fn warn_of_faults(&self, summary: &Summary) {
        summary.warnings.iter().take(SKIPS_NAMED).for_each(|warning| self.warn(format!("warning: {warning}")));
        if summary.warnings.len() > SKIPS_NAMED {
            self.warn("warning: there are more, which `degroot games` lists");
        }
    }

    pub fn clear(&self) {
        self.bar.finish_and_clear();
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the templates are tested").progress_chars("=> ")
}

impl Progress for Console {
    fn start(&self, stage: &str, total: Option<u64>) {
        self.bar.set_style(style(""));
        self.bar.reset();
        self.steps.store(0, Relaxed);
        self.bar.set_message(stage.to_owned());
        total.map_or_else(|| self.bar.unset_length(), |total| self.bar.set_length(total));
    }

    fn advance(&self, steps: u64) {
        let done = self.steps.fetch_add(steps, Relaxed) + steps;
        if self.bar.is_hidden() || self.bar.elapsed().as_millis() < QUIET_MILLISECONDS {
            return;
        }
        if self.bar.position() == 0 {
            let known = self.bar.length().is_some();
            self.bar.set_style(style(if known {
                "{msg} [{bar:30}] {percent}%, {eta} left"
            } else {
                "{msg} {spinner} {bytes}"
            }));
        }
        self.bar.set_position(done);
    }

    fn note(&self, text: &str) {
        self.warn(text);
    }
}
