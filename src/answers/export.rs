//! CLAMP's collections, written out.

use std::path::PathBuf;

use serde::Serialize;

use super::{Context, Request};
use crate::{
    Result,
    games::Source,
    memory::clamp::{Clamp, End},
    store::KnowledgeFile,
};

#[derive(Serialize)]
struct Exported {
    files: usize,
    boards: usize,
}

/// Write CLAMP's collections as the thesis's .MAP files
#[derive(clap::Args)]
pub struct ExportRequest {
    /// A knowledge file learned with --method clamp
    file: PathBuf,
    /// The folder for the move-to collections
    #[arg(long, value_name = "DIR")]
    collections: PathBuf,
    /// Another folder, for the move-from collections, whose files have the same names
    #[arg(long, value_name = "DIR")]
    move_from: Option<PathBuf>,
}

impl Request for ExportRequest {
    fn answer(&self, context: &Context<'_>) -> Result<()> {
        let clamp = Clamp::load(&KnowledgeFile::open(&self.file)?)?;
        let files = clamp.export(&self.collections, self.move_from.as_deref(), &[Source::File(self.file.clone())])?;
        let ends = [End::To].into_iter().chain(self.move_from.as_ref().map(|_| End::From));
        let boards: usize =
            ends.flat_map(|end| end.moves().map(move |mv| (end, mv))).map(|(end, mv)| clamp.boards(end, mv)).sum();
        context.result(&Exported { files, boards }, || {
            format!("{files} files, {} boards\n", crate::render::thousands(boards as u64))
        })
    }
}
