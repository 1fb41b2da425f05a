//! The `main` of an executable made by `argusc build`.

use std::env;
use std::ffi::{CStr, c_char, c_int};
use std::io::{self, IsTerminal, Write};

use crate::compiled::{Machine, Manifest};
use crate::{DEFAULT_MAX_STEPS, Invalid, Start};

// What the program's object file defines.
unsafe extern "C" {
    fn argus_main(machine: *mut Machine) -> u32;
    static argus_program_manifest: c_char;
    static argus_program_start: c_char;
}

const HELP: &str = "\
Runs a compiled Argus program. A world or start that it was built with replaces the defaults below.

Options:
  --size WxH                       The size of the world [default: 4x3]
  --at X,Y                         Argus's cell [default: 2,2]
  --facing north|east|south|west   His heading [default: west]
  --bone X,Y|held                  Where the bone is [default: the north-east corner]
  --door open|shut                 The door [default: shut]
  --max-steps N                    The most calls and loop rounds [default: 1000000000]
  --json                           Print the result as one JSON object
  -h, --help                       Print help

Exit status: 0 if the program finished, 1 if it did not, 2 for a bad option.
";

#[unsafe(no_mangle)]
unsafe extern "C" fn main(argc: c_int, argv: *const *const c_char) -> c_int {
    // SAFETY: the C runtime passes `argc` strings.
    let argument = |n| unsafe { CStr::from_ptr(*argv.add(n)) }.to_string_lossy().into_owned();
    let printed =
        run((1..argc as usize).map(argument)).and_then(|(text, status)| {
            match io::stdout().write_all(text.as_bytes()) {
                Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                    Err(Invalid(format!("cannot write the result: {error}")))
                }
                _ => Ok(status),
            }
        });
    printed.unwrap_or_else(|error| {
        eprintln!("error: {error}");
        2
    })
}

/// What to print, and the exit status.
fn run(mut arguments: impl Iterator<Item = String>) -> Result<(String, c_int), Invalid> {
    let mut flags = Start::default();
    let (mut json, mut max_steps) = (false, DEFAULT_MAX_STEPS);
    while let Some(argument) = arguments.next() {
        let (flag, attached) = argument.split_once('=').unzip();
        let flag = flag.unwrap_or(&argument);
        let mut value = || {
            let value = attached.map(String::from).or_else(|| arguments.next());
            value.ok_or_else(|| Invalid(format!("{flag} needs a value")))
        };
        let about_flag = |error: &dyn std::error::Error| Invalid(format!("{flag}: {error}"));
        match flag {
            "-h" | "--help" => return Ok((HELP.into(), 0)),
            "--json" if attached.is_none() => json = true,
            "--world" => {
                return Err(Invalid("a world is built in: use `argusc build --world FILE`".into()));
            }
            "--max-steps" => max_steps = value()?.parse().map_err(|error| about_flag(&error))?,
            "--size" | "--at" | "--facing" | "--bone" | "--door" => {
                flags.set(&flag[2..], &value()?).map_err(|error| about_flag(&error))?;
            }
            _ => return Err(Invalid(format!("unexpected argument {argument:?}; try --help"))),
        }
    }

    // SAFETY: `argusc` wrote both texts, each ended by a NUL.
    let [manifest, start] = [&raw const argus_program_manifest, &raw const argus_program_start]
        .map(|text| unsafe { CStr::from_ptr(text) }.to_string_lossy());
    let manifest = Manifest::decode(&manifest).expect("a manifest");
    let scene = flags.over(Start::decode(&start).expect("a start")).scene()?;
    // SAFETY: `argusc` wrote the manifest together with the code that it describes.
    let report = unsafe { manifest.run(argus_main, &scene, max_steps) }
        .map_err(|error| Invalid(format!("no memory for the program's stack: {error}")))?;

    let colour = io::stdout().is_terminal() && env::var_os("NO_COLOR").is_none_or(|v| v.is_empty());
    let text = match json {
        true => report.json(&manifest.names) + "\n",
        false => report.text(scene.world(), &manifest.names, "", colour),
    };
    Ok((text, report.stop.is_some().into()))
}
