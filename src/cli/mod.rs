//! The command line: one file a command, and no chess logic.

mod advisor;
mod beauty;
mod bench;
mod chunks;
mod connectivity;
mod console;
mod engine;
mod export;
mod find;
mod games;
mod info;
mod learn;
mod library;
mod matches;
mod mate;
mod recall;
mod review;
mod score;
mod serve;
mod similar;
mod study;
mod subject;
mod suggest;
mod table;
mod teach;
mod uci;

use std::{
    ffi::OsString,
    io::{self, IsTerminal, Write},
    path::PathBuf,
    sync::Arc,
};

use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};

use self::console::Console;
#[cfg(fuzzing)]
pub use self::uci::fuzz as fuzz_uci;
use crate::{games::Source, search::Signals, store::is_source};

/// Chess intuition that you can inspect: learn patterns from games, predict human moves, and see why.
#[derive(Parser)]
#[command(name = "degroot", bin_name = "degroot", version, max_term_width = 110)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Print JSON, for programs
    #[arg(long, global = true, help_heading = "Everywhere")]
    json: bool,
    /// How many threads to use [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024), help_heading = "Everywhere")]
    threads: Option<u16>,
}

#[derive(Subcommand)]
enum Command {
    /// Rank every legal move of a position, with the chunks behind each
    Suggest(suggest::Arguments),
    /// Open a board in the browser: explore, play and review
    Serve(serve::Arguments),
    /// Annotate games: how likely each move was, what it cost, and why
    Review(review::Arguments),
    /// Learn from games, and write a knowledge file
    Learn(learn::Arguments),
    /// Measure how often the played move is predicted
    Score(score::Arguments),
    /// Find positions like this one in a library of games, and what was played there
    Similar(similar::Arguments),
    /// Find games by pieces on squares, pawn structure or material
    Find(find::Arguments),
    /// Measure how well each side's pieces protect each other, in a position or along games
    Connectivity(connectivity::Arguments),
    /// Prove a mate or that there is none, and write out the solution
    Mate(mate::Arguments),
    /// Score mates and combinations for beauty, and find them in games
    Beauty(beauty::Arguments),
    /// Show a board to a model of memory, and see what comes back
    Recall(recall::Arguments),
    /// Write a CSV row for every move, with the model's view of it
    Table(table::Arguments),
    /// Read and check games
    Games(games::Arguments),
    /// Describe a knowledge file
    Info(info::Arguments),
    /// List and draw the strongest chunks of a knowledge file
    Chunks(chunks::Arguments),
    /// Write CLAMP's collections as the thesis's .MAP files
    Export(export::Arguments),
    /// Play two engines or settings against each other
    Match(matches::Arguments),
    /// Be a chess engine; this also runs with no arguments, when standard input is not a terminal
    Uci(uci::Arguments),
    /// Rerun an experiment: a report, its plots, and the CSV behind each
    Study(study::Arguments),
    /// Time a fixed workload
    Bench,
    /// Print completions for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

/// Runs the command line, program name first, and returns the exit status.
///
/// ```
/// assert_eq!(degroot::cli::run(["degroot", "suggest", "e4", "--json"]), 0);
/// ```
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString>>) -> u8 {
    let mut arguments: Vec<OsString> = arguments.into_iter().map(Into::into).collect();
    // Chess interfaces start an engine with no arguments.
    if arguments.len() == 1 && !io::stdin().is_terminal() {
        arguments.push("uci".into());
    }
    let parse = |matches| Ok((Arguments::from_arg_matches(&matches)?, matches));
    let (arguments, matches) = match Arguments::command().try_get_matches_from(arguments).and_then(parse) {
        Ok(parsed) => parsed,
        Err(usage) => {
            let _ = usage.print();
            return usage.exit_code() as u8;
        }
    };
    if let Some(threads) = arguments.threads {
        // A program that calls this twice keeps its first pool.
        let _ = rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global();
    }
    let (inputs, paths) = named_files(&matches);
    let console = Console::new(
        arguments.json,
        paths.iter().any(|path| path == "-") && !matches!(arguments.command, Command::Study(_)),
    );
    let files = inputs.into_iter().chain(paths.into_iter().filter(|path| path != "-").map(Source::File));
    let outcome = match arguments.command {
        _ if let Err(error) = require_own_stdout(files) => Err(error),
        Command::Suggest(arguments) => suggest::run(&arguments, &console),
        Command::Learn(arguments) => learn::run(&arguments, &console),
        Command::Score(arguments) => score::run(&arguments, &console),
        Command::Similar(arguments) => similar::run(&arguments, &console),
        Command::Find(arguments) => find::run(&arguments, &console),
        Command::Connectivity(arguments) => connectivity::run(&arguments, &console),
        Command::Mate(arguments) => mate::run(&arguments, &console),
        Command::Beauty(arguments) => beauty::run(&arguments, &console),
        Command::Recall(arguments) => recall::run(&arguments, &console),
        Command::Serve(arguments) => serve::run(arguments, &console),
        Command::Review(arguments) => review::run(&arguments, &console),
        Command::Table(arguments) => table::run(&arguments, &console),
        Command::Completions { shell } => completions(shell, &console),
        Command::Games(arguments) => games::run(&arguments, &console),
        Command::Info(arguments) => info::run(&arguments, &console),
        Command::Chunks(arguments) => chunks::run(&arguments, &console),
        Command::Export(arguments) => export::run(&arguments, &console),
        Command::Study(arguments) => study::run(&arguments, &console),
        Command::Match(arguments) => matches::run(&arguments, &console),
        Command::Uci(arguments) => uci::run(&arguments),
        Command::Bench => bench::run(&console),
    };
    console.clear();
    // A program that embeds this one does not flush on our behalf when it ends.
    let outcome = outcome.and_then(|()| Ok(io::stdout().flush()?));
    match outcome {
        Err(error) if !is_closed_pipe(&error) => {
            console.warn(format!("error: {error}"));
            1
        }
        _ => 0,
    }
}

/// The files that a command is given: those that it reads games from, and all others.
fn named_files(matches: &ArgMatches) -> (Vec<Source>, Vec<PathBuf>) {
    fn all<T: Clone + Send + Sync + 'static>(matches: &ArgMatches) -> impl Iterator<Item = T> {
        let own = matches.subcommand().map_or(matches, |(_, own)| own);
        own.ids().filter_map(|id| own.try_get_many::<T>(id.as_str()).ok().flatten()).flatten().cloned()
    }
    (all(matches).chain(all::<OsString>(matches).map(Source::from)).collect(), all(matches).collect())
}

/// Appending to an input would never end, and printing into an output would be lost.
fn require_own_stdout(mut files: impl Iterator<Item = Source>) -> anyhow::Result<()> {
    let stdout =
        same_file::Handle::stdout().ok().filter(|out| out.as_file().metadata().is_ok_and(|file| file.is_file()));
    match stdout.and_then(|stdout| files.find(|file| !file.name().starts_with("/dev/") && is_source(&stdout, file))) {
        Some(file) => anyhow::bail!("{}: is standard output too; send that to another file", file.name()),
        None => Ok(()),
    }
}

/// How long work may go on after an interrupt.
const GRACE: std::time::Duration = std::time::Duration::from_secs(5);

/// Signals that stop at an interrupt, for work that has something to keep.
fn stop_on_interrupt() -> io::Result<Arc<Signals>> {
    let signals = Arc::new(Signals::default());
    for signal in [signal_hook::consts::SIGINT, signal_hook::consts::SIGTERM] {
        signal_hook::flag::register(signal, signals.flag())?;
    }
    // Work that waits for input would never notice.
    let watched = Arc::clone(&signals);
    std::thread::spawn(move || {
        while !watched.is_stopped() {
            std::thread::sleep(GRACE / 50);
        }
        std::thread::sleep(GRACE);
        std::process::exit(1)
    });
    Ok(signals)
}

fn name_and_value(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(name, value)| (name.trim().into(), value.trim().into())).ok_or("expected NAME=VALUE")
}

fn completions(shell: clap_complete::Shell, console: &Console) -> anyhow::Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "degroot", &mut script);
    Ok(console.stream(&script)?)
}

/// A reader such as `head` that has seen enough is not a failure.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let cause = match error.downcast_ref() {
        Some(crate::Error::Output(cause)) => Some(cause),
        _ => error.downcast_ref::<io::Error>(),
    };
    cause.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

/// Reads a file argument, where `-` is standard input.
fn source() -> impl clap::builder::TypedValueParser<Value = crate::games::Source> {
    clap::builder::TypedValueParser::map(clap::builder::PathBufValueParser::new(), crate::games::Source::from)
}

/// Reads a number above 0 and at most `most`.
fn positive(most: f64) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        text.parse()
            .ok()
            .filter(|&number| number > 0.0 && number <= most)
            .ok_or(format!("expected a number above 0 and at most {most}"))
    }
}
