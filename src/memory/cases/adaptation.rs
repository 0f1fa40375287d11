//! From cases to candidates: each case's move is generalised, and then fitted to the position at hand.

use shakmaty::{Bitboard, Board, Chess, Color, Move, Position, Role, Square};

use super::{Cases, retrieval::Case};
use crate::{
    Result,
    advisor::{Advisor, Candidate, Explanation, MAX_REASONS, Question, Ranking, Reason},
    games::numbered,
    perception::{Placed, Planes, Salient, Scene, View, see_at_least},
};

/// How many of the nearest cases vote.
pub(super) const VOTERS: usize = 200;
/// A case's say falls by a factor of e for each twelfth of similarity that it is behind the nearest.
const SHARPNESS: f32 = 12.0;
/// This much of the probability is spread over all legal moves.
const DOUBT: f64 = 0.1;

/// A board from the mover's side, with what generalising its moves needs.
struct Setting {
    scene: Scene,
    planes: Planes,
}

/// A move in terms that can hold in another position.
#[derive(Clone, Copy)]
struct Idea {
    role: Role,
    from: Square,
    arrival: Placed,
    victim: Option<Role>,
    /// The chunk of the piece that moves.
    chunk: Salient,
    /// Whether the exchange on its square loses material (-1), wins some (1), or neither.
    exchange: i8,
    /// Whether the piece was about to be won.
    flees: bool,
}

impl Setting {
    fn new(board: Board) -> Self {
        Self { planes: Planes::of(&board), scene: Scene::new(board) }
    }

    fn generalise(&self, mv: Move) -> Idea {
        let (from, holds) =
            (Placed::departure(mv).square(), |pawns| see_at_least(&self.scene.board, Color::White, mv, pawns));
        Idea {
            role: mv.role(),
            from,
            arrival: Placed::arrival(mv),
            victim: mv.capture(),
            chunk: Salient::at(self.planes, from).0,
            exchange: i8::from(holds(0)) + i8::from(holds(1)) - 1,
            flees: self.scene.threatened.contains(from),
        }
    }
}

impl Idea {
    /// How well a legal move at hand carries out this idea. With 0, it does not map.
    fn fit(&self, here: &Self) -> f32 {
        let lands_alike = self.arrival == here.arrival && self.role == here.role;
        let route = match () {
            _ if self.victim.is_some() != here.victim.is_some() || here.exchange < self.exchange.min(0) => return 0.0,
            _ if lands_alike && self.from == here.from => 1.0,
            _ if lands_alike => 0.3,
            _ if self.exchange > 0 && here.exchange > 0 && self.victim == here.victim => 0.7,
            _ if self.victim.is_some() && self.arrival.square() == here.arrival.square() => 0.3,
            _ if self.flees && here.flees && self.role == here.role && here.victim.is_none() => 0.1,
            _ => return 0.0,
        };
        // What is urgent here counts for more, and what has lost its point for less.
        let factors = [
            (self.chunk == here.chunk, 1.5),
            (here.flees, 8.0),
            (here.exchange > 0, 15.0),
            (self.flees && !here.flees, 0.4),
            (here.exchange < self.exchange, 0.4),
            (here.exchange < 0, 0.3),
        ];
        factors.into_iter().filter(|&(holds, _)| holds).fold(route, |fit, (_, factor)| fit * factor)
    }
}

/// A case's say for one legal move.
pub(super) struct Vote {
    case: Case,
    /// Which of the legal moves it is for.
    index: usize,
    weight: f32,
}

impl Vote {
    pub fn new(case: Case, nearest: &Case, index: usize, fit: f32) -> Self {
        Self { case, index, weight: fit * (SHARPNESS * (case.similarity - nearest.similarity)).exp() }
    }
}

impl Cases {
    /// A case's board and its move, from the mover's side.
    pub(super) fn played(&self, case: Case) -> Result<Option<(Board, Move)>> {
        let score = self.game_store.score(case.game, self.game_store.card(case.game)?)?;
        let (view, squares) = (View(score.mover(case.ply)), score.start.after(&score.codes[..case.ply]));
        Ok(squares.decode(score.codes[case.ply]).map(|mv| (view.board(&squares.board()), view.mv(mv))))
    }

    /// Each of these cases' votes for the legal `moves`.
    pub(super) fn votes(&self, position: &Chess, moves: &[Move], cases: &[Case]) -> Result<Vec<Vote>> {
        let (view, mut votes) = (View(position.turn()), Vec::new());
        let here = Setting::new(view.board(position.board()));
        let options = Vec::from_iter(moves.iter().map(|&mv| here.generalise(view.mv(mv))));
        for &case in cases {
            let Some((board, mv)) = self.played(case)? else { continue };
            let idea = Setting::new(board).generalise(mv);
            let fits = options.iter().map(|option| idea.fit(option)).enumerate().filter(|&(_, fit)| fit > 0.0);
            votes.extend(fits.map(|(index, fit)| Vote::new(case, &cases[0], index, fit)));
        }
        Ok(votes)
    }

    /// The votes of the nearest cases. Damage is kept for [`Advisor::check`], and leaves no votes.
    fn poll(&self, position: &Chess, moves: &[Move]) -> Result<Vec<Vote>> {
        self.votes(position, moves, &self.nearest(position, VOTERS)?)
    }

    fn reason(&self, Case { game, ply, similarity }: Case, mv: Move, weight: f64) -> Result<Reason> {
        let game = self.game_store.game(game)?;
        let played = numbered(&game.first(ply).end(), [game.moves[ply]]);
        let text =
            format!("{played} in a position {:.0}% alike: {}, {}", 100.0 * similarity, game.title(), game.outcome());
        Ok(Reason { squares: mv.from().into_iter().chain([mv.to()]).collect::<Bitboard>(), text, weight })
    }
}

/// Ranks moves by their votes. A score is a move's share of them, in percent.
pub(super) fn tally(moves: &[Move], votes: &[Vote], candidates: &mut Vec<Candidate>) {
    candidates.clear();
    candidates.extend(moves.iter().map(|&mv| Candidate { step: mv, score: 0.0, probability: 0.0, chunks: 0 }));
    let total = total(votes);
    for vote in votes {
        candidates[vote.index].score += 100.0 * f64::from(vote.weight) / total;
        candidates[vote.index].chunks += 1;
    }
    let doubt = if votes.is_empty() { 1.0 } else { DOUBT };
    candidates
        .iter_mut()
        .for_each(|found| found.probability = (1.0 - doubt) * found.score / 100.0 + doubt / moves.len() as f64);
}

fn total(votes: &[Vote]) -> f64 {
    votes.iter().map(|vote| f64::from(vote.weight)).sum()
}

impl Advisor for Cases {
    fn rank(&self, question: Question<'_>, ranking: &mut Ranking) -> Result<()> {
        let moves = question.position.legal_moves();
        tally(&moves, &self.poll(question.position, &moves)?, &mut ranking.candidates);
        Ok(())
    }

    fn explain(&self, question: Question<'_>, moves: &[Move]) -> Result<Vec<Explanation>> {
        let legal = question.position.legal_moves();
        let mut votes = self.poll(question.position, &legal)?;
        let share = 100.0 / total(&votes);
        votes.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        let explain = |&mv: &Move| {
            let own = votes.iter().filter(|vote| legal[vote.index] == mv);
            let reasons =
                own.clone().take(MAX_REASONS).map(|vote| self.reason(vote.case, mv, share * f64::from(vote.weight)));
            Ok(Explanation::of(own.map(|vote| share * f64::from(vote.weight)).sum(), reasons.collect::<Result<_>>()?))
        };
        moves.iter().map(explain).collect()
    }
}
