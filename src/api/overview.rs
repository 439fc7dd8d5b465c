//! Heat maps and forced cells: from cells to the engine's sets of options, and back.

use itertools::Itertools;

use super::case::Case;
use crate::answer::{Overview, Places, Values};
use crate::compile::Compiled;
use crate::engine::{self, Observer, Outcome, Settings};
use crate::matrix::{Lists, Matrix, OptionId};
use crate::problem::KindId;
use crate::text::{Error, ErrorKind, Result, quote};

impl Case {
    /// The same case, whose heat map shows only the pieces of a group such as `black queens`.
    ///
    /// ```
    /// use qsolve::{Goal, Model, Options};
    ///
    /// let case = Model::parse("board 1 x 3\nplace 1 king\nplace 1 stone")?.case()?;
    /// let answer = case.focus("kings")?.solve(Goal::Heatmap, &Options::new())?;
    /// assert_eq!(answer.heatmap().unwrap(), [[1u32.into(), 0u32.into(), 1u32.into()]]);
    /// # Ok::<(), qsolve::Error>(())
    /// ```
    pub fn focus(mut self, group: &str) -> Result<Self> {
        let problem = &self.board_for("a group of pieces")?.problem;
        let lower = group.to_lowercase();
        let (names, number) = match lower.split_whitespace().collect_vec()[..] {
            [ref names @ .., "of", "colour" | "color", number] => (names.to_vec(), Some(number)),
            ref names => (names.to_vec(), None),
        };
        let number = number.map(|it| it.parse().ok().or_else(|| self.parameter(it)));
        let belongs = |&kind: &KindId| {
            let (piece, colour) =
                (&problem.piece_of(kind).name, problem.kinds[kind as usize].colour);
            let is_piece = |word: &str| {
                word == "pieces" || matches!(word.strip_prefix(piece), Some("" | "s" | "es"))
            };
            let is_colour =
                |word| colour.is_some_and(|it| problem.colours[it].name() == Some(word));
            let has_number =
                number.is_none_or(|number| colour.is_some_and(|it| number == Some(it as i64 + 1)));
            has_number
                && match names[..] {
                    [word] => is_piece(word) || is_colour(word),
                    [first, second] => is_colour(first) && is_piece(second),
                    _ => false,
                }
        };
        let kinds: Vec<KindId> = (0..problem.kinds.len() as KindId).filter(belongs).collect();
        if kinds.is_empty() {
            let message = format!("no piece in play belongs to the group {}", quote(group));
            return Err(Error::new(ErrorKind::Usage, message).with_hint(
                "name a piece, a colour or both, as in `black queens` or `stones of colour 3`",
            ));
        }
        self.focus = Some(kinds.into());
        Ok(self)
    }
}

/// A compiled case, as the two questions need it.
pub(super) struct Survey<'a> {
    pub case: &'a Case,
    pub compiled: Option<&'a Compiled>,
    pub matrix: &'a Matrix,
}

impl Survey<'_> {
    pub fn heatmap(
        &self,
        settings: &Settings,
        observer: &mut dyn Observer,
    ) -> Result<(Outcome, Option<Overview>)> {
        let is_shown =
            |kind| self.case.focus.as_ref().is_none_or(|kinds| kinds.binary_search(kind).is_ok());
        let sets = self.sets();
        let shown = sets
            .iter()
            .map(|set| set.iter().filter(|(_, kind)| is_shown(kind)).map(|it| it.0).dedup());
        let (outcome, heats) = engine::heatmap(self.matrix, &shown.collect(), settings, observer)?;
        let total = outcome.sum.count(1, settings.modulus);
        let reduced =
            |heat| settings.modulus.into_iter().fold(heat, |heat, modulus| heat % modulus);
        let heats =
            heats.map(|heats| Values::Heat(heats.into_iter().map(reduced).collect(), total));
        Ok((outcome, heats.map(|values| self.overview(values))))
    }

    pub fn forced(
        &self,
        settings: &Settings,
        observer: &mut dyn Observer,
    ) -> Result<(Outcome, Option<Overview>)> {
        let (outcome, forced) = engine::forced(self.matrix, &self.sets(), settings, observer)?;
        let forced = forced.filter(|_| outcome.sum.count(1, None) > 0u8.into());
        Ok((outcome, forced.map(|forced| self.overview(Values::Forced(forced)))))
    }

    /// For each cell, the options that put a piece there, with its kind; or each option alone.
    fn sets(&self) -> Lists<(OptionId, KindId)> {
        let Some((problem, compiled)) = self.case.problem().zip(self.compiled) else {
            return self.matrix.option_ids().map(|option| [(option, 0)]).collect();
        };
        Lists::grouped(problem.board.terrain.len(), || {
            self.matrix.placement_ids().flat_map(|option| {
                compiled.placed(option).flat_map(move |placement| {
                    problem.cells(placement).map(move |cell| (cell, (option, placement.kind)))
                })
            })
        })
    }

    fn overview(&self, values: Values) -> Overview {
        let file = self.case.dlx_file();
        let line = |option| file.map_or("", |file| file.option_line(option)).to_owned();
        let places = match self.case.board() {
            Some(board) => Places::Cells(board.layout()),
            None => Places::Options(self.matrix.option_ids().map(line).collect()),
        };
        Overview { places, values }
    }
}
