//! Applies the rules of quoting to one word.

use super::quoting::{Backslash, Blanks, DoubleQuotes, Quoting, Role, SingleQuotes, is_blank};
use super::scan::Specials;
use super::text::Text;

/// Why a word cannot be decoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum QuoteFault {
    Unclosed,
    TextAfterQuote,
    Nul,
}

/// Enough to decode the same text again later.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rules {
    quoting: Quoting,
    role: Role,
    /// The quote that is open at the start.
    pub open_quote: Option<u8>,
    /// Whether the text is a later item of a comma-separated value.
    continues_value: bool,
    /// Whether the source is known to lie within one word, as it is when it is decoded again.
    is_measured: bool,
}

impl Rules {
    #[inline]
    pub(crate) fn new(quoting: Quoting, role: Role) -> Self {
        Self { quoting, role, open_quote: None, continues_value: false, is_measured: false }
    }

    /// The rules for text that a decoder has been over before.
    #[inline]
    pub(super) fn measured(self) -> Self {
        Self { is_measured: true, ..self }
    }

    /// The rules for what follows the comma after `item`.
    pub(super) fn after_item(self, item: &[u8]) -> Self {
        let mut decoder = Decoder::new(item, 0, self);
        decoder.by_ref().for_each(drop);
        Self { open_quote: decoder.open_quote, continues_value: true, ..self }
    }
}

/// Yields the text of one word, or of the rest of one, in stretches of the source.
#[derive(Clone)]
pub(crate) struct Decoder<'a> {
    source: &'a [u8],
    rules: Rules,
    start: usize,
    at: usize,
    open_quote: Option<u8>,
    emitted: bool,
    fault: Option<QuoteFault>,
    specials: Specials,
}

/// The outcome of decoding a word to its end.
pub(crate) struct Decoded<'a> {
    pub text: Text<'a>,
    /// Where the next word may start.
    pub end: usize,
    /// Whether the source held more than the closing of a quote that was open at the start.
    pub is_written: bool,
    pub fault: Option<QuoteFault>,
}

impl<'a> Decoder<'a> {
    #[inline]
    pub(crate) fn new(source: &'a [u8], start: usize, rules: Rules) -> Self {
        Self {
            source,
            rules,
            start,
            at: start,
            open_quote: rules.open_quote,
            emitted: false,
            fault: None,
            specials: Specials::default(),
        }
    }

    /// Reuses a search of the same source.
    #[inline]
    pub(crate) fn knowing(self, specials: Specials) -> Self {
        Self { specials, ..self }
    }

    /// A decoder for what follows a name of `length` decoded bytes.
    #[inline]
    pub(crate) fn after_name(mut self, length: usize, role: Role) -> Self {
        let mut left = length;
        while let Some(stretch) = (left > 0).then(|| self.next_stretch(left)).flatten() {
            left -= stretch.len();
        }
        let rules = Rules { role, open_quote: self.open_quote, ..self.rules };
        Self::new(self.source, self.at, rules).knowing(self.specials)
    }

    #[inline(always)]
    pub(crate) fn finish(mut self) -> Decoded<'a> {
        // Text that is in one piece, such as a whole value in quotes, needs no decoding later.
        let (mut first, mut end, mut length) = (None, self.start, 0);
        while let Some(stretch) = self.next() {
            first.get_or_insert(self.at - stretch.len());
            (end, length) = (self.at, length + stretch.len());
        }
        let text = match first.unwrap_or(end)..end {
            whole if whole.len() == length => Text::plain(&self.source[whole]),
            _ => Text::encoded(&self.source[self.start..self.at], self.rules),
        };
        let rest = &self.source[self.at..];
        let blanks = rest.iter().take_while(|&&byte| self.is_early_end(byte)).count();
        let unclosed =
            self.open_quote.is_some() && blanks == 0 && !self.rules.quoting.end_closes_quote;
        Decoded {
            text,
            end: self.at + blanks,
            is_written: self.at - self.start > usize::from(self.rules.open_quote.is_some()),
            fault: self.fault.or(unclosed.then_some(QuoteFault::Unclosed)),
        }
    }

    fn is_early_end(&self, byte: u8) -> bool {
        self.rules.quoting.blanks == Blanks::AnyAfterMacroOrPath
            && matches!(self.rules.role, Role::Macro | Role::Path)
            && is_blank(byte)
            && byte != b' '
    }

    /// Whether a backslash that is followed by `rest` is an escape.
    fn escapes(&self, rest: &[u8]) -> bool {
        let Rules { quoting, role, .. } = self.rules;
        match (quoting.backslash, rest) {
            (Backslash::TextUnlessNeeded, [b'"', ..]) => role == Role::Macro,
            (Backslash::TextUnlessNeeded, [b' ']) => {
                self.open_quote.is_none() && self.rules.is_measured
            }
            (Backslash::TextUnlessNeeded, &[b' ', next, ..]) => {
                self.open_quote.is_none() && next != b'-' && !is_blank(next)
            }
            (Backslash::Escapes, &[next, ..]) => {
                matches!(next, b'"' | b'\\') || quoting.separates(next)
            }
            _ => false,
        }
    }

    fn opens(&self, quote: u8) -> bool {
        let Rules { quoting, role, .. } = self.rules;
        let starts_value =
            self.at == self.start && role != Role::Name && !self.rules.continues_value;
        match (quote, quoting.double, quoting.single) {
            (b'"', DoubleQuotes::Anywhere, _) | (b'\'', _, SingleQuotes::Anywhere) => true,
            (b'"', DoubleQuotes::InMacrosAndPaths, _) => matches!(role, Role::Macro | Role::Path),
            (b'"', DoubleQuotes::RoundWholeText, _) => starts_value && role != Role::Keyword,
            (b'"', DoubleQuotes::RoundWholePath, _) => starts_value && role == Role::Path,
            (b'\'', _, SingleQuotes::AtStartOfValue) => starts_value,
            _ => false,
        }
    }

    fn close_quote(&mut self, next: Option<u8>) {
        let quoting = self.rules.quoting;
        self.open_quote = None;
        if matches!(quoting.double, DoubleQuotes::RoundWholeText | DoubleQuotes::RoundWholePath)
            && next.is_some_and(|next| !quoting.separates(next))
        {
            self.fault = Some(QuoteFault::TextAfterQuote);
        }
    }

    /// One special byte that stands for itself, if one comes next, and the plain text after it, up
    /// to `limit` bytes.
    #[inline(always)]
    fn next_stretch(&mut self, limit: usize) -> Option<&'a [u8]> {
        let Rules { quoting, role, .. } = self.rules;
        loop {
            let (&byte, rest) = self.source[self.at..].split_first()?;
            let quoted = self.open_quote.is_some();
            if !quoted && quoting.separates(byte) || self.is_early_end(byte) {
                return None;
            }
            if self.open_quote == Some(byte) {
                self.close_quote(rest.first().copied());
            } else if !quoted && self.opens(byte) {
                self.open_quote = Some(byte);
            } else if self.emitted
                || !(is_blank(byte) && role == Role::Macro && quoting.trims_macros)
            {
                self.at += usize::from(byte == b'\\' && self.escapes(rest));
                break;
            }
            self.at += 1;
        }
        let (start, bytes) = (self.at, self.source);
        if bytes[start] == 0 {
            self.fault = Some(QuoteFault::Nul);
        }
        self.at = self.specials.find(bytes, start + 1).min(start.saturating_add(limit));
        self.emitted = true;
        Some(&self.source[start..self.at])
    }
}

impl<'a> Iterator for Decoder<'a> {
    type Item = &'a [u8];

    #[inline]
    fn next(&mut self) -> Option<&'a [u8]> {
        self.next_stretch(usize::MAX)
    }
}

#[inline(never)]
pub(super) fn for_each_stretch<'a>(
    written: &'a [u8],
    rules: Rules,
    visit: &mut dyn FnMut(&'a [u8]),
) {
    Decoder::new(written, 0, rules).for_each(visit);
}

/// Longer than any name that the generator allows.
pub(crate) const HEAD_BYTES: usize = 128;

/// Decodes as much as fits into `buffer`.
pub(crate) fn head<'b>(decoder: Decoder<'_>, buffer: &'b mut [u8; HEAD_BYTES]) -> &'b [u8] {
    let mut length = 0;
    for stretch in decoder {
        let fitting = &stretch[..stretch.len().min(HEAD_BYTES - length)];
        buffer[length..][..fitting.len()].copy_from_slice(fitting);
        length += fitting.len();
        if length == HEAD_BYTES {
            break;
        }
    }
    &buffer[..length]
}
