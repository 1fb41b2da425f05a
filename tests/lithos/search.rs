//! The search for structured programs.

use argus_lithos::lithos::breed::{Parents, Random, Variation};
use argus_lithos::lithos::evaluate::Threads;
use argus_lithos::lithos::params::Params;
use argus_lithos::lithos::select::{Results, Selector};
use argus_lithos::lithos::{Evolution, Format, Genome, Opcode, Task, Trial};

use crate::sandbox::Sandbox;

/// Lists of up to twelve numbers, each with what `answer` makes of it.
fn list_table(rows: std::ops::Range<i32>, answer: fn(&[i32]) -> i32) -> String {
    let row = |n: i32| {
        let list: Vec<i32> =
            (0..n % 13).map(|k| (n * 7919 + k * k * 104_729) / 7 % 199 - 99).collect();
        format!("\"{list:?}\",{}\n", answer(&list))
    };
    "items,answer\n".to_string() + &rows.map(row).collect::<String>()
}

fn count_odds(list: &[i32]) -> i32 {
    list.iter().filter(|&item| item % 2 != 0).count() as i32
}

/// No short program gives this.
fn scramble(list: &[i32]) -> i32 {
    list.iter().fold(7, |hash, item| (hash * 31 + (item ^ 45)) % 101)
}

#[test]
fn a_loop_is_found_shortened_and_right_on_unseen_cases_whatever_the_limits() {
    let sandbox = Sandbox::new();
    sandbox.write("cases.csv", list_table(0..150, count_odds));
    sandbox.write("unseen.csv", list_table(1000..1300, count_odds));
    for (dir, limits) in
        [("usual", ""), ("raised", "--max-size 20000 --max-memory 10000000 --max-time 1000000000")]
    {
        let flags = format!(
            "--dir {dir} --task table --cases cases.csv --seed 1 --generations 600 {limits}"
        );
        assert!(sandbox.ok(&format!("evolve --quiet {flags}")).contains("solved after"), "{dir}");
        let champion: Genome = sandbox.ok(&format!("export --dir {dir} --best")).parse().unwrap();
        assert!(champion.len() <= 8, "{champion}");
        for row in sandbox.ok(&format!("predict --dir {dir} unseen.csv")).lines().skip(1) {
            let cells: Vec<_> = row.rsplit(',').collect();
            assert_eq!(cells[0], cells[1], "{champion} on {row}");
        }
    }
}

#[test]
fn a_seed_fixes_a_search_on_any_engine_thread_count_and_interruption() {
    let sandbox = Sandbox::new();
    sandbox.write("cases.csv", list_table(0..80, scramble));
    let evolve = |dir: &str, flags: &str| {
        sandbox.ok(&format!("evolve --quiet --dir {dir} --task table --cases cases.csv --seed 3 --population 16 {flags}"));
        sandbox.files(dir)
    };
    let expected = evolve("auto", "--generations 150 --threads 1 --check-engine 0.2");
    assert!(!expected[0].contains(r#""attempt":{"number":0"#), "it starts afresh at least once");
    assert!(expected == evolve("interp", "--generations 150 --engine interp --threads 3"));
    evolve("parts", "--generations 5 --engine jit");
    evolve("parts", "--generations 77 --threads 2");
    assert!(expected == evolve("parts", "--generations 150"));

    let scores = expected[1]
        .lines()
        .skip(1)
        .map(|row| row.split('\t').nth(3).unwrap().parse::<i64>().unwrap());
    assert!(scores.is_sorted(), "a restart never loses the champion");
}

#[test]
fn the_instructions_decide_what_is_bred() {
    let sandbox = Sandbox::new();
    let go = "--task go --board 5 --max-time 100";
    let dog = "--task argus --exercise tidy";
    for (number, (task, choice, is_classic)) in [
        (go, "", true),
        (go, "--instructions structured", false),
        (dog, "", false),
        (dog, "--instructions classic", true),
    ]
    .into_iter()
    .enumerate()
    {
        sandbox.ok(&format!(
            "evolve --quiet --dir {number} {task} {choice} --seed 1 --population 20 --generations 3"
        ));
        let bred = sandbox.ok(&format!("export --dir {number}"));
        let genomes: Vec<Genome> = bred.lines().map(|line| line.parse().unwrap()).collect();
        assert_eq!(genomes.iter().all(Genome::is_classic), is_classic, "{task} {choice}");
    }
}

/// Always breeds from the longest genome, and always adds an `INC`.
struct Counting;

struct Longest(usize);

impl Selector for Longest {
    fn choose(&self, _: &mut Random) -> usize {
        self.0
    }
}

impl Variation for Counting {
    fn random(&self, _: &mut Random) -> Genome {
        Genome::default()
    }

    fn child(&self, parents: &Parents, random: &mut Random) -> Genome {
        parents.choose(random).iter().copied().chain([Opcode::Inc.into()]).collect()
    }
}

impl Task for Counting {
    fn format(&self) -> Format {
        Format::Cases(1)
    }

    fn input_words(&self) -> usize {
        0
    }

    /// Left to itself, selection would favour the shortest.
    fn play(&self, trial: &mut Trial) -> [i64; 2] {
        [-i64::from(trial.run(0, &[], 0).top), 0]
    }

    fn variation(&self, _: &Params, _: u32) -> Option<Box<dyn Variation + '_>> {
        Some(Box::new(Self))
    }

    fn selector<'a>(&'a self, results: &Results<'a>) -> Option<Box<dyn Selector + 'a>> {
        Some(Box::new(Longest(*results.ranking.last()?)))
    }
}

#[test]
fn a_task_can_replace_selection_and_variation() {
    let mut evolution =
        Evolution::new(&Counting, Params { population: 4, ..Params::default() }, 1).unwrap();
    (0..3).for_each(|_| _ = evolution.step(&mut Threads::default()).unwrap());
    let bred: Vec<_> = evolution.state().population.iter().map(Genome::to_string).collect();
    assert_eq!(bred, ["-", "-", "INC INC INC", "INC INC INC"]);
}
