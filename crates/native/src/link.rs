//! Makes an executable with the system's linker.

use std::path::Path;
use std::process::Command;
use std::{env, fs, io};

/// Why no executable was made.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum LinkError {
    #[error(
        "cannot run the linker `{linker}`: {source}\n\
         Install a C compiler, or name one in the CC environment variable."
    )]
    NoLinker { linker: String, source: io::Error },
    #[error("the linker `{linker}` failed:\n{messages}")]
    Failed { linker: String, messages: String },
    #[error("cannot write the linker's files: {0}")]
    Scratch(#[from] io::Error),
}

/// Whose linker is behind a C compiler on this system.
#[derive(Clone, Copy)]
enum System {
    Gnu,
    Apple,
    Microsoft,
}

const SYSTEM: System = match () {
    _ if cfg!(target_env = "msvc") => System::Microsoft,
    _ if cfg!(target_vendor = "apple") => System::Apple,
    _ => System::Gnu,
};

/// Links an object file with a static library, and gives the executable. `needs` has the system's
/// libraries, as rustc prints them. The linker is `$CC`, or else the system's usual one.
pub fn link(object: &[u8], library: &[u8], needs: &str) -> Result<Vec<u8>, LinkError> {
    let folder = tempfile::tempdir()?;
    let names = match SYSTEM {
        System::Microsoft => ["program.obj", "runtime.lib", "program.exe"],
        System::Gnu | System::Apple => ["program.o", "runtime.a", "program.exe"],
    };
    let paths = names.map(|name| folder.path().join(name));
    fs::write(&paths[0], object)?;
    fs::write(&paths[1], library)?;

    let mut command = linker();
    let linker = command.get_program().to_string_lossy().into_owned();
    let files = paths.each_ref().map(|path| path.to_string_lossy());
    command.args(arguments(SYSTEM, &linker, files.each_ref().map(AsRef::as_ref), needs));
    match command.output() {
        Err(source) => Err(LinkError::NoLinker { linker, source }),
        Ok(result) if result.status.success() => Ok(fs::read(&paths[2])?),
        Ok(result) => {
            // Microsoft's tools complain on standard output.
            let messages = [result.stdout, result.stderr].concat();
            let messages = String::from_utf8_lossy(&messages).trim_end().into();
            Err(LinkError::Failed { linker, messages })
        }
    }
}

fn linker() -> Command {
    let named = env::var("CC").unwrap_or_default();
    // As for make, CC may hold arguments too.
    let words = match Path::new(&named).is_file() {
        true => vec![named.as_str()],
        false => named.split_whitespace().collect(),
    };
    let Some((program, arguments)) = words.split_first() else { return usual_linker() };
    let mut command = Command::new(program);
    command.args(arguments);
    command
}

/// Visual Studio's linker is seldom on the path, and must be told where its libraries are.
#[cfg(target_env = "msvc")]
fn usual_linker() -> Command {
    find_msvc_tools::find(env::consts::ARCH, "link.exe").unwrap_or_else(|| Command::new("link.exe"))
}

#[cfg(not(target_env = "msvc"))]
fn usual_linker() -> Command {
    // MinGW has no `cc`.
    Command::new(if cfg!(windows) { "gcc" } else { "cc" })
}

/// The command line that links, and drops what is not used, in the dialect of `linker`.
fn arguments(system: System, linker: &str, files: [&str; 3], needs: &str) -> Vec<String> {
    let [object, library, output] = files;
    let name = linker.rsplit(['/', '\\']).next().unwrap_or_default().to_lowercase();
    let (flags, needs_prefix) = match (system, name.trim_end_matches(".exe")) {
        (System::Microsoft, "link" | "lld-link") => {
            (vec![format!("/OUT:{output}"), "/NOLOGO".into(), "/OPT:REF".into()], "")
        }
        (System::Microsoft, "cl" | "clang-cl") => {
            (vec![format!("/Fe{output}"), "/nologo".into(), "/link".into(), "/OPT:REF".into()], "")
        }
        (system, _) => {
            let (trim, needs_prefix) = match system {
                System::Gnu => ("-Wl,--gc-sections,--strip-debug", ""),
                System::Apple => ("-Wl,-dead_strip,-S", ""),
                System::Microsoft => ("-Wl,/OPT:REF", "-Wl,"),
            };
            (vec!["-o".into(), output.into(), trim.into()], needs_prefix)
        }
    };
    let needs = needs.split_whitespace().map(|need| format!("{needs_prefix}{need}"));
    [object.into(), library.into()].into_iter().chain(flags).chain(needs).collect()
}

#[test]
fn each_linker_gets_flags_in_its_own_dialect() {
    let line = |system, linker, needs| arguments(system, linker, ["p", "r", "x"], needs).join(" ");
    assert_eq!(line(System::Gnu, "cc", "-lc"), "p r -o x -Wl,--gc-sections,--strip-debug -lc");
    assert_eq!(line(System::Apple, "clang", "-lc"), "p r -o x -Wl,-dead_strip,-S -lc");
    let microsoft = |linker| line(System::Microsoft, linker, "a.lib /defaultlib:b");
    assert_eq!(microsoft(r"C:\VC\LINK.EXE"), "p r /OUT:x /NOLOGO /OPT:REF a.lib /defaultlib:b");
    assert_eq!(microsoft("cl"), "p r /Fex /nologo /link /OPT:REF a.lib /defaultlib:b");
    assert_eq!(microsoft("clang"), "p r -o x -Wl,/OPT:REF -Wl,a.lib -Wl,/defaultlib:b");
}
