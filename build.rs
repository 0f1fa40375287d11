//! Takes the outlines of the chess pieces from the DejaVu font, so that pictures need no font to be installed, and
//! indexes the names of openings, so that no run has to.

use std::{collections::BTreeMap, env, error::Error, fmt::Write, fs, io, path::Path};

use shakmaty::{Chess, EnPassantMode, Position, san::SanPlus, zobrist::Zobrist64};

/// An SVG path, with the font's upward axis turned down.
#[derive(Default)]
struct Outline(String);

impl Outline {
    fn push(&mut self, command: char, points: &[(f32, f32)]) {
        self.0.push(command);
        points.iter().for_each(|(x, y)| self.0 += &format!("{x} {} ", -y));
    }
}

impl ttf_parser::OutlineBuilder for Outline {
    fn move_to(&mut self, x: f32, y: f32) {
        self.push('M', &[(x, y)]);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.push('L', &[(x, y)]);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.push('Q', &[(x1, y1), (x, y)]);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.push('C', &[(x1, y1), (x2, y2), (x, y)]);
    }

    fn close(&mut self) {
        self.push('Z', &[]);
    }
}

/// Each named position's Polyglot key, ECO code and name, in the order of the keys.
fn openings() -> Result<String, Box<dyn Error>> {
    let list = io::read_to_string(flate2::read::GzDecoder::new(fs::File::open("assets/openings.tsv.gz")?))?;
    let mut named = BTreeMap::new();
    for line in list.lines().skip(1) {
        let [eco, name, moves] = Vec::from_iter(line.split('\t'))[..] else { return Err(line.into()) };
        let mut position = Chess::new();
        for word in moves.split(' ').filter(|word| !word.ends_with('.')) {
            position.play_unchecked(word.parse::<SanPlus>()?.san.to_move(&position)?);
        }
        named.insert(position.zobrist_hash::<Zobrist64>(EnPassantMode::Legal).0, (eco, name));
    }
    Ok(format!("{:?}", Vec::from_iter(named)))
}

fn main() -> Result<(), Box<dyn Error>> {
    // Archives, memory maps, other processes and extra stacks are left out where there is no operating system.
    println!("cargo::rustc-check-cfg=cfg(native)");
    if !env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family.contains("wasm")) {
        println!("cargo::rustc-cfg=native");
    }
    let face = ttf_parser::Face::parse(dejavu::sans::regular(), 0)?;
    let mut table = String::from("[");
    for character in "♙♘♗♖♕♔♟♞♝♜♛♚".chars() {
        let mut outline = Outline::default();
        face.glyph_index(character)
            .and_then(|glyph| face.outline_glyph(glyph, &mut outline))
            .ok_or("a piece is missing from the font")?;
        write!(table, "{:?},", outline.0)?;
    }
    fs::write(Path::new(&env::var("OUT_DIR")?).join("pieces.rs"), table + "]")?;
    fs::write(Path::new(&env::var("OUT_DIR")?).join("openings.rs"), openings()?)?;
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-changed=assets/openings.tsv.gz");
    Ok(())
}
