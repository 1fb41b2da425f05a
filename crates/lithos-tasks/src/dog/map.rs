//! Every state that a dog can reach in an exercise, with how far each is from the goal.

use std::collections::VecDeque;

use argus_core::Exercise;
use argus_runtime::{Command, Senses, State, World};
use rustc_hash::FxHashMap;

/// The most states that an exercise for evolution may have.
pub const MAX_STATES: usize = 2_000_000;

pub struct Node {
    pub state: State,
    /// An index into [`Map::senses`].
    pub senses: usize,
    /// The node that each of [`Command::ALL`] leads to, unless it crashes.
    pub next: [Option<u32>; Command::ALL.len()],
    /// The fewest actions to a state that the goal allows a run to end in.
    pub distance: u32,
}

pub struct Map {
    pub nodes: Vec<Node>,
    /// Every set of test results that occurs.
    pub senses: Vec<Senses>,
    /// Each start's world, as an index among the exercise's, and its node.
    pub starts: Vec<(usize, u32)>,
}

impl Map {
    /// Gives nothing if there are more than [`MAX_STATES`].
    pub fn new(exercise: &Exercise) -> Option<Self> {
        let mut map = Self { nodes: Vec::new(), senses: Vec::new(), starts: Vec::new() };
        let mut senses = FxHashMap::default();
        for (index, world) in exercise.worlds().enumerate() {
            let starts = exercise.starts().filter(|&(own, _)| std::ptr::eq(own, world));
            let first = map.nodes.len();
            map.explore(exercise, index, world, starts.map(|(_, start)| start))?;
            for node in &mut map.nodes[first..] {
                node.senses = *senses.entry(world.senses(&node.state)).or_insert_with_key(|&new| {
                    map.senses.push(new);
                    map.senses.len() - 1
                });
            }
        }
        map.measure_distances();
        Some(map)
    }

    fn explore(
        &mut self,
        exercise: &Exercise,
        index: usize,
        world: &World,
        starts: impl Iterator<Item = State>,
    ) -> Option<()> {
        let mut numbers = FxHashMap::default();
        let mut number = |nodes: &mut Vec<Node>, state| {
            let number = *numbers.entry(state).or_insert_with(|| {
                let distance = if exercise.may_end(world, state) { 0 } else { u32::MAX };
                nodes.push(Node { state, senses: 0, next: Default::default(), distance });
                nodes.len() as u32 - 1
            });
            (nodes.len() <= MAX_STATES).then_some(number)
        };
        let mut done = self.nodes.len();
        for start in starts {
            self.starts.push((index, number(&mut self.nodes, start)?));
        }
        while done < self.nodes.len() {
            for command in Command::ALL {
                let mut state = self.nodes[done].state;
                if world.apply(command, &mut state).is_ok() {
                    self.nodes[done].next[command as usize] = Some(number(&mut self.nodes, state)?);
                }
            }
            done += 1;
        }
        Some(())
    }

    /// Searches breadth first, backward from the goal. Where no way leads there, the distance is 0.
    fn measure_distances(&mut self) {
        let ways = self
            .nodes
            .iter()
            .zip(0..)
            .flat_map(|(node, from)| node.next.iter().flatten().map(move |&to| (to, from)));
        let mut ways: Vec<(u32, u32)> = ways.collect();
        ways.sort_unstable();
        let at_goal = (0..).zip(&self.nodes).filter(|(_, node)| node.distance == 0);
        let mut queue: VecDeque<u32> = at_goal.map(|(number, _)| number).collect();
        while let Some(to) = queue.pop_front() {
            let distance = self.nodes[to as usize].distance + 1;
            let first = ways.partition_point(|way| way.0 < to);
            for &(_, from) in ways[first..].iter().take_while(|way| way.0 == to) {
                if self.nodes[from as usize].distance > distance {
                    self.nodes[from as usize].distance = distance;
                    queue.push_back(from);
                }
            }
        }
        self.nodes
            .iter_mut()
            .filter(|node| node.distance == u32::MAX)
            .for_each(|node| node.distance = 0);
    }
}
