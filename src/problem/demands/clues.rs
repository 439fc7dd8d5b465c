//! The clues of a puzzle: the bounds that one statement puts on each cage, line or numbered cell.

use itertools::Itertools;

use crate::problem::model::{Problem, Scope, Targets};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Clue {
    /// The statement as written, or one round of it.
    pub rule: String,
    /// Such as "cage A needs 12". Empty if the rule has no other clue.
    pub words: String,
}

/// Whether the problem's rules read as a list of clues, and not as one law for the whole board.
/// `selects_cells` says that their statement has an `at` or a `where`.
pub(super) fn are_clues(problem: &Problem, selects_cells: bool) -> bool {
    let counts = problem.requirements.iter().map(|rule| rule.shared_amount.is_none());
    let tallies = problem.tallies.iter().map(|tally| match &tally.targets {
        Targets::Cells(cells) | Targets::EmptyCells(cells) => {
            selects_cells || !cells.iter().map(|(_, amount)| amount).all_equal()
        }
        Targets::Pieces(_) => false,
    });
    let sums = problem.sums.iter().map(|sum| {
        let mut scopes = sum.totals.iter().map(|total| &total.scope);
        let is_around_cell =
            |it: &Scope| matches!(it, Scope::AroundCell(_) | Scope::AroundEmptyCell(_));
        sum.amount_varies || (selects_cells && scopes.any(is_around_cell))
    });
    let patterns = problem.patterns.rules.iter().map(|_| selects_cells);
    counts.chain(tallies).chain(sums).chain(patterns).any(|is_clue| is_clue)
}

/// Leaves out each clue that `keep` turns down. It hears a [`Clue`]'s two fields.
pub(super) fn retain(problem: &mut Problem, mut keep: impl FnMut(&str, String) -> bool) {
    let needs = |name: &str, amount: &dyn std::fmt::Display| match name {
        "" => String::new(),
        name => format!("{name} needs {amount}"),
    };
    let board = &problem.board;
    for rule in &mut problem.requirements {
        rule.groups.retain(|group| keep(&rule.text, needs(&group.key, &group.amount)));
    }
    for sum in &mut problem.sums {
        sum.totals.retain(|total| keep(&sum.text, needs(&total.name, &total.amount)));
    }
    for rule in &mut problem.patterns.rules {
        let mut keeps = |cell| keep(&rule.text, format!("at {}", board.coordinates(cell)));
        rule.windows.retain(|window| keeps(window.cell));
    }
    problem.tallies.retain_mut(|tally| match &mut tally.targets {
        Targets::Cells(cells) | Targets::EmptyCells(cells) => {
            cells.retain(|(cell, amount)| {
                keep(&tally.text, needs(&board.coordinates(*cell), amount))
            });
            !cells.is_empty()
        }
        Targets::Pieces(_) => keep(&tally.text, String::new()),
    });
}
