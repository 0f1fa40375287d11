use std::time::Duration;

use degroot::{
    games::{self, Game},
    judgement::beauty::{Beauty, LineFinder, Theme},
    shakmaty::Position,
};

fn judge(board: &str, moves: &str) -> Beauty {
    let game: &Game = &games::parse(format!("[FEN \"{board} w - - 0 1\"]\n\n{moves} *")).unwrap()[0];
    assert_eq!(game.end().is_checkmate(), moves.ends_with('#'), "{board}");
    Beauty::of(&game.start, &Vec::from_iter(game.moves.iter().copied().flatten()))
}

/// Our copy of chapter 7 has no diagrams, so these are pairs of the kinds that it describes.
#[test]
fn the_second_of_each_pair_is_the_one_that_the_experts_preferred() {
    let pairs = [
        ("no capture", ("2r3k1/5ppp/8/8/8/8/8/2R3K1", "Rxc8#"), ("6k1/5ppp/8/8/8/8/r7/2R3K1", "Rc8#")),
        ("no capture, by a knight", ("6rk/5ppp/7N/8/8/8/8/6K1", "Nxf7#"), ("6rk/6pp/7N/8/8/8/8/6K1", "Nf7#")),
        ("a rook for a queen", ("4k3/8/4K3/8/8/8/8/Q7", "Qa8#"), ("4k3/8/4K3/8/8/8/8/R7", "Ra8#")),
        ("a bishop for a queen", ("7k/5K1p/8/8/8/8/8/2Q5", "Qb2#"), ("7k/5K1p/8/8/8/8/8/2B5", "Bb2#")),
        ("six squares for two", ("4k3/8/Q3K3/8/8/8/8/8", "Qa8#"), ("4k3/8/4K3/8/8/8/Q7/8", "Qa8#")),
        ("an idle queen for an idle bishop", ("7k/5K1p/8/8/8/8/8/2Q4B", "Qb2#"), ("7k/5K1p/8/8/8/8/8/2B4Q", "Bb2#")),
        ("a stronger piece at hand", ("6bk/7p/5KP1/8/8/8/8/8", "g7#"), ("6bk/7p/5KP1/8/8/8/8/1Q6", "g7#")),
        ("a theme developed", ("6rk/6pp/7N/8/8/8/8/6K1", "Nf7#"), ("3rkb2/3ppp2/8/1N6/8/8/8/6K1", "Nc7#")),
        ("less commonplace", ("6k1/5ppp/8/8/8/8/8/2R3K1", "Rc8#"), ("6k1/5p1p/5P2/8/8/8/8/2R3K1", "Rc8#")),
        ("not strange", ("7k/6rr/7r/8/8/8/8/B1R2K2", "Rc8#"), ("7k/6pp/8/8/8/8/8/B1R2K2", "Rc8#")),
    ];
    for (kind, (board, plain), (other, preferred)) in pairs {
        let (plain, preferred) = (judge(board, plain), judge(other, preferred));
        assert!(plain.beauty < preferred.beauty, "{kind}: {plain:?} {preferred:?}");
    }
}

#[test]
fn themes_are_seen_where_they_are() {
    use Theme::*;
    let lines: [(&str, &str, &[Theme]); 7] = [
        ("kbK5/pp6/1P6/8/8/8/8/R7", "Ra6 bxa6 b7#", &[Sacrifice, QuietKey, Zugzwang]),
        (
            "5rk1/5Npp/8/3Q4/8/8/8/7K",
            "Nh6+ Kh8 Qg8+ Rxg8 Nf7#",
            &[Sacrifice, DiscoveredAttack, DoubleCheck, Switchback, SmotheredMate, PureMate, ModelMate],
        ),
        // Not pure: g6 is both blocked and guarded.
        ("6nb/5Ppk/6pp/8/8/8/8/K7", "f8=N#", &[Underpromotion, SmotheredMate]),
        ("7k/6rp/8/8/8/8/8/B1R2K2", "Rc8#", &[Pin, PureMate, ModelMate]),
        // No skewer: the rook is taken.
        ("5r1r/1p6/p1p2p2/2P1bPpk/4R3/6PP/P2B2K1/3R4", "Rh4+ gxh4 g4#", &[Sacrifice, PureMate]),
        ("r3k3/8/8/3N4/8/8/8/4K3", "Nc7+", &[Fork]),
        ("6k1/5ppp/8/8/8/8/8/1NR3K1", "Rc8#", &[PureMate]),
    ];
    for (board, moves, themes) in lines {
        assert_eq!(judge(board, moves).themes, themes, "{moves}");
    }
}

#[test]
fn a_game_gives_each_forced_mate_once_as_played_or_missed() {
    let legal = "1. e4 e5 2. Nf3 d6 3. Bc4 Bg4 4. Nc3 g6 5. Nxe5 Bxd1";
    let mut prospector = LineFinder::new(None, Duration::from_secs(60), Default::default()).unwrap();
    for (ending, played) in [("6. Bxf7+ Ke7 7. Nd5#", true), ("6. Kxd1 dxe5", false)] {
        let gems = prospector.scored_lines(&games::parse(format!("{legal} {ending}")).unwrap()[0]).unwrap();
        assert!(gems.len() == 1 && gems[0].played == Some(played));
        assert_eq!(games::numbered(&gems[0].position, gems[0].line.iter().copied().map(Some)), "6.Bxf7+ Ke7 7.Nd5#");
    }
}

#[cfg(feature = "cli")]
#[test]
fn the_command_ranks_and_writes_puzzles_that_solve() {
    use crate::cli::{has_keys, text, workshop};
    let workshop = workshop();
    let at = workshop.path();
    let found: Vec<serde_json::Value> =
        text(at, "beauty games.pgn --json --svg best.svg").lines().map(|line| line.parse().unwrap()).collect();
    has_keys(&found[0], "fen line beauty principles themes");
    assert!(found.is_sorted_by(|a, b| a["beauty"].as_f64() >= b["beauty"].as_f64()));
    std::fs::write(at.join("puzzles.pgn"), text(at, "beauty games.pgn --pgn")).unwrap();
    assert_eq!(text(at, "mate puzzles.pgn --json").matches("\"status\":\"mate\"").count(), found.len());
}
