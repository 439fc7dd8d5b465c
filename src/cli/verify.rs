//! `qsolve verify`.

use qsolve::{Result, Source};

use super::args::VerifyArgs;
use super::console::Console;
use super::input::is_dash;
use super::status::Status;

impl VerifyArgs {
    fn solutions(&self, console: &Console) -> Result<Source> {
        let text = self.solution.to_string_lossy();
        let is_columns = text.contains(' ') && text.chars().all(|c| "0123456789 ,|".contains(c));
        match is_columns && !self.solution.exists() {
            true => Ok(Source::from_text("--solution", text)),
            false => self.case.problem.read(&self.solution, "solution", console),
        }
    }
}

pub(super) fn run(arguments: &VerifyArgs, console: &Console) -> Result<Status> {
    let taker = is_dash(&arguments.solution).then_some("solution");
    let cases = arguments.case.cases(taker, console)?;
    let source = arguments.solutions(console)?;
    let valid = |value: Option<i128>| match value {
        Some(value) => console.print(&format!("valid, with the value {value}\n")),
        None => console.print("valid\n"),
    };
    if arguments.case.number.is_some() || cases.total() <= 1 {
        arguments.case.choose(&cases, console)?.verify_each(&source, valid)?;
    } else {
        cases.verify(&source, |values| match values {
            [] => console.print("no solution to check\n"),
            values => values.iter().copied().for_each(valid),
        })?;
    }
    Ok(Status::Answered)
}
