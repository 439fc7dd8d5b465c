//! Finds symmetries of a matrix that came without any, by individualising and refining (McKay,
//! 1981).
//!
//! Options, items and tints are the vertices of a graph. Each gets a colour that sums up all that
//! can be seen from it, and vertices that stay alike are told apart one at a time. Two ways to do
//! that suggest a map, which is then checked, so a hash that collides can only lose a symmetry.

use itertools::Itertools;
use petgraph::unionfind::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::engine::method::Feature::{self, Bounds, Tints, Weights};
use crate::engine::method::sink::Work;
use crate::engine::model::subproblem::Subproblem;
use crate::engine::random::{hash_pair, scramble};
use crate::matrix::{Lists, Mark};
use crate::stop::{Stop, Stopped};

/// A cut can use no larger group than these generate.
const MOST_GENERATORS: usize = 12;
const MOST_LEVELS: usize = 64;
/// What the graph shows. Its symmetries could break any other kind of constraint.
const HANDLES: &[Feature] = &[Tints, Bounds, Weights];

type Colours = Vec<u64>;

/// Gives the subproblem what symmetries `budget` finds, if it has none. Returns the work.
pub(crate) fn find(subproblem: &Subproblem, budget: Work, stop: &Stop) -> Result<Work, Stopped> {
    let least_work = 100 * subproblem.matrix.options.values().len() as Work;
    if !subproblem.symmetries().is_empty()
        || budget < least_work
        || !Feature::are_declared(&subproblem.matrix, HANDLES)
    {
        return Ok(0);
    }
    let mut graph = Graph::new(subproblem, budget);
    let mut maps = Vec::new();
    let (levels, leaf) = graph.first_path();
    let mut orbits = UnionFind::new(graph.first.len());
    for (depth, (colours, cell)) in levels.iter().enumerate().rev() {
        for &other in &cell[1..] {
            stop.check()?;
            if orbits.equiv(cell[0], other) || maps.len() == MOST_GENERATORS {
                continue;
            }
            let other_leaf = graph.follow(colours, other, &levels[depth + 1..]);
            if let Some(mut map) = other_leaf.and_then(|other| graph.map(&leaf, &other)) {
                for (vertex, &image) in (0..).zip(&map) {
                    orbits.union(vertex, image);
                }
                map.truncate(subproblem.matrix.placement_ids().len());
                maps.push(map);
            }
        }
    }
    // Those of the first levels move the most.
    maps.reverse();
    maps.retain(|map| !map.is_sorted());
    if !maps.is_empty() {
        subproblem.found_symmetries.get_or_init(|| maps);
    }
    Ok(graph.work)
}

struct Graph {
    neighbours: Lists<u32>,
    /// What each vertex is, numbered so that only equal ones share a number.
    first: Colours,
    work: Work,
    budget: Work,
}

impl Graph {
    fn new(subproblem: &Subproblem, budget: Work) -> Self {
        let matrix = &*subproblem.matrix;
        let (options, items) = (matrix.option_count() as u32, matrix.items.len() as u32);
        // A tint or a weight on an item is a vertex between the item and its options.
        let (mut tints, mut weights, mut edges) = (FxHashMap::default(), Vec::new(), Vec::new());
        for option in matrix.option_ids() {
            for &entry in &matrix.options[option] {
                let (mut held, fresh) =
                    (options + entry.item, options + items + tints.len() as u32);
                if entry.mark != Mark::PLAIN {
                    held = *tints.entry(entry).or_insert_with(|| {
                        edges.push((fresh, held));
                        weights.push(entry.weight());
                        fresh
                    });
                }
                edges.push((option, held));
            }
        }
        let option = |o| (u8::from(matrix.placement_ids().contains(&o)), subproblem.cost(o), 0);
        let sorts = (matrix.option_ids().map(option))
            .chain(matrix.items.iter().map(|bounds| (2, bounds.lo.into(), bounds.hi)))
            .chain(weights.into_iter().map(|weight| (3, 0, weight)));
        let mut numbers = FxHashMap::default();
        let number = |sort| {
            let next = numbers.len() as u64;
            *numbers.entry(sort).or_insert(next)
        };
        let first: Colours = sorts.map(number).collect();
        let both_ways = || edges.iter().flat_map(|&(a, b)| [(a, b), (b, a)]);
        let neighbours = Lists::grouped(first.len(), both_ways);
        Self { neighbours, first, work: 20 * edges.len() as Work, budget }
    }

    /// Recolours until no class splits. `None` once the budget is spent.
    fn refine(&mut self, mut colours: Colours) -> Option<Colours> {
        let mut classes = 0;
        while self.work < self.budget {
            self.work += (self.neighbours.values().len() + 15 * colours.len()) as Work;
            let recolour = |(own, neighbours): (&u64, &[u32])| {
                let seen = neighbours.iter().map(|&other| colours[other as usize]);
                hash_pair(*own, scramble(seen.fold(0, u64::wrapping_add)))
            };
            colours =
                colours.iter().zip(self.neighbours.iter()).map(recolour).map(scramble).collect();
            let now = colours.iter().collect::<FxHashSet<_>>().len();
            if std::mem::replace(&mut classes, now) >= now {
                return Some(colours);
            }
        }
        None
    }

    fn individualise(&mut self, colours: &Colours, vertex: u32) -> Option<Colours> {
        let mut colours = colours.clone();
        colours[vertex as usize] = scramble(colours[vertex as usize]);
        self.refine(colours)
    }

    /// The colours at each level with the class that is split there, and the last colours, which
    /// all differ. Where the way down is too long, there are no levels.
    fn first_path(&mut self) -> (Vec<(Colours, Vec<u32>)>, Colours) {
        let mut levels = Vec::new();
        let mut next = self.refine(self.first.iter().copied().map(scramble).collect());
        while let Some(colours) = next.filter(|_| levels.len() < MOST_LEVELS) {
            let mut vertices = (0..colours.len() as u32).collect_vec();
            vertices.sort_unstable_by_key(|&vertex| (colours[vertex as usize], vertex));
            let cells = vertices.chunk_by(|&a, &b| colours[a as usize] == colours[b as usize]);
            // A large class tells the most, so the path stays short.
            let Some(cell) = cells.filter(|cell| cell.len() > 1).max_by_key(|cell| cell.len())
            else {
                return (levels, colours);
            };
            next = self.individualise(&colours, cell[0]);
            levels.push((colours, cell.to_vec()));
        }
        Default::default()
    }

    /// Goes down from `vertex` as the first path does, and never back.
    fn follow(
        &mut self,
        colours: &Colours,
        vertex: u32,
        below: &[(Colours, Vec<u32>)],
    ) -> Option<Colours> {
        let mut colours = self.individualise(colours, vertex)?;
        for (first, cell) in below {
            let vertex = colours.iter().position(|&colour| colour == first[cell[0] as usize])?;
            colours = self.individualise(&colours, vertex as u32)?;
        }
        Some(colours)
    }

    /// The map between like colours, if it keeps the graph.
    fn map(&mut self, from: &Colours, to: &Colours) -> Option<Vec<u32>> {
        self.work += 10 * self.neighbours.values().len() as Work;
        let mut places: FxHashMap<_, u32> = to.iter().zip(0..).collect();
        let map: Vec<u32> =
            from.iter().map(|colour| places.remove(colour)).collect::<Option<_>>()?;
        let keeps = |(vertex, &image): (u32, &u32)| {
            let images = self.neighbours[vertex].iter().map(|&other| map[other as usize]);
            self.first[vertex as usize] == self.first[image as usize]
                && images
                    .sorted_unstable()
                    .eq(self.neighbours[image].iter().copied().sorted_unstable())
        };
        (0..).zip(&map).all(keeps).then_some(map)
    }
}
