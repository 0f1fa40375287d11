//! Bytes to text, and text that is safe to print.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, WINDOWS_1252};

/// The detector is slow, and this much text settles its guess.
const SAMPLE_BYTES: usize = 16 << 10;

/// Turns one file into UTF-8. Files are often glued together, so a line that is already UTF-8 stays as it is. All
/// other lines share one encoding.
pub(super) struct Decoder {
    detector: EncodingDetector,
    sampled: usize,
    encoding: &'static Encoding,
}

impl Default for Decoder {
    fn default() -> Self {
        Self { detector: EncodingDetector::new(Iso2022JpDetection::Deny), sampled: 0, encoding: WINDOWS_1252 }
    }
}

impl Decoder {
    /// Decodes the next whole lines.
    pub fn decode(&mut self, bytes: Vec<u8>) -> String {
        String::from_utf8(bytes).unwrap_or_else(|error| {
            let lines = || error.as_bytes().split_inclusive(|byte| matches!(byte, b'\n' | b'\r'));
            if self.sampled < SAMPLE_BYTES {
                for line in lines().filter(|line| str::from_utf8(line).is_err()) {
                    self.detector.feed(&line[..line.len().min(SAMPLE_BYTES.saturating_sub(self.sampled))], false);
                    self.sampled += line.len();
                }
                // PGN's standard encoding is Latin-1, and a Western domain is how the detector is told to expect that.
                self.encoding = self.detector.guess(Some(b"fr"), Utf8Detection::Deny);
            }
            let legacy = |line| self.encoding.decode_without_bom_handling(line).0;
            lines().map(|line| str::from_utf8(line).map_or_else(|_| legacy(line), Into::into)).collect()
        })
    }
}

/// Makes every line end LF or CRLF, and every other control character but TAB a space, so that none reaches a terminal.
pub(super) fn normalise(text: String) -> String {
    let is_suspect = |byte: u8, next: u8| {
        (byte < b' ') & (byte != b'\t') & (byte != b'\n') & ((byte != b'\r') | (next != b'\n'))
            | (byte == 0x7F)
            | (byte == 0xC2) & (next < 0xA0)
    };
    // Without an early exit, the compiler checks many bytes at once.
    let (bytes, last) = (text.as_bytes(), text.bytes().last().unwrap_or(b' '));
    let pairs = bytes.iter().zip(bytes.get(1..).unwrap_or_default());
    if !pairs.fold(is_suspect(last, b' '), |found, (&byte, &next)| found | is_suspect(byte, next)) {
        return text;
    }
    text.replace("\r\n", "\n").replace('\r', "\n").replace(|c: char| c.is_control() && c != '\n' && c != '\t', " ")
}

/// Text with its control characters, which a terminal would obey, made spaces.
pub(crate) fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// The start of some input, for quoting in a message.
pub(crate) fn excerpt(bytes: impl AsRef<[u8]>) -> String {
    const LONGEST: usize = 100;
    let bytes = bytes.as_ref();
    let more = if bytes.len() > LONGEST { "..." } else { "" };
    format!("\"{}{more}\"", printable(&String::from_utf8_lossy(&bytes[..bytes.len().min(LONGEST)])))
}
