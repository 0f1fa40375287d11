use degroot::{
    advisor::{Advisor, Question},
    games::{self, Game},
    ideas::{
        Effort, Explainer,
        IdeaKind::{self, *},
        Point,
    },
    memory::intuition::Intuition,
    shakmaty::{Chess, Position, Role},
};
use proptest::prelude::*;

use crate::{SAMPLE_GAMES, random_game, seeded};

fn point(position: &str, played: &str) -> Point {
    let game = games::parse_position(position).unwrap();
    Explainer::new(&game).explain(games::parse_move(played, &game.end()).unwrap(), Effort::Full).unwrap()
}

fn check(cases: &[(&str, &str, IdeaKind, &str)], is_against: bool) {
    let wrong = cases
        .iter()
        .map(|&(position, played, kind, words)| (played, kind, words, point(position, played)))
        .filter(|(_, kind, words, point)| {
            !point.point.contains(words)
                || !point.ideas.iter().take(2).any(|idea| idea.kind == *kind && idea.against == is_against)
        });
    assert_eq!(Vec::from_iter(wrong), []);
}

#[test]
fn tactics_are_named() {
    check(
        &[
            ("2q1k3/p7/8/5N2/8/8/P7/4K3 w - -", "Nd6+", Fork, "Forks the king and the queen"),
            ("4k3/p7/8/4q3/8/8/P4P2/R4K2 w - -", "Re1", Pin, "Pins the queen to the king"),
            ("8/3k3q/8/8/8/8/1P6/R1K5 w - -", "Ra7+", Skewer, "Skewers the king and the queen"),
            ("e4 e5 Nf3 Nf6 Nxe5 Nxe4 Qe2 Nf6", "Nc6+", DiscoveredAttack, "wins the queen"),
            ("r1b2r1k/pp4pp/7N/8/2Q5/8/PP3PPP/6K1 w - -", "Qg8+", SmotheredMate, "smothered mate in 2"),
            ("6k1/5ppp/8/8/8/8/5PPP/R5K1 w - -", "Ra8#", BackRankMate, "back-rank mate"),
            ("e4 e5 Nf3 Qg5", "Nxg5", HangingPiece, "Takes the undefended queen"),
            ("e4 e5 Bc4 Nc6", "Qh5", Threat, "Threatens Qxf7 mate"),
            ("e4 e5 Bc4 Nc6 Qh5", "g6", Defence, "Stops Qxf7 mate"),
            ("e4 e5 Nf3 Nc6 d4 exd4 Nxd4 Nxd4", "Qxd4", Recapture, "Recaptures on d4"),
        ],
        false,
    );
}

#[test]
fn positional_ideas_and_endings_are_named() {
    check(
        &[
            (
                "d4 d5 c4 e6 Nc3 Nf6 cxd5 exd5 Bg5 c6 e3 Be7 Bd3 Nbd7 Qc2 O-O Nf3 Re8 O-O Nf8 Rab1 Ng6",
                "b4",
                MinorityAttack,
                "minority attack",
            ),
            ("e4 e6 d4 d5 e5", "c5", PawnBreak, "base of the pawn chain"),
            ("e4 e5 Nf3 Nc6 Bc4 Bc5", "O-O", Castling, "Castles"),
            ("8/4k3/8/8/4K3/4P3/8/8 w - -", "Ke5", Opposition, "keeps the win"),
            ("8/8/4k3/8/8/4K3/4P3/8 b - -", "Ke5", Opposition, "holds the draw"),
        ],
        false,
    );
}

#[test]
fn quiet_moves_and_checks_say_what_they_are_for() {
    check(
        &[
            ("d4 Nf6 c4", "g6", OpenDiagonal, "fianchetto the bishop on g7"),
            ("e4 e5 Nf3 Nc6 Bb5", "a6", Threat, "Drives the bishop away from b5"),
            ("e4 c5 Nf3 e6 d4 cxd4 Nxd4", "a6", Prophylaxis, "Keeps White's pieces out of b5"),
            ("r3rbk1/p1pb1ppp/1p6/3q4/8/P2BP3/1PQB1PPP/2KR3R b - -", "g6", KingSafety, "hields h7"),
            ("8/8/r7/3K1p2/5k2/8/8/6R1 w - -", "Rf1+", Check, "from the front"),
            ("K7/5p2/4p3/4P3/3P4/5kp1/8/8 w - -", "Kb7", Theory, "Cannot stop the pawn on g3"),
        ],
        false,
    );
}

#[test]
fn a_move_gets_no_credit_for_what_it_did_not_do() {
    assert!(!point("Nf3 Nf6 g3 b6 Bg2 Bb7 d4", "d5").point.contains("c4"));
    assert!(point("d4 d5", "c4").ideas.iter().all(|idea| !idea.text.contains("Prepares Nf3")));
    // The pawn on e5 attacked the knight before the check.
    assert!(!point("e4 c5 Nf3 d6 d4 Nf6 Bb5+ Nbd7 e5 Qa5+", "Nc3").point.contains("drives"));
    assert!(point("8/7k/4KR2/8/8/8/8/8 w - -", "Ke7").point.contains("misses mate in 2 with Kf7"));
}

#[test]
fn a_bad_move_is_told_what_goes_wrong() {
    check(
        &[
            ("e4 e5 Bc4 Nc6 Qh5", "Nf6", Mate, "Qxf7 mate"),
            ("e4 e5 Nf3 Nc6 Bc4", "Qg5", HangingPiece, "loses the queen to Nxg5"),
            ("r3k3/pp3ppp/8/1N6/8/8/PP3PPP/4K3 b - -", "h6", Fork, "Nc7+, which forks"),
            ("7k/8/6K1/8/8/8/8/5Q2 w - -", "Qf7", Stalemate, "stalemate"),
            ("8/8/8/4k3/8/8/P7/R3K3 w - - 99 90", "Rb1", FiftyMoves, "fifty"),
        ],
        true,
    );
    assert!(point("8/4k3/8/8/4K3/4P3/8/8 w - -", "Kd3").point.contains("throws away the win"));
}

#[test]
fn taking_back_wins_nothing() {
    for (position, played) in [("e4 e5 Nf3 Nc6 Bb5 a6 Bxc6", "dxc6"), ("e4 e6 d4 d5 Nc3 dxe4 Nxe4 Nf6 Nxf6+", "Qxf6")] {
        let found = point(position, played);
        assert!(found.ideas.iter().all(|idea| idea.material.is_none_or(|pawns| pawns < 0)), "{found:?}");
    }
}

fn material(position: &Chess) -> i32 {
    let worth = |role: Role| [1, 3, 3, 5, 9, 0][role as usize - 1];
    position.board().iter().map(|(_, piece)| piece.color.fold_wb(1, -1) * worth(piece.role)).sum()
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn any_move_gets_a_point_whose_lines_are_legal_and_win_what_they_claim(seed: u64, plies in 0..160_usize, is_real: bool) {
        let mut game = if is_real { SAMPLE_GAMES[seed as usize % 500].clone() } else { random_game(Chess::new(), seed, plies + 1) };
        game.moves.truncate(plies + 1);
        let Some(Some(played)) = game.moves.pop() else { return Ok(()) };
        let (position, point) = (game.end(), Explainer::new(&game).explain(played, Effort::Full).unwrap());
        prop_assert!(point.point.ends_with('.') && point.ideas.len() <= 3, "{:?}", point);
        for idea in &point.ideas {
            let end = games::parse_position(&format!("{} moves {}", games::fen(&position), idea.line.join(" "))).map(|line: Game| line.end());
            prop_assert!(end.is_ok() && idea.squares.any(), "{:?}", idea);
            let won = position.turn().fold_wb(1, -1) * (material(&end.unwrap()) - material(&position));
            prop_assert!(idea.material.is_none_or(|pawns| won * pawns.signum() >= pawns.abs()), "{} {:?}", won, idea);
        }
    }

    #[test]
    fn a_reason_is_true_of_the_board(seed: u64, plies in 0..120_usize) {
        let game = random_game(Chess::new(), seed, plies);
        let (position, moves) = (game.end(), game.end().legal_moves());
        for (&mv, why) in moves.iter().zip(Intuition::built_in().explain(Question::new(&position).after(&game.moves), &moves).unwrap()) {
            let after = position.clone().play(mv).unwrap();
            let can_take = |square| after.capture_moves().iter().any(|reply| reply.to() == square || reply.is_en_passant());
            prop_assert!(!why.reasons.is_empty());
            for reason in &why.reasons {
                let holds = match reason.text.as_str() {
                    "gives check" => after.is_check(),
                    "is checkmate" => after.is_checkmate(),
                    text if text.ends_with(" hanging") => !after.is_check() && reason.squares.into_iter().any(can_take),
                    text if text.starts_with("lets ") => can_take(mv.to()) || mv.is_castle(),
                    text if text.starts_with("takes the undefended") || text.starts_with("recaptures") => mv.is_capture(),
                    text => !text.starts_with("puts a pawn"),
                };
                prop_assert!(holds, "{} {}: {:?}", games::fen(&position), mv, reason);
            }
        }
    }
}

#[cfg(feature = "cli")]
#[test]
fn an_illegal_move_is_refused_by_name_and_a_bad_line_keeps_its_place() {
    let folder = tempfile::tempdir().unwrap();
    let refusal = crate::cli::degroot(folder.path(), "explain e4_e5 Ke3").assert().code(1).get_output().stderr.clone();
    assert!(String::from_utf8(refusal).unwrap().contains("Ke3"));
    std::fs::write(folder.path().join("batch"), "e4\te5\t1500\ne4\ne4\tc5\n").unwrap();
    let output =
        crate::cli::degroot(folder.path(), "explain --batch batch").assert().code(1).get_output().stdout.clone();
    let lines = Vec::from_iter(
        String::from_utf8(output).unwrap().lines().map(|line| line.parse::<serde_json::Value>().unwrap()),
    );
    assert!(lines[0]["point"].is_string() && lines[1]["line_number"] == 2 && lines[2]["san"] == "c5", "{lines:?}");
}
