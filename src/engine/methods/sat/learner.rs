//! A solver for one subproblem, in the terms of the matrix: options, roots and costs.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::formula::{Literal, Sum, Weight};
use super::solver::{Solver, Verdict};
use super::translate::translate;
use crate::engine::method::sink::{MILLISECOND, Sink, Work};
use crate::engine::model::partial::Partial;
use crate::engine::model::root::{Decision, Root};
use crate::engine::model::subproblem::Subproblem;
use crate::matrix::{Cost, Matrix, OptionId};
use crate::stop::{Pace, Stop, Stopped};

/// The solver comes back after this much work, so that the stop and the memory are looked at.
const LONGEST_STRETCH: Work = MILLISECOND;
pub(super) const WORK_PER_LITERAL: Work = 60;
/// A checkpoint keeps the best learnt clauses, up to so many literals in all.
const MOST_SAVED_LITERALS: usize = 400_000;

pub(super) struct Learner {
    pub solver: Solver,
    objective: Objective,
    /// Names the formula, for which alone its learnt clauses hold.
    digest: u64,
    root: Vec<Decision>,
    /// The solutions of that root, each of which is barred by a clause.
    pub found: Vec<Vec<OptionId>>,
}

/// A solution costs `least` more than the solver's sum with this number.
struct Objective {
    sum: u32,
    least: Cost,
    /// The bound on that sum.
    most: Weight,
}

/// What a checkpoint keeps. The learnt clauses follow from the bound on the cost and from the bars
/// on the solutions, so they serve only a run that has those too.
#[derive(Serialize, Deserialize)]
pub(super) struct Saved {
    digest: u64,
    most: Weight,
    root: Vec<Decision>,
    found: Vec<Vec<OptionId>>,
    learnt: Vec<Vec<Literal>>,
}

impl Learner {
    /// `costs` has one for each option, or none if costs do not matter.
    pub fn new(
        subproblem: &Subproblem,
        costs: &[Weight],
        seed: u64,
        stop: &Stop,
    ) -> Result<Self, Stopped> {
        let (mut formula, cost) =
            translate(&subproblem.matrix, subproblem.occurrences(), costs, &Pace::new(stop))?;
        let most = cost.terms.iter().map(|&(_, weight)| weight).sum();
        let objective =
            Objective { sum: formula.sums.len() as u32, least: cost.least.into(), most };
        formula.sums.push(Sum::new(cost.terms, most));
        let (digest, work) = (formula.digest(), WORK_PER_LITERAL * formula.size() as Work);
        stop.check()?;
        let mut solver = Solver::new(formula, seed);
        solver.work += work;
        Ok(Self { solver, objective, digest, root: Vec::new(), found: Vec::new() })
    }

    /// From now on it looks only in this root.
    pub fn enter(&mut self, root: &Root) {
        if !root.decisions().eq(self.root.iter().copied()) {
            self.root = root.decisions().collect();
            self.found.clear();
            let literal = |it: Decision| Literal::new(it.option(), matches!(it, Decision::Take(_)));
            self.solver.assume(root.decisions().map(literal).collect());
        }
    }

    /// From now on it skips solutions that cost more than this.
    pub fn lower_cutoff(&mut self, cutoff: Cost) {
        let Objective { sum, least, most } = &mut self.objective;
        if cutoff - *least < Cost::from(*most) {
            *most = (cutoff - *least).max(-1) as Weight;
            self.solver.tighten(*sum, *most);
        }
    }

    /// Searches for a short stretch, within the sink's budget.
    pub fn search(&mut self, sink: &mut Sink) -> Verdict {
        let (work, decisions) = (self.solver.work, self.solver.decisions);
        let verdict = self.solver.solve(sink.budget.saturating_sub(sink.work).min(LONGEST_STRETCH));
        sink.work += self.solver.work - work;
        sink.steps += self.solver.decisions - decisions;
        verdict
    }

    /// The solution that `search` has just found.
    pub fn solution(&self, matrix: &Matrix) -> Vec<OptionId> {
        let is_taken = |&option: &OptionId| self.solver.is_true(Literal::positive(option));
        let options = matrix.option_ids().filter(is_taken).collect_vec();
        assert!(matrix.is_solution(&options), "the formula says what the matrix does");
        options
    }

    /// Bars a solution from coming again. Any other lacks one of its options, or has one more.
    pub fn keep(&mut self, options: Vec<OptionId>, matrix: &Matrix) {
        let mut partial = Partial::new(matrix);
        options.iter().for_each(|&option| partial.add(option));
        let differs = |option: OptionId| match options.binary_search(&option) {
            Ok(_) => Some(!Literal::positive(option)),
            Err(_) => partial.fits(option).then(|| Literal::positive(option)),
        };
        self.solver.add_clause(&matrix.option_ids().filter_map(differs).collect_vec());
        self.found.push(options);
    }

    pub fn bytes(&self) -> usize {
        self.solver.bytes() + self.found.iter().map(|it| size_of_val(&**it)).sum::<usize>()
    }

    pub fn save(&self) -> Saved {
        let mut literals = 0;
        let fits = |clause: &&[Literal]| {
            literals += clause.len();
            literals <= MOST_SAVED_LITERALS
        };
        Saved {
            digest: self.digest,
            most: self.objective.most,
            root: self.root.clone(),
            found: self.found.clone(),
            learnt: self.solver.best_learnt().take_while(fits).map(<[_]>::to_vec).collect(),
        }
    }

    /// Takes up what was saved, if that holds here.
    pub fn restore(&mut self, saved: Saved, matrix: &Matrix) {
        let is_solution = |options: &Vec<OptionId>| {
            options.iter().all(|option| matrix.option_ids().contains(option))
                && matrix.is_solution(options)
        };
        let is_clause = |clause: &Vec<Literal>| {
            let variables = || clause.iter().map(|literal| literal.variable());
            variables().all(|it| it < self.solver.variables()) && variables().all_unique()
        };
        if (saved.digest, &saved.root) == (self.digest, &self.root)
            && saved.most >= self.objective.most
            && saved.found.iter().all(is_solution)
            && saved.learnt.iter().all(is_clause)
        {
            saved.learnt.iter().for_each(|clause| self.solver.add_clause(clause));
            saved.found.into_iter().for_each(|options| self.keep(options, matrix));
        }
    }
}
