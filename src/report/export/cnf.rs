//! A matrix as clauses in the DIMACS format.

use super::{Names, Written, comment};
use crate::matrix::{Matrix, cnf};
use crate::problem::Sense;
use crate::text::{Error, ErrorKind, Result};

/// About a gigabyte of text.
const MOST_LITERALS: usize = 100_000_000;

pub(super) fn write(matrix: &Matrix, sense: Option<Sense>, names: &Names) -> Result<Written> {
    let formula = cnf::encode(matrix, |formula| {
        if formula.clauses.values().len() > MOST_LITERALS {
            let message = format!("the clauses pass the limit of {MOST_LITERALS} literals");
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        Ok(())
    })?;
    let mut body = String::new();
    for option in matrix.option_ids() {
        let meaning = names.option(option).map(|name| format!("{}: {name}", cnf::literal(option)));
        body.extend(meaning.map(|meaning| comment("c", &meaning)));
    }
    body += &format!("p cnf {} {}\n", formula.variables, formula.clauses.len());
    for clause in formula.clauses.iter() {
        body.extend(clause.iter().map(|literal| format!("{literal} ")));
        body += "0\n";
    }
    let objective = "clauses cannot hold the objective, so a model may be any solution";
    Ok(Written {
        title: "Clauses with one model for each solution".to_owned(),
        caveats: sense.map(|_| objective.to_owned()).into_iter().collect(),
        body,
    })
}
