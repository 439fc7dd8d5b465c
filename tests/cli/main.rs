//! End-to-end tests of the `qsolve` binary.

mod ambiguity;
mod answers;
mod bfiles;
mod checkpoints;
#[cfg(unix)]
mod cluster;
mod command;
mod conflicts;
mod connect;
mod controls;
mod cuts;
mod encodings;
mod examples;
mod exports;
mod extension_mistakes;
mod extensions;
mod formats;
mod language;
mod library;
mod manual;
mod mistakes;
mod overviews;
mod planning;
mod reading;
mod samples;
#[cfg(unix)]
mod saving;
mod shapes;
mod shards;
#[cfg(unix)]
mod stopping;
mod support;
#[cfg(unix)]
mod terminal;
mod tools;
