//! Lithos beside its plain C baseline. `docs/performance.md` gives the method.
//!
//! `cargo bench --bench lithos [-- PART...]`, where the parts are `populations` (the default),
//! `evolve`, `large` and `memory`.

mod memory;
mod whole_processes;

fn main() {
    let mut parts: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    if parts.is_empty() {
        parts.push("populations".into());
    }
    for part in parts {
        match part.as_str() {
            "populations" => whole_processes::populations(),
            "evolve" => whole_processes::evolve(),
            "large" => whole_processes::large(),
            "memory" => memory::soak(),
            _ => panic!("the parts are populations, evolve, large and memory, not {part}"),
        }
    }
}
