//! Which of a file's bytes matter depends on what the file is for.

use std::sync::Arc;

use encoding_rs::UTF_8;

use super::decode::{SAVE_AS_TEXT, ascii_twin, normalise};
use super::source::Contents;
use super::{Error, ErrorKind, Result, Source, Span, with_ascii_twins};

/// What decoding leaves in place of bytes that mean nothing.
pub(crate) const BAD_BYTE: char = char::REPLACEMENT_CHARACTER;

impl Source {
    /// Fails if `part`, a slice of the text, holds a bad byte.
    pub(crate) fn check_legible(&self, part: &str) -> Result<()> {
        match part.find(BAD_BYTE) {
            Some(offset) => Err(self.bad_byte(self.span_of(part).start + offset)),
            None => Ok(()),
        }
    }

    /// The text of a `.q` file. `find` gives the first such character outside its comments.
    ///
    /// One `--encoding` serves a problem and its data, and it is mostly the data that needs it. So
    /// a problem that is written in UTF-8 stays in UTF-8.
    pub(crate) fn as_problem(
        &self,
        find: impl Fn(&Self, fn(char) -> bool) -> Option<usize>,
    ) -> Result<Self> {
        if self.encoding().codec() != UTF_8 {
            let as_utf_8 = self.with_text(with_ascii_twins(UTF_8.decode(&self.0.saved).0));
            if find(&as_utf_8, |it| it == BAD_BYTE || it == '\0').is_none() {
                return Ok(as_utf_8);
            }
        }
        match self.text().contains(BAD_BYTE).then(|| find(self, |it| it == BAD_BYTE)).flatten() {
            Some(offset) => Err(self.bad_byte(offset)),
            None => Ok(self.clone()),
        }
    }

    /// The text of a file in Knuth's format, in which words are equal only if their bytes are.
    /// Each bad byte is followed by its value in hexadecimal, so that different ones stay apart.
    pub(crate) fn verbatim(&self) -> Self {
        let saved = &self.0.saved;
        if saved.is_empty() {
            return self.clone();
        }
        let spelt = |chunk: std::str::Utf8Chunk| {
            let bad = chunk.invalid().iter().map(|byte| format!("{BAD_BYTE}{byte:02X}"));
            chunk.valid().to_owned() + &bad.collect::<String>()
        };
        let text = match self.encoding().codec().decode(saved) {
            (_, codec, true) if codec == UTF_8 => saved.utf8_chunks().map(spelt).collect(),
            (text, ..) => text.into_owned(),
        };
        self.with_text(normalise(text, sign_twin))
    }

    fn bad_byte(&self, offset: usize) -> Error {
        let marked = encoding_rs::Encoding::for_bom(&self.0.saved);
        let codec = marked.map_or(self.encoding().codec(), |(codec, _)| codec);
        let span = Span::new(offset, offset + BAD_BYTE.len_utf8());
        self.error(ErrorKind::Io, span, format!("this is not text in {}", codec.name()))
            .with_hint(SAVE_AS_TEXT)
    }

    /// The same file, read in another way.
    fn with_text(&self, text: String) -> Self {
        Self(Arc::new(Contents { text, ..Contents::clone(&self.0) }))
    }
}

/// Spaces and the signs of Knuth's format have twins, and the characters of names have none.
fn sign_twin(character: char) -> Option<char> {
    match ascii_twin(character) {
        twin @ Some(' ' | '\n' | '|' | ':') => twin,
        _ => Some(character).filter(|&it| it != '\u{feff}'),
    }
}
