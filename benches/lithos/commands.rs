//! Each command on an input of the usual size, and on one that is ten times the work.

use std::fs::{self, File};
use std::path::Path;

use argus_lithos::lithos::Genome;
use argus_lithos::lithos::breed::random_population;
use argus_lithos::lithos::params::Params;

use crate::process::{lithos, time};

/// `N` stands for 1 or 10. Later commands read the runs that earlier ones leave.
const COMMANDS: [&str; 15] = [
    "run many.pop --json",
    "run long.lithos --trace --max-time N0000",
    "dump long.lithos --emit asm",
    "tournament many.pop --seed 1 --generation 0 --opponents 10",
    "evolve --dir wide --seed 1 --population N000 --opponents 5 --generations 3",
    "evolve --dir long --seed 1 --task go-policy --population 20 --generations N0",
    "evolve --dir table --seed 1 --task table --cases rows.csv --generations 3",
    "evolve --dir seeds --seeds 1..N0 --population 20 --generations 20",
    "export --dir wide",
    "report long",
    "predict --dir table rows.csv",
    "match long most-liberties --games N000",
    "gtp long",
    "simplify long.lithos --task go-policy --max-time N00 --games 20",
    "difftest --seed 1 --cases N000",
];

fn write_inputs(folder: &Path, scale: usize) {
    let write = |name, text: String| fs::write(folder.join(name), text).unwrap();
    let genomes =
        random_population(&Params { population: 100 * scale as u32, ..Params::default() }, 1);
    write("many.pop", genomes.iter().map(|genome| format!("{genome}\n")).collect());
    let long: Genome =
        genomes.iter().flat_map(|genome| genome.to_vec()).take(1000 * scale).collect();
    write("long.lithos", long.to_string());
    let rows = (0..1000 * scale).map(|n| format!("{},{},{}\n", n % 37, n / 37, n * n % 11));
    write("rows.csv", format!("a,b,y\n{}", rows.collect::<String>()));
    let game = format!("clear_board\n{}", "genmove black\ngenmove white\n".repeat(50));
    write("stdin", game.repeat(10 * scale));
}

pub fn each_command() {
    let folders = [1, 10].map(|scale| {
        let folder = tempfile::tempdir().unwrap();
        write_inputs(folder.path(), scale);
        (scale, folder)
    });
    println!("\n| Command, in ms | N = 1 | N = 10 |\n|---|---|---|");
    for arguments in COMMANDS {
        let [usual, large] = folders.each_ref().map(|(scale, folder)| {
            let mut command = lithos(&arguments.replace('N', &scale.to_string()), folder.path());
            time(command.stdin(File::open(folder.path().join("stdin")).unwrap())).seconds * 1e3
        });
        println!("| `{arguments}` | {usual:.0} | {large:.0} |");
    }
}
