//! Lists the solutions of the parts: first it probes how many there are, and then it searches.

use std::borrow::Cow;
use std::sync::Arc;

use super::Way;
use crate::engine::method::sink::{NO_CUTOFF, Want, Work};
use crate::engine::method::{Estimate, Lease, Task};
use crate::engine::methods::counting::pairs;
use crate::engine::methods::search::probe::TreeSize;
use crate::engine::methods::search::searcher::best_store;
use crate::engine::model::root::Root;
use crate::engine::model::subproblem::Subproblem;
use crate::engine::plan::saved::Saved;
use crate::engine::plan::{AnyPlan, Results, Status, rules};
use crate::engine::split::family::{Collector, Family};
use crate::engine::split::parts::Parts;
use crate::engine::split::symmetry::generate;
use crate::engine::tuning::PROBING;
use crate::matrix::Permutation;
use crate::stop::Stopped;

/// A search among more options than this would be slower than that of the parts themselves.
const MOST_LIFTED: f64 = 800_000.0;
/// Lists with fewer solutions than this for each quantum are joined as quickly as they are paired.
const LEAST_PAIRED: f64 = 0.03;
/// About what a listed solution takes, in bytes, in a join and in a pairing.
const JOINED_BYTES: f64 = 32.0;
const PAIRED_BYTES: f64 = 256.0;
/// A part is listed up to so many of its symmetries.
const LARGEST_GROUP: usize = 16;

pub(super) struct PartLists<'m> {
    task: Task<'m>,
    parts: Parts,
    way: Way,
    /// Unless the way is a join, the first of them has the lead part.
    families: Vec<Family>,
    /// For each family that has been probed.
    sizes: Vec<TreeSize>,
    /// So many families are listed.
    listed: usize,
    in_hand: Option<(AnyPlan<'m>, Arc<Collector>)>,
    spent: Work,
}

impl<'m> PartLists<'m> {
    pub fn new(task: &Task<'m>, parts: Parts, way: Way) -> Self {
        let lead = (way != Way::Join).then_some(&parts.lead);
        let families =
            Family::gather(&task.subproblem, &parts, lead.into_iter().chain(&parts.others));
        let task = task.clone();
        Self { task, parts, way, families, sizes: Vec::new(), listed: 0, in_hand: None, spent: 0 }
    }

    /// Takes one turn. It gives up if the lists grow too long.
    pub fn run(
        &mut self,
        budget: Work,
        results: &mut Results,
        lease: &mut Lease,
    ) -> Result<Status, Stopped> {
        let fits = if !self.is_probed() {
            self.probe(&mut results.work, lease.room())?
        } else if self.listed < self.families.len() {
            self.list(budget, results)?;
            self.fits(lease)
        } else {
            // This pays for indexing the lists, which comes next.
            let options = self.families.iter().map(|family| family.solutions.values().len());
            results.work += 10 * options.sum::<usize>() as Work;
            return Ok(Status::Done);
        };
        Ok(if fits { Status::Paused } else { Status::GaveUp })
    }

    pub fn finish(mut self) -> (Parts, Vec<Family>, Way) {
        if self.way == Way::Pair && !pairs::pays(&self.task.subproblem, &self.families) {
            self.join_instead();
        }
        (self.parts, self.families, self.way)
    }

    fn is_probed(&self) -> bool {
        self.sizes.len() == self.families.len()
    }

    fn probed_solutions(&self) -> f64 {
        self.sizes.iter().map(|size| size.solutions).sum()
    }

    /// A join searches the lead part, and needs no list of it.
    fn join_instead(&mut self) {
        self.way = Way::Join;
        self.families[0].members.remove(0);
        if self.families[0].members.is_empty() {
            self.families.remove(0);
            self.sizes.remove(0);
        }
    }

    /// The task of listing a family, in the numbers of its first member.
    fn listing_task(&self, family: usize, symmetries: Vec<Permutation>) -> Task<'m> {
        let matrix = self.families[family].members[0].matrix.as_ref().clone();
        let member = Subproblem::priced(Cow::Owned(matrix), Vec::new());
        // The search may use no others, since only these are applied to what it lists.
        member.found_symmetries.get_or_init(|| symmetries);
        let task = self.task.on(member).within([Root::whole()]).wanting(Want::Every);
        Task { cutoff: NO_CUTOFF, ..task }
    }

    /// Probes one more family. False if the lists would grow too long for `room` bytes.
    fn probe(&mut self, work: &mut Work, room: usize) -> Result<bool, Stopped> {
        self.sizes.push(best_store(&self.listing_task(self.sizes.len(), Vec::new()), work)?.1);
        if self.way == Way::Pair && self.is_probed() {
            let is_short = |size: &TreeSize| size.solutions < self.task.quanta(LEAST_PAIRED);
            if self.sizes.iter().any(is_short)
                || self.probed_solutions() * PAIRED_BYTES > room as f64
            {
                self.join_instead();
            }
        }
        Ok(match self.way {
            Way::Pair => true,
            Way::Join => self.probed_solutions() * JOINED_BYTES <= room as f64,
            Way::Lift => self.probed_solutions() <= MOST_LIFTED,
        })
    }

    fn begin_family(&self) -> (AnyPlan<'m>, Arc<Collector>) {
        let (parts, mut group) = (&self.parts, vec![Vec::new()]);
        if self.way == Way::Pair && self.task.settings().symmetry {
            let part = if self.listed == 0 { &parts.lead } else { &parts.others[0] };
            let symmetries = pairs::symmetries(&self.task.subproblem, parts, part);
            group = generate(&self.listing_task(self.listed, symmetries).subproblem, LARGEST_GROUP);
        }
        let task = self.listing_task(self.listed, group[1..].to_vec());
        let collector = Arc::new(Collector::new(group));
        let task = Task { weigher: Some(collector.clone()), ..task };
        (rules::search(&task, Saved::Fresh), collector)
    }

    fn list(&mut self, budget: Work, results: &mut Results) -> Result<(), Stopped> {
        let (mut plan, collector) = self.in_hand.take().unwrap_or_else(|| self.begin_family());
        let mut own = Results::default();
        let status = results.lend(&mut *plan, budget, &mut own)?;
        self.spent += own.work;
        if status != Status::Done {
            self.in_hand = Some((plan, collector));
            return Ok(());
        }
        let solutions = collector.take(&self.task.settings().stop)?;
        assert_eq!(plan.counted().count(1, None), solutions.len().into(), "each came once");
        results.work += 10 * solutions.values().len() as Work;
        self.families[self.listed].solutions = solutions;
        self.listed += 1;
        Ok(())
    }

    fn fits(&self, lease: &mut Lease) -> bool {
        let (mut solutions, mut options) =
            self.in_hand.as_ref().map_or((0, 0), |(_, collector)| collector.sizes());
        for family in &self.families {
            solutions += family.solutions.len();
            options += family.solutions.values().len();
        }
        let shared = self.parts.is_shared.iter().filter(|&&shared| shared).count();
        let bytes =
            solutions.saturating_mul(8 + shared / 8).saturating_add(options.saturating_mul(10));
        lease.hold(bytes)
            && options < 1 << 30
            && (self.way != Way::Lift || solutions as f64 <= MOST_LIFTED)
    }

    /// For all that is left, which includes combining the lists.
    pub fn estimate(&self) -> Estimate {
        let (families, parts) = (self.families.len() as f64, self.parts.others.len() as f64 + 1.0);
        let next = if self.is_probed() { 0.0 } else { self.task.quanta(PROBING / 2.0) };
        if self.sizes.is_empty() {
            return Estimate { next, ..Estimate::unexamined(next * families / 3.0) };
        }
        // The families that have not been probed are taken to be like the others.
        let scale = families / self.sizes.len() as f64;
        let listing = scale * self.sizes.iter().map(|size| size.work).sum::<f64>();
        let solutions = scale * self.probed_solutions();
        let combining = match self.way {
            Way::Pair => pairs::work(solutions),
            // One wide operation tests a thousand pairs, and symmetry spares most of the lead's.
            // Each further part is chosen for each pair that is left.
            Way::Join => {
                let further = (solutions / families).powf((parts / 2.0 - 1.0).min(1.0));
                solutions.powi(2) / 500.0 * further
            }
            Way::Lift => 1e3 * solutions,
        };
        let listing_left = (listing - self.spent as f64).max(listing / 8.0);
        Estimate { next, ..Estimate::new(listing_left + combining) }
    }
}
