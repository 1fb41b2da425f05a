//! Tests of Lithos, a module a topic.

mod go_rules;
