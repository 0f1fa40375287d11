//! Cook's chapter 5: whether stronger players have more of CHREST's chunks on their boards.

use std::collections::BTreeSet;

use rayon::prelude::*;
use shakmaty::{Board, Color, Position};

use super::{Inputs, Report};
use crate::{
    Error, Result,
    games::{Game, Reader, SAMPLE, play},
    lab::stats::{Mean, correlation},
    perception::{Chunk, Placed, defences},
    render::{Cell, Mark, Plot, Table, row, thousands},
};

/// Table 6.2's percentages for chunks of 4 to 10 pieces.
const PRINTED_SIZES: [f64; 7] = [23.32, 25.21, 21.70, 14.65, 8.27, 3.99, 2.87];
/// Table 5.2's figures, for bands of 200 points from 1200.
const PRINTED_DEFENCES: [f64; 8] = [0.324, 0.284, 0.295, 0.276, 0.279, 0.276, 0.280, 0.275];
const BANDS: usize = PRINTED_DEFENCES.len();
/// So many positions at the end of each game are looked at.
const PLIES: usize = 64;
/// The correlation is taken so many plies before the end.
const CORRELATED: usize = 20;

/// Chunks as a tree of their sorted pieces, laid out in the order of a walk.
struct Catalogue {
    /// A piece, whether a chunk ends with it, and where the walk goes on if the piece is absent.
    nodes: Vec<(Placed, bool, usize)>,
}

impl Catalogue {
    fn new(chunks: &BTreeSet<Chunk>) -> Self {
        let (mut nodes, mut open) = (Vec::<(Placed, bool, usize)>::new(), Vec::<usize>::new());
        for pieces in chunks.iter().map(Chunk::pieces).chain([&[][..]]) {
            let shared = open.iter().zip(pieces).take_while(|&(&node, &piece)| nodes[node].0 == piece).count();
            let end = nodes.len();
            open.drain(shared..).for_each(|node| nodes[node].2 = end);
            for (place, &piece) in pieces.iter().enumerate().skip(shared) {
                open.push(nodes.len());
                nodes.push((piece, place + 1 == pieces.len(), 0));
            }
        }
        Self { nodes }
    }

    /// The chunks on a board, each by a number of its own.
    fn found_on(&self, board: &Board) -> Vec<usize> {
        let (mut has, mut found, mut place) = ([false; Placed::COUNT], Vec::new(), 0);
        Placed::all_on(board).for_each(|piece| has[piece.index()] = true);
        while let Some(&(piece, ends, past)) = self.nodes.get(place) {
            found.extend((has[piece.index()] && ends).then_some(place));
            place = if has[piece.index()] { place + 1 } else { past };
        }
        found
    }
}

/// For each side, the pieces of a chunk that defend or are defended within it.
fn defensive(chunk: &Chunk) -> impl Iterator<Item = Chunk> {
    let board = chunk.board();
    let pairs = board.occupied().into_iter().map(|square| (square, defences(&board, square)));
    let linked = pairs
        .filter(|(_, defended)| defended.any())
        .flat_map(|(square, defended)| defended.with(square))
        .collect::<shakmaty::Bitboard>();
    let of_side = move |color: Color| {
        chunk
            .pieces()
            .iter()
            .copied()
            .filter(|piece| piece.piece().color == color && linked.contains(piece.square()))
            .collect()
    };
    Color::ALL.into_iter().map(of_side).filter(|part: &Chunk| !part.pieces().is_empty())
}

/// The weaker player's rating, and the last boards, the very last first.
type Ending = (u16, Vec<Board>);

fn ending(game: &Game) -> Option<Ending> {
    let rating = game.rating(Color::White, None)?.min(game.rating(Color::Black, None)?);
    let mut position = game.start.clone();
    let boards = game.moves.iter().filter(|_| game.moves.len() >= PLIES).map(|&ply| {
        play(&mut position, ply);
        position.board().clone()
    });
    Some((rating, Vec::from_iter(boards).into_iter().rev().take(PLIES).collect::<Vec<_>>()))
        .filter(|(_, boards)| !boards.is_empty())
}

fn bands(inputs: &Inputs<'_>, report: &mut Report) -> Result<[Vec<Ending>; BANDS]> {
    let (mut bands, most, sample) = ([const { Vec::new() }; BANDS], inputs.positions.unwrap_or(500), [SAMPLE]);
    let reader = Reader::new(if inputs.test.is_empty() { &sample } else { inputs.test }, inputs.progress);
    let summary = reader.read(
        |all: &mut Vec<Ending>, game| all.extend(ending(&game)),
        |all| {
            for ending in all {
                let band = ending.0.checked_sub(1200).and_then(|above| bands.get_mut(usize::from(above / 200)));
                band.filter(|band| band.len() < most)
                    .into_iter()
                    .zip([ending])
                    .for_each(|(band, ending)| band.push(ending));
            }
            Ok(())
        },
    )?;
    report.skips(&summary);
    if bands.iter().all(Vec::is_empty) {
        return Err(Error::Invalid(format!(
            "this study needs games of at least {PLIES} plies between players rated 1200 to 2799"
        )));
    }
    Ok(bands)
}

pub(super) fn run(inputs: &Inputs<'_>, report: &mut Report) -> Result<()> {
    let chunks: BTreeSet<Chunk> = inputs
        .chrest(report)?
        .images()
        .map(|image| image.chunk)
        .filter(|chunk| (4..=10).contains(&chunk.pieces().len()))
        .collect();
    let defences: BTreeSet<Chunk> = chunks.iter().flat_map(defensive).collect();
    let mut sizes = Table::new("pieces | chunks | % | the thesis's %");
    for (size, printed) in (4_usize..).zip(PRINTED_SIZES) {
        let count = chunks.iter().filter(|chunk| chunk.pieces().len() == size).count();
        sizes.push(row![size, count, 100.0 * count as f64 / chunks.len() as f64, printed]);
    }
    report.table("sizes", "Chunks by size (Table 6.2)", sizes);

    let (bands, catalogue, defensive) = (bands(inputs, report)?, Catalogue::new(&chunks), Catalogue::new(&defences));
    let lowest = bands.iter().position(|band| !band.is_empty()).unwrap_or(0);
    let mut is_base = vec![false; catalogue.nodes.len()];
    bands[lowest]
        .iter()
        .flat_map(|(_, boards)| boards)
        .flat_map(|board| catalogue.found_on(board))
        .for_each(|chunk| is_base[chunk] = true);
    let count = |board: &Board| {
        let found = catalogue.found_on(board);
        [found.len(), found.iter().filter(|&&chunk| !is_base[chunk]).count(), defensive.found_on(board).len()]
            .map(|count| count as f64)
    };
    let counts = bands
        .each_ref()
        .map(|band| band.par_iter().map(|(_, boards)| Vec::from_iter(boards.iter().map(count))).collect::<Vec<_>>());
    let [all, base, guarding] =
        [chunks.len(), is_base.iter().filter(|&&is| is).count(), defences.len()].map(|count| thousands(count as u64));
    report.say(format!(
        "There are {all} chunks of 4 to 10 pieces (the thesis has 251,735). {base} are in the base set, seen in the lowest band (186,297), and they hold {guarding} defensive chunks (2,504). A game's rating is its weaker player's."
    ));

    let titles =
        ["Chunks on the board (Figure 5.4)", "Without the base set (Figure 5.5)", "Defensive chunks (Figure 5.8)"];
    let mut plots = titles.map(|title| Plot::new(title, "plies from the end", "chunks"));
    let mut table =
        Table::new("rating | games | chunks | without the base set | defensive | low | high | the thesis's Table 5.2");
    let mut course = Table::new("rating | plies from the end | chunks | without the base set | defensive");
    for (band, games) in counts.iter().enumerate().filter(|(_, games)| !games.is_empty()) {
        let name = format!("{}-{}", 1200 + 200 * band, 1399 + 200 * band);
        let at = |ply: usize, kind: usize| Mean::from_iter(games.iter().map(|game| game[ply][kind])).value();
        let overall = |kind: usize| {
            Mean::from_iter(games.iter().map(|game| Mean::from_iter(game.iter().map(|counts| counts[kind])).value()))
        };
        let figures =
            [0, 1, 2].map(|kind| overall(kind).value()).into_iter().chain(overall(2).interval()).map(Cell::from);
        table.push(row![name.as_str(), games.len(), ..figures, Cell::fine(PRINTED_DEFENCES[band])]);
        (0..PLIES).for_each(|ply| course.push(row![name.as_str(), ply, ..[0, 1, 2].map(|kind| at(ply, kind))]));
        for (kind, plot) in plots.iter_mut().enumerate() {
            plot.add(&name, Mark::Curve, band, (0..PLIES).map(|ply| (-(ply as f64), at(ply, kind))));
        }
    }
    report.table("ratings", "Mean chunks on a board, by rating", table);
    report.plots("course", &plots)?;
    report.data("course", "the means at each ply", course);

    // The lowest band has none outside the base set, by definition.
    let games = bands.iter().zip(&counts).skip(lowest + 1).flat_map(|(endings, counts)| endings.iter().zip(counts));
    let pairs = Vec::from_iter(games.map(|((rating, _), counts)| (f64::from(*rating), counts[CORRELATED][1])));
    let (found, error) = (correlation(&pairs), 1.96 / (pairs.len() as f64 - 3.0).sqrt());
    let mut table = Table::new("games | correlation | low | high | the thesis's");
    table.push(row![
        pairs.len(),
        ..[found, (found.atanh() - error).tanh(), (found.atanh() + error).tanh(), 0.047].map(Cell::fine)
    ]);
    report.table("correlation", "Rating against chunks outside the base set, 20 plies before the end", table);
    report.series(
        "correlation",
        ["Skill and chunks (Figure 5.6)", "rating", "chunks outside the base set"],
        Mark::Dots,
        pairs,
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_catalogue_finds_just_the_chunks_on_a_board() {
        let texts = ["Pa2 Pb2", "Pa2 Pb2 Pc2", "Pa2 Pb3", "Pa2 Pb3 Pc2", "Pa2 Pc2", "Pa3 Pc2", "Ke1", "Ke1 qd8 qd4"];
        let catalogue = Catalogue::new(&texts.iter().map(|text| text.parse().unwrap()).collect());
        assert_eq!(catalogue.found_on(&Board::new()).len(), 4);
    }
}
