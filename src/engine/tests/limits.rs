//! Each sort of plan node heeds the stop and the memory limit, on problems that would never end.

use std::time::Duration;

use super::matrices::{Square, side_by_side};
use super::plans::all_kinds;
use crate::engine::{Goal, Refusal, Settings, Strategy, solve};
use crate::matrix::{Bounds, Cost, Entry, Matrix};
use crate::stop::Stop;

fn queens(size: u32, layers: u32) -> Matrix {
    Square { size, layers, amount: size, diagonals: true }.matrix()
}

/// Options whose costs are the powers of two, so that each set has a total of its own. Unless they
/// are `tied` by an item, each is a part of a product.
fn powers(count: u32, tied: bool) -> Matrix {
    Matrix {
        items: vec![Bounds { lo: 0, hi: if tied { count - 1 } else { Bounds::UNLIMITED } }],
        options: (0..count).map(|_| [Entry::plain(0)]).collect(),
        costs: Some((0..count).map(|power| 1 << power).collect()),
        ..Matrix::default()
    }
}

#[test]
fn every_plan_node_ends_when_it_is_stopped() {
    let mut weighted = queens(64, 1);
    weighted.costs = Some(weighted.option_ids().map(|it| Cost::from(it).pow(3) % 1009).collect());
    weighted.symmetries.clear();
    for (kind, matrix, goal) in [
        ("portfolio", queens(30, 1), Goal::Count),
        ("burnside", queens(30, 1), Goal::Distinct),
        ("listing", queens(30, 1), Goal::All),
        ("product", side_by_side(queens(30, 1), &queens(30, 1)), Goal::Count),
        ("product", powers(60, false), Goal::Count),
        ("join", queens(12, 4), Goal::Count),
        ("lift", queens(12, 12), Goal::Find(1)),
        ("stages", weighted.clone(), Goal::Count),
        ("deepening", weighted, Goal::Optimum { witness: false }),
    ] {
        let by_cost = kind == "product" && matrix.costs.is_some();
        let favoured = Some(if kind == "deepening" { "passes" } else { "join" });
        let settings = Settings { by_cost, favoured, quantum: 10_000, ..Settings::default() };
        let start = Settings { most_work: Some(5_000_000), ..settings.clone() };
        let plan = solve(&matrix, goal, &start, &mut ()).unwrap().plan;
        assert!(all_kinds(&plan).contains(&kind), "no {kind} in {plan:?}");

        let stop = Stop::new().after(Duration::from_millis(100));
        let settings = Settings { stop, memory: usize::MAX / 2, ..settings };
        assert!(!solve(&matrix, goal, &settings, &mut ()).unwrap().complete, "{kind}");
    }
}

#[test]
fn a_table_of_totals_that_passes_the_memory_limit_is_refused() {
    for (is_tied, strategy) in [(false, Strategy::Auto), (true, Strategy::Links)] {
        let settings = Settings { by_cost: true, memory: 0, strategy, ..Settings::default() };
        let count = |options| solve(&powers(options, is_tied), Goal::Count, &settings, &mut ());
        assert_eq!(count(10).unwrap().count(), (1024 - u32::from(is_tied)).into());
        assert!(matches!(count(60), Err(Refusal::Unsupported(why)) if why.contains("memory")));
    }
}

#[test]
fn a_join_gives_up_when_its_lists_pass_the_memory_limit() {
    let joined = |memory| {
        let settings =
            Settings { memory, favoured: Some("join"), quantum: 1000, ..Settings::default() };
        let outcome = solve(&queens(7, 2), Goal::Count, &settings, &mut ()).unwrap();
        (outcome.count(), super::plans::kinds(&outcome.plan).contains(&"join"))
    };
    assert_eq!([joined(1 << 30), joined(100)], [true, false].map(|it| (joined(0).0, it)));
}
