//! The methods that count by structure, on matrices that have it and on ones that just miss it.

use itertools::Itertools;
use num_bigint::BigUint;

use super::lines::{ANY, Lines, exactly, has_cell, rooks_by_sets};
use super::matrices::{Square, at_any_cost, bar};
use super::pieces::run_for;
use super::random::Rng;
use super::{answer, firsts, seeds, small_budgets};
use crate::engine::{Counts, Goal, Outline, Settings, Shard, Strategy};
use crate::matrix::{Bounds, Cost, Entry, Equivalence, Matrix, OptionId, Permutation};

pub type Totals = Vec<(Cost, BigUint)>;

fn mentions(plan: &Outline, words: &str) -> bool {
    plan.kind == words
        || plan.action.contains(words)
        || plan.parts.iter().any(|it| !it.is_behind && mentions(it, words))
}

pub fn totals(matrix: &Matrix, solutions: &[Vec<OptionId>]) -> Totals {
    let counts = solutions.iter().map(|solution| matrix.total_cost(solution)).counts();
    counts.into_iter().sorted().map(|(total, count)| (total, count.into())).collect()
}

/// Counts by cost in one piece, in shards and across stops. Returns the plan of the first.
pub fn check(matrix: &Matrix, goal: Goal, expected: &Totals, settings: Settings) -> Outline {
    let seed = settings.seed;
    let modulus = [None, None, Some(1), Some(6), Some(i64::MAX as u64)][seed as usize % 5];
    let residue = |count: &BigUint| count % modulus.map_or(count + 1u32, BigUint::from);
    let expected: Totals = expected.iter().map(|(total, count)| (*total, residue(count))).collect();
    let settings = Settings { by_cost: true, modulus, threads: 1 + seed as usize % 2, ..settings };
    let whole = answer(matrix, goal, &settings).0;
    assert_eq!(whole.sum.totals(whole.divisor, modulus), expected, "{seed} {goal:?}");
    let mut sum = Counts::default();
    if seed.is_multiple_of(3) {
        for index in 0..2 {
            let shard = Some(Shard { index, of: 2 });
            sum.add(&answer(matrix, goal, &Settings { shard, ..settings.clone() }).0.sum);
        }
    } else {
        let mut resume = None;
        for turns in (0..).map(|run| 8 + (1 << run)) {
            let outcome;
            (outcome, resume) =
                run_for(turns, matrix, goal, Settings { resume, ..settings.clone() });
            if outcome.complete {
                sum = outcome.sum;
                break;
            }
        }
    }
    assert_eq!(sum.totals(whole.divisor, modulus), expected, "{seed} {goal:?} in pieces");
    whole.plan
}

fn favouring(name: &'static str, seed: u64) -> Settings {
    Settings { favoured: Some(name), memory: 1 << 30, ..small_budgets(seed, Strategy::Auto) }
}

fn amount(rng: &mut Rng) -> (Bounds, Cost) {
    let lo = rng.u32(..4);
    let bounds = [ANY, ANY, exactly(lo), Bounds { lo, hi: lo + 1 }][rng.usize(..4)];
    (bounds, [0, 1, -3, 1000][rng.usize(..4)])
}

/// One option gains an item, loses one, or costs more.
fn spoil(matrix: &mut Matrix, rng: &mut Rng) {
    let mut options: Vec<Vec<Entry>> = matrix.options.iter().map(<[_]>::to_vec).collect();
    let Some(option) = rng.choice(0..options.len()) else { return };
    let (entries, item) = (&mut options[option], rng.u32(..matrix.items.len().min(8) as u32));
    match rng.u8(..3) {
        0 if entries.iter().all(|entry| entry.item != item) => entries.push(Entry::plain(item)),
        1 if !entries.is_empty() => _ = entries.remove(rng.usize(..entries.len())),
        _ => matrix.costs.iter_mut().for_each(|costs| costs[option] += 1),
    }
    entries.sort_unstable();
    matrix.options = options.into_iter().collect();
    (matrix.symmetries, matrix.equivalence) = Default::default();
}

fn board(lines: &Lines, rng: &mut Rng) -> Matrix {
    let (shape, holes) = (rng.u8(..5), rng.u32(..) & rng.u32(..) & rng.u32(..));
    let mut matrix = lines.matrix(|row, col| match shape {
        0 => col <= row + 1,
        1 => row != col,
        2 => holes >> (5 * row + col) & 1 == 0,
        _ => true,
    });
    if rng.u8(..3) == 0 {
        spoil(&mut matrix, rng);
    }
    matrix
}

/// How many of the matrices the method counts itself.
fn check_all(name: &'static str, count: u64, generate: impl Fn(&mut Rng) -> Matrix) -> usize {
    let is_its_own = |&seed: &u64| {
        let matrix = generate(&mut Rng::with_seed(seed));
        let all = at_any_cost(&matrix);
        let classes = totals(&matrix, &firsts(&matrix, &all));
        check(&matrix, Goal::Distinct, &classes, favouring(name, seed + 1));
        mentions(&check(&matrix, Goal::Count, &totals(&matrix, &all), favouring(name, seed)), name)
    };
    seeds(count).filter(is_its_own).count()
}

#[test]
fn twins_agree_with_enumeration() {
    let own = check_all("twins", 80, |rng| {
        let kinds: Vec<_> = (0..rng.usize(1..=2)).map(|_| amount(rng)).collect();
        let sides =
            if kinds.len() == 1 { [[4, 4], [3, 4], [5, 2]] } else { [[3, 3], [2, 3], [4, 2]] };
        let (are_apart, are_tinted) =
            [(false, false), (true, false), (false, true)][rng.usize(..3)];
        let sorts = [(0, 1), (0, 1), (1, 1), (0, 2), (2, 2), (1, 2), (2, Bounds::UNLIMITED)];
        let choices = if are_tinted {
            1
        } else if kinds.len() == 2 {
            5
        } else {
            sorts.len()
        };
        let first = sorts[rng.usize(..choices)];
        let second = if rng.bool() { first } else { sorts[rng.usize(..choices.min(4))] };
        let bounds = [first, second].map(|(lo, hi)| Bounds { lo, hi });
        board(&Lines { sides: sides[rng.usize(..3)], bounds, kinds, are_apart, are_tinted }, rng)
    });
    assert!(own > 30, "it counted only {own}");
}

#[test]
fn complements_agree_with_enumeration() {
    let own = check_all("complement", 50, |rng| {
        let sides = [[4, 4], [3, 5], [5, 4]][rng.usize(..3)];
        let bounds = [0; 2].map(|_| Bounds { lo: u32::from(rng.u8(..3) == 0), hi: 1 });
        board(&Lines { bounds, kinds: vec![amount(rng)], ..Lines::rooks(sides, ANY, ANY) }, rng)
    });
    assert!(own > 15, "it counted only {own}");
}

#[test]
fn permanents_agree_with_enumeration() {
    let own = check_all("permanent", 100, |rng| {
        let sides = [[2, 3], [3, 3], [4, 4], [5, 3], [4, 5]][rng.usize(..5)];
        let bounds = [0; 2].map(|_| Bounds { lo: u32::from(rng.u8(..3) == 0), hi: 1 });
        let cost = amount(rng).1;
        let kinds = match sides[0] {
            ..4 if rng.bool() => vec![(ANY, cost); 2],
            _ => vec![(exactly(sides[0].min(sides[1]) - rng.u32(..2)), cost)],
        };
        board(&Lines { bounds, kinds, ..Lines::rooks(sides, ANY, ANY) }, rng)
    });
    assert!(own > 15, "it counted only {own}");
}

#[test]
fn a_permanent_of_many_terms_agrees_with_a_table_of_sets() {
    for side in [9, 10, 17, 19] {
        let matrix = Lines::rooks([side; 2], Bounds::PRIMARY, ANY).matrix(has_cell);
        let settings = Settings { quantum: 300_000, ..favouring("permanent", 0) };
        let outcome = answer(&matrix, Goal::Count, &Settings { by_cost: true, ..settings }).0;
        assert_eq!(outcome.count(), rooks_by_sets(side, has_cell), "{side}");
        assert!(side < 17 || mentions(&outcome.plan, "permanent"), "{side}");
    }
}

/// Options in one or two amounts, and cliques of any size that a mirror keeps.
fn crowd(
    count: u32,
    cliques: u32,
    largest: usize,
    amounts: &[(Bounds, Cost)],
    rng: &mut Rng,
) -> Matrix {
    let mirror: Permutation = (0..count).rev().collect();
    let group = |option: u32| option.min(count - 1 - option) % amounts.len() as u32;
    let mut options: Vec<Vec<Entry>> = (0..count).map(|it| vec![Entry::plain(group(it))]).collect();
    let mut items: Vec<Bounds> = amounts.iter().map(|amount| amount.0).collect();
    for _ in 0..cliques {
        let (size, tints) = (rng.usize(2..=largest), if rng.u8(..5) == 0 { 3 } else { 1 });
        let item = items.len() as u32;
        for option in rng.choose_multiple(0..count as usize, size) {
            let tint = rng.u32(..tints);
            options[option].push(Entry::tinted(item, tint));
            options[mirror[option] as usize].push(Entry::tinted(item + 1, tint));
        }
        items.extend([Bounds::SECONDARY; 2]);
    }
    options.iter_mut().for_each(|entries| entries.sort_unstable());
    Matrix {
        items,
        options: options.into_iter().collect(),
        costs: Some((0..count).map(|option| amounts[group(option) as usize].1).collect()),
        equivalence: Equivalence {
            maps: vec![mirror.iter().copied().map(Some).collect()],
            keeps_solutions: true,
        },
        symmetries: vec![mirror],
        ..Matrix::default()
    }
}

#[test]
fn a_few_options_agree_with_enumeration() {
    let own = check_all("few", 70, |rng| {
        let groups = rng.u32(1..=2);
        let amount = |_| {
            let hi = rng.u32(2..=6 / groups);
            (Bounds { lo: hi - rng.u32(..=2), hi }, rng.i128(-1..3))
        };
        let amounts: Vec<_> = (0..groups).map(amount).collect();
        let mut matrix = crowd(rng.u32(11..15), rng.u32(..4), 6, &amounts, rng);
        if rng.u8(..3) == 0 {
            spoil(&mut matrix, rng);
        }
        matrix
    });
    assert!(own > 35, "it counted only {own}");
}

fn by_search(matrix: &Matrix) -> Totals {
    let settings = Settings { strategy: Strategy::Bits, by_cost: true, ..Settings::default() };
    answer(matrix, Goal::Count, &settings).0.sum.totals(1, None)
}

#[test]
fn a_few_options_of_many_words_agree_with_the_search() {
    let is_counted_by_few = |&seed: &u64| {
        let (mut rng, chosen) = (Rng::with_seed(seed), 2 + seed as u32 % 5);
        let matrix = crowd(rng.u32(130..150), 12 * chosen, 30, &[(exactly(chosen), 1)], &mut rng);
        mentions(&check(&matrix, Goal::Count, &by_search(&matrix), favouring("few", seed)), "few")
    };
    // A favoured method does not get every turn, so now and then another finishes first.
    let counted = seeds(10).filter(is_counted_by_few).count() as u64;
    assert!(10 * counted >= 8 * seeds(10).end, "`few` counted only {counted}");
}

#[test]
fn pairs_agree_with_the_search() {
    let mut paired = 0;
    for seed in seeds(12) {
        let mut rng = Rng::with_seed(seed);
        let (size, amount, diagonals) =
            [(4, 4, false), (5, 2, true), (7, 7, true)][seed as usize % 3];
        let mut matrix = Square { size, layers: 2, amount, diagonals }.matrix();
        if seed % 4 == 1 {
            bar(&mut matrix, &mut rng);
            matrix.symmetries.clear();
        } else if seed % 4 == 2 {
            spoil(&mut matrix, &mut rng);
        }
        let settings = Settings { quantum: 30, ..favouring("join", seed) };
        let plan = check(&matrix, Goal::Count, &by_search(&matrix), settings);
        paired += usize::from(mentions(&plan, "pairs"));
    }
    assert!(paired > 5, "only {paired} were paired");
}

/// Only long lists are split, and the permutations have a count that is known.
#[test]
fn long_lists_of_permutations_are_paired_exactly() {
    let mut matrix = Square { size: 8, layers: 2, amount: 8, diagonals: false }.matrix();
    matrix.ranks = Default::default();
    let outcome =
        answer(&matrix, Goal::Count, &Settings { quantum: 500_000, ..favouring("join", 0) }).0;
    assert!(mentions(&outcome.plan, "pairs"));
    assert_eq!(outcome.count(), (40_320u32 * 14_833).into());
}

#[test]
fn structure_makes_large_boards_cheap() {
    let factorial = |n: u32| (1..=n).product::<BigUint>();
    let derangements = (1..=40u32).fold(BigUint::from(1u32), |before, n| {
        if n % 2 == 0 { before * n + 1u32 } else { before * n - 1u32 }
    });
    // Two in each line: a(n) = n (n - 1) (2 a(n - 1) + (n - 1) a(n - 2)) / 2.
    let start = (BigUint::from(1u32), BigUint::ZERO);
    let step = |(older, old): (BigUint, BigUint), n: u32| {
        (old.clone(), (old * 2u32 + older * (n - 1)) * (n * (n - 1) / 2))
    };
    // Stirling numbers count the rooks on a staircase, and Bell numbers all of them.
    let next_row = |row: Vec<BigUint>, _| {
        let first = row[row.len() - 1].clone();
        row.iter()
            .fold(vec![first], |next, above| [&next[..], &[&next[next.len() - 1] + above]].concat())
    };
    let bell = (0..41).fold(vec![BigUint::from(1u32)], next_row).swap_remove(0);
    let rooks = Lines::rooks([40, 40], Bounds::PRIMARY, ANY);
    for (matrix, expected) in [
        (rooks.matrix(|_, _| true), factorial(40)),
        (rooks.matrix(|row, col| row != col), derangements),
        (Lines::rooks([30, 30], exactly(2), ANY).matrix(|_, _| true), (2..=30).fold(start, step).1),
        (Lines::rooks([40, 40], Bounds::SECONDARY, ANY).matrix(|row, col| col <= row), bell),
        (
            Lines::rooks([40, 40], ANY, exactly(3)).matrix(|_, _| true),
            (1600u64 * 1599 * 1598 / 6).into(),
        ),
    ] {
        let settings =
            Settings { by_cost: true, most_work: Some(200_000_000), ..Settings::default() };
        assert_eq!(answer(&matrix, Goal::Count, &settings).0.count(), expected);
    }
}
