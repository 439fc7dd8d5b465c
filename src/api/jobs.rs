//! The cases that a batch goes through: each of the data's, for each combination of the `-D` values.

use super::case::Case;
use super::defines::{Combinations, Define};
use super::model::{Cases, Model};
use crate::answer::Label;
use crate::stop::Stop;
use crate::text::Result;

pub(super) struct Jobs {
    model: Model,
    combinations: Combinations,
    stage: Stage,
    stop: Stop,
}

/// Of the combination in hand.
enum Stage {
    Unopened,
    Open(Box<Cases>),
    Spent,
}

impl Jobs {
    pub fn new(model: &Model, defines: &[Define], stop: &Stop) -> Self {
        let combinations = Combinations::new(defines);
        Self { model: model.clone(), combinations, stage: Stage::Spent, stop: stop.clone() }
    }

    /// The parameters of the next case, if there may be one. This reads no data.
    pub fn upcoming(&mut self) -> Result<Option<Label>> {
        if matches!(self.stage, Stage::Spent) {
            if !self.combinations.advance(&self.stop)? {
                return Ok(None);
            }
            self.stage = Stage::Unopened;
        }
        let ranges = self.combinations.values().filter(|(define, _)| define.is_range);
        let parameters = ranges.map(|(define, value)| (define.name.to_lowercase(), value));
        Ok(Some(Label { parameters: parameters.collect(), case: None }))
    }

    pub fn next(&mut self) -> Result<Option<(Label, Case)>> {
        while let Some(mut label) = self.upcoming()? {
            let mut cases = match std::mem::replace(&mut self.stage, Stage::Spent) {
                Stage::Open(cases) => *cases,
                _ => self.open(&label)?,
            };
            let Some(case) = cases.next().transpose()? else { continue };
            label.case = (cases.total() > 1).then_some(case.number);
            if cases.len() > 0 {
                self.stage = Stage::Open(Box::new(cases));
            }
            return Ok(Some((label, case)));
        }
        Ok(None)
    }

    /// Skips the rest of a range without an end, and tells whether the last case was in one.
    pub fn leave_endless_range(&mut self) -> bool {
        let was_in_one = self.combinations.leave_endless_range();
        if was_in_one {
            self.stage = Stage::Spent;
        }
        was_in_one
    }

    fn open(&self, label: &Label) -> Result<Cases> {
        self.stop.check()?;
        let model = self.combinations.apply(self.model.clone())?;
        model.cases_until(&self.stop).map_err(|error| match label.parameters.is_empty() {
            true => error,
            false => error.with_note(format!("this is with {label}")),
        })
    }
}
