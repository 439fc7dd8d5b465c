//! Passes what one search says through a report, as it comes.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::{Report, words};
use crate::api::{Answer, Goal, Label, Listener, Solution};
use crate::text::{Error, Result};

/// Where a report's text goes.
pub(crate) trait Outlet: Send {
    /// `Break` says that nobody will see it.
    fn write(&mut self, text: &str) -> ControlFlow<()>;

    /// The share of the work that is done, and what is known so far.
    fn progress(&mut self, _share: f64, _known: &dyn Fn() -> String) {}
}

pub(crate) struct Stream<'a> {
    report: &'a mut dyn Report,
    outlet: &'a mut dyn Outlet,
    label: &'a Label,
    /// What the report has written and the outlet has yet to be given.
    text: String,
    failure: Option<Error>,
}

impl<'a> Stream<'a> {
    pub fn new(report: &'a mut dyn Report, outlet: &'a mut dyn Outlet, label: &'a Label) -> Self {
        Self { report, outlet, label, text: String::new(), failure: None }
    }

    /// Reports one case from its beginning to its end.
    pub fn run(
        mut self,
        goal: Goal,
        search: impl FnOnce(&mut dyn Listener) -> Result<Answer>,
    ) -> Result<Answer> {
        self.report.begin(self.label, goal, &mut self.text);
        let answer = search(&mut self)?;
        self.failure.take().map_or(Ok(()), Err)?;
        self.report.end(self.label, &answer.tally, &mut self.text)?;
        let _ = self.send();
        Ok(answer)
    }

    fn send(&mut self) -> ControlFlow<()> {
        let flow = self.outlet.write(&self.text);
        self.text.clear();
        flow
    }
}

impl Listener for Stream<'_> {
    fn optimum(&mut self, value: i128) {
        self.report.optimum(value, &mut self.text);
        let _ = self.send();
    }

    fn solution(&mut self, solution: Solution) -> ControlFlow<()> {
        self.failure = self.report.solution(&solution.0, &mut self.text).err();
        match self.failure {
            None => self.send(),
            Some(_) => ControlFlow::Break(()),
        }
    }

    fn progress(&mut self, share: f64, count: &BigUint, best: Option<i128>) {
        self.outlet.progress(share, &|| {
            let count = words::grouped(count);
            self.label.on(&match best {
                Some(best) if count == "0" => format!("best so far {best}"),
                Some(best) => format!("{count} so far with the value {best}"),
                None => format!("{count} so far"),
            })
        });
    }
}
