//! The exit statuses.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Status {
    Answered = 0,
    Failed = 1,
    BadUsage = 2,
    Stopped = 3,
    NotUnique = 4,
    Interrupted = 130,
}
