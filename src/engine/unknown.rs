//! Unknown options that a caller has asked to be handed back.

use std::borrow::Cow;

use super::entries::Entry;
use super::parsed::{Parsed, Unknown};
use super::value::Value;
use super::write;

/// Something that the parser kept without checking it.
pub(crate) enum Kept<'a> {
    Word(Cow<'a, str>),
    /// An option that the table has, but whose owner the caller does not accept.
    Foreign(Entry<'a>),
}

impl Parsed<'_> {
    pub(crate) fn kept(&self) -> impl Iterator<Item = Kept<'_>> {
        let tokens = (self.dialect.unknown == Unknown::HandBack).then(|| self.tokens());
        tokens.into_iter().flatten().filter_map(|token| {
            let text = token.value.map(|text| text.decode());
            let Some(row) = token.row() else { return text.map(Kept::Word) };
            let info = self.table.option(row);
            let flag = || self.written_value(&token).filter(|_| info.bare.is_none());
            let value = text.map(Value::Text).or_else(flag);
            self.dialect.foreign.contains(row).then_some(Kept::Foreign(Entry { info, value }))
        })
    }

    pub(crate) fn kept_words(&self) -> impl Iterator<Item = Cow<'_, str>> {
        self.kept().flat_map(|kept| match kept {
            Kept::Word(word) => vec![word],
            Kept::Foreign(entry) => write::words([entry]).into_iter().map(Cow::Owned).collect(),
        })
    }
}
