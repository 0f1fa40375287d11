//! Cutting a stream into blocks that each hold whole games, so that threads can parse them apart.

use std::io::{self, ErrorKind, Read};

use super::{Fault, Game, MAX_GAME_BYTES, epd, pgn, position::starts_with_board, tsv};

const BLOCK_BYTES: usize = 256 << 10;
pub(super) const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Format {
    Pgn,
    Epd,
    Tsv,
}

impl Format {
    /// The first line that can only be one format decides, so a title above it does no harm.
    pub(super) fn of(text: &[u8]) -> Self {
        let decide = |(_, line): (usize, &[u8])| match line.trim_ascii() {
            [b'[' | b'{', ..] | [b'1', b'.', ..] => Some(Self::Pgn),
            _ if starts_with_board(line) => Some(Self::Epd),
            _ => tsv::recognises(line).then_some(Self::Tsv),
        };
        lines(text).find_map(decide).unwrap_or(Self::Pgn)
    }

    /// Reads a block whose lines end in LF or CRLF. `first` says that it starts the file, and may start with a title.
    pub(super) fn parse(self, text: &[u8], first: bool, mut emit: impl FnMut(Result<Game, Fault>)) {
        if self == Self::Pgn {
            return pgn::parse(text, emit);
        }
        let is_title = if self == Self::Epd { epd::is_title } else { tsv::is_title };
        let parse_line = if self == Self::Epd { epd::parse_line } else { tsv::parse_line };
        for (offset, line) in lines(text).skip_while(|(_, line)| first && is_title(line)) {
            if !matches!(line.trim_ascii(), [] | [0x1A] | [b'#' | b'%' | b';', ..]) {
                emit(parse_line(line).map_err(|reason| Fault { offset, reason }));
            }
        }
    }

    fn last_boundary(self, text: &[u8]) -> Option<usize> {
        match self {
            Self::Pgn => pgn::last_boundary(text),
            // The last byte may be half of a CRLF.
            Self::Epd | Self::Tsv => {
                let end = memchr::memrchr2(b'\n', b'\r', &text[..text.len() - 1])?;
                Some(end + if text[end..].starts_with(b"\r\n") { 2 } else { 1 })
            }
        }
    }
}

/// Each line with its offset, and without a byte-order mark.
fn lines(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let mut next = 0;
    memchr::memchr2_iter(b'\n', b'\r', text).chain([text.len()]).map(move |end| {
        let start = std::mem::replace(&mut next, end + 1);
        (start, text[start..end].strip_prefix(BYTE_ORDER_MARK).unwrap_or(&text[start..end]))
    })
}

/// Turns a CR that stands alone into LF.
pub(super) fn mend_line_ends(text: &mut [u8]) {
    let mut at = 0;
    while let Some(found) = memchr::memchr(b'\r', &text[at..]) {
        at += found + 1;
        if text.get(at) != Some(&b'\n') {
            text[at - 1] = b'\n';
        }
    }
}

pub(super) struct Block {
    pub text: Vec<u8>,
    pub format: Format,
    pub first: bool,
}

pub(super) struct Blocks<'a> {
    input: &'a mut dyn Read,
    pending: Vec<u8>,
    format: Option<Format>,
    first: bool,
}

impl<'a> Blocks<'a> {
    pub(super) fn new(input: &'a mut dyn Read) -> Self {
        Self { input, pending: Vec::new(), format: None, first: true }
    }

    /// Blocks of whole lines, whatever those hold.
    pub(super) fn of_lines(input: &'a mut dyn Read) -> Self {
        Self { format: Some(Format::Tsv), ..Self::new(input) }
    }

    pub(super) fn next(&mut self) -> Result<Option<Block>, String> {
        loop {
            // Doubling keeps the repeated search for a boundary linear.
            let wanted = BLOCK_BYTES.max(self.pending.len());
            self.pending.reserve(wanted);
            let read = self.input.take(wanted as u64).read_to_end(&mut self.pending).map_err(describe)?;
            if self.pending.is_empty() {
                return Ok(None);
            }
            if self.first && is_binary(&self.pending) {
                return Err("no games found: this is not text, or is UTF-16 without its byte-order mark".into());
            }
            let format = *self.format.get_or_insert_with(|| Format::of(&self.pending));
            let end = if read < wanted { Some(self.pending.len()) } else { format.last_boundary(&self.pending) };
            if let Some(end) = end {
                let rest = self.pending.split_off(end);
                let text = std::mem::replace(&mut self.pending, rest);
                return Ok(Some(Block { text, format, first: std::mem::take(&mut self.first) }));
            }
            if self.pending.len() >= MAX_GAME_BYTES {
                return Err(format!("a game or line is longer than the limit of {} MB", MAX_GAME_BYTES >> 20));
            }
        }
    }
}

/// Whether a zero byte has more content after it near the start. Zeroes that only pad a file's end do no harm.
fn is_binary(text: &[u8]) -> bool {
    text[..text.len().min(4096)].windows(2).any(|pair| pair[0] == 0 && pair[1] != 0)
}

fn describe(error: io::Error) -> String {
    match error.kind() {
        ErrorKind::UnexpectedEof => format!("truncated archive ({error})"),
        _ if error.raw_os_error().is_none() => format!("damaged archive ({error})"),
        _ => error.to_string(),
    }
}
