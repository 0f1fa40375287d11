use degroot::{
    games::{self, parse_problem},
    search::{
        Engine, Limits, Searcher, Signals,
        mate::{Answer, Guide, Heuristics, Problem, Solver, Status},
    },
    shakmaty::{Board, CastlingMode, Chess, Color, Move, Position, PositionError, Role, Setup, Square},
};

fn after(position: &Chess, step: Move) -> Chess {
    position.clone().play(step).unwrap()
}

/// Whether the side to move is mated within so many of the other side's moves, by plain exhaustive search.
fn is_lost(position: &Chess, length: u32) -> bool {
    let replies = position.legal_moves();
    if replies.is_empty() || length == 0 {
        return replies.is_empty() && position.is_check();
    }
    replies
        .iter()
        .map(|&reply| after(position, reply))
        .all(|next| next.legal_moves().iter().any(|&step| is_lost(&after(&next, step), length - 1)))
}

fn keys(position: &Chess, length: u32) -> Vec<Move> {
    position.legal_moves().into_iter().filter(|&step| is_lost(&after(position, step), length - 1)).collect()
}

/// A few pieces around a king, often with castling, en passant or a promotion at hand.
fn random_position(random: &mut fastrand::Rng) -> Option<Chess> {
    let mut setup = Setup { board: Board::empty(), ..Setup::empty() };
    let mut put = |square: u32, letter| {
        setup.board.set_piece_at(Square::new(square), degroot::shakmaty::Piece::from_char(letter).unwrap())
    };
    for _ in 0..random.usize(2..7) {
        put(random.u32(..64), char::from(random.choice(*b"QQRRBNNPPrbnpp")?));
    }
    let (file, theme) = (random.u32(1..7), random.u8(..5));
    match theme {
        0 => [(4, 'K'), (0, 'R'), (7, 'R'), (random.u32(..24), 'k')],
        1 => [(60, 'k'), (56, 'r'), (63, 'r'), (random.u32(32..64), 'K')],
        2 => [(32 + file, 'p'), (33 + file, 'P'), (random.u32(40..64), 'k'), (random.u32(..64), 'K')],
        3 => [(48 + file, 'P'), (24 + file, 'p'), (random.u32(40..64), 'k'), (random.u32(32..64), 'K')],
        _ => [(9 + file, 'P'), (24 + file, 'p'), (random.u32(24..40), 'k'), (random.u32(..64), 'K')],
    }
    .into_iter()
    .for_each(|(square, letter)| put(square, letter));
    setup.castling_rights = [0x81, 0x81 << 56, 0, 0, 0].map(degroot::shakmaty::Bitboard)[usize::from(theme)];
    setup.ep_square = (theme == 2).then(|| Square::new(40 + file));
    if random.bool() {
        setup.mirror();
    }
    setup.position(CastlingMode::Standard).or_else(PositionError::ignore_too_much_material).ok()
}

fn solve(solver: &mut Solver, problem: Problem<'_>) -> Answer {
    let answer = solver.start(None, &Signals::default()).solve(&problem);
    if let Some(length) = answer.mate_in {
        assert!(
            answer.line.iter().fold(problem.position.clone(), |position, &step| after(&position, step)).is_checkmate()
        );
        assert_eq!(
            answer.line.len() as i32,
            if length > 0 { 2 * length - 1 } else { -2 * length },
            "{}",
            games::fen(problem.position)
        );
    }
    answer
}

#[test]
fn every_way_of_solving_agrees_with_exhaustive_search() {
    let guides = [Guide::Fastest, Guide::None, Guide::Walls(Heuristics::ALL_PIECES), Guide::Intuition];
    let (mut random, mut solver, mut seen) = (fastrand::Rng::with_seed(1), Solver::new(1).unwrap(), [0; 5]);
    for number in 0..crate::fuzz_cases(2400) as usize {
        let Some(position) = random_position(&mut random) else { continue };
        let (length, fen) = (if number % 3 == 0 { 3 } else { 2 }, games::fen(&position));
        let (expected, shortest) =
            (keys(&position, length), (1..=length).find(|&length| !keys(&position, length).is_empty()));
        (solver.ordering.guide, solver.is_plain) = (guides[number % 7 % 4], number % 11 == 0);
        let answer = solve(&mut solver, Problem::new(&position, Some(length as i32)));
        assert_eq!(answer.mate_in, shortest.map(|length| length as i32), "{fen}");
        assert_eq!(answer.status, if expected.is_empty() { Status::None } else { Status::Mate }, "{fen}");
        assert!(answer.keys.len() == expected.len() && expected.iter().all(|key| answer.keys.contains(key)), "{fen}");
        let first = solve(&mut solver, Problem { first: true, ..Problem::new(&position, Some(length as i32)) });
        assert!(first.status == answer.status && first.keys.iter().all(|key| expected.contains(key)), "{fen}");
        let kinds: [fn(&Move) -> bool; 3] = [
            |key| key.is_castle(),
            |key| key.is_en_passant(),
            |key| key.promotion().is_some_and(|role| role != Role::Queen),
        ];
        kinds
            .into_iter()
            .zip(&mut seen)
            .for_each(|(is_kind, count)| *count += usize::from(expected.iter().any(is_kind)));
        seen[3] += usize::from(position.legal_moves().iter().any(|&step| after(&position, step).is_stalemate()));
        seen[4] += usize::from(expected.is_empty());
    }
    assert!(seen.iter().all(|&count| count >= 5), "{seen:?}");
}

#[test]
fn longer_mates_are_the_same_on_any_threads_and_with_a_table_too_small() {
    // Matefish denies the first. The second is Ed. Lasker - Thomas, 1912, after the queen's sacrifice.
    for (fen, length) in
        [("7K/7P/8/8/4Q2p/8/4R1rp/6rk w - -", 6), ("rn3r2/pbppq1p1/1p2pN1k/4N3/3P4/3B4/PPP2PPP/R3K2R w KQ -", 5)]
    {
        let position = games::parse_fen(fen).unwrap();
        let [one, many] = [(1, 16), (3, 1)].map(|(threads, megabytes)| {
            let mut solver = Solver::new(megabytes).unwrap();
            solver.set_threads(threads);
            assert_eq!(
                solve(&mut solver, Problem { first: true, ..Problem::new(&position, Some(length)) }).status,
                Status::Mate
            );
            solve(&mut solver, Problem::new(&position, None))
        });
        assert!(
            one.mate_in == Some(length) && (one.mate_in, &one.keys) == (many.mate_in, &many.keys),
            "{one:?} {many:?}"
        );
        let defending = after(&position, one.keys[0]);
        assert_eq!(
            solve(&mut Solver::new(8).unwrap(), Problem::new(&defending, Some(-length))).mate_in,
            Some(1 - length)
        );
    }
}

#[test]
fn a_search_that_is_stopped_says_unknown_and_what_it_has_proven() {
    let mut solver = Solver::new(1).unwrap();
    solver.nodes = Some(50_000);
    let answer = solve(&mut solver, Problem::new(&Chess::new(), Some(9)));
    assert!(answer.status == Status::Unknown && (2..9).contains(&answer.refuted));
    let bare = games::parse_fen("8/8/8/4k3/8/8/8/KN6 w - -").unwrap();
    assert_eq!(solve(&mut solver, Problem::new(&bare, None)).status, Status::None);
}

#[test]
fn a_solution_is_written_as_problemists_write_it() {
    let written = |fen: &str| {
        let (position, mut solver, signals) =
            (games::parse_fen(fen).unwrap(), Solver::new(1).unwrap(), Signals::default());
        let mut session = solver.start(None, &signals);
        let answer = session.solve(&Problem::new(&position, Some(2)));
        let solution = session.solution(&position, &answer, 2, 2);
        let game = solution.game(&position);
        assert!(
            game.end().is_checkmate() && games::parse(game.to_string()).unwrap()[0].annotations == game.annotations
        );
        for near in &solution.tries {
            let tried = after(&position, near.attack.mv);
            let holding = Vec::from_iter(
                tried.legal_moves().into_iter().filter(|&reply| keys(&after(&tried, reply), 1).is_empty()),
            );
            assert_eq!(holding, [near.refutation]);
        }
        solution.text(&position)
    };
    // Morphy's.
    let text = written("kbK5/pp6/1P6/8/8/8/8/R7 w - -");
    for part in ["Set play", "1.Ra6! zugzwang", "1...bxa6 2.b7#", "2.Rxa7#", "but 1...a6!"] {
        assert!(text.contains(part), "{part}: {text}");
    }
    let text = written("7k/8/5K2/8/8/8/8/1Q6 w - -");
    assert!(text.contains("Keys") && text.contains("threat: 2.Qg7#"), "{text}");
}

#[test]
fn stipulations_are_read_wherever_they_are_written_and_other_kinds_are_named() {
    const FEN: &str = "kbK5/pp6/1P6/8/8/8/8/R7 w - -";
    let in_pgn = |text: &str| games::parse(format!("[FEN \"{FEN} 0 1\"]\n{text}\n*")).unwrap()[0].stipulation();
    for text in
        ["[Stipulation \"#2\"]", "[Termination \"mate in 2\"]", "[Event \"White mates in two\"]", "\n{Mate in 2.}"]
    {
        assert_eq!(in_pgn(text).unwrap(), Some(2), "{text}");
    }
    assert_eq!(in_pgn("[Event \"Problem #7\"]").unwrap(), None);
    assert!(in_pgn("[Stipulation \"s#2\"]").unwrap_err().to_string().contains("selfmate"));
    let in_epd =
        |text: &str| parse_problem(&format!("{FEN} {text}")).unwrap().stipulation().map_err(|error| error.to_string());
    assert_eq!(
        ["dm 2;", "bm #2; 00:00;", "bm #-3;", "bm Ra6;", "#2"].map(in_epd),
        [Some(2), Some(2), Some(-3), None, Some(2)].map(Ok)
    );
    assert!(
        ["h#2", "bm h#2;", "stip \"Helpmate in 2\";"]
            .map(in_epd)
            .iter()
            .all(|read| read.as_ref().is_err_and(|error| error.contains("helpmate")))
    );
    assert!(in_epd("dm 0;").is_err() && in_epd("dm 9999;").is_err());
}

#[test]
fn go_mate_asks_the_solver_and_moves_even_without_one() {
    let limits = Limits { mate: Some(6), ..Limits::default() };
    let line = Engine::new()
        .search(&parse_problem("7K/7P/8/8/4Q2p/8/4R1rp/6rk w - -").unwrap(), &limits, &mut |_| ())
        .unwrap();
    assert_eq!((line.value.mate(), line.moves.len()), (Some(6), 11));
    let line = Engine::new().search(&Default::default(), &Limits { mate: Some(2), ..limits }, &mut |_| ()).unwrap();
    assert!(
        line.value.mate().is_none()
            && Chess::new().board().color_at(line.moves[0].from().unwrap()) == Some(Color::White)
    );
}

#[cfg(feature = "cli")]
#[test]
fn the_command_reports_a_bad_line_in_its_place_and_solves_the_rest() {
    use crate::cli::{degroot, has_keys, json};
    let folder = tempfile::tempdir().unwrap();
    let lines = [
        "kbK5/pp6/1P6/8/8/8/8/R7 w - - dm 2;",
        "8/8/8/8/8/8/8/K7 w - - dm 2;",
        "k7/8/8/8/8/8/8/KR6 w - - h#2",
        "k7/8/8/8/8/8/8/KR6 w - - bm #1;",
    ];
    std::fs::write(folder.path().join("problems.epd"), lines.join("\n")).unwrap();
    let output =
        degroot(folder.path(), "mate problems.epd --json --solution").assert().code(1).get_output().stdout.clone();
    let answers: Vec<serde_json::Value> =
        serde_json::Deserializer::from_slice(&output).into_iter().map(Result::unwrap).collect();
    has_keys(&answers[0], "fen status mate_in keys line nodes solution");
    assert!(
        answers[1]["error"].as_str().unwrap().contains("king")
            && answers[2]["error"].as_str().unwrap().contains("helpmate")
    );
    assert_eq!((&answers[0]["keys"][0], &answers[3]["status"]), (&"a1a6".into(), &"none".into()));
    assert_eq!(json(folder.path(), "mate k7/8/5QQQ/8/8/8/PPPPPPPP/KNNN4_w_-_- --in 3 --first")["status"], "mate");
}

#[test]
fn a_problem_may_be_a_board_alone_or_a_list_of_pieces() {
    let read = |text: &str| parse_problem(text).map(|game| (games::fen(&game.start), game.stipulation().unwrap()));
    for text in ["1K5k/8/8/8/8/8/N5P1/8 #2", "White: Kb8, Sa2, g2; Black: Kh8 #2", "black kh8 WHITE NA2 Pg2 Kb8 #2"] {
        assert_eq!(read(text).unwrap(), ("1K5k/8/8/8/8/8/N5P1/8 w - - 0 1".into(), Some(2)), "{text}");
    }
    assert_eq!(read("rk6/8/8/8/8/8/PP6/4K2R").unwrap(), read("White Ke1 Rh1 a2b2 Black Kb8 Ra8").unwrap());
    assert!(read("rk6/8/8/8/8/8/PP6/4K2R").unwrap().0.contains(" w K - "));
    for (text, fault) in [("White Ke1 Re1 Black Ka8", "Re1"), ("White Ke1 Xa1", "Xa1"), ("White Ke1", "king")] {
        assert!(read(text).unwrap_err().to_string().contains(fault), "{text}");
    }
}

#[test]
fn a_long_search_needs_no_large_stack() {
    let search = || {
        let position = games::parse_fen("8/8/8/8/1p6/1P6/2k5/K6b w - -").unwrap();
        let mut solver = Solver::new(16).unwrap();
        solver.nodes = Some(300_000);
        solver
            .start(None, &Default::default())
            .solve(&Problem { first: true, ..Problem::new(&position, Some(250)) })
            .mate_in
    };
    assert_eq!(std::thread::Builder::new().stack_size(256 << 10).spawn(search).unwrap().join().unwrap(), None);
}

#[test]
#[cfg(feature = "cli")]
fn a_verdict_that_rests_on_assumed_castling_says_so() {
    let solve = |board: &str| crate::cli::json(".".as_ref(), &format!("mate {board}"));
    assert_eq!(solve("8/8/8/8/8/8/8/R3K1k1_#1").get("assumed_castling"), None);
    let castles = solve("2rkr3/2p1p3/8/8/8/8/8/R3K3_#1");
    assert!(castles["keys"].as_array().unwrap().len() == 2 && castles["assumed_castling"] == "Q", "{castles}");
    assert_eq!(solve("2rkr3/2p1p3/8/8/8/8/8/R3K3_w_Q_-_#1").get("assumed_castling"), None);
}
