//! Turns words into tokens: an option together with its value.

use std::borrow::Cow;

use super::decoder::{self, QuoteFault};
use super::input::{Input, Span};
use super::lookup::{Found, Spelling};
use super::quoting::{Quoting, Role};
use super::row_set::Row;
use super::table::{Attributes, Kind, OptionInfo, Syntax, Table};
use super::text::Text;
use super::words::{Word, Words};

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
    /// The option's name as people think of it, which includes a value that is itself a name.
    pub(crate) fn written_name(&self, info: &OptionInfo) -> String {
        let name = self.value.filter(|_| matches!(info.kind, Kind::Name)).map(|text| text.decode());
        format!("{}{}", info.name, name.unwrap_or_default())
    }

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

/// A token without its position, which the reader can add if it is needed.
pub(crate) type Content<'a> = (TokenKind, Option<Text<'a>>);

/// Where to read from, packed so that a result can keep it in place of a token's text.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Place(pub i64);

impl Place {
    #[inline(always)]
    fn new((piece, offset): (usize, usize), options_ended: bool) -> Self {
        Self((piece as i64) << 32 | (offset as i64) << 1 | i64::from(options_ended))
    }

    #[inline(always)]
    fn piece_and_offset(self) -> (usize, usize) {
        ((self.0 >> 32) as usize, self.0 as u32 as usize >> 1)
    }

    /// The input from here to the end of the layer or word.
    pub(crate) fn text<'a>(self, input: &'a Input<'_>) -> &'a str {
        let (piece, offset) = self.piece_and_offset();
        &input.piece(piece).unwrap_or_default()[offset..]
    }
}

#[derive(Clone)]
pub(crate) struct Reader<'a> {
    table: &'static Table,
    words: Words<'a>,
    options_ended: bool,
    /// The piece, the offset in it and its base, for the start of the latest token.
    start: (usize, usize, usize),
}

impl<'a> Reader<'a> {
    #[inline]
    pub(crate) fn new(
        table: &'static Table,
        quoting: &'static Quoting,
        input: &'a Input<'a>,
    ) -> Self {
        Self::resume(table, quoting, input, Place::default())
    }

    /// Starts at a token that was read before. In split input, the spans that follow are wrong.
    #[inline]
    pub(crate) fn resume(
        table: &'static Table,
        quoting: &'static Quoting,
        input: &'a Input<'a>,
        place: Place,
    ) -> Self {
        let (piece, offset) = place.piece_and_offset();
        let words = Words::new(input, quoting, piece, offset);
        Self { table, words, options_ended: place.0 & 1 == 1, start: (0, 0, 0) }
    }

    /// Where the latest token starts.
    #[inline(always)]
    pub(crate) fn place(&self) -> Place {
        Place::new((self.start.0, self.start.1), self.options_ended)
    }

    /// The span of the latest token.
    #[inline]
    pub(crate) fn span(&self) -> Span {
        let (piece, offset, base) = self.start;
        let layer = self.words.layer_of(piece);
        Span { layer, start: base + offset, end: self.words.base + self.words.at }
    }

    /// The latest token, from its content.
    #[inline]
    pub(crate) fn token(&self, (kind, value): Content<'a>) -> Token<'a> {
        Token { kind, value, span: self.span(), place: self.place() }
    }

    /// Whether two readers give the same options with the same values.
    pub(crate) fn reads_like(self, other: Reader<'_>) -> bool {
        fn meaning(token: Token<'_>) -> (TokenKind, Option<Cow<'_, str>>) {
            (token.kind, token.value.map(|text| text.decode()))
        }
        self.map(meaning).eq(other.map(meaning))
    }

    #[inline(always)]
    pub(crate) fn next_content(&mut self) -> Option<Content<'a>> {
        loop {
            match self.words.next() {
                Word::Plain(word) => {
                    let source = self.words.text;
                    self.start = (self.words.piece, word.start, self.words.base);
                    let found = self.look_up(source.as_bytes(), word.clone());
                    if matches!(found, Found::Unknown) && self.ends_options(&source[word.clone()]) {
                        continue;
                    }
                    let rest = Text::new(source, word.start + found.length()..word.end, None);
                    return Some(self.complete(found, rest, !rest.is_empty()));
                }
                Word::Encoded => return Some(self.encoded_content()),
                Word::End if self.words.next_layer() => {}
                Word::End => return None,
            }
        }
    }

    #[inline(always)]
    fn look_up(&self, bytes: &[u8], word: std::ops::Range<usize>) -> Found {
        if self.options_ended { Found::Operand } else { self.table.find_in(bytes, word) }
    }

    #[cold]
    fn ends_options(&mut self, word: &str) -> bool {
        self.options_ended = self.table.syntax == Syntax::Llvm && word == "--";
        self.options_ended
    }

    /// The rules for a value depend on its option, so the name is decoded and looked up first.
    #[inline(never)]
    fn encoded_content(&mut self) -> Content<'a> {
        self.start = (self.words.piece, self.words.at, self.words.base);
        let (decoder, written) = (self.words.decoder(Role::Name), self.words.text.as_bytes());
        let letter = self.table.find_letter(&written[self.words.at..]);
        let found = letter.filter(|_| !self.options_ended).unwrap_or_else(|| {
            let mut buffer = [0; decoder::HEAD_BYTES];
            let head = decoder::head(decoder.clone(), &mut buffer);
            self.look_up(head, 0..head.len())
        });
        let row =
            if matches!(found, Found::Operand) { self.table.index.positional } else { found.row() };
        let role = row.map_or(Role::Name, |row| Role::of(&self.table.option(row).kind));
        let rest = self.words.finish(decoder.after_name(found.length(), role));
        match rest.fault {
            Some(fault) => (TokenKind::BadQuoting(fault), None),
            None => self.complete(found, rest.text, rest.is_written),
        }
    }

    /// Pairs a name with its value, from the `rest` of its word or from the next one. The rest
    /// counts as written even if it is only a pair of quotes.
    #[inline(always)]
    fn complete(&mut self, found: Found, rest: Text<'a>, is_written: bool) -> Content<'a> {
        let (spelling, equals) = match (found, self.table.index.positional) {
            (Found::Name { spelling, equals, .. }, _) => (spelling, equals),
            (Found::Unknown, _) => return (TokenKind::Unknown, Some(rest)),
            (Found::Operand, None) => return (TokenKind::Stray, Some(rest)),
            (Found::Operand, Some(row)) => {
                return (TokenKind::Option(Spelling { row, negated: false }), Some(rest));
            }
        };
        let (option, missing) =
            (TokenKind::Option(spelling), TokenKind::MissingValue(spelling.row));
        let info = self.table.option(spelling.row);
        let value = match info.kind {
            Kind::Flag if equals => return (TokenKind::UnexpectedValue(spelling.row), None),
            Kind::Flag => return (option, None),
            _ if equals && !info.has(Attributes::EQUALS) => return (missing, Some(rest)),
            _ if equals || is_written && info.has(Attributes::JOINED) => rest,
            _ if info.has(Attributes::OPTIONAL) => return (option, None),
            _ if !info.has(Attributes::SPACE) => return (missing, None),
            _ => match self.words.next() {
                Word::Plain(word) => Text::new(self.words.text, word, None),
                Word::Encoded => {
                    match self.words.finish(self.words.decoder(Role::of(&info.kind))) {
                        decoder::Decoded { fault: Some(fault), .. } => {
                            return (TokenKind::BadQuoting(fault), None);
                        }
                        decoded => decoded.text,
                    }
                }
                Word::End => return (missing, None),
            },
        };
        match (value.is_empty(), self.table.syntax) {
            (false, _) => (option, Some(value)),
            (true, Syntax::Llvm) => (option, (!info.has(Attributes::OPTIONAL)).then_some(value)),
            (true, Syntax::Gnu) => (missing, None),
        }
    }
}

impl<'a> Iterator for Reader<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        self.next_content().map(|content| self.token(content))
    }
}
