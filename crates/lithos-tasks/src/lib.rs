//! The built-in tasks. Each is a plug-in that uses only what a task in another crate can.

#[cfg(feature = "dog")]
pub mod dog;
pub mod go;
pub mod table;

use lithos_evolve::plugin::{Plugin, Registry};

/// Every built-in task. To add one, give it a module and a line here.
pub fn registry() -> Registry {
    let registry = Registry::new(Plugin::of::<go::ClassicSetup>())
        .with(Plugin::of::<go::PolicySetup>())
        .with(Plugin::of::<table::Cases>());
    #[cfg(feature = "dog")]
    let registry = registry.with(Plugin::of::<dog::DogSetup>());
    registry
}
