use degroot::{
    games::{parse_fen, parse_position},
    perception::{Connectivity, ConnectivityPoint, Phase, mobility},
    shakmaty::{Chess, Color, Position, Square},
};

use crate::{mirrored, positions, random_game};

fn protectors(fen: &str, square: Square) -> String {
    let pieces = Connectivity::by_piece(parse_fen(fen).unwrap().board(), Color::White);
    pieces.iter().find(|piece| piece.square == square).unwrap().protectors.to_string()
}

#[test]
fn the_first_position_has_the_figure_worked_out_by_hand() {
    // Pawns: R, B, Q, NBQK twice, K, B, R. Knights: R. Bishops: Q, and (KQ). The queen: K.
    let four = 10.0 + (2.5 - 1.0);
    let pawns = 50.0 * (3.0 + 4.5 + 2.0 + 2.0 * four + 2.5 + 4.5 + 3.0);
    let expected = pawns + 35.0 * 2.0 * 3.0 + 30.0 * (2.0 + 3.5) + 4.0 * 2.5;
    assert_eq!(Connectivity::of(&Chess::new(), Color::White).connectivity, expected);
}

#[test]
fn entropy_follows_the_formula() {
    // A knight that a pawn and a rook protect, a pawn that the king protects, and a rook that nothing does.
    let measures = Connectivity::of(&parse_fen("7k/8/8/8/3N3R/2P5/1K6/8 b - -").unwrap(), Color::White);
    assert!((measures.entropy - (30.0 * 0.25 * 0.82 * 0.9 + 10.0 * 0.5 * 0.92 + 50.0)).abs() < 1e-6);
}

#[test]
fn batteries_keep_their_order_and_pinned_pieces_do_not_protect() {
    assert_eq!(protectors("k7/8/8/3P4/8/3Q4/3R4/3R3K w - -", Square::D5), "(QRR)");
    assert_eq!(protectors("k7/8/8/3P4/8/3Q4/3B4/3R3K w - -", Square::D5), "Q");
    assert_eq!(protectors("k7/8/8/3P4/8/2N5/8/K7 w - -", Square::D5), "N");
    assert_eq!(protectors("k6b/8/8/3P4/8/2N5/8/K7 w - -", Square::D5), "");
    assert_eq!(protectors("k6b/8/8/2P5/8/2R5/8/K1R5 w - -", Square::C5), "");
}

#[test]
fn measures_are_equal_in_the_mirror_and_mobility_counts_the_legal_moves() {
    let starts = [Chess::new(), parse_fen("rk5r/pppppppp/8/8/8/8/PPPPPPPP/RK5R w HAha -").unwrap()];
    for position in (0..60).flat_map(|seed| positions(&random_game(starts[seed % 2].clone(), seed as u64, 200))) {
        for color in Color::ALL {
            assert_eq!(Connectivity::of(&position, color), Connectivity::of(&mirrored(&position), !color));
        }
        for asked in [position.clone()].into_iter().chain(position.clone().swap_turn().ok()) {
            assert_eq!(mobility(&position, asked.turn()) as usize, asked.legal_moves().len());
        }
    }
}

#[test]
fn each_side_has_its_own_middlegame() {
    let game = parse_position("e4 e5 Nf3 Nc6 Bc4 d6 O-O Be7 Nc3 Nf6 Qe2 h6").unwrap();
    let moments = ConnectivityPoint::along(&game);
    assert_eq!(moments.iter().position(|moment| moment.white.phase == Phase::Middlegame), Some(11));
    assert!(moments.iter().all(|moment| moment.black.phase == Phase::Opening));
    let board = parse_fen("1nbqkb2/pppppppp/8/8/8/8/8/RNB1KB1R w - -").unwrap().board().clone();
    assert_eq!(Color::ALL.map(|color| Phase::of(&board, color)), [Phase::Opening, Phase::Endgame]);
}

#[cfg(feature = "cli")]
#[test]
fn the_command_measures_a_position_or_a_game() {
    use crate::cli::{degroot, has_keys, json, workshop};
    let workshop = workshop();
    let at = workshop.path();
    has_keys(&json(at, "connectivity e4 --svg board.svg")["black"], "connectivity entropy mobility phase pieces");
    let along = json(at, "connectivity games.pgn --game 2 --svg plot.svg")["along"].as_array().unwrap().len();
    assert_eq!(along, crate::SAMPLE_GAMES[1].moves.len() + 1);
    degroot(at, "connectivity games.pgn --svg plot.svg").assert().code(1);
}
