//! From the many ways to save or type a text to one.

use encoding_rs::{Encoding, GBK, UTF_8};

use crate::error::{Error, ErrorKind, Result};

const CTRL_Z: char = '\u{1a}';

/// The first bytes of files that people mistake for text, and what those are.
const SIGNATURES: [(&[u8], &str); 6] = [
    (b"PK\x03\x04", "a spreadsheet, a document or a zip archive"),
    (b"\xd0\xcf\x11\xe0", "a spreadsheet or a document"),
    (b"%PDF-", "a PDF document"),
    (b"{\\rtf", "a rich-text document"),
    (b"\x1f\x8b", "a gzip archive"),
    (b"\x89PNG", "a picture"),
];

pub(super) fn decode(bytes: Vec<u8>) -> Result<String> {
    if let Some((_, what)) = SIGNATURES.iter().find(|(start, _)| bytes.starts_with(start)) {
        return Err(not_text(format!("this is {what}, not plain text")));
    }
    let text = match Encoding::for_bom(&bytes) {
        Some((encoding, mark)) => decode_as(encoding, &bytes[mark..])
            .ok_or_else(|| not_text(format!("this file is damaged {} text", encoding.name()))),
        None => String::from_utf8(bytes).or_else(|invalid| {
            decode_as(GBK, invalid.as_bytes())
                .ok_or_else(|| unknown_encoding(invalid.as_bytes(), invalid.utf8_error()))
        }),
    }?;
    if text.contains('\0') {
        let message = "this file is binary, or in an encoding other than UTF-8, GBK, \
                       and UTF-16 with a byte order mark";
        return Err(not_text(message.to_owned()));
    }
    Ok(text)
}

fn decode_as(encoding: &'static Encoding, bytes: &[u8]) -> Option<String> {
    // DOS ends a file with one Ctrl-Z byte, even where characters take two.
    let bytes = match bytes {
        [text @ .., 0x1a] if encoding == UTF_8 || text.len() % 2 == 0 => text,
        _ => bytes,
    };
    let text = encoding.decode_without_bom_handling_and_without_replacement(bytes)?;
    Some(text.into_owned())
}

fn unknown_encoding(bytes: &[u8], invalid: std::str::Utf8Error) -> Error {
    let valid = &bytes[..invalid.valid_up_to()];
    let line = valid.iter().filter(|&&byte| byte == b'\n').count() + 1;
    not_text("this file is not text in UTF-8, UTF-16 or GBK".to_owned())
        .with_note(format!("the first byte that is not UTF-8 is on line {line}"))
}

fn not_text(message: String) -> Error {
    Error::new(ErrorKind::Io, message).with_hint("save or export it as plain text or CSV, in UTF-8")
}

pub(super) fn normalise(mut text: String) -> String {
    let is_plain = |byte: u8| byte.is_ascii() && !matches!(byte, b'\r' | 0x0b | 0x0c);
    if !text.bytes().all(is_plain) {
        // A file that passed through two Windows tools ends its lines in CR CR LF.
        let lines = text.replace("\r\r\n", "\n").replace("\r\n", "\n");
        text = lines.chars().filter_map(ascii_twin).collect();
    }
    if let Some(kept) = text.trim_end().strip_suffix(CTRL_Z) {
        text.truncate(kept.trim_end_matches(CTRL_Z).len());
    }
    text
}

/// What a character reads as; nothing if it is invisible.
fn ascii_twin(character: char) -> Option<char> {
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
