//! Vector clocks over chains. A chain is a run of nodes that are all in order, so few are needed.

/// For each chain that it has heard of, in order: the chain, and how many of its nodes come first.
pub type Clock = Vec<(u32, u32)>;

#[derive(Default)]
pub struct Clocks {
    clocks: Vec<Clock>,
    /// For each node: its chain, and its place in that from 1.
    places: Vec<(u32, u32)>,
    /// Of each chain. The first is the spine.
    lengths: Vec<u32>,
    entries: usize,
}

impl Clocks {
    /// What comes before a node that follows these.
    pub fn after(&self, earlier: impl IntoIterator<Item = usize>) -> Clock {
        let mut clock: Clock = earlier.into_iter().flat_map(|node| self.clocks[node].iter().copied()).collect();
        clock.sort_by_key(|&(chain, count)| (chain, std::cmp::Reverse(count)));
        clock.dedup_by_key(|entry| entry.0);
        clock
    }

    /// Adds the next node. The spine is for nodes that each follow the last of them, and no other node takes its end.
    pub fn push(&mut self, earlier: &[usize], is_on_spine: bool) {
        if self.lengths.is_empty() {
            self.lengths.push(0);
        }
        let mut clock = self.after(earlier.iter().copied());
        let ends_before = |&(chain, count): &(u32, u32)| chain > 0 && self.lengths[chain as usize] == count;
        let open = || earlier.iter().map(|&node| self.places[node]).chain(clock.iter().copied()).find(ends_before);
        let chain = if is_on_spine { 0 } else { open().map_or(self.lengths.len() as u32, |place| place.0) };
        if chain as usize == self.lengths.len() {
            self.lengths.push(0);
        }
        self.lengths[chain as usize] += 1;
        let place = (chain, self.lengths[chain as usize]);
        match clock.binary_search_by_key(&chain, |entry| entry.0) {
            Ok(index) => clock[index] = place,
            Err(index) => clock.insert(index, place),
        }
        clock.shrink_to_fit();
        self.entries += clock.len();
        self.places.push(place);
        self.clocks.push(clock);
    }

    /// A node reaches itself.
    pub fn reaches(&self, from: usize, to: usize) -> bool {
        self.is_in(from, &self.clocks[to])
    }

    pub fn is_in(&self, node: usize, clock: &Clock) -> bool {
        let (chain, place) = self.places[node];
        clock.binary_search_by_key(&chain, |entry| entry.0).is_ok_and(|index| clock[index].1 >= place)
    }

    pub fn of(&self, node: usize) -> &Clock {
        &self.clocks[node]
    }

    pub fn place(&self, node: usize) -> (u32, u32) {
        self.places[node]
    }

    /// Whether they have outgrown what one analysis may hold. A hostile app can make them quadratic.
    pub fn are_too_large(&self) -> bool {
        self.entries > 100_000_000
    }
}
