//! The vector kernel against dancing links, on every instruction set that this processor has.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::matrices::{Square, bar};
use super::random::Rng;
use crate::engine::cpu::Cpu;
use crate::engine::method::sink::{NO_CUTOFF, Sink, Want};
use crate::engine::methods::search::bits::Bits;
use crate::engine::methods::search::links::Links;
use crate::engine::methods::search::{Space, search};
use crate::engine::model::root::Root;
use crate::engine::model::subproblem::Subproblem;
use crate::matrix::{Bounds, Entry, Matrix};
use crate::stop::Stop;

/// Two words of two letters, each from a list of 4,200, must be the same.
#[test]
fn bitsets_hold_a_large_matrix_if_it_is_dense() {
    let word = |option: u32| {
        let letters = [option % 4200 % 70, option % 4200 / 70];
        let tinted = letters.into_iter().zip(2..).map(|(it, item)| Entry::tinted(item, it + 1));
        [Entry::plain(option / 4200)].into_iter().chain(tinted)
    };
    let items = vec![Bounds::PRIMARY, Bounds::PRIMARY, Bounds::SECONDARY, Bounds::SECONDARY];
    let matrix = Matrix { items, options: (0..8400).map(word).collect(), ..Matrix::default() };
    assert!(Bits::supports(&matrix) && !Bits::is_small(&matrix));
    assert_eq!(compare(&matrix).0, 4200);
}

/// Returns the number of solutions, and whether the kernel had a part in counting them.
fn compare(matrix: &Matrix) -> (usize, bool) {
    let (stop, subproblem) = (Stop::new(), Subproblem::of(matrix));
    let run = |space: &mut dyn Space, want| {
        let mut sink = Sink::new(want, &subproblem, NO_CUTOFF, &stop);
        assert!(search(space, &Root::whole(), &mut sink, None).unwrap().is_empty());
        let found = sink.found.iter().map(|found| subproblem.restore(found));
        let found = found.collect::<BTreeSet<_>>();
        (sink.take_counts().count(1, None), found, sink.steps)
    };
    let (_, expected, _) = run(&mut Links::new(matrix), Want::Every);
    let (_, _, plain_steps) = run(&mut Bits::new(&subproblem, Cpu::chosen(), false), Want::Count);
    let mut is_used = true;
    for cpu in Cpu::all() {
        let (count, _, steps) = run(&mut Bits::new(&subproblem, cpu, true), Want::Count);
        assert_eq!(count, expected.len().into(), "{cpu:?}");
        assert_eq!(run(&mut Bits::new(&subproblem, cpu, true), Want::Every).1, expected, "{cpu:?}");
        is_used &= steps != plain_steps;
    }
    (expected.len(), is_used)
}

#[test]
fn lanes_that_each_give_an_option() {
    for (size, diagonals) in [(7, false), (8, true), (11, true), (12, true)] {
        let mut matrix = Square { size, layers: 1, amount: size, diagonals }.matrix();
        bar(&mut matrix, &mut Rng::with_seed(size.into()));
        let (solutions, is_used) = compare(&matrix);
        assert!(solutions > 0 && is_used, "{size}");
    }
}

#[test]
fn lanes_that_may_give_none() {
    let mut telling = 0;
    for seed in 0..60 {
        let mut rng = Rng::with_seed(seed);
        let (size, layers) = [(5, 1), (6, 1), (7, 1), (4, 2)][rng.usize(..4)];
        let mut matrix = Square { size, layers, amount: 2, diagonals: true }.matrix();
        for bounds in &mut matrix.items {
            if bounds.lo == 2 {
                let lo = rng.u32(..size);
                *bounds = Bounds { lo, hi: [lo, lo + 2, Bounds::UNLIMITED][rng.usize(..3)] };
            }
        }
        // A row is then a lane that must give an option; a column is a need outside the lanes.
        for _ in 0..rng.u8(..3) {
            matrix.items[(size * size + rng.u32(..2 * size)) as usize] = Bounds::PRIMARY;
        }
        bar(&mut matrix, &mut rng);
        let (solutions, is_used) = compare(&matrix);
        telling += u32::from(solutions > 0 && is_used);
    }
    assert!(telling >= 20, "the kernel counted only {telling} of the cases");
}

#[test]
fn listing_keeps_just_the_solutions_within_a_cutoff() {
    let (stop, mut telling) = (Stop::new(), 0);
    for seed in 0..40 {
        let mut rng = Rng::with_seed(seed);
        let (size, amount) = [(8, 8), (6, 2), (7, 2)][rng.usize(..3)];
        let mut matrix = Square { size, layers: 1, amount, diagonals: true }.matrix();
        for bounds in matrix.items.iter_mut().filter(|bounds| bounds.lo == 2) {
            *bounds = Bounds { lo: 0, hi: Bounds::UNLIMITED };
        }
        let (least, most) = [(-9, -6), (-1, -1), (-9, 9), (2, 3)][rng.usize(..4)];
        matrix.costs = Some(matrix.option_ids().map(|_| rng.i128(least..=most)).collect());
        let subproblem = Subproblem::of(&matrix);
        let list = |space: &mut dyn Space, cutoff| {
            let mut sink = Sink::new(Want::Every, &subproblem, cutoff, &stop);
            assert!(search(space, &Root::whole(), &mut sink, None).unwrap().is_empty());
            (sink.found.iter().map(|it| subproblem.restore(it)).sorted().collect_vec(), sink.steps)
        };
        let mut expected = list(&mut Links::new(&matrix), NO_CUTOFF).0;
        let costs = expected.iter().map(|it| matrix.total_cost(it)).sorted().collect_vec();
        let cutoff = costs[costs.len() * rng.usize(..4) / 5];
        expected.retain(|solution| matrix.total_cost(solution) <= cutoff);
        let plain_steps = list(&mut Bits::new(&subproblem, Cpu::chosen(), false), cutoff).1;
        for cpu in Cpu::all() {
            let (found, steps) = list(&mut Bits::new(&subproblem, cpu, true), cutoff);
            assert_eq!(found, expected, "{seed} {cpu:?}");
            telling += u32::from(steps != plain_steps && cpu.name() == "portable");
        }
    }
    assert!(telling >= 20, "the kernel listed only {telling} of the cases");
}

#[cfg(target_arch = "aarch64")]
#[test]
fn arm_has_a_vector_kernel() {
    assert_eq!(Cpu::all().last().map(|cpu| cpu.name()), Some("neon"));
}
