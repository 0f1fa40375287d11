//! Files that are read a line at a time.

use std::collections::VecDeque;

use super::{
    Source,
    blocks::{Blocks, mend_line_ends},
    text::decode,
};
use crate::{Progress, Result, error::InFile, parallel::map_in_order};

impl Source {
    /// Maps every line on all threads, `together` at a time, and hands the results to `consume` in order. Blank lines
    /// at the end do not count.
    ///
    /// # Errors
    ///
    /// If the source cannot be read, if a line is longer than [`MAX_GAME_BYTES`](super::MAX_GAME_BYTES), or if
    /// `consume` fails.
    pub fn map_lines<T: Send>(
        &self,
        progress: &dyn Progress,
        together: usize,
        map: impl Fn(&str) -> T + Sync,
        mut consume: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        progress.start("Reading lines", self.size()?);
        self.for_each_text(progress, |name, text| {
            let (mut blocks, mut lines, mut blanks) = (Blocks::of_lines(text), VecDeque::new(), 0);
            let next = || {
                while lines.is_empty()
                    && let Some(mut block) = blocks.next().in_file(name)?
                {
                    mend_line_ends(&mut block.text);
                    for line in decode(&block.text).lines().map(|line| line.trim_start_matches('\u{feff}')) {
                        if line.trim_matches(|c: char| c.is_whitespace() || c == '\x1A').is_empty() {
                            blanks += 1;
                        } else {
                            lines.extend(
                                std::iter::repeat_n(String::new(), std::mem::take(&mut blanks))
                                    .chain([line.to_owned()]),
                            );
                        }
                    }
                }
                Ok(Some(lines.drain(..lines.len().min(together.max(1))).collect::<Vec<_>>())
                    .filter(|task| !task.is_empty()))
            };
            map_in_order(
                next,
                |task| task.iter().map(|line| map(line)).collect::<Vec<_>>(),
                |results| results.into_iter().try_for_each(&mut consume),
            )
        })
    }
}
