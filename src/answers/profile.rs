//! One player across many games.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};
use shakmaty::Color;

use super::{
    Show,
    report::profile_html,
    review::{ReviewedMove, diagram, heading},
};
use crate::{
    Result,
    games::{Game, fen, printable, san},
    judgement::review::{Example, Opening, Profile, Weakness},
    render::Diagram,
};

/// How many plies of the best line a puzzle has.
const PUZZLE_PLIES: usize = 3;

impl Profile {
    /// The two lists, each with its heading and with what its chances are, if any game was reviewed.
    pub(super) fn lists(&self) -> impl Iterator<Item = (&'static str, &'static str, &[Weakness])> {
        let lists = [
            ("Often missed", "times that it marked the best move", &self.missed[..]),
            ("Over-trusted", "moves that had it", &self.over_trusted),
        ];
        lists.into_iter().filter(|_| self.games[1] > 0)
    }

    pub(super) fn headline(&self) -> String {
        let ([games, reviewed], [moves, mistakes]) = (self.games, self.moves);
        format!("Games reviewed: {reviewed} of {games}. Mistakes: {mistakes} in {moves} moves.")
    }

    fn examples(&self) -> Vec<(&Weakness, &Example)> {
        let mut seen = std::collections::HashSet::new();
        let all = self
            .missed
            .iter()
            .chain(&self.over_trusted)
            .flat_map(|weakness| weakness.examples.iter().map(move |example| (weakness, example)));
        all.filter(|(_, example)| seen.insert(fen(&example.reviewed.position))).collect()
    }

    /// Each example once, as a puzzle whose main line is the best play.
    pub fn puzzles(&self) -> String {
        let puzzle = |(weakness, Example { reviewed, record }): (&Weakness, &Example)| {
            let line = Game::of_line(&reviewed.position, &reviewed.line[..reviewed.line.len().min(PUZZLE_PLIES)]);
            let mut puzzle = Game { tags: record.problem_tags(None), ..line };
            puzzle.comment(
                1,
                format!("The game had {}. {} The chunk: {}.", heading(reviewed), reviewed.remark(), weakness.text),
            );
            format!("{puzzle}\n")
        };
        self.examples().into_iter().map(puzzle).collect()
    }
}

pub(super) fn caption(Example { reviewed, record }: &Example) -> String {
    format!("{} in place of {}: {}", heading(reviewed), san(&reviewed.position, reviewed.best.mv), record.title())
}

/// A line of the tree as far as it does not branch, and the move at which that ends.
pub(super) fn stretch(mut opening: &Opening) -> (String, &Opening) {
    let mut moves = opening.name.clone();
    while let [only] = &opening.next[..]
        && only.games == opening.games
    {
        (moves, opening) =
            (format!("{moves} {}", only.name.split_once("...").map_or(&only.name[..], |(_, bare)| bare)), only);
    }
    (moves, opening)
}

pub(super) fn results(opening: &Opening) -> String {
    let score = opening.score().map_or(String::new(), |score| format!(", {score:.0}%"));
    format!(
        "{} game{}: +{} ={} -{}{score}",
        opening.games,
        if opening.games == 1 { "" } else { "s" },
        opening.wins,
        opening.draws,
        opening.losses
    )
}

fn tree(openings: &[Opening], depth: usize) -> String {
    let branch = |(moves, last): (String, &Opening)| {
        format!("{:44} {}\n{}", "  ".repeat(depth) + &moves, results(last), tree(&last.next, depth + 1))
    };
    openings.iter().map(stretch).map(branch).collect()
}

#[derive(Serialize, JsonSchema)]
pub(super) struct ProfileAnswer<'a> {
    player: &'a [String],
    games: usize,
    reviewed: usize,
    positions: usize,
    mistakes: usize,
    missed: Vec<Habit<'a>>,
    over_trusted: Vec<Habit<'a>>,
    openings: Repertoire<'a>,
}

#[derive(Serialize, JsonSchema)]
struct Repertoire<'a> {
    white: &'a [Opening],
    black: &'a [Opening],
}

#[derive(Serialize, JsonSchema)]
struct Habit<'a> {
    text: &'a str,
    chances: usize,
    mistakes: usize,
    cost: f64,
    examples: Vec<Instance<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct Instance<'a> {
    #[serde(flatten)]
    mistake: ReviewedMove<'a>,
    game: String,
}

fn habit(weakness: &Weakness) -> Habit<'_> {
    let examples = weakness
        .examples
        .iter()
        .map(|own| Instance { mistake: ReviewedMove::of(Some(&own.reviewed)), game: own.record.title() });
    Habit {
        text: &weakness.text,
        chances: weakness.chances,
        mistakes: weakness.mistakes,
        cost: weakness.cost,
        examples: examples.collect(),
    }
}

impl Show for Profile {
    fn json(&self) -> Value {
        let ([games, reviewed], [positions, mistakes]) = (self.games, self.moves);
        let [missed, over_trusted] = [&self.missed, &self.over_trusted].map(|list| list.iter().map(habit).collect());
        let openings = Repertoire { white: &self.openings.white, black: &self.openings.black };
        json!(ProfileAnswer {
            player: &self.names,
            games,
            reviewed,
            positions,
            mistakes,
            missed,
            over_trusted,
            openings
        })
    }

    fn pgn(&self) -> Result<Option<String>> {
        Ok(Some(self.puzzles()))
    }

    fn html(&self) -> Result<Option<String>> {
        Ok(Some(profile_html(self)))
    }

    fn text(&self) -> String {
        let mut text = format!("\x1b[1m{}\x1b[0m\n{}\n", printable(&self.names.join("; ")), self.headline());
        for (title, chances, weaknesses) in self.lists() {
            text += &format!(
                "\n\x1b[1m{title}\x1b[0m\n{}",
                if weaknesses.is_empty() { "Nothing stands out.\n" } else { "" }
            );
            for (place, weakness) in (1..).zip(weaknesses) {
                text += &format!(
                    "{place:2}. {}: wrong in {} of {} {chances}\n",
                    weakness.text, weakness.mistakes, weakness.chances
                );
                text.extend(weakness.examples.iter().take(2).map(|example| {
                    format!("      {}\n        {}\n", caption(example), fen(&example.reviewed.position))
                }));
            }
        }
        for color in Color::ALL.into_iter().filter(|&color| !self.openings[color].is_empty()) {
            text += &format!(
                "\n\x1b[1mOpenings as {}\x1b[0m\n{}",
                color.fold_wb("White", "Black"),
                tree(&self.openings[color], 0)
            );
        }
        text
    }

    fn svg(&self) -> Result<String> {
        let draw = |(weakness, example): (&Weakness, &Example)| Diagram {
            caption: vec![weakness.text.clone(), caption(example)],
            ..diagram(&example.reviewed)
        };
        Ok(Diagram::svg_sheet(&Vec::from_iter(self.examples().into_iter().map(draw))))
    }
}
