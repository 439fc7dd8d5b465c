//! The rounds of a `for`.

use super::eval::Evaluator;
use super::limits::{MAX_ROUNDS, MAX_SUM_TERMS};
use crate::syntax::ast::Loop;
use crate::text::{ErrorKind, Result};

/// How many rounds pass the `if`. This refuses a `for` that is too long before any round is run.
pub(super) fn count<'a>(repeat: &'a Loop, evaluator: Evaluator<'a>) -> Result<usize> {
    let mut rounds = 0;
    for_each(Some(repeat), evaluator, &mut |_| {
        rounds += 1;
        Ok(())
    })?;
    Ok(rounds)
}

/// Runs each round with an evaluator that knows its names. Without a `for` there is one round.
pub(super) fn for_each<'a>(
    repeat: Option<&'a Loop>,
    evaluator: Evaluator<'a>,
    visit: &mut dyn FnMut(Evaluator<'a>) -> Result<()>,
) -> Result<()> {
    match repeat {
        Some(repeat) => Rounds { repeat, visit, values_left: MAX_ROUNDS, most_repeats: u64::MAX }
            .run(0, evaluator),
        None => visit(evaluator),
    }
}

/// The same for the `for` of a `sum(…)`, which may itself be worked out many times.
pub(super) fn for_each_term<'a>(
    repeat: &'a Loop,
    evaluator: Evaluator<'a>,
    visit: &mut dyn FnMut(Evaluator<'a>) -> Result<()>,
) -> Result<()> {
    Rounds { repeat, visit, values_left: MAX_ROUNDS, most_repeats: MAX_SUM_TERMS }.run(0, evaluator)
}

/// `i = 1, j = 2`, for the first `depth` names.
pub(super) fn round(repeat: &Loop, depth: usize, evaluator: &Evaluator) -> String {
    let names = repeat.ranges.iter().take(depth).zip(&evaluator.locals[repeat.outer_names..]);
    let values: Vec<_> = names.map(|(it, value)| format!("{} = {value}", it.name.text)).collect();
    values.join(", ")
}

struct Rounds<'a, 'v> {
    repeat: &'a Loop,
    visit: &'v mut dyn FnMut(Evaluator<'a>) -> Result<()>,
    /// How many more values the names may take, all together.
    values_left: u64,
    /// The limit on [`Evaluator::repeats`].
    most_repeats: u64,
}

impl<'a> Rounds<'a, '_> {
    /// The rounds in which the first `depth` names keep their values.
    fn run(&mut self, depth: usize, mut evaluator: Evaluator<'a>) -> Result<()> {
        let (repeat, outer) = (self.repeat, evaluator);
        let in_round = |error: crate::text::Error| match depth {
            0 => error,
            _ => error.with_note(format!("this is with {}", round(repeat, depth, &outer))),
        };
        let Some(range) = repeat.ranges.get(depth) else {
            evaluator.pace.advance(1)?;
            let passes = repeat.condition.as_ref().map_or(Ok(1), |it| evaluator.integer(it));
            let visit = |passes| if passes != 0 { (self.visit)(evaluator) } else { Ok(()) };
            return passes.and_then(visit).map_err(in_round);
        };
        let [first, last] = range.ends.each_ref().map(|it| evaluator.integer(it).map_err(in_round));
        let (first, last) = (first?, last?);
        let length = if first > last { 0 } else { first.abs_diff(last).saturating_add(1) };
        self.values_left = self.values_left.checked_sub(length).ok_or_else(|| {
            let message = format!("this `for` goes past the limit of {MAX_ROUNDS} rounds");
            let error = evaluator.source.error(ErrorKind::TooLarge, repeat.span, message);
            error.with_hint("`where` and `per` speak of many cells in one statement")
        })?;
        evaluator.repeats = evaluator.repeats.saturating_mul(length);
        if evaluator.repeats > self.most_repeats {
            let message = format!(
                "with the loops around it, this `sum` goes past the limit of {MAX_SUM_TERMS} terms"
            );
            return Err(evaluator.source.error(ErrorKind::TooLarge, repeat.span, message));
        }
        (first..=last).try_for_each(|value| {
            evaluator.locals[repeat.outer_names + depth] = value;
            self.run(depth + 1, evaluator)
        })
    }
}
