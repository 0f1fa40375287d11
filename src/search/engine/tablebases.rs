use std::{ffi::OsStr, sync::Arc};

use shakmaty::{Chess, Move, Position};
use shakmaty_syzygy::{AmbiguousWdl, Tablebase, Wdl};

use crate::{Error, Result, error::InFile, search::value::TABLEBASE_WIN};

/// Syzygy endgame tables. The default has none.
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
            let mut after = position.clone();
            after.play_unchecked(mv);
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
