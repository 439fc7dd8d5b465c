//! Lists solutions in the order of the ranks.
//!
//! Searching in that order would forgo the best choices, so the solutions with a given beginning
//! are collected by the usual plan and sorted. Where there are too many for that, the beginning
//! is lengthened in each possible way: by one more rank, or, once the ranks are settled, by the
//! placement that takes the first of them that is left, or at last by a link, which has no rank.

use std::borrow::Cow;

use super::saved::{Region, Saved};
use super::{AnyPlan, Plan, Results, Status, rules};
use crate::engine::Outline;
use crate::engine::method::Task;
use crate::engine::method::sink::Work;
use crate::engine::methods::classes::{Classes, listing_key};
use crate::engine::model::partial::Partial;
use crate::engine::model::subproblem::Subproblem;
use crate::matrix::{Assumption, Lists, Matrix, OptionId};
use crate::stop::Stopped;

/// Batches grow with the output, so the first solutions come soon and later ones cheaply.
const FIRST_BATCH: usize = 1000;
const LARGEST_BATCH_OPTIONS: usize = 4 << 20;
/// A batch that has this many solutions after so many quanta is not waited for.
const SLOW_BATCH: (usize, f64) = (50, 100.0);
/// After this many failures on one path, batches shrink, so that a deep path is cheap.
const PATIENCE: u32 = 6;

/// The solutions that have these ranks and no other before `rest`, and these placements, and no
/// other link before `later_links`.
#[derive(Default)]
struct Beginning {
    ranks: Vec<u32>,
    rest: u32,
    placements: Vec<OptionId>,
    later_links: OptionId,
}

/// The ways to lengthen a beginning of these lengths that are still to come.
struct Fork {
    ranks: usize,
    placements: usize,
    ways: Ways,
}

enum Ways {
    Ranks(std::ops::Range<u32>),
    /// The last goes first.
    Placements(Vec<OptionId>),
    Links(std::ops::Range<OptionId>),
}

pub(crate) struct Listing<'m> {
    task: Task<'m>,
    regions: Vec<Region>,
    /// Present where only the first of each class is listed.
    classes: Option<Classes<'m>>,
    wanted: usize,
    /// By rank: the placements that begin there.
    starting: Lists<OptionId>,
    /// The placements without a rank.
    links: std::ops::Range<OptionId>,
    has_one_rank_each: bool,
    beginning: Beginning,
    /// The placements that the beginning's ranks make certain.
    certain: Partial<'m>,
    forks: Vec<Fork>,
    batch: AnyPlan<'m>,
    collected: Results,
    collected_options: usize,
    listed: usize,
    failures: u32,
}

impl<'m> Listing<'m> {
    pub fn new(task: &Task<'m>, regions: &[Region], wanted: u64, is_distinct: bool) -> Self {
        let matrix = task.context.matrix;
        let ranks = matrix.placement_ids().flat_map(|option| matrix.ranks_of(option));
        let count = ranks.max().map_or(0, |last| last as usize + 1);
        let is_ranked = |&option: &OptionId| matrix.ranks_of(option).next().is_some();
        let ranked = 0..matrix.placement_ids().take_while(is_ranked).count() as OptionId;
        Self {
            task: task.clone(),
            regions: regions.to_vec(),
            classes: is_distinct.then_some(Classes { matrix, stop: &task.settings().stop }),
            wanted: wanted.try_into().unwrap_or(usize::MAX),
            starting: Lists::grouped(count, || ranked.clone().map(|o| (matrix.rank(o), o))),
            links: ranked.end..matrix.placement_ids().end,
            has_one_rank_each: matrix.ranks.iter().all(|ranks| ranks.len() <= 1),
            beginning: Beginning::default(),
            certain: Partial::new(matrix),
            forks: Vec::new(),
            batch: rules::regions(task, regions, Saved::Fresh),
            collected: Results::default(),
            collected_options: 0,
            listed: 0,
            failures: 0,
        }
    }

    fn end(&self) -> u32 {
        self.starting.len() as u32
    }

    fn is_too_large(&self) -> bool {
        let count = self.collected.found.len();
        let most = self.listed.max(FIRST_BATCH).min(self.wanted);
        let most = most.unbounded_shr(self.failures.saturating_sub(PATIENCE));
        let is_slow = self.collected.work as f64 > self.task.quanta(SLOW_BATCH.1)
            && count >= SLOW_BATCH.0.min(self.task.settings().quantum as usize / 100);
        let room = LARGEST_BATCH_OPTIONS.min(self.task.settings().memory / 16).max(1000);
        count > 1 && (count > most || is_slow || self.collected_options > room)
    }

    /// The placement that must have this rank, if only one can.
    fn only_holder(&self, rank: u32) -> Option<OptionId> {
        let only = <[_; 1]>::try_from(&self.starting[rank]).ok();
        only.filter(|_| self.has_one_rank_each).map(|[option]| option)
    }

    /// Forks the beginning, and goes on to the first way, if that is to end here.
    fn fork(&mut self) -> bool {
        let (matrix, end) = (self.task.context.matrix, self.end());
        let Beginning { ranks, rest, placements, later_links } = &mut self.beginning;
        let ways = if *rest < end {
            Ways::Ranks(std::mem::replace(rest, end)..end)
        } else {
            let mut taken: Vec<u32> = placements.iter().flat_map(|&o| matrix.ranks_of(o)).collect();
            taken.sort_unstable();
            match ranks.iter().find(|rank| taken.binary_search(rank).is_err()) {
                Some(&free) => {
                    Ways::Placements(self.starting[free].iter().rev().copied().collect())
                }
                None => {
                    assert!(*later_links < self.links.end, "all placements leave one solution");
                    let next = std::mem::replace(later_links, self.links.end);
                    Ways::Links(next.max(self.links.start)..self.links.end)
                }
            }
        };
        let ends_here = !matches!(ways, Ways::Placements(_));
        self.forks.push(Fork { ranks: ranks.len(), placements: placements.len(), ways });
        ends_here
    }

    /// Moves to the next beginning that a quick test allows. False if there is none.
    fn advance(&mut self) -> bool {
        while let Some(fork) = self.forks.last() {
            self.beginning.placements.truncate(fork.placements);
            for rank in self.beginning.ranks.split_off(fork.ranks) {
                self.only_holder(rank).into_iter().for_each(|option| self.certain.remove(option));
            }
            let (placement, rank) = match &mut self.forks.last_mut().expect("it was seen").ways {
                Ways::Placements(options) => (options.pop(), None),
                Ways::Links(links) => (links.next(), None),
                Ways::Ranks(ranks) => (None, ranks.next()),
            };
            let link = placement.filter(|option| self.links.contains(option));
            self.beginning.later_links = link.map_or(0, |link| link + 1);
            if let Some(option) = placement {
                self.beginning.placements.push(option);
                return true;
            }
            let Some(rank) = rank else {
                self.forks.pop();
                continue;
            };
            let holder = self.only_holder(rank);
            if holder.is_none_or(|option| self.certain.fits(option)) {
                holder.into_iter().for_each(|option| self.certain.add(option));
                self.beginning.ranks.push(rank);
                self.beginning.rest = rank + 1;
                return true;
            }
        }
        false
    }

    /// The matrix whose solutions have the beginning.
    fn narrowed(&self) -> Matrix {
        let (matrix, Beginning { ranks, rest, placements, later_links }) =
            (self.task.context.matrix, &self.beginning);
        let mut at_rank = vec![Assumption::one_of([]); ranks.len()];
        let mut passed_over = Vec::new();
        for option in matrix.placement_ids() {
            let mut is_passed_over = self.links.contains(&option)
                && option < *later_links
                && !placements.contains(&option);
            for rank in matrix.ranks_of(option).filter(|rank| rank < rest) {
                match ranks.binary_search(&rank) {
                    Ok(index) => at_rank[index].options.push(option),
                    Err(_) => is_passed_over = true,
                }
            }
            passed_over.extend(is_passed_over.then_some(option));
        }
        let chosen = placements.iter().map(|&option| Assumption::one_of([option]));
        let assumptions =
            [Assumption::none_of(passed_over)].into_iter().chain(at_rank).chain(chosen);
        matrix.assuming(&assumptions.collect::<Vec<_>>())
    }

    fn hand_over(&mut self, results: &mut Results) -> Result<(), Stopped> {
        let matrix = self.task.context.matrix;
        let mut found = std::mem::take(&mut self.collected.found);
        found.sort_by_cached_key(|options| listing_key(matrix, matrix.placements(options)));
        self.listed += found.len();
        for options in found {
            self.task.settings().stop.check()?;
            if self.classes.as_ref().map_or(Ok(true), |classes| classes.is_first(&options))? {
                results.found.push(options);
            }
        }
        Ok(())
    }
}

impl Plan for Listing<'_> {
    fn run(&mut self, budget: Work, results: &mut Results) -> Result<Status, Stopped> {
        let before = self.collected.found.len();
        // A short turn cannot overshoot the batch by much.
        let turn = self.task.quanta(1.0) as Work + self.collected.work / 2;
        let status = results.lend(&mut *self.batch, budget.min(turn), &mut self.collected)?;
        let found = &self.collected.found[before..];
        self.collected_options += found.iter().map(|options| options.len() + 16).sum::<usize>();
        let has_beginning = if status == Status::Done {
            let is_large = self.collected.found.len() > 1;
            self.failures = self.failures.saturating_sub(is_large.into());
            self.hand_over(results)?;
            self.advance()
        } else if self.is_too_large() {
            self.failures = (self.failures + 1).min(PATIENCE + 16);
            self.fork() || self.advance()
        } else {
            return Ok(Status::Paused);
        };
        if !has_beginning {
            return Ok(Status::Done);
        }
        let matrix = self.narrowed();
        let costs = matrix.costs.clone().unwrap_or_default();
        let task = self.task.on(Subproblem::priced(Cow::Owned(matrix), costs));
        self.batch = rules::regions(&task, &self.regions, Saved::Fresh);
        (self.collected, self.collected_options) = (Results::default(), 0);
        Ok(Status::Paused)
    }

    fn outline(&self) -> Outline {
        let reason = "those with one beginning are collected and sorted";
        Outline::new("listing", "batches of solutions", reason).of([self.batch.outline()])
    }

    fn save(&self) -> Saved {
        Saved::Fresh
    }

    fn share(&self) -> f64 {
        if self.forks.is_empty() { self.batch.share() } else { 0.0 }
    }
}
