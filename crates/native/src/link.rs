//! Makes an executable with the system's linker.

use std::path::Path;
use std::process::Command;
use std::{env, fs, io};

/// Why no executable was made.
#[derive(Debug, thiserror::Error)]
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

/// Links an object file with a static library, through `$CC` or else `cc`, and gives the executable.
pub fn link(object: &[u8], library: &[u8], arguments: &str) -> Result<Vec<u8>, LinkError> {
    let folder = tempfile::tempdir()?;
    let [object_path, library_path, output] =
        ["program.o", "runtime.a", "program.exe"].map(|name| folder.path().join(name));
    fs::write(&object_path, object)?;
    fs::write(&library_path, library)?;

    let linker = env::var("CC").ok().filter(|cc| !cc.trim().is_empty()).unwrap_or("cc".into());
    // As for make, CC may hold arguments too.
    let mut words = match Path::new(&linker).is_file() {
        true => vec![linker.as_str()],
        false => linker.split_whitespace().collect(),
    };
    words.extend(match cfg!(target_vendor = "apple") {
        true => ["-Wl,-dead_strip", "-Wl,-S"],
        false => ["-Wl,--gc-sections", "-Wl,--strip-debug"],
    });
    let result = Command::new(words[0])
        .args(&words[1..])
        .args([&object_path, &library_path])
        .args(arguments.split_whitespace())
        .arg("-o")
        .arg(&output)
        .output();
    match result {
        Err(source) => Err(LinkError::NoLinker { linker, source }),
        Ok(result) if result.status.success() => Ok(fs::read(output)?),
        Ok(result) => {
            let messages = String::from_utf8_lossy(&result.stderr).trim_end().into();
            Err(LinkError::Failed { linker, messages })
        }
    }
}
