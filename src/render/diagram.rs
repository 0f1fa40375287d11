use std::fmt::Write;

use shakmaty::{Bitboard, Board, Chess, Color, File, Move, Position, Rank, Square};

use crate::{memory::Recollection, perception::Placed};

/// White's pieces from pawn to king, then Black's, on a square of about 2,048 units.
const OUTLINES: [&str; 12] = include!(concat!(env!("OUT_DIR"), "/pieces.rs"));
const SQUARE: u32 = 48;
const MARGIN: u32 = 20;
const CAPTION_LINE: u32 = 18;
const CAPTION_COLUMNS: usize = 56;

/// A board with some squares marked.
#[derive(Clone, Debug)]
pub struct Diagram {
    /// The pieces.
    pub board: Board,
    /// The squares of a chunk.
    pub marked: Bitboard,
    /// A move's two squares.
    pub arrow: Option<(Square, Square)>,
    /// The squares of a move to beware of, in pictures only.
    pub warning: Option<(Square, Square)>,
    /// The further moves of a line or a plan, and whether each is the bottom side's, in pictures only.
    pub line: Vec<(Square, Square, bool)>,
    /// A few characters for the corners of some squares, in pictures only.
    pub labels: Vec<(Square, String)>,
    /// A tint for some squares, in pictures only: red from 0 to 1, and blue from 0 to -1.
    pub heat: Vec<(Square, f32)>,
    /// The way that an eye took, in pictures only.
    pub path: Vec<Square>,
    /// The side at the bottom.
    pub bottom: Color,
    /// Lines of text under the picture.
    pub caption: Vec<String>,
}

impl Diagram {
    /// The bare board, from White's side.
    pub fn new(board: Board) -> Self {
        Self {
            board,
            marked: Bitboard::EMPTY,
            arrow: None,
            warning: None,
            line: Vec::new(),
            labels: Vec::new(),
            heat: Vec::new(),
            path: Vec::new(),
            bottom: Color::White,
            caption: Vec::new(),
        }
    }

    /// What was shown, with the pieces that were missed, and what is recalled, with those that are wrong.
    pub fn of_recollection(memory: &Recollection) -> [Self; 2] {
        let [correct, missed, wrong] = [memory.correct(), memory.missed(), memory.wrong()].map(Bitboard::count);
        let eye = (!memory.fixations.is_empty()).then(|| "The line is the way of the eye, from the ring on.".into());
        let shown = [format!("Shown: {} pieces. Missed, and marked: {missed}.", correct + missed)]
            .into_iter()
            .chain(eye)
            .collect();
        let recalled = vec![format!("Recalled: {correct} right. Wrong, and marked: {wrong}.")];
        [
            Self {
                marked: memory.missed(),
                path: memory.fixations.clone(),
                caption: shown,
                ..Self::new(memory.shown.clone())
            },
            Self { marked: memory.wrong(), caption: recalled, ..Self::new(memory.recalled.clone()) },
        ]
    }

    /// A position from the mover's side, with any move as an arrow, above a caption.
    pub fn of_move(position: &Chess, mv: impl Into<Option<Move>>, caption: Vec<String>) -> Self {
        let arrow = mv.into().and_then(|mv| Self::arrow_of(position, mv));
        Self { bottom: position.turn(), arrow, caption, ..Self::new(position.board().clone()) }
    }

    /// The arrow for a legal move. Castling is drawn as the king's move.
    pub fn arrow_of(position: &Chess, mv: Move) -> Option<(Square, Square)> {
        let uci = mv.to_uci(position.castles().mode());
        uci.from().zip(uci.to())
    }

    /// The square that is drawn in a column and row, counted from the top left.
    fn square_at(&self, column: u32, row: u32) -> Square {
        let square = Square::from_coords(File::new(column), Rank::new(7 - row));
        self.bottom.fold_wb(square, square.rotate_180())
    }

    /// The board in letters and ANSI colours. Marks are brackets too, so that they show without colour.
    pub fn text(&self) -> String {
        let mut text = String::new();
        for row in 0..8 {
            let _ = write!(text, " {} ", self.square_at(0, row).rank());
            for square in (0..8).map(|column| self.square_at(column, row)) {
                let piece = self.board.piece_at(square);
                let (background, [left, right]) = match self.arrow {
                    _ if self.marked.contains(square) => (172, ['[', ']']),
                    Some((from, to)) if square == from || square == to => (71, ['(', ')']),
                    _ => (if square.is_light() { 138 } else { 95 }, [' ', ' ']),
                };
                let ink = piece.map_or(240, |piece| piece.color.fold_wb(231, 16));
                let _ = write!(
                    text,
                    "\x1b[1;38;5;{ink};48;5;{background}m{left}{}{right}",
                    piece.map_or('.', |piece| piece.char())
                );
            }
            text.push_str("\x1b[0m\n");
        }
        text + "  " + &(0..8).map(|column| format!("  {}", self.square_at(column, 0).file())).collect::<String>() + "\n"
    }

    /// The board as a picture that needs no other file.
    pub fn svg(&self) -> String {
        Self::svg_sheet(std::slice::from_ref(self))
    }

    /// Several boards in one picture, three to a row.
    pub fn svg_sheet(diagrams: &[Self]) -> String {
        Self::sheet(diagrams, true)
    }

    /// The board as a part of a page that has [`Diagram::pieces`] elsewhere.
    pub(crate) fn inline_svg(&self) -> String {
        Self::sheet(std::slice::from_ref(self), false)
    }

    /// The shapes `piece0` to `piece11`, each on a square of 48: White's pawn to king, then Black's.
    pub(crate) fn pieces() -> String {
        let mut svg = String::new();
        for (number, outline) in OUTLINES.iter().enumerate() {
            // Each contour is filled on its own beneath the glyph, or the squares would show through the pieces.
            let body: String =
                outline.split_inclusive('Z').map(|contour| format!(r##"<path fill="#fff" d="{contour}"/>"##)).collect();
            let _ = write!(
                svg,
                r#"<g id="piece{number}" transform="translate(2 41.5) scale(0.024)">{body}<path d="{outline}"/></g>"#
            );
        }
        svg
    }

    fn sheet(diagrams: &[Self], has_pieces: bool) -> String {
        let captions: Vec<Vec<String>> =
            diagrams.iter().map(|diagram| diagram.caption.iter().flat_map(|line| wrap(line)).collect()).collect();
        let width = 8 * SQUARE + 2 * MARGIN;
        let height = width + CAPTION_LINE * captions.iter().map(Vec::len).max().unwrap_or(0) as u32;
        let (columns, rows) = (diagrams.len().clamp(1, 3) as u32, diagrams.len().div_ceil(3).max(1) as u32);
        let mut svg = format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" font-family="sans-serif" font-size="12"><rect width="{0}" height="{1}" fill="#fff"/><defs>"##,
            columns * width,
            rows * height
        );
        svg += if has_pieces { Self::pieces() } else { String::new() }.as_str();
        svg.push_str("</defs>\n");
        for (number, (diagram, caption)) in (0..).zip(diagrams.iter().zip(&captions)) {
            let _ = write!(
                svg,
                r#"<g transform="translate({} {})">"#,
                number % columns * width + MARGIN,
                number / columns * height + MARGIN / 2
            );
            diagram.draw(&mut svg, caption);
            svg.push_str("</g>\n");
        }
        svg + "</svg>\n"
    }

    fn corner(&self, square: Square) -> (u32, u32) {
        let square = self.bottom.fold_wb(square, square.rotate_180());
        (square.file().to_u32() * SQUARE, (7 - square.rank().to_u32()) * SQUARE)
    }

    fn draw(&self, svg: &mut String, caption: &[String]) {
        for square in Square::ALL {
            let fills = if self.marked.contains(square) { ["#d9982b", "#f7c65c"] } else { ["#8ca2ad", "#dee3e6"] };
            let ((x, y), fill) = (self.corner(square), fills[usize::from(square.is_light())]);
            let _ = write!(svg, r#"<rect x="{x}" y="{y}" width="{SQUARE}" height="{SQUARE}" fill="{fill}"/>"#);
        }
        for &(square, heat) in &self.heat {
            let ((x, y), fill) = (self.corner(square), if heat > 0.0 { "#e8440a" } else { "#0a58e8" });
            let _ = write!(
                svg,
                r#"<rect x="{x}" y="{y}" width="{SQUARE}" height="{SQUARE}" fill="{fill}" opacity="{:.2}"/>"#,
                0.85 * heat.abs()
            );
        }
        for line in 0..8 {
            let (square, middle) = (self.square_at(line, line), line * SQUARE + SQUARE / 2);
            let _ = write!(
                svg,
                r##"<g fill="#555" text-anchor="middle"><text x="-9" y="{}">{}</text>"##,
                middle + 4,
                square.rank()
            );
            let _ = write!(svg, r#"<text x="{middle}" y="{}">{}</text></g>"#, 8 * SQUARE + 14, square.file());
        }
        for placed in Placed::all_on(&self.board) {
            let (x, y) = self.corner(placed.square());
            let _ = write!(svg, r##"<use href="#piece{}" x="{x}" y="{y}"/>"##, placed.index() / 64);
        }
        let styles = [
            r##"fill="#c4161c" fill-opacity="0.3" stroke="#c4161c" stroke-width="2" stroke-dasharray="5 3""##,
            r##"fill="#15781b" opacity="0.75""##,
        ];
        let line = self.line.iter().map(|&(from, to, is_own)| {
            (
                (from, to),
                if is_own { r##"fill="#003088" opacity="0.6""## } else { r##"fill="#c4161c" opacity="0.7""## },
                0.6,
            )
        });
        let moves =
            [self.warning, self.arrow].into_iter().zip(styles).filter_map(|(arrow, style)| Some((arrow?, style, 1.0)));
        for ((from, to), style, width) in moves.chain(line) {
            let [(x, y), (to_x, to_y)] = [from, to]
                .map(|square| self.corner(square))
                .map(|(x, y)| (f64::from(x + SQUARE / 2), f64::from(y + SQUARE / 2)));
            let (length, angle) = ((to_x - x).hypot(to_y - y), (to_y - y).atan2(to_x - x).to_degrees());
            let _ = write!(
                svg,
                r##"<path transform="translate({x} {y}) rotate({angle:.1}) scale(1 {width})" d="M10 -4H{:.1}v-8l20 12l-20 12v-8H10z" {style}/>"##,
                length - 22.0
            );
        }
        let centres =
            self.path.iter().map(|&square| self.corner(square)).map(|(x, y)| (x + SQUARE / 2, y + SQUARE / 2));
        if let Some((x, y)) = centres.clone().next() {
            let points: String = centres.map(|(x, y)| format!("{x},{y} ")).collect();
            let _ = write!(
                svg,
                r##"<g fill="none" stroke="#c4161c" stroke-width="2.5" stroke-linejoin="round" opacity="0.8"><circle cx="{x}" cy="{y}" r="9"/><polyline points="{points}"/></g>"##
            );
        }
        for (square, label) in &self.labels {
            let ((x, y), width) = (self.corner(*square), 4 + 6 * label.chars().count());
            let _ = write!(
                svg,
                r##"<rect x="{x}" y="{y}" width="{width}" height="12" rx="2" fill="#123" opacity="0.85"/>"##
            );
            let _ = write!(
                svg,
                r##"<text x="{}" y="{}" font-size="9.5" fill="#fff">{}</text>"##,
                x + 2,
                y + 9,
                escape(label)
            );
        }
        for (line, text) in (0..).zip(caption) {
            let _ = write!(svg, r#"<text y="{}">{}</text>"#, 8 * SQUARE + 36 + line * CAPTION_LINE, escape(text));
        }
    }
}

fn wrap(text: &str) -> Vec<String> {
    textwrap::wrap(text, textwrap::Options::new(CAPTION_COLUMNS).subsequent_indent("\u{a0}\u{a0}\u{a0}\u{a0}"))
        .into_iter()
        .map(String::from)
        .collect()
}

fn escape(text: &str) -> String {
    crate::games::printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
