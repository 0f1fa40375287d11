//! Plans: the manoeuvres and pawn breaks that players went on to make from a chunk of pawns and kings.
//!
//! ```
//! use degroot::{games, memory::plans::Plans, shakmaty::Color};
//!
//! let position = games::parse_position("d4 Nf6 c4 g6 Nc3 Bg7 e4 d6 Nf3 O-O Be2 e5 O-O Nc6 d5 Ne7")?.end();
//! let plans = Plans::built_in().of(&position, Color::Black)?;
//! assert!(plans.iter().any(|plan| plan.text == "Break with f5, against e4" && plan.share > 0.5));
//! # Ok::<(), degroot::Error>(())
//! ```

mod mining;
mod route;

use std::{cmp::Reverse, path::Path, sync::OnceLock};

use arrayvec::ArrayVec;
use serde::Serialize;
use shakmaty::{Bitboard, Board, Chess, Color, File, Position, Role, Square};

use self::{mining::Record, route::Route};
use crate::{
    Result,
    error::ensure,
    games::{Game, Player, Reader, Summary},
    perception::purposes::force,
    store::{self, Header, KnowledgeFile, Method},
};

/// A plan is carried out within so many of a side's moves.
pub const HORIZON: usize = 10;
const SHOWN: usize = 3;
/// A word of the section `chunks` has its key above these bits, and in them the place of its first plan.
const PLACE_BITS: u32 = 20;

/// What a side usually goes on to do.
#[derive(Clone, Debug, PartialEq, Serialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Plan {
    /// The plan in words.
    pub text: String,
    /// The moves of its one piece or pawn, in UCI notation. Other moves come between them.
    pub moves: Vec<String>,
    /// How often it followed within ten moves, from 0 to 1.
    pub share: f64,
    /// How many games with this chunk, and the piece on its square, that figure rests on.
    pub games: u32,
    /// The squares that the piece stands on in turn.
    #[serde(skip)]
    pub squares: Vec<Square>,
}

/// A plan as it is stored.
#[derive(Clone)]
struct Entry {
    side: Color,
    route: Route,
    percent: u8,
    games: u32,
}

impl Entry {
    fn pack(&self) -> u64 {
        u64::from(self.games) << 37
            | u64::from(self.percent) << 30
            | u64::from(self.side.is_black()) << Route::BITS
            | u64::from(self.route.pack())
    }

    fn unpack(bits: u64) -> Option<Self> {
        let (side, percent) = (Color::from_black(bits >> Route::BITS & 1 == 1), (bits >> 30 & 127) as u8);
        Some(Self {
            side,
            route: Route::unpack(bits as u32 & ((1 << Route::BITS) - 1))?,
            percent,
            games: (bits >> 37) as u32,
        })
    }

    /// A break or a longer route tells a player more than a single move that is as frequent.
    fn worth(&self, is_break: bool) -> u32 {
        let tenths = if self.route.role == Role::King {
            7
        } else {
            10 + 8 * (self.route.squares.len() as u32 - 2) + 7 * u32::from(is_break)
        };
        u32::from(self.percent) * tenths
    }
}

/// The keys of a middlegame's chunks, the narrowest first: all pawns, those of the four middle files, and those of the
/// two. Each comes with the kings' wings, with whether there are queens, and with whether three knights or bishops
/// are still at home. Files depend on these very numbers.
fn chunks(board: &Board) -> Option<[u64; 3]> {
    let is_middlegame = board.pawns().count() >= 8 && Color::ALL.iter().all(|&side| force(board, side) >= 14);
    let wing = |side| board.king_of(side).map_or(0, |king| [0, 0, 0, 1, 1, 2, 2, 2][king.file().to_usize()]);
    let (centre, setting) = (
        Bitboard::from(File::D) | File::E,
        wing(Color::White) + 3 * wing(Color::Black) + 9 * u64::from(board.queens().any()),
    );
    let undeveloped = (board.knights() | board.bishops()) & Bitboard(0x6600_0000_0000_0066);
    let setting = setting + 18 * u64::from(undeveloped.count() >= 3);
    let mix = |hash: u64, word: u64| {
        (hash ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29).wrapping_mul(0xBF58_476D_1CE4_E5B9)
    };
    let key = |files: Bitboard| {
        let [white, black] = Color::ALL.map(|side| (board.by_piece(side.pawn()) & files).0);
        [files.0, white, black, setting].into_iter().fold(0, mix) >> PLACE_BITS
    };
    is_middlegame.then(|| [Bitboard::FULL, centre | File::C | File::F, centre].map(key))
}

#[derive(Serialize)]
struct Details<'a> {
    chunks: usize,
    plans: usize,
    player: &'a [String],
}

/// The plans of some games. They are read where they lie in their file.
#[derive(Clone)]
pub struct Plans(KnowledgeFile);

impl Plans {
    /// The masters' plans, which ship in the program.
    pub fn built_in() -> &'static Self {
        static PLANS: OnceLock<Plans> = OnceLock::new();
        let file = || KnowledgeFile::from_bytes("built-in plans", &include_bytes!("../../../assets/plans.degroot")[..]);
        PLANS.get_or_init(|| file().and_then(Self::load).expect("the built-in plans are tested"))
    }

    /// Takes an open knowledge file.
    ///
    /// # Errors
    ///
    /// If it is of another method.
    pub fn load(file: KnowledgeFile) -> Result<Self> {
        file.details::<serde::de::IgnoredAny>(Method::Plans).map(|_| Self(file))
    }

    /// Learns everybody's plans, or one player's, and writes them to `path`.
    ///
    /// # Errors
    ///
    /// If the games cannot be read or are too few, if the name fits nobody or several people, or if writing fails.
    pub fn learn(reader: &Reader<'_>, player: Option<&str>, path: &Path) -> Result<Summary> {
        let (mut records, found) = (Vec::new(), player.map(|name| Player::find(name, reader)).transpose()?);
        let summary = match &found {
            Some((player, games, summary)) => {
                records.extend(games.iter().filter_map(|game| Record::of(game, Some(player))));
                summary.clone()
            }
            None => reader.read(
                |run: &mut Vec<Record>, game: Game| run.extend(Record::of(&game, None)),
                |run| {
                    records.extend(run);
                    Ok(())
                },
            )?,
        };
        let (mined, mut chunks, mut plans) = (mining::mine(&records), Vec::new(), Vec::new());
        ensure!(
            !mined.is_empty(),
            "these games are too few for plans: five must share a pawn structure, and three of them a plan"
        );
        for (key, entries) in &mined {
            chunks.extend((key << PLACE_BITS | (plans.len() / 8) as u64).to_le_bytes());
            plans.extend(entries.iter().flat_map(|entry| entry.pack().to_le_bytes()));
        }
        let player = found.as_ref().map_or(&[][..], |(player, ..)| player.spellings());
        let header = Header::new(
            Method::Plans,
            records.len() as u64,
            &Details { chunks: mined.len(), plans: plans.len() / 8, player },
        );
        store::write(path, &header, &[("chunks".into(), chunks), ("plans".into(), plans)]).map(|()| summary)
    }

    fn entries(&self, key: u64) -> Result<Vec<Entry>> {
        let (chunks, plans) = (self.0.section("chunks")?.as_chunks().0, self.0.section("plans")?.as_chunks().0);
        let Ok(found) = chunks.binary_search_by_key(&key, |word| u64::from_le_bytes(*word) >> PLACE_BITS) else {
            return Ok(Vec::new());
        };
        let place = |chunk: usize| {
            chunks.get(chunk).map_or(plans.len(), |word| u64::from_le_bytes(*word) as usize % (1 << PLACE_BITS))
        };
        let words = plans.get(place(found)..place(found + 1));
        words
            .and_then(|words| words.iter().map(|word| Entry::unpack(u64::from_le_bytes(*word))).collect())
            .ok_or_else(|| self.0.damaged("a plan is malformed"))
    }

    /// At most three plans of one side, the most frequent first. An ending, or a structure that is not known, has none.
    ///
    /// # Errors
    ///
    /// If the file proves damaged.
    pub fn of(&self, position: &Chess, side: Color) -> Result<Vec<Plan>> {
        let mut chosen = ArrayVec::<Entry, SHOWN>::new();
        // A wider chunk speaks only where a narrower one has too little to say.
        for key in chunks(position.board()).into_iter().flatten() {
            let mut entries = self.entries(key)?;
            entries.retain(|entry| entry.side == side && entry.route.is_open(position, side));
            entries.sort_by_key(|entry| Reverse(entry.worth(entry.route.levers(position, side).any())));
            // The most telling ones leave a place for the most frequent.
            let commonest = entries.iter().max_by_key(|entry| entry.percent).cloned();
            entries.splice(entries.len().min(SHOWN - 1)..entries.len().min(SHOWN - 1), commonest);
            for entry in entries {
                let clashes = |other: &Entry| {
                    other.route.start() == entry.route.start() || other.route.end() == entry.route.end()
                };
                if !chosen.is_full() && !chosen.iter().any(clashes) {
                    chosen.push(entry);
                }
            }
            if chosen.len() > 1 {
                break;
            }
        }
        chosen.sort_by_key(|entry| Reverse(entry.percent));
        let plan = |Entry { route, percent, games, .. }: Entry| Plan {
            text: route.words(position, side),
            moves: route.squares.windows(2).map(|step| format!("{}{}", step[0], step[1])).collect(),
            share: f64::from(percent) / 100.0,
            games,
            squares: route.squares.to_vec(),
        };
        Ok(chosen.into_iter().map(plan).collect())
    }
}
