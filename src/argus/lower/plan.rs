//! Decides which procedures become functions, and which are inlined.

use argus_runtime::MAX_DEPTH;

use crate::argus::Program;

/// A procedure of at most this many nodes is smaller than the code to call it.
const TINY: usize = 8;
/// The largest procedure that is inlined, in nodes.
const LARGEST: usize = 200;
/// How many nodes the copies of one procedure may add to a program, unless it is tiny.
const GROWTH: usize = 64;

pub struct Plan {
    /// The procedure of each function.
    pub functions: Vec<usize>,
    /// The function of each procedure that has one. Calls of the others are inlined.
    pub function_of: Vec<Option<u32>>,
    /// The most functions that can be active at once, if the calls alone bound that.
    pub max_frames: Option<usize>,
}

impl Plan {
    pub fn new(program: &Program, inline: bool) -> Self {
        let graph = &program.graph;
        let count = program.procedures().len();
        let is_function = if inline { not_inlined(program) } else { vec![true; count] };
        let functions: Vec<_> = (0..count).filter(|&procedure| is_function[procedure]).collect();
        let mut function_of = vec![None; count];
        for (function, &procedure) in functions.iter().enumerate() {
            function_of[procedure] = Some(function as u32);
        }
        let recurses = (0..count).any(|each| graph.is_reached[each] && graph.starts_cycle[each]);
        let max_frames = (!recurses && count <= MAX_DEPTH).then_some(functions.len());
        Self { functions, function_of, max_frames }
    }
}

/// Sizes count what has been inlined into a procedure, so the program grows linearly at worst.
fn not_inlined(program: &Program) -> Vec<bool> {
    let graph = &program.graph;
    let reached = || graph.callees_first.iter().copied().filter(|&each| graph.is_reached[each]);
    let count = program.procedures().len();
    let mut callers = vec![0; count];
    reached().flat_map(|each| &graph.calls[each]).for_each(|call| callers[call.callee] += 1);

    let (mut is_function, mut inlined_size) = (vec![false; count], vec![0; count]);
    for procedure in reached() {
        let inlined = graph.calls[procedure].iter().map(|call| inlined_size[call.callee]);
        let size =
            program.procedures()[procedure].body.shape.nodes as usize + inlined.sum::<usize>();
        let is_small =
            || size <= TINY || size <= LARGEST && size * (callers[procedure] - 1) <= GROWTH;
        if procedure != program.main() && !graph.starts_cycle[procedure] && is_small() {
            inlined_size[procedure] = size;
        } else {
            is_function[procedure] = true;
        }
    }
    is_function
}
