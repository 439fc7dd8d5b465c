//! One case as its `print` statement words it.

use super::text::Text;
use super::{Format, Look, Report};
use crate::answer::{Found, Goal, Label, Tally};
use crate::problem::{Field, Print};
use crate::text::{Result, escape_controls};

/// Stands before the run's report for one case. That report gets a case that has no `print`
/// statement, and the end of one that was stopped.
pub(crate) struct Printer<'a> {
    report: &'a mut dyn Report,
    template: Option<&'a Print>,
    /// From 1, through the whole run.
    number: usize,
    /// Kept from one solution to the next, with the symbols that it has chosen.
    boards: Text,
}

impl<'a> Printer<'a> {
    pub fn new(report: &'a mut dyn Report, template: Option<&'a Print>, number: usize) -> Self {
        Self { report, template, number, boards: Text::new(Format::Text, Look::Plain) }
    }

    fn line(&mut self, fields: &[Field], count: &str, found: Option<&Found>, out: &mut String) {
        for field in fields {
            match field {
                Field::Text(text) => {
                    for part in text.split_inclusive(['\n', '\t']) {
                        let words = part.trim_end_matches(['\n', '\t']);
                        *out += &(escape_controls(words) + &part[words.len()..]);
                    }
                }
                Field::Case => *out += &self.number.to_string(),
                Field::Count => *out += count,
                Field::Value => match found.and_then(|found| found.value) {
                    Some(value) => *out += &value.to_string(),
                    None => *out += "none",
                },
                Field::Board => draw(&mut self.boards, found, out),
                Field::Columns => draw(&mut Text::new(Format::Columns, Look::Plain), found, out),
                Field::Digits => draw(&mut Text::new(Format::Digits, Look::Plain), found, out),
            }
        }
        out.push('\n');
    }
}

/// Without the blank line before it or the line end after it.
fn draw(text: &mut Text, found: Option<&Found>, out: &mut String) {
    let mut drawing = String::new();
    found.into_iter().for_each(|found| text.draw(found, None, &mut drawing));
    *out += drawing.trim_matches('\n');
}

impl Report for Printer<'_> {
    fn begin(&mut self, label: &Label, goal: Goal, out: &mut String) {
        let mut unused = String::new();
        self.report.begin(label, goal, if self.template.is_some() { &mut unused } else { out });
    }

    fn optimum(&mut self, value: i128, out: &mut String) {
        if self.template.is_none() {
            self.report.optimum(value, out);
        }
    }

    fn solution(&mut self, found: &Found, out: &mut String) -> Result<()> {
        let Some(template) = self.template else {
            return self.report.solution(found, out);
        };
        self.line(&template.text, "", Some(found), out);
        Ok(())
    }

    fn end(&mut self, label: &Label, tally: &Tally, out: &mut String) -> Result<()> {
        let Some(template) = self.template.filter(|_| tally.complete) else {
            return self.report.end(label, tally, out);
        };
        let fields = match &template.otherwise {
            Some(otherwise) if !tally.has_solution() => otherwise,
            _ if tally.goal.lists() => return Ok(()),
            _ => &template.text,
        };
        self.line(fields, &tally.count().to_string(), tally.best.as_ref(), out);
        Ok(())
    }
}
