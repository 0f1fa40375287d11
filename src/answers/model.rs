//! Knowledge that many requests can share.

use std::{
    path::Path,
    sync::{Arc, LazyLock, OnceLock},
};

use clap::{Args, ValueEnum};
use schemars::JsonSchema;
use serde::Serialize;

use super::{Context, Request, options::AdvisorOptions};
use crate::{
    Error, Result,
    advisor::Advisor,
    games::{Reader, SAMPLE, Scale},
    memory::{Knowledge, cases::Cases, intuition::Intuition},
    store::KnowledgeFile,
};

/// A knowledge file, and what it holds.
pub struct Model {
    /// The file.
    pub file: KnowledgeFile,
    /// What it holds.
    pub knowledge: Knowledge,
}

impl Model {
    /// Reads an open file.
    ///
    /// # Errors
    ///
    /// As [`Knowledge::load`].
    pub fn new(file: KnowledgeFile) -> Result<Self> {
        Ok(Self { knowledge: Knowledge::load(&file)?, file })
    }

    pub(crate) fn open(path: &Path) -> Result<Self> {
        Self::new(KnowledgeFile::open(path)?)
    }

    /// The built-in model.
    pub fn built_in() -> Arc<Self> {
        static MODEL: LazyLock<Arc<Model>> =
            LazyLock::new(|| Arc::new(Model::new(Intuition::built_in_file()).expect("the built-in model is tested")));
        Arc::clone(&MODEL)
    }

    /// The bundled sample as a library. Without the index of similar positions, it is quicker to make.
    pub(super) fn sample(has_index: bool) -> Result<Arc<Self>> {
        static SAMPLES: [OnceLock<Arc<Model>>; 2] = [OnceLock::new(), OnceLock::new()];
        let (kept, reader) = (&SAMPLES[usize::from(has_index)], Reader::new(&[SAMPLE], &()));
        if let Some(model) = kept.get() {
            return Ok(Arc::clone(model));
        }
        let library =
            if has_index { Cases::learn(&reader, Default::default(), None)?.0 } else { Cases::store_only(&reader)? };
        let model = Self { file: library.file().clone(), knowledge: Knowledge::Cases(Box::new(library)) };
        Ok(Arc::clone(kept.get_or_init(|| Arc::new(model))))
    }

    pub(crate) fn library(&self) -> Result<&Cases> {
        match &self.knowledge {
            Knowledge::Cases(library) => Ok(library),
            _ => Err(Error::file(self.file.name(), "holds no games; this needs a file from `learn --method cases`")),
        }
    }
}

#[derive(Args)]
pub(super) struct LoadedRequest {
    #[command(flatten)]
    advisor: AdvisorOptions,
}

/// What a server has loaded.
#[derive(Serialize, JsonSchema)]
pub(super) struct ServerInfo<'a> {
    version: &'a str,
    elo: Option<u16>,
    scale: Option<Scale>,
    scales: Vec<ScaleInfo>,
    knowledge: Vec<Loaded<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct ScaleInfo {
    name: Scale,
    label: String,
    /// The lowest and the highest rating that the built-in model tells apart.
    range: [u16; 2],
}

#[derive(Serialize, JsonSchema)]
struct Loaded<'a> {
    name: &'a str,
    method: String,
    games: u64,
    player: Option<Vec<String>>,
    elo: Option<u16>,
    scale: Scale,
}

impl Request for LoadedRequest {
    fn answer(&self, context: &Context<'_>) -> Result<()> {
        let knowledge = context.models.iter().map(|(name, model)| {
            let (header, scale) = (model.file.header(), model.knowledge.usual_scale());
            let elo = model.knowledge.usual_rating().map(|rating| scale.from_fide(rating));
            let player = serde_json::from_value(header.details["player"].clone()).ok();
            Loaded { name, method: header.method.to_string(), games: header.games, player, elo, scale }
        });
        let version = env!("CARGO_PKG_VERSION");
        let scales = Scale::value_variants()
            .iter()
            .map(|&name| ScaleInfo { name, label: name.label(), range: name.range() })
            .collect();
        context.result(
            &ServerInfo {
                version,
                elo: self.advisor.elo,
                scale: self.advisor.scale,
                scales,
                knowledge: knowledge.collect(),
            },
            String::new,
        )
    }
}
