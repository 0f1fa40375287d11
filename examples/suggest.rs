//! The three likeliest moves of a position, each with its strongest reason: `cargo run --example suggest -- "e4 c5"`.

use degroot::{
    advisor::{Advisor, Question},
    games,
    memory::intuition::Intuition,
};

fn main() -> degroot::Result<()> {
    let game = games::parse_position(&std::env::args().nth(1).unwrap_or("1. e4 Nf6 2. e5".into()))?;
    let (model, position) = (Intuition::built_in(), game.end());
    let question = Question::new(&position).after(&game.moves).rated(Some(1800));
    for candidate in model.ranked(question)?.iter().take(3) {
        let explanations = model.explain(question, &[candidate.step])?;
        let reason = explanations[0].reasons.first().map_or("", |reason| &reason.text);
        println!("{:6} {:5.1}%  {reason}", games::san(&position, candidate.step), 100.0 * candidate.probability);
    }
    Ok(())
}
