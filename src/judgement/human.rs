//! Choosing a move as a person of some rating would.

use web_time::{Duration, Instant};

use shakmaty::{Chess, Position, Role};

use super::{
    Blend, Calculation,
    pace::{Pace, pause},
};
use crate::{
    Result,
    advisor::{Advisor, Budget, Candidate, Question},
    games::{Conditions, Game, Scale, fen},
    search::{Engine, Guidance, Limits, Line, Searcher, Value},
};

/// What finishing a won ending may take, at any rating.
const TECHNIQUE_NODES: u64 = 60_000;
/// The table is cleared for every move, so it is small.
const MEGABYTES: usize = 2;

/// A simulated player. It draws each move by the chance that a person of its rating would play it.
#[derive(Default)]
pub struct Human {
    /// On `scale`. Without one, the advisor's usual rating is taken.
    pub rating: Option<u16>,
    /// The scale of its rating, and with it the kind of play that it imitates.
    pub scale: Scale,
    /// With one, the same position after the same moves, on the same clocks, always gets the same answer.
    pub seed: Option<u64>,
    /// Whether it pauses as a person would.
    pub takes_time: bool,
    pace: Pace,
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
        let mut conditions = match limits.clock {
            Some(clock) => self.pace.conditions(self.scale, clock, &position),
            None => Conditions::new(self.scale, None),
        };
        // The model would take an instant move for a careless one.
        conditions.spent[0] = conditions.spent[0].filter(|_| self.takes_time);
        let rating = self.rating.map(|rating| conditions.scale.to_fide(rating));
        let question = Question::new(&position).after(&game.moves).rated(rating).under(conditions).or_usual(advisor);
        let rating = question.rating.unwrap_or_default();
        engine.knows_endings = knows_ending(&position, rating);
        let mut intuition = advisor.ranking(question)?;
        intuition.candidates.retain(|candidate| limits.moves.is_empty() || limits.moves.contains(&candidate.step));
        let usual = limits.clock.map(|clock| clock.shares(position.turn())[0]).into_iter().chain(limits.time).min();
        let within = |nodes: u64| Limits {
            nodes: Some(nodes.min(limits.nodes.unwrap_or(nodes))),
            time: usual.map(|usual| usual.saturating_sub(began.elapsed())),
            clock: None,
            lines: 1,
            ..limits.clone()
        };

        let calculation =
            Calculation::run(engine, advisor, game, intuition.candidates.clone(), &within(nodes(rating)))?;
        if calculation.intuition.is_empty() || is_won_ending(&position, calculation.best.value, engine.knows_endings) {
            let mut lines = vec![engine.search(game, &within(TECHNIQUE_NODES), &mut |_| ())?];
            lines.extend(other_lines(&calculation, &calculation.intuition, &lines[0], limits.lines));
            return Ok(lines);
        }
        let ranked = Blend::built_in(false).rank(&calculation, question, &intuition).candidates;
        let history = u64::from(crc32fast::hash((fen(&game.start) + &game.uci()).as_bytes()));
        let mut random =
            self.seed.map_or_else(fastrand::Rng::new, |seed| fastrand::Rng::with_seed(seed << 32 ^ history));
        let index = draw(&ranked, &mut random);
        if self.takes_time {
            let pause = pause(question, &intuition, limits, random.f64());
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

/// How many positions it looks at. A master avoids errors that the usual search cannot see.
fn nodes(rating: u16) -> u64 {
    let usual = Limits::from(Budget::AUTO).nodes.unwrap_or_default();
    (usual as f64 * ((f64::from(rating.clamp(2000, 2800)) - 2000.0) / 300.0).exp2()) as u64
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

fn draw(ranked: &[Candidate], random: &mut fastrand::Rng) -> usize {
    let mut lot = random.f64() * ranked.iter().map(|candidate| candidate.probability).sum::<f64>();
    let is_reached = |candidate: &Candidate| {
        lot -= candidate.probability;
        lot < 0.0
    };
    ranked.iter().position(is_reached).unwrap_or(0)
}
