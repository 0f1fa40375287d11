//! Choosing a move as a person of some rating would.

use web_time::{Duration, Instant};

use shakmaty::{Chess, Position, Role};

use super::{
    Blend, Calculation,
    calculation::{Finding, expected_score},
};
use crate::{
    Result,
    advisor::{Advisor, Candidate, Question},
    games::{Game, fen},
    memory::intuition::DEFAULT_RATING,
    search::{Engine, Guidance, Limits, Line, Searcher, Value},
};

/// A move that has this many times less weight than the favourite is never played.
const RAREST: f64 = 100.0;
/// What finishing a won ending may take, at any rating.
const TECHNIQUE_NODES: u64 = 60_000;
/// The table is cleared for every move, so it is small.
const MEGABYTES: usize = 2;
/// The usual time for a move when there is no clock.
const UNHURRIED: Duration = Duration::from_secs(3);

/// People play the opening from memory, whatever the clock allows. The longest pause starts at this, and grows by a
/// factor with each move.
const FIRST_PAUSE: Duration = Duration::from_millis(1200);
const PAUSE_GROWTH: f64 = 1.4;

/// A simulated player.
#[derive(Default)]
pub struct Human {
    /// Without one, the advisor's usual rating is taken.
    pub rating: Option<u16>,
    /// With one, the same position after the same moves always gets the same answer.
    pub seed: Option<u64>,
    /// Whether it pauses as a person would.
    pub takes_time: bool,
    /// Its own, set up as the blend was learned. Options that make the best play stronger do not apply to a person.
    engine: Option<Engine<'static>>,
}

impl Human {
    /// Chooses a move at the end of `game`.
    ///
    /// # Errors
    ///
    /// If the advisor fails.
    pub fn play(&mut self, advisor: &dyn Advisor, game: &Game, limits: &Limits) -> Result<Line> {
        Ok(self.lines(advisor, game, limits)?.swap_remove(0))
    }

    /// The line of the move that is chosen, and then as many of the next likeliest as `limits` ask for.
    pub(super) fn lines(&mut self, advisor: &dyn Advisor, game: &Game, limits: &Limits) -> Result<Vec<Line>> {
        let (began, position) = (Instant::now(), game.end());
        let engine = self.engine.get_or_insert_with(|| Engine::sized(MEGABYTES, None, Guidance::NONE));
        let rating = self.rating.or(advisor.usual_rating()).unwrap_or(DEFAULT_RATING);
        engine.knows_endings = knows_ending(&position, rating);
        let mut intuition =
            advisor.ranked(Question { position: &position, recent: &game.moves, rating: Some(rating) })?;
        intuition.retain(|candidate| limits.moves.is_empty() || limits.moves.contains(&candidate.step));
        let usual = limits.clock.map(|clock| clock.shares(position.turn())[0]).into_iter().chain(limits.time).min();
        let within = |nodes: u64| Limits {
            nodes: Some(nodes.min(limits.nodes.unwrap_or(nodes))),
            time: usual.map(|usual| usual.saturating_sub(began.elapsed())),
            clock: None,
            lines: 1,
            ..limits.clone()
        };

        let calculation = Calculation::run(engine, advisor, game, intuition, &within(nodes(rating)))?;
        if calculation.intuition.is_empty() || is_won_ending(&position, calculation.best.value, engine.knows_endings) {
            let mut lines = vec![engine.search(game, &within(TECHNIQUE_NODES), &mut |_| ())?];
            lines.extend(other_lines(&calculation, &calculation.intuition, &lines[0], limits.lines));
            return Ok(lines);
        }
        let ranked = Blend::built_in(false).rank(&calculation, &position, rating);
        let history = u64::from(crc32fast::hash((fen(&game.start) + &game.uci()).as_bytes()));
        let mut random =
            self.seed.map_or_else(fastrand::Rng::new, |seed| fastrand::Rng::with_seed(seed << 32 ^ history));
        let index = draw(&leanings(&calculation, &ranked, rating), &mut random);
        if self.takes_time {
            let pause = usual.unwrap_or(UNHURRIED).mul_f64(hesitation(&ranked) * (0.6 + 0.8 * random.f64()));
            let pause =
                pause.min(FIRST_PAUSE.mul_f64(PAUSE_GROWTH.powi(position.fullmoves().get().min(30) as i32 - 1)));
            let pause = pause.min(limits.longest(position.turn()).unwrap_or(pause).mul_f64(0.9));
            while began.elapsed() < pause && !limits.signals.is_stopped() {
                std::thread::sleep(pause.saturating_sub(began.elapsed()).min(Duration::from_millis(2)));
            }
        }
        let mut lines = vec![line_of(&calculation, index)];
        lines[0].effort.time = began.elapsed();
        lines.extend(other_lines(&calculation, &ranked, &lines[0], limits.lines));
        Ok(lines)
    }
}

fn line_of(calculation: &Calculation, index: usize) -> Line {
    let found = &calculation.findings[index];
    Line {
        moves: if found.line.is_empty() { vec![calculation.intuition[index].step] } else { found.line.clone() },
        value: found.at(u32::MAX).unwrap_or(calculation.best.value),
        depth: found.depth(),
        place: 0,
        effort: calculation.effort,
    }
}

/// The lines of the likeliest moves other than the one `chosen`, which make `wanted` with it.
fn other_lines(calculation: &Calculation, ranked: &[Candidate], chosen: &Line, wanted: usize) -> Vec<Line> {
    let mut others =
        Vec::from_iter((0..ranked.len()).filter(|&index| chosen.moves.first() != Some(&ranked[index].step)));
    others.sort_by(|&a, &b| ranked[b].probability.total_cmp(&ranked[a].probability));
    let line = |(place, index)| Line { place, effort: chosen.effort, ..line_of(calculation, index) };
    (1..wanted).zip(others).map(line).collect()
}

/// How many positions a player looks at: twice as many for every 300 points.
fn nodes(rating: u16) -> u64 {
    (2500.0 * ((f64::from(rating) - 1000.0) / 300.0).exp2()) as u64
}

/// Whether a player of this rating has learned the ending. From 2000 up that is pawn endings and a queen against less
/// than a rook, and from 2400 all that the tables have.
fn knows_ending(position: &Chess, rating: u16) -> bool {
    let (board, defenders) = (position.board(), position.them() & !position.board().kings());
    let is_elementary = board.occupied() == board.kings() | board.pawns()
        || position.our(Role::Queen).any() && !defenders.intersects(board.rooks_and_queens());
    rating >= 2400 || rating >= 2000 && is_elementary
}

/// Games end by resignation before these positions, so no model has learned how people finish them.
fn is_won_ending(position: &Chess, value: Value, is_known: bool) -> bool {
    let board = position.board();
    let defenders = position.them() & !board.kings() & !board.pawns();
    let is_by_the_book = board.occupied().count() <= 4 || board.occupied() == board.kings() | board.pawns();
    value.pawns() >= 4.0 && (defenders.is_empty() || position.halfmoves() >= 30)
        || is_known && is_by_the_book && value.pawns() >= 0.5
}

/// The logarithm of each move's weight in the draw.
///
/// The predicted probabilities hold the errors of every player of a rating, and the model's errors too, so they make
/// too weak a master. The higher the rating, the more they are sharpened, and the more a calculated loss deters.
fn leanings(calculation: &Calculation, ranked: &[Candidate], rating: u16) -> Vec<f64> {
    let skill = (f64::from(rating.clamp(1000, 2800)) - 1200.0) / 1200.0;
    let (temperature, caution) = (1.0 - 0.5 * skill, 12.0 * skill.max(0.0));
    let leaning = |(candidate, found): (&Candidate, &Finding)| {
        let value = found.at(calculation.depth).unwrap_or(calculation.best.value);
        candidate.probability.ln() / temperature + caution * expected_score(value)
    };
    ranked.iter().zip(&calculation.findings).map(leaning).collect()
}

fn draw(leanings: &[f64], random: &mut fastrand::Rng) -> usize {
    let least = leanings.iter().copied().fold(f64::MIN, f64::max) - RAREST.ln();
    let playable = leanings.iter().enumerate().filter(|&(_, &leaning)| leaning >= least);
    // The largest log-weight plus Gumbel noise is a draw in proportion to the weights.
    let lots = playable.map(|(index, leaning)| (index, leaning - (-random.f64().ln()).ln()));
    lots.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index)
}

/// The share of the usual time that a choice takes: little for an obvious move, and more the more moves appeal.
fn hesitation(ranked: &[Candidate]) -> f64 {
    let entropy: f64 = ranked.iter().map(|candidate| -candidate.probability * candidate.probability.ln()).sum();
    0.1 + 0.7 * entropy
}
