//! What is asked of one case, and the writing of its answer while the search goes on.

use std::io::{self, Write};
use std::ops::ControlFlow;

use super::answer::Answer;
use super::case::Case;
use super::checkpoint::Checkpoint;
use super::options::Options;
use super::run::{Listener, Run};
use super::solution::Solution;
use crate::answer::{Goal, Label, Tally};
use crate::problem::{Field, Print};
use crate::report::{Format, Presentation, Printer, Report};
use crate::text::{Error, ErrorKind, Result, Warning};

/// One case with its goal, which asks for no more than will be shown: a list of all solutions
/// that is shown as one number becomes a count.
pub struct Question {
    pub(super) case: Case,
    pub(super) goal: Goal,
    pub(super) label: Label,
    /// The `print` statement, unless it is set aside.
    pub(super) template: Option<Print>,
    presentation: Presentation,
    options: Options,
    /// The name of the case in a checkpoint or a shard result, if there is one.
    pub(super) fingerprint: Option<String>,
    /// The answer that the checkpoint holds.
    pub(super) saved: Option<Tally>,
    run: Option<Result<Run>>,
}

impl Question {
    /// Asks `goal`, or else the file's own. It fails if the presentation cannot show the answer.
    pub fn new(
        case: Case,
        goal: Option<Goal>,
        presentation: Presentation,
        options: &Options,
    ) -> Result<Self> {
        // A shard keeps the statement for `merge`.
        let may_print = goal.is_none() && (presentation.prints() || presentation.silent);
        let template = case.template().filter(|_| may_print);
        let (goal, has_shapes) = (goal.unwrap_or(case.goal()), case.has_shapes());
        presentation.check(goal, case.problem().is_some(), has_shapes)?;
        if template.as_ref().is_some_and(|template| template.text.contains(&Field::Columns)) {
            Format::Columns.check(true, has_shapes)?;
        }
        let (case, goal) = match goal {
            _ if template.is_some() || presentation.shows_solutions() => (case, goal),
            Goal::All => (case.counted_plainly(), Goal::Count),
            Goal::AllDistinct => (case.counted_plainly(), Goal::Distinct),
            Goal::First(most) => (case, Goal::Find(most)),
            Goal::Heatmap => (case.counted_together(), Goal::Count),
            Goal::Forced => (case, Goal::Find(1)),
            _ => (case, goal),
        };
        Ok(Self {
            label: Label { case: (case.number > 1).then_some(case.number), ..Label::default() },
            case,
            goal,
            template,
            presentation,
            options: options.clone(),
            fingerprint: None,
            saved: None,
            run: None,
        })
    }

    /// The case.
    pub fn case(&self) -> &Case {
        &self.case
    }

    /// The goal that will be solved for.
    pub fn goal(&self) -> Goal {
        self.goal
    }

    /// Which case of its batch it is.
    pub fn label(&self) -> &Label {
        &self.label
    }

    /// The case's warnings, each with a note that names the case if there are several.
    pub fn warnings(&self) -> Vec<Warning> {
        let labelled = |warning: &Warning| match self.label.is_empty() {
            true => warning.clone(),
            false => warning.clone().in_case(&self.label),
        };
        self.case.warnings().iter().map(labelled).collect()
    }

    /// Whether the batch's checkpoint holds the answer already, so that there will be no search.
    pub fn is_saved(&self) -> bool {
        self.saved.is_some()
    }

    /// Whether the text of the answer has solutions in it, if there are any.
    pub fn shows_solutions(&self) -> bool {
        (self.template.is_some() || self.presentation.shows_solutions()) && !self.goal.counts()
    }

    /// Whether the file's `print` statement says what to write when there is no solution.
    pub fn has_words_for_no_solution(&self) -> bool {
        self.template.as_ref().is_some_and(|template| template.otherwise.is_some())
    }

    /// Compiles the case now, and starts its time limit. Answering does this if it has not been
    /// done, and reports any failure. Nothing is written or saved here, so a program that must
    /// end at once may do so during this call.
    pub fn compile(&mut self) {
        if self.run.is_none() && !self.is_saved() {
            self.run = Some(Run::prepare(&self.case, self.goal, &self.options));
        }
    }

    /// Solves it, and writes the answer through `report` as case `number` of the output.
    pub(super) fn answer(
        &mut self,
        report: &mut dyn Report,
        number: usize,
        checkpoint: Option<&mut Checkpoint>,
        output: &mut Output<impl Write + Send>,
    ) -> Result<Answer> {
        self.compile();
        let run = self.run.take();
        let template = self.template.as_ref().filter(|_| self.presentation.prints());
        let mut printer = Printer::new(report, template, number);
        let mut stream =
            Stream { printer: &mut printer, output, text: String::new(), failure: None };
        stream.printer.begin(&self.label, self.goal, &mut stream.text);
        let answer = match run {
            Some(run) => run.and_then(|run| self.search(run, checkpoint, &mut stream)),
            None => Ok(self.saved.clone().expect("only a saved case is not compiled").into()),
        };
        let answer = self.case.unless_stopped(self.goal, answer)?;
        stream.failure.take().map_or(Ok(()), Err)?;
        stream.printer.end(&self.label, &answer.tally, &mut stream.text)?;
        let _ = stream.send();
        Ok(answer)
    }

    fn search(
        &self,
        mut run: Run,
        checkpoint: Option<&mut Checkpoint>,
        listener: &mut dyn Listener,
    ) -> Result<Answer> {
        run.witness = self.shows_solutions() || self.fingerprint.is_some();
        match checkpoint.zip(self.fingerprint.as_ref()) {
            Some((checkpoint, fingerprint)) => checkpoint.finish(run, fingerprint),
            None => run.finish(listener),
        }
    }
}

/// Where answers go. After a write has failed, no other is tried.
pub(super) struct Output<W> {
    writer: W,
    written: io::Result<()>,
}

impl<W: Write> Output<W> {
    pub fn new(writer: W) -> Self {
        Self { writer, written: Ok(()) }
    }

    /// `Break` says that nobody will see it.
    pub fn write(&mut self, text: &str) -> ControlFlow<()> {
        if self.is_open() {
            self.written = self.writer.write_all(text.as_bytes());
        }
        if self.is_open() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }

    pub fn is_open(&self) -> bool {
        self.written.is_ok()
    }

    /// Fails if any write did.
    pub fn close(self) -> Result<()> {
        let failed = |cause| Error::new(ErrorKind::Io, format!("cannot write the answer: {cause}"));
        self.written.map_err(failed)
    }
}

/// Passes what a search says through a report, as it comes.
struct Stream<'a, W> {
    printer: &'a mut dyn Report,
    output: &'a mut Output<W>,
    /// What the report has written and the output has yet to be given.
    text: String,
    failure: Option<Error>,
}

impl<W: Write> Stream<'_, W> {
    fn send(&mut self) -> ControlFlow<()> {
        let flow = self.output.write(&self.text);
        self.text.clear();
        flow
    }
}

impl<W: Write + Send> Listener for Stream<'_, W> {
    fn optimum(&mut self, value: i128) {
        self.printer.optimum(value, &mut self.text);
        let _ = self.send();
    }

    fn solution(&mut self, solution: Solution) -> ControlFlow<()> {
        self.failure = self.printer.solution(&solution.0, &mut self.text).err();
        match self.failure {
            None => self.send(),
            Some(_) => ControlFlow::Break(()),
        }
    }
}
