//! Listings of the tokens and of the syntax tree.

use argus_core::ast::{Condition, ConditionKind, Procedure, Statement, StatementKind};
use argus_core::{Source, lex};
use text::printable;

use super::{Line, LineKind, Listing};

/// The most levels of the tree that a line draws. Each takes room on every line below it.
const DRAWN_LEVELS: usize = 20;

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
        listing.lines.push(Line::new(kind, text).tied_to(&[line]));
    }
    listing
}

/// The tree, a node to a line. It needs only a program that parses.
pub fn ast(source: &Source, procedures: &[Procedure]) -> Listing {
    let mut listing = Listing::default();
    for Procedure { name, body } in procedures {
        let line = source.line_of(name.span.start);
        listing.lines.push(node_line(LineKind::Heading, format!("procedure {}", name.text), line));
        let children = body.kind.children().map(|each| Node::Statement("", each));
        list_nodes(&mut listing, &mut Vec::new(), children.collect());
    }
    listing
}

fn node_line(kind: LineKind, text: String, line: u32) -> Line {
    Line::new(kind, text).noted(format!("line {line}")).tied_to(&[line])
}

/// `trunks` has what is drawn for each level above.
fn list_nodes(listing: &mut Listing, trunks: &mut Vec<&str>, nodes: Vec<Node>) {
    let indent = match trunks.len().checked_sub(DRAWN_LEVELS) {
        None | Some(0) => trunks.concat(),
        Some(hidden) => format!("(+{hidden}) {}", trunks[hidden..].concat()),
    };
    for (index, node) in nodes.iter().enumerate() {
        let (branch, trunk) =
            if index + 1 == nodes.len() { ("`- ", "   ") } else { ("|- ", "|  ") };
        let (text, line, children) = node.parts();
        listing.lines.push(node_line(LineKind::Code, format!("{indent}{branch}{text}"), line));
        if !children.is_empty() {
            trunks.push(trunk);
            list_nodes(listing, trunks, children);
            trunks.pop();
        }
    }
}

enum Node<'a> {
    /// With its role in its parent.
    Statement(&'static str, &'a Statement),
    Condition(&'a Condition),
}

impl Node<'_> {
    /// Its text, its source line and its children.
    fn parts(&self) -> (String, u32, Vec<Self>) {
        match *self {
            Self::Statement(role, statement) => {
                let (text, roles): (_, &[_]) = match &statement.kind {
                    StatementKind::Command(command) => (format!("command {}", command.name()), &[]),
                    StatementKind::Call(name) => (format!("call {name}"), &[]),
                    StatementKind::Block(_) => ("block".into(), &[]),
                    StatementKind::Assert(_) => ("assert".into(), &[]),
                    StatementKind::If(..) => ("if".into(), &["then: ", "else: "]),
                    StatementKind::While(..) => ("while".into(), &["do: "]),
                };
                let within = (statement.kind.children().enumerate())
                    .map(|(n, child)| Self::Statement(roles.get(n).unwrap_or(&""), child));
                let condition = statement.kind.condition().map(Self::Condition);
                let children = condition.into_iter().chain(within).collect();
                (format!("{role}{text}"), statement.line, children)
            }
            Self::Condition(condition) => {
                let text = match condition.kind {
                    ConditionKind::Test(test) => format!("test {}", test.name()),
                    ConditionKind::Not(_) => "not".into(),
                    ConditionKind::And(..) => "and".into(),
                    ConditionKind::Or(..) => "or".into(),
                };
                (text, condition.line, condition.kind.children().map(Self::Condition).collect())
            }
        }
    }
}
