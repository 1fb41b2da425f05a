//! `--task argus`

use std::collections::HashSet;

use argus_lithos::argus::runtime::{Command, State, World};
use argus_lithos::argus::{Exercise, Recursion, Source, check, verify};
use argus_lithos::lithos::breed::random_population;
use argus_lithos::lithos::engine::{Engine, EngineKind};
use argus_lithos::lithos::evaluate::Threads;
use argus_lithos::lithos::params::Params;
use argus_lithos::lithos::tasks::dog::{Dog, TESTS};
use argus_lithos::lithos::{Evolution, Format, Task, Trial};

use crate::sandbox::Sandbox;

fn starts_proved(program: &str, exercise: &Exercise) -> u64 {
    let checked = check(&Source::new("dog.argus", program), Recursion::Off);
    verify(&checked.unwrap_or_else(|_| panic!("{program}")), exercise).passed
}

#[test]
fn an_evolved_dog_is_proved_and_can_be_simplified_and_reported() {
    let sandbox = Sandbox::new();
    sandbox.ok("evolve --task argus --exercise corner-anywhere --generations 50 --seed 2");
    let program = sandbox.ok("export --argus");
    let corner = Exercise::built_in("corner-anywhere").unwrap();
    assert_eq!(starts_proved(&program, &corner), 1248, "{program}");
    let page = sandbox.ok("report -o -");
    assert!(page.contains("Solved</th><td>yes") && page.contains("procedure main"));

    sandbox.write("small.lithos", sandbox.ok("simplify"));
    let again = "evolve --dir again --task argus --exercise corner-anywhere --generations 1 --from small.lithos";
    sandbox.ok(again);
    assert_eq!(starts_proved(&sandbox.ok("export --dir again --argus"), &corner), 1248);
}

#[test]
fn cases_score_the_same_together_as_apart() {
    let dog = Dog::new(Exercise::built_in("tidy").unwrap()).unwrap();
    let params = Params { population: 30, ..Dog::defaults() };
    let mut engine = Engine::new(EngineKind::Auto, params.check().unwrap().limits());
    engine.load(&random_population(&params, 1));
    let Format::Cases(count) = dog.format() else { panic!("a dog has cases") };
    let mut runner = engine.runner();
    for genome in 0..30 {
        let mut trial = Trial::new(&mut runner, [genome; 2], 0);
        let apart = (0..count).map(|case| {
            trial.case = case;
            dog.play(&mut trial)[0]
        });
        assert_eq!(Some(apart.collect()), dog.play_all(&mut trial));
    }
}

/// How many starts the loaded genome passes, by the task's rules as the manual gives them.
fn starts_passed(engine: &Engine, exercise: &Exercise) -> u64 {
    let mut runner = engine.runner();
    let mut passes = |&(world, mut state): &(&World, State)| {
        let (mut judge, mut seen) = (exercise.judge(world, state), HashSet::new());
        while seen.insert(state) {
            let input = TESTS.map(|test| -i32::from(world.senses(&state).holds(test)));
            let output = runner.run(0, (&input).into(), 0).top.rem_euclid(6);
            match Command::ALL.get(output as usize) {
                None => return judge.first_miss().is_none(),
                Some(&command) if world.apply(command, &mut state).is_err() => break,
                Some(_) => judge.observe(state),
            }
        }
        false
    };
    exercise.starts().filter(|start| passes(start)).count() as u64
}

#[test]
fn a_printed_program_passes_as_many_starts_as_its_genome() {
    let exercise = Exercise::built_in("corner-anywhere").unwrap();
    let dog = Dog::new(exercise.clone()).unwrap();
    let params = Params { population: 60, ..Dog::defaults() };
    let mut evolution = Evolution::new(&dog, params, 1).unwrap();
    let generations = std::iter::repeat_with(|| evolution.step(&mut Threads::default()).unwrap());
    let mut engine = Engine::new(EngineKind::Interp, params.check().unwrap().limits());
    let mut counts = HashSet::new();
    for genome in generations.take(30).last().unwrap().population {
        engine.load(&[genome]);
        let text = dog.picture(&mut Trial::new(&mut engine.runner(), [0; 2], 7));
        let proved = starts_proved(&text, &exercise);
        assert_eq!(proved, starts_passed(&engine, &exercise), "{text}");
        counts.insert(proved);
    }
    assert!(counts.len() >= 4, "the genomes are too alike to show much: {counts:?}");
}

#[test]
fn an_exercise_file_is_stored_and_must_not_change() {
    let sandbox = Sandbox::new();
    sandbox.write("far.toml", "[goal]\nat = [4, 3]\nbone = 'held'");
    sandbox.ok("evolve --task argus --exercise far.toml --population 10 --generations 1 --seed 1");
    sandbox.ok("evolve --exercise ./far.toml --generations 2");
    sandbox.write("far.toml", "[goal]\nat = [4, 2]");
    sandbox.refuses("evolve --exercise far.toml --generations 3", "checksum");
    sandbox.refuses("evolve --generations 3", "checksum");
    std::fs::remove_file(sandbox.path("far.toml")).unwrap();
    sandbox.ok("evolve --generations 3");
    assert_eq!(sandbox.read("log.tsv").lines().count(), 4);
}

#[test]
fn bad_exercises_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.refuses("evolve --task argus", "needs --exercise");
    sandbox.refuses("evolve --task argus --exercise corners", "did you mean corner?");
    sandbox.refuses("evolve --exercise corner", "--exercise does not apply");
    sandbox.write("vast.toml", "sizes = ['4096x4096']\n[goal]\nat = [1, 1]");
    sandbox.refuses("evolve --task argus --exercise vast.toml", "more states than the limit");
}
