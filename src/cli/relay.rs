//! Passes what one search says on to the report, the progress bar and the checkpoint.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::checkpoint::Checkpoint;
use super::console::Console;
use super::progress::Progress;
use crate::api::{Answer, Goal, Label, Listener, Run, Solution};
use crate::engine::Snapshot;
use crate::error::{Error, ErrorKind, Result};
use crate::report::{Look, Report, words};

pub(super) struct Relay<'a> {
    pub console: &'a Console,
    pub report: &'a mut dyn Report,
    /// With the case's fingerprint.
    pub checkpoint: Option<(&'a mut Checkpoint, &'a str)>,
    pub progress: Progress,
    pub label: &'a Label,
    /// What the report has written and the console has yet to be given.
    pub text: String,
    pub failure: Option<Error>,
}

impl Relay<'_> {
    pub fn run(mut self, run: &Run, goal: Goal) -> Result<Answer> {
        self.report.begin(self.label, goal, &mut self.text);
        let answer = run.finish(&mut self);
        self.progress.hide();
        let answer = answer.map_err(|error| match (&self.checkpoint, error.kind()) {
            (Some((checkpoint, _)), ErrorKind::Data) => error.in_file(&checkpoint.name()),
            _ => error,
        })?;
        if let Some(failure) = self.failure {
            return Err(failure);
        }
        self.report.end(self.label, &answer.tally, &mut self.text)?;
        self.console.print(&self.text);
        Ok(answer)
    }

    fn send(&mut self) -> ControlFlow<()> {
        if self.console.look != Look::Plain && !self.text.is_empty() {
            self.progress.hide();
        }
        let flow = self.console.write(&self.text);
        self.text.clear();
        flow
    }

    fn unless_failed(&mut self, result: Result<()>) -> ControlFlow<()> {
        match result {
            Ok(()) => ControlFlow::Continue(()),
            Err(error) => {
                self.failure = Some(error);
                ControlFlow::Break(())
            }
        }
    }
}

impl Listener for Relay<'_> {
    fn optimum(&mut self, value: i128) {
        self.report.optimum(value, &mut self.text);
        let _ = self.send();
    }

    fn solution(&mut self, solution: Solution) -> ControlFlow<()> {
        let written = self.report.solution(&solution.0, &mut self.text);
        self.unless_failed(written)?;
        self.send()
    }

    fn progress(&mut self, share: f64, count: &BigUint, best: Option<i128>) {
        self.progress.show(share, || {
            let count = words::grouped(count);
            self.label.on(&match best {
                Some(best) if count == "0" => format!("best so far {best}"),
                Some(best) => format!("{count} so far with the value {best}"),
                None => format!("{count} so far"),
            })
        });
    }

    fn save(&mut self, snapshot: &Snapshot) -> ControlFlow<()> {
        let saved = match &mut self.checkpoint {
            Some((checkpoint, fingerprint)) => checkpoint.save_snapshot(fingerprint, snapshot),
            None => Ok(()),
        };
        self.unless_failed(saved)
    }
}
