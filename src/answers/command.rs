//! The commands. A request's struct declares its options once, for the command line, HTTP and Python.

use std::{
    ffi::{OsStr, OsString},
    sync::OnceLock,
};

use clap::{Arg, ArgAction, ArgMatches, Args, builder::Resettable};

use super::*;
use crate::{Error, Result, error::ensure, games::excerpt};

/// A command's options, with their defaults and checks, and the work that answers them.
pub trait Request: Args {
    /// Does the work, and hands each answer to `context`.
    ///
    /// # Errors
    ///
    /// If the input or the options are not valid, or the work fails.
    fn answer(&self, context: &Context<'_>) -> Result<()>;
}

/// A [`Request`] under its name.
#[derive(Clone, Copy)]
pub struct Command {
    /// Its name.
    pub name: &'static str,
    pub(crate) declare: fn(clap::Command) -> clap::Command,
    pub(crate) run: fn(&ArgMatches, &Context<'_>) -> Result<()>,
}

/// The commands of the command line.
pub const COMMANDS: &[Command] = &[
    Command::of::<suggest::SuggestRequest>("suggest"),
    Command::of::<explain::ExplainRequest>("explain"),
    Command::of::<review::ReviewRequest>("review"),
    Command::of::<learn::LearnRequest>("learn"),
    Command::of::<score::ScoreRequest>("score"),
    Command::of::<similar::SimilarRequest>("similar"),
    Command::of::<find::FindRequest>("find"),
    Command::of::<connectivity::ConnectivityRequest>("connectivity"),
    Command::of::<mate::MateRequest>("mate"),
    Command::of::<beauty::BeautyRequest>("beauty"),
    Command::of::<recall::RecallRequest>("recall"),
    Command::of::<table::TableRequest>("table"),
    Command::of::<games::GamesRequest>("games"),
    Command::of::<info::InfoRequest>("info"),
    Command::of::<chunks::ChunksRequest>("chunks"),
    Command::of::<export::ExportRequest>("export"),
    Command::of::<matches::MatchRequest>("match"),
    Command::of::<bench::BenchRequest>("bench"),
];

/// What only a board on a page asks, so that it needs no rules of its own.
const BOARD: &[Command] = &[
    Command::of::<model::LoadedRequest>("loaded"),
    Command::of::<board::PositionRequest>("position"),
    Command::of::<board::RatingsRequest>("ratings"),
    Command::of::<board::EvaluateRequest>("evaluate"),
    Command::of::<board::PlayRequest>("play"),
    Command::of::<board::TreesRequest>("trees"),
];

/// An option's name and its value.
pub(crate) type Named = (String, String);

impl Command {
    pub(crate) const fn of<R: Request>(name: &'static str) -> Self {
        let run =
            |matches: &ArgMatches, context: &Context<'_>| R::from_arg_matches(matches).map_err(usage)?.answer(context);
        Self { name, declare: R::augment_args, run }
    }

    /// The command of this name.
    ///
    /// # Errors
    ///
    /// If there is none.
    pub fn named(name: &str) -> Result<Self> {
        let found = COMMANDS.iter().chain(BOARD).find(|command| command.name == name);
        found.copied().ok_or_else(|| Error::Invalid(format!("there is no command {}", excerpt(name))))
    }

    /// Its options as a program gives them. Nothing is required, since the context has the input.
    pub fn options(self) -> &'static clap::Command {
        static PARSERS: [OnceLock<clap::Command>; COMMANDS.len() + BOARD.len()] = [const { OnceLock::new() }; _];
        let place = COMMANDS.iter().chain(BOARD).position(|own| own.name == self.name);
        PARSERS[place.expect("only a listed command is public")].get_or_init(|| self.parser())
    }

    fn parser(self) -> clap::Command {
        let bare = clap::Command::new(self.name).no_binary_name(true).disable_help_flag(true);
        let mut parser = (self.declare)(bare)
            .mut_args(|option| option.required(false).required_unless_present(Resettable::Reset))
            .arg(Arg::new("json").long("json").action(ArgAction::SetTrue));
        parser.build();
        parser
    }

    pub(crate) fn option(self, name: &str) -> Result<&'static Arg> {
        let dashed = name.replace('_', "-");
        let found =
            self.options().get_arguments().find(|own| own.get_long().unwrap_or(own.get_id().as_str()) == dashed);
        found.ok_or_else(|| Error::Invalid(format!("{} has no option {}", self.name, excerpt(name))))
    }

    fn matches(self, options: &[(String, impl AsRef<OsStr>)]) -> Result<ArgMatches> {
        let (mut words, mut positional) = (Vec::new(), vec![OsString::from("--")]);
        for (name, value) in options {
            let (option, value) = (self.option(name)?, value.as_ref());
            match option.get_long() {
                None => positional.push(value.into()),
                Some(long) if option.get_action().takes_values() => {
                    words.push([format!("--{long}=").as_ref(), value].join("".as_ref()))
                }
                Some(long) => {
                    ensure!(value == "true" || value == "false", "{name} is true or false");
                    words.extend((value == "true").then(|| format!("--{long}").into()));
                }
            }
        }
        self.options().clone().try_get_matches_from(words.into_iter().chain(positional)).map_err(usage)
    }

    /// Its request with these options, for a caller that needs more than [`Command::ask`] gives.
    ///
    /// # Errors
    ///
    /// If an option is unknown or not valid.
    pub fn request<R: Request>(self, options: &[(String, impl AsRef<OsStr>)]) -> Result<R> {
        R::from_arg_matches(&self.matches(options)?).map_err(usage)
    }

    /// Runs it with these options: each a name, with dashes or underscores, and a value. A flag is `true` or `false`.
    /// The answers are then in `context`.
    ///
    /// # Errors
    ///
    /// If an option is unknown or not valid, and as [`Request::answer`].
    pub fn ask(self, options: &[(String, impl AsRef<OsStr>)], context: &Context<'_>) -> Result<()> {
        (self.run)(&self.matches(options)?, context)
    }
}

/// The command line's message, without its advice on `--help`.
fn usage(error: clap::Error) -> Error {
    let text = error.render().to_string();
    let words = text.split("\n\n").next().unwrap_or_default().split_whitespace().skip(1);
    Error::Invalid(Vec::from_iter(words).join(" "))
}
