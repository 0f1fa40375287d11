//! Results to standard output; progress and warnings to standard error.

use std::{
    io::{self, Write},
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use indicatif::{ProgressBar, ProgressStyle};

use crate::{Progress, answers::Terminal, games::printable};

/// A stage that ends sooner than this shows no bar.
const QUIET_MILLISECONDS: u128 = 250;

pub(super) struct Console {
    /// Whether a file goes to standard output, so that what is printed must go to standard error.
    yields_stdout: bool,
    bar: ProgressBar,
    steps: AtomicU64,
}

impl Console {
    pub fn new(yields_stdout: bool) -> Self {
        Self { yields_stdout, bar: ProgressBar::no_length().with_style(style("")), steps: AtomicU64::new(0) }
    }

    pub fn clear(&self) {
        self.bar.finish_and_clear();
    }
}

impl Terminal for Console {
    /// Colours are dropped unless it goes to a terminal.
    fn print(&self, text: &str) -> io::Result<()> {
        self.clear();
        if self.yields_stdout {
            anstream::stderr().write_all(text.as_bytes())
        } else {
            anstream::stdout().write_all(text.as_bytes())
        }
    }

    fn stream(&self, bytes: &[u8]) -> io::Result<()> {
        self.bar
            .suspend(|| if self.yields_stdout { io::stderr().write_all(bytes) } else { io::stdout().write_all(bytes) })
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
        let lines: Vec<String> = text.lines().map(printable).collect();
        self.bar.suspend(|| drop(writeln!(io::stderr(), "{}", lines.join("\n"))));
    }
}
