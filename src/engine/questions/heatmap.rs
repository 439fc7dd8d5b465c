//! Counts, for each of some sets of placements, the solutions that have one of them.

use std::sync::Arc;

use itertools::Itertools;
use num_bigint::BigUint;
use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

use super::solutions::{Halt, Solutions, ask};
use crate::engine::method::Weigher;
use crate::engine::method::sink::{Sink, Work};
use crate::engine::{Observer, Outcome, Outline, Refusal, Settings};
use crate::matrix::{Assumption, Lists, Matrix, OptionId, Permutation};
use crate::stop::Stopped;

/// What it costs to list one solution and add it to the tally.
const WORK_PER_LISTED: Work = 100;

/// Each set is in order, and a solution has at most one option of it. The outcome has the count of
/// all the solutions.
pub(crate) fn heatmap(
    matrix: &Matrix,
    sets: &Lists<OptionId>,
    settings: &Settings,
    observer: &mut dyn Observer,
) -> Result<(Outcome, Option<Vec<BigUint>>), Refusal> {
    let zeros = vec![BigUint::ZERO; sets.len()];
    let (mut outcome, heats) = ask(matrix, settings, observer, zeros, |it| count_sets(it, sets))?;
    outcome.plan = Outline::new("goal", "heat map", "").of(outcome.plan.parts);
    Ok((outcome, heats))
}

fn count_sets(solutions: &mut Solutions, sets: &Lists<OptionId>) -> Result<Vec<BigUint>, Halt> {
    let (count, work) = solutions.count_all()?;
    solutions.outcome.sum = count.clone().into();
    if count == BigUint::ZERO {
        return Ok(vec![count; sets.len()]);
    }
    if let Some(diagram) = solutions.diagram(&count)? {
        let counts = diagram.option_counts(solutions.stop())?;
        let total = |set: &[OptionId]| set.iter().map(|&option| &counts[option as usize]).sum();
        return Ok(sets.iter().map(total).collect());
    }
    let orbits = Orbits::new(sets, solutions.symmetries());
    let one_count = work.max(solutions.settings.quantum);
    let heats = if count * WORK_PER_LISTED < BigUint::from(one_count) * sets.len() {
        solutions.note("tally", "a tally of the listed solutions", "there are few enough");
        tally(solutions, sets, &orbits)?
    } else {
        solutions.note("assumptions", "a count for each cell", "there are too many to list");
        count_each(solutions, sets, &orbits)?
    };
    Ok(orbits.orbit_of.iter().map(|&orbit| heats[orbit as usize].clone()).collect())
}

/// Sets that a symmetry takes to each other are in equally many solutions.
struct Orbits {
    /// The symmetries that take each set to a set.
    symmetries: Vec<Permutation>,
    /// By set.
    orbit_of: Vec<u32>,
    /// By orbit: its sets, without those that repeat an earlier one.
    members: Lists<u32>,
}

impl Orbits {
    fn new(sets: &Lists<OptionId>, symmetries: &[Permutation]) -> Self {
        let mut first_like = FxHashMap::default();
        let firsts =
            sets.iter().zip(0..).map(|(set, index)| *first_like.entry(set).or_insert(index));
        let firsts: Vec<u32> = firsts.collect();
        let (mut joined, mut kept) = (UnionFind::new(sets.len()), Vec::new());
        for symmetry in symmetries {
            let image = |set: &[OptionId]| {
                let image = set.iter().map(|&option| symmetry[option as usize]).sorted_unstable();
                first_like.get(image.as_slice()).copied()
            };
            if let Some(images) = sets.iter().map(image).collect::<Option<Vec<u32>>>() {
                firsts.iter().zip(images).for_each(|(&set, image)| _ = joined.union(set, image));
                kept.push(symmetry.clone());
            }
        }
        let mut numbers = FxHashMap::default();
        let number = |&set: &u32| {
            let next = numbers.len() as u32;
            *numbers.entry(joined.find_mut(set)).or_insert(next)
        };
        let orbit_of: Vec<u32> = firsts.iter().map(number).collect();
        let members = Lists::grouped(numbers.len(), || {
            let distinct = (0..).zip(&firsts).filter(|&(set, &first)| set == first);
            distinct.map(|(set, _)| (orbit_of[set as usize], set))
        });
        Self { symmetries: kept, orbit_of, members }
    }
}

/// By orbit. Any matrix can be answered in this way.
fn count_each(
    solutions: &mut Solutions,
    sets: &Lists<OptionId>,
    orbits: &Orbits,
) -> Result<Vec<BigUint>, Halt> {
    let mut heats = Vec::new();
    for members in orbits.members.iter() {
        solutions.report(heats.len() as f64 / orbits.members.len() as f64);
        heats.push(solutions.count(&[Assumption::one_of(sets[members[0]].iter().copied())])?);
    }
    Ok(heats)
}

/// By orbit. A solution meets an orbit's sets as often as its images do, so one can stand for them
/// all, and the sets of the orbit share the tally equally.
fn tally(
    solutions: &mut Solutions,
    sets: &Lists<OptionId>,
    orbits: &Orbits,
) -> Result<Vec<BigUint>, Halt> {
    let matrix = Matrix { symmetries: orbits.symmetries.clone(), ..solutions.matrix.clone() };
    let orbits_met = Lists::grouped(matrix.option_count(), || {
        let members = (0..).zip(orbits.members.iter());
        members.flat_map(|(orbit, members)| {
            members.iter().flat_map(|&set| &sets[set]).map(move |&option| (option, orbit))
        })
    });
    let (is_symmetric, count) = (!matrix.symmetries.is_empty(), orbits.members.len());
    let counts = solutions.weigh(&matrix, Arc::new(Tally { orbits_met, count, is_symmetric }))?;
    let mut heats = vec![BigUint::ZERO; count];
    for (orbit, total) in counts.totals(1, None) {
        heats[orbit as usize] = total / orbits.members[orbit as u32].len();
    }
    Ok(heats)
}

struct Tally {
    /// By option: the orbit of each set that it is in.
    orbits_met: Lists<u32>,
    count: usize,
    is_symmetric: bool,
}

impl Weigher for Tally {
    fn weigh(&self, solutions: &Lists<OptionId>, sink: &mut Sink) -> Result<(), Stopped> {
        let (mut totals, mut original) = (vec![0u64; self.count], Vec::new());
        for options in solutions.iter() {
            sink.subproblem.restore_into(options, &mut original);
            let orbits = original.iter().flat_map(|&option| &self.orbits_met[option]);
            orbits.for_each(|&orbit| totals[orbit as usize] += 1);
        }
        for (orbit, total) in (0..).zip(totals).filter(|&(_, total)| total > 0) {
            sink.add_under(orbit, total);
        }
        sink.poll()
    }

    fn work_per_solution(&self) -> Work {
        0
    }

    fn is_symmetric(&self) -> bool {
        self.is_symmetric
    }
}
