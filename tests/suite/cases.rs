use std::{collections::HashMap, fs, sync::LazyLock};

use degroot::{
    advisor::{Advisor, Question},
    games::{self, Game, Outcome},
    lab::{Score, Selection},
    memory::cases::{Cases, Filter, Options, Pattern},
    perception::Placed,
    shakmaty::{Board, CastlingMode, Chess, Color, EnPassantMode, File, Position, Role, fen::Epd},
    store::KnowledgeFile,
};
use proptest::prelude::*;

use crate::{SAMPLE_GAMES, mirrored, positions, random_game, seeded};

/// Real games, and random ones with promotions, Chess960's castling, Black's start and a null move.
static GAMES: LazyLock<Vec<Game>> = LazyLock::new(|| {
    let shuffled = games::parse_fen("rk5r/pppppppp/8/8/8/8/PPPPPPPP/RK5R b HAha - 0 7").unwrap();
    assert_eq!(shuffled.castles().mode(), CastlingMode::Chess960);
    let random =
        (0..40).map(|seed| random_game(if seed % 2 == 0 { Chess::new() } else { shuffled.clone() }, seed, 200));
    let odd = games::parse("1. e4 -- 2. e5 d5 3. exd6 *\n\n[White \"Nobody\"]\n\n*").unwrap();
    SAMPLE_GAMES[..600].iter().cloned().chain(random).chain(odd).collect()
});
static LIBRARY: LazyLock<Cases> =
    LazyLock::new(|| Cases::learn_games(&GAMES, None, Options::default(), None, &()).unwrap());

fn epd(position: &Chess) -> String {
    Epd::from_position(position, EnPassantMode::Legal).to_string()
}

#[test]
fn games_come_back_as_they_went_in() {
    for (number, game) in GAMES.iter().enumerate() {
        assert_eq!(
            LIBRARY.game(number).unwrap().to_string(),
            Game { annotations: Vec::new(), ..game.clone() }.to_string()
        );
    }
    assert!(LIBRARY.game(GAMES.len()).is_err());
}

#[test]
fn the_graph_counts_what_a_map_of_positions_counts() {
    let mut nodes = HashMap::<String, HashMap<_, [u32; 4]>>::new();
    for game in GAMES.iter() {
        let visits = positions(game)
            .into_iter()
            .enumerate()
            .map(|(ply, position)| (epd(&position), game.moves.get(ply).copied()));
        for (position, step) in visits.collect::<std::collections::HashSet<_>>() {
            nodes.entry(position).or_default().entry(step).or_default()[game.outcome() as usize] += 1;
        }
    }
    assert_eq!(LIBRARY.details().nodes, nodes.len() as u64);
    assert_eq!(LIBRARY.details().arcs, nodes.values().flat_map(|arcs| arcs.keys().flatten()).count() as u64);
    for position in GAMES.iter().step_by(20).flat_map(positions) {
        let node = LIBRARY.node(&position).unwrap().unwrap();
        let ended = (node.endings != [0; 4]).then_some((None, node.endings));
        let found: HashMap<_, _> = node.arcs.iter().map(|arc| (Some(arc.step), arc.outcomes)).chain(ended).collect();
        assert_eq!(found, nodes[&epd(&position)]);
    }
    assert!(LIBRARY.node(&games::parse_position("h4 a5 Rh3 Ra6 Ra3 Rh6").unwrap().end()).unwrap().is_none());
}

#[test]
fn chunks_are_counted_as_a_plain_count_counts_them_and_the_band_selects() {
    let mut counts = HashMap::new();
    for position in GAMES[580..].iter().flat_map(positions) {
        for (color, board) in
            [(Color::White, position.board().clone()), (Color::White, position.board().clone().into_mirrored())]
        {
            for salient in board.by_color(color) {
                let reached = Placed::all_on(&board)
                    .filter(|placed| board.attacks_from(salient).with(salient).contains(placed.square()));
                *counts.entry((salient, reached.collect())).or_insert(0) += 1;
            }
        }
    }
    let band = Options { min_frequency: Some(3), max_frequency: Some(50) };
    let library = Cases::learn_games(&GAMES[580..], None, band, None, &()).unwrap();
    assert_eq!(library.details().candidates, counts.len() as u64);
    assert_eq!(library.details().singletons, counts.values().filter(|&&count| count == 1).count() as u64);
    counts.retain(|_, count| (3..=50).contains(count));
    let kept =
        library.commonest(usize::MAX).unwrap().into_iter().map(|found| ((found.salient, found.chunk), found.frequency));
    assert_eq!(kept.collect::<HashMap<_, _>>(), counts);
}

#[test]
fn a_position_finds_its_own_game_in_either_colour_and_no_game_twice() {
    for (number, game) in GAMES.iter().enumerate().step_by(13).filter(|(_, game)| game.moves.len() > 60) {
        let position = positions(game).swap_remove(40 + number % 2);
        for asked in [mirrored(&position), position.clone()] {
            let mut found = LIBRARY.similar(&asked, 8).unwrap();
            assert!(found.is_sorted_by(|a, b| a.similarity >= b.similarity));
            assert!(
                found.iter().any(|case| case.number == number && case.similarity == 1.0 && case.position == position)
            );
            let on_board = |case: &degroot::memory::cases::Similar| {
                case.shared
                    .iter()
                    .flat_map(|chunk| chunk.pieces())
                    .all(|placed| case.position.board().piece_at(placed.square()) == Some(placed.piece()))
            };
            assert!(found.iter().all(on_board) && !found[0].shared.is_empty());
            found.sort_by_key(|case| case.number);
            found.dedup_by_key(|case| case.number);
            assert_eq!(found.len(), 8);
        }
    }
}

#[test]
fn cases_predict_unseen_moves_and_name_their_games() {
    let selection = Selection { first_ply: 20, ..Selection::default() };
    let top4 = Score::of_games(&SAMPLE_GAMES[3000..3010], &selection, &*LIBRARY, None).unwrap().accuracy.top[3];
    assert!(top4.value > 1.8 * top4.chance, "{top4:?}");
    let position = games::parse_position("d4 Nf6 c4 e6 h3").unwrap().end();
    let ranked = LIBRARY.ranked(Question::new(&position)).unwrap();
    assert!((ranked.iter().map(|candidate| candidate.probability).sum::<f64>() - 1.0).abs() < 1e-9);
    let explanation = &LIBRARY.explain(Question::new(&position), &[ranked[0].step]).unwrap()[0];
    let explained = explanation.reasons.iter().map(|reason| reason.weight).sum::<f64>() + explanation.remainder;
    assert!((explained - ranked[0].score).abs() < 1e-6);
    assert!(GAMES.iter().any(|game| explanation.reasons[0].text.contains(&game.title())));
}

#[test]
fn find_agrees_with_a_scan_of_every_board() {
    let has = |board: &Board, text: &str| {
        text.parse().is_ok_and(|placed: Placed| board.piece_at(placed.square()) == Some(placed.piece()))
    };
    let count = |board: &Board, role: Role| Color::ALL.map(|color| board.by_piece(role.of(color)).count());
    let carlsbad = games::parse_position("d4 d5 c4 e6 cxd5 exd5").unwrap().end().board().clone();
    type Holds<'a> = &'a dyn Fn(&Board) -> bool;
    let searches: [(Pattern, Holds<'_>); 6] = [
        ("<Nd5, ke8>".parse().unwrap(), &|board| has(board, "Nd5") && has(board, "ke8")),
        ("kc8 rd8 .B8".parse().unwrap(), &|board| {
            has(board, "kc8") && has(board, "rd8") && board.piece_at("b8".parse().unwrap()).is_none()
        }),
        ("Pd4 !Pc* !Pe*".parse().unwrap(), &|board| {
            has(board, "Pd4")
                && [File::C, File::E].iter().all(|&file| !board.by_piece(Color::White.pawn()).intersects(file))
        }),
        ("krp*vKRP*".parse().unwrap(), &|board| {
            count(board, Role::Rook) == [1, 1] && (board.occupied() & !board.pawns()).count() == 4
        }),
        ("Na8".parse().unwrap(), &|board| has(board, "Na8")),
        (Pattern::default().with_pawns(&carlsbad), &|board| {
            Color::ALL.iter().all(|color| board.by_piece(color.pawn()) == carlsbad.by_piece(color.pawn()))
        }),
    ];
    let boards: Vec<Vec<Chess>> = GAMES.iter().map(positions).collect();
    for ((pattern, holds), either_colour) in searches.iter().flat_map(|search| [(search, false), (search, true)]) {
        let matches = |position: &Chess| {
            holds(position.board()) || either_colour && holds(&position.board().clone().into_mirrored())
        };
        let expected: Vec<_> =
            boards.iter().enumerate().filter_map(|(game, all)| Some((game, all.iter().position(matches)?))).collect();
        let found = LIBRARY.find(pattern, &Filter { either_colour, ..Filter::default() }).unwrap();
        assert_eq!(Vec::from_iter(found.iter().map(|found| (found.game, found.ply))), expected, "{pattern:?}");
        assert!(!either_colour || !expected.is_empty(), "{pattern:?}");
    }
}

#[test]
fn filters_narrow_by_tags() {
    let filter = Filter {
        player: Some("anand".into()),
        years: Some(1990..=2000),
        outcome: Some(Outcome::Draw),
        ..Filter::default()
    };
    let wanted = |game: &&Game| {
        let year = game.tags.get("Date").and_then(|date| date[..4].parse().ok());
        game.title().contains("Anand")
            && year.is_some_and(|year| (1990..=2000).contains(&year))
            && game.tags.get("Result") == Some("1/2-1/2")
    };
    let expected = GAMES.iter().filter(wanted).count();
    assert!(expected > 0 && LIBRARY.find(&Pattern::default(), &filter).unwrap().len() == expected);
}

#[test]
fn a_malformed_pattern_is_answered_with_its_part_and_an_example() {
    for part in ["Nd9", "d4", "Xd4", "!d4", "KKvK", "KRvKé", "v", "8/8/8", "!é"] {
        let message = format!("Ke1 {part}").parse::<Pattern>().unwrap_err().to_string();
        assert!(message.contains(part) && message.contains("Nd5 pe6 ke8"), "{message}");
    }
}

proptest! {
    #![proptest_config(seeded(crate::fuzz_cases(300)))]

    #[test]
    fn damaged_input_is_a_pattern_or_an_error(text in "([KQRPkqnp!.*/v ,é1-8a-h]{0,6}){0,12}") {
        static SMALL: LazyLock<Cases> = LazyLock::new(|| Cases::learn_games(&GAMES[..3], None, Options::default(), None, &()).unwrap());
        if let Ok(pattern) = text.parse() {
            prop_assert!(SMALL.find(&pattern, &Filter::default()).unwrap().len() <= 3);
        }
    }
}

#[test]
fn the_file_is_the_same_on_any_number_of_threads_and_damage_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let [one, many] = [1, 3].map(|threads| {
        let (pool, path) =
            (rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap(), folder.path().join("cases"));
        pool.install(|| Cases::learn_games(&GAMES, None, Options::default(), Some(&path), &())).unwrap();
        fs::read(path).unwrap()
    });
    assert!(one == many);
    let mut damaged = one.clone();
    damaged[one.len() / 2] ^= 1;
    for bytes in [damaged, one[..one.len() - 1].to_vec()] {
        assert!(KnowledgeFile::from_bytes("cases", bytes).err().unwrap().to_string().contains("damaged"));
    }
}

#[cfg(feature = "cli")]
#[test]
fn the_commands_give_their_keys_and_their_games() {
    use crate::cli::{degroot, has_keys, json, text, workshop};
    let workshop = workshop();
    let at = workshop.path();
    assert_eq!(json(at, "learn games.pgn --method cases -o cases")["method"], "cases");
    let similar = json(at, "similar e4_e5_Nf3 --with cases --top 2 --svg like.svg");
    has_keys(&similar["cases"][1], "fen similarity white black move shared result next");
    has_keys(&similar["known"]["moves"][0], "uci games white_wins draws black_wins");
    assert_eq!(games::parse(text(at, "similar e4 --with cases --top 4 --pgn")).unwrap().len(), 4);
    let found = json(at, "find Nd5 --with cases --top 1");
    has_keys(&found["games"][0], "white black result ply move_number fen");
    assert_eq!(games::parse(text(at, "find Nd5 --with cases --pgn")).unwrap().len(), found["matches"]);
    assert_eq!(json(at, "find Ka8 kh1 --with cases")["matches"], 0);
    has_keys(&json(at, "suggest e4 --with cases")["moves"][0]["reasons"][0], "text weight");
    has_keys(&json(at, "chunks cases")["chunks"][0], "text weight");
    degroot(at, "find Nd9 --with cases").assert().code(1);
    degroot(at, "similar e4 --with clamp").assert().code(1);

    text(at, "learn games.pgn --method cases --player Anand -o anand");
    for case in json(at, "similar e4_c5 --with anand")["cases"].as_array().unwrap() {
        let mover = if case["swapped"] == true { "black" } else { "white" };
        assert!(case[mover].as_str().unwrap().contains("Anand"));
    }
}
