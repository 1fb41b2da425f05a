//! Evolution of Lithos programs for any [`Task`], and the files of a run. It knows no task of its own.

pub mod breed;
mod champion;
mod control;
pub mod evaluate;
mod evolution;
#[expect(clippy::disallowed_types, clippy::disallowed_methods, reason = "it keeps a run's files")]
pub mod folder;
pub mod formula;
#[expect(clippy::disallowed_types, reason = "it reads genome files")]
pub mod genome_file;
pub mod params;
pub mod plugin;
pub mod search;
pub mod select;
mod settings;
pub mod simplify;
mod state;
pub mod statistics;
mod stream;
mod task;
mod trial;

pub use champion::{Assessment, Champion, Content, Figure};
pub use control::Control;
pub use evolution::{Evolution, Generation};
pub use settings::{Settings, Start, fresh_seed};
pub use state::{Outcome, Row, State};
pub use stream::Stream;
pub use task::{Format, Scorer, Task, TaskError};
pub use trial::{Disagreement, Trial};
