use degroot::{
    answers::Show,
    games::{self, Note, Player},
    judgement::review::{Kind, Review, Reviewer},
    memory::intuition::Intuition,
    search::Limits,
};

const LEGALS_MATE: &str = "[White \"<b>A</b>\"]\n[Black \"B\"]\n[BlackElo \"1200\"]\n[Result \"1-0\"]\n
    {Before} 1. e4 $1 {[%eval 0.2] <i>Own</i>} e5 (1... c5 {Sharp} 2. Nf3 (2. c3)) 2. Nf3 d6 3. Bc4 Bg4 4. Nc3 g6 5. Nxe5 Bxd1 6. Bxf7+ Ke7 7. Nd5# 1-0";

fn reviewer() -> Reviewer<'static> {
    let mut reviewer = Reviewer::new(Intuition::built_in());
    reviewer.limits = Limits::nodes(6000);
    reviewer
}

fn review(text: &str) -> Review {
    reviewer().review(&games::parse(text).unwrap()[0], &()).unwrap()
}

#[test]
fn taking_the_queen_is_a_natural_mistake_and_offering_it_a_trap() {
    let review = review(LEGALS_MATE);
    let [offer, taking, mate] = [8, 9, 12].map(|ply| review.moves[ply].clone().unwrap());
    assert!(taking.kind == Some(Kind::NaturalMistake) && taking.cost > 15.0 && taking.rating == 1200, "{taking:?}");
    assert!(taking.remark().contains("Bxf7+, which forces mate in 2") && offer.trap.is_some_and(|trap| trap.worked));
    assert!(mate.cost == 0.0 && review.moves[..4].iter().flatten().all(|reviewed| !reviewed.is_mistake()));
    let careless = self::review("1. e4 e5 2. Ba6").moves.remove(2).unwrap();
    assert!(careless.kind == Some(Kind::Oversight) && careless.remark().contains("loses a bishop"), "{careless:?}");
}

#[test]
fn the_annotated_game_keeps_all_that_it_had_and_the_report_escapes_it() {
    let review = review(LEGALS_MATE);
    let (original, written) = (&review.game, games::parse(review.text()).unwrap().remove(0));
    assert!(
        written.moves == original.moves
            && original.tags.iter().all(|(name, value)| written.tags.get(name) == Some(value))
    );
    let mut notes = written.annotations.iter();
    for own in &original.annotations {
        let is_kept = |note: &Note| {
            if let (Note::Comment(now), Note::Comment(before)) = (note, &own.note) {
                now.starts_with(before)
            } else {
                *note == own.note
            }
        };
        assert!(notes.any(|kept| kept.after == own.after && is_kept(&kept.note)), "{own:?}");
    }
    assert_eq!(review.text().matches("[%eval").count(), 12);
    let report = review.html().unwrap().unwrap();
    assert!(report.contains("&lt;i&gt;Own") && !report.contains("<b>") && !report.contains("<i>"));
}

#[test]
fn null_moves_and_games_without_moves_are_reviewed_too() {
    assert_eq!(review("1. e4 -- 2. d4").json()["moves"][1]["uci"], "0000");
    let empty = review("[White \"A\"]\n\n*");
    assert!(empty.moves.is_empty() && empty.html().is_ok());
}

#[test]
fn a_profile_has_the_repeated_mistake_as_a_puzzle_and_counts_the_openings() {
    let text = [LEGALS_MATE, &format!("[Round \"2\"]\n{LEGALS_MATE}"), "[White \"C\"]\n[Black \"B\"]\n\n1. e4 c5 0-1"]
        .join("\n\n");
    let (player, games) = Player::among_games("B", games::parse(text).unwrap()).unwrap();
    let profile = reviewer().profile(&player, &games, 10, &()).unwrap();
    assert!(profile.over_trusted[0].mistakes == 2 && profile.openings.white.is_empty());
    let first = &profile.openings.black[0];
    assert_eq!((first.games, first.wins, first.losses, &first.next[0].name[..]), (3, 1, 2, "1...e5"));
    assert!(
        games::parse(profile.puzzles())
            .unwrap()
            .iter()
            .all(|puzzle| !puzzle.moves.is_empty() && puzzle.start.clone() != Default::default())
    );
    assert!(!profile.html().unwrap().unwrap().contains("<b>"));
}

#[test]
fn known_endings_and_the_rules_of_draws_decide_the_marks() {
    let from = |fen: &str, moves: &str| {
        Vec::from_iter(review(&format!("[FEN \"{fen}\"]\n\n{moves} *")).moves.into_iter().flatten())
    };
    for (fen, moves) in [
        ("7k/8/8/6KP/8/8/2B5/8 w - - 0 1", "1. h6 Kg8 2. Bh7+ Kxh7"),
        ("7k/8/8/6KP/7P/8/2B4P/8 w - - 0 1", "1. h6 Kg8 2. Bh7+ Kxh7"),
        ("8/8/6K1/8/8/3Q4/p7/1k6 b - - 0 1", "1... Kb2 2. Qb5+ Kc2 3. Qa4+ Kb2 4. Qxa2+ Kxa2"),
    ] {
        assert!(from(fen, moves).iter().all(|reviewed| reviewed.severity.is_none()), "{fen}");
    }
    assert!(
        from("6k1/5ppp/8/8/8/8/5PPP/Q5K1 w - - 0 1", "1. Qb1 Kf8 2. Qa1 Kg8 3. Qb1 Kf8 4. Qa1 Kg8")[6]
            .remark()
            .contains("repetition")
    );
    let missed = from("3r2k1/5ppp/8/8/8/8/q4PPP/1R4K1 b - - 0 30", "30... h6").remove(0);
    assert!(missed.severity.is_some() && missed.remark().contains("mate"), "{missed:?}");
}

#[test]
fn a_dull_move_gets_no_words() {
    assert!(
        review("1. d4 d5 2. c4 e6")
            .moves
            .iter()
            .flatten()
            .all(|reviewed| reviewed.remark().is_empty() && !reviewed.point.point.is_empty())
    );
}
