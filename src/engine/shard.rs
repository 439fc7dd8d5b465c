//! Cuts a run into shares that depend on the matrix alone: on no processor, thread or memory.

use std::cmp::Reverse;
use std::collections::VecDeque;

use fixedbitset::FixedBitSet;
use sha2::{Digest, Sha256};

use super::bits::Bits;
use super::job::Job;
use super::parts::Parts;
use super::root::{Decision, Root};
use super::route::Search;
use super::search::{Branch, Cursor, Space, estimate};
use super::sink::{MILLISECOND, NO_CEILING, Sink, Want};
use super::subproblem::Subproblem;
use super::sweep::Sweeper;
use super::symmetry::orbits;
use super::{Settings, Shard};

use crate::stop::Stopped;

/// Dealt in turn, this many roots give shares of nearly one size.
const ROOTS_PER_SHARD: usize = 48;
/// Each shard repeats the cut, so a search with fewer steps than `LONG_SEARCH` gets a coarse one.
const FEW_ROOTS_PER_SHARD: usize = 6;
const LONG_SEARCH: f64 = 1e9;
/// About how many times faster the vector kernel gets through a tree.
const KERNEL_SPEED: f64 = 200.0;
const MOST_ROOTS: usize = 1 << 20;

/// The roots of one shard, and a checksum of the roots of all.
pub(super) fn share(job: &Job, shard: Shard) -> Result<(Vec<Root>, u64), Stopped> {
    let mut roots = Vec::new();
    for (index, variant) in job.variants.iter().enumerate() {
        let wanted = (shard.of as usize).div_ceil(job.variants.len().div_ceil(8));
        roots.extend(cut(
            job,
            lead(variant.subproblem(job.matrix)),
            Root::whole(index, 1.0),
            wanted,
        )?);
    }
    let mut checksum = Sha256::new();
    // Largest first. Like ones are shuffled, in a way that no dependency can change.
    let mut dealt: Vec<_> = (0u64..).zip(roots).collect();
    let size = |root: &Root| root.share.to_bits() >> f64::MANTISSA_DIGITS;
    dealt.sort_unstable_by_key(|(index, root)| {
        (Reverse(size(root)), index.wrapping_mul(0x9E37_79B9_7F4A_7C15))
    });
    for (_, root) in &dealt {
        let mut add = |word: u64| checksum.update(word.to_le_bytes());
        [u64::MAX, root.variant as u64, root.weight].into_iter().for_each(&mut add);
        root.decisions().for_each(|decision| {
            add(2 * u64::from(decision.option()) + u64::from(matches!(decision, Decision::Take(_))))
        });
    }
    let mut own: Vec<_> =
        dealt.into_iter().skip(shard.index as usize).step_by(shard.of as usize).collect();
    own.sort_by_key(|&(index, _)| index);
    let total: f64 = own.iter().map(|(_, root)| root.share).sum();
    let own = own.into_iter().map(|(_, mut root)| {
        root.share /= total.max(f64::MIN_POSITIVE);
        root
    });
    Ok((
        own.collect(),
        checksum.finalize()[..6].iter().fold(0, |cut, &byte| cut << 8 | u64::from(byte)),
    ))
}

/// Roots that decide only the lead part leave a product or a join possible in each shard.
fn lead(mut subproblem: Subproblem<'_>) -> Subproblem<'_> {
    let undecided = FixedBitSet::with_capacity(subproblem.matrix.option_count());
    for find in [Parts::apart, Parts::joined] {
        if let Some(parts) = find(&subproblem.matrix, &undecided) {
            subproblem = parts.focus(&subproblem);
        }
    }
    Subproblem { costs: Vec::new(), ..subproblem }
}

fn cut(
    job: &Job,
    subproblem: Subproblem,
    whole: Root,
    shards: usize,
) -> Result<Vec<Root>, Stopped> {
    let stop = &job.settings.stop;
    let mut space = Search::usual(&subproblem, &Settings::default()).plain_space(&subproblem);
    let mut sink = Sink::new(Want::First(1), &subproblem, NO_CEILING, stop);
    let search_steps = estimate(&mut *space, &whole, &mut sink, MILLISECOND / 50)?.steps;
    let speed = if Bits::has_lanes(&subproblem.matrix) { KERNEL_SPEED } else { 1.0 };
    let is_long = search_steps > LONG_SEARCH * speed;
    // Each root of a sweep costs nearly as much as the whole, so a sweep gets as few as will do.
    let is_narrow = is_long
        && Sweeper::order(&subproblem, f64::INFINITY, stop)?
            .is_some_and(|order| order.log_states().exp2() < search_steps);
    let each = match (is_narrow || shards == 1, is_long) {
        (true, _) => 1,
        (false, true) => ROOTS_PER_SHARD,
        (false, false) => FEW_ROOTS_PER_SHARD,
    };
    let wanted = shards.saturating_mul(each).min(MOST_ROOTS);
    let symmetric = (job.may_use_symmetry() && !is_narrow)
        .then(|| orbits(&subproblem.matrix, &whole, wanted.max(10_000)))
        .flatten();
    let mut open = VecDeque::from(symmetric.map_or(vec![whole], |orbits| orbits.roots));
    let mut roots = Vec::new();
    let most = open.len() + 16 * wanted;
    while let Some(root) = open.pop_front() {
        if root.share * wanted as f64 <= 1.0 || roots.len() + open.len() >= most {
            roots.push(root);
            continue;
        }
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
