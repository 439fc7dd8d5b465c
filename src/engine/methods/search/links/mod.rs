//! Dancing links (Knuth, TAOCP 7.2.2.1): each item that needs options has a doubly linked
//! list of its live ones.
//!
//! An unlinked node still knows its neighbours, so undoing in reverse restores the lists exactly.
//! It takes any matrix, in memory that grows with the number of entries.

mod secondary;

use self::secondary::SecondaryLists;
use crate::engine::method::sink::Work;
use crate::engine::methods::search::{Branch, Choice, Node, Space};
use crate::matrix::{Bounds, Entry, ItemId, Mark, Matrix, Occurrence, OptionId};
use crate::stop::Stopped;

/// How many needy items a step compares, so that a step stays cheap where there are millions.
pub(crate) const MOST_COMPARED: usize = 4096;
/// A longer list gives one candidate at a time.
const MOST_CANDIDATES: u32 = 64;

/// The first cells are the heads of the items' lists; then come the entries of those items.
#[derive(Clone, Copy)]
struct Cell {
    up: u32,
    down: u32,
    item: ItemId,
    option: OptionId,
    mark: Mark,
}

#[derive(Clone, Copy)]
struct Item {
    /// The weight of the options in its list.
    live: u32,
    heaviest: u32,
    /// If not, it has no cells, and `live` is not kept.
    is_linked: bool,
    /// Its lower bound less the times that it is held.
    need: i32,
    /// Likewise for its upper bound.
    room: u32,
    /// The ring of items with a need, whose head is one past the last item.
    previous: ItemId,
    next: ItemId,
}

#[derive(Clone, Copy)]
enum Change {
    Hid(OptionId),
    Held(Entry),
    Trimmed,
}

pub(crate) struct Links<'m> {
    matrix: &'m Matrix,
    cells: Vec<Cell>,
    /// By option: where its cells begin.
    starts: Vec<u32>,
    secondary: SecondaryLists,
    /// How many places of the secondary lists the last `take` read.
    read: usize,
    items: Vec<Item>,
    is_live: Vec<bool>,
    live_options: usize,
    /// No option before this one is live.
    first_live: OptionId,
    changes: Vec<Change>,
    marks: Vec<(usize, OptionId)>,
    /// Whether some item needs more than its list holds.
    starved: bool,
    /// Since the last mark or step, so that it does not depend on earlier roots.
    work: Work,
}

impl<'m> Links<'m> {
    pub fn memory(matrix: &Matrix) -> usize {
        (matrix.options.values().len() + 3 * matrix.items.len() + matrix.option_count())
            * size_of::<Cell>()
    }

    pub fn new(matrix: &'m Matrix) -> Self {
        let count = matrix.items.len() as ItemId;
        // The choice among an amount's options compares the lengths of all lists.
        let has_amount = matrix.items.iter().any(|bounds| bounds.lo > 2);
        let is_linked = |Bounds { lo, .. }| lo > 0 || has_amount;
        let item = |&Bounds { lo, hi }| {
            let need = i32::try_from(lo).unwrap_or(i32::MAX);
            Item {
                live: 0,
                heaviest: 0,
                is_linked: is_linked(Bounds { lo, hi }),
                need,
                room: hi,
                previous: count,
                next: count,
            }
        };
        let mut items: Vec<Item> =
            matrix.items.iter().chain([&Bounds::SECONDARY]).map(item).collect();
        let mut cells = Vec::with_capacity(count as usize + matrix.options.values().len());
        cells.extend((0..count).map(|item| Cell {
            up: item,
            down: item,
            item,
            option: OptionId::MAX,
            mark: Mark::PLAIN,
        }));
        let mut starts = Vec::with_capacity(matrix.option_count() + 1);
        for option in matrix.option_ids() {
            starts.push(cells.len() as u32);
            for entry in &matrix.options[option] {
                let state = &mut items[entry.item as usize];
                state.heaviest = state.heaviest.max(entry.weight());
                if !state.is_linked {
                    continue;
                }
                state.live += entry.weight();
                let (item, cell) = (entry.item, cells.len() as u32);
                let up = std::mem::replace(&mut cells[item as usize].up, cell);
                cells[up as usize].down = cell;
                cells.push(Cell { up, down: item, item, option, mark: entry.mark });
            }
        }
        starts.push(cells.len() as u32);
        for item in matrix.item_ids().filter(|&item| matrix.bounds(item).lo > 0) {
            let previous = std::mem::replace(&mut items[count as usize].previous, item);
            items[previous as usize].next = item;
            items[item as usize].previous = previous;
        }
        let mut links = Self {
            matrix,
            cells,
            starts,
            secondary: SecondaryLists::new(matrix, |item| !is_linked(matrix.bounds(item))),
            read: 0,
            items,
            is_live: vec![true; matrix.option_count()],
            live_options: matrix.option_count(),
            first_live: 0,
            changes: Vec::new(),
            marks: Vec::new(),
            starved: false,
            work: 0,
        };
        matrix.item_ids().for_each(|item| links.hide_unfit(item, 0));
        links
    }

    fn cells_of(&self, option: OptionId) -> std::ops::Range<usize> {
        self.starts[option as usize] as usize..self.starts[option as usize + 1] as usize
    }

    #[inline(always)]
    fn hide(&mut self, option: OptionId) {
        let cells = self.cells_of(option);
        self.work += 2 + 3 * cells.len() as Work;
        for cell in cells {
            let Cell { up, down, item, mark, .. } = self.cells[cell];
            self.cells[up as usize].down = down;
            self.cells[down as usize].up = up;
            let item = &mut self.items[item as usize];
            item.live -= mark.weight();
            self.starved |= (item.live as i32) < item.need;
        }
        self.is_live[option as usize] = false;
        self.live_options -= 1;
        self.changes.push(Change::Hid(option));
    }

    fn unhide(&mut self, option: OptionId) {
        for cell in self.cells_of(option) {
            let Cell { up, down, item, mark, .. } = self.cells[cell];
            self.cells[up as usize].down = cell as u32;
            self.cells[down as usize].up = cell as u32;
            self.items[item as usize].live += mark.weight();
        }
        self.is_live[option as usize] = true;
        self.live_options += 1;
    }

    /// Hides the options that the item has no room for, but for those that share the tint.
    fn hide_unfit(&mut self, item: ItemId, tint: u32) {
        let Item { room, heaviest, is_linked, .. } = self.items[item as usize];
        let fits = |mark: Mark| mark.weight() <= room || (tint != 0 && mark == Mark::tinted(tint));
        if room >= heaviest {
            return;
        } else if !is_linked {
            let span = self.secondary.span(item);
            (self.read, self.work) = (self.read + span.len(), self.work + span.len() as Work);
            for place in span {
                let Occurrence { option, mark } = self.secondary.at(place);
                if self.is_live[option as usize] & !fits(mark) {
                    self.hide(option);
                }
            }
            return;
        }
        let mut kept = item;
        loop {
            let cell = self.cells[kept as usize].down;
            let Cell { option, mark, .. } = self.cells[cell as usize];
            if cell == item {
                return;
            } else if fits(mark) {
                self.work += 1;
                kept = cell;
            } else {
                self.hide(option);
            }
        }
    }

    fn hold(&mut self, entry: Entry) {
        let item = &mut self.items[entry.item as usize];
        let was_needy = item.need > 0;
        item.need -= entry.weight() as i32;
        item.room -= entry.weight();
        let Item { need, previous, next, .. } = *item;
        if was_needy && need <= 0 {
            self.items[previous as usize].next = next;
            self.items[next as usize].previous = previous;
        }
        self.changes.push(Change::Held(entry));
    }

    fn release(&mut self, entry: Entry) {
        let (id, item) = (entry.item, &mut self.items[entry.item as usize]);
        let was_needy = item.need > 0;
        item.need += entry.weight() as i32;
        item.room += entry.weight();
        let Item { need, previous, next, .. } = *item;
        if !was_needy && need > 0 {
            self.items[previous as usize].next = id;
            self.items[next as usize].previous = id;
        }
    }

    fn choice(&self, id: ItemId) -> Choice {
        let Item { live, need, heaviest, .. } = self.items[id as usize];
        if heaviest <= 1 {
            return Choice { need: need as u32, among: live };
        }
        Choice::weighted(need as u32, self.list(id).map(|cell| cell.mark.weight()))
    }

    /// The needy item with the fewest options to spare.
    fn tightest(&mut self, node: &mut Node) -> Option<ItemId> {
        let head = self.matrix.items.len() as ItemId;
        let (mut tightest, mut fewest, mut ties) = (None, i32::MAX, 0);
        let mut id = self.items[head as usize].next;
        for _ in 0..MOST_COMPARED {
            if id == head || fewest <= 0 {
                break;
            }
            let item = self.items[id as usize];
            let mut spare = item.live as i32 - item.need;
            if item.heaviest > 1 {
                let Choice { need, among } = self.choice(id);
                spare = among as i32 - need as i32;
                self.work += 10 * Work::from(among);
            }
            if spare < fewest {
                (tightest, fewest, ties) = (Some(id), spare, 1);
            } else if let Some(rng) = node.rng.as_mut().filter(|_| spare == fewest) {
                ties += 1;
                tightest = if rng.below(ties) == 0 { Some(id) } else { tightest };
            }
            id = item.next;
            self.work += 4;
        }
        tightest
    }

    fn list(&self, item: ItemId) -> impl Iterator<Item = &Cell> {
        let cells = std::iter::successors(Some(item), |&cell| Some(self.cells[cell as usize].down));
        cells.skip(1).take_while(move |&cell| cell != item).map(|cell| &self.cells[cell as usize])
    }

    fn occurrences(&self, item: ItemId) -> impl Iterator<Item = OptionId> + '_ {
        self.list(item).map(|cell| cell.option)
    }

    /// Of the item's first options, one that rules out the fewest: the greedy way to many.
    fn loneliest(&mut self, item: ItemId, compared: u32, node: &mut Node) -> Option<OptionId> {
        let salt = node.rng.as_mut().map_or(0, |rng| rng.word() as u32);
        let rivals = |option: OptionId| {
            let items =
                self.matrix.options[option].iter().map(|entry| self.items[entry.item as usize]);
            items.filter(|item| item.room == 1).map(|item| u64::from(item.live) - 1).sum::<u64>()
        };
        let loneliest = self
            .occurrences(item)
            .take(compared as usize)
            .min_by_key(|&option| (rivals(option), option ^ salt));
        self.work += 10 * Work::from(compared);
        loneliest
    }

    /// Each option that is tried will read about as much as the last one did.
    fn trim_if_it_pays(&mut self, choice: Choice) {
        let listed = self.secondary.option_count();
        let entries_each = self.matrix.options.values().len() / self.matrix.option_count() + 1;
        let cost = listed as u64 + 3 * (self.live_options * entries_each) as u64;
        if 2 * self.live_options < listed && self.read as u64 * u64::from(choice.among) > cost {
            self.work += self.secondary.trim(self.matrix, &self.is_live);
            self.changes.push(Change::Trimmed);
            self.read = 0;
        }
    }

    fn choose(&mut self, node: &mut Node) -> Branch {
        let Some(id) = self.tightest(node) else {
            if self.live_options == 0 {
                return Branch::Solution;
            }
            while !self.is_live[self.first_live as usize] {
                self.first_live += 1;
            }
            let later = self.first_live + node.free_skip() as OptionId;
            let is_live = self.is_live.get(later as usize) == Some(&true);
            node.candidates.push(if is_live { later } else { self.first_live });
            return Branch::Choose(Choice::FREE);
        };
        let Choice { need, among: live } = self.choice(id);
        if live < need {
            return Branch::Done;
        }
        if need > 2 && node.sink.want.is_selective() {
            let option = self.loneliest(id, (8 * live / need).min(MOST_COMPARED as u32), node);
            node.candidates.extend(option);
        } else if live > MOST_CANDIDATES {
            let skip = node
                .rng
                .as_mut()
                .filter(|_| need == 1)
                .map_or(0, |rng| rng.index(MOST_COMPARED.min(live as usize)) as u32);
            self.work += 4 * Work::from(skip);
            node.candidates.extend(self.occurrences(id).nth(skip as usize));
        } else {
            let base = node.candidates.len();
            node.candidates.extend(self.occurrences(id));
            match node.rng.as_mut() {
                Some(rng) => rng.shuffle(&mut node.candidates[base..]),
                None => node.candidates[base..].reverse(),
            }
        }
        Branch::Choose(Choice { need, among: live })
    }
}

impl Space for Links<'_> {
    fn mark(&mut self) {
        if self.marks.is_empty() {
            (self.work, self.read) = (0, 0);
        }
        self.starved = false;
        self.marks.push((self.changes.len(), self.first_live));
    }

    fn undo(&mut self) {
        let Some((length, first_live)) = self.marks.pop() else {
            return;
        };
        for index in (length..self.changes.len()).rev() {
            match self.changes[index] {
                Change::Hid(option) => self.unhide(option),
                Change::Held(entry) => self.release(entry),
                Change::Trimmed => self.secondary.restore(),
            }
        }
        self.changes.truncate(length);
        self.first_live = first_live;
        self.starved = false;
    }

    fn is_live(&self, option: OptionId) -> bool {
        self.is_live[option as usize]
    }

    fn take(&mut self, option: OptionId) -> bool {
        let first = self.changes.len();
        for &entry in &self.matrix.options[option] {
            // Otherwise an option with the same tint has filled the item.
            if self.items[entry.item as usize].room > 0 {
                self.hold(entry);
            }
        }
        let held = first..self.changes.len();
        self.hide(option);
        self.read = 0;
        for index in held {
            if let (Change::Held(entry), false) = (self.changes[index], self.starved) {
                self.hide_unfit(entry.item, entry.tint());
            }
        }
        !self.starved
    }

    fn exclude(&mut self, option: OptionId) -> bool {
        self.hide(option);
        !self.starved
    }

    fn branch(&mut self, node: &mut Node) -> Result<Branch, Stopped> {
        let branch = self.choose(node);
        if let Some(choice) = branch.real_choice() {
            self.trim_if_it_pays(choice);
        }
        node.sink.work += 20 + std::mem::take(&mut self.work);
        Ok(branch)
    }
}
