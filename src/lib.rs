//! A native-code toolchain for two small languages.

pub mod argus;
pub mod environment;
pub mod lithos;
pub mod native;
pub mod text;
