//! What a run is given.

/// The words that a run starts with at address 0, and any lists among them.
#[derive(Debug, Clone, Copy, Default)]
pub struct Input<'a> {
    words: &'a [i32],
    lists: &'a [Vec<i32>],
    identity: Option<&'a [i32]>,
}

impl<'a> Input<'a> {
    /// An input whose number k has the items `lists[k]`. By custom its word is their count.
    pub fn with_lists(words: &'a [i32], lists: &'a [Vec<i32>]) -> Self {
        Self { words, lists, identity: None }
    }

    /// A long input with a short stand-in, which makes remembering its results cheaper.
    /// Inputs given to one engine with equal identities must be equal: a hash will not do.
    /// An identity is never taken for the words of a plain input.
    pub fn with_identity(words: &'a [i32], identity: &'a [i32]) -> Self {
        Self { words, lists: &[], identity: Some(identity) }
    }

    /// What memory starts with.
    #[inline]
    pub fn words(self) -> &'a [i32] {
        self.words
    }

    /// The items of each input, as far as the last that has any.
    #[inline]
    pub fn lists(self) -> &'a [Vec<i32>] {
        self.lists
    }

    /// The word with this number, or 0 past the last.
    #[inline]
    pub(crate) fn word(self, number: i32) -> i32 {
        self.words.get(number as usize).copied().unwrap_or(0)
    }

    /// The items of the input with this number. One that is not a list has none.
    #[inline]
    pub(crate) fn list(self, number: i32) -> &'a [i32] {
        self.lists.get(number as usize).map_or(&[], Vec::as_slice)
    }

    /// What tells this input from all others, unless that would take its lists.
    #[inline]
    pub(crate) fn key(self) -> Option<InputKey<'a>> {
        let words = self.identity.unwrap_or(self.words);
        self.lists.is_empty().then_some(InputKey { is_identity: self.identity.is_some(), words })
    }
}

impl<'a, T: AsRef<[i32]> + ?Sized> From<&'a T> for Input<'a> {
    fn from(words: &'a T) -> Self {
        Self::with_lists(words.as_ref(), &[])
    }
}

/// Equal keys mean equal inputs.
#[derive(Clone, Copy)]
pub(crate) struct InputKey<'a> {
    pub is_identity: bool,
    pub words: &'a [i32],
}
