//! The state of an unfinished run, kept in the knowledge file's container at full precision.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{learner::Learner, plan::Plan};
use crate::{
    Error, Result,
    memory::intuition::{Theme, network::Layer},
    store::{self, Header, KnowledgeFile, Method},
};

/// Which run this is, and how far it has come.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Place {
    corpus: u32,
    plan: Plan,
    without: Vec<Theme>,
    pub epoch: u64,
    pub page: usize,
    pub shown: u64,
    pub steps: u64,
}

impl Place {
    pub fn start(corpus: u32, plan: Plan, without: Vec<Theme>) -> Self {
        Self { corpus, plan, without, epoch: 0, page: 0, shown: 0, steps: 0 }
    }
}

const PARTS: [&str; 3] = ["weights", "mean", "square"];

pub(super) fn is_at(path: &Path) -> bool {
    KnowledgeFile::open(path).is_ok_and(|file| file.header().method == Method::Checkpoint)
}

pub(super) fn save(path: &Path, place: &Place, learner: &Learner) -> Result<()> {
    let parts = PARTS.into_iter().zip([&learner.network, &learner.optimiser.mean, &learner.optimiser.square]);
    let sections: Vec<(String, &[u8])> = parts
        .flat_map(|(part, numbers)| {
            Layer::ALL.map(|layer| (format!("{part}/{layer:?}"), bytemuck::cast_slice(numbers[layer].values())))
        })
        .collect();
    store::write(path, &Header::new(Method::Checkpoint, 0, place), &sections)
}

/// Restores `learner` from a checkpoint of the run that began at `start`.
pub(super) fn load(path: &Path, start: &Place, learner: &mut Learner) -> Result<Place> {
    let file = KnowledgeFile::open(path)?;
    let place: Place = file.details(Method::Checkpoint)?;
    let other_run =
        || Error::file(path, "is a checkpoint of other games, other options or another release, and cannot be resumed");
    if Place::start(place.corpus, place.plan, place.without.clone()) != *start {
        return Err(other_run());
    }
    for (part, numbers) in
        PARTS.into_iter().zip([&mut learner.network, &mut learner.optimiser.mean, &mut learner.optimiser.square])
    {
        for layer in Layer::ALL {
            let (saved, table) = (
                file.section(&format!("{part}/{layer:?}"))?,
                bytemuck::cast_slice_mut::<_, u8>(numbers[layer].values_mut()),
            );
            if saved.len() != table.len() {
                return Err(other_run());
            }
            table.copy_from_slice(saved);
        }
    }
    Ok(place)
}
