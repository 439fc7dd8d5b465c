//! Counting arguments, to a fixpoint.
//!
//! If some options must give k pieces, and items with room for k in all hold every one of them,
//! then each of those items is full; with less room there is no solution. An amount that the
//! other items enforce from both sides is then dropped.

use std::collections::{BTreeMap, BTreeSet};

use super::context::Context;
use super::demand::{Demand, Findings, Share, Supply, Team};
use super::draft::{Draft, Role};
use super::error::Result;
use super::index::Index;
use super::origin::Origin;
use super::tiling::Tiler;
use super::{area, sentences};
use crate::matrix::{Bounds, ItemId};
use crate::problem::{KindId, Problem};

/// More sentences than this would not be read.
const MOST_DEDUCTIONS: usize = 100;

pub(super) fn deduce(
    context: &Context,
    draft: &mut Draft,
    index: &Index,
    teams: Vec<Team>,
) -> Result<Findings> {
    let problem = context.problem;
    let mut findings =
        Findings { deductions: Vec::new(), impossible: starved(problem, draft, false) };
    if findings.impossible.is_none() {
        findings = area::deduce(context, draft)?;
    }
    if findings.impossible.is_some() {
        return Ok(findings);
    }
    let demands = demands(problem, draft, teams);
    let mut prover = Prover {
        context,
        index,
        tiler: Tiler::new(context, draft, index),
        held: vec![0; draft.items.len()],
        least: problem.kinds.iter().map(|kind| kind.amount.least).collect(),
        draft,
        implied: BTreeSet::new(),
        changed: true,
        findings,
    };
    while std::mem::take(&mut prover.changed) {
        for demand in &demands {
            prover.examine(demand)?;
            if prover.findings.impossible.is_some() {
                return Ok(prover.findings);
            }
        }
    }
    Ok(prover.finish())
}

/// Why some item cannot hold even alone. Amounts get better reasons from the counting arguments,
/// so they are looked at only `after` those.
pub(super) fn starved(problem: &Problem, draft: &Draft, after: bool) -> Option<String> {
    let is_starved = |&item: &ItemId| {
        let details = draft.item(item);
        let Bounds { lo, hi } = details.bounds;
        (after || !matches!(details.origin, Origin::Amount(_)))
            && (lo > hi || lo > draft.total(item))
    };
    draft.ids().find(is_starved).map(|item| sentences::starved(problem, draft, item))
}

fn demands(problem: &Problem, draft: &Draft, mut teams: Vec<Team>) -> Vec<Demand> {
    let mut by_piece = BTreeMap::<_, Team>::new();
    let mut by_colour = BTreeMap::<_, Team>::new();
    for (kind, details) in (0..).zip(&problem.kinds) {
        teams.push(vec![kind]);
        by_piece.entry(details.piece).or_default().push(kind);
        by_colour.entry(details.colour).or_default().push(kind);
    }
    teams.extend(by_piece.into_values().chain(by_colour.into_values()));
    teams.push((0..problem.kinds.len() as KindId).collect());
    teams.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    teams.dedup();
    let groups = draft.ids().filter(|&item| {
        let item = draft.item(item);
        matches!(item.origin, Origin::Require { .. }) && item.bounds.lo > 1 && !item.weighted
    });
    let teams = teams.into_iter().map(Demand::Team);
    teams.chain(groups.map(Demand::Group)).collect()
}

struct Prover<'a> {
    context: &'a Context<'a>,
    draft: &'a mut Draft,
    index: &'a Index,
    tiler: Tiler<'a>,
    /// Scratch, one an item; all zero between uses.
    held: Vec<u32>,
    /// The fewest of each kind that a solution can have.
    least: Vec<u64>,
    /// The kinds whose amounts follow from other items.
    implied: BTreeSet<KindId>,
    changed: bool,
    findings: Findings,
}

impl Prover<'_> {
    fn examine(&mut self, demand: &Demand) -> Result<()> {
        let (sources, stated) = self.sources(demand);
        let size = sources.iter().map(|&item| self.draft.size(item) as u64);
        let size = size.sum();
        let mut families = self.layers(&sources)?;
        let supply = |shares: &Vec<Share>| Supply::new(self.draft, shares, size);
        let floors = families.iter().map(|shares| supply(shares).least);
        let need = floors.fold(stated, u64::max);
        if matches!(demand, Demand::Team(_)) {
            families.extend(self.tiler.tilings(self.draft, &sources, need)?);
        }
        for shares in &families {
            let supply = Supply::new(self.draft, shares, size);
            if supply.most < need {
                let reason =
                    sentences::shortage(self.context, self.draft, demand, need, shares, supply);
                self.findings.impossible = Some(reason);
                return Ok(());
            }
            if supply.most == need {
                self.fill(demand, need, shares);
            }
        }
        if need > size {
            let reason =
                sentences::too_few_cells(self.context.problem, self.draft, demand, need, size);
            self.findings.impossible = Some(reason);
        } else if let Demand::Team(team) = demand
            && let [kind] = team[..]
        {
            self.least[kind as usize] = need;
            self.note_if_implied(kind, &families, size);
        }
        Ok(())
    }

    /// The disjoint items whose holders make up a demand, and how many it is known to need.
    fn sources(&self, demand: &Demand) -> (Vec<ItemId>, u64) {
        match demand {
            Demand::Group(item) => (vec![*item], self.draft.item(*item).bounds.lo.into()),
            Demand::Team(team) => {
                let items = team.iter().map(|&kind| self.draft.amounts[kind as usize]);
                let least = team.iter().map(|&kind| self.least[kind as usize]);
                (items.collect(), least.fold(0, u64::saturating_add))
            }
        }
    }

    /// The shares of each layer that the holders of `sources` meet, but for the sources' own.
    fn layers(&mut self, sources: &[ItemId]) -> Result<Vec<Vec<Share>>> {
        let mut shares = self.shares(sources)?;
        let role = |item| self.draft.item(item).role;
        let own = sources.first().map(|&item| role(item));
        shares.retain(|it| matches!(role(it.item), Role::Layer(_)) && Some(role(it.item)) != own);
        shares.sort_unstable_by_key(|share| share.item);
        let layers = shares.chunk_by(|a, b| role(a.item) == role(b.item));
        Ok(layers.map(<[Share]>::to_vec).collect())
    }

    fn shares(&mut self, sources: &[ItemId]) -> Result<Vec<Share>> {
        let (draft, mut met) = (&*self.draft, Vec::new());
        let size: usize = sources.iter().map(|&item| draft.size(item)).sum();
        if size == draft.options && sources.iter().all(|&item| !draft.item(item).weighted) {
            let whole = |item| Share { item, held: draft.size(item) as u32 };
            return Ok(draft.ids().map(whole).filter(|share| share.held > 0).collect());
        }
        for occurrence in sources.iter().flat_map(|&item| &draft.occurrences[item]) {
            let entries = &self.index.entries[occurrence.option];
            self.context.budget.spend(entries.len())?;
            for entry in entries {
                let held = &mut self.held[entry.item as usize];
                if *held == 0 {
                    met.push(entry.item);
                }
                *held += 1;
            }
        }
        let share = |item| Share { item, held: std::mem::take(&mut self.held[item as usize]) };
        Ok(met.into_iter().map(share).collect())
    }

    /// The shares have no room to spare, so each item that the demand can fill is full.
    fn fill(&mut self, demand: &Demand, need: u64, shares: &[Share]) {
        let mut raised = false;
        for &Share { item, held } in shares {
            let bounds = &mut self.draft.items[item as usize].bounds;
            if bounds.lo < bounds.hi && bounds.hi <= held {
                bounds.lo = bounds.hi;
                raised = true;
            }
        }
        if raised {
            self.changed = true;
            let sentence = sentences::full(self.context.problem, self.draft, demand, need, shares);
            self.say(sentence);
        }
    }

    fn note_if_implied(&mut self, kind: KindId, families: &[Vec<Share>], size: u64) {
        let (mut least, mut most) = (0, size);
        for shares in families {
            let supply = Supply::new(self.draft, shares, size);
            (least, most) = (least.max(supply.least), most.min(supply.most));
        }
        let amount = self.context.problem.kinds[kind as usize].amount;
        if amount.least <= least && most <= amount.most {
            self.implied.insert(kind);
        }
    }

    fn say(&mut self, sentence: String) {
        let said = &mut self.findings.deductions;
        if said.len() < MOST_DEDUCTIONS && !said.contains(&sentence) {
            said.push(sentence);
        }
    }

    fn finish(mut self) -> Findings {
        let problem = self.context.problem;
        for kind in std::mem::take(&mut self.implied) {
            let item = self.draft.amounts[kind as usize];
            self.draft.items[item as usize].bounds = Bounds { lo: 0, hi: Bounds::UNLIMITED };
            if problem.kinds[kind as usize].amount.least > 0 {
                self.say(sentences::implied(problem, kind));
            }
        }
        self.findings
    }
}
