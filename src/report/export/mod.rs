//! A case in the formats of other programs.

mod cnf;
mod dot;
mod knuth;
mod lp;

use itertools::Itertools;

use crate::api::{Case, Goal, Options, Run, Sense, Subject};
use crate::compile::Compiled;
use crate::matrix::dlx::DlxFile;
use crate::matrix::{ItemId, Matrix, OptionId};
use crate::problem::{Placement, Problem};
use crate::text::{Result, Warning, escape_controls};

/// A format that another program reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
#[non_exhaustive]
pub enum Target {
    /// The exact-cover matrix, for Knuth's programs
    Dlx,
    /// The attack graph, for Graphviz
    Dot,
    /// Clauses in the DIMACS format, for SAT solvers
    Cnf,
    /// An integer program in CPLEX's LP format, for HiGHS and others
    Lp,
}

/// A case as another program reads it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Export {
    /// The file.
    pub text: String,
    /// How that program's answer may differ from the problem's. The file's comments say so too.
    pub warnings: Vec<Warning>,
}

/// A file before its caveats are put in as comments.
struct Written {
    /// The first comment.
    title: String,
    caveats: Vec<String>,
    body: String,
}

impl Case {
    /// Writes the problem for another program, with the same solutions one for one.
    ///
    /// ```
    /// use qsolve::{Model, Options, Target};
    ///
    /// let export = Model::parse("board 6\nplace 6 queens")?.case()?.export(Target::Dlx)?;
    /// let answer = Model::parse_dlx(&export.text)?.case()?.count(&Options::new())?;
    /// assert_eq!(answer.count(), Some(4u32.into()));
    /// # Ok::<(), qsolve::Error>(())
    /// ```
    pub fn export(&self, target: Target) -> Result<Export> {
        type Writer = fn(&Matrix, Option<Sense>, &Names) -> Result<Written>;
        let (write, mark): (Writer, _) = match target {
            Target::Dot => return Ok(Export { text: dot::write(self)?, warnings: Vec::new() }),
            Target::Dlx => (knuth::write, "|"),
            Target::Cnf => (cnf::write, "c"),
            Target::Lp => (lp::write, "\\"),
        };
        let case = self.clone().counted_plainly();
        let run = Run::prepare(&case, Goal::Count, Options::new().symmetry(false).settings())?;
        let names = match (&*case.subject, run.compiled()) {
            (Subject::Board(board), Some(compiled)) => Names::Board(&board.problem, compiled),
            (Subject::Dlx(file), _) => Names::Dlx(file),
            _ => Names::Numbers,
        };
        let Written { title, mut caveats, body } = write(run.matrix(), case.sense(), &names)?;
        let left_out = [
            (self.goal() == Goal::Distinct, "has every solution, not only the distinct ones"),
            (self.counting(Goal::Count).by, "does not have the totals of `count by`"),
        ];
        caveats.extend(left_out.iter().filter(|it| it.0).map(|it| format!("the file {}", it.1)));
        let head: String =
            [&title].into_iter().chain(&caveats).map(|it| comment(mark, it)).collect();
        Ok(Export { text: head + &body, warnings: caveats.into_iter().map(Warning::new).collect() })
    }
}

/// Cut well short of the longest line that the programs read.
fn comment(mark: &str, text: &str) -> String {
    let text = escape_controls(text);
    let end = (0..=text.len().min(200)).rfind(|&end| text.is_char_boundary(end));
    format!("{mark} {}\n", &text[..end.unwrap_or(0)])
}

/// What the items and options mean to the user.
enum Names<'a> {
    Board(&'a Problem, &'a Compiled),
    Dlx(&'a DlxFile),
    Numbers,
}

impl Names<'_> {
    fn item(&self, item: ItemId) -> Option<String> {
        match self {
            Self::Board(problem, compiled) => {
                Some(compiled.origins[item as usize].describe(problem))
            }
            Self::Dlx(file) => Some(file.item_names[item as usize].clone()),
            Self::Numbers => None,
        }
    }

    /// Nothing for an auxiliary option.
    fn option(&self, option: OptionId) -> Option<String> {
        match self {
            Self::Board(problem, compiled) => {
                let mut names = compiled.placed(option).map(|it| placement_name(problem, it));
                Some(names.join(", ")).filter(|names| !names.is_empty())
            }
            Self::Dlx(file) => Some(file.option_line(option).to_owned()),
            Self::Numbers => None,
        }
    }
}

fn placement_name(problem: &Problem, placement: Placement) -> String {
    format!("{} on {}", problem.kind_name(placement.kind), problem.cells_name(placement))
}
