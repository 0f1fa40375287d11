//! Bytes to text, and text that is safe to print.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

/// The encoding of one game's tags or of a comment. Files are often glued together from several sources.
pub(super) fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    if str::from_utf8(bytes).is_ok() {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    // PGN's standard encoding is Latin-1, and a Western domain is how the detector is told to expect that.
    detector.guess(Some(b"fr"), Utf8Detection::Deny)
}

pub(super) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_of(bytes).decode_without_bom_handling(bytes).0
}

/// Text from a file with its control characters, which a terminal would obey, made spaces.
pub(crate) fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// The start of some input, for quoting in a message.
pub(crate) fn excerpt(bytes: impl AsRef<[u8]>) -> String {
    const LONGEST: usize = 100;
    let bytes = bytes.as_ref();
    let more = if bytes.len() > LONGEST { "..." } else { "" };
    format!("\"{}{more}\"", printable(&decode(&bytes[..bytes.len().min(LONGEST)])))
}
