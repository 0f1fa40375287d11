//! A problem's solution as text, as JSON and as PGN.

use schemars::JsonSchema;
use serde::Serialize;
use shakmaty::{Chess, Move};

use crate::{
    games::{Annotation, Game, MoveNames, Note, Ply, numbered, play, san},
    search::mate::{Attack, Defence, Solution},
};

const INDENT: &str = "    ";

fn after(position: &Chess, ply: Ply) -> Chess {
    let mut after = position.clone();
    play(&mut after, ply);
    after
}

/// The lines that each answer of each defence starts. Defences that are answered alike share theirs.
fn defence_lines(position: &Chess, defences: &[Defence], number: u32) -> Vec<String> {
    let mut groups: Vec<(Vec<String>, Vec<String>)> = Vec::new();
    for defence in defences {
        let (name, lines) = (
            san(position, defence.mv),
            answer_lines(&after(position, Some(defence.mv)), &defence.answers, number + 1, "dual"),
        );
        match groups.iter_mut().find(|(_, others)| *others == lines) {
            Some((names, _)) => names.push(name),
            None => groups.push((vec![name], lines)),
        }
    }
    groups.into_iter().flat_map(|(names, lines)| join(format!("{number}...{}", names.join(", ")), lines)).collect()
}

/// Puts a heading before some lines: on the same line if only one of them starts at the margin.
fn join(heading: String, mut lines: Vec<String>) -> Vec<String> {
    if lines.iter().filter(|line| !line.starts_with(INDENT)).count() == 1 {
        // On the same line, a defence needs no number.
        let first = lines[0].split_once("...").filter(|(number, _)| number.parse::<u32>().is_ok());
        lines[0] = format!("{heading} {}", first.map_or(&lines[0][..], |(_, rest)| rest));
        return lines;
    }
    [heading].into_iter().chain(lines.into_iter().map(|line| format!("{INDENT}{line}"))).collect()
}

fn answer_lines(position: &Chess, answers: &[Attack], number: u32, several: &str) -> Vec<String> {
    let mark = if answers.len() > 1 { format!(" ({several})") } else { String::new() };
    if answers.iter().all(|answer| answer.mate_in == 1) {
        let mates: Vec<String> = answers.iter().map(|answer| san(position, answer.mv)).collect();
        return vec![format!("{number}.{}{mark}", mates.join(", "))];
    }
    answers.iter().flat_map(|answer| attack_lines(position, answer, number, &mark)).collect()
}

fn attack_lines(before: &Chess, attack: &Attack, number: u32, mark: &str) -> Vec<String> {
    let position = after(before, Some(attack.mv));
    let heading =
        format!("{number}.{}{mark}{}", san(before, attack.mv), if attack.is_zugzwang { " zugzwang" } else { "" });
    let defences = defence_lines(&position, &attack.defences, number);
    if attack.threats.is_empty() && !attack.is_zugzwang && number > 1 {
        return join(heading, defences);
    }
    let mut threats = Vec::new();
    if !attack.threats.is_empty() {
        threats = join("threat:".into(), answer_lines(&after(&position, None), &attack.threats, number + 1, "each"));
    }
    let heading = if threats.len() == 1 { format!("{heading} {}", threats.remove(0)) } else { heading };
    [heading].into_iter().chain(threats.iter().chain(&defences).map(|line| format!("{INDENT}{line}"))).collect()
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct SolutionTree {
    keys: Vec<AttackNode>,
    tries: Vec<AttackNode>,
    set_play: Vec<DefenceNode>,
    complete: bool,
    text: String,
}

#[derive(Serialize, JsonSchema)]
struct AttackNode {
    #[serde(flatten)]
    names: MoveNames,
    mate_in: u32,
    #[serde(flatten)]
    sequel: Option<Sequel>,
    #[serde(skip_serializing_if = "Option::is_none")]
    refutation: Option<MoveNames>,
}

#[derive(Serialize, JsonSchema)]
struct Sequel {
    threats: Vec<AttackNode>,
    zugzwang: bool,
    defences: Vec<DefenceNode>,
}

#[derive(Serialize, JsonSchema)]
struct DefenceNode {
    #[serde(flatten)]
    names: MoveNames,
    dual: bool,
    answers: Vec<AttackNode>,
}

fn attack_node(before: &Chess, attack: &Attack) -> AttackNode {
    let position = after(before, Some(attack.mv));
    let sequel = (attack.mate_in > 1).then(|| Sequel {
        threats: attack.threats.iter().map(|threat| attack_node(&after(&position, None), threat)).collect(),
        zugzwang: attack.is_zugzwang,
        defences: defence_nodes(&position, &attack.defences),
    });
    AttackNode { names: MoveNames::new(before, attack.mv), mate_in: attack.mate_in, sequel, refutation: None }
}

fn defence_nodes(position: &Chess, defences: &[Defence]) -> Vec<DefenceNode> {
    let node = |Defence { mv, answers }: &Defence| DefenceNode {
        names: MoveNames::new(position, *mv),
        dual: answers.len() > 1,
        answers: answers.iter().map(|answer| attack_node(&after(position, Some(*mv)), answer)).collect(),
    };
    defences.iter().map(node).collect()
}

/// A move of either side with its notes, and the moves that may follow it, the main one first.
struct Branch {
    mv: Ply,
    notes: Vec<Note>,
    next: Vec<Branch>,
}

impl Branch {
    fn of_attack(before: &Chess, attack: &Attack, notes: impl IntoIterator<Item = Note>) -> Self {
        let position = after(before, Some(attack.mv));
        let threats =
            Vec::from_iter(attack.threats.iter().map(|threat| numbered(&after(&position, None), [Some(threat.mv)])));
        let remark = attack
            .is_zugzwang
            .then(|| "zugzwang".into())
            .or((!threats.is_empty()).then(|| format!("threat: {}", threats.join(", "))));
        let notes = notes.into_iter().chain(remark.map(Note::Comment)).collect();
        Self { mv: Some(attack.mv), notes, next: Self::of_defences(&position, &attack.defences) }
    }

    fn of_defences(position: &Chess, defences: &[Defence]) -> Vec<Self> {
        let branch = |Defence { mv, answers }: &Defence| {
            let dual = |place: usize| (place > 0).then(|| Note::Comment("dual".into()));
            let next = answers
                .iter()
                .enumerate()
                .map(|(place, answer)| Self::of_attack(&after(position, Some(*mv)), answer, dual(place)));
            Self { mv: Some(*mv), notes: Vec::new(), next: next.collect() }
        };
        defences.iter().map(branch).collect()
    }

    /// Writes the first of some alternatives, the others as its variations, and then what follows the first.
    fn write(alternatives: &[Self], is_main: bool, game: &mut Game) {
        let Some((first, others)) = alternatives.split_first() else { return };
        let note = |game: &mut Game, note: Note| game.annotations.push(Annotation { after: game.moves.len(), note });
        if is_main {
            game.moves.push(first.mv)
        } else {
            note(game, Note::Move(first.mv))
        }
        first.notes.iter().for_each(|own| note(game, own.clone()));
        for other in others {
            note(game, Note::Open);
            Self::write(std::slice::from_ref(other), false, game);
            note(game, Note::Close);
        }
        Self::write(&first.next, is_main, game);
    }
}

impl Solution {
    /// As problemists write it, with the moves numbered from 1: set play, tries, and then the key.
    pub fn text(&self, position: &Chess) -> String {
        let section = |heading: &str, lines: Vec<String>| match &lines[..] {
            [] => String::new(),
            _ => format!("\n{heading}\n{}", lines.iter().map(|line| format!("  {line}\n")).collect::<String>()),
        };
        let tried = |attack: &Attack, refutation: Move| {
            let but = format!("{INDENT}but 1...{}!", san(&after(position, Some(attack.mv)), refutation));
            attack_lines(position, attack, 1, "?").into_iter().chain([but])
        };
        let keys =
            self.keys.iter().flat_map(|key| attack_lines(position, key, 1, if key.mate_in > 1 { "!" } else { "" }));
        section("Set play", defence_lines(&after(position, None), &self.set_play, 1))
            + &section("Tries", self.tries.iter().flat_map(|near| tried(&near.attack, near.refutation)).collect())
            + &section(if self.keys.len() > 1 { "Keys" } else { "Key" }, keys.collect())
    }

    /// As a tree of moves.
    pub fn json(&self, position: &Chess) -> serde_json::Value {
        serde_json::json!(self.tree(position))
    }

    pub(crate) fn tree(&self, position: &Chess) -> SolutionTree {
        let tries = self.tries.iter().map(|near| AttackNode {
            refutation: Some(MoveNames::new(&after(position, Some(near.attack.mv)), near.refutation)),
            ..attack_node(position, &near.attack)
        });
        SolutionTree {
            keys: self.keys.iter().map(|key| attack_node(position, key)).collect(),
            tries: tries.collect(),
            set_play: defence_nodes(&after(position, None), &self.set_play),
            complete: self.is_complete,
            text: self.text(position).trim_start().into(),
        }
    }

    /// As a game: the key is its main line, and cooks and tries are variations. Set play is a comment, since not every
    /// program reads null moves.
    pub fn game(&self, position: &Chess) -> Game {
        let cook = |place: usize| [Note::Nag(1)].into_iter().chain((place > 0).then(|| Note::Comment("cook".into())));
        let keys = self.keys.iter().enumerate().map(|(place, key)| Branch::of_attack(position, key, cook(place)));
        let tries = self.tries.iter().map(|near| {
            let mut branch = Branch::of_attack(position, &near.attack, [Note::Nag(2)]);
            branch.next.insert(0, Branch { mv: Some(near.refutation), notes: vec![Note::Nag(1)], next: Vec::new() });
            branch
        });
        let mut game = Game { start: position.clone(), ..Game::default() };
        if !self.set_play.is_empty() {
            let lines = defence_lines(&after(position, None), &self.set_play, 1);
            let text = lines.iter().map(|line| line.trim_start()).collect::<Vec<_>>().join("; ");
            game.annotations.push(Annotation { after: 0, note: Note::Comment(format!("Set play: {text}")) });
        }
        Branch::write(&keys.chain(tries).collect::<Vec<_>>(), true, &mut game);
        game
    }
}
