//! A run at one moment: what is known, and the work that is left.

use serde::{Deserialize, Serialize};

use crate::engine::method::sink::{NO_BOUND, NO_CUTOFF};
use crate::engine::model::root::{Decision, Root, Roots};
use crate::engine::model::variant::Variant;
use crate::engine::plan::saved::{Region, Saved};
use crate::engine::{Best, Counts, Refusal};
use crate::matrix::{Cost, Matrix, OptionId};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Snapshot {
    /// As in an outcome. Above 1, it says that classes are counted by Burnside's lemma.
    pub(in crate::engine) divisor: u32,
    pub(in crate::engine) cut: u64,
    pub(in crate::engine) best: Option<Best>,
    /// No solution costs less.
    pub(in crate::engine) bound: Option<Cost>,
    /// All the work of the run or shard, which a later stage goes through again.
    pub(in crate::engine) whole: Vec<Region>,
    pub(in crate::engine) plan: Saved,
}

impl Snapshot {
    pub fn from_version_1(json: &str) -> serde_json::Result<Self> {
        serde_json::from_str::<Version1>(json).map(Self::from)
    }

    /// Refuses one that names what the matrix does not have.
    pub(in crate::engine) fn check(&self, matrix: &Matrix) -> Result<(), Refusal> {
        let is_solution = |best: &Best| {
            best.options.iter().all(|option| matrix.option_ids().contains(option))
                && (matrix.is_solution(&best.options) || matrix.solves_a_subcase(&best.options))
                && matrix.total_cost(&best.options) == best.cost
        };
        let what = if !self.best.iter().all(is_solution) {
            "a solution"
        } else if !self.whole.iter().all(|it| region_fits(it, matrix))
            || !fits(&self.plan, matrix, matrix.option_count())
        {
            "work"
        } else {
            return Ok(());
        };
        Err(Refusal::ForeignSnapshot(format!("it names {what} that this problem does not have")))
    }
}

fn region_fits(region: &Region, matrix: &Matrix) -> bool {
    region.variant.fits(matrix) && region.roots.fit(region.variant.option_count(matrix))
}

/// `options` is how many the enclosing variant has.
fn fits(saved: &Saved, matrix: &Matrix, options: usize) -> bool {
    match saved {
        Saved::Fresh | Saved::Done(_) => true,
        Saved::Attempt { pending, .. } => pending.fit(options),
        Saved::Portfolio(members) => members.values().all(|saved| fits(saved, matrix, options)),
        Saved::Deepening { pass: saved, .. } | Saved::Gathering(saved) => {
            fits(saved, matrix, options)
        }
        Saved::Sum { open, .. } => open.iter().all(|(region, saved)| {
            region_fits(region, matrix) && fits(saved, matrix, region.variant.option_count(matrix))
        }),
        Saved::Product(parts) => parts.iter().all(|(_, _, saved)| fits(saved, matrix, options)),
    }
}

/// The first release stored one flat list of the roots that were left of a stage.
#[derive(Deserialize)]
struct Version1 {
    stage: Stage,
    sum: Counts,
    divisor: u32,
    cut: u64,
    best: Option<(Cost, Vec<OptionId>)>,
    bound: Option<Cost>,
    pending: Vec<Task>,
    whole: Vec<Task>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Stage {
    Optimising {
        #[serde(rename = "ceiling")]
        cutoff: Option<Cost>,
    },
    Counting,
}

#[derive(Deserialize)]
struct Task {
    fixed_by: Option<usize>,
    #[serde(default)]
    amounts: Vec<u32>,
    take: Vec<OptionId>,
    exclude: Vec<OptionId>,
    weight: u64,
    share: f64,
}

fn regions(tasks: Vec<Task>) -> Vec<Region> {
    let mut regions: Vec<Region> = Vec::new();
    let mut numbers = rustc_hash::FxHashMap::default();
    for Task { fixed_by, amounts, take, exclude, weight, share } in tasks {
        let number = *numbers
            .entry(Variant { fixed_by, amounts, subcase: None })
            .or_insert_with_key(|variant| {
                regions.push(Region::new(variant.clone(), Vec::new()));
                regions.len() - 1
            });
        let exclusions = exclude.into_iter().map(Decision::Exclude);
        let decisions: Vec<_> = exclusions.chain(take.into_iter().map(Decision::Take)).collect();
        let mut root = Root::whole().child(&decisions, share.clamp(0.0, 1.0));
        root.weight = weight;
        regions[number].roots.0.push(root);
    }
    regions
}

fn members<const N: usize>(names: [&str; N], saved: Saved) -> Saved {
    Saved::Portfolio(names.map(|name| (name.to_owned(), saved.clone())).into())
}

impl From<Version1> for Snapshot {
    fn from(old: Version1) -> Self {
        let is_balanced = old.whole.iter().any(|task| !task.amounts.is_empty());
        let sum = |counted, open| {
            let sum = Saved::Sum { counted, open };
            if is_balanced { members(["sum"], sum) } else { sum }
        };
        let (whole, pending) = (regions(old.whole), regions(old.pending));
        let plan = match old.stage {
            Stage::Counting => {
                let sum = sum(old.sum, pending.into_iter().map(|it| (it, Saved::Fresh)).collect());
                if old.best.is_some() { Saved::Gathering(Box::new(sum)) } else { sum }
            }
            Stage::Optimising { cutoff } => {
                let resume = |region: &Region| {
                    let left = pending.iter().find(|left| left.variant == region.variant);
                    let pending = left.map_or_else(Roots::default, |left| left.roots.clone());
                    let attempt =
                        Saved::Attempt { counted: Counts::default(), pending, state: None };
                    let passes = Saved::Deepening {
                        bound: old.bound.unwrap_or(NO_BOUND),
                        cutoff: Some(cutoff.unwrap_or(NO_CUTOFF)),
                        pass: Box::new(members(["search", "bounded"], attempt)),
                    };
                    (region.clone(), members(["passes"], passes))
                };
                sum(Counts::default(), whole.iter().map(resume).collect())
            }
        };
        let best = old.best.map(|(cost, options)| Best { cost, options });
        Self { divisor: old.divisor, cut: old.cut, best, bound: old.bound, whole, plan }
    }
}
