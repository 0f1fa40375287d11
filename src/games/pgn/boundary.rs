//! Where games start, judged without reading from the top of the file.

use memchr::{memchr2, memrchr2_iter};

use super::symbols;
use crate::games::{blocks::BYTE_ORDER_MARK, position::starts_with_board};

/// How far a comment that quotes tags may run on after them.
const LOOK_AHEAD: usize = 32 << 10;

/// A line's text, without its indent or a byte-order mark.
fn content(line: &[u8]) -> &[u8] {
    line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line).trim_ascii_start()
}

/// If `text` starts with `[Name "`, the name and the offset after the quotation mark.
pub(super) fn tag_opening(text: &[u8]) -> Option<(&[u8], usize)> {
    let is_blank = |byte: &&u8| matches!(byte, b' ' | b'\t');
    let start = 1 + text.strip_prefix(b"[")?.iter().take_while(is_blank).count();
    let is_name = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_-?+#=:.".contains(byte);
    let end = start + text[start..].iter().take_while(is_name).count();
    let quote = end + text[end..].iter().take_while(is_blank).count();
    (end > start && text.get(quote) == Some(&b'"')).then_some((&text[start..end], quote + 1))
}

pub(crate) fn is_tag_line(line: &[u8]) -> bool {
    tag_opening(content(&line[..line.len().min(256)])).is_some()
}

/// Whether the line that starts `text` is a tag of a game, and not one quoted in a comment.
pub(super) fn starts_tags(text: &[u8]) -> bool {
    is_tag_line(text) && !is_in_comment(text)
}

fn is_in_comment(text: &[u8]) -> bool {
    let ahead = &text[..text.len().min(LOOK_AHEAD)];
    memchr2(b'{', b'}', ahead).is_some_and(|brace| ahead[brace] == b'}')
}

/// The last offset in `text` at which a game surely starts.
pub(crate) fn last_boundary(text: &[u8]) -> Option<usize> {
    let mut end = text.len().checked_sub(LOOK_AHEAD)?;
    let (mut below, mut last_event) = (None::<usize>, None);
    for line_end in memrchr2_iter(b'\n', b'\r', &text[..end]) {
        let start = line_end + 1;
        let line = content(&text[start..std::mem::replace(&mut end, line_end)]).trim_ascii_end();
        if line.is_empty() {
            continue;
        }
        let Some(next) = below.replace(start) else { continue };
        let last_word = line.rsplit(u8::is_ascii_whitespace).next().unwrap_or_default();
        let is_moves = !matches!(line[0], b'[' | b'%' | b';' | b'{');
        let ends_game = last_word.len() < 16
            && symbols::result(&symbols::respell(last_word)).is_some()
            && !line.contains(&b';')
            && line[0] != b'%';
        let goes_on =
            || matches!(content(&text[next..]), [b'{' | b'(' | b')' | b'2'..=b'9', ..] | [b'1', b'0'..=b'9', ..]);
        if (ends_game && !goes_on() || starts_with_board(line)) && !is_in_comment(&text[next..])
            || is_moves && starts_tags(&text[next..])
        {
            return Some(next);
        }
        if last_event.is_none() && content(&text[next..]).starts_with(b"[Event ") && starts_tags(&text[next..]) {
            last_event = Some(next);
        }
    }
    // Only a long run of games with tags and no moves gets here.
    last_event.filter(|_| text.len() > 1 << 20)
}
