//! What a request is given beside its options, and where its answers go.

use std::{
    ffi::OsString,
    io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

use serde::Serialize;
use serde_json::{Value, json};

use super::{Model, Show};
use crate::{
    Error, Progress, Result,
    error::ensure,
    games::{Game, Reader, Skipped, Source, Summary, excerpt, parse_problem},
    render::thousands,
    search::{Searchers, Signals},
    store::Output,
};

/// Commands other than `games` name only this many skipped games.
const SKIPS_NAMED: usize = 5;
const EXTENSIONS: [&str; 9] = [".pgn", ".epd", ".fen", ".tsv", ".txt", ".zst", ".gz", ".bz2", ".zip"];
/// The longest game that a server takes.
const MAX_SERVED_PLIES: usize = 1200;

/// Reads a position, as [`parse_position`](crate::games::parse_position) and [`parse_problem`] do.
pub type Parser = fn(&str) -> Result<Game>;
pub(super) type Write<'a> = dyn FnMut(&[u8]) -> io::Result<()> + 'a;

/// What a request is about.
#[derive(Default)]
pub enum Given<'a> {
    /// Whatever its own arguments name.
    #[default]
    Arguments,
    /// A FEN, or moves from the start.
    Text(String),
    /// A position from elsewhere. It is told which parser would judge it as text.
    Position(Box<dyn Fn(Parser) -> Result<Game> + Sync + 'a>),
    /// Games that have been read.
    Games(Vec<Game>),
    /// Files of games.
    Files(Vec<Source>),
}

/// Takes answers as text, as soon as each is known.
pub(crate) trait Terminal: Sync {
    /// Text for people, with ANSI colours.
    fn print(&self, text: &str) -> io::Result<()>;
    /// Bytes that go out as they are.
    fn stream(&self, bytes: &[u8]) -> io::Result<()>;
}

/// The forms that an answer is wanted in. In JSON they are further keys.
#[derive(Clone, Copy, Default)]
pub(super) struct Forms {
    pub pgn: bool,
    pub html: bool,
}

/// A request's input, and the place for its answers.
///
/// ```
/// use degroot::answers::{Command, Context, Given};
///
/// let context = Context::new(Given::Text("f3 e5 g4".into()), &());
/// Command::named("mate")?.ask(&[("in".into(), "1")], &context)?;
/// assert_eq!(context.answers()[0].json()["keys"][0], "d8h4");
/// # Ok::<(), degroot::Error>(())
/// ```
pub struct Context<'a> {
    /// Knowledge that options such as `with` can name in place of a file.
    pub models: Vec<(String, Arc<Model>)>,
    /// Stops long work.
    pub signals: Arc<Signals>,
    pub(crate) given: Given<'a>,
    pub(crate) progress: &'a dyn Progress,
    /// Without one, answers are kept.
    pub(crate) terminal: Option<&'a dyn Terminal>,
    pub(crate) is_json: bool,
    /// The engines of a server, whose clients can name only its models.
    pub(crate) server: Option<&'a Searchers>,
    /// The command line's options as they were typed, which a server passes on to its requests.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub(crate) typed: Vec<super::command::Named>,
    kept: Mutex<Vec<Box<dyn Show + Send + Sync>>>,
    read: Mutex<Summary>,
}

impl<'a> Context<'a> {
    /// A context that keeps its answers.
    pub fn new(given: Given<'a>, progress: &'a dyn Progress) -> Self {
        let (models, signals, typed, kept, read) = Default::default();
        Self { models, signals, given, progress, terminal: None, is_json: false, server: None, typed, kept, read }
    }

    /// Takes out the answers so far.
    pub fn answers(&self) -> Vec<Box<dyn Show + Send + Sync>> {
        std::mem::take(&mut self.kept.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// What the reading of files found.
    pub fn summary(&self) -> Summary {
        self.read.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// The knowledge that an option names. The default is a server's first, or else the built-in model.
    ///
    /// # Errors
    ///
    /// If it cannot be opened.
    pub fn model(&self, name: Option<&Path>) -> Result<Arc<Model>> {
        let is_named = |own: &String| name.map_or(self.server.is_some(), |name| name == Path::new(own));
        match (self.models.iter().find(|(own, _)| is_named(own)), name) {
            (Some((_, model)), _) => Ok(Arc::clone(model)),
            (None, None) => Ok(Model::built_in()),
            (None, Some(path)) => {
                let name = excerpt(path.as_os_str().as_encoded_bytes());
                ensure!(self.server.is_none(), "no file that is loaded has the name {name}: /api/info lists them");
                Model::open(path).map(Arc::new)
            }
        }
    }

    /// The library that is named, or else a server's first, or else the bundled sample's.
    pub(super) fn library(&self, name: Option<&Path>, needs_index: bool) -> Result<Arc<Model>> {
        match self.models.iter().find(|(_, model)| model.library().is_ok()) {
            _ if name.is_some() => self.model(name),
            Some((_, model)) => Ok(Arc::clone(model)),
            None => {
                self.advise("Searching the bundled sample of world champions' games. For others: degroot learn FILE --method cases -o OUT, then --with OUT.");
                Model::sample(needs_index)
            }
        }
    }

    /// The text of the position, if it came as text.
    pub(super) fn text(&self, words: &[String]) -> Result<String> {
        match &self.given {
            Given::Text(text) => Ok(text.clone()),
            _ if words.is_empty() => {
                Err(Error::invalid("this request needs a position: a FEN, or moves from the start"))
            }
            _ => Ok(words.join(" ")),
        }
    }

    /// The game that leads to the position.
    pub(super) fn position(&self, words: &[String], parse: Parser) -> Result<Game> {
        let game = if let Given::Position(game) = &self.given { game(parse) } else { parse(&self.text(words)?) }?;
        self.admit(game)
    }

    pub(super) fn admit(&self, game: Game) -> Result<Game> {
        let is_short = self.server.is_none() || game.moves.len() <= MAX_SERVED_PLIES;
        ensure!(is_short, "a game may have at most {MAX_SERVED_PLIES} plies");
        Ok(game)
    }

    pub(super) fn files<'b>(&'b self, named: &'b [Source]) -> &'b [Source] {
        if let Given::Files(files) = &self.given { files } else { named }
    }

    /// The files of arguments that name either a file or a position.
    pub(super) fn files_among(&self, words: &[OsString]) -> Vec<Source> {
        let name = words.join(" ".as_ref());
        let lower = name.to_string_lossy().to_lowercase();
        let is_file = name == "-" || Path::new(&name).exists() || EXTENSIONS.iter().any(|end| lower.ends_with(end));
        self.files(&Vec::from_iter(is_file.then(|| Source::from(&name)))).to_vec()
    }

    /// Visits each record of such arguments in order, and each that cannot be read in its place.
    pub(super) fn for_each(
        &self,
        (words, files): (&[OsString], &[Source]),
        progress: &dyn Progress,
        mut visit: impl FnMut(Result<Game, Skipped>) -> Result<()>,
    ) -> Result<()> {
        match &self.given {
            Given::Games(games) => games.iter().try_for_each(|game| visit(Ok(self.admit(game.clone())?))),
            _ if files.is_empty() => {
                let words = Vec::from_iter(words.iter().map(|word| word.to_string_lossy().into_owned()));
                visit(Ok(self.position(&words, parse_problem)?))
            }
            _ => Reader::new(files, progress).for_each(visit).map(|summary| self.report_faults(summary)),
        }
    }

    /// Says what only somebody at a terminal needs.
    pub(super) fn advise(&self, text: &str) {
        self.terminal.inspect(|_| self.note(text));
    }

    /// Names the first few games that were skipped, and counts the rest.
    pub(super) fn report(&self, summary: Summary) {
        summary.skipped.iter().take(SKIPS_NAMED).for_each(|skipped| self.advise(&format!("skipped {skipped}")));
        if let more @ 1.. = summary.skipped_games.saturating_sub(SKIPS_NAMED as u64) {
            self.advise(&format!("skipped {} more: `degroot games` lists them", thousands(more)));
        }
        self.report_faults(summary);
    }

    /// The same for the faults that cost no game.
    fn report_faults(&self, summary: Summary) {
        summary.warnings.iter().take(SKIPS_NAMED).for_each(|warning| self.advise(&format!("warning: {warning}")));
        if summary.warnings.len() > SKIPS_NAMED {
            self.advise("warning: there are more, which `degroot games` lists");
        }
        *self.read.lock().unwrap_or_else(PoisonError::into_inner) = summary;
    }

    /// An answer as a terminal gets it.
    pub(super) fn render(&self, answer: &impl Show, forms: Forms) -> Result<String> {
        Ok(match () {
            _ if self.is_json && (forms.pgn || forms.html) => format!("{}\n", json_with(answer, forms)?),
            _ if self.is_json => answer.json_lines(),
            _ if forms.html => answer.html()?.unwrap_or_default(),
            _ if forms.pgn => answer.pgn()?.unwrap_or_default(),
            _ => answer.text(),
        })
    }

    pub(super) fn show(&self, answer: impl Show + Send + Sync + 'static, forms: Forms) -> Result<()> {
        let Some(terminal) = self.terminal else {
            let is_plain = !self.is_json || !forms.pgn && !forms.html;
            let kept: Box<dyn Show + Send + Sync> =
                if is_plain { Box::new(answer) } else { Box::new(Plain(json_with(&answer, forms)?, String::new())) };
            self.kept.lock().unwrap_or_else(PoisonError::into_inner).push(kept);
            return Ok(());
        };
        let (text, is_for_people) = (self.render(&answer, forms)?, !self.is_json && !forms.pgn && !forms.html);
        Ok(if is_for_people { terminal.print(&text) } else { terminal.stream(text.as_bytes()) }?)
    }

    /// Shows an answer that has no picture.
    pub(crate) fn result(&self, json: &impl Serialize, text: impl FnOnce() -> String) -> Result<()> {
        self.show(Plain(json!(json), if self.is_json { String::new() } else { text() }), Forms::default())
    }

    pub(crate) fn stream(&self, bytes: &[u8]) -> io::Result<()> {
        self.terminal.map_or(Ok(()), |terminal| terminal.stream(bytes))
    }

    /// Lets `work` write a stream of results: to a file that appears only if it succeeds, or else to the terminal.
    pub(super) fn write_to(
        &self,
        output: Option<Output>,
        work: impl FnOnce(&mut Write<'_>) -> Result<()>,
    ) -> Result<()> {
        let Some(output) = output else { return work(&mut |bytes| self.stream(bytes)) };
        // A fault of the input keeps its own message, and one in writing gets the file's name.
        let mut fault = None;
        let written = output.write(|out| {
            work(&mut |bytes| out.write_all(bytes)).map_err(|error| match error {
                Error::Output(cause) => cause,
                other => io::Error::other(fault.insert(other).to_string()),
            })
        });
        fault.map_or(written, Err)
    }
}

impl Progress for Context<'_> {
    fn start(&self, stage: &str, total: Option<u64>) {
        self.progress.start(stage, total);
    }

    fn advance(&self, steps: u64) {
        self.progress.advance(steps);
    }

    fn note(&self, text: &str) {
        self.progress.note(text);
    }
}

/// Checks the file that an option names, before the work whose result will go there.
pub(super) fn output(path: &Option<PathBuf>, inputs: &[Source]) -> Result<Option<Output>> {
    path.as_ref().map(|path| Output::new(path, inputs)).transpose()
}

/// Writes an answer's picture, if a file was named for it.
pub(super) fn draw(answer: &impl Show, output: Option<Output>) -> Result<()> {
    let Some(output) = output else { return Ok(()) };
    let svg = answer.svg()?;
    output.write(|out| out.write_all(svg.as_bytes()))
}

fn json_with(answer: &impl Show, forms: Forms) -> Result<Value> {
    let mut json = answer.json();
    if forms.pgn {
        json["pgn"] = answer.pgn()?.into();
    }
    if forms.html {
        json["html"] = answer.html()?.into();
    }
    Ok(json)
}

struct Plain(Value, String);

impl Show for Plain {
    fn json(&self) -> Value {
        self.0.clone()
    }

    fn text(&self) -> String {
        self.1.clone()
    }

    fn svg(&self) -> Result<String> {
        Err(Error::invalid("this answer has no picture"))
    }
}
