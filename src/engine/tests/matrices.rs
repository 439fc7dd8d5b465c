//! Random matrices, and their solutions by a method that shares nothing with the strategies.

use super::random::Rng;
use crate::matrix::{Bounds, Cost, Entry, Equivalence, Matrix, OptionId, Permutation};

/// The placements of every cheapest solution, in the order of listing.
pub fn solutions(matrix: &Matrix) -> Vec<Vec<OptionId>> {
    let mut all = at_any_cost(matrix);
    let least = all.iter().map(|solution| matrix.total_cost(solution)).min();
    all.retain(|solution| Some(matrix.total_cost(solution)) == least);
    all
}

pub fn at_any_cost(matrix: &Matrix) -> Vec<Vec<OptionId>> {
    fn extend(
        matrix: &Matrix,
        chosen: &mut Vec<OptionId>,
        next: OptionId,
        all: &mut Vec<Vec<OptionId>>,
    ) {
        let is_hopeless = |(item, bounds): (usize, &Bounds)| {
            let entries = |option: OptionId| {
                matrix.options[option].iter().filter(move |e| e.item as usize == item)
            };
            let mut held: Vec<&Entry> = chosen.iter().copied().flat_map(entries).collect();
            held.dedup_by(|a, b| a.tint() != 0 && a == b);
            let held: u32 = held.iter().map(|entry| entry.weight()).sum();
            let later = (next..matrix.option_count() as OptionId).flat_map(entries);
            let mut reach = later.scan(held, |reach, entry| {
                *reach += entry.weight();
                Some(*reach)
            });
            held > bounds.hi || (held < bounds.lo && !reach.any(|reach| reach >= bounds.lo))
        };
        if next as usize == matrix.option_count() {
            all.extend(matrix.is_solution(chosen).then(|| matrix.placements(chosen).to_vec()));
        } else if !matrix.items.iter().enumerate().any(is_hopeless) {
            chosen.push(next);
            extend(matrix, chosen, next + 1, all);
            chosen.pop();
            extend(matrix, chosen, next + 1, all);
        }
    }
    let mut all = Vec::new();
    extend(matrix, &mut Vec::new(), 0, &mut all);
    all.sort_by_key(|solution| {
        let mut ranks: Vec<u32> = solution.iter().flat_map(|&o| matrix.ranks_of(o)).collect();
        ranks.sort_unstable();
        (ranks, solution.clone())
    });
    all
}

/// Turns an item's upper bound into an exact amount, with a chain of auxiliaries for its slack.
pub fn add_auxiliaries(matrix: &mut Matrix, rng: &mut Rng) {
    let occurrences = matrix.occurrences();
    let is_slack = |&item: &u32| {
        let Bounds { lo, hi } = matrix.bounds(item);
        lo < hi && hi <= 4 && occurrences[item].iter().all(|holder| holder.tint() == 0)
    };
    let Some(item) = rng.choice(matrix.item_ids().filter(is_slack).collect::<Vec<_>>()) else {
        return;
    };
    let (Bounds { lo, hi }, choice) = (matrix.bounds(item), matrix.items.len() as u32);
    matrix.items[item as usize].lo = hi;
    matrix.items.push(Bounds::PRIMARY);
    for slack in 0..=hi - lo {
        let filler = (slack > 0).then(|| Entry::weighted(item, slack));
        matrix.options.push(filler.into_iter().chain([Entry::plain(choice)]));
        matrix.costs.iter_mut().for_each(|costs| costs.push(0));
        matrix.auxiliaries += 1;
    }
}

/// Options of one to three neighbouring ranks, which they must not share.
pub fn tiles(rng: &mut Rng) -> Matrix {
    let shapes: [&[u32]; 5] = [&[0], &[0, 1], &[0, 3], &[0, 1, 3], &[0, 2]];
    let mut ranks = Vec::new();
    for (first, shape) in (0..7).flat_map(|first| shapes.map(|shape| (first, shape))) {
        if first + shape[shape.len() - 1] < 7 && rng.u8(..5) < 3 {
            ranks.push(shape.iter().map(|offset| first + offset).collect::<Vec<_>>());
        }
    }
    let bounds = |_| if rng.bool() { Bounds::PRIMARY } else { Bounds::SECONDARY };
    Matrix {
        items: (0..7).map(bounds).collect(),
        options: ranks.iter().map(|ranks| ranks.iter().copied().map(Entry::plain)).collect(),
        ranks: ranks.into_iter().collect(),
        ..Matrix::default()
    }
}

/// Two matrices that have no item in common.
pub fn side_by_side(mut left: Matrix, right: &Matrix) -> Matrix {
    let costs = left.option_ids().map(|option| left.cost(option));
    let costs = costs.chain(right.option_ids().map(|option| right.cost(option))).collect();
    let first = left.items.len() as u32;
    for entries in right.options.iter() {
        left.options.push(entries.iter().map(|&entry| Entry { item: first + entry.item, ..entry }));
    }
    Matrix {
        items: [&left.items[..], &right.items].concat(),
        options: left.options,
        costs: (left.costs.is_some() || right.costs.is_some()).then_some(costs),
        ..Matrix::default()
    }
}

/// Two small squares, perhaps with costs.
pub fn pair(rng: &mut Rng) -> Matrix {
    let has_costs = rng.bool();
    let [left, right] =
        [(5, 5, true), (rng.u32(2..5), 2, false)].map(|(size, amount, diagonals)| {
            let matrix = Square { size, layers: 1, amount, diagonals }.matrix();
            Matrix { costs: has_costs.then(|| costs(rng, matrix.option_count())), ..matrix }
        });
    side_by_side(left, &right)
}

fn costs(rng: &mut Rng, count: usize) -> Vec<Cost> {
    let (base, spread) =
        [(0, 1), (0, 50), (-3, 3), (10i128.pow(15), 2), (0, 10i128.pow(15))][rng.usize(..5)];
    (0..count).map(|_| base + rng.i128(-spread..=spread)).collect()
}

/// A few options on items of every sort, without structure.
pub fn scattered(rng: &mut Rng) -> Matrix {
    let sorts = [
        (0, 1),
        (0, 1),
        (0, 1),
        (1, 1),
        (1, 1),
        (0, 2),
        (2, 2),
        (2, 4),
        (1, Bounds::UNLIMITED),
        (2, Bounds::UNLIMITED),
    ];
    let bounds = |_| sorts[rng.usize(..sorts.len())];
    let mut items: Vec<Bounds> = (0..7).map(bounds).map(|(lo, hi)| Bounds { lo, hi }).collect();
    let is_tinted: Vec<bool> =
        items.iter().map(|&bounds| bounds == Bounds::SECONDARY && rng.bool()).collect();
    // Some items get small weights, and some get weights far larger than any count of options.
    let (is_weighted, mut heaviest) = (rng.u8(..3) == 0, [1u32; 7]);
    for item in (0..7).filter(|&item| is_weighted && !is_tinted[item]) {
        heaviest[item] = [1, 2, 3, 40_000_000][rng.usize(..4)];
        let (Bounds { lo, hi }, scale) = (items[item], heaviest[item].div_ceil(2));
        items[item] = Bounds { lo: lo * (scale - scale / 4), hi: hi.saturating_mul(scale) };
    }
    let (count, is_balanced, is_split) = (rng.usize(..14), rng.u8(..4) == 0, rng.u8(..4) == 0);
    let option = |option: usize| -> Vec<Entry> {
        let mut entries = Vec::new();
        for (item, &is_tinted) in is_tinted.iter().enumerate() {
            if (!is_split || item % 2 == option % 2) && rng.u8(..10) < 4 {
                entries.push(match is_tinted {
                    true => Entry::tinted(item as u32, rng.u32(..3)),
                    false => Entry::weighted(item as u32, rng.u32(1..=heaviest[item])),
                });
            }
        }
        entries.extend(
            (is_balanced && rng.bool())
                .then(|| Entry::weighted(rng.u32(7..9), rng.u32(1..=1 + u32::from(is_weighted)))),
        );
        entries
    };
    let options = (0..count).map(option).collect();
    items.extend([Bounds { lo: 0, hi: Bounds::UNLIMITED }; 2]);
    Matrix {
        items,
        options,
        costs: rng.bool().then(|| costs(rng, count)),
        balances: is_balanced.then_some((7, 8)).into_iter().collect(),
        ..Matrix::default()
    }
}

/// Options with costs that clash in pairs, nearly always one even and one odd.
pub fn clashing(rng: &mut Rng) -> Matrix {
    let mut options = vec![Vec::new(); 12];
    let items = vec![Bounds::SECONDARY; rng.usize(..20)];
    for item in 0..items.len() as u32 {
        let first = rng.usize(..12);
        let apart = if rng.u8(..30) == 0 { 2 } else { 1 + 2 * rng.usize(..6) };
        for option in [first, (first + apart) % 12] {
            options[option].push(Entry::plain(item));
        }
    }
    let costs = Some((0..12).map(|_| rng.i128(-9..3)).collect());
    Matrix { items, options: options.into_iter().collect(), costs, ..Matrix::default() }
}

/// Parts with an amount each, often alike, whose options meet in 0..=1 items: across the parts
/// and also within one.
pub fn parted(rng: &mut Rng) -> Matrix {
    const SHARED: u32 = 14;
    let mut matrix =
        Matrix { items: vec![Bounds::SECONDARY; SHARED as usize], ..Matrix::default() };
    let mut shape = rng.fork();
    let parts = rng.usize(2..=4);
    for _ in 0..parts {
        if rng.u8(..3) == 0 {
            shape = rng.fork();
        }
        let mut own = shape.clone();
        let (amount, lo) = (matrix.items.len() as u32, own.u32(0..=2));
        matrix.items.push(Bounds { lo, hi: 2 });
        for _ in 0..18 / parts {
            let first = own.u32(..SHARED - 1);
            let second = own.bool().then(|| own.u32(first + 1..SHARED));
            matrix
                .options
                .push([first].into_iter().chain(second).chain([amount]).map(Entry::plain));
        }
    }
    matrix
}

/// Layers of a square, which meet in its cells and each have their own lines.
#[derive(Clone, Copy, Debug)]
pub struct Square {
    pub size: u32,
    pub layers: u32,
    /// How many options a layer has. With `size`, each row and column has one.
    pub amount: u32,
    pub diagonals: bool,
}

impl Square {
    pub fn random(rng: &mut Rng) -> Self {
        let (size, layers) =
            [(5, 1), (6, 1), (4, 2), (5, 2), (3, 3), (4, 3), (4, 4)][rng.usize(..7)];
        let is_full = layers > 2 || size * layers == 10 || rng.bool();
        Self { size, layers, amount: if is_full { size } else { 2 }, diagonals: size > 4 }
    }

    fn place(self, option: OptionId) -> (u32, u32, u32) {
        (option / self.layers / self.size, option / self.layers % self.size, option % self.layers)
    }

    /// Costs that the square's symmetries keep.
    fn by_ring(self, rings: &[Cost]) -> Vec<Cost> {
        let ring = |(row, col, _): (u32, u32, u32)| row.min(col).min(self.size - 1 - row.max(col));
        let options = 0..self.size * self.size * self.layers;
        options.map(|option| rings[ring(self.place(option)) as usize]).collect()
    }

    pub fn matrix(self) -> Matrix {
        let Self { size, layers, amount, diagonals } = self;
        let line = if amount == size { Bounds::PRIMARY } else { Bounds::SECONDARY };
        let cell = if amount * layers == size * size { Bounds::PRIMARY } else { Bounds::SECONDARY };
        let own = [
            vec![line; 2 * size as usize],
            vec![Bounds::SECONDARY; 4 * size as usize],
            vec![Bounds { lo: amount, hi: amount }],
        ];
        let entries = |option| {
            let (row, col, layer) = self.place(option);
            let slanted =
                [2 * size + row + col, 5 * size + row - col].into_iter().filter(|_| diagonals);
            let own = [row, size + col].into_iter().chain(slanted).chain([6 * size]);
            [row * size + col]
                .into_iter()
                .chain(own.map(move |item| size * size + layer * (6 * size + 1) + item))
                .map(Entry::plain)
        };
        let options = 0..size * size * layers;
        let motion = |motion: u32| -> Permutation {
            let image = |option| {
                let (row, col, layer) = self.place(option);
                let (row, col) = if motion & 4 == 0 { (row, col) } else { (col, row) };
                let flip = |line: u32, bit: u32| {
                    if motion & bit == 0 { line } else { size - 1 - line }
                };
                (flip(row, 1) * size + flip(col, 2)) * layers + layer
            };
            options.clone().map(image).collect()
        };
        let next_layer = options
            .clone()
            .map(|option| option - option % layers + (option + 1) % layers)
            .collect();
        Matrix {
            items: [vec![cell; (size * size) as usize], own.concat().repeat(layers as usize)]
                .concat(),
            options: options.clone().map(entries).collect(),
            symmetries: vec![motion(1), motion(4), next_layer],
            equivalence: Equivalence {
                maps: (1..8).map(|index| motion(index).into_iter().map(Some).collect()).collect(),
                keeps_solutions: true,
            },
            ranks: options.clone().map(|option| [option / layers]).collect(),
            ..Matrix::default()
        }
    }
}

/// A square, perhaps with costs or a few barred options, which may break its symmetry.
pub fn square(rng: &mut Rng) -> Matrix {
    let square = Square::random(rng);
    let mut matrix = square.matrix();
    match rng.u8(..5) {
        0 => matrix.costs = Some(costs(rng, matrix.option_count())),
        1 => bar(&mut matrix, rng),
        2 => {
            matrix.costs = Some(square.by_ring(&costs(rng, square.size as usize)));
            return matrix;
        }
        _ => return matrix,
    }
    matrix.symmetries.clear();
    matrix.equivalence.keeps_solutions = false;
    matrix
}

/// A symmetric square with no amounts and only gains, so that a low cutoff fills its lines.
pub fn packing(rng: &mut Rng) -> Matrix {
    let (size, layers) = [(3, 1), (4, 1), (5, 1), (6, 1), (3, 2)][rng.usize(..5)];
    let square = Square { size, layers, amount: 1, diagonals: size > 4 || rng.bool() };
    let mut matrix = square.matrix();
    for amount in matrix.items.iter_mut().filter(|bounds| bounds.lo == 1) {
        *amount = Bounds { lo: 0, hi: Bounds::UNLIMITED };
    }
    let (base, spread) = [(1, 0), (1, 9), (10i128.pow(15), 9)][rng.usize(..3)];
    matrix.costs = Some(square.by_ring(&[0; 3].map(|_| -base - rng.i128(0..=spread))));
    matrix
}

pub fn bar(matrix: &mut Matrix, rng: &mut Rng) {
    let barred = Entry::plain(matrix.items.len() as u32);
    matrix.items.push(Bounds { lo: 0, hi: 0 });
    matrix.options = matrix
        .options
        .iter()
        .map(|entries| entries.iter().copied().chain((rng.u8(..12) == 0).then_some(barred)))
        .collect();
}
