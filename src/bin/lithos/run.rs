//! `lithos run`

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use argus_lithos::lithos::interpret::Halt;
use argus_lithos::lithos::notation::read_genomes;

use crate::failure::Failure;
use crate::options::{EngineArgs, LimitArgs};

/// Run each genome in a file once, and print how it ended
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lithos run factorial.lithos --input=10")]
pub struct Args {
    /// A genome file, or a population file (.pop)
    file: PathBuf,
    /// The words that memory starts with
    #[arg(long, value_name = "W,W,...", value_parser = parse_words, allow_hyphen_values = true)]
    input: Option<Box<[i32]>>,
    /// Fixes the bits that RANDOM gives
    #[arg(long, value_name = "K", default_value_t = 0)]
    key: u64,
    #[command(flatten)]
    limits: LimitArgs,
    /// Print one JSON object a line, with the whole memory
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: EngineArgs,
}

fn parse_words(list: &str) -> Result<Box<[i32]>, String> {
    let parse = |word: &str| {
        let range = format_args!("from {} to {}", i32::MIN, i32::MAX);
        word.trim().parse().map_err(|_| format!("`{word}` is not a whole number {range}"))
    };
    list.split_terminator(',').map(parse).collect()
}

pub fn main(args: Args) -> Result<(), Failure> {
    let limits = args.limits.limits()?;
    let input = args.input.unwrap_or_default();
    if input.len() > limits.memory() {
        let (words, memory) = (input.len(), limits.memory());
        return Err(format!("--input has {words} words, but Max Memory is {memory}").into());
    }
    let genomes = read_genomes(&args.file)?;
    let mut engine = args.engine.start(limits)?;
    engine.load(&genomes);
    let mut runner = engine.runner();
    let mut out = BufWriter::new(io::stdout().lock());
    for index in 0..genomes.len() {
        let halt = runner.run_whole(index, &input, args.key);
        let line = if args.json { serde_json::to_string(&halt)? } else { summary(&halt) };
        writeln!(out, "{line}")?;
    }
    Ok(out.flush()?)
}

fn summary(Halt { top, second, sp, steps, timed_out, draws, .. }: &Halt) -> String {
    let ending = if *timed_out { "timed out" } else { "halted" };
    format!("{ending}: top {top}, second {second}, sp {sp}, steps {steps}, draws {draws}")
}
