//! The state of an unfinished run, kept in the knowledge file's container at full precision.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{loss::PolicyLoss, schedule::Curriculum};
use crate::{
    Error, Result,
    memory::intuition::{Theme, network::Shape},
    nn::Trainer,
    store::{self, Header, KnowledgeFile, Method},
};

/// Which run this is, and how far it has come.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Place {
    run: (u32, Curriculum, Vec<Theme>),
    pub epoch: u64,
    pub page: usize,
    done: (u64, u64),
}

impl Place {
    pub fn start(corpus: u32, curriculum: Curriculum, without: Vec<Theme>) -> Self {
        Self { run: (corpus, curriculum, without), epoch: 0, page: 0, done: (0, 0) }
    }
}

/// Each section's name and bytes.
fn sections(trainer: &mut Trainer<PolicyLoss>) -> impl Iterator<Item = (String, &mut [u8])> {
    let (layers, [mean, square]) = (Shape::of(&trainer.weights).layers(), &mut trainer.moments);
    [("weights", &mut trainer.weights), ("mean", mean), ("square", square)].into_iter().flat_map(
        move |(part, numbers)| {
            let named = layers.into_iter().zip(&mut numbers.0);
            named.map(move |(layer, matrix)| {
                (format!("{part}/{}", layer.name), bytemuck::cast_slice_mut(matrix.values_mut()))
            })
        },
    )
}

pub(super) fn is_at(path: &Path) -> bool {
    KnowledgeFile::open(path).is_ok_and(|file| file.header().method == Method::Checkpoint)
}

pub(super) fn save(path: &Path, place: &Place, trainer: &mut Trainer<PolicyLoss>) -> Result<()> {
    let header = Header::new(Method::Checkpoint, 0, &Place { done: trainer.done, ..place.clone() });
    store::write(path, &header, &Vec::from_iter(sections(trainer)))
}

/// Restores `trainer` from a checkpoint of the run that began at `start`.
pub(super) fn load(path: &Path, start: &Place, trainer: &mut Trainer<PolicyLoss>) -> Result<Place> {
    let file = KnowledgeFile::open(path)?;
    let other_run =
        || Error::file(path, "is a checkpoint of other games, other options or another release, and cannot be resumed");
    let place =
        file.details::<Place>(Method::Checkpoint).ok().filter(|place| place.run == start.run).ok_or_else(other_run)?;
    for (name, bytes) in sections(trainer) {
        bytes.copy_from_slice(
            Some(file.section(&name)?).filter(|saved| saved.len() == bytes.len()).ok_or_else(other_run)?,
        );
    }
    trainer.done = place.done;
    Ok(place)
}
