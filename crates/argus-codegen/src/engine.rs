//! Runs a program on the engine that suits it.

use std::ops::ControlFlow::Break;

use argus_core::{Interpreter, Program};
use argus_runtime::{Report, Scene};
use native::NativeError;

use crate::{Compiled, Options};

/// A program of more nodes than this takes long enough to compile that a person could notice.
const LARGE: u64 = 300;
/// How much the interpreter gets done in the time that it takes to compile one node.
const WORK_PER_NODE: u64 = 2000;

/// What runs a program.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Engine {
    /// Compiles, except that a large program is first given the chance to end sooner than that.
    Auto(Options),
    /// Always compiles.
    Jit(Options),
    /// The reference interpreter.
    Interpreter,
}

/// Runs a program. If it was to be compiled and could not be, it is interpreted, and the error says why.
pub fn run(
    program: &Program,
    scene: &Scene,
    engine: Engine,
    max_steps: u64,
) -> (Report, Option<NativeError>) {
    let mut interpreter = Interpreter::new(program, scene.world(), scene.state(), max_steps);
    let nodes: u64 = program.procedures().iter().map(|each| u64::from(each.body.shape.nodes)).sum();
    let (options, head_start) = match engine {
        Engine::Auto(options) if nodes > LARGE => (options, nodes * WORK_PER_NODE),
        Engine::Auto(options) | Engine::Jit(options) => (options, 0),
        Engine::Interpreter => return (interpreter.run(drop), None),
    };
    while interpreter.work() < head_start {
        if let Break(cause) = interpreter.step() {
            return (interpreter.report(cause), None);
        }
    }
    let compiled = Compiled::new(program, options).and_then(|compiled| {
        compiled.run(scene, max_steps).map_err(|error| NativeError::StackRefused(error.to_string()))
    });
    match compiled {
        Ok(report) => (report, None),
        Err(error) => (interpreter.run(drop), Some(error)),
    }
}
