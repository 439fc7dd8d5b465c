//! The learner against plain enumeration, on matrices with every feature.

use std::collections::BTreeSet;

use fastrand::Rng;
use itertools::Itertools;

use super::formula::Weight;
use super::learner::Learner;
use super::solver::Verdict;
use crate::engine::method::sink::{NO_CUTOFF, Sink, Want};
use crate::engine::model::root::{Decision, Root};
use crate::engine::model::subproblem::Subproblem;
use crate::matrix::connection::{Edges, Link};
use crate::matrix::{Bounds, Connection, Cost, Entry, Lists, Matrix, OptionId};
use crate::stop::Stop;

type Solutions = BTreeSet<Vec<OptionId>>;

fn seeds(count: u64) -> std::ops::Range<u64> {
    0..count * std::env::var("QSOLVE_TEST_SCALE").map_or(1, |scale| scale.parse().unwrap())
}

fn enumerated(matrix: &Matrix) -> Solutions {
    matrix.option_ids().powerset().filter(|options| matrix.is_solution(options)).collect()
}

fn learner(matrix: &Matrix, seed: u64) -> Learner {
    let costs = matrix.costs.iter().flatten().map(|&cost| cost as Weight).collect_vec();
    Learner::new(&Subproblem::of(matrix), &costs, seed, &Stop::new()).unwrap()
}

/// The next solution, after many short turns.
fn next(learner: &mut Learner, matrix: &Matrix) -> Option<Vec<OptionId>> {
    let (subproblem, stop) = (Subproblem::of(matrix), Stop::new());
    let mut sink = Sink::new(Want::Every, &subproblem, NO_CUTOFF, &stop);
    loop {
        sink.budget = sink.work + 200;
        match learner.search(&mut sink) {
            Verdict::Satisfied => return Some(learner.solution(matrix)),
            Verdict::Refuted => return None,
            Verdict::Undecided => {}
        }
    }
}

fn listed(learner: &mut Learner, matrix: &Matrix) -> Solutions {
    while let Some(options) = next(learner, matrix) {
        learner.keep(options, matrix);
    }
    assert!(learner.found.iter().all_unique());
    learner.found.iter().cloned().collect()
}

/// Items of every sort, with bounds that one set of options is near to meeting.
fn mixed(rng: &mut Rng) -> Matrix {
    let mut options = vec![Vec::new(); 11];
    let planted = options.iter().map(|_| rng.u8(..3) == 0).collect_vec();
    let mut items = Vec::new();
    for item in 0..rng.u32(2..9) {
        let (sort, mut count) = (rng.u8(..5), 0);
        for (entries, &is_planted) in options.iter_mut().zip(&planted) {
            let entry = match sort {
                0 if rng.u8(..20) == 0 => Entry::weighted(item, 2),
                0 => Entry::tinted(item, rng.u32(..4)),
                1 => Entry::weighted(item, rng.u32(1..9)),
                _ => Entry::plain(item),
            };
            if rng.u8(..10) < if sort == 1 { 7 } else { 3 } {
                entries.push(entry);
                count += entry.weight() * u32::from(is_planted);
            }
        }
        let lo = count.saturating_sub(rng.u32(..2));
        items.push(match sort {
            0 => Bounds::SECONDARY,
            2 => Bounds { lo: count.min(1), hi: 1 },
            _ if rng.u8(..6) == 0 => Bounds { lo, hi: Bounds::UNLIMITED },
            _ => Bounds { lo, hi: count + rng.u32(..2) },
        });
    }
    let balances = (rng.u8(..4) == 0).then(|| {
        let first = items.len() as u32;
        items.extend([Bounds { lo: 0, hi: Bounds::UNLIMITED }; 2]);
        for entries in &mut options {
            entries.push(Entry::weighted(first + rng.u32(..2), rng.u32(1..3)));
        }
        (first, first + 1)
    });
    let scale = rng.choice([1, 1 << 50]).unwrap();
    Matrix {
        items,
        costs: Some(options.iter().map(|_| scale * rng.i128(-5..5)).collect()),
        options: options.into_iter().collect(),
        balances: balances.into_iter().collect(),
        ..Matrix::default()
    }
}

fn random_pairs(vertices: u32, count: usize, rng: &mut Rng) -> Vec<[u32; 2]> {
    let mut pairs = (0..vertices).array_combinations().collect_vec();
    rng.shuffle(&mut pairs);
    pairs.into_iter().take(count).collect()
}

/// Options that occupy one or two vertices of a sparse graph, and must form one region.
fn region(rng: &mut Rng) -> Matrix {
    let occupied = |option: u32| {
        let second = (rng.u8(..4) == 0).then(|| rng.u32(..9));
        [option % 9].into_iter().chain(second).sorted().dedup().map(Entry::plain)
    };
    let options = (0..11).map(occupied).collect();
    let items = (0..9).map(|_| Bounds { lo: u32::from(rng.u8(..5) == 0), hi: 1 }).collect();
    let mut matrix = Matrix { items, options, ..Matrix::default() };
    let vertices = matrix.occurrences().iter().map(|it| it.iter().map(|it| it.option)).collect();
    let edges = Edges::Region(random_pairs(9, rng.usize(6..14), rng));
    matrix.connections.push(Connection { vertices, edges });
    matrix
}

/// The Hamiltonian cycles of a graph.
fn tours(vertices: u32, pairs: &[[u32; 2]]) -> Matrix {
    let pieces = (0..vertices).map(|vertex| vec![Entry::plain(vertices + vertex)]);
    let links = pairs.iter().zip(vertices..).map(|(&ends, option)| Link { option, ends });
    let edges = Edges::Loop(links.collect());
    let bounds = [Bounds { lo: 2, hi: 2 }, Bounds::PRIMARY];
    Matrix {
        items: bounds.iter().flat_map(|&bounds| (0..vertices).map(move |_| bounds)).collect(),
        options: pieces.chain(pairs.iter().map(|ends| ends.map(Entry::plain).to_vec())).collect(),
        connections: vec![Connection { vertices: (0..vertices).map(|it| [it]).collect(), edges }],
        ..Matrix::default()
    }
}

fn queens(size: u32) -> Matrix {
    let lines = |(row, col): (u32, u32)| {
        [row, size + col, 2 * size + row + col, 5 * size + row - col].map(Entry::plain)
    };
    let bounds = |line: u32| if line < 2 * size { Bounds::PRIMARY } else { Bounds::SECONDARY };
    let options: Lists<Entry> = (0..size).cartesian_product(0..size).map(lines).collect();
    Matrix { items: (0..6 * size).map(bounds).collect(), options, ..Matrix::default() }
}

#[test]
fn it_lists_the_solutions_of_each_root_within_a_cutoff() {
    let mut solutions = 0;
    for seed in seeds(300) {
        let mut rng = Rng::with_seed(seed);
        let matrix = if seed % 3 == 0 { region(&mut rng) } else { mixed(&mut rng) };
        let (mut expected, mut learner) = (enumerated(&matrix), learner(&matrix, seed % 4));
        if let Some(cutoff) = rng.choice(&expected).map(|it| matrix.total_cost(it)) {
            learner.lower_cutoff(cutoff);
            expected.retain(|options| matrix.total_cost(options) <= cutoff);
        }
        let (first, second) = (Decision::Take(rng.u32(..5)), Decision::Exclude(rng.u32(5..11)));
        let roots = [&[first, second][..], &[first, second.opposite()], &[first.opposite()]];
        let mut found = Vec::new();
        for decisions in roots {
            learner.enter(&Root::whole().child(decisions, 1.0));
            found.extend(listed(&mut learner, &matrix));
        }
        solutions += found.len();
        assert!(found.into_iter().sorted().eq(expected), "{seed}");
    }
    assert!(solutions > 2000, "only {solutions} solutions");
}

#[test]
fn a_falling_cutoff_ends_at_the_optimum() {
    for seed in seeds(200) {
        let matrix = mixed(&mut Rng::with_seed(seed));
        let (mut learner, mut best) = (learner(&matrix, seed), None::<Cost>);
        while let Some(options) = next(&mut learner, &matrix) {
            best = Some(matrix.total_cost(&options));
            learner.lower_cutoff(matrix.total_cost(&options) - 1);
        }
        assert_eq!(
            best,
            enumerated(&matrix).iter().map(|it| matrix.total_cost(it)).min(),
            "{seed}"
        );
    }
}

#[test]
fn cuts_leave_just_the_tours() {
    for seed in seeds(20) {
        let pairs = random_pairs(7, 15, &mut Rng::with_seed(seed));
        let is_tour = |order: &Vec<u32>| {
            let mut steps = [0].iter().chain(order).chain(&[0]).tuple_windows();
            order[0] < order[5] && steps.all(|(&a, &b)| pairs.contains(&[a.min(b), a.max(b)]))
        };
        let matrix = tours(7, &pairs);
        let found = listed(&mut learner(&matrix, seed), &matrix);
        assert_eq!(found.len(), (1..7).permutations(6).filter(is_tour).count(), "{seed}");
    }
}

#[test]
fn long_runs_with_restarts_and_reductions_lose_no_solution() {
    // A 6 x 6 grid has 1,072 Hamiltonian cycles (OEIS A003763).
    let are_neighbours = |&[a, b]: &[u32; 2]| b == a + 6 || (b == a + 1 && b % 6 != 0);
    let grid = (0..36).array_combinations().filter(are_neighbours).collect_vec();
    for (matrix, count) in [(queens(10), 724), (tours(36, &grid), 1072)] {
        let mut learner = learner(&matrix, 0);
        assert_eq!(listed(&mut learner, &matrix).len(), count);
        assert!(learner.solver.conflicts > 1000, "only {} conflicts", learner.solver.conflicts);
    }
}

/// Each of 40 items takes one of two options, which add 1 or 2 to a long sum. 30 more options add 1.
#[test]
fn a_long_sum_holds_in_the_opening_and_after_it() {
    let entries = |option: u32| [Entry::plain(option / 2), Entry::weighted(40, 1 + option % 2)];
    let extra = |_| vec![Entry::plain(40)];
    for (total, count) in [(39, 0), (40, 1), (41, 40 + 30), (109, 40 + 30), (111, 0)] {
        let items = [vec![Bounds::PRIMARY; 40], vec![Bounds { lo: total, hi: total }]].concat();
        let options = (0..80).map(|it| entries(it).to_vec()).chain((0..30).map(extra)).collect();
        let matrix = Matrix { items, options, ..Matrix::default() };
        assert_eq!(listed(&mut learner(&matrix, total.into()), &matrix).len(), count, "{total}");
    }
}

#[test]
fn the_seed_varies_the_first_solution() {
    let matrix = queens(12);
    let firsts = (0..10).map(|seed| next(&mut learner(&matrix, seed), &matrix));
    assert!(firsts.unique().count() >= 9);
}

#[test]
fn what_was_learnt_under_a_lower_cutoff_is_not_restored() {
    let corner_gains = (0..64).map(|option| -Cost::from(option == 0)).collect();
    let matrix = Matrix { costs: Some(corner_gains), ..queens(8) };
    let mut strict = learner(&matrix, 0);
    strict.lower_cutoff(-1);
    assert_eq!(listed(&mut strict, &matrix).len(), 4);
    let mut lax = learner(&matrix, 0);
    lax.restore(strict.save(), &matrix);
    assert_eq!(listed(&mut lax, &matrix).len(), 92);
}
