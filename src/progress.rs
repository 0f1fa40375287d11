/// Hears how far long work has come. `()` ignores it.
///
/// ```
/// struct Log;
/// impl degroot::Progress for Log {
///     fn start(&self, stage: &str, _total: Option<u64>) {
///         eprintln!("{stage}");
///     }
/// }
/// degroot::games::Reader::new(&[degroot::games::SAMPLE], &Log).collect()?;
/// # Ok::<(), degroot::Error>(())
/// ```
pub trait Progress: Sync {
    /// A stage starts, of `total` steps if that is known.
    fn start(&self, _stage: &str, _total: Option<u64>) {}

    /// More steps of the current stage are done.
    fn advance(&self, _steps: u64) {}

    /// Something that the user should keep seeing, such as a validation result.
    fn note(&self, _text: &str) {}
}

impl Progress for () {}
