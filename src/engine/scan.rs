//! Byte searches, eight bytes at a time.
//!
//! Words are too short to repay a call into `memchr`, which cannot search for a range either.

const ONES: u64 = u64::MAX / 0xFF;

/// Every blank, control character and quote sorts below this byte.
const FIRST_PLAIN: u8 = b'(';

/// The position of the first byte that may end a word or need decoding, or the length.
#[inline(always)]
pub(crate) fn find_special(bytes: &[u8]) -> usize {
    find_below(bytes, 0, FIRST_PLAIN)
}

/// The position of the first equals sign, or the length.
#[inline(always)]
pub(crate) fn find_equals(bytes: &[u8]) -> usize {
    find_below(bytes, b'=', 1)
}

/// The position of the first byte that is below `limit` once `flip` is XORed into it.
#[inline(always)]
fn find_below(bytes: &[u8], flip: u8, limit: u8) -> usize {
    let mut at = 0;
    while let Some(chunk) = bytes[at..].first_chunk() {
        let chunk = u64::from_le_bytes(*chunk) ^ (ONES * u64::from(flip));
        // A borrow can set false bits only above the first true one.
        let hits = chunk.wrapping_sub(ONES * u64::from(limit)) & !chunk & (ONES * 0x80);
        if hits != 0 {
            return at + hits.trailing_zeros() as usize / 8;
        }
        at += 8;
    }
    at + bytes[at..].iter().take_while(|&&byte| byte ^ flip >= limit).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_a_plain_search_for_every_byte_and_position() {
        for byte in 0..=u8::MAX {
            for position in 0..19 {
                let mut bytes = [b'x'; 19];
                bytes[position] = byte;
                let expected = |hit: bool| if hit { position } else { bytes.len() };
                assert_eq!(find_special(&bytes), expected(byte < FIRST_PLAIN));
                assert_eq!(find_equals(&bytes), expected(byte == b'='));
            }
        }
    }
}
