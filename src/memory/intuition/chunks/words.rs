//! The vocabulary of chunks: their themes, and the words that fill their phrases.

use super::{
    Family,
    family::Field::{self, Words},
};

/// What a chunk is about. Chunks of one theme say the same kind of thing, and make one reason.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize, clap::ValueEnum,
)]
#[serde(rename_all = "kebab-case")]
pub enum Theme {
    /// Pieces on squares and their relations, anywhere on the board.
    Pattern,
    /// The rating, the material, castling rights and the last moves.
    Situation,
    /// Which piece goes from where to where.
    Placement,
    /// What stands around the destination.
    Neighbours,
    /// Captures, and the exchange on the destination.
    Exchange,
    /// What attacks and defends the piece where it stood.
    Escape,
    /// Enemy pieces attacked, threatened, pinned or let go.
    Attack,
    /// Own pieces defended, saved or left to be taken.
    Defence,
    /// Checks, and pressure on the enemy king.
    KingAttack,
    /// Checks, forks and mates allowed or prevented.
    Safety,
    /// Pawn structure, files and outposts.
    Structure,
    /// Squares gained and taken away.
    Activity,
    /// How the move relates to the last few.
    History,
    /// The kind of play, the opponent and the clocks.
    Conditions,
    /// What the static evaluation makes of the move, once the exchange on its square is over.
    Evaluation,
}

impl Theme {
    /// Every theme.
    pub const ALL: [Self; 15] = [
        Self::Pattern,
        Self::Situation,
        Self::Placement,
        Self::Neighbours,
        Self::Exchange,
        Self::Escape,
        Self::Attack,
        Self::Defence,
        Self::KingAttack,
        Self::Safety,
        Self::Structure,
        Self::Activity,
        Self::History,
        Self::Conditions,
        Self::Evaluation,
    ];

    pub(crate) fn families(self) -> impl Iterator<Item = Family> {
        Family::ALL.iter().copied().filter(move |family| family.theme() == self)
    }
}

pub(super) const ROLE: Field = Words(6, &crate::perception::ROLE_NAMES);
pub(super) const BY: Field =
    Words(7, &["a pawn", "a knight", "a bishop", "a rook", "the queen", "the king", "nothing"]);
pub(super) const PIECE: Field = Words(
    12,
    &[
        "own pawn",
        "own knight",
        "own bishop",
        "own rook",
        "own queen",
        "own king",
        "enemy pawn",
        "enemy knight",
        "enemy bishop",
        "enemy rook",
        "enemy queen",
        "enemy king",
    ],
);
pub(super) const SIDE: Field = Words(2, &["own", "enemy"]);
pub(super) const TIMES: Field = Words(4, &["by nothing", "once", "twice", "three times"]);
pub(super) const AMOUNT: Field =
    Words(6, &["nothing", "1 point", "2 points", "3 points", "4 or 5 points", "6 points or more"]);
pub(super) const TAKING: Field =
    Words(6, &["takes nothing", "takes a pawn", "takes 2 points", "takes a piece", "takes a rook", "takes a queen"]);
pub(super) const RISKING: Field = Words(
    6,
    &[
        "risks nothing",
        "risks 1 point",
        "risks 2 points",
        "risks 3 points",
        "risks 4 or 5 points",
        "risks 6 points or more",
    ],
);
pub(super) const THREATENING: Field = Words(
    6,
    &[
        "threatens nothing",
        "threatens to win 1 point",
        "threatens to win 2 points",
        "threatens to win 3 points",
        "threatens to win 4 or 5 points",
        "threatens to win 6 points or more",
    ],
);
pub(super) const THOUGH: Field = Words(
    7,
    &[
        ", though a pawn defended it",
        ", though a knight defended it",
        ", though a bishop defended it",
        ", though a rook defended it",
        ", though the queen defended it",
        ", though the king defended it",
        "",
    ],
);
pub(super) const GUARDED: Field = Words(3, &["an undefended", "a defended", "a twice defended"]);
pub(super) const PRESSED: Field = Words(4, &["a loose", "a safe", "an attacked", "a threatened"]);
pub(super) const TACTIC: Field = Words(
    11,
    &[
        "mate",
        "a check that forks",
        "a knight fork",
        "a pawn fork",
        "promotion",
        "a queen check",
        "a rook check",
        "a knight or bishop check",
        "a discovered check",
        "a discovered attack on the queen",
        "a pawn push against a piece",
    ],
);
pub(super) const FILES: Field = Words(
    6,
    &[
        "in line with",
        "a file from",
        "two files from",
        "three files from",
        "four files from",
        "five or more files from",
    ],
);
pub(super) const RANKS: Field = Words(
    7,
    &[
        "three or more ranks below it",
        "two ranks below it",
        "a rank below it",
        "on its rank",
        "a rank above it",
        "two ranks above it",
        "three or more ranks above it",
    ],
);
pub(super) const FAR_RANKS: Field = Words(
    10,
    &[
        "seven ranks short of it",
        "six ranks short of it",
        "five ranks short of it",
        "four ranks short of it",
        "three ranks short of it",
        "two ranks short of it",
        "a rank short of it",
        "on its rank",
        "a rank past it",
        "two or more ranks past it",
    ],
);
pub(super) const FILE_KIND: Field =
    Words(4, &["an open file", "a file with only an own pawn", "a half-open file", "a closed file"]);
pub(super) const PASSER: Field = Words(
    5,
    &[
        "",
        ", behind an own passed pawn",
        ", in front of an own passed pawn",
        ", in front of an enemy passed pawn",
        ", behind an enemy passed pawn",
    ],
);
pub(super) const CHASE: Field =
    Words(4, &["no pawn can ever attack", "a pawn may attack later", "a pawn can attack at once", "a pawn attacks"]);
pub(super) const SUPPORT: Field = Words(2, &["", ", with a pawn's support"]);
pub(super) const RANK: Field = Words(8, &["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "last"]);
pub(super) const AGO: Field = Words(4, &["last move", "two moves ago", "three moves ago", "four moves ago"]);
pub(super) const CHANGE: Field = Words(
    9,
    &[
        "far fewer",
        "many fewer",
        "fewer",
        "slightly fewer",
        "as many",
        "slightly more",
        "more",
        "many more",
        "far more",
    ],
);
pub(super) const ROYAL: Field = Words(2, &["king", "queen"]);
pub(super) const SAFELY: Field = Words(2, &["", ", at the cost of material"]);
pub(super) const TENSION: Field =
    Words(4, &["", ", with a threat", ", leaving a piece in danger", ", with threats on both sides"]);
