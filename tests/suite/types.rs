//! The page's and Python's types are generated from the Rust structs. `UPDATE_TYPES=1 cargo test types` rewrites them.

use degroot::answers::{Command, schemas};
use serde_json::Value;

const NOTICE: &str = "Generated from the Rust structs by `UPDATE_TYPES=1 cargo test types`.";

/// A language's spellings.
struct Language {
    plain: [&'static str; 6],
    list: fn(String) -> String,
    map: fn(String) -> String,
    literal: fn(&Value) -> String,
}

const TYPESCRIPT: Language = Language {
    plain: ["string", "number", "number", "boolean", "null", "any"],
    list: |item| format!("Array<{item}>"),
    map: |item| format!("Record<string, {item}>"),
    literal: Value::to_string,
};
const PYTHON: Language = Language {
    plain: ["str", "int", "float", "bool", "None", "Any"],
    list: |item| format!("list[{item}]"),
    map: |_| "Record".into(),
    literal: |value| format!("Literal[{value}]"),
};

impl Language {
    fn spell(&self, schema: &Value) -> String {
        let union = |all: &Value, each: &dyn Fn(&Value) -> String| {
            all.as_array().map(|all| Vec::from_iter(all.iter().map(each)).join(" | "))
        };
        let of_type = |name: &Value| match name.as_str().unwrap_or_default() {
            "array" => (self.list)(self.spell(schema.get("items").unwrap_or(&schema["prefixItems"][0]))),
            "object" => (self.map)(self.spell(&schema["additionalProperties"])),
            name => self.plain
                [["string", "integer", "number", "boolean", "null"].iter().position(|own| *own == name).unwrap_or(5)]
            .into(),
        };
        (schema["$ref"].as_str().map(|path| path.replace("#/$defs/", "")))
            .or_else(|| schema.get("const").map(self.literal))
            .or_else(|| union(&schema["enum"], &self.literal))
            .or_else(|| union(schema.get("anyOf").unwrap_or(&schema["oneOf"]), &|own| self.spell(own)))
            .or_else(|| union(&schema["type"], &of_type))
            .unwrap_or_else(|| of_type(&schema["type"]))
    }

    /// Each field's name and type, and whether it is always there.
    fn fields<'a>(&self, schema: &'a Value) -> Option<Vec<(&'a str, String, bool)>> {
        let is_required = |name: &str| schema["required"].as_array().is_some_and(|all| all.contains(&name.into()));
        Some(
            schema["properties"]
                .as_object()?
                .iter()
                .map(|(name, own)| (&name[..], self.spell(own), is_required(name)))
                .collect(),
        )
    }
}

fn typescript() -> String {
    let mut text = format!("// {NOTICE}\n\n");
    for (name, schema) in schemas() {
        let field = |(name, kind, is_required): &(&str, String, bool)| {
            format!("{name}{}: {kind}", if *is_required { "" } else { "?" })
        };
        let body =
            TYPESCRIPT.fields(&schema).map(|all| format!("{{ {} }}", Vec::from_iter(all.iter().map(field)).join(", ")));
        text += &format!("export type {name} = {};\n", body.unwrap_or_else(|| TYPESCRIPT.spell(&schema)));
    }
    text + "export type Answers = { info: ServerInfo, position: BoardPosition, suggest: Suggestion, explain: Explained, ratings: RatingCurves, \
        connectivity: ConnectivityAnswer, similar: SimilarAnswer, find: Found, recall: RecallAnswer, evaluate: EngineLine, \
        play: MoveNames, mate: MateAnswer, beauty: Array<BeautifulLine>, games: GameTrees, \
        review: ReviewAnswer & { pgn?: string, html?: string } };\n"
}

/// A function's name, its command, the type of its answer, and the options that are its own parameters or are not for it.
const FUNCTIONS: [(&str, &str, &str, &str); 13] = [
    ("Suggest", "suggest", "", "elo reasons batch points"),
    ("Explain", "explain", "Explained", "move batch"),
    ("Score", "score", "ScoreAnswer", ""),
    ("Similar", "similar", "SimilarAnswer", ""),
    ("Find", "find", "Found", "pawns rating year top"),
    ("Recall", "recall", "RecallAnswer", "with"),
    ("Connectivity", "connectivity", "ConnectivityAnswer", ""),
    ("Mate", "mate", "MateAnswer", "in"),
    ("Beauty", "beauty", "Beauties", "in"),
    ("Review", "review", "", "player games puzzles"),
    ("Profile", "review", "ProfileAnswer", "player"),
    ("Table", "table", "", "output"),
    ("Learn", "learn", "", "method with"),
];

fn python() -> String {
    let mut text = format!(
        "# {NOTICE}\nfrom typing import Any, Literal, TypeAlias, TypedDict\n\nfrom ._inputs import File\n\
         from .models import Model\nfrom .results import Record, Result\n\nclass Beauties(Record):\n    found: list[BeautifulLine]\n"
    );
    for (name, schema) in schemas() {
        let Some(fields) = PYTHON.fields(&schema) else {
            text += &format!("{name}: TypeAlias = {}\n", PYTHON.spell(&schema));
            continue;
        };
        text += &format!("class {name}(Record):\n");
        text.extend(
            fields.iter().filter(|field| field.0 != "from").map(|(name, kind, _)| format!("    {name}: {kind}\n")),
        );
    }
    for (function, command, answer, own) in FUNCTIONS {
        text += &format!("class {function}Options(TypedDict, total=False):\n");
        for option in Command::named(command).unwrap().options().get_arguments() {
            let Some(long) =
                option.get_long().filter(|long| *long != "json" && !own.split(' ').any(|own| own == *long))
            else {
                continue;
            };
            let kind = match option.get_value_names().map(|names| names[0].as_str()) {
                _ if long == "think" || long.ends_with("clock") => "float | str",
                _ if long == "with" || long == "against" => "Model | File",
                _ if !option.get_action().takes_values() => "bool",
                Some("N" | "K" | "MB" | "S" | "MS" | "T" | "RATE" | "PERCENT" | "LAMBDA") => "float",
                Some("FILE" | "OUT" | "DIR" | "PATH") => "File",
                _ => "str",
            };
            let is_list = matches!(option.get_action(), clap::ArgAction::Append) && long != "with";
            let name = if long == "with" { "model".into() } else { long.replace('-', "_") };
            text += &format!(
                "    {name}: {kind}{} | None\n",
                if is_list { format!(" | list[{kind}]") } else { String::new() }
            );
        }
        if !answer.is_empty() {
            text += &format!("class {function}Result({answer}, Result): ...\n");
        }
    }
    text
}

#[test]
fn the_generated_types_are_those_of_the_structs() {
    for (path, text) in [("web/types.d.ts", typescript()), ("python/degroot/_types.pyi", python())] {
        if std::env::var_os("UPDATE_TYPES").is_some() {
            std::fs::write(path, &text).unwrap();
        }
        assert!(std::fs::read_to_string(path).unwrap().replace('\r', "") == text, "{path}: {NOTICE}");
    }
}
