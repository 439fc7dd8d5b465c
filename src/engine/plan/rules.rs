//! Builds the plan for a task. Nothing here looks at more than the shape of the matrix: which of
//! several methods is best shows when they take turns in a portfolio.

use super::attempt::Attempt;
use super::deepening::Deepening;
use super::joined::Joined;
use super::portfolio::Portfolio;
use super::product::Product;
use super::saved::{Region, Saved};
use super::sum::Sum;
use super::table::{METHODS, Role, Row, SEARCH, SEARCHES};
use super::{AnyPlan, Finished};
use crate::engine::Strategy::{Auto, Brute, Sweep};
use crate::engine::method::sink::Want;
use crate::engine::method::{Feature, Task};
use crate::engine::model::lanes::tighten;
use crate::engine::model::presolve::presolve;
use crate::engine::model::root::Root;
use crate::engine::split::parts::Parts;
use crate::engine::{Counts, Strategy};
use crate::matrix::Matrix;

/// Whether a method of the strategy can solve the matrix, once its balances are summed over.
pub(crate) fn is_handled(matrix: &Matrix, strategy: Strategy) -> bool {
    let can_solve = |row: &&Row| matches!(row.role, Role::Pruning | Role::Direct);
    let rows = METHODS.iter().filter(can_solve).filter(|row| row.strategies.contains(&strategy));
    let handles =
        |row: &Row| Feature::are_declared(matrix, &[row.handles, &[Feature::Balances]].concat());
    rows.rev().any(handles)
}

/// For some regions of a matrix as it stands.
pub(crate) fn regions<'m>(task: &Task<'m>, regions: &[Region], saved: Saved) -> AnyPlan<'m> {
    let is_undivided = |it: &Region| it.variant.subcase.is_none() && it.is_whole();
    if has_subcases(task.matrix())
        && SEARCHES.contains(&task.settings().strategy)
        && regions.iter().all(is_undivided)
    {
        // Subcases are far simpler, but a sweep of the whole may share their work.
        let mut portfolio = Portfolio::new(task, saved);
        portfolio
            .enter("subcases", |saved| Box::new(Sum::new(task, &subcases(task, regions), saved)));
        portfolio.enter("sum", |saved| Box::new(Sum::new(task, regions, saved)));
        return portfolio.close();
    } else if task.matrix().balances.is_empty() {
        return Box::new(Sum::new(task, regions, saved));
    }
    // Only here can a heuristic move from one common amount to another.
    let mut portfolio = Portfolio::new(task, saved);
    enter_methods(&mut portfolio, task, &[Role::Heuristic]);
    portfolio.enter("sum", |saved| Box::new(Sum::new(task, regions, saved)));
    portfolio.close()
}

fn has_subcases(matrix: &Matrix) -> bool {
    const HANDLES: &[Feature] = &[Feature::Tints, Feature::Bounds, Feature::Weights];
    matrix.subcases.is_some() && Feature::are_declared(matrix, HANDLES)
}

/// Whole regions, each divided among the matrix's subcases if it has any.
pub(crate) fn subcases(task: &Task, regions: &[Region]) -> Vec<Region> {
    if !has_subcases(task.matrix()) {
        return regions.to_vec();
    }
    let by_orbits = matches!(task.want, Want::Count | Want::Cheapest | Want::First(1));
    let variants = regions.iter().flat_map(|it| it.variant.divided(task.matrix(), by_orbits));
    variants.map(Region::whole).collect()
}

/// For one region, whose subproblem and roots the task has.
pub(super) fn region<'m>(task: &Task<'m>, region: &Region, saved: Saved) -> AnyPlan<'m> {
    let task = &presolved(task).unwrap_or_else(|| task.clone());
    let splits = task.settings().strategy == Auto || matches!(saved, Saved::Product(_));
    let is_shared = !region.factors.is_empty();
    if (is_shared
        || (splits
            && task.settings().uses("product")
            && Product::suits(task)
            && !is_hopeless(task)))
        && let Some(parts) = Parts::apart(&task.subproblem, &task.roots)
    {
        return Box::new(Product::new(task, parts, &region.factors, saved));
    }
    assert!(!is_shared, "only a product is shared by its factors");
    part(task, saved)
}

/// Presolving numbers the options anew, so it is not for a run whose roots are stored.
fn presolved<'m>(task: &Task<'m>) -> Option<Task<'m>> {
    let settings = task.settings();
    let suits = task.is_whole() && task.want != Want::Every && settings.strategy != Brute;
    (suits && !settings.is_stored() && settings.uses("presolve")).then_some(())?;
    presolve(&task.subproblem).map(|smaller| task.on(smaller))
}

fn is_hopeless(task: &Task) -> bool {
    task.roots.is_empty() || task.subproblem.offset + task.subproblem.cost_floor() > task.cutoff
}

/// For a subproblem that is not split any further.
pub(super) fn part<'m>(task: &Task<'m>, saved: Saved) -> AnyPlan<'m> {
    if let Saved::Done(counts) = saved {
        return Box::new(Finished(counts, "an earlier run did it"));
    } else if is_hopeless(task) {
        return Box::new(Finished(Counts::default(), "nothing is left to look at"));
    }
    let strategy = task.settings().strategy;
    let tight = (strategy != Brute).then(|| tighten(&task.subproblem, task.cutoff)).flatten();
    let task = &tight.map_or_else(|| task.clone(), |tight| task.on(tight));
    let mut portfolio = Portfolio::new(task, saved);
    // A variant's heuristics would repeat those of the balanced whole.
    let is_balanced = !task.context.matrix.balances.is_empty();
    let heuristic = if is_balanced { Role::Whole } else { Role::Heuristic };
    if task.want == Want::Cheapest {
        enter_methods(&mut portfolio, task, &[Role::Direct, Role::Whole, heuristic]);
        if !matches!(strategy, Sweep | Brute) {
            portfolio.enter("passes", |saved| Box::new(Deepening::new(task, saved)));
        }
    } else {
        enter_methods(&mut portfolio, task, &[Role::Pruning, Role::Direct, Role::Whole, heuristic]);
    }
    if strategy == Auto && Joined::suits(task) {
        portfolio.enter("join", |saved| Box::new(Joined::new(task, saved)));
    }
    portfolio.close()
}

/// For the cheapest solution under a low cutoff.
pub(super) fn pass<'m>(task: &Task<'m>, saved: Saved) -> AnyPlan<'m> {
    let mut portfolio = Portfolio::new(task, saved);
    enter_methods(&mut portfolio, task, &[Role::Pruning]);
    portfolio.close()
}

/// The plain search alone, which takes any task.
pub(super) fn search<'m>(task: &Task<'m>, saved: Saved) -> AnyPlan<'m> {
    assert!(Feature::are_declared(task.matrix(), SEARCH.handles), "the search takes any task");
    Box::new(Attempt::new(task, &SEARCH, saved).expect("the search takes any task"))
}

fn enter_methods<'m>(portfolio: &mut Portfolio<'m>, task: &Task<'m>, roles: &[Role]) {
    let features: Vec<Feature> =
        Feature::of_matrix(task.matrix()).chain([Feature::of_goal(task.want)]).collect();
    let is_offered = |row: &&Row| {
        roles.contains(&row.role)
            && row.strategies.contains(&task.settings().strategy)
            && features.iter().all(|feature| row.handles.contains(feature))
    };
    for row in METHODS.iter().filter(is_offered) {
        let is_whole = matches!(row.role, Role::Whole | Role::Heuristic);
        let task = if is_whole { &task.within([Root::whole()]) } else { task };
        portfolio
            .offer(row.name, !is_whole, |saved| Some(Box::new(Attempt::new(task, row, saved)?)));
    }
}
