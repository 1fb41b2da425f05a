//! From a checked program to Cranelift IR. This one lowering is behind `run`, `dump` and `build`.
//!
//! [`argus_runtime::compiled`] states the contract that the code keeps to.

mod calls;
mod guards;
mod known;
mod machine;
mod options;
mod plan;
mod world;

use std::slice;

use argus_core::Program;
use argus_core::ast::{Condition, ConditionKind, Statement, StatementKind};
use argus_runtime::Command;
use argus_runtime::compiled::{Exit, Site};
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{
    AbiParam, Block, FuncRef, Function, Signature, SourceLoc, StackSlot, UserFuncName, Value,
};
use cranelift_codegen::isa::TargetIsa;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};
use native::NativeError;
use rustc_hash::FxHashMap;

use known::Known;
pub use machine::{BUSY, MACHINE, label_name};
use machine::{DEPTH, Field};
pub use options::{Optimisation, Options, Settings};
use plan::Plan;

/// What an instruction was made for. Its source location is an index into a list of these.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Origin {
    pub line: u32,
    /// If the line was inlined, the site of the call that it stands in for.
    pub inlined_at: Option<u32>,
    pub note: &'static str,
    /// For a test, the block that its branch goes to if it holds.
    pub if_true: Option<Block>,
}

/// Lowers the functions of a program, one at a time. The `n`th is called `u0:n`.
pub struct Lowerer<'p> {
    program: &'p Program,
    settings: Settings,
    isa: &'p dyn TargetIsa,
    context: FunctionBuilderContext,
    plan: Plan,
    /// The functions known so far. Lowering a long one adds its parts.
    jobs: Vec<Job<'p>>,
    done: usize,
    /// Whether values are labelled with the fields that they stand for, which only listings need.
    pub labels_values: bool,
    /// The sites of the functions lowered so far.
    pub sites: Vec<Site>,
}

/// The code for one function: a procedure, or part of a long one.
#[derive(Clone, Copy)]
struct Job<'p> {
    scope: Scope,
    part: Option<&'p [Statement]>,
}

impl<'p> Lowerer<'p> {
    pub fn new(
        program: &'p Program,
        settings: Settings,
        isa: &'p dyn TargetIsa,
    ) -> Result<Self, NativeError> {
        let main = program.main();
        let place = program.source().place(main, program.procedures()[main].name.span);
        let plan = Plan::new(program, settings)?;
        let functions =
            (0..plan.function_of.len()).filter(|&each| plan.function_of[each].is_some());
        let job = |procedure| Job { scope: Scope { procedure, ..Scope::default() }, part: None };
        Ok(Self {
            program,
            settings,
            isa,
            context: FunctionBuilderContext::new(),
            jobs: functions.map(job).collect(),
            plan,
            done: 0,
            labels_values: false,
            sites: vec![Site { exit: Exit::StepLimit, place, inlined_at: None }],
        })
    }

    /// The name of a function that has been lowered or called. That of a part is no Argus name.
    pub fn name(&self, function: usize) -> String {
        let Job { scope, part } = self.jobs[function];
        let name = &self.program.names()[scope.procedure];
        if part.is_some() { format!("{name}_part{function}") } else { name.clone() }
    }

    /// Whether as many functions can be active as there can be calls in progress, not just each once.
    #[cfg(any(feature = "jit", feature = "link"))]
    pub fn is_deep(&self) -> bool {
        self.plan.counts_depth
    }
}

impl Iterator for Lowerer<'_> {
    type Item = (Function, Vec<Origin>);

    fn next(&mut self) -> Option<Self::Item> {
        let Job { scope, part } = *self.jobs.get(self.done)?;
        let name = UserFuncName::user(0, self.done as u32);
        self.done += 1;
        let mut function = Function::with_name_signature(name, signature(self.isa));
        // Locations are stored relative to this, and one less than it would read as none.
        function.params.ensure_base_srcloc(SourceLoc::new(0));
        if self.labels_values {
            function.dfg.collect_debug_info();
        }
        let mut builder = FunctionBuilder::new(&mut function, &mut self.context);
        let entry = builder.create_block();
        builder.append_block_params_for_function_params(entry);
        let mut lowering = Lowering {
            program: self.program,
            settings: self.settings,
            plan: &self.plan,
            jobs: &mut self.jobs,
            sites: &mut self.sites,
            machine: builder.block_params(entry)[0],
            builder,
            origins: Vec::new(),
            registers: Vec::new(),
            callees: FxHashMap::default(),
            exits: [None; 2],
            watches: Vec::new(),
            depth: None,
            size: 0,
            known: Known::default(),
            pending_turn: None,
            scope,
        };
        lowering.enter(entry);
        lowering.function(part);
        let Lowering { builder, origins, .. } = lowering;
        builder.finalize(self.isa.frontend_config());
        Some((function, origins))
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
struct Lowering<'a, 'p> {
    program: &'p Program,
    settings: Settings,
    plan: &'a Plan,
    jobs: &'a mut Vec<Job<'p>>,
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
    /// The nodes lowered so far.
    size: usize,
    known: Known,
    /// The location of the last `turn`, while the sight and the stride are still those from before it.
    pending_turn: Option<SourceLoc>,
    scope: Scope,
}

/// Where in the source the lowering is.
#[derive(Clone, Copy, Default)]
struct Scope {
    procedure: usize,
    inlined_at: Option<u32>,
    inlined_depth: i64,
    /// How many of the inlined calls are the function's own.
    unrolled: usize,
    loop_depth: usize,
}

impl<'p> Lowering<'_, 'p> {
    fn function(&mut self, part: Option<&'p [Statement]>) {
        let procedure = &self.program.procedures()[self.scope.procedure];
        let heading = self.program.source().line_of(procedure.name.span.start);
        self.locate(heading);
        self.label(self.machine, MACHINE);
        if self.settings.includes(Optimisation::Registers) {
            self.keep_busy_fields_in_registers();
        }
        self.depth = self.plan.counts_depth.then(|| self.get(DEPTH));
        let entered_in = self.program.graph().starts_cycle[self.scope.procedure]
            .then(|| self.noting("the state on entry", Self::fingerprint));

        self.body(part.unwrap_or(slice::from_ref(&procedure.body)), Known::default());
        self.locate(heading);
        self.store_registers();
        self.return_status("returned", 0);
        self.finish_exits(entered_in);
    }

    /// Lowers the inside of a function, a branch or a loop. `known` must hold on every way in.
    /// Control then goes elsewhere, so nothing is left pending, and nothing stays known.
    fn body(&mut self, statements: &'p [Statement], known: Known) {
        self.known = known;
        self.sequence(statements);
        self.finish_turn();
        self.known = Known::default();
    }

    fn statement(&mut self, statement: &'p Statement) {
        use StatementKind::{Block, Call};
        if !matches!(statement.kind, StatementKind::Command(Command::Turn) | Block(_) | Call(_)) {
            self.finish_turn();
        }
        self.size += 1 + statement.kind.condition().map_or(0, |each| each.shape.nodes as usize);
        let span = statement.span;
        self.locate(statement.line);
        match &statement.kind {
            StatementKind::Command(command) => self.command(*command, span),
            StatementKind::Call(name) => self.call(self.program.callee(name), span),
            StatementKind::Block(body) => self.sequence(body),
            StatementKind::Assert(condition) => {
                self.require(Exit::Assertion, span, |this, yes, no| {
                    this.condition(condition, yes, no)
                });
                self.known = self.learn(self.known, condition, true);
            }
            StatementKind::If(condition, then, otherwise) => {
                self.if_else(statement, condition, then, otherwise.as_deref());
            }
            StatementKind::While(condition, body) => self.while_loop(statement, condition, body),
        }
    }

    fn if_else(
        &mut self,
        statement: &Statement,
        condition: &Condition,
        then: &'p Statement,
        otherwise: Option<&'p Statement>,
    ) {
        let yes = self.builder.create_block();
        let no = otherwise.map(|otherwise| (self.builder.create_block(), otherwise, false));
        let (done, known) = (self.builder.create_block(), self.known);
        self.condition(condition, yes, no.map_or(done, |(block, ..)| block));
        for (block, arm, answer) in [(yes, then, true)].into_iter().chain(no) {
            self.enter(block);
            self.body(slice::from_ref(arm), self.learn(known, condition, answer));
            self.locate(statement.line);
            self.jump(done);
        }
        self.enter(done);
    }

    fn while_loop(&mut self, statement: &Statement, condition: &Condition, body: &'p Statement) {
        let watch = self.settings.guards.then(|| self.begin_watch());
        // Optimised code tests both before the loop and at its foot, which saves a jump each round.
        let head = (!self.settings.includes(Optimisation::RotateLoops))
            .then(|| self.builder.create_block());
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
        self.scope.loop_depth += 1;
        self.body(slice::from_ref(body), self.learn(Known::default(), condition, true));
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
        self.known = self.learn(Known::default(), condition, false);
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

    /// What is known once a condition has given an answer.
    fn learn(&self, before: Known, condition: &Condition, answer: bool) -> Known {
        match self.settings.includes(Optimisation::KnownTests) {
            true => before.given(condition, answer),
            false => before,
        }
    }
}
