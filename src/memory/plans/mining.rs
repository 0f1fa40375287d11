//! Counting the routes that follow each chunk in some games.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use shakmaty::{Bitboard, ByColor, Chess, Color, Move, Position, Role, Square};

use super::{
    Entry, HORIZON, chunks,
    route::{MAX_STEPS, Route, ends},
};
use crate::games::{Game, Player};

/// Plans are looked for up to this ply.
const LAST_PLY: usize = 70;
/// Of a commoner chunk's games, this many are counted, evenly spread.
const MOST_GAMES: usize = 20_000;
/// What fits in a file of under a megabyte.
const MOST_ENTRIES: usize = 110_000;
/// How many plans a side keeps after a rare chunk, and after a common one, whose pieces stand in more ways.
const KEPT: [usize; 2] = [6, 16];
const LEAST_SHARE: f64 = 0.15;

/// A game from the usual start, as far as plans need it.
pub(super) struct Record {
    moves: Vec<Move>,
    sides: ByColor<bool>,
}

impl Record {
    pub fn of(game: &Game, player: Option<&Player>) -> Option<Self> {
        let (moves, sides) =
            (game.moves.iter().take(LAST_PLY + 2 * HORIZON).map_while(|ply| *ply), game.movers(player));
        (game.start == Chess::new() && (sides.white || sides.black)).then(|| Self { moves: moves.collect(), sides })
    }

    /// Each stretch of positions that have the same chunk.
    fn spans(&self, game: u32) -> Vec<Span> {
        let (mut position, mut spans, mut open) = (Chess::new(), Vec::<Span>::new(), [usize::MAX; 3]);
        for (ply, &mv) in (0..).zip(self.moves.iter().take(LAST_PLY)) {
            for (key, open) in chunks(position.board()).into_iter().flatten().zip(&mut open) {
                match spans.get_mut(*open).filter(|span| span.key == key) {
                    Some(span) => span.plies[1] = ply + 1,
                    None => {
                        *open = spans.len();
                        spans.push(Span { key, game, plies: [ply, ply + 1] });
                    }
                }
            }
            position.play_unchecked(mv);
        }
        spans
    }

    /// Visits each route that a side starts on in its next ten moves, and says whether it takes something on the way.
    fn routes(&self, ply: usize, side: Color, mut visit: impl FnMut(&Route, bool)) {
        let (mut under_way, mut lost) = (Vec::<(Route, bool)>::with_capacity(HORIZON), Bitboard::EMPTY);
        for (at, &mv) in self.moves.iter().enumerate().skip(ply).take(2 * HORIZON) {
            let (from, to) = ends(mv, Color::from_white(at % 2 == 0));
            if Color::from_white(at % 2 == 0) != side {
                under_way.retain(|(route, _)| route.end() != to);
                continue;
            }
            let known =
                under_way.iter().position(|(route, _)| route.end() == from).map(|place| under_way.swap_remove(place));
            let fresh = || {
                (!lost.contains(from))
                    .then(|| (Route { role: mv.role(), squares: [from].into_iter().collect() }, false))
            };
            let Some((mut route, takes)) = known.or_else(fresh) else {
                lost.add(to);
                continue;
            };
            // A piece that cannot be followed further, or a rook that has castled, starts no route from where it lands.
            lost |= Bitboard::from(to) | Bitboard::from_iter(mv.castling_side().map(|wing| wing.rook_to(side)));
            let is_aside = route.role == Role::Pawn && mv.is_capture() || route.role == Role::King && !mv.is_castle();
            if route.squares.len() <= MAX_STEPS && !route.squares.contains(&to) && !is_aside {
                route.squares.push(to);
                visit(&route, takes || mv.is_capture());
                under_way.push((route, takes || mv.is_capture()));
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Span {
    key: u64,
    game: u32,
    plies: [u8; 2],
}

/// How often a piece stood on a square.
#[derive(Clone, Copy, Default)]
struct Standing {
    positions: u32,
    games: u32,
    last_game: Option<u32>,
}

/// The plans of both sides after one chunk.
fn count(records: &[Record], spans: &[Span], least_games: u32) -> Vec<Entry> {
    let mut standing = ByColor::new_with(|_| [[Standing::default(); 64]; 7]);
    // How many positions each route followed, and after how many of them it was a capture.
    let mut followed = ByColor::<FxHashMap<u32, [u32; 2]>>::default();
    for span in spans.iter().step_by(spans.len().div_ceil(MOST_GAMES)) {
        let (record, mut position) = (&records[span.game as usize], Chess::new());
        record.moves[..span.plies[0].into()].iter().for_each(|&mv| position.play_unchecked(mv));
        for ply in span.plies[0].into()..span.plies[1].into() {
            for (square, piece) in position.board().iter().filter(|(_, piece)| record.sides[piece.color]) {
                let own = &mut standing[piece.color][piece.role as usize][square.to_usize()];
                own.positions += 1;
                own.games += u32::from(own.last_game.replace(span.game) != Some(span.game));
            }
            for side in Color::ALL.into_iter().filter(|&side| record.sides[side]) {
                record.routes(ply, side, |route, takes| {
                    let counts = followed[side].entry(route.pack()).or_default();
                    *counts = [counts[0] + 1, counts[1] + u32::from(takes)];
                });
            }
            position.play_unchecked(record.moves[ply]);
        }
    }
    let of_side = |side: Color| {
        let entry = |(&bits, &[times, captures]): (&u32, &[u32; 2])| {
            let route = Route::unpack(bits)?;
            let Standing { positions, games, .. } = standing[side][route.role as usize][route.start().to_usize()];
            let share = f64::from(times) / f64::from(positions);
            let is_sure = games >= least_games
                && share >= LEAST_SHARE
                && share * f64::from(games) >= 3.0
                && 4 * captures <= times;
            is_sure.then(|| Entry { side, route, percent: (100.0 * share).round() as u8, games })
        };
        let mut entries = Vec::from_iter(followed[side].iter().filter_map(entry));
        let worth = |entry: &Entry| {
            entry.worth(
                entry.route.role == Role::Pawn && side.relative_rank(entry.route.end().rank()) >= Square::A4.rank(),
            )
        };
        entries.sort_by_key(|entry| (std::cmp::Reverse(worth(entry)), entry.route.pack()));
        entries.truncate((spans.len() / 80).clamp(KEPT[0], KEPT[1]));
        entries
    };
    Color::ALL.map(of_side).concat()
}

/// Each chunk's plans, in the order of the chunks' keys. Where there is no room for all, the commonest chunks stay.
pub(super) fn mine(records: &[Record]) -> Vec<(u64, Vec<Entry>)> {
    let mut spans: Vec<Span> =
        records.par_iter().enumerate().flat_map_iter(|(game, record)| record.spans(game as u32)).collect();
    spans.par_sort_unstable();
    let least_games = (records.len() / 5000).clamp(5, 40);
    let mut groups = Vec::from_iter(spans.chunk_by(|a, b| a.key == b.key).filter(|group| group.len() >= least_games));
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    groups.truncate(MOST_ENTRIES / KEPT[0] / 2);
    let mut mined: Vec<_> = groups
        .par_iter()
        .with_max_len(1)
        .map(|group| (group[0].key, count(records, group, least_games as u32)))
        .collect();
    let mut entries = 0;
    mined.retain(|(_, own)| {
        entries += own.len();
        !own.is_empty() && entries <= MOST_ENTRIES
    });
    mined.sort_by_key(|(key, _)| *key);
    mined
}
