//! Finds where a matrix falls into parts that do not meet, or meet only in items held once.

use petgraph::unionfind::UnionFind;

use crate::engine::method::Feature;
use crate::engine::model::partial::Partial;
use crate::engine::model::root::Root;
use crate::engine::model::shape::{Occurrences, connect, is_exclusive, partitions};
use crate::engine::model::subproblem::Subproblem;
use crate::matrix::{Bounds, Entry, ItemId, Matrix, OptionId, Permutation};

const MOST_JOINED: usize = 64;

pub(crate) struct Parts {
    /// The part that roots may decide: the largest, unless they already decide another.
    pub lead: Vec<OptionId>,
    pub others: Vec<Vec<OptionId>>,
    /// By item: whether several parts hold it.
    pub is_shared: Vec<bool>,
}

/// By item: whether it ties its holders together.
fn binding_items(matrix: &Matrix) -> Vec<bool> {
    let binds = |&Bounds { lo, hi }| hi > 0 && (lo > 0 || hi != Bounds::UNLIMITED);
    matrix.items.iter().map(binds).collect()
}

/// The usual case, which one pass over a huge matrix tells.
fn is_connected(matrix: &Matrix) -> bool {
    let (binds, mut sets) = (binding_items(matrix), UnionFind::new(matrix.items.len()));
    let (mut is_held, mut components) = (vec![false; binds.len()], 0);
    for entries in matrix.options.iter() {
        let mut items = entries.iter().map(|entry| entry.item).filter(|&item| binds[item as usize]);
        let Some(first) = items.next() else {
            return false;
        };
        // While all that is held is one component, only a new item can change anything.
        if components == 1 && entries.iter().all(|entry| is_held[entry.item as usize]) {
            continue;
        }
        let mut root = sets.find_mut(first);
        for item in items.chain([first]) {
            components += i64::from(!std::mem::replace(&mut is_held[item as usize], true));
            if sets.find_mut(item) != root {
                sets.union(root, item);
                (root, components) = (sets.find_mut(root), components - 1);
            }
        }
    }
    components <= 1
}

impl Parts {
    /// Any other kind of constraint could tie together parts that have no item in common.
    pub fn handles(matrix: &Matrix) -> bool {
        Feature::are_declared(matrix, &[Feature::Tints, Feature::Bounds, Feature::Weights])
    }

    /// Parts with no item in common.
    pub fn apart(subproblem: &Subproblem, roots: &[Root]) -> Option<Self> {
        let matrix = &subproblem.matrix;
        (!is_connected(matrix) && Self::handles(matrix))
            .then(|| Self::without(matrix, subproblem.occurrences(), roots, &[]))?
    }

    /// Parts that meet only in exclusive items: 0..=1 ones, and perhaps one partition.
    pub fn joined(subproblem: &Subproblem, roots: &[Root]) -> Option<Self> {
        Self::handles(&subproblem.matrix).then_some(())?;
        let (matrix, occurrences) = (&*subproblem.matrix, subproblem.occurrences());
        let is_secondary =
            |&item: &ItemId| matrix.bounds(item).lo == 0 && is_exclusive(matrix, occurrences, item);
        let secondary: Vec<ItemId> = matrix.item_ids().filter(is_secondary).collect();
        let cuts = std::iter::once(Vec::new()).chain(partitions(matrix, occurrences));
        // Listing the options of one item gains nothing over searching them.
        let is_plain = |part: &Vec<OptionId>| {
            let items = matrix.options[part[0]].iter().map(|entry| entry.item);
            items
                .filter(|&item| matrix.bounds(item).hi == 1)
                .any(|item| occurrences[item].iter().map(|it| &it.option).eq(part))
        };
        let joins = cuts.filter_map(|cut| {
            Self::without(matrix, occurrences, roots, &[secondary.clone(), cut].concat())
        });
        let pays = |parts: &Self| {
            parts.others.len() < MOST_JOINED
                && parts.others.iter().any(|part| part.len() > 1 && !is_plain(part))
        };
        // The fewer items are shared, the more each part's own items prune its list.
        joins
            .filter(pays)
            .min_by_key(|parts| parts.is_shared.iter().filter(|&&shared| shared).count())
    }

    fn without(
        matrix: &Matrix,
        occurrences: &Occurrences,
        roots: &[Root],
        cut: &[ItemId],
    ) -> Option<Self> {
        let mut binds = binding_items(matrix);
        cut.iter().for_each(|&item| binds[item as usize] = false);
        let mut sets =
            connect(matrix, occurrences, matrix.item_ids().filter(|&item| binds[item as usize]));
        let empty = Partial::new(matrix);
        let is_unmet = |item: ItemId| {
            matrix.bounds(item).lo > 0
                && !occurrences[item].iter().any(|holder| empty.fits(holder.option))
        };
        if matrix.item_ids().any(is_unmet) {
            return None;
        }
        let mut usable: Vec<OptionId> =
            matrix.option_ids().filter(|&option| empty.fits(option)).collect();
        let decisions = roots.iter().flat_map(Root::decisions);
        let mut decided = decisions.map(|d| d.option()).filter(|&option| empty.fits(option));
        let anchor = decided.next();
        for option in decided {
            sets.union(anchor.unwrap_or(option), option);
        }
        let labels = sets.into_labeling();
        let label = |option: OptionId| labels[option as usize];
        usable.sort_by_key(|&option| label(option));
        let mut others: Vec<Vec<OptionId>> =
            usable.chunk_by(|&a, &b| label(a) == label(b)).map(<[_]>::to_vec).collect();
        others.sort_by_key(|part| {
            (anchor.map(label) != Some(label(part[0])), std::cmp::Reverse(part.len()), part[0])
        });
        let mut is_shared = vec![false; matrix.items.len()];
        for &item in cut {
            let mut labels = occurrences[item]
                .iter()
                .filter(|holder| empty.fits(holder.option))
                .map(|holder| label(holder.option));
            is_shared[item as usize] =
                labels.next().is_some_and(|first| labels.any(|other| other != first));
        }
        (others.len() > 1).then(|| Self { lead: others.remove(0), others, is_shared })
    }

    /// One of the other parts. It need not hold a shared item, and may not hold one twice.
    pub fn other(&self, subproblem: &Subproblem, part: &[OptionId]) -> Subproblem<'static> {
        subproblem.select(part, |item| Some(self.own_bounds(&subproblem.matrix, item)))
    }

    fn own_bounds(&self, matrix: &Matrix, item: ItemId) -> Bounds {
        if self.is_shared[item as usize] { Bounds::SECONDARY } else { matrix.bounds(item) }
    }

    /// The lead part alone, without costs. Its options keep their numbers; the others hold a barred item.
    pub fn focus(&self, subproblem: &Subproblem) -> Subproblem<'static> {
        let whole = &*subproblem.matrix;
        let mut leads = vec![false; whole.option_count()];
        self.lead.iter().for_each(|&option| leads[option as usize] = true);
        let mut items = whole.items.clone();
        for entry in self.others.iter().flatten().flat_map(|&option| &whole.options[option]) {
            items[entry.item as usize].lo = 0;
        }
        let barred = [Entry::plain(items.len() as ItemId)];
        items.push(Bounds { lo: 0, hi: 0 });
        let entries = |option: OptionId| {
            if leads[option as usize] { &whole.options[option] } else { &barred[..] }
                .iter()
                .copied()
        };
        let keeps_lead = |map: &&Permutation| {
            whole.placements(&self.lead).iter().all(|&option| leads[map[option as usize] as usize])
        };
        let on_lead = |map: &Permutation| {
            whole
                .placement_ids()
                .map(|o| if leads[o as usize] { map[o as usize] } else { o })
                .collect()
        };
        let matrix = Matrix {
            items,
            options: whole.option_ids().map(entries).collect(),
            symmetries: whole.symmetries.iter().filter(keeps_lead).map(on_lead).collect(),
            auxiliaries: whole.auxiliaries,
            ranks: whole.ranks.clone(),
            ..Matrix::default()
        };
        subproblem.with(matrix, Vec::new())
    }
}
