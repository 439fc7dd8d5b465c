//! The name of one case among several.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::text::escape_controls;

/// Which case of a [`Batch`](crate::Batch) this is. It displays as `n = 5, case 2`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Label {
    /// The value of each parameter that runs through a range.
    pub parameters: Vec<(String, i64)>,
    /// From 1, where the data holds several.
    pub case: Option<usize>,
}

impl fmt::Display for Label {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parameters = self.parameters.iter();
        let parameters = parameters.map(|(name, value)| format!("{name} = {value}"));
        let case = self.case.map(|case| format!("case {case}"));
        let parts: Vec<_> = parameters.chain(case).collect();
        out.write_str(&escape_controls(&parts.join(", ")))
    }
}

impl Label {
    /// Whether there is nothing to tell apart, because the batch has one case and no range.
    pub fn is_empty(&self) -> bool {
        self.parameters.is_empty() && self.case.is_none()
    }

    /// A sentence about this case, such as `n = 5: there is no solution`.
    pub fn on(&self, sentence: &str) -> String {
        match self.is_empty() {
            true => sentence.to_owned(),
            false => format!("{self}: {sentence}"),
        }
    }
}
