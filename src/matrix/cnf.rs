//! A matrix as clauses, for export to a SAT solver.
//!
//! Variable `i + 1` says that option `i` is taken. Every further variable is a function of those,
//! so the formula has one model for each solution. Small counts are unary (Bailleux and
//! Boufkhad's totalizer), which propagates all that follows from one item. Large ones are binary
//! (Warners's adders), which keeps the formula linear in the matrix.

use std::cmp::Reverse;
use std::collections::VecDeque;

use itertools::Itertools;

use super::{Bounds, Cost, ItemId, Lists, Matrix, Occurrence, OptionId, total_weight};

/// As in DIMACS: a variable's number, negated if it must be false.
pub(crate) type Literal = i32;

/// Up to so many literals exclude each other in pairs. More do so in groups.
const MOST_PAIRED: usize = 16;
const GROUP: usize = 6;
/// A count is unary while its terms times its limit are within this,
const MOST_UNARY: Cost = 200_000;
/// or its limit is within this.
const SMALL_LIMIT: Cost = 8;

#[derive(Clone, Debug, Default)]
pub(crate) struct Formula {
    pub variables: Literal,
    pub clauses: Lists<Literal>,
}

/// After each item, `proceed` sees the formula so far and may end the work.
pub(crate) fn encode<E>(
    matrix: &Matrix,
    mut proceed: impl FnMut(&Formula) -> Result<(), E>,
) -> Result<Formula, E> {
    let occurrences = matrix.occurrences();
    let is_exclusive = |item: ItemId| {
        matrix.bounds(item).hi == 1 && occurrences[item].iter().all(|it| it.tint() == 0)
    };
    let exclusive = matrix.item_ids().map(is_exclusive).collect();
    let formula = Formula { variables: matrix.option_count() as Literal, ..Formula::default() };
    let mut encoder = Encoder { matrix, occurrences: &occurrences, exclusive, formula };
    for item in matrix.item_ids() {
        encoder.item(item);
        proceed(&encoder.formula)?;
    }
    for &(left, right) in &matrix.balances {
        let side = |item, sign: Cost| {
            occurrences[item].iter().map(move |it| (it.option, sign * Cost::from(it.weight())))
        };
        encoder.sum(side(left, 1).chain(side(right, -1)).collect(), 0, 0);
        proceed(&encoder.formula)?;
    }
    Ok(encoder.formula)
}

pub(crate) fn literal(option: OptionId) -> Literal {
    option as Literal + 1
}

struct Encoder<'m> {
    matrix: &'m Matrix,
    occurrences: &'m Lists<Occurrence>,
    /// By item: whether at most one of its options can be taken.
    exclusive: Vec<bool>,
    formula: Formula,
}

impl Encoder<'_> {
    fn item(&mut self, item: ItemId) {
        let (Bounds { lo, hi }, occurrences) = (self.matrix.bounds(item), &self.occurrences[item]);
        let total = total_weight(occurrences);
        if lo == 0 && hi >= total {
            return;
        } else if lo > 1 || (hi != 1 && hi < total) || total as usize > occurrences.len() {
            let terms = occurrences.iter().map(|it| (it.option, it.weight().into())).collect();
            return self.sum(terms, lo.into(), hi.into());
        }
        if lo == 1 {
            self.formula.clauses.push(occurrences.iter().map(|it| literal(it.option)));
        }
        if hi == 1 {
            let by_tint = occurrences.iter().map(|it| (it.tint(), literal(it.option))).sorted();
            let mut sets = Vec::new();
            for group in by_tint.collect_vec().chunk_by(|a, b| a.0 == b.0 && a.0 != 0) {
                sets.push(
                    self.formula.any(&group.iter().map(|&(_, literal)| literal).collect_vec()),
                );
            }
            self.formula.at_most_one(&sets);
        }
    }

    /// Bounds the total weight of the options taken.
    fn sum(&mut self, mut terms: Vec<(OptionId, Cost)>, lo: Cost, hi: Cost) {
        terms.sort_unstable();
        let merged = terms.chunk_by(|a, b| a.0 == b.0);
        let merged = merged.map(|same| (same[0].0, same.iter().map(|term| term.1).sum::<Cost>()));
        let mut terms = merged.filter(|term| term.1 != 0).collect_vec();
        terms.sort_by_key(|term| term.1);
        let (mut weighted, mut least) = (Vec::new(), 0);
        for alike in terms.chunk_by(|a, b| a.1 == b.1) {
            let weight = alike[0].1;
            for lane in self.lanes(&alike.iter().map(|term| term.0).collect_vec()) {
                let any = self.formula.any(&lane);
                weighted.push((if weight < 0 { -any } else { any }, weight.abs()));
                least += weight.min(0);
            }
        }
        let total: Cost = weighted.iter().map(|term| term.1).sum();
        let (lo, hi) = ((lo - least).max(0), (hi - least).min(total));
        if lo > hi {
            return self.formula.clauses.push([]);
        }
        let unit = weighted.iter().fold(0, |unit, term| num_integer::gcd(unit, term.1)).max(1);
        weighted.iter_mut().for_each(|term| term.1 /= unit);
        self.formula.between(weighted, (lo + unit - 1) / unit, hi / unit);
    }

    /// Sorts options, which are in order, into sets that exclude each other. Each set counts as
    /// one term, which shows the solver a pigeonhole argument that it would not find.
    fn lanes(&self, options: &[OptionId]) -> Vec<Vec<Literal>> {
        let mut is_placed = vec![false; options.len()];
        let mut lanes = Vec::new();
        for (index, &option) in options.iter().enumerate() {
            if is_placed[index] {
                continue;
            }
            let unplaced = |item: ItemId| {
                let occurrences = self.occurrences[item].iter();
                let indices = occurrences.filter_map(|it| options.binary_search(&it.option).ok());
                indices.filter(|&other| !is_placed[other]).dedup().collect_vec()
            };
            let items = self.matrix.options[option].iter().map(|entry| entry.item);
            let cliques = items.filter(|&item| self.exclusive[item as usize]).map(unplaced);
            let lane = cliques.min_by_key(|lane| Reverse(lane.len())).unwrap_or(vec![index]);
            lane.iter().for_each(|&member| is_placed[member] = true);
            lanes.push(lane.iter().map(|&member| literal(options[member])).collect());
        }
        lanes
    }
}

impl Formula {
    fn fresh(&mut self) -> Literal {
        self.variables += 1;
        self.variables
    }

    /// A literal that is true just if one of these is.
    fn any(&mut self, literals: &[Literal]) -> Literal {
        if let [only] = literals {
            return *only;
        }
        let any = self.fresh();
        literals.iter().for_each(|&literal| self.clauses.push([-literal, any]));
        self.clauses.push(literals.iter().copied().chain([-any]));
        any
    }

    fn at_most_one(&mut self, literals: &[Literal]) {
        if literals.len() > MOST_PAIRED {
            literals.chunks(GROUP).for_each(|group| self.at_most_one(group));
            let groups = literals.chunks(GROUP).map(|group| self.any(group)).collect_vec();
            return self.at_most_one(&groups);
        }
        for (index, &first) in literals.iter().enumerate() {
            literals[..index].iter().for_each(|&second| self.clauses.push([-first, -second]));
        }
    }

    /// Bounds the total weight of the true literals. Weights are positive, and `hi` is at most
    /// their sum.
    fn between(&mut self, mut terms: Vec<(Literal, Cost)>, mut lo: Cost, mut hi: Cost) {
        let total: Cost = terms.iter().map(|term| term.1).sum();
        let limit = |lo, hi| if hi < total { hi + 1 } else { lo };
        if lo > hi {
            return self.clauses.push([]);
        } else if limit(total - hi, total - lo) < limit(lo, hi) {
            terms.iter_mut().for_each(|term| term.0 = -term.0);
            (lo, hi) = (total - hi, total - lo);
        }
        let limit = limit(lo, hi);
        let size = terms.iter().map(|term| term.1.min(limit)).sum::<Cost>().saturating_mul(limit);
        if limit > SMALL_LIMIT && size > MOST_UNARY {
            let bits = self.binary(&terms);
            self.at_most(&bits, hi);
            let complement = bits.iter().map(|&bit| -bit).collect_vec();
            self.at_most(&complement, (1 << bits.len()) - 1 - lo);
        } else if limit > 0 {
            let at_least = self.unary(&terms, limit as usize);
            at_least[..lo as usize].iter().for_each(|&reached| self.clauses.push([reached]));
            at_least.get(hi as usize).into_iter().for_each(|&over| self.clauses.push([-over]));
        }
    }

    /// Literals that say that the sum is at least 1, 2 and so on, up to `limit`.
    fn unary(&mut self, terms: &[(Literal, Cost)], limit: usize) -> Vec<Literal> {
        if let [(literal, weight)] = *terms {
            return vec![literal; weight.min(limit as Cost) as usize];
        }
        let (left, right) = terms.split_at(terms.len() / 2);
        let (left, right) = (self.unary(left, limit), self.unary(right, limit));
        let sum = (0..limit.min(left.len() + right.len())).map(|_| self.fresh()).collect_vec();
        for (a, b) in (0..=left.len()).cartesian_product(0..=right.len()) {
            let below = |side: &[Literal], count: usize| Some(-side[count.checked_sub(1)?]);
            if (1..=sum.len()).contains(&(a + b)) {
                let clause = [below(&left, a), below(&right, b), Some(sum[a + b - 1])];
                self.clauses.push(clause.into_iter().flatten());
            }
            if let Some(&more) = sum.get(a + b) {
                let clause = [left.get(a), right.get(b), Some(&-more)];
                self.clauses.push(clause.into_iter().flatten().copied());
            }
        }
        sum
    }

    /// The bits of the sum, from the lowest.
    fn binary(&mut self, terms: &[(Literal, Cost)]) -> Vec<Literal> {
        let total: Cost = terms.iter().map(|term| term.1).sum();
        let (mut bits, mut carries) = (Vec::new(), VecDeque::new());
        for place in 0..=total.ilog2() {
            let mut column = std::mem::take(&mut carries);
            column.extend(terms.iter().filter(|term| term.1 >> place & 1 == 1).map(|term| term.0));
            while column.len() > 1 {
                let inputs = column.drain(..column.len().min(3)).collect_vec();
                column.push_back(self.gate(&inputs, |ones| ones % 2 == 1));
                carries.push_back(self.gate(&inputs, |ones| ones >= 2));
            }
            bits.push(self.any(column.make_contiguous()));
        }
        bits
    }

    /// A literal that is a function of how many of the inputs are true.
    fn gate(&mut self, inputs: &[Literal], function: fn(u32) -> bool) -> Literal {
        let output = self.fresh();
        for values in 0..1u32 << inputs.len() {
            let differs = |(at, &input): (usize, &Literal)| match values >> at & 1 {
                1 => -input,
                _ => input,
            };
            let value = if function(values.count_ones()) { output } else { -output };
            self.clauses.push(inputs.iter().enumerate().map(differs).chain([value]));
        }
        output
    }

    fn at_most(&mut self, bits: &[Literal], most: Cost) {
        let is_set = |place: &usize| most >> place & 1 == 1;
        for place in (0..bits.len()).filter(|place| !is_set(place)) {
            let higher = (place + 1..bits.len()).filter(is_set);
            self.clauses.push(higher.chain([place]).map(|place| -bits[place]));
        }
    }
}
