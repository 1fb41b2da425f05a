//! From a checked program to Cranelift IR. This one lowering is behind `run`, `dump` and `build`.
//!
//! [`argus_runtime::compiled`] states the contract that the code keeps to.

mod guards;
mod known;
mod machine;
mod plan;
mod world;

use argus_runtime::compiled::{Exit, Site};
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{
    AbiParam, Block, ExtFuncData, ExternalName, FuncRef, Function, InstBuilder, Signature,
    StackSlot, UserExternalName, UserFuncName, Value,
};
use cranelift_codegen::isa::TargetIsa;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};
use rustc_hash::FxHashMap;

use super::ast::{Condition, ConditionKind, Statement, StatementKind};
use super::program::place;
use super::{Program, Span};
use crate::native::Tuning;
use known::Known;
use machine::{DEPTH, Field};
pub(super) use plan::Plan;

/// How a program is lowered.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Options {
    /// Plain code has a function for each procedure and keeps the world in memory. Optimised code
    /// inlines, keeps it in registers, and skips checks whose answer is known.
    pub tuning: Tuning,
    /// Whether steps are counted and loops watched. Without that, an endless loop really is endless.
    pub guards: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { tuning: Tuning::Optimised, guards: true }
    }
}

/// What an instruction was made for. Its source location is an index into a list of these.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Origin {
    pub line: u32,
    pub note: &'static str,
}

/// Lowers the functions of a program, one at a time. Function `n` is called `u0:n`.
pub struct Lowerer<'a> {
    program: &'a Program,
    options: Options,
    isa: &'a dyn TargetIsa,
    context: FunctionBuilderContext,
    pub plan: Plan,
    /// The sites of all functions so far.
    pub sites: Vec<Site>,
}

impl<'a> Lowerer<'a> {
    pub fn new(program: &'a Program, options: Options, isa: &'a dyn TargetIsa) -> Self {
        let main = program.main();
        let place = place(program.source(), main, program.procedures()[main].name.span);
        Self {
            program,
            options,
            isa,
            context: FunctionBuilderContext::new(),
            plan: Plan::new(program, options.tuning == Tuning::Optimised),
            sites: vec![Site { exit: Exit::StepLimit, place, inlined_at: None }],
        }
    }

    pub fn function(&mut self, index: usize) -> (Function, Vec<Origin>) {
        let procedure = self.plan.functions[index];
        let name = UserFuncName::user(0, index as u32);
        let mut function = Function::with_name_signature(name, signature(self.isa));
        let mut builder = FunctionBuilder::new(&mut function, &mut self.context);
        let entry = builder.create_block();
        builder.append_block_params_for_function_params(entry);
        let mut lowering = Lowering {
            program: self.program,
            options: self.options,
            plan: &self.plan,
            sites: &mut self.sites,
            machine: builder.block_params(entry)[0],
            builder,
            origins: Vec::new(),
            registers: Vec::new(),
            callees: FxHashMap::default(),
            exits: [None; 2],
            watches: Vec::new(),
            depth: None,
            known: Known::default(),
            scope: Scope { procedure, inlined_at: None, inlined_depth: 0, loop_depth: 0 },
        };
        lowering.enter(entry);
        lowering.procedure();
        let Lowering { builder, origins, .. } = lowering;
        builder.finalize(self.isa.frontend_config());
        (function, origins)
    }
}

/// The signature of every compiled procedure.
pub fn signature(isa: &dyn TargetIsa) -> Signature {
    Signature {
        params: vec![AbiParam::new(I64)],
        returns: vec![AbiParam::new(I32)],
        call_conv: isa.default_call_conv(),
    }
}

/// The lowering of one function.
struct Lowering<'a> {
    program: &'a Program,
    options: Options,
    plan: &'a Plan,
    sites: &'a mut Vec<Site>,
    builder: FunctionBuilder<'a>,
    origins: Vec<Origin>,
    /// The function's parameter.
    machine: Value,
    registers: Vec<(Field, Variable)>,
    callees: FxHashMap<u32, FuncRef>,
    /// The blocks that stop the run, without and with storing the registers first.
    exits: [Option<Block>; 2],
    watches: Vec<StackSlot>,
    /// The calls in progress on entry, if there can be too many.
    depth: Option<Value>,
    known: Known,
    scope: Scope,
}

/// Where in the source the lowering is.
#[derive(Clone, Copy)]
struct Scope {
    procedure: usize,
    inlined_at: Option<u32>,
    inlined_depth: i64,
    loop_depth: usize,
}

impl Lowering<'_> {
    fn is_optimised(&self) -> bool {
        self.options.tuning == Tuning::Optimised
    }

    fn procedure(&mut self) {
        let procedure = &self.program.procedures()[self.scope.procedure];
        let heading = self.program.source().line_of(procedure.name.span.start);
        self.locate(heading);
        if self.is_optimised() {
            self.keep_busy_fields_in_registers();
        }
        self.depth = self.plan.max_frames.is_none().then(|| self.get(DEPTH));
        let entered_in = self.program.graph.starts_cycle[self.scope.procedure]
            .then(|| self.noting("the state on entry", Self::fingerprint));

        self.statement(&procedure.body);
        self.locate(heading);
        self.store_registers();
        self.give("returned", 0);
        self.finish_exits(entered_in);
    }

    fn statement(&mut self, statement: &Statement) {
        let span = statement.span;
        self.locate(statement.line);
        match &statement.kind {
            StatementKind::Command(command) => self.command(*command, span),
            StatementKind::Call(name) => self.call(self.program.callee(name), span),
            StatementKind::Block(body) => body.iter().for_each(|each| self.statement(each)),
            StatementKind::Assert(condition) => {
                self.require(Exit::Assertion, span, |this, yes, no| {
                    this.condition(condition, yes, no)
                });
                self.assume(self.known, condition, true);
            }
            StatementKind::If(condition, then, otherwise) => {
                self.choice(condition, then, otherwise.as_deref());
            }
            StatementKind::While(condition, body) => self.repetition(statement, condition, body),
        }
    }

    fn choice(&mut self, condition: &Condition, then: &Statement, otherwise: Option<&Statement>) {
        let yes = self.builder.create_block();
        let no = otherwise.map(|otherwise| (self.builder.create_block(), otherwise, false));
        let (done, known) = (self.builder.create_block(), self.known);
        self.condition(condition, yes, no.map_or(done, |(block, ..)| block));
        for (block, arm, answer) in [(yes, then, true)].into_iter().chain(no) {
            self.enter(block);
            self.assume(known, condition, answer);
            self.statement(arm);
            self.jump(done);
        }
        self.enter(done);
        self.known = Known::default();
    }

    fn repetition(&mut self, statement: &Statement, condition: &Condition, body: &Statement) {
        let watch = self.options.guards.then(|| self.begin_watch());
        // Optimised code tests both before the loop and at its foot, which saves a jump each round.
        let head = (!self.is_optimised()).then(|| self.builder.create_block());
        let (round, done) = (self.builder.create_block(), self.builder.create_block());
        if let Some(head) = head {
            self.jump(head);
            self.builder.switch_to_block(head);
        }
        self.condition(condition, round, done);

        self.builder.switch_to_block(round);
        self.locate(statement.line);
        if let Some(watch) = watch {
            self.guard_round(watch, statement.span);
        }
        self.assume(Known::default(), condition, true);
        self.scope.loop_depth += 1;
        self.statement(body);
        self.scope.loop_depth -= 1;

        self.locate(statement.line);
        match head {
            Some(head) => {
                self.jump(head);
                self.builder.seal_block(head);
            }
            None => self.condition(condition, round, done),
        }
        self.builder.seal_block(round);
        self.enter(done);
        self.assume(Known::default(), condition, false);
    }

    fn call(&mut self, procedure: usize, span: Span) {
        self.guard_call(span);
        let Some(function) = self.plan.function_of[procedure] else {
            let (outer, inlined_at) = (self.scope, Some(self.site(Exit::Call, span)));
            self.scope =
                Scope { procedure, inlined_at, inlined_depth: outer.inlined_depth + 1, ..outer };
            self.statement(&self.program.procedures()[procedure].body);
            self.scope = outer;
            return;
        };
        self.pass_depth();
        self.store_registers();
        let callee = self.import(function);
        let call = self.builder.ins().call(callee, &[self.machine]);
        self.stop_if(self.builder.inst_results(call)[0], Exit::Call, span);
        self.load_registers();
        self.known = Known::default();
    }

    fn import(&mut self, function: u32) -> FuncRef {
        let builder = &mut self.builder;
        *self.callees.entry(function).or_insert_with(|| {
            let signature = builder.import_signature(builder.func.signature.clone());
            let name =
                builder.func.declare_imported_user_function(UserExternalName::new(0, function));
            let name = ExternalName::user(name);
            builder.import_function(ExtFuncData {
                name,
                signature,
                colocated: true,
                patchable: false,
            })
        })
    }

    /// Ends the block with branches to `yes` and `no`; `&&` and `||` skip what they need not ask.
    fn condition(&mut self, condition: &Condition, yes: Block, no: Block) {
        match &condition.kind {
            ConditionKind::Test(test) => {
                self.locate(condition.line);
                self.test(*test, yes, no);
            }
            ConditionKind::Not(inner) => self.condition(inner, no, yes),
            ConditionKind::And(first, second) | ConditionKind::Or(first, second) => {
                let undecided = self.builder.create_block();
                match condition.kind {
                    ConditionKind::And(..) => self.condition(first, undecided, no),
                    _ => self.condition(first, yes, undecided),
                }
                self.enter(undecided);
                self.condition(second, yes, no);
            }
        }
    }

    fn assume(&mut self, before: Known, condition: &Condition, answer: bool) {
        if self.is_optimised() {
            self.known = before.given(condition, answer);
        }
    }
}
