//! The knowledge file: a header and named sections, checksummed in blocks. `docs/knowledge-file.md` has the layout.

mod atomic;
mod reader;
mod rows;
mod spool;
mod writer;

use std::fmt;

use serde::{Deserialize, Serialize};

#[cfg(feature = "cli")]
pub(crate) use self::atomic::is_source;
pub use self::{
    atomic::{Output, write_atomically},
    reader::KnowledgeFile,
};
pub(crate) use self::{
    atomic::{is_stored, scratch_folder},
    rows::Rows,
    spool::{Spool, scratch},
    writer::{write, write_spools},
};

/// The version of the layout that this program writes. It reads every version up to this one.
pub(crate) const FORMAT_VERSION: u32 = 1;

const MAGIC: &[u8; 8] = b"DEGROOT\x1A";
/// The magic bytes, then the format version, the length of the table of contents, and its checksum.
const PREAMBLE_BYTES: usize = MAGIC.len() + 3 * 4;
const ALIGNMENT: usize = 64;
const BLOCK_BYTES: usize = 256 << 10;

/// A way of learning from games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
pub enum Method {
    /// Chunks of pieces and their relations, with learned weights.
    #[default]
    #[serde(rename = "intuition")]
    Intuition,
    /// Cook's Chunk Learning And Move Prompting.
    #[serde(rename = "clamp")]
    Clamp,
    /// Flinter and Keane's TAL: a library of games, with a case for each position.
    #[serde(rename = "cases")]
    Cases,
    /// Caulfield's sparse features, by the generalised generalised Hebbian algorithm.
    #[serde(rename = "ggha")]
    Ggha,
    /// Gobet's model of a player's memory, with CHUMP's links to moves.
    #[serde(rename = "chrest")]
    Chrest,
    /// The engine's evaluation, learned from the scores of searches.
    #[serde(rename = "evaluation")]
    Evaluation,
    /// How much a search counts beside intuition in predicting a move.
    #[serde(rename = "blend")]
    Blend,
    /// The manoeuvres and pawn breaks that follow from a pawn structure.
    #[serde(rename = "plans")]
    Plans,
    /// An unfinished run of learning, which can only be resumed.
    #[value(skip)]
    #[serde(rename = "checkpoint")]
    Checkpoint,
    /// The work on some of the games, which can only be merged with that on the others.
    #[value(skip)]
    #[serde(rename = "part")]
    Part,
}

/// As `--method` names it.
impl fmt::Display for Method {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(serde_json::to_value(self).unwrap_or_default().as_str().unwrap_or_default())
    }
}

/// What a knowledge file says about itself.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Header {
    /// How it was learned.
    pub method: Method,
    /// How many games it was learned from.
    pub games: u64,
    /// The method's options, and what it found while learning.
    pub details: serde_json::Value,
    /// The version of the program that wrote it.
    pub program: String,
}

impl Header {
    pub(crate) fn new(method: Method, games: u64, details: &impl Serialize) -> Self {
        let details = serde_json::to_value(details).expect("details are plain data");
        Self { method, games, details, program: env!("CARGO_PKG_VERSION").into() }
    }
}

#[derive(Serialize, Deserialize)]
struct Contents {
    header: Header,
    sections: Vec<Section>,
}

#[derive(Serialize, Deserialize)]
struct Section {
    name: String,
    bytes: usize,
    /// How long its blocks are, if not [`BLOCK_BYTES`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    block_bytes: Option<usize>,
    /// The CRC-32 of each block.
    checksums: Vec<u32>,
}
