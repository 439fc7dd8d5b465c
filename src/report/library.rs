//! The library's way to the text that the command prints.

use std::io::{self, Write};
use std::ops::ControlFlow;

use super::sheet::Sheet;
use super::text::Text;
use super::{Format, Look, Outlet, Presentation, Printer, Question, Report, Stream, json};
use crate::api::{Answer, Case, Goal, Label, Options, Solution};
use crate::text::{Error, ErrorKind, Result};

impl Case {
    /// Answers a goal, and writes what the command would print into a pipe. Without a goal it
    /// answers the file's own, and then [`Format::Text`] follows the file's `print` statement.
    ///
    /// ```
    /// use qsolve::{Format, Model, Options};
    ///
    /// let text = "board 6\nplace 6 queens\nfind first 1\nprint \"Case {case}: {columns}\"";
    /// let mut out = Vec::new();
    /// Model::parse(text)?.case()?.write(None, Format::Text, &Options::new(), &mut out)?;
    /// assert_eq!(out, b"Case 1: 2 4 6 1 3 5\n");
    /// # Ok::<(), qsolve::Error>(())
    /// ```
    pub fn write(
        &self,
        goal: Option<Goal>,
        format: Format,
        options: &Options,
        out: impl Write + Send,
    ) -> Result<Answer> {
        let presentation = Presentation { format, ..Presentation::default() };
        let Question { case, goal, template, .. } = presentation.ask(self.clone(), goal)?;
        let (mut report, mut writer) = (presentation.report(), Writer { out, written: Ok(()) });
        let mut printer = Printer::new(&mut *report, template.as_ref(), self.number);
        let label = Label { case: (self.number > 1).then_some(self.number), ..Label::default() };
        let answer = Stream::new(&mut printer, &mut writer, &label)
            .run(goal, |listener| case.answer(goal, options.settings(), listener))?;
        let mut rest = String::new();
        report.finish(&mut rest);
        let _ = writer.write(&rest);
        let failed = |cause| Error::new(ErrorKind::Io, format!("cannot write the answer: {cause}"));
        writer.written.map(|()| answer).map_err(failed)
    }
}

struct Writer<W> {
    out: W,
    written: io::Result<()>,
}

impl<W: Write + Send> Outlet for Writer<W> {
    fn write(&mut self, text: &str) -> ControlFlow<()> {
        if self.written.is_ok() {
            self.written = self.out.write_all(text.as_bytes());
        }
        if self.written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }
}

impl Solution {
    /// This solution alone, with a line end. It fails if the format cannot hold it.
    ///
    /// ```
    /// use qsolve::{Format, Model, Options};
    ///
    /// let case = Model::parse("board 2\nplace 2 rooks\nmaximize row * col")?.case()?;
    /// let best = case.optimise(&Options::new())?.best().unwrap();
    /// assert_eq!(best.render(Format::Text)?, "R .\n. R\n");
    /// assert_eq!(best.render(Format::Columns)?, "1 2\n");
    /// # Ok::<(), qsolve::Error>(())
    /// ```
    pub fn render(&self, format: Format) -> Result<String> {
        let (found, mut out) = (&self.0, String::new());
        format.check(found.position().is_some(), found.has_shapes())?;
        match format {
            Format::Bfile => {
                return Err(Error::new(ErrorKind::Usage, "a b-file holds no solutions"));
            }
            Format::Json => out = json::solution(found) + "\n",
            Format::Svg => {
                let mut sheet = Sheet::default();
                sheet.add(found, "")?;
                sheet.finish(&mut out);
            }
            _ => Text::new(format, Look::Plain).draw(found, None, &mut out),
        }
        Ok(out)
    }
}
