//! Matches words against a profile's patterns, such as `-w`, `-W*`, `-x cl` and `-srt=?`. A lone
//! `*` stands for a word with no dash.

use crate::TABLE;
use crate::engine::lex::decoder;
use crate::engine::parse::raw;
use crate::engine::{Input, Quoting, Token, TokenKind};

/// The start of one word, without its quotes and escapes.
pub(super) struct Head {
    bytes: [u8; decoder::HEAD_BYTES],
    length: usize,
}

impl Head {
    fn of(text: &[u8], quoting: Quoting) -> Self {
        let mut bytes = [0; _];
        let length = decoder::first_word(text, quoting, &mut bytes).len();
        Self { bytes, length }
    }

    /// The first word of a token.
    pub(super) fn first(token: &Token<'_>, input: &Input<'_>, quoting: Quoting) -> Self {
        let is_split = input.unsplit(token.span.layer).is_none();
        Self::of(token.place.text(input), if is_split { Quoting::NONE } else { quoting })
    }

    /// The value of a token whose first word is `self`, if that is a word of its own.
    pub(super) fn separate_value(&self, token: &Token<'_>) -> Option<Self> {
        let mut names = TABLE.option(token.row()?).spellings();
        let value = token.value.filter(|_| names.any(|name| name.as_bytes() == &**self))?;
        let mut head = Self { bytes: [0; _], length: 0 };
        for (slot, byte) in head.bytes.iter_mut().zip(value.bytes()) {
            (*slot, head.length) = (byte, head.length + 1);
        }
        Some(head)
    }
}

impl std::ops::Deref for Head {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bytes[..self.length]
    }
}

/// Whether the table takes a token as it is.
pub(crate) fn is_valid(token: &Token<'_>) -> bool {
    let TokenKind::Option(spelling) = token.kind else { return false };
    let check = |value| raw::check(TABLE.option(spelling.row), TABLE.syntax, false, value).is_ok();
    token.value.is_none_or(check)
}

/// A word, and the one after it in case a pattern asks for that.
#[derive(Clone, Copy)]
pub(crate) struct Words<'a> {
    pub first: &'a [u8],
    pub second: Option<&'a [u8]>,
    /// Whether the second word is known to be the first one's value.
    pub are_paired: bool,
    /// Whether the table takes the option with this value, which is what `?` stands for.
    pub is_valid: bool,
}

/// How closely a pattern fits. A larger one wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Fit {
    is_exact: bool,
    length: usize,
    checks_value: bool,
    /// Whether the pattern covers the second word too.
    pub takes_second: bool,
}

impl Fit {
    /// The fit of a text that is found as it is.
    pub(super) fn exact(length: usize) -> Self {
        Self { is_exact: true, length, checks_value: false, takes_second: false }
    }
}

impl Words<'_> {
    #[inline(always)]
    pub(crate) fn fit(&self, pattern: &str) -> Option<Fit> {
        // Up to a pattern's last byte, it and a word that fits start alike. Comparing the last
        // byte of that start rules out nearly all of a profile's patterns.
        let shared = self.first.len().min(pattern.len().saturating_sub(1));
        let differs = shared > 0 && self.first[shared - 1] != pattern.as_bytes()[shared - 1];
        if differs { None } else { self.fit_in_full(pattern) }
    }

    #[inline(never)]
    fn fit_in_full(&self, pattern: &str) -> Option<Fit> {
        if pattern == "*" && self.first.starts_with(b"-") {
            return None;
        }
        let pattern = pattern.as_bytes();
        let after_name = pattern.strip_prefix(self.first).and_then(|rest| rest.strip_prefix(b" "));
        let (part, word) = match after_name {
            Some(value) => (value, self.second?),
            None => (pattern, self.first),
        };
        let (is_exact, checks_value) = match part {
            [stem @ .., last @ (b'*' | b'?')] if word.len() > stem.len() => {
                let is_one_word = word.starts_with(stem) && !stem.contains(&b' ');
                (is_one_word && (*last == b'*' || self.is_valid))
                    .then_some((false, *last == b'?'))?
            }
            _ if self.are_paired && after_name.is_none() => return None,
            _ => (part == word && !part.contains(&b' ')).then_some((true, false))?,
        };
        let takes_second = after_name.is_some();
        Some(Fit { is_exact, length: pattern.len(), checks_value, takes_second })
    }
}
