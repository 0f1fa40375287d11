//! What the engine says.

use std::io::{self, Write};

use clap::ValueEnum;
use shakmaty::CastlingMode;

use crate::{
    games::{Scale, printable},
    judgement::{Kind, OPTIONS},
    search::{Effort, Line},
};

/// An interface that has stopped listening also closes the input, which ends the program.
pub(super) fn say(text: &str) {
    let _ = io::stdout().write_all(format!("{text}\n").as_bytes());
}

pub(super) fn remark(text: impl ToString) {
    say(&format!("info string {}", printable(&text.to_string())));
}

pub(super) fn greeting(name: &str, presets: &[(&str, String)]) -> String {
    let options = OPTIONS.iter().map(|setting| {
        let preset = presets.iter().find(|(name, _)| *name == setting.name).map(|(_, value)| printable(value));
        let or = |usual: &dyn ToString| preset.unwrap_or_else(|| usual.to_string());
        let kind = match setting.kind {
            Kind::Check(usual, _) => format!("check default {}", or(&usual)),
            Kind::Spin([usual, least, most], _) => format!("spin default {} min {least} max {most}", or(&usual)),
            Kind::Scale(_) => Scale::value_variants()
                .iter()
                .fold(format!("combo default {}", or(&Scale::Fide.name())), |text, scale| {
                    format!("{text} var {}", scale.name())
                }),
            Kind::Path(_) => format!("string default {}", or(&"<empty>")),
            Kind::Button(_) => "button".into(),
        };
        format!("option name {} type {kind}\n", setting.name)
    });
    // An interface may have several levels installed side by side.
    let level =
        presets.iter().find(|(name, _)| *name == "UCI_Elo").map_or(String::new(), |(_, rating)| format!(" ({rating})"));
    format!("id name {name}{level}\nid author the degroot authors\n{}uciok", options.collect::<String>())
}

pub(super) fn info(line: &Line, mode: CastlingMode, with_chances: bool) -> String {
    let Effort { nodes, time, seldepth, hashfull, tablebase_hits } = line.effort;
    let mut score =
        line.value.mate().map_or_else(|| format!("cp {}", line.value.centipawns()), |moves| format!("mate {moves}"));
    if with_chances {
        let [win, draw, loss] = line.value.chances();
        score += &format!(" wdl {win} {draw} {loss}");
    }
    if line.moves.is_empty() {
        return format!("info depth 0 score {score}");
    }
    format!(
        "info depth {} seldepth {} multipv {} score {score} nodes {nodes} nps {} hashfull {hashfull} tbhits {tablebase_hits} time {} pv{}",
        line.depth,
        seldepth.max(line.depth),
        line.place + 1,
        (nodes as f64 / time.as_secs_f64().max(1e-4)) as u64,
        time.as_millis(),
        line.moves.iter().map(|mv| format!(" {}", mv.to_uci(mode))).collect::<String>(),
    )
}

pub(super) fn best_move(line: &Line, mode: CastlingMode) -> String {
    match line.moves[..] {
        [] => "bestmove 0000".into(),
        [best] => format!("bestmove {}", best.to_uci(mode)),
        [best, reply, ..] => format!("bestmove {} ponder {}", best.to_uci(mode), reply.to_uci(mode)),
    }
}
