//! From cases to candidates: each case's move is generalised, and then fitted to the position at hand.

use shakmaty::{Bitboard, Board, Chess, Color, Move, Position, Role, Square};

use super::{
    Cases,
    retrieval::{Case, tune},
};
use crate::{
    Error, Result,
    advisor::{Advisor, Candidate, Explanation, MAX_REASONS, Question, Reason},
    games::numbered,
    perception::{Placed, Planes, Salient, Scene, View, wins_at_least},
};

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

    fn generalise(&self, step: Move) -> Idea {
        let (from, holds) =
            (Placed::departure(step).square(), |pawns| wins_at_least(&self.scene.board, Color::White, step, pawns));
        Idea {
            role: step.role(),
            from,
            arrival: Placed::arrival(step),
            victim: step.capture(),
            chunk: Salient::at(self.planes, from).0,
            exchange: i8::from(holds(0)) + i8::from(holds(1)) - 1,
            flees: self.scene.threatened.contains(from),
        }
    }
}

impl Idea {
    /// How well a legal move at hand carries out this idea. With 0, it does not map.
    fn fit(&self, here: &Self, f: &[f32; 10]) -> f32 {
        let lands_alike = self.arrival == here.arrival && self.role == here.role;
        let route = match () {
            _ if self.victim.is_some() != here.victim.is_some() || here.exchange < self.exchange.min(0) => return 0.0,
            _ if lands_alike && self.from == here.from => 1.0,
            _ if lands_alike => f[0],
            _ if self.victim.is_some() && self.arrival.square() == here.arrival.square() => f[1],
            _ if self.exchange > 0 && here.exchange > 0 && self.victim == here.victim => f[2],
            _ if self.flees && here.flees && self.role == here.role && here.victim.is_none() => f[3],
            _ => return 0.0,
        };
        let by = |holds: bool, factor: f32| if holds { factor } else { 1.0 };
        route
            * by(self.chunk == here.chunk, f[4])
            * by(self.flees && !here.flees, f[5])
            * by(here.flees, f[6])
            * by(here.exchange > 0, f[7])
            * by(here.exchange < self.exchange, f[8])
            * by(here.exchange < 0, f[9])
    }
}

/// A case's say for one legal move.
pub(super) struct Vote {
    case: Case,
    /// How many plies after the case's position its move came.
    later: usize,
    /// Which of the legal moves it is for.
    pub index: usize,
    pub weight: f32,
}

impl Cases {
    /// Each of these cases' votes for the legal `moves`.
    pub(super) fn votes(&self, position: &Chess, moves: &[Move], cases: &[Case]) -> Result<Vec<Vote>> {
        let view = View(position.turn());
        let here = Setting::new(view.board(position.board()));
        let (options, mut votes) =
            (Vec::from_iter(moves.iter().map(|&step| here.generalise(view.step(step)))), Vec::new());
        let f = [
            tune("f0", 0.4),
            tune("f1", 0.3),
            tune("f2", 0.3),
            tune("f3", 0.1),
            tune("f4", 2.0),
            tune("f5", 0.4),
            tune("f6", 4.0),
            tune("f7", 6.0),
            tune("f8", 0.4),
            tune("f9", 0.3),
        ];
        let (beta, decay) = (tune("beta", 15.0), tune("later", 0.3));
        for &case in cases {
            let score = self.shelf.score(case.game, self.shelf.card(case.game)?)?;
            let (view, mut squares) = (View(score.mover(case.ply)), score.start.after(&score.codes[..case.ply]));
            let mut weight = (beta * (case.similarity - cases[0].similarity)).exp();
            for (turn, codes) in score.codes[case.ply..].chunks(2).take(tune("turns", 3.0) as usize).enumerate() {
                let Some(step) = squares.decode(codes[0]) else { break };
                let idea = Setting::new(view.board(&squares.board())).generalise(view.step(step));
                let fits = options.iter().map(|option| idea.fit(option, &f)).enumerate().filter(|&(_, fit)| fit > 0.0);
                votes.extend(fits.map(|(index, fit)| Vote { case, later: 2 * turn, index, weight: weight * fit }));
                (squares, weight) = (squares.after(codes), weight * decay);
            }
        }
        Ok(votes)
    }

    /// The votes of the nearest cases. Damage is kept for [`Advisor::check`], and leaves no votes.
    fn poll(&self, position: &Chess, moves: &[Move]) -> Vec<Vote> {
        let votes = self
            .nearest(position, tune("voters", 200.0) as usize)
            .and_then(|cases| self.votes(position, moves, &cases));
        self.noting_damage(votes)
    }

    fn noting_damage<T: Default>(&self, result: Result<T>) -> T {
        result.map_err(|error| self.fault.set(error.to_string())).unwrap_or_default()
    }

    fn reason(&self, vote: &Vote, step: Move, weight: f64) -> Result<Reason> {
        let (game, ply) = (self.shelf.game(vote.case.game)?, vote.case.ply + vote.later);
        let played = numbered(&game.first(ply).end(), [game.moves[ply]]);
        let (likeness, when) = (100.0 * vote.case.similarity, if vote.later == 0 { "in" } else { "soon after" });
        let text =
            format!("{played} came {when} a position {likeness:.0}% alike: {}, {}", game.title(), game.outcome());
        Ok(Reason { squares: step.from().into_iter().chain([step.to()]).collect::<Bitboard>(), text, weight })
    }
}

/// Ranks moves by their votes. A score is a move's share of them, in percent.
pub(super) fn tally(moves: &[Move], votes: &[Vote], candidates: &mut Vec<Candidate>) {
    candidates.clear();
    candidates.extend(moves.iter().map(|&step| Candidate { step, score: 0.0, probability: 0.0, chunks: 0 }));
    let total = total(votes);
    for vote in votes {
        candidates[vote.index].score += 100.0 * f64::from(vote.weight) / total;
        candidates[vote.index].chunks += 1;
    }
    let doubt = if votes.is_empty() { 1.0 } else { tune("doubt", 0.08) as f64 };
    candidates
        .iter_mut()
        .for_each(|found| found.probability = (1.0 - doubt) * found.score / 100.0 + doubt / moves.len() as f64);
}

fn total(votes: &[Vote]) -> f64 {
    votes.iter().map(|vote| f64::from(vote.weight)).sum()
}

impl Advisor for Cases {
    fn rank(&self, question: Question<'_>, candidates: &mut Vec<Candidate>) {
        let moves = question.position.legal_moves();
        tally(&moves, &self.poll(question.position, &moves), candidates);
    }

    fn explain(&self, question: Question<'_>, moves: &[Move]) -> Vec<Explanation> {
        let legal = question.position.legal_moves();
        let mut votes = self.poll(question.position, &legal);
        let share = 100.0 / total(&votes);
        votes.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        let explain = |&step: &Move| {
            let own = votes.iter().filter(|vote| legal[vote.index] == step);
            let reasons =
                own.clone().take(MAX_REASONS).map(|vote| self.reason(vote, step, share * f64::from(vote.weight)));
            Explanation::of(own.map(|vote| share * f64::from(vote.weight)).sum(), self.noting_damage(reasons.collect()))
        };
        moves.iter().map(explain).collect()
    }

    fn check(&self) -> Result<()> {
        self.fault.get().map_or(Ok(()), |fault| Err(Error::invalid(fault)))
    }
}

impl Vote {
    /// A case's full say, which falls with its distance behind the nearest.
    pub fn new(case: Case, nearest: &Case, index: usize) -> Self {
        Self { case, later: 0, index, weight: (tune("beta", 15.0) * (case.similarity - nearest.similarity)).exp() }
    }
}
