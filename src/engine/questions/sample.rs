//! Draws solutions independently, each exactly as likely as any other.
//!
//! Which solutions a seed gives depends on the matrix and on exact counts alone, and never on the
//! plan that found them. So it is the same with any number of threads and on any machine.

use std::sync::Arc;

use itertools::Itertools;
use num_bigint::BigUint;

use super::lottery::Lottery;
use super::solutions::{Halt, Solutions, ask};
use crate::engine::model::partial::Partial;
use crate::engine::model::subproblem::Subproblem;
use crate::engine::random::Rng;
use crate::engine::split::symmetry::generate;
use crate::engine::{Observer, Outcome, Outline, Refusal, Settings};
use crate::matrix::{Assumption, Matrix, OptionId, Permutation};

/// Samples are drawn in batches, which hold at most about so many options.
const BATCH_OPTIONS: u64 = 1 << 26;
/// Each listed solution is looked at with all its images, so a larger group is cut down.
const LARGEST_GROUP: usize = 64;
/// A branch of a descent has no symmetry, and one more count halves it. So it is listed only once
/// it is this much smaller than a whole problem may be.
const LISTED_PART: u64 = 256;

type Solution = Vec<OptionId>;

/// Gives the observer `wanted` samples, or none if there is no solution.
pub(crate) fn sample(
    matrix: &Matrix,
    wanted: u64,
    settings: &Settings,
    observer: &mut dyn Observer,
) -> Result<Outcome, Refusal> {
    let (mut outcome, _) = ask(matrix, settings, observer, (), |it| draw_batches(it, wanted))?;
    outcome.plan = Outline::new("goal", "sample", "").of(outcome.plan.parts);
    Ok(outcome)
}

fn draw_batches(solutions: &mut Solutions, wanted: u64) -> Result<(), Halt> {
    let (count, _) = solutions.count_all()?;
    if count == BigUint::ZERO {
        return Ok(());
    }
    let diagram = solutions.diagram(&count)?;
    let largest = (BATCH_OPTIONS / (solutions.matrix.option_count() as u64 + 64)).max(1);
    // A descent needs dozens of counts for each sample, and each takes at least a quantum.
    let is_few = count <= BigUint::from(wanted.min(largest)) * solutions.settings.quantum;
    match diagram {
        Some(_) => {}
        None if is_few => solutions.note(
            "lottery",
            "a lottery among the listed solutions",
            "there are few enough",
        ),
        None => solutions.note("assumptions", "a descent by counts", "there are too many to list"),
    }
    let (mut rng, mut drawn) = (Rng::with_seed(solutions.settings.seed), 0);
    while drawn < wanted {
        let size = largest.min(wanted - drawn) as usize;
        let batch = match &diagram {
            Some(diagram) => {
                let indices = (0..size).map(|_| below(&count, &mut rng)).collect_vec();
                diagram.solutions(&indices, solutions.stop())?
            }
            None if is_few => draw_from_all(solutions, &count, size, &mut rng)?,
            None => descend(solutions, &count, size, &mut rng)?,
        };
        for options in batch {
            drawn += 1;
            solutions.outcome.sum = BigUint::from(drawn).into();
            if solutions.observer.solution(solutions.matrix.placements(&options)).is_break() {
                return Err(Halt::Stopped);
            }
            solutions.stop().check()?;
        }
    }
    Ok(())
}

/// Each number below `end` is exactly as likely.
fn below(end: &BigUint, rng: &mut Rng) -> BigUint {
    let words = end.bits().div_ceil(32);
    loop {
        let digits = (0..words).map(|_| rng.word() as u32).collect();
        let number = BigUint::new(digits) >> (32 * words - end.bits());
        if number < *end {
            return number;
        }
    }
}

fn draw_from_all(
    solutions: &mut Solutions,
    count: &BigUint,
    size: usize,
    rng: &mut Rng,
) -> Result<Vec<Solution>, Halt> {
    let mut matrix =
        Matrix { symmetries: solutions.symmetries().to_vec(), ..solutions.matrix.clone() };
    let group = generate(&Subproblem::of(&matrix), LARGEST_GROUP);
    matrix.symmetries.retain(|symmetry| group.contains(symmetry));
    draw_listed(solutions, &matrix, group, count, size, rng)
}

/// Lists the matrix's solutions, which number `count`. `group` has all its symmetries.
fn draw_listed(
    solutions: &mut Solutions,
    matrix: &Matrix,
    group: Vec<Permutation>,
    count: &BigUint,
    size: usize,
    rng: &mut Rng,
) -> Result<Vec<Solution>, Halt> {
    let lottery = Arc::new(Lottery::new(group, size, rng));
    solutions.weigh(matrix, lottery.clone())?;
    let winners = lottery.winners();
    // The winners are different solutions in a random order. An independent draw repeats each
    // earlier one with a chance of one in `count`, and is otherwise the next winner.
    let mut used = 0;
    let draw = |_| {
        let index = usize::try_from(below(count, rng)).map_or(used, |index| index.min(used));
        used = used.max(index + 1);
        winners[index].clone()
    };
    Ok((0..size).map(draw).collect())
}

/// The solutions that have the placements `taken` and no other before `from`, and whose next
/// placement is before `to`, if that is given.
struct Branch {
    taken: Vec<OptionId>,
    from: OptionId,
    to: Option<OptionId>,
    count: BigUint,
    /// How many solutions have no next placement before `to`.
    beyond: BigUint,
    /// The places in the batch that it must fill.
    places: Vec<usize>,
}

impl Branch {
    /// That a solution has the placements `taken`, and no other before `end`.
    fn assumptions(&self, end: OptionId) -> Vec<Assumption> {
        let passed = (0..end).filter(|option| self.taken.binary_search(option).is_err());
        let taken = self.taken.iter().map(|&option| Assumption::one_of([option]));
        taken.chain([Assumption::none_of(passed)]).collect()
    }

    /// The placements that may come next, as far as a quick look tells.
    fn candidates(&self, matrix: &Matrix) -> Vec<OptionId> {
        let mut partial = Partial::new(matrix);
        self.taken.iter().for_each(|&option| partial.add(option));
        let options = self.from..self.to.unwrap_or(matrix.placement_ids().end);
        options.filter(|&option| partial.fits(option)).collect()
    }
}

/// Splits the solutions in two again and again, and sends each sample one way or the other with
/// the odds that the counts give. Any matrix can be answered in this way.
fn descend(
    solutions: &mut Solutions,
    count: &BigUint,
    size: usize,
    rng: &mut Rng,
) -> Result<Vec<Solution>, Halt> {
    let (matrix, mut batch, mut filled) = (solutions.matrix, vec![Vec::new(); size], 0);
    let listed_per_sample = (solutions.settings.quantum / LISTED_PART).max(1);
    let (count, places) = (count.clone(), (0..size).collect());
    let mut branches =
        vec![Branch { taken: Vec::new(), from: 0, to: None, count, beyond: BigUint::ZERO, places }];
    while let Some(mut branch) = branches.pop() {
        let size = branch.places.len();
        if branch.to.is_none() && branch.count <= BigUint::from(listed_per_sample) * size {
            let narrowed = matrix.assuming(&branch.assumptions(branch.from));
            let identity = vec![matrix.placement_ids().collect()];
            let drawn = draw_listed(solutions, &narrowed, identity, &branch.count, size, rng)?;
            branch
                .places
                .into_iter()
                .zip(drawn)
                .for_each(|(place, options)| batch[place] = options);
            filled += size;
            solutions.report(filled as f64 / batch.len() as f64);
            continue;
        }
        let candidates = branch.candidates(matrix);
        if let (&[next], Some(_)) = (&candidates[..], branch.to) {
            branch.taken.push(next);
            branches.push(Branch { from: next + 1, to: None, beyond: BigUint::ZERO, ..branch });
            continue;
        }
        // The next placement is usually near, so an open range loses only a few at a time.
        let first_part =
            if branch.to.is_some() { candidates.len() / 2 } else { candidates.len().isqrt() };
        let middle = candidates[first_part - 1] + 1;
        let from_middle = solutions.count(&branch.assumptions(middle))?;
        let later = &from_middle - &branch.beyond;
        let goes_later = |_: &usize| below(&branch.count, rng) < later;
        let (late, early) = branch.places.iter().copied().partition(goes_later);
        let (taken, count) = (branch.taken.clone(), &branch.count - &later);
        let first = Branch {
            taken,
            from: branch.from,
            to: Some(middle),
            count,
            beyond: from_middle,
            places: early,
        };
        let second = Branch { from: middle, count: later, places: late, ..branch };
        branches.extend([second, first].into_iter().filter(|branch| !branch.places.is_empty()));
    }
    Ok(batch)
}
