//! Errors and warnings: a sentence, the place at fault, and perhaps a hint.

use std::fmt;
use std::ops::Range;

use super::place::Place;
use super::render::{self, quote};
use super::{Source, Span};
use crate::stop::Stopped;

/// The result of anything in this library that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What sort of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file cannot be read or written, or is not text.
    Io,
    /// A problem file breaks the grammar.
    Syntax,
    /// A problem file is well formed but makes no sense.
    Meaning,
    /// Data is not laid out as the problem says.
    Data,
    /// Something is past one of the documented limits.
    TooLarge,
    /// The caller's request is at fault, such as a parameter that no `let` defines.
    Usage,
    /// The request is sound, but this strategy or format cannot serve it.
    Unsupported,
    /// A [`Stop`](crate::stop::Stop) was due.
    Stopped,
    /// qsolve caught a fault of its own.
    Internal,
}

/// Why something failed, and where.
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    diagnostic: Box<Diagnostic>,
}

/// Something that is allowed but was probably not meant.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Warning {
    diagnostic: Box<Diagnostic>,
    is_of_all_cases: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Diagnostic {
    pub message: String,
    pub file: Option<String>,
    pub place: Option<Place>,
    pub notes: Vec<String>,
    pub hint: Option<String>,
}

impl Diagnostic {
    fn new(message: String) -> Box<Self> {
        Box::new(Self { message, ..Self::default() })
    }

    fn locate(&mut self, source: &Source, span: Span) {
        self.file = Some(source.name().to_owned());
        self.place = Some(Place::new(source, span));
    }
}

impl Error {
    /// An error of the caller's own, to be reported as the library's are.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        let diagnostic = Diagnostic::new(message.into());
        Self { kind, diagnostic }
    }

    /// A check of qsolve's own work has failed.
    pub(crate) fn internal(message: String) -> Self {
        Self::new(ErrorKind::Internal, message)
            .with_note("this is a fault in qsolve, and not in the problem")
    }

    /// Names the file at fault, unless one is named already.
    #[must_use]
    pub fn in_file(mut self, name: &str) -> Self {
        self.diagnostic.file.get_or_insert_with(|| name.to_owned());
        self
    }

    /// Points at the text at fault.
    pub(crate) fn at(mut self, source: &Source, span: Span) -> Self {
        self.diagnostic.locate(source, span);
        self
    }

    /// Adds a fact that helps to find the cause.
    #[must_use]
    pub fn with_note(mut self, note: impl Into<String>) -> Self {
        self.diagnostic.notes.push(note.into());
        self
    }

    /// Says what to do about it.
    #[must_use]
    pub fn with_hint(mut self, hint: impl Into<String>) -> Self {
        self.diagnostic.hint = Some(hint.into());
        self
    }

    /// Hints at the candidate that is spelt most like `word`, if any is near.
    #[must_use]
    pub fn suggest<'a>(self, word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        match nearest(word, candidates) {
            Some(meant) => self.with_hint(format!("did you mean {}?", quote(meant))),
            None => self,
        }
    }

    /// What sort of error this is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The sentence that names the cause.
    pub fn message(&self) -> &str {
        &self.diagnostic.message
    }

    /// The name of the file at fault.
    pub fn file(&self) -> Option<&str> {
        self.diagnostic.file.as_deref()
    }

    /// The line at fault, from 1.
    pub fn line(&self) -> Option<usize> {
        self.diagnostic.place.as_ref().map(|place| place.line)
    }

    /// The column at fault, in characters from 1.
    pub fn column(&self) -> Option<usize> {
        self.diagnostic.place.as_ref().map(|place| place.column)
    }

    /// The bytes at fault in [`Source::text`].
    pub fn span(&self) -> Option<Range<usize>> {
        let place = self.diagnostic.place.as_ref();
        place.map(|place| place.span.range())
    }

    /// What to do about it.
    pub fn hint(&self) -> Option<&str> {
        self.diagnostic.hint.as_deref()
    }

    /// Facts that help to find the cause.
    pub fn notes(&self) -> &[String] {
        &self.diagnostic.notes
    }

    /// The whole report with its source line, for a terminal. It has no final newline.
    pub fn render(&self, colour: bool) -> String {
        render::report(&self.diagnostic, annotate_snippets::Level::ERROR, colour)
    }
}

impl Warning {
    /// A warning of the caller's own, to be reported as the library's are.
    pub fn new(message: impl Into<String>) -> Self {
        Self { diagnostic: Diagnostic::new(message.into()), is_of_all_cases: false }
    }

    /// Marks a doubt about the files as a whole.
    pub(crate) fn of_all_cases(self) -> Self {
        Self { is_of_all_cases: true, ..self }
    }

    /// Names the case that it is about, if it is about one.
    pub(crate) fn in_case(self, case: impl fmt::Display) -> Self {
        if self.is_of_all_cases { self } else { self.with_note(format!("this is with {case}")) }
    }

    /// Points at the text in doubt.
    pub(crate) fn at(mut self, source: &Source, span: Span) -> Self {
        self.diagnostic.locate(source, span);
        self
    }

    /// Adds a fact that helps to find the cause.
    pub(crate) fn with_note(mut self, note: impl Into<String>) -> Self {
        self.diagnostic.notes.push(note.into());
        self
    }

    /// The sentence that names the doubt.
    pub fn message(&self) -> &str {
        &self.diagnostic.message
    }

    /// The name of the file in doubt.
    pub fn file(&self) -> Option<&str> {
        self.diagnostic.file.as_deref()
    }

    /// The line in doubt, from 1.
    pub fn line(&self) -> Option<usize> {
        self.diagnostic.place.as_ref().map(|place| place.line)
    }

    /// The column in doubt, in characters from 1.
    pub fn column(&self) -> Option<usize> {
        self.diagnostic.place.as_ref().map(|place| place.column)
    }

    /// The bytes in doubt in [`Source::text`].
    pub fn span(&self) -> Option<Range<usize>> {
        let place = self.diagnostic.place.as_ref();
        place.map(|place| place.span.range())
    }

    /// What to do about it.
    pub fn hint(&self) -> Option<&str> {
        self.diagnostic.hint.as_deref()
    }

    /// Facts that help to find the cause.
    pub fn notes(&self) -> &[String] {
        &self.diagnostic.notes
    }

    /// The whole report with its source line, for a terminal. It has no final newline.
    pub fn render(&self, colour: bool) -> String {
        render::report(&self.diagnostic, annotate_snippets::Level::WARNING, colour)
    }
}

impl From<Stopped> for Error {
    fn from(_: Stopped) -> Self {
        Self::new(ErrorKind::Stopped, "stopped before the work was done")
    }
}

impl std::error::Error for Error {}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&render::one_line(&self.diagnostic))
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&render::one_line(&self.diagnostic))
    }
}

/// The candidate within a slip or two of `word`; the first in the alphabet among equals.
fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let length = word.chars().count();
    let slips = length.div_ceil(3).min(3).min(length.saturating_sub(1));
    candidates
        .into_iter()
        .filter(|candidate| candidate.len() < 64 && word.len() < 64)
        .map(|candidate| (strsim::osa_distance(word, candidate), candidate))
        .filter(|&(distance, _)| (1..=slips).contains(&distance))
        .min()
        .map(|(_, candidate)| candidate)
}
