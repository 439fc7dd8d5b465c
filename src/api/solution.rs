//! One solution, as the library shows it.

use crate::answer::{Choices, Found, PlacedPiece};
use crate::report::{self, Format};
use crate::text::Result;

/// A solution that has passed the problem's own checker.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution(pub(crate) Found);

impl Solution {
    /// The objective, or the total cost, where the problem has one.
    pub fn value(&self) -> Option<i128> {
        self.0.value
    }

    /// The pieces in reading order. An exact-cover problem has none.
    pub fn pieces(&self) -> Vec<PlacedPiece<'_>> {
        match &self.0.choices {
            Choices::Board(position) => position.placed().collect(),
            Choices::Cover(_) => Vec::new(),
        }
    }

    /// The chosen options of an exact-cover problem, numbered from 0 as they were given. A board
    /// has none.
    pub fn options(&self) -> Vec<usize> {
        self.0.option_numbers().into_iter().map(|number| number as usize).collect()
    }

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
        report::solution(&self.0, format)
    }
}
