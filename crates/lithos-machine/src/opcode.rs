//! The instructions: Wallace's thirty classic ones, and the structured ones after them.

use std::fmt;

macro_rules! opcodes {
    ($($name:ident $mnemonic:literal $pops:literal $pushes:literal)*) => {
        /// What an instruction does. The order is the numbering that stored runs use.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(u8)]
        pub enum Opcode { $(#[doc = concat!("`", $mnemonic, "`")] $name),* }

        impl Opcode {
            /// Every opcode, in numbering order.
            pub const ALL: [Self; [$($mnemonic),*].len()] = [$(Self::$name),*];

            /// Its name in genome text.
            pub fn mnemonic(self) -> &'static str {
                match self { $(Self::$name => $mnemonic),* }
            }

            /// How many words it usually takes from the stack.
            #[inline(always)]
            pub const fn pops(self) -> usize {
                match self { $(Self::$name => $pops),* }
            }

            /// How many words it usually leaves in their place.
            #[inline(always)]
            pub const fn pushes(self) -> usize {
                match self { $(Self::$name => $pushes),* }
            }

            /// The opcode with this mnemonic, in any letter case.
            pub(crate) fn from_mnemonic(word: &str) -> Option<Self> {
                $(if word.eq_ignore_ascii_case($mnemonic) { return Some(Self::$name); })*
                None
            }
        }
    };
}

opcodes! {
    Const0 "CONST0" 0 1  Const1 "CONST1" 0 1  Random "RANDOM" 0 1
    Inc "INC" 1 1  Dec "DEC" 1 1
    Add "ADD" 2 1  Sub "SUB" 2 1  Mul "MUL" 2 1  Div "DIV" 2 1
    Eq "EQ" 2 1  Ne "NE" 2 1  Lt "LT" 2 1  Gt "GT" 2 1  Le "LE" 2 1  Ge "GE" 2 1
    And "AND" 2 1  Or "OR" 2 1  Not "NOT" 1 1
    Label0 "LABEL0" 0 0  Label1 "LABEL1" 0 0
    Jmp "JMP" 0 0  Jt "JT" 1 0  Jf "JF" 1 0  Call "CALL" 0 1  Ret "RET" 1 0
    Dup "DUP" 1 2  Swap "SWAP" 2 2  Pop "POP" 1 0
    Load "LOAD" 1 1  Store "STORE" 2 0

    Integer "INTEGER" 0 1  Float "FLOAT" 0 1  In "IN" 0 1  Get "GET" 0 1  Set "SET" 1 0
    Over "OVER" 2 3  Select "SELECT" 3 1
    Mod "MOD" 2 1  Min "MIN" 2 1  Max "MAX" 2 1  Abs "ABS" 1 1
    If "IF" 1 0  While "WHILE" 0 0  Times "TIMES" 1 0  Each "EACH" 0 0  End "END" 0 0
    Index "INDEX" 0 1  Item "ITEM" 0 1  At "AT" 1 1  Has "HAS" 1 1
    ReturnIf "RETURNIF" 2 0  ReturnUnless "RETURNUNLESS" 2 0
    FAdd "FADD" 2 1  FSub "FSUB" 2 1  FMul "FMUL" 2 1  FDiv "FDIV" 2 1
    FMin "FMIN" 2 1  FMax "FMAX" 2 1  FGt "FGT" 2 1
    FAbs "FABS" 1 1  FSqrt "FSQRT" 1 1
    FExp "FEXP" 1 1  FLog "FLOG" 1 1  FSin "FSIN" 1 1  FCos "FCOS" 1 1
}

impl Opcode {
    /// Wallace's thirty, which have no operands.
    pub const CLASSIC: [Self; 30] = *Self::ALL.first_chunk().expect("they come first");

    /// Whether it is one of [`Opcode::CLASSIC`].
    #[inline(always)]
    pub fn is_classic(self) -> bool {
        self <= Self::Store
    }

    /// Whether it makes or takes words that stand for 32-bit floats.
    pub fn is_float(self) -> bool {
        self == Self::Float || self >= Self::FAdd
    }

    /// Whether it is `LABEL0` or `LABEL1`.
    pub fn is_label(self) -> bool {
        matches!(self, Self::Label0 | Self::Label1)
    }

    /// Whether the labels that follow this instruction name its destination.
    pub fn has_template(self) -> bool {
        matches!(self, Self::Jmp | Self::Jt | Self::Jf | Self::Call)
    }

    /// Whether it starts a block, which an `END` closes.
    #[inline(always)]
    pub fn opens_block(self) -> bool {
        matches!(self, Self::If | Self::While | Self::Times | Self::Each)
    }

    /// Whether it may end the run early.
    #[inline(always)]
    pub fn returns(self) -> bool {
        matches!(self, Self::ReturnIf | Self::ReturnUnless)
    }
}

impl fmt::Display for Opcode {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.mnemonic())
    }
}
