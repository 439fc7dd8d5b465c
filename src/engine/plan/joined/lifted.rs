//! Searches a matrix whose options are whole solutions of the parts.

use crate::engine::Outline;
use crate::engine::method::sink::{NO_CUTOFF, Want, Work};
use crate::engine::method::{Estimate, Task};
use crate::engine::plan::saved::Saved;
use crate::engine::plan::{AnyPlan, Plan, Results, Status, rules};
use crate::engine::split::family::Family;
use crate::engine::split::lift::Lift;
use crate::engine::split::parts::Parts;
use crate::stop::Stopped;

pub(super) struct Lifted<'m> {
    lift: Lift,
    search: AnyPlan<'m>,
    wanted: usize,
}

impl<'m> Lifted<'m> {
    pub fn new(task: &Task<'m>, parts: &Parts, families: Vec<Family>) -> Self {
        let Want::First(wanted) = task.want else { unreachable!("only a find is lifted") };
        let (lift, lifted) = Lift::new(&task.subproblem, parts, families);
        let search = rules::search(&Task { cutoff: NO_CUTOFF, ..task.on(lifted) }, Saved::Fresh);
        Self { lift, search, wanted: wanted.try_into().unwrap_or(usize::MAX) }
    }
}

impl Plan for Lifted<'_> {
    fn run(&mut self, budget: Work, results: &mut Results) -> Result<Status, Stopped> {
        let mut own = Results::default();
        let status = results.lend(&mut *self.search, budget, &mut own);
        let found = own.found.iter().flat_map(|options| self.lift.expand(options));
        results.found.extend(found.take(self.wanted));
        status
    }

    fn outline(&self) -> Outline {
        self.search.outline()
    }

    fn save(&self) -> Saved {
        Saved::Fresh
    }

    fn share(&self) -> f64 {
        self.search.share()
    }

    fn estimate(&self) -> Estimate {
        self.search.estimate()
    }
}
