use std::io::{Cursor, Write};

use degroot::games::MAX_GAME_BYTES;

use crate::{SAMPLE_GAMES, pgn::try_read, sample_pgn};

/// The two parts as two streams, frames or members of each kind of archive.
fn archives(parts: [&str; 2]) -> [Vec<u8>; 4] {
    let (mut zst, mut gz, mut bz2, mut zip) =
        (Vec::new(), Vec::new(), Vec::new(), zip::ZipWriter::new(Cursor::new(Vec::new())));
    zip.start_file("readme.txt", zip::write::SimpleFileOptions::default()).unwrap();
    zip.write_all(b"1. e4 is not one of the games").unwrap();
    for (number, part) in parts.iter().enumerate() {
        // Lichess's dumps put a skippable frame before each real one.
        zst.extend([0x50, 0x2A, 0x4D, 0x18, 2, 0, 0, 0, 9, 9]);
        zst.extend(zstd::encode_all(part.as_bytes(), 1).unwrap());
        flate2::write::GzEncoder::new(&mut gz, flate2::Compression::fast()).write_all(part.as_bytes()).unwrap();
        bzip2::write::BzEncoder::new(&mut bz2, bzip2::Compression::fast()).write_all(part.as_bytes()).unwrap();
        zip.start_file(format!("{number}.PGN"), zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(part.as_bytes()).unwrap();
    }
    [zst, gz, bz2, zip.finish().unwrap().into_inner()]
}

#[test]
fn every_stream_of_an_archive_is_read() {
    for archive in archives([&sample_pgn(0..20), &sample_pgn(20..50)]) {
        let games = try_read(archive).unwrap().0;
        assert!(games.iter().map(|game| &game.moves).eq(SAMPLE_GAMES[..50].iter().map(|game| &game.moves)));
    }
}

#[test]
fn a_truncated_archive_is_refused() {
    for archive in archives([&sample_pgn(0..20), &sample_pgn(20..50)]) {
        for length in [archive.len() / 5, archive.len() * 4 / 5, archive.len() - 3] {
            let message = try_read(&archive[..length]).unwrap_err().to_string();
            assert!(message.contains("truncated"), "{message}");
        }
    }
}

#[test]
fn a_file_without_games_is_refused() {
    for bytes in [
        &b""[..],
        b"\n\n",
        b"Dear reader,\nthis is a letter.\n",
        b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
        b"int main() { return 0;",
        b"A1,b7,C3\nNe5,2,3\n",
        b"1\0.\0e\x004\0",
    ] {
        assert!(try_read(bytes).unwrap_err().to_string().contains("no games found"), "{bytes:?}");
    }
}

#[test]
fn a_game_past_the_size_limit_is_refused() {
    let game = |comment: usize| format!("[Event \"long\"]\n1. e4 {{{}}} *\n", "x".repeat(comment));
    assert_eq!(try_read(game(MAX_GAME_BYTES - 1000)).unwrap().1.games, 1);
    assert!(try_read(game(MAX_GAME_BYTES + 1000)).unwrap_err().to_string().contains("limit of 16 MB"));
}
