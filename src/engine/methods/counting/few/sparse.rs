//! Up to three options out of any number, with no table of their clashes.
//!
//! Large items of which no two share two options are *lines*. What they add to a degree, or to
//! the edges among some options, follows from how many options each has.

use std::ops::Range;
use std::sync::Arc;

use super::{Group, clash, is_clash, meaning};
use crate::engine::methods::counting::series::{Series, Term};
use crate::engine::model::shape::is_exclusive;
use crate::engine::model::subproblem::Subproblem;
use crate::matrix::{Entry, ItemId, OptionId};
use crate::stop::{Pace, Stop, Stopped};

const SHORTEST_LINE: usize = 5;
const MOST_TERMS: u32 = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Idle,
    Line,
    /// Its holders are looked at one by one.
    Scanned,
}

struct Clashes<'m> {
    subproblem: Arc<Subproblem<'m>>,
    roles: Vec<Role>,
}

pub(super) fn series<'m>(
    subproblem: &Arc<Subproblem<'m>>,
    group: &Group,
    stop: &Stop,
) -> Result<Series<'m>, Stopped> {
    let clashes = Arc::new(Clashes::new(subproblem, stop)?);
    let count = group.options.len() as OptionId;
    let pairs = |role: Role| {
        let items = clashes.roles.iter().zip(subproblem.occurrences().iter());
        let sizes =
            items.filter(|(own, _)| **own == role).map(|(_, occurrences)| occurrences.len() as f64);
        sizes.map(|size| size * size).sum::<f64>() / f64::from(count)
    };
    let (in_lines, scanned) = (pairs(Role::Line), pairs(Role::Scanned));
    let (mut terms, mut all_work) = (Vec::new(), 0.0);
    for chosen in group.amount.clone() {
        let cost = group.cost * chosen as i128;
        if chosen < 2 {
            terms.push(Term::constant(cost, 6 * i128::from(count).pow(chosen as u32)));
            continue;
        }
        let visits = if chosen == 3 { 1.0 + (in_lines + scanned) / 2.0 } else { 1.0 };
        let length = count.div_ceil(MOST_TERMS);
        let work = f64::from(length) * visits * (15.0 + 2.0 * scanned);
        for first in (0..count).step_by(length as usize) {
            let (clashes, options) = (Arc::clone(&clashes), first..count.min(first + length));
            let value = move |stop: &Stop| clashes.sixfold(options.clone(), chosen, stop);
            terms.push(Term::new(cost, work, value));
            all_work += work;
        }
    }
    Ok(Series::new(Box::new(terms.into_iter()), 6, all_work, meaning(subproblem, group)))
}

impl<'m> Clashes<'m> {
    fn new(subproblem: &Arc<Subproblem<'m>>, stop: &Stop) -> Result<Self, Stopped> {
        let (matrix, occurrences) = (&*subproblem.matrix, subproblem.occurrences());
        let role = |item| if is_clash(subproblem, item) { Role::Scanned } else { Role::Idle };
        let mut roles: Vec<Role> = matrix.item_ids().map(role).collect();
        let is_long = |&item: &ItemId| {
            occurrences[item].len() >= SHORTEST_LINE
                && is_clash(subproblem, item)
                && is_exclusive(matrix, occurrences, item)
        };
        let mut long: Vec<ItemId> = matrix.item_ids().filter(is_long).collect();
        long.sort_by_key(|&item| std::cmp::Reverse(occurrences[item].len()));
        let (mut met_by, pace) = (vec![ItemId::MAX; roles.len()], Pace::new(stop));
        for item in long {
            pace.advance(occurrences[item].len())?;
            let entries = occurrences[item].iter().flat_map(|it| &matrix.options[it.option]);
            let mut lines = entries.filter(|entry| roles[entry.item as usize] == Role::Line);
            if lines.all(|line| std::mem::replace(&mut met_by[line.item as usize], item) != item) {
                roles[item as usize] = Role::Line;
            }
        }
        Ok(Self { subproblem: Arc::clone(subproblem), roles })
    }

    fn entries(&self, option: OptionId, role: Role) -> impl Iterator<Item = &Entry> {
        let entries = self.subproblem.matrix.options[option].iter();
        entries.filter(move |entry| self.roles[entry.item as usize] == role)
    }

    /// Puts in `rivals` those of the option's that are wanted and share no line with it.
    fn scan(
        &self,
        option: OptionId,
        is_wanted: impl Fn(OptionId) -> bool,
        rivals: &mut Vec<OptionId>,
    ) {
        rivals.clear();
        for entry in self.entries(option, Role::Scanned) {
            let occurrences = self.subproblem.occurrences()[entry.item].iter();
            let clashing =
                occurrences.filter(|h| is_wanted(h.option) && clash(entry.tint(), h.tint()));
            rivals.extend(clashing.map(|h| h.option));
        }
        rivals.sort_unstable();
        rivals.dedup();
        for line in self.entries(option, Role::Line) {
            rivals.retain(|&rival| !self.subproblem.matrix.options[rival].contains(line));
        }
    }

    /// These options' parts of six times the number of independent pairs or triples.
    fn sixfold(
        &self,
        options: Range<OptionId>,
        chosen: usize,
        stop: &Stop,
    ) -> Result<i128, Stopped> {
        let (occurrences, pace) = (self.subproblem.occurrences(), Pace::new(stop));
        let count = self.subproblem.matrix.option_count();
        let (mut rivals, mut sum, n) = (Vec::new(), 0, count as i128);
        let mut tables = (chosen == 3).then(|| (vec![false; count], vec![0; self.roles.len()]));
        for option in options {
            self.scan(option, |other| other != option, &mut rivals);
            let lines = || self.entries(option, Role::Line).map(|line| &occurrences[line.item]);
            let degree = rivals.len() + lines().map(|line| line.len() - 1).sum::<usize>();
            pace.advance(1 + rivals.len())?;
            let d = degree as i128;
            let Some((is_member, on_line)) = &mut tables else {
                sum += 3 * (n - 1 - d);
                continue;
            };
            rivals.extend(lines().flatten().map(|holder| holder.option));
            rivals.retain(|&rival| rival > option);
            let triangles = self.edges_among(&rivals, is_member, on_line, &pace)?;
            sum += (n - 1 - 3 * d) * (n - 2) + 3 * d * (d - 1) - 6 * i128::from(triangles);
        }
        Ok(sum)
    }

    /// The tables are by option and by item, and are blank before and after.
    fn edges_among(
        &self,
        members: &[OptionId],
        is_member: &mut [bool],
        on_line: &mut [u32],
        pace: &Pace,
    ) -> Result<u64, Stopped> {
        let (mut edges, mut rivals, mut lines) = (0, Vec::new(), Vec::with_capacity(members.len()));
        for &member in members {
            let mut is_scanned = false;
            for &Entry { item, .. } in &self.subproblem.matrix.options[member] {
                let role = self.roles[item as usize];
                is_scanned |= role == Role::Scanned;
                if role == Role::Line {
                    edges += u64::from(on_line[item as usize]);
                    on_line[item as usize] += 1;
                    lines.push(item);
                }
            }
            if is_scanned {
                self.scan(member, |other| is_member[other as usize], &mut rivals);
                edges += rivals.len() as u64;
                pace.advance(rivals.len())?;
            }
            is_member[member as usize] = true;
        }
        members.iter().for_each(|&member| is_member[member as usize] = false);
        lines.iter().for_each(|&line| on_line[line as usize] = 0);
        pace.advance(members.len()).map(|()| edges)
    }
}
