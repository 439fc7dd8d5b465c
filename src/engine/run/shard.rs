//! Cuts a run into shards. The cut depends on the matrix alone: on no processor, thread or memory.
//!
//! Results of different versions add up only if they were cut alike, so the thresholds here, and
//! all that the cut asks of the methods, must not change. `tests/cli/cuts.rs` pins them.

use std::cmp::Reverse;
use std::collections::VecDeque;

use sha2::{Digest, Sha256};

use crate::engine::Shard;
use crate::engine::cpu::Cpu;
use crate::engine::math::exp2;
use crate::engine::method::Task;
use crate::engine::method::sink::{MILLISECOND, NO_CUTOFF, Sink, Want};
use crate::engine::methods::counting;
use crate::engine::methods::search::bits::Bits;
use crate::engine::methods::search::connected::Connected;
use crate::engine::methods::search::links::Links;
use crate::engine::methods::search::probe::estimate;
use crate::engine::methods::search::{Branch, Cursor, Space};
use crate::engine::methods::sweep::{self, Order};
use crate::engine::model::root::{Decision, Root, Roots};
use crate::engine::model::subproblem::Subproblem;
use crate::engine::plan::rules;
use crate::engine::plan::saved::Region;
use crate::engine::split::automorphisms;
use crate::engine::split::parts::Parts;
use crate::engine::split::symmetry::orbits;
use crate::matrix::OptionId;
use crate::stop::Stopped;

/// Dealt in turn, this many roots give shares of nearly one size.
const ROOTS_PER_SHARD: usize = 48;
/// Each shard repeats the cut, so a search with fewer steps than `LONG_SEARCH` gets a coarse one.
const FEW_ROOTS_PER_SHARD: usize = 6;
const LONG_SEARCH: f64 = 1e9;
/// With fewer steps than this, a search is over before a sweep has its order.
const BRIEF_SEARCH: f64 = 1e6;
/// About how many times faster the vector kernel gets through a tree.
const KERNEL_SPEED: f64 = 200.0;
/// The most work that is spent on looking for symmetries.
const SYMMETRY_SEARCH: f64 = 5e7;
const MOST_ROOTS: usize = 1 << 20;
const MOST_SWEEPS: usize = 1 << 12;
/// Of a product's parts, those with this many options are shared out, up to so many.
const LARGE_PARTS: (usize, usize) = (24, 16);

/// The regions of one shard, and a checksum of those of all.
pub(crate) fn share(
    task: &Task,
    whole: &[Region],
    shard: Shard,
) -> Result<(Vec<Region>, u64), Stopped> {
    let mut dealer = Dealer { shard, checksum: Sha256::new() };
    let mut regions = rules::subcases(task, whole);
    let count = regions.len();
    let mut roots = Vec::new();
    for (index, region) in regions.iter_mut().enumerate() {
        if region.variant.subcase.is_some() && count >= ROOTS_PER_SHARD * shard.of as usize {
            roots.extend(region.roots.0.drain(..).map(|root| (index, root)));
            continue;
        }
        let subproblem = region.variant.subproblem(&task.subproblem);
        let parts = Parts::apart(&subproblem, &[]);
        let large = parts
            .as_ref()
            .filter(|_| index == 0 && region.variant.weight() == 1)
            .map_or(Vec::new(), |it| large(task, it));
        if large.len() > 1 {
            for options in large {
                let part = subproblem.part(options, task.context.matrix);
                let roots = cut(task, &part, shard.of as usize)?.into_iter().map(|root| (0, root));
                let own = dealer.deal(roots.collect()).into_iter().map(|(_, root)| root);
                region.factors.push((options[0], Roots(own.collect())));
            }
            continue;
        }
        // Roots that decide only the lead part leave a product possible in each shard.
        let lead = parts.map(|parts| parts.focus(&subproblem));
        let shards = (shard.of as usize).div_ceil(count.div_ceil(8));
        let own = cut(task, lead.as_ref().unwrap_or(&subproblem), shards)?;
        roots.extend(own.into_iter().map(|root| (index, root)));
        region.roots.0.clear();
    }
    dealer.deal(roots).into_iter().for_each(|(index, root)| regions[index].roots.0.push(root));
    regions.retain(|region| !region.roots.0.is_empty());
    for roots in regions.iter_mut().flat_map(|region| {
        region.factors.iter_mut().map(|(_, roots)| roots).chain([&mut region.roots])
    }) {
        let total: f64 = roots.0.iter().map(|root| root.share).sum();
        roots.0.iter_mut().for_each(|root| root.share /= total.max(f64::MIN_POSITIVE));
    }
    let checksum = dealer.checksum.finalize();
    Ok((regions, checksum[..6].iter().fold(0, |cut, &byte| cut << 8 | u64::from(byte))))
}

/// The parts whose counts can be shared out one by one, and multiplied when the shards are merged.
fn large<'p>(task: &Task, parts: &'p Parts) -> Vec<&'p Vec<OptionId>> {
    let has_objective = task.matrix().costs.is_some() && !task.settings().by_cost;
    let is_large = |part: &&Vec<OptionId>| {
        task.want == Want::Count && !has_objective && part.len() >= LARGE_PARTS.0
    };
    [&parts.lead].into_iter().chain(&parts.others).filter(is_large).take(LARGE_PARTS.1).collect()
}

struct Dealer {
    shard: Shard,
    checksum: Sha256,
}

impl Dealer {
    /// This shard's roots, each with the number of its region.
    fn deal(&mut self, roots: Vec<(usize, Root)>) -> Vec<(usize, Root)> {
        // Largest first. Like ones are shuffled, in a way that no dependency can change.
        let mut dealt: Vec<_> = (0u64..).zip(roots).collect();
        let size = |root: &Root| root.share.to_bits() >> f64::MANTISSA_DIGITS;
        dealt.sort_unstable_by_key(|(index, (_, root))| {
            (Reverse(size(root)), index.wrapping_mul(0x9E37_79B9_7F4A_7C15))
        });
        for (_, (region, root)) in &dealt {
            let mut add = |word: u64| self.checksum.update(word.to_le_bytes());
            [u64::MAX, *region as u64, root.weight].into_iter().for_each(&mut add);
            root.decisions().for_each(|decision| add(i64::from(decision) as u64));
        }
        let own = dealt.into_iter().skip(self.shard.index as usize).step_by(self.shard.of as usize);
        let mut own: Vec<_> = own.collect();
        own.sort_by_key(|&(index, _)| index);
        own.into_iter().map(|(_, root)| root).collect()
    }
}

fn cut(task: &Task, subproblem: &Subproblem, shards: usize) -> Result<Vec<Root>, Stopped> {
    let (stop, whole) = (&task.settings().stop, Root::whole());
    stop.check()?;
    // Likewise, roots that decide only the lead part leave a join possible.
    let plain = match Parts::joined(subproblem, &[]) {
        Some(parts) => Some(parts.focus(subproblem)),
        None if subproblem.costs.is_empty() => None,
        None => Some(subproblem.with(subproblem.matrix.as_ref().clone(), Vec::new())),
    };
    let (priced, subproblem) = (subproblem, plain.as_ref().unwrap_or(subproblem));
    stop.check()?;
    let has_bits = Bits::is_small(&subproblem.matrix);
    let space: Box<dyn Space> = match has_bits {
        true => Box::new(Bits::coarse(subproblem, Cpu::chosen())),
        false => Box::new(Links::new(&subproblem.matrix)),
    };
    let mut space = Connected::around(space, &subproblem.matrix);
    let mut sink = Sink::new(Want::First(1), subproblem, NO_CUTOFF, stop);
    let search_steps = estimate(&mut *space, &[Root::whole()], &mut sink, MILLISECOND / 50)?.steps;
    let speed = if has_bits && Bits::has_lanes(subproblem) { KERNEL_SPEED } else { 1.0 };
    let is_long = search_steps > LONG_SEARCH * speed;
    if is_long && task.want == Want::Count && counting::is_quick(priced, task.context)? {
        return Ok(vec![whole]);
    }
    let order =
        if search_steps > BRIEF_SEARCH * speed { Order::find(subproblem, stop)? } else { None };
    let order = order.filter(|order| exp2(order.log_states()) < search_steps);
    // Roots of a sweep share no states, so a sweep gets as few as will do.
    let is_narrow = order.is_some();
    let halved = order.map(|order| sweep::cut(subproblem, &order, shards.min(MOST_SWEEPS)));
    if let Some(roots) = halved.filter(|roots| roots.len() > 1) {
        return Ok(roots);
    }
    let each = match (is_narrow || shards == 1, is_long) {
        (true, _) => 1,
        (false, true) => ROOTS_PER_SHARD,
        (false, false) => FEW_ROOTS_PER_SHARD,
    };
    let wanted = shards.saturating_mul(each).min(MOST_ROOTS);
    let is_symmetric = task.settings().symmetry && task.weigher.is_none() && !is_narrow;
    // A lead part without its costs or its partners may have symmetries that the whole has not.
    if is_symmetric && plain.is_none() {
        automorphisms::find(subproblem, search_steps.min(SYMMETRY_SEARCH) as u64, stop)?;
    }
    let symmetric = match is_symmetric {
        true => orbits(subproblem, &whole, wanted.max(10_000), stop)?,
        false => None,
    };
    let mut open = VecDeque::from(symmetric.map_or(vec![whole], |orbits| orbits.roots));
    let mut roots = Vec::new();
    let most = open.len() + 16 * wanted;
    while let Some(root) = open.pop_front() {
        if root.share * wanted as f64 <= 1.0 || roots.len() + open.len() >= most {
            roots.push(root);
            continue;
        }
        stop.check()?;
        match children(&mut *space, &root, &mut sink)? {
            Some(children) => open.extend(children),
            None => roots.push(root),
        }
    }
    Ok(roots)
}

/// One step of the search. `None` where the root is a single solution.
fn children(
    space: &mut dyn Space,
    root: &Root,
    sink: &mut Sink,
) -> Result<Option<Vec<Root>>, Stopped> {
    let Some(mut cursor) = Cursor::at(space, root, sink)? else {
        return Ok(Some(Vec::new()));
    };
    let mut choice = match cursor.branch(sink)? {
        Branch::Done => return Ok(Some(Vec::new())),
        Branch::Solution => return Ok(None),
        Branch::Choose(choice) => Some(choice),
    };
    let (mut children, mut excluded, mut part) = (Vec::new(), Vec::new(), 1.0);
    while let (Some(now), Some(option)) = (choice, cursor.candidates.pop()) {
        children.push(
            root.child(&[&excluded[..], &[Decision::Take(option)]].concat(), part * now.odds()),
        );
        excluded.push(Decision::Exclude(option));
        (choice, part) = (now.without_next(), part * (1.0 - now.odds()));
    }
    children.extend(choice.map(|_| root.child(&excluded, part)));
    Ok(Some(children))
}
