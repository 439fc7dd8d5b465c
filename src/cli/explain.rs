//! `qsolve explain`.

use qsolve::Result;

use super::args::{ExplainArgs, Form};
use super::console::Console;
use super::status::Status;

pub(super) fn run(arguments: &ExplainArgs, console: &Console) -> Result<Status> {
    let case = arguments.goal.adapt(arguments.case.load(console)?)?;
    let goal = arguments.goal.goal().unwrap_or(case.goal());
    let options = arguments.search.options().strategy(arguments.strategy.strategy);
    console.print(&match arguments.format {
        Form::Text => case.explain_for(console.look, goal, &options)?,
        Form::Svg => case.picture()?,
    });
    Ok(Status::Answered)
}
