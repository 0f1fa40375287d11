use std::{
    fs,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::Duration,
};

use degroot::{
    Progress,
    advisor::{Advisor, MAX_REASONS, Question},
    games::{self, Player, Reader, Source},
    lab::{Score, Selection},
    memory::intuition::{Intuition, Options},
    shakmaty::{Chess, Position},
    store::KnowledgeFile,
};
use proptest::prelude::*;

use crate::{SAMPLE_GAMES, mirrored, random_game, sample_pgn, seeded};

fn source(text: String) -> [Source; 1] {
    [Source::Memory { name: "test", bytes: text.into_bytes().leak() }]
}

/// The likeliest move, its probability and its reasons.
fn best(position: &str) -> (String, f64, Vec<String>) {
    let game = games::parse_position(position).unwrap();
    let (model, position) = (Intuition::built_in(), game.end());
    let question = Question::new(&position).after(&game.moves);
    let best = model.ranked(question).unwrap()[0];
    let reasons = model.explain(question, &[best.step]).unwrap().remove(0).reasons;
    (games::san(&position, best.step), best.probability, reasons.into_iter().map(|reason| reason.text).collect())
}

#[test]
fn plain_moves_are_found_for_plain_reasons() {
    for (position, expected, reason) in [
        ("e4 e5 Nf3 Ba3", "Nxa3 bxa3", "takes the undefended bishop on a3"),
        ("e4 d5 exd5 Qxd5 Nc3 Nf6", "Nxd5", "queen"),
        ("e4 Nf6 e5", "Nd5", "moves the attacked knight to safety"),
        ("6k1/5ppp/8/8/8/8/5PPP/R5K1 w - -", "Ra8#", "is checkmate"),
        ("8/2P3k1/8/8/8/8/5K2/8 w - -", "c8=Q", "promotes to a queen"),
    ] {
        let (san, probability, reasons) = best(position);
        assert!(
            expected.split(' ').any(|expected| expected == san) && probability > 0.45,
            "{position}: {san} {probability}"
        );
        assert!(reasons.iter().any(|text| text.contains(reason)), "{position}: {reasons:?}");
    }
}

/// The built-in model never saw these games. A change in what a chunk means shows here, and would harm older files too.
#[test]
fn the_built_in_model_is_small_and_predicts_champions() {
    assert!(Intuition::built_in_file().size() <= 6_000_000);
    let score = |bare| {
        let selection = Selection { first_ply: 20, bare, ..Selection::default() };
        Score::of_games(&SAMPLE_GAMES[..200], &selection, Intuition::built_in(), None).unwrap().accuracy
    };
    let (told, bare) = (score(false), score(true));
    assert!(
        told.top[0].value > 46.0 && bare.top[0].value > 43.0 && told.log_loss.value < bare.log_loss.value,
        "{told:?} {bare:?}"
    );
}

#[test]
fn the_rating_changes_the_choice() {
    let game = games::parse_position("e4 e5 Nf3 Nc6").unwrap();
    let position = game.end();
    let spanish = |rating| {
        let ranked =
            Intuition::built_in().ranked(Question::new(&position).after(&game.moves).rated(Some(rating))).unwrap();
        ranked.iter().find(|candidate| games::san(&position, candidate.step) == "Bb5").unwrap().probability
    };
    assert!(spanish(2600) > spanish(1200) + 0.15);
    assert_eq!((spanish(0), spanish(2800)), (spanish(400), spanish(4000)));
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_position_gets_probabilities_that_follow_from_the_scores(seed: u64, plies in 0..250_usize, rating: Option<u16>) {
        let game = random_game(Chess::new(), seed, plies);
        let (model, position) = (Intuition::built_in(), game.end());
        let question = Question::new(&position).after(&game.moves).rated(rating);
        let ranked = model.ranked(question).unwrap();
        prop_assert_eq!(ranked.len(), position.legal_moves().len());
        prop_assert!(ranked.is_empty() || (ranked.iter().map(|candidate| candidate.probability).sum::<f64>() - 1.0).abs() < 1e-6);
        let moves: Vec<_> = ranked.iter().map(|candidate| candidate.step).collect();
        for (candidate, explanation) in ranked.iter().zip(model.explain(question, &moves).unwrap()) {
            prop_assert!(candidate.probability > 0.0 && explanation.reasons.len() <= MAX_REASONS);
            prop_assert!(((candidate.probability / ranked[0].probability).ln() - (candidate.score - ranked[0].score)).abs() < 1e-3);
            prop_assert!(explanation.reasons.iter().all(|reason| reason.squares.any()), "{:?}", explanation);
        }
    }
}

#[test]
fn blacks_reasons_name_blacks_squares() {
    let white = games::parse_fen("4k3/8/8/3b4/8/2N5/8/4K3 w - -").unwrap();
    let (model, black) = (Intuition::built_in(), mirrored(&white));
    let [ours, theirs] = [&white, &black].map(|position| {
        let step = model.ranked(Question::new(position)).unwrap()[0].step;
        model.explain(Question::new(position), &[step]).unwrap().remove(0).reasons.remove(0)
    });
    assert_eq!((ours.text.replace("d5", "d4"), ours.squares.flip_vertical()), (theirs.text, theirs.squares));
}

#[test]
fn the_most_crowded_positions_are_ranked() {
    for fen in ["R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - -", "rk5r/pppppppp/8/8/8/8/PPPPPPPP/RK5R w HAha -"] {
        let position = games::parse_fen(fen).unwrap();
        let legal = position.legal_moves();
        assert_eq!(Intuition::built_in().explain(Question::new(&position), &legal).unwrap().len(), legal.len());
    }
}

#[test]
fn a_model_is_learned_from_scratch_and_answers_the_same_once_saved() {
    let set_up = "[FEN \"4k3/8/8/8/8/8/8/R3K3 w - - 0 1\"]\n1. Ra8+ *\n\n[Variant \"Chess960\"]\n1. e4 *\n\n";
    let (model, _) =
        Intuition::learn(&Reader::new(&source(sample_pgn(0..300) + set_up), &()), None, &Options::default()).unwrap();
    let details = model.details();
    assert!(
        details.validation.top1 > 25.0 && details.intake.set_up == 2 && details.intake.unrated > 200,
        "{details:?}"
    );
    let folder = tempfile::tempdir().unwrap();
    model.save(folder.path().join("model")).unwrap();
    let again = Intuition::load(&KnowledgeFile::open(folder.path().join("model")).unwrap()).unwrap();
    let position = SAMPLE_GAMES[400].end();
    for (before, after) in
        model.ranked(Question::new(&position)).unwrap().iter().zip(again.ranked(Question::new(&position)).unwrap())
    {
        assert!(before.step == after.step && (before.score - after.score).abs() < 1e-4);
    }
}

#[test]
fn too_few_games_and_divergence_are_refused() {
    let learn = |games, options| {
        Intuition::learn(&Reader::new(&source(sample_pgn(0..games)), &()), Some(Intuition::built_in()), &options)
    };
    assert!(learn(9, Options::default()).err().unwrap().to_string().contains("at least 10"));
    assert!(
        learn(40, Options { learning_rate: Some(1000.0), ..Options::default() })
            .err()
            .unwrap()
            .to_string()
            .contains("diverged")
    );
}

#[test]
fn a_players_rare_opening_is_known_from_a_dozen_games_and_given_as_a_reason() {
    let game = |round| {
        format!(
            "[White \"Bird, Henry\"]\n[Round \"{round}\"]\n1. {} d5 2. Nf3 *\n\n",
            if round < 9 { "f4" } else { "e4" }
        )
    };
    let text = String::from_iter((0..12).map(game));
    let (player, games, _) = Player::find("Bird", &Reader::new(&source(text), &())).unwrap();
    let learned = Intuition::learn_player(&player, &games, Some(Intuition::built_in()), &Options::default(), &());
    let (folder, start) = (tempfile::tempdir().unwrap(), Chess::new());
    learned.unwrap().save(folder.path().join("bird")).unwrap();
    let model = Intuition::load(&KnowledgeFile::open(folder.path().join("bird")).unwrap()).unwrap();
    let ranked = model.ranked(Question::new(&start)).unwrap();
    assert!(games::san(&start, ranked[0].step) == "f4" && (0.5..0.75).contains(&ranked[0].probability));
    assert!((ranked.iter().map(|candidate| candidate.probability).sum::<f64>() - 1.0).abs() < 1e-5);
    let explanation = model.explain(Question::new(&start), &[ranked[0].step]).unwrap().remove(0);
    let total = explanation.remainder + explanation.reasons.iter().map(|reason| reason.weight).sum::<f64>();
    assert!(explanation.reasons[0].text.contains("9 of 12 games") && (total - ranked[0].score).abs() < 1e-6);
}

#[test]
fn a_player_who_has_changed_their_opening_is_expected_to_keep_the_new_one() {
    let game = |day: u32| {
        let (date, first) =
            (format!("2025.{:02}.{:02}", 1 + day / 28, 1 + day % 28), if day < 50 { "f4" } else { "b3" });
        format!("[White \"Bird, Henry\"]\n[Black \"Other {day}\"]\n[Date \"{date}\"]\n1. {first} d5 *\n\n")
    };
    // The order in the file says nothing.
    let text: String = (0..80).map(|place| game(place * 37 % 80)).collect();
    let (player, games, _) = Player::find("henry bird", &Reader::new(&source(text), &())).unwrap();
    let learned = Intuition::learn_player(&player, &games, Some(Intuition::built_in()), &Options::default(), &());
    let (folder, start) = (tempfile::tempdir().unwrap(), Chess::new());
    learned.unwrap().save(folder.path().join("bird")).unwrap();
    let model = Intuition::load(&KnowledgeFile::open(folder.path().join("bird")).unwrap()).unwrap();
    let moves = Vec::from_iter(model.ranked(Question::new(&start)).unwrap()[..2].iter().map(|own| own.step));
    assert_eq!([0, 1].map(|place| games::san(&start, moves[place])), ["b3", "f4"]);
    let explained = model.explain(Question::new(&start), &moves).unwrap();
    assert_eq!(explained[0].reasons[0].text, "the player chose this in 30 of 80 games, and more often of late");
    assert_eq!(explained[1].reasons[0].text, "the player chose this in 50 of 80 games, but less often of late");
}

#[test]
fn a_players_opening_is_learned_and_named_as_a_habit() {
    let game = |number| format!("[White \"Bird, Henry\"]\n[Black \"Other {number}\"]\n1. f4 d5 2. Nf3 *\n\n");
    let text = (0..200).map(game).collect::<String>() + &sample_pgn(0..20);
    let (player, games, _) = Player::find("henry bird", &Reader::new(&source(text), &())).unwrap();
    // These games are so short that it takes many passes to make as many steps as real ones would.
    let options = Options { epochs: Some(100.0), ..Options::default() };
    let model = Intuition::learn_player(&player, &games, Some(Intuition::built_in()), &options, &()).unwrap();
    assert_eq!(games::san(&Chess::new(), model.ranked(Question::new(&Chess::new())).unwrap()[0].step), "f4");
    assert!(model.details().habits.iter().any(|habit| habit.text.contains("f4") && habit.player > habit.others));
}

/// Stops a run once it has been shown some positions, as a power cut would.
struct Interruption(AtomicU64);

impl Progress for Interruption {
    fn start(&self, stage: &str, total: Option<u64>) {
        self.0.store(if stage == "Learning" { total.unwrap() * 3 / 4 } else { u64::MAX }, Relaxed);
    }

    fn advance(&self, steps: u64) {
        assert!(self.0.fetch_sub(steps, Relaxed) > steps, "interrupted on purpose");
    }
}

#[test]
fn a_resumed_run_ends_as_an_unbroken_one() {
    let (folder, games) = (tempfile::tempdir().unwrap(), source(sample_pgn(0..60)));
    let checkpoint = folder.path().join("checkpoint");
    let options = Options { checkpoint: Some((checkpoint.clone(), Duration::ZERO)), ..Options::default() };
    let learn = |games: &[Source], progress: &dyn Progress, options: &Options| {
        Intuition::learn(&Reader::new(games, progress), None, options)?.0.save(folder.path().join("model"))?;
        Ok::<_, degroot::Error>(fs::read(folder.path().join("model"))?)
    };
    let unbroken = learn(&games, &(), &Options::default()).unwrap();
    assert!(std::panic::catch_unwind(|| learn(&games, &Interruption(AtomicU64::new(0)), &options)).is_err());
    let resume = Options { resume: true, ..options.clone() };
    assert!(learn(&source(sample_pgn(1..61)), &(), &resume).unwrap_err().to_string().contains("other games"));
    assert!(learn(&games, &(), &resume).unwrap() == unbroken);
}
