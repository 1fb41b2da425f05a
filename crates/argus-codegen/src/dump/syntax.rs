//! Listings of the tokens and of the syntax tree.

use super::{LineKind, Listing};
use argus_core::ast::{Condition, ConditionKind, Statement, StatementKind};
use argus_core::{Program, Source, lex};
use text::printable;

/// The position, class and text of each token. Any text has tokens, even if it is no program.
pub fn tokens(source: &Source) -> Listing {
    let mut listing = Listing::default();
    let (mut line, mut column, mut counted) = (0, 0, 0);
    for token in lex(source.text()) {
        let start = token.span.start;
        // Counting on from the last token keeps one very long line quick.
        column = match std::mem::replace(&mut line, source.line_of(start)) == line {
            true => column + source.text()[counted..start].chars().count(),
            false => source.column_of(start),
        };
        counted = start;
        let (position, class) = (format!("{line}:{column}"), token.kind.class());
        let text = format!("{position:8}{class:13}{}", printable(source.slice(token.span), 100));
        let kind = match class {
            "comment" => LineKind::Source,
            "keyword" => LineKind::Heading,
            "command" | "test" => LineKind::Label,
            _ => LineKind::Code,
        };
        listing.push(kind, text, Some(line));
    }
    listing
}

/// The tree, a node to a line.
pub fn ast(program: &Program) -> Listing {
    let mut listing = Listing::default();
    for procedure in program.procedures() {
        let line = program.source().line_of(procedure.name.span.start);
        let text = format!("procedure {}", procedure.name.text);
        listing.push_noted(LineKind::Heading, text, format!("line {line}"), Some(line));
        branches(
            &mut listing,
            "",
            procedure.body.kind.children().map(|each| Node::Statement("", each)).collect(),
        );
    }
    listing
}

enum Node<'a> {
    /// With its role in its parent.
    Statement(&'static str, &'a Statement),
    Condition(&'a Condition),
}

fn branches(listing: &mut Listing, indent: &str, nodes: Vec<Node>) {
    for (index, node) in nodes.iter().enumerate() {
        let (branch, trunk) =
            if index + 1 == nodes.len() { ("`- ", "   ") } else { ("|- ", "|  ") };
        let (text, line, children) = match *node {
            Node::Statement(role, statement) => {
                let (text, roles) = match &statement.kind {
                    StatementKind::Command(command) => {
                        (format!("command {}", command.name()), &[][..])
                    }
                    StatementKind::Call(name) => (format!("call {name}"), &[][..]),
                    StatementKind::Block(_) => ("block".into(), &[][..]),
                    StatementKind::Assert(_) => ("assert".into(), &[][..]),
                    StatementKind::If(..) => ("if".into(), &["then: ", "else: "][..]),
                    StatementKind::While(..) => ("while".into(), &["do: "][..]),
                };
                let within = (statement.kind.children().enumerate())
                    .map(|(n, child)| Node::Statement(roles.get(n).unwrap_or(&""), child));
                let condition = statement.kind.condition().map(Node::Condition);
                (
                    format!("{role}{text}"),
                    statement.line,
                    condition.into_iter().chain(within).collect(),
                )
            }
            Node::Condition(condition) => {
                let text = match condition.kind {
                    ConditionKind::Test(test) => format!("test {}", test.name()),
                    ConditionKind::Not(_) => "not".into(),
                    ConditionKind::And(..) => "and".into(),
                    ConditionKind::Or(..) => "or".into(),
                };
                (text, condition.line, condition.kind.children().map(Node::Condition).collect())
            }
        };
        let text = format!("{indent}{branch}{text}");
        listing.push_noted(LineKind::Code, text, format!("line {line}"), Some(line));
        branches(listing, &format!("{indent}{trunk}"), children);
    }
}
