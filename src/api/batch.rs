//! Many cases, answered one after another into one output.

use std::collections::HashSet;
use std::io::Write;

use super::answer::Answer;
use super::case::Case;
use super::checkpoint::Checkpoint;
use super::defines::{self, Define};
use super::jobs::Jobs;
use super::model::Model;
use super::options::Options;
use super::question::{Output, Question};
use super::shard::{self, Entry, ShardResult};
use crate::answer::{Goal, Label, Tally};
use crate::engine::Shard;
use crate::problem::Sense;
use crate::report::{Format, Presentation, Report, bfile};
use crate::text::{Error, ErrorKind, Result};

type Adapter = dyn Fn(Case) -> Result<Case> + Send;

/// What the command does with a file: it answers each case of the data, for each combination of
/// the parameters' values, and writes the answers as they come.
///
/// ```
/// use qsolve::{Batch, Model, Options, Presentation};
///
/// let mut out = Vec::new();
/// let range = ["n=4..6".parse()?];
/// let mut batch = Batch::new(&range, Presentation::default(), Options::new(), &mut out)?;
/// batch.load(Model::parse("let n = 8\nboard n\nplace n queens")?);
/// while let Some(mut question) = batch.next_question()? {
///     batch.answer(&mut question)?;
/// }
/// assert!(batch.finish()?);
/// assert_eq!(out, b"4 2\n5 10\n6 4\n");
/// # Ok::<(), qsolve::Error>(())
/// ```
///
/// The options' [`Stop`](crate::Stop) ends the whole batch. Their time limit is for each case, and
/// the later cases still run, except in a range without an end or in a b-file.
pub struct Batch<W> {
    defines: Vec<Define>,
    presentation: Presentation,
    options: Options,
    goal: Option<Goal>,
    adapt: Box<Adapter>,
    /// The share of the work, with a description of the whole.
    shard: Option<(Shard, String)>,
    checkpoint: Option<Checkpoint>,
    model: Option<Model>,
    /// The cases that are left. Nothing once the batch has ended.
    jobs: Option<Jobs>,
    report: Box<dyn Report>,
    output: Output<W>,
    /// The answers so far, if they make a shard result.
    entries: Vec<Entry>,
    /// What there is to say of the case in hand, should it be stopped before its search.
    unknown: (Label, Tally),
    answered: usize,
    is_complete: bool,
    /// Whether a stop came before the case in hand could be asked.
    was_stopped_between: bool,
}

impl<W: Write + Send> Batch<W> {
    /// A batch that writes to `out`, and has no cases until a model is [loaded](Self::load). Of
    /// several `defines` for one name, the last holds.
    pub fn new(
        defines: &[Define],
        presentation: Presentation,
        options: Options,
        out: W,
    ) -> Result<Self> {
        let mut defines = defines::in_force(defines)?;
        let ranged = defines.iter().any(|define| define.is_range);
        if presentation.format == Format::Bfile {
            // A time limit may end the file before its first gap, which is then refused when it comes.
            let uneven =
                defines::uneven_first_range(&defines).filter(|_| !options.has_time_limit());
            uneven.map_or(Ok(()), |it| Err(bfile::does_not_rise(it)))?;
            // Without a range, a single value may be the index, so the labels must hold it.
            defines.iter_mut().for_each(|define| define.is_range |= !ranged);
        }
        let presentation = Presentation { ranged, ..presentation };
        Ok(Self {
            defines,
            presentation,
            options,
            goal: None,
            adapt: Box::new(Ok),
            shard: None,
            checkpoint: None,
            model: None,
            jobs: None,
            report: presentation.report(),
            output: Output::new(out),
            entries: Vec::new(),
            // Until the file is read, the answer might be an optimum, of which even 0 is no bound.
            unknown: (Label::default(), Tally::unknown(Goal::Optimum, None)),
            answered: 0,
            is_complete: true,
            was_stopped_between: false,
        })
    }

    /// Asks this goal of each case, in place of the file's goal and its `print` statement.
    #[must_use]
    pub fn goal(mut self, goal: Goal) -> Self {
        (self.goal, self.unknown.1.goal) = (Some(goal), goal);
        self
    }

    /// Passes each case through `adapt` first, for example to call [`Case::modulo`].
    #[must_use]
    pub fn adapt(self, adapt: impl Fn(Case) -> Result<Case> + Send + 'static) -> Self {
        Self { adapt: Box::new(adapt), ..self }
    }

    /// Does only share `index` (from 1) of `of` of each case, and writes one [`ShardResult`] at
    /// the end in place of the answers. `files` names the problem for whoever merges it.
    pub fn shard(mut self, index: u32, of: u32, files: &str) -> Result<Self> {
        if self.defines.iter().any(Define::is_endless) {
            let message = "a shard must finish, so its ranges need an end";
            return Err(Error::new(ErrorKind::Usage, message));
        }
        let shard = shard::shard(index, of)?;
        let defines: String = self.defines.iter().map(|define| format!(" -D {define}")).collect();
        self.shard = Some((shard, format!("{files}{defines}")));
        self.options = self.options.shard(Some(shard));
        self.presentation.silent = true;
        self.report = self.presentation.report();
        Ok(self)
    }

    /// Gives the problem whose cases are to be answered, in place of any earlier one.
    pub fn load(&mut self, model: Model) {
        // Nothing that is unknown depends on which the sense is.
        let sense = model.has_objective().then_some(Sense::Maximize);
        let usual = sense.map_or(Goal::Count, |_| Goal::Optimum);
        self.unknown.1 = Tally::unknown(self.goal.unwrap_or(usual), sense);
        self.jobs = Some(self.jobs_of(&model));
        self.model = Some(model);
        self.look_ahead();
    }

    /// Notes the parameters of the next case, which only a stop can prevent.
    fn look_ahead(&mut self) {
        let upcoming = self.jobs.as_mut().map_or(Ok(None), Jobs::upcoming);
        match self.unless_stopped(upcoming) {
            Ok(Some(Some(label))) => self.unknown.0 = label,
            _ => self.jobs = None,
        }
    }

    fn jobs_of(&self, model: &Model) -> Jobs {
        Jobs::new(model, &self.defines, self.options.shared_stop())
    }

    /// Saves the loaded model's cases in a checkpoint, and resumes from what it holds. It refuses
    /// the file of another batch. Tells whether there was anything to resume.
    pub fn save_in(&mut self, mut checkpoint: Checkpoint) -> Result<bool> {
        let is_begun = checkpoint.is_begun();
        let claimed = self.claim(&mut checkpoint);
        if self.unless_stopped(claimed)?.is_none() {
            return Ok(false);
        }
        self.checkpoint = Some(checkpoint);
        Ok(is_begun)
    }

    /// A range may be endless, so the batch is named by its ranges and its first value's cases.
    /// The later cases that the file knows must be the ones that come next.
    fn claim(&self, checkpoint: &mut Checkpoint) -> Result<()> {
        let unloaded =
            || Error::new(ErrorKind::Usage, "a batch needs its model before its checkpoint");
        let mut jobs = self.jobs_of(self.model.as_ref().ok_or_else(unloaded)?);
        let ranges = self.defines.iter().filter(|define| define.is_range);
        let mut names: Vec<_> = ranges.map(Define::to_string).collect();
        let mut known = HashSet::new();
        let first = jobs.upcoming()?;
        while let Some(upcoming) = jobs.upcoming()? {
            let is_first = first.as_ref() == Some(&upcoming);
            if !is_first && known.len() == checkpoint.case_count() {
                break;
            }
            let Some((label, case)) = jobs.next()? else { break };
            let Question { case, goal, .. } = self.question(label, case, true)?;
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
        checkpoint.claim(self.shard.as_ref().map(|shard| shard.0), names)
    }

    fn question(&self, label: Label, case: Case, is_stored: bool) -> Result<Question> {
        let case = (self.adapt)(case)?;
        let mut question = Question::new(case, self.goal, self.presentation, &self.options)?;
        question.case.check(question.goal, is_stored)?;
        let has_index = self.presentation.ranged
            || label.parameters.len() == 1
            || label.case.is_some()
            || question.case.counting(question.goal).by;
        if self.presentation.format == Format::Bfile && !has_index {
            return Err(bfile::no_index());
        }
        question.label = label;
        Ok(question)
    }

    /// Reads the next case, if there is one and the batch goes on. Nothing is written or saved.
    pub fn next_question(&mut self) -> Result<Option<Question>> {
        let next = self.jobs.as_mut().map_or(Ok(None), Jobs::next);
        let Some((label, case)) = self.unless_stopped(next)?.flatten() else {
            return Ok(None);
        };
        let is_stored = self.shard.is_some() || self.checkpoint.is_some();
        let mut question = self.question(label, case, is_stored)?;
        self.unknown = (question.label.clone(), question.case.unknown(question.goal));
        if is_stored {
            let fingerprint = question.case.fingerprint(question.goal);
            question.saved = self.checkpoint.as_mut().and_then(|file| file.begin(&fingerprint));
            question.fingerprint = Some(fingerprint);
        }
        Ok(Some(question))
    }

    /// A stop that comes between two searches ends the batch, with a case of which nothing is known.
    fn unless_stopped<T>(&mut self, result: Result<T>) -> Result<Option<T>> {
        match result {
            Err(error) if error.kind() == ErrorKind::Stopped => {
                (self.jobs, self.is_complete, self.was_stopped_between) = (None, false, true);
                Ok(None)
            }
            result => result.map(Some),
        }
    }

    /// Solves a case, or takes its answer from the checkpoint, and writes it.
    pub fn answer(&mut self, question: &mut Question) -> Result<Answer> {
        self.answered += 1;
        let (report, checkpoint) = (&mut *self.report, self.checkpoint.as_mut());
        let answer = question.answer(report, self.answered, checkpoint, &mut self.output)?;
        if let Some(fingerprint) = question.fingerprint.clone().filter(|_| self.shard.is_some()) {
            let (label, print) = (question.label.clone(), question.template.clone());
            self.entries.push(Entry { label, fingerprint, tally: answer.tally.clone(), print });
        }
        if !answer.is_complete() {
            self.skip_after_stop();
        }
        self.jobs.take_if(|_| !self.output.is_open());
        self.look_ahead();
        Ok(answer)
    }

    fn skip_after_stop(&mut self) {
        self.is_complete = false;
        // A b-file has no gaps.
        let goes_on = self.options.has_time_limit()
            && self.presentation.format != Format::Bfile
            && !self.options.shared_stop().is_due();
        match &mut self.jobs {
            Some(jobs) if goes_on => _ = jobs.leave_endless_range(),
            _ => self.jobs = None,
        }
    }

    /// The rest of the output, were the batch to end before the next search begins. It is for a
    /// program that must exit at once, and cannot wait for a call to return.
    pub fn text_if_abandoned(&self) -> String {
        let (label, tally) = &self.unknown;
        let mut report = self.presentation.report();
        let mut text = report.whole(label, tally).unwrap_or_default();
        report.finish(&mut text);
        text
    }

    /// Writes the end of the output and saves the checkpoint. Tells whether every case was finished.
    pub fn finish(mut self) -> Result<bool> {
        let mut text = String::new();
        if self.was_stopped_between {
            text = self.report.whole(&self.unknown.0, &self.unknown.1)?;
        }
        self.report.finish(&mut text);
        if let Some((shard, about)) = self.shard {
            let result = ShardResult::new(shard, self.is_complete, self.entries, Some(about));
            text = result.to_json() + "\n";
        }
        let _ = self.output.write(&text);
        self.checkpoint.as_mut().map_or(Ok(()), Checkpoint::save)?;
        self.output.close().map(|()| self.is_complete)
    }
}
