//! The stages of compilation, for "Under the hood".

mod drawing;
mod layout;

use argus_codegen::dump::{self, LineKind};
use argus_codegen::{OptLevel, Options, TARGETS};
use argus_core::parse;
use serde::{Deserialize, Serialize};

use crate::program::{Draft, first_error};
use crate::{Answer, Refusal, Session};
use drawing::Drawing;

/// The largest program that is compiled, in statements and tests. A listing is made as the user types.
const MAX_NODES: u32 = 3000;
/// The longest listing that is shown.
const MAX_LINES: usize = 100_000;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "ListingRequest"))]
pub struct Request {
    program: Draft,
    stage: Stage,
    /// A triple, or just its processor. With none, it is that of `argusc serve`, or else x86-64.
    target: Option<String>,
    /// As `-O0`.
    #[serde(default)]
    plain: bool,
    guards: bool,
    /// Whether a graph has every block with its instructions, or just an outline.
    #[serde(default)]
    details: bool,
}

/// Named as for `argusc dump --emit`.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
enum Stage {
    Tokens,
    Ast,
    Clif,
    Passes,
    ClifOpt,
    Cfg,
    Regalloc,
    Asm,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Listing {
    lines: Vec<ListingLine>,
    /// For `cfg`, in place of lines.
    drawings: Vec<Drawing>,
    /// The triple that it is for.
    target: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct ListingLine {
    /// The class that colours it.
    kind: &'static str,
    text: String,
    note: String,
    /// Its line of the source, if any, and then those of the inlined calls that led there.
    sources: Vec<u32>,
}

impl From<dump::Line> for ListingLine {
    fn from(line: dump::Line) -> Self {
        let kind = match line.kind {
            LineKind::Pass => "pass",
            LineKind::Heading => "heading",
            LineKind::Label => "label",
            LineKind::Source => "source",
            LineKind::Comment => "comment",
            LineKind::Code => "code",
            LineKind::Added => "added",
            LineKind::Removed => "removed",
        };
        Self { kind, text: line.text, note: line.note, sources: line.source_lines }
    }
}

pub fn list(session: &Session, request: Request) -> Answer<Listing> {
    let (draft, guards) = (request.program, request.guards);
    let own = TARGETS.into_iter().find(|triple| triple.starts_with(std::env::consts::ARCH));
    let triple = request.target.unwrap_or_else(|| own.unwrap_or(TARGETS[0]).into());
    let target = Some(triple.as_str());
    let [plain, optimised] =
        [OptLevel::Plain, OptLevel::Optimised].map(|level| Options { level, guards });
    let chosen = if request.plain { plain } else { optimised };
    let program = || {
        let program = draft.program(session)?;
        match program.procedures().iter().map(|each| each.body.shape.nodes).sum() {
            0..=MAX_NODES => Ok(program),
            _ => Err(too_large(&format!("programs of up to {MAX_NODES} statements and tests"))),
        }
    };

    let mut drawings = Vec::new();
    let listing = match request.stage {
        Stage::Tokens => dump::tokens(&draft.source()?),
        Stage::Ast => {
            let source = draft.source()?;
            dump::ast(&source, &parse(&source).map_err(|errors| first_error(&source, &errors))?)
        }
        Stage::Clif => dump::ir(&program()?, plain, target)?,
        Stage::Passes => dump::passes(&program()?, chosen, target)?,
        Stage::ClifOpt => dump::ir(&program()?, optimised, target)?,
        Stage::Cfg => {
            drawings =
                drawing::draw(dump::control_flow(&program()?, chosen, target)?, request.details);
            dump::Listing::default()
        }
        Stage::Regalloc => dump::register_allocation(&program()?, chosen, target)?,
        Stage::Asm => dump::assembly(&program()?, chosen, target)?,
    };
    if listing.lines.len() > MAX_LINES {
        return Err(too_large(&format!("up to {MAX_LINES} lines")));
    }
    Ok(Listing {
        lines: listing.lines.into_iter().map(Into::into).collect(),
        drawings,
        target: triple,
    })
}

fn too_large(limit: &str) -> Refusal {
    Refusal(format!("this page lists {limit}; use `argusc dump`"))
}
