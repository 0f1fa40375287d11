use serde::Serialize;

/// What an idea is about. Tactics are named as Lichess's puzzle themes are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum IdeaKind {
    /// A checkmate, given or forced.
    Mate,
    /// A mate on the back rank, where the king's own pieces shut it in.
    BackRankMate,
    /// A knight mates a king that its own pieces enclose.
    SmotheredMate,
    /// A piece that nothing defends is taken.
    HangingPiece,
    /// One piece attacks two.
    Fork,
    /// A piece cannot move without losing a greater one behind it.
    Pin,
    /// A piece must move, and the one behind it falls.
    Skewer,
    /// A move uncovers another piece's attack.
    DiscoveredAttack,
    /// Two pieces check at once.
    DoubleCheck,
    /// An attacked piece has no safe square.
    TrappedPiece,
    /// A defender is forced away from its duty.
    Deflection,
    /// A piece is lured onto a bad square.
    Attraction,
    /// A defender is taken.
    CapturingDefender,
    /// A defender's line is cut.
    Interference,
    /// A piece gets out of another's way with gain of time.
    Clearance,
    /// A forcing move comes before the expected recapture.
    Intermezzo,
    /// A piece acts through an enemy piece.
    XRayAttack,
    /// Material is given up on purpose.
    Sacrifice,
    /// A pawn becomes a piece.
    Promotion,
    /// Having to move does harm.
    Zugzwang,
    /// Material is won, and no motif fits.
    WinsMaterial,
    /// The next move would win something.
    Threat,
    /// A threat is met.
    Defence,
    /// A move that the opponent wanted is prevented.
    Prophylaxis,
    /// Material that was just lost is taken back.
    Recapture,
    /// An attacked piece, or the king, gets away.
    Escape,
    /// A pin is broken.
    Unpin,
    /// Like is traded for like.
    Exchange,
    /// The king is attacked.
    Check,
    /// A piece bears on an enemy piece or pawn.
    Pressure,
    /// A piece or pawn gets another defender.
    Protection,
    /// A piece comes into play.
    Development,
    /// The king castles.
    Castling,
    /// The centre is occupied or supported.
    Centre,
    /// A pawn gains ground.
    Space,
    /// A pawn challenges the enemy's pawns.
    PawnBreak,
    /// A rook takes a file, or a file is opened for it.
    OpenFile,
    /// A bishop takes a diagonal, or one is opened for it.
    OpenDiagonal,
    /// A rook reaches the seventh rank.
    SeventhRank,
    /// A piece takes a square from which no pawn can drive it.
    Outpost,
    /// A piece is on its way to a better square.
    Manoeuvre,
    /// A piece gets more to do.
    Activity,
    /// A passed pawn is made or advanced.
    PassedPawn,
    /// A piece stands in a pawn's way.
    Blockade,
    /// Fewer pawns advance on more, to leave a weak one.
    MinorityAttack,
    /// Pawns advance on the king.
    PawnStorm,
    /// Pieces gather against the king.
    KingAttack,
    /// The king gets better shelter.
    KingSafety,
    /// One side has both bishops.
    BishopPair,
    /// A bishop is hemmed in by its own pawns.
    BadBishop,
    /// A pawn is isolated, doubled or backward.
    WeakPawn,
    /// The side that is ahead trades pieces.
    Simplification,
    /// The king gets a square to escape to.
    Luft,
    /// The king takes part in an ending.
    KingActivity,
    /// The kings face each other, and the other must move.
    Opposition,
    /// The king reaches a square from which its pawn must promote.
    KeySquare,
    /// A pawn is given up so that another gets through.
    Breakthrough,
    /// A rook keeps the king away.
    CutOff,
    /// A rook stands behind a passed pawn.
    RookBehindPawn,
    /// The rook builds a bridge for its king.
    Lucena,
    /// The rook holds its third rank, and then checks from behind.
    Philidor,
    /// The bishop does not control the corner where its rook's pawn would promote.
    WrongBishop,
    /// The stronger side cannot get in.
    Fortress,
    /// There is no legal move, and no check.
    Stalemate,
    /// The checks never end.
    Perpetual,
    /// A position comes up again.
    Repetition,
    /// Fifty moves pass without a capture or a pawn move.
    FiftyMoves,
    /// The result of the ending is known.
    Theory,
}
