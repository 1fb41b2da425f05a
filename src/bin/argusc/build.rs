//! `argusc build`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use argus_lithos::argus::{executable, object};

use crate::options::{CodeArgs, ProgramArgs, StartArgs};
use crate::output::{Failure, Outcome, cannot_write};

/// Make a standalone executable, which takes run's start flags and --json
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  argusc build walk.argus -o walk && ./walk --size 7x5
  argusc build walk.argus -o walk.o --object --target aarch64-unknown-linux-gnu

Linking needs a C compiler: `cc`, or the one that the CC environment variable names.")]
pub struct Args {
    #[command(flatten)]
    program: ProgramArgs,
    /// The file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Stop at the object file
    #[arg(long)]
    object: bool,
    /// Make the object file for another machine
    #[arg(long, value_name = "TRIPLE", requires = "object")]
    target: Option<String>,
    #[command(flatten)]
    code: CodeArgs,
    #[command(flatten)]
    start: StartArgs,
}

pub fn main(args: Args) -> Outcome {
    let program = args.program.load()?;
    let start = args.start.start()?;
    start.scene()?;
    let output = &args.output;
    let is_source =
        output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("argus"));
    if is_source
        || fs::canonicalize(output).ok()
            == Some(fs::canonicalize(&args.program.file).unwrap_or_default())
    {
        let message =
            format!("{} is the name of a source file; choose another for -o", output.display());
        return Err(Failure::Message(message));
    }
    let object = object(&program, args.code.options(), args.target.as_deref(), &start)?;
    let bytes = if args.object { object } else { executable(&object)? };
    replace(output, &bytes, !args.object).map_err(|error| cannot_write(output, error))?;
    Ok(true)
}

/// Makes a new file, as a linker does: the old one may be running, or have other permissions.
#[cfg_attr(not(unix), expect(unused_variables))]
fn replace(path: &Path, bytes: &[u8], is_executable: bool) -> io::Result<()> {
    if path.symlink_metadata().is_ok_and(|old| old.is_file()) {
        fs::remove_file(path)?;
    }
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(
        &mut options,
        if is_executable { 0o777 } else { 0o666 },
    );
    options.write(true).create(true).truncate(true).open(path)?.write_all(bytes)
}
