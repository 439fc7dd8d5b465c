//! The search with connections: wraps a space, and prunes what can no longer be joined.
//!
//! Taking a link rules out the one that would close its chain too soon. Before a real choice, a
//! walk through what is still possible finds the vertices that are cut off, and those without which
//! others would be. Walks get rarer while they find nothing and the search does not turn back. When
//! nothing is left to decide, the same walk is an exact test.

mod graph;
mod growth;
mod reach;

use self::graph::Graph;
use self::reach::{Finding, Walk};
use super::{Branch, Choice, Node, Space};
use crate::engine::method::sink::{Sink, Work};
use crate::matrix::connection::VertexId;
use crate::matrix::{Matrix, OptionId};
use crate::stop::Stopped;

pub(crate) struct Connected<'m> {
    inner: Box<dyn Space + 'm>,
    graph: Graph,
    is_taken: Vec<bool>,
    taken: Vec<OptionId>,
    /// The length of `taken`, and the graph's own mark.
    marks: Vec<(usize, usize)>,
    /// Options that are about to be ruled out.
    barred: Vec<OptionId>,
    walk: Walk,
    /// The choices since the search last turned back, or a walk last found something.
    calm: u32,
    work: Work,
}

impl<'m> Connected<'m> {
    /// The space as it is, if the matrix has no connections.
    pub fn around(inner: Box<dyn Space + 'm>, matrix: &Matrix) -> Box<dyn Space + 'm> {
        if matrix.connections.is_empty() {
            return inner;
        }
        Box::new(Self {
            inner,
            graph: Graph::new(matrix),
            is_taken: vec![false; matrix.option_count()],
            taken: Vec::new(),
            marks: Vec::new(),
            barred: Vec::new(),
            walk: Walk::default(),
            calm: 0,
            work: 0,
        })
    }

    /// About the most that the walks on one path to a solution cost.
    pub fn dive_work(matrix: &Matrix) -> f64 {
        let vertices: usize = matrix.connections.iter().map(|it| it.vertices.len()).sum();
        let edges: usize = matrix.connections.iter().map(|it| it.edge_count()).sum();
        vertices as f64 * (6 * vertices + 12 * edges) as f64
    }

    fn is_possible(&self, option: OptionId) -> bool {
        self.is_taken[option as usize] || self.inner.is_live(option)
    }

    fn live_occupants(&self, id: VertexId) -> impl Iterator<Item = OptionId> {
        self.graph.occupants[id].iter().copied().filter(|&option| self.inner.is_live(option))
    }

    /// False if that plainly leaves no solution.
    fn exclude_barred(&mut self) -> bool {
        let inner = &mut self.inner;
        self.barred.drain(..).all(|option| !inner.is_live(option) || inner.exclude(option))
    }

    fn choose(&mut self, node: &mut Node) -> Result<Branch, Stopped> {
        let base = node.candidates.len();
        loop {
            let branch = self.inner.branch(node)?;
            if branch != Branch::Solution && branch.real_choice().is_none() {
                return Ok(branch);
            }
            self.calm += 1;
            let is_due = branch == Branch::Solution || self.calm.is_multiple_of(self.calm.isqrt());
            let parts = if is_due { 0..self.graph.parts.len() } else { 0..0 };
            let finding = parts.map(|part| self.examine(part)).max().unwrap_or(Finding::Nothing);
            if finding != Finding::Nothing {
                self.calm = 0;
                node.candidates.truncate(base);
            }
            match (finding, branch) {
                (Finding::Hopeless, _) => return Ok(Branch::Done),
                (Finding::Pruned, _) => {}
                (Finding::Needed(id), _) => {
                    node.candidates.extend(self.live_occupants(id));
                    let among = (node.candidates.len() - base) as u32;
                    return Ok(Branch::Choose(Choice { need: 1, among }));
                }
                (Finding::Nothing, Branch::Choose(own)) => {
                    let Some((choice, option)) = self.growth(own, node) else { return Ok(branch) };
                    node.candidates.truncate(base);
                    node.candidates.push(option);
                    return Ok(Branch::Choose(choice));
                }
                (Finding::Nothing, _) => return Ok(branch),
            }
        }
    }
}

impl Space for Connected<'_> {
    fn begin(&mut self, sink: &Sink) {
        self.inner.begin(sink);
    }

    fn mark(&mut self) {
        self.inner.mark();
        self.marks.push((self.taken.len(), self.graph.mark()));
    }

    fn undo(&mut self) {
        self.inner.undo();
        let Some((taken, mark)) = self.marks.pop() else { return };
        self.taken.drain(taken..).for_each(|option| self.is_taken[option as usize] = false);
        self.graph.undo(mark);
        self.calm = 0;
    }

    fn is_live(&self, option: OptionId) -> bool {
        self.inner.is_live(option)
    }

    fn take(&mut self, option: OptionId) -> bool {
        self.is_taken[option as usize] = true;
        self.taken.push(option);
        self.barred.clear();
        self.inner.take(option)
            && self.graph.take(option, &mut self.barred)
            && self.exclude_barred()
    }

    fn exclude(&mut self, option: OptionId) -> bool {
        self.inner.exclude(option)
    }

    fn branch(&mut self, node: &mut Node) -> Result<Branch, Stopped> {
        self.barred.clear();
        let branch = self.choose(node);
        node.sink.work += 10 + std::mem::take(&mut self.work);
        branch
    }
}
