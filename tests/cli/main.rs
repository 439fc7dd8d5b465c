//! End-to-end tests of the `qsolve` binary.

mod checkpoints;
mod command;
mod formats;
mod library;
mod manual;
mod samples;
mod shards;
#[cfg(unix)]
mod stopping;
mod support;
#[cfg(unix)]
mod terminal;
mod tools;
