//! The kinds and cells on which a rule's expressions are worked out.

use std::ops::Range;

use itertools::Itertools;

use super::Builder;
use crate::problem::eval::Subject;
use crate::problem::model::{CellId, KindId, Placement};
use crate::problem::needs::Needs;
use crate::problem::shapes::canonical;
use crate::syntax::ast::Cells;
use crate::text::{Result, Span};

/// Some shapes of a kind that a rule cannot tell apart: all of them, unless it names `size` or `shape`.
pub(super) struct Variant {
    pub kind: KindId,
    /// Indices into its piece's shapes.
    pub shapes: Range<usize>,
    pub subject: Subject<'static>,
}

/// A variant on a cell, whether or not it can stand there.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Site {
    pub cell: CellId,
    /// An index into [`Sites::variants`].
    variant: u32,
}

pub(super) struct Sites {
    pub variants: Vec<Variant>,
    /// In reading order, and then by kind.
    pub all: Vec<Site>,
}

impl Sites {
    pub fn variant(&self, site: Site) -> &Variant {
        &self.variants[site.variant as usize]
    }

    pub fn subject(&self, site: Site) -> Subject<'static> {
        Subject { cell: site.cell as usize, ..self.variant(site).subject }
    }
}

impl<'a> Builder<'a> {
    pub(super) fn variants(&mut self, kinds: &[KindId], needs: Needs) -> Vec<Variant> {
        let mut variants = Vec::new();
        for &kind in kinds {
            let shapes = &self.problem.piece_of(kind).shapes;
            let drawing =
                |index: usize| shapes.get(index).map_or(&[[0, 0]][..], |it| &it.orientations[0]);
            let size = |index| drawing(index).len();
            let told_apart = |&index: &usize| needs.shape || size(index) != size(index - 1);
            let others = if needs.shape || needs.size { 1..shapes.len() } else { 0..0 };
            let starts = [0].into_iter().chain(others.filter(told_apart));
            for (start, end) in starts.chain([shapes.len()]).tuple_windows() {
                let mut shape = 0;
                if needs.shape {
                    let next = self.shape_numbers.len() as u32;
                    shape = *self.shape_numbers.entry(canonical(drawing(start))).or_insert(next);
                }
                let (identity, size) = (self.identities[kind as usize], size(start) as u32);
                let subject = Subject { kind: identity, size, shape, ..Subject::default() };
                variants.push(Variant { kind, shapes: start..end, subject });
            }
        }
        variants
    }

    /// Each variant of the kinds on each cell that is selected for it. The rule holds `copies`.
    pub(super) fn sites(
        &mut self,
        kinds: &[KindId],
        needs: Needs,
        cells: &'a Cells,
        copies: usize,
        rule: Span,
    ) -> Result<Sites> {
        let (variants, mut all) = (self.variants(kinds, needs), Vec::new());
        for (variant, Variant { subject, .. }) in (0..).zip(&variants) {
            let selected = self.select(cells, *subject)?;
            self.spend(selected.len().saturating_mul(copies), rule)?;
            all.extend(selected.into_iter().map(|cell| Site { cell, variant }));
        }
        // A stable sort merges the runs that are already in order.
        all.sort();
        Ok(Sites { variants, all })
    }

    /// Adds the usable placements that hold a site.
    #[inline]
    pub(super) fn collect(
        &mut self,
        sites: &Sites,
        site: Site,
        placements: &mut Vec<Placement>,
        rule: Span,
    ) -> Result<()> {
        let Variant { kind, ref shapes, .. } = *sites.variant(site);
        let before = placements.len();
        self.placements_on(kind, shapes, site.cell, placements);
        // A site has paid for one placement, which is all that a piece without a shape can have.
        match self.shaped[kind as usize] {
            Some(_) => self.spend(placements.len() - before, rule),
            None => Ok(()),
        }
    }

    /// Adds the usable placements of a kind that hold a cell, among some of its shapes.
    #[inline]
    pub(super) fn placements_on(
        &self,
        kind: KindId,
        shapes: &Range<usize>,
        cell: CellId,
        placements: &mut Vec<Placement>,
    ) {
        if let Some(shaped) = &self.shaped[kind as usize] {
            placements.extend(shaped.holding(&self.problem, shapes, cell));
        } else if self.problem.kinds[kind as usize].usable[cell as usize] {
            placements.push(Placement::single(cell, kind));
        }
    }
}
