//! Telling our notes in a game from other people's, so that a new review replaces ours and only ours.
//!
//! Our words follow a command such as `[%degroot 3fa2b1,$4,91c0aa]`, which chess programs hide. It has a checksum of the
//! words, the glyph that we added, and a checksum of our variation. Whatever somebody has edited since is theirs.

use std::ops::Range;

use crate::games::{Note, PackedMove};

const COMMAND: &str = "[%degroot ";
/// How remarks started before they were signed, and how their other sentences did.
const UNSIGNED_OPENINGS: [&str; 5] = [
    "A natural mistake, played by ",
    "An oversight, played by ",
    "Best, and found by few: ",
    "Best, and easy: ",
    "Played by ",
];
const UNSIGNED_SEQUELS: [(&str, &str); 3] = [("It ", " points "), ("At ", "%"), ("A trap", "go wrong here")];

fn checksum(bytes: impl IntoIterator<Item = u8>) -> String {
    format!("{:06x}", crc32fast::hash(&Vec::from_iter(bytes)) >> 8)
}

/// Programs break lines anew, so spaces do not count.
fn of_words(text: &str) -> String {
    checksum(text.bytes().filter(|byte| !byte.is_ascii_whitespace()))
}

fn of_line(line: &[Note]) -> String {
    let code = |note: &Note| if let Note::Move(Some(played)) = note { PackedMove::of(*played).0 } else { 0 };
    checksum(line.iter().flat_map(|note| code(note).to_le_bytes()))
}

/// Our words about a move, with the command that lists what was added to it.
pub(super) fn signed(words: &str, glyph: Option<u8>, line: &[Note]) -> String {
    let parts =
        [Some(of_words(words)), glyph.map(|glyph| format!("${glyph}")), (!line.is_empty()).then(|| of_line(line))];
    format!("{COMMAND}{}] {words}", Vec::from_iter(parts.into_iter().flatten()).join(","))
}

/// How many of the notes after a move are about it, and not about a variation.
pub(super) fn own_notes(notes: &[Note]) -> usize {
    notes.iter().position(|note| *note == Note::Open).unwrap_or(notes.len())
}

/// What stands within each of a move's variations.
pub(super) fn variations(notes: &[Note]) -> Vec<Range<usize>> {
    let (mut found, mut open) = (Vec::new(), Vec::new());
    for (index, note) in notes.iter().enumerate() {
        match note {
            Note::Open => open.push(index + 1),
            Note::Close => found.extend(open.pop().filter(|_| open.is_empty()).map(|start| start..index)),
            _ => {}
        }
    }
    found
}

/// Removes what a review added to the notes after one move, and with `values` the evaluation too.
pub(super) fn erase(notes: &mut Vec<Note>, values: bool) {
    let (own, mut added) = (own_notes(notes), Vec::new());
    let last_line = variations(notes).pop().map(|line| of_line(&notes[line]));
    for note in &mut notes[..own] {
        let Note::Comment(text) = note else { continue };
        let mut rest = text.split_whitespace().collect::<Vec<_>>().join(" ");
        let length = rest.len();
        if let Some(list) = cut_command(&mut rest, COMMAND) {
            added.extend(list.1.split(',').map(str::to_owned));
            let ends = rest[list.0..].match_indices(' ').map(|(end, _)| list.0 + end).chain([rest.len()]);
            let ours = ends.take(1000).find(|&end| added.contains(&of_words(&rest[list.0..end])));
            rest.replace_range(list.0..ours.unwrap_or(list.0), "");
        } else if let Some(is_mistake) = cut_unsigned(&mut rest) {
            added.extend(["$2".into(), "$4".into()].into_iter().chain(last_line.clone()).filter(|_| is_mistake));
        }
        if values {
            cut_command(&mut rest, "[%eval ");
        }
        if rest.len() < length {
            *text = rest.split_whitespace().collect::<Vec<_>>().join(" ");
        }
    }
    if let Some(line) = variations(notes).into_iter().rfind(|line| added.contains(&of_line(&notes[line.clone()]))) {
        notes.drain(line.start - 1..=line.end);
    }
    let variations = notes.split_off(own.min(notes.len()));
    notes.retain(|note| match note {
        Note::Comment(text) => !text.is_empty(),
        Note::Nag(glyph) => !added.contains(&format!("${glyph}")),
        _ => true,
    });
    notes.extend(variations);
}

/// Takes a command out of a comment, and returns its place and its argument.
fn cut_command(text: &mut String, opening: &str) -> Option<(usize, String)> {
    let start = text.find(opening)?;
    let end = start + text[start..].find(']')?;
    let argument = text[start + opening.len()..end].to_owned();
    text.replace_range(start..=end, "");
    Some((start, argument))
}

/// Takes out a remark of the first release, which is known by its wording, and says whether it was about a mistake.
fn cut_unsigned(text: &mut String) -> Option<bool> {
    let (kind, start) =
        UNSIGNED_OPENINGS.iter().enumerate().find_map(|(kind, opening)| Some((kind, text.find(opening)?)))?;
    let mut sentences = text[start..].split_inclusive(". ");
    let first = sentences.next().filter(|first| first.contains("% at "))?;
    let is_ours =
        |sentence: &&str| UNSIGNED_SEQUELS.iter().any(|(a, b)| sentence.starts_with(a) && sentence.contains(b));
    let end = start + first.len() + sentences.take_while(is_ours).map(str::len).sum::<usize>();
    let value = text[..start]
        .strip_suffix("] ")
        .and_then(|before| before.rfind("[%eval ").filter(|&at| !before[at..].contains(']')));
    text.replace_range(value.unwrap_or(start)..end, "");
    Some(kind < 2)
}
