//! Byte searches, many bytes at a time.
//!
//! Words are too short to repay a call into `memchr`, which cannot search for a range either.

/// Every blank, control character and quote sorts below this byte.
const FIRST_PLAIN: u8 = b'(';

/// One bit for each byte that may end a word or need decoding.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn bits(lanes: [u8; 16]) -> u64 {
    use safe_arch::{cmp_eq_mask_i8_m128i as equal, m128i, min_u8_m128i, move_mask_i8_m128i};
    let (lanes, every) = (m128i::from(lanes), |byte: u8| m128i::from([byte; 16]));
    let special =
        equal(min_u8_m128i(lanes, every(FIRST_PLAIN - 1)), lanes) | equal(lanes, every(b'\\'));
    move_mask_i8_m128i(special) as u64
}

/// The same for other processors, in ordinary arithmetic on eight bytes at a time.
#[cfg(not(target_arch = "x86_64"))]
#[inline(always)]
fn bits(lanes: [u8; 16]) -> u64 {
    let every = |byte: u8| u64::from_le_bytes([byte; 8]);
    let half = |bytes: &[u8; 8]| {
        let (word, low) = (u64::from_le_bytes(*bytes), u64::from_le_bytes(*bytes) & every(0x7F));
        // Each sum carries into the top bit of a byte that passes its test for being plain.
        let plain = (low + every(0x80 - FIRST_PLAIN)) & ((low ^ every(b'\\')) + every(0x7F)) | word;
        // The product gathers the eight top bits in its own top byte.
        (!plain & every(0x80)).wrapping_mul(0x0002_0408_1020_4081) >> 56
    };
    lanes.as_chunks().0.iter().rfold(0, |all, bytes| all << 8 | half(bytes))
}

/// The special bytes of 64 bytes of one text, so that one search serves several words.
#[derive(Clone, Copy, Default)]
pub(crate) struct Specials {
    start: usize,
    bits: u64,
}

impl Specials {
    /// The first position from `start` whose byte is special, or the length.
    #[inline(always)]
    pub(crate) fn find(&mut self, bytes: &[u8], start: usize) -> usize {
        match start.wrapping_sub(self.start) {
            skipped @ ..64 if self.bits >> skipped != 0 => {
                start + (self.bits >> skipped).trailing_zeros() as usize
            }
            _ => {
                *self = Self::first_from(bytes, start);
                self.start + self.bits.trailing_zeros() as usize
            }
        }
    }

    /// The first window from `start` that has a special byte.
    #[inline(never)]
    fn first_from(bytes: &[u8], mut start: usize) -> Self {
        loop {
            let bits = window(bytes, start);
            if bits != 0 {
                return Self { start, bits };
            }
            start += 64;
        }
    }
}

/// Whether `bytes` holds no special byte.
#[inline]
pub(crate) fn is_plain(bytes: &[u8]) -> bool {
    Specials::default().find(bytes, 0) == bytes.len()
}

/// One bit for each of 64 bytes from `start`, set if it is special. The end of the text counts as
/// special too, and bits after that are unspecified.
#[inline(always)]
fn window(bytes: &[u8], start: usize) -> u64 {
    let read =
        |at: usize| bytes.get(at..).and_then(<[u8]>::first_chunk).map_or(0, |&lanes| bits(lanes));
    let left = bytes.len() - start;
    let whole = |window: &[u8; 64]| {
        window.as_chunks().0.iter().rfold(0, |all, &lanes| all << 16 | bits(lanes))
    };
    if let Some(window) = bytes[start..].first_chunk() {
        return whole(window);
    }
    // Near the end, a read starts earlier than it should, and the surplus is shifted out.
    let found = match bytes.len().checked_sub(16) {
        Some(48..) => bytes.last_chunk().map_or(0, whole) >> 1 >> (63 - left),
        Some(last) => (0..64).step_by(16).fold(0, |all, offset| {
            let wanted = start + offset;
            all | read(wanted.min(last)) >> wanted.saturating_sub(last).min(16) << offset
        }),
        None => bits(padded(bytes)) >> start,
    };
    found | 1 << left
}

/// Fewer than 16 bytes, with zeros after them.
#[inline]
fn padded(bytes: &[u8]) -> [u8; 16] {
    let widen = |half: [u8; 8]| u128::from(u64::from_le_bytes(half));
    let lanes = match (bytes.first_chunk(), bytes.last_chunk()) {
        (Some(&low), Some(&high)) => widen(low) | widen(high) << (8 * (bytes.len() - 8)),
        _ => bytes.iter().rev().fold(0, |lanes, &byte| lanes << 8 | u128::from(byte)),
    };
    lanes.to_le_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_a_plain_search() {
        let edges = [0, b' ', b'\'', b'(', b'=', b'[', b'\\', 0x80, 0xFF];
        for (length, byte) in (0..150).flat_map(|length| edges.map(|byte| (length, byte))) {
            for position in 0..length {
                let (mut bytes, mut specials) = (vec![b'x'; length], Specials::default());
                bytes[position] = byte;
                let expected = |hit: bool| if hit { position } else { length };
                for start in [0, position / 2, position, position + 1, 0] {
                    let is_hit = start <= position && (byte < FIRST_PLAIN || byte == b'\\');
                    assert_eq!(specials.find(&bytes, start), expected(is_hit));
                }
            }
        }
    }
}
