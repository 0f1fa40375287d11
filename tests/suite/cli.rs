use std::{fs, path::Path};

use assert_cmd::{Command, cargo::cargo_bin_cmd};
use serde_json::Value;

use crate::sample_pgn;

/// The program in `folder`. Arguments are split at spaces, and an underscore stands for a space within one.
pub fn degroot(folder: &Path, arguments: &str) -> Command {
    let mut command = cargo_bin_cmd!("degroot");
    command.current_dir(folder).args(arguments.split(' ').map(|argument| argument.replace('_', " ")));
    command
}

pub fn text(folder: &Path, arguments: &str) -> String {
    String::from_utf8(degroot(folder, arguments).assert().success().get_output().stdout.clone()).unwrap()
}

pub fn json(folder: &Path, arguments: &str) -> Value {
    serde_json::from_str(&text(folder, &format!("{arguments} --json"))).unwrap()
}

/// A folder with 200 games in `games.pgn`, and CLAMP learned from them in `clamp`.
pub fn workshop() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("games.pgn"), sample_pgn(0..200)).unwrap();
    text(folder.path(), "learn games.pgn --method clamp --collection-size 100 --support 5 -o clamp");
    folder
}

pub fn has_keys(json: &Value, keys: &str) {
    assert!(keys.split(' ').all(|key| !json[key].is_null()), "{keys}: {json}");
}

#[test]
fn every_command_gives_its_json_keys() {
    let workshop = workshop();
    let at = workshop.path();
    fs::write(at.join("faulty.pgn"), "1. e4 *\n1. e5 *\n").unwrap();
    let games = json(at, "games faulty.pgn");
    assert_eq!((&games["games"], &games["plies"], &games["skipped"][0]["line"]), (&1.into(), &1.into(), &2.into()));
    has_keys(&games["skipped"][0], "file reason");
    for with in ["", " --with clamp"] {
        let suggestion = json(at, &format!("suggest e4_e5_Nf3{with}"));
        assert_eq!(suggestion["moves"].as_array().unwrap().len(), 29);
        has_keys(&suggestion["moves"][0], "uci san score probability remainder");
        has_keys(&suggestion["moves"][0]["reasons"][0], "squares text weight");
        let score = json(at, &format!("score games.pgn --first-ply 90 --against clamp{with}"));
        for part in [&score, &score["chance"], &score["against"]] {
            has_keys(part, "positions top1 top2 top3 top4 log_loss success50 effect");
        }
        has_keys(&score["difference"]["intervals"], "top1 top4 log_loss");
    }
    for (command, method) in [
        ("info", "intuition"),
        ("info clamp --size 3 --verify", "clamp"),
        ("learn games.pgn -o mine --epochs 0.2", "intuition"),
    ] {
        let info = json(at, command);
        assert!(
            info["method"] == method && info["games"].as_u64() > Some(100) && info["chunks"].as_u64() > Some(1000),
            "{info}"
        );
    }
    for command in ["chunks --top 7", "chunks clamp --top 7 --move Ne5 --svg chunks.svg"] {
        let listed = json(at, command);
        let weights: Vec<f64> =
            listed["chunks"].as_array().unwrap().iter().map(|chunk| chunk["weight"].as_f64().unwrap().abs()).collect();
        assert!(weights.len() == 7 && weights.is_sorted_by(|a, b| a >= b), "{listed}");
    }
    assert_eq!(json(at, "export clamp --collections maps")["files"], 360);
    assert_eq!(
        json(at, "learn --collections maps --collection-size 100 --support 5 -o back")["chunks"],
        json(at, "info clamp")["chunks"]
    );
}

#[test]
fn the_benchmark_counts_the_same_on_any_number_of_threads() {
    let nodes = |threads| json(Path::new("."), &format!("bench --threads {threads}"))["nodes"].as_u64().unwrap();
    assert_eq!(nodes(1), nodes(3));
}

#[test]
fn usage_errors_exit_with_2_and_bad_input_with_1() {
    let workshop = workshop();
    fs::write(workshop.path().join("empty.pgn"), "").unwrap();
    fs::write(workshop.path().join("faulty.pgn"), "1. e5 *").unwrap();
    let before = ["games.pgn", "clamp"].map(|name| fs::read(workshop.path().join(name)).unwrap());
    for (arguments, status, message) in [
        ("suggest", 2, "required"),
        ("suggest e4 --size 8", 2, "--size"),
        ("suggest e4 --elo high", 2, "--elo"),
        ("games games.pgn --threads 0", 2, "--threads"),
        ("learn games.pgn -o x --method magic", 2, "--method"),
        ("study nothing", 2, "libraries"),
        ("suggest e4_e4", 1, "illegal move"),
        ("suggest 8/8/8/8/8/8/8/K7_w_-_-", 1, "impossible position"),
        ("suggest e4 --size 3", 1, "--method clamp"),
        ("suggest e4 --with games.pgn", 1, "not a knowledge file"),
        ("suggest e4 --with clamp --svg clamp", 1, "also an input"),
        ("games missing.pgn", 1, "missing.pgn"),
        ("score faulty.pgn", 1, "illegal move"),
        ("games empty.pgn", 1, "no games found"),
        ("learn games.pgn -o games.pgn", 1, "also an input"),
        ("learn games.pgn -o no/such/folder", 1, "no/such/folder"),
        ("learn games.pgn empty.pgn --method clamp -o clamp", 1, "no games found"),
        ("learn games.pgn --learning-rate 1000 -o clamp", 1, "diverged"),
        ("learn games.pgn --player Nobody -o clamp", 1, "one who is there is"),
        ("learn games.pgn --resume -o clamp", 1, "clamp.checkpoint"),
    ] {
        let output = degroot(workshop.path(), arguments).assert().code(status).stdout("").get_output().clone();
        assert!(String::from_utf8_lossy(&output.stderr).contains(message), "{arguments}: {output:?}");
    }
    assert!(before == ["games.pgn", "clamp"].map(|name| fs::read(workshop.path().join(name)).unwrap()));
    assert_eq!(fs::read_dir(&workshop).unwrap().count(), 4);
}

#[test]
fn mate_and_stalemate_are_reported() {
    let here = Path::new(".");
    assert!(text(here, "suggest f3 e5 g4 Qh4").contains("checkmate"));
    let stalemate = json(here, "suggest 7k/5Q2/6K1/8/8/8/8/8_b_-_-");
    assert!(stalemate["status"] == "stalemate" && stalemate["moves"] == Value::Array(vec![]));
}

#[test]
fn a_batch_keeps_its_lines_aligned() {
    let input = "\u{feff}e4\t1500\r\nnonsense\n\ne4\thigh\n4k3/8/8/8/8/8/8/4K3 w - -\n".repeat(100) + "\n \n";
    let output =
        degroot(Path::new("."), "suggest --batch -").write_stdin(input).assert().code(1).get_output().stdout.clone();
    let lines: Vec<Value> =
        String::from_utf8(output).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let moves: Vec<_> = lines.iter().map(|line| line["moves"].as_array().map(Vec::len)).collect();
    assert_eq!(moves, [Some(20), None, None, None, Some(5)].repeat(100));
    assert!(
        lines[0]["moves"][0]["reasons"].is_null()
            && lines[498]["line_number"] == 499
            && lines[498]["error"].is_string()
    );
    // A batch has no search unless asked, and one position has one unless told not to.
    let [plain, searched] =
        [" --think 0", ""].map(|more| json(Path::new("."), &format!("suggest e4 --elo 1500{more}")));
    assert_eq!([&lines[0]["think"], &plain["think"], &searched["think"]], ["0", "0", "auto"]);
    assert!(lines[0]["moves"][0]["score"] == plain["moves"][0]["score"] && plain["chances"] != searched["chances"]);
}

#[test]
fn games_come_from_standard_input_and_boards_go_to_svg() {
    let workshop = workshop();
    degroot(workshop.path(), "games - --moves")
        .write_stdin("1. e4 e5 *\n1. d4 *")
        .assert()
        .success()
        .stdout("e2e4 e7e5\nd2d4\n");
    let shown = text(workshop.path(), "suggest e4_e5_Nf3 --with clamp --move Nc6 --svg board.svg");
    assert!(shown.contains('[') && !shown.contains('\x1b'), "{shown}");
    let svg = fs::read_to_string(workshop.path().join("board.svg")).unwrap();
    assert!(svg.matches("<use ").count() == 2 * 32 && svg.contains("Nc6: ") && svg.contains("&lt;"));
}

#[test]
fn the_readmes_first_suggestion_is_what_the_program_prints() {
    let readme = include_str!("../../README.md");
    let position = readme.split("suggest \"").nth(1).unwrap().split('"').next().unwrap();
    let shown = readme.split("```text\n").nth(1).unwrap().split("```").next().unwrap();
    let printed = text(Path::new("."), &format!("suggest {}", position.replace(' ', "_")));
    // The last digit of a weight may differ between processors.
    let words = |line: &str| line.replace(|c: char| c.is_ascii_digit() || c == ' ', "");
    assert!(shown.lines().all(|line| printed.lines().any(|printed| words(printed) == words(line))), "{printed}");
}

#[test]
fn completions_know_the_commands_and_their_options() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = text(Path::new("."), &format!("completions {shell}"));
        assert!(script.contains("connectivity") && script.contains("either-colour"), "{shell}");
    }
}

#[test]
fn a_problem_is_called_sound_or_cooked() {
    let here = Path::new(".");
    assert!(text(here, "mate kbK5/pp6/1P6/8/8/8/8/R7 #2").contains("no cook"));
    assert!(text(here, "mate kbK5/pp6/1P6/8/8/8/8/R7 #3").contains("quicker than the 3 moves"));
    assert!(
        text(here, "mate White Kb6 Rg1 Rh2 Black Ka8 #1").contains("2 keys: Rg8#, Rh8#. As a problem, it is cooked")
    );
}

#[test]
fn the_engine_announces_what_its_arguments_set() {
    let output = degroot(Path::new("."), "uci --elo 1600 --scale online").write_stdin("uci\nquit\n").output().unwrap();
    let greeting = String::from_utf8(output.stdout).unwrap();
    assert!(greeting.contains("LimitStrength type check default true") && greeting.contains("spin default 1600 "));
    assert!(greeting.contains("RatingScale type combo default online var fide "));
    degroot(Path::new("."), "uci --with missing").assert().code(1);
}
