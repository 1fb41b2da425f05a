//! The speed and memory of Lithos. `docs/performance.md` gives the method.
//!
//! `cargo bench --bench lithos [-- PART...]`, where the parts are `populations` (the default),
//! `evolve`, `large`, `memory` and `commands`.

mod commands;
mod fresh;
mod memory;
mod populations;
mod process;

fn main() {
    let mut parts: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    if parts.is_empty() {
        parts.push("populations".into());
    }
    for part in parts {
        match part.as_str() {
            "populations" => populations::beside_c(),
            "evolve" => fresh::whole_runs(),
            "large" => fresh::large(),
            "memory" => memory::soak(),
            "commands" => commands::each_command(),
            _ => {
                panic!("the parts are populations, evolve, large, memory and commands, not {part}")
            }
        }
    }
}
