//! What the answers to a problem must be.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use proptest::prelude::*;
use proptest::test_runner::TestCaseError;
use qsolve::{Answer, BigUint, Case, Goal, Solution};

use crate::board::Cell;
use crate::choices::Choices;
use crate::compare::Outcome;
use crate::oracle::{Model, Position};

/// Longer lists are only counted.
pub const LONGEST_LISTING: usize = 1500;

/// How many solutions have each total.
type Totals = BTreeMap<i128, usize>;

/// With an objective, all of this is about the optimal solutions.
#[derive(Default)]
pub struct Expected {
    pub count: BigUint,
    pub distinct: Option<BigUint>,
    pub optimum: Option<i128>,
    /// For `count by`: of all the solutions, and of the distinct ones.
    pub totals: Option<[Totals; 2]>,
    pub modulus: Option<u64>,
    /// Every solution as [`spell`] gives it, in order.
    pub listing: Option<Vec<String>>,
    /// Whether those on the same cells may come in any order.
    pub has_ties: bool,
    /// Whether those with the same pieces may.
    pub has_links: bool,
    /// If known: for each in the listing, the place of the first of its class.
    pub classes: Option<Vec<usize>>,
    /// Whether it is so small that every strategy but brute force must finish.
    pub is_easy: bool,
    /// Whether that spares the sweep too, for which auxiliary options can make a small board wide.
    pub may_be_wide: bool,
}

/// The occupied cells, and after a colon each piece with its colour and cells. The links
/// follow a semicolon.
fn spell_pieces<'a>(
    pieces: impl Iterator<Item = (&'a str, Option<usize>, Vec<Cell>, Vec<Cell>)> + Clone,
) -> String {
    let name = |(row, col): Cell| format!("{row},{col}");
    let occupied = pieces.clone().flat_map(|piece| piece.2).sorted().map(name).join(" ");
    let links = pieces.clone().map(|piece| piece.3.into_iter().map(name).join("-")).join(" ");
    let pieces = pieces.map(|(piece, colour, cells, _)| {
        format!(" {piece}{}@{}", colour.unwrap_or(0), cells.into_iter().map(name).join("+"))
    });
    format!("{occupied}:{};{}", pieces.collect::<String>(), links.trim())
}

pub fn spell(solution: &Solution) -> String {
    let pieces = solution.pieces();
    let pieces = pieces.iter().map(|piece| {
        let [cells, links] = [piece.cells(), piece.links()]
            .map(|cells| cells.into_iter().map(|(row, col)| (row.into(), col.into())).collect());
        (piece.piece, piece.colour, cells, links)
    });
    let options = solution.options().into_iter().map(|option| format!("{option} "));
    spell_pieces(pieces) + &options.collect::<String>()
}

impl Expected {
    /// Rejects a problem that takes the oracle more than `patience`. Without classes it only counts.
    pub fn by_oracle(model: &Model, patience: usize, with_classes: bool) -> Outcome<Self> {
        let too_large = || TestCaseError::reject("too large");
        let solutions = model.solve(patience).ok_or_else(too_large)?;
        let classes =
            with_classes.then(|| model.classes(&solutions, 4 * patience).ok_or_else(too_large));
        let classes = classes.transpose()?;
        let values: Vec<_> = solutions.iter().map(|position| model.value(position)).collect();
        let distinct: BTreeSet<_> = values.iter().copied().zip(classes.iter().flatten()).collect();
        let totals =
            |values: Vec<Option<i128>>| values.into_iter().flatten().counts().into_iter().collect();
        let spell = |position: &Position| {
            spell_pieces(position.iter().map(|piece| {
                let kind = &model.kinds[piece.kind];
                (kind.piece.as_str(), kind.colour, piece.cells.clone(), piece.links.clone())
            }))
        };
        Ok(Self {
            count: solutions.len().into(),
            distinct: with_classes.then(|| distinct.len().into()),
            optimum: model.maximize.and(values.first().copied().flatten()),
            totals: (model.weight.is_some() && model.maximize.is_none())
                .then(|| [values.clone(), distinct.iter().map(|it| it.0).collect()].map(totals)),
            modulus: model.modulus,
            listing: (with_classes && solutions.len() <= LONGEST_LISTING)
                .then(|| solutions.iter().map(spell).collect()),
            has_ties: model.has_shapes(),
            has_links: !model.routes.is_empty(),
            classes,
            is_easy: true,
            may_be_wide: false,
        })
    }

    pub fn goals(&self, case: &Case, choices: &mut Choices) -> Vec<Goal> {
        let mut goals = vec![Goal::Count, Goal::Find(choices.pick(&[1, 2, 7]))];
        goals.extend(self.distinct.is_some().then_some(Goal::Distinct));
        let has_objective = self.optimum.is_some() || case.goal() == Goal::Optimum;
        goals.extend(has_objective.then_some(Goal::Optimum));
        if self.count <= LONGEST_LISTING.into() {
            let in_order = [Goal::All, Goal::All, Goal::First(3), Goal::AllDistinct];
            goals.push(choices.pick(&in_order[..3 + usize::from(self.classes.is_some())]));
        }
        goals
    }

    fn reduced(&self, count: BigUint) -> BigUint {
        self.modulus.map_or(count.clone(), |modulus| count % modulus)
    }

    fn count(&self, goal: Goal) -> Option<BigUint> {
        match goal {
            Goal::Optimum => None,
            Goal::Count => Some(self.reduced(self.count.clone())),
            Goal::Distinct => self.distinct.clone().map(|count| self.reduced(count)),
            Goal::Find(most) | Goal::First(most) => Some(self.count.clone().min(most.into())),
            Goal::AllDistinct => self.classes.as_ref().map(|it| it.iter().unique().count().into()),
            _ => Some(self.count.clone()),
        }
    }

    fn totals(&self, goal: Goal) -> Option<Vec<(i128, BigUint)>> {
        let totals = &self.totals.as_ref()?
            [[Goal::Count, Goal::Distinct].iter().position(|&it| it == goal)?];
        Some(totals.iter().map(|(&total, &count)| (total, self.reduced(count.into()))).collect())
    }

    /// The places of solutions in the listing, if that is known.
    fn places(&self, solutions: &[String]) -> Outcome<Option<Vec<usize>>> {
        let Some(listing) = self.listing.as_ref().filter(|_| !solutions.is_empty()) else {
            return Ok(None);
        };
        let known: BTreeMap<_, _> = listing.iter().zip(0..).collect();
        let place = |one| {
            known
                .get(one)
                .copied()
                .ok_or_else(|| TestCaseError::fail(format!("no solution: {one}")))
        };
        solutions.iter().map(place).try_collect().map(Some)
    }

    pub fn check(&self, goal: Goal, answer: &Answer, listed: &[String]) -> Outcome {
        let places = self.places(listed)?;
        prop_assert!(listed.iter().all_unique(), "{listed:?}");
        if !answer.is_complete() {
            prop_assert_eq!(answer.count(), None);
            let whole = self.count(goal).filter(|_| self.modulus.is_none());
            prop_assert!(whole.is_none_or(|whole| answer.at_least() <= whole));
            prop_assert!(answer.optimum().is_none() || answer.optimum() == self.optimum);
            return Ok(());
        }
        prop_assert_eq!(answer.count(), self.count(goal));
        prop_assert_eq!(answer.optimum(), self.optimum);
        prop_assert_eq!(answer.counts_by_total(), self.totals(goal));
        match goal {
            Goal::Count | Goal::Distinct => return Ok(()),
            Goal::Optimum => {
                let witness = answer.best();
                prop_assert_eq!(witness.as_ref().and_then(Solution::value), self.optimum);
                return self.places(&Vec::from_iter(witness.as_ref().map(spell))).map(|_| ());
            }
            _ => prop_assert_eq!(Some(listed.len().into()), self.count(goal), "{:?}", listed),
        }
        match (goal, places, &self.listing) {
            (Goal::Find(_), ..) | (_, None, _) | (.., None) => Ok(()),
            (_, Some(places), Some(listing)) => self.check_order(goal, &places, listing),
        }
    }

    fn check_order(&self, goal: Goal, places: &[usize], listing: &[String]) -> Outcome {
        let mut firsts: Vec<_> = (0..listing.len()).collect();
        if let Some(classes) = self.classes.as_ref().filter(|_| goal == Goal::AllDistinct) {
            prop_assert!(places.iter().map(|&place| classes[place]).all_unique());
            firsts.retain(|&place| classes[place] == place);
        }
        let key = |&place: &usize| match self.has_ties {
            true => listing[place].split(':').next().unwrap(),
            false if self.has_links => listing[place].split(';').next().unwrap(),
            false => &listing[place],
        };
        let keys = |places: &[usize]| places.iter().map(key).collect::<Vec<_>>();
        prop_assert_eq!(keys(places), keys(&firsts[..places.len()]));
        Ok(())
    }
}
