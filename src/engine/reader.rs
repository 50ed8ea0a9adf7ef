//! Turns input into tokens: an option together with its value.

use std::borrow::Cow;

use super::input::{Input, Span};
use super::lookup::{Found, Spelling};
use super::quoting::{self, Backslash, Decoded, Decoder, QuoteFault, Quoting, Role, Text};
use super::row_set::Row;
use super::scan;
use super::table::{Attributes, Kind, Syntax, Table};

/// One occurrence of an option, or a word that is none.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Token<'a> {
    pub kind: TokenKind,
    /// The option's value; for an unknown or stray word, the word.
    pub value: Option<Text<'a>>,
    pub span: Span,
    pub place: Place,
}

impl Token<'_> {
    pub(crate) fn row(&self) -> Option<Row> {
        match self.kind {
            TokenKind::Option(spelling) => Some(spelling.row),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TokenKind {
    Option(Spelling),
    Unknown,
    Stray,
    MissingValue(Row),
    UnexpectedValue(Row),
    BadQuoting(QuoteFault),
}

/// Where a token starts, packed so that a result can keep it in place of the token's text.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place(pub i64);

impl Place {
    #[inline(always)]
    fn new(piece: usize, offset: usize) -> Self {
        Self((piece as i64) << 32 | offset as i64)
    }

    fn piece_and_offset(self) -> (usize, usize) {
        ((self.0 >> 32) as usize, self.0 as u32 as usize)
    }

    /// The input from here to the end of the layer or word.
    pub(crate) fn text<'a>(self, input: &'a Input<'_>) -> &'a str {
        let (piece, offset) = self.piece_and_offset();
        &input.piece(piece).unwrap_or_default()[offset..]
    }
}

/// What is left of a word after its name.
struct Rest<'a> {
    text: Text<'a>,
    /// Whether anything was written, if only a pair of quotes.
    written: bool,
}

#[derive(Clone)]
pub(crate) struct Reader<'a> {
    table: &'static Table,
    quoting: &'static Quoting,
    input: &'a Input<'a>,
    /// Whether each piece is one word, to be taken as it is.
    split: bool,
    piece: usize,
    text: &'a str,
    at: usize,
    /// Where the piece starts, in split input.
    base: usize,
    /// In split input, whether the piece has been read.
    taken: bool,
    options_ended: bool,
    fault: Option<QuoteFault>,
}

impl<'a> Reader<'a> {
    #[inline]
    pub(crate) fn new(
        table: &'static Table,
        quoting: &'static Quoting,
        input: &'a Input<'a>,
    ) -> Self {
        let first = input.piece(0);
        Self {
            table,
            quoting,
            input,
            split: input.is_split(),
            piece: 0,
            text: first.unwrap_or_default(),
            at: 0,
            base: 0,
            taken: first.is_none(),
            options_ended: false,
            fault: None,
        }
    }

    /// Reads again the token at `place`, which was an occurrence of `row` or of an alias for it.
    pub(crate) fn reread(mut self, place: Place, row: Row) -> Option<Token<'a>> {
        (self.piece, self.at) = place.piece_and_offset();
        self.text = self.input.piece(self.piece)?;
        self.options_ended = self.table.index.positional == Some(row);
        self.next()
    }

    /// Whether two readers give the same options with the same values.
    pub(crate) fn reads_like(self, other: Reader<'_>) -> bool {
        fn meaning(token: Token<'_>) -> (TokenKind, Option<Cow<'_, str>>) {
            (token.kind, token.value.map(|text| text.decode()))
        }
        self.map(meaning).eq(other.map(meaning))
    }

    /// Moves to the next word of this layer, if it has one.
    #[inline(always)]
    fn seek_word(&mut self) -> bool {
        if self.split {
            return !self.taken || self.next_piece();
        }
        while let Some(&byte) = self.text.as_bytes().get(self.at) {
            if self.quoting.separates(byte) {
                self.at += 1;
            } else if !(matches!(byte, b'"' | b'\'') && self.skip_empty_word()) {
                return true;
            }
        }
        false
    }

    #[cold]
    fn skip_empty_word(&mut self) -> bool {
        if !self.quoting.drops_empty_words {
            return false;
        }
        let word = self.decoder(Role::Name).finish();
        let empty = word.text.is_empty() && word.fault.is_none();
        self.at += if empty { word.length } else { 0 };
        empty
    }

    #[inline]
    fn next_piece(&mut self) -> bool {
        let Some(text) = self.input.piece(self.piece + 1) else { return false };
        if self.split {
            self.base += self.text.len() + 1;
        }
        (self.piece, self.text, self.at, self.taken) = (self.piece + 1, text, 0, false);
        true
    }

    /// Takes the next word if it needs no decoding, as nearly all do.
    #[inline(always)]
    fn take_plain_word(&mut self) -> Option<&'a str> {
        if self.split {
            if memchr::memchr(0, self.text.as_bytes()).is_some() {
                self.fault = Some(QuoteFault::Nul);
            }
            (self.at, self.taken) = (self.text.len(), true);
            return Some(self.text);
        }
        let bytes = self.text.as_bytes();
        let mut end = self.at;
        loop {
            end += scan::find_special(&bytes[end..]);
            match bytes.get(end) {
                None | Some(b' ') => break,
                Some(b'!' | b'#'..=b'&') => end += 1,
                Some(&byte) if self.quoting.separates(byte) => break,
                Some(_) => return None,
            }
        }
        let word = &self.text[self.at..end];
        let escapes = self.quoting.backslash == Backslash::Escapes;
        if word.ends_with('\\') || escapes && word.contains('\\') {
            return None;
        }
        self.at = end;
        Some(word)
    }

    fn decoder(&self, role: Role) -> Decoder<'a> {
        Decoder::new(&self.text[self.at..], self.quoting, role)
    }

    fn take_decoded(&mut self, decoded: Decoded<'a>) -> Rest<'a> {
        self.at += decoded.length;
        self.fault = self.fault.or(decoded.fault);
        Rest { text: decoded.text, written: decoded.written }
    }

    #[inline(always)]
    fn look_up(&self, word: &str) -> Found {
        if self.options_ended { Found::Operand } else { self.table.find(word.as_bytes()) }
    }

    #[inline(always)]
    fn take_name(&mut self) -> (Found, Rest<'a>) {
        let Some(word) = self.take_plain_word() else { return self.take_quoted_name() };
        let found = self.look_up(word);
        let rest = match found {
            Found::Name { length, .. } => &word[length..],
            Found::Unknown | Found::Operand => word,
        };
        (found, Rest { text: Text::verbatim(rest), written: !rest.is_empty() })
    }

    /// The rules for a value depend on its option, so the name is decoded and looked up first.
    #[cold]
    fn take_quoted_name(&mut self) -> (Found, Rest<'a>) {
        let decoder = self.decoder(Role::Name);
        let found = self.look_up(quoting::head(decoder.clone(), &mut [0; quoting::HEAD_BYTES]));
        let (length, row) = match found {
            Found::Name { length, spelling, .. } => (length, Some(spelling.row)),
            Found::Operand => (0, self.table.index.positional),
            Found::Unknown => (0, None),
        };
        let role = row.map_or(Role::Name, |row| Role::of(&self.table.option(row).kind));
        let (name_length, value) = decoder.split(length, role);
        self.at += name_length;
        (found, self.take_decoded(value.finish()))
    }

    #[inline(always)]
    fn take_value(&mut self, kind: &Kind) -> Option<Text<'a>> {
        let end_of_name = self.at;
        if !self.seek_word() {
            self.at = end_of_name;
            return None;
        }
        Some(match self.take_plain_word() {
            Some(word) => Text::verbatim(word),
            None => self.take_quoted_value(kind),
        })
    }

    #[cold]
    fn take_quoted_value(&mut self, kind: &Kind) -> Text<'a> {
        self.take_decoded(self.decoder(Role::of(kind)).finish()).text
    }

    /// Pairs a name with its value, from the same word or the next.
    #[inline(always)]
    fn complete(
        &mut self,
        spelling: Spelling,
        equals: bool,
        rest: Rest<'a>,
    ) -> (TokenKind, Option<Text<'a>>) {
        let (option, missing) =
            (TokenKind::Option(spelling), TokenKind::MissingValue(spelling.row));
        let info = self.table.option(spelling.row);
        let value = match info.kind {
            Kind::Flag if equals => return (TokenKind::UnexpectedValue(spelling.row), None),
            Kind::Flag => return (option, None),
            _ if equals && !info.has(Attributes::EQUALS) => return (missing, Some(rest.text)),
            _ if equals || rest.written && info.has(Attributes::JOINED) => Some(rest.text),
            _ if info.has(Attributes::OPTIONAL) => return (option, None),
            _ if info.has(Attributes::SPACE) => self.take_value(&info.kind),
            _ => None,
        };
        match value {
            Some(text) if !text.is_empty() => (option, value),
            Some(_) if self.table.syntax == Syntax::Llvm => {
                (option, value.filter(|_| !info.has(Attributes::OPTIONAL)))
            }
            _ => (missing, None),
        }
    }

    #[cold]
    fn ends_options(&mut self, word: Text<'_>) -> bool {
        self.options_ended = self.table.syntax == Syntax::Llvm && word.inspect(|word| word == "--");
        self.options_ended
    }
}

impl<'a> Iterator for Reader<'a> {
    type Item = Token<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Token<'a>> {
        loop {
            while !self.seek_word() {
                if !self.next_piece() {
                    return None;
                }
            }
            let (start, place) = (self.base + self.at, Place::new(self.piece, self.at));
            let (found, rest) = self.take_name();
            let (kind, value) = match (found, self.table.index.positional) {
                (Found::Name { spelling, equals, .. }, _) => self.complete(spelling, equals, rest),
                (Found::Unknown, _) if self.ends_options(rest.text) => continue,
                (Found::Unknown, _) => (TokenKind::Unknown, Some(rest.text)),
                (Found::Operand, None) => (TokenKind::Stray, Some(rest.text)),
                (Found::Operand, Some(row)) => {
                    (TokenKind::Option(Spelling { row, negated: false }), Some(rest.text))
                }
            };
            let kind = self.fault.take().map_or(kind, TokenKind::BadQuoting);
            let layer = if self.split { 0 } else { self.piece };
            let span = Span { layer, start, end: self.base + self.at };
            return Some(Token { kind, value, span, place });
        }
    }
}
