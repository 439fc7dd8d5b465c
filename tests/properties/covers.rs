//! Random exact-cover problems in Knuth's format, and their solutions subset by subset.

use std::collections::BTreeSet;
use std::fmt;

use crate::choices::Choices;
use crate::expected::Expected;

pub struct Cover {
    /// The primary items' bounds. Secondary items are numbered after them.
    bounds: Vec<(usize, usize)>,
    secondaries: usize,
    options: Vec<Row>,
}

struct Row {
    /// Each item with its tint, or 0.
    holds: Vec<(usize, usize)>,
    cost: Option<i64>,
}

impl Cover {
    pub fn random(choices: &mut Choices) -> Self {
        let (multiple, tinted) = (choices.percent(45), choices.percent(45));
        let mut bounds = vec![(1, 1); 1 + choices.below(5)];
        for bounds in bounds.iter_mut().filter(|_| multiple) {
            *bounds = choices.pick(&[(1, 1), (1, 1), (2, 2), (0, 1), (1, 2), (0, 3), (2, 4)]);
        }
        let secondaries = choices.below(5);
        let costs = choices.pick(&[&[][..], &[], &[0, 1, 2], &[3, 17, 40, 1 << 49, 2 << 49]]);
        let mut options = Vec::new();
        for number in 0..bounds.len() + choices.below(10) {
            // Each primary item has holders, and each option a primary item.
            let mut items = BTreeSet::from([number % bounds.len()]);
            for _ in 0..choices.repeats(50, 3) {
                items.insert(choices.below(bounds.len() + secondaries));
            }
            let hold = |item| match tinted && item >= bounds.len() {
                true => (item, choices.below(3)),
                false => (item, 0),
            };
            options.push(Row {
                holds: items.into_iter().map(hold).collect(),
                cost: (!costs.is_empty()).then(|| choices.pick(costs)),
            });
        }
        Self { bounds, secondaries, options }
    }

    fn is_solution(&self, chosen: &[usize]) -> bool {
        (0..self.bounds.len() + self.secondaries).all(|item| {
            let holds = chosen.iter().flat_map(|&one| &self.options[one].holds);
            let tints: Vec<_> = holds.filter(|hold| hold.0 == item).collect();
            match self.bounds.get(item) {
                Some(&(least, most)) => (least..=most).contains(&tints.len()),
                None => tints.len() < 2 || tints.iter().all(|t| t.1 != 0 && *t == tints[0]),
            }
        })
    }

    fn cost(&self, chosen: &[usize]) -> Option<i128> {
        self.options[0].cost?;
        let costs = chosen.iter().filter_map(|&one| self.options[one].cost);
        Some(costs.map(i128::from).sum())
    }

    pub fn solve(&self) -> Expected {
        let count = self.options.len();
        let members = |subset: u32| (0..count).filter(|one| subset >> one & 1 == 1).collect();
        let mut solutions: Vec<Vec<usize>> = (0..1 << count).map(members).collect();
        solutions.retain(|chosen| self.is_solution(chosen));
        let optimum = solutions.iter().filter_map(|one| self.cost(one)).min();
        solutions.retain(|chosen| self.cost(chosen) == optimum);
        solutions.sort();
        let numbers =
            |chosen: &[usize]| chosen.iter().map(|one| format!("{one} ")).collect::<String>();
        let spell = |chosen: &Vec<usize>| format!(":;{}", numbers(chosen));
        Expected {
            count: solutions.len().into(),
            optimum,
            listing: Some(solutions.iter().map(spell).collect()),
            is_easy: true,
            ..Expected::default()
        }
    }
}

impl fmt::Display for Cover {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for (item, bounds) in self.bounds.iter().enumerate() {
            match *bounds {
                (1, 1) => write!(out, "i{item} ")?,
                (least, most) if least == most => write!(out, "{most}|i{item} ")?,
                (least, most) => write!(out, "{least}:{most}|i{item} ")?,
            }
        }
        for item in 0..self.secondaries {
            let bar = if item == 0 { "| " } else { "" };
            write!(out, "{bar}i{} ", self.bounds.len() + item)?;
        }
        for option in &self.options {
            writeln!(out)?;
            for &(item, tint) in &option.holds {
                write!(out, "i{item}{} ", ["", ":a", ":b"][tint])?;
            }
            if let Some(cost) = option.cost {
                write!(out, "|{cost}")?;
            }
        }
        writeln!(out)
    }
}
