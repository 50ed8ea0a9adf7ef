//! Reads the tokens that nearly every string is made of, with a fraction of the work that the
//! [`Reader`](super::tokens::Reader) does: an option that is one word with no quotes, and a
//! one-letter option such as `-D` with its text.
//!
//! It never finds a fault. At anything else it stops, and the reader takes that one token.

use super::dialect::Dialect;
use super::quoting::Quoting;
use super::scan::Specials;
use super::text::Text;
use crate::engine::table::names::{Found, Letter, Spelling};
use crate::engine::table::row::{Attributes, Kind, OptionInfo, ValuePlace};
use crate::engine::table::{Table, grammar};

/// A token that the shortcut has read.
#[derive(Clone, Copy)]
pub(crate) struct Simple<'a> {
    pub spelling: Spelling,
    pub info: &'static OptionInfo,
    pub value: Option<Text<'a>>,
    /// Where the token starts.
    pub start: usize,
}

/// A position between two tokens of one string.
#[derive(Clone, Copy, Default)]
pub(crate) struct Shortcut {
    pub at: usize,
    pub specials: Specials,
}

impl Shortcut {
    /// The next token if it is simple. Otherwise the position stays.
    #[inline(always)]
    pub(crate) fn next<'a>(
        &mut self,
        table: &Table,
        dialect: &Dialect,
        text: &'a [u8],
    ) -> Option<Simple<'a>> {
        let (start, alters_names) = (skip_spaces(text, self.at), dialect.alters_names());
        let &[b'-', letter, ..] = text.get(start..)? else { return None };
        let (spelling, info, value, end) = if let &Letter::Always(row) =
            table.index.names.letters.get(usize::from(letter))?
            && let info = table.option(row)
            && info.has(Attributes::SIMPLE)
        {
            let (value, end) = self.value(&dialect.quoting, text, skip_spaces(text, start + 2))?;
            if matches!(info.kind, Kind::Macro) && !grammar::starts_macro(value.start()) {
                return None;
            }
            (Spelling { row, negated: false }, info, Some(value), end)
        } else {
            let end = self.specials.find(text, start);
            let word = text.get(start..end).filter(|_| ends_word(text, end))?;
            let found @ Found::Name { spelling, equals, .. } = table.find(word) else {
                return None;
            };
            let (info, rest) = (table.option(spelling.row), word.get(found.length()..)?);
            let value = match info.value_place(equals, !rest.is_empty()) {
                ValuePlace::None => None,
                ValuePlace::Rest if !rest.is_empty() && !alters_names => Some(Text::plain(rest)),
                _ => return None,
            };
            (spelling, info, value, end)
        };
        if alters_names && !dialect.has(table, spelling.row) {
            return None;
        }
        self.at = end;
        Some(Simple { spelling, info, value, start })
    }

    /// Whether no token is left.
    #[inline(always)]
    pub(crate) fn is_at_end(&self, text: &[u8]) -> bool {
        skip_spaces(text, self.at) == text.len()
    }

    /// A value that is plain, or has one stretch in double quotes at its end; and where it ends.
    #[inline(always)]
    fn value<'a>(
        &mut self,
        quoting: &Quoting,
        text: &'a [u8],
        start: usize,
    ) -> Option<(Text<'a>, usize)> {
        let open = self.specials.find(text, start);
        if ends_word(text, open) {
            return text
                .get(start..open)
                .filter(|value| !value.is_empty())
                .map(|value| (Text::plain(value), open));
        }
        if text[open] != b'"' || !quoting.is_default() {
            return None;
        }
        let mut close = self.specials.find(text, open + 1);
        while *text.get(close)? == b' ' {
            close = self.specials.find(text, close + 1);
        }
        if text[close] != b'"' || close == open + 1 || !ends_word(text, close + 1) {
            return None;
        }
        let value = if open == start {
            Text::plain(&text[open + 1..close])
        } else {
            Text::quoted(&text[start..close])
        };
        Some((value, close + 1))
    }
}

#[inline(always)]
fn skip_spaces(text: &[u8], mut at: usize) -> usize {
    while text.get(at) == Some(&b' ') {
        at += 1;
    }
    at
}

#[inline(always)]
fn ends_word(text: &[u8], at: usize) -> bool {
    text.get(at).is_none_or(|&byte| byte == b' ')
}
