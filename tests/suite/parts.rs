//! Work that is cut into shards and merged, and the table of every move.

use std::fs;

use degroot::{
    answers::Show,
    games::{Reader, Source},
    lab::{self, PartialScore, Selection},
    memory::{Recipe, cases, clamp, intuition::Intuition},
};

use crate::sample_pgn;

#[test]
fn parts_merge_into_what_the_whole_gives() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    fs::write(at("games.pgn"), sample_pgn(0..1200).replace('\n', "\r\n")).unwrap();
    let whole = [Source::File(at("games.pgn"))];
    let shards = lab::split(&whole, folder.path(), 1, &()).unwrap();
    let sources = Vec::from_iter(shards.iter().map(|shard| [Source::File(shard.path.clone())]));
    assert!(shards.len() > 1 && shards[1].lines_before > 1000, "{shards:?}");

    let collections = clamp::Options { collection_size: 200, ..Default::default() };
    for recipe in [Recipe::Clamp(collections), Recipe::Cases(cases::Options::default())] {
        let parts = Vec::from_iter(shards.iter().map(|shard| shard.path.with_extension("part")));
        for (source, part) in sources.iter().zip(&parts) {
            recipe.learn_part(&Reader::new(source, &()), part).unwrap();
        }
        recipe.merge(&parts, &at("merged"), &()).unwrap();
        recipe.learn(&Reader::new(&whole, &()), None, &at("alone")).unwrap();
        assert!(fs::read(at("merged")).unwrap() == fs::read(at("alone")).unwrap());
    }

    let (late, model) = (Selection { first_ply: 120, ..Selection::default() }, Intuition::built_in());
    let parts = sources.iter().map(|source| PartialScore::new(&Reader::new(source, &()), &late, model).unwrap().0);
    let alone = lab::score(&Reader::new(&whole, &()), &late, model, None).unwrap().0;
    assert_eq!(PartialScore::merge(&Vec::from_iter(parts)).unwrap().json(), alone.json());

    let mut damaged = fs::read(&shards[1].path).unwrap();
    damaged[5000] ^= 1;
    fs::write(&shards[1].path, damaged).unwrap();
    let refusal = Reader::new(&sources[1], &()).collect().unwrap_err().to_string();
    assert!(refusal.contains("shard-000001"), "{refusal}");
}

#[cfg(feature = "cli")]
#[test]
fn a_formula_stays_text_in_the_table() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.pgn"), "[White \"=1+1\"]\n[Black \"@A, B\"]\n[WhiteElo \"2000\"]\n\n1. e4 e5 *")
        .unwrap();
    let table = crate::cli::text(folder.path(), "table a.pgn");
    let lines = Vec::from_iter(table.lines());
    assert!(lines.len() == 3 && lines[0].starts_with("game,ply,player,rating,move,san,probability,rank,"), "{table}");
    assert!(
        lines[1].starts_with("0,0,'=1+1,2000,e2e4,e4,") && lines[2].starts_with("0,1,\"'@A, B\",,e7e5,"),
        "{table}"
    );
}
