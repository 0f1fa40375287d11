//! Input as people really save it is read right, or refused.

use std::io::{Cursor, Write};

use degroot::{
    games::{self, Game, Task},
    shakmaty::Color,
};

use crate::pgn::{read, try_read};

#[test]
fn a_letter_p_is_a_knight_in_dutch() {
    for (text, line) in [
        ("1. e4 e5 2. Pf3 Pc6 3. Lb5 *", "e2e4 e7e5 g1f3 b8c6 f1b5"),
        ("1. e4 e5 2. Pf3 Pc6 3. d4 exd4 *", "e2e4 e7e5 g1f3 b8c6 d2d4 e5d4"),
        ("1. Pe4 Pe5 2. Pf3 Nc6 *", "e2e4 e7e5 f2f3 b8c6"),
        ("[FEN \"4k3/8/8/8/8/8/4P3/4K3 w - - 0 0\"]\n\n0. e4 Ke7\n1. Ke2 *", "e2e4 e8e7 e1e2"),
        ("01. e4 e5 02. Nf3 *", "e2e4 e7e5 g1f3"),
    ] {
        assert_eq!(read(text), (vec![line.to_owned()], vec![]), "{text}");
    }
    assert!(games::parse_move("Pf3", &Default::default()).unwrap_err().to_string().contains("ambiguous"));
}

#[test]
fn a_result_is_no_move_and_agrees_with_the_board() {
    let italian = "1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5";
    for (text, plies, result, is_warned) in [
        (format!("[Result \"0-0\"] {italian} 0-0"), 6, "*", false),
        (format!("{italian} 0-0"), 6, "*", false),
        (format!("{italian} 4. 0-0"), 7, "*", false),
        (format!("[Result \"0-0\"] {italian} 4. 0-0 Nf6 5. d3 0-0"), 9, "*", false),
        (format!("{italian} 4. 0-0 Nf6 5. d3 0-0"), 10, "*", false),
        (format!("[Result \"?\"] {italian} 0-1"), 6, "0-1", false),
        (format!("[Result \"*\"] {italian} 0-1"), 6, "0-1", false),
        (format!("[Result \"1-0\"] {italian} 0-1"), 6, "1-0", true),
        ("[Result \"1-0\"] 1. f3 e5 2. g4 Qh4# 1-0".into(), 4, "0-1", true),
        ("[FEN \"7k/8/6K1/5Q2/8/8/8/8 w - - 0 1\"] 1. Qf7 1-0".into(), 1, "1/2-1/2", true),
    ] {
        let (games, summary) = try_read(&text).unwrap();
        let found = (games[0].moves.len(), games[0].outcome().as_str(), !summary.warnings.is_empty());
        assert_eq!(found, (plies, result, is_warned), "{text}");
    }
}

#[test]
fn a_file_has_one_legacy_encoding() {
    let russian = "[White \"Иванов, Сергей\"]\n[Event \"Первенство города\"]\n\n1. e4 {цейтнот} *\n\n1. d4 {шах} *\n";
    let japanese = "[White \"ソニー将棋同好会の十番勝負\"]\n\n1. e4 {本当に良い手です。ボードの中央を支配します} *\n";
    for (text, encoding) in
        [(russian, encoding_rs::WINDOWS_1251), (russian, encoding_rs::KOI8_R), (japanese, encoding_rs::SHIFT_JIS)]
    {
        let glued = [&encoding.encode(text).0[..], "\n[White \"Réti\"]\n\n1. Nf3 *\n".as_bytes()].concat();
        let games = try_read(glued).unwrap().0;
        assert_eq!(games[..games.len() - 1], games::parse(text).unwrap());
        assert_eq!(games.last().unwrap().player(Color::White), Some("Réti"));
    }
}

#[test]
fn control_characters_never_get_in() {
    let game = games::parse("[White \"a\x1b[2J\u{9b}b\"]\n1. e4 {\x07c} *").unwrap().remove(0);
    assert_eq!(game.player(Color::White), Some("a [2J b"));
}

#[test]
fn loose_epd_keeps_its_best_move() {
    for rest in [
        "w - - - bm Ra8#; id \"a\";",
        "w - - bm Ra8 +;\0",
        "w - - 0 1 bm Ra8 dm 1\0",
        "w - bm Ra8",
        "w bm Ra8!",
        "w – – ; BM: 1.Ra8; c0 \"x; y\"",
        "w - - dm 1 bm Ra1-a8 c1 \"mate\"",
    ] {
        let games = try_read(format!("6k1/5ppp/8/8/8/8/8/R2K4 {rest}\n").repeat(2)).unwrap().0;
        let is_right = |game: &Game| matches!(&game.task, Task::Best(best) if best.len() == 1 && games::uci(&game.start, best[0]) == "a1a8");
        assert!(games.len() == 2 && games.iter().all(is_right), "{rest}: {games:?}");
    }
    assert!(read("6k1/5ppp/8/8/8/8/8/R3K3 w bm Ra8").1[0].1.contains("who may castle"));
}

#[test]
fn epd_and_pgn_may_share_a_file() {
    let (epd, pgn) = ("6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra8;\n", "[Event \"a\"]\n\n1. e4 e5 *\n");
    assert_eq!(
        read([pgn, epd, pgn].concat()),
        (vec!["e2e4 e7e5".to_owned(), String::new(), "e2e4 e7e5".into()], vec![])
    );
    assert_eq!(read([epd, &pgn.replace(" *", ""), epd].concat()).0, ["", "e2e4 e7e5", ""]);
    let summary = try_read([&epd.repeat(10_000), pgn, &epd.repeat(10_000), pgn].concat()).unwrap().1;
    assert_eq!((summary.games, summary.plies, summary.skipped_games), (20_002, 4, 0));
}

#[test]
fn a_lichess_puzzle_starts_with_the_opponents_move() {
    let row = "abcde,1r4k1/5ppp/8/8/8/8/5PPP/R5K1 b - - 0 1,b8b7 a1a8 b7b8 a8b8,600,80,90,7,mate mateIn2,https://lichess.org/x#1,\n";
    for text in [row.to_owned(), format!("PuzzleId,FEN,Moves,Rating\n{row}"), row.replace(',', ";")] {
        let (game, mut asked) = (try_read(text).unwrap().0.remove(0), Vec::new());
        game.for_each_turn(None, |turn| asked.push(games::san(turn.position, turn.played[0])));
        assert_eq!((asked, game.tags.get("Themes")), (vec!["Ra8+".to_owned(), "Rxb8#".into()], Some("mate mateIn2")));
    }
}

#[test]
fn nothing_in_a_position_or_a_batch_line_vanishes() {
    let spanish = games::parse_position("e4 e5 Nf3 Nc6 Bb5").unwrap().moves;
    for text in ["1. e4 e5; 2. Nf3 Nc6; 3. Bb5", "e4;e5;Nf3;Nc6;Bb5", "1. e4 e5 2. Nf3 Nc6 3. Bb5 ; the Spanish"] {
        assert_eq!(games::parse_position(text).unwrap().moves, spanish, "{text}");
    }
    for text in ["e4 e5 1500", "1. e4 e5; 2. Nf3 Nc9", "e4 banana", "e4 {never closed"] {
        assert!(games::parse_position(text).is_err(), "{text}");
    }
    for line in ["e2e4 e7e5\t1100", "e2e4 e7e5,1100", "\"e4 e5\";\"1100\"", "4k3/8/8/8/8/8/8/4K3 w - - 0 1, 1100"] {
        assert_eq!(games::parse_batch_line(line).unwrap().1, Some(1100), "{line}");
    }
}

#[test]
fn every_member_of_a_zip_is_read_and_a_long_zstd_window_too() {
    let (mut gz, mut zip) = (Vec::new(), zip::ZipWriter::new(Cursor::new(Vec::new())));
    flate2::write::GzEncoder::new(&mut gz, flate2::Compression::fast()).write_all(b"1. d4 *").unwrap();
    let mut long = zstd::Encoder::new(Vec::new(), 1).unwrap();
    long.window_log(30).and_then(|()| long.write_all(b"1. Nf3 *")).unwrap();
    let long = long.finish().unwrap();
    for (name, bytes) in [
        ("a.pgn", &b"1. e4 *"[..]),
        ("b.pgn.gz", &gz),
        ("logo.png", b"\x89PNG\0\0\0\rIHDR\0x"),
        ("empty.pgn", b""),
        ("c.txt", b"1. c4 *"),
        ("d", &long),
    ] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    assert_eq!(read(zip.finish().unwrap().into_inner()).0, ["e2e4", "d2d4", "c2c4", "g1f3"]);
}

#[test]
fn a_problems_number_is_not_its_length() {
    for (tag, length) in [
        ("Event \"#1 Club sheet\"", None),
        ("Event \"Mates #300\"", None),
        ("White \"#17\"", None),
        ("Event \"#300, mate in two\"", Some(2)),
        ("Stipulation \"#2\"", Some(2)),
    ] {
        let game = games::parse(format!("[{tag}]\n[FEN \"kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1\"]\n*")).unwrap().remove(0);
        assert_eq!(game.stipulation().unwrap(), length, "{tag}");
    }
    assert_eq!(
        games::parse_problem("6rk/6pp/8/6S1/8/8/8/K6s #1").unwrap(),
        games::parse_problem("6rk/6pp/8/6N1/8/8/8/K6n #1").unwrap()
    );
}
