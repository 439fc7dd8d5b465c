//! A case in the formats of other programs.

mod cnf;
mod dot;
mod knuth;
mod lp;

use itertools::Itertools;

pub(crate) use dot::attack_graph;

use crate::compile::Compiled;
use crate::matrix::dlx::DlxFile;
use crate::matrix::{ItemId, Matrix, OptionId};
use crate::problem::{Placement, Problem, Sense};
use crate::text::{Result, Warning, escape_controls};

/// A format that another program reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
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

/// Writes a matrix for `target`. `left_out` has a sentence for each part of the question that
/// the matrix does not hold.
pub(crate) fn matrix(
    target: Target,
    matrix: &Matrix,
    sense: Option<Sense>,
    names: &Names,
    left_out: Vec<String>,
) -> Result<Export> {
    let (written, mark) = match target {
        Target::Dlx => (knuth::write(matrix, sense, names), "|"),
        Target::Cnf => (cnf::write(matrix, sense, names), "c"),
        Target::Lp => (lp::write(matrix, sense, names), "\\"),
        Target::Dot => unreachable!("an attack graph is not made from the matrix"),
    };
    let Written { title, mut caveats, body } = written?;
    caveats.extend(left_out);
    let head: String = [&title].into_iter().chain(&caveats).map(|it| comment(mark, it)).collect();
    Ok(Export { text: head + &body, warnings: caveats.into_iter().map(Warning::new).collect() })
}

/// Cut well short of the longest line that the programs read.
fn comment(mark: &str, text: &str) -> String {
    let text = escape_controls(text);
    let end = (0..=text.len().min(200)).rfind(|&end| text.is_char_boundary(end));
    format!("{mark} {}\n", &text[..end.unwrap_or(0)])
}

/// What the items and options mean to the user.
pub(crate) enum Names<'a> {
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
