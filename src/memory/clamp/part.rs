//! Collections gathered in parts. A part is what its games offer, less what no order of parts could have room for.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{
    COLLECTIONS, Clamp, Options,
    gather::{CHECK_INTERVAL, CHECKS, Entry, Gathered, Offer},
};
use crate::{
    Error, Result,
    games::{Game, Reader, Summary, parse_move, uci},
    store::{self, Header, KnowledgeFile, Method},
};

#[derive(Serialize, Deserialize)]
struct Details {
    clamp: Options,
    positions: u64,
    /// Each one's game, position and move.
    checks: Vec<(u64, String, String)>,
}

impl Clamp {
    pub(crate) fn learn_part(reader: &Reader<'_>, options: Options, path: &Path) -> Result<Summary> {
        let ((mut gathered, full), mut part) = (Gathered::new(options)?, Offer::default());
        let summary = reader.read(
            |offer: &mut Offer, game| offer.add(&game, None, options.first_ply, &full),
            |offer| {
                let has_room =
                    |entry: &&Entry| entry.collections.iter().any(|&collection| gathered.has_room(collection as usize));
                let shifted = |entry: &Entry| Entry {
                    game: part.games + entry.game,
                    position: part.positions + entry.position,
                    ..*entry
                };
                part.entries.extend(offer.entries.iter().filter(has_room).map(shifted));
                part.checks.extend(
                    offer.checks.iter().map(|(game, position, played)| (part.games + game, position.clone(), *played)),
                );
                (part.games, part.positions) = (part.games + offer.games, part.positions + offer.positions);
                gathered.take(offer, &full);
                Ok(())
            },
        )?;
        // Which games give a check depends on how many come before the part.
        let mut kept = [0; CHECK_INTERVAL as usize];
        let latest = part.checks.iter().rev().filter(|(game, ..)| {
            kept[(game % CHECK_INTERVAL) as usize] += 1;
            kept[(game % CHECK_INTERVAL) as usize] <= CHECKS
        });
        let written = |(game, position, played): &(u64, shakmaty::Chess, _)| {
            (*game, Game { start: position.clone(), ..Game::default() }.heading(), uci(position, *played))
        };
        let mut checks = Vec::from_iter(latest.map(written));
        checks.reverse();
        let header =
            Header::new(Method::Part, part.games, &Details { clamp: options, positions: part.positions, checks });
        store::write(path, &header, &[("entries".into(), bytemuck::cast_slice::<_, u8>(&part.entries))])
            .map(|()| summary)
    }

    pub(crate) fn merge(parts: impl Iterator<Item = Result<KnowledgeFile>>, options: Options) -> Result<Self> {
        let (mut gathered, full) = Gathered::new(options)?;
        for file in parts {
            let file = file?;
            let Details { clamp, positions, checks } = file.details(Method::Part)?;
            let entries: Vec<Entry> = bytemuck::pod_collect_to_vec(file.section("entries")?);
            if clamp != options
                || entries.iter().flat_map(|entry| entry.collections).any(|number| number as usize >= 2 * COLLECTIONS)
            {
                return Err(Error::invalid("a part was learned with other options"));
            }
            let read = |(game, heading, played): (u64, String, String)| {
                let position = Game::from_heading(&heading)?.start;
                parse_move(&played, &position).map(|played| (game, position, played))
            };
            gathered.take(
                Offer {
                    games: file.header().games,
                    positions,
                    entries,
                    checks: checks.into_iter().map(read).collect::<Result<_>>()?,
                },
                &full,
            );
        }
        gathered.finish()
    }
}
