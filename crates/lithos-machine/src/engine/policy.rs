//! The engines that users can choose, as settings of one mechanism.

use super::fast_forward::Pace;

/// How genomes are run. The results are the same for all.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum EngineKind {
    /// Take every exact shortcut.
    #[default]
    Auto,
    /// Compile every genome and skip no work.
    Jit,
    /// Use the reference interpreter.
    Interp,
}

#[derive(Debug, Clone, Copy)]
pub struct Policy {
    pub compiles: bool,
    /// Whether each genome is compiled before its first run, rather than when that would pay.
    pub compile_at_once: bool,
    /// Whether relatives share code and results.
    pub shares: bool,
    pub fast_forwards: Option<Pace>,
    /// The fewest steps that make a run worth remembering, if any is.
    pub remember_from: Option<u32>,
    /// How many inputs a pass in lockstep must settle to pay for itself, if passes are made.
    pub lockstep_cost: Option<i32>,
    /// Whether a genome with a flow runs on many inputs at once.
    pub uses_lanes: bool,
    /// How many interpreted steps make a profile.
    pub window: u32,
    /// How many times a genome is expected to run, until a generation has shown it.
    pub first_horizon: f32,
    /// A floor under that expectation.
    pub least_horizon: f32,
}

impl From<EngineKind> for Policy {
    fn from(kind: EngineKind) -> Self {
        let is_auto = kind == EngineKind::Auto;
        Self {
            compiles: kind != EngineKind::Interp,
            compile_at_once: kind == EngineKind::Jit,
            shares: is_auto,
            fast_forwards: is_auto.then_some(Pace { cost: 2000, shortest_wait: 250 }),
            remember_from: is_auto.then_some(50),
            lockstep_cost: is_auto.then_some(4),
            uses_lanes: is_auto,
            window: 40_000,
            first_horizon: 2000.0,
            least_horizon: 0.0,
        }
    }
}

/// Settings that are slow but make short runs take the shortcuts, for the differential tester.
impl Policy {
    pub fn eager_to_compile() -> Self {
        let auto = Self::from(EngineKind::Auto);
        Self { remember_from: Some(0), window: 200, least_horizon: 1e9, ..auto }
    }

    pub fn eager_to_skip() -> Self {
        let auto = Self::from(EngineKind::Auto);
        let fast_forwards = Some(Pace { cost: 0, shortest_wait: 7 });
        Self { remember_from: Some(0), fast_forwards, lockstep_cost: Some(0), ..auto }
    }
}
