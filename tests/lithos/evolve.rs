//! `lithos evolve`, `export` and `tournament`: what a run computes.

use argus_lithos::lithos::evaluate::Threads;
use argus_lithos::lithos::folder::RunFolder;
use argus_lithos::lithos::notation::parse_population;
use argus_lithos::lithos::params::Params;
use argus_lithos::lithos::{Evolution, Format, State, Task, Trial, breed, engine::EngineKind};

use crate::sandbox::{SMALL, Sandbox};

/// What `lithos export` prints, but for the header.
pub fn genomes(sandbox: &Sandbox, flags: &str) -> String {
    let text = sandbox.ok(&format!("export {flags}"));
    let Some((before, header)) = text.split_once("[lithos:") else { return text };
    let after = header.split_once("]\n").unwrap().1;
    before.strip_suffix(' ').map_or(after.into(), |first| format!("{first}\n{after}"))
}

/// Any change here changes what users' seeds give.
#[test]
fn one_seed_gives_one_whole_run() {
    let sandbox = Sandbox::new();
    let variants = [
        ("classic", "--generations 40"),
        (
            "sampled",
            "--generations 15 --init random --selection lexicase --opponents 3 --past-champions 2",
        ),
    ];
    for (name, flags) in variants {
        let ending = sandbox.ok(&format!("evolve --dir {name} --seed 1 --quiet {SMALL} {flags}"));
        let log = sandbox.read(&format!("{name}/log.tsv"));
        let population = genomes(&sandbox, &format!("--dir {name}"));
        insta::assert_snapshot!(name, [ending, log, population].join("\n"));
    }
}

#[test]
fn engines_threads_checks_and_stops_change_nothing() {
    for scheme in
        ["", "--selection lexicase --past-champions 3", "--opponents 4 --past-champions 2"]
    {
        let sandbox = Sandbox::new();
        let run = format!("evolve --seed 5 --init random {SMALL} {scheme}");
        sandbox.ok(&format!("{run} --dir whole --generations 12 --engine interp --threads 1"));
        sandbox.ok(&format!("{run} --dir parts --generations 3 --engine jit --threads 3"));
        sandbox.ok("evolve --dir parts --generations 8 --check-engine 0.5");
        sandbox.ok("--dir parts --generations 12 --threads 2");
        sandbox.ok("--dir parts --generations 12");
        assert_eq!(sandbox.files("whole"), sandbox.files("parts"));
    }
}

#[test]
fn the_first_generation_is_empty_and_black_takes_the_board() {
    let sandbox = Sandbox::new();
    let shown = sandbox.ok("evolve --generations 1");
    assert!(sandbox.read("log.tsv").starts_with("Generation\tComplexity\tDiversity\tScore\t"));
    assert!(sandbox.read("log.tsv").ends_with("\n0\t0\t0\t361\t99\t0\n"));
    assert_eq!(shown.lines().filter(|line| line.ends_with(&" *".repeat(19))).count(), 19);
    let seed = RunFolder::new(sandbox.path("")).data().unwrap().settings.seed;
    assert!(shown.contains(&format!("seed {seed},")), "a drawn seed is shown and stored");
    assert_eq!(sandbox.ok("export --best"), "-\n");
}

#[test]
fn a_tournament_replays_a_generation_of_a_run() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("evolve --seed 3 --init random --generations 6 {SMALL}"));
    let exported = sandbox.ok("export");
    sandbox.write("six.pop", &exported);
    let table = sandbox.ok("tournament six.pop --seed 3 --generation 6");
    let wins =
        table.lines().skip(1).map(|row| row.split('\t').nth(1).unwrap().parse::<u64>().unwrap());
    let population = parse_population(&exported).unwrap();
    let mut ranked: Vec<_> = wins.zip(&population).collect();
    ranked.sort_by_key(|(wins, genome)| (std::cmp::Reverse(*wins), genome.len()));

    sandbox.ok("evolve --generations 7");
    let folder = RunFolder::new(sandbox.path(""));
    let row = folder.log().unwrap()[6];
    assert_eq!((row.wins, row.complexity), (ranked[0].0, ranked[0].1.len()));
    let ends: std::collections::HashSet<_> =
        population.iter().filter_map(|g| g.first().zip(g.last())).collect();
    assert_eq!(row.diversity, ends.len());
    assert!(genomes(&sandbox, "").starts_with(&format!("{}\n{}\n", ranked[0].1, ranked[1].1)));

    sandbox.ok("evolve --generations 20");
    assert_eq!(genomes(&sandbox, "--generation 6"), format!("{}\n", ranked[0].1));
    let counts = folder.champions().unwrap().nth(6).unwrap().unwrap().opcode_counts;
    assert_eq!(
        counts.iter().sum::<u32>() as usize,
        population.iter().map(|g| g.len()).sum::<usize>()
    );
}

#[test]
fn each_genome_meets_its_opponents_from_both_sides() {
    let sandbox = Sandbox::new();
    sandbox.write("empty.pop", "-\n".repeat(9));
    // Between empty genomes Black always takes the whole board.
    for (opponents, games) in [(0, 8), (1, 1), (7, 7), (8, 8), (50, 8)] {
        let table = sandbox
            .ok(&format!("tournament empty.pop --seed 1 --generation 0 --opponents {opponents}"));
        let expected = (0..9).map(|index| format!("{index}\t{games}\t{}", games * 361));
        assert!(table.lines().skip(1).eq(expected), "{table}");
    }
    sandbox.ok("evolve --generations 1 --from empty.pop --past-champions 2 --overselection-rate 9");
    sandbox.ok("evolve --generations 4");
    let log = RunFolder::new(sandbox.path("")).log().unwrap();
    assert!(log.iter().map(|row| row.wins).eq([8, 9, 10, 10]));
}

#[test]
fn only_multiples_of_log_frequency_are_logged() {
    for (frequency, expected) in [(3, &[0, 3, 6][..]), (0, &[])] {
        let sandbox = Sandbox::new();
        sandbox.ok(&format!("evolve --generations 8 --log-frequency {frequency} {SMALL}"));
        let folder = RunFolder::new(sandbox.path(""));
        assert!(folder.log().unwrap().iter().map(|row| &row.generation).eq(expected));
        assert_eq!(folder.champions().unwrap().count(), expected.len());
    }
}

#[test]
fn a_run_starts_from_a_genome_or_a_population() {
    let sandbox = Sandbox::new();
    sandbox.write("one.lithos", "dup\nadd [twice]");
    sandbox.write("three.pop", "INC\n-\nDEC DEC\n");
    let first = |dir: &str, flags: &str| {
        sandbox.ok(&format!("evolve --dir {dir} --generations 0 {flags}"));
        sandbox.ok(&format!("export --dir {dir}"))
    };
    assert_eq!(first("a", "--from one.lithos"), "DUP ADD\n".repeat(100));
    assert_eq!(first("b", "--from three.pop"), "INC\n-\nDEC DEC\n");
    assert_eq!(first("c", "--from three.pop --population 4"), "INC\n-\nDEC DEC\nINC\n");
    let random = parse_population(&first("d", "--init random --max-size 7")).unwrap();
    assert!(random.iter().all(|genome| (1..=7).contains(&genome.len())));
    sandbox.refuses("evolve --from three.pop --population 2", "given 3 genomes");
    sandbox.refuses("evolve --from three.pop --max-size 1", "already has 2 instructions");
    sandbox.refuses("export --dir a --best", "not played a generation");
    sandbox.refuses("export", "holds no run");
}

#[test]
fn max_size_holds_over_ten_thousand_generations_of_crossover() {
    /// Each `INC` earns a point, so only Max Size holds the genomes back.
    struct Count;

    impl Task for Count {
        fn format(&self) -> Format {
            Format::Cases(1)
        }

        fn input_words(&self) -> usize {
            0
        }

        fn play(&self, trial: &mut Trial) -> [i64; 2] {
            [trial.run(0, &[0], 0).top.into(), 0]
        }
    }

    let params = Params {
        population: 16,
        max_size: 8,
        max_memory: 2,
        mutation_rate: 0,
        ..Params::default()
    };
    let mut population = breed::random_population(&params, 1);
    population.iter_mut().step_by(2).for_each(|genome| *genome = "INC INC".parse().unwrap());
    let state = State { population, ..State::default() };
    let mut evolution =
        Evolution::resume(&Count, params.check().unwrap(), 1, EngineKind::Interp, state).unwrap();
    let longest = |_| {
        let played = evolution.step(&mut Threads::default()).unwrap().population;
        played.iter().map(|genome| genome.len()).max().unwrap()
    };
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    assert_eq!(one_thread.install(|| (0..10_000).map(longest).max()), Some(8));
}
