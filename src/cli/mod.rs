//! The `qsolve` command.

mod args;
mod colours;
mod compare;
mod console;
mod explain;
mod export;
mod flags;
mod help;
mod input;
mod merge;
mod pieces;
mod progress;
mod quantities;
mod remarks;
mod signals;
mod solve;
mod status;
mod values;
mod verify;
mod watchdog;

use std::process::ExitCode;

use clap::Parser;
use qsolve::words::escape_controls;
use qsolve::{ErrorKind, Result};

use args::{Arguments, Command};
use console::Console;
use signals::Signals;
use status::Status;

/// Runs the command on the process's arguments.
pub fn main() -> ExitCode {
    let arguments = arguments();
    let console = Console::new();
    let signals = Signals::default();
    let ended = run(arguments, &signals, &console);
    let status = match console.close() {
        Ok(true) => ended,
        // Whoever closed the pipe has read all that they want.
        Ok(false) => Ok(Status::Answered),
        Err(error) => Err(error),
    };
    let status = status.unwrap_or_else(|error| {
        console.say(&error.render(console.colours_messages()));
        match error.kind() {
            ErrorKind::Usage | ErrorKind::Unsupported => Status::BadUsage,
            ErrorKind::Stopped => Status::Stopped,
            _ => Status::Failed,
        }
    });
    signals.die_if_interrupted();
    ExitCode::from(status as u8)
}

/// A refusal repeats the argument at fault, so it is made again from text that is safe to show.
fn arguments() -> Arguments {
    Arguments::try_parse().unwrap_or_else(|refusal| {
        let safe = std::env::args_os().map(|word| escape_controls(&word.to_string_lossy()));
        Arguments::try_parse_from(safe).err().unwrap_or(refusal).exit()
    })
}

fn run(arguments: Arguments, signals: &Signals, console: &Console) -> Result<Status> {
    if arguments.command.is_some() {
        signals::end_at_once()?;
    }
    match arguments.command {
        None => solve::run(&arguments.solve, signals, console),
        Some(Command::Pieces(arguments)) => pieces::run(&arguments, console),
        Some(Command::Explain(arguments)) => explain::run(&arguments, console),
        Some(Command::Compare(arguments)) => compare::run(&arguments, console),
        Some(Command::Verify(arguments)) => verify::run(&arguments, console),
        Some(Command::Export(arguments)) => export::run(&arguments, console),
        Some(Command::Merge(arguments)) => merge::run(&arguments, console),
        Some(Command::Completions { shell }) => Ok(help::completions(shell, console)),
        Some(Command::Man { into }) => help::man(into.as_deref(), console),
    }
}
