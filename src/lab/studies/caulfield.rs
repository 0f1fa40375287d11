//! Caulfield's experiments with GGHA.

use shakmaty::{Board, Position};

use super::{
    Inputs, Report,
    contender::{Contender, STANDING_COLUMNS, cells},
};
use crate::{
    Result,
    games::parse_position,
    memory::{
        Movers, Recollection, Sample,
        ggha::{Ggha, Map, Options, Projection, Schedule},
    },
    perception::{Placed, Planes},
    render::{Cell, Diagram, Mark, Plot, Table, row, thousands},
    search::{Guidance, Limits},
};

/// About the length of the match that the paper learns from.
const GAMES: usize = 25;
/// The epochs that Figures 5.2 and 5.3 show.
const PICTURED: [usize; 2] = [5, 15];
/// A position in which Table 7.1's moves are legal, after its choice. Our copy lacks the figure.
const OPENING: &str = "d4 d5 c4 dxc4 Nf3 Nf6 Nc3 e6";

fn learn(inputs: &Inputs<'_>, report: &mut Report) -> Result<(Sample, Ggha)> {
    let games = inputs.training_games(if inputs.train.is_empty() { GAMES } else { usize::MAX }, report)?;
    let sample = Sample::of_games(&games, Movers::Winners, None, inputs.seed);
    let memory = Ggha::learn(&sample, Options::default(), inputs.progress)?;
    report.say(format!(
        "The winners moved on {} different boards. 4 chunks of 100 are active.",
        thousands(memory.details().positions)
    ));
    Ok((sample, memory))
}

/// The largest error in the paper's test matrix once it is put together again, as a share of that entry, and
/// the size of all errors as a share of the matrix's.
fn ramp(seed: u64) -> [f64; 2] {
    let columns =
        Vec::from_iter((1..=200).map(|column| Vec::from_iter((0..100).map(|row| (200 * row + column) as f32))));
    let map = Map::learn(&columns, 100, Schedule { count: 100, active: 4, epochs: 30, seed }, |_, _| ());
    let rebuilt = columns.iter().flat_map(|column| map.reconstruct(&map.analyse(column)));
    let pairs = Vec::from_iter(
        columns.iter().flatten().zip(rebuilt).map(|(&entry, found)| (f64::from(entry), f64::from(found - entry))),
    );
    let size = |part: fn(&(f64, f64)) -> f64| pairs.iter().map(|pair| part(pair).powi(2)).sum::<f64>().sqrt();
    [
        pairs.iter().map(|(entry, error)| error.abs() / entry).fold(0.0, f64::max),
        size(|pair| pair.1) / size(|pair| pair.0),
    ]
}

/// Precision, recall and F1, in percent.
fn agreement(all: impl Iterator<Item = Recollection>) -> [f64; 3] {
    let counts = |one: Recollection| {
        [one.correct(), one.recalled.occupied(), one.shown.occupied()].map(|squares| squares.count() as f64)
    };
    let [correct, recalled, shown] =
        all.map(counts).fold([0.0; 3], |sum, one| std::array::from_fn(|at| sum[at] + one[at]));
    [correct / recalled, correct / shown, 2.0 * correct / (recalled + shown)].map(|share| 100.0 * share)
}

pub(super) fn chunks(inputs: &Inputs<'_>, report: &mut Report) -> Result<()> {
    let mut table = Table::new("error | ours, % | the paper's");
    for (name, share) in ["in the worst entry", "in the whole matrix"].into_iter().zip(ramp(inputs.seed)) {
        table.push(row![name, Cell::Number(100.0 * share, 5), "identical"]);
    }
    report.table("ramp", "The ramp matrix (section 7.1)", table);

    let (sample, memory) = learn(inputs, report)?;
    let (errors, mut table) = (&memory.details().errors, Table::new("epoch | squared error a board"));
    (1_usize..).zip(errors).for_each(|(epoch, &error)| table.push(row![epoch, Cell::fine(error)]));
    let plot = Plot::new("The error falls with each epoch (Figure 5.1)", "epoch", "squared error a board");
    report.plot("errors", &plot.with("", Mark::Line, 0, (1..).map(f64::from).zip(errors.iter().copied())))?;
    report.data("errors", "the error in each epoch", table);
    let boards = sample.boards();
    projections(&boards, inputs.seed, report)?;

    let mut counts = [0; Placed::COUNT];
    boards.iter().flat_map(|board| board.pieces()).for_each(|piece| counts[piece.index()] += 1);
    let usual = (0..Placed::COUNT).filter(|&index| 2 * counts[index] > boards.len()).map(Placed::from_index);
    let average = Board::from_iter(usual.map(|piece| (piece.square(), piece.piece())));
    let mut table = Table::new("boards rebuilt from | precision, % | recall, % | F1");
    for (name, threshold) in [("chunks, at 0.5", Some(0.5)), ("chunks, at 0.6", Some(0.6)), ("the average board", None)]
    {
        let recall = |board: &Planes| {
            let own = memory.recall(&board.board(), threshold.unwrap_or(0.5));
            if threshold.is_some() { own } else { Recollection { recalled: average.clone(), ..own } }
        };
        table.push(row![name, ..agreement(boards.iter().map(recall))]);
    }
    report.table("reconstruction", "The boards that were learned, put together again (section 7.2)", table);
    let board = parse_position(OPENING)?.end().board().clone();
    let mut diagrams =
        vec![Diagram { caption: vec!["An opening position (Figure 7.1)".into()], ..Diagram::new(board.clone()) }];
    for threshold in [0.6, 0.5] {
        let [_, mut recalled] = Diagram::of_recollection(&memory.recall(&board, threshold));
        recalled.caption.insert(0, format!("At a threshold of {threshold}"));
        diagrams.push(recalled);
    }
    report.say("The paper finds most pieces missing at 0.6, and more at 0.5 with some of them wrong.");
    report.diagrams("boards", &diagrams);
    Ok(())
}

fn projections(all: &[Planes], seed: u64, report: &mut Report) -> Result<()> {
    let boards = Vec::from_iter(all.iter().step_by(all.len().div_ceil(2000)).copied());
    let [pca, gha] = [Projection::by_pca, Projection::by_gha].map(|find| find(&boards, Placed::COUNT, 3, seed));
    let mut table = Table::new("axis | cosine between PCA's and GHA's");
    (1_usize..).zip(pca.agreement(&gha)).for_each(|(axis, cosine)| table.push(row![axis, Cell::fine(cosine.into())]));
    report.table("axes", "The axes of the projections, found in two ways", table);

    // The third axis is drawn receding.
    let flat = |place: Vec<f32>| (f64::from(place[0] + 0.4 * place[2]), f64::from(place[1] + 0.3 * place[2]));
    let origin = flat(pca.place(&Vec::new()));
    let scatter = |title: String| {
        Plot::new(title, "first axis, and 0.4 of the third", "second, and 0.3 of the third").with(
            "boards",
            Mark::Dots,
            5,
            boards.iter().map(|board| flat(pca.place(board))),
        )
    };
    let (mut plots, mut epoch, mut points) = (Vec::new(), 0, Table::new("what | first | second | third"));
    let mut note = |what: String, place: Vec<f32>| {
        points.push(row![what, ..place.into_iter().map(|figure| Cell::fine(figure.into()))])
    };
    boards.iter().for_each(|board| note("a board".into(), pca.place(board)));
    let map = Map::learn(
        &boards,
        Placed::COUNT,
        Schedule { count: 100, active: 4, epochs: PICTURED[1] as u32, seed },
        |map, _| {
            epoch += 1;
            if let Some(figure) = PICTURED.iter().position(|&pictured| pictured == epoch) {
                let mut plot = scatter(format!("Cluster centres after {epoch} epochs (Figure 5.{})", figure + 2));
                for centre in map.centres(&boards).iter().filter(|centre| centre.iter().any(|&value| value != 0.0)) {
                    plot.add("", Mark::Hair, 1, [origin, flat(pca.place(centre))]);
                    note(format!("a centre after {epoch} epochs"), pca.place(centre));
                }
                plots.push(plot);
            }
        },
    );
    let mut plot = scatter("Four features lead to each board (Figure 5.4)".into());
    for parts in boards.iter().step_by(boards.len().div_ceil(25)).map(|board| map.analyse(board)) {
        plot.add("", Mark::Hair, 1, (0..=parts.len()).map(|taken| flat(pca.place(&map.reconstruct(&parts[..taken])))));
    }
    plots.push(plot);
    plots
        .iter()
        .zip(["figure-5-2", "figure-5-3", "figure-5-4"])
        .try_for_each(|(plot, name)| report.plot(name, plot))?;
    report.data("projections", "each board and centre on the three axes", points);
    Ok(())
}

pub(super) fn matches(inputs: &Inputs<'_>, report: &mut Report) -> Result<()> {
    let (_, memory) = learn(inputs, report)?;
    report.say("Each plays the same engine without chunks, at the same depth. The paper's matches have 10 games.");
    let plain = Contender::new(&memory, Guidance::NONE);
    let mut table = Table::new(format!("least chunks | {STANDING_COLUMNS}"));
    for least in 1..=4 {
        let querying = Contender { guidance: Guidance { query: Some(least), ..Guidance::NONE }, ..plain };
        let standing = inputs.standing([&querying, &Contender::PLAIN], Limits::depth(2))?;
        table.push(row![least, ..cells(&standing)]);
    }
    report.say(
        "The paper says that a limit on ChunkQuery improves its play drastically, and gives no figure. 1 is no limit.",
    );
    report.table("query", "ChunkQuery, with a search of two plies where it finds no move (section 7.3)", table);

    // Figure 7.4 gives wins less losses in ten games.
    let printed = [-2.0, 5.0, 1.0].map(|lead| 50.0 + 5.0 * lead);
    let (mut table, mut curve) = (Table::new(format!("depth | {STANDING_COLUMNS} | the paper's score, %")), Vec::new());
    for depth in 1..=inputs.depth.min(12).div_ceil(3) {
        let rewarded = Contender { guidance: Guidance { bonus: true, ..Guidance::NONE }, ..plain };
        let standing = inputs.standing([&rewarded, &Contender::PLAIN], Limits::depth(depth))?;
        let papers = printed.get(depth as usize - 1).map(|&score| Cell::from(score));
        table.push(row![depth, ..cells(&standing), ..papers]);
        curve.push((f64::from(depth), standing.score));
    }
    report.table("bonus", "A third of a pawn for a suggested move (section 7.4)", table);
    let plot =
        Plot::new("The bonus against the engine without it", "depth", "score, %").with("ours", Mark::Line, 0, curve);
    report.plot("bonus", &plot.with("the paper", Mark::Line, 1, (1..).map(f64::from).zip(printed)))
}
