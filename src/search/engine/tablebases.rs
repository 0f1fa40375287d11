use std::{ffi::OsStr, sync::Arc, time::Duration};

use shakmaty::{Chess, KnownOutcome, Move, Position};
use shakmaty_syzygy::{AmbiguousWdl, Tablebase, Wdl};

use crate::{
    Error, Result,
    error::InFile,
    perception::is_fortress,
    search::{Limits, Repetitions, endings, value::TABLEBASE_WIN},
};

/// Endgame tables: our own of up to four pieces, and any of Syzygy's. The default has only ours.
#[derive(Clone)]
pub struct Tablebases(Arc<Tablebase<Chess>>);

impl Default for Tablebases {
    fn default() -> Self {
        Self(Arc::new(no_tables()))
    }
}

#[cfg(native)]
fn no_tables() -> Tablebase<Chess> {
    Tablebase::new()
}

/// A browser has no files.
#[cfg(not(native))]
fn no_tables() -> Tablebase<Chess> {
    use std::{
        io::{ErrorKind::Unsupported, Result},
        path::{Path, PathBuf},
    };

    use shakmaty_syzygy::filesystem::{Filesystem, RandomAccessFile};

    struct Empty;
    impl Filesystem for Empty {
        fn regular_file_size(&self, _: &Path) -> Result<u64> {
            Err(Unsupported.into())
        }
        fn read_dir(&self, _: &Path) -> Result<Vec<PathBuf>> {
            Err(Unsupported.into())
        }
        fn open(&self, _: &Path) -> Result<Box<dyn RandomAccessFile>> {
            Err(Unsupported.into())
        }
    }
    Tablebase::with_filesystem(Arc::new(Empty))
}

impl Tablebases {
    /// Opens the tables in some folders, which are separated as in the `PATH` variable.
    ///
    /// With them comes the fault of a folder that cannot be read or has no table, which does not cost the others.
    pub fn open(folders: impl AsRef<OsStr>) -> (Self, Result<()>) {
        let (mut tables, mut outcome) = (no_tables(), Ok(()));
        for folder in std::env::split_paths(&folders).filter(|folder| !folder.as_os_str().is_empty()) {
            match tables.add_directory(&folder).in_file(&folder) {
                Ok(0) => outcome = Err(Error::file(&folder, "has no Syzygy table, and is passed over")),
                added => outcome = outcome.and(added.map(drop)),
            }
        }
        (Self(Arc::new(tables)), outcome)
    }

    #[inline(always)]
    fn may_cover(&self, position: &Chess) -> bool {
        self.0.max_pieces() > 0
            && position.board().occupied().count() <= self.0.max_pieces()
            && !position.castles().any()
    }

    /// The result with best play, where that is certain.
    pub(crate) fn result(&self, position: &Chess) -> Option<KnownOutcome> {
        let syzygy = || {
            Some(self.may_cover(position).then(|| self.0.probe_wdl(position).ok())??.unambiguous()?)
                .map(|wdl| wdl as i32 / 2)
        };
        let fortress = || is_fortress(position.board()).then_some(0);
        position.outcome().known().or_else(|| {
            let value = endings::probe(position, 0, true).or_else(fortress).or_else(syzygy)?;
            Some(KnownOutcome::from_winner((value != 0).then(|| position.turn() ^ (value < 0))))
        })
    }

    /// The value of a position that a capture or a pawn's move has just reached.
    #[inline]
    pub(super) fn probe(&self, position: &Chess, ply: usize) -> Option<i32> {
        if position.halfmoves() > 0 || !self.may_cover(position) {
            return None;
        }
        Some(match self.0.probe_wdl_after_zeroing(position).ok()? {
            Wdl::Win => TABLEBASE_WIN - ply as i32,
            Wdl::Loss => ply as i32 - TABLEBASE_WIN,
            _ => 0,
        })
    }

    /// The value of each move, in which a win is worth more the sooner it resets the fifty-move count.
    pub(super) fn values(&self, position: &Chess, moves: &[Move]) -> Option<Vec<i32>> {
        let value = |&mv: &Move| {
            let after = crate::games::after(position, mv);
            let plies = match after.halfmoves() {
                _ if after.is_checkmate() => return Some(TABLEBASE_WIN),
                0 => 1,
                _ => 1 + self.0.probe_dtz(&after).ok()?.ignore_rounding().0.abs(),
            };
            Some(match self.0.probe_wdl(&after).ok()? {
                AmbiguousWdl::Loss | AmbiguousWdl::MaybeLoss => TABLEBASE_WIN - plies,
                AmbiguousWdl::Win | AmbiguousWdl::MaybeWin => plies - TABLEBASE_WIN,
                // The fifty-move rule draws these, but only against perfect play.
                other => -other.signum(),
            })
        };
        self.may_cover(position).then(|| moves.iter().map(value).collect()).flatten()
    }
}

/// Which of our own tables a search uses. Three pieces take no time worth counting, and four up to a second.
#[derive(Clone, Copy)]
pub(super) struct Endings {
    most_pieces: usize,
    may_wait: bool,
}

impl Endings {
    /// A search without a time limit must be repeatable, and so cannot depend on which tables happen to be ready.
    pub fn for_search(root: &Chess, limits: &Limits, is_wanted: bool) -> Self {
        let (pieces, is_timed) = (root.board().occupied().count(), limits.longest(root.turn()).is_some());
        let is_pressed = limits.clock.is_some_and(|clock| clock.left[root.turn()] < Duration::from_secs(5));
        let may_wait = pieces <= endings::MOST_PIECES + usize::from(!is_timed) && !is_pressed;
        Self {
            most_pieces: if !is_wanted {
                0
            } else if may_wait || is_timed {
                endings::MOST_PIECES
            } else {
                3
            },
            may_wait,
        }
    }

    #[inline]
    pub fn probe(self, position: &Chess, ply: usize) -> Option<i32> {
        let pieces = position.board().occupied().count();
        (pieces <= self.most_pieces).then(|| endings::probe(position, ply, self.may_wait || pieces <= 3)).flatten()
    }

    /// The value of each move, where one that brings a position up for the third time is a draw.
    pub fn values(self, position: &Chess, moves: &[Move], earlier: &Repetitions) -> Option<Vec<i32>> {
        let after = |position: &Chess, mv: Move, earlier: &Repetitions| {
            let (after, mut seen) = (crate::games::after(position, mv), earlier.clone());
            (seen.visit(&after) >= 3, after, seen)
        };
        let value = |&mv: &Move| {
            let (is_third, next, seen) = after(position, mv, earlier);
            let value = -self.probe(&next, 1)?;
            let can_repeat = || next.legal_moves().into_iter().any(|reply| after(&next, reply, &seen).0);
            Some(if is_third || value > 0 && can_repeat() { 0 } else { value })
        };
        (position.board().occupied().count() <= self.most_pieces).then(|| moves.iter().map(value).collect()).flatten()
    }
}
