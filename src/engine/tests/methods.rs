//! The methods for finding and optimising, each by itself against plain enumeration: on matrices
//! that have the structure it needs, and on ones that miss it by one option.

use std::convert::Infallible;

use itertools::Itertools;

use super::matrices::{at_any_cost, bar, scattered, solutions};
use super::random::Rng;
use super::{Case, cases};
use crate::engine::method::sink::{NO_BOUND, NO_CUTOFF, Want};
use crate::engine::method::{Context, Proposal, Step, Task};
use crate::engine::methods::armies::{annealing, branching};
use crate::engine::methods::flow::matching;
use crate::engine::methods::local::{conflicts, greedy, weighting};
use crate::engine::methods::{linear, sat};
use crate::engine::model::root::Root;
use crate::engine::model::subproblem::Subproblem;
use crate::engine::{Settings, Strategy, random};
use crate::matrix::{Bounds, Cost, Entry, Matrix, OptionId, cnf};

type Propose = for<'m> fn(&Task<'m>) -> Proposal<'m>;

/// What a method has said after some turns.
#[derive(Default)]
struct Report {
    is_done: bool,
    found: Vec<Vec<OptionId>>,
    bound: Cost,
    /// The matrix with the cuts that it left for the search.
    with_cuts: Option<Matrix>,
}

/// With `resumes`, each turn is taken by a fresh method from what the last one saved.
fn alone(matrix: &Matrix, want: Want, propose: Propose, turns: u64, resumes: bool) -> Report {
    let settings = Settings {
        strategy: Strategy::Clauses,
        save_every: resumes.then(Default::default),
        ..Settings::default()
    };
    let context = Context::new(matrix, &settings, 1);
    let task = Task::new(&context, Subproblem::of(matrix), want);
    let (mut report, mut cutoff) = (Report { bound: NO_BOUND, ..Report::default() }, NO_CUTOFF);
    let Some(mut method) = propose(&task) else { return report };
    for turn in 0..turns {
        let (mut sink, offset) = (task.sink(), task.subproblem.offset);
        // A method that resumes has to set itself up again within each turn.
        sink.budget = if resumes { 5000 * turn } else { 300 };
        (sink.cutoff, sink.rng) = (cutoff - offset, random::Rng::with_seed(turn));
        let step = method.run(&Root::whole(), &mut sink).unwrap();
        (cutoff, report.bound) = (sink.cutoff + offset, report.bound.max(sink.bound + offset));
        let found = sink.found.iter().map(<[_]>::to_vec).chain(sink.best.map(|best| best.1));
        report.found.extend(found.map(|options| options.into_iter().sorted().collect()));
        report.is_done = matches!(step, Step::Done(_));
        if !matches!(step, Step::Paused) {
            break;
        } else if resumes {
            let state = method.save().expect("it has something to save");
            method = propose(&task).unwrap();
            method.restore(state);
        }
    }
    assert!(report.found.iter().all(|options| matrix.is_solution(options)));
    let with_cuts = task.subproblem.with_cuts.get().map(|cut| cut.matrix.clone().into_owned());
    Report { with_cuts, ..report }
}

fn cost(matrix: &Matrix, solutions: &[Vec<OptionId>]) -> Option<Cost> {
    solutions.iter().map(|options| matrix.total_cost(options)).min()
}

/// Gives one option one more entry.
fn spoil(matrix: &mut Matrix, rng: &mut Rng) {
    let (spoilt, item) = (rng.usize(..matrix.option_count()), rng.u32(matrix.item_ids()));
    let entries = |(option, entries): (usize, &[Entry])| {
        let is_tinted = entries.iter().any(|entry| entry.item == item && entry.tint() != 0);
        let extra = (option == spoilt && !is_tinted).then_some(Entry::plain(item));
        entries.iter().copied().chain(extra).sorted()
    };
    matrix.options = matrix.options.iter().enumerate().map(entries).collect();
}

/// Options between three items and three others, perhaps with an amount and a fixed option.
fn two_sided(rng: &mut Rng) -> Matrix {
    let sorts = [(0, 1), (0, 1), (1, 1), (0, 2), (1, 2), (2, 2), (1, Bounds::UNLIMITED)];
    let mut items = (0..6).map(|_| rng.choice(sorts).unwrap()).collect_vec();
    items.push(rng.choice([(0, 20), (0, 3), (3, 3), (4, 6)]).unwrap());
    items.push(rng.choice([(0, 1), (0, 1), (1, 1)]).unwrap());
    let entries = |option| {
        let ends = [0, 3].map(|side| (rng.u8(..8) > 0).then(|| side + rng.u32(..3)));
        ends.into_iter().flatten().chain([6]).chain((option == 0).then_some(7)).map(Entry::plain)
    };
    let mut matrix = Matrix {
        items: items.into_iter().map(|(lo, hi)| Bounds { lo, hi }).collect(),
        options: (0..11).map(entries).collect(),
        ..Matrix::default()
    };
    let scale = rng.choice([1, 10i128.pow(18)]).unwrap();
    matrix.costs = rng.bool().then(|| (0..11).map(|_| scale * rng.i128(-9..9)).collect());
    bar(&mut matrix, rng);
    matrix
}

/// Two armies on a ring of cells, which clash on lines that the ring's turns keep.
pub fn armies(rng: &mut Rng) -> Matrix {
    let cells = rng.u32(5..9);
    let line = [0, rng.u32(1..cells), rng.u32(..cells)].into_iter().unique().collect_vec();
    let amounts = [0; 2].map(|_| rng.u32(1..4)).map(|lo| Bounds { lo, hi: lo + rng.u32(..2) });
    let entries = |option: u32| {
        let (cell, army) = (option / 2, option % 2);
        let lines = line.iter().map(|step| Entry::tinted(2 + (cell + step) % cells, 1 + army));
        lines.chain([army, 2 + cells + cell].map(Entry::plain)).sorted()
    };
    let turn = (0..2 * cells).map(|option| (option + 2) % (2 * cells)).collect();
    let swap = (amounts[0] == amounts[1]).then(|| (0..2 * cells).map(|it| it ^ 1).collect());
    Matrix {
        items: [amounts.to_vec(), vec![Bounds::SECONDARY; 2 * cells as usize]].concat(),
        options: (0..2 * cells).map(entries).collect(),
        symmetries: [turn].into_iter().chain(swap).collect(),
        ..Matrix::default()
    }
}

/// Small sets of options, to pack or to cover, with many odd cycles.
fn sparse(rng: &mut Rng) -> Matrix {
    let (bounds, sign) = match rng.bool() {
        true => (Bounds::SECONDARY, -1),
        false => (Bounds { lo: 1, hi: Bounds::UNLIMITED }, 1),
    };
    let mut options = vec![Vec::new(); 12];
    for item in 0..18 {
        let size = rng.usize(2..4);
        rng.choose_multiple(0..12, size)
            .into_iter()
            .for_each(|it| options[it].push(Entry::plain(item)));
    }
    let costs = Some((0..12).map(|_| sign * rng.i128(20..30)).collect());
    Matrix {
        items: vec![bounds; 18],
        options: options.into_iter().collect(),
        costs,
        ..Matrix::default()
    }
}

#[test]
fn a_flow_is_the_cheapest_solution_or_shows_that_there_is_none() {
    let (mut solved, mut refuted, mut declined) = (0, 0, 0);
    for seed in 0..400 {
        let mut rng = Rng::with_seed(seed);
        let mut matrix = two_sided(&mut rng);
        if seed % 2 == 1 {
            spoil(&mut matrix, &mut rng);
        }
        let report = alone(&matrix, Want::Cheapest, matching::propose, 100, false);
        assert!(report.is_done || seed % 2 == 1, "{seed}");
        if report.is_done {
            assert_eq!(cost(&matrix, &report.found), cost(&matrix, &solutions(&matrix)), "{seed}");
            *if report.found.is_empty() { &mut refuted } else { &mut solved } += 1;
        }
        declined += u32::from(!report.is_done);
    }
    assert!(solved > 50 && refuted > 20 && declined > 50, "{solved} {refuted} {declined}");
}

#[test]
fn branching_on_tints_finds_armies_just_where_there_are_any() {
    let (mut solved, mut refuted, mut declined) = (0, 0, 0);
    for seed in 0..240 {
        let mut rng = Rng::with_seed(seed);
        let mut matrix = armies(&mut rng);
        if seed % 3 == 0 {
            spoil(&mut matrix, &mut rng);
            matrix.symmetries.clear();
        }
        let report = alone(&matrix, Want::First(1), branching::propose, 1000, seed % 2 == 0);
        assert!(report.is_done || seed % 3 == 0, "{seed}");
        if report.is_done {
            assert_eq!(report.found.is_empty(), solutions(&matrix).is_empty(), "{seed}");
            *if report.found.is_empty() { &mut refuted } else { &mut solved } += 1;
        }
        declined += u32::from(!report.is_done);
    }
    assert!(solved > 30 && refuted > 30 && declined > 20, "{solved} {refuted} {declined}");
}

#[test]
fn annealing_finds_the_largest_equal_armies() {
    for seed in 0..20 {
        let mut matrix = armies(&mut Rng::with_seed(seed));
        matrix.items[..2].fill(Bounds { lo: 0, hi: Bounds::UNLIMITED });
        matrix.balances = vec![(0, 1)];
        matrix.costs = Some(matrix.option_ids().map(|option| -Cost::from(option % 2)).collect());
        let report = alone(&matrix, Want::Cheapest, annealing::propose, 500, false);
        assert_eq!(cost(&matrix, &report.found), cost(&matrix, &solutions(&matrix)), "{seed}");
    }
}

#[test]
fn a_greedy_choice_keeps_an_option_whose_weight_is_needed() {
    let at_least = |lo| Bounds { lo, hi: Bounds::UNLIMITED };
    let matrix = Matrix {
        items: vec![at_least(2), at_least(1)],
        options: [vec![Entry::weighted(0, 2)], vec![Entry::plain(0), Entry::plain(1)]]
            .into_iter()
            .collect(),
        costs: Some(vec![1, 5]),
        ..Matrix::default()
    };
    let found = alone(&matrix, Want::Cheapest, greedy::propose, 1, false).found;
    assert_eq!(found, [[0, 1]]);
}

#[test]
fn local_search_finds_only_solutions() {
    let (mut walked, mut repaired) = (0, 0);
    for Case { matrix, .. } in cases(40).filter(|case| case.matrix.connections.is_empty()) {
        walked += alone(&matrix, Want::Cheapest, weighting::propose, 200, false).found.len();
        repaired += alone(&matrix, Want::First(1), conflicts::propose, 100, false).found.len();
    }
    assert!(walked > 20 && repaired > 0, "{walked} by weighting, {repaired} by repair");
}

#[test]
fn local_search_nearly_always_finds_the_best_small_cover_or_packing() {
    let is_best = |&seed: &u64| {
        let matrix = sparse(&mut Rng::with_seed(seed));
        let found = alone(&matrix, Want::Cheapest, weighting::propose, 1000, false).found;
        cost(&matrix, &found) == cost(&matrix, &solutions(&matrix))
    };
    assert!((0..20).filter(is_best).count() >= 18);
}

#[test]
fn cuts_keep_every_solution_and_the_linear_bound_never_passes_the_optimum() {
    let (mut tight, mut cut) = (0, 0);
    for seed in 0..120 {
        let mut rng = Rng::with_seed(seed);
        let mut matrix = if seed % 3 == 0 { scattered(&mut rng) } else { sparse(&mut rng) };
        matrix.balances.clear();
        if seed % 3 == 1 {
            spoil(&mut matrix, &mut rng);
        }
        let all = at_any_cost(&matrix);
        let report = alone(&matrix, Want::Cheapest, linear::propose, 40, false);
        assert!(cost(&matrix, &all).is_none_or(|least| report.bound <= least), "{seed}");
        tight += u32::from(cost(&matrix, &all) == Some(report.bound));
        if let Some(with_cuts) = report.with_cuts {
            assert!(all.iter().all(|options| with_cuts.is_solution(options)), "{seed}");
            cut += u32::from(with_cuts.items.len() > matrix.items.len());
        }
    }
    assert!(tight > 60 && cut > 20, "{tight} tight bounds, {cut} with cuts");
}

#[test]
fn clause_learning_lists_every_solution_across_saves() {
    for case in cases(30).filter(|case| case.solutions.len() < 50) {
        let matrix = &case.matrix;
        if matrix.costs.is_none() && matrix.balances.is_empty() {
            let report = alone(matrix, Want::Every, sat::propose, 1000, true);
            assert!(report.is_done, "{}", case.seed);
            let expected = case.solutions.iter().sorted().collect_vec();
            let found = report.found.iter().map(|options| matrix.placements(options));
            assert_eq!(found.sorted().collect_vec(), expected, "{}", case.seed);
        }
    }
}

/// Whether unit propagation extends this choice of options to a model.
fn is_model(formula: &cnf::Formula, matrix: &Matrix, options: &[OptionId]) -> bool {
    let mut values = vec![None; formula.variables as usize + 1];
    matrix.option_ids().for_each(|it| values[it as usize + 1] = Some(options.contains(&it)));
    let mut is_settled = false;
    while !std::mem::replace(&mut is_settled, true) {
        for clause in formula.clauses.iter() {
            let value = |literal: i32| values[literal.unsigned_abs() as usize];
            let mut open = clause.iter().filter(|&&it| value(it) != Some(it < 0));
            let Some(&first) = open.next() else { return false };
            if value(first).is_none() && open.all(|&other| other == first) {
                (values[first.unsigned_abs() as usize], is_settled) = (Some(first > 0), false);
            }
        }
    }
    assert!(values[1..].iter().all(Option::is_some), "the options decide every variable");
    true
}

/// Checks the clauses against the matrix on these choices, and counts the solutions among them.
fn count_models(matrix: &Matrix, choices: impl Iterator<Item = Vec<OptionId>>) -> usize {
    let formula = cnf::encode(matrix, |_| Ok::<_, Infallible>(())).unwrap();
    let is_solution = |options: &Vec<OptionId>| {
        assert_eq!(is_model(&formula, matrix, options), matrix.is_solution(options), "{matrix:?}");
        matrix.is_solution(options)
    };
    choices.filter(is_solution).count()
}

#[test]
fn a_formula_has_one_model_for_each_solution() {
    let mut solutions = 0;
    for seed in 0..500 {
        let mut rng = Rng::with_seed(seed);
        let mut matrix = scattered(&mut rng);
        if (1..9).contains(&matrix.option_count()) {
            spoil(&mut matrix, &mut rng);
            solutions += count_models(&matrix, matrix.option_ids().powerset());
        }
    }
    assert!(solutions > 50, "only {solutions} solutions");
}

#[test]
fn long_items_are_encoded_in_groups_and_heavy_ones_in_binary() {
    for (lo, hi, count) in [(0, 1, 21), (1, 1, 20), (2, 2, 190)] {
        let options = (0..20).map(|_| [Entry::plain(0)]).collect();
        let matrix = Matrix { items: vec![Bounds { lo, hi }], options, ..Matrix::default() };
        let few = matrix.option_ids().powerset().take_while(|options| options.len() < 4);
        assert_eq!(count_models(&matrix, few), count);
    }
    let options = (0..7).map(|option| [Entry::weighted(0, 10_000 + option * option)]).collect();
    let items = vec![Bounds { lo: 30_050, hi: 40_020 }];
    let matrix = Matrix { items, options, ..Matrix::default() };
    assert_eq!(count_models(&matrix, matrix.option_ids().powerset()), 11);
}
