//! The commands and tests that a program can use.

use std::fmt::{self, Display};

/// Something that Argus can do.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Command {
    /// A quarter turn clockwise.
    Turn,
    /// One cell ahead.
    Forward,
    /// Opens or shuts the door.
    Bark,
    /// Takes the bone.
    Pickup,
    /// Puts it down.
    Drop,
}

impl Command {
    /// Every command.
    pub const ALL: [Self; 5] = [Self::Turn, Self::Forward, Self::Bark, Self::Pickup, Self::Drop];

    /// Its spelling in a program.
    pub fn name(self) -> &'static str {
        ["turn", "forward", "bark", "pickup", "drop"][self as usize]
    }

    /// The command with this spelling.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|command| command.name() == name)
    }

    /// The answers that tests must give for the command to be legal, and the crash if one does not.
    #[inline]
    pub fn needs(self) -> &'static [(Test, bool, Crash)] {
        use Test::{AtBone, AtDoor, HasBone, IsClear};
        match self {
            Self::Turn => &[],
            Self::Forward => &[(IsClear, true, Crash::Wall)],
            Self::Bark => &[(AtDoor, true, Crash::NoDoor), (HasBone, false, Crash::MouthFull)],
            Self::Pickup => &[(HasBone, false, Crash::HasBone), (AtBone, true, Crash::NoBoneHere)],
            Self::Drop => &[(HasBone, true, Crash::NothingToDrop)],
        }
    }
}

/// Why a command was illegal.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the messages below say it")]
pub enum Crash {
    Wall,
    ShutDoor,
    NoDoor,
    MouthFull,
    HasBone,
    NoBoneHere,
    NothingToDrop,
}

impl Display for Crash {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Wall => "Argus walked into a wall",
            Self::ShutDoor => "Argus walked into the shut door",
            Self::NoDoor => "Argus barked, but the door is not directly ahead",
            Self::MouthFull => "Argus cannot bark with the bone in his mouth",
            Self::HasBone => "Argus cannot pick up the bone that he already holds",
            Self::NoBoneHere => "there is no bone here to pick up",
            Self::NothingToDrop => "Argus has no bone to drop",
        })
    }
}

/// A question that Argus can ask. Those before `IsClear` depend only on his cell and heading.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "each is named as in the language")]
pub enum Test {
    AtDoor,
    IsInside,
    AtX1,
    AtX2,
    AtX3,
    AtX4,
    AtY1,
    AtY2,
    AtY3,
    FacingNorth,
    FacingEast,
    FacingSouth,
    FacingWest,
    IsClear,
    AtBone,
    HasBone,
    True,
    False,
}

impl Test {
    /// Every test.
    #[rustfmt::skip]
    pub const ALL: [Self; 18] = [
        Self::AtDoor, Self::IsInside, Self::AtX1, Self::AtX2, Self::AtX3, Self::AtX4,
        Self::AtY1, Self::AtY2, Self::AtY3,
        Self::FacingNorth, Self::FacingEast, Self::FacingSouth, Self::FacingWest,
        Self::IsClear, Self::AtBone, Self::HasBone, Self::True, Self::False,
    ];

    /// Its spelling in a program.
    #[rustfmt::skip]
    pub fn name(self) -> &'static str {
        [
            "atDoor", "isInside", "atX1", "atX2", "atX3", "atX4",
            "atY1", "atY2", "atY3",
            "facingNorth", "facingEast", "facingSouth", "facingWest",
            "isClear", "atBone", "hasBone", "true", "false",
        ][self as usize]
    }

    /// The test with this spelling.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|test| test.name() == name)
    }

    /// The test's bit in [`Senses`].
    #[inline]
    pub const fn bit(self) -> u32 {
        1 << self as u32
    }
}

/// The answers to all tests at one moment, which is all that a program can know of the world.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Senses(pub(crate) u32);

impl Senses {
    /// The answer to one test.
    #[inline]
    pub fn holds(self, test: Test) -> bool {
        self.0 & test.bit() != 0
    }
}
