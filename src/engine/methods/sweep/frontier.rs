//! The part of a state's key that says how a connection's vertices are joined so far.
//!
//! The *frontier* is the vertices that both decided and undecided options affect. Each has a
//! numbered slot in the key, which holds 0 or the number of a slot:
//!
//! - In a region, an occupied vertex names the member of its component that will be the last to
//!   leave the frontier. Each partition then has just one key.
//! - In a loop or a path, the links so far form fragments, and each end of a fragment names the
//!   other, its *mate* (Knuth's Simpath, TAOCP 7.1.4). The items see to the degrees.
//!
//! A component that can grow no further must be the only one, and the key is then marked complete.

use std::sync::Arc;

use super::key::Field;

/// The number of a slot, counted from 1.
pub(super) type SlotId = usize;

/// A [`Field`] with its mask worked out.
#[derive(Clone, Copy, Default, Hash)]
struct Slot {
    word: usize,
    shift: u32,
    mask: u64,
}

impl From<Field> for Slot {
    fn from(field: Field) -> Self {
        Self { word: field.word, shift: field.shift, mask: field.mask() }
    }
}

impl Slot {
    #[inline(always)]
    fn get(self, key: &[u64]) -> SlotId {
        ((key[self.word] & self.mask) >> self.shift) as SlotId
    }

    #[inline(always)]
    fn set(self, key: &mut [u64], value: SlotId) {
        key[self.word] = key[self.word] & !self.mask | (value as u64) << self.shift & self.mask;
    }
}

#[derive(Hash)]
pub(super) struct Frontier {
    /// The first and the last have no bits. The last is the mate of a fragment's end whose other
    /// end has left the frontier, as an end of the whole path.
    slots: Vec<Slot>,
    width: u32,
    /// By word: the lowest bit of each slot.
    lowest_bits: Vec<u64>,
    complete: Slot,
}

impl Frontier {
    /// The fields are of one width.
    pub fn new(fields: &[Field], complete: Field) -> Self {
        let words = fields.iter().map(|field| field.word + 1).max().unwrap_or(0);
        let mut lowest_bits = vec![0; words];
        fields.iter().for_each(|field| lowest_bits[field.word] |= 1 << field.shift);
        let mut slots = vec![Slot::default()];
        slots.extend(fields.iter().map(|&field| Slot::from(field)));
        slots.push(Slot::default());
        let width = fields.first().map_or(1, |field| field.width);
        Self { slots, width, lowest_bits, complete: complete.into() }
    }

    fn outside(&self) -> SlotId {
        self.slots.len() - 1
    }

    /// By word: the bits of all the slots.
    fn masks(&self) -> impl Iterator<Item = u64> {
        self.lowest_bits.iter().map(|lowest| lowest * ((1 << self.width) - 1))
    }

    /// Marks the key complete. False if another component is still open.
    #[inline(always)]
    fn finish(&self, key: &mut [u64]) -> bool {
        self.complete.set(key, 1);
        key.iter().zip(self.masks()).fold(0, |open, (word, mask)| open | word & mask) == 0
    }

    #[inline(always)]
    fn link(&self, key: &mut [u64], [from, to]: [SlotId; 2], may_close: bool) -> bool {
        let was_open = self.complete.get(key) == 0;
        let [from_end, to_end] = [from, to].map(
            #[inline(always)]
            |vertex| {
                let mate = self.slots[vertex].get(key);
                key[self.slots[vertex].word] &= !self.slots[vertex].mask;
                if mate == 0 { vertex } else { mate }
            },
        );
        let closes_loop = from_end == to;
        if closes_loop || from_end == to_end {
            return was_open && closes_loop == may_close && self.finish(key);
        }
        self.slots[from_end].set(key, to_end);
        self.slots[to_end].set(key, from_end);
        was_open
    }

    #[inline(always)]
    fn leave_path(&self, key: &mut [u64], vertex: SlotId) -> bool {
        let mate = self.slots[vertex].get(key);
        if mate == 0 {
            return true;
        }
        self.slots[vertex].set(key, 0);
        self.slots[mate].set(key, self.outside());
        mate != self.outside() || self.finish(key)
    }

    #[inline(always)]
    fn occupy(&self, key: &mut [u64], occupation: &Occupation) -> bool {
        let Occupation { vertices, neighbours, departures } = occupation;
        let mut name = vertices[0].0;
        for &(vertex, flag) in vertices {
            self.slots[vertex].set(key, name);
            key[flag.word] |= flag.mask();
        }
        for &neighbour in neighbours {
            let other = self.slots[neighbour].get(key);
            if other != 0 {
                let is_later = departures[other] > departures[name];
                let (kept, dropped) = if is_later { (other, name) } else { (name, other) };
                self.rename(key, dropped, kept);
                name = kept;
            }
        }
        self.complete.get(key) == 0
    }

    /// Replaces a name in all the slots of a word at once.
    #[inline(always)]
    fn rename(&self, key: &mut [u64], old: SlotId, new: SlotId) {
        for (word, &lowest) in key.iter_mut().zip(&self.lowest_bits) {
            let highest = lowest << (self.width - 1);
            let (below, difference) = (highest - lowest, *word ^ (lowest * old as u64));
            // Adding carries into a slot's highest bit if any bit below that differs.
            let same = highest & !(((difference & below) + below) | difference);
            *word ^= (same >> (self.width - 1)) * (old ^ new) as u64;
        }
    }

    #[inline(always)]
    fn leave_region(&self, key: &mut [u64], vertex: SlotId, flag: Field) -> bool {
        let is_last_member = self.slots[vertex].get(key) == vertex;
        self.slots[vertex].set(key, 0);
        key[flag.word] &= !flag.mask();
        !is_last_member || self.finish(key)
    }
}

/// An option takes its place in a region.
#[derive(Hash)]
pub(super) struct Occupation {
    /// The last to leave comes first. Each has a flag that says whether it is occupied. A merge
    /// may change any slot but leaves the flags alone, so a phase can sort the states by those.
    pub vertices: Vec<(SlotId, Field)>,
    pub neighbours: Vec<SlotId>,
    /// By slot: the place of its vertex in the order of leaving.
    pub departures: Vec<u32>,
}

#[derive(Hash)]
pub(super) enum Event {
    Link { ends: [SlotId; 2], may_close: bool },
    LeavePath(SlotId),
    Occupy(Occupation),
    LeaveRegion(SlotId, Field),
}

/// What a move does to one connection.
#[derive(Hash)]
pub(super) struct Change {
    pub frontier: Arc<Frontier>,
    pub event: Event,
}

impl Change {
    /// False if the connection can no longer hold.
    #[inline(always)]
    pub fn apply(&self, key: &mut [u64]) -> bool {
        let frontier = &*self.frontier;
        match &self.event {
            &Event::Link { ends, may_close } => frontier.link(key, ends, may_close),
            &Event::LeavePath(vertex) => frontier.leave_path(key, vertex),
            Event::Occupy(occupation) => frontier.occupy(key, occupation),
            &Event::LeaveRegion(vertex, flag) => frontier.leave_region(key, vertex, flag),
        }
    }

    /// Adds the bits of a key that it may change.
    pub fn touch(&self, touched: &mut [u64]) {
        touched.iter_mut().zip(self.frontier.masks()).for_each(|(word, mask)| *word |= mask);
        touched[self.frontier.complete.word] |= self.frontier.complete.mask;
        let mut touch = |flag: &Field| touched[flag.word] |= flag.mask();
        match &self.event {
            Event::Occupy(occupation) => occupation.vertices.iter().for_each(|it| touch(&it.1)),
            Event::LeaveRegion(_, flag) => touch(flag),
            Event::Link { .. } | Event::LeavePath(_) => {}
        }
    }
}
