//! What is said about each case on standard error.

use std::time::Duration;

use qsolve::{Answer, Format, Options, Question, Warning};

use super::args::SolveArgs;
use super::console::Console;
use super::quantities::{duration, percent};

pub(super) struct Remarks<'a> {
    arguments: &'a SolveArgs,
    options: Options,
    console: &'a Console,
    /// The terms of a range are alike, so each of these is said of the first alone.
    has_warned: bool,
    has_given_reason: bool,
    has_doubted_digits: bool,
}

fn is_in_range(question: &Question) -> bool {
    !question.label().parameters.is_empty()
}

impl<'a> Remarks<'a> {
    pub fn new(arguments: &'a SolveArgs, options: Options, console: &'a Console) -> Self {
        Self {
            arguments,
            options,
            console,
            has_warned: false,
            has_given_reason: false,
            has_doubted_digits: false,
        }
    }

    pub fn before(&mut self, question: &Question) {
        let warnings = question.warnings();
        if !(is_in_range(question) && self.has_warned) {
            warnings.iter().for_each(|warning| self.console.warn(warning));
        }
        self.has_warned |= !warnings.is_empty();
        if self.arguments.output.format == Format::Digits
            && question.shows_solutions()
            && question.case().kinds().iter().any(|kind| kind.has_shape)
            && !std::mem::replace(&mut self.has_doubted_digits, true)
        {
            self.console.note("digits cannot show where one shape ends and the next begins");
        }
    }

    pub fn after(&mut self, question: &Question, answer: &Answer, time: Duration) {
        let would_repeat = is_in_range(question) && self.has_given_reason;
        if !answer.is_complete() {
            self.stopped(question, answer);
        } else if answer.has_solution() == Some(false) && !would_repeat {
            self.no_solution(question, answer);
        }
        if self.arguments.stats {
            let plan: String = answer.plan().lines().map(|line| format!("  {line}\n")).collect();
            let (heading, steps) = (question.label().on("plan:"), answer.steps());
            self.console.say(&format!("{heading}\n{plan}steps: {steps}\ntime: {}", duration(time)));
        }
    }

    fn stopped(&self, question: &Question, answer: &Answer) {
        let label = question.label();
        if self.arguments.output.format == Format::Bfile {
            self.console.note(&label.on(&answer.to_string()));
        }
        // A reader that has gone away stops the run too, and wants to hear no more.
        if answer.share() > 0.0 && self.console.flush().is_continue() {
            let share = percent(answer.share());
            self.console.note(&label.on(&format!("{share} of the work is done")));
        }
    }

    fn no_solution(&mut self, question: &Question, answer: &Answer) {
        let (case, label, why) = (question.case(), question.label(), answer.why_impossible());
        let shows_nothing = question.shows_solutions()
            && question.goal().lists()
            && !question.has_words_for_no_solution();
        let is_said = case.warnings().iter().any(|it| it.message().ends_with("no solutions"));
        if let Some(why) = why.filter(|_| !is_said) {
            self.console.warn(&Warning::new(label.on(&format!("no solution: {why}"))));
        }
        // One shard can be without a solution although the problem has some.
        let is_single = label.is_empty() && self.arguments.long.shard.is_none();
        let conflict = is_single.then(|| {
            let _ = self.console.flush();
            case.quick_conflict(&self.options)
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
