//! Whose moves count, and which games.

use std::fs;

use crate::cli::{degroot, json};

fn game(tags: &str, moves: &str) -> String {
    let tags =
        tags.split(';').filter_map(|tag| tag.split_once('=')).map(|(name, value)| format!("[{name} \"{value}\"]\n"));
    format!("{}\n{moves} *\n\n", tags.collect::<String>())
}

fn folder_with(games: &[String]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("in"), games.concat()).unwrap();
    folder
}

#[test]
fn namesakes_are_left_out_and_named() {
    let folder = folder_with(
        &["Smith, Paul", "Smith, Paula", "Smith, P"].map(|name| game(&format!("White={name}"), "1. e4 e5")),
    );
    assert_eq!(json(folder.path(), "score in --player Smith,_Paul")["positions"], 1);
    assert_eq!(json(folder.path(), "score in --player Smith,_Paul|Smith,_P")["positions"], 2);
    let said = degroot(folder.path(), "review in --player smith,_paul").assert().success().get_output().stderr.clone();
    let said = String::from_utf8(said).unwrap();
    assert!(said.contains("The player is \"Smith, Paul\".") && said.contains("else: \"Smith, P\"."), "{said}");
    degroot(folder.path(), "score in --player Smith").assert().code(1);
}

#[test]
fn the_latest_game_goes_by_date_and_time() {
    let (latest, other) = ("1. d4 d5 2. c4 e6 3. Nc3 Nf6", "1. e4 e5");
    for dates in [
        ["Date=2024.10.1;UTCTime=20:00:00", "Date=2024.10.1;UTCTime=8:00:00", "Date=2024.9.1"],
        ["Date=01.10.2024", "Date=30.09.2024", "Date=????.??.??"],
        ["Date=10/1/2024", "Date=9/30/2024", "Date=2/11/2024"],
        ["Date=Oct 1, 2024;Time=1:05 PM", "Date=1 October 2024;Time=11:00 AM", "Date=2024-09-30"],
        ["Date=????.??.??;UTCDate=2024.10.01", "Date=1960.03.15;UTCDate=2025.01.01", "Date=2024.09.??"],
    ] {
        let folder = folder_with(
            &[0, 1, 2]
                .map(|place| game(&format!("White=me;{}", dates[place]), if place == 0 { latest } else { other })),
        );
        assert_eq!(json(folder.path(), "review in --player me --games 1")["positions"], 3, "{dates:?}");
    }
    let folder = folder_with(&[game("White=me;Date=1/2/2024", latest), game("White=me;Date=2/1/2024", other)]);
    degroot(folder.path(), "review in --player me --games 1").assert().code(1);
    assert_eq!(json(folder.path(), "review in --player me")["reviewed"], 2);
}

#[test]
fn a_game_that_is_there_twice_counts_once() {
    let [first, rematch] =
        ["12:00:00", "12:05:00"].map(|time| game(&format!("White=me;Date=2024.10.01;UTCTime={time}"), "1. d4 d5"));
    let folder = folder_with(&[first.clone(), rematch, first]);
    assert_eq!(json(folder.path(), "review in --player me")["games"], 2);
    assert_eq!(json(folder.path(), "score in --player me")["positions"], 2);
    json(folder.path(), "learn in --method cases -o library");
    assert_eq!(json(folder.path(), "find --player me --with library")["matches"], 2);
}

#[test]
fn a_bots_moves_count_only_if_it_is_named() {
    let folder = folder_with(&[game("White=maia;WhiteTitle=BOT;Black=me", "1. e4 e5 2. Nf3")]);
    assert_eq!(json(folder.path(), "score in")["positions"], 1);
    assert_eq!(json(folder.path(), "score in --player maia")["positions"], 2);
    assert_eq!(json(folder.path(), "table in")["player"], "me");
}
