//! The attack graph: the part that lines leave over, for `cliques`, and all of it, for export.

use fixedbitset::FixedBitSet;
use petgraph::csr::Csr;
use petgraph::graph::{NodeIndex, UnGraph};
use petgraph::visit::EdgeRef;

use super::classes::Classes;
use super::compiled::Wanted;
use super::conditions::Conditions;
use super::context::Context;
use super::error::{CompileError, Result};
use super::geometry::Step;
use super::lines::is_line;
use super::moves::Moves;
use crate::problem::{CellId, Placement, Problem};
use crate::stop::Stop;

/// How far from a leap its clique may reach along lines.
const WIDEST_DETOUR: u32 = 3;
const MOST_EXPORTED_ATTACKS: u64 = 20_000_000;

/// A class on a cell, as `cell * classes + class`.
pub(super) type Node = u32;

/// Where to look for the rivals of a class.
#[derive(Clone, Copy)]
pub(super) struct Probe {
    step: Step,
    rival: usize,
    range: u32,
    /// Lines cover the steps up to this one.
    lined: u32,
}

/// Each class's probes, or `None` if lines cover every attack.
pub(super) fn probes(context: &Context, classes: &Classes) -> Result<Option<Vec<Vec<Probe>>>> {
    let mut radius = 0;
    for class in 0..classes.len() {
        for probe in probes_of(context, classes, class) {
            context.budget.spend(8)?;
            radius = radius.max(match probe.range {
                range if range == probe.lined => 0,
                1 => probe.step.extent().min(WIDEST_DETOUR),
                range => probe.step.extent().saturating_mul(range),
            });
        }
    }
    if radius == 0 {
        return Ok(None);
    }
    let mut all = vec![Vec::new(); classes.len()];
    for (class, probes) in all.iter_mut().enumerate() {
        for mut probe in probes_of(context, classes, class) {
            context.budget.spend(8)?;
            // Edges that lines cover are there only to let the cliques nearby grow.
            if probe.range == probe.lined {
                probe.range = probe.range.min(radius / probe.step.extent());
            }
            if probe.range > 0 {
                let kinds = classes.all[class].kinds.iter().map(|&kind| kind as usize);
                let load = context.options.load(kinds) / classes.all[class].kinds.len() as u64;
                let edges =
                    (context.grid.cell_count() as u64 * load).saturating_mul(probe.range.into());
                context.budget.reserve(edges, "the pieces' attacks")?;
                probes.push(probe);
            }
        }
    }
    Ok(Some(all))
}

fn probes_of(context: &Context, classes: &Classes, class: usize) -> impl Iterator<Item = Probe> {
    let grid = &context.grid;
    classes.all[class].rivals.ones().flat_map(move |rival| {
        let own = classes.moves_of(class).directions();
        let mut directions: Vec<_> = own.chain(classes.moves_of(rival).directions()).collect();
        directions.sort_unstable();
        directions.dedup();
        directions.into_iter().flat_map(move |direction| {
            let reach = classes.reach(class, rival, direction);
            let mutual = Some(reach.both_ways()).filter(|&range| is_line(grid, direction, range));
            let rays = [(direction, reach.ahead), (grid.reverse(direction), reach.behind)];
            rays.map(|(step, range)| Probe { step, rival, range, lined: mutual.unwrap_or(0) })
        })
    })
}

/// The conflicts that still need a clique, with those around them. Each edge is there both ways.
pub(super) struct Leftovers {
    graph: Csr,
    /// The edges that an item already stands for.
    covered: FixedBitSet,
}

impl Leftovers {
    pub fn new(context: &Context, classes: &Classes, probes: &[Vec<Probe>]) -> Result<Self> {
        let count = classes.len() as u32;
        let node_count = context.grid.cell_count() * classes.len();
        let present = present_nodes(context, classes);
        let mut edges = Vec::new();
        let mut covered = FixedBitSet::new();
        let mut around = Vec::new();
        for node in present.ones() {
            let (cell, class) = (node as CellId / count, node % classes.len());
            // With `false` for covered, so that it sorts first and survives.
            let mates = classes.all[class].rivals.ones();
            let mates = mates.filter(|&rival| rival != class);
            around.extend(mates.map(|rival| (cell * count + rival as u32, false)));
            for probe in &probes[class] {
                let ray = (1..=probe.range).zip(context.grid.ray(cell, probe.step));
                around.extend(ray.map(|(steps, target)| {
                    (target * count + probe.rival as u32, steps > probe.lined)
                }));
            }
            context.budget.spend(around.len())?;
            around.retain(|&(other, _)| present.contains(other as usize));
            around.sort_unstable();
            around.dedup_by_key(|&mut (other, _)| other);
            if covered.len() < edges.len() + around.len() {
                covered.grow(2 * (edges.len() + around.len()));
            }
            for (other, open) in around.drain(..) {
                covered.set(edges.len(), !open);
                edges.push((node as Node, other));
            }
        }
        let mut graph = Csr::from_sorted_edges(&edges).expect("the edges are sorted and distinct");
        while graph.node_count() < node_count {
            graph.add_node(());
        }
        Ok(Self { graph, covered })
    }

    pub fn nodes(&self) -> std::ops::Range<Node> {
        0..self.graph.node_count() as Node
    }

    /// In order.
    pub fn neighbours(&self, node: Node) -> &[Node] {
        self.graph.neighbors_slice(node)
    }

    pub fn are_adjacent(&self, a: Node, b: Node) -> bool {
        self.graph.contains_edge(a, b)
    }

    /// Each neighbour in order, and whether the edge to it still needs a clique.
    pub fn edges(&self, node: Node) -> impl Iterator<Item = (Node, bool)> {
        let edges = self.graph.edges(node);
        edges.map(|edge| (edge.target(), !self.covered[edge.id()]))
    }

    /// Marks the edges within a sorted clique.
    pub fn cover(&mut self, clique: &[Node]) {
        for &node in clique {
            let first = self.graph.edges(node).next().map_or(0, |edge| edge.id());
            let neighbours = self.graph.neighbors_slice(node);
            let mut place = 0;
            for &other in clique.iter().filter(|&&other| other != node) {
                place += neighbours[place..].iter().take_while(|&&it| it < other).count();
                debug_assert_eq!(neighbours[place], other);
                self.covered.insert(first + place);
            }
        }
    }
}

/// The nodes that stand for at least one option.
fn present_nodes(context: &Context, classes: &Classes) -> FixedBitSet {
    let mut present = FixedBitSet::with_capacity(context.grid.cell_count() * classes.len());
    for (number, class) in classes.all.iter().enumerate() {
        for &kind in &class.kinds {
            let cells = context.problem.kinds[kind as usize].usable.ones();
            present.extend(cells.map(|cell| cell * classes.len() + number));
        }
    }
    present
}

/// A node for each option, in order, and an edge for each pair that an attack keeps apart.
pub(crate) fn attack_graph(problem: &Problem, stop: &Stop) -> Result<UnGraph<Placement, ()>> {
    let context = Context::new(problem, stop)?;
    let (grid, options) = (&context.grid, &context.options);
    let conditions = Conditions::new(&context, Wanted::default())?;
    if !conditions.bans_are_plain() {
        return Err(CompileError::TooLarge(
            "a graph cannot hold attacks that depend on other pieces".to_owned(),
        ));
    }
    let moves = conditions.plain_bans().iter().map(|rides| Moves::new(&context, rides));
    let moves = moves.collect::<Result<Vec<_>>>()?;
    check_export_size(&context, &moves)?;

    let mut pairs = Vec::new();
    for option in options.ids() {
        let from = options.placement(option);
        for (step, range) in moves[problem.kinds[from.kind as usize].piece].rays(grid) {
            context.budget.spend(range * problem.kinds.len())?;
            let cells = problem.cells(from).flat_map(|cell| grid.ray(cell, step).take(range));
            let targets = cells.flat_map(|cell| options.on(cell));
            let hostile =
                |&other: &u32| other != option && !problem.ignores(from.kind, options.kind(other));
            let pair = |other| (option.min(other), option.max(other));
            pairs.extend(targets.filter(hostile).map(pair));
        }
    }
    pairs.sort_unstable();
    pairs.dedup();
    let mut graph = UnGraph::with_capacity(options.len(), pairs.len());
    for option in options.ids() {
        graph.add_node(options.placement(option));
    }
    for (a, b) in pairs {
        graph.add_edge(NodeIndex::from(a), NodeIndex::from(b), ());
    }
    Ok(graph)
}

fn check_export_size(context: &Context, moves: &[Moves]) -> Result<()> {
    let problem = context.problem;
    let kinds = 0..problem.kinds.len() as u32;
    let mut attacks = 0u64;
    for (kind, details) in kinds.clone().zip(&problem.kinds) {
        context.budget.spend(problem.kinds.len())?;
        let rivals = kinds.clone().filter(|&other| !problem.ignores(kind, other));
        let load = context.options.load(rivals.map(|rival| rival as usize));
        let held = details.usable.count_ones(..) as u64 * context.options.load([kind as usize]);
        let pairs = held.saturating_mul(load);
        let targets = moves[details.piece].most_targets(&context.grid);
        attacks = attacks.saturating_add(pairs.saturating_mul(targets));
    }
    if attacks <= MOST_EXPORTED_ATTACKS {
        return Ok(());
    }
    Err(CompileError::TooLarge(format!(
        "the attack graph would have up to {attacks} attacks, and the limit is {} million",
        MOST_EXPORTED_ATTACKS / 1_000_000
    )))
}
