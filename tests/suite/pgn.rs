use degroot::{
    games::{self, Game, Note, Reader, Source, Summary, Task},
    shakmaty::{Chess, Color},
};
use proptest::prelude::*;

use crate::{SAMPLE_GAMES, random_game, sample_pgn, seeded};

pub fn try_read(bytes: impl AsRef<[u8]>) -> degroot::Result<(Vec<Game>, Summary)> {
    let source = Source::Memory { name: "test", bytes: bytes.as_ref().to_vec().leak() };
    Reader::new(&[source], &()).collect()
}

/// The main lines, and each skipped game's line and reason.
pub fn read(bytes: impl AsRef<[u8]>) -> (Vec<String>, Vec<(u64, String)>) {
    let (games, summary) = try_read(bytes).unwrap();
    (
        games.iter().map(Game::uci).collect(),
        summary.skipped.into_iter().map(|skipped| (skipped.line, skipped.reason)).collect(),
    )
}

#[test]
fn moves_are_read_however_they_are_spelt() {
    let expected = "e2e4 g8f6 e4e5 d7d5 e5d6 e7e6 d6c7 f8e7 c7b8q e8g8 g1f3 d8d2 c1d2 a8b8 e1e2";
    for text in [
        "1. e4 Nf6 2. e5 d5 3. exd6 e6 4. dxc7 Be7 5. cxb8=Q O-O 6. Nf3 Qxd2+ 7. Bxd2 Rxb8 8. Ke2 *",
        "1.e2-e4 Ng8-f6 2.e4-e5 d7-d5 3.e5xd6ep e7-e6 4.d6xc7 Bf8-e7 5.c7xb8Q o-o 6.Ng1-f3 Qd8xd2 7.Bc1xd2 Ra8xb8 8.Ke1-e2",
        "1 e4 Sf6 2 e5 d5 3 ed6 e.p. e6 4 d:c7 Le7 5 cxb8D 0-0 6 Sf3 Dxd2+ 7 Lxd2 Txb8 8 Ke2 ½-½",
        "1. e4 Cf6 2. e5 d5 3. exd6e.p. e6 4. dxc7 Fe7 5. cxb8=D O-O 6. Cf3 Dxd2+ 7. Fxd2 Txb8 8. Re2 1–0",
        "1.\u{a0}e4 ♞f6 2. e5 2… d5 3. e×d6 e6 4. dxc7 ♝e7 5. cxb8(Q) O–O 6. ♘f3 ♛xd2† 7. ♗xd2 ♜xb8 8. ♔e2 0-1",
        "1. e4 nf6 2. e5 d5 3. exd6 e6 4. dxc7 be7 5. cxb8=q o-o 6. nf3 qxd2+ 7. bxd2 rxb8 8. ke2",
        "1. E4 NF6 2. E5 D5 3. EXD6 E6 4. DXC7 BE7 5. CXB8=Q O-O 6. NF3 QXD2+ 7. BXD2 RXB8 8. KE2",
        "1. e4! Nf6?! 2. e5 += d5 $1 3. exd6!! e6± 4. dxc7 ; no 5. a3\n4... Be7 {a {nested} Nc3}\n\n5. cxb8/Q (5. a3 (5. h3) a6) O-O\n\
         % 6. a3\n6. Nf3 N Qxd2+ 7. Bxd2+- Rxb8<br/>8. Ke2 1/2-1/2",
        expected,
    ] {
        assert_eq!(read(text), (vec![expected.to_owned()], vec![]), "{text}");
    }
}

#[test]
fn games_are_neither_merged_nor_split() {
    let (first, second) = ("[Event \"a\"]\n\n1. e4 e5 1-0\n\n", "[Event \"b\"]\n\n1. d4 d5 0-1\n");
    for text in [
        format!("\u{feff}{first}\u{feff}{second}"),
        format!("{first}{second}").replace('\n', "\r"),
        format!("{first}{second}\x1a").replace('\n', "\r\n"),
        format!("{first}{second}").replace('\n', " "),
        format!("My games, 2024 (the best {{ones}})\n=====\n\n{first}Round 2\n\n{second}The end"),
        format!("2024 Club Championship\n1. Round\n[to check]\n{first}{second}"),
        format!("{first}{second}").replace(" 1-0", ""),
        format!("{first}{second}").replace("e4 ", "e4\n\n"),
        format!("{first}{second}").replace("\"a\"", "\"the \"big\" one\""),
        format!("{first}{second}").replace("e4 ", "e4 {as in\n[Event \"c\"]\n1. c4 1-0\n} "),
        format!("{first}{second}").replace("e4 ", "e4 {sad :-{ } "),
        "1. e4 e5 1-0\n1. d4 d5 0-1".into(),
        "1. e4 e5\n\n1. d4 d5".into(),
    ] {
        assert_eq!(read(&text), (vec!["e2e4 e7e5".to_owned(), "d2d4 d7d5".into()], vec![]), "{text:?}");
    }
    assert_eq!(read(format!("[Event \"empty\"]\n[Site \"?\"]\n\n{second}")).0, ["", "d2d4 d7d5"]);
}

#[test]
fn a_faulty_game_is_skipped_and_its_neighbours_are_kept() {
    let (named, long) = (format!("[White \"{}\"] 1. e4 *", "x".repeat(1001)), "Nf3 Nf6 Ng1 Ng8 ".repeat(5001));
    for (faulty, reason) in [
        ("1. e4 e4 *", "illegal move \"e4\" for Black at move 1"),
        ("1. e4 Xe5 2. Nf3 *", "unreadable move \"Xe5\""),
        ("1. d4 d5 2. Nf3 Nf6 3. Nd2 *", "ambiguous move \"Nd2\""),
        ("1. d4 e6 2. nc3 bb4 3. bd2 bxc3 4. bxc3 *", "ambiguous move \"bxc3\""),
        ("1. d4 e6 2. Nc3 Bb4 3. a3 Bxc3+ 4. Bxc3 *", "illegal move \"Bxc3\""),
        ("1. e4 {never closed e5 2. Nf3 *", "comment is not closed"),
        ("1. e4 e5 {oops 2. Nf3 Nc6 {good} 3. Bb5 *", "comment is not closed"),
        ("1. e4 e5 (1... c5 2. Nf3 2. Nf3 Nc6 *", "variation is not closed"),
        ("1. e4 e5 2. Nf3 Nc6 ) 2. Bc4 *", "closes no variation"),
        ("1. e4 e5 2. castles d4 3. Nf3 *", "a word is not a move"),
        ("1. Pf3 Pf6 *", "Dutch knight"),
        ("1. e4 f5 2. Qh5+ -- *", "illegal move \"--\""),
        ("[Variant \"Atomic\"] 1. e4 *", "unsupported variant \"Atomic\""),
        ("[FEN \"8/8/8/8/8/8/8/8 w - - 0 1\"] *", "impossible position"),
        (&named, "name is longer than the limit"),
        (&long, "longer than the limit"),
    ] {
        let (games, skipped) =
            read(format!("[Event \"a\"]\n1. e4 *\n\n[Event \"b\"]\n{faulty}\n\n[Event \"c\"]\n1. d4 {{fine}} *\n"));
        assert_eq!(games, ["e2e4", "d2d4"], "{faulty}");
        assert!(matches!(&skipped[..], [(4 | 5, found)] if found.contains(reason)), "{faulty}: {skipped:?}");
    }
    assert_eq!(read("1. e4 {never closed *\n\n1. d4 *\n\n1. c4 {fine} *").0, ["e2e4", "d2d4", "c2c4"]);
    assert!(read("1. e4 e5 1-0 12. Nf3 Nc6").1[0].1.contains("do not start at move 1"));
}

#[test]
fn set_ups_null_moves_and_chess960_are_played() {
    assert_eq!(read("1. e4 -- 2. d4 Z0 3. c4 0000 *").0, ["e2e4 0000 d2d4 0000 c2c4 0000"]);
    assert_eq!(read("[fen \"4k3/8/8/8/8/8/8/R3K3 b Q - 0 9\"]\n9... Kf7 10. O-O-O *").0, ["e8f7 e1c1"]);
    assert_eq!(
        read("[Variant \"Chess 960\"]\n[FEN \"1r4kr/1p3p1p/8/8/8/8/8/1R4KR w KQkq - 0 1\"]\n1. O-O O-O-O *").0,
        ["g1h1 g8b8"]
    );
}

#[test]
fn names_survive_every_encoding() {
    for name in ["Hübner, Robert", "Peña, José", "Réti, Richard", "Ståhlberg, Gideon", "O’Kelly, Albéric", "Sørensen"]
    {
        let text = format!("[White \"{name}\"]\r\n\r\n1. e4 {{très bien}} ½-½\r\n");
        let utf16 =
            |to_bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(to_bytes).collect();
        let windows = encoding_rs::WINDOWS_1252.encode(&text).0.into_owned();
        for bytes in [text.clone().into_bytes(), windows, utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
            let game = &try_read(bytes).unwrap().0[0];
            assert_eq!((game.player(Color::White), game.tags.get("Result")), (Some(name), Some("1/2-1/2")));
            assert_eq!(game.annotations[0].note, Note::Comment("très bien".into()));
        }
    }
}

#[test]
fn a_game_is_written_back_whole() {
    let text = "[Event \"a \\\"b\\\" \\\\ c\"]\n[Site \"?\"]\n[Date \"2024.10.??\"]\n[Round \"?\"]\n\
                [White \"?\"]\n[Black \"?\"]\n[Result \"1-0\"]\n\n\
                { start } 1. e4 $1 { [%clk 0:03:00] } 1... e5 ( 1... c5 2. Nf3 ( 2. c3 ) 2... --\n) 2. Nf3 1-0\n";
    let written = games::parse(text).unwrap()[0].to_string();
    assert_eq!(written.split_whitespace().collect::<Vec<_>>(), text.split_whitespace().collect::<Vec<_>>());
}

#[test]
fn written_text_cannot_pass_for_moves_or_tags() {
    let mut game = games::parse("1. e4 {x} *").unwrap().remove(0);
    game.annotations[0].note = Note::Comment("} e5 1-0\n\n[Event \"x\"] {".into());
    game.tags.push("White", "\"]\n[FEN \"x");
    let again = games::parse(game.to_string()).unwrap();
    assert_eq!((again.len(), again[0].uci(), again[0].tags.get("FEN")), (1, "e2e4".into(), None));
}

#[test]
fn a_long_file_keeps_its_order_and_its_line_numbers() {
    let expected: Vec<String> = SAMPLE_GAMES[..3000].iter().map(Game::uci).collect();
    let clean = sample_pgn(0..3000);
    let quoting = clean.replace(" 10. ", " {\n[Event \"quoted\"]\n\n1. e4 1-0\n\n[Event \"again\"]\n} 10. ");
    let tagless = clean.lines().filter(|line| !line.starts_with('[')).collect::<Vec<_>>().join("\n") + "\n";
    for (text, line_end) in [(&clean, "\n"), (&clean, "\r"), (&clean, "\r\n"), (&quoting, "\n"), (&tagless, "\n")] {
        let (games, skipped) = read(format!("{text}[Event \"last\"]\n1. e5 *").replace('\n', line_end));
        assert!(games.iter().eq(expected.iter().filter(|line| text != &tagless || !line.is_empty())));
        assert_eq!(skipped.iter().map(|skipped| skipped.0).collect::<Vec<_>>(), [text.lines().count() as u64 + 2]);
    }
    assert_eq!(read("[Event \"only tags\"]\n[Site \"?\"]\n\n".repeat(600_000)).0.len(), 600_000);
}

#[test]
fn epd_fen_and_tsv_are_read() {
    let epd = "Test suite\n\n4k3/8/8/8/8/8/8/R3K3 w Q - bm O-O-O Ra8+; id \"a;b\";\n4k3/8/8/8/8/8/8/4K3 w - - 3 40\n4k3/8/8/8/8/8/8/4K3 w - - bm Qh5;";
    let (games, summary) = try_read(epd).unwrap();
    assert!(matches!(&games[0].task, Task::Best(best) if best.len() == 2));
    assert_eq!(
        (games[0].tags.get("id"), games::fen(&games[1].start).as_str()),
        (Some("a;b"), "4k3/8/8/8/8/8/8/4K3 w - - 3 40")
    );
    assert_eq!(summary.skipped[0].line, 5);

    let (games, summary) = try_read("moves\tplayed\trating\ne2e4\tc7c5\t1850\n\te2e4\t2000\ne2e4\te2e4\t1\n").unwrap();
    let mut turns = Vec::new();
    games.iter().for_each(|game| game.for_each_turn(None, |turn| turns.push((turn.ply(), turn.rating))));
    assert_eq!((turns, summary.skipped[0].line), (vec![(1, Some(1850)), (0, Some(2000))], 4));
}

#[test]
fn tsv_saved_by_a_spreadsheet_is_not_taken_for_pgn() {
    let clean = games::parse("e2e4 e7e5\tg1f3\t1500\n").unwrap();
    for text in ["e2e4 e7e5;g1f3;1500\n", "moves,played,rating\r\n\"e2e4 e7e5\",\"g1f3\",1500.0\r\n"] {
        assert_eq!(games::parse(text).unwrap(), clean, "{text}");
    }
    assert!(games::parse("e2e4\tgarbled\t1500\ne2e4\te7e5\t1500\n").is_err());
}

#[test]
fn relayed_games_keep_their_fide_ratings() {
    let rating = |site| {
        games::parse(format!("[Site \"{site}\"]\n[WhiteElo \"2000\"]\n*")).unwrap()[0].rating(Color::White, None)
    };
    assert_eq!(
        ["https://lichess.org/abc", "Chess.com", "chess.com INT", "Oslo", "https://lichess.org/broadcast/a/b"]
            .map(rating),
        [1848, 1940, 2000, 2000, 2000].map(Some)
    );
}

/// Pieces of every format, for the fuzzer to splice into a valid file.
const SPLINTERS: [&str; 24] = [
    "{", "}", "(", ")", "[", "]", "\"", "\\", "\n", "\r", "\t", ";", "%", "$", "<", "1.", "1-0", "--", "½", "\u{feff}",
    "[FEN \"", "e8(", "/", " ",
];

proptest! {
    #![proptest_config(seeded(crate::fuzz_cases(4000)))]

    #[test]
    fn damaged_input_never_panics_and_what_is_read_writes_back(
        valid in prop::sample::select(vec![
            "[Event \"a\"]\n[FEN \"r3k3/1P6/8/8/8/8/8/4K2R w Kq - 0 1\"]\n\n1. bxa8=Q+ {x} (1. O-O $2 Kd7) Ke7 1-0\n\n1. e4 e5 2. Sf3 *\n",
            "4k3/8/8/8/8/8/8/R3K3 w Q - bm O-O-O; am Ra2; id \"é\";\n4k3/8/8/8/8/8/8/4K3 w - - 3 4294967295\n",
            "e2e4 e7e5\tg1f3\t1500\n\td2d4\t2000\n",
        ]),
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..3_usize, 0..32_usize, any::<u8>()), 1..6),
    ) {
        let mut bytes = valid.as_bytes().to_vec();
        for (place, cut, splinter, byte) in edits {
            let at = place.index(bytes.len() + 1);
            let inserted = SPLINTERS.get(splinter).map_or(vec![byte], |splinter| splinter.as_bytes().to_vec());
            bytes.splice(at..(at + cut).min(bytes.len()), inserted);
        }
        for game in games::parse(&bytes).unwrap_or_default() {
            let again = games::parse(game.to_string()).unwrap();
            prop_assert_eq!((again.len(), &again[0].moves), (1, &game.moves));
        }
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_game_survives_writing_and_reading(seed: u64, before in 0..40_usize, plies in 0..200_usize) {
        let game = random_game(random_game(Chess::new(), seed, before).end(), seed, plies);
        let again = &games::parse(game.to_string()).unwrap()[0];
        prop_assert_eq!((games::fen(&again.start), &again.moves), (games::fen(&game.start), &game.moves));
    }
}
