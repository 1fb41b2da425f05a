//! Which optimisations and checks the lowering makes.

use native::OptLevel;

/// How a program is compiled.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Options {
    /// Plain code has a function for each procedure and keeps the world in memory. Optimised code
    /// inlines, keeps it in registers, and skips checks whose answer is known.
    pub level: OptLevel,
    /// Whether steps are counted and loops watched. Without that, an endless loop really is endless.
    pub guards: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { level: OptLevel::Optimised, guards: true }
    }
}

/// Something that the lowering does to make faster code. A listing adds them one at a time.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Optimisation {
    Inline,
    Unroll,
    Registers,
    KnownTests,
    MergeTurns,
    RotateLoops,
    Split,
}

impl Optimisation {
    pub const ALL: [Self; 7] = [
        Self::Inline,
        Self::Unroll,
        Self::Registers,
        Self::KnownTests,
        Self::MergeTurns,
        Self::RotateLoops,
        Self::Split,
    ];
}

/// [`Options`], in finer steps.
#[derive(Debug, Clone, Copy)]
pub struct Settings {
    /// The last optimisation that is made. So are all those before it.
    pub up_to: Option<Optimisation>,
    pub guards: bool,
}

impl Settings {
    pub fn includes(self, optimisation: Optimisation) -> bool {
        Some(optimisation) <= self.up_to
    }
}

impl From<Options> for Settings {
    fn from(Options { level, guards }: Options) -> Self {
        let up_to = Optimisation::ALL.last().copied().filter(|_| level == OptLevel::Optimised);
        Self { up_to, guards }
    }
}
