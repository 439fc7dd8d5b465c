//! From the command line's files to a model with its data, and to the one case that a tool takes.

use std::io::{self, BufRead, IsTerminal};
use std::path::Path;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use clap::{Command, CommandFactory};
use qsolve::{Case, Cases, Error, ErrorKind, Model, Result, Source};

use super::args::Arguments;
use super::console::Console;
use super::flags::{CaseArgs, Language, ProblemArgs};

pub(super) const STANDARD_INPUT: &str = "standard input";

/// How long a pipe may stay silent before a `data` block makes it doubtful which data is meant.
const PIPE_WAIT: Duration = Duration::from_secs(5);

pub(super) fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

impl ProblemArgs {
    pub fn file(&self) -> &Path {
        self.file.as_deref().expect("clap requires the file")
    }

    /// A file, or standard input for `-`.
    pub fn read(&self, path: &Path, what: &str, console: &Console) -> Result<Source> {
        let encoding = self.encoding.label.unwrap_or_default();
        if !is_dash(path) {
            return Source::read_as(path, encoding);
        }
        if io::stdin().is_terminal() {
            console.note(&format!("reading the {what} from the keyboard; end it with Ctrl-D"));
        }
        Source::from_reader_as(STANDARD_INPUT, io::stdin().lock(), encoding)
    }

    /// The problem, with no parameters and no data yet.
    pub fn parse(&self, console: &Console) -> Result<Model> {
        let file = self.file();
        let source = self.read(file, "problem", console).map_err(|error| match file.exists() {
            true => error,
            false => error.suggest(
                &file.to_string_lossy(),
                Arguments::command().get_subcommands().map(Command::get_name),
            ),
        })?;
        let model = match self.from {
            Some(Language::Q) => Model::q(source)?,
            Some(Language::Dlx) => Model::dlx(source)?,
            None => parse_by_name(file, source)?,
        };
        // A name that cannot be set is refused before any data is waited for.
        for define in &self.defines {
            model.clone().set(define.name(), 0)?;
        }
        model.warnings().iter().for_each(|warning| console.warn(warning));
        Ok(model)
    }

    /// Gives the model its data. `taker` is what else comes from standard input, if anything does.
    pub fn feed(&self, model: Model, taker: Option<&str>, console: &Console) -> Result<Model> {
        let taker = taker.or(is_dash(self.file()).then_some("problem"));
        let path = match self.data.as_deref() {
            Some(path) => path,
            None if !model.takes_data() => return Ok(model),
            None if model.has_data_block() => return self.piped_or_own_data(model, taker, console),
            None => Path::new("-"),
        };
        // Data that nothing would read is refused before it is waited for.
        let name = path.display().to_string();
        model.clone().data(Source::from_text(&name, "")).map_err(|error| {
            match name.parse::<u64>() {
                Ok(number) => error.with_hint(format!(
                    "a number goes with a flag, as in `--find={number}` or `-D n={number}`"
                )),
                Err(_) => error,
            }
        })?;
        if let Some(taker) = taker.filter(|_| is_dash(path)) {
            return Err(both_from_standard_input("data", taker));
        }
        model.data(self.read(path, "data", console)?)
    }

    /// Standard input replaces the `data` block, unless it is a terminal, taken or empty.
    fn piped_or_own_data(
        &self,
        model: Model,
        taker: Option<&str>,
        console: &Console,
    ) -> Result<Model> {
        let file = self.file();
        let name = if is_dash(file) { STANDARD_INPUT.into() } else { file.to_string_lossy() };
        if taker.is_none() && !io::stdin().is_terminal() {
            if !input_begins_within(PIPE_WAIT) {
                return Err(silent_pipe().in_file(&name));
            }
            let piped = self.read(Path::new("-"), "data", console)?;
            if !piped.text().trim().is_empty() {
                return model.data(piped);
            }
        }
        console.note(&format!("using the `data` block of {name}, as no data file is given"));
        Ok(model)
    }
}

/// Whether standard input sends a byte or ends in time. What it sends stays to be read.
fn input_begins_within(limit: Duration) -> bool {
    let (sender, begun) = mpsc::channel();
    thread::spawn(move || sender.send(io::stdin().lock().fill_buf().is_ok()));
    begun.recv_timeout(limit).is_ok()
}

fn silent_pipe() -> Error {
    let message = format!(
        "standard input has sent nothing for {} seconds, so it is not clear which data is meant",
        PIPE_WAIT.as_secs()
    );
    let nothing = if cfg!(windows) { "NUL" } else { "/dev/null" };
    Error::new(ErrorKind::Usage, message).with_hint(format!(
        "add `-` to wait for standard input, or `< {nothing}` to use the file's `data` block"
    ))
}

fn both_from_standard_input(one: &str, other: &str) -> Error {
    let message = format!("the {one} and the {other} cannot both come from standard input");
    Error::new(ErrorKind::Usage, message)
}

/// Where the name leaves room for doubt, a failure says how to choose the other language.
fn parse_by_name(file: &Path, source: Source) -> Result<Model> {
    if is_dash(file) {
        return Model::dlx(source).map_err(|error| {
            error
                .with_note("a piped problem is read as Knuth's format; `--from q` reads it as `.q`")
        });
    }
    let has_ending = |ending| file.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending));
    Model::new(source).map_err(|error| match has_ending("q") || has_ending("dlx") {
        true => error,
        false => {
            error.with_note("this file is read as `.q`; `--from dlx` reads it as Knuth's format")
        }
    })
}

impl CaseArgs {
    pub fn cases(&self, taker: Option<&str>, console: &Console) -> Result<Cases> {
        if let Some(taker) = taker.filter(|_| is_dash(self.problem.file())) {
            return Err(both_from_standard_input("problem", taker));
        }
        let model = self.problem.parse(console)?.define(&self.problem.defines)?;
        self.problem.feed(model, taker, console)?.cases()
    }

    pub fn choose(&self, cases: &Cases, console: &Console) -> Result<Case> {
        let total = cases.total();
        if self.number.is_none() && total > 1 {
            console.note(&format!("this is case 1 of {total}; `--case N` takes another"));
        }
        let case = cases.get(self.number.map_or(0, |number| number - 1))?;
        case.warnings().iter().for_each(|warning| console.warn(warning));
        Ok(case)
    }

    pub fn load(&self, console: &Console) -> Result<Case> {
        self.choose(&self.cases(None, console)?, console)
    }
}
