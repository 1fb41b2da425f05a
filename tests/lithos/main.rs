//! Tests of Lithos, a module a topic.

mod argus_task;
mod commands;
#[path = "../common/mod.rs"]
mod common;
mod durability;
mod evolve;
mod export;
mod format_1;
mod gnugo;
mod go_rules;
mod gtp;
mod machine;
mod matches;
mod params;
mod plugins;
mod report;
mod sandbox;
mod search;
mod seeds;
mod simplify;
mod table;
mod terminal;
