//! The client for another program's UCI engine.

mod process;

#[cfg(feature = "cli")]
use shakmaty::Move;
use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use shakmaty::{CastlingMode, Chess, Position};
use web_time::{Duration, Instant};

use self::process::Process;
use super::{Limits, Line, Searcher, Value};
use crate::{
    Result,
    games::{Game, excerpt, fen, parse_move, printable, uci},
};

/// How long an engine may take to start, to get ready later on, or to answer once its time is up.
const PATIENCE: Duration = Duration::from_secs(10);
/// How long it may take over a search that is limited only by depth or nodes.
const LONGEST_SEARCH: Duration = Duration::from_secs(120);

/// How long it may take to get ready before its first search. lc0 loads its network then.
const LOADING: Duration = Duration::from_secs(180);

/// Another program's UCI engine: where it is, and how it is set up.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct EngineCommand {
    /// The program.
    pub path: PathBuf,
    /// UCI options, as names and values.
    pub options: Vec<(String, String)>,
}

impl<P: AsRef<Path>> From<P> for EngineCommand {
    fn from(path: P) -> Self {
        Self { path: path.as_ref().to_owned(), options: Vec::new() }
    }
}

/// A running UCI engine. Dropping it ends the process.
pub struct OutsideEngine {
    process: Process,
    name: String,
    /// Each option that it has, in lower case, and the value that it was last given.
    options: HashMap<String, Option<String>>,
    patience: Duration,
}

impl OutsideEngine {
    /// Starts an engine, on one thread and without its opening book unless its options say otherwise.
    ///
    /// # Errors
    ///
    /// If it cannot be run, does not answer as a UCI engine within ten seconds, or lacks one of the options.
    pub fn start(command: &EngineCommand) -> Result<Self> {
        let (mut process, mut name, mut options) =
            (Process::start(&command.path)?, "the engine".to_owned(), HashMap::new());
        process.ask("uci", "uciok", PATIENCE, |line| {
            if let Some(own) = line.strip_prefix("id name ") {
                name = printable(own);
            } else if let Some((option, _)) =
                line.strip_prefix("option name ").and_then(|rest| rest.split_once(" type "))
            {
                options.insert(option.trim().to_lowercase(), None);
            }
        })?;
        let mut engine = Self { process, name, options, patience: LOADING };
        engine.offer("Threads", "1")?;
        engine.offer("OwnBook", "false")?;
        command.options.iter().try_for_each(|(name, value)| engine.set_option(name, value))?;
        // Whatever it loads, it must load before a clock runs.
        engine.new_game()?;
        Ok(engine)
    }

    /// Sets an option.
    ///
    /// # Errors
    ///
    /// If the engine has no such option, or fails.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<()> {
        if self.offer(name, value)? {
            Ok(())
        } else {
            Err(self.process.fault(format!("has no option {}", excerpt(name))))
        }
    }

    /// Sets an option if the engine has it, and says whether it does.
    fn offer(&mut self, name: &str, value: &str) -> Result<bool> {
        let Some(current) = self.options.get_mut(&name.to_lowercase()) else { return Ok(false) };
        if current.replace(value.into()).as_deref() != Some(value) {
            let command = printable(&format!("setoption name {name} value {value}"));
            self.process.ask(&format!("{command}\nisready"), "readyok", self.patience, |_| ())?;
        }
        Ok(true)
    }

    /// The value of each of these legal moves for the mover, in pawns, from a search of `depth` plies in all.
    ///
    /// # Errors
    ///
    /// If the engine dies, gives no score, or takes more than two minutes over one move.
    #[cfg(feature = "cli")]
    pub fn evaluate(&mut self, position: &Chess, moves: &[Move], depth: u32) -> Result<Vec<f64>> {
        self.new_game()?;
        // Searching the position after each move needs neither MultiPV nor searchmoves, which many engines lack.
        let mut evaluate = |mv: Move| {
            let game = Game { start: position.clone(), moves: vec![Some(mv)], ..Game::default() };
            let line = self.search(&game, &Limits::depth(depth.saturating_sub(1).max(1)), &mut |_| ())?;
            if line.depth == 0 && !line.moves.is_empty() {
                return Err(self.process.fault("gave no score"));
            }
            Ok(0.0 - line.value.pawns())
        };
        moves.iter().map(|&mv| evaluate(mv)).collect()
    }
}

impl Searcher for OutsideEngine {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn new_game(&mut self) -> Result<()> {
        self.process.ask("ucinewgame\nisready", "readyok", self.patience, |_| ()).map(drop)
    }

    fn search(&mut self, game: &Game, limits: &Limits, hear: &mut dyn FnMut(&Line)) -> Result<Line> {
        let position = game.end();
        if position.legal_moves().is_empty() {
            return Ok(Line::at_end(&position));
        }
        let chess960 = position.castles().mode() == CastlingMode::Chess960;
        if !self.offer("UCI_Chess960", &chess960.to_string())? && chess960 {
            return Err(self.process.fault("does not play Chess960"));
        }
        self.offer("MultiPV", &limits.lines.max(1).to_string())?;
        let allowed = limits.clock.map(|clock| clock.left[position.turn()]).into_iter().chain(limits.time).min();
        let (began, mut latest, mut nodes) = (Instant::now(), Vec::<(Line, bool)>::new(), 0);
        let commands = format!("{}\n{}", position_command(game, &position), go_command(&position, limits));
        let answer = self.process.ask_until_stopped(
            &commands,
            "bestmove",
            allowed.map_or(LONGEST_SEARCH, |time| time + PATIENCE),
            &limits.signals,
            |text| {
                let (line, score) = parse_info(text, &position);
                nodes = nodes.max(line.effort.nodes);
                let Some(is_exact) = score else { return };
                let mut line = line;
                // A bound may come without its moves, and is then about the line that has its place.
                if !is_exact && line.moves.is_empty() {
                    let earlier = latest.iter().rfind(|(earlier, _)| earlier.place == line.place);
                    line.moves.extend(earlier.and_then(|(earlier, _)| earlier.moves.first()));
                }
                latest.retain(|(earlier, _)| earlier.moves.first() != line.moves.first());
                if is_exact && !line.moves.is_empty() {
                    hear(&line);
                }
                latest.push((line, is_exact));
            },
        )?;
        self.patience = PATIENCE;
        // A bound that no exact score followed says more than the shallower score before it.
        latest.iter().filter(|(line, is_exact)| !is_exact && !line.moves.is_empty()).for_each(|(line, _)| hear(line));
        let mut latest = Vec::from_iter(latest.into_iter().map(|(line, _)| line));
        let named = answer.split_whitespace().nth(1).unwrap_or_default();
        let best = parse_move(named, &position).map_err(|_| {
            self.process.fault(format!("played the illegal move {} in {}", excerpt(named), fen(&position)))
        })?;
        let own = latest.iter().find(|line| line.moves.first() == Some(&best)).cloned();
        let mut line = own.unwrap_or_else(|| Line { moves: vec![best], ..latest.pop().unwrap_or_default() });
        (line.effort.nodes, line.effort.time) = (nodes, began.elapsed());
        Ok(line)
    }
}

fn position_command(game: &Game, end: &Chess) -> String {
    // Few engines read a null move.
    if game.moves.is_empty() || game.moves.contains(&None) {
        return format!("position fen {}", fen(end));
    }
    let start = if game.start == Chess::new() { "startpos".into() } else { format!("fen {}", fen(&game.start)) };
    format!("position {start} moves {}", game.uci())
}

fn go_command(position: &Chess, limits: &Limits) -> String {
    let milliseconds = |time: Duration| time.as_millis() as u64;
    let clock = limits.clock.as_ref();
    let numbers = [
        ("wtime", clock.map(|clock| milliseconds(clock.left.white).max(1))),
        ("btime", clock.map(|clock| milliseconds(clock.left.black).max(1))),
        ("winc", clock.map(|clock| milliseconds(clock.increment.white))),
        ("binc", clock.map(|clock| milliseconds(clock.increment.black))),
        ("movestogo", clock.and_then(|clock| clock.moves_to_go).map(u64::from)),
        ("depth", limits.depth.map(u64::from)),
        ("nodes", limits.nodes.map(|nodes| nodes.max(1))),
        ("mate", limits.mate.map(u64::from)),
        ("movetime", limits.time.map(|time| milliseconds(time).max(1))),
    ];
    let mut words = vec!["go".to_owned()];
    words.extend(numbers.into_iter().filter_map(|(name, number)| Some(format!("{name} {}", number?))));
    words.extend((!limits.moves.is_empty()).then(|| "searchmoves".into()));
    words.extend(limits.moves.iter().map(|&mv| uci(position, mv)));
    words.join(" ")
}

/// What an `info` line says, and if it has a score, whether that is exact and not just a bound.
fn parse_info(text: &str, position: &Chess) -> (Line, Option<bool>) {
    let words = text.strip_prefix("info ").unwrap_or_default().split_whitespace();
    let (mut words, mut line, mut is_exact) =
        (words.take_while(|&word| word != "string").peekable(), Line::default(), None);
    while let Some(word) = words.next() {
        match (word, words.peek().and_then(|next| next.parse::<i64>().ok())) {
            ("depth", Some(depth)) => line.depth = depth.clamp(0, 1000) as u32,
            ("multipv", Some(place)) => line.place = place.clamp(1, 1000) as usize - 1,
            ("nodes", Some(nodes)) => line.effort.nodes = nodes.unsigned_abs(),
            ("cp", Some(value)) => {
                (line.value, is_exact) = (Value::from_centipawns(value as i32), is_exact.or(Some(true)))
            }
            ("mate", Some(moves)) => (line.value, is_exact) = (Value::from_mate(moves as i32), is_exact.or(Some(true))),
            ("lowerbound" | "upperbound", _) => is_exact = Some(false),
            ("pv", _) => {
                let mut position = position.clone();
                while let Some(mv) = words.peek().and_then(|word| parse_move(word, &position).ok()) {
                    position.play_unchecked(mv);
                    line.moves.push(mv);
                    words.next();
                }
            }
            _ => {}
        }
    }
    (line, is_exact)
}
