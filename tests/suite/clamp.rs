use std::{collections::HashMap, fs, sync::LazyLock};

use degroot::{
    advisor::{Advisor, Candidate, Question},
    games::{self, Reader, SAMPLE},
    lab::{Score, Selection},
    memory::clamp::{Clamp, Direction, End, Library, Options, Scoring, Settings},
    perception::{Chunk, Placed},
    shakmaty::{Chess, Position},
};

use crate::{SAMPLE_GAMES, mirrored};

const COATES_PARKIN: &str = "r3k2r/pp3ppp/2nqpn2/7b/1b1P4/2N1BN1P/PP2BPP1/R2Q1RK1 w kq - 3 12";
/// The games after these are left for testing.
const LEARNED: usize = 6500;

static CLAMP: LazyLock<Clamp> =
    LazyLock::new(|| Clamp::learn_games(&SAMPLE_GAMES[..LEARNED], None, Options::default()).unwrap());

fn scores(position: &Chess, settings: Settings) -> HashMap<String, f64> {
    let ranked = CLAMP.advisor(settings).unwrap().ranked(Question::new(position)).unwrap();
    ranked.iter().map(|candidate| (games::san(position, candidate.step), candidate.score)).collect()
}

fn placed(text: &str) -> Placed {
    text.parse().unwrap()
}

#[test]
fn moves_go_into_the_collections_that_the_thesis_names() {
    let games =
        games::parse("[FEN \"r3k3/6P1/8/8/1p6/8/P7/4K2R w Kq - 0 1\"]\n1. a4 bxa3 2. O-O O-O-O 3. g8=N *").unwrap();
    let clamp = Clamp::learn_games(&games, None, Options { first_ply: 0, ..Options::default() }).unwrap();
    let filled =
        |end: End| end.moves().flat_map(|step| vec![step.to_string(); clamp.boards(end, step)]).collect::<Vec<_>>();
    assert_eq!(filled(End::To), ["Pa4", "Pa6", "Ng8", "Kc1", "Kg1"]);
    assert_eq!(filled(End::From), ["Pa2", "Pb5", "Pg7", "Ke1", "Ke1"]);
    assert_eq!(clamp.support(&"Ra1 Ke1 Pa6 kg8".parse().unwrap(), placed("Kc1")), 1);
    assert_eq!((End::To.moves().count(), clamp.rareness(placed("Pa4"))), (360, Some(5000.0)));
}

#[test]
fn a_score_is_the_count_or_support_of_the_frequent_chunks_on_the_board() {
    let position = games::parse_fen(COATES_PARKIN).unwrap();
    let pieces: Vec<Placed> = Placed::all_on(position.board()).collect();
    let pairs = pieces
        .iter()
        .enumerate()
        .flat_map(|(index, &a)| pieces[..index].iter().map(move |&b| Chunk::from_iter([a, b])));
    let supports: Vec<usize> =
        pairs.map(|pair| CLAMP.support(&pair, placed("Ne5"))).filter(|&support| support >= 10).collect();
    assert_eq!(CLAMP.boards(End::To, placed("Ne5")), 1000);
    assert_eq!(
        scores(&position, Settings { scoring: Scoring::Count, ..Settings::default() })["Ne5"],
        supports.len() as f64
    );
    let mean_share = supports.iter().sum::<usize>() as f64 / 1000.0 / supports.len() as f64;
    assert!((scores(&position, Settings::default())["Ne5"] - supports.len() as f64 - 0.1 * mean_share).abs() < 1e-6);
    assert_eq!(
        scores(&position, Settings { scoring: Scoring::Support, ..Settings::default() })["Ne5"],
        supports.iter().sum::<usize>() as f64
    );
}

#[test]
fn directions_and_rareness_combine_as_chapters_7_and_8_say() {
    let position = games::parse_fen(COATES_PARKIN).unwrap();
    let by = |direction| scores(&position, Settings { direction, ..Settings::default() });
    let [to, from, both, best] = [Direction::To, Direction::From, Direction::Both, Direction::Best].map(by);
    let highest = |scores: &HashMap<String, f64>, piece: &str| {
        scores.iter().filter(|(san, _)| san.starts_with(piece)).map(|(_, &score)| score).fold(0.0, f64::max)
    };
    assert_eq!(from["Qa4"], from["Qb1"]);
    assert_eq!(best["Qb1"], highest(&to, "Q"));
    assert!((both["Qa4"] - 100.0 * to["Qa4"] / highest(&to, "") * from["Qa4"] / highest(&from, "")).abs() < 1e-9);
    let rare = scores(&position, Settings { rareness: true, ..Settings::default() });
    assert!((rare["Qa4"] - to["Qa4"] * 1e6 / CLAMP.rareness(placed("Qa4")).unwrap()).abs() < 1e-9);
}

#[test]
fn every_setting_is_colour_blind_and_explains_its_scores() {
    let all = [
        Settings::default(),
        Settings::THESIS,
        Settings { direction: Direction::Both, library: Library::window(4, 3), ..Settings::default() },
        Settings {
            direction: Direction::Best,
            library: Library { size: 3, area: 8, defensive: true },
            ..Settings::default()
        },
        Settings { cascade: true, ..Settings::default() },
    ];
    for (settings, game) in
        all.into_iter().flat_map(|settings| SAMPLE_GAMES[LEARNED..][..6].iter().map(move |game| (settings, game)))
    {
        let (advisor, position) = (CLAMP.advisor(settings).unwrap(), game.end());
        let (ranked, other) = (
            advisor.ranked(Question::new(&position)).unwrap(),
            advisor.ranked(Question::new(&mirrored(&position))).unwrap(),
        );
        let score = |candidate: &Candidate| candidate.score;
        assert!(ranked.iter().map(score).eq(other.iter().map(score)));
        assert_eq!(ranked.len(), position.legal_moves().len());
        assert!(
            ranked.is_empty() || (ranked.iter().map(|candidate| candidate.probability).sum::<f64>() - 1.0).abs() < 1e-9
        );
        let moves: Vec<_> = ranked.iter().map(|candidate| candidate.step).collect();
        for (candidate, explanation) in ranked.iter().zip(advisor.explain(Question::new(&position), &moves).unwrap()) {
            assert_eq!(explanation.reasons.is_empty(), candidate.chunks == 0);
            assert!(explanation.remainder > -1e-4 && explanation.remainder <= candidate.score);
            for reason in explanation.reasons {
                let chunk: Chunk = reason.text.split_inclusive('>').next().unwrap().parse().unwrap();
                assert!(
                    chunk.pieces().iter().all(|piece| position.board().piece_at(piece.square()) == Some(piece.piece()))
                );
                assert_eq!(chunk.squares(), reason.squares);
            }
        }
    }
}

#[test]
fn the_cascade_falls_back_to_commoner_chunks() {
    let advisor = CLAMP.advisor(Settings { cascade: true, ..Settings::default() }).unwrap();
    let step = |fen| advisor.cascade_step(Question::new(&games::parse_fen(fen).unwrap()));
    assert_eq!(step("rnbq1rk1/pppp1ppp/5n2/8/8/5N2/PPPP1PPP/RNBQ1RK1 w - -"), Some(0));
    assert_eq!(step("6k1/6p1/8/8/8/8/8/6K1 w - -"), Some(4));
    assert_eq!(step("6k1/8/8/8/8/8/8/6K1 w - -"), None);
    let confidence = advisor.confidence(Question::new(&Chess::new())).unwrap();
    assert!(confidence.basis.contains("measured") && (5.0..60.0).contains(&confidence.top4));
}

#[test]
fn a_small_corpus_predicts_unseen_games_better_than_chance() {
    let selection = Selection { first_ply: 20, ..Selection::default() };
    let score = Score::of_games(
        &SAMPLE_GAMES[LEARNED..][..100],
        &selection,
        &CLAMP.advisor(Settings::default()).unwrap(),
        None,
    )
    .unwrap();
    let [top4, log_loss] = [score.accuracy.top[3], score.accuracy.log_loss];
    assert!(top4.interval[0] > top4.chance + 5.0 && log_loss.value < log_loss.chance, "{top4:?} {log_loss:?}");
}

#[test]
fn unfilled_collections_score_about_as_full_ones_do() {
    let (position, options) = (games::parse_fen(COATES_PARKIN).unwrap(), Options::default());
    let few: Vec<_> = SAMPLE_GAMES[..LEARNED].iter().step_by(15).cloned().collect();
    let small = Clamp::learn_games(&few, None, options).unwrap();
    assert!(small.boards(End::To, placed("Ne5")) < 300);
    for scoring in [Scoring::Count, Scoring::Support] {
        let total = |clamp: &Clamp| {
            let ranked = clamp
                .advisor(Settings { scoring, ..Settings::default() })
                .unwrap()
                .ranked(Question::new(&position))
                .unwrap();
            ranked.iter().map(|candidate| candidate.score).sum::<f64>()
        };
        let ratio = total(&small) / total(&CLAMP);
        assert!((0.85..1.15).contains(&ratio), "{scoring:?}: {ratio}");
    }
}

#[test]
fn the_file_is_the_same_on_any_number_of_threads() {
    let folder = tempfile::tempdir().unwrap();
    let learn = |name: &str| {
        let options = Options { collection_size: 200, ..Options::default() };
        Clamp::learn(&Reader::new(&[SAMPLE], &()), options).unwrap().0.save(folder.path().join(name)).unwrap();
        fs::read(folder.path().join(name)).unwrap()
    };
    let alone = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(|| learn("one"));
    assert!(alone == learn("all"));
}

#[test]
fn map_files_go_out_and_come_in() {
    let folder = tempfile::tempdir().unwrap();
    let [to, from] = ["to", "from"].map(|name| folder.path().join(name));
    let games = games::parse("[FEN \"4k3/8/8/8/8/8/8/4K1B1 w - - 0 1\"]\n1. Ba7 *").unwrap();
    let clamp = Clamp::learn_games(&games, None, Options { first_ply: 0, ..Options::default() }).unwrap();
    assert_eq!(clamp.export(&to, Some(&from), &[]).unwrap(), 360 + 368);
    let board = format!("....k...{}....K.B.", ".".repeat(48));
    assert_eq!(fs::read_to_string(to.join("B09_SOURCE.MAP")).unwrap(), format!("{board}\n"));
    assert_eq!(fs::read_to_string(from.join("B63_SOURCE.MAP")).unwrap(), format!("{board}\n"));

    fs::remove_file(to.join("N01_SOURCE.MAP")).unwrap();
    fs::write(to.join("n01_source.map"), format!("\u{feff}{board}\r\n\r\n{board} \r\n")).unwrap();
    let again = Clamp::import(&to, Some(&from), Options::default()).unwrap();
    assert_eq!([(End::To, "Ba7"), (End::From, "Bg1")].map(|(end, step)| again.boards(end, placed(step))), [1, 1]);
    assert_eq!(again.count(Library::default(), &()).unwrap(), 6);
    assert!(again.advisor(Settings::THESIS).is_err());

    fs::write(to.join("Q01_SOURCE.MAP"), format!("{board}\n..k..K\n")).unwrap();
    let message = Clamp::import(&to, None, Options::default()).err().unwrap().to_string();
    assert!(message.contains("Q01_SOURCE.MAP: line 2"), "{message}");
}
