//! The checker and the compiler recurse as deep as a program nests, so they need a large stack.

fn main() {
    if std::env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm") {
        println!("cargo::rustc-link-arg=-zstack-size={}", 16 << 20);
    }
}
