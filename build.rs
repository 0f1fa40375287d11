//! Takes the outlines of the chess pieces from the DejaVu font, so that pictures need no font to be installed.

use std::{env, error::Error, fmt::Write, fs, path::Path};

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
    println!("cargo::rerun-if-changed=build.rs");
    Ok(())
}
