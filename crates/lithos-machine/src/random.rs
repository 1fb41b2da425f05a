//! Random streams. Each is a pure function of its key, so the order of work never matters.

#[inline(always)]
fn mix(mut z: u64) -> u64 {
    z = z.wrapping_add(0x9E37_79B9_7F4A_7C15);
    z = (z ^ z >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    z = (z ^ z >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    z ^ z >> 31
}

/// The key of the `index`th stream under `key`, or equally its `index`th random word.
#[inline(always)]
pub fn derive(key: u64, index: u64) -> u64 {
    mix(mix(key).wrapping_add(index))
}
