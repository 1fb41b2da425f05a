//! The native half of the `argus_lithos` Python package, which checks shapes and types before calling it.
//! `argus_lithos/_native.pyi` describes it from that side.
#![cfg(feature = "extension")]

mod errors;
mod folder;
mod machine;
mod parameters;
mod search;
mod signature;
mod table;
mod workers;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::folder::{champion_source, read_run, seed_folders};
    #[pymodule_export]
    use crate::machine::Machine;
    #[pymodule_export]
    use crate::parameters::parameter_names;
    #[pymodule_export]
    use crate::search::Search;
    #[pymodule_export]
    use crate::table::{Fitted, Model, are_classes, fit};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
