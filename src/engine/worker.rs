//! One thread's work on the roots of one variant.

use fastrand::Rng;
use num_bigint::BigUint;

use super::brute::Brute;
use super::job::Job;
use super::plan::Plan;
use super::root::Root;
use super::route::{Method, Route};
use super::search::{Space, search};
use super::sink::{Pulse, Sink, Want, Work};
use super::sweep::Sweeper;
use crate::matrix::{Cost, Matrix, OptionId};
use crate::stop::Stopped;

/// What came of a root.
#[derive(Default)]
pub(super) struct Harvest {
    /// Not yet multiplied by the root's weight.
    pub count: BigUint,
    pub found: Vec<Vec<OptionId>>,
    /// The part of the root that is still to do.
    pub rest: Vec<Root>,
    pub steps: u64,
    pub work: Work,
    /// Whether the job's ceiling pruned the search.
    pub capped: bool,
}

pub(super) struct Worker<'p, 'm> {
    plan: &'p Plan<'m>,
    job: &'p Job<'p>,
    pulse: &'p dyn Pulse,
    /// For first attempts, until the plan has a route.
    scout: Option<Runner<'p>>,
    runner: Option<Runner<'p>>,
}

impl<'p, 'm> Worker<'p, 'm> {
    pub fn new(plan: &'p Plan<'m>, job: &'p Job<'p>, pulse: &'p dyn Pulse) -> Self {
        Self { plan, job, pulse, scout: None, runner: None }
    }

    pub fn run(&mut self, root: &Root, rng: Rng) -> Result<Harvest, Stopped> {
        let Self { plan, job, pulse, .. } = *self;
        if plan.route().is_none() {
            let scout =
                self.scout.get_or_insert_with(|| Runner::new(&plan.first_route, job, pulse));
            if let Some(harvest) = plan.try_briefly(root, scout, rng.clone())? {
                return Ok(harvest);
            }
            self.scout = None;
            if let Some(harvest) = plan.decide(root, job, pulse)? {
                return Ok(harvest);
            }
        }
        let route = plan.route().unwrap_or(&plan.first_route);
        self.runner.get_or_insert_with(|| Runner::new(route, job, pulse)).run(
            root,
            job.slice,
            Some(rng),
        )
    }
}

enum Tool<'p> {
    Spaces(Vec<Box<dyn Space + 'p>>),
    Sweep(Sweeper<'p>),
    Brute(Brute<'p>),
}

/// A route's strategy, ready to run on any root.
pub(super) struct Runner<'p> {
    pub route: &'p Route<'p>,
    pub job: &'p Job<'p>,
    pub pulse: &'p dyn Pulse,
    tool: Option<Tool<'p>>,
}

impl<'p> Runner<'p> {
    pub fn new(route: &'p Route<'p>, job: &'p Job<'p>, pulse: &'p dyn Pulse) -> Self {
        Self { route, job, pulse, tool: None }
    }

    pub fn sink(&self) -> Sink<'p> {
        let (route, job) = (self.route, self.job);
        let want = if route.join.is_some() { Want::Every } else { job.sink_want() };
        let mut sink = Sink::new(want, &route.subproblem, job.ceiling, self.pulse);
        sink.solution_work += route.join.as_ref().map_or(0, |join| join.work_per_solution());
        sink
    }

    fn tool(&mut self, sink: &mut Sink) -> Result<&mut Tool<'p>, Stopped> {
        let subproblem = &*self.route.subproblem;
        if self.tool.is_none() {
            // Laying out a huge matrix is slow, and so was making the subproblem.
            self.pulse.beat()?;
        }
        let tool = match (self.tool.take(), &self.route.method) {
            (Some(tool), _) => tool,
            (None, Method::Search(search)) => Tool::Spaces(vec![search.space(subproblem, sink)?]),
            (None, Method::Turns(search)) => {
                Tool::Spaces(vec![search.space(subproblem, sink)?, search.plain_space(subproblem)])
            }
            (None, Method::Sweep(order)) => Tool::Sweep(Sweeper { order, job: self.job }),
            (None, Method::Brute) => Tool::Brute(Brute::new(&subproblem.matrix)),
        };
        Ok(self.tool.insert(tool))
    }

    pub fn run(&mut self, root: &Root, budget: Work, rng: Option<Rng>) -> Result<Harvest, Stopped> {
        let mut setup = self.sink();
        let mut sink = self.sink();
        sink.budget = budget;
        let mut rng = rng.filter(|_| self.job.want.is_selective());
        let rest = match self.tool(&mut setup)? {
            Tool::Spaces(spaces) => {
                let turn = rng.as_mut().map_or(0, |rng| rng.usize(..spaces.len()));
                search(&mut *spaces[turn], root, &mut sink, rng)?
            }
            Tool::Brute(brute) => brute.run(root, &mut sink)?,
            Tool::Sweep(sweeper) => sweeper.run(root, &mut sink)?,
        };
        Ok(Harvest { rest, ..self.reap(sink)? })
    }

    /// Turns the solutions of the route's subproblem into those of the job's matrix.
    pub fn reap(&self, mut sink: Sink) -> Result<Harvest, Stopped> {
        let (route, job) = (self.route, self.job);
        let found = std::mem::take(&mut sink.found);
        let restored = found.iter().map(|options| route.subproblem.restore(options));
        let mut harvest = Harvest { count: sink.count(), ..Harvest::default() };
        if let Some(join) = &route.join {
            harvest.count += join.count(&found, &mut sink)?;
        } else if job.least_images {
            harvest.count += restored
                .filter(|solution| is_least_image(job.matrix, solution, job.ceiling))
                .count();
        } else if let Some(lift) = &route.lift {
            let Want::First(most) = job.want else { unreachable!("only a find is lifted") };
            harvest.found =
                found.iter().flat_map(|options| lift.expand(options)).take(most as usize).collect();
        } else {
            harvest.found = restored.collect();
        }
        if let Some(factor) = &route.factor {
            harvest.count *= factor;
        }
        let capped = !matches!(route.method, Method::Sweep(_));
        Ok(Harvest { capped, steps: sink.steps, work: sink.work + 500, ..harvest })
    }
}

/// Whether no smaller image of the solution is a solution within the ceiling.
fn is_least_image(matrix: &Matrix, solution: &[OptionId], ceiling: Cost) -> bool {
    !matrix.equivalence.maps.iter().any(|map| {
        let image: Option<Vec<OptionId>> =
            solution.iter().map(|&option| map[option as usize]).collect();
        image.is_some_and(|mut image| {
            image.sort_unstable();
            *image < *solution && matrix.total_cost(&image) <= ceiling && matrix.is_solution(&image)
        })
    })
}
