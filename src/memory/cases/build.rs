//! Building a library in one pass over the games.

use std::path::{Path, PathBuf};

use fearless_simd::dispatch;
use shakmaty::Position;

use super::{
    Cases, Details, Options,
    game_store::{Pile, ShelfWriter},
    graph, index,
    index_keys::Tracker,
    rarity::Census,
    replay::{END, encode},
    sorter::{BUCKETS, Record, Sorter},
};
use crate::{
    Error, Progress, Result,
    games::{Game, Player, play},
    parallel::map_in_order,
    store::{Header, KnowledgeFile, Method, is_stored, scratch_folder, write_atomically, write_spools},
};

/// The paper keeps no chunk that occurs more often than this, in so many games.
const PAPER: (u64, u64) = (499, 350);

/// Neighbouring games, with slots counted from the first of them.
#[derive(Default)]
pub(super) struct Batch {
    pub pile: Pile,
    pub runs: Vec<Record>,
    pub visits: Vec<Record>,
    pub positions: u64,
    pub census: Census,
}

impl Batch {
    pub fn add(&mut self, game: &Game, player: Option<&Player>) {
        let (first, mut position) = (self.pile.add(game, player), game.start.clone());
        let (mut tracker, visitor) = (Tracker::new(&mut self.runs), (self.visits.len(), game.outcome()));
        dispatch!(crate::nn::level(), _simd => for (slot, &ply) in (first..).zip(&game.moves) {
            tracker.see(position.board(), slot);
            graph::visit(&mut self.visits, visitor, &position, encode(ply), slot);
            if ((slot - first) as usize).is_multiple_of(Census::INTERVAL) {
                self.census.count(&position);
            }
            play(&mut position, ply);
        });
        let last = first + game.moves.len() as u32;
        tracker.see(position.board(), last);
        tracker.finish(last + 1);
        graph::visit(&mut self.visits, visitor, &position, END, last);
        self.positions += game.moves.len() as u64 + 1;
    }
}

pub(super) struct Builder<'a> {
    options: Options,
    path: Option<&'a Path>,
    folder: Option<PathBuf>,
    details: Details,
    game_store: ShelfWriter,
    census: Census,
    runs: Sorter,
    visits: Sorter,
}

impl<'a> Builder<'a> {
    pub fn new(options: Options, player: Option<&Player>, path: Option<&'a Path>) -> Result<Self> {
        if let Some((least, most)) =
            options.min_frequency.zip(options.max_frequency).filter(|(least, most)| least > most)
        {
            return Err(Error::Invalid(format!("no chunk can occur at least {least} and at most {most} times")));
        }
        let folder = path.map(scratch_folder);
        Ok(Self {
            options,
            path,
            details: Details {
                player: player.map(|player| player.spellings().to_vec()).unwrap_or_default(),
                ..Details::default()
            },
            census: Census::default(),
            game_store: ShelfWriter::new(folder.as_deref()),
            runs: Sorter::new(folder.as_deref()),
            visits: Sorter::new(folder.as_deref()),
            folder,
        })
    }

    pub fn add_games(&mut self, games: &[Game], player: Option<&Player>) -> Result<()> {
        let mut parts = games.chunks(256);
        let batch = |games: &[Game]| {
            let mut batch = Batch::default();
            games.iter().for_each(|game| batch.add(game, player));
            batch
        };
        map_in_order(|| Ok(parts.next()), batch, |batch| self.add(batch))
    }

    pub fn add(&mut self, batch: Batch) -> Result<()> {
        let first = self.game_store.slots();
        if u32::try_from(first + batch.pile.slots()).is_err() {
            return Err(Error::invalid(
                "a library holds at most 4 billion positions, about 45 million games: build several",
            ));
        }
        self.details.positions += batch.positions;
        self.census.add(&batch.census);
        let added = (|| {
            self.runs.add(&batch.runs, first as u32)?;
            self.visits.add(&batch.visits, first as u32)?;
            self.game_store.add(batch.pile)
        })();
        added.map_err(|error| name_file(self.path, error.into()))
    }

    pub fn finish(self, progress: &dyn Progress) -> Result<Cases> {
        let path = self.path;
        self.write(progress).map_err(|error| name_file(path, error))
    }

    fn write(self, progress: &dyn Progress) -> Result<Cases> {
        let Self { options, path, folder, mut details, game_store, census, runs, visits } = self;
        let games = game_store.games();
        if games == 0 {
            return Err(Error::invalid("no game could be read, so there is nothing to learn from"));
        }
        let least = options.min_frequency.unwrap_or(1);
        let scaled = u32::try_from(PAPER.0 * games.max(PAPER.1) / PAPER.1).unwrap_or(u32::MAX);
        details.band = [least, options.max_frequency.unwrap_or(scaled.max(least))];
        let band = least..=details.band[1];

        progress.start("Sorting positions and chunks", Some(2 * BUCKETS));
        let (mut arcs, mut index_keys) =
            (graph::Digest::spools(folder.as_deref()), index::Digest::spools(folder.as_deref()));
        visits.drain(progress, graph::Digest::of, |digest| digest.write(&mut arcs, &mut details))?;
        runs.drain(
            progress,
            |sorted| index::Digest::of(sorted, &band),
            |digest| digest.write(&mut index_keys, &mut details),
        )?;

        let spools = game_store.finish()?.into_iter().chain(arcs).chain(index_keys).chain([census.spool()?]).collect();
        let header = Header::new(Method::Cases, games, &details);
        if let Some(path) = path.filter(|path| is_stored(path)) {
            write_atomically(path, |out| write_spools(out, &header, spools))?;
            return Cases::load(&KnowledgeFile::open(path)?);
        }
        // What goes to a pipe or a device cannot be opened afterwards.
        let mut bytes = Vec::new();
        write_spools(&mut bytes, &header, spools)?;
        let library = Cases::load(&KnowledgeFile::from_bytes("the library", bytes)?)?;
        path.map_or(Ok(()), |path| library.save(path))?;
        Ok(library)
    }
}

/// The scratch files have no names, and lie beside the library.
fn name_file(path: Option<&Path>, error: Error) -> Error {
    match (path, error) {
        (Some(path), Error::Output(cause)) => Error::file(path, cause),
        (_, error) => error,
    }
}
