//! What a branch tells about the tests, so that `if (isClear) forward;` asks only once.

use argus_runtime::Test;

use argus_core::ast::{Condition, ConditionKind};

/// The tests that are known to be false and to be true, as sets of [`Test::bit`].
#[derive(Debug, Clone, Copy, Default)]
pub struct Known([u32; 2]);

impl Known {
    pub fn implies(self, test: Test, answer: bool) -> bool {
        self.0[usize::from(answer)] & test.bit() != 0
    }

    /// This, and what follows from a condition's answer.
    pub fn given(mut self, condition: &Condition, answer: bool) -> Self {
        match (&condition.kind, answer) {
            (ConditionKind::Test(test), _) => {
                self.0[usize::from(answer)] |= test.bit();
                self
            }
            (ConditionKind::Not(inner), _) => self.given(inner, !answer),
            (ConditionKind::And(a, b), true) | (ConditionKind::Or(a, b), false) => {
                self.given(a, answer).given(b, answer)
            }
            _ => self,
        }
    }
}
