//! `qsolve pieces`.

use qsolve::words::{escape_controls, quote, table};
use qsolve::{Error, ErrorKind, Piece, Result, Source};

use super::args::PiecesArgs;
use super::console::Console;
use super::status::Status;

pub(super) fn run(arguments: &PiecesArgs, console: &Console) -> Result<Status> {
    let read = |path| Source::read_as(path, arguments.encoding.label.unwrap_or_default());
    let library = Piece::library(arguments.from.as_ref().map(read).transpose()?)?;
    match &arguments.name {
        None => console.print(&list(&library)),
        Some(name) => draw(find(&library, name)?, console),
    }
    Ok(Status::Answered)
}

fn list(library: &[Piece]) -> String {
    let row = |piece: &Piece| {
        let origin = if piece.is_built_in() { "" } else { "(from the file)" };
        vec![piece.name().to_owned(), escape_controls(&piece.definition()), origin.to_owned()]
    };
    table(&library.iter().map(row).collect::<Vec<_>>(), &[])
}

fn find<'a>(library: &'a [Piece], name: &str) -> Result<&'a Piece> {
    library.iter().rfind(|piece| piece.is_called(name)).ok_or_else(|| {
        Error::new(ErrorKind::Usage, format!("there is no piece called {}", quote(name)))
            .with_hint("`qsolve pieces` lists them, and `--from FILE` adds your own")
            .suggest(&name.to_lowercase(), library.iter().map(Piece::name))
    })
}

fn draw(piece: &Piece, console: &Console) {
    let (definition, diagrams) =
        (escape_controls(&piece.definition()), piece.diagrams(console.look));
    console.print(&format!("{} = {definition}\n{}", piece.name(), diagrams.text));
    diagrams.notes.iter().for_each(|note| console.note(note));
}
