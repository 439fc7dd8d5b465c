//! What is said about each case on standard error.

use std::time::Duration;

use super::console::Console;
use crate::api::{Answer, Label, Options};
use crate::report::{Format, Presentation, Question, words};
use crate::text::Warning;

pub(super) struct Remarks<'a> {
    console: &'a Console,
    presentation: Presentation,
    stats: bool,
    /// The terms of a range are alike, so each of these is said of the first alone.
    has_warned: bool,
    has_given_reason: bool,
    has_doubted_digits: bool,
}

impl<'a> Remarks<'a> {
    pub fn new(console: &'a Console, presentation: Presentation, stats: bool) -> Self {
        Self {
            console,
            presentation,
            stats,
            has_warned: false,
            has_given_reason: false,
            has_doubted_digits: false,
        }
    }

    pub fn before(&mut self, label: &Label, question: &Question) {
        let warnings = question.case.warnings();
        if !(self.presentation.ranged && self.has_warned) {
            for warning in warnings.iter().cloned() {
                self.console.warn(&match *label == Label::default() {
                    true => warning,
                    false => warning.in_case(label),
                });
            }
        }
        self.has_warned |= !warnings.is_empty();
        let draws = question.shows_solutions && !question.goal.counts();
        if self.presentation.format == Format::Digits
            && draws
            && question.case.has_shapes()
            && !std::mem::replace(&mut self.has_doubted_digits, true)
        {
            self.console.note("digits cannot show where one shape ends and the next begins");
        }
    }

    pub fn after(
        &mut self,
        label: &Label,
        question: &Question,
        answer: &Answer,
        time: Duration,
        options: &Options,
    ) {
        let tally = &answer.tally;
        let would_repeat = self.presentation.ranged && self.has_given_reason;
        if !answer.is_complete() {
            self.stopped(label, answer);
        } else if !tally.has_solution() && !would_repeat {
            self.no_solution(label, question, answer, options);
        }
        if self.stats {
            let mut plan = String::new();
            words::plan(&answer.plan, 1, &mut plan);
            let (steps, time) = (tally.steps, words::duration(time));
            self.console.say(&format!("{}\n{plan}steps: {steps}\ntime: {time}", label.on("plan:")));
        }
    }

    pub fn stopped(&self, label: &Label, answer: &Answer) {
        if self.presentation.format == Format::Bfile {
            self.console.note(&label.on(&words::answer(&answer.tally)));
        }
        // A reader that has gone away stops the run too, and wants to hear no more.
        if answer.share() > 0.0 && self.console.flush().is_continue() {
            let share = words::percent(answer.share());
            self.console.note(&label.on(&format!("{share} of the work is done")));
        }
    }

    fn no_solution(
        &mut self,
        label: &Label,
        question: &Question,
        answer: &Answer,
        options: &Options,
    ) {
        let has_own_words = question.template.as_ref().is_some_and(|it| it.otherwise.is_some());
        let shows_nothing = question.shows_solutions && question.goal.lists() && !has_own_words;
        let why = answer.why_impossible();
        let is_said =
            question.case.warnings().iter().any(|it| it.message().ends_with("no solutions"));
        if let Some(why) = why.filter(|_| !is_said) {
            self.console.warn(&Warning::new(label.on(&format!("no solution: {why}"))));
        }
        // A shard, or a count modulo some number, can be 0 although there are solutions.
        let is_sure = why.is_some() || answer.tally.modulus.is_none();
        let is_single = *label == Label::default() && !self.presentation.silent;
        let conflict = (is_sure && is_single).then(|| {
            let _ = self.console.flush();
            question.case.brief_conflict(options)
        });
        if let Some(conflict) = conflict.flatten() {
            let lead = if why.is_some() { "" } else { "there is no solution, as " };
            self.console.note(&format!("{lead}{}:", conflict.heading()));
            conflict.to_string().lines().for_each(|cause| self.console.say(&format!("  {cause}")));
        } else if why.is_none() && shows_nothing {
            self.console.note(&label.on("there is no solution"));
        }
        self.has_given_reason |= why.is_some() || shows_nothing;
    }
}
