//! The items of `connect`, and the side constraints that the engine gets for it.
//!
//! A region needs no items of its own. In a loop or a path, each cell has an item that is held
//! exactly twice: once by each of its links, once by the auxiliary "the path ends here", and twice
//! by each of the auxiliaries "no piece is here" and "the path is this piece alone".

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::logic::{Logic, Premise, Signal, Sum};
use crate::compile::degrees::total_amount;
use crate::compile::error::Result;
use crate::compile::networks::Network;
use crate::compile::origin::Origin;
use crate::matrix::connection::{Edges, Link};
use crate::matrix::{Bounds, Connection, Lists, OptionId};
use crate::problem::{Amount, Board, CellId, Joining, Topology};

/// Crossings are ruled out for each pair of regions, so only where those are few.
const MOST_REGIONS: usize = 4;

/// `visited` has the vertices that every solution occupies.
pub(super) fn write(
    logic: &mut Logic,
    network: &Network,
    visited: &FixedBitSet,
) -> Result<Connection> {
    let mut vertices = Lists::default();
    for &cell in &network.cells {
        let occupied = match &network.rule.kinds {
            Some(kinds) => logic.held_by(kinds, cell),
            None => logic.empty(cell)?,
        };
        match occupied {
            Signal::OneOf(options) => vertices.push(options),
            Signal::Always => {
                let always = logic.new_auxiliary()?;
                logic.limit(Origin::Definition, Bounds::PRIMARY, [always])?;
                vertices.push([always]);
            }
        }
    }
    let links = network.links.clone().zip(network.edges());
    let links: Vec<Link> = links.map(|(option, ends)| Link { option, ends }).collect();
    if network.rule.has_links() {
        write_degrees(logic, network, &vertices, &links, visited)?;
    }
    let edges = match network.rule.form {
        Joining::Region => Edges::Region(network.edges().collect()),
        Joining::Loop => Edges::Loop(links),
        Joining::Path(_) => Edges::Path(links),
    };
    Ok(Connection { vertices, edges })
}

/// Two regions on a plane cannot cross, so a 2 x 2 square never has one of them on each diagonal.
/// Without these items, the engine would find that out again for each way to join the corners.
pub(super) fn forbid_crossings(logic: &mut Logic, connections: &[Connection]) -> Result<()> {
    let context = logic.context;
    let Board { rows, cols, topology, .. } = context.problem.board;
    let is_side = |&[a, b]: &[CellId; 2]| b == a + cols || (b == a + 1 && b % cols != 0);
    let regions = context.networks.all.iter().zip(connections);
    let regions = regions.filter(|(it, _)| !it.rule.has_links() && it.pairs.iter().all(is_side));
    let regions: Vec<_> = regions.collect();
    if topology != Topology::Plane || context.options.has_shapes() || regions.len() > MOST_REGIONS {
        return Ok(());
    }
    let are_disjoint = |a: &Network, b: &Network| match (&a.rule.kinds, &b.rule.kinds) {
        (Some(a), Some(b)) => a.is_disjoint(b),
        (a, b) => a.is_some() || b.is_some(),
    };
    let holds = |(network, connection): (&Network, &Connection), cell| {
        let options = network.vertex(cell).map(|vertex| &connection.vertices[vertex as u32]);
        Signal::one_of(options.into_iter().flatten().copied())
    };
    let pairs = regions.iter().copied().cartesian_product(regions.iter().copied());
    for (falling, rising) in pairs.filter(|(a, b)| are_disjoint(a.0, b.0)) {
        for cell in (0..(rows - 1) * cols).filter(|cell| (cell + 1) % cols != 0) {
            let [a, b] = [cell, cell + cols + 1].map(|corner| holds(falling, corner));
            let [c, d] = [cell + 1, cell + cols].map(|corner| holds(rising, corner));
            logic.forbid(Origin::Connect(falling.0.statement), &[&a, &b, &c, &d])?;
        }
    }
    Ok(())
}

fn write_degrees(
    logic: &mut Logic,
    network: &Network,
    vertices: &Lists<OptionId>,
    links: &[Link],
    visited: &FixedBitSet,
) -> Result<()> {
    let (statement, given_ends) = (network.statement, network.ends());
    let incident = Lists::grouped(vertices.len(), || {
        links.iter().flat_map(|link| link.ends.map(|vertex| (vertex, link.option)))
    });
    let least = total_amount(logic.context.problem, network).least.max(visited.count_ones(..) as _);
    let has_free_end = network.rule.form != Joining::Loop && given_ends.len() < 2;
    let mut all_ends = Vec::new();
    for (vertex, &cell) in (0..).zip(&network.cells) {
        let origin = Origin::Degree { statement, cell };
        let is_given_end = given_ends.contains(&cell);
        let occupied = Signal::one_of(vertices[vertex].iter().copied());
        let mut terms = incident[vertex].to_vec();
        if visited[vertex as usize] {
            logic.limit(origin, Bounds::PRIMARY, occupied.options())?;
        } else {
            terms.extend(logic.not(&occupied)?.options().flat_map(|absent| [absent; 2]));
        }
        // A given end has one link less. It is also the other end if it has none at all.
        let mut ends = Vec::new();
        if has_free_end && (!is_given_end || least <= 1) {
            ends.push(logic.new_auxiliary()?);
        }
        if has_free_end && given_ends.is_empty() && least <= 1 {
            ends.extend([logic.new_auxiliary()?; 2]);
        }
        terms.extend(&ends);
        all_ends.extend(ends);
        exactly(logic, origin, 2 - u64::from(is_given_end), terms)?;
    }
    if has_free_end {
        exactly(logic, Origin::Connect(statement), 2 - given_ends.len() as u64, all_ends)?;
    } else if least == 0 {
        let some = Bounds { lo: 1, hi: Bounds::UNLIMITED };
        logic.limit(Origin::Connect(statement), some, vertices.values().iter().copied())?;
    }
    Ok(())
}

fn exactly(logic: &mut Logic, origin: Origin, total: u64, terms: Vec<OptionId>) -> Result<()> {
    let sum = Sum { most: terms.len() as u64, terms };
    logic.bound(origin, &Premise::Always, &sum, Amount { least: total, most: total })
}
