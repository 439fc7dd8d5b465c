//! Runs that are shared out, stopped and resumed.

use std::ops::ControlFlow;
use std::time::Duration;

use super::matrices::{Square, side_by_side};
use super::{Case, SEARCHES, answer, cases, firsts, small_budgets};
use crate::engine::{
    Counts, Goal, Observer, Outcome, Refusal, Settings, Shard, Snapshot, Strategy, solve,
};
use crate::matrix::{Bounds, Matrix};

fn queens(size: u32) -> Matrix {
    Square { size, layers: 1, amount: size, diagonals: true }.matrix()
}

fn shards(
    matrix: &Matrix,
    goal: Goal,
    of: u32,
    settings: impl Fn(u32) -> Settings,
) -> Vec<Outcome> {
    let settings = |index| Settings { shard: Some(Shard { index, of }), ..settings(index) };
    (0..of).map(|index| answer(matrix, goal, &settings(index)).0).collect()
}

fn merged(shards: &[Outcome]) -> num_bigint::BigUint {
    let cost = |shard: &Outcome| shard.best.as_ref().map(|best| best.cost);
    let (least, mut sum) = (shards.iter().filter_map(cost).min(), Counts::default());
    shards.iter().filter(|shard| cost(shard) == least).for_each(|shard| sum.add(&shard.sum));
    assert!(shards.iter().all(|shard| shard.cut == shards[0].cut));
    assert_eq!(sum.count(1, None), sum.count(shards[0].divisor, None) * shards[0].divisor);
    sum.count(shards[0].divisor, None)
}

#[test]
fn shards_add_up_to_the_whole() {
    for Case { seed, matrix, solutions } in cases(120) {
        let classes = firsts(&matrix, &solutions).len();
        for (goal, expected) in [(Goal::Count, solutions.len()), (Goal::Distinct, classes)] {
            let settings = |index| {
                small_budgets(seed + u64::from(index), SEARCHES[index as usize % SEARCHES.len()])
            };
            let shards = shards(&matrix, goal, [1, 2, 5][seed as usize % 3], settings);
            assert_eq!(merged(&shards), expected.into(), "{seed} {goal:?}");
        }
    }
}

#[test]
fn no_shard_repeats_a_large_part_of_a_product() {
    let matrix = side_by_side(side_by_side(queens(11), &queens(11)), &queens(4));
    let settings = |_| Settings { symmetry: false, ..Settings::default() };
    let (one, eight) =
        (shards(&matrix, Goal::Count, 1, settings), shards(&matrix, Goal::Count, 8, settings));
    assert_eq!([merged(&one), merged(&eight)], [2680u32 * 2680 * 2; 2].map(Into::into));
    // A shard's own product has an eighth of each of two factors.
    let own: num_bigint::BigUint = eight.iter().map(Outcome::count).sum();
    assert!(own * 4u32 < merged(&one));
}

/// Stops the run at its `countdown`th save.
struct Interrupter {
    countdown: u32,
    stored: String,
}

impl Observer for Interrupter {
    fn save(&mut self, snapshot: &Snapshot) -> ControlFlow<()> {
        self.countdown = self.countdown.saturating_sub(1);
        if self.countdown > 0 {
            return ControlFlow::Continue(());
        }
        self.stored = serde_json::to_string(snapshot).unwrap();
        ControlFlow::Break(())
    }
}

/// Runs for so many turns. Returns the snapshot too, unless it finishes.
pub(super) fn run_for(
    turns: u32,
    matrix: &Matrix,
    goal: Goal,
    settings: Settings,
) -> (Outcome, Option<Snapshot>) {
    let mut interrupter = Interrupter { countdown: turns, stored: String::new() };
    let settings = Settings { save_every: Some(Duration::ZERO), ..settings };
    let outcome = solve(matrix, goal, &settings, &mut interrupter).unwrap();
    let snapshot = (!outcome.complete).then(|| serde_json::from_str(&interrupter.stored).unwrap());
    (outcome, snapshot)
}

#[test]
fn any_strategy_finishes_a_snapshot_of_any_other() {
    let mut resumptions = 0;
    for Case { seed, matrix, solutions } in cases(150) {
        let (goal, expected) = match seed / 10 % 2 {
            0 => (Goal::Distinct, firsts(&matrix, &solutions).len()),
            _ => (Goal::Count, solutions.len()),
        };
        let least = solutions.first().map(|solution| matrix.total_cost(solution));
        let least = least.filter(|_| matrix.costs.is_some());
        let mut resume = None;
        for turn in 0.. {
            let changes = if seed % 3 == 0 { turn } else { 0 };
            let strategy = SEARCHES[(seed + changes) as usize % SEARCHES.len()];
            let threads = 1 + turn as usize % 2;
            let settings = Settings { resume, threads, ..small_budgets(seed + turn, strategy) };
            let outcome;
            (outcome, resume) = run_for(1.4f64.powi(turn as i32) as u32, &matrix, goal, settings);
            if outcome.complete {
                let cost = outcome.best.as_ref().map(|best| best.cost);
                assert_eq!((outcome.count(), cost), (expected.into(), least), "{seed}");
                break;
            }
            assert!(outcome.count() <= expected.into(), "{seed}");
            assert!(least.is_none() || outcome.bound <= least, "{seed}");
            resumptions += 1;
        }
    }
    assert!(resumptions > 300, "only {resumptions} runs were interrupted");
}

/// Keeps the snapshot that a stopped run saves.
impl Observer for Option<Snapshot> {
    fn save(&mut self, snapshot: &Snapshot) -> ControlFlow<()> {
        *self = Some(snapshot.clone());
        ControlFlow::Continue(())
    }
}

fn run_within(
    work: u64,
    matrix: &Matrix,
    goal: Goal,
    settings: Settings,
) -> (Outcome, Option<Snapshot>) {
    let settings = Settings { most_work: Some(work), save_every: Some(Duration::MAX), ..settings };
    let mut snapshot = None;
    (solve(matrix, goal, &settings, &mut snapshot).unwrap(), snapshot)
}

#[test]
fn every_kind_of_run_advances_across_stops() {
    // On a torus of even size, the sums of the coordinates rule out every solution.
    let mut torus = queens(14);
    let wrapped = |option: u32| {
        let (row, col) = (option / 14, option % 14);
        [row, 14 + col, 28 + (row + col) % 14, 42 + (14 + row - col) % 14]
            .map(crate::matrix::Entry::plain)
    };
    torus.options = torus.option_ids().map(wrapped).collect();
    torus.items = vec![Bounds::PRIMARY; 56];
    torus.symmetries.clear();
    let weighted = |matrix: Matrix| Matrix {
        costs: Some(matrix.option_ids().map(|o| (o * o * o % 101).into()).collect()),
        symmetries: Vec::new(),
        ..matrix
    };
    let optimum = Goal::Optimum { witness: true };
    for (matrix, goal, strategy) in [
        (side_by_side(queens(12), &queens(12)), Goal::Count, Strategy::Auto),
        (side_by_side(weighted(queens(26)), &weighted(queens(24))), optimum, Strategy::Auto),
        (weighted(torus), optimum, Strategy::Links),
        (weighted(queens(18)), Goal::Count, Strategy::Bits),
    ] {
        // The torus has so many symmetries that nothing would be left after the set-up.
        let symmetry = strategy != Strategy::Links;
        let settings = Settings { quantum: 50_000, strategy, symmetry, ..Settings::default() };
        let whole = answer(&matrix, goal, &settings).0;
        let (mut resume, mut runs) = (None, 0);
        let last = loop {
            runs += 1;
            assert!(runs < 100, "{goal:?} under {strategy:?} does not advance");
            let outcome;
            (outcome, resume) =
                run_within(whole.work / 2, &matrix, goal, Settings { resume, ..settings.clone() });
            if outcome.complete {
                break outcome;
            }
        };
        let cost = |outcome: &Outcome| outcome.best.as_ref().map(|best| best.cost);
        assert_eq!((last.count(), cost(&last)), (whole.count(), cost(&whole)));
        assert!(runs > 1, "{goal:?} under {strategy:?} was never stopped");
    }
}

#[test]
fn a_resumed_run_gives_the_witness_of_a_run_in_one_piece() {
    let mut matrix = queens(12);
    matrix.costs =
        Some(matrix.option_ids().map(|option| (option * option * option % 11).into()).collect());
    matrix.symmetries.clear();
    let (goal, settings) =
        (Goal::Optimum { witness: true }, Settings { quantum: 100_000, ..Settings::default() });
    let expected = answer(&matrix, goal, &settings).0.best;
    let mut resumptions = 0;
    for turns in 1..8 {
        let resume =
            run_for(turns, &matrix, goal, Settings { seed: turns.into(), ..settings.clone() }).1;
        resumptions += u32::from(resume.is_some());
        assert_eq!(
            answer(&matrix, goal, &Settings { resume, ..settings.clone() }).0.best,
            expected
        );
    }
    assert!(resumptions > 1, "only {resumptions} runs were interrupted");
}

#[test]
fn a_snapshot_of_another_matrix_is_refused() {
    let settings = Settings { quantum: 1, strategy: Strategy::Links, ..Settings::default() };
    let resume = run_for(40, &queens(9), Goal::Count, settings.clone()).1;
    let refusal = solve(&queens(2), Goal::Count, &Settings { resume, ..settings }, &mut ());
    assert!(matches!(refusal, Err(Refusal::ForeignSnapshot(_))));
}

#[test]
fn classes_are_resumed_by_the_method_that_the_divisor_names() {
    let task = r#"[{"take":[],"exclude":[],"weight":1,"share":1.0}]"#;
    let json = format!(
        r#"{{"stage":"counting","sum":"0","divisor":1,"cut":0,"best":null,"bound":null,"pending":{task},"whole":{task}}}"#
    );
    let resume = Some(Snapshot::from_version_1(&json).unwrap());
    let outcome = answer(&queens(8), Goal::Distinct, &Settings { resume, ..Settings::default() }).0;
    assert_eq!((outcome.count(), outcome.divisor), (12u32.into(), 1));
}
