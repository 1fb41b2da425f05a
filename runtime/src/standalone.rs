//! The `main` of an executable made by `argusc build`.

use std::ffi::{CStr, c_char, c_int};
use std::io::{self, IsTerminal, Read, Write};
use std::{env, fs};

use crate::compiled::{Machine, Manifest};
use crate::{DEFAULT_MAX_STEPS, Invalid, Start};

// What the program's object file defines.
unsafe extern "C" {
    fn argus_main(machine: *mut Machine) -> u32;
    static argus_program_manifest: c_char;
}

const HELP: &str = "\
Runs a compiled Argus program.

Options:
  --world FILE                     Start from a world file; other flags override it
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
    let (mut flags, mut file) = (Start::default(), Start::default());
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
            "--world" => file = read_world(&value()?)?,
            "--max-steps" => max_steps = value()?.parse().map_err(|error| about_flag(&error))?,
            "--size" | "--at" | "--facing" | "--bone" | "--door" => {
                flags.set(&flag[2..], &value()?).map_err(|error| about_flag(&error))?;
            }
            _ => return Err(Invalid(format!("unexpected argument {argument:?}; try --help"))),
        }
    }
    let scene = flags.over(file).scene()?;

    // SAFETY: `argusc` wrote the manifest, ended by a NUL, together with the code that it describes.
    let manifest = unsafe { CStr::from_ptr(&raw const argus_program_manifest) }.to_string_lossy();
    let manifest = Manifest::decode(&manifest).expect("a manifest");
    // SAFETY: as above.
    let report = unsafe { manifest.run(argus_main, &scene, max_steps) }
        .map_err(|error| Invalid(format!("no memory for the program's stack: {error}")))?;

    let colour = io::stdout().is_terminal() && env::var_os("NO_COLOR").is_none_or(|v| v.is_empty());
    let text = match json {
        true => report.json(&manifest.names) + "\n",
        false => report.text(scene.world(), &manifest.names, "", colour),
    };
    Ok((text, report.stop.is_some().into()))
}

/// Reads a world file. No TOML library can be linked in here, so this knows only the usual layout,
/// a `key = value` on each line, and refuses the rest.
fn read_world(path: &str) -> Result<Start, Invalid> {
    let mut bytes = Vec::new();
    fs::File::open(path)
        .and_then(|file| file.take(Start::FILE_LIMIT + 1).read_to_end(&mut bytes))
        .map_err(|error| Invalid(format!("cannot read {path}: {error}")))?;
    if bytes.len() as u64 > Start::FILE_LIMIT {
        let limit = Start::FILE_LIMIT;
        return Err(Invalid(format!("{path} is larger than the limit of {limit} bytes")));
    }
    let text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n").replace('\r', "\n");
    let mut lines = (text.trim_start_matches('\u{feff}').lines().zip(1..))
        .map(|(line, number)| (line.split('#').next().unwrap_or(line).trim(), number))
        .filter(|&(line, _)| !line.is_empty() && line != "[start]");

    let mut start = Start::default();
    while let Some((line, number)) = lines.next() {
        let here = |error| Invalid(format!("{path}, line {number}: {error}"));
        let (key, value) = (line.split_once('='))
            .ok_or_else(|| here(Invalid("expected `key = value`, in UTF-8".into())))?;
        let mut value = value.trim().to_owned();
        while value.starts_with('[') && !value.ends_with(']') {
            value += lines.next().ok_or_else(|| here(Invalid("this list never ends".into())))?.0;
        }
        let value = value.trim_matches(['[', ']']);
        match key.trim() {
            "walls" => {
                let between_walls = |text: &&str| text.trim_matches([',', ' ', '\t']).is_empty();
                for wall in value.split(['"', '\'']).filter(|text| !between_walls(text)) {
                    start.walls.push(wall.parse().map_err(here)?);
                }
            }
            key => start.set(key, value.trim_matches(['"', '\''])).map_err(here)?,
        }
    }
    Ok(start)
}
