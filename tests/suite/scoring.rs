use degroot::{
    advisor::{Advisor, Candidate, Explanation, Question},
    games,
    lab::{Score, Selection},
    shakmaty::{Move, Position},
};

/// Scores every move alike, but for pawn moves if it favours those.
struct Simple {
    favours_pawns: bool,
}

impl Advisor for Simple {
    fn rank(&self, question: Question<'_>, ranking: &mut degroot::advisor::Ranking) -> degroot::Result<()> {
        let legal = question.position.legal_moves();
        let score = |step: Move| f64::from(self.favours_pawns && step.is_zeroing());
        ranking.candidates = legal
            .iter()
            .map(|&step| Candidate { step, score: score(step), probability: 1.0 / legal.len() as f64, chunks: 1 })
            .collect();
        Ok(())
    }

    fn explain(&self, _: Question<'_>, moves: &[Move]) -> degroot::Result<Vec<Explanation>> {
        Ok(vec![Explanation::default(); moves.len()])
    }
}

#[test]
fn a_tie_never_counts_for_the_played_move() {
    let games = games::parse("1. e4 e5 *").unwrap();
    let accuracy =
        Score::of_games(&games, &Selection::default(), &Simple { favours_pawns: false }, None).unwrap().accuracy;
    assert_eq!((accuracy.positions, accuracy.top.map(|top| top.value), accuracy.success[0].value), (2, [0.0; 4], 0.0));
    for (estimate, chance) in
        [(accuracy.top[0], 5.0), (accuracy.top[3], 20.0), (accuracy.success[1], 50.0), (accuracy.log_loss, 20_f64.ln())]
    {
        assert!((estimate.chance - chance).abs() < 1e-6);
    }
}

#[test]
fn any_best_move_of_a_test_position_counts_and_methods_compare_in_pairs() {
    // Two pawn moves and three king moves.
    let games = games::parse("7k/8/8/8/8/8/4P3/K7 w - - bm e3 e4;\n7k/8/8/8/8/8/4P3/K7 w - - bm e4;").unwrap();
    let score = Score::of_games(
        &games,
        &Selection::default(),
        &Simple { favours_pawns: true },
        Some(&Simple { favours_pawns: false }),
    )
    .unwrap();
    assert_eq!(score.accuracy.top.map(|top| top.value), [50.0, 100.0, 100.0, 100.0]);
    assert!((score.accuracy.top[0].chance - 30.0).abs() < 1e-6 && (score.accuracy.top[1].chance - 55.0).abs() < 1e-6);
    assert_eq!(score.against.unwrap().differences.map(|difference| difference.value), [50.0, 50.0, 0.0]);
}
