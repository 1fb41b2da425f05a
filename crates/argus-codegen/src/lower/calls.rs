//! Calls: inlined, real, and those that join the parts of a function that was split.

use argus_runtime::compiled::Exit;
use cranelift_codegen::ir::{ExtFuncData, ExternalName, InstBuilder, UserExternalName, Value};

use super::known::Known;
use super::plan::{SPLIT_AT, UNROLLINGS};
use super::{Job, Lowering, Scope};
use argus_core::Span;
use argus_core::ast::Statement;

/// Less code than this is not worth a function, however long its parent has grown.
const SMALLEST_PART: usize = 50;

impl<'p> Lowering<'_, 'p> {
    pub(super) fn call(&mut self, procedure: usize, span: Span) {
        self.guard_call(span);
        let outer = self.scope;
        let unrolls = procedure == outer.procedure
            && self.plan.unrolls[procedure]
            && outer.unrolled < UNROLLINGS;
        match self.plan.function_of[procedure] {
            Some(function) if !unrolls => {
                self.pass_depth();
                let stopped = self.call_function(function);
                self.stop_if(stopped, Exit::Call, span);
                self.load_registers();
            }
            _ => {
                self.scope = Scope {
                    procedure,
                    inlined_at: Some(self.site(Exit::Call, span)),
                    inlined_depth: outer.inlined_depth + 1,
                    unrolled: outer.unrolled + usize::from(unrolls),
                    ..outer
                };
                self.statement(&self.program.procedures()[procedure].body);
                self.scope = outer;
            }
        }
    }

    /// Lowers statements in order: here while the function has room, and then in parts of their own.
    pub(super) fn sequence(&mut self, mut statements: &'p [Statement]) {
        let size = |statement: &Statement| statement.shape.nodes as usize;
        let mut left: usize = statements.iter().map(size).sum();
        while let Some((first, rest)) = statements.split_first() {
            if !self.plan.splits || self.size < SPLIT_AT || left < SMALLEST_PART {
                self.statement(first);
                (statements, left) = (rest, left - size(first));
                continue;
            }
            let (mut count, mut taken) = (0, 0);
            while count < statements.len() && taken < SPLIT_AT {
                (count, taken) = (count + 1, taken + size(&statements[count]));
            }
            let (part, rest) = statements.split_at(count);
            self.call_part(part);
            (statements, left) = (rest, left - taken);
        }
    }

    /// A part is no call of the program's: it takes no step, and only the part leaves a footprint.
    fn call_part(&mut self, part: &'p [Statement]) {
        self.locate(part[0].line);
        let function = self.jobs.len() as u32;
        self.jobs.push(Job { scope: Scope { loop_depth: 0, ..self.scope }, part: Some(part) });
        let stopped = self.call_function(function);
        let (give_up, carry_on) = (self.cold_block(), self.builder.create_block());
        self.branch(stopped, give_up, carry_on);
        self.enter(give_up);
        self.return_status("stopped", 1);
        self.enter(carry_on);
        self.load_registers();
    }

    /// Gives the function's status. The registers are then out of date.
    fn call_function(&mut self, function: u32) -> Value {
        self.finish_turn();
        self.store_registers();
        self.known = Known::default();
        let builder = &mut self.builder;
        let callee = *self.callees.entry(function).or_insert_with(|| {
            let signature = builder.import_signature(builder.func.signature.clone());
            let name = UserExternalName::new(0, function);
            let name = ExternalName::user(builder.func.declare_imported_user_function(name));
            builder.import_function(ExtFuncData {
                name,
                signature,
                colocated: true,
                patchable: false,
            })
        });
        let call = builder.ins().call(callee, &[self.machine]);
        builder.inst_results(call)[0]
    }
}
