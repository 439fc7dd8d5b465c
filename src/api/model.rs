//! A parsed file, with its parameters and data.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::case::{Case, Subject};
use crate::matrix::dlx::{self, DlxFile};
use crate::problem::{self, Program, counted};
use crate::stop::Stop;
use crate::text::{Error, ErrorKind, Result, Source, Span, Warning, quote};

/// A parsed `.q` or `.dlx` file, with the parameters and data set so far. Cheap to clone.
///
/// ```
/// use qsolve::{Model, Options, Source};
///
/// let model = Model::parse("input repeat { n }\nboard n\nplace n rooks")?
///     .data(Source::from_text("sizes", "3 4 5"))?;
/// let mut counts = Vec::new();
/// for case in model.cases()? {
///     counts.extend(case?.count(&Options::new())?.count());
/// }
/// assert_eq!(counts, [6u32, 24, 120].map(Into::into));
/// # Ok::<(), qsolve::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Model {
    form: Form,
    parameters: Vec<(String, i64)>,
    data: Option<Source>,
}

#[derive(Clone, Debug)]
enum Form {
    Program(Program),
    Dlx(Arc<DlxFile>),
}

/// A `let` that [`Model::set`] can replace.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Parameter {
    /// In lower case.
    pub name: String,
    /// The bytes of the expression after its `=`, in [`Source::text`].
    pub span: Range<usize>,
    /// Its value in the file, if that is written as a plain integer. [`Case::parameter`] has the
    /// value of any.
    pub literal: Option<i64>,
}

/// The cases of a [`Model`], in the order of its data, all of which has been checked.
#[derive(Clone, Debug)]
pub struct Cases {
    stock: Stock,
    next: usize,
    stop: Stop,
}

#[derive(Clone, Debug)]
enum Stock {
    Program(Box<problem::Cases>, Source),
    Dlx(Arc<DlxFile>),
}

impl Model {
    /// Parses a source: as Knuth's format if its name ends in `.dlx`, and otherwise as `.q`.
    pub fn new(source: Source) -> Result<Self> {
        match source.name().to_ascii_lowercase().ends_with(".dlx") {
            true => Self::dlx(source),
            false => Self::q(source),
        }
    }

    /// Parses a source as `.q`, whatever its name.
    pub fn q(source: Source) -> Result<Self> {
        Ok(Self::of(Form::Program(Program::parse(source)?)))
    }

    /// Parses a source as Knuth's format, whatever its name.
    pub fn dlx(source: Source) -> Result<Self> {
        Ok(Self::of(Form::Dlx(Arc::new(dlx::read(&source)?))))
    }

    fn of(form: Form) -> Self {
        Self { form, parameters: Vec::new(), data: None }
    }

    /// Reads and parses a file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::new(Source::read(path)?)
    }

    /// Parses `.q` text. Its `use` statements read files, relative to the working directory.
    ///
    /// ```
    /// let error = qsolve::Model::parse("board 8\nplace 8 qeens").unwrap_err();
    /// assert_eq!(error.kind(), qsolve::ErrorKind::Meaning);
    /// assert_eq!(error.line(), Some(2));
    /// ```
    pub fn parse(text: &str) -> Result<Self> {
        Self::q(Source::from_text("problem.q", text))
    }

    /// Parses an exact-cover problem in Knuth's format.
    ///
    /// ```
    /// use qsolve::{Model, Options};
    ///
    /// let model = Model::parse_dlx("a b\na b |5\na |1\nb |2\n")?;
    /// assert_eq!(model.case()?.optimise(&Options::new())?.optimum(), Some(3));
    /// # Ok::<(), qsolve::Error>(())
    /// ```
    pub fn parse_dlx(text: &str) -> Result<Self> {
        Self::dlx(Source::from_text("problem.dlx", text))
    }

    /// The `let` statements that can be [`set`](Self::set), in the order of the file.
    ///
    /// ```
    /// let model = qsolve::Model::parse("let n = 8\nlet k = n - 1\nboard n\nplace k queens")?;
    /// let [n, k] = &model.parameters()[..] else { panic!() };
    /// assert_eq!((&*n.name, n.literal, k.literal), ("n", Some(8), None));
    /// assert_eq!(model.set("n", 5)?.case()?.parameter("k"), Some(4));
    /// # Ok::<(), qsolve::Error>(())
    /// ```
    pub fn parameters(&self) -> Vec<Parameter> {
        let Some(program) = self.program() else { return Vec::new() };
        let parameter = |(name, span): (&str, Span)| Parameter {
            name: name.to_owned(),
            span: span.range(),
            literal: program.source().slice(span).parse().ok(),
        };
        program.parameters().map(parameter).collect()
    }

    /// Replaces the value of a `let`.
    pub fn set(mut self, name: &str, value: i64) -> Result<Self> {
        let folded = name.to_lowercase();
        let Some(program) = self.program() else {
            let message = format!("{} cannot be set: a `.dlx` file has no `let`", quote(name));
            return Err(Error::new(ErrorKind::Usage, message));
        };
        program.check_parameter(name)?;
        self.parameters.retain(|(other, _)| *other != folded);
        self.parameters.push((folded, value));
        Ok(self)
    }

    /// Gives the data that the `input` statement reads, in place of any `data` block.
    pub fn data(mut self, data: Source) -> Result<Self> {
        self.check_takes_data(data.name())?;
        self.data = Some(data);
        Ok(self)
    }

    /// Whether the problem has an `input` statement, and so reads data.
    pub fn takes_data(&self) -> bool {
        self.program().is_some_and(Program::has_input)
    }

    /// Whether the file has a `data` block, which is read unless other data is given.
    pub fn has_data_block(&self) -> bool {
        self.program().is_some_and(Program::has_data)
    }

    fn check_takes_data(&self, name: &str) -> Result<()> {
        if self.takes_data() {
            return Ok(());
        }
        let message = format!("the problem has no `input` statement, so it cannot read `{name}`");
        let error = Error::new(ErrorKind::Data, message);
        Err(match self.program() {
            Some(program) => error.in_file(program.source().name()),
            None => error,
        })
    }

    /// What is allowed in the file but was probably not meant.
    pub fn warnings(&self) -> &[Warning] {
        match &self.form {
            Form::Program(_) => &[],
            Form::Dlx(file) => &file.warnings,
        }
    }

    /// Checks the data and gives its cases. A problem without `repeat` has one.
    pub fn cases(&self) -> Result<Cases> {
        self.cases_until(&Stop::new())
    }

    /// The same, but it fails with [`ErrorKind::Stopped`] once `stop` is due.
    pub fn cases_until(&self, stop: &Stop) -> Result<Cases> {
        let stock = match &self.form {
            Form::Program(program) => Stock::Program(
                Box::new(program.cases(&self.parameters, self.data.as_ref(), stop)?),
                program.source().clone(),
            ),
            Form::Dlx(file) => Stock::Dlx(Arc::clone(file)),
        };
        Ok(Cases { stock, next: 0, stop: stop.clone() })
    }

    /// The only case. It is an error if the data holds more, or none.
    pub fn case(&self) -> Result<Case> {
        let cases = self.cases()?;
        match cases.len() {
            1 => cases.get(0),
            count => {
                let message = format!("the data holds {count} cases where one was expected");
                Err(Error::new(ErrorKind::Usage, message))
            }
        }
    }

    /// Whether the problem has a value to optimise.
    pub fn has_objective(&self) -> bool {
        match &self.form {
            Form::Program(program) => program.has_objective(),
            Form::Dlx(file) => file.matrix.costs.is_some(),
        }
    }

    pub(crate) fn program(&self) -> Option<&Program> {
        match &self.form {
            Form::Program(program) => Some(program),
            Form::Dlx(_) => None,
        }
    }
}

impl Cases {
    /// How many cases there are, including those that the iterator has given.
    pub fn total(&self) -> usize {
        match &self.stock {
            Stock::Program(cases, _) => cases.len(),
            Stock::Dlx(_) => 1,
        }
    }

    /// The case at `index`, from 0, wherever the iterator stands.
    pub fn get(&self, index: usize) -> Result<Case> {
        if index >= self.total() {
            let (number, total) = (index as u128 + 1, counted(self.total() as u64, "case"));
            let message = format!("there is no case {number}; the data holds {total}");
            return Err(Error::new(ErrorKind::Usage, message));
        }
        Ok(match &self.stock {
            Stock::Program(cases, source) => {
                let (problem, statements) = cases.case(index, &self.stop)?;
                Case::on_board(problem, statements, source, index + 1)
            }
            Stock::Dlx(file) => Case::cover(Subject::Dlx(Arc::clone(file))),
        })
    }
}

impl Iterator for Cases {
    type Item = Result<Case>;

    fn next(&mut self) -> Option<Self::Item> {
        (self.next < self.total()).then(|| {
            self.next += 1;
            self.get(self.next - 1)
        })
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let left = self.total() - self.next;
        (left, Some(left))
    }
}

impl ExactSizeIterator for Cases {}
