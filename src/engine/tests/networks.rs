//! Random matrices with connections, and the rebuilding that must keep those.

use itertools::Itertools;

use super::matrices::at_any_cost;
use super::random::Rng;
use super::seeds;
use crate::engine::model::root::Decision;
use crate::engine::model::subproblem::Subproblem;
use crate::matrix::connection::{Edges, Link};
use crate::matrix::{Bounds, Connection, Entry, Equivalence, Lists, Matrix, OptionId};

/// A region, a loop or a path. Half of them are on a ring that can be turned, the others on a
/// random graph.
pub fn network(rng: &mut Rng) -> Matrix {
    let (is_ring, has_links) = (rng.bool(), rng.u8(..5) < 3);
    let size = if has_links { 5 - u32::from(is_ring) } else { rng.u32(5..8) };
    let mut pairs: Vec<[u32; 2]> = (0..size).array_combinations().collect();
    if is_ring {
        let widest = if has_links { 2 } else { rng.u32(1..=2) };
        pairs.retain(|[a, b]| (b - a).min(size + a - b) <= widest);
    } else {
        rng.shuffle(&mut pairs);
        pairs.truncate(size as usize + rng.usize(..3));
    }
    let mut matrix = match has_links {
        true => linked(size, &pairs, rng),
        false => regions(size, &pairs, !is_ring, rng),
    };
    if is_ring {
        let turned = |by: u32| -> Vec<OptionId> {
            let link = |pair: &[u32; 2]| {
                let [a, b] = pair.map(|vertex| (vertex + by) % size);
                size + pairs.iter().position(|&it| it == [a.min(b), a.max(b)]).unwrap() as u32
            };
            let links = pairs.iter().filter(|_| has_links).map(link);
            (0..size).map(|vertex| (vertex + by) % size).chain(links).collect()
        };
        matrix.symmetries = vec![turned(1)];
        let maps = (1..size).map(|by| turned(by).into_iter().map(Some).collect()).collect();
        matrix.equivalence = Equivalence { maps, keeps_solutions: true };
    }
    if rng.u8(..3) == 0 {
        let (common, placements) = (rng.i128(-1..=1), matrix.placement_ids());
        let mut cost = || if is_ring { common } else { rng.i128(-3..=3) };
        let costs = matrix.option_ids().map(|it| if placements.contains(&it) { cost() } else { 0 });
        matrix.costs = Some(costs.collect());
    }
    matrix
}

fn amount(size: u32, rng: &mut Rng) -> Bounds {
    let lo = rng.u32(1..=size - 1);
    Bounds { lo, hi: [lo, lo + 1, size, size][rng.usize(..4)] }
}

/// An item for each vertex, and one for the amount. An auxiliary fills each vertex that is left,
/// and those may have to be connected too.
fn regions(size: u32, pairs: &[[u32; 2]], has_pairs: bool, rng: &mut Rng) -> Matrix {
    let mut pieces: Vec<Vec<u32>> = (0..size).map(|vertex| vec![vertex]).collect();
    for _ in 0..if has_pairs { rng.u32(..4) } else { 0 } {
        let first = rng.u32(..size - 1);
        pieces.push(vec![first, rng.u32(first + 1..size)]);
    }
    pieces.sort();
    pieces.dedup();
    let entries = |piece: &Vec<u32>| piece.iter().copied().chain([size]).collect_vec();
    let options = pieces.iter().map(entries).chain((0..size).map(|vertex| vec![vertex]));
    let region = |vertices| Connection { vertices, edges: Edges::Region(pairs.to_vec()) };
    let on = |vertex| pieces.iter().positions(move |it| it.contains(&vertex)).map(|it| it as u32);
    let left = (0..size).map(|vertex| [pieces.len() as u32 + vertex]).collect();
    let connections = [region((0..size).map(on).collect()), region(left)];
    Matrix {
        items: (0..size).map(|_| Bounds::PRIMARY).chain([amount(size, rng)]).collect(),
        options: options.map(|items| items.into_iter().map(Entry::plain)).collect(),
        auxiliaries: size as usize,
        connections: connections.into_iter().take(rng.usize(1..=2)).collect(),
        ranks: pieces.into_iter().collect(),
        ..Matrix::default()
    }
}

/// Two items for each vertex, as the compiler writes them; then the amount, and the ends.
fn linked(size: u32, pairs: &[[u32; 2]], rng: &mut Rng) -> Matrix {
    let (is_loop, vertices) = (rng.bool(), 0..size);
    let (degree, pieces, ends) = (|vertex| size + vertex, 2 * size, 2 * size + 1);
    let mut options = Lists::default();
    vertices.clone().for_each(|vertex| options.push([vertex, pieces].map(Entry::plain)));
    pairs.iter().for_each(|pair| options.push(pair.map(degree).map(Entry::plain)));
    let placements = options.len();
    for vertex in vertices.clone() {
        options.push([Entry::plain(vertex), Entry::weighted(degree(vertex), 2)]);
        for weight in (1..=2).filter(|_| !is_loop) {
            options.push([degree(vertex), ends].map(|item| Entry::weighted(item, weight)));
        }
    }
    let twice = Bounds { lo: 2, hi: 2 };
    let mut items = [Bounds::PRIMARY, twice].map(|it| vec![it; size as usize]).concat();
    items.push(amount(size, rng));
    items.extend((!is_loop).then_some(twice));
    let links = (size..).zip(pairs).map(|(option, &ends)| Link { option, ends }).collect();
    let edges = if is_loop { Edges::Loop(links) } else { Edges::Path(links) };
    Matrix {
        items,
        auxiliaries: options.len() - placements,
        options,
        connections: vec![Connection { vertices: vertices.map(|it| [it]).collect(), edges }],
        ranks: (0..placements as u32).map(|option| (option < size).then_some(option)).collect(),
        ..Matrix::default()
    }
}

#[test]
fn a_restriction_keeps_the_connections() {
    let mut solved = 0;
    for seed in seeds(40) {
        let rng = &mut Rng::with_seed(seed);
        let matrix = network(rng);
        let [taken, excluded] = rng.choose_multiple(matrix.placement_ids(), 2)[..] else {
            panic!()
        };
        let mut expected = at_any_cost(&matrix);
        expected.retain(|solution| solution.contains(&taken) && !solution.contains(&excluded));
        let decisions = [Decision::Take(taken), Decision::Exclude(excluded)];
        let rest = Subproblem::of(&matrix).restrict(decisions.into_iter());
        let found = rest.iter().flat_map(|(rest, _)| {
            at_any_cost(&rest.matrix).into_iter().map(|solution| rest.restore(&solution))
        });
        solved += usize::from(!expected.is_empty());
        assert_eq!(found.sorted().collect_vec(), expected.into_iter().sorted().collect_vec());
    }
    assert!(solved > 10);
}
