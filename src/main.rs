//! The `qsolve` command.

fn main() {}
