//! Where there is an objective, a goal applies to the cheapest solutions, so their cost comes first.

use super::saved::Saved;
use super::{AnyPlan, Plan, Results, Status};
use crate::engine::method::Task;
use crate::engine::method::sink::{NO_BOUND, Want, Work};
use crate::engine::{Counts, Outline};
use crate::matrix::Cost;
use crate::stop::Stopped;

type Build<'m> = Box<dyn Fn(&Task<'m>, Saved) -> AnyPlan<'m> + 'm>;

pub(crate) struct Stages<'m> {
    task: Task<'m>,
    build: Build<'m>,
    plan: AnyPlan<'m>,
    /// The least cost, once it is proved, and how that was done.
    optimum: Option<(Cost, Option<Outline>)>,
}

impl<'m> Stages<'m> {
    /// `build` makes the plan for each stage. `results` are those that this will be run with.
    pub fn new(task: &Task<'m>, build: Build<'m>, saved: Saved, results: &mut Results) -> Self {
        let task = task.clone();
        let (plan, optimum) = match (saved, &results.best) {
            (Saved::Gathering(saved), Some(best)) => (
                build(&Task { cutoff: best.cost, ..task.clone() }, *saved),
                Some((best.cost, None)),
            ),
            (saved, _) => (build(&task.wanting(Want::Cheapest), saved), None),
        };
        results.is_proved = optimum.is_some();
        Self { task, build, plan, optimum }
    }
}

impl Plan for Stages<'_> {
    fn run(&mut self, budget: Work, results: &mut Results) -> Result<Status, Stopped> {
        let status = self.plan.run(budget, results)?;
        let (Status::Done, None, Some(best)) = (status, &self.optimum, &results.best) else {
            return Ok(status);
        };
        results.is_proved = true;
        self.optimum = Some((best.cost, Some(self.plan.outline())));
        self.plan = (self.build)(&Task { cutoff: best.cost, ..self.task.clone() }, Saved::Fresh);
        Ok(Status::Paused)
    }

    fn outline(&self) -> Outline {
        let first = self.optimum.as_ref().and_then(|(_, outline)| outline.clone());
        let stages = first.into_iter().chain([self.plan.outline()]);
        Outline::new("stages", "the optimum, then its solutions", "there is an objective")
            .of(stages)
    }

    fn save(&self) -> Saved {
        match self.optimum {
            Some(_) => Saved::Gathering(Box::new(self.plan.save())),
            None => self.plan.save(),
        }
    }

    fn counted(&self) -> Counts {
        self.plan.counted()
    }

    fn share(&self) -> f64 {
        self.plan.share()
    }

    fn bound(&self) -> Cost {
        self.optimum.as_ref().map_or_else(|| self.plan.bound(), |(cost, _)| *cost).max(NO_BOUND)
    }
}
