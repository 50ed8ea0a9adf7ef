//! A value that still lies in the input, quotes and all, so that parsing need not allocate.

use std::borrow::Cow;

use super::decoder::{self, Decoder, HEAD_BYTES, Rules};
use super::quoting::{Quoting, Role};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Text<'a> {
    written: &'a [u8],
    /// Set only if the value has a quote or an escape in the middle, and so is not empty.
    rules: Option<Rules>,
}

/// How a [`Text`] is written, apart from the rules that follow from its dialect and its option.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Encoding {
    Plain,
    Encoded { open_quote: Option<u8> },
}

impl<'a> Text<'a> {
    #[inline(always)]
    pub(crate) fn plain(written: &'a [u8]) -> Self {
        Self { written, rules: None }
    }

    #[inline(always)]
    pub(super) fn encoded(written: &'a [u8], rules: Rules) -> Self {
        Self { written, rules: Some(rules.measured()) }
    }

    /// Takes the text apart, so that it can be stored in less space.
    #[inline(always)]
    pub(crate) fn into_parts(self) -> (&'a [u8], Encoding) {
        let encoded = |rules: Rules| Encoding::Encoded { open_quote: rules.open_quote };
        (self.written, self.rules.map_or(Encoding::Plain, encoded))
    }

    /// Puts a text together that [`into_parts`](Self::into_parts) found to be encoded.
    pub(crate) fn from_parts(
        written: &'a [u8],
        open_quote: Option<u8>,
        quoting: Quoting,
        role: Role,
    ) -> Self {
        let mut rules = Rules::new(quoting, role);
        rules.open_quote = open_quote;
        Self::encoded(written, rules)
    }

    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        self.written.is_empty()
    }

    /// Hands the decoded text to `visit`, in stretches of the input.
    #[inline(always)]
    pub(crate) fn for_each_stretch(self, mut visit: impl FnMut(&'a [u8])) {
        match self.rules {
            None => visit(self.written),
            Some(rules) => Decoder::new(self.written, 0, rules).for_each(visit),
        }
    }

    /// The decoded bytes, one by one.
    pub(crate) fn bytes(self) -> impl Iterator<Item = u8> + use<'a> {
        let plain = self.rules.is_none().then_some(self.written);
        let stretches = self.rules.map(|rules| Decoder::new(self.written, 0, rules));
        plain.into_iter().chain(stretches.into_iter().flatten()).flatten().copied()
    }

    #[inline(always)]
    pub(crate) fn decode(self) -> Cow<'a, [u8]> {
        if self.rules.is_none() {
            return Cow::Borrowed(self.written);
        }
        let mut bytes = Vec::with_capacity(self.written.len());
        self.for_each_stretch(|stretch| bytes.extend_from_slice(stretch));
        Cow::Owned(bytes)
    }

    /// The first decoded stretch, which holds at least one whole character.
    #[inline(always)]
    pub(crate) fn start(self) -> &'a [u8] {
        match self.rules {
            Some(rules)
                if self.written.first().is_some_and(|first| !first.is_ascii_alphabetic()) =>
            {
                Decoder::new(self.written, 0, rules).next().unwrap_or_default()
            }
            _ => self.written,
        }
    }

    /// Lends the decoded text to `read` without allocating. Text that needs decoding and is longer
    /// than any name or number gives `None`.
    #[inline(always)]
    pub(crate) fn inspect<T>(self, read: impl FnOnce(&[u8]) -> T) -> Option<T> {
        let mut buffer;
        let whole = match self.rules {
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
        match self.rules {
            None => (Self::plain(first), rest.map(Self::plain)),
            Some(rules) => (
                Decoder::new(first, 0, rules).finish().text,
                rest.map(|rest| Self::encoded(rest, rules.after_item(first))),
            ),
        }
    }
}
