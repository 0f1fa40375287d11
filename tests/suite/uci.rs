use std::{
    io::{BufRead, BufReader, Lines, Write},
    process::{Child, ChildStdout, Command, Stdio},
};

struct Interface {
    engine: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Interface {
    /// Starts the program as chess interfaces do, with no arguments.
    fn start() -> Self {
        let mut engine =
            Command::new(env!("CARGO_BIN_EXE_degroot")).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Self { lines: BufReader::new(engine.stdout.take().unwrap()).lines(), engine }
    }

    /// Everything that is said, up to the first line that starts with `last`.
    fn ask(&mut self, commands: &str, last: &str) -> String {
        writeln!(self.engine.stdin.as_mut().unwrap(), "{commands}").unwrap();
        let mut heard = String::new();
        loop {
            let line = self.lines.next().expect(commands).unwrap();
            heard += &format!("{line}\n");
            if line.starts_with(last) {
                return heard;
            }
        }
    }

    fn best(&mut self, commands: &str) -> String {
        self.ask(commands, "bestmove").rsplit("bestmove ").next().unwrap().split_whitespace().next().unwrap().into()
    }
}

impl Drop for Interface {
    fn drop(&mut self) {
        assert!(self.engine.wait().unwrap().success());
    }
}

#[test]
fn every_option_takes_its_own_default_and_changes_nothing() {
    let mut interface = Interface::start();
    let greeting = interface.ask("\u{feff}uci\r", "uciok");
    let nodes = |interface: &mut Interface| {
        let heard = interface.ask("ucinewgame\ngo depth 8", "bestmove");
        heard.rsplit(" nodes ").next().unwrap().split(' ').next().unwrap().to_owned()
    };
    let before = nodes(&mut interface);
    for option in greeting.lines().filter_map(|line| line.strip_prefix("option name ")) {
        let (name, rest) = option.split_once(" type ").unwrap();
        let value = rest.split(' ').nth(2).map(|value| format!(" value {value}")).unwrap_or_default();
        assert_eq!(interface.ask(&format!("setoption name {name}{value}\nisready"), "readyok"), "readyok\n");
    }
    assert_eq!(nodes(&mut interface), before);
    for name in [
        "Hash",
        "Threads",
        "MultiPV",
        "Ponder",
        "Move Overhead",
        "SyzygyPath",
        "UCI_Chess960",
        "UCI_ShowWDL",
        "UCI_Elo",
    ] {
        assert!(greeting.contains(&format!("option name {name} type")));
    }
}

#[test]
fn every_form_of_go_is_answered() {
    let mut interface = Interface::start();
    for go in [
        "depth 3",
        "depth 0",
        "nodes 1",
        "movetime 0",
        "mate 1",
        "wtime -50 btime 100",
        "btime 40",
        "wtime 90 btime 90 winc 5 binc 5 movestogo 1",
        "searchmoves a1a8 a1a2 depth 2",
        "depth x",
        "infinite\nstop",
        "ponder wtime 50 btime 50\nponderhit",
        "\nstop",
    ] {
        assert_eq!(
            interface.best(&format!("position fen 6k1/5ppp/8/8/8/8/8/R5K1 w - - moves\ngo {go}")),
            "a1a8",
            "{go}"
        );
    }
    assert_eq!(interface.best("go depth 4 searchmoves g1h1"), "g1h1");
    let mated = interface.ask("position startpos moves f2f3 e7e5 g2g4 d8h4\ngo depth 3", "bestmove");
    assert_eq!(mated, "info depth 0 score mate 0\nbestmove 0000\n");
}

#[test]
fn an_endless_search_answers_isready_and_waits_to_be_stopped() {
    let mut interface = Interface::start();
    for (go, end) in [("infinite depth 1", "stop"), ("ponder depth 1", "ponderhit"), ("ponder movetime 1", "stop")] {
        let heard = interface.ask(&format!("go {go}"), "info depth 1") + &interface.ask("isready", "readyok");
        assert!(!heard.contains("bestmove") && interface.best(end).len() == 4, "{go}");
    }
    // The end of input ends this one.
    interface.ask("setoption name Threads value 2\ngo infinite", "info depth 5");
}

#[test]
fn bad_lines_are_named_and_no_stale_position_is_searched() {
    let mut interface = Interface::start();
    for line in [
        "hello",
        "setoption",
        "setoption name Hash value lots",
        "setoption name Nothing value 1",
        "setoption name KnowledgeFile value Cargo.toml",
    ] {
        assert!(interface.ask(&format!("{line}\nisready"), "readyok").starts_with("info string "), "{line}");
    }
    let long = format!("position startpos moves{}", " e2e4".repeat(300_000));
    for line in [
        "position startpos moves e2e5",
        "position fen 8/8/8/8/8/8/8/8 w - -",
        "position",
        "postion startpos",
        "position startpos e2e4",
        &long,
    ] {
        let heard = interface.ask(&format!("position startpos\n{line}\ngo depth 2"), "bestmove");
        assert!(
            heard.starts_with("info string ") && heard.ends_with("bestmove 0000\n") && !heard.contains(" pv "),
            "{heard}"
        );
    }
    assert_eq!(interface.best("position startpos moves e2e4 d7d5 e4d5 d8d5 b1c3 g8f6\ngo depth 4"), "c3d5");
}

#[test]
fn options_change_what_is_said() {
    let mut interface = Interface::start();
    let castle = "position fen 4k3/8/8/8/8/8/8/4K2R w K -\ngo depth 1 searchmoves";
    assert_eq!(interface.best(&format!("{castle} e1g1")), "e1g1");
    assert_eq!(interface.best(&format!("setoption name uci_chess960 value True\n{castle} e1h1")), "e1h1");
    let options = ["MultiPV value 3", "UCI_ShowWDL value true", "ShowReasons value true"]
        .map(|option| format!("setoption name {option}\n"));
    let heard = interface
        .ask(&format!("{}position startpos moves e2e4 e7e5 g1f3 f8a3\ngo depth 2", options.concat()), "bestmove");
    assert!(
        heard.contains(" multipv 3 ") && heard.contains(" wdl ") && heard.contains("% Takes the undefended bishop"),
        "{heard}"
    );
}

#[test]
fn any_position_that_can_be_set_up_is_played() {
    let (mut interface, mut random) = (Interface::start(), fastrand::Rng::with_seed(1));
    let mut fens = Vec::from(
        [
            "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNQ w KQkq - 0 1",
            "rnbqkbnr/pppppppp/8/8/PPPPPPPP/PPPPPPPP/PPPPPPPP/4K3 b KQkq e6 0 1",
            "qqqqkqqq/qqqqqqqq/pppppppp/8/8/PPPPPPPP/QQQQQQQQ/QQQQKQQQ w - - 0 1",
        ]
        .map(String::from),
    );
    while fens.len() < 40 {
        let crowd = random.f64();
        let mut rank =
            |pieces: &str| {
                String::from_iter((0..8).map(|_| {
                    if random.f64() < crowd { char::from(random.choice(pieces.bytes()).unwrap()) } else { '1' }
                }))
            };
        let [black, white] = ["pnbrq", "PNBRQ"].map(|pieces| [rank(pieces), rank(pieces)].join("/"));
        fens.push(format!("rnbqkbnr/pppppppp/{black}/{white}/PPPPPPPP/RNBQKBNR w KQkq -"));
    }
    for setting in [
        "UCI_LimitStrength value false",
        "Connectivity value 50",
        "ShowReasons value true",
        "UCI_LimitStrength value true",
    ] {
        for fen in &fens {
            let best = interface.best(&format!("setoption name {setting}\nposition fen {fen}\ngo nodes 3000 depth 7"));
            assert_ne!(best, "0000", "{fen}");
        }
    }
    let stale = interface.ask("position fen 4k1r1/8/8/8/8/8/8/4K1R1 w Kk - moves e1g1\ngo depth 1", "bestmove");
    assert!(stale.contains("illegal move"), "{stale}");
}

#[test]
fn the_bot_gives_as_many_lines_as_are_asked_for() {
    let mut interface = Interface::start();
    let alone =
        interface.best("setoption name UCI_LimitStrength value true\nsetoption name Seed value 7\ngo nodes 100000");
    let heard = interface.ask("setoption name MultiPV value 3\ngo nodes 100000", "bestmove");
    let firsts = Vec::from_iter(heard.lines().filter_map(|line| line.split(" pv ").nth(1)?.get(..4)));
    assert!(
        heard.contains("multipv 3") && firsts.len() == 3 && firsts[0] == alone && firsts[1] != firsts[2],
        "{heard}"
    );
}
