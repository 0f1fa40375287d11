//! What is known of a position as a whole: its opening, its pawn structure, and each side's plans.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;
use shakmaty::{Chess, Color, Position};

use super::options::inputs;
use crate::{
    Result,
    games::{Game, OpeningName, Source},
    memory::plans::{Plan, Plans},
    perception::{pawn_structure, purposes::side_name},
    render::{Diagram, thousands},
    store::KnowledgeFile,
};

#[derive(clap::Args)]
pub(super) struct PlanOptions {
    /// Take plans from this file from `learn --method plans` [default: the masters']
    #[arg(long, value_name = "FILE")]
    plans: Option<PathBuf>,
}

impl PlanOptions {
    pub fn plans(&self) -> Result<Plans> {
        self.plans
            .as_ref()
            .map_or_else(|| Ok(Plans::built_in().clone()), |path| Plans::load(KnowledgeFile::open(path)?))
    }

    pub fn inputs(&self) -> Vec<Source> {
        inputs(&self.plans)
    }
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Outlook {
    opening: Option<OpeningName>,
    structure: Option<&'static str>,
    plans: SidesPlans,
}

#[derive(Serialize, JsonSchema)]
struct SidesPlans {
    white: Vec<Plan>,
    black: Vec<Plan>,
}

impl Outlook {
    /// `position` is the end of `game`.
    pub fn new(game: &Game, position: &Chess, plans: &Plans) -> Result<Self> {
        let plans = SidesPlans { white: plans.of(position, Color::White)?, black: plans.of(position, Color::Black)? };
        Ok(Self { opening: game.opening(), structure: pawn_structure(position.board()), plans })
    }

    fn sides(&self) -> [(Color, &[Plan]); 2] {
        [(Color::White, &self.plans.white), (Color::Black, &self.plans.black)]
    }

    fn lines(&self) -> Vec<String> {
        let opening = self.opening.map(|OpeningName { eco, name }| format!("Opening: {name} ({eco})"));
        let mut lines =
            Vec::from_iter(opening.into_iter().chain(self.structure.map(|name| format!("Pawn structure: {name}"))));
        for (side, plans) in self.sides().into_iter().filter(|(_, plans)| !plans.is_empty()) {
            lines.push(format!("{}'s usual plans, and how often they follow within ten moves:", side_name(side)));
            lines.extend(plans.iter().map(|plan| {
                format!("{:5.0}%  {} ({} games)", 100.0 * plan.share, plan.text, thousands(plan.games.into()))
            }));
        }
        lines
    }

    /// A paragraph that starts with a blank line, or nothing.
    pub fn text(&self) -> String {
        let lines = self.lines();
        if lines.is_empty() { String::new() } else { format!("\n{}\n", lines.join("\n")) }
    }

    /// A board with the plans as arrows, if there are any.
    pub fn diagram(&self, position: &Chess) -> Option<Diagram> {
        let steps = |(side, plans): (Color, &[Plan])| {
            Vec::from_iter(
                plans
                    .iter()
                    .flat_map(|plan| plan.squares.windows(2))
                    .map(|step| (step[0], step[1], side == position.turn())),
            )
        };
        let line = Some(self.sides().map(steps).concat()).filter(|line| !line.is_empty())?;
        Some(Diagram { line, ..Diagram::of_move(position, None, self.lines()) })
    }
}
