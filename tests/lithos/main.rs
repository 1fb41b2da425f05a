//! Tests of Lithos, a module a topic.

mod evolve;
mod go_rules;
mod sandbox;
