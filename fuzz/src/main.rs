//! Feeds libFuzzer's inputs to the reader that `READER` names, and uses whatever is read. `fuzz/run` starts it.

#![no_main]

use std::sync::{Arc, LazyLock};

use degroot::{
    advisor::{Advisor, Question},
    answers::{Command, Context, Given, Model, Show, Suggestion},
    games::{self, Game, Reader, Source},
    judgement::{Blend, Budget, Thinker},
    memory::{
        cases::{Cases, Filter, Pattern},
        intuition::Intuition,
    },
    search::{
        Engine, Evaluation, Limits, Searcher,
        mate::{Problem, Solver},
    },
    store::KnowledgeFile,
};

static GAME: LazyLock<Game> = LazyLock::new(|| games::parse_position("e4 e5 Nf3 Nc6").unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    static READER: LazyLock<String> = LazyLock::new(|| std::env::var("READER").expect("READER names the reader"));
    match READER.as_str() {
        "pgn" => pgn(bytes),
        "epd" => epd(bytes),
        "pattern" => pattern(&String::from_utf8_lossy(bytes)),
        "knowledge" => knowledge(bytes),
        #[cfg(fuzzing)]
        "uci" => degroot::cli::fuzz_uci(bytes),
        other => panic!("there is no reader {other}"),
    }
});

/// Through a file's whole way: compression, encoding and blocks. What is read must write back as the same moves.
fn pgn(bytes: &[u8]) {
    let sources = [Source::from(std::env::temp_dir().join(format!("degroot-fuzz-{}", std::process::id())))];
    std::fs::write(sources[0].name(), bytes).unwrap();
    for game in Reader::new(&sources, &()).collect().unwrap_or_default().0 {
        let again = games::parse(game.to_string()).unwrap();
        assert!(again.len() == 1 && again[0].moves == game.moves, "{game}");
        game.for_each_turn(None, |turn| assert!(turn.seconds.is_none_or(|seconds| seconds >= 0.0)));
        let _ = (game.stipulation(), game.title(), ask("trees", Given::Games(vec![game.clone()]), &[], None));
    }
}

/// Any position that is accepted must be one that every method can look at.
fn epd(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let _ = (games::parse_board(&text), games::parse_batch_line(&text));
    for game in games::parse(bytes).unwrap_or_default().into_iter().take(1).chain(games::parse_problem(&text)) {
        let (position, _) = (game.end(), game.stipulation());
        let total: f64 =
            Intuition::built_in().ranked(Question::new(&position)).unwrap().iter().map(|one| one.probability).sum();
        assert!(total == 0.0 || (total - 1.0).abs() < 1e-4);
        thread_local!(static SOLVER: std::cell::RefCell<Solver> = Solver::new(1).unwrap().into());
        SOLVER
            .with_borrow_mut(|solver| solver.start(None, &Default::default()).solve(&Problem::new(&position, Some(2))));
        ask("connectivity", Given::Games(vec![game]), &[], None);
    }
}

fn pattern(text: &str) {
    static LIBRARY: LazyLock<Cases> =
        LazyLock::new(|| Cases::learn_games(std::slice::from_ref(&GAME), None, Default::default(), None, &()).unwrap());
    let _ = (
        text.parse::<degroot::perception::Chunk>(),
        Command::named("find")
            .unwrap()
            .ask(&[("year".into(), text), ("with".into(), "")], &Context::new(Given::Arguments, &())),
    );
    if let Ok(pattern) = text.parse::<Pattern>() {
        LIBRARY.find(&pattern, &Filter { either_colour: true, ..Filter::default() }).unwrap();
    }
}

/// Checksums are not compared while fuzzing, so these files are forged and not merely damaged.
fn knowledge(bytes: &[u8]) {
    let Ok(file) = KnowledgeFile::from_bytes("input", bytes.to_vec()) else { return };
    if let Ok(blend) = Blend::load(&file) {
        let _ =
            Suggestion::new(&Thinker::new(Intuition::built_in(), Budget::Nodes(100)).with_blend(blend), &GAME, None, 1);
    }
    if let Ok(evaluation) = Evaluation::load(&file) {
        let mut engine = Engine::new();
        engine.set_evaluation(evaluation);
        engine.search(&GAME, &Limits::nodes(100), &mut |_| ()).unwrap();
    }
    let Ok(model) = Model::new(file).map(Arc::new) else { return };
    let _ = Suggestion::new(&model.knowledge, &GAME, None, 2).map(|suggestion| suggestion.text());
    for command in ["recall", "similar"] {
        ask(command, Given::Text(GAME.uci()), &[("with", "input")], Some(&model));
    }
    for sought in [("pattern", "Pe4"), ("player", "Steinitz")] {
        ask("find", Given::Arguments, &[("with", "input"), sought], Some(&model));
    }
}

/// Runs a command, and shows its answers in every form.
fn ask(command: &str, given: Given<'_>, options: &[(&str, &str)], model: Option<&Arc<Model>>) {
    let mut context = Context::new(given, &());
    context.models.extend(model.map(|model| ("input".into(), Arc::clone(model))));
    let options = Vec::from_iter(options.iter().map(|&(name, value)| (name.into(), value)));
    let _ = Command::named(command).unwrap().ask(&options, &context);
    context.answers().iter().for_each(|answer| drop((answer.json(), answer.text(), answer.pgn())));
}
