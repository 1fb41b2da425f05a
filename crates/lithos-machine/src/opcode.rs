//! The thirty instructions.

use std::fmt;

macro_rules! opcodes {
    ($($name:ident $mnemonic:literal)*) => {
        /// An instruction. None has an operand. The order is the numbering that stored runs use.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(u8)]
        pub enum Opcode { $($name),* }

        impl Opcode {
            pub const ALL: [Self; 30] = [$(Self::$name),*];

            pub fn mnemonic(self) -> &'static str {
                match self { $(Self::$name => $mnemonic),* }
            }

            /// The opcode with this mnemonic, in any letter case.
            pub fn from_mnemonic(word: &str) -> Option<Self> {
                $(if word.eq_ignore_ascii_case($mnemonic) { return Some(Self::$name); })*
                None
            }
        }
    };
}

opcodes! {
    Const0 "CONST0" Const1 "CONST1" Random "RANDOM"
    Inc "INC" Dec "DEC"
    Add "ADD" Sub "SUB" Mul "MUL" Div "DIV"
    Eq "EQ" Ne "NE" Lt "LT" Gt "GT" Le "LE" Ge "GE"
    And "AND" Or "OR" Not "NOT"
    Label0 "LABEL0" Label1 "LABEL1"
    Jmp "JMP" Jt "JT" Jf "JF" Call "CALL" Ret "RET"
    Dup "DUP" Swap "SWAP" Pop "POP"
    Load "LOAD" Store "STORE"
}

impl Opcode {
    pub fn is_label(self) -> bool {
        matches!(self, Self::Label0 | Self::Label1)
    }

    /// Whether the labels that follow this instruction name its destination.
    pub fn has_template(self) -> bool {
        matches!(self, Self::Jmp | Self::Jt | Self::Jf | Self::Call)
    }
}

impl fmt::Display for Opcode {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.mnemonic())
    }
}
