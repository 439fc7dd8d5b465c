//! For parts that meet only in items held once, such as two colours of queens that share the
//! cells: lists the solutions of each part, and then combines them in one of three ways.
//!
//! - A count searches the lead part, and *joins* each of its solutions with the other lists.
//! - If there are just two parts with many solutions, a count lists both, and *pairs* them.
//! - A search for a few solutions *lifts* the lists into a matrix of their own.

mod lifted;
mod lists;
mod paired;

use std::sync::Arc;

use self::lifted::Lifted;
use self::lists::PartLists;
use self::paired::Paired;
use super::saved::Saved;
use super::{AnyPlan, Plan, Results, Status, rules};
use crate::engine::method::sink::{Want, Work};
use crate::engine::method::{Estimate, Lease, Task};
use crate::engine::methods::counting::pairs;
use crate::engine::model::root::Root;
use crate::engine::split::join::Join;
use crate::engine::split::parts::Parts;
use crate::engine::{Counts, Outline};
use crate::stop::Stopped;

/// The work of looking for parts, for each entry of the matrix.
const EXAMINATION: f64 = 50.0;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Way {
    Join,
    Pair,
    Lift,
}

enum State<'m> {
    Unexamined,
    Listing(Box<PartLists<'m>>),
    Combining(AnyPlan<'m>),
}

pub(super) struct Joined<'m> {
    task: Task<'m>,
    /// How far an earlier run came in combining. The lists are made again in each run.
    saved: Saved,
    lease: Lease<'m>,
    state: State<'m>,
    action: String,
}

impl<'m> Joined<'m> {
    pub fn suits(task: &Task) -> bool {
        let is_lifted = matches!(task.want, Want::First(_)) && task.is_whole();
        (task.want == Want::Count || is_lifted)
            && task.subproblem.costs.is_empty()
            && Parts::handles(task.matrix())
    }

    pub fn new(task: &Task<'m>, saved: Saved) -> Self {
        let (lease, action) = (task.context.memory.lease(), "join of parts".to_owned());
        Self { task: task.clone(), saved, lease, state: State::Unexamined, action }
    }

    /// `None` if the matrix has no such parts.
    fn examine(&self) -> Option<PartLists<'m>> {
        let (task, whole) = (&self.task, &self.task.subproblem);
        let parts = Parts::joined(whole, &task.roots)?;
        let was_joined = matches!(&self.saved, Saved::Attempt { pending, .. }
            if !pending.0.iter().any(Root::is_whole));
        let way = match task.want {
            Want::Count if task.is_whole() && !was_joined && pairs::applies(whole, &parts) => {
                Way::Pair
            }
            Want::Count => Way::Join,
            _ if parts.others.len() > 1 => Way::Lift,
            _ => return None,
        };
        Some(PartLists::new(task, parts, way))
    }

    /// `None` if the lists cannot be joined.
    fn combine(&mut self, lists: PartLists) -> Result<Option<AnyPlan<'m>>, Stopped> {
        let (task, whole) = (&self.task, &self.task.subproblem);
        let (parts, families, way) = lists.finish();
        let count = parts.others.len() + 1;
        let listed: usize = families.iter().map(|family| family.solutions.len()).sum();
        let how = match way {
            Way::Join => "join",
            Way::Pair => "pairing",
            Way::Lift => "lift",
        };
        self.action = format!("{how} of {count} parts, with {listed} solutions listed");
        let saved = self.saved.clone();
        Ok(match way {
            Way::Join => Join::new(whole, &parts, &families, &task.settings().stop)?.map(|join| {
                let lead = task.on(parts.focus(whole)).wanting(Want::Every);
                rules::search(&Task { weigher: Some(Arc::new(join)), ..lead }, saved)
            }),
            Way::Pair => Some(Box::new(Paired::new(task, &parts, families, saved)?)),
            Way::Lift => Some(Box::new(Lifted::new(task, &parts, families))),
        })
    }

    fn combination(&self) -> Option<&dyn Plan> {
        match &self.state {
            State::Combining(plan) => Some(&**plan),
            _ => None,
        }
    }
}

impl Plan for Joined<'_> {
    fn run(&mut self, budget: Work, results: &mut Results) -> Result<Status, Stopped> {
        if let State::Combining(plan) = &mut self.state {
            return plan.run(budget, results);
        }
        let next = match std::mem::replace(&mut self.state, State::Unexamined) {
            State::Listing(mut lists) => match lists.run(budget, results, &mut self.lease)? {
                Status::Paused => Some(State::Listing(lists)),
                Status::Done => self.combine(*lists)?.map(State::Combining),
                Status::GaveUp => None,
            },
            _ => {
                results.work += self.task.per_entry(EXAMINATION) as Work;
                self.examine().map(|lists| State::Listing(Box::new(lists)))
            }
        };
        let Some(next) = next else { return Ok(Status::GaveUp) };
        self.state = next;
        Ok(Status::Paused)
    }

    fn outline(&self) -> Outline {
        let kind = if self.task.want == Want::Count { "join" } else { "lift" };
        let reason = "they meet only in items that are held once";
        Outline::new(kind, &self.action, reason).of(self.combination().map(Plan::outline))
    }

    fn save(&self) -> Saved {
        self.combination().map_or_else(|| self.saved.clone(), Plan::save)
    }

    fn counted(&self) -> Counts {
        match (self.combination(), &self.saved) {
            (Some(plan), _) => plan.counted(),
            (None, Saved::Attempt { counted, .. }) => counted.clone(),
            _ => Counts::default(),
        }
    }

    fn share(&self) -> f64 {
        self.combination().map_or(0.0, Plan::share)
    }

    fn estimate(&self) -> Estimate {
        match &self.state {
            State::Combining(plan) => plan.estimate(),
            // It led in an earlier run, and can add to that work only once it has its lists again.
            _ if matches!(self.saved, Saved::Attempt { .. }) => Estimate::new(0.0),
            State::Listing(lists) => lists.estimate(),
            State::Unexamined => {
                Estimate::unexamined(self.task.per_entry(EXAMINATION) + self.task.quanta(0.1))
            }
        }
    }
}
