//! From the command line's files to a model with its data, and to the one case that a tool takes.

use std::io::{self, IsTerminal};
use std::path::Path;

use clap::{Command, CommandFactory};

use super::args::{Arguments, CaseArgs, Language, ProblemArgs};
use super::console::Console;
use super::defines::{self, Combinations};
use super::streams::input_is_a_file_with_content;
use crate::api::{Case, Cases, Model};
use crate::report::words::counted;
use crate::stop::Stop;
use crate::text::{Error, ErrorKind, Result, Source};

pub(super) const STANDARD_INPUT: &str = "standard input";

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
            model.clone().set(&define.name, 0)?;
        }
        model.warnings().iter().for_each(|warning| console.warn(warning));
        Ok(model)
    }

    /// Gives the model its data. `taker` is what else comes from standard input, if anything does.
    pub fn feed(&self, model: Model, taker: Option<&str>, console: &Console) -> Result<Model> {
        let taker = taker.or(is_dash(self.file()).then_some("problem"));
        let program = model.program().filter(|program| program.has_input());
        let path = match (self.data.as_deref(), program) {
            (Some(path), _) => path,
            (None, None) => return Ok(model),
            (None, Some(program))
                if program.has_data() && !(taker.is_none() && input_is_a_file_with_content()) =>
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
        if let Some(taker) = taker.filter(|_| is_dash(path)) {
            return Err(both_from_standard_input("data", taker));
        }
        model.data(self.read(path, "data", console)?)
    }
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
        let defines = defines::in_force(&self.problem.defines)?;
        if defines.iter().any(|define| define.is_range) {
            let message = "this tool takes one value for each `-D`, and no range";
            return Err(Error::new(ErrorKind::Usage, message));
        }
        if let Some(taker) = taker.filter(|_| is_dash(self.problem.file())) {
            return Err(both_from_standard_input("problem", taker));
        }
        let (mut model, mut only) = (self.problem.parse(console)?, Combinations::new(&defines));
        only.advance(&Stop::new())?;
        for (define, value) in only.values() {
            model = model.set(&define.name, value)?;
        }
        self.problem.feed(model, taker, console)?.cases()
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
        self.choose(&self.cases(None, console)?, console)
    }
}
