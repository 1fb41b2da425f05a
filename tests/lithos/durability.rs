//! Whatever happens to a run, it loses nothing.

use std::fs;
use std::process::{Child, Stdio};
use std::thread::sleep;
use std::time::Duration;

use argus_lithos::lithos::folder::RunFolder;
use argus_lithos::lithos::random::derive;

use crate::evolve::genomes;
use crate::sandbox::{SMALL, Sandbox, wait_until};

fn spawn(sandbox: &Sandbox, arguments: &str) -> Child {
    sandbox.command(arguments).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
}

fn saved_generations(sandbox: &Sandbox, dir: &str) -> u64 {
    RunFolder::new(sandbox.path(dir)).data().unwrap().state.generation
}

/// Checks the run in `dir` against one that was never interrupted, a little past where it stands.
#[track_caller]
fn assert_unharmed(sandbox: &Sandbox, dir: &str, run: &str) {
    let end = sandbox.rows(dir) + 3;
    sandbox.ok(&format!("{run} --dir {dir} --generations {end}"));
    sandbox.ok(&format!("{run} --dir {dir}-whole --generations {end}"));
    assert!(sandbox.files(dir) == sandbox.files(&format!("{dir}-whole")), "the files differ");
}

#[test]
fn kills_at_random_moments_change_nothing() {
    let sandbox = Sandbox::new();
    // Saving every generation puts most kills inside a save, and saving seldom puts them after unsaved rows.
    for (dir, autosave) in [("often", 1), ("seldom", 7)] {
        let run =
            format!("evolve --seed 2 --past-champions 2 --autosave-frequency {autosave} {SMALL}");
        for kill in 0..40 {
            let rows = sandbox.rows(dir);
            let engine = ["auto", "interp", "jit"][kill as usize % 3];
            let mut child = spawn(
                &sandbox,
                &format!("{run} --dir {dir} --engine {engine} --threads {}", 1 + kill % 2),
            );
            if kill % 4 == 3 {
                wait_until(|| sandbox.rows(dir) > rows + autosave);
            }
            sleep(Duration::from_micros(derive(1, kill) % 12_000));
            assert!(
                child.try_wait().unwrap().is_none(),
                "the run ended by itself after kill {kill}"
            );
            child.kill().unwrap();
            child.wait().unwrap();
        }
        assert!(saved_generations(&sandbox, dir) >= 10);
        assert_unharmed(&sandbox, dir, &run);
        assert_eq!(
            fs::read_dir(sandbox.path(dir)).unwrap().count(),
            4,
            "only the run's files and its lock"
        );
    }
}

#[test]
fn a_torn_row_and_a_half_written_save_are_dropped() {
    let (sandbox, run) = (Sandbox::new(), format!("evolve --seed 2 {SMALL}"));
    sandbox.ok(&format!("{run} --dir torn --generations 4"));
    let [data, log, champions] = sandbox.files("torn");
    sandbox.write("torn/log.tsv", log + "4\t1\t");
    sandbox.write("torn/champions.jsonl", champions + "{\"gener\0\0");
    sandbox.write("torn/.lithos-saving", &data[..50]);
    assert_eq!(RunFolder::new(sandbox.path("torn")).log().unwrap().len(), 4);
    assert_unharmed(&sandbox, "torn", &run);
}

#[test]
fn every_truncation_and_bit_flip_of_data_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("evolve --generations 5 {SMALL}"));
    let [data, log, _] = sandbox.files(".");
    let flipped = |bit: usize| {
        let mut bytes = data.clone().into_bytes();
        bytes[bit / 8] ^= 1 << (bit % 8);
        bytes
    };
    let truncations = (0..data.len()).map(|length| data.as_bytes()[..length].to_vec());
    let flips = (0..data.len() * 8).filter(|bit| *bit < 400 || bit % 7 == 0).map(flipped);
    for (index, damaged) in truncations.chain(flips).enumerate() {
        fs::remove_file(sandbox.path("data")).unwrap();
        sandbox.write("data", &damaged);
        assert!(RunFolder::new(sandbox.path("")).data().is_err(), "{}", damaged.escape_ascii());
        if index % 200 == 0 {
            sandbox.refuses("evolve --generations 6", "left as it is");
            assert_eq!(
                (fs::read(sandbox.path("data")).unwrap(), &sandbox.read("log.tsv")),
                (damaged, &log)
            );
        }
    }
    sandbox.write("data", data.replacen("data 2 ", "data 3 ", 1));
    sandbox.refuses("evolve", "needs a newer lithos");
}

#[test]
fn data_that_is_wrong_under_a_right_checksum_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("evolve --generations 5 --seed 1 {SMALL}"));
    let data = sandbox.read("data");
    let edits = [
        (r#""population":12"#, r#""population":13"#),
        (r#""population":12"#, r#""population":4000000000"#),
        (r#""population":[""#, r#""population":["z"#),
        (r#""generation":5"#, r#""generation":18446744073709551615"#),
        (r#""max_time":200"#, r#""max_time":0"#),
        (r#""board":5"#, r#""board":50"#),
    ];
    for (right, wrong) in edits {
        let body = data.split_once('\n').unwrap().1.replace(right, wrong);
        sandbox.write(
            "data",
            format!("lithos data 1 {:08x}\n{body}", crc32fast::hash(body.as_bytes())),
        );
        sandbox.refuses("evolve --generations 6", "");
    }
}

/// These files are never regenerated: every release must go on with them as the first one did.
#[test]
fn the_first_format_opens_whole() {
    let fixtures = [
        ("go", include_str!("fixtures/format-1-go.data")),
        ("table", include_str!("fixtures/format-1-table.data")),
    ];
    for (name, data) in fixtures {
        let sandbox = Sandbox::new();
        sandbox.write("data", data);
        let before = [genomes(&sandbox, ""), genomes(&sandbox, "--best")].concat();
        let after =
            [sandbox.ok("evolve --generations 9 --quiet"), sandbox.read("log.tsv")].concat();
        insta::assert_snapshot!(format!("format-1-{name}"), before + &after);
    }
}

#[test]
fn no_log_is_ever_overwritten() {
    let sandbox = Sandbox::new();
    sandbox.write("log.tsv", "oldest");
    sandbox.ok(&format!("evolve --generations 2 {SMALL}"));
    let second = sandbox.read("log.tsv");
    fs::remove_file(sandbox.path("data")).unwrap();
    let (_, notes) = sandbox.exits(0, &format!("evolve --generations 3 {SMALL}"));
    assert!(notes.contains("log.2.tsv") && notes.contains("champions.1.jsonl"), "{notes}");
    let edited = sandbox.read("log.tsv").replace('\n', "\r\n");
    sandbox.write("log.tsv", &edited);
    assert!(sandbox.exits(0, "evolve --generations 4").1.contains("was edited"));
    assert_eq!(
        [1, 2, 3].map(|n| sandbox.read(&format!("log.{n}.tsv"))),
        ["oldest".into(), second, edited]
    );
    assert_eq!(sandbox.rows("."), 1);
}

#[test]
fn what_a_user_adds_to_a_folder_is_kept() {
    let (sandbox, run) = (Sandbox::new(), format!("evolve --seed 2 {SMALL}"));
    sandbox.ok(&format!("{run} --dir noted --generations 2"));
    let [_, log, champions] = sandbox.files("noted");
    sandbox.write("noted/log.tsv", log + "# a note\n");
    sandbox.write("noted/champions.jsonl", champions + "one with no line end");
    sandbox.write("noted/data.saving", "mine");
    let (_, notes) = sandbox.exits(0, "evolve --dir noted --generations 3");
    assert!(notes.contains("log.1.tsv") && notes.contains("champions.1.jsonl"), "{notes}");
    let kept = ["log.1.tsv", "champions.1.jsonl", "data.saving"];
    let kept = kept.map(|name| sandbox.read(&format!("noted/{name}")));
    assert_eq!(kept, ["# a note\n", "one with no line end", "mine"]);
    assert_unharmed(&sandbox, "noted", &run);
}

#[test]
fn a_second_process_is_refused() {
    let sandbox = Sandbox::new();
    let mut first = spawn(&sandbox, &format!("evolve {SMALL}"));
    wait_until(|| sandbox.rows(".") > 0);
    let second = sandbox.command("evolve --generations 1").output().unwrap();
    let export = sandbox.command("export").output().unwrap();
    first.kill().unwrap();
    first.wait().unwrap();
    assert_eq!((second.status.code(), export.status.code()), (Some(2), Some(0)));
    assert!(String::from_utf8_lossy(&second.stderr).contains("another process"));
}

#[test]
fn a_time_limit_and_a_closed_pipe_save_and_stop() {
    let (sandbox, run) =
        (Sandbox::new(), format!("evolve --seed 2 --autosave-frequency 0 {SMALL}"));
    assert!(
        sandbox.ok(&format!("{run} --dir timed --time-limit 100ms")).contains("saved and stopped")
    );
    assert_eq!(saved_generations(&sandbox, "timed"), sandbox.rows("timed") as u64);
    assert_unharmed(&sandbox, "timed", &run);

    let mut command = sandbox.command(&format!("{run} --dir piped"));
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    wait_until(|| sandbox.rows("piped") > 2);
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &*output.stderr), (Some(0), &b""[..]));
    assert_eq!(saved_generations(&sandbox, "piped"), sandbox.rows("piped") as u64);
}

#[cfg(unix)]
mod unix {
    use std::process::Command;

    use super::*;
    use crate::sandbox::signal;

    /// `lithos`, started by a shell after `set_up`.
    fn after(sandbox: &Sandbox, set_up: &str, arguments: &str) -> Command {
        let mut command = Command::new("sh");
        command.args([
            "-c",
            &format!("{set_up}; exec \"$0\" {arguments}"),
            env!("CARGO_BIN_EXE_lithos"),
        ]);
        command.current_dir(sandbox.path("")).stdin(Stdio::null()).stdout(Stdio::null());
        command
    }

    #[test]
    fn signals_save_and_stop() {
        let (sandbox, run) =
            (Sandbox::new(), format!("evolve --seed 2 --autosave-frequency 0 {SMALL}"));
        for name in ["INT", "TERM", "USR1", "USR2", "XCPU"] {
            let mut child = spawn(&sandbox, &format!("{run} --dir {name}"));
            wait_until(|| sandbox.rows(name) > 2);
            assert_eq!(saved_generations(&sandbox, name), 0);
            signal(name, child.id());
            assert_eq!(child.wait().unwrap().code(), Some(0));
            assert_eq!(saved_generations(&sandbox, name), sandbox.rows(name) as u64);
            assert_unharmed(&sandbox, name, &run);
        }
    }

    #[test]
    fn a_signal_does_not_wait_for_a_game_that_takes_hours() {
        let sandbox = Sandbox::new();
        sandbox.write("endless.lithos", "LABEL0 RANDOM JMP LABEL0");
        let mut child =
            spawn(&sandbox, "evolve --from endless.lithos --max-time 1000000000 --engine interp");
        wait_until(|| sandbox.path("log.tsv").exists());
        sleep(Duration::from_millis(100));
        signal("TERM", child.id());
        assert_eq!(child.wait().unwrap().code(), Some(0));
        assert_eq!(saved_generations(&sandbox, "."), 0);
    }

    #[test]
    fn a_quiet_run_notices_a_closed_pipe() {
        let sandbox = Sandbox::new();
        let mut command = sandbox.command(&format!("evolve --quiet {SMALL}"));
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        wait_until(|| sandbox.rows(".") > 2);
        drop(child.stdout.take());
        wait_until(|| child.try_wait().unwrap().is_some());
        assert_eq!(child.wait().unwrap().code(), Some(0));
        assert_eq!(saved_generations(&sandbox, "."), sandbox.rows(".") as u64);
    }

    #[test]
    fn under_nohup_a_hangup_is_still_ignored() {
        let sandbox = Sandbox::new();
        let mut child = after(&sandbox, "trap '' HUP", &format!("evolve {SMALL}")).spawn().unwrap();
        wait_until(|| sandbox.rows(".") > 0);
        signal("HUP", child.id());
        sleep(Duration::from_millis(200));
        let ended = child.try_wait().unwrap();
        child.kill().unwrap();
        child.wait().unwrap();
        assert_eq!(ended, None);
    }

    #[test]
    fn a_full_disk_keeps_the_last_save() {
        // In the first case `data` meets the limit on file size, and in the second a journal does.
        for flags in ["--board 5 --population 80 --opponents 1 --init random", SMALL] {
            let (sandbox, run) = (Sandbox::new(), format!("evolve --seed 2 {flags}"));
            sandbox.ok(&format!("{run} --dir full --generations 1"));
            let saved = sandbox.read("full/data");
            let output =
                after(&sandbox, "trap '' XFSZ; ulimit -f 4", "evolve --dir full --generations 99")
                    .output()
                    .unwrap();
            assert_eq!(output.status.code(), Some(1));
            assert!(String::from_utf8_lossy(&output.stderr).contains("any earlier save is intact"));
            assert_eq!(sandbox.read("full/data"), saved);
            assert_unharmed(&sandbox, "full", &run);
        }
    }
}
