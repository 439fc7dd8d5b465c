//! `qsolve explain`.

use clap::{Args, ValueEnum};

use super::Status;
use super::args::{CaseArgs, GoalArgs, SearchArgs, StrategyArgs};
use super::console::Console;
use crate::report::explanation;
use crate::text::Result;

#[derive(Args)]
pub(super) struct ExplainArgs {
    #[command(flatten)]
    case: CaseArgs,
    /// What to print
    #[arg(long, value_enum, default_value_t, value_name = "F")]
    format: Form,
    #[command(flatten)]
    goal: GoalArgs,
    #[command(flatten)]
    strategy: StrategyArgs,
    #[command(flatten)]
    search: SearchArgs,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Form {
    /// The board, the rules, the matrix and the plan
    #[default]
    Text,
    /// A picture of the unsolved puzzle
    Svg,
}

pub(super) fn run(arguments: &ExplainArgs, console: &Console) -> Result<Status> {
    let case = arguments.goal.with_modulus(arguments.case.load(console)?)?;
    let goal = arguments.goal.goal().unwrap_or(case.goal());
    let options = arguments.search.options().strategy(arguments.strategy.strategy);
    console.print(&match arguments.format {
        Form::Text => explanation::explain(&case, goal, &options, console.look)?,
        Form::Svg => case.picture()?,
    });
    Ok(Status::Answered)
}
