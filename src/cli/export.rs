//! `qsolve export`.

use qsolve::Result;

use super::args::ExportArgs;
use super::console::Console;
use super::status::Status;

pub(super) fn run(arguments: &ExportArgs, console: &Console) -> Result<Status> {
    let export = arguments.case.load(console)?.export(arguments.to)?;
    export.warnings.iter().for_each(|warning| console.warn(warning));
    console.print(&export.text);
    Ok(Status::Answered)
}
