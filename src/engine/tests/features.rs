//! A kind of constraint reaches no method and no split of the matrix that has not declared it.

use std::collections::BTreeSet;

use super::matrices::solutions;
use super::plans::{all_kinds, check};
use super::{Case, cases, small_budgets};
use crate::engine::method::Feature;
use crate::engine::plan::table::METHODS;
use crate::engine::{Settings, Strategy};
use crate::matrix::connection::Edges;
use crate::matrix::{Connection, Matrix};

/// The same, but the placements of a solution must be joined by steps of up to a third of all.
/// Nothing but the connection says so, and it breaks the symmetries of the items.
fn connected(case: &Case) -> Case {
    let placements = case.matrix.placement_ids();
    let steps = |from| (from + 1..placements.end.min(from + 2 + placements.end / 3), from);
    let pairs = placements.clone().map(steps).flat_map(|(to, from)| to.map(move |to| [from, to]));
    let connection = Connection {
        edges: Edges::Region(pairs.collect()),
        vertices: placements.map(|option| [option]).collect(),
    };
    let (symmetries, equivalence) = Default::default();
    let connections = vec![connection];
    let matrix = Matrix { connections, symmetries, equivalence, ..case.matrix.clone() };
    Case { seed: case.seed, solutions: solutions(&matrix), matrix }
}

#[test]
fn what_is_not_declared_is_never_offered() {
    let methods = METHODS.iter().filter(|row| !row.handles.contains(&Feature::Connections));
    let splits = ["product", "join", "lift", "orbits"];
    let declining: Vec<_> = methods.map(|row| row.name).chain(splits).collect();
    let (mut plain_kinds, mut connected_kinds) = (BTreeSet::new(), BTreeSet::new());
    let mut changed = 0;
    for case in cases(60).filter(|case| case.matrix.connections.is_empty()) {
        let favoured = Some(declining[case.seed as usize % declining.len()]);
        let settings = Settings { favoured, ..small_budgets(case.seed, Strategy::Auto) };
        let connected = connected(&case);
        // Each answer is checked too, which shows that no node drops the connection on the way.
        plain_kinds.extend(check(&case, &settings, false).iter().flat_map(all_kinds));
        connected_kinds.extend(check(&connected, &settings, false).iter().flat_map(all_kinds));
        changed += usize::from(connected.solutions != case.solutions);
    }
    assert!(changed > 10, "the connection mattered only {changed} times");
    for kind in &declining {
        assert!(!connected_kinds.contains(kind), "`{kind}` was given a connection");
    }
    for kind in splits.iter().chain(&["matching", "twins", "weighting"]) {
        assert!(plain_kinds.contains(kind), "`{kind}` would not have been tried anyway");
    }
    for kind in ["sum", "stages", "listing", "deepening", "portfolio"] {
        assert!(connected_kinds.contains(kind), "no connection passed through `{kind}`");
    }
}
