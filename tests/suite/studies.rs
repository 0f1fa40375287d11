use std::fs;

use crate::cli::{json, text, workshop};

#[test]
fn every_study_writes_a_report_a_plot_and_its_data() {
    let workshop = workshop();
    let at = workshop.path();
    fs::write(at.join("tests.epd"), "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - bm e4; id \"BK.04\";")
        .unwrap();
    fs::write(at.join("rated.tsv"), "e2e4\tc7c5\t1850\nd2d4 d7d5\tc2c4\t2500\n").unwrap();
    fs::write(at.join("few.pgn"), crate::sample_pgn(300..360)).unwrap();
    text(at, "learn --sample --method clamp --collection-size 40 --support 30 -o tiny");
    for study in json(at, "study --list")["studies"].as_array().unwrap() {
        let name = study["name"].as_str().unwrap();
        let inputs = match name {
            "accuracy" | "forecasts" | "families" | "reasons" => "--test rated.tsv",
            "adaptation" => "--train games.pgn --player Anand",
            "opponent" => "--test rated.tsv --games 1",
            "suites" => "--test tests.epd --think 1",
            "deep-ordering" | "guidance" | "narrow" => "--with tiny --depth 4 --think 1 --games 1",
            "tal" | "cases" | "connectivity" => "--train games.pgn --test games.pgn",
            "walls" | "beauty" | "mate-signs" => "",
            "ggha" | "ggha-matches" => "--games 2 --depth 4",
            "recall" | "methods" => "--train few.pgn --test games.pgn",
            "review" => "--games 1 --depth 2",
            "skill" => "--train few.pgn",
            "chump" => "--with tiny --test tests.epd",
            "bratko-kopec" => "--with tiny --test tests.epd",
            _ => "--with tiny --test games.pgn",
        };
        let positions = if name == "ordering" { 2 } else { 30 };
        let tables =
            json(at, format!("study {name} --positions {positions} --out {name} {inputs}").trim_end())["tables"]
                .clone();
        let report = fs::read_to_string(at.join(name).join("report.md")).unwrap();
        for (table, content) in tables.as_object().unwrap() {
            let rows = csv::Reader::from_path(at.join(name).join(format!("{table}.csv"))).unwrap().records().count();
            assert!(rows > 0 && rows == content["rows"].as_array().unwrap().len(), "{name}: {table}");
        }
        let picture = report.rsplit("](").find(|link| link.contains(".svg")).unwrap().split(')').next().unwrap();
        assert!(fs::read_to_string(at.join(name).join(picture)).unwrap().contains("</svg>"), "{name}");
    }
    let sizes = fs::read_to_string(at.join("libraries/sizes.csv")).unwrap();
    let mined = json(at, "info tiny --size 3")["chunks"].to_string();
    assert!(
        sizes.lines().count() == 43 && mined != "0" && sizes.split([',', '\n']).any(|cell| cell == mined),
        "{sizes}"
    );
}

#[test]
fn a_suite_says_how_many_tests_it_could_not_read() {
    let folder = tempfile::tempdir().unwrap();
    let tests = ["Ra8", "Qa8"].map(|best| format!("6k1/5ppp/8/8/8/8/8/R5K1 w - - bm {best};\n"));
    fs::write(folder.path().join("tests.epd"), tests.concat()).unwrap();
    assert!(text(folder.path(), "study suites --test tests.epd --think 1").contains("1 of the test games could not"));
}
