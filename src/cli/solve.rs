//! `qsolve FILE`: takes each case through the library, and prints its answer.

use std::hash::{BuildHasher, RandomState};
use std::time::Instant;

use itertools::Itertools;
use qsolve::words::grouped;
use qsolve::{Answer, Batch, Checkpoint, Goal, Options, Question, Result};

use super::args::SolveArgs;
use super::console::Console;
use super::progress::Bar;
use super::quantities::duration;
use super::remarks::Remarks;
use super::signals::Signals;
use super::status::Status;
use super::watchdog::Watchdog;

struct Session<'a> {
    arguments: &'a SolveArgs,
    console: &'a Console,
    watchdog: Watchdog,
    bar: Bar,
    batch: Batch<Bar>,
    remarks: Remarks<'a>,
    answered: usize,
    /// That of the cases so far, unless one was stopped.
    status: Status,
    /// The first answer, in words.
    summary: String,
    started: Instant,
}

pub(super) fn run(arguments: &SolveArgs, signals: &Signals, console: &Console) -> Result<Status> {
    let watchdog = Watchdog::start(arguments.long.time_limit, signals, console)?;
    let options = arguments.search.options().strategy(arguments.strategy.strategy);
    let mut options = options.stop(watchdog.stop.clone());
    if let Some(limit) = arguments.long.time_limit_each {
        options = options.time_limit(limit);
    }
    if let (Some(Goal::Sample(_)), None) = (arguments.goal.goal(), arguments.search.seed) {
        let seed = RandomState::new().hash_one(()) >> 32;
        console.note(&format!("`--seed {seed}` draws these samples again"));
        options = options.seed(seed);
    }
    let bar = Bar::new(console);
    let mut session = Session {
        arguments,
        console,
        watchdog,
        batch: batch(arguments, options.clone(), &bar, console)?,
        bar,
        remarks: Remarks::new(arguments, options, console),
        answered: 0,
        status: Status::Answered,
        summary: String::new(),
        started: Instant::now(),
    };
    session.load()?;
    while let Some(question) = session.preparing(Batch::next_question)? {
        session.answer(question)?;
    }
    session.close()
}

fn batch(
    arguments: &SolveArgs,
    options: Options,
    bar: &Bar,
    console: &Console,
) -> Result<Batch<Bar>> {
    let SolveArgs { problem, goal, output, long, .. } = arguments;
    let (own_bar, flags) = (bar.clone(), goal.clone());
    let options = options.on_progress(move |progress| own_bar.update(progress));
    let presentation = output.presentation(console.look);
    let mut batch = Batch::new(&problem.defines, presentation, options, bar.clone())?
        .adapt(move |case| flags.adapt(case));
    if let Some(goal) = goal.goal() {
        batch = batch.goal(goal);
    }
    if let Some((index, of)) = long.shard {
        let files = problem.file.iter().chain(&problem.data).map(|file| file.display()).join(" ");
        batch = batch.shard(index, of, &files)?;
    }
    Ok(batch)
}

impl Session<'_> {
    /// Reads the problem, its data and any checkpoint.
    fn load(&mut self) -> Result<()> {
        let (SolveArgs { problem, long, .. }, console) = (self.arguments, self.console);
        let model = self.preparing(|_| problem.parse(console))?;
        // While the data is awaited, a stop should already be answered in this problem's terms.
        self.batch.load(model.clone());
        let model = self.preparing(|_| problem.feed(model, None, console))?;
        self.batch.load(model);
        if let Some(path) = &long.checkpoint {
            let checkpoint = Checkpoint::open(path)?.every(long.checkpoint_every);
            if self.preparing(|batch| batch.save_in(checkpoint))? {
                console.note(&format!("resuming from {}", path.display()));
            }
        }
        Ok(())
    }

    /// Does work that comes before a search, and that a stop may cut short at any point.
    fn preparing<T>(&mut self, work: impl FnOnce(&mut Batch<Bar>) -> T) -> T {
        self.watchdog.abandoning(self.batch.text_if_abandoned(), || work(&mut self.batch))
    }

    fn answer(&mut self, mut question: Question) -> Result<()> {
        let answer = match question.is_saved() {
            true => self.batch.answer(&mut question)?,
            false => self.search(&mut question)?,
        };
        self.answered += 1;
        if self.answered == 1 {
            self.summary = answer.summary();
        }
        if answer.is_unique() == Some(false) {
            self.status = Status::NotUnique;
        }
        Ok(())
    }

    fn search(&mut self, question: &mut Question) -> Result<Answer> {
        self.remarks.before(question);
        let started = Instant::now();
        self.preparing(|_| question.compile());
        let answer = self.bar.during(question.label().clone(), || self.batch.answer(question))?;
        self.remarks.after(question, &answer, started.elapsed());
        Ok(answer)
    }

    fn close(self) -> Result<Status> {
        let SolveArgs { output, long, .. } = self.arguments;
        let is_complete = self.batch.finish()?;
        if !self.console.close()? {
            return Ok(Status::Answered);
        }
        if !is_complete {
            self.console.note(self.watchdog.reason());
            if let Some(path) = &long.checkpoint {
                self.console.note(&format!("the same command resumes from {}", path.display()));
            }
            return Ok(self.watchdog.status());
        }
        let what = match (long.shard, self.answered) {
            (Some((index, of)), _) => format!("Shard {index} of {of} done"),
            (None, 1) => self.summary,
            (None, cases) => format!("{} cases", grouped(cases)),
        };
        if !output.quiet {
            self.console.aside(&format!("{what} in {}", duration(self.started.elapsed())));
        }
        Ok(self.status)
    }
}
