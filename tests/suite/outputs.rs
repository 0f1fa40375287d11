//! No output destroys games, an input, or another output.

use std::{
    fs,
    path::Path,
    process::{Command, Output},
};

use crate::{
    cli::{json, text},
    sample_pgn,
};

const BLUNDER: &str = "[White \"me\"]\n[Black \"a\"]\n\n1. e4 e5 2. Qh5 Nc6 3. Qxe5+ Nxe5 0-1\n";

/// Runs a script in which `degroot` is the program.
pub fn shell(folder: &Path, script: &str) -> Output {
    let programs = Path::new(env!("CARGO_BIN_EXE_degroot")).parent().unwrap().display();
    Command::new("sh").arg("-c").arg(format!("PATH='{programs}':$PATH; {script}")).current_dir(folder).output().unwrap()
}

fn workshop() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("in"), BLUNDER).unwrap();
    folder
}

#[test]
fn only_games_replace_games() {
    let folder = workshop();
    let (at, out) = (folder.path(), folder.path().join("out"));
    let packed = zstd::encode_all(BLUNDER.as_bytes(), 1).unwrap();
    let others = [
        "learn in --method cases -o",
        "table in -o",
        "table in --json -o",
        "review in --html -o",
        "review in --json -o",
        "review in --player me -o",
        "suggest e4 --svg",
    ];
    for command in others {
        for games in [BLUNDER.as_bytes(), &packed, b"My games\n1. e4 e5 *", b"4k3/8/8/8/8/8/8/4K3 w - -", b"e2e4\te7e5"]
        {
            fs::write(&out, games).unwrap();
            let refusal = shell(at, &format!("degroot {command} out"));
            assert!(String::from_utf8_lossy(&refusal.stderr).contains("holds games"), "{command}");
            assert_eq!(fs::read(&out).unwrap(), games);
        }
        // Its own result is replaced without a word, and is what standard output gets.
        assert!(
            shell(at, &format!("rm out; degroot {command} out && degroot {command} out")).status.success(),
            "{command}"
        );
        assert_eq!(shell(at, &format!("degroot {command} -")).stdout, fs::read(&out).unwrap(), "{command}");
        assert!(!at.join("-").exists());
    }
    assert!(shell(at, "cp in out; degroot review in -o out").status.success());
}

#[test]
fn one_file_is_never_two_of_a_commands_files() {
    let folder = workshop();
    for script in [
        "degroot review in --player me -o same --puzzles ./same",
        "ln -s . here; degroot review in --player me -o same --puzzles here/same",
        "degroot review in --player me -o - --puzzles -",
        "degroot games in --pgn >> in",
        "degroot games - --pgn < in >> in",
        "degroot connectivity in >> in",
        "degroot suggest e4 --svg board > board",
    ] {
        assert_eq!(shell(folder.path(), script).status.code(), Some(1), "{script}");
        assert_eq!(fs::read_to_string(folder.path().join("in")).unwrap(), BLUNDER);
    }
    assert!(shell(folder.path(), "degroot score in --player me > me").status.success());
}

#[test]
#[cfg(target_os = "linux")]
fn an_interrupt_leaves_no_temporary_file_and_a_match_its_games() {
    let folder = tempfile::tempdir().unwrap();
    let at = folder.path();
    fs::write(at.join("in"), sample_pgn(0..300)).unwrap();
    for signal in ["INT", "KILL"] {
        assert!(!shell(at, &format!("timeout -s {signal} 0.5 degroot review in -o out")).status.success());
        assert_eq!(fs::read_dir(at).unwrap().count(), 1);
    }
    let standing = shell(at, "timeout -s INT 3 degroot match --games 100000 --depth 1 --json -o out").stdout;
    let standing: serde_json::Value = serde_json::from_slice(&standing).unwrap();
    assert!(standing["games"].as_u64() > Some(0) && standing["games"] == json(at, "games out")["games"]);
}

#[test]
fn a_second_review_replaces_ours_and_keeps_other_peoples() {
    let folder = workshop();
    let at = folder.path();
    let once = text(at, "review in");
    fs::write(at.join("once"), &once).unwrap();
    assert_eq!(text(at, "review once"), once);
    assert_eq!(text(at, "review once --elo 1200"), text(at, "review in --elo 1200"));

    let edited = once.replace(" }", " Mine. }").replace("0-1\n", "( 3... Qe7 ) 0-1\n");
    fs::write(at.join("edited"), &edited).unwrap();
    let again = text(at, "review edited --elo 1200");
    assert_eq!(again.matches("Mine.").count(), edited.matches("Mine.").count());
    assert!(again.contains("Qe7") && !again.contains("2200"), "{again}");

    fs::write(at.join("released"), include_str!("../fixtures/review-unsigned.pgn")).unwrap();
    assert_eq!(text(at, "review released"), once);
}
