use memchr::{memchr, memchr_iter, memchr3};

use super::{
    boundary::{starts_tags, tag_opening},
    symbols,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token<'a> {
    /// The value still has its escapes.
    Tag {
        name: &'a [u8],
        value: &'a [u8],
    },
    Comment(&'a [u8]),
    /// A comment from `;` to the end of its line.
    LineComment(&'a [u8]),
    /// A comment with a `{` in it. The standard allows that, but a `}` may be missing.
    DoubtfulComment(&'a [u8]),
    UnclosedComment(&'a [u8]),
    /// A `}` that closes no comment.
    StrayBrace,
    Open,
    Close,
    Nag(u8),
    Number(u32),
    /// A move, a result, or anything else.
    Word(&'a [u8]),
}

/// Which ASCII bytes continue a word.
const IN_WORD: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = b'!';
    while byte < 0x7F {
        table[byte as usize] =
            !matches!(byte, b'{' | b'}' | b'(' | b')' | b'[' | b';' | b',' | b'$' | b'!' | b'?' | b'<' | b'*');
        byte += 1;
    }
    table
};

#[derive(Clone)]
pub(super) struct Lexer<'a> {
    pub text: &'a [u8],
    /// Where the next token is looked for.
    pub at: usize,
    /// Where the last token started.
    pub start: usize,
    /// A comment before this offset has had no balanced end.
    unbalanced_until: usize,
    /// Whether a comment may hold comments. People write them so, though by the standard one ends at the first `}`.
    pub nests: bool,
}

impl<'a> Lexer<'a> {
    pub(super) fn new(text: &'a [u8]) -> Self {
        Self { text, at: 0, start: 0, unbalanced_until: 0, nests: true }
    }

    #[inline(always)]
    pub(super) fn next(&mut self) -> Option<Token<'a>> {
        loop {
            self.start = self.at;
            let byte = *self.text.get(self.at)?;
            self.at += 1;
            return Some(match byte {
                0..=b' ' | b'.' | b',' => continue,
                b'a'..=b'z' | b'A'..=b'Z' => self.word(),
                b'1'..=b'9' => self.number(),
                b'0' => self.zero(),
                _ => match self.punctuation(byte) {
                    Some(token) => token,
                    None => continue,
                },
            });
        }
    }

    fn punctuation(&mut self, byte: u8) -> Option<Token<'a>> {
        Some(match byte {
            b'[' => self.tag().unwrap_or_else(|| self.word()),
            b'{' => self.comment(),
            b'}' => Token::StrayBrace,
            b'(' => Token::Open,
            b')' => Token::Close,
            b'*' => Token::Word(b"*"),
            b';' => Token::LineComment(self.rest_of_line()),
            b'%' if self.starts_line() => {
                self.rest_of_line();
                return None;
            }
            b'$' => {
                let number = str::from_utf8(self.take_while(|byte| byte.is_ascii_digit())).ok()?.parse();
                number.map_or(Token::Word(&self.text[self.start..self.at]), Token::Nag)
            }
            b'!' | b'?' => {
                self.take_while(|byte| matches!(byte, b'!' | b'?'));
                Token::Nag(symbols::glyph(&self.text[self.start..self.at.min(self.start + 2)])?)
            }
            // The standard reserves angle brackets, and games copied from a page bring their markup.
            b'<' => match self.text[self.at..].iter().take(16).position(|&byte| byte == b'>') {
                Some(length) if self.text[self.at].is_ascii_alphabetic() || self.text[self.at] == b'/' => {
                    self.at += length + 1;
                    return None;
                }
                _ => self.word(),
            },
            0x80.. => {
                let (character, length) = symbols::first_char(&self.text[self.start..]);
                self.at = self.start + length;
                if symbols::is_gap(character) {
                    return None;
                }
                self.word()
            }
            _ => self.word(),
        })
    }

    /// Whether only blanks stand before the last token on its line.
    pub(super) fn starts_line(&self) -> bool {
        let before = self.text[..self.start].iter().rev().find(|byte| !matches!(byte, b' ' | b'\t' | 0x80..));
        before.is_none_or(|&byte| byte == b'\n')
    }

    pub(super) fn rest_of_line(&mut self) -> &'a [u8] {
        let rest = &self.text[self.at..];
        let line = &rest[..memchr(b'\n', rest).unwrap_or(rest.len())];
        self.at += line.len();
        line
    }

    #[inline(always)]
    fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a [u8] {
        let from = self.at;
        while self.text.get(self.at).is_some_and(|&byte| wanted(byte)) {
            self.at += 1;
        }
        &self.text[from..self.at]
    }

    #[inline(always)]
    fn word(&mut self) -> Token<'a> {
        self.take_while(|byte| IN_WORD[usize::from(byte)]);
        if matches!(self.text.get(self.at), Some(b'(' | 0x80..)) {
            self.unusual_word_end();
        }
        Token::Word(&self.text[self.start..self.at])
    }

    #[cold]
    fn unusual_word_end(&mut self) {
        loop {
            match self.text[self.at..] {
                // A promotion, as in e8(Q).
                [b'(', letter, b')', ..] if letter.is_ascii_alphabetic() => self.at += 3,
                [0x80..=0xFF, ..] => match symbols::first_char(&self.text[self.at..]) {
                    (character, _) if symbols::is_gap(character) => return,
                    (_, length) => self.at += length,
                },
                _ => return,
            }
            self.take_while(|byte| IN_WORD[usize::from(byte)]);
        }
    }

    #[inline(always)]
    fn number(&mut self) -> Token<'a> {
        self.at = self.start;
        let digits = self.take_while(|byte| byte.is_ascii_digit());
        match self.text[self.at..] {
            [b'-' | b'/' | b':', ..] | [0xE2, 0x80, 0x90..=0x95, ..] | [0xE2, 0x88, 0x92, ..] => self.word(),
            _ => Token::Number(
                digits
                    .iter()
                    .fold(0, |number: u32, digit| number.wrapping_mul(10).wrapping_add(u32::from(digit - b'0'))),
            ),
        }
    }

    /// A zero starts castling, a result, a null move, or a move number such as `0.` or `01.`.
    fn zero(&mut self) -> Token<'a> {
        match self.text[self.at..] {
            [b'.', b'5', ..] => self.word(),
            [b'.' | b' ' | b'1'..=b'9', ..] => self.number(),
            _ => self.word(),
        }
    }

    /// The last token's whole line.
    pub(super) fn line(&self) -> std::ops::Range<usize> {
        let start = memchr::memrchr(b'\n', &self.text[..self.start]).map_or(0, |end| end + 1);
        start..memchr(b'\n', &self.text[self.start..]).map_or(self.text.len(), |length| self.start + length)
    }

    /// A value ends at the first unescaped quotation mark before a `]`, or failing that with its line.
    fn tag(&mut self) -> Option<Token<'a>> {
        let (name, opening) = tag_opening(&self.text[self.start..])?;
        let from = self.start + opening;
        self.at = from;
        while let Some(found) = memchr3(b'"', b'\\', b'\n', &self.text[self.at..]) {
            let mark = self.at + found;
            self.at = mark + 1;
            match self.text[mark..] {
                [b'\n', ..] => break,
                [b'\\', b'"' | b'\\', ..] => self.at += 1,
                _ => {
                    self.take_while(|byte| byte == b' ');
                    if self.text[mark] == b'"' && self.text.get(self.at) == Some(&b']') {
                        self.at += 1;
                        return Some(Token::Tag { name, value: &self.text[from..mark] });
                    }
                }
            }
        }
        self.at = from;
        let line = self.rest_of_line().trim_ascii_end();
        let line = line.strip_suffix(b"]").unwrap_or(line);
        Some(Token::Tag { name, value: line.strip_suffix(b"\"").unwrap_or(line) })
    }

    /// A comment ends at the brace that balances it, or else at the first `}`. It never runs into the next game.
    fn comment(&mut self) -> Token<'a> {
        let (from, text) = (self.at, self.text);
        let (mut depth, mut at, mut is_plain, mut looks) = (1, from, true, 0);
        // Where it ends if nothing balances it, and whether a brace ends it there.
        let mut early_end = None;
        let stop = loop {
            let Some(found) = memchr3(b'{', b'}', b'\n', &text[at..]) else { break text.len() };
            at += found + 1;
            match text[at - 1] {
                b'{' => (depth, is_plain) = (depth + usize::from(self.nests), false),
                b'}' if depth == 1 => {
                    self.at = at;
                    let inner = &text[from..at - 1];
                    return if is_plain { Token::Comment(inner) } else { Token::DoubtfulComment(inner) };
                }
                b'}' => {
                    depth -= 1;
                    early_end.get_or_insert((at, true));
                }
                _ if starts_tags(&text[at..]) => break at,
                _ if early_end.is_none() && starts_bare_game(text, at) => early_end = Some((at, false)),
                _ => {}
            }
            // Searching on to the game's end again for every comment would take quadratic time.
            looks += u32::from(early_end.is_some());
            if looks > 8 && from < self.unbalanced_until {
                break self.unbalanced_until;
            }
        };
        self.unbalanced_until = stop;
        let (end, closed) = early_end.unwrap_or((stop, false));
        self.at = end;
        if closed { Token::DoubtfulComment(&text[from..end - 1]) } else { Token::UnclosedComment(&text[from..end]) }
    }

    /// Whether a blank line lies between `from` and the last token.
    pub(super) fn follows_blank_line(&self, from: usize) -> bool {
        memchr_iter(b'\n', &self.text[from..self.start]).nth(1).is_some()
    }
}

/// Whether the line at `at` starts with move 1, after a blank line or a result.
fn starts_bare_game(text: &[u8], at: usize) -> bool {
    text[at..].starts_with(b"1.") && {
        let before = text[..at - 1].trim_ascii_end();
        let last_word = before.rsplit(u8::is_ascii_whitespace).next().unwrap_or_default();
        text[before.len()..at - 1].contains(&b'\n') || symbols::result(last_word).is_some()
    }
}
