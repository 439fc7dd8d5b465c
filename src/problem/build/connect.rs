//! The `connect` statement.

use super::Builder;
use crate::problem::eval::Subject;
use crate::problem::model::{Connection, Joining, KindId, Move};
use crate::problem::names::plural;
use crate::syntax::ast::{Connect, Route, Statement};
use crate::text::{Result, Span};

/// The moves without `by`, as down and right.
const WAZIR: [[i64; 2]; 4] = [[-1, 0], [0, -1], [0, 1], [1, 0]];

impl<'a> Builder<'a> {
    pub(super) fn add_connection(
        &mut self,
        connect: &'a Connect,
        statement: &Statement,
    ) -> Result<()> {
        let rule = statement.span;
        let kinds = connect.group.as_ref().map(|group| self.kinds_of(group, rule)).transpose()?;
        let moves = match &connect.moves {
            Some(written) => {
                let parts = &self.outline.neighbourhoods[&written.span];
                self.moves.plain("connect", written.span, parts, self.evaluator)?.moves
            }
            None => WAZIR.map(|[down, right]| Move { down, right, range: 1 }).into(),
        };
        self.spend(moves.len(), rule)?;
        let form = match &connect.route {
            None => Joining::Region,
            Some(Route::Loop) => Joining::Loop,
            Some(Route::Path { ending: None }) => Joining::Path(Vec::new()),
            Some(Route::Path { ending: Some(cells) }) => {
                Joining::Path(self.select(cells, Subject::default())?)
            }
        };
        if form != Joining::Region {
            kinds.iter().flatten().try_for_each(|&kind| self.check_linkable(kind, rule))?;
        }
        let (text, kinds) = (self.text(statement)?, kinds.map(|kinds| self.kind_set(kinds)));
        self.problem.connections.push(Connection { text, kinds, moves, form });
        Ok(())
    }

    fn check_linkable(&self, kind: KindId, rule: Span) -> Result<()> {
        let kinds = plural(&self.problem.kind_name(kind));
        if self.has_shapes(&[kind]) {
            let message = format!("{kinds} have a shape, so they cannot make a loop or a path");
            let hint = "without `as a …`, `connect` joins pieces of any shape into one region";
            return Err(self.outline.error(rule, message).with_hint(hint));
        }
        match self.problem.route_of(kind).map(|index| &self.problem.connections[index]) {
            Some(earlier) => {
                let error = self.outline.error(rule, format!("{kinds} are linked twice"));
                Err(error
                    .with_note(format!("`{}` already links them", earlier.text))
                    .with_hint("give each loop or path a colour of its own"))
            }
            None => Ok(()),
        }
    }
}
