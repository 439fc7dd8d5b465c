//! From the command line's files and `-D` flags to the cases that a run goes through.

use std::io::{self, IsTerminal};
use std::path::Path;

use clap::{Command, CommandFactory};

use super::args::{Arguments, CaseArgs, ProblemArgs};
use super::console::Console;
use super::values::Define;
use crate::api::{Case, Cases, Label, Model};
use crate::error::{Error, ErrorKind, Result};
use crate::problem::counted;
use crate::source::Source;
use crate::stop::Stop;

pub(super) const STANDARD_INPUT: &str = "standard input";

pub(super) fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub(super) fn read_source(path: &Path) -> Result<Source> {
    match is_dash(path) {
        true => Source::from_reader(STANDARD_INPUT, io::stdin().lock()),
        false => Source::read(path),
    }
}

#[cfg(unix)]
fn input_is_a_file_with_content() -> bool {
    use std::os::fd::AsFd;

    let file = io::stdin().as_fd().try_clone_to_owned().map(std::fs::File::from);
    let metadata = file.and_then(|file| file.metadata());
    metadata.is_ok_and(|metadata| metadata.is_file() && metadata.len() > 0)
}

#[cfg(not(unix))]
fn input_is_a_file_with_content() -> bool {
    false
}

impl ProblemArgs {
    /// The flags that hold: the last for each name.
    fn defines(&self) -> impl Iterator<Item = &Define> {
        let is_last = |&(index, define): &(usize, &Define)| {
            let mut later = self.defines[index + 1..].iter();
            !later.any(|other| other.name.to_lowercase() == define.name.to_lowercase())
        };
        self.defines.iter().enumerate().filter(is_last).map(|(_, define)| define)
    }

    pub fn ranges(&self) -> Vec<Define> {
        self.defines().filter(|define| define.is_range).cloned().collect()
    }

    /// The problem with its parameters, each range at its first value, and no data yet.
    pub fn parse(&self, console: &Console) -> Result<Model> {
        let file = self.file.as_deref().expect("clap requires the file");
        let mut model = Model::open(file).map_err(|error| match file.exists() {
            true => error,
            false => error.suggest(
                &file.to_string_lossy(),
                Arguments::command().get_subcommands().map(Command::get_name),
            ),
        })?;
        for define in self.defines() {
            model = model.set(&define.name, *define.values.start())?;
        }
        model.warnings().iter().for_each(|warning| console.warn(warning));
        Ok(model)
    }

    /// Gives the model its data. Standard input is not touched unless it is `free`.
    pub fn feed(&self, model: Model, free: bool, console: &Console) -> Result<Model> {
        let program = model.program().filter(|program| program.has_input());
        let path = match (self.data.as_deref(), program) {
            (Some(path), _) => path,
            (None, None) => return Ok(model),
            (None, Some(program))
                if program.has_data() && !(free && input_is_a_file_with_content()) =>
            {
                let name = program.source().name();
                console
                    .note(&format!("using the `data` block of {name}, as no data file is given"));
                return Ok(model);
            }
            (None, Some(_)) => Path::new("-"),
        };
        let name = path.display().to_string();
        model.check_takes_data(&name).map_err(|error| match name.parse::<u64>() {
            Ok(number) => error.with_hint(format!(
                "a number goes with a flag, as in `--find={number}` or `-D n={number}`"
            )),
            Err(_) => error,
        })?;
        if is_dash(path) && !free {
            let message = "the data and the solution cannot both come from standard input";
            return Err(Error::new(ErrorKind::Usage, message));
        }
        if is_dash(path) && io::stdin().is_terminal() {
            console.note("reading the data from the keyboard; end it with Ctrl-D");
        }
        model.data(read_source(path)?)
    }
}

impl CaseArgs {
    pub fn cases(&self, input_is_free: bool, console: &Console) -> Result<Cases> {
        if !self.problem.ranges().is_empty() {
            let message = "this tool takes one value for each `-D`, and no range";
            return Err(Error::new(ErrorKind::Usage, message));
        }
        let model = self.problem.parse(console)?;
        self.problem.feed(model, input_is_free, console)?.cases()
    }

    pub fn choose(&self, cases: &Cases, console: &Console) -> Result<Case> {
        let (number, total) = (self.number.unwrap_or(1), cases.total());
        if number > total {
            let message = format!(
                "there is no case {number}; the data holds {}",
                counted(total as u64, "case")
            );
            return Err(Error::new(ErrorKind::Usage, message));
        }
        if self.number.is_none() && total > 1 {
            console.note(&format!("this is case 1 of {total}; `--case N` takes another"));
        }
        let case = cases.get(number - 1)?;
        case.warnings().iter().for_each(|warning| console.warn(warning));
        Ok(case)
    }

    pub fn load(&self, console: &Console) -> Result<Case> {
        self.choose(&self.cases(true, console)?, console)
    }
}

/// Every case for every combination of the ranges, of which the last changes fastest.
pub(super) struct Jobs {
    model: Model,
    ranges: Vec<Define>,
    /// The value of each range; `None` when all are spent.
    point: Option<Vec<i64>>,
    cases: Option<Cases>,
    stop: Stop,
}

impl Jobs {
    pub fn new(model: &Model, ranges: &[Define], stop: &Stop) -> Self {
        Self {
            model: model.clone(),
            ranges: ranges.to_vec(),
            point: Some(ranges.iter().map(|range| *range.values.start()).collect()),
            cases: None,
            stop: stop.clone(),
        }
    }

    /// The parameters of the next case, if there may be one.
    pub fn upcoming(&self) -> Label {
        let names = self.ranges.iter().map(|range| range.name.to_lowercase());
        Label { parameters: names.zip(self.point.iter().flatten().copied()).collect(), case: None }
    }

    fn advance(&mut self) {
        self.cases = None;
        let values = self.point.as_deref_mut().unwrap_or_default();
        for (value, range) in values.iter_mut().zip(&self.ranges).rev() {
            if *value < *range.values.end() {
                *value += 1;
                return;
            }
            *value = *range.values.start();
        }
        self.point = None;
    }

    fn open(&self, label: &Label) -> Result<Cases> {
        self.stop.check()?;
        let mut parameters = label.parameters.iter();
        let set = |model: Model, (name, value): &(String, i64)| model.set(name, *value);
        let cases = parameters.try_fold(self.model.clone(), set)?.cases_until(&self.stop);
        cases.map_err(|error| match label.parameters.is_empty() {
            true => error,
            false => error.with_note(format!("this is with {label}")),
        })
    }

    pub fn next(&mut self) -> Result<Option<(Label, Case)>> {
        while self.point.is_some() {
            let mut label = self.upcoming();
            let mut cases = match self.cases.take() {
                Some(cases) => cases,
                None => self.open(&label)?,
            };
            let case = cases.next().transpose()?;
            label.case = (cases.total() > 1).then(|| cases.total() - cases.len());
            match cases.len() {
                0 => self.advance(),
                _ => self.cases = Some(cases),
            }
            if let Some(case) = case {
                return Ok(Some((label, case)));
            }
        }
        Ok(None)
    }
}
