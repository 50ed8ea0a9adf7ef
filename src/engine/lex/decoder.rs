//! Applies the rules of quoting to one word.

use super::quoting::{Backslash, Blanks, DoubleQuotes, Quoting, Role, SingleQuotes, is_blank};
use super::scan::Specials;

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
    progress: Progress,
    fault: Option<QuoteFault>,
    specials: Specials,
}

/// How far a word has got, for the rules under which it can end early.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    AtStart,
    AfterName,
    /// A blank inside quotes has cut it short, and the rest is passed over.
    Cut,
    /// A closing quote has ended it.
    Ended,
}

/// The outcome of decoding a word to its end.
pub(crate) struct Decoded<'a> {
    /// The text as it lies in the source, and the rules for decoding it if it still needs that.
    pub written: &'a [u8],
    pub rules: Option<Rules>,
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
            progress: Progress::AtStart,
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
        let progress = if length > 0 { Progress::AfterName } else { Progress::AtStart };
        Self { progress, ..Self::new(self.source, self.at, rules).knowing(self.specials) }
    }

    #[inline(always)]
    pub(crate) fn finish(mut self) -> Decoded<'a> {
        // Text that is in one piece, such as a whole value in quotes, needs no decoding later.
        let (mut first, mut end, mut length) = (None, self.start, 0);
        while let Some(stretch) = self.next() {
            first.get_or_insert(self.at - stretch.len());
            (end, length) = (self.at, length + stretch.len());
        }
        let Quoting { double, backslash, .. } = self.rules.quoting;
        let adds_spaces =
            double == DoubleQuotes::BecomeSpaces || backslash == Backslash::EscapesSpaces;
        let is_in_source = length == 0 || !adds_spaces;
        let (written, rules) = match first.unwrap_or(end)..end {
            whole if whole.len() == length && is_in_source => (&self.source[whole], None),
            _ => (&self.source[self.start..self.at], Some(self.rules)),
        };
        let unclosed = self.open_quote.is_some() && !self.rules.quoting.end_closes_quote;
        Decoded {
            written,
            rules,
            end: self.at,
            is_written: self.at - self.start > usize::from(self.rules.open_quote.is_some()),
            fault: self.fault.or(unclosed.then_some(QuoteFault::Unclosed)),
        }
    }

    /// Whether a quote that opens here starts the next word.
    fn starts_next_word(&self, quote: u8) -> bool {
        self.rules.quoting.double == DoubleQuotes::Separate
            && quote == b'"'
            && (self.at > self.start || self.progress == Progress::AfterName)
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
            (Backslash::EscapesQuotes, [b'\'', ..]) => quoting.single != SingleQuotes::Nowhere,
            (Backslash::EscapesQuotes, [b'"', ..]) | (Backslash::EscapesSpaces, [b' ', ..]) => true,
            _ => false,
        }
    }

    fn opens(&self, quote: u8) -> bool {
        let Rules { quoting, role, .. } = self.rules;
        let starts_value =
            self.at == self.start && role != Role::Name && !self.rules.continues_value;
        match (quote, quoting.double, quoting.single) {
            (b'"', DoubleQuotes::Anywhere, _) | (b'\'', _, SingleQuotes::Anywhere) => true,
            (b'"', DoubleQuotes::Separate | DoubleQuotes::BecomeSpaces, _) => true,
            (b'"', DoubleQuotes::InValues, _) => !matches!(role, Role::Name | Role::Keyword),
            (b'"', DoubleQuotes::RoundWholeText, _) => starts_value && role != Role::Keyword,
            (b'"', DoubleQuotes::RoundWholePath, _) => starts_value && role == Role::Path,
            (b'\'', _, SingleQuotes::AtStartOfValue) => starts_value,
            _ => false,
        }
    }

    fn close_quote(&mut self, next: Option<u8>) {
        let quoting = self.rules.quoting;
        if self.open_quote.take() == Some(b'"') && quoting.double == DoubleQuotes::Separate {
            self.progress = Progress::Ended;
        }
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
            if !quoted && quoting.separates(byte) || self.progress == Progress::Ended {
                return None;
            }
            let skips_blanks = !self.emitted && role == Role::Macro && quoting.trims_macros;
            if self.open_quote == Some(byte) {
                self.close_quote(rest.first().copied());
            } else if !quoted && self.opens(byte) {
                if self.starts_next_word(byte) {
                    return None;
                }
                self.open_quote = Some(byte);
            } else if quoting.blanks == Blanks::AnyEvenInQuotes && is_blank(byte) && byte != b' ' {
                self.progress = Progress::Cut;
            } else if quoting.backslash == Backslash::EscapesSpaces
                && byte == b'\\'
                && rest.is_empty()
            {
                self.at += 1;
                return Some(b" ");
            } else if self.progress != Progress::Cut && !(skips_blanks && is_blank(byte)) {
                self.at += usize::from(byte == b'\\' && self.escapes(rest));
                break;
            }
            self.at += 1;
            if byte == b'"' && quoting.double == DoubleQuotes::BecomeSpaces && !skips_blanks {
                self.emitted = true;
                return Some(b" ");
            }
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

/// Decodes as much of the word at the start of `text` as fits into `buffer`.
#[cfg(feature = "opencl")]
pub(crate) fn first_word<'b>(
    text: &[u8],
    quoting: Quoting,
    buffer: &'b mut [u8; HEAD_BYTES],
) -> &'b [u8] {
    head(Decoder::new(text, 0, Rules::new(quoting, Role::Name)), buffer)
}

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
