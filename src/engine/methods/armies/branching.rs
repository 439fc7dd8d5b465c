//! Finds two armies of given sizes, or proves that there are none, by deciding whose each front is.
//!
//! A front that one army cannot spare is that army's. Each contested front costs one army or the
//! other some options, which bounds what both can have together. While symmetries keep the state,
//! the second branch applies to all images of the front (orbital branching, Ostrowski and others).

use std::collections::BTreeSet;

use super::Armies;
use crate::engine::Outline;
use crate::engine::cpu::Cpu;
use crate::engine::method::sink::{Sink, Want, Work};
use crate::engine::method::{Estimate, Method, Proposal, Step, Task};
use crate::engine::model::bitset::ones;
use crate::engine::model::root::Root;
use crate::matrix::{OptionId, Permutation};
use crate::stop::Stopped;

const LARGEST_GROUP: usize = 64;

pub(crate) fn propose<'m>(task: &Task<'m>) -> Proposal<'m> {
    let applies = task.want == Want::First(1) && task.subproblem.costs.is_empty();
    let armies = applies.then(|| Armies::of(&task.subproblem))??;
    let [first, second] = armies.amounts[..] else { return None };
    let members =
        |item| task.subproblem.occurrences()[item].iter().map(|holder| holder.option).collect();
    let members: [Vec<OptionId>; 2] = [members(first), members(second)];
    Some(match members[0].len().max(members[1].len()).div_ceil(64) {
        0 | 1 => Box::new(Branching::<1>::new(task, armies, members)),
        2 => Box::new(Branching::<2>::new(task, armies, members)),
        3 | 4 => Box::new(Branching::<4>::new(task, armies, members)),
        5..=16 => Box::new(Branching::<16>::new(task, armies, members)),
        _ => return None,
    })
}

/// Some options of each army.
type Sets<const WORDS: usize> = [[u64; WORDS]; 2];

#[inline(always)]
fn common<const WORDS: usize>(left: &[u64; WORDS], right: &[u64; WORDS]) -> i32 {
    let mut count = 0;
    for word in 0..WORDS {
        count += (left[word] & right[word]).count_ones() as i32;
    }
    count
}

#[inline(always)]
fn remove<const WORDS: usize>(from: &mut [u64; WORDS], options: &[u64; WORDS]) {
    (0..WORDS).for_each(|word| from[word] &= !options[word]);
}

#[derive(Clone, Copy)]
struct Node<const WORDS: usize> {
    live: Sets<WORDS>,
    /// Its fronts that may be contested are the first so many of `Branching::fronts`.
    fronts: usize,
    /// A bit for each symmetry that has kept every state on the way here.
    symmetries: u64,
}

struct Branching<'m, const WORDS: usize> {
    task: Task<'m>,
    armies: Armies,
    members: [Vec<OptionId>; 2],
    needs: [i32; 2],
    /// A node moves those that are settled to the end of its own, so no order is lost but theirs.
    fronts: Vec<Sets<WORDS>>,
    group: Vec<Permutation>,
    open: Vec<Node<WORDS>>,
    spent: Work,
}

impl<'m, const WORDS: usize> Branching<'m, WORDS> {
    fn new(task: &Task<'m>, armies: Armies, members: [Vec<OptionId>; 2]) -> Self {
        let mut branching = Self {
            task: task.clone(),
            needs: [0, 1].map(|army| task.matrix().bounds(armies.amounts[army]).lo as i32),
            group: if task.may_use_symmetry() { group(task) } else { Vec::new() },
            armies,
            members,
            fronts: Vec::new(),
            open: Vec::new(),
            spent: 0,
        };
        let fronts = branching.armies.fronts.iter();
        branching.fronts = fronts.map(|front| branching.sets(front.iter().copied())).collect();
        branching.open = vec![branching.node(task.matrix().option_ids())];
        branching
    }

    fn node(&self, live: impl Iterator<Item = OptionId>) -> Node<WORDS> {
        let symmetries = u64::MAX.unbounded_shr(64 - self.group.len() as u32);
        Node { live: self.sets(live), fronts: self.fronts.len(), symmetries }
    }

    fn sets(&self, options: impl Iterator<Item = OptionId>) -> Sets<WORDS> {
        let mut sets = [[0; WORDS]; 2];
        for option in options {
            let army = self.armies.army_of[option as usize];
            let position = self.members[army].partition_point(|&member| member < option);
            sets[army][position / 64] |= 1 << (position % 64);
        }
        sets
    }

    fn options(&self, sets: Sets<WORDS>) -> impl Iterator<Item = OptionId> {
        (0..2).flat_map(move |army| ones(sets[army]).map(move |at| self.members[army][at]))
    }

    fn image(&self, sets: Sets<WORDS>, symmetry: usize) -> Sets<WORDS> {
        self.sets(self.options(sets).map(|option| self.group[symmetry][option as usize]))
    }

    /// Settles what is forced. `None` if the node has no solution; or else the front whose
    /// decision costs most, if any is contested.
    #[inline(always)]
    fn settle(&mut self, node: &mut Node<WORDS>, sink: &mut Sink) -> Option<Option<Sets<WORDS>>> {
        let live = &mut node.live;
        let mut spare = [0, 1].map(|army| common(&live[army], &live[army]) - self.needs[army]);
        loop {
            let (mut index, mut is_settled, mut best, mut most) = (0, true, 0, 0);
            let (mut uncounted, mut loss) = (*live, 0);
            sink.work += (10 + node.fronts * (3 + 2 * WORDS)) as Work;
            while index < node.fronts && spare[0] >= 0 && spare[1] >= 0 {
                let front = &self.fronts[index];
                let held = [common(&live[0], &front[0]), common(&live[1], &front[1])];
                if held[0] > 0 && held[1] > 0 {
                    if held[0] <= spare[0] && held[1] <= spare[1] {
                        if held[0] * held[1] > most {
                            (best, most) = (index, held[0] * held[1]);
                        }
                        let lost =
                            common(&uncounted[0], &front[0]).min(common(&uncounted[1], &front[1]));
                        if lost > 0 {
                            loss += lost;
                            (0..2).for_each(|army| remove(&mut uncounted[army], &front[army]));
                        }
                        index += 1;
                        continue;
                    }
                    let loser = usize::from(held[0] > spare[0]);
                    remove(&mut live[loser], &front[loser]);
                    (spare[loser], is_settled) = (spare[loser] - held[loser], false);
                }
                node.fronts -= 1;
                self.fronts.swap(index, node.fronts);
            }
            if spare[0] < 0 || spare[1] < 0 || (is_settled && loss > spare[0] + spare[1]) {
                return None;
            } else if is_settled {
                return Some((most > 0).then(|| self.fronts[best]));
            }
        }
    }

    /// Either the second army has none of the front, in some image of a solution, or the first has
    /// none of it in any.
    #[inline(always)]
    fn branch(&mut self, node: Node<WORDS>, front: Sets<WORDS>) {
        let (mut first, mut second) = (node, node);
        remove(&mut first.live[1], &front[1]);
        remove(&mut second.live[0], &front[0]);
        for symmetry in ones([node.symmetries]) {
            if self.image(node.live, symmetry) == node.live {
                let image = self.image([front[0], [0; WORDS]], symmetry);
                (0..2).for_each(|army| remove(&mut second.live[army], &image[army]));
            } else {
                first.symmetries &= !(1 << symmetry);
            }
        }
        self.open.extend([Node { symmetries: first.symmetries, ..second }, first]);
    }

    #[inline(always)]
    fn search(&mut self, sink: &mut Sink) -> Result<Step, Stopped> {
        while let Some(mut node) = self.open.pop() {
            sink.steps += 1;
            match self.settle(&mut node, sink) {
                None => {}
                Some(Some(front)) => self.branch(node, front),
                Some(None) => {
                    let sizes = self.needs.map(|need| need as u32).to_vec();
                    let options =
                        self.armies.muster(sink.subproblem, self.options(node.live), sizes);
                    assert!(self.task.matrix().is_solution(&options), "no front is contested");
                    sink.record(&options, 0);
                    self.open.push(node);
                    break;
                }
            }
            sink.poll()?;
            if sink.is_spent() {
                return Ok(Step::Paused);
            }
        }
        Ok(Step::Done(Vec::new()))
    }
}

/// Elements of the matrix's group of symmetries, but for the identity.
fn group(task: &Task) -> Vec<Permutation> {
    let matrix = task.matrix();
    let mut elements = vec![matrix.option_ids().collect::<Permutation>()];
    let mut seen = BTreeSet::from_iter(elements.clone());
    let generators = if matrix.auxiliaries == 0 { &matrix.symmetries[..] } else { &[] };
    let mut next = 0;
    while next < elements.len() && elements.len() <= LARGEST_GROUP {
        for generator in generators {
            let product: Permutation =
                elements[next].iter().map(|&o| generator[o as usize]).collect();
            elements.extend(seen.insert(product.clone()).then_some(product));
        }
        next += 1;
    }
    elements.into_iter().skip(1).take(LARGEST_GROUP).collect()
}

impl<'m, const WORDS: usize> Method<'m> for Branching<'m, WORDS> {
    fn outline(&self) -> Outline {
        Outline::new("armies", "branching on tints", "only different armies clash")
    }

    fn estimate(&self) -> Estimate {
        // Its tree is nearly always far smaller than that of a search by options.
        Estimate::new(self.spent as f64 + self.task.quanta(0.1))
    }

    fn run(&mut self, _: &Root, sink: &mut Sink) -> Result<Step, Stopped> {
        let step = Cpu::chosen().run(
            #[inline(always)]
            || self.search(sink),
        );
        self.spent += sink.work;
        step
    }

    fn save(&self) -> Option<String> {
        let live = |node: &Node<WORDS>| self.options(node.live).collect();
        serde_json::to_string(&self.open.iter().map(live).collect::<Vec<Vec<OptionId>>>()).ok()
    }

    fn restore(&mut self, state: String) {
        let options = self.task.matrix().option_ids();
        if let Ok(open) = serde_json::from_str::<Vec<Vec<OptionId>>>(&state)
            && open.iter().flatten().all(|option| options.contains(option))
        {
            self.open = open.into_iter().map(|live| self.node(live.into_iter())).collect();
        }
    }
}
