//! A value that still lies in the input, quotes and all, so that parsing need not allocate.

use std::borrow::Cow;

use super::decoder::{self, Decoded, Decoder, HEAD_BYTES, Rules};
use super::quoting::{Quoting, Role};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Text<'a> {
    written: &'a [u8],
    encoding: Encoding,
}

/// What it takes to get a value from its bytes in the input. Only plain text can be empty.
///
/// With a tag of one byte, the rest would be copied in overlapping words, which stalls a processor.
#[derive(Clone, Copy, Debug)]
#[repr(u32)]
pub(crate) enum Encoding {
    /// Nothing. A value that is wholly in quotes is held without them, and so is plain.
    Plain,
    /// Leaving out the one double quote, which opens a stretch that lasts to the end.
    Quoted,
    /// A decoder.
    Ruled(Rules),
}

impl<'a> From<Decoded<'a>> for Text<'a> {
    #[inline(always)]
    fn from(Decoded { written, rules, .. }: Decoded<'a>) -> Self {
        rules.map_or(Self::plain(written), |rules| Self::encoded(written, rules))
    }
}

impl<'a> Text<'a> {
    #[inline(always)]
    pub(crate) fn new(written: &'a [u8], encoding: Encoding) -> Self {
        Self { written, encoding }
    }

    #[inline(always)]
    pub(crate) fn plain(written: &'a [u8]) -> Self {
        Self::new(written, Encoding::Plain)
    }

    #[inline(always)]
    pub(super) fn quoted(written: &'a [u8]) -> Self {
        Self::new(written, Encoding::Quoted)
    }

    #[inline(always)]
    pub(crate) fn encoded(written: &'a [u8], rules: Rules) -> Self {
        Self::new(written, Encoding::Ruled(rules.measured()))
    }

    #[inline(always)]
    pub(crate) fn into_parts(self) -> (&'a [u8], Encoding) {
        (self.written, self.encoding)
    }

    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        self.written.is_empty()
    }

    /// The rules with which a decoder gets the value, unless it is plain.
    #[inline(always)]
    fn rules(self) -> Option<Rules> {
        match self.encoding {
            Encoding::Plain => None,
            Encoding::Quoted => Some(Rules::new(Quoting::DEFAULT, Role::Text)),
            Encoding::Ruled(rules) => Some(rules),
        }
    }

    /// Hands the decoded text to `visit`, in stretches of the input.
    #[inline(always)]
    pub(crate) fn for_each_stretch(self, mut visit: impl FnMut(&'a [u8])) {
        match self.encoding {
            Encoding::Plain => visit(self.written),
            Encoding::Quoted => self.written.splitn(2, |&byte| byte == b'"').for_each(visit),
            Encoding::Ruled(rules) => decoder::for_each_stretch(self.written, rules, &mut visit),
        }
    }

    /// The decoded bytes, one by one.
    pub(crate) fn bytes(self) -> impl Iterator<Item = u8> + use<'a> {
        let plain = self.rules().is_none().then_some(self.written);
        let stretches = self.rules().map(|rules| Decoder::new(self.written, 0, rules));
        plain.into_iter().chain(stretches.into_iter().flatten()).flatten().copied()
    }

    #[inline(always)]
    pub(crate) fn decode(self) -> Cow<'a, [u8]> {
        if self.rules().is_none() {
            return Cow::Borrowed(self.written);
        }
        let mut bytes = Vec::with_capacity(self.written.len());
        self.for_each_stretch(|stretch| bytes.extend_from_slice(stretch));
        Cow::Owned(bytes)
    }

    /// Bytes that start with the first decoded character.
    #[inline(always)]
    pub(crate) fn start(self) -> &'a [u8] {
        match self.encoding {
            Encoding::Ruled(rules) => {
                Decoder::new(self.written, 0, rules).next().unwrap_or_default()
            }
            Encoding::Plain | Encoding::Quoted => self.written,
        }
    }

    /// Lends the decoded text to `read` without allocating. Text that needs decoding and is longer
    /// than any name or number gives `None`.
    #[inline(always)]
    pub(crate) fn inspect<T>(self, read: impl FnOnce(&[u8]) -> T) -> Option<T> {
        let mut buffer;
        let whole = match self.rules() {
            None => self.written,
            Some(rules) => {
                buffer = [0; HEAD_BYTES];
                let head = decoder::head(Decoder::new(self.written, 0, rules), &mut buffer);
                Some(head).filter(|head| head.len() < HEAD_BYTES)?
            }
        };
        Some(read(whole))
    }

    /// The text before the first comma, and the text after it if there is one.
    #[inline]
    pub(crate) fn split_at_comma(self) -> (Self, Option<Self>) {
        let (first, rest) = match memchr::memchr(b',', self.written) {
            Some(comma) => (&self.written[..comma], Some(&self.written[comma + 1..])),
            None => (self.written, None),
        };
        match self.rules() {
            None => (Self::plain(first), rest.map(Self::plain)),
            Some(rules) => (
                Decoder::new(first, 0, rules).finish().into(),
                rest.map(|rest| Self::encoded(rest, rules.after_item(first))),
            ),
        }
    }
}
