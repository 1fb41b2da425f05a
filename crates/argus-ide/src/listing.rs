//! The stages of compilation, for "Under the hood".

use serde::{Deserialize, Serialize};

use super::program::Draft;
use super::{Answer, Refusal, Session};
use argus_codegen::OptLevel;
use argus_codegen::Options;
use argus_codegen::dump;

/// The largest program that is listed, in statements and tests. A listing is made as the user types.
const MAX_NODES: u32 = 3000;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "ListingRequest"))]
pub struct Request {
    program: Draft,
    #[cfg_attr(test, ts(type = "string"))]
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

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Listing {
    lines: Vec<ListingLine>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct ListingLine {
    kind: String,
    text: String,
    note: String,
    source_line: Option<u32>,
}

pub fn list(session: &Session, request: Request) -> Answer<Listing> {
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
        ListingLine {
            kind,
            text: line.text,
            note: line.note,
            source_line: line.source_lines.first().copied(),
        }
    };
    Ok(Listing { lines: listing.lines.into_iter().map(line).collect() })
}
