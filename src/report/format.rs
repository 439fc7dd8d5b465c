//! The forms in which answers are written.

use anstyle::Style;

use crate::text::{Error, ErrorKind, Result};

/// A form in which answers are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Format {
    /// Numbers and boards
    #[default]
    Text,
    /// One object a line, one line a case
    Json,
    /// One line a solution: each row's column, from 1
    Columns,
    /// One line a solution, in Forsyth-Edwards notation
    Fen,
    /// One picture of all the solutions
    Svg,
    /// One line a row: each cell's colour from 1, or 0 if it is empty
    Digits,
    /// The finished terms of a range as `index term` lines, for the OEIS
    Bfile,
}

impl Format {
    /// Refuses solutions that this format has no way to show.
    pub(crate) fn check(self, has_board: bool, has_shapes: bool) -> Result<()> {
        let refuse = |message| Error::new(ErrorKind::Usage, message);
        match self {
            Self::Columns | Self::Fen | Self::Svg | Self::Digits if !has_board => {
                Err(refuse("this format shows boards, and a .dlx problem has none")
                    .with_hint("use `--format text` or `--format json`"))
            }
            Self::Columns | Self::Fen if has_shapes => {
                Err(refuse("columns and FEN cannot hold a piece with a shape")
                    .with_hint("a board in `text`, `json` or `svg` can"))
            }
            _ => Ok(()),
        }
    }
}

/// Where text will be read, which decides the characters and colours that it may use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Look {
    /// A pipe or a file: ASCII alone.
    #[default]
    Plain,
    /// A terminal without colour: boards get coordinates, chess glyphs and a legend.
    Terminal,
    /// A terminal that may use colour.
    Coloured,
}

impl Look {
    pub(crate) fn style(self, style: Style) -> Style {
        if self == Self::Coloured { style } else { Style::new() }
    }
}
