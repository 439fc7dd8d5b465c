//! `qsolve merge`.

use std::io;

use qsolve::{Error, ErrorKind, Result, ShardResult};

use super::args::MergeArgs;
use super::console::Console;
use super::input::{STANDARD_INPUT, is_dash};
use super::status::Status;

pub(super) fn run(arguments: &MergeArgs, console: &Console) -> Result<Status> {
    let encoding = arguments.encoding.label.unwrap_or_default();
    let (mut shards, mut empty) = (Vec::new(), None);
    for path in &arguments.files {
        let (name, results) = match is_dash(path) {
            true => {
                let results = ShardResult::all_from_reader(STANDARD_INPUT, io::stdin(), encoding)?;
                (STANDARD_INPUT.to_owned(), results)
            }
            false => (path.display().to_string(), ShardResult::read_all(path, encoding)?),
        };
        empty = empty.or(results.is_empty().then_some(name));
        shards.extend(results);
    }
    if let Some(name) = empty {
        return Err(unfinished(&name, &shards));
    }
    let presentation = arguments.output.presentation(console.look);
    console.print(&ShardResult::merge_to_text(&shards, presentation)?);
    let mut finished = shards.iter().filter(|shard| shard.is_complete());
    if let Some(about) = finished.find_map(ShardResult::about) {
        console.note(&format!("this is the answer to `{about}`"));
    }
    Ok(Status::Answered)
}

/// A task empties its file as it starts, so an empty file makes every other result doubtful.
fn unfinished(empty: &str, others: &[ShardResult]) -> Error {
    let message = format!("`{empty}` is empty, so its shard has not finished");
    let error = Error::new(ErrorKind::Data, message);
    match ShardResult::merge(others) {
        Err(cause) if !others.is_empty() => error.with_note(cause.message()),
        _ => error,
    }
}
