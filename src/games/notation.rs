//! One move as text: SAN, long algebraic and UCI, with the piece letters of several languages.

use shakmaty::{Bitboard, CastlingSide, Chess, File, Move, MoveList, Position, Rank, Role, Square, attacks, san::San};

use super::{Ply, excerpt};
use crate::{Error, Result};

/// How a game spells its pieces. One game keeps to one dialect, which settles letters such as R (rook, or roi).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Dialect {
    English,
    /// French, Spanish, Italian and Portuguese.
    Romance,
    /// German and Scandinavian, alone or mixed with English.
    German,
    /// Dutch, in which `P` is a knight.
    Dutch,
    /// English with `P` for a pawn.
    PawnLetters,
    /// English in the wrong letter case, where `b` may be a file or a bishop.
    Caseless,
}

/// Why a word is not a move here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Misread {
    Unreadable,
    Illegal,
    Ambiguous,
}

impl Misread {
    pub(super) fn describe(self, word: &[u8], position: &Chess) -> String {
        let what = match self {
            Self::Unreadable => "unreadable",
            Self::Illegal => "illegal",
            Self::Ambiguous => "ambiguous",
        };
        let side = position.turn().fold_wb("White", "Black");
        format!("{what} move {} for {side} at move {}", excerpt(word), position.fullmoves())
    }
}

/// What a word says, before a position is consulted.
#[derive(Clone, Copy)]
enum Written {
    Null,
    Castle(CastlingSide),
    /// With no role, the piece is whatever stands on the one square in `from`.
    Normal {
        role: Option<Role>,
        from: Bitboard,
        to: Square,
        promotion: Option<Role>,
    },
}

/// Each dialect's letters for pawn, knight, bishop, rook, queen and king, and then any second and third set.
const PIECE_LETTERS: [&str; 6] = [" NBRQK", " CFTDR  A     B", " SLTDK NBRQ", " PLTDK", "PNBRQK", " NBRQK"];

impl Dialect {
    pub(super) const ALL: [Self; 6] =
        [Self::English, Self::Romance, Self::German, Self::Dutch, Self::PawnLetters, Self::Caseless];

    #[inline(always)]
    fn role(self, letter: u8) -> Option<Role> {
        // A table is quicker than a branch that the processor cannot foresee.
        const ROLES: [[Option<Role>; 256]; 6] = {
            let (mut table, mut dialect) = ([[None; 256]; 6], 0);
            while dialect < 6 {
                let (letters, mut place) = (PIECE_LETTERS[dialect].as_bytes(), 0);
                while place < letters.len() {
                    if letters[place] != b' ' {
                        table[dialect][letters[place] as usize] = Some(Role::ALL[place % 6]);
                    }
                    place += 1;
                }
                dialect += 1;
            }
            table
        };
        ROLES[self as usize][usize::from(letter)]
    }

    /// The legal move that `word` names.
    pub(super) fn read(self, word: &[u8], position: &Chess) -> Result<Ply, Misread> {
        if self == Self::Caseless {
            return read_caseless(word, position);
        }
        self.spell(word).ok_or(Misread::Unreadable)?.resolve(position)
    }

    #[inline(always)]
    fn spell(self, mut word: &[u8]) -> Option<Written> {
        while let [rest @ .., b'+' | b'#'] = word {
            word = rest;
        }
        let mut promotion = None;
        if !matches!(word.last()?, b'1'..=b'8') {
            word = match word {
                b"O-O" | b"0-0" | b"o-o" | b"OO" | b"oo" | b"00" => {
                    return Some(Written::Castle(CastlingSide::KingSide));
                }
                b"O-O-O" | b"0-0-0" | b"o-o-o" | b"OOO" | b"ooo" | b"000" => {
                    return Some(Written::Castle(CastlingSide::QueenSide));
                }
                b"--" | b"Z0" | b"z0" | b"0000" | b"@@@@" => return Some(Written::Null),
                [rest @ .., b'e', b'p'] | [rest @ .., b'e', b'.', b'p', b'.'] | [rest @ .., b'e', b'.', b'p']
                    if rest.len() <= 8 =>
                {
                    return spell_again(self, rest);
                }
                [rest @ .., b':'] => rest,
                [rest @ .., b'(', letter, b')'] | [rest @ .., b'=' | b'/', letter] | [rest @ .., letter] => {
                    let letter = letter.to_ascii_uppercase();
                    promotion = Some(self.role(letter).or(Self::English.role(letter))?);
                    rest.strip_suffix(b"=").unwrap_or(rest)
                }
                [] => return None,
            };
        }
        let [rest @ .., file @ b'a'..=b'h', rank @ b'1'..=b'8'] = word else { return None };
        let (to_file, to_rank) = (File::new(u32::from(file - b'a')), Rank::new(u32::from(rank - b'1')));
        let mut rest = rest;
        if let [before @ .., b'x' | b'-' | b':'] = rest
            && !before.is_empty()
        {
            rest = before;
        }
        let mut role = None;
        if let [letter @ b'A'..=b'Z', after @ ..] = rest {
            (role, rest) = (Some(self.role(*letter)?), after);
        }
        let on_file = |letter: u8| Bitboard::from_file(File::new(u32::from(letter - b'a')));
        let on_rank = |digit: u8| Bitboard::from_rank(Rank::new(u32::from(digit - b'1')));
        let (role, from) = match (role, rest) {
            (None | Some(Role::Pawn), []) => (Some(Role::Pawn), Bitboard::from_file(to_file)),
            (_, []) => (role, Bitboard::FULL),
            // "bb5" is a bishop in the wrong case, not a pawn that names its own file.
            (None, [from]) if from == file => return None,
            (_, [from @ b'a'..=b'h']) => (role.or(Some(Role::Pawn)), on_file(*from)),
            (Some(_), [from @ b'1'..=b'8']) => (role, on_rank(*from)),
            (_, [file @ b'a'..=b'h', rank @ b'1'..=b'8']) => (role, on_file(*file) & on_rank(*rank)),
            _ => return None,
        };
        Some(Written::Normal { role, from, to: Square::from_coords(to_file, to_rank), promotion })
    }
}

#[cold]
fn spell_again(dialect: Dialect, word: &[u8]) -> Option<Written> {
    dialect.spell(word)
}

/// A word in lower case, and the same with its first letter as a piece's.
fn both_cases(word: &[u8]) -> [Vec<u8>; 2] {
    let lower = word.to_ascii_lowercase();
    let mut piece = lower.clone();
    piece.iter_mut().take(1).for_each(u8::make_ascii_uppercase);
    [lower, piece]
}

#[cold]
fn read_caseless(word: &[u8], position: &Chess) -> Result<Ply, Misread> {
    let [lower, piece] = both_cases(word);
    let readings = [&lower, &piece].map(|spelling| Dialect::English.read(spelling, position));
    match readings {
        [_, Ok(bishop)] if word == piece && word != word.to_ascii_uppercase() => Ok(bishop),
        [Ok(pawn), Ok(bishop)] if pawn != bishop => Err(Misread::Ambiguous),
        [Ok(ply), _] | [_, Ok(ply)] => Ok(ply),
        [Err(Misread::Unreadable), other] | [other, _] => other,
    }
}

/// Whether a word is shaped like a move in some dialect, whatever the position.
pub(super) fn looks_like_move(word: &[u8]) -> bool {
    Dialect::ALL.iter().any(|dialect| dialect.spell(word).is_some()) || is_miscased(word)
}

/// Whether a word is a move only once its letter case is mended.
pub(super) fn is_miscased(word: &[u8]) -> bool {
    let spelt = |word: &[u8]| Dialect::English.spell(word).is_some();
    !spelt(word) && both_cases(word).iter().any(|spelling| spelt(spelling))
}

impl Written {
    /// Finds the move from the attack tables: generating every candidate, as shakmaty's SAN does, takes twice as long.
    #[inline(always)]
    fn resolve(self, position: &Chess) -> Result<Ply, Misread> {
        let only = |moves: &[Move]| moves.first().copied().map(Some).ok_or(Misread::Illegal);
        let (named, from, to, promotion) = match self {
            Self::Null => return if position.is_check() { Err(Misread::Illegal) } else { Ok(None) },
            Self::Castle(side) => return only(&position.castling_moves(side)),
            Self::Normal { role, from, to, promotion } => (role, from, to, promotion),
        };
        let (board, us) = (position.board(), position.turn());
        let role = named.or_else(|| board.role_at(from.first()?)).ok_or(Misread::Illegal)?;
        let candidates = from & position.our(role);
        let promotes = role == Role::Pawn && Bitboard::BACKRANKS.contains(to);
        if promotes != promotion.is_some() || matches!(promotion, Some(Role::Pawn | Role::King)) {
            return Err(Misread::Illegal);
        }
        if role == Role::King && candidates == from {
            return read_king_move(position, to);
        }
        if position.us().contains(to) {
            return Err(Misread::Illegal);
        }
        let capture = board.role_at(to);
        let reaching = match (role, capture) {
            (Role::Pawn, None) if position.maybe_ep_square() == Some(to) && !candidates.intersects(to.file()) => {
                let mut captures = position.en_passant_moves();
                captures.retain(|capture| capture.from().is_some_and(|square| candidates.contains(square)));
                return only(&captures);
            }
            (Role::Pawn, None) => {
                let behind = Bitboard::from_square(to).shift(us.fold_wb(-8, 8));
                behind | (behind & !board.occupied() & us.relative_rank(Rank::Third)).shift(us.fold_wb(-8, 8))
            }
            _ => attacks::attacks(to, role.of(!us), board.occupied()),
        };
        let king = board.king_of(us).ok_or(Misread::Illegal)?;
        let mut found = Err(Misread::Illegal);
        for from in candidates & reaching {
            let occupied = board.occupied().without(from).with(to);
            if board.attacks_to(if from == king { to } else { king }, !us, occupied).without(to).is_empty() {
                if found.is_ok() {
                    return Err(Misread::Ambiguous);
                }
                found = Ok(Some(Move::Normal { role, from, capture, to, promotion }));
            }
        }
        found
    }
}

/// A king's move with its origin written out, which may be castling: two files along, or onto its own rook.
#[inline(never)]
fn read_king_move(position: &Chess, to: Square) -> Result<Ply, Misread> {
    let mv = Written::Normal { role: Some(Role::King), from: Bitboard::FULL, to, promotion: None };
    mv.resolve(position).or_else(|misread| {
        let castles =
            CastlingSide::ALL.into_iter().flat_map(|side| {
                position.castling_moves(side).first().copied().filter(|castle| {
                    castle.to() == to || side.king_to(position.turn()) == to && castle.from() != Some(to)
                })
            });
        castles.map(Some).next().ok_or(misread)
    })
}

/// Reads one move in SAN or UCI.
///
/// ```
/// # use degroot::{games::parse_move, shakmaty::Chess};
/// assert_eq!(parse_move("Nf3", &Chess::new())?, parse_move("g1f3", &Chess::new())?);
/// # Ok::<(), degroot::Error>(())
/// ```
///
/// # Errors
///
/// If the text is not a move, or does not name exactly one legal move.
pub fn parse_move(text: &str, position: &Chess) -> Result<Move> {
    let word = text.trim().trim_end_matches(['!', '?']).as_bytes();
    let dialect = if is_miscased(word) { Dialect::Caseless } else { Dialect::English };
    let ply = match word.first() {
        Some(b'P') => match [Dialect::PawnLetters, Dialect::Dutch].map(|dialect| dialect.read(word, position)) {
            [Ok(_), Ok(_)] => Err(Misread::Ambiguous),
            [pawn, knight] => pawn.or(knight),
        },
        _ => dialect.read(word, position),
    };
    ply.and_then(|ply| ply.ok_or(Misread::Illegal)).map_err(|misread| Error::Invalid(misread.describe(word, position)))
}

/// A legal move in SAN, with its check or mate sign.
///
/// ```
/// # use degroot::{games::*, shakmaty::Chess};
/// assert_eq!(san(&Chess::new(), parse_move("g1f3", &Chess::new())?), "Nf3");
/// # Ok::<(), degroot::Error>(())
/// ```
pub fn san(position: &Chess, played: Move) -> String {
    let after = crate::games::after(position, played);
    let mut text = String::with_capacity(8);
    append_san(&mut text, position, played, &after);
    text
}

/// The same, where the position after it is at hand. Unlike shakmaty's, it lists moves only where it must.
pub(super) fn append_san(text: &mut String, position: &Chess, played: Move, after: &Chess) {
    let has_rival = || {
        let reaching = attacks::attacks(played.to(), played.role().of(position.turn()), position.board().occupied());
        played.role() != Role::Pawn && (reaching & position.our(played.role())).more_than_one()
    };
    let san = if has_rival() { San::from_move(position, played) } else { San::disambiguate(played, &MoveList::new()) };
    san.append_to_string(text);
    text.extend(after.is_check().then(|| if after.is_checkmate() { '#' } else { '+' }));
}

/// A legal move in UCI notation. In Chess960, castling is the king moving onto its rook.
///
/// ```
/// # use degroot::{games::*, shakmaty::Chess};
/// assert_eq!(uci(&Chess::new(), parse_move("Nf3", &Chess::new())?), "g1f3");
/// # Ok::<(), degroot::Error>(())
/// ```
pub fn uci(position: &Chess, played: Move) -> String {
    let mut text = String::with_capacity(5);
    played.to_uci(position.castles().mode()).append_to_string(&mut text);
    text
}

/// Legal moves from a position on, in SAN and with their numbers: `12...Nd5 13.Bg5 h6`.
pub fn numbered(position: &Chess, plies: impl IntoIterator<Item = Ply>) -> String {
    let (mut position, mut words) = (position.clone(), Vec::new());
    for ply in plies {
        let is_numbered = words.is_empty() || position.turn().is_white();
        let number = is_numbered.then(|| format!("{}{}", position.fullmoves(), position.turn().fold_wb(".", "...")));
        words.push(number.unwrap_or_default() + &ply.map_or_else(|| "--".into(), |mv| san(&position, mv)));
        super::play(&mut position, ply);
    }
    words.join(" ")
}

/// A move as answers name it.
#[derive(Clone, Debug, serde::Serialize, schemars::JsonSchema)]
pub(crate) struct MoveNames {
    pub uci: String,
    pub san: String,
}

impl MoveNames {
    pub fn new(position: &Chess, ply: impl Into<Ply>) -> Self {
        let (uci, san) = ply.into().map_or(("0000".into(), "--".into()), |mv| (uci(position, mv), san(position, mv)));
        Self { uci, san }
    }
}
