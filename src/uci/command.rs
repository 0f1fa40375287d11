//! Reading a line of UCI.

use web_time::{Duration, Instant};

use shakmaty::Chess;

use crate::{
    games::{Game, excerpt, parse_playable, with_moves},
    search::Limits,
};

/// What a `go` gets if none of its limits can be read: it must not search for ever.
const FALLBACK_TIME: Duration = Duration::from_secs(1);
const GO_WORDS: [&str; 12] = [
    "searchmoves",
    "ponder",
    "infinite",
    "wtime",
    "btime",
    "winc",
    "binc",
    "movestogo",
    "depth",
    "nodes",
    "mate",
    "movetime",
];

pub(super) enum Command {
    Uci,
    IsReady,
    NewGame,
    SetOption {
        name: String,
        value: String,
    },
    /// The words after `position`. What they mean depends on `UCI_Chess960`.
    Position(Result<String, String>),
    Go(Box<Go>),
    Stop,
    PonderHit,
    Quit,
    Nothing,
    Faulty(String),
}

pub(super) struct Go {
    pub limits: Limits,
    /// Which sides' clocks were given, White's first.
    pub clocks: [bool; 2],
    /// Whether the best move must wait for `stop`.
    pub is_infinite: bool,
    pub moves: Vec<String>,
    pub faults: Vec<String>,
    pub received: Instant,
}

impl Command {
    pub fn parse(line: &str) -> Self {
        let line = line.trim_start_matches('\u{feff}').trim();
        let words: Vec<&str> = line.split_whitespace().collect();
        let [first, rest @ ..] = &words[..] else { return Self::Nothing };
        match first.to_ascii_lowercase().as_str() {
            "uci" => Self::Uci,
            "isready" => Self::IsReady,
            "ucinewgame" => Self::NewGame,
            "stop" => Self::Stop,
            "ponderhit" => Self::PonderHit,
            "quit" => Self::Quit,
            "debug" | "register" => Self::Nothing,
            "setoption" => {
                option(line).unwrap_or_else(|| Self::Faulty("expected: setoption name NAME value VALUE".into()))
            }
            "position" => Self::Position(Ok(rest.join(" "))),
            "go" => Self::Go(Box::new(Go::parse(rest))),
            // A mistyped "position" must not leave the old one in force.
            _ if rest.contains(&"startpos") || rest.contains(&"fen") => {
                Self::Position(Err(format!("unknown command {}", excerpt(line))))
            }
            _ => Self::Faulty(format!("unknown command {}", excerpt(line))),
        }
    }
}

/// What stands before and after the first use of a word. Spaces within a path are kept as they are.
fn around<'a>(text: &'a str, keyword: &str) -> Option<(&'a str, &'a str)> {
    let mut end = 0;
    let found = text.split_inclusive(char::is_whitespace).find(|word| {
        end += word.len();
        word.trim_end().eq_ignore_ascii_case(keyword)
    })?;
    Some((&text[..end - found.len()], &text[end..]))
}

fn option(line: &str) -> Option<Command> {
    let rest = around(line, "name")?.1;
    let (name, value) = around(rest, "value").unwrap_or((rest, ""));
    Some(Command::SetOption { name: name.split_whitespace().collect::<Vec<_>>().join(" "), value: value.into() })
}

pub(super) fn position(text: &str, chess960: bool) -> crate::Result<Game> {
    let words = Vec::from_iter(text.split_whitespace());
    let (start, moves) =
        words.split_at(words.iter().position(|word| word.eq_ignore_ascii_case("moves")).unwrap_or(words.len()));
    let start = match start {
        [only] if only.eq_ignore_ascii_case("startpos") => Chess::new(),
        [first, fields @ ..] if first.eq_ignore_ascii_case("fen") => parse_playable(&fields.join(" "), chess960)?,
        _ => return Err(crate::Error::invalid("expected: position startpos|fen FEN [moves MOVE...]")),
    };
    with_moves(start, moves.iter().skip(1).copied())
}

impl Go {
    fn parse(words: &[&str]) -> Self {
        let (limits, received) = (Limits::default(), Instant::now());
        let mut go =
            Self { limits, clocks: [false; 2], is_infinite: false, moves: Vec::new(), faults: Vec::new(), received };
        let is_keyword = |word: &&str| GO_WORDS.iter().any(|keyword| keyword.eq_ignore_ascii_case(word));
        for group in words.chunk_by(|_, next| !is_keyword(next)) {
            match (group[0].to_ascii_lowercase().as_str(), &group[1..]) {
                ("searchmoves", moves) => go.moves.extend(moves.iter().map(|&word| word.to_owned())),
                ("ponder", []) => go.limits.signals.set_pondering(true),
                ("infinite", []) => go.is_infinite = true,
                (name, [number]) if number.parse().is_ok_and(|number| go.set(name, number)) => {}
                _ => go.faults.push(format!("go cannot use {}", excerpt(group.join(" ")))),
            }
        }
        go.limits.clock = go.limits.clock.filter(|_| go.clocks != [false; 2]);
        if !go.is_infinite && !go.limits.is_finite() {
            go.is_infinite = go.faults.is_empty() && !go.limits.signals.is_pondering();
            go.limits.time = (!go.is_infinite).then_some(FALLBACK_TIME);
        }
        go
    }

    /// Sets a limit, if `name` is that of one. Interfaces send negative clocks when a flag has fallen.
    fn set(&mut self, name: &str, number: i64) -> bool {
        let count = number.clamp(0, u32::MAX.into()) as u32;
        let (limits, time) = (&mut self.limits, Duration::from_millis(count.into()));
        match name {
            "depth" => limits.depth = Some(count),
            "nodes" => limits.nodes = Some(number.max(0).unsigned_abs()),
            "mate" => limits.mate = Some(count),
            "movetime" => limits.time = Some(time),
            "wtime" => (limits.clock.get_or_insert_default().left.white, self.clocks[0]) = (time, true),
            "btime" => (limits.clock.get_or_insert_default().left.black, self.clocks[1]) = (time, true),
            "winc" => limits.clock.get_or_insert_default().increment.white = time,
            "binc" => limits.clock.get_or_insert_default().increment.black = time,
            "movestogo" => limits.clock.get_or_insert_default().moves_to_go = Some(count).filter(|&moves| moves > 0),
            _ => return false,
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_jumble_of_words_panics() {
        let others = "go position setoption name value fen startpos moves e2e4 e7e5 0000 -1 0 99999999999999999999 \
                      9223372036854775807 é \u{3000} w - KQkq 4k3/8/8/8/8/8/8/R3K2R";
        let (words, mut random) = (others.split(' ').chain(GO_WORDS).collect::<Vec<_>>(), fastrand::Rng::with_seed(1));
        let mut searches = 0;
        for _ in 0..50_000 {
            let tail: Vec<&str> = (0..random.usize(..8)).map(|_| words[random.usize(..words.len())]).collect();
            if let Command::Go(go) = Command::parse(&format!("{} {}", words[random.usize(..4)], tail.join(" "))) {
                assert!(go.is_infinite || go.limits.is_finite());
                searches += 1;
            }
        }
        assert!(searches > 10_000);
    }
}
