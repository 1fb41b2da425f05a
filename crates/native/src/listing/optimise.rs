//! Cranelift's optimiser, a pass at a time. It does what `Context::optimize` does.

use cranelift_codegen::Context;
use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::ir::Function;
use cranelift_codegen::isa::TargetIsa;
use cranelift_codegen::settings::{Flags, OptLevel};

use super::{provenance, with_setting};
use crate::NativeError;

/// One step of Cranelift's. The first two are taken even when it does not optimise.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pass {
    /// Removes the blocks that no jump reaches.
    UnreachableCode,
    /// Removes the block parameters that always get the same value.
    ConstantPhis,
    /// The e-graph pass, with its motion of code out of loops switched off.
    Simplify,
    /// The whole e-graph pass. It starts from the same IR as [`Pass::Simplify`].
    Hoist,
}

/// The IR from which Cranelift picks machine instructions.
pub fn optimise(function: Function, isa: &dyn TargetIsa) -> Result<Function, NativeError> {
    let function = remove_constant_phis(remove_unreachable_code(function, isa)?, isa)?;
    match isa.flags().opt_level() {
        OptLevel::None => Ok(function),
        _ => rewrite(&function, isa.flags()),
    }
}

/// The IR after each pass. The last is that of [`optimise`].
pub fn passes(
    function: Function,
    isa: &dyn TargetIsa,
) -> Result<Vec<(Pass, Function)>, NativeError> {
    let reachable = remove_unreachable_code(function, isa)?;
    let function = remove_constant_phis(reachable.clone(), isa)?;
    let mut passes =
        vec![(Pass::UnreachableCode, reachable), (Pass::ConstantPhis, function.clone())];
    if isa.flags().opt_level() != OptLevel::None {
        let in_place = with_setting(isa.flags(), "enable_licm", "false");
        passes.push((Pass::Simplify, rewrite(&function, &in_place)?));
        passes.push((Pass::Hoist, rewrite(&function, isa.flags())?));
    }
    Ok(passes)
}

/// A context that knows the function's jumps and dominators.
pub(super) fn analysed(function: Function) -> Context {
    let mut context = Context::for_function(function);
    context.flowgraph();
    context
}

fn remove_unreachable_code(
    function: Function,
    isa: &dyn TargetIsa,
) -> Result<Function, NativeError> {
    let mut context = analysed(function);
    context.eliminate_unreachable_code(isa)?;
    Ok(context.func)
}

fn remove_constant_phis(function: Function, isa: &dyn TargetIsa) -> Result<Function, NativeError> {
    let mut context = analysed(function);
    context.remove_constant_phis(isa)?;
    context.func.dfg.resolve_all_aliases();
    Ok(context.func)
}

fn rewrite(function: &Function, flags: &Flags) -> Result<Function, NativeError> {
    let mut context = analysed(function.clone());
    context.egraph_pass(flags, &mut ControlPlane::default())?;
    provenance::restore(function, &mut context.func);
    Ok(context.func)
}
