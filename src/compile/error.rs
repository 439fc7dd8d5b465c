//! Why a problem has no matrix.

use crate::stop::Stopped;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum CompileError {
    /// Which limit is passed, or what a form cannot hold, as a sentence.
    TooLarge(String),
    Stopped,
}

pub(super) type Result<T> = std::result::Result<T, CompileError>;

impl From<Stopped> for CompileError {
    fn from(_: Stopped) -> Self {
        Self::Stopped
    }
}
