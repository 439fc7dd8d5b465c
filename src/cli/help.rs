//! `qsolve completions` and `qsolve man`.

use std::path::Path;

use clap::CommandFactory;
use clap_complete::Shell;
use qsolve::{Error, ErrorKind, Result};

use super::args::Arguments;
use super::console::Console;
use super::status::Status;

pub(super) fn completions(shell: Shell, console: &Console) -> Status {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "qsolve", &mut script);
    console.print(&String::from_utf8_lossy(&script));
    Status::Answered
}

pub(super) fn man(folder: Option<&Path>, console: &Console) -> Result<Status> {
    let command = Arguments::command().disable_help_subcommand(true);
    let mut page = Vec::new();
    let written = match folder {
        Some(folder) => {
            std::fs::create_dir_all(folder).and_then(|()| clap_mangen::generate_to(command, folder))
        }
        None => clap_mangen::Man::new(command).render(&mut page),
    };
    written.map_err(|cause| {
        Error::new(ErrorKind::Io, format!("cannot write the man pages: {cause}"))
    })?;
    console.print(&String::from_utf8_lossy(&page));
    Ok(Status::Answered)
}
