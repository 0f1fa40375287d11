//! Cutting a stream into blocks that each hold whole games, so that threads can parse them apart.

use std::io::{self, ErrorKind, Read};

use super::{Fault, Found, MAX_GAME_BYTES, epd, pgn, position::starts_with_board, puzzles, text::Decoder, tsv};

const BLOCK_BYTES: usize = 256 << 10;
pub(super) const NOT_TEXT: &str = "no games found: this is not text, or is UTF-16 without its byte-order mark";
pub(super) const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Format {
    Pgn,
    Epd,
    Tsv,
    /// Lichess's CSV of puzzles.
    Puzzles,
}

impl Format {
    /// The first line that can only be one format decides, so a title above it does no harm.
    pub(super) fn of(text: &[u8]) -> Self {
        let decide = |(_, line): (usize, &[u8])| match line.trim_ascii() {
            [b'[' | b'{', ..] | [b'1', b'.', ..] => Some(Self::Pgn),
            _ if puzzles::recognises(line)
                && tsv::fields(line).next().is_some_and(|first| first.split(|&byte| byte == b' ').count() == 6) =>
            {
                Some(Self::Puzzles)
            }
            _ if starts_with_board(line) => Some(Self::Epd),
            _ if puzzles::recognises(line) => Some(Self::Puzzles),
            _ => tsv::recognises(line).then_some(Self::Tsv),
        };
        lines(text).find_map(decide).unwrap_or(Self::Pgn).going_on(text)
    }

    /// PGN may follow EPD. Its reader then takes over, since it reads lines of EPD between games too.
    fn going_on(self, text: &[u8]) -> Self {
        if self == Self::Epd && lines(text).any(|(_, line)| pgn::is_tag_line(line)) { Self::Pgn } else { self }
    }

    /// Reads a block whose lines end in LF or CRLF. `first` says that it starts the file, and may start with a title.
    pub(super) fn parse(self, text: &[u8], first: bool, mut emit: impl FnMut(Found)) {
        let is_title = if self == Self::Tsv { tsv::is_title } else { epd::is_title };
        let parse_line = match self {
            Self::Pgn => return pgn::parse(text, emit),
            Self::Epd => epd::parse_line,
            Self::Tsv => tsv::parse_line,
            Self::Puzzles => puzzles::parse_line,
        };
        for (offset, line) in lines(text).skip_while(|(_, line)| first && is_title(line)) {
            if !matches!(line.trim_ascii(), [] | [b'#' | b'%' | b';', ..]) {
                emit(Found::record(offset, parse_line(line).map_err(|reason| Fault { offset, reason })));
            }
        }
    }

    fn last_boundary(self, text: &[u8]) -> Option<usize> {
        match self {
            Self::Pgn => pgn::last_boundary(text),
            // The last byte may be half of a CRLF.
            _ => {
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

pub(super) struct Block {
    pub text: String,
    pub format: Format,
    pub first: bool,
}

pub(super) struct Blocks<'a> {
    input: &'a mut dyn Read,
    pending: Vec<u8>,
    format: Option<Format>,
    first: bool,
    decoder: Decoder,
}

impl<'a> Blocks<'a> {
    pub(super) fn new(input: &'a mut dyn Read) -> Self {
        Self { input, pending: Vec::new(), format: None, first: true, decoder: Decoder::default() }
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
                return Err(NOT_TEXT.into());
            }
            let format = self.format.map_or_else(|| Format::of(&self.pending), |known| known.going_on(&self.pending));
            self.format = Some(format);
            let end = if read < wanted { Some(self.pending.len()) } else { format.last_boundary(&self.pending) };
            if let Some(end) = end {
                let rest = self.pending.split_off(end);
                let text = self.decoder.decode(std::mem::replace(&mut self.pending, rest));
                return Ok(Some(Block { text, format, first: std::mem::take(&mut self.first) }));
            }
            if self.pending.len() >= MAX_GAME_BYTES {
                return Err(format!("a game or line is longer than the limit of {} MB", MAX_GAME_BYTES >> 20));
            }
        }
    }
}

/// Whether a zero byte stands within a line near the start. Zeroes that end a line or pad a file do no harm.
fn is_binary(text: &[u8]) -> bool {
    text[..text.len().min(4096)].windows(2).any(|pair| pair[0] == 0 && !matches!(pair[1], 0 | b'\n' | b'\r'))
}

pub(super) fn describe(error: io::Error) -> String {
    match error.kind() {
        ErrorKind::UnexpectedEof => format!("truncated archive ({error})"),
        _ if error.raw_os_error().is_none() => format!("damaged archive ({error})"),
        _ => error.to_string(),
    }
}
