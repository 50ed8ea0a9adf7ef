//! Changes one option of a result, as a runtime does when it overrules an application.

use super::{Call, Request};
use crate::engine::{Attributes, Entries, Entry, Input, Kind, Raw, Reach, Row, Text, canonical};

impl Call<'_> {
    /// What to read to get the entries that pass `keep`, and then `added`.
    pub(crate) fn rewritten(
        &self,
        keep: impl Fn(&Entry<'_>) -> bool,
        added: Option<Entry<'_>>,
    ) -> Request<'static> {
        let entries = Entries::of(&self.parsed, &self.parsed.table.index.everything, Reach::Given);
        let mut words = canonical::words(entries.filter(keep));
        words.extend(canonical::words(added));
        self.request(Input::owned_words(words))
    }

    /// What to read to give an option a value, or with `None` to take it away. A flag's value is
    /// `0` or `1`, and an option that accumulates gains an item.
    pub(crate) fn with_value(&self, row: Row, value: Option<&[u8]>) -> Option<Request<'static>> {
        let (table, info) = (self.parsed.table, self.parsed.table.option(row));
        let raw = match (&info.kind, value) {
            (_, None) => None,
            (Kind::Flag, Some(b"1")) => Some(Raw::Number(1)),
            (Kind::Flag, Some(b"0")) => info.negated.map(|_| Raw::Number(0)),
            (Kind::Flag, Some(_)) => return None,
            (_, Some(text)) => Some(Raw::Text(Text::plain(text))),
        };
        let appends =
            raw.is_some() && info.has(Attributes::ACCUMULATES) && !info.has(Attributes::STORED);
        let is_replaced = |other: Row| {
            other == row
                || info.detail.aliases.contains(&other) && table.option(other).effects.len() == 1
        };
        let keep = |entry: &Entry<'_>| appends || !entry.row.is_some_and(is_replaced);
        let mut request =
            self.rewritten(keep, raw.map(|raw| Entry { row: Some(row), info, raw: Some(raw) }));
        // The runtime itself is an internal user.
        request.dialect.internal = true;
        Some(request)
    }
}
