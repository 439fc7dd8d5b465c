//! A file's name and its text, however it was saved.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

use super::{Encoding, Error, ErrorKind, Result, decode, quote};

/// The largest file, in bytes.
const MAX_BYTES: u64 = 256 << 20;

/// The text of a problem or data file, and the name that errors call it by. Cheap to clone.
///
/// Bytes are UTF-8, unless a byte order mark or an [`Encoding`] says otherwise. In the text, lines
/// end in `\n`, and full-width characters, Unicode spaces and curly quotes have become their ASCII
/// twins. Accents are composed (NFC), and variation selectors are gone. Bytes that mean nothing are
/// an error once a [`Model`](crate::Model) needs them.
#[derive(Clone, Debug)]
pub struct Source(pub(super) Arc<Contents>);

#[derive(Clone, Debug)]
pub(super) struct Contents {
    pub name: String,
    pub path: Option<PathBuf>,
    pub text: String,
    /// What the caller asked for, which holds for the files that this one uses too.
    pub encoding: Encoding,
    /// The bytes as they came. Empty if they are ASCII, and were read as such.
    pub saved: Vec<u8>,
    /// If set, `use` looks among these files and not on the disk.
    pub files: Option<Vec<Source>>,
}

/// Bytes of a [`Source`]'s text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }

    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Self) -> Self {
        Self::new(self.start, last.end)
    }
}

impl Source {
    /// Reads a file. Its `use` statements are relative to its folder.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        Self::read_as(path, Encoding::default())
    }

    /// The same, with an encoding for this file and those that it uses.
    pub fn read_as(path: impl AsRef<Path>, encoding: Encoding) -> Result<Self> {
        let path = path.as_ref();
        let name = path.display().to_string();
        let file = File::open(path).map_err(|cause| unreadable(&name, &cause))?;
        let metadata = file.metadata().map_err(|cause| unreadable(&name, &cause))?;
        if metadata.is_dir() {
            return Err(unreadable(&name, &io::ErrorKind::IsADirectory.into()));
        }
        let bytes = read_bytes(&name, file, metadata.len())?;
        Self::decode(name, Some(path.to_owned()), bytes, encoding)
    }

    /// Reads a stream to its end.
    pub fn from_reader(name: impl Into<String>, reader: impl Read) -> Result<Self> {
        Self::from_reader_as(name, reader, Encoding::default())
    }

    /// The same, with an encoding.
    pub fn from_reader_as(
        name: impl Into<String>,
        reader: impl Read,
        encoding: Encoding,
    ) -> Result<Self> {
        let name = name.into();
        let bytes = read_bytes(&name, reader, 0)?;
        Self::decode(name, None, bytes, encoding)
    }

    /// Decodes the bytes of a file.
    pub fn from_bytes(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Result<Self> {
        let (name, bytes) = (name.into(), bytes.into());
        check_size(&name, bytes.len() as u64)?;
        Self::decode(name, None, bytes, Encoding::default())
    }

    /// Takes text that is already decoded.
    pub fn from_text(name: impl Into<String>, text: impl Into<String>) -> Self {
        let (name, text, encoding) = (name.into(), text.into(), Encoding::default());
        let saved = if text.is_ascii() { Vec::new() } else { text.clone().into_bytes() };
        let text = with_ascii_twins(text);
        Self(Arc::new(Contents { name, path: None, text, encoding, saved, files: None }))
    }

    /// Gives the only files that `use` can name, here or in those files. It finds them by
    /// [`name`](Self::name), and never reads the disk.
    ///
    /// ```
    /// use qsolve::{Model, Source};
    ///
    /// let pieces = Source::from_text("mine.q", "piece centaur = king + knight");
    /// let problem = Source::from_text("a.q", "use \"mine.q\"\nboard 4\nplace 2 centaurs");
    /// assert!(Model::new(problem.clone().with_files(vec![pieces])).is_ok());
    /// assert!(Model::new(problem.with_files(Vec::new())).is_err());
    /// ```
    #[must_use]
    pub fn with_files(self, files: Vec<Source>) -> Self {
        Self(Arc::new(Contents { files: Some(files), ..Arc::unwrap_or_clone(self.0) }))
    }

    fn decode(
        name: String,
        path: Option<PathBuf>,
        bytes: Vec<u8>,
        encoding: Encoding,
    ) -> Result<Self> {
        let text = decode::decode(&bytes, encoding).map_err(|error| error.in_file(&name))?;
        let is_plain = bytes.is_ascii() && encoding == Encoding::default();
        let (text, saved) = (with_ascii_twins(text), if is_plain { Vec::new() } else { bytes });
        Ok(Self(Arc::new(Contents { name, path, text, encoding, saved, files: None })))
    }

    /// The name that errors use.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The decoded and normalised text.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// The file that it was read from.
    pub(crate) fn path(&self) -> Option<&Path> {
        self.0.path.as_deref()
    }

    /// What [`Self::with_files`] gave.
    pub(crate) fn files(&self) -> Option<&[Source]> {
        self.0.files.as_deref()
    }

    pub(crate) fn encoding(&self) -> Encoding {
        self.0.encoding
    }

    pub(crate) fn slice(&self, span: Span) -> &str {
        &self.text()[span.range()]
    }

    /// Where `part`, which must be a slice of the text, lies in it.
    pub(crate) fn span_of(&self, part: &str) -> Span {
        let start = part.as_ptr().addr() - self.text().as_ptr().addr();
        Span::new(start, start + part.len())
    }

    /// The line of a byte, from 1. It counts from the top, so it is for messages only.
    pub(crate) fn line_of(&self, offset: usize) -> usize {
        let before = &self.text().as_bytes()[..offset];
        before.iter().filter(|&&byte| byte == b'\n').count() + 1
    }

    /// `FILE:LINE` of a byte, for a note about a second place.
    pub(crate) fn file_and_line(&self, offset: usize) -> String {
        format!("{}:{}", self.name(), self.line_of(offset))
    }

    /// An error that points at some of this text.
    pub(crate) fn error(&self, kind: ErrorKind, span: Span, message: impl Into<String>) -> Error {
        Error::new(kind, message).at(self, span)
    }
}

/// Text as a [`Source`] holds it.
pub(crate) fn with_ascii_twins(text: impl Into<String>) -> String {
    let text = decode::normalise(text.into(), decode::ascii_twin);
    if text.is_ascii() { text } else { text.nfc().collect() }
}

fn read_bytes(name: &str, reader: impl Read, expected: u64) -> Result<Vec<u8>> {
    check_size(name, expected)?;
    let mut bytes = Vec::with_capacity(expected as usize);
    let read = reader.take(MAX_BYTES + 1).read_to_end(&mut bytes);
    check_size(name, read.map_err(|cause| unreadable(name, &cause))? as u64)?;
    Ok(bytes)
}

fn check_size(name: &str, bytes: u64) -> Result<()> {
    if bytes <= MAX_BYTES {
        return Ok(());
    }
    let message = format!("the file is larger than the limit of {} MB", MAX_BYTES >> 20);
    Err(Error::new(ErrorKind::TooLarge, message).in_file(name))
}

pub(crate) fn unreadable(name: &str, cause: &io::Error) -> Error {
    let why = match cause.kind() {
        io::ErrorKind::NotFound => "there is no such file".to_owned(),
        io::ErrorKind::IsADirectory => "it is a folder, not a file".to_owned(),
        io::ErrorKind::PermissionDenied => "permission is denied".to_owned(),
        _ => cause.to_string(),
    };
    Error::new(ErrorKind::Io, format!("cannot read `{name}`: {why}"))
}

/// A label without the spaces around it, unless it is nothing else.
pub(crate) fn trimmed(label: &str) -> &str {
    Some(label.trim()).filter(|rest| !rest.is_empty()).unwrap_or(label)
}

/// The integer that a text spells, if it spells one; or why that does not fit in 64 bits.
pub(crate) fn spelt_integer(text: &str) -> Option<Result<i64, String>> {
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
    let is_integer = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    let too_long = |_| format!("{} does not fit in a 64-bit integer", quote(text));
    is_integer.then(|| text.parse().map_err(too_long))
}
