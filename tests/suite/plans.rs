use degroot::{
    games::{self, Reader, Source},
    memory::plans::Plans,
    perception::pawn_structure,
    shakmaty::{Color, Position},
    store::KnowledgeFile,
};

use crate::mirrored;

#[test]
fn structures_are_named_for_either_side() {
    for (moves, name) in [
        ("d4 d5 c4 e6 Nc3 Nf6 cxd5 exd5", Some("Carlsbad")),
        ("e4 c6 d4 d5 exd5 cxd5 c4 Nf6 Nc3 e6 Nf3 Be7 cxd5 Nxd5", Some("Isolani")),
        ("e4 c5 Nf3 Nc6 d4 cxd4 Nxd4 g6 c4", Some("Maroczy bind")),
        ("e4 c5 Nf3 d6 d4 cxd4 Nxd4 Nf6 Nc3 g6", Some("Dragon")),
        ("e4 e6 d4 d5 e5", Some("French chain")),
        ("d4 Nf6 c4 c5 d5 e6 Nc3 exd5 cxd5 d6", Some("Modern Benoni")),
        ("d4 Nf6 c4 c5 d5 b5 cxb5 a6 bxa6 Bxa6 Nc3 d6", Some("Benko")),
        ("d4 e6 c4 f5 g3 d5", Some("Stonewall")),
        ("e4 e5", None),
    ] {
        let position = games::parse_position(moves).unwrap().end();
        assert_eq!(
            [pawn_structure(position.board()), pawn_structure(mirrored(&position).board())],
            [name; 2],
            "{moves}"
        );
    }
}

#[test]
fn a_players_plan_is_counted_as_it_happened() {
    // The pawns stand still from the second move on. The knight goes on to g3 in six games of eight.
    let game = |number: usize| {
        let rest = if number < 6 { "2. Ne2 Nf6 3. Ng3" } else { "2. Ne2 Nf6 3. Nbc3" };
        format!("[White \"A\"]\n[Black \"B\"]\n[Round \"{number}\"]\n\n1. e4 e5 {rest} *\n\n")
    };
    let (folder, text) = (tempfile::tempdir().unwrap(), String::from_iter((0..8).map(game)));
    let (path, sources) =
        (folder.path().join("plans"), [Source::Memory { name: "test", bytes: text.into_bytes().leak() }]);
    Plans::learn(&Reader::new(&sources, &()), Some("A"), &path).unwrap();
    let (plans, position) =
        (Plans::load(KnowledgeFile::open(&path).unwrap()).unwrap(), games::parse_position("e4 e5").unwrap().end());
    let found = plans.of(&position, Color::White).unwrap();
    let first = (&found[0].text[..], found[0].moves.join(" "), found[0].share, found[0].games);
    assert_eq!(first, ("Bring the knight from g1 by e2 to g3", "g1e2 e2g3".into(), 0.75, 8));
    assert_eq!(plans.of(&position, Color::Black).unwrap(), []);
    let one = [Source::Memory { name: "test", bytes: b"1. e4 e5 *" }];
    assert!(
        Plans::learn(&Reader::new(&one, &()), None, &path).is_err()
            && Plans::load(KnowledgeFile::open(&path).unwrap()).is_ok()
    );
}

#[test]
fn what_is_built_in_stays_within_its_size() {
    let size = |file: std::io::Result<std::fs::DirEntry>| file.unwrap().metadata().unwrap().len();
    assert!(std::fs::metadata("assets/plans.degroot").unwrap().len() < 1_000_000);
    assert!(std::fs::read_dir("assets").unwrap().map(size).sum::<u64>() <= 9_000_000);
}
