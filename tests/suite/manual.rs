//! The manual against the program: its commands run, its links lead somewhere, and its table of imports is true.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use crate::SAMPLE_GAMES;

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn files(path: &Path, extension: &str) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files(&entry.unwrap().path(), extension)).collect(),
        Err(_) => Vec::from_iter(path.extension().filter(|own| *own == extension).map(|_| path.to_owned())),
    }
}

fn pages() -> impl Iterator<Item = (PathBuf, String)> {
    let paths = files(&root().join("docs"), "md").into_iter().chain([root().join("README.md")]);
    paths.map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
}

/// Small files under the names that the manual uses.
fn workshop() -> tempfile::TempDir {
    let games = |player: &str, count: usize, plies: usize| -> String {
        let own = SAMPLE_GAMES.iter().filter(|game| game.title().contains(player)).take(count).cloned();
        let cut = |mut game: degroot::games::Game| {
            game.moves.truncate(plies);
            game.annotations.clear();
            format!("{game}\n")
        };
        own.map(cut).collect()
    };
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in [
        ("games.pgn", games("Tal", 12, 24)),
        ("game.pgn", games("Tal", 1, 8)),
        ("masters.pgn", games("Kasparov", 30, 80)),
        ("lichess.pgn", "[White \"my_name\"]\n[Black \"other\"]\n\n1. e4 e5 2. Ba6 Nxa6 0-1\n".into()),
        ("positions.txt", "e4\t1500\n".into()),
        ("problems.epd", "kbK5/pp6/1P6/8/8/8/8/R7 w - - dm 2;\n".into()),
        ("test.tsv", "e2e4 c7c5 g1f3\td7d6\t2415\n".into()),
    ] {
        fs::write(folder.path().join(name), content).unwrap();
    }
    folder
}

/// A block marked `long` takes long, waits, or needs other files or programs. Only its options are checked.
#[test]
fn every_command_in_the_manual_runs() {
    let program = Path::new(env!("CARGO_BIN_EXE_degroot"));
    let path = format!("{}:{}", program.parent().unwrap().display(), std::env::var("PATH").unwrap());
    let mut commands = 0;
    for (page, text) in pages() {
        let workshop = workshop();
        for block in text.split("```sh").skip(1).map(|rest| rest.split("```").next().unwrap().replace("\\\n", " ")) {
            for line in block.lines().filter(|line| line.starts_with("degroot ")) {
                let line = line.split("  #").next().unwrap();
                let script = if block.starts_with(" long") { format!("{line} --help") } else { line.into() };
                let mut shell = Command::new("sh");
                shell.args(["-c", &script]).env("PATH", &path).current_dir(&workshop).stdin(Stdio::null());
                let output = shell.output().unwrap();
                assert!(output.status.success(), "{page:?}: {line}: {}", String::from_utf8_lossy(&output.stderr));
                commands += 1;
            }
        }
    }
    assert!(commands > 60, "{commands}");
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let anchor = |heading: &str| {
        let kept =
            heading.trim_start_matches('#').trim().replace(|c: char| !c.is_alphanumeric() && !" -".contains(c), "");
        kept.to_lowercase().replace(' ', "-")
    };
    for (page, text) in pages() {
        for link in
            text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap()).filter(|link| !link.contains("://"))
        {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_heading = |text: String| text.lines().any(|line| line.starts_with('#') && anchor(line) == heading);
            assert!(
                target.exists() && (heading.is_empty() || has_heading(fs::read_to_string(target).unwrap())),
                "{page:?}: {link}"
            );
        }
    }
}

/// The first name of each path that follows `crate::`.
fn imports(source: &str) -> Vec<String> {
    let code = source.split("#[cfg(test)]").next().unwrap().lines().filter(|line| !line.trim_start().starts_with("//"));
    let (code, mut names) = (code.collect::<String>(), Vec::new());
    let name = |path: &str| path.trim_start().split(|c: char| !c.is_alphanumeric()).next().unwrap().to_owned();
    for path in code.split("crate::").skip(1) {
        names.push(name(path));
        let mut depth = 0;
        for (place, c) in path.char_indices().filter(|_| path.starts_with('{')) {
            depth += i32::from(c == '{') - i32::from(c == '}');
            match (depth, c) {
                (0, _) => break,
                (1, '{' | ',') => names.push(name(&path[place + 1..])),
                _ => {}
            }
        }
    }
    names
}

#[test]
fn each_module_imports_just_what_the_architecture_says_and_only_from_above() {
    let page = fs::read_to_string(root().join("docs/architecture.md")).unwrap();
    let table =
        page.lines().skip_while(|line| !line.starts_with("| Module")).skip(2).take_while(|line| !line.is_empty());
    let names = |cell: &str| BTreeSet::from_iter(cell.split('`').skip(1).step_by(2).map(str::to_owned));
    let rows = Vec::from_iter(table.map(|row| [1, 2].map(|cell| names(row.split('|').nth(cell).unwrap()))));
    // The first row is for everybody.
    let modules = BTreeSet::from_iter(rows[1..].iter().flat_map(|[own, _]| own.clone()));
    let mut above = BTreeSet::new();
    for [own, stated] in &rows[1..] {
        let path = root().join("src").join(own.first().unwrap());
        let sources = [files(&path, "rs"), files(&path.with_extension("rs"), "rs")].concat();
        let found = sources.iter().filter_map(|path| fs::read_to_string(path).ok()).flat_map(|source| imports(&source));
        let found = BTreeSet::from_iter(found.filter(|name| modules.contains(name) && !own.contains(name)));
        assert!(found == *stated && found.is_subset(&above), "{own:?} imports {found:?}");
        above.extend(own.clone());
    }
    assert_eq!(modules.len() + rows[0][0].len() + 2, fs::read_dir(root().join("src")).unwrap().count());
}
