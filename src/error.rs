use std::{fmt::Display, io, path::Path};

/// Why an operation failed. Every message is written to be shown to a user as it stands.
///
/// ```
/// let error = degroot::games::parse_position("e4 e4").unwrap_err();
/// assert!(matches!(error, degroot::Error::Invalid(message) if message.contains("illegal")));
/// ```
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read or written, or does not hold what it should.
    #[error("{name}: {reason}")]
    File {
        /// The file, as the user named it.
        name: String,
        /// What is wrong with it.
        reason: String,
    },
    /// A position, move, chunk or option is not valid, or the input is not enough for the job.
    #[error("{0}")]
    Invalid(String),
    /// Results could not be passed on, as when a pipe is closed.
    #[error(transparent)]
    Output(#[from] io::Error),
}

/// The result of an operation that can fail with an [`Error`].
///
/// ```
/// fn plies(moves: &str) -> degroot::Result<usize> {
///     Ok(degroot::games::parse_position(moves)?.moves.len())
/// }
/// assert_eq!(plies("e4 e5")?, 2);
/// # Ok::<(), degroot::Error>(())
/// ```
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn file(path: impl AsRef<Path>, reason: impl Display) -> Self {
        Self::File { name: path.as_ref().display().to_string(), reason: reason.to_string() }
    }

    pub(crate) fn invalid(reason: impl Display) -> Self {
        Self::Invalid(reason.to_string())
    }
}

/// Names the file that a library's error is about.
pub(crate) trait InFile<T> {
    fn in_file(self, path: impl AsRef<Path>) -> Result<T>;
}

impl<T, E: Display> InFile<T> for Result<T, E> {
    fn in_file(self, path: impl AsRef<Path>) -> Result<T> {
        self.map_err(|error| Error::file(path, error))
    }
}

/// Returns [`Error::Invalid`] with this message unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err($crate::Error::Invalid(format!($($message)+)));
        }
    };
}
pub(crate) use ensure;
