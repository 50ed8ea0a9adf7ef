//! Reads the two kinds of token that nearly every string is made of, with a fraction of the work
//! that the [`Reader`](super::tokens::Reader) does: a flag, and a one-letter option such as `-D`
//! with its text.
//!
//! It never finds a fault. At anything else it stops, and the reader takes that one token.

use super::dialect::Dialect;
use super::quoting::Quoting;
use super::scan::Specials;
use super::text::Text;
use crate::engine::table::names::{Letter, Spelling};
use crate::engine::table::row::{Attributes, Kind, OptionInfo};
use crate::engine::table::{Row, Table, grammar};

/// A token of a row that has [`Attributes::SIMPLE`].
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
        let start = skip_spaces(text, self.at);
        let &[b'-', letter, ..] = text.get(start..)? else { return None };
        let (spelling, info, value, end) =
            match table.index.names.letters.get(usize::from(letter))? {
                &Letter::Always(row) => {
                    let info = simple_row(table, dialect, row)?;
                    let (value, end) =
                        self.value(&dialect.quoting, text, skip_spaces(text, start + 2))?;
                    if matches!(info.kind, Kind::Macro) && !grammar::starts_macro(value.start()) {
                        return None;
                    }
                    (Spelling { row, negated: false }, info, Some(value), end)
                }
                _ => {
                    let end = self.specials.find(text, start);
                    let name = text.get(start + 1..end).filter(|_| ends_word(text, end))?;
                    let spelling = table.exact(name)?;
                    let info = simple_row(table, dialect, spelling.row)
                        .filter(|info| matches!(info.kind, Kind::Flag))?;
                    (spelling, info, None, end)
                }
            };
        self.at = end;
        Some(Simple { spelling, info, value, start })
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
        if text[open] != b'"' || *quoting != Quoting::DEFAULT {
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
fn simple_row(table: &Table, dialect: &Dialect, row: Row) -> Option<&'static OptionInfo> {
    table
        .options
        .get(usize::from(row))
        .filter(|info| info.has(Attributes::SIMPLE) && dialect.has(table, row))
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
