//! Files that are read as text: a line, or some games, at a time.

use std::collections::VecDeque;

use super::{Source, blocks::Blocks, text::normalise};
use crate::{Progress, Result, error::InFile, parallel::map_in_order};

impl Source {
    /// Visits the text in pieces of whole games, each of about `bytes` or else the last of its file. With each
    /// come its file's name and how many lines precede it.
    #[cfg(native)]
    pub(crate) fn for_each_piece(
        &self,
        bytes: usize,
        progress: &dyn Progress,
        mut visit: impl FnMut(&[u8], &str, u64) -> Result<()>,
    ) -> Result<()> {
        self.for_each_text(progress, |name, text| {
            let mut lines = 0;
            let (mut blocks, mut piece, mut held) = (Blocks::new(text), String::new(), String::new());
            // The last block is held back, since it may have nothing but what follows the last game.
            while let Some(block) = blocks.next().in_file(name)? {
                if piece.len() >= bytes.max(1) {
                    visit(piece.as_bytes(), name, lines)?;
                    lines +=
                        memchr::memchr_iter(b'\n', normalise(std::mem::take(&mut piece)).as_bytes()).count() as u64;
                }
                piece += &std::mem::replace(&mut held, block.text);
            }
            piece += &held;
            if piece.is_empty() {
                Err(crate::Error::file(name, super::NO_GAMES))
            } else {
                visit(piece.as_bytes(), name, lines)
            }
        })
    }

    /// Maps every line on all threads, `together` at a time, and hands the results to `consume` in order. Blank lines
    /// at the end do not count.
    ///
    /// # Errors
    ///
    /// If the source cannot be read, if a line is longer than [`MAX_GAME_BYTES`](super::MAX_GAME_BYTES), or if
    /// `consume` fails.
    pub(crate) fn map_lines<T: Send>(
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
                    && let Some(block) = blocks.next().in_file(name)?
                {
                    for line in normalise(block.text).lines().map(|line| line.trim_start_matches('\u{feff}')) {
                        if line.trim().is_empty() {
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
