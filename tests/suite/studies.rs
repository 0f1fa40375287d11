use std::fs;

use crate::cli::{degroot, json, text, workshop};

#[test]
fn every_study_writes_a_report_a_plot_and_its_data() {
    let workshop = workshop();
    let at = workshop.path();
    fs::write(at.join("tests.epd"), "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - bm e4; id \"BK.04\";")
        .unwrap();
    fs::write(at.join("rated.tsv"), "e2e4\tc7c5\t1850\nd2d4 d7d5\tc2c4\t2500\n").unwrap();
    text(at, "learn --sample --method clamp --collection-size 40 --support 30 -o narrow");
    for study in json(at, "study --list")["studies"].as_array().unwrap() {
        let name = study["name"].as_str().unwrap();
        let inputs = match name {
            "accuracy" | "families" | "reasons" => "--test rated.tsv",
            "adaptation" => "--train games.pgn --player Anand",
            "bratko-kopec" => "--with narrow --test tests.epd",
            _ => "--with narrow --test games.pgn",
        };
        let tables = json(at, &format!("study {name} {inputs} --positions 30 --out {name}"))["tables"].clone();
        let report = fs::read_to_string(at.join(name).join("report.md")).unwrap();
        for (table, content) in tables.as_object().unwrap() {
            let rows = csv::Reader::from_path(at.join(name).join(format!("{table}.csv"))).unwrap().records().count();
            assert!(rows > 0 && rows == content["rows"].as_array().unwrap().len(), "{name}: {table}");
        }
        let picture = report.rsplit("](").find(|link| link.contains(".svg")).unwrap().split(')').next().unwrap();
        assert!(fs::read_to_string(at.join(name).join(picture)).unwrap().contains("</svg>"), "{name}");
    }
    let sizes = fs::read_to_string(at.join("libraries/sizes.csv")).unwrap();
    assert!(sizes.lines().count() == 43 && sizes.contains("27127049"));
}

#[cfg(unix)]
#[test]
fn any_uci_engine_can_stand_in_for_fritz() {
    use std::os::unix::fs::PermissionsExt;

    let workshop = workshop();
    let at = workshop.path();
    let talks = "while read line; do case $line in uci) echo uciok;; isready) echo readyok;; *d1a4) cp=-150;; position*) cp=20;;\n\
                 go*) echo \"info depth 1 score cp $cp\"; echo bestmove 0000;; esac; done";
    for (name, script) in [("talks", talks), ("dies", "exit 3")] {
        fs::write(at.join(name), format!("#!/bin/sh\n{script}\n")).unwrap();
        fs::set_permissions(at.join(name), fs::Permissions::from_mode(0o755)).unwrap();
    }
    let study = json(at, "study coates-parkin --with clamp --engine ./talks");
    for row in study["tables"]["move-to"]["rows"].as_array().unwrap() {
        assert_eq!(row[3], if row[0] == "Qa4" { 1.5 } else { -0.2 });
    }
    for engine in ["./dies", "./missing"] {
        let output = degroot(at, &format!("study position-a --with clamp --engine {engine}"))
            .assert()
            .code(1)
            .get_output()
            .clone();
        assert!(String::from_utf8_lossy(&output.stderr).contains(engine));
    }
}
