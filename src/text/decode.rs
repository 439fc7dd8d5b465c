//! From the many ways to save or type a text to one.

use encoding_rs::{Encoding, UTF_8};

use super::{Error, ErrorKind, Result};

const CTRL_Z: char = '\u{1a}';
pub(super) const SAVE_AS_TEXT: &str =
    "save it as plain text or CSV in UTF-8, or name its encoding with `--encoding`";

/// The first bytes of files that people mistake for text, and what those are.
const SIGNATURES: [(&[u8], &str); 6] = [
    (b"PK\x03\x04", "a spreadsheet, a document or a zip archive"),
    (b"\xd0\xcf\x11\xe0", "a spreadsheet or a document"),
    (b"%PDF-", "a PDF document"),
    (b"{\\rtf", "a rich-text document"),
    (b"\x1f\x8b", "a gzip archive"),
    (b"\x89PNG", "a picture"),
];

/// The text, with U+FFFD for any damage, and the encoding that it was read in.
pub(super) fn decode(
    bytes: &[u8],
    other: &'static Encoding,
) -> Result<(String, &'static Encoding)> {
    let refuse = |message| Err(Error::new(ErrorKind::Io, message).with_hint(SAVE_AS_TEXT));
    if let Some((_, what)) = SIGNATURES.iter().find(|(start, _)| bytes.starts_with(start)) {
        return refuse(format!("this is {what}, not plain text"));
    }
    // DOS ends a file with one Ctrl-Z byte, even where characters take two.
    let bytes = bytes.strip_suffix(b"\x1a").filter(|rest| rest.len() % 2 == 0).unwrap_or(bytes);
    // UTF-16 and ISO-2022-JP can pass for UTF-8, but not without their NULs and escapes.
    let passes = other.is_ascii_compatible() || !(bytes.contains(&0) || bytes.contains(&0x1b));
    let chosen = if passes && str::from_utf8(bytes).is_ok() { UTF_8 } else { other };
    let (text, used, _) = chosen.decode(bytes);
    if text.contains('\0') {
        return refuse("this file is binary, or UTF-16 without a byte order mark".to_owned());
    }
    Ok((text.into_owned(), used))
}

/// Gives lines one ending, and puts each character's `twin` in its place.
pub(super) fn normalise(mut text: String, twin: fn(char) -> Option<char>) -> String {
    let is_plain = |byte: u8| byte.is_ascii() && !matches!(byte, b'\r' | 0x0b | 0x0c);
    if !text.bytes().all(is_plain) {
        // A file that passed through two Windows tools ends its lines in CR CR LF.
        let lines = text.replace("\r\r\n", "\n").replace("\r\n", "\n");
        text = lines.chars().filter_map(twin).collect();
    }
    if let Some(kept) = text.trim_end().strip_suffix(CTRL_Z) {
        text.truncate(kept.trim_end_matches(CTRL_Z).len());
    }
    text
}

/// What a character reads as; nothing if it is invisible.
pub(super) fn ascii_twin(character: char) -> Option<char> {
    Some(match character {
        '\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => '\n',
        '\n' | '\t' => character,
        '\u{feff}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}' | '\u{ad}' => return None,
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(u32::from(character) - 0xfee0)?,
        '“' | '”' | '„' | '‟' => '"',
        '‘' | '’' | '‚' | '‛' => '\'',
        '−' => '-',
        _ if character.is_whitespace() => ' ',
        _ => character,
    })
}
