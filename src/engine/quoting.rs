//! The rules for blanks, quotes and backslashes, and the decoder that applies them.

use std::borrow::Cow;

use super::table::Kind;

/// How a string is split into words.
#[derive(Debug)]
pub(crate) struct Quoting {
    pub blanks: Blanks,
    pub double: DoubleQuotes,
    pub single: SingleQuotes,
    pub backslash: Backslash,
    /// A quote left open is closed by the end of the string.
    pub end_closes_quote: bool,
    /// `""` on its own is no word at all.
    pub drops_empty_words: bool,
    /// Blanks before a macro's name are skipped, as a preprocessor would.
    pub trims_macros: bool,
}

/// What separates words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Blanks {
    Any,
    Space,
    SpaceAndTab,
    /// A space; but any other blank ends a macro or path, even inside quotes.
    AnyAfterMacroOrPath,
}

/// Where double quotes group; elsewhere they are text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DoubleQuotes {
    Anywhere,
    InMacrosAndPaths,
    RoundWholeText,
    RoundWholePath,
}

/// Where single quotes group; elsewhere they are text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SingleQuotes {
    Anywhere,
    AtStartOfValue,
    Nowhere,
}

/// What a backslash does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Backslash {
    Text,
    /// Text, so that Windows paths survive, except where only an escape makes sense: before a
    /// quote in a macro, and before a space that would leave a stray word.
    TextUnlessNeeded,
    /// Escapes a double quote, a backslash or a separator.
    Escapes,
}

impl Quoting {
    /// The reading that gives what the author of a string meant.
    pub(crate) const DEFAULT: Self = Self {
        blanks: Blanks::Any,
        double: DoubleQuotes::Anywhere,
        single: SingleQuotes::AtStartOfValue,
        backslash: Backslash::TextUnlessNeeded,
        end_closes_quote: false,
        drops_empty_words: false,
        trims_macros: false,
    };

    #[inline(always)]
    pub(crate) fn separates(&self, byte: u8) -> bool {
        byte == b' '
            || is_blank(byte)
                && (self.blanks == Blanks::Any
                    || self.blanks == Blanks::SpaceAndTab && byte == b'\t')
    }
}

/// White space as C's `isspace` has it, which unlike Rust's includes the vertical tab.
#[inline(always)]
pub(crate) fn is_blank(byte: u8) -> bool {
    matches!(byte, b'\t'..=b'\r' | b' ')
}

/// What a stretch of a word is, as far as quoting cares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Name,
    Keyword,
    Text,
    Path,
    Macro,
}

impl Role {
    pub(crate) fn of(kind: &Kind) -> Self {
        match kind {
            Kind::Name => Self::Name,
            Kind::Text => Self::Text,
            Kind::Path => Self::Path,
            Kind::Macro => Self::Macro,
            _ => Self::Keyword,
        }
    }
}

/// Why a word cannot be decoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum QuoteFault {
    Unclosed,
    TextAfterQuote,
    Nul,
}

/// Enough to decode the same text again later.
#[derive(Clone, Copy, Debug)]
struct Start {
    quoting: &'static Quoting,
    role: Role,
    open_quote: Option<u8>,
}

/// Yields the characters of one word, or of the rest of one.
#[derive(Clone)]
pub(crate) struct Decoder<'a> {
    source: &'a str,
    start: Start,
    at: usize,
    open_quote: Option<u8>,
    emitted: bool,
    fault: Option<QuoteFault>,
}

/// The outcome of decoding a word to its end.
pub(crate) struct Decoded<'a> {
    pub text: Text<'a>,
    /// The bytes of source that the word took.
    pub length: usize,
    /// Whether the source held more than the closing of a quote that was open at the start.
    pub written: bool,
    pub fault: Option<QuoteFault>,
}

impl<'a> Decoder<'a> {
    pub(crate) fn new(source: &'a str, quoting: &'static Quoting, role: Role) -> Self {
        Self::resume(source, Start { quoting, role, open_quote: None })
    }

    fn resume(source: &'a str, start: Start) -> Self {
        Self { source, start, at: 0, open_quote: start.open_quote, emitted: false, fault: None }
    }

    /// Skips a name of `length` decoded bytes. Returns the source that it took, and a decoder
    /// for the value after it.
    pub(crate) fn split(mut self, length: usize, role: Role) -> (usize, Self) {
        // Names are ASCII, so bytes and characters agree.
        self.by_ref().take(length).for_each(drop);
        let start = Start { role, open_quote: self.open_quote, ..self.start };
        (self.at, Self::resume(&self.source[self.at..], start))
    }

    pub(crate) fn finish(mut self) -> Decoded<'a> {
        // Text that is in one piece, such as a whole value in quotes, can be borrowed.
        let (mut first, mut end, mut length) = (None, 0, 0);
        while let Some(character) = self.next() {
            first.get_or_insert(self.at - character.len_utf8());
            end = self.at;
            length += character.len_utf8();
        }
        let text = match &self.source[first.unwrap_or(0)..end] {
            piece if piece.len() == length => Text::verbatim(piece),
            _ => Text { raw: &self.source[..self.at], encoding: Some(self.start) },
        };
        let rest = &self.source.as_bytes()[self.at..];
        let blanks = rest.iter().take_while(|&&byte| self.is_early_end(byte)).count();
        let unclosed =
            self.open_quote.is_some() && blanks == 0 && !self.start.quoting.end_closes_quote;
        Decoded {
            text,
            length: self.at + blanks,
            written: self.at > usize::from(self.start.open_quote.is_some()),
            fault: self.fault.or(unclosed.then_some(QuoteFault::Unclosed)),
        }
    }

    fn is_early_end(&self, byte: u8) -> bool {
        self.start.quoting.blanks == Blanks::AnyAfterMacroOrPath
            && matches!(self.start.role, Role::Macro | Role::Path)
            && is_blank(byte)
            && byte != b' '
    }

    /// Whether a backslash that is followed by `rest` is an escape.
    fn escapes(&self, rest: &[u8]) -> bool {
        let Start { quoting, role, .. } = self.start;
        match (quoting.backslash, rest) {
            (Backslash::TextUnlessNeeded, [b'"', ..]) => role == Role::Macro,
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
        let Start { quoting, role, .. } = self.start;
        let starts_value = self.at == 0 && role != Role::Name;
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
        let quoting = self.start.quoting;
        self.open_quote = None;
        if matches!(quoting.double, DoubleQuotes::RoundWholeText | DoubleQuotes::RoundWholePath)
            && next.is_some_and(|next| !quoting.separates(next))
        {
            self.fault = Some(QuoteFault::TextAfterQuote);
        }
    }
}

impl Iterator for Decoder<'_> {
    type Item = char;

    fn next(&mut self) -> Option<char> {
        let Start { quoting, role, .. } = self.start;
        loop {
            let (&byte, rest) = self.source.as_bytes()[self.at..].split_first()?;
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
        let character = self.source[self.at..].chars().next()?;
        if character == '\0' {
            self.fault = Some(QuoteFault::Nul);
        }
        self.at += character.len_utf8();
        self.emitted = true;
        Some(character)
    }
}

/// A value that still lies in the input, quotes and all, so that parsing need not allocate.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Text<'a> {
    raw: &'a str,
    /// Set only if the value has a quote or an escape in the middle, and so is not empty.
    encoding: Option<Start>,
}

impl<'a> Text<'a> {
    #[inline(always)]
    pub(crate) fn verbatim(raw: &'a str) -> Self {
        Self { raw, encoding: None }
    }

    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        self.raw.is_empty()
    }

    #[inline(always)]
    pub(crate) fn first(&self) -> Option<char> {
        match self.encoding {
            None => self.raw.chars().next(),
            Some(start) => Decoder::resume(self.raw, start).next(),
        }
    }

    #[inline(always)]
    pub(crate) fn decode(&self) -> Cow<'a, str> {
        match self.encoding {
            None => Cow::Borrowed(self.raw),
            Some(start) => Cow::Owned(Decoder::resume(self.raw, start).collect()),
        }
    }

    /// Lends the decoded text to `read`, from the stack if it fits there.
    #[inline]
    pub(crate) fn inspect<T>(&self, read: impl FnOnce(&str) -> T) -> T {
        match self.encoding {
            Some(start) if self.raw.len() <= HEAD_BYTES => {
                read(head(Decoder::resume(self.raw, start), &mut [0; HEAD_BYTES]))
            }
            _ => read(&self.decode()),
        }
    }
}

/// Longer than any name that the generator allows.
pub(crate) const HEAD_BYTES: usize = 128;

/// Decodes as much as fits into `buffer`.
pub(crate) fn head<'b>(decoder: Decoder<'_>, buffer: &'b mut [u8; HEAD_BYTES]) -> &'b str {
    let mut length = 0;
    for character in decoder {
        let Some(room) = buffer.get_mut(length..length + character.len_utf8()) else { break };
        length += character.encode_utf8(room).len();
    }
    std::str::from_utf8(&buffer[..length]).expect("only whole characters were written")
}
