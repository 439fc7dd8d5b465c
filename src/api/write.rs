//! One case's answer as the text that the command prints.

use std::io::Write;

use super::answer::Answer;
use super::case::Case;
use super::options::Options;
use super::question::{Output, Question};
use crate::answer::Goal;
use crate::report::{Format, Presentation};
use crate::text::Result;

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
        let presentation = Presentation::new(format);
        let mut question = Question::new(self.clone(), goal, presentation, options)?;
        let (mut report, mut output) = (presentation.report(), Output::new(out));
        let answer = question.answer(&mut *report, self.number, None, &mut output)?;
        let mut rest = String::new();
        report.finish(&mut rest);
        let _ = output.write(&rest);
        output.close().map(|()| answer)
    }
}
