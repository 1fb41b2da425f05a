//! Tests of Argus, a module a topic.

#[path = "../common/mod.rs"]
mod common;

mod build;
mod command_line;
mod diagnostics;
mod dumps;
mod engines;
mod exercises;
mod grade;
mod limits;
mod manual;
mod programs;
mod serve;
mod support;
mod world;
mod world_files;
