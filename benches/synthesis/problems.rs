//! Program synthesis problems, with cases made from their definitions.
//!
//! The first are from PSB1 (Helmuth and Spector, 2015) and PSB2 (Helmuth and Kelly, 2021), with their
//! ranges. Those suites add edge cases by hand; here a share of the cases is simply drawn small.

use std::fmt::Display;

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg as Random;

pub struct Problem {
    pub name: &'static str,
    pub suite: &'static str,
    /// The inputs and outputs of one case. If `small`, its numbers and lists are.
    case: fn(random: &mut Random, small: bool) -> [Vec<String>; 2],
}

impl Problem {
    /// A table of `count` cases, a fifth of them small.
    pub fn csv(&self, count: usize, seed: u64) -> String {
        let random = &mut Random::seed_from_u64(seed);
        let cases: Vec<_> = (0..count).map(|number| (self.case)(random, number % 5 == 0)).collect();
        let names =
            |side: usize, name| (1..=cases[0][side].len()).map(move |nth| format!("{name}{nth}"));
        let header = names(0, "input").chain(names(1, "output")).collect::<Vec<_>>();
        let rows = [header].into_iter().chain(cases.iter().map(|case| case.concat()));
        rows.map(|cells| cells.join(",") + "\n").collect()
    }
}

fn case(inputs: &[&dyn Display], outputs: &[&dyn Display]) -> [Vec<String>; 2] {
    [inputs, outputs].map(|cells| cells.iter().map(ToString::to_string).collect())
}

fn cell(list: &[i32]) -> String {
    format!("{list:?}").replace(',', "")
}

/// A number from `low` to `high`, and if `small` no more than 12 from zero.
fn number(random: &mut Random, small: bool, low: i32, high: i32) -> i32 {
    if small {
        random.random_range(low.max(-12)..=high.min(low.max(0) + 12))
    } else {
        random.random_range(low..=high)
    }
}

fn list(
    random: &mut Random,
    small: bool,
    [shortest, longest]: [usize; 2],
    low: i32,
    high: i32,
) -> Vec<i32> {
    let length =
        random.random_range(shortest..=if small { shortest + 3 } else { longest }.min(longest));
    (0..length).map(|_| number(random, small, low, high)).collect()
}

fn gcd(a: i32, b: i32) -> i32 {
    if b == 0 { a } else { gcd(b, a % b) }
}

pub const PROBLEMS: &[Problem] = &[
    Problem {
        name: "collatz-numbers",
        suite: "PSB1",
        case: |random, small| {
            let start = number(random, small, 1, 10_000);
            let next = |&n: &i32| (n > 1).then(|| if n % 2 == 0 { n / 2 } else { 3 * n + 1 });
            case(&[&start], &[&std::iter::successors(Some(start), next).count()])
        },
    },
    Problem {
        name: "count-odds",
        suite: "PSB1",
        case: |random, small| {
            let items = list(random, small, [0, 50], -1000, 1000);
            case(&[&cell(&items)], &[&items.iter().filter(|&item| item % 2 != 0).count()])
        },
    },
    Problem {
        name: "grade",
        suite: "PSB1",
        case: |random, small| {
            let mut marks = rand::seq::index::sample(random, 101, 4).into_vec();
            marks.sort_unstable();
            let near = marks[random.random_range(0..4)].saturating_sub(random.random_range(0..2));
            let score = if small { near } else { random.random_range(0..=100) };
            let grade =
                ["F", "D", "C", "B", "A"][marks.iter().filter(|&&mark| score >= mark).count()];
            case(&[&marks[3], &marks[2], &marks[1], &marks[0], &score], &[&grade])
        },
    },
    Problem {
        name: "last-index-of-zero",
        suite: "PSB1",
        case: |random, small| {
            let mut items = list(random, small, [0, 44], -50, 50);
            items.extend(vec![0; random.random_range(1..=if small { 2 } else { 6 })]);
            items.shuffle(random);
            case(&[&cell(&items)], &[&items.iter().rposition(|&item| item == 0).unwrap()])
        },
    },
    Problem {
        name: "median",
        suite: "PSB1",
        case: |random, small| {
            let given = list(random, small, [3, 3], -100, 100);
            let mut sorted = given.clone();
            sorted.sort_unstable();
            case(&[&given[0], &given[1], &given[2]], &[&sorted[1]])
        },
    },
    Problem {
        name: "mirror-image",
        suite: "PSB1",
        case: |random, small| {
            let first = list(random, small, [0, 50], -1000, 1000);
            let mut second: Vec<i32> = first.iter().rev().copied().collect();
            match random.random_range(0..6) {
                0 => second.reverse(),
                1 => second = list(random, small, [first.len(); 2], -1000, 1000),
                2 if !first.is_empty() => {
                    second[random.random_range(0..first.len())] = number(random, small, -1000, 1000)
                }
                _ => {}
            }
            case(&[&cell(&first), &cell(&second)], &[&first.iter().rev().eq(&second)])
        },
    },
    Problem {
        name: "small-or-large",
        suite: "PSB1",
        case: |random, small| {
            let edge = [1000, 2000].choose(random).unwrap() + random.random_range(-2..=1);
            let n = if small { edge } else { random.random_range(-10_000..=10_000) };
            case(&[&n], &[&["small", "", "large"][usize::from(n >= 1000) + usize::from(n >= 2000)]])
        },
    },
    Problem {
        name: "smallest",
        suite: "PSB1",
        case: |random, small| {
            let given = list(random, small, [4, 4], -100, 100);
            case(&[&given[0], &given[1], &given[2], &given[3]], &[given.iter().min().unwrap()])
        },
    },
    Problem {
        name: "sum-of-squares",
        suite: "PSB1",
        case: |random, small| {
            let n = number(random, small, 1, 100);
            case(&[&n], &[&(1..=n).map(|term| term * term).sum::<i32>()])
        },
    },
    Problem {
        name: "basement",
        suite: "PSB2",
        case: |random, small| loop {
            let items = list(random, small, [1, 20], -100, 100);
            let is_below = |&end: &usize| items[..=end].iter().sum::<i32>() < 0;
            if let Some(index) = (0..items.len()).find(is_below) {
                break case(&[&cell(&items)], &[&index]);
            }
        },
    },
    Problem {
        name: "coin-sums",
        suite: "PSB2",
        case: |random, small| {
            let cents = random.random_range(1..=if small { 60 } else { 10_000 });
            case(
                &[&cents],
                &[&(cents % 5), &(cents % 25 % 10 / 5), &(cents % 25 / 10), &(cents / 25)],
            )
        },
    },
    Problem {
        name: "find-pair",
        suite: "PSB2",
        case: |random, small| loop {
            let items = list(random, small, [2, 20], -10_000, 10_000);
            let pairs = || {
                (0..items.len()).flat_map(|second| (0..second).map(move |first| (first, second)))
            };
            let (first, second) = *pairs().collect::<Vec<_>>().choose(random).unwrap();
            let target = items[first] + items[second];
            if pairs().filter(|&(one, other)| items[one] + items[other] == target).count() == 1 {
                break case(&[&cell(&items), &target], &[&items[first], &items[second]]);
            }
        },
    },
    Problem {
        name: "fizz-buzz",
        suite: "PSB2",
        case: |random, small| {
            let n = random.random_range(1..=if small { 30 } else { 1_000_000 });
            let word = [["FizzBuzz", "Fizz"], ["Buzz", &n.to_string()]][(n % 3).min(1)]
                [(n % 5).min(1)]
            .to_string();
            case(&[&n], &[&word])
        },
    },
    Problem {
        name: "fuel-cost",
        suite: "PSB2",
        case: |random, small| {
            let masses = list(random, small, [1, 20], 6, 100_000);
            case(&[&cell(&masses)], &[&masses.iter().map(|mass| mass / 3 - 2).sum::<i32>()])
        },
    },
    Problem {
        name: "gcd",
        suite: "PSB2",
        case: |random, small| {
            let factor = if random.random() { 1 } else { number(random, small, 1, 1000) };
            let [a, b] = [(); 2].map(|()| factor * number(random, small, 1, 1_000_000 / factor));
            case(&[&a, &b], &[&gcd(a, b)])
        },
    },
    Problem {
        name: "luhn",
        suite: "PSB2",
        case: |random, small| {
            let mut digits = list(random, false, [16, 16], 0, 9);
            digits
                .iter_mut()
                .filter(|_| small && random.random_ratio(7, 8))
                .for_each(|digit| *digit = 0);
            let worth = |(index, digit): (usize, &i32)| {
                if index % 2 == 0 { 2 * digit - 9 * (digit / 5) } else { *digit }
            };
            case(&[&cell(&digits)], &[&digits.iter().enumerate().map(worth).sum::<i32>()])
        },
    },
    // These four were written after the search was tuned.
    Problem {
        name: "digit-sum",
        suite: "ours",
        case: |random, small| {
            let n = number(random, small, 0, 1_000_000);
            case(&[&n], &[&n.to_string().bytes().map(|digit| i32::from(digit - b'0')).sum::<i32>()])
        },
    },
    Problem {
        name: "leap-year",
        suite: "ours",
        case: |random, small| {
            let year = if small {
                100 * random.random_range(1..=40)
            } else {
                random.random_range(1..=4000)
            };
            case(
                &[&year],
                &[&if year % 4 == 0 && year % 100 != 0 || year % 400 == 0 {
                    "leap"
                } else {
                    "common"
                }],
            )
        },
    },
    Problem {
        name: "count-above",
        suite: "ours",
        case: |random, small| {
            let (items, limit) =
                (list(random, small, [0, 30], -100, 100), number(random, small, -100, 100));
            case(&[&cell(&items), &limit], &[&items.iter().filter(|&&item| item > limit).count()])
        },
    },
    Problem {
        name: "best-stretch",
        suite: "ours",
        case: |random, small| {
            let items = list(random, small, [1, 20], -100, 100);
            let stretches = (1..=items.len()).flat_map(|length| items.windows(length));
            case(
                &[&cell(&items)],
                &[&stretches.map(|stretch| stretch.iter().sum()).fold(0, i32::max)],
            )
        },
    },
];
