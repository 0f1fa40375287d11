use std::path::PathBuf;

use super::name_and_value;
use crate::search::EngineCommand;

#[derive(clap::Args, Default, PartialEq)]
pub(super) struct EngineOptions {
    /// Search with this UCI engine in place of ours
    #[arg(long, value_name = "PATH")]
    pub engine: Option<PathBuf>,
    /// A UCI option for that engine; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = name_and_value, requires = "engine")]
    engine_option: Vec<(String, String)>,
}

impl EngineOptions {
    pub fn command(&self) -> Option<EngineCommand> {
        self.engine.clone().map(|path| EngineCommand { path, options: self.engine_option.clone() })
    }
}
