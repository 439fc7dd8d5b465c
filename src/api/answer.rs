//! What comes back from a run.

use std::fmt;

use num_bigint::BigUint;

use super::solution::Solution;
use crate::answer::{Certainty, Goal, Tally, Values};
use crate::engine::Outline;
use crate::report::words;

/// The result of a run. One that was stopped gives bounds, and no count or optimum.
#[derive(Clone, Debug)]
pub struct Answer {
    pub(crate) tally: Tally,
    pub(crate) plan: Outline,
    pub(crate) impossible: Option<String>,
}

impl Answer {
    /// False if the run was stopped by a time limit, a [`Stop`](crate::Stop) or its visitor.
    pub fn is_complete(&self) -> bool {
        self.tally.complete
    }

    /// How many solutions were counted or visited; a count is reduced by its modulus. `None` if
    /// the run was stopped, and for [`Goal::Optimum`] and [`Goal::Forced`], which count nothing.
    pub fn count(&self) -> Option<BigUint> {
        (self.tally.complete && !matches!(self.tally.goal, Goal::Optimum | Goal::Forced))
            .then(|| self.tally.count())
    }

    /// For a finished `count by`: each total that a solution has, rising, with its count.
    ///
    /// ```
    /// let case = qsolve::Model::parse("board 3\nplace any kings\ncount by kings")?.case()?;
    /// let by = case.count(&qsolve::Options::new())?.counts_by_total().unwrap();
    /// assert_eq!(by[2], (2, 16u32.into()));
    /// # Ok::<(), qsolve::Error>(())
    /// ```
    pub fn counts_by_total(&self) -> Option<Vec<(i128, BigUint)>> {
        self.tally.counts_by_total().filter(|_| self.tally.complete)
    }

    /// For a finished [`Goal::Unique`]: whether there is exactly one solution.
    pub fn is_unique(&self) -> Option<bool> {
        self.count().filter(|_| self.tally.goal == Goal::Unique).map(|count| count == 1u8.into())
    }

    /// For a finished [`Goal::Heatmap`]: for each cell, a row at a time, the number of solutions
    /// that have a piece there. Each option of an exact-cover problem is a row of one number.
    ///
    /// ```
    /// let case = qsolve::Model::parse("board 8\nplace 8 queens")?.case()?;
    /// let answer = case.solve(qsolve::Goal::Heatmap, &qsolve::Options::new())?;
    /// assert_eq!(answer.heatmap().unwrap()[0][0], 4u32.into());
    /// # Ok::<(), qsolve::Error>(())
    /// ```
    pub fn heatmap(&self) -> Option<Vec<Vec<BigUint>>> {
        let overview = self.tally.overview.as_ref()?;
        let Values::Heat(heats, _) = &overview.values else { return None };
        Some(overview.rows(heats).map(<[_]>::to_vec).collect())
    }

    /// For a finished [`Goal::Forced`] that has a solution: what is certain of each cell, in the
    /// same rows as a [`heatmap`](Self::heatmap).
    pub fn forced(&self) -> Option<Vec<Vec<Certainty>>> {
        let overview = self.tally.overview.as_ref()?;
        let Values::Forced(cells) = &overview.values else { return None };
        Some(overview.rows(cells).map(|row| row.iter().map(|&it| it.into()).collect()).collect())
    }

    /// How much of its work the run did, from 0 to 1. For a stopped one, this is an estimate.
    pub fn share(&self) -> f64 {
        if self.tally.complete { 1.0 } else { self.tally.share }
    }

    /// A number of solutions that there certainly are, even if the run was stopped.
    pub fn at_least(&self) -> BigUint {
        self.tally.count()
    }

    /// The best value of the objective, once it is proved.
    pub fn optimum(&self) -> Option<i128> {
        self.tally.value().filter(|_| self.tally.is_proved())
    }

    /// The best solution seen, where there is an objective. It is optimal if
    /// [`optimum`](Self::optimum) is known.
    pub fn best(&self) -> Option<Solution> {
        self.tally.best.clone().map(Solution)
    }

    /// A value that no solution betters, where one is proved.
    pub fn bound(&self) -> Option<i128> {
        self.optimum().or(self.tally.bound)
    }

    /// Search nodes and sweep states: a measure of work that does not depend on the machine.
    pub fn steps(&self) -> u64 {
        self.tally.steps
    }

    /// Why there is no solution, where that was plain without a search.
    pub fn why_impossible(&self) -> Option<&str> {
        self.impossible.as_deref()
    }

    /// Whether there is a solution. It is `None` if the run was stopped before it found one, and
    /// for a count of 0 modulo some number, which may hide solutions.
    pub fn has_solution(&self) -> Option<bool> {
        let is_sure = self.impossible.is_some() || self.tally.modulus.is_none();
        let has_solution = self.tally.has_solution();
        (has_solution || (self.tally.complete && is_sure)).then_some(has_solution)
    }

    /// A phrase for a person, such as `92 solutions` or `Optimum 16, proved`. For a stopped run
    /// it is what the answer displays as.
    pub fn summary(&self) -> String {
        if self.is_complete() { words::summary(&self.tally) } else { self.to_string() }
    }

    /// The methods that were used and why, as the indented lines that `--stats` prints.
    pub fn plan(&self) -> String {
        let mut plan = String::new();
        words::plan(&self.plan, 0, &mut plan);
        plan
    }

    /// Whether this and another answer to the same question can both be true. A stopped run
    /// agrees with a finished one if its bounds hold; two stopped runs are not compared.
    pub fn agrees_with(&self, other: &Self) -> bool {
        let (ours, theirs) = (&self.tally, &other.tally);
        let whole = |tally: &Tally| {
            (tally.count(), tally.counts_by_total(), tally.value(), tally.overview.clone())
        };
        match (ours.complete, theirs.complete) {
            (true, true) => whole(ours) == whole(theirs),
            (true, false) => bounds_hold(theirs, ours),
            (false, true) => bounds_hold(ours, theirs),
            (false, false) => true,
        }
    }
}

fn bounds_hold(stopped: &Tally, whole: &Tally) -> bool {
    let cost = |value: Option<i128>| Some(whole.sense?.orient(value?));
    let optimum = cost(whole.value());
    stopped.count() <= whole.count()
        && cost(stopped.value()).is_none_or(|best| optimum.is_some_and(|optimum| optimum <= best))
        && cost(stopped.bound).zip(optimum).is_none_or(|(bound, optimum)| bound <= optimum)
}

/// The answer on one line, such as `92` or `at least 40`. Only a whole answer is a bare number.
impl fmt::Display for Answer {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&words::answer(&self.tally))
    }
}

impl From<Tally> for Answer {
    fn from(tally: Tally) -> Self {
        Self { tally, plan: Outline::default(), impossible: None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::answer::{Choices, Found};
    use crate::problem::Sense;

    fn count(complete: bool, count: u32) -> Tally {
        Tally { complete, sum: BigUint::from(count).into(), ..Tally::unknown(Goal::Count, None) }
    }

    fn maximum(complete: bool, value: i128, bound: i128) -> Tally {
        let (value, choices) = (Some(value), Choices::Cover(Vec::new()));
        Tally {
            complete,
            best: Some(Found { value, choices, numbers: Vec::new() }),
            bound: Some(bound),
            ..Tally::unknown(Goal::Optimum, Some(Sense::Maximize))
        }
    }

    fn agree(one: Tally, other: Tally) -> bool {
        let (one, other) = (Answer::from(one), Answer::from(other));
        assert_eq!(one.agrees_with(&other), other.agrees_with(&one));
        one.agrees_with(&other)
    }

    #[test]
    fn counts_must_be_equal_and_bounds_below_them() {
        assert!(agree(count(true, 92), count(true, 92)));
        assert!(agree(count(true, 92), count(false, 40)));
        assert!(!agree(count(true, 92), count(true, 91)));
        assert!(!agree(count(true, 92), count(false, 93)));
    }

    #[test]
    fn an_optimum_must_lie_between_each_best_and_bound() {
        let whole = || maximum(true, 10, 10);
        assert!(agree(whole(), maximum(false, 8, 12)));
        assert!(!agree(whole(), maximum(true, 9, 9)));
        assert!(!agree(whole(), maximum(false, 11, 12)));
        assert!(!agree(whole(), maximum(false, 8, 9)));
    }
}
