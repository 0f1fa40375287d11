//! Other programs' engines, played here by shell scripts and by our own program.

use std::{fs, os::unix::fs::PermissionsExt, path::Path, process::Command};

use crate::cli::{degroot, json, workshop};

/// An engine that greets properly, and does `on_line`'s cases otherwise.
fn mock(folder: &Path, name: &str, on_line: &str) {
    let script = format!(
        "#!/bin/sh\nwhile read line; do case $line in uci) echo uciok;; isready) echo readyok;; {on_line} esac; done\n"
    );
    fs::write(folder.join(name), script).unwrap();
    fs::set_permissions(folder.join(name), fs::Permissions::from_mode(0o755)).unwrap();
}

fn failure(folder: &Path, arguments: &str) -> String {
    String::from_utf8(degroot(folder, arguments).assert().code(1).stdout("").get_output().stderr.clone()).unwrap()
}

#[test]
fn any_uci_engine_can_stand_in_for_fritz() {
    let workshop = workshop();
    mock(
        workshop.path(),
        "talks",
        "*d1a4) cp=-150;; position*) cp=20;; go*) echo \"info depth 1 score cp $cp\"; echo bestmove e8f8;;",
    );
    let study = json(workshop.path(), "study coates-parkin --with clamp --engine ./talks");
    for row in study["tables"]["move-to"]["rows"].as_array().unwrap() {
        assert_eq!(row[3], if row[0] == "Qa4" { 1.5 } else { -0.2 });
    }
}

#[test]
fn an_engine_that_fails_gets_a_message_and_no_result() {
    let folder = tempfile::tempdir().unwrap();
    let at = folder.path();
    mock(at, "dies", "go*) exit 3;;");
    mock(at, "cheats", "go*) echo bestmove a1a8;;");
    fs::write(at.join("one.tsv"), "e2e4\tc7c5\t1850\n").unwrap();
    fs::write(at.join("batch"), "e4\nd4\n").unwrap();
    for (engine, message) in [("missing", "./missing"), ("dies", "ended before"), ("cheats", "illegal move \"a1a8\"")] {
        for command in ["suggest e4", "score one.tsv", "suggest --batch batch"] {
            assert!(failure(at, &format!("{command} --engine ./{engine}")).contains(message), "{command} {engine}");
        }
    }
    let output =
        degroot(at, "match degroot ./dies --games 2 --depth 1 --json").assert().code(1).get_output().stdout.clone();
    let standing: serde_json::Value = serde_json::from_slice(&output).unwrap();
    assert!(standing["wins"] == 2 && standing["failures"][1] == 2);
    assert!(failure(at, "match degroot ./dies --second Hash=1").contains("has no option \"Hash\""));
}

#[test]
fn an_engine_that_hangs_is_ended_with_what_it_started() {
    let folder = tempfile::tempdir().unwrap();
    mock(folder.path(), "hangs", "go*) sleep 600 & echo $! > child; wait;;");
    assert!(
        failure(folder.path(), "suggest e4 --engine ./hangs --think 1")
            .contains("did not say \"bestmove\" within 10 s")
    );
    let child = fs::read_to_string(folder.path().join("child")).unwrap();
    let state = Command::new("ps")
        .args(["-o", "stat=", "-p", child.trim()])
        .output()
        .map(|output| output.stdout)
        .unwrap_or_default();
    assert!(matches!(state.trim_ascii(), [] | [b'Z', ..]));
}

#[test]
fn our_own_program_serves_as_an_outside_engine() {
    let workshop = workshop();
    let at = workshop.path();
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_degroot"), at.join("engine")).unwrap();
    let suggestion = json(at, "suggest 6k1/5ppp/8/8/8/8/8/R5K1_w_-_- --engine ./engine --think 50 --with clamp");
    assert!(suggestion["moves"][0]["reasons"].to_string().contains("is checkmate"), "{suggestion}");
    fs::write(at.join("shuffled.epd"), "bqnbrkrn/pppppppp/8/8/8/8/PPPPPPPP/BQNBRKRN w GEge -\n").unwrap();
    let standing =
        json(at, "match ./engine degroot --first Hash=2 --games 2 --depth 3 --openings shuffled.epd -o out.pgn");
    assert!(standing["games"] == 2 && json(at, "games out.pgn")["games"] == 2);
    let learned =
        json(at, "learn games.pgn --method evaluation --engine ./engine --depth 1 --positions 10000 -o values");
    assert!(learned["details"]["error"].as_f64() < learned["details"]["error_of_material"].as_f64(), "{learned}");
    assert_eq!(json(at, "match --first EvalFile=values --games 2 --depth 2")["games"], 2);
    assert_eq!(json(at, "learn games.pgn --method blend --positions 100 --think 5 -o blend")["method"], "blend");
    // It must learn to follow a search that finds a mate which intuition overlooks.
    let blend =
        degroot::judgement::Blend::load(&degroot::store::KnowledgeFile::open(at.join("blend")).unwrap()).unwrap();
    let intuition = degroot::memory::intuition::Intuition::built_in();
    let thinker =
        degroot::judgement::Thinker::new(intuition, degroot::judgement::Budget::Nodes(50_000)).with_blend(blend);
    let position = degroot::games::parse_fen("r1b2k1r/ppp1bppp/8/1B1Q4/5q2/2P5/PPP2PPP/R3R1K1 w - -").unwrap();
    let mate = degroot::games::parse_move("Qd8+", &position).unwrap();
    let [alone, blended] = [intuition as &dyn degroot::advisor::Advisor, &thinker].map(|advisor| {
        let ranked = advisor.ranked(degroot::advisor::Question::new(&position)).unwrap();
        ranked.iter().find(|candidate| candidate.step == mate).unwrap().probability
    });
    assert!(blended > alone, "{blended} {alone}");
    assert_eq!(json(at, "suggest e4_d5_exd5_Qxd5_Nc3_Nf6 --think 20 --blend blend")["moves"][0]["san"], "Nxd5");
    assert!(failure(at, "suggest e4 --with values").contains("EvalFile"));
}

#[test]
fn an_engine_takes_options_loads_slowly_and_is_quoted_when_it_dies() {
    let folder = tempfile::tempdir().unwrap();
    let at = folder.path();
    mock(at, "dies", "go*) echo 'no weights file' >&2; exit 3;;");
    assert!(failure(at, "suggest e4 --engine ./dies").contains("last words were \"no weights file\""));
    mock(
        at,
        "slow",
        "ucinewgame) [ -e loaded ] || sleep 11; touch loaded;; setoption*) echo \"$line\" >> set;; go*) echo bestmove e7e5;;",
    );
    let script = fs::read_to_string(at.join("slow"))
        .unwrap()
        .replace("echo uciok", "echo option name Weights type string; echo uciok");
    fs::write(at.join("slow"), script).unwrap();
    json(at, "suggest e4 --engine ./slow --engine-option Weights=big");
    assert_eq!(fs::read_to_string(at.join("set")).unwrap(), "setoption name Weights value big\n");
}

#[test]
fn a_deeper_bound_outranks_a_shallow_score() {
    let folder = tempfile::tempdir().unwrap();
    let lines = "echo info depth 1 score cp 20 pv e7e5; echo info depth 9 score cp 700 lowerbound pv e7e5";
    mock(
        folder.path(),
        "bounded",
        &format!(
            "*moves*) move=1;; position*) move=;; go*) if [ $move ]; then {lines}; echo bestmove e7e5; else echo bestmove e2e4; fi;;"
        ),
    );
    fs::write(folder.path().join("game"), "1. e4 *").unwrap();
    assert_eq!(json(folder.path(), "review game --engine ./bounded")["moves"][0]["value"]["text"], "-7.00");
}
