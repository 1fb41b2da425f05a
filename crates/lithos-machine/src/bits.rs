//! Sets of small numbers, as the bits of a word.

/// The numbers of the bits that are set, lowest first.
#[inline]
pub fn bits_of(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        lowest
    })
}
