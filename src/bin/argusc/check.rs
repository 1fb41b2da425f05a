//! `argusc check`.

use serde_json::json;

use crate::options::ProgramArgs;
use crate::output::{Outcome, diagnostics_json, print, with_json};

/// Report a program's errors and warnings, without running it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  argusc check walk.argus")]
pub struct Args {
    #[command(flatten)]
    program: ProgramArgs,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

pub fn main(args: Args) -> Outcome {
    let program = with_json(args.json, json!({}), args.program.load())?;
    if args.json {
        let diagnostics = diagnostics_json(program.warnings(), program.source());
        print(&format!("{}\n", json!({ "outcome": "ok", "diagnostics": diagnostics })))?;
    }
    Ok(true)
}
