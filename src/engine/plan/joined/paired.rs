//! Counts the pairs of a solution from each of two lists that have no item in common.

use crate::engine::method::sink::Work;
use crate::engine::method::{Estimate, Task};
use crate::engine::methods::counting::{Calculation, Progress, pairs};
use crate::engine::model::root::Roots;
use crate::engine::plan::saved::Saved;
use crate::engine::plan::{Plan, Results, Status};
use crate::engine::split::family::Family;
use crate::engine::split::parts::Parts;
use crate::engine::{Counts, Outline};
use crate::stop::Stopped;

pub(super) struct Paired<'m> {
    task: Task<'m>,
    calculation: Box<dyn Calculation>,
    spent: Work,
    counted: Counts,
}

impl<'m> Paired<'m> {
    pub fn new(
        task: &Task<'m>,
        parts: &Parts,
        families: Vec<Family>,
        saved: Saved,
    ) -> Result<Self, Stopped> {
        let (whole, settings) = (&task.subproblem, task.settings());
        let mut calculation =
            pairs::calculation(whole, parts, families, settings.symmetry, &settings.stop)?;
        if let Saved::Attempt { state: Some(state), .. } = saved {
            calculation.restore(&state);
        }
        Ok(Self { task: task.clone(), calculation, spent: 0, counted: Counts::default() })
    }
}

impl Plan for Paired<'_> {
    fn run(&mut self, budget: Work, results: &mut Results) -> Result<Status, Stopped> {
        let (context, mut sink) = (self.task.context, self.task.sink());
        sink.budget = budget;
        let progress = self.calculation.advance(context, &mut context.memory.lease(), &mut sink);
        self.spent += sink.work;
        results.work += sink.work;
        results.steps += sink.steps;
        let Progress::Finished(counts) = progress? else { return Ok(Status::Paused) };
        counts.into_iter().for_each(|(cost, count)| sink.add_at(cost, count));
        self.counted = sink.take_counts();
        self.counted.scale(self.task.roots[0].weight);
        Ok(Status::Done)
    }

    fn outline(&self) -> Outline {
        let reason = "a pair that meets is subtracted at its first common item";
        Outline::new("pairs", "all pairs, less those that meet", reason)
    }

    fn save(&self) -> Saved {
        let (counted, pending) = (Counts::default(), Roots(self.task.roots.to_vec()));
        Saved::Attempt { counted, pending, state: Some(self.calculation.save()) }
    }

    fn counted(&self) -> Counts {
        self.counted.clone()
    }

    fn share(&self) -> f64 {
        self.spent as f64 / (self.spent as f64 + self.estimate().work + 1.0)
    }

    fn estimate(&self) -> Estimate {
        self.calculation.estimate()
    }
}
