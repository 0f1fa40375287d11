use std::{fs, time::Duration};

use degroot::{
    advisor::{Advisor, Question},
    games::{self, Game},
    lab::{Score, Selection},
    memory::{
        Knowledge, Movers, Sample, Showing,
        chrest::Chrest,
        ggha::{Ggha, Map, Options, Projection, Schedule},
    },
    shakmaty::{Board, Position, Square},
};

use crate::{SAMPLE_GAMES, positions};

fn sample(games: usize, movers: Movers) -> Sample {
    Sample::of_games(&SAMPLE_GAMES[..games], movers, None, 1)
}

fn unseen_boards() -> Vec<Board> {
    let long = SAMPLE_GAMES[4000..4300].iter().filter(|game| game.moves.len() > 40);
    long.map(|game| positions(game)[40].board().clone()).collect()
}

#[test]
fn the_ramp_matrix_comes_back_to_a_thousandth() {
    let columns =
        Vec::from_iter((1..=200).map(|column| Vec::from_iter((0..100).map(|row| (200 * row + column) as f32))));
    let map = Map::learn(&columns, 100, Schedule { count: 100, active: 4, epochs: 30, seed: 5 }, |_, _| ());
    let (mut error, mut size) = (0.0, 0.0);
    for column in &columns {
        for (entry, found) in column.iter().zip(map.reconstruct(&map.analyse(column))) {
            (error, size) = (error + (entry - found).powi(2), size + entry.powi(2));
        }
    }
    assert!((error / size).sqrt() < 1e-3);
}

#[test]
fn an_analysis_is_that_of_subtracting_each_prototype_in_turn() {
    let mut random = fastrand::Rng::with_seed(1);
    let inputs = Vec::from_iter((0..300).map(|_| Vec::from_iter((0..21).map(|_| random.f32() - 0.3))));
    let mut errors = Vec::new();
    let map =
        Map::learn(&inputs, 21, Schedule { count: 18, active: 3, epochs: 8, seed: 1 }, |_, error| errors.push(error));
    assert!(errors[7] < errors[0]);
    for input in &inputs {
        let (mut left, mut taken) = (input.clone(), Vec::new());
        for (number, weight) in map.analyse(input) {
            let weigh = |other: usize| map.prototype(other).iter().zip(&left).map(|(a, b)| a * b).sum::<f32>();
            assert!(
                (weigh(number) - weight).abs() < 1e-4
                    && (0..18).all(|other| taken.contains(&other) || weigh(other).abs() < 1.001 * weight.abs() + 1e-4)
            );
            left.iter_mut().zip(map.prototype(number)).for_each(|(left, own)| *left -= weight * own);
            taken.push(number);
        }
    }
}

#[test]
fn pca_and_gha_find_the_axes_that_the_data_was_made_along() {
    let mut random = fastrand::Rng::with_seed(2);
    let point = |_| {
        let [far, near, noise] = [9.0, 3.0, 0.5].map(|spread| spread * (random.f32() - 0.5));
        vec![5.0 + 0.6 * far - 0.8 * near, 0.8 * far + 0.6 * near, noise]
    };
    let points = Vec::from_iter((0..2000).map(point));
    for found in [Projection::by_pca(&points, 3, 2, 0), Projection::by_gha(&points, 3, 2, 0)] {
        for (axis, expected) in found.axes.iter().zip([[0.6, 0.8, 0.0], [0.8, 0.6, 0.0]]) {
            assert!(axis.iter().zip(expected).all(|(own, expected)| (own.abs() - expected).abs() < 0.03), "{found:?}");
        }
    }
}

#[test]
fn larger_nets_and_longer_looks_recall_more_and_random_boards_defeat_them() {
    let (sample, boards, mut random) = (sample(1500, Movers::All), unseen_boards(), fastrand::Rng::with_seed(1));
    let scatter = |board: &Board| {
        random.choose_multiple(Square::ALL, 32).into_iter().rev().zip(board.iter().map(|(_, piece)| piece)).collect()
    };
    let scattered: Vec<Board> = boards.iter().map(scatter).collect();
    let right = |net: &Chrest, boards: &[Board], seconds| {
        boards.iter().map(|board| net.recall(board, Duration::from_secs(seconds), 0).correct().count()).sum::<usize>()
            as f64
            / boards.len() as f64
    };
    let nets = [500, 10_000, 100_000].map(|size| Chrest::learn(&sample, size, &()).unwrap());
    assert_eq!(nets.each_ref().map(|net| net.images().count()), [500, 10_000, 100_000]);
    assert!(nets.iter().map(|net| right(net, &boards, 5)).is_sorted_by(|a, b| a + 2.0 < *b));
    assert!([1, 5, 60].map(|seconds| right(&nets[1], &boards, seconds)).is_sorted_by(|a, b| a + 1.0 < *b));
    assert!(right(&nets[2], &scattered, 5) < right(&nets[2], &boards, 5) / 2.0);
    assert!(nets[2].details().templates > nets[0].details().templates);
}

#[test]
fn both_memories_advise_above_chance_and_are_the_same_from_a_file_and_on_any_threads() {
    let folder = tempfile::tempdir().unwrap();
    let methods: [fn() -> Knowledge; 2] = [
        || {
            Knowledge::Ggha(Box::new(
                Ggha::learn(&sample(500, Movers::Winners), Options { epochs: Some(2), ..Options::default() }, &())
                    .unwrap(),
            ))
        },
        || Knowledge::Chrest(Box::new(Chrest::learn(&sample(500, Movers::All), 5000, &()).unwrap())),
    ];
    for learn in methods {
        let [(knowledge, one), (_, many)] = [1, 3].map(|threads| {
            let knowledge = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(learn);
            knowledge.save(folder.path().join("memory")).unwrap();
            (knowledge, fs::read(folder.path().join("memory")).unwrap())
        });
        assert!(one == many);
        let top4 =
            Score::of_games(&SAMPLE_GAMES[4000..4030], &Selection::default(), &knowledge, None).unwrap().accuracy.top
                [3];
        assert!(top4.value > 1.3 * top4.chance, "{top4:?}");

        let (loaded, position) = (
            Knowledge::open(folder.path().join("memory")).unwrap(),
            games::parse_position("d4 Nf6 c4 e6").unwrap().end(),
        );
        let (ranked, showing) = (knowledge.ranked(Question::new(&position)).unwrap(), Showing::default());
        assert!(
            ranked == loaded.ranked(Question::new(&position)).unwrap()
                && ranked.is_sorted_by(|a, b| a.chunks >= b.chunks && a.probability >= b.probability)
        );
        assert_eq!(
            knowledge.recall(position.board(), showing).unwrap(),
            loaded.recall(position.board(), showing).unwrap()
        );
        let explanation = &loaded.explain(Question::new(&position), &[ranked[0].step]).unwrap()[0];
        assert!(
            (explanation.reasons.iter().map(|reason| reason.weight).sum::<f64>() + explanation.remainder
                - ranked[0].score)
                .abs()
                < 1e-9
        );
    }
}

#[test]
fn one_short_game_is_enough_to_learn_from_without_a_nan() {
    let games: Vec<Game> = games::parse("1. e4 1-0").unwrap();
    let map = Ggha::learn(&Sample::of_games(&games, Movers::Winners, None, 0), Options::default(), &()).unwrap();
    assert!(
        (0..100).all(|chunk| map
            .map()
            .prototype(chunk)
            .iter()
            .chain(map.centre(chunk))
            .all(|number| number.is_finite()))
    );
    assert_eq!(map.recall(&Board::new(), 0.5).correct().count(), 32);
    assert!(Chrest::learn(&Sample::of_games(&games, Movers::All, None, 0), 1000, &()).unwrap().details().chunks < 1000);
}

#[cfg(feature = "cli")]
#[test]
fn the_commands_recall_any_placement_and_name_what_cannot_be_done() {
    use crate::cli::{degroot, has_keys, json, workshop};
    let workshop = workshop();
    let at = workshop.path();
    for (method, chunks) in [("ggha", 30), ("chrest", 2000)] {
        assert_eq!(
            json(at, &format!("learn games.pgn --method {method} --chunks {chunks} --seed 3 -o memory"))["chunks"],
            chunks
        );
        let memory = json(at, "recall P7/8/8/8/8/8/5PPP/5RKK --with memory --svg recall.svg");
        has_keys(&memory, "fen correct missed wrong");
        assert_eq!(memory["correct"].as_u64().unwrap() + memory["missed"].as_u64().unwrap(), 7);
        has_keys(&json(at, "chunks memory --svg chunks.svg")["chunks"][0], "text weight squares");
    }
    fs::write(at.join("drawn.pgn"), "1. e4 e5 1/2-1/2").unwrap();
    for (command, cause) in [
        ("learn drawn.pgn --method ggha -o out", "decisive"),
        ("learn games.pgn --method ggha --chunks 3 -o out", "--active"),
        ("recall e4 --with clamp", "chrest"),
    ] {
        assert!(
            String::from_utf8_lossy(&degroot(at, command).assert().code(1).get_output().stderr).contains(cause),
            "{command}"
        );
    }
}
