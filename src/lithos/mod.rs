//! Lithos: evolution of stack-machine programs.
