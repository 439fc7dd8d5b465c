//! The command line.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, Subcommand, ValueEnum, ValueHint};

use super::console::Console;
use super::defines::{self, Define};
use super::{compare, explain, export, merge, pieces, values, verify};
use crate::api::{Case, Goal, Options, Shard};
use crate::report::{Format, Presentation};
use crate::text::{Error, ErrorKind, Result};
use crate::{Encoding, Strategy};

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
    Pieces(pieces::PiecesArgs),
    /// Show how a problem is understood, and the plan for solving it
    Explain(explain::ExplainArgs),
    /// Run every strategy, and check that they agree
    Compare(compare::CompareArgs),
    /// Check a solution, and name the rule that it breaks
    Verify(verify::VerifyArgs),
    /// Write the problem for another solver, or its attack graph
    Export(export::ExportArgs),
    /// Add up the results of --shard runs, and print the whole answer
    Merge(merge::MergeArgs),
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
pub(super) struct ProblemArgs {
    /// The problem: a .q file, a .dlx file in Knuth's format, or - for standard input
    #[arg(required = true, value_hint = ValueHint::FilePath)]
    pub file: Option<PathBuf>,
    /// The data that the problem's `input` reads, or - for standard input
    #[arg(value_hint = ValueHint::FilePath)]
    pub data: Option<PathBuf>,
    /// Replace the value of a `let`, or run through values: n=1..12, n=5,7,11, k=0..n, n=1..
    #[arg(short = 'D', long = "define", value_name = "NAME=VALUE", value_parser = defines::parse)]
    pub defines: Vec<Define>,
    /// The problem's language [default: dlx for a pipe or a .dlx file, otherwise q]
    #[arg(long, value_enum, value_name = "LANGUAGE")]
    pub from: Option<Language>,
    #[command(flatten)]
    pub encoding: EncodingArgs,
}

#[derive(Args)]
pub(super) struct EncodingArgs {
    /// The encoding of files that are not UTF-8 and have no byte order mark, such as windows-1252 [default: gbk]
    #[arg(long = "encoding", value_name = "LABEL")]
    pub label: Option<Encoding>,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Language {
    Q,
    Dlx,
}

/// One case, for a tool.
#[derive(Args)]
pub(super) struct CaseArgs {
    #[command(flatten)]
    pub problem: ProblemArgs,
    /// Which case of the data to take, from 1
    #[arg(long = "case", value_name = "N", value_parser = values::positive::<usize>)]
    pub number: Option<usize>,
}

#[derive(Args)]
#[command(
    next_help_heading = "Goal (replaces the file's; with an objective, of the optimal solutions)"
)]
pub(super) struct GoalArgs {
    /// Count the solutions
    #[arg(long, conflicts_with_all = ["distinct", "find", "all", "unique"])]
    count: bool,
    /// Count them up to the board's symmetries; with --all, list one of each class
    #[arg(long, conflicts_with_all = ["find", "unique"])]
    distinct: bool,
    /// Find one solution, or up to K
    #[arg(
        long,
        value_name = "K",
        num_args = 0..=1,
        require_equals = true,
        default_missing_value = "1",
        conflicts_with_all = ["all", "unique"],
        value_parser = values::positive::<u64>
    )]
    find: Option<u64>,
    /// List every solution, in reading order
    #[arg(long, conflicts_with = "unique")]
    all: bool,
    /// Tell whether there is exactly one solution, and exit with 4 if not
    #[arg(long)]
    unique: bool,
    /// Give each count modulo M
    #[arg(long = "mod", value_name = "M", value_parser = values::modulus)]
    modulus: Option<u64>,
}

impl GoalArgs {
    pub fn goal(&self) -> Option<Goal> {
        let flags = [
            (self.distinct && self.all).then_some(Goal::AllDistinct),
            self.unique.then_some(Goal::Unique),
            self.count.then_some(Goal::Count),
            self.distinct.then_some(Goal::Distinct),
            self.find.map(Goal::Find),
            self.all.then_some(Goal::All),
        ];
        flags.into_iter().flatten().next()
    }

    pub fn with_modulus(&self, case: Case) -> Result<Case> {
        match self.modulus {
            None => Ok(case),
            Some(_) if self.goal().unwrap_or(case.goal()).counts() => case.modulo(self.modulus),
            Some(_) => Err(Error::new(
                ErrorKind::Usage,
                "`--mod` is for counts, and the goal is not a count",
            )
            .with_hint("use it with `--count` or `--distinct`")),
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub(super) struct OutputArgs {
    /// Print one line a case and no boards
    #[arg(short, long)]
    pub quiet: bool,
    /// How to print the answers
    #[arg(long, value_enum, default_value_t, value_name = "F")]
    pub format: Format,
}

impl OutputArgs {
    pub fn presentation(&self, ranged: bool, console: &Console) -> Presentation {
        Presentation {
            format: self.format,
            look: console.look,
            quiet: self.quiet,
            ranged,
            silent: false,
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Search")]
pub(super) struct StrategyArgs {
    /// How to search; all give the same counts and optima
    #[arg(long, value_name = "S", default_value = "auto", value_parser = values::strategy())]
    pub strategy: Strategy,
}

#[derive(Args)]
#[command(next_help_heading = "Search")]
pub(super) struct SearchArgs {
    /// How many threads to use [default: all cores]
    #[arg(short = 'j', long, value_parser = values::positive::<usize>)]
    threads: Option<usize>,
    /// Vary the search for --find
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Memory for tables, such as 500M or 8G [default: half of what is allowed]
    #[arg(long, value_name = "SIZE", value_parser = values::size)]
    memory_limit: Option<usize>,
    /// Save no work through symmetries
    #[arg(long)]
    no_symmetry: bool,
}

impl SearchArgs {
    pub fn options(&self) -> Options {
        let options = Options::new()
            .threads(self.threads.unwrap_or(0))
            .seed(self.seed)
            .symmetry(!self.no_symmetry);
        match self.memory_limit {
            Some(bytes) => options.memory_limit(bytes),
            None => options,
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Long runs")]
pub(super) struct LongRunArgs {
    /// Stop after this long and print what is known: seconds, or 90s, 5m, 2h
    #[arg(long, value_name = "SECONDS", value_parser = values::duration)]
    pub time_limit: Option<Duration>,
    /// The same for each case; the later cases still run
    #[arg(long, value_name = "SECONDS", value_parser = values::duration)]
    pub time_limit_each: Option<Duration>,
    /// Save the run in this file as it goes, and resume from it
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub checkpoint: Option<PathBuf>,
    /// How often to save; tests shorten it
    #[arg(long, hide = true, default_value = "2", value_parser = values::duration)]
    pub checkpoint_every: Duration,
    /// Do share I of N, and print a result for `qsolve merge`
    #[arg(long, value_name = "I/N", value_parser = values::shard)]
    pub shard: Option<Shard>,
}
