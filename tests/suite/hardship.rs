//! Killed runs, full disks, closed pipes, folders that cannot be written, odd names, and plain processors.

use std::{
    ffi::OsString,
    fs,
    os::unix::{
        ffi::OsStringExt,
        fs::{MetadataExt, PermissionsExt},
        process::CommandExt,
    },
    path::Path,
    process::{Command, Output, Stdio},
    time::Instant,
};

use serde_json::Value;

use crate::{cli::text, sample_pgn};

const PROGRAM: &str = env!("CARGO_BIN_EXE_degroot");
const MORPHY: &str = "kbK5/pp6/1P6/8/8/8/8/R7";

/// Each writes the file that its last word will name.
const WRITERS: [&str; 12] = [
    "learn games.pgn --epochs 0.2 -o",
    "learn games.pgn --method clamp -o",
    "learn games.pgn --method cases -o",
    "learn games.pgn --method ggha -o",
    "learn games.pgn --method chrest --chunks 500 -o",
    "table games.pgn -o",
    "review short.pgn --think 1 --html -o",
    "find Pe4 --with library -o",
    "match --nodes 50 --games 4 -o",
    "suggest e4 --svg",
    "similar e4 --with library --svg",
    "connectivity e4 --svg",
];

const PRINTERS: [&str; 13] = [
    "games games.pgn --pgn",
    "suggest e4",
    "suggest --batch positions.txt",
    "score short.pgn",
    "table games.pgn",
    "review short.pgn --think 1",
    "similar e4 --with library",
    "find Pe4 --with library --pgn",
    "connectivity games.pgn",
    "mate problem.epd",
    "beauty problem.epd",
    "info",
    "completions bash",
];

fn workshop() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("games.pgn", sample_pgn(0..20)),
        ("short.pgn", "1. e4 e5 2. Ba6 *".into()),
        ("positions.txt", "e4\nd4\n".into()),
        ("problem.epd", format!("{MORPHY} w - - dm 2;")),
        ("out", "earlier".into()),
    ];
    files.iter().for_each(|(name, content)| fs::write(folder.path().join(name), content).unwrap());
    text(folder.path(), "learn games.pgn --method cases -o library");
    folder
}

fn command(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(PROGRAM);
    command.current_dir(folder).args(arguments.split(' ')).stdin(Stdio::null());
    command
}

fn assert_refused(output: &Output, cause: &str, arguments: &str) {
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && message.contains(cause), "{arguments}: {}, {message}", output.status);
}

fn assert_untouched(folder: &Path, arguments: &str) {
    assert_eq!(fs::read(folder.join("out")).unwrap(), b"earlier", "{arguments}");
    assert_eq!(fs::read_dir(folder).unwrap().count(), 6, "{arguments} left a file behind");
}

#[test]
fn a_killed_run_leaves_the_earlier_file_or_the_whole_new_one() {
    let (workshop, mut random) = (workshop(), fastrand::Rng::with_seed(1));
    let (at, out) = (workshop.path(), workshop.path().join("out"));
    for learn in &WRITERS[..5] {
        let began = Instant::now();
        text(at, &format!("{learn} whole"));
        let (time, whole) = (began.elapsed(), fs::read(at.join("whole")).unwrap());
        for _ in 0..crate::fuzz_cases(4) {
            fs::write(&out, "earlier").unwrap();
            let mut run = command(at, &format!("{learn} out")).stdout(Stdio::null()).spawn().unwrap();
            std::thread::sleep(time.mul_f64(1.1 * random.f64().sqrt()));
            run.kill().and_then(|()| run.wait()).unwrap();
            let left = fs::read(&out).unwrap();
            assert!(left == b"earlier" || left == whole, "{learn}");
        }
    }
}

#[test]
fn a_full_disk_is_named_and_leaves_the_earlier_file() {
    let workshop = workshop();
    for arguments in WRITERS {
        // With the signal ignored, a write past the limit on a file's size fails as one to a full disk does.
        let script = format!("trap '' XFSZ; ulimit -f 1; exec \"$0\" {arguments} out");
        let output = Command::new("sh").current_dir(&workshop).args(["-c", &script, PROGRAM]).output().unwrap();
        assert_refused(&output, "too large", arguments);
        assert_untouched(workshop.path(), arguments);
    }
}

#[test]
fn a_closed_pipe_is_no_failure_and_a_full_one_is() {
    let workshop = workshop();
    for arguments in PRINTERS {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = command(workshop.path(), arguments).stdout(writer).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{arguments}: {output:?}");
        if let Ok(full) = fs::OpenOptions::new().write(true).open("/dev/full") {
            assert_refused(&command(workshop.path(), arguments).stdout(full).output().unwrap(), "space", arguments);
        }
    }
}

#[test]
fn a_read_only_folder_is_refused_by_name_and_can_be_read_from() {
    let (workshop, elsewhere) = (workshop(), tempfile::tempdir().unwrap());
    let program = elsewhere.path().join("degroot");
    // Another process makes the copy, since a file that any thread here holds open cannot be run.
    assert!(Command::new("cp").arg(PROGRAM).arg(&program).status().unwrap().success());
    let allow = |folder: &Path, mode| fs::set_permissions(folder, fs::Permissions::from_mode(mode)).unwrap();
    allow(elsewhere.path(), 0o755);
    allow(workshop.path(), 0o555);
    let run = |arguments: &str| {
        let mut command = Command::new(&program);
        // Nothing is read-only to root.
        if workshop.path().metadata().unwrap().uid() == 0 {
            command.uid(65534);
        }
        command.current_dir(&workshop).args(arguments.split(' ')).output().unwrap()
    };
    for arguments in WRITERS.into_iter().chain(["study rareness --out"]) {
        assert_refused(&run(&format!("{arguments} new")), "new: Permission denied", arguments);
    }
    PRINTERS.into_iter().for_each(|arguments| assert!(run(arguments).status.success(), "{arguments}"));
    allow(workshop.path(), 0o755);
    assert_untouched(workshop.path(), "a command");
}

#[test]
fn any_name_that_a_file_can_have_is_read_and_written() {
    let workshop = workshop();
    let mut names =
        Vec::from(["two words", "Kf3 ♞ é", "a\nb", "$(x) 'y' *", "-o", &"n".repeat(254)].map(OsString::from));
    names.extend(cfg!(target_os = "linux").then(|| OsString::from_vec(b"\xE9\xFF".into())));
    for name in names {
        let (at, name) = (workshop.path(), Path::new(".").join(name));
        let run = |arguments: &str| {
            let output = command(at, arguments).arg(&name).output().unwrap();
            assert!(output.status.success(), "{arguments} {name:?}: {output:?}");
        };
        fs::copy(at.join("problem.epd"), at.join(&name)).unwrap();
        ["games", "mate", "beauty", "connectivity"].into_iter().for_each(run);
        fs::remove_file(at.join(&name)).unwrap();
        [WRITERS[0], "suggest e4 --with", "uci --with", WRITERS[2], "find Pe4 --with", "info"]
            .into_iter()
            .for_each(run);
    }
}

/// Sums are rounded in another order, so fractions may differ in their last digits.
fn assert_alike(ours: &Value, plain: &Value, arguments: &str) {
    match (ours, plain) {
        (Value::Array(ours), Value::Array(plain)) if ours.len() == plain.len() => {
            ours.iter().zip(plain).for_each(|(ours, plain)| assert_alike(ours, plain, arguments));
        }
        (Value::Object(fields), Value::Object(_)) => {
            let kept = fields.iter().filter(|(key, _)| *key != "seconds");
            kept.for_each(|(key, ours)| assert_alike(ours, &plain[key], arguments));
        }
        _ if ours.is_f64() => {
            let [ours, plain] = [ours, plain].map(|number| number.as_f64().unwrap());
            assert!((ours - plain).abs() < 1e-3 * ours.abs().max(1.0), "{arguments}: {ours} and {plain}");
        }
        _ => assert_eq!(ours, plain, "{arguments}"),
    }
}

#[test]
fn results_are_the_same_without_vector_instructions() {
    let workshop = workshop();
    let run = |arguments: &str, vectors: &str| {
        let output =
            command(workshop.path(), arguments).arg("--json").env("DEGROOT_VECTORS", vectors).output().unwrap();
        serde_json::from_slice::<Value>(&output.stdout).unwrap_or_else(|_| panic!("{arguments}: {output:?}"))
    };
    for arguments in [
        "suggest e4 e5 Nf3 Nc6 Bb5",
        "score games.pgn",
        "learn games.pgn --method clamp --collection-size 20 --support 20 -o clamp",
        "info clamp --size 4",
        "learn games.pgn --method ggha --chunks 8 --epochs 1 -o ggha",
        "learn games.pgn --method cases -o cases",
        "similar e4 e5 Nf3 Nc6 Bc4 Bc5 b4 h6 --with cases",
        "connectivity e4 e5 Nf3 --along",
        "mate problem.epd --in 4 --threads 1 --solution",
        "review short.pgn",
    ] {
        assert_alike(&run(arguments, "on"), &run(arguments, "off"), arguments);
    }
    assert_eq!(fs::read(workshop.path().join("cases")).unwrap(), fs::read(workshop.path().join("library")).unwrap());
}
