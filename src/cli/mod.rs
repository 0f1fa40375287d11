//! The command line. It parses and prints, and [`answers`](crate::answers) has the commands.

mod console;

use std::{
    ffi::OsString,
    io::{self, IsTerminal, Write},
    path::PathBuf,
    sync::Arc,
};

use clap::{ArgMatches, Args, CommandFactory, FromArgMatches, Parser, parser::ValueSource};

use self::console::Console;
#[cfg(fuzzing)]
pub use crate::uci::fuzz as fuzz_uci;
use crate::{
    Error, Progress, Result,
    answers::{COMMANDS, Command, Context, Given, Named, Request, study::StudyRequest},
    games::Source,
    search::Signals,
    server::ServeRequest,
    store::is_source,
    uci::UciRequest,
};

/// Chess intuition that you can inspect: learn patterns from games, predict human moves, and see why.
#[derive(Parser)]
#[command(name = "degroot", bin_name = "degroot", version, max_term_width = 110)]
#[command(subcommand_required = true, arg_required_else_help = true)]
struct Everywhere {
    /// Print JSON, for programs
    #[arg(long, global = true, help_heading = "Everywhere")]
    json: bool,
    /// How many threads to use [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024), help_heading = "Everywhere")]
    threads: Option<u16>,
}

/// Print completions for a shell
#[derive(Args)]
struct CompletionsRequest {
    /// The shell
    shell: clap_complete::Shell,
}

impl Request for CompletionsRequest {
    fn answer(&self, context: &Context<'_>) -> Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut parser(), "degroot", &mut script);
        Ok(context.stream(&script)?)
    }
}

fn commands() -> impl Iterator<Item = Command> {
    COMMANDS.iter().copied().chain([
        Command::of::<ServeRequest>("serve"),
        Command::of::<UciRequest>("uci"),
        Command::of::<StudyRequest>("study"),
        Command::of::<CompletionsRequest>("completions"),
    ])
}

fn parser() -> clap::Command {
    Everywhere::command().subcommands(commands().map(|command| (command.declare)(clap::Command::new(command.name))))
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
    let parse = |matches| Ok((Everywhere::from_arg_matches(&matches)?, matches));
    let (arguments, matches) = match parser().try_get_matches_from(arguments).and_then(parse) {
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
    let Some((command, own)) =
        commands().find_map(|command| Some((command, matches.subcommand_matches(command.name)?)))
    else {
        return 2;
    };
    let (inputs, paths) = named_files(own);
    let console = Console::new(paths.iter().any(|path| path == "-") && command.name != "study");
    let mut context = Context::new(Given::Arguments, &console);
    context.terminal = Some(&console);
    context.is_json = arguments.json;
    context.typed = typed(own);
    let files = inputs.into_iter().chain(paths.into_iter().filter(|path| path != "-").map(Source::File));
    let outcome = require_own_stdout(files).and_then(|()| {
        if matches!(command.name, "mate" | "match") {
            stop_on_interrupt(&context.signals)?;
        }
        (command.run)(own, &context)
    });
    console.clear();
    // A program that embeds this one does not flush on our behalf when it ends.
    let outcome = outcome.and_then(|()| Ok(io::stdout().flush()?));
    match outcome {
        // A reader such as `head` that has seen enough is not a failure.
        Err(Error::Output(cause)) if cause.kind() == io::ErrorKind::BrokenPipe => 0,
        Err(error) => {
            console.note(&format!("error: {error}"));
            1
        }
        Ok(()) => 0,
    }
}

fn typed(matches: &ArgMatches) -> Vec<Named> {
    let given =
        matches.ids().map(clap::Id::as_str).filter(|id| matches.value_source(id) == Some(ValueSource::CommandLine));
    let values = |id: &str| {
        Vec::from_iter(matches.get_raw(id).into_iter().flatten().map(|raw| (id.into(), raw.to_string_lossy().into())))
    };
    given.flat_map(values).collect()
}

/// The files that a command is given: those that it reads games from, and all others.
fn named_files(matches: &ArgMatches) -> (Vec<Source>, Vec<PathBuf>) {
    fn all<T: Clone + Send + Sync + 'static>(own: &ArgMatches) -> impl Iterator<Item = T> {
        own.ids().filter_map(|id| own.try_get_many::<T>(id.as_str()).ok().flatten()).flatten().cloned()
    }
    (all(matches).chain(all::<OsString>(matches).map(Source::from)).collect(), all(matches).collect())
}

/// Appending to an input would never end, and printing into an output would be lost.
fn require_own_stdout(mut files: impl Iterator<Item = Source>) -> Result<()> {
    let stdout =
        same_file::Handle::stdout().ok().filter(|out| out.as_file().metadata().is_ok_and(|file| file.is_file()));
    match stdout.and_then(|stdout| files.find(|file| !file.name().starts_with("/dev/") && is_source(&stdout, file))) {
        Some(file) => Err(Error::file(file.name(), "is standard output too; send that to another file")),
        None => Ok(()),
    }
}

/// How long work may go on after an interrupt.
const GRACE: std::time::Duration = std::time::Duration::from_secs(5);

/// For work that has something to keep.
fn stop_on_interrupt(signals: &Arc<Signals>) -> io::Result<()> {
    for signal in [signal_hook::consts::SIGINT, signal_hook::consts::SIGTERM] {
        signal_hook::flag::register(signal, signals.flag())?;
    }
    // Work that waits for input would never notice.
    let watched = Arc::clone(signals);
    std::thread::spawn(move || {
        while !watched.is_stopped() {
            std::thread::sleep(GRACE / 50);
        }
        std::thread::sleep(GRACE);
        std::process::exit(1)
    });
    Ok(())
}
