//! Tests of Lithos, a module a topic.

mod commands;
#[path = "../common/mod.rs"]
mod common;
mod durability;
mod engines;
mod evolve;
mod go_rules;
mod machine;
mod params;
mod sandbox;
mod seeds;
mod table;
mod terminal;
