//! Scales, time controls and clocks, and what the model makes of them.

use degroot::{
    advisor::{Advisor, Budget, Question},
    games::{self, Conditions, Game, Scale, Speed, TimeControl},
    judgement::{Bot, Thinker},
    memory::intuition::Intuition,
    search::{Limits, Searcher},
    shakmaty::Color,
};
use proptest::prelude::*;

const SCALES: [Scale; 7] = [
    Scale::Fide,
    Scale::Fide2024,
    Scale::LichessBullet,
    Scale::LichessRapid,
    Scale::LichessClassical,
    Scale::ChesscomBlitz,
    Scale::ChesscomRapid,
];

fn game(tags: &[(&str, &str)], moves: &str) -> Game {
    let tags: String = tags.iter().map(|(name, value)| format!("[{name} \"{value}\"]\n")).collect();
    games::parse(format!("{tags}\n{moves} *")).unwrap().remove(0)
}

/// Each turn's conditions, and the seconds that it took.
fn turns(game: &Game) -> Vec<(Conditions, Option<f32>)> {
    let mut all = Vec::new();
    game.for_each_turn(None, |turn| all.push((turn.conditions, turn.seconds)));
    all
}

#[test]
fn equal_players_of_the_published_comparison_get_equal_ratings() {
    // ChessGoals' rows, of which only some are anchors of ours.
    for (chesscom, lichess, rapid) in
        [(800, 1290, 1490), (1000, 1425, 1615), (1400, 1685, 1850), (1800, 1950, 2065), (2200, 2210, 2260)]
    {
        let own = Scale::ChesscomBlitz.to_fide(chesscom);
        assert!(own.abs_diff(Scale::LichessBlitz.to_fide(lichess)) <= 8, "{chesscom}");
        assert!(own.abs_diff(Scale::LichessRapid.to_fide(rapid)) <= 8, "{chesscom}");
    }
    // FIDE added 0.4 x (2000 - R) to each rating under 2000.
    for old in (1000..2800).step_by(50) {
        assert_eq!(Scale::Fide2024.to_fide(old + 2 * 2000_u16.saturating_sub(old) / 5), old);
    }
}

#[test]
fn tags_choose_the_scale() {
    for (site, event, date, control, scale) in [
        ("https://lichess.org/abc", "?", "2025.01.01", "600+0", Scale::LichessRapid),
        ("https://lichess.org/abc", "?", "2025.01.01", "480+0", Scale::LichessRapid),
        ("Chess.com", "?", "2025.01.01", "480", Scale::ChesscomBlitz),
        ("Chess.com", "?", "2025.01.01", "120+1", Scale::ChesscomBullet),
        ("Chess.com", "?", "2025.01.01", "1/86400", Scale::ChesscomClassical),
        ("lichess.org", "Rated Bullet game", "?", "?", Scale::LichessBullet),
        ("lichess.org", "?", "?", "-5+0", Scale::Lichess),
        ("Wijk aan Zee", "?", "2024.02.29", "?", Scale::Fide),
        ("Wijk aan Zee", "?", "1 March 2024", "?", Scale::Fide2024),
        ("https://lichess.org/broadcast/x", "?", "2025.??.??", "90+30", Scale::Fide2024),
    ] {
        let game = game(
            &[("Site", site), ("Event", event), ("Date", date), ("TimeControl", control), ("WhiteElo", "1600")],
            "e4",
        );
        assert_eq!(
            (turns(&game)[0].0.scale, game.rating(Color::White, None)),
            (scale, Some(scale.to_fide(1600))),
            "{site} {control}"
        );
    }
}

#[test]
fn time_controls_are_read_as_they_are_meant() {
    for (site, text, seconds) in [
        ("Oslo", "90+30", Some((5400.0, 30.0))),
        ("Oslo", "180+2", Some((180.0, 2.0))),
        ("Oslo", "40/5400+30:1800+30", Some((5400.0, 30.0))),
        ("Oslo", "90 min + 30 sec", Some((5400.0, 30.0))),
        ("Oslo", "10+0.05", Some((10.0, 0.05))),
        ("lichess.org", "90+30", Some((90.0, 30.0))),
        ("lichess.org", "0+1", Some((0.0, 1.0))),
        ("lichess.org", "-60+1", None),
        ("lichess.org", "60+-1", None),
        ("lichess.org", "99999999+0", None),
        ("lichess.org", "-", None),
    ] {
        let read = turns(&game(&[("Site", site), ("TimeControl", text)], "e4"))[0].0.time_control;
        assert_eq!(read.map(|control| (control.base, control.increment)), seconds, "{text}");
    }
    // The clocks settle it.
    let timed = game(&[("Site", "?"), ("TimeControl", "60+0")], "e4 {[%clk 0:00:59]}");
    assert_eq!(turns(&timed)[0].0.speed, Some(Speed::Bullet));
}

#[test]
fn clocks_give_the_time_left_and_the_time_taken() {
    let moves = "e4 {[%clk 0:03:00]} e5 {[%clk 0:03:00]} Nf3 {[%eval 0.2] [%clk 0:02:55.5]} (d4 {[%clk 0:00:01]}) \
                 Nc6 {[%clk 0:03:01]} Bb5 {[%clk -0:00:03]} a6 {[%clk 999:00:00]} Ba4";
    let all = turns(&game(&[("Site", "lichess.org"), ("TimeControl", "180+2")], moves));
    assert_eq!(Vec::from_iter(all.iter().map(|turn| turn.1)), [None, None, Some(6.5), Some(1.0), None, None, None]);
    assert_eq!((all[4].0.clocks, all[4].0.spent), ([Some(175.5), Some(181.0)], [Some(6.5), Some(1.0)]));
    assert_eq!(all[6].0.clocks, [None, None]);
}

proptest! {
    #![proptest_config(crate::seeded(200))]

    #[test]
    fn conversions_keep_the_order_and_can_be_undone(scale in prop::sample::select(&SCALES[..]), rating in 1000_u16..3000) {
        prop_assert!(scale.to_fide(rating) <= scale.to_fide(rating + 1));
        prop_assert!(scale.from_fide(scale.to_fide(rating)).abs_diff(rating) <= 1);
    }

    #[test]
    fn any_clock_and_time_control_give_probabilities(control in "[-0-9+/:.mh' ]{0,14}", clock in "[-0-9:.einfa]{0,10}") {
        let game = game(&[("TimeControl", &control)], &format!("e4 {{[%clk {clock}]}} e5 {{[%clk {clock}]}} d4"));
        let position = games::parse_position("e4 e5").unwrap().end();
        let ranking = Intuition::built_in().ranking(Question::new(&position).under(turns(&game)[2].0)).unwrap();
        prop_assert!((ranking.candidates.iter().map(|own| own.probability).sum::<f64>() - 1.0).abs() < 1e-4);
        prop_assert!(ranking.thinking_time.is_none_or(|time| (0.0..1e5).contains(&time.typical())));
    }
}

const MIDDLEGAME: &str = "d4 d5 c4 e6 Nc3 Nf6 cxd5 exd5 Bg5 Be7 e3 O-O Bd3 c6 Qc2 Nbd7 Nf3 Re8 O-O Nf8 h3 Be6";

#[test]
fn people_think_longer_with_more_time_and_more_choice() {
    let seconds = |moves: &str, base: f32, clock: f32| {
        let (game, mut conditions) =
            (games::parse_position(moves).unwrap(), Conditions::new(Scale::Lichess, TimeControl::new(base, 0.0)));
        conditions.clocks = [Some(clock); 2];
        let time =
            Intuition::built_in().ranking(Question::new(&game.end()).after(&game.moves).rated(1500).under(conditions));
        time.unwrap().thinking_time.unwrap().typical()
    };
    let usual = seconds(MIDDLEGAME, 600.0, 500.0);
    assert!(usual > 2.0 * seconds(MIDDLEGAME, 60.0, 50.0) && usual > 2.0 * seconds(MIDDLEGAME, 600.0, 8.0));
    assert!(usual > 2.0 * seconds(&format!("{MIDDLEGAME} Bxf6"), 600.0, 500.0));
}

#[test]
fn the_chances_of_a_result_follow_the_ratings_and_the_search() {
    let game = games::parse_position(MIDDLEGAME).unwrap();
    let chances = |rating: u16, opponent: u16| {
        let mut conditions = Conditions::default();
        conditions.opponent = Some(opponent);
        let ranking = Intuition::built_in()
            .ranking(Question::new(&game.end()).after(&game.moves).rated(rating).under(conditions));
        ranking.unwrap().result.unwrap()
    };
    // Elo's table gives a lead of 300 points a score of 0.85.
    let [win, draw, _] = chances(2100, 1800);
    assert!((win + draw / 2.0 - 0.85).abs() < 0.08, "{win} {draw}");
    assert!(chances(2650, 2650)[1] > chances(1400, 1400)[1] + 0.15);

    let mate = games::parse_fen("r1b2r1k/pp4pp/7N/8/2Q5/8/PP3PPP/6K1 w - -").unwrap();
    let ranking = Thinker::new(Intuition::built_in(), Budget::AUTO).ranking(Question::new(&mate).rated(2200)).unwrap();
    assert!(games::san(&mate, ranking.candidates[0].step) == "Qg8+" && ranking.result.unwrap()[0] > 0.7);
}

#[test]
fn the_bot_draws_its_moves_as_often_as_they_are_predicted() {
    let (game, mut bot) = (games::parse_position("e4").unwrap(), Bot::default());
    for (name, value) in [("UCI_LimitStrength", "true"), ("RatingScale", "Chesscom-Rapid"), ("UCI_Elo", "600")] {
        bot.set_option(name, value).unwrap();
    }
    let (position, conditions) = (game.end(), Conditions::new(Scale::ChesscomRapid, None));
    let question =
        Question::new(&position).after(&game.moves).rated(Scale::ChesscomRapid.to_fide(600)).under(conditions);
    let first = Thinker::new(Intuition::built_in(), Budget::Nodes(3000)).ranked(question).unwrap()[0];
    let plays_it = |seed: &u32| {
        bot.set_option("Seed", &seed.to_string()).unwrap();
        bot.search(&game, &Limits::nodes(3000), &mut |_| ()).unwrap().moves[0] == first.step
    };
    assert!(((1..=400).filter(plays_it).count() as f64 / 400.0 - first.probability).abs() < 0.08);
    assert!(bot.set_option("RatingScale", "uscf").unwrap_err().to_string().contains("lichess-rapid"));
}

#[cfg(feature = "cli")]
#[test]
fn commands_take_clocks_and_show_ratings_on_their_own_scale() {
    use crate::cli::{degroot, json, text};
    let folder = tempfile::tempdir().unwrap();
    let (at, tags) =
        (folder.path(), [("Site", "Chess.com"), ("TimeControl", "180"), ("WhiteElo", "801"), ("BlackElo", "3200")]);
    let moves = "f3 {[%clk 0:03:00]} e5 {[%clk 0:03:00]} g4 {[%clk 0:02:52]} Qh4# {[%clk 0:02:59]}";
    std::fs::write(at.join("game.pgn"), game(&tags, moves).to_string()).unwrap();
    let row: serde_json::Value =
        serde_json::from_str(text(at, "table game.pgn --json").lines().nth(2).unwrap()).unwrap();
    assert!(
        row["rating"] == 801 && row["scale"] == "chesscom-blitz" && row["clock"] == 180.0 && row["seconds"] == 8.0,
        "{row}"
    );
    let review = json(at, "review game.pgn");
    let ratings = [2, 3].map(|ply| [&review["moves"][ply]["elo"], &review["moves"][ply]["stronger"]["elo"]]);
    assert_eq!(ratings, [[801, 1201], [3200, 3300]]);

    let asked = |more: &str| json(at, &format!("suggest e4 --top 0 --think 0 --elo 900 --scale lichess {more}"));
    assert_eq!(asked("--time-control 10+5 --clock 1:30"), asked("--time-control 600+5 --clock 90"));
    assert_eq!(asked("--time-control -3+2 --clock -1"), asked("--opponent-clock 1e9"));
    assert!(asked("--time-control 10+5")["thinking_time"].is_f64() && asked("--clock 5")["thinking_time"].is_null());
    let refusal = degroot(at, "suggest e4 --scale uscf").assert().code(2).get_output().stderr.clone();
    assert!(String::from_utf8(refusal).unwrap().contains("chesscom-rapid"));
}
