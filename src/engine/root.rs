//! A root is a set of solutions, named by the decisions that lead to it.

use std::sync::Arc;

use crate::matrix::OptionId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Decision {
    Take(OptionId),
    Exclude(OptionId),
}

impl Decision {
    pub fn option(self) -> OptionId {
        let (Self::Take(option) | Self::Exclude(option)) = self;
        option
    }

    pub fn opposite(self) -> Self {
        match self {
            Self::Take(option) => Self::Exclude(option),
            Self::Exclude(option) => Self::Take(option),
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Root {
    /// Which of the run's variants it belongs to.
    pub variant: usize,
    /// How many times each of its solutions counts.
    pub weight: u64,
    /// Its estimated part of the whole, from 0 to 1.
    pub share: f64,
    /// Roots cut from one search path share it, so a deep path costs its length only once.
    path: Arc<[Decision]>,
    length: usize,
    last: Option<Decision>,
}

impl Root {
    pub fn whole(variant: usize, share: f64) -> Self {
        Self { variant, weight: 1, share, path: Arc::new([]), length: 0, last: None }
    }

    pub fn is_whole(&self) -> bool {
        self.length == 0 && self.last.is_none()
    }

    pub fn decisions(&self) -> impl Iterator<Item = Decision> + '_ {
        self.path[..self.length].iter().copied().chain(self.last)
    }

    /// The solutions that also follow `further`, guessed to be `part` of this root.
    pub fn child(&self, further: &[Decision], part: f64) -> Self {
        let path: Arc<[Decision]> = self.decisions().chain(further.iter().copied()).collect();
        Self { length: path.len(), path, last: None, share: self.share * part, ..*self }
    }

    /// The root that follows this one's path for `length` decisions, and then `last`.
    pub fn turn_off(&self, length: usize, last: Decision, share: f64) -> Self {
        debug_assert!(length <= self.length);
        Self { path: Arc::clone(&self.path), length, last: Some(last), share, ..*self }
    }

    pub fn depth(&self) -> usize {
        self.length + usize::from(self.last.is_some())
    }
}
