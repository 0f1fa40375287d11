use degroot::{
    advisor::{Advisor, MAX_REASONS, Question},
    games::{self, Game},
    judgement::{Bot, Budget, Thinker},
    lab::{
        Score, Selection,
        matches::{Ending, Match, Program, Rules, Standing, sample_openings},
    },
    memory::intuition::Intuition,
    search::{Limits, Searcher},
    shakmaty::{Chess, Position},
};
use proptest::prelude::*;

use crate::{SAMPLE_GAMES, random_game, seeded};

fn thinker(nodes: u64) -> Thinker<'static> {
    Thinker::new(Intuition::built_in(), Budget::Nodes(nodes))
}

#[test]
fn calculation_is_put_into_words() {
    let thinker = thinker(40_000);
    for (position, step, words) in [
        ("e4 e5 Bc4 Nc6 Qh5", "Nf6", "allows mate in 1 by Qxf7#"),
        ("e4 e5 Nf3 Nc6 Bc4", "Qg5", "after Nxg5"),
        ("e4 e5 Nf3 Nc6", "Ba6", "is much worse than"),
        ("r1b2k1r/ppp1bppp/8/1B1Q4/5q2/2P5/PPP2PPP/R3R1K1 w - -", "Qd8+", "forces mate in 2"),
        ("r1b2k1r/ppp1bppp/8/1B1Q4/5q2/2P5/PPP2PPP/R3R1K1 w - -", "g3", "misses mate in 2 by Qd8+"),
        ("7k/8/6K1/8/8/8/8/5Q2 w - -", "Qf7", "is stalemate"),
    ] {
        let game = games::parse_position(position).unwrap();
        let position = game.end();
        let question = Question::new(&position).after(&game.moves);
        let reasons =
            thinker.explain(question, &[games::parse_move(step, &position).unwrap()]).unwrap().remove(0).reasons;
        assert!(reasons.iter().any(|reason| reason.text.contains(words)), "{step}: {reasons:?}");
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn a_blends_probabilities_follow_from_its_scores(seed: u64, plies in 0..250_usize, rating: Option<u16>, nodes in 0..5000_u64) {
        let game = random_game(Chess::new(), seed, plies);
        let (thinker, position) = (thinker(nodes), game.end());
        let question = Question::new(&position).after(&game.moves).rated(rating);
        let ranked = thinker.ranked(question).unwrap();
        prop_assert_eq!(ranked.len(), position.legal_moves().len());
        prop_assert!(ranked.is_empty() || (ranked.iter().map(|candidate| candidate.probability).sum::<f64>() - 1.0).abs() < 1e-5);
        let moves: Vec<_> = ranked.iter().map(|candidate| candidate.step).collect();
        for (candidate, explanation) in ranked.iter().zip(thinker.explain(question, &moves).unwrap()) {
            prop_assert!(((candidate.probability / ranked[0].probability).ln() - (candidate.score - ranked[0].score)).abs() < 1e-3 && explanation.reasons.len() <= MAX_REASONS);
        }
    }
}

#[test]
fn calculation_predicts_champions_better_than_intuition_alone() {
    let selection = Selection { first_ply: 20, rating: Some(2700), ..Selection::default() };
    let score = Score::of_games(&SAMPLE_GAMES[..8], &selection, &thinker(8000), Some(Intuition::built_in())).unwrap();
    let [top1, _, log_loss] = score.against.unwrap().differences;
    assert!(top1.value > 0.0 && log_loss.interval[1] < 0.0, "{top1:?} {log_loss:?}");
}

fn human(rating: u16, seed: u32) -> Program {
    let options = [("UCI_LimitStrength", "true".into()), ("uci_elo", rating.to_string()), ("Seed", seed.to_string())];
    Program { path: None, options: options.map(|(name, value)| (name.into(), value)).into() }
}

#[test]
fn a_seed_repeats_a_game_and_without_one_games_vary() {
    let opening = |seed| {
        let (mut bot, mut game) = (Bot::default(), Game::default());
        human(1500, seed).options.iter().for_each(|(name, value)| bot.set_option(name, value).unwrap());
        for _ in 0..30 {
            let line = bot.search(&game, &Limits::default(), &mut |_| ()).unwrap();
            game.moves.extend(line.moves.first().copied().map(Some));
        }
        game.uci()
    };
    assert!(opening(7) == opening(7) && opening(7) != opening(8) && opening(0) != opening(0));
    assert!(["e2e4", "d2d4", "g1f3", "c2c4"].contains(&&opening(7)[..4]));
}

#[test]
fn a_weak_opponent_still_mates_with_a_rook() {
    let openings = [games::parse_position("8/8/8/3k4/8/8/8/R3K3 w - -").unwrap()];
    let rules = Rules { limits: Limits::nodes(60_000), adjudicate: false };
    let played = Match { entrants: [&human(1600, 1), &Program::default()], openings: &openings, games: 2, rules }
        .play(&())
        .unwrap();
    assert!(played.iter().all(|played| played.ending == Ending::Rule("checkmate")), "{}", played[0].game);
}

#[test]
fn a_match_pairs_its_openings_and_the_higher_rating_wins() {
    let (openings, rules) = (sample_openings().unwrap(), Rules { limits: Limits::nodes(6000), adjudicate: true });
    let played =
        Match { entrants: [&human(2400, 1), &human(1200, 1)], openings: &openings, games: 5, rules }.play(&()).unwrap();
    assert!(played.len() == 6 && Standing::of(&played).score > 70.0);
    for (pair, opening) in played.chunks(2).zip(&openings) {
        assert!(pair.iter().all(|played| played.game.moves.starts_with(&opening.moves)));
        assert_eq!(pair[0].game.tags.get("White"), pair[1].game.tags.get("Black"));
        assert_eq!(games::parse(pair[0].game.to_string()).unwrap()[0].moves, pair[0].game.moves);
    }
}
