//! The options of a `.dlx` file, as their own lines or JSON.

use std::collections::HashMap;

use itertools::Itertools;
use serde::Deserialize;

use super::{Claim, Notation, misread, squeezed};
use crate::matrix::OptionId;
use crate::matrix::dlx::DlxFile;
use crate::text::{Result, Source};

pub(crate) struct CoverNotation<'a> {
    file: &'a DlxFile,
    /// The options that have each line.
    options: HashMap<String, Vec<OptionId>>,
}

#[derive(Deserialize)]
pub(crate) struct JsonOption {
    option: u32,
}

impl<'a> CoverNotation<'a> {
    pub fn new(file: &'a DlxFile) -> Self {
        let options =
            file.matrix.option_ids().into_group_map_by(|&it| squeezed(file.option_line(it)));
        Self { file, options }
    }
}

impl Notation for CoverNotation<'_> {
    type Part = OptionId;
    type Json = JsonOption;

    fn decode(&self, JsonOption { option }: JsonOption) -> Result<OptionId, String> {
        let kept = option.checked_sub(1).and_then(|number| self.file.option_numbered(number));
        kept.ok_or_else(|| format!("the problem has no option {option}"))
    }

    fn paragraph(&self, source: &Source, lines: &[&str]) -> Result<Vec<Claim<OptionId>>> {
        let value = lines[0].parse().ok().filter(|_| self.file.matrix.costs.is_some());
        let mut used: HashMap<_, usize> = HashMap::new();
        let mut chosen = Vec::new();
        for line in &lines[usize::from(value.is_some())..] {
            // `--unique` marks the options in which two solutions differ.
            let unmarked = || self.options.get(&squeezed(line.strip_prefix("* ")?));
            let equals = self.options.get(&squeezed(line)).or_else(unmarked);
            let equals =
                equals.ok_or_else(|| misread(source, line, "the problem has no such option"))?;
            let used = used.entry(equals[0]).or_default();
            chosen.push(equals[(*used).min(equals.len() - 1)]);
            *used += 1;
        }
        let span = source.span_of(lines[0]);
        Ok(vec![Claim { chosen, value, span }])
    }
}
