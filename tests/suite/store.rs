use std::fs;

use degroot::{
    advisor::{Advisor, Question},
    games::{self, Source},
    judgement::{Blend, Budget, Thinker},
    memory::{Knowledge, clamp::Settings},
    search::{Engine, Evaluation, Limits, Searcher},
    store::{KnowledgeFile, Output, write_atomically},
};

/// Written by the first release from the sample's games, with collections of three boards. It must always open.
const FORMAT_1_CLAMP: &[u8] = include_bytes!("../fixtures/clamp-format-1.degroot");

fn open(bytes: Vec<u8>) -> Result<Knowledge, String> {
    KnowledgeFile::from_bytes("test", bytes).and_then(|file| Knowledge::load(&file)).map_err(|error| error.to_string())
}

/// Each was learned from the sample's first game, and so knows many of its moves.
#[test]
fn the_other_memories_of_format_1_open_and_advise() {
    let (game, files) = (&crate::SAMPLE_GAMES[0], ["cases", "ggha", "chrest"]);
    for method in files {
        let path = format!("{}/tests/fixtures/{method}-format-1.degroot", env!("CARGO_MANIFEST_DIR"));
        let knowledge = open(fs::read(path).unwrap()).unwrap();
        let is_known = |(position, ply): (&_, &Option<_>)| {
            knowledge
                .ranked(Question::new(position))
                .unwrap()
                .iter()
                .any(|found| Some(found.step) == *ply && found.chunks > 0)
        };
        let known = crate::positions(game).iter().zip(&game.moves).filter(|&pair| is_known(pair)).count();
        assert!(4 * known > game.moves.len(), "{method}: {known}");
    }
}

fn fixture(name: &str) -> KnowledgeFile {
    KnowledgeFile::open(format!("{}/tests/fixtures/{name}-format-1.degroot", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// It has some rows of every family of the first built-in model. The scores are those that the first release gave it.
#[test]
fn intuition_of_format_1_gives_the_scores_that_it_gave() {
    let model = Knowledge::load(&fixture("intuition")).unwrap();
    for (text, best, sum) in [
        ("e4 e5 Nf3 Nc6 Bb5 a6 Bxc6", "dxc6", -3.479),
        ("d4 d5 c4 e6 Nc3 Nf6 Bg5 Be7 e3 O-O Nf3 h6", "b4", -4.204),
        ("8/5pk1/6p1/3R4/1r5P/6P1/5PK1/8 w - -", "Rd7", -0.638),
    ] {
        let game = games::parse_position(text).unwrap();
        let ranked = model.ranked(Question::new(&game.end()).after(&game.moves).rated(None)).unwrap();
        assert_eq!(games::san(&game.end(), ranked[0].step), best);
        assert!((ranked.iter().map(|candidate| candidate.score).sum::<f64>() - sum).abs() < 0.002, "{text}");
    }
}

/// It has no weights, and the repertoire of somebody who opened 1. f4 in nine games of twelve.
#[test]
fn a_repertoire_of_format_1_is_remembered() {
    let (model, start) = (Knowledge::load(&fixture("player")).unwrap(), Default::default());
    let best = model.ranked(Question::new(&start)).unwrap()[0].step;
    let reason = model.explain(Question::new(&start), &[best]).unwrap().remove(0).reasons.remove(0);
    assert!(games::san(&start, best) == "f4" && reason.text.contains("9 of 12"), "{reason:?}");
}

#[test]
fn an_evaluation_and_a_blend_of_format_1_open_whole_and_serve() {
    let packed = &include_bytes!("../fixtures/evaluation-format-1.degroot.gz")[..];
    let mut bytes = Vec::new();
    std::io::copy(&mut flate2::read::GzDecoder::new(packed), &mut bytes).unwrap();
    let (folder, mut engine) = (tempfile::tempdir().unwrap(), Engine::new());
    let evaluation = Evaluation::load(&KnowledgeFile::from_bytes("test", bytes.clone()).unwrap()).unwrap();
    evaluation.save(folder.path().join("again")).unwrap();
    let again = Evaluation::load(&KnowledgeFile::open(folder.path().join("again")).unwrap()).unwrap();
    let castled = || games::parse_position("3q4/pp3ppp/2n2k2/8/8/2N5/PP3PPP/4Q2K w - -").unwrap();
    // The value that the first release gives this position with this file.
    for evaluation in [again, evaluation] {
        engine.set_evaluation(evaluation);
        let only = Limits { moves: vec![games::parse_move("Kg1", &castled().end()).unwrap()], ..Limits::depth(1) };
        engine.new_game().unwrap();
        assert_eq!(engine.search(&castled(), &only, &mut |_| ()).unwrap().value.centipawns(), -32);
    }
    let game = games::parse_position("e4 e5 Nf3 Qh4").unwrap();
    assert_eq!(games::san(&game.end(), engine.search(&game, &Limits::depth(4), &mut |_| ()).unwrap().moves[0]), "Nxh4");

    // This advisor finds all moves alike here, so only the blend's weights can tell them apart.
    let (thinker, position) =
        (Thinker::new(Knowledge::load(&fixture("player")).unwrap(), Budget::Nodes(20_000)), game.end());
    let best = thinker.with_blend(Blend::load(&fixture("blend")).unwrap()).ranked(Question::new(&position)).unwrap()[0];
    assert!(games::san(&position, best.step) == "Nxh4" && best.probability > 0.25, "{best:?}");
}

#[test]
fn a_file_of_format_1_opens_whole() {
    let Ok(Knowledge::Clamp(clamp)) = open(FORMAT_1_CLAMP.to_vec()) else { panic!("it holds CLAMP") };
    let position = games::parse_position("e4 e5").unwrap().end();
    assert!(clamp.advisor(Settings::default()).unwrap().ranked(Question::new(&position)).unwrap()[0].chunks > 0);
    let folder = tempfile::tempdir().unwrap();
    clamp.save(folder.path().join("again")).unwrap();
    let again = fs::read(folder.path().join("again")).unwrap();
    assert!(again.ends_with(&FORMAT_1_CLAMP[1024..]));
}

#[test]
fn every_changed_byte_and_every_cut_is_noticed() {
    for place in (0..1024).chain((1024..FORMAT_1_CLAMP.len()).step_by(97)) {
        let mut bytes = FORMAT_1_CLAMP.to_vec();
        bytes[place] ^= 0x10;
        assert!(open(bytes).is_err(), "byte {place}");
        assert!(open(FORMAT_1_CLAMP[..place].to_vec()).is_err(), "{place} bytes");
    }
    assert!(open([FORMAT_1_CLAMP, b"x"].concat()).err().unwrap().contains("damaged"));
}

#[test]
fn a_newer_format_asks_for_an_upgrade() {
    let mut bytes = FORMAT_1_CLAMP.to_vec();
    bytes[8] = 200;
    assert!(open(bytes).err().unwrap().contains("newer"));
}

#[test]
fn a_failed_write_leaves_the_earlier_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out");
    fs::write(&path, "earlier").unwrap();
    let failed =
        write_atomically(&path, |out| out.write_all(&[0; 100_000]).and(Err(std::io::ErrorKind::StorageFull.into())));
    assert!(failed.is_err());
    assert_eq!((fs::read_to_string(&path).unwrap().as_str(), fs::read_dir(&folder).unwrap().count()), ("earlier", 1));
}

#[test]
fn an_input_is_no_output_under_any_name() {
    let folder = tempfile::tempdir().unwrap();
    let [input, link] = ["games.pgn", "link"].map(|name| folder.path().join(name));
    fs::write(&input, "1. e4 *").unwrap();
    fs::hard_link(&input, &link).unwrap();
    for output in [input.clone(), link, folder.path().join("./games.pgn")] {
        assert!(Output::new(output, &[Source::from(&input)]).unwrap_err().to_string().contains("also an input"));
    }
}
