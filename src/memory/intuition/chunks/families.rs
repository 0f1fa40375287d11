//! Every family of chunks, with its theme, its name in files, and its phrase.

use super::{
    Theme,
    family::{
        Field::{Count, Square, Words},
        Spec,
    },
    words::*,
};

macro_rules! families {
    ($($theme:ident { $($name:ident = $stored:literal: $phrase:literal [$($field:expr),*];)* })*) => {
        /// A kind of chunk. Its fields tell its members apart.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Family { $($($name,)*)* }

        impl Family {
            pub const ALL: &[Self] = &[$($(Self::$name,)*)*];
        }

        pub(super) const SPECS: &[Spec] = &[$($(
            Spec { name: $stored, theme: Theme::$theme, phrase: $phrase, fields: &[$($field),*] },
        )*)*];
    };
}

families! {
    Pattern {
        Stands = "Stands": "{0} on {1}" [PIECE, Square];
        StandsAttacked = "StandsAttacked": "{0} on {1}, attacked by {2}" [PIECE, Square, ROLE];
        StandsLoose = "StandsLoose": "{0} on {1}, undefended" [PIECE, Square];
        StandsThreatened = "StandsThreatened": "{0}, about to lose {1}" [PIECE, AMOUNT];
        StandsPinned = "StandsPinned": "{0}, pinned to its {1}" [PIECE, ROYAL];
        StandsCramped = "StandsCramped": "{0} with {1} safe squares" [PIECE, Count(10)];
        PawnKind = "PawnKind": "{0} {1} pawn on {2}" [SIDE, Words(4, &["passed", "isolated", "doubled", "blocked"]), Square];
    }
    Situation {
        Rating = "Rating": "rated {0}" [Words(18, &[
            "1000 or less", "1100 or less", "1200 or less", "1300 or less", "1400 or less", "1500 or less",
            "1600 or less", "1700 or less", "1800 or less", "1900 or less", "2000 or less", "2100 or less",
            "2200 or less", "2400 or more", "2500 or more", "2600 or more", "2700 or more", "2800 or more",
        ])];
        LowRating = "LowRating": "rated {0} or less" [Words(6, &["400", "500", "600", "700", "800", "900"])];
        Colour = "Colour": "playing {0}" [Words(2, &["White", "Black"])];
        Material = "Material": "{1} of {0}" [PIECE, Count(9)];
        Lead = "Lead": "{0} pawns better than eight down" [Count(17)];
        Phase = "Phase": "{0} times three pawns' worth of pieces on the board" [Count(22)];
        Bishops = "Bishops": "{0} side has bishops on {1}" [SIDE, Words(4, &["no", "light", "dark", "both"])];
        CastlingRight = "CastlingRight": "{0} side may castle {1}" [SIDE, Words(2, &["short", "long"])];
        Looming = "Looming": "{0} side could play {1}" [SIDE, TACTIC];
        InCheck = "InCheck": "in check" [];
        KnownPlies = "KnownPlies": "{0} earlier plies are known" [Count(5)];
        LastArrival = "LastArrival": "{0} plies before the last, a {1} went to {2}" [Count(4), ROLE, Square];
        LastDeparture = "LastDeparture": "{0} plies before the last, a piece left {1}" [Count(2), Square];
        LastCapture = "LastCapture": "{0} plies before the last, a {1} took {2}" [Count(4), ROLE, BY];
        Standing = "Standing": "the evaluation is at step {0}" [Count(27)];
    }
    Conditions {
        Play = "Play": "playing {0}{1}" [
            Words(4, &["over the board", "on Lichess", "on Chess.com", "elsewhere online"]),
            Words(5, &[", bullet", ", blitz", ", rapid", ", classical", ""])
        ];
        Online = "Online": "playing online, and rated at least {0} times 300" [Count(9)];
        Pace = "Pace": "playing {0}" [Words(4, &["bullet", "blitz", "rapid", "classical"])];
        Opponent = "Opponent": "the lead in rating is at step {0}" [Count(21)];
        Duration = "Duration": "the time control is at step {0}" [Count(12)];
        Clock = "Clock": "the {0} clock is at step {1}" [SIDE, Count(20)];
        Spent = "Spent": "the {0} last move took step {1} of time" [SIDE, Count(18)];
        MoveNumber = "MoveNumber": "the move number is at step {0}" [Count(24)];
        Level = "Level": "rated {1} hundreds {0}" [Words(2, &["over the board", "online"]), Count(29)];
        Increment = "Increment": "the increment is at step {0}" [Count(6)];
        ClockShare = "ClockShare": "{0} twelfths of the time are left" [Count(13)];
        ClockLead = "ClockLead": "the lead on the clock is at step {0}" [Count(13)];
        Prospect = "Prospect": "the evaluation after the {0} move is at step {1}" [Words(2, &["best", "average"]), Count(27)];
        Certainty = "Certainty": "the likeliest move has {0} sixteenths" [Count(16)];
        Doubt = "Doubt": "the entropy of the moves is {0} fifths" [Count(16)];
        Choices = "Choices": "the number of moves is at step {0}" [Count(8)];
        Lull = "Lull": "the plies since a capture or a pawn's move are at step {0}" [Count(8)];
    }
    Evaluation {
        Margin = "Margin": "is at step {0} against the best other move{1}" [Count(26), TENSION];
        Improves = "Improves": "changes the evaluation to step {1} by a {0} move{2}" [ROLE, Count(26), Words(2, &["", " that captures"])];
        Betters = "Betters": "has {0} better moves beside it{1}" [Count(10), TENSION];
    }
    Placement {
        Route = "Route": "plays the {0} from {1} to {2}" [ROLE, Square, Square];
        Arrival = "Arrival": "puts a {0} on {1}" [ROLE, Square];
        Departure = "Departure": "moves the {0} off {1}" [ROLE, Square];
        Castle = "Castle": "castles {0}" [Words(2, &["short", "long"])];
        Promotion = "Promotion": "promotes to a {0}" [ROLE];
        NearOwnKing = "NearOwnKing": "puts the {0} {1} its own king, {2}" [ROLE, FILES, RANKS];
        LeavesOwnKing = "LeavesOwnKing": "moves the {0} that stood {1} its own king, {2}" [ROLE, FILES, RANKS];
        NearEnemyKing = "NearEnemyKing": "puts the {0} {1} the enemy king, {2}" [ROLE, FILES, FAR_RANKS];
        LeavesEnemyKing = "LeavesEnemyKing": "moves the {0} that stood {1} the enemy king, {2}" [ROLE, FILES, FAR_RANKS];
    }
    Neighbours {
        Neighbour = "Neighbour": "puts the {0} near an {1} ({2}, {3})" [
            ROLE,
            PIECE,
            Words(5, &["two ranks back", "a rank back", "on the same rank", "a rank ahead", "two ranks ahead"]),
            Words(3, &["on the same file", "a file aside", "two files aside"])
        ];
    }
    Exchange {
        Takes = "Takes": "takes {2} {1} with the {0}" [ROLE, ROLE, GUARDED];
        TakesOn = "TakesOn": "takes a {0} on {1}" [ROLE, Square];
        Wins = "Wins": "takes a {1} and wins {0}" [AMOUNT, ROLE];
        Trades = "Trades": "trades the {0} evenly for a {1}" [ROLE, ROLE];
        Loses = "Loses": "lets the {0} be taken{2}, losing {1}" [ROLE, AMOUNT, Words(2, &["", " after its capture"])];
        TakesAttacker = "TakesAttacker": "takes a {0} that attacked {2} {1}" [ROLE, ROLE, PRESSED];
        TakesDefender = "TakesDefender": "takes a {0} that defended {2} {1}" [ROLE, ROLE, PRESSED];
        Deflects = "Deflects": "draws the {0} away from {2} {1}" [ROLE, ROLE, Words(2, &["an attacked", "a threatened"])];
        Overloads = "Overloads": "relies on a {0} that must also defend the {1}" [ROLE, ROLE];
        Ventures = "Ventures": "takes {1} with the {0}, on {2} square{3}" [
            ROLE,
            BY,
            Words(4, &["a free", "a contested", "an undefended", "a forbidden"]),
            Words(3, &["", " where the last move ended", ", with check"])
        ];
        EnPassant = "EnPassant": "takes en passant" [];
        Lands = "Lands": "puts the {0} where {1} attacks it and {2} defends it" [ROLE, BY, BY];
        Contested = "Contested": "puts the {0} where it is attacked {1} and defended {2}" [ROLE, TIMES, TIMES];
        Reckoning = "Reckoning": "{0}, {1}, {2}{3}" [TAKING, RISKING, THREATENING, Words(2, &["", ", with check"])];
    }
    Escape {
        Flees = "Flees": "moves the {0} that a {1} attacked{2}" [ROLE, ROLE, THOUGH];
        Stood = "Stood": "moves a {0} that was attacked {1} and defended {2}" [ROLE, TIMES, TIMES];
        Rescues = "Rescues": "gets the {0} out of danger, saving {1}" [ROLE, AMOUNT];
        WasPinned = "WasPinned": "moves the {0} that was pinned to the {1}" [ROLE, ROYAL];
        AnswersCheck = "AnswersCheck": "answers the check with the {0}{1}" [ROLE, Words(2, &["", ", by a capture"])];
    }
    Attack {
        Attacks = "Attacks": "attacks {2} {1} with the {0}" [ROLE, ROLE, GUARDED];
        Aims = "Aims": "aims the {0} at {1}{2}{3}, with {4} in danger" [
            ROLE,
            Words(4, &["nothing", "a defended piece", "a loose piece", "a greater piece"]),
            Words(2, &["", ", and at an own piece in danger"]),
            Words(2, &["", ", on an unsafe square"]),
            Words(4, &["nothing", "itself", "a pawn", "another piece"])
        ];
        AttacksOn = "AttacksOn": "aims the {0} at the {1} on {2}" [ROLE, ROLE, Square];
        KeepsAttacking = "KeepsAttacking": "keeps the {0} aimed at {2} {1}" [ROLE, ROLE, GUARDED];
        StopsAttacking = "StopsAttacking": "stops attacking {2} {1} with the {0}" [ROLE, ROLE, GUARDED];
        AttacksPinned = "AttacksPinned": "attacks a pinned {1} with the {0}" [ROLE, ROLE];
        Uncovers = "Uncovers": "uncovers an attack on {1} {0}" [ROLE, GUARDED];
        XRays = "XRays": "lines the {0} up with the {1}, behind an {2}" [ROLE, ROLE, PIECE];
        Threatens = "Threatens": "threatens the {0}{2} to win {1}" [ROLE, AMOUNT, Words(3, &[", which has no safe square,", ", which has one safe square,", ""])];
        KeepsThreat = "KeepsThreat": "passes over taking the {0}, which would win {1}" [ROLE, AMOUNT];
        DropsThreat = "DropsThreat": "gives up the threat to the {0}, worth {1}" [ROLE, AMOUNT];
        Forks = "Forks": "threatens two things at once with the {0}{1}" [ROLE, SAFELY];
        Pins = "Pins": "{0} the enemy {1} {2}" [Words(2, &["pins", "unpins"]), ROLE, Words(2, &["against its king", "against its queen"])];
    }
    Defence {
        Defends = "Defends": "defends {2} {1} with the {0}" [ROLE, ROLE, PRESSED];
        DefendsOn = "DefendsOn": "defends the attacked {0} on {1}" [ROLE, Square];
        StopsDefending = "StopsDefending": "stops defending {2} {1} with the {0}" [ROLE, ROLE, PRESSED];
        Saves = "Saves": "rescues the {0} by a {2} move, saving {1}" [ROLE, AMOUNT, ROLE];
        Ignores = "Ignores": "leaves the {0} attacked, with {1} at stake" [ROLE, AMOUNT];
        Exposes = "Exposes": "exposes the {0}{2}, to lose {1}" [ROLE, AMOUNT, Words(2, &["", " to a piece that has just moved"])];
        Loosens = "Loosens": "leaves the {0} {1}" [ROLE, Words(4, &["undefended", "no longer undefended", "open to attack", "shielded from attack"])];
        SelfPins = "SelfPins": "{0} the own {1} {2}" [Words(2, &["pins", "unpins"]), ROLE, Words(2, &["against the king", "against the queen"])];
    }
    KingAttack {
        Mates = "Mates": "gives mate" [];
        Checks = "Checks": "checks with the {0}{1}, leaving the king {2}{3}" [
            ROLE,
            SAFELY,
            Words(4, &["no square", "one square", "two squares", "several squares"]),
            Words(2, &[" and no other answer", ""])
        ];
        DiscoversCheck = "DiscoversCheck": "gives {0} check" [Words(2, &["discovered", "double"])];
        Prepares = "Prepares": "{0} {1}{2}" [Words(3, &["threatens", "gives up the chance of", "keeps in hand"]), TACTIC, SAFELY];
        Besieges = "Besieges": "changes the attacks around the enemy king from {0} to {1}" [Count(9), Count(9)];
        EyesKing = "EyesKing": "points the {0} at {1} of the squares around the enemy king" [ROLE, Count(4)];
        Confines = "Confines": "changes the enemy king's free squares from {0} to {1}" [Count(6), Count(6)];
    }
    Safety {
        Allows = "Allows": "{0} {1}{2}" [Words(3, &["allows", "prevents", "does nothing about"]), TACTIC, Words(2, &["", ", but with check"])];
        Shelters = "Shelters": "changes the attacks around the own king from {0} to {1}" [Count(9), Count(9)];
        Breathes = "Breathes": "changes the own king's free squares from {0} to {1}" [Count(6), Count(6)];
    }
    Structure {
        ToFile = "ToFile": "puts the {0} on {1}{2}" [ROLE, FILE_KIND, PASSER];
        FromFile = "FromFile": "moves the {0} that stood on {1}{2}" [ROLE, FILE_KIND, PASSER];
        ToPost = "ToPost": "puts the {0} on a square that {1}{2}" [ROLE, CHASE, SUPPORT];
        FromPost = "FromPost": "moves the {0} off a square that {1}{2}" [ROLE, CHASE, SUPPORT];
        EyesOutpost = "EyesOutpost": "brings the {0} within reach of an outpost" [ROLE];
        PushesPawn = "PushesPawn": "brings {1} pawn to the {0} rank{2}{3}" [
            RANK,
            Words(3, &["a", "an unopposed", "a passed"]),
            Words(4, &["", ", beside another", ", with a pawn's support", ", beside another and supported"]),
            Words(2, &["", ", where it is blocked"])
        ];
        Reshapes = "Reshapes": "leaves {1} {0} {2} pawns" [SIDE, Words(2, &["fewer", "more"]), Words(3, &["passed", "isolated", "doubled"])];
        Approaches = "Approaches": "moves the {0} from {2} to {3} steps from the nearest {1}" [
            Words(2, &["king", "knight"]),
            Words(4, &["own passed pawn", "enemy passed pawn", "weak enemy pawn", "enemy king"]),
            Count(8),
            Count(8)
        ];
        Races = "Races": "pushes a passed pawn that the enemy king {0}, with {1} on the board" [Words(2, &["can catch", "cannot catch"]), Words(2, &["pieces", "only pawns"])];
    }
    Activity {
        Reaches = "Reaches": "gives the {0} {1} safe squares" [ROLE, Count(15)];
        Reached = "Reached": "moves a {0} that had {1} safe squares" [ROLE, Count(15)];
        Advances = "Advances": "lets the {0} reach {1} safe squares in the enemy's half" [ROLE, Count(7)];
        Frees = "Frees": "gives the own pieces {1} squares, by a {0} move" [ROLE, CHANGE];
        Cramps = "Cramps": "leaves the enemy pieces {1} squares, by a {0} move" [ROLE, CHANGE];
        Restrains = "Restrains": "makes the {0} {1} a square that an enemy {2} could use" [ROLE, Words(2, &["guard", "stop guarding"]), ROLE];
        Backs = "Backs": "makes the {0} {1} a pawn's advance{2}" [ROLE, Words(2, &["support", "stop supporting"]), Words(2, &["", " against an enemy pawn"])];
    }
    History {
        Recaptures = "Recaptures": "takes the {0} that {1}" [ROLE, Words(3, &["has just moved", "has just captured a pawn", "has just captured a piece"])];
        TakesOld = "TakesOld": "takes a {0} that {1}, with a piece that {2}" [
            ROLE,
            Words(2, &["moved two moves ago", "has not moved lately"]),
            Words(2, &["has just moved", "has not just moved"])
        ];
        MovesAgain = "MovesAgain": "moves the {0} that moved {1}{2}" [ROLE, AGO, Words(2, &["", " with a capture"])];
        Returns = "Returns": "moves the {0} back to the square that it left {1}{2}" [ROLE, AGO, Words(2, &["", ", as the opponent has done"])];
        Dawdles = "Dawdles": "moves the {0} where it could have gone last move" [ROLE];
        Follows = "Follows": "moves the {0} {1} the square that {2} left {3}" [ROLE, Words(2, &["onto", "across"]), Words(2, &["an own piece", "an enemy piece"]), AGO];
        Chased = "Chased": "moves the {0} that the last move's {1} attacks" [ROLE, ROLE];
        Confronts = "Confronts": "attacks the {1} that has just moved, with the {0}" [ROLE, ROLE];
        Seizes = "Seizes": "puts the {0} on a square that {1}" [ROLE, Words(4, &[
            "the last move stopped guarding", "the last move began to guard",
            "the own last move began to support", "the own last move stopped supporting",
        ])];
        Joins = "Joins": "aims the {0} at {1}" [ROLE, Words(4, &[
            "what the own last move attacked", "what the last move attacked, to defend it",
            "what the last move stopped defending", "the own piece that moved last",
        ])];
        Near = "Near": "moves a piece from {2} to {1} steps away from {0}" [Words(2, &["the last move", "the own last move"]), Count(8), Count(8)];
        Succeeds = "Succeeds": "moves a {0} after a {1} move and the reply by a {2}" [ROLE, ROLE, ROLE];
    }
}
