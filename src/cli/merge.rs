//! `qsolve merge`.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};

use super::Status;
use super::args::OutputArgs;
use super::console::Console;
use super::input::{STANDARD_INPUT, is_dash};
use crate::api::{self, Entry, Found, ShardResult};
use crate::report::{Printer, Report};
use crate::text::{Error, ErrorKind, Result, unreadable};

const MOST_BYTES: u64 = 1 << 30;

#[derive(Args)]
pub(super) struct MergeArgs {
    /// Files of shard results, one or more in each, or - for standard input
    #[arg(required = true, value_name = "FILE", value_hint = ValueHint::FilePath)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    output: OutputArgs,
}

pub(super) fn run(arguments: &MergeArgs, console: &Console) -> Result<Status> {
    let (mut shards, mut empty) = (Vec::new(), Vec::new());
    for path in &arguments.files {
        match read(path)? {
            (name, results) if results.is_empty() => empty.push(name),
            (_, results) => shards.extend(results),
        }
    }
    let answers = merge(&shards, &empty)?;
    let ranged = answers.iter().any(|entry| !entry.label.parameters.is_empty());
    let presentation = arguments.output.presentation(ranged, console);
    let mut report = presentation.report();
    let mut out = String::new();
    for (number, Entry { label, tally, print, .. }) in (1..).zip(&answers) {
        let best = tally.best.as_ref();
        let has_board = best.is_none_or(|best| best.position().is_some());
        presentation.check(tally.goal, has_board, best.is_some_and(Found::has_shapes))?;
        let template = print.as_ref().filter(|_| presentation.prints());
        out += &Printer::new(&mut *report, template, number).whole(label, tally)?;
    }
    report.finish(&mut out);
    console.print(&out);
    if let Some(about) =
        shards.iter().filter(|shard| shard.is_complete()).find_map(ShardResult::about)
    {
        console.note(&format!("this is the answer to `{about}`"));
    }
    Ok(Status::Answered)
}

/// A task empties its file as it starts, so an empty file makes every other result doubtful.
fn merge(shards: &[ShardResult], empty: &[String]) -> Result<Vec<Entry>> {
    let Some(first) = empty.first() else {
        return api::merge(shards);
    };
    let error =
        Error::new(ErrorKind::Data, format!("`{first}` is empty, so its shard has not finished"));
    Err(match api::merge(shards) {
        Err(cause) if !shards.is_empty() => error.with_note(cause.message()),
        _ => error,
    })
}

/// What messages call the file, and its results.
fn read(path: &Path) -> Result<(String, Vec<ShardResult>)> {
    let mut bytes = Vec::new();
    let mut fill = |reader: &mut dyn Read| reader.take(MOST_BYTES + 1).read_to_end(&mut bytes);
    let (name, filled) = match is_dash(path) {
        true => (STANDARD_INPUT.to_owned(), fill(&mut io::stdin())),
        false => {
            (path.display().to_string(), File::open(path).and_then(|mut file| fill(&mut file)))
        }
    };
    if filled.map_err(|cause| unreadable(&name, &cause))? as u64 > MOST_BYTES {
        let message = format!("the file is larger than the limit of {} GB", MOST_BYTES >> 30);
        return Err(Error::new(ErrorKind::TooLarge, message).in_file(&name));
    }
    let lines = (1..).zip(bytes.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii));
    let lines: Vec<_> = lines.filter(|(_, line)| !line.is_empty()).collect();
    let result = |&(number, line): &(usize, &[u8])| {
        let place = if lines.len() == 1 { name.clone() } else { format!("{name}:{number}") };
        ShardResult::read(line, Some(place.clone())).map_err(|error| error.in_file(&place))
    };
    let results = lines.iter().map(result).collect::<Result<_>>()?;
    Ok((name, results))
}
