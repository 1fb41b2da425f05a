//! A task from outside has all that a built-in one has.

use std::fmt;
use std::process::ExitCode;
use std::sync::Arc;

use argus_lithos::lithos::engine::Input;
use argus_lithos::lithos::folder::{Opening, Run, RunFolder};
use argus_lithos::lithos::params::{Params, TaskParameter};
use argus_lithos::lithos::plugin::{Flag, Flags, Plugin, Registry, Setup};
use argus_lithos::lithos::{Assessment, Champion, Format, Task, TaskError, Trial, command};
use clap::{FromArgMatches, Subcommand};
use serde::{Deserialize, Serialize};

use crate::sandbox::Sandbox;

const STEP: Flag = Flag::new("step", "N", "What to add");
const BREAKS_AT: TaskParameter = TaskParameter {
    name: "Breaks At",
    help: "A case that cannot be played",
    default: 99,
    allowed: 0..=99,
};

/// Asks for a program that adds `step` to its input.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Add {
    step: i32,
    #[serde(skip)]
    breaks_at: u32,
}

impl fmt::Display for Add {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "the task of adding {}", self.step)
    }
}

impl Setup for Add {
    const NAME: &str = "add";
    const ABOUT: &str = "Add a number";
    const FLAGS: &[Flag] = &[STEP];
    const PARAMETERS: &[TaskParameter] = &[BREAKS_AT];

    fn from_flags(flags: &Flags, stored: Option<&Self>) -> Result<Self, TaskError> {
        Ok(Self {
            step: flags.parse(STEP)?.or(stored.map(|it| it.step)).unwrap_or(1),
            breaks_at: 0,
        })
    }

    fn build(&self, params: &Params, _: u64) -> Result<Arc<dyn Task>, TaskError> {
        Ok(Arc::new(Self { breaks_at: params.of_task.get(&BREAKS_AT), ..*self }))
    }
}

impl Task for Add {
    fn format(&self) -> Format {
        Format::Cases(5)
    }

    fn input_words(&self) -> usize {
        1
    }

    fn play(&self, trial: &mut Trial) -> [i64; 2] {
        let x = trial.case as i32;
        if x == self.breaks_at as i32 {
            trial.fail("the abacus broke");
        }
        [-i64::from(trial.run(0, &[x], 0).top.abs_diff(x + self.step)), 0]
    }

    fn picture(&self, trial: &mut Trial) -> String {
        format!("<10> gives {}", trial.run(0, &[10], 0).top)
    }

    fn assess(&self, champion: &Champion) -> Assessment {
        let passes = champion.trial(|trial| trial.run(0, &[1000], 0).top) == 1000 + self.step;
        let measures = vec![("Elegance".into(), 0.125)];
        Assessment { text: "Tried on 1000".into(), passes_tests: Some(passes), measures }
    }

    fn languages(&self) -> &'static [&'static str] {
        &["prose"]
    }

    fn source(&self, champion: &Champion, _: &str) -> Result<String, TaskError> {
        Ok(format!("Do {}.", champion.genome()))
    }
}

/// Runs a command of a program that has only [`Add`]. `@` stands for the sandbox.
fn outside(sandbox: &Sandbox, arguments: &str) -> ExitCode {
    command_of(Plugin::of::<Add>(), sandbox, arguments)
}

fn command_of(plugin: Plugin, sandbox: &Sandbox, arguments: &str) -> ExitCode {
    let registry = Registry::new(plugin);
    let program = command::Command::augment_subcommands(clap::Command::new("add"));
    let root = sandbox.path("");
    let words = arguments.split(' ').map(|word| word.replace('@', root.to_str().unwrap()));
    let matches = (command::add_task_flags(program, &registry).no_binary_name(true))
        .try_get_matches_from(words)
        .unwrap();
    let request = command::request(&matches, &registry).unwrap();
    let ran = command::Command::from_arg_matches(&matches).unwrap().run(request, &registry);
    ran.map_or_else(|failure| failure.report(), |()| ExitCode::SUCCESS)
}

#[test]
fn a_plugin_has_its_own_flags_parameters_and_part_of_the_report() {
    let sandbox = Sandbox::new();
    sandbox.write("two.lithos", "INC INC");
    let run = "evolve --quiet --dir @run --generations";
    assert_eq!(
        outside(&sandbox, &format!("{run} 2 --step 2 --from @two.lithos")),
        ExitCode::SUCCESS
    );
    assert_eq!(outside(&sandbox, &format!("{run} 3 --step 3")), ExitCode::from(2));
    assert_eq!(outside(&sandbox, &format!("{run} 3 --breaks-at 4")), ExitCode::from(1));
    sandbox.write("run/params", "[breaks at] 50");
    assert_eq!(outside(&sandbox, &format!("{run} 3")), ExitCode::SUCCESS);
    assert_eq!(sandbox.rows("run"), 3);

    assert_eq!(outside(&sandbox, "report @run"), ExitCode::SUCCESS);
    let page = sandbox.read("run/report.html");
    let picture = "&lt;10&gt; gives 12";
    let cells = ["Breaks At</th><td>50", "test case</th><td>yes", "Elegance</th><td>0.125"];
    for part in ["adding 2", picture, "Do INC INC.", "Tried on 1000"].into_iter().chain(cells) {
        assert!(page.contains(part), "{part}");
    }
    assert!(sandbox.ok("report run -o -").contains(picture), "`lithos` shows the stored picture");
}

#[test]
fn a_task_with_no_settings_is_noticed_when_its_code_changes() {
    let sandbox = Sandbox::new();
    let open = |step| -> Result<Run, String> {
        let task = Add { step, breaks_at: 99 };
        let registry = &Registry::new(Plugin::fixed("add", task, Params::default()));
        let (request, start, start_header) = Default::default();
        let opening = Opening { registry, request, start, start_header };
        opening.open(RunFolder::new(sandbox.path("")), None).map_err(|error| error.to_string())
    };
    assert!(open(1).is_ok());
    assert!(open(1).is_ok());
    assert!(open(2).err().unwrap().contains("scores genomes differently"));
}

/// Gives all its inputs one identity, so that the engine recalls the first one's result for the others.
struct Misleading;

impl Task for Misleading {
    fn format(&self) -> Format {
        Format::Cases(5)
    }

    fn input_words(&self) -> usize {
        1
    }

    fn play(&self, trial: &mut Trial) -> [i64; 2] {
        let words = [trial.case as i32];
        [trial.run(0, Input::with_identity(&words, &[0]), 0).top.into(), 0]
    }
}

#[test]
fn checking_the_engine_catches_a_wrong_answer() {
    let sandbox = Sandbox::new();
    sandbox.write("counter.lithos", "LABEL0 INC JMP LABEL0");
    let evolve = |flags: &str| {
        let plugin = Plugin::fixed("misleading", Misleading, Params::default());
        let run = format!("evolve --quiet --from @counter.lithos --generations 1 {flags}");
        command_of(plugin, &sandbox, &run)
    };
    assert_eq!(evolve("--dir @unchecked"), ExitCode::SUCCESS);
    assert_eq!(evolve("--dir @right --check-engine 1 --engine interp"), ExitCode::SUCCESS);
    assert_ne!(sandbox.read("unchecked/log.tsv"), sandbox.read("right/log.tsv"));

    sandbox.write("caught/disagreement.lithos", "an earlier one");
    assert_eq!(evolve("--dir @caught --check-engine 1"), ExitCode::from(1));
    assert_eq!(sandbox.rows("caught"), 0, "the wrong generation is not logged");
    assert_eq!(sandbox.read("caught/disagreement.lithos"), "an earlier one");
    assert!(sandbox.read("caught/disagreement.1.lithos").contains("LABEL0 INC JMP LABEL0"));
}
