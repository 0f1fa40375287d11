use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering::Relaxed},
};

use degroot::{
    advisor::{Advisor, Candidate, Explanation, Question},
    games::{self, Game},
    search::{Engine, Guidance, Limits, Line, Searcher, Tablebases},
    shakmaty::{Chess, Move, Position},
};
use proptest::prelude::*;

use crate::{random_game, seeded};

fn search(engine: &mut Engine, position: &str, limits: &Limits) -> (String, Line) {
    let game = games::parse_position(position).unwrap();
    let line = engine.search(&game, limits, &mut |_| ()).unwrap();
    (games::san(&game.end(), line.moves[0]), line)
}

fn mates_within(position: &Chess, moves: i32) -> bool {
    let after = |position: &Chess, step| position.clone().play(step).unwrap();
    position.legal_moves().into_iter().any(|step| {
        let reached = after(position, step);
        let replies = reached.legal_moves();
        reached.is_checkmate()
            || moves > 1
                && !replies.is_empty()
                && replies.into_iter().all(|reply| mates_within(&after(&reached, reply), moves - 1))
    })
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn lines_are_legal_and_short_mates_agree_with_brute_force(seed: u64, plies in 0..200_usize, kind in 0..5_usize) {
        let game = random_game(Chess::new(), seed, plies);
        let guidance = [
            Guidance::NONE,
            Guidance { depth: 1, ..Guidance::USUAL },
            Guidance { bonus: true, ..Guidance::NONE },
            Guidance { width: Some(1), ..Guidance::NONE },
            Guidance::USUAL,
        ][kind];
        let (mut engine, position, mut lines) = (Engine::guided(None, guidance), game.end(), Vec::new());
        engine.set_threads(1 + kind / 4);
        let limits = Limits { lines: 1 + seed as usize % 3, ..Limits::nodes(3000) };
        let best = engine.search(&game, &limits, &mut |line| lines.push(line.clone())).unwrap();
        prop_assert_eq!(best.moves.is_empty(), position.legal_moves().is_empty());
        for line in lines.iter().chain([&best]) {
            prop_assert!(line.moves.iter().try_fold(position.clone(), |position, &step| position.play(step).ok()).is_some());
        }
        if let Some(moves @ 1..=2) = best.value.mate() {
            prop_assert!(mates_within(&position, moves));
        }
        prop_assert!(guidance.width.is_some() || !mates_within(&position, 1) || best.value.mate() == Some(1));
    }
}

#[test]
fn combinations_are_found() {
    for (position, expected, mate) in [
        ("r1b2k1r/ppp1bppp/8/1B1Q4/5q2/2P5/PPP2PPP/R3R1K1 w - -", "Qd8+", Some(2)),
        ("4r2k/6pp/8/6N1/2Q5/8/6PP/7K w - -", "Nf7+", Some(4)),
        ("8/5P1k/5K2/8/8/8/8/8 w - -", "f8=R", Some(2)),
        ("kbK5/pp6/1P6/8/8/8/8/R7 w - -", "Ra6", Some(2)),
        ("2q1k3/8/8/5N2/8/8/P7/4K3 w - -", "Nd6+", None),
    ] {
        let (san, line) = search(&mut Engine::new(), position, &Limits::nodes(150_000));
        assert_eq!((san.as_str(), line.value.mate()), (expected, mate), "{position}");
    }
}

#[test]
fn draws_by_rule_are_seen() {
    let value = |position| search(&mut Engine::new(), position, &Limits::depth(10)).1.value;
    assert_eq!(value("7k/8/8/8/8/8/8/KR6 w - - 98 80").centipawns(), 0);
    assert_eq!(value("7k/8/6K1/8/8/8/8/R7 w - - 99 80").mate(), Some(1));
    assert_eq!(value("7k/8/8/8/8/8/8/KB6 w - -").centipawns(), 0);
    // Black is a queen down, and glad to see a position for the third time.
    let (san, line) =
        search(&mut Engine::new(), "e4 e5 Nf3 Qh4 Nxh4 Nf6 Nf3 Ng8 Nh4 Nf6 Nf3 Ng8 Nh4", &Limits::depth(6));
    assert_eq!((san.as_str(), line.value.centipawns()), ("Nf6", 0));
}

#[test]
fn limits_are_kept_and_a_search_can_be_repeated() {
    let once = |limits: &Limits| search(&mut Engine::new(), "d4 d5 c4", limits).1;
    let [first, second] = [(); 2].map(|()| once(&Limits::nodes(20_000)));
    assert_eq!((&first.moves, first.value, first.effort.nodes), (&second.moves, second.value, 20_000));
    let position = games::parse_position("d4 d5 c4").unwrap();
    let only = ["a6", "h5"].map(|name| games::parse_move(name, &position.end()).unwrap());
    assert!(only.contains(&once(&Limits { moves: only.into(), ..Limits::depth(5) }).moves[0]));
    let mut last = Vec::new();
    let hear = &mut |line: &Line| last.extend((line.depth == 5).then(|| (line.value, line.moves[0])));
    Engine::new().search(&position, &Limits { lines: 4, ..Limits::depth(5) }, hear).unwrap();
    last.dedup_by_key(|(_, step)| *step);
    assert!(last.len() == 4 && last.is_sorted_by(|a, b| a.0 >= b.0));
}

#[test]
fn tablebases_decide_endings() {
    let mut engine = Engine::new();
    engine.tablebases = Tablebases::open(std::env::join_paths(["src", "tests/fixtures/syzygy", "missing"]).unwrap()).0;
    // Only the opposition wins the first, and a rook's pawn does not win the second.
    let (san, line) = search(&mut engine, "8/8/4k3/8/8/3K4/4P3/8 w - -", &Limits::depth(1));
    assert!(san == "Ke4" && line.value.pawns() > 50.0 && line.effort.tablebase_hits > 0, "{san}");
    assert_eq!(search(&mut engine, "k7/8/1K6/P7/8/8/8/8 w - -", &Limits::depth(4)).1.value.centipawns(), 0);
    let mut game = games::parse_position("8/8/8/3k4/8/8/8/R3K3 w - -").unwrap();
    while let Some(&step) = engine.search(&game, &Limits::depth(1), &mut |_| ()).unwrap().moves.first() {
        game.moves.push(Some(step));
        assert!(game.moves.len() < 34);
    }
    assert!(game.end().is_checkmate() && Tablebases::open("src").1.is_err());
}

/// Proposes only the moves of rook's pawns, each with seven chunks.
#[derive(Default)]
struct RookPawns(AtomicU64);

impl Advisor for RookPawns {
    fn rank(&self, question: Question, ranking: &mut degroot::advisor::Ranking) -> degroot::Result<()> {
        self.0.fetch_add(1, Relaxed);
        let liked = |step: Move| games::san(question.position, step).starts_with(['a', 'h']);
        let judge = |step| {
            let probability = if liked(step) { 0.24 } else { 0.001 };
            Candidate { step, score: probability, probability, chunks: 7 * u32::from(liked(step)) }
        };
        ranking.candidates = question.position.legal_moves().into_iter().rev().map(judge).collect();
        Ok(())
    }

    fn explain(&self, _: Question, _: &[Move]) -> degroot::Result<Vec<Explanation>> {
        unreachable!("a search never pays for words")
    }
}

#[test]
fn any_advisor_guides_the_search() {
    let advisor = RookPawns::default();
    let guided = |guidance, depth| {
        let line = Engine::guided(Some(Arc::new(&advisor)), guidance)
            .search(&Game::default(), &Limits::depth(depth), &mut |_| ())
            .unwrap();
        (games::san(&Chess::new(), line.moves[0]).starts_with(['a', 'h']), line)
    };
    let (is_liked, plain) = guided(Guidance::NONE, 6);
    assert!(!is_liked && advisor.0.load(Relaxed) == 0);
    let (is_liked, at_once) = guided(Guidance { query: Some(7), ..Guidance::NONE }, 6);
    assert!(is_liked && at_once.effort.nodes == 0);
    for too_strict in [
        Guidance { query: Some(8), ..Guidance::NONE },
        Guidance { query: Some(1), query_probability: 0.3, ..Guidance::NONE },
    ] {
        assert_eq!(guided(too_strict, 6).1.moves, plain.moves);
    }
    let (is_liked, narrow) = guided(Guidance { width: Some(3), ..Guidance::NONE }, 6);
    assert!(is_liked && narrow.effort.nodes < plain.effort.nodes);
    let only = Limits { moves: vec![games::parse_move("a3", &Chess::new()).unwrap()], ..Limits::depth(1) };
    let [with, without] = [true, false].map(|bonus| {
        let mut engine = Engine::guided(Some(Arc::new(&advisor)), Guidance { bonus, ..Guidance::NONE });
        search(&mut engine, "startpos", &only).1.value.centipawns()
    });
    assert_eq!(with - without, 33);
}

#[test]
fn a_lead_that_cannot_win_is_worth_nothing() {
    for position in ["7k/8/8/6KP/7P/8/2B4P/8 w - -", "8/8/3k4/8/8/NN2K3/8/8 w - -", "8/8/3k4/8/8/1B1BK3/8/1B6 w - -"] {
        assert!(
            search(&mut Engine::new(), position, &Limits::nodes(20_000)).1.value.centipawns().abs() <= 10,
            "{position}"
        );
    }
}

#[test]
fn the_bot_finishes_the_endings_that_its_rating_knows() {
    for (rating, position) in [
        ("2000", "8/8/4k3/8/4K3/8/4P3/8 w - -"),
        ("2000", "8/8/4k3/4n3/8/8/8/KQ6 w - -"),
        ("2400", "8/8/4k3/4r3/8/8/8/KQ6 w - -"),
    ] {
        let (mut bot, mut defender, mut game) =
            (degroot::judgement::Bot::default(), Engine::new(), games::parse_position(position).unwrap());
        for (name, value) in [("UCI_LimitStrength", "true"), ("UCI_Elo", rating), ("Seed", "1")] {
            bot.set_option(name, value).unwrap();
        }
        while !game.end().is_game_over() && game.end().halfmoves() < 100 {
            let mover: &mut dyn Searcher = if game.end().turn().is_white() { &mut bot } else { &mut defender };
            game.moves.push(Some(mover.search(&game, &Limits::nodes(20_000), &mut |_| ()).unwrap().moves[0]));
        }
        assert!(game.end().is_checkmate() && game.end().turn().is_black(), "{game}");
    }
}
