//! Lithos: evolution of stack-machine programs. To add a problem of your own, see [`Task`].
//!
//! This one asks for a program that doubles its input:
//!
//! ```
//! use argus_lithos::lithos::evaluate::Threads;
//! use argus_lithos::lithos::params::Params;
//! use argus_lithos::lithos::{Evolution, Format, Task, Trial};
//!
//! struct Double;
//!
//! impl Task for Double {
//!     fn format(&self) -> Format {
//!         Format::Cases(10)
//!     }
//!
//!     fn input_words(&self) -> usize {
//!         1
//!     }
//!
//!     fn play(&self, trial: &mut Trial) -> [i64; 2] {
//!         let x = trial.case as i32;
//!         let answer = trial.run(0, &[x], trial.key).top;
//!         [-i64::from(answer.abs_diff(2 * x)), 0]
//!     }
//! }
//!
//! let mut evolution = Evolution::new(&Double, Params::default(), 1)?;
//! while evolution.step(&mut Threads::default())?.outcome.row.score < 0 {}
//! println!("{}", evolution.state().latest.as_ref().unwrap().champion);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use lithos_cli as command;
pub use lithos_evolve::*;
pub use lithos_machine::*;
pub use lithos_tasks as tasks;
