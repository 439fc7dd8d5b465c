//! What a case's statements demand of a solution, and the problem that only some of that makes.

use std::sync::Arc;

use super::build;
use super::eval::Values;
use super::model::{Placement, Problem};
use super::outline::{Meaning, Outline};
use crate::stop::{Pace, Stop};
use crate::syntax::ast::{Amount, Cells, Form, Statement};
use crate::text::{Result, Span};

/// The statements of one case, with its values.
#[derive(Clone, Debug)]
pub(crate) struct Statements {
    pub(super) outline: Arc<Outline>,
    pub(super) values: Values,
}

/// Something that can be left out of a problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Demand {
    statement: usize,
    /// One of the pieces of a `fix`; or else the whole statement.
    pub piece: Option<Placement>,
    /// A `block` or `wall`. Unlike a rule it can also help a solution, by stopping a line or by
    /// sparing a cell from `cover`.
    pub is_terrain: bool,
}

enum Role {
    /// It says what the board, the pieces and their attacks are, and is never left out.
    Setting,
    Rule,
    Terrain,
    /// It has no bearing on whether there is a solution.
    Question,
}

fn role(form: &Form) -> Role {
    match form {
        Form::Place(place)
            if matches!((&place.amount, &place.cells), (Amount::Any, Cells::All)) =>
        {
            Role::Setting
        }
        Form::Place(_) | Form::Fix(..) | Form::Cover(_) | Form::Symmetric(_) => Role::Rule,
        Form::Require(_) | Form::Tally(_) | Form::Balance(..) => Role::Rule,
        Form::Forbid(..) | Form::Connect(_) => Role::Rule,
        Form::Block(_) | Form::Wall(_) => Role::Terrain,
        Form::Goal(_) | Form::Objective(_) | Form::Print(_) => Role::Question,
        Form::Let(..) | Form::Grid(..) | Form::Input(_) | Form::Data(_) => Role::Setting,
        Form::Board(..) | Form::NamedColours(_) | Form::NumberedColours(_) => Role::Setting,
        Form::Piece(_) | Form::Use(_) | Form::Ignore(_) | Form::Shield(_) => Role::Setting,
    }
}

/// What remains of a statement that is left out: a `place` still brings its kind into play.
fn remainder(statement: &Statement) -> Option<Statement> {
    let mut statement = matches!(statement.form, Form::Place(_)).then(|| statement.clone())?;
    if let Form::Place(place) = &mut statement.form {
        (place.amount, place.cells) = (Amount::Any, Cells::All);
    }
    Some(statement)
}

impl Statements {
    /// One for each statement that demands something, in order.
    pub fn demands(&self) -> Vec<Demand> {
        let demand = |(statement, form)| match role(form) {
            Role::Rule => Some(Demand { statement, piece: None, is_terrain: false }),
            Role::Terrain => Some(Demand { statement, piece: None, is_terrain: true }),
            Role::Setting | Role::Question => None,
        };
        self.outline.forms().enumerate().filter_map(demand).collect()
    }

    pub fn is_fix(&self, demand: Demand) -> bool {
        matches!(self.outline.statements[demand.statement].form, Form::Fix(..))
    }

    /// One for each piece of a `fix`.
    pub fn pieces(&self, whole: Demand, stop: &Stop) -> Result<Vec<Demand>> {
        let fixed = self.problem(&[whole], stop)?.fixed;
        Ok(fixed.into_iter().map(|piece| Demand { piece: Some(piece), ..whole }).collect())
    }

    /// The problem with only these demands, which are in order, and no objective.
    pub fn problem(&self, demands: &[Demand], stop: &Stop) -> Result<Problem> {
        debug_assert!(demands.is_sorted());
        let is_kept = |index: usize| {
            let first = demands.partition_point(|demand| demand.statement < index);
            demands.get(first).is_some_and(|it| it.statement == index && it.piece.is_none())
        };
        let kept = |(index, statement): (usize, &Statement)| match role(&statement.form) {
            Role::Question => None,
            Role::Rule | Role::Terrain if !is_kept(index) => remainder(statement),
            _ => Some(statement.clone()),
        };
        let statements = self.outline.statements.iter().enumerate().filter_map(kept).collect();
        let outline = Outline { statements, ..Outline::clone(&self.outline) };
        let mut problem = build::problem(&outline, self.values.clone(), &Pace::new(stop))?;
        problem.fixed.extend(demands.iter().filter_map(|demand| demand.piece));
        problem.fixed.sort_unstable();
        problem.fixed.dedup();
        Ok(problem)
    }

    /// The value of the `let` with this name, unless it depends on the cell or the piece.
    pub fn value_of(&self, wanted: &str) -> Option<i64> {
        self.outline.forms().find_map(|form| match form {
            Form::Let(name, _) if name.text == wanted => match self.outline.meaning(name) {
                Meaning::Number(slot) => self.values.numbers[slot],
                _ => None,
            },
            _ => None,
        })
    }

    /// Where a demand's statement is.
    pub fn span(&self, demand: Demand) -> Span {
        self.outline.statements[demand.statement].span
    }

    /// A demand's statement on one line.
    pub fn written(&self, demand: Demand) -> String {
        self.outline.written(self.span(demand))
    }

    /// The bytes of all the statements that [`Self::problem`] copies.
    pub fn length(&self) -> usize {
        let has_block = |form: &Form| matches!(form, Form::Grid(..) | Form::Data(_));
        let copied = self.outline.statements.iter().filter(|it| !has_block(&it.form));
        copied.map(|statement| statement.span.range().len()).sum()
    }
}
