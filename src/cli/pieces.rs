//! `qsolve pieces`.

use std::path::PathBuf;

use clap::{Args, ValueHint};

use super::Status;
use super::args::EncodingArgs;
use super::console::Console;
use crate::problem::{self, LibraryPiece, names_piece};
use crate::report::diagram::{Diagrams, diagrams};
use crate::report::words;
use crate::text::{Error, ErrorKind, Result, Source, escape_controls, quote};

#[derive(Args)]
pub(super) struct PiecesArgs {
    /// The piece to draw; without one, all are listed
    name: Option<String>,
    /// Also take the pieces that this file defines
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    from: Option<PathBuf>,
    #[command(flatten)]
    encoding: EncodingArgs,
}

pub(super) fn run(arguments: &PiecesArgs, console: &Console) -> Result<Status> {
    let read = |path| Source::read_as(path, arguments.encoding.label.unwrap_or_default());
    let library = problem::piece_library(arguments.from.as_ref().map(read).transpose()?)?;
    match &arguments.name {
        None => console.print(&list(&library)),
        Some(name) => draw(find(&library, name)?, console),
    }
    Ok(Status::Answered)
}

fn definition(entry: &LibraryPiece) -> String {
    escape_controls(&words::squeezed(&entry.definition))
}

fn list(library: &[LibraryPiece]) -> String {
    let row = |entry: &LibraryPiece| {
        let origin = if entry.built_in { "" } else { "(from the file)" };
        vec![entry.piece.name.clone(), definition(entry), origin.to_owned()]
    };
    words::table(&library.iter().map(row).collect::<Vec<_>>(), &[])
}

fn find<'a>(library: &'a [LibraryPiece], name: &str) -> Result<&'a LibraryPiece> {
    let folded = name.to_lowercase();
    let named = |entry: &&LibraryPiece| names_piece(&folded, &entry.piece.name);
    library.iter().rfind(named).ok_or_else(|| {
        Error::new(ErrorKind::Usage, format!("there is no piece called {}", quote(name)))
            .with_hint("`qsolve pieces` lists them, and `--from FILE` adds your own")
            .suggest(&folded, library.iter().map(|entry| &*entry.piece.name))
    })
}

fn draw(entry: &LibraryPiece, console: &Console) {
    let Diagrams { text, notes } = diagrams(&entry.piece, console.look);
    console.print(&format!("{} = {}\n{text}", entry.piece.name, definition(entry)));
    notes.iter().for_each(|note| console.note(note));
}
