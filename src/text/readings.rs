//! Which of a file's bytes matter depends on what the file is for.

use std::sync::Arc;

use encoding_rs::{GBK, UTF_8};

use super::decode::{SAVE_AS_TEXT, ascii_twin, normalise};
use super::source::Contents;
use super::{Error, ErrorKind, Result, Warning};
use super::{Source, Span, with_ascii_twins};

const UTF_8_MARK: &[u8] = b"\xef\xbb\xbf";

fn is_damage(character: char) -> bool {
    character == char::REPLACEMENT_CHARACTER
}

impl Source {
    /// Says that the text rests on a guess at the encoding.
    pub(crate) fn warning(&self) -> Option<&Warning> {
        self.0.warning.as_ref()
    }

    /// Adds the guess, if there was one, to an error that it may have caused.
    pub(crate) fn with_guess(&self, error: Error) -> Error {
        match self.warning() {
            None => error,
            Some(_) => error.with_note(format!(
                "{} is not UTF-8, and was read as GBK; `--encoding` names another encoding",
                self.name()
            )),
        }
    }

    /// The text of a file in which every byte matters.
    pub(crate) fn legible(&self) -> Result<Self> {
        self.legible_where(|source, is_wanted| source.text().find(is_wanted))
    }

    /// The text of a file with comments. `find` gives the first such character outside them.
    pub(crate) fn legible_where(
        &self,
        find: impl Fn(&Self, fn(char) -> bool) -> Option<usize>,
    ) -> Result<Self> {
        let Contents { codec, encoding, .. } = *self.0;
        if codec == UTF_8 && str::from_utf8(self.saved()).is_ok() {
            return Ok(self.clone());
        }
        let mut doubt = None;
        if codec.is_ascii_compatible() {
            let text = with_ascii_twins(String::from_utf8_lossy(self.saved()));
            let as_utf_8 = self.reread(text, None);
            let Some(first) = find(&as_utf_8, is_damage) else {
                return Ok(as_utf_8);
            };
            doubt = self.text().lines().nth(as_utf_8.line_of(first) - 1);
        }
        if let Some(at) = find(self, is_damage) {
            let message = match codec == GBK && !encoding.is_named() {
                true => "this is not text in UTF-8 or GBK".to_owned(),
                false => format!("this is not text in {}", codec.name()),
            };
            let span = Span::new(at, at + char::REPLACEMENT_CHARACTER.len_utf8());
            return Err(self.error(ErrorKind::Io, span, message).with_hint(SAVE_AS_TEXT));
        }
        let warning = doubt.filter(|_| !encoding.is_named()).map(|line| {
            Warning::new("this is not UTF-8, so the file is read as GBK (Chinese)")
                .at(self, self.span_of(line))
                .with_hint("name its encoding, as in `--encoding windows-1252` or `--encoding gbk`")
        });
        Ok(self.reread(self.text().to_owned(), warning))
    }

    /// The text of a file in Knuth's format, in which words are equal only if their bytes are.
    pub(crate) fn verbatim(&self) -> Result<Self> {
        if self.saved().is_empty() {
            return Ok(self.clone());
        }
        let bytes = without_comments(self.saved());
        let is_damaged_utf_16 =
            !self.0.codec.is_ascii_compatible() && self.text().contains(is_damage);
        let text = match str::from_utf8(&bytes) {
            Ok(_) if is_damaged_utf_16 => return self.legible(),
            Ok(text) => normalise(text.to_owned(), sign_twin),
            Err(_) => self.decoded_names(&bytes).unwrap_or_else(|| {
                let text = encoding_rs::mem::decode_latin1(&bytes).into_owned();
                normalise(text, |it| if it.is_ascii() { ascii_twin(it) } else { Some(it) })
            }),
        };
        Ok(self.reread(text, None))
    }

    /// Names as their author sees them. A guess is taken only where it cannot change the problem.
    fn decoded_names(&self, bytes: &[u8]) -> Option<String> {
        let codec = self.0.codec;
        let text = codec.decode_without_bom_handling_and_without_replacement(bytes)?;
        let is_harmless = || {
            text.chars().all(|it| it.is_ascii() || sign_twin(it) == Some(it))
                && text.matches('|').count() == bytes.iter().filter(|&&it| it == b'|').count()
                && codec.encode(&text).0 == bytes
        };
        (self.0.encoding.is_named() || is_harmless())
            .then(|| normalise(text.to_string(), sign_twin))
    }

    fn saved(&self) -> &[u8] {
        self.0.saved.strip_prefix(UTF_8_MARK).unwrap_or(&self.0.saved)
    }

    /// The same file, with its text settled.
    fn reread(&self, text: String, warning: Option<Warning>) -> Self {
        let (name, path, encoding) = (self.0.name.clone(), self.0.path.clone(), self.0.encoding);
        let saved = Vec::new();
        Self(Arc::new(Contents { name, path, text, encoding, codec: UTF_8, saved, warning }))
    }
}

/// Empties the lines that start with `|`.
fn without_comments(bytes: &[u8]) -> Vec<u8> {
    let is_end = |byte: &u8| matches!(byte, b'\n' | b'\r');
    let kept = bytes.split_inclusive(is_end).flat_map(|line| match line.trim_ascii_start() {
        // The bar stays, lest a CR before it and an LF after it become one line end.
        [b'|', .., end] if is_end(end) => [b"|", std::slice::from_ref(end)],
        [b'|', ..] => [&[][..]; 2],
        _ => [line, &[]],
    });
    kept.flatten().copied().collect()
}

/// Spaces and the signs of Knuth's format have twins, and the characters of names have none.
fn sign_twin(character: char) -> Option<char> {
    match ascii_twin(character) {
        twin @ Some(' ' | '\n' | '|' | ':') => twin,
        _ => Some(character).filter(|&it| it != '\u{feff}'),
    }
}
