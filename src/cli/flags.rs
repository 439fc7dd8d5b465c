//! The groups of flags that several subcommands share.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueEnum, ValueHint};
use qsolve::{
    Case, Define, Encoding, Error, ErrorKind, Format, Goal, Look, Options, Presentation, Result,
    Strategy,
};

use super::values;

#[derive(Args)]
pub(super) struct ProblemArgs {
    /// The problem: a .q file, a .dlx file in Knuth's format, or - for standard input
    #[arg(required = true, value_hint = ValueHint::FilePath)]
    pub file: Option<PathBuf>,
    /// The data that the problem's `input` reads, or - for standard input
    #[arg(value_hint = ValueHint::FilePath)]
    pub data: Option<PathBuf>,
    /// Replace the value of a `let`, or run through values: n=1..12, n=5,7,11, k=0..n, n=1..
    #[arg(short = 'D', long = "define", value_name = "NAME=VALUE")]
    pub defines: Vec<Define>,
    /// The problem's language [default: dlx for a pipe or a .dlx file, otherwise q]
    #[arg(long, value_enum, value_name = "LANGUAGE")]
    pub from: Option<Language>,
    #[command(flatten)]
    pub encoding: EncodingArgs,
}

#[derive(Args)]
pub(super) struct EncodingArgs {
    /// The encoding of files that have no byte order mark, such as windows-1252 or gbk [default: utf-8]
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

const OTHER_GOALS: [&str; 5] = ["count", "distinct", "find", "all", "unique"];

#[derive(Args, Clone)]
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
    /// Draw one solution at random, or K; every solution is as likely as any other
    #[arg(long, value_name = "K", num_args = 0..=1, require_equals = true, default_missing_value = "1", conflicts_with_all = OTHER_GOALS, value_parser = values::positive::<u64>)]
    sample: Option<u64>,
    /// Count the solutions that have a piece on each cell, or a piece of GROUP
    #[arg(long, value_name = "GROUP", num_args = 0..=1, require_equals = true, conflicts_with_all = OTHER_GOALS, conflicts_with = "sample")]
    heatmap: Option<Option<String>>,
    /// Show what all the solutions share, with ? where they differ
    #[arg(long, conflicts_with_all = OTHER_GOALS, conflicts_with_all = ["sample", "heatmap"])]
    forced: bool,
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
            self.sample.map(Goal::Sample),
            self.heatmap.as_ref().map(|_| Goal::Heatmap),
            self.forced.then_some(Goal::Forced),
        ];
        flags.into_iter().flatten().next()
    }

    /// The case with the group of `--heatmap` and the modulus of `--mod`.
    pub fn adapt(&self, mut case: Case) -> Result<Case> {
        if let Some(Some(group)) = &self.heatmap {
            case = case.focus(group)?;
        }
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
    pub fn presentation(&self, look: Look) -> Presentation {
        Presentation::new(self.format).look(look).quiet(self.quiet)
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
    /// Decide the draws of --sample, and vary --find [default: a fresh one for --sample, otherwise 0]
    #[arg(long)]
    pub seed: Option<u64>,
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
            .seed(self.seed.unwrap_or(0))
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
    pub shard: Option<(u32, u32)>,
}
