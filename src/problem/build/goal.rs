//! The goal, the weights that it totals, and `print`.

use super::Builder;
use crate::problem::eval::Subject;
use crate::problem::model::{Field, Goal, KindId, Placement, Print, Sense};
use crate::problem::outline::print_field;
use crate::syntax::ast::{self, Chunk, Count, Expr};
use crate::text::Result;

impl<'a> Builder<'a> {
    pub(super) fn add_goal(&mut self) -> Result<()> {
        let objective = self.outline.objective();
        if let Some(objective) = objective {
            self.add_weights(&objective.sum)?;
            let sense = if objective.maximizes { Sense::Maximize } else { Sense::Minimize };
            self.problem.objective = Some(sense);
        }
        let evaluator = self.evaluator;
        let most = |count| evaluator.at_least(1, count, "number of solutions to find");
        self.problem.goal = match self.outline.goal() {
            None if objective.is_some() => Goal::Optimum,
            None => Goal::Count,
            Some(ast::Goal::Count(count)) => self.add_count(count)?,
            Some(ast::Goal::All) => Goal::All,
            Some(ast::Goal::Find(count)) => Goal::Find(count.as_ref().map_or(Ok(1), most)?),
            Some(ast::Goal::First(count)) => Goal::First(most(count)?),
        };
        self.problem.print = self.outline.print().map(|print| Print {
            text: self.fields(&print.text),
            otherwise: print.otherwise.as_ref().map(|text| self.fields(text)),
        });
        Ok(())
    }

    fn add_count(&mut self, count: &'a Count) -> Result<Goal> {
        self.problem.under = self.equivalence(&count.under)?;
        if let Some(sum) = &count.by {
            self.add_weights(sum)?;
            self.problem.by = true;
        }
        let modulus = count.modulus.as_ref().map(|it| self.evaluator.at_least(1, it, "modulus"));
        self.problem.modulus = modulus.transpose()?;
        Ok(if count.distinct { Goal::Distinct } else { Goal::Count })
    }

    fn add_weights(&mut self, sum: &'a Expr) -> Result<()> {
        for kind in 0..self.problem.kinds.len() {
            let is_shaped = self.problem.kinds[kind].shaped.is_some();
            let mut weights = vec![0; if is_shaped { 0 } else { self.cell_count() }];
            for placement in self.problem.placements_of(kind as KindId) {
                match self.value_of(placement, sum)? {
                    weight if is_shaped => weights.push(weight),
                    weight => weights[placement.cell as usize] = weight,
                }
            }
            self.problem.kinds[kind].weights = weights;
        }
        Ok(())
    }

    /// What a placement adds to an objective or a `sum`.
    pub(super) fn value_of(&self, placement: Placement, expr: &'a Expr) -> Result<i64> {
        let summed = &self.problem.footprints[placement.footprint as usize];
        let (cell, kind) = (placement.cell as usize, self.identities[placement.kind as usize]);
        let subject =
            Subject { cell, kind, size: summed.len() as u32, summed, ..Subject::default() };
        self.evaluator.integer_on(subject, expr)
    }

    fn fields(&self, text: &[Chunk]) -> Vec<Field> {
        let field = |chunk: &Chunk| match chunk {
            Chunk::Text(text) => Field::Text(text.clone()),
            Chunk::Field(name) if self.outline.meanings[name.index].is_some() => {
                let number = self.values.numbers[self.outline.slot(name)];
                Field::Text(number.expect("a case has all its numbers").to_string())
            }
            Chunk::Field(name) => print_field(&name.text).unwrap_or_else(|| {
                Field::Text(self.size[usize::from(name.text == "cols")].to_string())
            }),
        };
        text.iter().map(field).collect()
    }
}
