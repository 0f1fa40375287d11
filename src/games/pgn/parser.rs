//! Finding where each game starts and ends, and which dialect it is written in.

use shakmaty::{Chess, uci::UciMove};

use super::{
    builder::Builder,
    lexer::{Lexer, Token},
    symbols,
};
use crate::games::{
    Fault, Game, Note,
    notation::{Dialect, is_miscased, looks_like_move},
};

/// More tags than this are not one game's, and checking them for repeats would be slow.
const MAX_TAGS: usize = 500;

/// Reads every game of a block.
pub(crate) fn parse(text: &[u8], mut emit: impl FnMut(Result<Game, Fault>)) {
    let mut lexer = Lexer::new(text);
    let mut header = Header::default();
    while skip_stray_text(&mut lexer) {
        header.read(&mut lexer);
        emit(read_game(&header, &mut lexer));
    }
}

/// Reads movetext that must be one game, with nothing to skip before or after it.
pub(crate) fn parse_moves(text: &[u8]) -> Result<Game, String> {
    let (mut lexer, mut header) = (Lexer::new(text), Header::default());
    header.read(&mut lexer);
    let game = read_game(&header, &mut lexer).map_err(|fault| fault.reason)?;
    if lexer.next().is_some() { Err("more text follows the end of the game".into()) } else { Ok(game) }
}

/// Moves past titles and remarks between games. Returns whether a game follows.
fn skip_stray_text(lexer: &mut Lexer<'_>) -> bool {
    let mut opening_comment = None;
    loop {
        let before = lexer.at;
        let Some(token) = lexer.next() else { return false };
        let start = lexer.start;
        match token {
            Token::Tag { .. } => lexer.at = before,
            Token::Comment(_) | Token::DoubtfulComment(_) => {
                opening_comment.get_or_insert(before);
                continue;
            }
            Token::UnclosedComment => lexer.at = before,
            _ if starts_moves(token, &lexer.text[lexer.at..]) => lexer.at = opening_comment.unwrap_or(before),
            _ => {
                // Tags may follow on the same line, where files were glued together.
                let line = lexer.rest_of_line();
                let glued = memchr::memmem::find(line, b"[Event \"").map(|offset| lexer.at - line.len() + offset);
                lexer.at = glued.unwrap_or(lexer.at).max(start + 1);
                opening_comment = None;
                continue;
            }
        }
        return true;
    }
}

/// Whether a line outside any game is the start of one without tags.
fn starts_moves<'a>(first: Token<'a>, rest: &'a [u8]) -> bool {
    let mut rest = Lexer::new(&rest[..rest.len().min(256)]);
    let is_move = |token| matches!(token, Token::Word(word) if looks_like_move(&symbols::respell(word)));
    let number = match first {
        Token::Number(number) => number,
        // Many words are shaped like moves, so with no number before it, this one must be able to open a game.
        Token::Word(word) if is_move(first) => {
            let (word, start) = (symbols::respell(word), Chess::new());
            return UciMove::from_ascii(&word).is_ok()
                || Dialect::ALL.iter().any(|dialect| dialect.read(&word, &start).is_ok());
        }
        _ => return false,
    };
    // With its first move garbled, a game still shows itself by the number of its second.
    rest.next().is_some_and(is_move) || (0..2).any(|_| rest.next() == Some(Token::Number(number.wrapping_add(1))))
}

#[derive(Default)]
struct Header<'a> {
    /// A line a tag: its name, a space, its value.
    lines: Vec<u8>,
    names: Vec<&'a [u8]>,
    /// Where a `FEN` or `Variant` tag stands.
    set_up: Option<usize>,
}

impl<'a> Header<'a> {
    fn read(&mut self, lexer: &mut Lexer<'a>) {
        self.lines.clear();
        self.names.clear();
        self.set_up = None;
        let mut end = lexer.at;
        loop {
            match lexer.next() {
                Some(Token::Tag { name, value }) => {
                    // A name that comes again belongs to the next game: this one has tags and no moves.
                    let may_restart = name.eq_ignore_ascii_case(b"Event") || lexer.follows_blank_line(end);
                    if may_restart && self.names.contains(&name) || self.names.len() == MAX_TAGS {
                        break;
                    }
                    if name.eq_ignore_ascii_case(b"FEN") || name.eq_ignore_ascii_case(b"Variant") {
                        self.set_up = Some(lexer.start);
                    }
                    self.push(name, value);
                    end = lexer.at;
                }
                Some(Token::Comment(_)) if lexer.text[lexer.start] == b';' => {}
                _ => break,
            }
        }
        lexer.at = end;
    }

    fn push(&mut self, name: &'a [u8], mut value: &[u8]) {
        self.names.push(name);
        self.lines.extend_from_slice(name);
        self.lines.push(b' ');
        while let Some(slash) = memchr::memchr(b'\\', value) {
            let escapes = matches!(value.get(slash + 1), Some(b'"' | b'\\'));
            self.lines.extend_from_slice(&value[..slash]);
            self.lines.push(value[slash + usize::from(escapes)]);
            value = &value[slash + 1 + usize::from(escapes)..];
        }
        self.lines.extend_from_slice(value);
        self.lines.push(b'\n');
    }
}

/// Reads the moves in English, and failing that in each other dialect. The fault that came latest is the one reported.
fn read_game(header: &Header<'_>, lexer: &mut Lexer<'_>) -> Result<Game, Fault> {
    let start = lexer.clone();
    let mut fault = match read_moves(header, lexer, Dialect::English) {
        Ok(game) => return Ok(game),
        Err(fault) => fault,
    };
    for dialect in [Dialect::Romance, Dialect::German, Dialect::Caseless] {
        // Without other signs of careless typing, an illegal Bxc3 must not be mended into bxc3.
        if dialect == Dialect::Caseless && !has_miscased_move(start.clone(), lexer.at) {
            continue;
        }
        match read_moves(header, &mut start.clone(), dialect) {
            Ok(game) => return Ok(game),
            Err(other) if other.offset > fault.offset => fault = other,
            Err(_) => {}
        }
    }
    Err(fault)
}

fn has_miscased_move(mut lexer: Lexer<'_>, end: usize) -> bool {
    std::iter::from_fn(|| lexer.next().filter(|_| lexer.at <= end))
        .any(|token| matches!(token, Token::Word(word) if is_miscased(word)))
}

/// Reads to the end of the game, even past a fault, so that the next game starts in the right place.
fn read_moves(header: &Header<'_>, lexer: &mut Lexer<'_>, dialect: Dialect) -> Result<Game, Fault> {
    let mut state = Builder::new(&header.lines, header.set_up.is_some(), dialect)
        .map_err(|reason| Fault { offset: header.set_up.unwrap_or(lexer.at), reason });
    let (mut words, mut depth, mut result, mut last) = (0, 0_usize, None, lexer.at);
    let mut cut_short = false;
    loop {
        let before = lexer.at;
        let Some(token) = lexer.next() else { break };
        let mut misnumbered = false;
        match token {
            Token::Word(word) => match ending(word) {
                Some(_) if depth > 0 => continue,
                Some(ending) => {
                    result = Some(ending);
                    break;
                }
                None => words += 1,
            },
            Token::Number(1) if (words >= 2 && depth == 0 || cut_short) && restarts(header, lexer, before) => {
                lexer.at = before;
                break;
            }
            Token::Number(2..) if words == 0 && header.names.is_empty() => misnumbered = true,
            Token::Number(_) => continue,
            Token::Tag { .. } => {
                lexer.at = before;
                break;
            }
            Token::UnclosedComment => cut_short = true,
            Token::Open => depth += 1,
            Token::Close => depth = depth.saturating_sub(1),
            _ => {}
        }
        last = lexer.start;
        if let Ok(builder) = &mut state {
            let step = if misnumbered { Err("the moves do not start at move 1".into()) } else { feed(builder, token) };
            if let Err(reason) = step {
                state = Err(Fault { offset: last, reason });
            }
        }
    }
    if result.is_some() {
        take_closing_comment(lexer, state.as_mut().ok());
    }
    state?.finish(result).map_err(|reason| Fault { offset: last, reason })
}

/// Whether a move number 1 starts another game without tags, after one without a result.
fn restarts(header: &Header<'_>, lexer: &Lexer<'_>, before: usize) -> bool {
    lexer.starts_line() && (header.set_up.is_none() || lexer.follows_blank_line(before))
}

#[inline(always)]
fn feed(builder: &mut Builder, token: Token<'_>) -> Result<(), String> {
    match token {
        Token::Word(word) => return builder.word(word),
        Token::Comment(text) => builder.comment(text),
        Token::DoubtfulComment(text) => return builder.doubtful_comment(text),
        Token::UnclosedComment => return Err("a comment is not closed".into()),
        Token::Open => return builder.open(),
        Token::Close => return builder.close(),
        Token::Nag(nag) => builder.note(Note::Nag(nag)),
        Token::Number(_) | Token::Tag { .. } => {}
    }
    Ok(())
}

#[inline(always)]
fn ending(word: &[u8]) -> Option<&'static str> {
    match word[0] {
        b'A'..=b'z' => None,
        _ if word.is_ascii() => symbols::result(word),
        _ => symbols::result(&symbols::respell(word)),
    }
}

/// A comment on the same line as the result still belongs to the game.
fn take_closing_comment(lexer: &mut Lexer<'_>, builder: Option<&mut Builder>) {
    let blanks = lexer.text[lexer.at..].iter().take_while(|&&byte| byte == b' ').count();
    let mut ahead = lexer.clone();
    if lexer.text.get(lexer.at + blanks) == Some(&b'{')
        && let Some(Token::Comment(text)) = ahead.next()
    {
        *lexer = ahead;
        builder.into_iter().for_each(|builder| builder.comment(text));
    }
}
