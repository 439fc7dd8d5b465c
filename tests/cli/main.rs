//! End-to-end tests of the `qsolve` binary.

mod command;
mod support;
