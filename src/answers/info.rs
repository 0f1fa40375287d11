//! What a knowledge file holds.

use serde::Serialize;
use serde_json::Value;

use super::{
    Context, Request,
    options::{FileOptions, LibraryOptions},
};
use crate::{
    Result,
    games::printable,
    memory::{
        Knowledge, cases, chrest,
        clamp::{Clamp, End, Library},
        ggha,
        intuition::{Details, Intuition, Validation},
    },
    render::{Cell, Table, row, thousands},
    store::{Header, KnowledgeFile, Method},
};

/// Describe a knowledge file
#[derive(clap::Args)]
pub struct InfoRequest {
    #[command(flatten)]
    file: FileOptions,
    /// Check every block, even of a file too large to be checked on opening
    #[arg(long)]
    verify: bool,
    #[command(flatten)]
    library: LibraryOptions,
}

impl Request for InfoRequest {
    fn answer(&self, context: &Context<'_>) -> Result<()> {
        let file = self.file.path().map_or_else(|| Ok(Intuition::built_in_file()), KnowledgeFile::open)?;
        if self.verify {
            file.verify()?;
        }
        if file.header().method != Method::Clamp {
            self.library.require_unused()?;
        }
        let predicts = !matches!(file.header().method, Method::Evaluation | Method::Blend | Method::Plans);
        let knowledge = predicts.then(|| Knowledge::load(&file)).transpose()?;
        describe(file.header(), knowledge.as_ref(), file.size() as u64, self.library.library(), context)
    }
}

#[derive(Serialize)]
struct InfoAnswer<'a> {
    method: Method,
    games: u64,
    chunks: u64,
    bytes: u64,
    details: &'a Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    library: Option<Library>,
}

/// An evaluation, a blend and plans are no [`Knowledge`].
pub(super) fn describe(
    header: &Header,
    knowledge: Option<&Knowledge>,
    bytes: u64,
    library: Library,
    context: &Context<'_>,
) -> Result<()> {
    let (chunks, more) = match knowledge {
        Some(Knowledge::Intuition(model)) => (model.chunks(), intuition(model.details())),
        Some(Knowledge::Cases(library)) => (library.details().base_chunks, cases(library.details())),
        Some(Knowledge::Ggha(map)) => (map.details().options.chunks.into(), ggha(map.details())),
        Some(Knowledge::Chrest(net)) => (net.details().chunks.into(), chrest(net.details())),
        Some(Knowledge::Clamp(clamp)) => (clamp.count(library, context)?, collections(clamp, library)),
        None => (
            header.details["chunks"].as_u64().unwrap_or(0),
            header.details.as_object().into_iter().flatten().filter_map(field).collect(),
        ),
    };
    let &Header { method, games, ref details, .. } = header;
    let library = (method == Method::Clamp).then_some(library);
    context.result(&InfoAnswer { method, games, chunks, bytes, details, library }, || {
        let (games, chunks, megabytes) = (thousands(games), thousands(chunks), bytes as f64 / 1e6);
        match knowledge {
            Some(_) => format!(
                "method      {method}\ngames       {games}\nchunks      {chunks}\nsize        {megabytes:.1} MB\n{more}"
            ),
            None => format!("method             {method}\ngames              {games}\n{more}"),
        }
    })
}

fn field((name, value): (&String, &Value)) -> Option<String> {
    let shown = match value {
        Value::String(text) => printable(text),
        Value::Array(names) if names.first().is_some_and(Value::is_string) => {
            printable(&Vec::from_iter(names.iter().filter_map(Value::as_str)).join("; "))
        }
        _ => value.as_u64().map(thousands).or(value.as_f64().map(|number| format!("{number:.3}")))?,
    };
    Some(format!("{:19}{shown}\n", printable(name).replace('_', " ")))
}

fn collections(clamp: &Clamp, library: Library) -> String {
    let options = clamp.options();
    let filled = |end: End| {
        let full = end.moves().filter(|&mv| clamp.boards(end, mv) == options.collection_size as usize).count();
        format!(
            "{full} of {} collections are full, at {} boards",
            end.moves().count(),
            thousands(options.collection_size.into())
        )
    };
    format!(
        "library     {library}, on at least {}% of a move-to collection\nmove-to     {}\nmove-from   {}\nfirst ply   {}\n",
        options.support,
        filled(End::To),
        filled(End::From),
        options.first_ply
    )
}

fn cases(details: &cases::Details) -> String {
    let &cases::Details { positions, nodes, arcs, candidates, singletons, band, .. } = details;
    let [positions, nodes, arcs, candidates, singletons, least, most] =
        [positions, nodes, arcs, candidates, singletons, band[0].into(), band[1].into()].map(thousands);
    format!(
        "positions   {positions}\ngame graph  {nodes} nodes, {arcs} arcs\ncandidates  {candidates} chunks, {singletons} of them seen once\nkept        those seen {least} to {most} times\n{}",
        player(&details.player)
    )
}

fn ggha(details: &ggha::Details) -> String {
    let (error, epochs) = (details.errors.last().unwrap_or(&0.0), details.errors.len());
    let (active, positions) = (details.options.active, thousands(details.positions));
    format!(
        "active      {active} on a board\nlearned     {positions} boards in {epochs} epochs\nerror       {error:.2} a board, squared\n"
    )
}

fn chrest(details: &chrest::Details) -> String {
    let [templates, positions, hours, links] =
        [details.templates.into(), details.positions, details.hours.round() as u64, details.links].map(thousands);
    format!(
        "templates   {templates}\nlearned     {positions} boards, in {hours} hours by the model's clock\nlinks       {links} from a chunk to a move\n"
    )
}

fn player(names: &[String]) -> String {
    if names.is_empty() { String::new() } else { format!("player      {}\n", printable(&names.join("; "))) }
}

fn intuition(details: &Details) -> String {
    let start = if details.from_scratch { "from scratch" } else { "from an earlier model" };
    let mut text =
        format!("learned     {} positions in {} epochs, {start}\n", thousands(details.positions), details.epochs);
    let (usual, scale) = (details.scale.from_fide(details.default_rating), details.scale.label());
    text += &format!("unrated     {} games, taken as {usual} ({scale})\n", thousands(details.intake.unrated));
    if details.intake.set_up > 0 {
        text +=
            &format!("not used    {} games from set-up positions or of Chess960\n", thousands(details.intake.set_up));
    }
    let figures =
        |validation: Validation| format!("top-1 {:.1}%, log loss {:.3}", validation.top1, validation.log_loss);
    text += &format!(
        "held out    {} positions: {}",
        thousands(details.validation.positions as u64),
        figures(details.validation)
    );
    text += &details.validation_before.map_or("\n".into(), |before| format!(" (before: {})\n", figures(before)));
    text += &player(&details.player);
    if !details.habits.is_empty() {
        let mut table = Table::new("where the player differs most | % of their moves | % of others'");
        details.habits.iter().for_each(|habit| {
            table.push(row![habit.text.as_str(), Cell::Number(habit.player, 2), Cell::Number(habit.others, 2)])
        });
        text += &format!("\n{table}");
    }
    text
}
