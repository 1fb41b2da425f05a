//! Where the register allocator keeps each value of the machine.

use std::collections::{BTreeMap, BTreeSet};

use argus_core::Program;
use cranelift_codegen::ir::ValueLabel;
use native::NativeError;
use native::listing::{Assembly, Location, Role};

use super::assembly::{list_code, list_each, spilled_field};
use super::listing::counted;
use super::lowered::Lowered;
use super::{Line, LineKind, Listing};
use crate::Options;
use crate::lower::{BUSY, MACHINE, label_name};

/// The chart's headings are repeated at the first label after this many lines.
const LINES_BETWEEN_HEADINGS: usize = 30;

/// For each function: the places where each field is kept, the spills, and then the machine code
/// beside a chart of where the busy fields are as each instruction starts.
pub fn register_allocation(
    program: &Program,
    options: Options,
    target: Option<&str>,
) -> Result<Listing, NativeError> {
    list_each(program, options, target, |lowered, assembly| {
        let mut lines = vec![lowered.heading(format!("{}:", lowered.name))];
        let comment = |text| Line::new(LineKind::Comment, format!("    ; {text}"));
        lines.extend(summary(assembly).into_iter().map(comment));
        lines.extend(chart(lowered, assembly));
        lines
    })
}

fn summary(assembly: &Assembly) -> Vec<String> {
    let mut homes = BTreeMap::<_, BTreeSet<_>>::new();
    for range in &assembly.live_ranges {
        let order = (range.label != MACHINE.label(), range.label.as_u32());
        homes.entry((order, label_name(range.label))).or_default().insert(&range.location);
    }
    let mut summary: Vec<_> = (homes.into_iter())
        .map(|((_, name), places)| format!("{name:10} {}", joined(places, ", ")))
        .collect();

    let count = |is_counted: fn(Role) -> bool| {
        assembly.lines.iter().filter(|line| is_counted(line.role)).count()
    };
    summary.push(format!(
        "{}, {} and {}",
        counted(count(|role| matches!(role, Role::Spill(_))), "spill", "spills"),
        counted(count(|role| matches!(role, Role::Reload(_))), "reload", "reloads"),
        counted(count(|role| role == Role::Copy), "copy", "copies"),
    ));
    let mut slots = BTreeMap::<_, BTreeSet<_>>::new();
    for (index, line) in assembly.lines.iter().enumerate() {
        if let Role::Spill(slot) | Role::Reload(slot) = line.role {
            slots.entry(slot).or_default().extend(spilled_field(assembly, index));
        }
    }
    summary.extend(slots.into_iter().map(|(slot, fields)| {
        let holds = if fields.is_empty() { "no named value".into() } else { joined(fields, ", ") };
        format!("{:10} {holds}", Location::Stack(slot))
    }));
    summary
}

/// One field's places, for each line of the assembly.
struct Column {
    name: &'static str,
    places: Vec<String>,
    width: usize,
}

impl Column {
    fn new(assembly: &Assembly, label: ValueLabel) -> Option<Self> {
        let index = |offset| assembly.lines.partition_point(|line| line.offset < offset);
        // An old value can outlive the making of the next, so a field can be in two places.
        let mut places = vec![BTreeSet::new(); assembly.lines.len()];
        for range in assembly.live_ranges.iter().filter(|range| range.label == label) {
            for each in &mut places[index(range.offsets.start)..index(range.offsets.end)] {
                each.insert(&range.location);
            }
        }
        let places: Vec<_> = places.into_iter().map(|each| joined(each, ",")).collect();
        let (name, widest) = (label_name(label), places.iter().map(String::len).max()?);
        (widest > 0).then(|| Self { name, places, width: 1 + widest.max(name.len()) })
    }
}

fn chart(lowered: &Lowered, assembly: &Assembly) -> Vec<Line> {
    let fields = [MACHINE].into_iter().chain(BUSY);
    let columns: Vec<_> = fields.filter_map(|field| Column::new(assembly, field.label())).collect();
    let row = |cell: &dyn Fn(&Column) -> &str| -> String {
        columns.iter().map(|column| format!("{:1$}", cell(column), column.width)).collect()
    };
    let headings = Line::new(LineKind::Comment, row(&|column| column.name).trim_end());
    let (mut lines, mut headed) = (vec![headings.clone()], 0);
    // The index of the next line of assembly, and of the last one charted since a label.
    let (mut index, mut above): (_, Option<usize>) = (0, None);
    for mut line in list_code(lowered, assembly) {
        let mut cells = row(&|_| "");
        if line.kind == LineKind::Label {
            above = None;
            let is_charted = columns.iter().any(|column| !column.places[index].is_empty());
            if is_charted && lines.len() - headed > LINES_BETWEEN_HEADINGS {
                headed = lines.len();
                lines.push(headings.clone());
            }
        } else if line.kind == LineKind::Code {
            // In the midst of the allocator's own moves, Cranelift does not say what is where.
            if assembly.lines[index].role == Role::Code {
                cells = row(&|column| match column.places[index].as_str() {
                    "" => "",
                    same if above.is_some_and(|above| column.places[above] == same) => "|",
                    place => place,
                });
                above = Some(index);
            }
            index += 1;
        }
        line.text = cells + &line.text;
        lines.push(line);
    }
    lines
}

fn joined(items: impl IntoIterator<Item = impl ToString>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}
