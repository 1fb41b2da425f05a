//! `lithos run`

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use argus_lithos::lithos::genome_file::{Header, read_genomes};
use argus_lithos::lithos::interpret::{self, Halt};
use argus_lithos::lithos::{Input, Limits, Program, float_word};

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
    /// The words that memory starts with: whole numbers, decimals, or lists such as [1 2 3]
    #[arg(long, value_name = "W,W,...", value_parser = parse_words, allow_hyphen_values = true)]
    input: Option<Arguments>,
    /// Fixes the bits that RANDOM gives
    #[arg(long, value_name = "K", default_value_t = 0)]
    pub key: u64,
    #[command(flatten)]
    limits: LimitArgs,
}

/// Each input's word, and its items if it is a list.
#[derive(Clone)]
struct Arguments {
    words: Vec<i32>,
    lists: Vec<Vec<i32>>,
}

impl StartArgs {
    /// The limits, and an input that fits in them.
    pub fn checked(&self, header: &Header) -> Result<(Limits, Input<'_>), Failure> {
        let limits = self.limits.limits(header)?;
        let input = self
            .input
            .as_ref()
            .map(|it| Input::with_lists(&it.words, &it.lists))
            .unwrap_or_default();
        let (words, memory) = (input.words().len(), limits.memory());
        if words > memory {
            return Err(format!("--input has {words} words, but Max Memory is {memory}").into());
        }
        Ok((limits, input))
    }
}

fn parse_words(text: &str) -> Result<Arguments, String> {
    let mut in_list = false;
    let ends_argument = |c| {
        in_list = c == '[' || in_list && c != ']';
        c == ',' && !in_list
    };
    let mut arguments = Arguments { words: Vec::new(), lists: Vec::new() };
    for argument in text.split_terminator(ends_argument).map(str::trim) {
        if let Some(items) = argument.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            let items = items.split([' ', ',']).filter(|item| !item.is_empty());
            let list: Vec<i32> = items.map(parse_word).collect::<Result<_, _>>()?;
            arguments.lists.resize(arguments.words.len(), Vec::new());
            arguments.words.push(list.len() as i32);
            arguments.lists.push(list);
        } else {
            arguments.words.push(parse_word(argument)?);
        }
    }
    Ok(arguments)
}

fn parse_word(word: &str) -> Result<i32, String> {
    let decimal = word.parse().ok().filter(|value: &f32| value.is_finite() && word.contains('.'));
    let range = format_args!("from {} to {}", i32::MIN, i32::MAX);
    (word.parse().ok().or(decimal.map(float_word)))
        .ok_or_else(|| format!("`{word}` is not a whole number {range}, a decimal or a list"))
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
            false if args.json => runner.run_whole(index, input, args.start.key),
            false => runner.run_without_memory(index, input, args.start.key),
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
    input: Input,
    key: u64,
) -> io::Result<Halt> {
    writeln!(out, " step  index  opcode     sp  stack, top on the right")?;
    let mut written = Ok(());
    let halt = interpret::run_observed(program, limits, input, key, |index, machine| {
        if written.is_err() {
            return;
        }
        let interpret::Registers { steps, sp, .. } = machine.registers;
        let (opcode, words) = (program[index].gene(), machine.memory.len());
        let depths = (0..TRACED_WORDS.min(words)).rev();
        let stack: String =
            depths.map(|depth| format!(" {}", machine.memory[(sp + depth) % words])).collect();
        written = writeln!(out, "{steps:>5}  {index:>5}  {opcode:<6}  {sp:>5} {stack}");
    });
    written.map(|()| halt)
}
