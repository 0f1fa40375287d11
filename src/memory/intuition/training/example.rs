//! The positions of a game that are learned from.

use arrayvec::ArrayVec;
use shakmaty::{Bitboard, Chess, Move, Position};

use crate::{
    advisor::Question,
    games::{Conditions, Outcome, Ply, Setting, Site, play},
    memory::intuition::chunks::RECENT_PLIES,
    perception::{Scene, value},
};

pub(super) const OPENING_PLIES: usize = 20;
/// A piece is a gift if taking it wins this many pawns, and is no recapture.
const GIFT: i32 = 5;
/// The least that a drill's capture wins, in pawns.
const DRILLED_GAIN: i32 = 3;
/// Below this rating, people really do overlook what can be taken.
const ALERT_RATING: u16 = 1600;

/// A position to learn from.
#[derive(Clone)]
pub(super) struct Example {
    pub position: Chess,
    pub recent: ArrayVec<Ply, RECENT_PLIES>,
    pub rating: u16,
    pub conditions: Conditions,
    pub played: Move,
    /// The seconds that the move took, and whether its mover won (0), drew or lost (2).
    pub seconds: Option<f32>,
    pub result: Option<usize>,
    pub in_opening: bool,
    /// How much its game counts, up to 1. That is less only for one player's earlier games.
    pub recency: f32,
}

impl Example {
    pub fn question(&self) -> Question<'_> {
        Question {
            position: &self.position,
            recent: &self.recent,
            rating: Some(self.rating),
            conditions: self.conditions,
        }
    }

    /// The turns of a game from ply `first` on, of each side whose rating is not 0.
    ///
    /// Score sheets get copied wrongly, and the wrong game then has pieces hanging that nobody takes. So a game over the board is cut
    /// short where a good player passes over the same gift twice running.
    pub fn of_game(plies: &[Ply], ratings: [u16; 2], first: usize, setting: &Setting, outcome: Outcome) -> Vec<Self> {
        let (mut examples, mut position, mut overlooked) =
            (Vec::with_capacity(plies.len()), Chess::new(), [(Bitboard::EMPTY, 0); 2]);
        for (index, &ply) in plies.iter().enumerate() {
            let (recent, rating) = (&plies[index.saturating_sub(RECENT_PLIES)..index], ratings[index % 2]);
            let before = position.clone();
            play(&mut position, ply);
            let Some(played) = ply.filter(|_| rating > 0 && index >= first) else { continue };
            let gifts = gifts(&before, recent);
            let is_idle = gifts.any()
                && rating >= ALERT_RATING
                && !played.is_capture()
                && !before.is_check()
                && !position.is_check();
            let passed_over =
                if is_idle && setting.shared.scale.site() == Site::Board { gifts } else { Bitboard::EMPTY };
            let (earlier, sound) = std::mem::replace(&mut overlooked[index % 2], (passed_over, examples.len()));
            if earlier.intersects(passed_over) {
                examples.truncate(sound);
                break;
            }
            let recent = recent.iter().copied().collect();
            let (mover, in_opening) = (before.turn(), index < OPENING_PLIES);
            let result = outcome.place_for(mover);
            let (conditions, seconds) = (setting.at(index, mover), setting.spent(index));
            examples.push(Self {
                position: before,
                recent,
                rating,
                conditions,
                played,
                seconds,
                result,
                in_opening,
                recency: 1.0,
            });
        }
        examples
    }

    /// A made-up example: a random move is played here, and if it plainly gives a piece away, the reply takes it.
    ///
    /// Where a good player leaves a queen to be taken, it is a trap about half the time. Games alone would therefore
    /// teach a distrust of gifts that is wrong wherever somebody has simply blundered.
    pub fn drill(&self, random: &mut fastrand::Rng) -> Option<Self> {
        let blunder =
            random.choice(self.position.legal_moves()).filter(|mv| !mv.is_capture() && self.rating >= ALERT_RATING)?;
        let mut position = self.position.clone();
        position.play_unchecked(blunder);
        let (scene, taker) = (Scene::new(position.board().clone()), position.turn());
        let gain = *scene.at_stake.get(!taker);
        let mut captures = position.capture_moves();
        captures.retain(|capture| gain >= DRILLED_GAIN && scene.loss(capture.to()) == gain && !capture.is_promotion());
        random.shuffle(&mut captures);
        let played = captures.into_iter().min_by_key(|capture| value(capture.role()))?;
        let after = crate::games::after(&position, played);
        let left_hanging = *Scene::new(after.board().clone()).at_stake.get(taker);
        let recent =
            self.recent.iter().copied().chain([Some(blunder)]).skip(usize::from(self.recent.is_full())).collect();
        (played.capture().map_or(0, value) - left_hanging >= DRILLED_GAIN).then_some(Self {
            position,
            recent,
            played,
            seconds: None,
            result: None,
            ..*self
        })
    }
}

fn gifts(position: &Chess, recent: &[Ply]) -> Bitboard {
    let scene = Scene::new(position.board().clone());
    let recapture =
        recent.last().copied().flatten().filter(|last| last.is_capture() || last.is_promotion()).map(Move::to);
    let threatened = (scene.threatened & position.them()).into_iter();
    threatened.filter(|&square| scene.loss(square) >= GIFT && Some(square) != recapture).collect()
}
