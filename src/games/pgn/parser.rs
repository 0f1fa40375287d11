//! Finding where each game starts, and which dialect it is written in.

use shakmaty::{Chess, Position, uci::UciMove};

use super::{
    header::Header,
    lexer::{Lexer, Token},
    movetext::{Reading, read_movetext},
    symbols,
};
use crate::games::{
    Fault, Found, Game, epd, excerpt,
    notation::{Dialect, is_miscased, looks_like_move},
    position::starts_with_board,
    text::normalise,
};

/// Reads every game of a block, and every line of EPD between them.
pub(crate) fn parse(text: &[u8], mut emit: impl FnMut(Found)) {
    let (mut lexer, mut header) = (Lexer::new(text), Header::default());
    while skip_stray_text(&mut lexer, &mut emit) {
        let start = text.len() - text[lexer.at..].trim_ascii_start().len();
        header.read(&mut lexer);
        let offset = header.set_up.unwrap_or(lexer.at);
        let game = read_game(&|| header.game().map_err(|reason| Fault { offset, reason }), &mut lexer).map(|reading| {
            reading.warnings.into_iter().for_each(|warning| emit(Found::Warning(warning)));
            reading.game
        });
        emit(Found::record(start, game));
    }
}

/// Reads the moves that name a position, from `start` or as their tags say. Every warning is an error here.
pub(crate) fn parse_moves(text: &str, start: Option<Chess>) -> Result<Game, String> {
    let read = |text: &str| {
        let (mut lexer, mut header) = (Lexer::new(text.as_bytes()), Header::default());
        header.read(&mut lexer);
        let blank = || match &start {
            Some(start) => Ok(Game { start: start.clone(), ..Game::default() }),
            None => header.game().map_err(|reason| Fault { offset: 0, reason }),
        };
        let Reading { game, warnings } = read_game(&blank, &mut lexer).map_err(|fault| fault.reason)?;
        match (warnings.into_iter().next(), lexer.next()) {
            (Some(warning), _) => Err(warning.reason),
            (_, Some(_)) => Err("more text follows the end of the game".into()),
            _ => stray_number(text, &game).map_or(Ok(game), Err),
        }
    };
    // On one line, a semicolon more likely separates moves than starts a comment.
    let text = normalise(text.to_owned());
    match text.split_once(';').filter(|_| !text.contains(['\n', '{', '['])) {
        Some((_, rest)) if rest.trim_start().starts_with(|c: char| c.is_ascii_digit()) => read(&text.replace(';', " ")),
        Some(_) => read(&text.replace(';', " ")).or_else(|_| read(&text)),
        None => read(&text),
    }
}

/// A number that can be no move's, such as a rating, must not be passed over.
fn stray_number(text: &str, game: &Game) -> Option<String> {
    let mut lexer = Lexer::new(text.as_bytes());
    while let Some(token) = lexer.next() {
        if matches!(token, Token::Number(number) if number as usize > game.start.fullmoves().get() as usize + game.moves.len())
            && !text[lexer.at..].starts_with('.')
        {
            return Some(format!("{} is neither a move nor a move's number", excerpt(&text[lexer.start..lexer.at])));
        }
    }
    None
}

/// Moves past titles and remarks between games, and reads any EPD there. Returns whether a game follows.
fn skip_stray_text(lexer: &mut Lexer<'_>, emit: &mut impl FnMut(Found)) -> bool {
    let mut opening_comment = None;
    loop {
        let before = lexer.at;
        let Some(token) = lexer.next() else { return false };
        let start = lexer.start;
        match token {
            Token::Tag { .. } | Token::UnclosedComment(_) => lexer.at = before,
            Token::Comment(_) | Token::LineComment(_) | Token::DoubtfulComment(_) => {
                opening_comment.get_or_insert(before);
                continue;
            }
            _ if starts_with_board(&lexer.text[start..]) => {
                lexer.at = start;
                let position = epd::parse_line(lexer.rest_of_line());
                emit(Found::record(start, position.map_err(|reason| Fault { offset: start, reason })));
                opening_comment = None;
                continue;
            }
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

/// Reads the moves in English, and if that leaves a fault, in each other dialect and with comments that do not nest.
///
/// The first reading with the fewest warnings is taken. If all fail, the fault that came latest is the one reported.
fn read_game(blank: &dyn Fn() -> Result<Game, Fault>, lexer: &mut Lexer<'_>) -> Result<Reading, Fault> {
    let start = lexer.clone();
    let mut best = read_movetext(blank(), lexer, Dialect::English);
    if best.as_ref().is_ok_and(|reading| reading.warnings.is_empty()) {
        return best;
    }
    let end = lexer.at;
    let has = |wanted: fn(Token<'_>) -> bool| {
        let mut lexer = start.clone();
        std::iter::from_fn(|| lexer.next().filter(|_| lexer.at <= end)).any(wanted)
    };
    let read = |dialect, nests| {
        let mut own = start.clone();
        own.nests = nests;
        (read_movetext(blank(), &mut own, dialect), own.at)
    };
    let has_inner_brace = has(|token| matches!(token, Token::DoubtfulComment(_)));
    // Without other signs of careless typing, an illegal Bxc3 must not be mended into bxc3.
    let is_careless = has(|token| matches!(token, Token::Word(word) if is_miscased(word) && word[0] != b'P'));
    for dialect in Dialect::ALL.into_iter().filter(|&dialect| is_careless || dialect != Dialect::Caseless) {
        for nests in
            [true, false].into_iter().filter(|&nests| if nests { dialect != Dialect::English } else { has_inner_brace })
        {
            let (mut other, at) = read(dialect, nests);
            // Whoever writes P for a pawn writes it for every pawn, so one bare pawn move shows that it is a knight.
            if dialect == Dialect::Dutch
                && let (Ok(dutch), (Ok(english), _)) = (&other, read(Dialect::PawnLetters, nests))
                && dutch.game.moves != english.game.moves
                && !has(|token| matches!(token, Token::Word([b'a'..=b'h', ..])))
            {
                return Err(Fault { offset: end, reason: "P could be a pawn, or a Dutch knight".into() });
            }
            match (&best, &mut other) {
                (Ok(old), Ok(new)) if new.warnings.len() >= old.warnings.len() => {}
                (_, Ok(_)) => (best, lexer.at) = (other, at),
                (Err(old), Err(new)) if new.offset > old.offset => best = other,
                _ => {}
            }
        }
    }
    best
}
