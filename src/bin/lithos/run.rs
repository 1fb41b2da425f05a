//! `lithos run`

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use argus_lithos::lithos::genome_file::{Header, read_genomes};
use argus_lithos::lithos::interpret::{self, Halt};
use argus_lithos::lithos::{Limits, Program};

use crate::failure::Failure;
use crate::options::{EngineArgs, LimitArgs};

/// Words of the stack that a trace shows.
const TRACED_WORDS: usize = 4;

/// Run each genome in a file once, and print how it ended
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lithos run factorial.lithos --input=10
  lithos run factorial.lithos --input=3 --trace")]
pub struct Args {
    /// A genome file, or a population file (.pop)
    file: PathBuf,
    #[command(flatten)]
    start: StartArgs,
    /// Print one JSON object a line, with the whole memory
    #[arg(long)]
    json: bool,
    /// Print each step, with the top of the stack after it
    #[arg(long, conflicts_with = "json")]
    trace: bool,
    #[command(flatten)]
    engine: EngineArgs,
}

/// Everything but the genome that fixes a run.
#[derive(clap::Args)]
pub struct StartArgs {
    /// The words that memory starts with
    #[arg(long, value_name = "W,W,...", value_parser = parse_words, allow_hyphen_values = true)]
    input: Option<Box<[i32]>>,
    /// Fixes the bits that RANDOM gives
    #[arg(long, value_name = "K", default_value_t = 0)]
    pub key: u64,
    #[command(flatten)]
    limits: LimitArgs,
}

impl StartArgs {
    /// The limits, and an input that fits in them.
    pub fn checked(&self, header: &Header) -> Result<(Limits, &[i32]), Failure> {
        let (limits, input) =
            (self.limits.limits(header)?, self.input.as_deref().unwrap_or_default());
        let (words, memory) = (input.len(), limits.memory());
        if words > memory {
            return Err(format!("--input has {words} words, but Max Memory is {memory}").into());
        }
        Ok((limits, input))
    }
}

fn parse_words(list: &str) -> Result<Box<[i32]>, String> {
    let parse = |word: &str| {
        let range = format_args!("from {} to {}", i32::MIN, i32::MAX);
        word.trim().parse().map_err(|_| format!("`{word}` is not a whole number {range}"))
    };
    list.split_terminator(',').map(parse).collect()
}

pub fn main(args: Args) -> Result<(), Failure> {
    let (genomes, header) = read_genomes(&args.file)?;
    let (limits, input) = args.start.checked(&header)?;
    let mut engine = args.engine.start(limits)?;
    engine.load(&genomes);
    let mut runner = engine.runner();
    let mut out = BufWriter::new(io::stdout().lock());
    for index in 0..genomes.len() {
        let halt = match args.trace {
            true => trace(&mut out, engine.program(index), limits, input, args.start.key)?,
            false => runner.run_whole(index, input, args.start.key),
        };
        let line = if args.json { serde_json::to_string(&halt)? } else { halt.to_string() };
        writeln!(out, "{line}")?;
    }
    Ok(out.flush()?)
}

fn trace(
    out: &mut impl Write,
    program: &Program,
    limits: Limits,
    input: &[i32],
    key: u64,
) -> io::Result<Halt> {
    writeln!(out, " step  index  opcode     sp  stack, top on the right")?;
    let mut memory = interpret::initial_memory(limits, input);
    let mut machine = interpret::Machine::new(&mut memory, key);
    let mut written = Ok(());
    machine.run_while(program, limits.time(), |index, machine| {
        let interpret::Registers { steps, sp, .. } = machine.registers;
        let (opcode, words) = (program[index].opcode, machine.memory.len());
        let depths = (0..TRACED_WORDS.min(words)).rev();
        let stack: String =
            depths.map(|depth| format!(" {}", machine.memory[(sp + depth) % words])).collect();
        written = writeln!(out, "{steps:>5}  {index:>5}  {opcode:<6}  {sp:>5} {stack}");
        written.is_ok()
    });
    written.map(|()| machine.halt(program))
}
