//! A library built in parts. A part holds its games with their chunks and positions, which the merge sorts and counts.

use std::path::Path;

use super::{
    Cases, Options,
    build::{Batch, Builder},
    game_store::Pile,
    rarity::Census,
};
use crate::{
    Progress, Result,
    error::InFile,
    games::{Reader, Summary},
    store::{Header, KnowledgeFile, Method, Spool, scratch_folder, write_atomically, write_spools},
};

const SECTIONS: [&str; 2] = ["runs", "visits"];

#[derive(serde::Serialize, serde::Deserialize)]
struct Details {
    positions: u64,
}

impl Cases {
    pub(crate) fn learn_part(reader: &Reader<'_>, path: &Path) -> Result<Summary> {
        let folder = scratch_folder(path);
        let (mut spools, mut whole) = (SECTIONS.map(|name| Spool::new(name, Some(&folder))), Batch::default());
        let summary = reader.read(
            |batch: &mut Batch, game| batch.add(&game, None),
            |mut batch| {
                for (spool, records) in spools.iter_mut().zip([&mut batch.runs, &mut batch.visits]) {
                    records.iter_mut().for_each(|record| record.slot += whole.pile.slots() as u32);
                    spool.extend(records).in_file(path)?;
                }
                whole.census.add(&batch.census);
                whole.positions += batch.positions;
                whole.pile.append(batch.pile);
                Ok(())
            },
        )?;
        let header = Header::new(Method::Part, summary.games, &Details { positions: whole.positions });
        write_atomically(path, |out| {
            write_spools(
                out,
                &header,
                spools.into_iter().chain(whole.pile.spools()?).chain([whole.census.spool()?]).collect(),
            )
        })?;
        Ok(summary)
    }

    pub(crate) fn merge(
        parts: impl Iterator<Item = Result<KnowledgeFile>>,
        options: Options,
        path: &Path,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let mut builder = Builder::new(options, None, Some(path))?;
        for file in parts {
            let file = file?;
            let [runs, visits] = SECTIONS.map(|name| file.section(name).map(bytemuck::pod_collect_to_vec));
            let Details { positions } = file.details(Method::Part)?;
            builder.add(Batch {
                pile: Pile::load(&file)?,
                runs: runs?,
                visits: visits?,
                positions,
                census: Census::load(&file)?,
            })?;
        }
        builder.finish(progress)
    }
}
