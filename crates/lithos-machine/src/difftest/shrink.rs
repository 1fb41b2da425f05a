//! Makes a failing batch as small as it can be while it still fails.

use super::{Batch, Difference, Start, Subject, check};
use crate::Limits;

pub fn shrink(mut smallest: Difference, subjects: &[Box<dyn Subject>]) -> Difference {
    let culprit = subjects.iter().position(|subject| subject.name() == smallest.subject);
    let subject = culprit.map_or(subjects, |index| &subjects[index..=index]);
    loop {
        let smaller =
            simplifications(&smallest.batch).find_map(|batch| check(subject, &batch).err());
        match smaller {
            Some(smaller) => smallest = smaller,
            None => return smallest,
        }
    }
}

/// Batches that are simpler in one respect, the boldest changes first.
fn simplifications(batch: &Batch) -> impl Iterator<Item = Batch> {
    let Batch { limits, genomes, starts } = batch;
    let with_genomes = |genomes| Batch { genomes, ..batch.clone() };
    let with_starts = |starts| Batch { starts, ..batch.clone() };

    let (memory, time) = (limits.memory() as u64, u64::from(limits.time()));
    let longest_input = starts.iter().map(|start| start.input.len()).max().unwrap_or(0);
    let tighter = (lesser(time).map(move |time| (memory, time)))
        .chain(lesser(memory).map(move |memory| (memory, time)))
        .filter_map(|(memory, time)| Limits::new(memory, time).ok())
        .filter(move |limits| limits.memory() >= longest_input);
    let shorter = genomes.iter().enumerate().flat_map(move |(index, genome)| {
        without_a_stretch(genome).map(move |opcodes| replaced(genomes, index, opcodes.into()))
    });
    let plainer = starts.iter().enumerate().flat_map(move |(index, start)| {
        plainer_starts(start).map(move |start| replaced(starts, index, start))
    });

    (without_a_stretch(genomes).map(with_genomes))
        .chain(without_a_stretch(starts).map(with_starts))
        .chain(shorter.map(with_genomes))
        .chain(plainer.map(with_starts))
        .chain(tighter.map(|limits| Batch { limits, ..batch.clone() }))
}

fn plainer_starts(start @ Start { input, lists, key }: &Start) -> impl Iterator<Item = Start> {
    let nonzero = (0..input.len()).filter(|&address| input[address] != 0);
    let inputs = without_a_stretch(input).chain(nonzero.map(|address| replaced(input, address, 0)));
    let keyless = (*key != 0).then(|| Start { key: 0, ..start.clone() });
    let shorter_lists = lists.iter().enumerate().flat_map(move |(number, list)| {
        without_a_stretch(list)
            .map(move |list| Start { lists: replaced(lists, number, list), ..start.clone() })
    });
    keyless
        .into_iter()
        .chain(inputs.map(|input| Start { input, ..start.clone() }))
        .chain(shorter_lists)
}

/// `length`, its half, its quarter and so on down to 1.
fn halvings(length: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(length), |size| Some(size / 2)).take_while(|&size| size > 0)
}

fn lesser(number: u64) -> impl Iterator<Item = u64> {
    halvings(number as usize).map(move |cut| number - cut as u64)
}

fn without_a_stretch<T: Clone>(items: &[T]) -> impl Iterator<Item = Vec<T>> {
    halvings(items.len()).flat_map(move |size| {
        let starts = (0..=items.len() - size).step_by(size);
        starts.map(move |start| [&items[..start], &items[start + size..]].concat())
    })
}

fn replaced<T: Clone>(items: &[T], index: usize, item: T) -> Vec<T> {
    [&items[..index], &[item], &items[index + 1..]].concat()
}
