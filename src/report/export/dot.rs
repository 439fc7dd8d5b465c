//! The attack graph, for Graphviz.

use petgraph::visit::EdgeRef;

use super::placement_name;
use crate::api::Case;
use crate::compile;
use crate::stop::Stop;
use crate::text::{Result, escape_controls};

/// Each node is pinned to its cell, for `neato`.
pub(super) fn write(case: &Case) -> Result<String> {
    let board = case.board_for("an attack graph")?;
    let problem = &board.problem;
    let graph = compile::attack_graph(problem, &Stop::new());
    let graph = graph.map_err(|error| board.explain_failure(error))?;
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
    Ok(text + "}\n")
}
