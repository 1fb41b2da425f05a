//! Listings of machine code.

use argus_core::Program;
use cranelift_codegen::ir::SourceLoc;
use native::NativeError;
use native::listing::{Assembly, Location, Role, assemble};

use super::lowered::{Lowered, lower};
use super::{Line, LineKind, Listing};
use crate::Options;
use crate::lower::label_name;

/// The machine code, with each instruction's offset in its function.
pub fn assembly(
    program: &Program,
    options: Options,
    target: Option<&str>,
) -> Result<Listing, NativeError> {
    list_each(program, options, target, |lowered, assembly| {
        let heading = lowered.heading(format!("{}:", lowered.name));
        [heading].into_iter().chain(list_code(lowered, assembly)).collect()
    })
}

pub(super) fn list_each(
    program: &Program,
    options: Options,
    target: Option<&str>,
    list: impl Fn(&Lowered, &Assembly) -> Vec<Line>,
) -> Result<Listing, NativeError> {
    let (functions, isa) = lower(program, options, target)?;
    let functions =
        functions.iter().map(|each| Ok(list(each, &assemble(each.function.clone(), &*isa)?)));
    Ok(Listing::of_functions(functions.collect::<Result<_, NativeError>>()?))
}

/// Labels, quotations of the source, and a [`LineKind::Code`] for each line of the assembly.
pub(super) fn list_code(lowered: &Lowered, assembly: &Assembly) -> Vec<Line> {
    let mut writer = lowered.writer();
    for (index, line) in assembly.lines.iter().enumerate() {
        if let Some(label) = &line.label {
            writer.label(Line::new(LineKind::Label, format!("{label}:")));
        }
        let text = format!("{:6x}  {}", line.offset, line.text);
        match (line.role, line.role.note(), spilled_field(assembly, index)) {
            // The first location is that of the procedure's heading.
            (Role::Prologue, ..) => writer.instruction(text, SourceLoc::new(0), false),
            (_, Some(note), Some(field)) => writer.without_line(text, &format!("{note} {field}")),
            (_, Some(note), None) => writer.without_line(text, note),
            (_, None, _) => {
                let touches_memory = text.contains(['[', '(']);
                writer.instruction(text, line.source.unwrap_or_default(), touches_memory);
            }
        }
    }
    writer.lines
}

/// The field that a line spills or reloads, if it is known.
pub(super) fn spilled_field(assembly: &Assembly, index: usize) -> Option<&'static str> {
    // Live ranges start and end only at the IR's own instructions.
    let (slot, line) = match assembly.lines[index].role {
        Role::Spill(slot) => {
            (slot, assembly.lines[index..].iter().find(|next| next.role == Role::Code)?)
        }
        Role::Reload(slot) => (slot, &assembly.lines[index]),
        _ => return None,
    };
    let started = assembly.live_ranges.partition_point(|range| range.offsets.start <= line.offset);
    let range = (assembly.live_ranges[..started].iter())
        .rfind(|range| range.location == Location::Stack(slot))?;
    range.offsets.contains(&line.offset).then(|| label_name(range.label))
}

/// The listing takes Cranelift's passes one by one, with labels and locations of its own.
#[test]
fn the_listed_bytes_are_those_that_are_run() {
    use argus_core::{Recursion, Source, check};
    use native::{OptLevel, TARGETS};

    let text = "procedure main { while (!atBone) { if (isClear) forward; else left; } home; }
        procedure left { turn; turn; turn; if (false) bark; }
        procedure home { if (atDoor || hasBone) bark; else { left; home; } drop; }";
    let program = check(&Source::new("p", text), Recursion::allowed_if(true)).unwrap();
    for (target, level) in
        TARGETS.iter().flat_map(|&t| [(t, OptLevel::Plain), (t, OptLevel::Optimised)])
    {
        let options = Options { level, guards: true };
        let (listed, isa) = lower(&program, options, Some(target)).unwrap();
        let run = crate::lower::Lowerer::new(&program, options.into(), &*isa).unwrap();
        for (listed, (run, _)) in listed.into_iter().zip(run) {
            let mut context = cranelift_codegen::Context::for_function(run);
            let run = context.compile(&*isa, &mut Default::default()).unwrap();
            assert_eq!(
                assemble(listed.function, &*isa).unwrap().bytes,
                run.code_buffer(),
                "{target}"
            );
        }
    }
}
