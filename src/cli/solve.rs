//! `qsolve FILE`: takes each case through the library, and prints its answer.

use std::time::Instant;

use super::Status;
use super::args::SolveArgs;
use super::checkpoint::Checkpoint;
use super::console::Console;
use super::jobs::Jobs;
use super::progress::Progress;
use super::relay::Relay;
use super::watchdog::Watchdog;
use crate::api::{Answer, Case, Entry, Fingerprint, Goal, Label, Model, Run, Sense};
use crate::api::{ShardResult, Subject, Tally};
use crate::engine::Settings;
use crate::error::{ErrorKind, Result, Warning};
use crate::report::{Presentation, Report, words};

struct Session<'a> {
    arguments: &'a SolveArgs,
    console: &'a Console,
    watchdog: Watchdog,
    presentation: Presentation,
    report: Box<dyn Report>,
    checkpoint: Option<Checkpoint>,
    /// The cases so far, where they make a shard result.
    entries: Vec<Entry>,
    /// What there is to say of the case in hand, should it be stopped before its search.
    unknown: (Label, Tally),
    answered: usize,
    /// The last answer, in words.
    summary: String,
    started: Instant,
}

pub(super) fn run(arguments: &SolveArgs, console: &Console) -> Result<Status> {
    let ranged = !arguments.problem.ranges().is_empty();
    let mut presentation = arguments.output.presentation(ranged, console);
    // A shard prints only its result, and `merge` chooses the format.
    presentation.silent = arguments.long.shard.is_some();
    // Until the file is read, the answer might be an optimum, of which even 0 is no bound.
    let goal = arguments.goal.goal().unwrap_or(Goal::Optimum);
    let mut session = Session {
        arguments,
        console,
        watchdog: Watchdog::start(arguments.long.time_limit, console)?,
        presentation,
        report: presentation.report(),
        checkpoint: None,
        entries: Vec::new(),
        unknown: (Label::default(), Tally::unknown(goal, None)),
        answered: 0,
        summary: String::new(),
        started: Instant::now(),
    };
    let complete = match session.answer_all() {
        Err(error) if error.kind() == ErrorKind::Stopped => {
            let (label, tally) = &session.unknown;
            console.print(&session.report.whole(label, tally)?);
            false
        }
        ended => ended?,
    };
    session.close(complete)
}

impl Session<'_> {
    /// Tells whether every case was finished.
    fn answer_all(&mut self) -> Result<bool> {
        let model = self.load()?;
        if let Some(path) = &self.arguments.long.checkpoint {
            let checkpoint = Checkpoint::open(path, self.arguments.long.checkpoint_every)?;
            self.checkpoint = Some(self.preparing(|| self.claim(checkpoint, &model))?);
        }
        let mut jobs = self.jobs(&model);
        loop {
            self.unknown.0 = jobs.upcoming();
            let Some((label, case)) = self.preparing(|| jobs.next())? else {
                return Ok(true);
            };
            if !self.answer(label, &case)? {
                return Ok(false);
            }
        }
    }

    fn load(&mut self) -> Result<Model> {
        let problem = &self.arguments.problem;
        let model = self.preparing(|| problem.parse(self.console))?;
        // Nothing that is unknown depends on which the sense is.
        let sense = model.has_objective().then_some(Sense::Maximize);
        let usual = sense.map_or(Goal::Count, |_| Goal::Optimum);
        self.unknown.1 = Tally::unknown(self.arguments.goal.goal().unwrap_or(usual), sense);
        self.preparing(|| problem.feed(model, true, self.console))
    }

    fn jobs(&self, model: &Model) -> Jobs {
        Jobs::new(model, &self.arguments.problem.ranges(), &self.watchdog.stop)
    }

    /// Does work that comes before a search, and that a stop may cut short at any point.
    fn preparing<T>(&self, work: impl FnOnce() -> T) -> T {
        let (presentation, (label, tally)) = (self.presentation, self.unknown.clone());
        let farewell = move || {
            let mut report = presentation.report();
            let mut text = report.whole(&label, &tally).unwrap_or_default();
            report.finish(&mut text);
            text
        };
        self.watchdog.abandoning(farewell, work)
    }

    /// No more than is printed: a list that is not shown is a count.
    fn goal(&self, case: &Case) -> Result<Goal> {
        let goal = self.arguments.goal.goal().unwrap_or(case.goal());
        self.presentation.check(goal, matches!(*case.0, Subject::Board(_)))?;
        let is_count = goal == Goal::All && !self.presentation.shows_solutions();
        Ok(if is_count { Goal::Count } else { goal })
    }

    /// A range may be endless, so the run's fingerprint covers its ends and its first value's
    /// cases. Each later case that the file knows is checked by its own.
    fn claim(&self, mut checkpoint: Checkpoint, model: &Model) -> Result<Checkpoint> {
        let mut run = Fingerprint::default();
        let shard = self.arguments.long.shard;
        run.text(&shard.map_or(String::new(), |s| format!("{}/{}", s.index + 1, s.of)));
        for range in self.arguments.problem.ranges() {
            let (name, values) = (range.name.to_lowercase(), range.values);
            run.text(&format!("{name}={}..{}", values.start(), values.end()));
        }
        let (mut jobs, mut cases) = (self.jobs(model), Vec::new());
        let (first, known) = (jobs.upcoming(), checkpoint.fingerprints().count());
        while (jobs.upcoming() == first || cases.len() < known)
            && let Some((label, case)) = jobs.next()?
        {
            let goal = self.goal(&case)?;
            Run::check(&case, goal, &self.settings())?;
            let fingerprint = case.fingerprint(goal);
            if label.parameters == first.parameters {
                run.text(&fingerprint);
            }
            cases.push(fingerprint);
        }
        if checkpoint.claim(run.finish(), &cases)? {
            self.console.note(&format!("resuming from {}", checkpoint.name()));
        }
        Ok(checkpoint)
    }

    fn settings(&self) -> Settings {
        let SolveArgs { search, strategy, long, .. } = self.arguments;
        let options = search.options().strategy(strategy.strategy);
        Settings {
            shard: long.shard,
            save_every: long.checkpoint.as_ref().map(|_| long.checkpoint_every),
            ..options.stop(self.watchdog.stop.clone()).settings()
        }
    }

    fn is_stored(&self) -> bool {
        self.arguments.long.shard.is_some() || self.checkpoint.is_some()
    }

    /// Tells whether the case was finished.
    fn answer(&mut self, label: Label, case: &Case) -> Result<bool> {
        let goal = self.goal(case)?;
        self.unknown = (label.clone(), Tally::unknown(goal, case.sense()));
        let stored = self.checkpoint.as_ref().and_then(|c| c.finished(self.answered));
        let entry = match stored {
            Some(entry) => {
                self.console.print(&self.report.whole(&label, &entry.tally)?);
                entry.clone()
            }
            None => self.search(label, case, goal)?,
        };
        let complete = entry.tally.complete;
        if self.answered == 0 {
            self.summary = words::summary(&entry.tally);
        }
        self.answered += 1;
        if self.arguments.long.shard.is_some() {
            self.entries.push(entry);
        }
        Ok(complete)
    }

    fn search(&mut self, label: Label, case: &Case, goal: Goal) -> Result<Entry> {
        let started = Instant::now();
        let fingerprint = match self.is_stored() {
            true => case.fingerprint(goal),
            false => String::new(),
        };
        let mut run = self.preparing(|| Run::prepare(case, goal, self.settings()))?;
        run.witness = self.presentation.shows_solutions() || self.is_stored();
        run.settings.resume = self.checkpoint.as_ref().and_then(Checkpoint::snapshot);
        let relay = Relay {
            console: self.console,
            report: &mut *self.report,
            checkpoint: self.checkpoint.as_mut().map(|file| (file, &*fingerprint)),
            progress: Progress::new(self.console, self.started),
            label: &label,
            text: String::new(),
            failure: None,
        };
        let answer = relay.run(&run, goal)?;
        self.remark(&label, case, &answer, started);
        let entry = Entry { label, fingerprint, tally: answer.tally };
        if let Some(checkpoint) = self.checkpoint.as_mut().filter(|_| entry.tally.complete) {
            checkpoint.finish_case(entry.clone())?;
        }
        Ok(entry)
    }

    fn remark(&self, label: &Label, case: &Case, answer: &Answer, started: Instant) {
        let tally = &answer.tally;
        let shows_nothing = tally.goal.lists() && answer.count() == Some(0u8.into());
        // A case's own warnings give the same reason, and with its place in the file.
        if !case.warnings().is_empty() {
            for warning in case.warnings().iter().cloned() {
                self.console.warn(&match *label == Label::default() {
                    true => warning,
                    false => warning.with_note(format!("this is with {label}")),
                });
            }
        } else if let Some(why) = answer.why_impossible() {
            self.console.warn(&Warning::new(label.on(&format!("no solution: {why}"))));
        } else if shows_nothing && self.presentation.shows_solutions() {
            self.console.note(&label.on("there is no solution"));
        }
        if self.arguments.stats {
            let mut plan = String::new();
            words::plan(&answer.plan, 1, &mut plan);
            let (steps, time) = (tally.steps, words::duration(started.elapsed()));
            self.console.say(&format!("{}\n{plan}steps: {steps}\ntime: {time}", label.on("plan:")));
        }
    }

    fn close(mut self, complete: bool) -> Result<Status> {
        let mut text = String::new();
        self.report.finish(&mut text);
        if let Some(shard) = self.arguments.long.shard {
            text = ShardResult::new(shard, complete, self.entries).to_json() + "\n";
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
        Ok(Status::Answered)
    }
}
