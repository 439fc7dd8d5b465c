//! `qsolve merge`.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};

use super::Status;
use super::args::OutputArgs;
use super::console::Console;
use super::jobs::{STANDARD_INPUT, is_dash};
use crate::api::{self, Shape, ShardResult};
use crate::error::{Error, ErrorKind, Result};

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
    let mut shards = Vec::new();
    for path in &arguments.files {
        shards.extend(read(path)?);
    }
    let answers = api::merge(&shards)?;
    let ranged = answers.iter().any(|(label, _)| !label.parameters.is_empty());
    let presentation = arguments.output.presentation(ranged, console);
    let mut report = presentation.report();
    let mut out = String::new();
    for (label, tally) in &answers {
        let shape = tally.best.as_ref().map(|best| &best.shape);
        presentation.check(tally.goal, !matches!(shape, Some(Shape::Cover(_))))?;
        out += &report.whole(label, tally)?;
    }
    report.finish(&mut out);
    console.print(&out);
    Ok(Status::Answered)
}

fn read(path: &Path) -> Result<Vec<ShardResult>> {
    let mut bytes = Vec::new();
    let mut fill = |reader: &mut dyn Read| reader.take(MOST_BYTES).read_to_end(&mut bytes);
    let (name, filled) = match is_dash(path) {
        true => (STANDARD_INPUT.to_owned(), fill(&mut io::stdin())),
        false => {
            (path.display().to_string(), File::open(path).and_then(|mut file| fill(&mut file)))
        }
    };
    filled.map_err(|cause| Error::new(ErrorKind::Io, format!("cannot read `{name}`: {cause}")))?;
    let lines: Vec<_> = bytes.trim_ascii().split(|&byte| byte == b'\n').collect();
    if bytes.trim_ascii().is_empty() {
        let message = format!("`{name}` is empty, so its shard has not finished");
        return Err(Error::new(ErrorKind::Data, message));
    }
    let lines = (1..).zip(&lines).filter(|(_, line)| !line.trim_ascii().is_empty()).map(
        |(number, line)| {
            let place = if lines.len() == 1 { name.clone() } else { format!("{name}:{number}") };
            ShardResult::read(line, Some(place.clone())).map_err(|error| error.in_file(&place))
        },
    );
    lines.collect()
}
