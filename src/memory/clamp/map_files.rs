//! Collections as the thesis's `.MAP` files (appendix 13.4.8): a board a line, 64 characters from a8 to h1.

use std::{
    fs,
    path::{Path, PathBuf},
};

use rayon::prelude::*;
use shakmaty::{Bitboard, Board, Color, Piece, Role, Square};

use super::{COLLECTIONS, Clamp, Collection, Details, End, Options, PackedBoard};
use crate::{
    Error, Result,
    error::InFile,
    games::Source,
    perception::Placed,
    store::{Output, write_atomically},
};

/// The thesis numbers squares from a8, and shakmaty from a1.
fn nth_square(nth: usize) -> Square {
    Square::new(nth as u32).flip_vertical()
}

fn file_name(mv: Placed) -> String {
    format!("{}{:02}_SOURCE.MAP", mv.piece().char(), mv.square().flip_vertical().to_usize() + 1)
}

impl Clamp {
    /// Writes the move-to collections into the folder `to`, and the move-from collections into `from`, a `.MAP` file
    /// each. Returns the number of files.
    ///
    /// # Errors
    ///
    /// If the two folders are one, or if a file cannot be written or is one of `inputs`.
    pub fn export(&self, to: &Path, from: Option<&Path>, inputs: &[Source]) -> Result<usize> {
        let mut files = Vec::new();
        for (end, folder) in [(End::To, to)].into_iter().chain(from.map(|folder| (End::From, folder))) {
            fs::create_dir_all(folder).in_file(folder)?;
            if end == End::From && same_file::is_same_file(to, folder).in_file(folder)? {
                return Err(Error::file(
                    folder,
                    "move-to and move-from files have the same names, and need a folder each",
                ));
            }
            for mv in end.moves() {
                files.push((Output::new(folder.join(file_name(mv)), inputs)?, self.collection(end, mv)));
            }
        }
        files.par_iter().try_for_each(|(output, collection)| {
            write_atomically(output, |out| {
                collection.boards.iter().try_for_each(|board| out.write_all(&write_line(board)))
            })
        })?;
        Ok(files.len())
    }

    /// Reads move-to collections from the `.MAP` files in `to`, and move-from collections from those in `from`.
    /// Boards beyond the collection size are left out.
    ///
    /// # Errors
    ///
    /// If a folder has no boards, or a file's name or one of its lines is malformed.
    pub fn import(to: &Path, from: Option<&Path>, options: Options) -> Result<Self> {
        let read = |folder: Option<&Path>, end| {
            let boards =
                folder.map_or_else(|| Ok(vec![Vec::new(); COLLECTIONS]), |folder| read_folder(folder, end, options))?;
            Ok::<_, Error>(boards.into_iter().map(|boards| Collection::new(boards, 0, options)).collect())
        };
        let details = Details { options: options.checked()?, positions: 0, cascade: Vec::new() };
        Ok(Self { collections: [read(Some(to), End::To)?, read(from, End::From)?], games: 0, details })
    }

    /// The files in `folder` that [`Clamp::import`] reads.
    ///
    /// # Errors
    ///
    /// If the folder cannot be listed.
    pub(crate) fn map_files_in(folder: &Path) -> Result<Vec<PathBuf>> {
        let mut paths = fs::read_dir(folder)
            .in_file(folder)?
            .map(|entry| Ok(entry?.path()))
            .collect::<std::io::Result<Vec<_>>>()
            .in_file(folder)?;
        // macOS leaves a hidden twin beside each file that it copies.
        let is_hidden = |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        paths.retain(|path| {
            path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("map")) && !is_hidden(path)
        });
        paths.sort();
        Ok(paths)
    }
}

fn read_folder(folder: &Path, end: End, options: Options) -> Result<Vec<Vec<PackedBoard>>> {
    let mut collections = vec![Vec::new(); COLLECTIONS];
    for path in Clamp::map_files_in(folder)? {
        let boards = read_file(&path, options.collection_size as usize)?;
        let mv = step_of(&path)
            .ok_or_else(|| Error::file(&path, "is not named for a piece and a square, like B09_SOURCE.MAP"))?;
        if boards.is_empty() {
            continue;
        }
        if !end.moves().any(|possible| possible == mv) || !collections[mv.index()].is_empty() {
            return Err(Error::file(&path, "is named for a move that cannot be made, or that another file has"));
        }
        collections[mv.index()] = boards;
    }
    if collections.iter().all(Vec::is_empty) {
        Err(Error::file(folder, "no boards found in .MAP files here"))
    } else {
        Ok(collections)
    }
}

fn step_of(path: &Path) -> Option<Placed> {
    let name = path.file_stem()?.to_str()?.to_ascii_uppercase();
    let mut letters = name.strip_suffix("_SOURCE").unwrap_or(&name).chars();
    let role = Role::from_char(letters.next()?)?;
    let number = letters.as_str().parse::<usize>().ok().filter(|number| (1..=64).contains(number))?;
    Some(Placed::new(role.of(Color::White), nth_square(number - 1)))
}

fn read_file(path: &Path, most: usize) -> Result<Vec<PackedBoard>> {
    let (mut boards, mut number) = (Vec::new(), 0);
    Source::File(path.to_owned()).map_lines(&(), 128, read_line, |board| {
        number += 1;
        let board = board.map_err(|reason| Error::file(path, format!("line {number}: {reason}")))?;
        boards.extend(board.filter(|_| boards.len() < most));
        Ok(())
    })?;
    Ok(boards)
}

fn write_line(board: &PackedBoard) -> [u8; 65] {
    let mut line = [b'.'; 65];
    board.pieces().for_each(|placed| line[placed.square().flip_vertical().to_usize()] = placed.piece().char() as u8);
    line[64] = b'\n';
    line
}

fn read_line(line: &str) -> Result<Option<PackedBoard>, String> {
    let line = line.trim();
    if line.is_empty() {
        return Ok(None);
    }
    if line.chars().count() != 64 {
        return Err(format!("a board has 64 characters, and this line has {}", line.chars().count()));
    }
    let mut board = Board::empty();
    for (nth, letter) in line.chars().enumerate().filter(|&(_, letter)| letter != '.') {
        board.set_piece_at(
            nth_square(nth),
            Piece::from_char(letter).ok_or_else(|| format!("{letter:?} is not a piece"))?,
        );
    }
    let one_king = |side: Bitboard| (side & board.kings()).count() == 1;
    if board.occupied().count() > PackedBoard::MAX_PIECES || !one_king(board.white()) || !one_king(board.black()) {
        return Err("a board has one K, one k, and at most 32 pieces".into());
    }
    Ok(Some(PackedBoard::new(&board)))
}
