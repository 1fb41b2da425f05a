//! The stages of compilation, for "Under the hood".

use serde::Deserialize;

use super::program::Draft;
use super::{Answer, Refusal, Session};
use argus_codegen::Options;
use argus_codegen::dump;
use native::OptLevel;

/// The largest program that is listed, in statements and tests. A listing is made as the user types.
const MAX_NODES: u32 = 3000;

#[derive(Deserialize)]
pub struct Request {
    program: Draft,
    stage: Stage,
    target: Option<String>,
    guards: bool,
}

/// Named as for `argusc dump --emit`.
#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Stage {
    Ast,
    Clif,
    ClifOpt,
    Asm,
}

pub fn list(session: &Session, request: Request) -> Answer<serde_json::Value> {
    let program = request.program.program(session)?;
    if program.procedures().iter().map(|each| each.body.shape.nodes).sum::<u32>() > MAX_NODES {
        return Err(Refusal(format!(
            "this page lists programs of up to {MAX_NODES} statements and tests; use `argusc dump`"
        )));
    }
    let (target, guards) = (request.target.as_deref(), request.guards);
    let [plain, optimised] =
        [OptLevel::Plain, OptLevel::Optimised].map(|level| Options { level, guards });
    let listing = match request.stage {
        Stage::Ast => dump::ast(program.source(), program.procedures()),
        Stage::Clif => dump::ir(&program, plain, target)?,
        Stage::ClifOpt => dump::ir(&program, optimised, target)?,
        Stage::Asm => dump::assembly(&program, optimised, target)?,
    };
    let line = |line: dump::Line| {
        let kind = format!("{:?}", line.kind).to_lowercase();
        serde_json::json!({ "kind": kind, "text": line.text, "note": line.note, "source_line": line.source_lines.first() })
    };
    Ok(serde_json::json!({ "lines": listing.lines.into_iter().map(line).collect::<Vec<_>>() }))
}
