//! Cuts from options that all clash with each other, though no one item says so.
//!
//! They are also how the linear program learns of tints.

use itertools::Itertools;

use super::cuts::TOLERANCE;
use super::program::Row;
use crate::engine::method::sink::Work;
use crate::engine::model::subproblem::Subproblem;
use crate::matrix::{Bounds, Occurrence, OptionId};

/// From each option, a clique is grown with each of so many of the options that it clashes with.
const STARTS: usize = 4;
/// It looks no further after this much work for each entry of the matrix.
const MOST_WORK: Work = 2000;

/// Cliques whose amounts add up to more than 1, grown greedily.
pub(super) fn cliques(subproblem: &Subproblem, amounts: &[f32], work: &mut Work) -> Vec<Row> {
    let matrix = &*subproblem.matrix;
    let amount = |option: OptionId| amounts[option as usize];
    let clashes = |option: OptionId| {
        let entries = matrix.options[option].iter().filter(|it| matrix.bounds(it.item).hi == 1);
        entries.flat_map(move |entry| {
            let (item, tint) = (entry.item, entry.tint());
            let occurrences = subproblem.occurrences()[item].iter();
            occurrences
                .filter(move |it| it.option != option && (tint == 0 || it.tint() != tint))
                .map(|it| it.option)
        })
    };
    let until = *work + MOST_WORK * matrix.options.values().len() as Work;
    // By option: the last member that was found to clash with it.
    let mut marks = vec![OptionId::MAX; amounts.len()];
    let mut cliques = Vec::new();
    for seed in matrix.option_ids().filter(|&it| (TOLERANCE..1.0 - TOLERANCE).contains(&amount(it)))
    {
        let by_amount =
            |a: &OptionId, b: &OptionId| amount(*b).total_cmp(&amount(*a)).then(a.cmp(b));
        let candidates = clashes(seed).sorted_unstable_by(by_amount).dedup().collect_vec();
        *work += 30 * candidates.len() as Work;
        for start in 0..candidates.len().min(STARTS) {
            let (mut clique, mut left) = (vec![seed], candidates[start..].to_vec());
            let total = |options: &[OptionId]| options.iter().map(|&it| amount(it)).sum::<f32>();
            while !left.is_empty() && total(&clique) + total(&left) > 1.0 + 3.0 * TOLERANCE {
                let member = left.remove(0);
                *work +=
                    4 * clashes(member).map(|other| marks[other as usize] = member).count() as Work;
                left.retain(|&option| marks[option as usize] == member);
                clique.push(member);
            }
            if total(&clique) > 1.0 + 3.0 * TOLERANCE {
                clique.sort_unstable();
                cliques.push(clique);
            }
        }
        if *work > until {
            break;
        }
    }
    let row = |options: Vec<OptionId>| {
        Row::cut(Bounds::SECONDARY, options.into_iter().map(Occurrence::plain).collect())
    };
    cliques.into_iter().sorted_unstable().dedup().map(row).collect()
}
