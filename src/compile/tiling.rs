//! Covers a demand by few of the cliques that overlap, as 2×2 blocks cover the kings' board.

use fixedbitset::FixedBitSet;

use super::context::{Context, MOST_SYMMETRIC_OPTIONS};
use super::demand::Share;
use super::draft::{Draft, Role};
use super::error::Result;
use super::index::Index;
use super::motions::{Map, Motion};
use super::origin::Origin;
use crate::matrix::{ItemId, OptionId};

pub(super) struct Tiler<'a> {
    context: &'a Context<'a>,
    index: &'a Index,
    largest_tile: u64,
}

fn is_tile(draft: &Draft, item: ItemId) -> bool {
    let item = draft.item(item);
    item.role == Role::Tile && !item.tinted
}

impl<'a> Tiler<'a> {
    pub fn new(context: &'a Context, draft: &Draft, index: &'a Index) -> Self {
        let tiles = draft.ids().filter(|&item| is_tile(draft, item));
        Self {
            context,
            index,
            largest_tile: tiles.map(|item| draft.size(item)).max().unwrap_or(0) as u64,
        }
    }

    /// Tilings of the holders of `sources` with room for no more than `need`, if one is found.
    pub fn tilings(&self, draft: &Draft, sources: &[ItemId], need: u64) -> Result<Vec<Vec<Share>>> {
        let size: usize = sources.iter().map(|&item| draft.size(item)).sum();
        if size == 0 || need.saturating_mul(self.largest_tile) < size as u64 {
            return Ok(Vec::new());
        }
        let mut demand = FixedBitSet::with_capacity(self.context.options.len());
        let occurrences = sources.iter().flat_map(|&item| &draft.occurrences[item]);
        demand.extend(occurrences.map(|occurrence| occurrence.option as usize));
        match self.tile(draft, &demand, need)? {
            Some(tiling) => self.with_images(draft, &demand, tiling),
            None => Ok(Vec::new()),
        }
    }

    /// Gives the first option that is left the tile that takes most others with it.
    fn tile(&self, draft: &Draft, demand: &FixedBitSet, need: u64) -> Result<Option<Vec<Share>>> {
        let mut left = demand.clone();
        let mut shares = Vec::new();
        let mut room = 0;
        for option in demand.ones() {
            if !left.contains(option) {
                continue;
            }
            room += 1;
            if room > need {
                return Ok(None);
            }
            let entries = &self.index.entries[option as OptionId];
            let work = entries.len() * self.largest_tile as usize;
            self.context.budget.spend(work)?;
            let tiles = entries.iter().filter(|entry| is_tile(draft, entry.item));
            let offers = tiles.map(|entry| {
                let occurrences = draft.occurrences[entry.item].iter();
                let held = occurrences.filter(|occurrence| left[occurrence.option as usize]);
                Share { item: entry.item, held: held.count() as u32 }
            });
            if let Some(best) = offers.max_by_key(|share| share.held) {
                for occurrence in &draft.occurrences[best.item] {
                    left.remove(occurrence.option as usize);
                }
                shares.push(best);
            }
        }
        Ok((!shares.is_empty()).then_some(shares))
    }

    /// Adds the tiling's images, so that what follows from it is as symmetric as the problem.
    fn with_images(
        &self,
        draft: &Draft,
        demand: &FixedBitSet,
        tiling: Vec<Share>,
    ) -> Result<Vec<Vec<Share>>> {
        let mut used = FixedBitSet::with_capacity(draft.items.len());
        used.extend(tiling.iter().map(|share| share.item as usize));
        let mut tilings = vec![tiling];
        if self.context.options.len() > MOST_SYMMETRIC_OPTIONS {
            return Ok(tilings);
        }
        let motions = self.motions_that_keep(demand)?;
        let mut next = 0;
        while next < tilings.len() {
            for motion in &motions {
                self.context.budget.spend(demand.len())?;
                let Some(image) = self.image(draft, &tilings[next], motion) else {
                    continue;
                };
                if image.iter().any(|share| !used[share.item as usize]) {
                    used.extend(image.iter().map(|share| share.item as usize));
                    tilings.push(image);
                }
            }
            next += 1;
        }
        Ok(tilings)
    }

    fn motions_that_keep(&self, demand: &FixedBitSet) -> Result<Vec<Map<'a>>> {
        let mut motions = Vec::new();
        // None is reported as accepted: one may keep the demand and not the cliques.
        let board = &self.context.problem.board;
        Motion::generators(board, |motion| {
            let motion = Map::of_motion(board, motion);
            let stays = |option| {
                let image = self.context.moved(option as OptionId, &motion);
                image.is_some_and(|image| demand.contains(image as usize))
            };
            if demand.ones().all(stays) {
                motions.push(motion);
            }
            Ok(false)
        })?;
        Ok(motions)
    }

    fn image(&self, draft: &Draft, tiling: &[Share], motion: &Map) -> Option<Vec<Share>> {
        let moved = |option| self.context.moved(option, motion);
        let image = |share: &Share| {
            let item = self.index.image(draft, share.item, moved)?;
            let is_clique =
                matches!(draft.item(item).origin, Origin::Line { .. } | Origin::Clique(_));
            is_clique.then_some(Share { item, ..*share })
        };
        tiling.iter().map(image).collect()
    }
}
