//! For parts that meet only in items held once: lists their solutions, and goes on from those.
//!
//! A count searches the lead part, and joins each of its solutions with the lists; two parts with
//! many solutions are both listed, and paired. A search for a few solutions lifts the lists into a
//! matrix of their own.

use std::borrow::Cow;
use std::sync::Arc;

use super::saved::Saved;
use super::{AnyPlan, Plan, Results, Status, rules};
use crate::engine::method::sink::{NO_CUTOFF, Want, Work};
use crate::engine::method::{Estimate, Lease, Task};
use crate::engine::methods::counting::{Calculation, Progress, pairs};
use crate::engine::methods::search::searcher::best_store;
use crate::engine::model::root::{Root, Roots};
use crate::engine::model::subproblem::Subproblem;
use crate::engine::split::family::{Collector, Family};
use crate::engine::split::join::Join;
use crate::engine::split::lift::Lift;
use crate::engine::split::parts::Parts;
use crate::engine::split::symmetry::generate;
use crate::engine::tuning::PROBING;
use crate::engine::{Counts, Outline};
use crate::matrix::Permutation;
use crate::stop::Stopped;

/// A search among more options than this would be slower than that of the parts themselves.
const MOST_LIFTED: f64 = 800_000.0;
/// Shorter lists than so many solutions for each quantum are joined as quickly by bitsets alone.
const LEAST_PAIRED: f64 = 0.03;
/// A part is listed up to so many of its symmetries.
const LARGEST_GROUP: usize = 16;

pub(super) struct Listed<'m> {
    task: Task<'m>,
    /// Of the last stage; the lists are made again in each run.
    saved: Saved,
    lease: Lease<'m>,
    stage: Stage<'m>,
    action: String,
}

enum Stage<'m> {
    Unexamined,
    Listing(Box<Listing<'m>>),
    Joining(AnyPlan<'m>),
    /// With the work so far.
    Pairing(Box<dyn Calculation>, Work),
    Paired(Counts),
    Lifting(AnyPlan<'m>, Lift),
}

struct Listing<'m> {
    parts: Parts,
    families: Vec<Family>,
    /// Whether the first family has the lead part, for the sake of pairing.
    is_paired: bool,
    /// For the families that have been probed: the work and the solutions that are foreseen.
    foreseen: Vec<(f64, f64)>,
    /// So many families are listed.
    listed: usize,
    in_hand: Option<(AnyPlan<'m>, Arc<Collector>)>,
    spent: Work,
}

impl Listing<'_> {
    fn is_probed(&self) -> bool {
        self.foreseen.len() == self.families.len()
    }

    fn release_lead(&mut self) {
        self.is_paired = false;
        self.families[0].members.remove(0);
        if self.families[0].members.is_empty() {
            self.families.remove(0);
            self.foreseen.remove(0);
        }
    }
}

impl<'m> Listed<'m> {
    pub fn suits(task: &Task) -> bool {
        let is_lifted = matches!(task.want, Want::First(_)) && task.is_whole();
        (task.want == Want::Count || is_lifted) && task.subproblem.costs.is_empty()
    }

    pub fn new(task: &Task<'m>, saved: Saved) -> Self {
        let (lease, action) = (task.context.memory.lease(), "a look for parts to join".to_owned());
        Self { task: task.clone(), saved, lease, stage: Stage::Unexamined, action }
    }

    fn is_join(&self) -> bool {
        self.task.want == Want::Count
    }

    /// The task of listing a part in its own numbers.
    fn listing_task(&self, member: &Subproblem, symmetries: Vec<Permutation>) -> Task<'m> {
        let member = Subproblem::priced(Cow::Owned(member.matrix.as_ref().clone()), Vec::new());
        // The search may use no others, since only these are applied to what it lists.
        member.found_symmetries.get_or_init(|| symmetries);
        let task = self.task.on(member).within([Root::whole()]).wanting(Want::Every);
        Task { cutoff: NO_CUTOFF, ..task }
    }

    fn examine(&mut self, work: &mut Work) -> Option<Listing<'m>> {
        let whole = &self.task.subproblem;
        *work += self.task.per_entry(50.0) as Work;
        let least_others = if self.is_join() { 1 } else { 2 };
        let parts = Parts::joined(whole, &self.task.roots)?;
        (parts.others.len() >= least_others).then_some(())?;
        let is_begun = matches!(&self.saved, Saved::Attempt { pending, .. } if !pending.0.iter().any(Root::is_whole));
        let is_paired =
            self.is_join() && self.task.is_whole() && !is_begun && pairs::applies(whole, &parts);
        let lead = (is_paired || !self.is_join()).then_some(&parts.lead);
        let families = Family::gather(whole, &parts, lead.into_iter().chain(&parts.others));
        self.action = format!("listing of {} parts", parts.others.len() + 1);
        Some(Listing {
            parts,
            families,
            is_paired,
            foreseen: Vec::new(),
            listed: 0,
            in_hand: None,
            spent: 0,
        })
    }

    /// Looks at one more family. False if the lists would grow too long.
    fn probe(&self, listing: &mut Listing, work: &mut Work) -> Result<bool, Stopped> {
        let task =
            self.listing_task(&listing.families[listing.foreseen.len()].members[0], Vec::new());
        let foreseen = best_store(&task, work)?.1;
        listing.foreseen.push((foreseen.work, foreseen.solutions));
        let most = if self.is_join() { self.lease.room() as f64 / 32.0 } else { MOST_LIFTED };
        let solutions = |listing: &Listing| listing.foreseen.iter().map(|it| it.1).sum::<f64>();
        if listing.is_paired && listing.is_probed() {
            let is_short = listing.foreseen.iter().any(|it| it.1 < self.task.quanta(LEAST_PAIRED));
            if is_short || solutions(listing) > most / 8.0 {
                listing.release_lead();
            }
        }
        Ok(listing.is_paired || solutions(listing) <= most)
    }

    /// False if the lists grow too long.
    fn list(
        &mut self,
        listing: &mut Listing<'m>,
        budget: Work,
        results: &mut Results,
    ) -> Result<bool, Stopped> {
        let (family, mut own) = (&mut listing.families[listing.listed], Results::default());
        let (plan, collector) = listing.in_hand.get_or_insert_with(|| {
            let (parts, mut group) = (&listing.parts, vec![Vec::new()]);
            if listing.is_paired && self.task.settings().symmetry {
                let part = if listing.listed == 0 { &parts.lead } else { &parts.others[0] };
                let symmetries = pairs::symmetries(&self.task.subproblem, parts, part);
                group = generate(
                    &self.listing_task(&family.members[0], symmetries).subproblem,
                    LARGEST_GROUP,
                );
            }
            let task = self.listing_task(&family.members[0], group[1..].to_vec());
            let collector = Arc::new(Collector::new(group));
            let task = Task { weigher: Some(collector.clone()), ..task };
            (rules::search(&task, Saved::Fresh), collector)
        });
        let mut sizes = collector.sizes();
        if results.lend(&mut **plan, budget, &mut own)? == Status::Done {
            family.solutions = collector.take(&self.task.settings().stop)?;
            results.work += 10 * family.solutions.values().len() as Work;
            assert_eq!(
                plan.counted().count(1, None),
                family.solutions.len().into(),
                "each came once"
            );
            (listing.listed, listing.in_hand, sizes) = (listing.listed + 1, None, (0, 0));
        }
        listing.spent += own.work;
        let lists = listing.families.iter().map(|family| &family.solutions);
        let (solutions, options) =
            lists.fold(sizes, |(count, sum), list| (count + list.len(), sum + list.values().len()));
        let shared = listing.parts.is_shared.iter().filter(|&&shared| shared).count();
        let fits = self.lease.hold(solutions * (8 + shared / 8) + 10 * options);
        Ok(fits && options < 1 << 30 && (self.is_join() || solutions as f64 <= MOST_LIFTED))
    }

    fn combine(&mut self, mut listing: Listing) -> Result<Option<Stage<'m>>, Stopped> {
        let (whole, settings) = (&self.task.subproblem, self.task.settings());
        if listing.is_paired && !pairs::pays(whole, &listing.families) {
            listing.release_lead();
        }
        let Listing { parts, families, is_paired, .. } = listing;
        let count = parts.others.len() + 1;
        let listed: usize = families.iter().map(|family| family.solutions.len()).sum();
        if is_paired {
            self.action = format!(
                "join of 2 parts by their first common item, with {listed} solutions listed"
            );
            let mut pairs =
                pairs::calculation(whole, &parts, families, settings.symmetry, &settings.stop)?;
            if let Saved::Attempt { state: Some(state), .. } = std::mem::take(&mut self.saved) {
                pairs.restore(&state);
            }
            return Ok(Some(Stage::Pairing(pairs, 0)));
        } else if self.is_join() {
            self.action = format!("join of {count} parts, with {listed} solutions listed");
            return Ok(Join::new(whole, &parts, &families).map(|join| {
                let lead = self.task.on(parts.focus(whole)).wanting(Want::Every);
                let lead = Task { weigher: Some(Arc::new(join)), ..lead };
                Stage::Joining(rules::search(&lead, std::mem::take(&mut self.saved)))
            }));
        }
        self.action = format!("search among the {listed} solutions of {count} parts");
        let (lift, lifted) = Lift::new(whole, &parts, families);
        let task = Task { cutoff: NO_CUTOFF, ..self.task.on(lifted) };
        Ok(Some(Stage::Lifting(rules::search(&task, Saved::Fresh), lift)))
    }

    /// A guess at the work that is left, the last stage's too.
    fn work_left(&self, listing: &Listing) -> f64 {
        let (count, parts) =
            (listing.families.len() as f64, listing.parts.others.len() as f64 + 1.0);
        let scale = count / listing.foreseen.len() as f64;
        let (work, solutions) = listing
            .foreseen
            .iter()
            .fold((0.0, 0.0), |sum, it| (sum.0 + scale * it.0, sum.1 + scale * it.1));
        let last = match (listing.is_paired, self.is_join()) {
            (true, _) => pairs::work(solutions),
            // One wide operation tests a thousand pairs, and symmetry spares most of the lead's.
            // Each further part is chosen for each of those that are left.
            (_, true) => {
                solutions.powi(2) / 500.0 * (solutions / count).powf((parts / 2.0 - 1.0).min(1.0))
            }
            (_, false) => 1e3 * solutions,
        };
        (work - listing.spent as f64).max(work / 8.0) + last
    }

    fn last_stage(&self) -> Option<&dyn Plan> {
        match &self.stage {
            Stage::Joining(plan) | Stage::Lifting(plan, _) => Some(&**plan),
            _ => None,
        }
    }
}

impl Plan for Listed<'_> {
    fn run(&mut self, budget: Work, results: &mut Results) -> Result<Status, Stopped> {
        match &mut self.stage {
            Stage::Joining(plan) => return plan.run(budget, results),
            Stage::Pairing(pairs, spent) => {
                let mut sink = self.task.sink();
                sink.budget = budget;
                let progress = pairs.advance(self.task.context, &mut self.lease, &mut sink);
                (*spent, results.work, results.steps) =
                    (*spent + sink.work, results.work + sink.work, results.steps + sink.steps);
                let Progress::Finished(counts) = progress? else { return Ok(Status::Paused) };
                counts.into_iter().for_each(|(cost, count)| sink.add_at(cost, count));
                let mut counts = sink.take_counts();
                counts.scale(self.task.roots[0].weight);
                self.stage = Stage::Paired(counts);
                return Ok(Status::Done);
            }
            Stage::Paired(_) => return Ok(Status::Done),
            Stage::Lifting(plan, lift) => {
                let Want::First(most) = self.task.want else { unreachable!("a find is lifted") };
                let mut own = Results::default();
                let status = results.lend(&mut **plan, budget, &mut own);
                let found = own.found.iter().flat_map(|options| lift.expand(options));
                results.found.extend(found.take(most as usize));
                return status;
            }
            Stage::Unexamined | Stage::Listing(_) => {}
        }
        let next = match std::mem::replace(&mut self.stage, Stage::Unexamined) {
            Stage::Listing(mut listing) if !listing.is_probed() => {
                self.probe(&mut listing, &mut results.work)?.then_some(Stage::Listing(listing))
            }
            Stage::Listing(mut listing) if listing.listed < listing.families.len() => {
                self.list(&mut listing, budget, results)?.then_some(Stage::Listing(listing))
            }
            Stage::Listing(listing) => {
                let options = listing.families.iter().map(|it| it.solutions.values().len());
                results.work += 10 * options.sum::<usize>() as Work;
                self.combine(*listing)?
            }
            _ => self.examine(&mut results.work).map(|listing| Stage::Listing(Box::new(listing))),
        };
        Ok(next.map_or(Status::GaveUp, |next| {
            self.stage = next;
            Status::Paused
        }))
    }

    fn outline(&self) -> Outline {
        let kind = if self.is_join() { "join" } else { "lift" };
        let reason = "they meet only in items that are held once";
        Outline::new(kind, &self.action, reason).of(self.last_stage().map(Plan::outline))
    }

    fn save(&self) -> Saved {
        match &self.stage {
            Stage::Joining(plan) => plan.save(),
            Stage::Pairing(pairs, _) => {
                let (counted, pending) = (Counts::default(), Roots(self.task.roots.to_vec()));
                Saved::Attempt { counted, pending, state: Some(pairs.save()) }
            }
            _ => self.saved.clone(),
        }
    }

    fn counted(&self) -> Counts {
        match (&self.stage, &self.saved) {
            (Stage::Paired(counted), _) | (_, Saved::Attempt { counted, .. }) => counted.clone(),
            _ => self.last_stage().map(Plan::counted).unwrap_or_default(),
        }
    }

    fn share(&self) -> f64 {
        match &self.stage {
            Stage::Pairing(pairs, spent) => {
                *spent as f64 / (*spent as f64 + pairs.estimate().work + 1.0)
            }
            _ => self.last_stage().map_or(0.0, Plan::share),
        }
    }

    fn estimate(&self) -> Estimate {
        let probing = self.task.quanta(PROBING / 2.0);
        match &self.stage {
            Stage::Unexamined => {
                Estimate::unexamined(self.task.per_entry(50.0) + self.task.quanta(0.1))
            }
            Stage::Listing(listing) if listing.foreseen.is_empty() => Estimate {
                next: probing,
                ..Estimate::unexamined(probing * listing.families.len() as f64 / 3.0)
            },
            Stage::Listing(listing) => Estimate {
                next: if listing.is_probed() { 0.0 } else { probing },
                ..Estimate::new(self.work_left(listing))
            },
            Stage::Pairing(pairs, _) => pairs.estimate(),
            Stage::Paired(_) => Estimate::new(0.0),
            Stage::Joining(plan) | Stage::Lifting(plan, _) => plan.estimate(),
        }
    }
}
