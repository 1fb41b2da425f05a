//! Argus: a teaching language that steers a dog round a grid.
