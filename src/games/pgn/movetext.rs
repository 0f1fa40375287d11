//! One game's movetext: where it ends, and what a fault in it costs.

use shakmaty::Position;

use super::{
    builder::Builder,
    lexer::{Lexer, Token},
    symbols,
};
use crate::games::{
    Fault, Game, Note,
    notation::{Dialect, looks_like_move},
    position::starts_with_board,
};

/// A game, and the faults that did not cost it.
pub(super) struct Reading {
    pub game: Game,
    pub warnings: Vec<Fault>,
}

/// What the tokens so far show, whether or not the moves are legal.
#[derive(Default)]
struct Seen {
    words: usize,
    depth: usize,
    /// The main line's last move number, and where it ends.
    number: Option<(u32, usize)>,
    /// Whether the game may have ended inside an annotation that was not closed.
    is_cut_short: bool,
}

/// Reads to the end of the game, even past a fault, so that the next game starts in the right place.
pub(super) fn read_movetext(
    blank: Result<Game, Fault>,
    lexer: &mut Lexer<'_>,
    dialect: Dialect,
) -> Result<Reading, Fault> {
    let (is_set_up, is_bare) = blank.as_ref().map_or((true, false), |game| {
        let is_set_up = game.is_set_up();
        (is_set_up, game.tags.is_empty() && !is_set_up)
    });
    let mut state = blank.map(|game| Builder::new(game, dialect, lexer.text));
    let (mut seen, mut result, mut last) = (Seen::default(), None, lexer.at);
    loop {
        let before = lexer.at;
        let Some(token) = lexer.next() else { break };
        let ends_before = match token {
            Token::Word(word) => match ending(word, lexer, before, &seen, state.as_ref().ok()) {
                Some(_) if seen.depth > 0 => {
                    seen.is_cut_short = true;
                    continue;
                }
                Some(_) if goes_on(lexer, before, &seen) => {
                    state.iter_mut().for_each(|builder| builder.warn(lexer.start, "a result stands among the moves"));
                    continue;
                }
                Some(ending) => {
                    result = Some(ending);
                    break;
                }
                None => {
                    (seen.words, seen.is_cut_short) = (seen.words + 1, false);
                    false
                }
            },
            Token::Number(1) if restarts(lexer, before, &seen, is_set_up) => true,
            Token::Number(number) => {
                if is_bare && number >= 2 && seen.words == 0 && state.is_ok() {
                    state = Err(Fault { offset: lexer.start, reason: "the moves do not start at move 1".into() });
                }
                if seen.depth == 0 {
                    seen.number = Some((number, lexer.at));
                }
                false
            }
            Token::Tag { .. } => true,
            other => {
                seen.is_cut_short = matches!(other, Token::UnclosedComment(_));
                seen.depth =
                    (seen.depth + usize::from(other == Token::Open)).saturating_sub((other == Token::Close).into());
                false
            }
        };
        if ends_before {
            lexer.at = before;
            break;
        }
        last = lexer.start;
        if let Ok(builder) = &mut state
            && let Err(reason) = builder.take(token, lexer.start..lexer.at)
        {
            // A line of EPD ends a game that has no result.
            let line = lexer.line();
            if starts_with_board(&lexer.text[line.clone()]) && line.start > builder.first_offset() {
                lexer.at = line.start;
                break;
            }
            state = Err(Fault { offset: last, reason });
        }
    }
    let end = lexer.at;
    if result.is_some() {
        take_closing_comment(lexer, state.as_mut().ok());
    }
    state?.finish(result, last..end)
}

/// Whether a move number 1 starts another game without tags, after one without a result.
fn restarts(lexer: &Lexer<'_>, before: usize, seen: &Seen, is_set_up: bool) -> bool {
    (seen.words >= 2 && seen.depth == 0 && !matches!(seen.number, Some((0, _))) || seen.is_cut_short)
        && lexer.starts_line()
        && (!is_set_up || lexer.follows_blank_line(before))
}

/// The result that a word gives, if it is one.
#[inline(always)]
fn ending(
    word: &[u8],
    lexer: &Lexer<'_>,
    before: usize,
    seen: &Seen,
    builder: Option<&Builder<'_>>,
) -> Option<&'static str> {
    if matches!(word[0], b'A'..=b'z') {
        return None;
    }
    match &symbols::respell(word)[..] {
        b"0-0" => is_double_forfeit(lexer, before, seen, builder?).then_some("*"),
        plain => symbols::result(plain),
    }
}

/// Whether `0-0` is the game's last word, and cannot be meant as castling.
fn is_double_forfeit(lexer: &Lexer<'_>, before: usize, seen: &Seen, builder: &Builder<'_>) -> bool {
    let mut ahead = lexer.clone();
    let next = std::iter::from_fn(|| ahead.next()).find(|token| !matches!(token, Token::Comment(_)));
    let is_last = matches!(next, None | Some(Token::Tag { .. } | Token::Number(1)));
    let (position, is_numbered) = (builder.position(), seen.number.is_some_and(|(_, end)| end == before));
    is_last
        && seen.depth == 0
        && !is_numbered
        && (builder.game.tags.get("Result").is_some_and(|tag| symbols::respell(tag.trim().as_bytes()) == b"0-0")
            || position.turn().is_white() && seen.number.is_some()
            || Dialect::English.read(b"0-0", position).is_err()
            || memchr::memmem::find(&lexer.text[builder.first_offset()..before], b"O-O").is_some())
}

/// Whether the game's moves go on after what looks like its result, as after the footnote mark in `2. Nf3* Nc6`.
fn goes_on(lexer: &Lexer<'_>, before: usize, seen: &Seen) -> bool {
    let mut ahead = lexer.clone();
    let mut next = || {
        let from = ahead.at;
        let is_note = |token: &Token<'_>| matches!(token, Token::Comment(_) | Token::Nag(_));
        let token = std::iter::from_fn(|| ahead.next()).find(|token| !is_note(token));
        token.filter(|token| !matches!(token, Token::Tag { .. }) && !ahead.text[from..ahead.start].ends_with(b"\n\n"))
    };
    let Some(first) = next() else { return false };
    let is_move = |token| matches!(token, Some(Token::Word(word)) if looks_like_move(word));
    let follows = |token| matches!((token, seen.number), (Some(Token::Number(number)), Some((last, _))) if number > 1 && number.wrapping_sub(last) <= 1);
    let (first, second) = (Some(first), next());
    let is_footnote = lexer.start == before && lexer.text[before] == b'*';
    follows(first) && is_move(second)
        || is_move(first) && (follows(second) || is_footnote)
        || is_footnote && matches!(first, Some(Token::Word(word)) if symbols::result(word).is_some())
}

/// A comment on the same line as the result still belongs to the game.
fn take_closing_comment(lexer: &mut Lexer<'_>, builder: Option<&mut Builder<'_>>) {
    let blanks = lexer.text[lexer.at..].iter().take_while(|&&byte| byte == b' ').count();
    let mut ahead = lexer.clone();
    if lexer.text.get(lexer.at + blanks) == Some(&b'{')
        && let Some(Token::Comment(text) | Token::DoubtfulComment(text)) = ahead.next()
    {
        *lexer = ahead;
        builder.into_iter().for_each(|builder| builder.note(Note::comment(text)));
    }
}
