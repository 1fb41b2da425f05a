//! Tests of Argus, a module a topic.

#[path = "../common/mod.rs"]
mod common;

mod audit;
mod build;
mod class;
mod command_line;
mod diagnostics;
mod dumps;
mod engines;
mod exercises;
mod goals;
mod grade;
mod gradebook;
mod layouts;
mod limits;
mod manual;
mod programs;
mod serve;
mod support;
mod world;
mod world_files;
