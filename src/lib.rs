//! A native-code toolchain, on Cranelift, for two small languages. The `argusc` and `lithos` commands
//! are thin layers over this library.
//!
//! # Argus
//!
//! A program in [`argus`] steers a dog round a grid. This compiles one, runs it, and proves it right:
//!
//! ```
//! use argus_lithos::argus::runtime::{Cell, DEFAULT_MAX_STEPS, Scene};
//! use argus_lithos::argus::{Engine, Exercise, Options, Recursion, Source, check, run, verify};
//!
//! let source = Source::new("walk.argus", "procedure main { bark; forward; turn; forward; }");
//! let program = check(&source, Recursion::Off).unwrap();
//!
//! let engine = Engine::Jit(Options::default());
//! let (report, _) = run(&program, &Scene::default(), engine, DEFAULT_MAX_STEPS);
//! assert_eq!(report.state.at, Cell::new(1, 1));
//!
//! let exercise = Exercise::built_in("corner").unwrap();
//! assert!(verify(&program, &exercise).is_proved());
//! ```
//!
//! # Lithos
//!
//! [`lithos`] evolves programs for a stack machine. This runs one genome as native code, and then evolves
//! Go players for three generations. To evolve programs for another problem, see [`lithos::Task`].
//!
//! ```
//! use argus_lithos::lithos::engine::{Engine, EngineKind};
//! use argus_lithos::lithos::evaluate::Threads;
//! use argus_lithos::lithos::params::Params;
//! use argus_lithos::lithos::tasks::go::{Go, Side};
//! use argus_lithos::lithos::{Evolution, Limits};
//!
//! let mut engine = Engine::new(EngineKind::Jit, Limits::default());
//! engine.load(&["DUP MUL INC".parse()?]);
//! assert_eq!(engine.runner().run(0, (&[7]).into(), 0).top, 50);
//!
//! let (go, seed) = (Go { side: Side::SMALL, max_moves: 200 }, 1);
//! let mut evolution = Evolution::new(&go, Params { population: 20, ..Params::default() }, seed)?;
//! for _ in 0..3 {
//!     println!("{}", evolution.step(&mut Threads::default())?.picture);
//! }
//! assert_eq!(evolution.state().generation, 3);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod argus;
pub mod lithos;
