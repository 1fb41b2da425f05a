//! The table task beside DEAP, on the shipped examples and a longer table: case evaluations a second, and time to a solution.
//!
//! Each side gets one thread, and is timed in CPU seconds. `PYTHON` names a Python that has DEAP.

use std::process::Command;
use std::{env, fs};

use argus_lithos::lithos::Format;
use argus_lithos::lithos::folder::RunFolder;
use argus_lithos::lithos::statistics::quartiles;

const SEEDS: std::ops::RangeInclusive<u64> = 101..=109;
/// When either side gives up.
const SECONDS: f64 = 10.0;

struct Search {
    solved: bool,
    evaluations: f64,
    /// The part of `seconds` that went on evaluating. For Lithos, all of it is counted.
    evaluating: f64,
    seconds: f64,
}

fn lithos(table: &str, seed: u64) -> Search {
    let dir = tempfile::tempdir().unwrap();
    let output = Command::new("bash")
        .args(["-c", "TIMEFORMAT='%U %S'; time \"$@\"", "bash", env!("CARGO_BIN_EXE_lithos")])
        .args(["evolve", "--task", "table", "--cases", table, "--threads", "1", "--quiet"])
        .args([format!("--seed={seed}"), format!("--time-limit={SECONDS}s")])
        .arg("--dir")
        .arg(dir.path())
        .env("LC_ALL", "C")
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    let seconds = numbers(&output.stderr).iter().sum();
    let data = RunFolder::new(dir.path()).data().unwrap();
    let params = data.settings.params;
    let Format::Cases(rows) = argus_lithos::lithos::tasks::registry()
        .load(&data.settings.task)
        .unwrap()
        .build(&params, seed)
        .unwrap()
        .format()
    else {
        unreachable!("a table has cases");
    };
    let evaluations = (data.state.generation * u64::from(params.population) * rows as u64) as f64;
    Search { solved: data.state.is_solved(), evaluations, evaluating: seconds, seconds }
}

fn deap(table: &str, seed: u64) -> Search {
    let output = Command::new(env::var_os("PYTHON").unwrap_or("python3".into()))
        .args(["benches/table/peer.py", table, &seed.to_string(), &SECONDS.to_string()])
        .output()
        .expect("the peer needs Python");
    let [solved, evaluations, evaluating, seconds] = numbers(&output.stdout)[..] else {
        panic!("the peer needs `pip install deap`:\n{}", String::from_utf8_lossy(&output.stderr));
    };
    Search { solved: solved == 1.0, evaluations, evaluating, seconds }
}

fn numbers(bytes: &[u8]) -> Vec<f64> {
    String::from_utf8_lossy(bytes).split_whitespace().map(|word| word.parse().unwrap()).collect()
}

/// Prints one side's row, and gives its rate over the whole search and over evaluation alone.
fn report(problem: &str, side: &str, searches: &[Search]) -> [f64; 2] {
    let total = |part: fn(&Search) -> f64| searches.iter().map(part).sum::<f64>();
    let rates = [total(|it| it.seconds), total(|it| it.evaluating)]
        .map(|time| total(|it| it.evaluations) / time);
    let solved = searches.iter().filter(|search| search.solved).count();
    let mut times: Vec<_> =
        searches.iter().map(|it| if it.solved { it.seconds } else { f64::MAX }).collect();
    let median = match solved * 2 > searches.len() {
        true => format!("{:.2} s", quartiles(&mut times)[1]),
        false => format!("over {SECONDS} s"),
    };
    let (count, millions) = (searches.len(), rates[0] / 1e6);
    println!(
        "{problem:12} {side:7} solved {solved} of {count}, median {median}, {millions:.3} million cases a second"
    );
    rates
}

/// a² + ab − b on a grid of 1024 points.
fn surface() -> String {
    let points = (-16..16).flat_map(|a| (-16..16).map(move |b| (a, b)));
    let rows: String = points.map(|(a, b)| format!("{a},{b},{}\n", a * a + a * b - b)).collect();
    format!("a,b,y\n{rows}")
}

fn main() {
    let longer = concat!(env!("CARGO_TARGET_TMPDIR"), "/surface.csv");
    fs::write(longer, surface()).unwrap();
    let examples = ["parity", "multiplexer", "polynomial"]
        .map(|problem| (problem, format!("examples/tables/{problem}.csv")));
    for (problem, table) in examples.into_iter().chain([("surface", longer.into())]) {
        let all = |search: fn(&str, u64) -> Search| {
            SEEDS.map(|seed| search(&table, seed)).collect::<Vec<_>>()
        };
        let [ours, _] = report(problem, "lithos", &all(lithos));
        let [whole, evaluation] = report(problem, "DEAP", &all(deap)).map(|theirs| ours / theirs);
        println!(
            "{problem:12} {whole:.0}x DEAP's rate, and {evaluation:.0}x that of its evaluation alone\n"
        );
    }
}
