//! A matrix as an integer program in CPLEX's LP format.
//!
//! An option is a binary variable `x`, and an item is a row. Each tint of an item has a variable
//! `t` that is 1 just when an option with that tint is chosen.

use std::collections::BTreeMap;

use super::{Names, Written, comment};
use crate::matrix::{Bounds, Cost, Matrix, Occurrence, OptionId, total_weight};
use crate::problem::Sense;
use crate::text::Result;

/// Solvers hold numbers in doubles, which are exact up to here.
const LARGEST_EXACT: Cost = 1 << 53;
/// Some readers take at most 255 characters a line.
const TERMS_A_LINE: usize = 8;
/// Always 0. It stands in a sum that has no other term, which the format does not allow.
const ZERO: &str = "zero";

#[derive(Default)]
struct Program {
    rows: String,
    row_count: usize,
    binaries: Vec<String>,
}

/// Each variable with its coefficient.
type Sum = Vec<(Cost, String)>;

fn variable(option: OptionId) -> String {
    format!("x{}", option + 1)
}

/// The options with their coefficients, with one term for each.
fn sum(terms: impl Iterator<Item = (OptionId, Cost)>) -> Sum {
    let mut totals = BTreeMap::<_, Cost>::new();
    terms.for_each(|(option, times)| *totals.entry(option).or_default() += times);
    totals.into_iter().map(|(option, total)| (total, variable(option))).collect()
}

fn written(sum: &[(Cost, String)]) -> String {
    let term = |(times, name): &(Cost, String)| match times {
        1 => format!(" + {name}"),
        ..=-1 => format!(" - {} {name}", times.unsigned_abs()),
        _ => format!(" + {times} {name}"),
    };
    let lines = sum.chunks(TERMS_A_LINE).map(|line| line.iter().map(term).collect::<String>());
    lines.reduce(|text, line| text + "\n  " + &line).unwrap_or(format!(" {ZERO}"))
}

impl Program {
    fn row(&mut self, sum: &[(Cost, String)], relation: &str, bound: u32) {
        self.row_count += 1;
        self.rows += &format!(" c{}:{} {relation} {bound}\n", self.row_count, written(sum));
    }

    fn item(&mut self, holders: &[Occurrence], Bounds { lo, hi }: Bounds) {
        let mut tinted = BTreeMap::<_, Vec<_>>::new();
        for it in holders.iter().filter(|it| it.tint() != 0) {
            tinted.entry(it.tint()).or_default().push(it.option);
        }
        let untinted = holders.iter().filter(|it| it.tint() == 0);
        let mut held = sum(untinted.map(|it| (it.option, it.weight().into())));
        for options in tinted.values() {
            let tint = format!("t{}", self.binaries.len() + 1);
            for &option in options {
                self.row(&[(1, tint.clone()), (-1, variable(option))], ">=", 0);
            }
            let mut any = sum(options.iter().map(|&option| (option, 1)));
            any.push((-1, tint.clone()));
            self.row(&any, ">=", 0);
            held.push((1, tint.clone()));
            self.binaries.push(tint);
        }
        if lo == hi {
            return self.row(&held, "=", lo);
        }
        if lo > 0 {
            self.row(&held, ">=", lo);
        }
        if hi < total_weight(holders) {
            self.row(&held, "<=", hi);
        }
    }
}

pub(super) fn write(matrix: &Matrix, sense: Option<Sense>, names: &Names) -> Result<Written> {
    let mut program = Program::default();
    let holders = matrix.occurrences();
    program.row(&[], "=", 0);
    for item in matrix.item_ids() {
        program.rows.extend(names.item(item).map(|name| comment("\\", &name)));
        program.item(&holders[item], matrix.bounds(item));
    }
    for &(left, right) in &matrix.balances {
        let side = |item: u32, sign: Cost| {
            holders[item].iter().map(move |it| (it.option, sign * Cost::from(it.weight())))
        };
        program.row(&sum(side(left, 1).chain(side(right, -1))), "=", 0);
    }

    let gap = "set the solver's relative gap to 0, or it may stop short of the optimum \
               (in HiGHS, `mip_rel_gap = 0`)";
    let gap = sense.map(|_| gap);
    let sense = sense.unwrap_or(Sense::Minimize);
    // Naming every option here makes the solver number them in order.
    let values = sum(matrix.option_ids().map(|option| (option, sense.orient(matrix.cost(option)))));
    let is_exact = values.iter().map(|(value, _)| value.abs()).sum::<Cost>() <= LARGEST_EXACT;
    let mut body = String::new();
    for option in matrix.option_ids() {
        let meaning = names.option(option).map(|name| format!("{}: {name}", variable(option)));
        body.extend(meaning.map(|meaning| comment("\\", &meaning)));
    }
    let heading = if sense == Sense::Maximize { "Maximize" } else { "Minimize" };
    body +=
        &format!("{heading}\n value:{}\nSubject To\n{}Binaries\n", written(&values), program.rows);
    let binaries = matrix.option_ids().map(variable).chain(program.binaries);
    body.extend(binaries.chain([ZERO.to_owned()]).map(|name| format!(" {name}\n")));
    let rounding = "the values are so large that a solver's floating point may round them";
    Ok(Written {
        title: "An integer program in CPLEX's LP format".to_owned(),
        caveats: gap.into_iter().chain((!is_exact).then_some(rounding)).map(String::from).collect(),
        body: body + "End\n",
    })
}
