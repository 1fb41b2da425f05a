//! Shows that compiled code is freed: memory and mappings stay level as genomes come and go.

use std::fs;

use argus_lithos::lithos::engine::{Engine, EngineKind};
use argus_lithos::lithos::{Genome, Limits, Opcode};

const POPULATION: u64 = 100;
const GENERATIONS: u64 = 1200;

/// A loop whose body spells `number`, so that no two genomes can share code.
fn genome(number: u64) -> Genome {
    let digits = (0..17).map(|bit| [Opcode::Add, Opcode::Sub][(number >> bit) as usize & 1]);
    digits.chain([Opcode::Random, Opcode::Ret]).collect()
}

pub fn soak() {
    println!("\n| Compilations | Resident | Mappings |\n|---|---|---|");
    let mut engine = Engine::new(EngineKind::Auto, Limits::default());
    let mut compilations = 0;
    for generation in 1..=GENERATIONS {
        let numbers = (generation - 1) * POPULATION..generation * POPULATION;
        engine.load(&numbers.map(genome).collect::<Vec<_>>());
        let mut runner = engine.runner();
        for index in 0..POPULATION as usize {
            (0..60).for_each(|key| _ = runner.run(index, (&[]).into(), key));
        }
        compilations += runner.work().compilations;
        if generation % (GENERATIONS / 6) == 0 {
            let status = fs::read_to_string("/proc/self/status").expect("this part needs Linux");
            let resident = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap();
            let mappings = fs::read_to_string("/proc/self/maps").unwrap().lines().count();
            println!("| {compilations} | {} | {mappings} |", resident.trim());
        }
    }
}
