//! A fault in an annotation costs no game, and what is written is PGN's export format.

use degroot::games::{self, Game, MAX_NESTING};
use proptest::prelude::*;

use crate::{SAMPLE_GAMES, pgn::try_read, seeded};

#[test]
fn a_faulty_annotation_costs_only_itself() {
    let deep =
        format!("1. e4 e5 2. Nf3 {}{} Nc6 3. Bb5 *", "(2. d4 ".repeat(MAX_NESTING + 1), ")".repeat(MAX_NESTING + 1));
    for (text, kept, warning) in [
        ("1. e4 e5 {Also good is (2. d4 {and then c3)} 2. Nf3 {solid} Nc6 3. Bb5 1-0", "and then c3", ""),
        ("1. e4 e5 {quiet} } 2. Nf3 Nc6 (2... d6!}) 3. Bb5 1-0", "d6 $1", ""),
        ("1. e4 e5 {a {b} 2. Nf3 Nc6 } 3. Bb5 1-0", "a (b", ""),
        ("1. e4 e5 {a {b} 2. Nf3 Nc6 3. Bb5 {c}} 1-0", "a (b", ""),
        ("1. e4 e5 {or 2. d4 {sharp} exd4 3. c3} 2. Nf3 Nc6 3. Bb5 1-0", "3. c3", ""),
        ("1. e4 e5 2. Nf3 ) Nc6 ∆ $999 3. Bb5 () 1-0", "∆", ""),
        ("1. e4 e5 2. Nf3 Nc6 (2... f6 3. Nxe5 fxe5 4. Qh5 +. g6) 3. Bb5 *", "Qh5+ g6", ""),
        ("1. e4 e5 2. Nf3 Nc6 3. Bb5 (3... a6 4. Ba4) 1-0", "{ 3... a6 4. Ba4 }", "goes on from"),
        ("1. e4 e5 2. Nf3 Nc6 (3. d4 exd4) 3. Bb5 1-0", "{ 3. d4 exd4 }", "goes on from"),
        (
            "1. e4 e5 2. Nf3 (2. d4 Qh1 (2... d5) 3. c3) (2. c3) Nc6 3. Bb5 *",
            "( 2. d4 { Qh1 (2... d5) 3. c3 } ) ( 2. c3 )",
            "illegal move \"Qh1\"",
        ),
        ("(the Spanish) 1. e4 e5 2. Nf3 Nc6 3. Bb5 *", "{ the Spanish }", "no move before it"),
        ("1. e4 e5 2. Nf3 Nc6 3. Bb5 (3. Bc4 Bc5 *", "( 3. Bc4 Bc5 )", "not closed"),
        ("1. e4 e5 2. Nf3 Nc6 3. Bb5 {and so on", "and so on", "not closed"),
        ("1. e4 e5 2. Nf3 Diagram Nc6 3. Bb5 Black resigns 1-0", "Diagram", "stands among the moves"),
        ("1. e4 e5 2. Nf3* Nc6 3. Bb5 1-0", "1-0", "a result stands"),
        ("1. e4 e5 2. Nf3 Nc6 1-0 3. Bb5 1-0", "1-0", "a result stands"),
        ("1. e4 e5 2. Nf3 Nc6 3. Bb5; a6 4. Ba4 1-0", "a6 4. Ba4", "are a comment"),
        (&deep, "d4", "deeper than the limit"),
    ] {
        let (games, summary) = try_read(format!("[Event \"a\"]\n{text}\n\n[Event \"b\"]\n1. d4 *")).unwrap();
        assert_eq!(
            Vec::from_iter(games.iter().map(Game::uci)),
            ["e2e4 e7e5 g1f3 b8c6 f1b5", "d2d4"],
            "{text}: {summary:?}"
        );
        let written = games[0].to_string().replace('\n', " ");
        assert!(written.contains(kept), "{written}");
        let first = summary.warnings.first().map_or("", |first| &first.reason);
        assert!(first.contains(warning) && first.is_empty() == warning.is_empty(), "{text}: {first}");
        assert!(summary.warnings.iter().all(|warning| warning.line == 2));
    }
}

const FAULTS: [&str; 12] = [
    "{a {b}",
    "}",
    "{x}}",
    "{a {b} c}",
    "(Qh9)",
    "()",
    "(1. e4)",
    "(see below)",
    ")",
    "(Ke1 (Ke8) {1-0})",
    "→",
    "{ ( }",
];

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn faults_anywhere_in_a_real_game_leave_its_main_line(
        number in 0..1000_usize,
        faults in prop::collection::vec((any::<prop::sample::Index>(), prop::sample::select(&FAULTS[..])), 1..4),
    ) {
        let game = &SAMPLE_GAMES[number];
        let text = game.to_string();
        let (tags, moves) = text.split_once("\n\n").unwrap();
        let mut words = Vec::from_iter(moves.split_whitespace());
        for (place, fault) in faults {
            words.insert(place.index(words.len()), fault);
        }
        let text = format!("{tags}\n\n{}", words.join(" "));
        // A brace that opens and a later one that closes may be read as one comment, where that leaves no number out of step.
        let is_ambiguous = text.find("{a {b} ").is_some_and(|at| text[at..].matches('}').count() >= text[at..].matches('{').count());
        let read = games::parse(&text);
        prop_assert!(is_ambiguous || read.as_ref().is_ok_and(|read| read.len() == 1 && read[0].moves == game.moves), "{text}");
    }
}

fn exported(text: &str) -> String {
    games::parse(text).unwrap()[0].to_string()
}

#[test]
fn tags_are_exported_in_order_and_made_anew() {
    let written = exported(
        "[black \"B\"]\n[Time-Control \"5\"]\n[ECO \"C20\"]\n[eco \"C21\"]\n[Date \"1.10.2024\"]\n[Result \"½-½\"]\n\
         [Variant \"Standard\"]\n[fen \"1r4kr/8/8/8/8/8/8/1R4KR W HBhb -\"]\n1. O-O *",
    );
    let expected = "[Event \"?\"]\n[Site \"?\"]\n[Date \"2024.10.01\"]\n[Round \"?\"]\n[White \"?\"]\n[Black \"B\"]\n\
        [Result \"1/2-1/2\"]\n[ECO \"C20\"]\n[FEN \"1r4kr/8/8/8/8/8/8/1R4KR w KQkq - 0 1\"]\n[SetUp \"1\"]\n\
        [Time_Control \"5\"]\n[Variant \"Chess960\"]\n\n1. O-O 1/2-1/2\n";
    assert_eq!(written, expected);
}

#[test]
fn no_line_is_too_long_and_no_variation_stands_twice() {
    let (name, words) = ("é\\\"".repeat(200), "[Event \"x\"] % 1. e4 [%clk 0:01:00] ".repeat(50));
    let written = exported(&format!(
        "[Event \"{name}\"]\n1. e4 {{{words}{}}} (1. d4) (1. c4) (1. d4) e5 (1... d5) *",
        "ß".repeat(400)
    ));
    assert!(written.lines().all(|line| line.len() < 255), "{written}");
    assert!(written.split_once("\n\n").unwrap().1.lines().all(|line| !line.starts_with(['[', '%'])));
    assert_eq!(["d4", "c4", "d5", "[%clk 0:01:00]", "ß"].map(|word| written.matches(word).count()), [1, 1, 1, 50, 400]);
    assert_eq!(written.split_once("\n\n").unwrap().1.matches('é').count(), 200);
    assert_eq!(exported(&written), written);
}
