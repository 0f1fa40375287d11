//! The named pawn structures.

use shakmaty::{Bitboard, Board, Color, File, Square};

/// A name, the pawns of the side that it is named for, which is White here, and the other side's. A square must have
/// a pawn, a letter is a file with one anywhere, and `-` denies either. The first that fits is taken.
const STRUCTURES: [(&str, &str, &str); 24] = [
    ("Hanging pawns", "c4 d4 -b -e", "-c -d"),
    ("Isolani", "d4 -c -e -d5 -d3", "-d"),
    ("Isolated pawn couple", "c3 d4 -b -e", "-d"),
    ("Carlsbad", "d4 e -c", "d5 c -c5 -c4 -e"),
    ("Panov", "c5 d4 -e", "d5 e6 -c"),
    ("Hedgehog", "c4 e4 -d", "a6 b6 d6 e6 -c"),
    ("Maroczy bind", "c4 e4 -d", "d6 e -e5 -c"),
    ("Maroczy bind", "c4 e4 -d", "d7 e7 -c"),
    ("Boleslavsky hole", "e4 -d", "d6 e5 -c"),
    ("Scheveningen", "e4 -d", "d6 e6 -c"),
    ("Dragon", "e4 -d", "d6 e7 g6 -c"),
    ("Boleslavsky wall", "c4 e4 -d", "c6 d6 -e"),
    ("Stonewall", "d4 e3 f4", "d5"),
    ("Botvinnik triangle", "c4 d3 e4", "-d5 -d4"),
    ("Modern Benoni", "d5 e -c", "c5 d6 -e"),
    ("Benko", "d5 e -c", "c5 d6 e7 -a -b"),
    ("Closed Benoni", "d5 e4", "c5 d6 e5"),
    ("King's Indian chain", "d5 e4", "d6 e5"),
    ("French chain", "d4 e5", "d5 e6"),
    ("Open French", "e5 -d", "d5 e6 -c"),
    ("Caro", "d4 c -e", "c6 e6 -d"),
    ("Slav", "d4 e -c", "c6 e6 -d"),
    ("Rauzer", "c3 e4 -d", "c5 e5 -d"),
    ("Grünfeld centre", "c3 d4 e4 -b", "g6 -d"),
];

fn fits(pawns: Bitboard, pattern: &str) -> bool {
    pattern.split(' ').all(|word| {
        let place = word.trim_start_matches('-');
        let file = place.chars().next().and_then(File::from_char).map_or(Bitboard::EMPTY, Bitboard::from);
        pawns.intersects(place.parse::<Square>().map_or(file, Bitboard::from)) != word.starts_with('-')
    })
}

/// The name of the pawn structure, whichever side has it. With fewer than eight pawns, there is none.
///
/// ```
/// # use degroot::{games, perception::pawn_structure, shakmaty::Position};
/// let position = games::parse_position("d4 d5 c4 e6 Nc3 Nf6 cxd5 exd5")?.end();
/// assert_eq!(pawn_structure(position.board()), Some("Carlsbad"));
/// # Ok::<(), degroot::Error>(())
/// ```
pub fn pawn_structure(board: &Board) -> Option<&'static str> {
    let [white, black] = Color::ALL.map(|color| board.by_piece(color.pawn()));
    let views = [(white, black), (black.flip_vertical(), white.flip_vertical())];
    let found = STRUCTURES
        .iter()
        .find(|(_, own, other)| views.iter().any(|&(ours, theirs)| fits(ours, own) && fits(theirs, other)));
    found.map(|(name, ..)| *name).filter(|_| board.pawns().count() >= 8)
}
