//! From the many ways to save or type a text to one.

use super::{Encoding, Error, ErrorKind, Result};

const CTRL_Z: char = '\u{1a}';
pub(super) const SAVE_AS_TEXT: &str = "save it as plain text or CSV in UTF-8, or name its encoding, as in `--encoding gbk` or `windows-1252`";

/// The first bytes of files that people mistake for text, and what those are.
const SIGNATURES: [(&[u8], &str); 6] = [
    (b"PK\x03\x04", "a spreadsheet, a document or a zip archive"),
    (b"\xd0\xcf\x11\xe0", "a spreadsheet or a document"),
    (b"%PDF-", "a PDF document"),
    (b"{\\rtf", "a rich-text document"),
    (b"\x1f\x8b", "a gzip archive"),
    (b"\x89PNG", "a picture"),
];

/// The text, with U+FFFD for each bad byte. A byte order mark overrules the encoding.
pub(super) fn decode(bytes: &[u8], encoding: Encoding) -> Result<String> {
    let refuse = |message| Err(Error::new(ErrorKind::Io, message).with_hint(SAVE_AS_TEXT));
    if let Some((_, what)) = SIGNATURES.iter().find(|(start, _)| bytes.starts_with(start)) {
        return refuse(format!("this is {what}, not plain text"));
    }
    let (text, ..) = encoding.codec().decode(bytes);
    if text.contains('\0') {
        return refuse("this file is binary, or UTF-16 without a byte order mark".to_owned());
    }
    Ok(text.into_owned())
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
        // Variation selectors only choose how the character before them is drawn.
        '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}' => return None,
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(u32::from(character) - 0xfee0)?,
        '“' | '”' | '„' | '‟' => '"',
        '‘' | '’' | '‚' | '‛' => '\'',
        '−' => '-',
        _ if character.is_whitespace() => ' ',
        _ => character,
    })
}
