//! The attack graph, for Graphviz.

use petgraph::graph::UnGraph;
use petgraph::visit::EdgeRef;

use super::{Export, placement_name};
use crate::problem::{Placement, Problem};
use crate::text::escape_controls;

/// Each node is pinned to its cell, for `neato`.
pub(crate) fn attack_graph(problem: &Problem, graph: &UnGraph<Placement, ()>) -> Export {
    let (kinds, cols) = (problem.kinds.len() as u32, problem.board.cols);
    let mut text = "graph attacks {\n".to_owned();
    for (node, &placement) in graph.node_weights().enumerate() {
        let label = match kinds {
            1 if !problem.has_shapes() => problem.board.cell_name(placement.cell),
            _ => escape_controls(&placement_name(problem, placement)),
        };
        let label = label.replace('\\', "\\\\").replace('"', "\\\"");
        let x = u64::from(placement.cell % cols) * if kinds == 1 { 1 } else { 3 };
        let y = u64::from(problem.board.rows - placement.cell / cols) * u64::from(kinds)
            - u64::from(placement.kind);
        text += &format!("  {node} [label=\"{label}\" pos=\"{x},{y}!\"]\n");
    }
    for edge in graph.edge_references() {
        text += &format!("  {} -- {}\n", edge.source().index(), edge.target().index());
    }
    Export { text: text + "}\n", warnings: Vec::new() }
}
