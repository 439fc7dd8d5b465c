//! Finds what all the solutions share, without counting them.
//!
//! It begins with one solution, and guesses that all the others are like it. Then it looks for a
//! solution that breaks some of the guesses that are left, until there is none.

use super::solutions::{Halt, Search, Solutions, ask};
use crate::engine::method::sink::Work;
use crate::engine::{Observer, Outcome, Outline, Refusal, Settings};
use crate::matrix::{Assumption, Bounds, Lists, Matrix, OptionId};

/// A search that must break several guesses at once is only a short cut. It may take so many times
/// the work that the first solution took.
const SHORT_CUT: Work = 4;

/// What all the solutions have of a set of labelled placements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Forced {
    Nothing,
    /// A placement with this label.
    Label(u32),
    /// They differ.
    Open,
}

/// Each set has placements with their labels, and a solution has at most one of them. The outcome
/// counts 1 if there is a solution, and otherwise the answer is an empty list.
pub(crate) fn forced(
    matrix: &Matrix,
    sets: &Lists<(OptionId, u32)>,
    settings: &Settings,
    observer: &mut dyn Observer,
) -> Result<(Outcome, Option<Vec<Forced>>), Refusal> {
    let (mut outcome, forced) =
        ask(matrix, settings, observer, Vec::new(), |it| test_guesses(it, sets))?;
    let reason = "each solution that is found shows some cells to be open";
    let searches = Outline::new("assumptions", "searches under assumptions", reason);
    outcome.plan = Outline::new("goal", "forced cells", "").of([searches]);
    Ok((outcome, forced))
}

fn test_guesses(
    solutions: &mut Solutions,
    sets: &Lists<(OptionId, u32)>,
) -> Result<Vec<Forced>, Halt> {
    let (work_before, mut seed) = (solutions.outcome.work, solutions.settings.seed);
    let Search::Found(first) = solutions.find(&[], seed, None)? else {
        return Ok(Vec::new());
    };
    solutions.outcome.sum = num_bigint::BigUint::from(1u32).into();
    let short_cut = SHORT_CUT * (solutions.outcome.work - work_before + solutions.settings.quantum);
    let mut guesses = Guesses { sets, forced: shown_by(sets, &first).collect() };
    guesses.compare(solutions.matrix, &first);
    for breaking in [Guesses::filling, Guesses::changing] {
        let mut at_once = 1;
        loop {
            seed = seed.wrapping_add(1);
            let most_work = (at_once > 1).then_some(short_cut);
            let search = match breaking(&guesses, at_once) {
                Some(assumption) => solutions.find(&[assumption], seed, most_work)?,
                None => Search::None,
            };
            match search {
                Search::Found(options) => {
                    guesses.compare(solutions.matrix, &options);
                    at_once *= 2;
                }
                _ if at_once == 1 => break,
                _ => at_once = at_once.div_ceil(4),
            }
            let open = guesses.forced.iter().filter(|&&guess| guess == Forced::Open).count();
            solutions.report(open as f64 / (sets.len() + 1) as f64);
        }
    }
    Ok(guesses.forced)
}

/// What one solution, whose placements are in order, has of each set.
fn shown_by(sets: &Lists<(OptionId, u32)>, solution: &[OptionId]) -> impl Iterator<Item = Forced> {
    sets.iter().map(|set| {
        let taken = set.iter().find(|(option, _)| solution.binary_search(option).is_ok());
        taken.map_or(Forced::Nothing, |&(_, label)| Forced::Label(label))
    })
}

struct Guesses<'s> {
    sets: &'s Lists<(OptionId, u32)>,
    forced: Vec<Forced>,
}

impl Guesses<'_> {
    /// Drops the guesses that the solution breaks, or one of its images.
    fn compare(&mut self, matrix: &Matrix, solution: &[OptionId]) {
        let images = matrix
            .symmetries
            .iter()
            .map(|map| solution.iter().map(|&it| map[it as usize]).collect());
        for mut image in images.chain([solution.to_vec()]) {
            image.sort_unstable();
            for (guess, shown) in self.forced.iter_mut().zip(shown_by(self.sets, &image)) {
                if *guess != shown {
                    *guess = Forced::Open;
                }
            }
        }
    }

    /// That so many of the sets that were always empty are not, if there are so many.
    fn filling(&self, at_least: u32) -> Option<Assumption> {
        let empty =
            self.sets.iter().zip(&self.forced).filter(|&(_, &guess)| guess == Forced::Nothing);
        let options: Vec<OptionId> =
            empty.flat_map(|(set, _)| set).map(|&(option, _)| option).collect();
        let bounds = Bounds { lo: at_least, hi: Bounds::UNLIMITED };
        (options.len() >= at_least as usize).then_some(Assumption { options, bounds })
    }

    /// That so many of the sets that always had one label do not have it, if there are so many.
    fn changing(&self, at_least: u32) -> Option<Assumption> {
        let (mut options, mut labelled) = (Vec::new(), 0u32);
        for (set, &guess) in self.sets.iter().zip(&self.forced) {
            let agreeing = set.iter().filter(|&&(_, label)| guess == Forced::Label(label));
            options.extend(agreeing.map(|&(option, _)| option));
            labelled += u32::from(matches!(guess, Forced::Label(_)));
        }
        Some(Assumption { options, bounds: Bounds { lo: 0, hi: labelled.checked_sub(at_least)? } })
    }
}
