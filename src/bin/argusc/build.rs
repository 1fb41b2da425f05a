//! `argusc build`.

use std::path::PathBuf;

use argus_lithos::argus::{executable, object};
use files::Output;

use crate::options::{CodeArgs, ProgramArgs, StartArgs};
use crate::output::{Failure, Outcome};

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
    let path = &args.output;
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("argus")) {
        let message =
            format!("{} is the name of a source file; choose another for -o", path.display());
        return Err(Failure::Message(message));
    }
    let inputs = [Some(&args.program.file), args.start.world.world.as_ref()].into_iter().flatten();
    let output = Output::new(is_built).inputs(inputs).executable(!args.object);
    output.check(path)?;
    let object = object(&program, args.code.options(), args.target.as_deref(), &start)?;
    let bytes = if args.object { object } else { executable(&object)? };
    output.write(path, &bytes)?;
    Ok(true)
}

/// Whether a file starts as an ELF, Mach-O or Windows executable does.
fn is_built(file: &[u8]) -> bool {
    [&b"\x7fELF"[..], b"\xcf\xfa\xed\xfe", b"MZ"].iter().any(|magic| file.starts_with(magic))
}
