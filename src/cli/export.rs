use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use super::Console;
use crate::{
    games::Source,
    memory::clamp::{Clamp, End},
    store::KnowledgeFile,
};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A knowledge file learned with --method clamp
    file: PathBuf,
    /// The folder for the move-to collections
    #[arg(long, value_name = "DIR")]
    collections: PathBuf,
    /// Another folder, for the move-from collections, whose files have the same names
    #[arg(long, value_name = "DIR")]
    move_from: Option<PathBuf>,
}

pub(super) fn run(arguments: &Arguments, console: &Console) -> Result<()> {
    let clamp = Clamp::load(&KnowledgeFile::open(&arguments.file)?)?;
    let files = clamp.export(
        &arguments.collections,
        arguments.move_from.as_deref(),
        &[Source::File(arguments.file.clone())],
    )?;
    let ends = [End::To].into_iter().chain(arguments.move_from.as_ref().map(|_| End::From));
    let boards: usize =
        ends.flat_map(|end| end.moves().map(move |mv| (end, mv))).map(|(end, mv)| clamp.boards(end, mv)).sum();
    console.result(&json!({ "files": files, "boards": boards }), || {
        format!("{files} files, {} boards\n", crate::render::thousands(boards as u64))
    })
}
