//! The engines that users can choose, as settings of one mechanism.

/// How genomes are run. The results are the same for all.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum EngineKind {
    /// Take every exact shortcut
    #[default]
    Auto,
    /// Compile every genome and skip no work
    Jit,
    /// Use the reference interpreter
    Interp,
}

#[derive(Debug, Clone, Copy)]
pub struct Policy {
    pub compiles: bool,
    /// Whether each genome is compiled before its first run, rather than when that would pay.
    pub compile_at_once: bool,
    /// Whether relatives share code and results.
    pub shares: bool,
    /// The fewest steps that make a run worth remembering, if any is.
    pub remember_from: Option<u32>,
    /// How many interpreted steps make a profile.
    pub window: u32,
    /// How many times a genome is expected to run, until a generation has shown it.
    pub first_horizon: f32,
}

impl From<EngineKind> for Policy {
    fn from(kind: EngineKind) -> Self {
        let is_auto = kind == EngineKind::Auto;
        Self {
            compiles: kind != EngineKind::Interp,
            compile_at_once: kind == EngineKind::Jit,
            shares: is_auto,
            remember_from: is_auto.then_some(50),
            window: 40_000,
            first_horizon: 2000.0,
        }
    }
}
