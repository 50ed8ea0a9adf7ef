//! Folds a name into one number, which keys the map of spellings.
//!
//! The map hashes with SipHash, which costs a third as much on a number as on a name. The build
//! script mounts this file too, so it uses nothing else from the crate.

/// Reads every byte, with no branch on the length for names of 8 to 24 bytes.
#[inline(always)]
pub(crate) fn fingerprint(name: &[u8]) -> u64 {
    let mix = |word: u64, turn: u32| word.wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(turn);
    let length = name.len();
    let Some(last) = length.checked_sub(8) else {
        return name.iter().fold(length as u64, |word, &byte| word << 8 | u64::from(byte));
    };
    let word = |at: usize| {
        name[at.min(last)..].first_chunk().map_or(0, |bytes| u64::from_le_bytes(*bytes))
    };
    let ends = length as u64 ^ mix(word(0), 11) ^ mix(word(8), 27) ^ mix(word(last), 43);
    (16..last).step_by(8).fold(ends, |state, at| mix(state, 29) ^ word(at))
}
