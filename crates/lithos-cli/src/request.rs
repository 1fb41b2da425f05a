//! The flags for tasks and parameters, which depend on the tasks that a program has.

use std::ffi::OsString;

use clap::builder::PossibleValue;
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use lithos_evolve::params::{Params, flag_name};
use lithos_evolve::plugin::{Flag, Registry, Request};

use crate::failure::Failure;

const TASK: &str = "the task";

/// Adds the flags for tasks and parameters to those of `program`'s [commands](crate::Command) that take them.
pub fn add_task_flags(program: Command, registry: &Registry) -> Command {
    program.mut_subcommands(|command| match command.get_name() {
        "evolve" | "tournament" => add_all(command, registry),
        "simplify" => {
            let limits = ["Max Memory", "Max Time"];
            let is_wanted = |name: &str| {
                limits.contains(&name) || Params::COMMON.iter().all(|&(common, _)| common != name)
            };
            let help = |_: &str| "[default: the genome's own, else its task's]".into();
            command.args(task_flags(registry)).args(parameters(registry, is_wanted, help))
        }
        _ => command,
    })
}

pub(crate) fn add_all(command: Command, registry: &Registry) -> Command {
    let usual = registry.plugins()[0].name;
    let defaults = registry.defaults().map(|params| params.entries()).unwrap_or_default();
    let help = |name: &str| match defaults.iter().find(|&&(known, _)| known == name) {
        Some((_, value)) => format!("[default for {usual}: {value}]"),
        None => String::new(),
    };
    command.args(task_flags(registry)).args(parameters(registry, |_| true, help))
}

fn task_flags(registry: &Registry) -> impl Iterator<Item = Arg> {
    let plugins = registry.plugins();
    let names = plugins.iter().map(|plugin| PossibleValue::new(plugin.name).help(plugin.about));
    let task = (Arg::new(TASK).long("task").value_name("NAME"))
        .value_parser(names.collect::<Vec<_>>())
        .help(format!("What the programs are for [default: {}]", plugins[0].name))
        .hide(plugins.len() == 1);
    let flags = registry.flags().into_iter().map(|flag| {
        (Arg::new(&*flag_id(flag).leak())
            .long(flag.name)
            .value_name(flag.value_name)
            .help(flag.help))
        .value_parser(value_parser!(OsString))
        .action(if flag.repeats { ArgAction::Append } else { ArgAction::Set })
    });
    [task].into_iter().chain(flags).map(|flag| flag.help_heading("Task"))
}

/// Keeps a task's flag apart from another command's flag of the same name.
fn flag_id(flag: Flag) -> String {
    format!("{TASK}'s {}", flag.name)
}

fn parameters(
    registry: &Registry,
    is_wanted: impl Fn(&str) -> bool,
    default: impl Fn(&str) -> String,
) -> Vec<Arg> {
    let extra = registry.parameters().into_iter().map(|it| (it.name, it.help));
    let flag = |(name, help): (&'static str, &str)| {
        (Arg::new(name)
            .long(&*flag_name(name).leak())
            .value_name("VALUE")
            .allow_negative_numbers(true))
        .help(format!("{help} {}", default(name)))
        .help_heading("Parameters")
    };
    Params::COMMON
        .iter()
        .copied()
        .chain(extra)
        .filter(|(name, _)| is_wanted(name))
        .map(flag)
        .collect()
}

/// What the flags that [`add_task_flags`] added ask for.
pub fn request(matches: &ArgMatches, registry: &Registry) -> Result<Request, Failure> {
    let matches = matches.subcommand().map_or(matches, |(_, matches)| matches);
    let text = |id| matches.try_get_one::<String>(id).ok().flatten();
    let mut request = Request { task: text(TASK).cloned(), ..Request::default() };
    for flag in registry.flags() {
        let values = matches.try_get_many::<OsString>(&flag_id(flag)).ok().flatten();
        values.into_iter().flatten().for_each(|value| request.flags.add(flag, value));
    }
    let extra = registry.parameters();
    for name in Params::names(&extra) {
        text(name).map(|value| request.params.set(name, value, &extra)).transpose()?;
    }
    Ok(request)
}
