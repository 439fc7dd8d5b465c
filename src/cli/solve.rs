//! `qsolve FILE`: takes each case through the library, and prints its answer.

use std::collections::HashSet;
use std::time::Instant;

use itertools::Itertools;

use super::Status;
use super::args::SolveArgs;
use super::console::Console;
use super::defines::{self, Define};
use super::jobs::Jobs;
use super::progress::Progress;
use super::remarks::Remarks;
use super::watchdog::Watchdog;
use crate::api::{Answer, Case, Checkpoint, Entry, Goal, Label, Model, Options, Run};
use crate::api::{Sense, ShardResult, Tally};
use crate::report::{Format, Presentation, Printer, Question, Report, Stream, words};
use crate::text::{Error, ErrorKind, Result};

struct Session<'a> {
    arguments: &'a SolveArgs,
    defines: Vec<Define>,
    console: &'a Console,
    watchdog: Watchdog,
    presentation: Presentation,
    report: Box<dyn Report>,
    remarks: Remarks<'a>,
    checkpoint: Option<Checkpoint>,
    /// The cases so far, where they make a shard result.
    entries: Vec<Entry>,
    /// What there is to say of the case in hand, should it be stopped before its search.
    unknown: (Label, Tally),
    answered: usize,
    /// That of the cases so far, unless one was stopped.
    status: Status,
    /// The first answer, in words.
    summary: String,
    started: Instant,
}

pub(super) fn run(arguments: &SolveArgs, console: &Console) -> Result<Status> {
    let defines = defines_in_force(arguments)?;
    let ranged = defines.iter().any(|define| define.is_range);
    let mut presentation = arguments.output.presentation(ranged, console);
    // A shard prints only its result, and `merge` chooses the format.
    presentation.silent = arguments.long.shard.is_some();
    // Until the file is read, the answer might be an optimum, of which even 0 is no bound.
    let goal = arguments.goal.goal().unwrap_or(Goal::Optimum);
    let mut session = Session {
        arguments,
        defines,
        console,
        watchdog: Watchdog::start(arguments.long.time_limit, console)?,
        presentation,
        report: presentation.report(),
        remarks: Remarks::new(console, presentation, arguments.stats),
        checkpoint: None,
        entries: Vec::new(),
        unknown: (Label::default(), Tally::unknown(goal, None)),
        answered: 0,
        status: Status::Answered,
        summary: String::new(),
        started: Instant::now(),
    };
    let complete = match session.answer_all() {
        Err(error) if error.kind() == ErrorKind::Stopped => {
            let (label, tally) = &session.unknown;
            console.print(&session.report.whole(label, tally)?);
            session.remarks.stopped(label, &tally.clone().into());
            false
        }
        ended => ended?,
    };
    session.close(complete)
}

fn defines_in_force(arguments: &SolveArgs) -> Result<Vec<Define>> {
    let mut defines = defines::in_force(&arguments.problem.defines)?;
    if arguments.long.shard.is_some() && defines.iter().any(Define::is_endless) {
        let message = "a shard must finish, so its ranges need an end";
        return Err(Error::new(ErrorKind::Usage, message));
    }
    // A line of a b-file starts with its index, even if it is the only one.
    if arguments.output.format == Format::Bfile && !defines.iter().any(|define| define.is_range) {
        defines.iter_mut().for_each(|define| define.is_range = true);
    }
    Ok(defines)
}

impl Session<'_> {
    /// Tells whether every case was finished.
    fn answer_all(&mut self) -> Result<bool> {
        let model = self.load()?;
        let long = &self.arguments.long;
        if let Some(path) = &long.checkpoint {
            let checkpoint = Checkpoint::open(path)?.every(long.checkpoint_every);
            self.checkpoint = Some(self.preparing(|| self.claim(checkpoint, &model))?);
        }
        // A b-file has no gaps.
        let goes_on = long.time_limit_each.is_some() && self.presentation.format != Format::Bfile;
        let (mut jobs, mut complete) = (self.jobs(&model), true);
        while let Some(label) = jobs.upcoming()? {
            self.unknown.0 = label;
            let Some((label, case)) = self.preparing(|| jobs.next())? else { break };
            if !self.answer(label, case)? {
                complete = false;
                if !goes_on || self.watchdog.stop.is_due() {
                    break;
                }
                jobs.leave_endless_range();
            }
        }
        Ok(complete)
    }

    fn load(&mut self) -> Result<Model> {
        let problem = &self.arguments.problem;
        let model = self.preparing(|| problem.parse(self.console))?;
        // Nothing that is unknown depends on which the sense is.
        let sense = model.has_objective().then_some(Sense::Maximize);
        let usual = sense.map_or(Goal::Count, |_| Goal::Optimum);
        self.unknown.1 = Tally::unknown(self.arguments.goal.goal().unwrap_or(usual), sense);
        self.preparing(|| problem.feed(model, None, self.console))
    }

    fn jobs(&self, model: &Model) -> Jobs {
        Jobs::new(model, &self.defines, &self.watchdog.stop)
    }

    /// Does work that comes before a search, and that a stop may cut short at any point.
    fn preparing<T>(&self, work: impl FnOnce() -> T) -> T {
        let (presentation, (label, tally)) = (self.presentation, self.unknown.clone());
        let last_output = move || {
            let mut report = presentation.report();
            let mut text = report.whole(&label, &tally).unwrap_or_default();
            report.finish(&mut text);
            text
        };
        self.watchdog.abandoning(last_output, work)
    }

    fn question(&self, label: &Label, case: Case) -> Result<Question> {
        if self.presentation.format == Format::Bfile && *label == Label::default() {
            let error = Error::new(ErrorKind::Usage, "a b-file needs an index for its lines");
            return Err(error.with_hint("give a range, as in `-D n=1..12`"));
        }
        let case = self.arguments.goal.with_modulus(case)?;
        let question = self.presentation.ask(case, self.arguments.goal.goal())?;
        question.case.check(question.goal, self.is_stored())?;
        Ok(question)
    }

    /// A range may be endless, so the run is named by its ranges and its first value's cases.
    /// The later cases that the file knows must be the ones that come next.
    fn claim(&self, mut checkpoint: Checkpoint, model: &Model) -> Result<Checkpoint> {
        let ranges = self.defines.iter().filter(|define| define.is_range);
        let mut names: Vec<_> = ranges.map(Define::to_string).collect();
        let (mut jobs, mut known) = (self.jobs(model), HashSet::new());
        let first = jobs.upcoming()?;
        while let Some(upcoming) = jobs.upcoming()? {
            let is_first = first.as_ref() == Some(&upcoming);
            if !is_first && known.len() == checkpoint.case_count() {
                break;
            }
            let Some((label, case)) = jobs.next()? else { break };
            let Question { case, goal, .. } = self.question(&label, case)?;
            let fingerprint = case.fingerprint(goal);
            names.extend(is_first.then(|| fingerprint.clone()));
            if checkpoint.knows(&fingerprint) {
                known.insert(fingerprint);
            } else if !is_first && !jobs.leave_endless_range() {
                break;
            }
        }
        if known.len() < checkpoint.case_count() {
            return Err(checkpoint.foreign());
        }
        let is_begun = checkpoint.is_begun();
        checkpoint.claim(self.arguments.long.shard, names)?;
        if is_begun {
            self.console.note(&format!("resuming from {}", checkpoint.name()));
        }
        Ok(checkpoint)
    }

    fn options(&self) -> Options {
        let SolveArgs { search, strategy, long, .. } = self.arguments;
        let options = search.options().strategy(strategy.strategy).shard(long.shard);
        let options = options.stop(self.watchdog.stop.clone());
        match long.time_limit_each {
            Some(limit) => options.time_limit(limit),
            None => options,
        }
    }

    fn is_stored(&self) -> bool {
        self.arguments.long.shard.is_some() || self.arguments.long.checkpoint.is_some()
    }

    /// Tells whether the case was finished.
    fn answer(&mut self, label: Label, case: Case) -> Result<bool> {
        let question = self.question(&label, case)?;
        let Question { case, goal, .. } = &question;
        self.unknown = (label.clone(), case.unknown(*goal));
        self.answered += 1;
        let fingerprint = if self.is_stored() { case.fingerprint(*goal) } else { String::new() };
        let answer = match self.checkpoint.as_mut().and_then(|file| file.begin(&fingerprint)) {
            Some(tally) => {
                let template = question.template.as_ref().filter(|_| self.presentation.prints());
                let mut printer = Printer::new(&mut *self.report, template, self.answered);
                self.console.print(&printer.whole(&label, &tally)?);
                tally.into()
            }
            None => self.search(&label, &question, &fingerprint)?,
        };
        if self.answered == 1 {
            self.summary = words::summary(&answer.tally);
        }
        if answer.is_unique() == Some(false) {
            self.status = Status::NotUnique;
        }
        let complete = answer.is_complete();
        if self.arguments.long.shard.is_some() {
            let (tally, print) = (answer.tally, question.template);
            self.entries.push(Entry { label, fingerprint, tally, print });
        }
        Ok(complete)
    }

    fn search(&mut self, label: &Label, question: &Question, fingerprint: &str) -> Result<Answer> {
        self.remarks.before(label, question);
        let (Question { case, goal, .. }, started) = (question, Instant::now());
        let run = self.preparing(|| Run::prepare(case, *goal, self.options().settings()));
        let witness = question.shows_solutions || self.is_stored();
        let template = question.template.as_ref().filter(|_| self.presentation.prints());
        let mut printer = Printer::new(&mut *self.report, template, self.answered);
        let mut progress = Progress::new(self.console, self.started);
        let answer = Stream::new(&mut printer, &mut progress, label).run(*goal, |listener| {
            let answer = run.and_then(|mut run| {
                run.witness = witness;
                match &mut self.checkpoint {
                    Some(checkpoint) => checkpoint.finish(run, fingerprint, listener),
                    None => run.finish(listener),
                }
            });
            case.unless_stopped(*goal, answer)
        })?;
        drop(progress);
        self.remarks.after(label, question, &answer, started.elapsed(), &self.options());
        Ok(answer)
    }

    /// The files and parameters, as they might be typed.
    fn about(&self) -> String {
        let problem = &self.arguments.problem;
        let files = problem.file.iter().chain(&problem.data).map(|file| file.display().to_string());
        let defines = self.defines.iter().map(|define| format!("-D {define}"));
        files.chain(defines).join(" ")
    }

    fn close(mut self, complete: bool) -> Result<Status> {
        let mut text = String::new();
        self.report.finish(&mut text);
        if let Some(shard) = self.arguments.long.shard {
            let about = Some(self.about());
            text = ShardResult::new(shard, complete, self.entries, about).to_json() + "\n";
        }
        self.console.print(&text);
        self.checkpoint.as_mut().map_or(Ok(()), Checkpoint::save)?;
        if !self.console.close()? {
            return Ok(Status::Answered);
        }
        if !complete {
            self.console.note(self.watchdog.reason());
            if let Some(name) = self.checkpoint.map(|checkpoint| checkpoint.name()) {
                self.console.note(&format!("the same command resumes from {name}"));
            }
            return Ok(self.watchdog.status());
        }
        let what = match (self.arguments.long.shard, self.answered) {
            (Some(shard), _) => format!("Shard {} of {} done", shard.index + 1, shard.of),
            (None, 1) => self.summary,
            (None, cases) => format!("{} cases", words::grouped(cases)),
        };
        if !self.presentation.quiet {
            self.console.aside(&format!("{what} in {}", words::duration(self.started.elapsed())));
        }
        Ok(self.status)
    }
}
