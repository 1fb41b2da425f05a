//! Decides which procedures become functions, and which are inlined.

use argus_core::Program;
use argus_runtime::MAX_DEPTH;
use native::NativeError;

use super::{Optimisation, Settings};

// All sizes are in nodes of the syntax tree.

/// A procedure this small is smaller than the code to call it.
const TINY: usize = 8;
/// The largest procedure that is inlined.
const LARGEST_INLINED: usize = 200;
/// How much the copies of one procedure may add to a program, unless it is tiny.
const GROWTH: usize = 64;
/// How many times a small procedure is inlined into itself.
pub const UNROLLINGS: usize = 3;
/// Cranelift's time and memory grow faster than a function does, so beyond this size code goes into
/// further functions.
pub const SPLIT_AT: usize = 400;
/// What is compiled at all, so that no program takes more than seconds or hundreds of megabytes.
const LARGEST_PROGRAM: usize = 150_000;
const LARGEST_UNSPLIT: usize = 50_000;

pub struct Plan {
    /// The function of each procedure that has one, in source order. The others are inlined.
    pub function_of: Vec<Option<u32>>,
    /// Whether each procedure is inlined into itself.
    pub unrolls: Vec<bool>,
    /// Whether a run could have too many calls in progress.
    pub counts_depth: bool,
    /// Whether long functions are split. Not with recursion, whose stack is sized at a frame a call.
    pub splits: bool,
}

impl Plan {
    pub fn new(program: &Program, settings: Settings) -> Result<Self, NativeError> {
        let graph = program.graph();
        let count = program.procedures().len();
        let own_sizes = program.procedures().iter().map(|each| each.body.shape.nodes as usize);
        let own_sizes: Vec<_> = own_sizes.collect();
        let sizes = match settings.includes(Optimisation::Inline) {
            true => sizes_after_inlining(program, &own_sizes),
            false => own_sizes.into_iter().map(Some).collect(),
        };
        let recurses = (0..count).any(|each| graph.is_reached[each] && graph.starts_cycle[each]);
        let counts_depth = recurses || count > MAX_DEPTH;
        let splits = settings.includes(Optimisation::Split) && !counts_depth;

        let sizes_of_functions = || sizes.iter().flatten().copied();
        if sizes_of_functions().sum::<usize>() > LARGEST_PROGRAM {
            return Err(NativeError::TooLarge(format!("{LARGEST_PROGRAM} statements and tests")));
        } else if !splits && sizes_of_functions().any(|size| size > LARGEST_UNSPLIT) {
            let limit = format!("{LARGEST_UNSPLIT} statements and tests in one procedure");
            return Err(NativeError::TooLarge(limit));
        }

        let unrolls = |procedure: usize| {
            let own_calls = graph.calls[procedure].iter().filter(|call| call.callee == procedure);
            let is_small = sizes[procedure].is_some_and(|size| size * UNROLLINGS <= GROWTH);
            settings.includes(Optimisation::Unroll) && is_small && own_calls.count() == 1
        };
        let mut numbers = 0..;
        Ok(Self {
            function_of: sizes.iter().map(|size| size.and_then(|_| numbers.next())).collect(),
            unrolls: (0..count).map(unrolls).collect(),
            counts_depth,
            splits,
        })
    }
}

/// The size of each procedure that remains a function. Since a size counts what has been inlined into
/// the procedure, the program grows linearly at worst.
fn sizes_after_inlining(program: &Program, own_sizes: &[usize]) -> Vec<Option<usize>> {
    let graph = program.graph();
    let reached = || graph.callees_first.iter().copied().filter(|&each| graph.is_reached[each]);
    let count = own_sizes.len();
    let mut callers = vec![0; count];
    reached().flat_map(|each| &graph.calls[each]).for_each(|call| callers[call.callee] += 1);

    let (mut as_function, mut when_inlined) = (vec![None; count], vec![0; count]);
    for procedure in reached() {
        let inlined = graph.calls[procedure].iter().map(|call| when_inlined[call.callee]);
        let size = own_sizes[procedure] + inlined.sum::<usize>();
        let is_small =
            || size <= TINY || size <= LARGEST_INLINED && size * (callers[procedure] - 1) <= GROWTH;
        if procedure != program.main() && !graph.starts_cycle[procedure] && is_small() {
            when_inlined[procedure] = size;
        } else {
            as_function[procedure] = Some(size);
        }
    }
    as_function
}
