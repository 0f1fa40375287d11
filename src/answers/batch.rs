//! A file of questions, one a line, answered as JSON Lines.

use serde::Serialize;

use super::Context;
use crate::{Error, Result, error::ensure, games::Source};

/// Without a search, a line is too little work to hand to a thread.
const LINES_A_TASK: usize = 128;

/// What stands in the place of a record that has no answer.
#[derive(Serialize)]
pub(super) struct Failure {
    pub error: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<u64>,
    pub line_number: Option<u64>,
}

pub(super) fn answer<T: Serialize>(
    file: &Source,
    searches: bool,
    context: &Context<'_>,
    answer: impl Fn(&str) -> Result<T> + Sync,
) -> Result<()> {
    let json = |line: &str| -> Result<Vec<u8>> {
        let mut json = Vec::with_capacity(4096);
        serde_json::to_writer(&mut json, &answer(line)?).map(|()| json).map_err(Error::invalid)
    };
    let (mut lines, mut failures, mut pending) = (0_u64, 0_u64, Vec::new());
    let read = file.map_lines(context, if searches { 1 } else { LINES_A_TASK }, json, |json| {
        // An engine or a file that fails is no fault of one line's.
        let json = if let Err(fault @ Error::File { .. }) = json { return Err(fault) } else { json };
        (lines, failures) = (lines + 1, failures + u64::from(json.is_err()));
        let failure = |error: Error| Failure { error: error.to_string(), problem: None, line_number: Some(lines) };
        pending.extend(json.or_else(|error| serde_json::to_vec(&failure(error))).map_err(Error::invalid)?);
        pending.push(b'\n');
        if pending.len() >= 1 << 16 || searches {
            context.stream(&pending)?;
            pending.clear();
        }
        Ok(())
    });
    context.stream(&pending)?;
    read?;
    ensure!(failures == 0, "{failures} of {lines} lines could not be answered; each has an error in its place");
    Ok(())
}
