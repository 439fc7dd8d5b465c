//! The command line: the subcommands, and what each takes.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, Subcommand, ValueEnum, ValueHint};
use qsolve::Target;

use super::flags::{
    CaseArgs, EncodingArgs, GoalArgs, LongRunArgs, OutputArgs, ProblemArgs, SearchArgs,
    StrategyArgs,
};
use super::values;

const EXAMPLES: &str = "\
A whole problem, queens.q:
  let n = 8
  board n x n
  place n queens

Examples:
  qsolve queens.q                 Answer the file's goal
  qsolve queens.q -D n=6 --all    Draw every solution for 6
  qsolve queens.q -D n=1..12      Tabulate the counts
  qsolve twon.q board.txt         Read a data file
  qsolve puzzle.q --unique        Check that a puzzle has one solution
  generator | qsolve -            Solve an exact cover in Knuth's format
  qsolve queens.q --find --format svg > queens.svg
  qsolve queens.q -D n=20 --checkpoint run.json --time-limit 2h

Exit status:
  0 answered, 1 a bad file, 2 bad usage, 3 stopped, 4 not unique, 130 interrupted";

/// Counts, lists and optimises placements of pieces on a board, and exact covers
#[derive(Parser)]
#[command(
    name = "qsolve",
    version,
    after_help = EXAMPLES,
    args_conflicts_with_subcommands = true,
    subcommand_negates_reqs = true,
    arg_required_else_help = true,
    args_override_self = true,
    max_term_width = 100
)]
pub(super) struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub solve: SolveArgs,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// List the pieces, or draw what one attacks
    Pieces(PiecesArgs),
    /// Show how a problem is understood, and the plan for solving it
    Explain(ExplainArgs),
    /// Run every strategy, and check that they agree
    Compare(CompareArgs),
    /// Check a solution, and name the rule that it breaks
    Verify(VerifyArgs),
    /// Write the problem for another solver, or its attack graph
    Export(ExportArgs),
    /// Add up the results of --shard runs, and print the whole answer
    Merge(MergeArgs),
    /// Print a completion script for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the man page
    Man {
        /// Write it and the subcommands' pages into this folder instead
        #[arg(long, value_name = "FOLDER", value_hint = ValueHint::DirPath)]
        into: Option<PathBuf>,
    },
}

#[derive(Args)]
pub(super) struct SolveArgs {
    #[command(flatten)]
    pub problem: ProblemArgs,
    #[command(flatten)]
    pub goal: GoalArgs,
    #[command(flatten)]
    pub output: OutputArgs,
    /// Print the plan, the steps and the time on standard error
    #[arg(long, help_heading = "Output")]
    pub stats: bool,
    #[command(flatten)]
    pub strategy: StrategyArgs,
    #[command(flatten)]
    pub search: SearchArgs,
    #[command(flatten)]
    pub long: LongRunArgs,
}

#[derive(Args)]
pub(super) struct PiecesArgs {
    /// The piece to draw; without one, all are listed
    pub name: Option<String>,
    /// Also take the pieces that this file defines
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub from: Option<PathBuf>,
    #[command(flatten)]
    pub encoding: EncodingArgs,
}

#[derive(Args)]
pub(super) struct ExplainArgs {
    #[command(flatten)]
    pub case: CaseArgs,
    /// What to print
    #[arg(long, value_enum, default_value_t, value_name = "F")]
    pub format: Form,
    #[command(flatten)]
    pub goal: GoalArgs,
    #[command(flatten)]
    pub strategy: StrategyArgs,
    #[command(flatten)]
    pub search: SearchArgs,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub(super) enum Form {
    /// The board, the rules, the matrix and the plan
    #[default]
    Text,
    /// A picture of the unsolved puzzle
    Svg,
}

#[derive(Args)]
pub(super) struct CompareArgs {
    #[command(flatten)]
    pub case: CaseArgs,
    /// How long each strategy may take: seconds, or 90s, 5m, 2h
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = values::duration)]
    pub time_limit: Duration,
    #[command(flatten)]
    pub goal: GoalArgs,
    #[command(flatten)]
    pub search: SearchArgs,
}

#[derive(Args)]
pub(super) struct VerifyArgs {
    #[command(flatten)]
    pub case: CaseArgs,
    /// A file of solutions as qsolve prints them in text, columns, digits or JSON; - for standard input;
    /// or the columns themselves, such as "2 4 1 3"
    #[arg(long, value_name = "S", value_hint = ValueHint::FilePath)]
    pub solution: PathBuf,
}

#[derive(Args)]
pub(super) struct ExportArgs {
    #[command(flatten)]
    pub case: CaseArgs,
    /// What to write
    #[arg(long, value_enum, value_name = "FORM")]
    pub to: Target,
}

#[derive(Args)]
pub(super) struct MergeArgs {
    /// Files of shard results, one or more in each, or - for standard input
    #[arg(required = true, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub encoding: EncodingArgs,
    #[command(flatten)]
    pub output: OutputArgs,
}
