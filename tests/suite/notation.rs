use degroot::{
    games::{self, parse_fen, parse_move, parse_position},
    shakmaty::{Board, CastlingMode, Chess, Position, Role, Setup, Square, san::San, uci::UciMove},
};
use proptest::prelude::*;

use crate::{random_game, seeded};

fn chess960(number: u32) -> Chess {
    let board = Board::chess960(number);
    Setup { castling_rights: board.rooks(), board, ..Setup::default() }.position(CastlingMode::Chess960).unwrap()
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn every_legal_move_is_read_back(seed: u64, start in prop::option::of(0..960_u32)) {
        random_game(start.map_or_else(Chess::new, chess960), seed, 120).for_each_turn(None, |turn| {
            for step in turn.position.legal_moves() {
                assert_eq!(parse_move(&games::san(turn.position, step), turn.position).unwrap(), step);
                assert_eq!(parse_move(&games::uci(turn.position, step), turn.position).unwrap(), step);
            }
        });
    }

    #[test]
    fn what_shakmaty_refuses_is_refused(seed: u64, plies in 0..150_usize) {
        let position = random_game(Chess::new(), seed, plies).end();
        for to in Square::ALL {
            for from in position.us() {
                for promotion in [None, Some(Role::Queen), Some(Role::King)] {
                    let uci = UciMove::Normal { from, to, promotion };
                    // shakmaty overlooks a promotion letter after castling or en passant.
                    let expected = uci.to_move(&position).ok().filter(|step| step.promotion() == promotion);
                    prop_assert_eq!(parse_move(&uci.to_string(), &position).ok(), expected, "{}", uci);
                }
            }
            for role in Role::ALL {
                let capture = role != Role::Pawn && position.them().contains(to);
                let san = San::Normal { role, file: None, rank: None, capture, to, promotion: None };
                prop_assert_eq!(parse_move(&san.to_string(), &position).ok(), san.to_move(&position).ok(), "{}", san);
            }
        }
    }

    #[test]
    fn no_text_makes_a_position_panic(text in "[1-8a-hKQRBNPkqrbnp/ wx.~+\\[\\]é-]{0,90}") {
        if let Ok(game) = parse_position(&text) {
            prop_assert_eq!(game.end().board().kings().count(), 2);
        }
    }
}

#[test]
fn a_position_is_a_fen_or_moves() {
    let expected = "rnbqkbnr/pp1ppppp/8/2p5/4P3/5N2/PPPP1PPP/RNBQKB1R b KQkq - 1 2";
    for text in
        ["e4 c5 Nf3", "1.e4 c5 2.Nf3", "e2e4 c7c5 g1f3", "startpos moves e2e4 c7c5 g1f3", "e4, c5, nf3", expected]
    {
        assert_eq!(games::fen(&parse_position(text).unwrap().end()), expected, "{text}");
    }
    assert_eq!(parse_position("startpos").unwrap().end(), Chess::new());
    for text in ["hello", "e4 e4", "e4 e5 1-0 Nf3", "Title\ne4"] {
        assert!(parse_position(text).is_err(), "{text}");
    }
}

#[test]
fn an_impossible_position_names_its_cause() {
    for (fen, cause) in [
        ("8/8/8/8/8/8/8/4K3 w - -", "king is missing"),
        ("4k3/8/8/8/8/8/8/4K2P w - -", "first or last rank"),
        ("4k3/8/8/8/8/8/8/K3R3 w - -", "not to move is in check"),
        ("4k3/8/8/8/8/P7/PPPPPPPP/4K3 w - -", "more pieces"),
        ("4k3/8/8/8/8/8/8/4K3 w K -", "castling"),
        ("4k3/8/8/8/8/8/8/4K3 w - e6", "en passant"),
        ("4k3/8/8/8/8/8/8/4K3", "four to six fields"),
    ] {
        let message = parse_fen(fen).unwrap_err().to_string();
        assert!(message.contains(cause), "{fen}: {message}");
    }
}

#[test]
fn every_legal_move_is_written_as_shakmaty_writes_it() {
    for position in (0..30).flat_map(|seed| crate::positions(&crate::random_game(Chess::new(), seed, 200))) {
        for step in position.legal_moves() {
            let theirs = degroot::shakmaty::san::SanPlus::from_move(position.clone(), step);
            assert_eq!(games::san(&position, step), theirs.to_string());
        }
    }
}
