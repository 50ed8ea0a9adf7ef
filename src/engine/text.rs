//! A value that still lies in the input, quotes and all, so that parsing need not allocate.

use std::borrow::Cow;
use std::ops::Range;

use super::decoder::{self, Decoder, HEAD_BYTES, Rules};

/// Positions and not a slice, because most values are never looked at while parsing.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Text<'a> {
    source: &'a str,
    start: usize,
    end: usize,
    /// Set only if the value has a quote or an escape in the middle, and so is not empty.
    rules: Option<Rules>,
}

impl<'a> Text<'a> {
    #[inline(always)]
    pub(crate) fn new(source: &'a str, range: Range<usize>, rules: Option<Rules>) -> Self {
        Self { source, start: range.start, end: range.end, rules }
    }

    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        self.start == self.end
    }

    /// Where it lies in `source` and whether it needs decoding, unless it starts inside quotes.
    #[inline(always)]
    pub(crate) fn position_in(&self, source: &str) -> Option<(Range<usize>, bool)> {
        let stands_alone = self.rules.is_none_or(|rules| rules.open_quote.is_none());
        (stands_alone && std::ptr::eq(self.source, source))
            .then_some((self.start..self.end, self.rules.is_some()))
    }

    /// The first byte as it is written, which may be a quote; that is cheaper than decoding.
    #[inline(always)]
    pub(crate) fn first_written(&self) -> Option<u8> {
        self.source.as_bytes().get(self.start).copied().filter(|_| !self.is_empty())
    }

    #[inline(always)]
    fn raw(&self) -> &'a str {
        &self.source[self.start..self.end]
    }

    #[inline(always)]
    pub(crate) fn decode(&self) -> Cow<'a, str> {
        let raw = self.raw();
        match self.rules {
            None => Cow::Borrowed(raw),
            Some(rules) => Cow::Owned(decoder::whole(raw, rules)),
        }
    }

    /// Lends the decoded text to `read`, from the stack if it fits there.
    #[inline]
    pub(crate) fn inspect<T>(&self, read: impl FnOnce(&str) -> T) -> T {
        match self.rules {
            Some(rules) if self.raw().len() <= HEAD_BYTES => {
                let mut buffer = [0; HEAD_BYTES];
                let whole = decoder::head(Decoder::new(self.raw(), 0, rules), &mut buffer);
                read(str::from_utf8(whole).expect("nothing was cut off"))
            }
            _ => read(&self.decode()),
        }
    }

    /// The first character.
    pub(crate) fn first(&self) -> Option<char> {
        let stretch =
            self.rules.map_or(Some(self.raw()), |rules| Decoder::new(self.raw(), 0, rules).next());
        stretch?.chars().next()
    }
}
