//! Matchings between two sides that lack only a few of all possible edges.
//!
//! A sweep counts the matchings of each size among the missing edges, and inclusion and exclusion
//! does the rest (Kaplansky and Riordan, "The problem of the rooks and its applications", 1946).

use std::borrow::Cow;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};

use super::graph::Graph;
use super::matchings::Matchings;
use super::{Calculation, Examined, Progress, Technique};
use crate::engine::method::sink::{Sink, Work};
use crate::engine::method::{Context, Estimate, Lease};
use crate::engine::methods::sweep::{self, Order, Pass};
use crate::engine::model::subproblem::Subproblem;
use crate::matrix::{Bounds, Cost, Entry, Matrix};
use crate::stop::Stopped;

pub(super) const TECHNIQUE: Technique = Technique {
    kind: "complement",
    action: "inclusion and exclusion over the missing options",
    reason: "with them, each item of one side would meet each of the other",
    work: 150.0,
    examine,
};

/// Up to so many bits, a sweep of the missing edges is quick whatever the graph.
const NARROW: usize = 20;

/// The graph with its missing edges.
struct Complete {
    /// The vertices of each side.
    sides: [usize; 2],
    /// The options between any two.
    ways: u64,
    sizes: Vec<(usize, Cost)>,
}

struct Complement {
    complete: Complete,
    missing: Pass,
}

fn examine<'m>(subproblem: &Arc<Subproblem<'m>>, context: &Context, _: &mut Lease) -> Examined<'m> {
    let stop = &context.settings.stop;
    let matchings = Graph::of(subproblem, stop)?.as_ref().and_then(Matchings::of);
    let Some((complete, missing)) = matchings.and_then(complete) else { return Ok(None) };
    let costs = vec![1; missing.option_count()];
    let missing = Subproblem::priced(Cow::Owned(missing), costs);
    // A sweep of the present edges needs no more than a bit for each vertex of one side.
    let most_bits = complete.sides[0].min(complete.sides[1]).max(NARROW) as f64;
    let order = Order::find(&missing, stop)?.filter(|order| order.log_states() <= most_bits);
    // A residue of 0 would not tell whether there is a solution, so the counts are exact.
    let pass = order.map(|order| Pass::by_cost(missing, order, None));
    Ok(pass.map(|missing| Box::new(Complement { complete, missing }) as _))
}

/// With a matrix of the missing edges, if those are no more than the present ones.
fn complete(matchings: Matchings) -> Option<(Complete, Matrix)> {
    let (sides, ways) = (matchings.sides.each_ref().map(Vec::len), matchings.most_ways());
    (ways <= 16).then_some(())?;
    let present: u64 = matchings.edges.iter().flatten().map(|edge| edge.1).sum();
    ((sides[0] * sides[1]) as u64 * ways <= 2 * present).then_some(())?;
    let items = vec![Bounds::SECONDARY; sides[0] + sides[1]];
    let mut missing = Matrix { items, ..Matrix::default() };
    for (place, &from) in matchings.sides[0].iter().enumerate() {
        for (own, &to) in matchings.row(place).zip(&matchings.sides[1]) {
            (own..ways)
                .for_each(|_| missing.options.push([from.min(to), from.max(to)].map(Entry::plain)));
        }
    }
    Some((Complete { sides, ways, sizes: matchings.sizes }, missing))
}

impl Complete {
    /// The matchings of a size with no missing edge, from those of each size with only such edges.
    fn count(&self, size: usize, missing: &[BigUint], sink: &mut Sink) -> Result<BigUint, Stopped> {
        let (mut sum, mut completions) = (BigInt::ZERO, BigUint::from(1u32));
        for fixed in (0..=size).rev() {
            let term = BigInt::from(&completions * &missing[fixed]);
            sum += if fixed % 2 == 0 { term } else { -term };
            let [left, right] = self.sides.map(|side| (side + 1 - fixed) as u64);
            completions = completions * left * right * self.ways / (size + 1 - fixed);
            sink.work += 200 + (completions.bits() / 64).pow(2) as Work;
            sink.poll()?;
        }
        Ok(sum.try_into().expect("the terms add up to a count"))
    }
}

impl Calculation for Complement {
    fn estimate(&self) -> Estimate {
        self.missing.estimate(usize::MAX)
    }

    fn advance(
        &mut self,
        context: &Context,
        lease: &mut Lease,
        sink: &mut Sink,
    ) -> Result<Progress, Stopped> {
        match self.missing.advance(context, lease, sink)? {
            sweep::Progress::Paused => return Ok(Progress::Paused),
            sweep::Progress::Full => return Ok(Progress::OutOfMemory),
            sweep::Progress::Finished => {}
        }
        let mut missing = vec![BigUint::ZERO; self.complete.sides[0] + 1];
        self.missing.counts().for_each(|(size, count)| missing[size as usize] += count);
        let mut counts = Vec::new();
        for &(size, cost) in &self.complete.sizes {
            let count = self.complete.count(size, &missing, sink)?;
            counts.extend((count != BigUint::ZERO).then_some((cost, count)));
        }
        Ok(Progress::Finished(counts))
    }

    fn save(&self) -> String {
        self.missing.save()
    }

    fn restore(&mut self, state: &str) {
        self.missing.restore(state);
    }
}
