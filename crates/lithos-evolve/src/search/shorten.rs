//! Looks for a shorter genome that still passes every case.
//!
//! Evolved solutions carry code that does nothing, or that happens to do no harm on the cases at hand.
//! The shorter one is easier to read, and far likelier to be right on unseen cases.

use lithos_machine::flow::{Flow, Place};
use lithos_machine::{Gene, Genome, Opcode};
use rand::{RngExt, SeedableRng};

use super::Sample;
use super::judge::{Judge, play_case, play_every_case};
use crate::breed::{Random, Structured};
use crate::evaluate::Standing;
use crate::{Stream, Trial};

/// The walk ends after this many tries with no gain.
const TRIES: u32 = 15_000;
/// Bounds the time on a large table: how many cases may be played in all.
const MOST_CASES: usize = 20_000_000;

/// How many times the turns that it needs a loop with a fixed count gets.
const MARGIN: i32 = 20;

/// A random walk among solutions that never takes a longer one. `sample` rejects most tries quickly.
pub(crate) fn shorten(
    solution: &Genome,
    judge: &mut Judge,
    variation: &Structured,
    sample: &Sample,
    key: u64,
) -> Genome {
    let (task, cases, own_limits) = (judge.task, judge.cases(), judge.engine.limits());
    let (scorer, engine) = (task.scorer(sample), &mut judge.engine);
    let passes =
        |results: &[i64]| Standing::of(results, task.pass_mark()).wins == results.len() as u64;
    let mut played = 0;
    let mut solves = |engine: &mut lithos_machine::engine::Engine, genome: &Genome| {
        if played > MOST_CASES {
            return false;
        }
        engine.load(std::slice::from_ref(genome));
        let mut runner = engine.runner();
        let trial = &mut Trial::new(&mut runner, [0; 2], 0);
        played += sample.cases.len();
        let passes_sample = match &scorer {
            Some(scorer) => passes(&scorer(trial)),
            None => sample.cases.iter().all(|&case| passes(&[play_case(task, case, trial)])),
        };
        played += if passes_sample { cases } else { 0 };
        passes_sample
            && passes(&play_every_case(task, cases, trial))
            && trial.take_failure().is_none()
    };
    // Many tries loop for ever, and a small budget ends them sooner.
    engine.set_limits(sample.limits);
    if !solves(engine, solution) {
        engine.set_limits(own_limits);
    }

    let random = &mut Random::seed_from_u64(Stream::Shortening.under(key));
    let places = &Place::ANSWERS[..=task.vocabulary().more_answers];
    let cost =
        |genome: &Genome| cost(genome, Flow::of(genome, own_limits, task.input_words(), places));
    let (mut best, mut least, mut idle) = (solution.clone(), cost(solution), 0);
    while idle < TRIES && !best.is_empty() {
        let neighbour = neighbour(&best, variation, random);
        idle += 1;
        if let Some(cost) = Some(cost(&neighbour)).filter(|&cost| cost <= least)
            && neighbour != best
            && solves(engine, &neighbour)
        {
            idle = if cost < least { 0 } else { idle };
            (best, least) = (neighbour, cost);
        }
    }
    engine.set_limits(own_limits);

    // A loop that can turn many more times with no harm is waiting for something to settle. It was
    // just given the fewest turns that these cases need, and other cases may need more.
    for place in 1..best.len() {
        if best[place].opcode() == Opcode::Times && best[place - 1].opcode() == Opcode::Integer {
            let mut code = best.to_vec();
            code[place - 1] = Gene::integer(best[place - 1].operand().saturating_mul(MARGIN));
            best = Some(code.into()).filter(|code| solves(engine, code)).unwrap_or(best);
        }
    }
    best
}

/// What a reader of its source code sees comes first, and then its length. Last, literals count against
/// a genome, large ones most, as they tend to stand for an accident of the cases.
fn cost(genome: &[Gene], flow: Option<Flow>) -> (usize, usize, u32) {
    let nodes = flow.map_or(usize::MAX, |flow| flow.nodes().len());
    let literals = genome.iter().filter(|gene| gene.opcode() == Opcode::Integer);
    (
        nodes,
        genome.len(),
        literals.map(|gene| 33 - gene.operand().unsigned_abs().leading_zeros()).sum(),
    )
}

/// One to three edits, each of which deletes, replaces or moves something.
fn neighbour(genome: &[Gene], variation: &Structured, random: &mut Random) -> Genome {
    let mut code = genome.to_vec();
    for _ in 0..random.random_range(1..=3) {
        if code.is_empty() {
            break;
        }
        let place = random.random_range(0..code.len());
        let stretch = place..code.len().min(place + random.random_range(2..=8));
        match random.random_range(0..8) {
            0..3 => _ = code.remove(place),
            3 => _ = code.drain(stretch),
            4 => _ = code.splice(stretch, [variation.gene(random)]),
            5 => code[place] = variation.gene(random),
            6 => code[place] = variation.variant(code[place], random),
            _ => {
                let gene = code.remove(place);
                code.insert(random.random_range(0..=code.len()), gene);
            }
        }
    }
    code.into()
}
