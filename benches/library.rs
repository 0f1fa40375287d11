//! One feature through the Rust library: `FEATURE INPUT KNOWLEDGE OUTPUT`. It prints the seconds, for `run.py`.

use std::{hint::black_box, path::Path, time::Instant};

use degroot::{
    Result,
    advisor::{Advisor, Question},
    games::{self, Game, Player, Reader, Source},
    judgement::{Bot, Budget, Thinker, beauty::LineFinder, review::Reviewer},
    lab::{self, Selection},
    memory::{Knowledge, Recipe, Showing, intuition::Intuition},
    perception::ConnectivityPoint,
    search::{
        Limits, Searcher,
        mate::{Problem, Solver},
    },
    shakmaty::Position,
};
use rayon::prelude::*;

fn each<T>(games: &[Game], work: impl Fn(&Game) -> Result<T> + Sync) -> Result<()> {
    games.par_iter().try_for_each(|game| work(game).map(|done| drop(black_box(done))))
}

fn of_games(feature: &str, reader: &Reader<'_>, knowledge: &Knowledge, output: &Path) -> Result<()> {
    let learn = |recipe: Recipe, player| recipe.learn(reader, player, output).map(drop);
    let adapt = || Recipe::Intuition(Some(Box::new(Intuition::built_in().clone())), Default::default());
    match (feature, knowledge) {
        ("read", _) => reader.read(|(), _| (), Ok).map(drop),
        ("write", _) => reader.read(|(), game| drop(black_box(game.to_string())), Ok).map(drop),
        ("score" | "score-cases", _) => lab::score(reader, &Selection::default(), knowledge, None).map(drop),
        ("table", _) => lab::table(reader, &Selection::default(), knowledge, 0, |_| Ok(())).map(drop),
        ("learn", _) => learn(adapt(), None),
        ("learn-player", _) => learn(adapt(), Some("Player")),
        ("learn-clamp", _) => learn(Recipe::Clamp(Default::default()), None),
        ("learn-cases", _) => learn(Recipe::Cases(Default::default()), None),
        ("learn-ggha", _) => learn(Recipe::Ggha(Default::default(), 0), None),
        ("learn-chrest", _) => learn(Recipe::Chrest(10_000, 0), None),
        ("find", Knowledge::Cases(library)) => library.find(&"Nd5 pe6".parse()?, &Default::default()).map(drop),
        ("connectivity", _) => each(&reader.collect()?.0, |game| Ok(ConnectivityPoint::along(game))),
        ("beauty", _) => {
            let prospector = || LineFinder::new(None, std::time::Duration::from_secs(2), Default::default());
            let games = reader.collect()?.0;
            games.par_chunks(8).try_for_each(|games| {
                let mut prospector = prospector()?;
                games.iter().try_for_each(|game| prospector.scored_lines(game).map(drop))
            })
        }
        ("review", _) => {
            let reviewer = Reviewer::new(knowledge);
            reader.collect()?.0.iter().try_for_each(|game| reviewer.review(game, &()).map(drop))
        }
        ("weaknesses", _) => {
            let (player, games, _) = Player::find("Player", reader)?;
            Reviewer::new(knowledge).profile(&player, &games, games.len(), &()).map(drop)
        }
        _ => panic!("there is no feature {feature} on games"),
    }
}

fn of_positions(feature: &str, games: &[Game], knowledge: &Knowledge) -> Result<()> {
    let ask = |advisor: &dyn Advisor, explains: bool| {
        each(games, |game| {
            let position = game.end();
            let question = Question::new(&position).after(&game.moves);
            let moves = Vec::from_iter(advisor.ranked(question).unwrap().iter().map(|candidate| candidate.step));
            Ok(explains.then(|| advisor.explain(question, &moves).unwrap()))
        })
    };
    match (feature, knowledge) {
        ("rank", _) => ask(knowledge, false),
        ("reasons", _) => ask(knowledge, true),
        ("points", _) => each(games, |game| degroot::answers::Suggestion::new(knowledge, game, None, usize::MAX)),
        ("think", _) => ask(&Thinker::new(knowledge, Budget::AUTO), false),
        ("similar", Knowledge::Cases(library)) => each(games, |game| library.similar(&game.end(), 10)),
        ("recall", _) => each(games, |game| knowledge.recall(game.end().board(), Showing::default())),
        ("mate", _) => {
            let (mut solver, signals) = (Solver::new(128)?, Default::default());
            for game in games {
                black_box(
                    solver.start(None, &signals).solve(&Problem { first: true, ..Problem::new(&game.end(), Some(4)) }),
                );
            }
            Ok(())
        }
        ("search" | "play", _) => {
            let mut bot = Bot::default();
            bot.set_option("UCI_LimitStrength", &(feature == "play").to_string())?;
            bot.set_option("UCI_Elo", "1500")?;
            games.iter().try_for_each(|game| bot.search(game, &Limits::nodes(50_000), &mut |_| ()).map(drop))
        }
        _ => panic!("there is no feature {feature} on positions"),
    }
}

fn main() -> Result<()> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let [feature, input, knowledge, output] = &arguments[..] else {
        println!("benches/run.py runs this program");
        return Ok(());
    };
    let began = Instant::now();
    let knowledge = Knowledge::open(knowledge)?;
    if input.ends_with(".pgn") {
        of_games(feature, &Reader::new(&[Source::from(input)], &()), &knowledge, output.as_ref())?;
    } else {
        let games = std::fs::read_to_string(input)?.lines().map(games::parse_position).collect::<Result<Vec<_>>>()?;
        of_positions(feature, &games, &knowledge)?;
    }
    println!("{}", began.elapsed().as_secs_f64());
    Ok(())
}
