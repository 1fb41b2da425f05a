//! The `params` file, the flags, and what may change when a run is resumed.

use argus_lithos::lithos::folder::{RunFolder, read_params};
use argus_lithos::lithos::params::{Params, Selection};

use crate::evolve::genomes;
use crate::sandbox::{SMALL, Sandbox};

fn stored(sandbox: &Sandbox) -> Params {
    *RunFolder::new(sandbox.path("")).data().unwrap().settings.params
}

#[test]
fn params_read_the_same_however_they_were_saved() {
    let clean = "[Population] 50\n[Max Size] 20\n[Selection] lexicase\n";
    let utf16 = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        clean,
        "\u{feff}[Population] 50\r\n[Max Size] 20\r\n[Selection] lexicase",
        "[selection]LEXICASE[max size]20[POPULATION]50",
        "\r\r  [ Max   Size ]\t20  \r[Population]\r50\r[Selection]\u{a0}Lexicase \r",
        "[max_size] 20 [population] 50 [selection] lexicase",
    ];
    let expected = Params {
        population: 50,
        max_size: 20,
        selection: Selection::Lexicase,
        ..Params::default()
    };
    let sandbox = Sandbox::new();
    for bytes in texts.map(|text| text.as_bytes().to_vec()).into_iter().chain([utf16]) {
        sandbox.write("params", bytes);
        assert_eq!(
            Params::default().with(read_params(&sandbox.path("params"), &[]).unwrap()),
            expected
        );
    }
}

#[test]
fn a_bad_entry_is_named_and_nothing_is_written() {
    let mut messages = String::new();
    for text in [
        "[Populaton] 50",
        "[Colour] 3",
        "[Max Size] 5\n[max size] 5",
        "[Crossover Rate] 0 [Mutation Rate] 0",
        "[Population] 4 [Overselection Rate] 5",
        "[Population] 1",
        "[Population] 99999999999999999999",
        "[Population] 1000000 [Max Size] 100000",
        "[Population] 100000 [Selection] lexicase",
        "[Max Memory] 382",
        "[Max Time] 10,000",
        "[Max Time] 10 000",
        "[Max Time] -1",
        "[Max Time]\n[Max Size] 3",
        "[Max Time 5\n[Max Size] 3",
        "[Selection] roulette",
        "[Max Size] 3\nPopulation = 50",
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("params", text);
        messages += &format!(
            "{text:?}\n{}\n",
            sandbox.exits(2, "evolve --generations 1").1.replace("./", "")
        );
        assert_eq!(sandbox.path("").read_dir().unwrap().count(), 1);
    }
    insta::assert_snapshot!(messages);
}

#[test]
fn flags_are_checked_as_entries_are() {
    let sandbox = Sandbox::new();
    sandbox.write("two.pop", "DUP DUP\n-\n");
    let tournament = "tournament two.pop --seed 1 --generation 0";
    for command in ["evolve --generations 1", tournament] {
        sandbox.refuses(
            &format!("{command} --max-moves -3"),
            "Max Moves is `-3`, but must be a whole number from 1",
        );
        sandbox.refuses(&format!("{command} --max-memory 46 --board 5"), "must be from 47");
        sandbox.refuses(&format!("{command} --board 20"), "from 5 to 19");
        sandbox.refuses(
            &format!("{command} --holdout 0.1"),
            "--holdout does not apply to the go task",
        );
    }
    sandbox.refuses(&format!("{tournament} --population 3"), "two.pop is 2");
    sandbox.refuses(&format!("{tournament} --max-size 1"), "Max Size is 1");
    sandbox.write("small", "[Max Memory] 5");
    sandbox.refuses(&format!("{tournament} --params small"), "Max Memory is 5");
    sandbox.ok(&format!("{tournament} --params small --max-memory 383"));
}

#[test]
fn flags_win_and_changes_are_announced() {
    let sandbox = Sandbox::new();
    sandbox.write("params", "[Population] 30 [Tournament Size] 3");
    sandbox.ok(&format!("evolve --generations 2 {SMALL}"));
    assert_eq!((stored(&sandbox).population, stored(&sandbox).tournament_size), (12, 3));
    assert_eq!(
        sandbox.exits(0, "evolve --generations 3").1,
        "",
        "leaving out a flag changes nothing"
    );

    let before = genomes(&sandbox, "");
    sandbox.write("params", "[Population] 24 [Tournament Size] 3");
    let (_, notes) = sandbox.exits(0, "evolve --generations 3 --max-time 99");
    assert_eq!(
        notes,
        "note: Population changes from 12 to 24\nnote: Max Time changes from 200 to 99\n"
    );
    assert_eq!(genomes(&sandbox, ""), before.repeat(2));
    sandbox.ok("evolve --generations 5 --population 4");
    assert_eq!((sandbox.ok("export").lines().count(), stored(&sandbox).max_time), (4, 99));
}

#[test]
fn a_change_that_cannot_take_effect_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("t.csv", "x,y\n1,2\n");
    sandbox.ok(&format!("evolve --generations 2 --seed 1 --init random {SMALL}"));
    let before = sandbox.files(".");
    sandbox.refuses("evolve --seed 2", "has seed 1, which cannot change to 2");
    sandbox.refuses(
        "evolve --board 9",
        "5x5 board, which cannot change to the go task on a 9x9 board",
    );
    sandbox.refuses("evolve --task table --cases t.csv", "cannot change to the table task");
    sandbox.refuses("evolve --max-size 3", "Max Size is 3, but a genome already has");
    sandbox.refuses("evolve --max-memory 3", "Max Memory is 3");
    assert_eq!(sandbox.files("."), before);
}
