//! Turns words into tokens: an option together with its value.

use std::borrow::Cow;

use super::decoder::{self, Decoded, QuoteFault};
use super::dialect::Dialect;
use super::input::{Input, Span};
use super::quoting::Role;
use super::shortcut::{Shortcut, Simple};
use super::text::Text;
use super::words::{Word, Words};
use crate::engine::diag::escape::{Escaped, first_bytes};
use crate::engine::table::names::{Found, Spelling};
use crate::engine::table::row::{Attributes, Kind, OptionInfo, ValuePlace};
use crate::engine::table::{Row, Syntax, Table, grammar};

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
    /// The option's name as it was written, for a message. It includes a value that is itself a name.
    pub(crate) fn written_name(&self, info: &OptionInfo, input: &Input<'_>) -> String {
        let written = self.place.text(input);
        let spellings = info.spellings().filter(|name| written.starts_with(name.as_bytes()));
        let name = spellings.max_by_key(|name| name.len()).unwrap_or(info.name);
        let rest = self.value.filter(|_| matches!(info.kind, Kind::Name)).map(Text::decode);
        format!("{name}{}", Escaped(first_bytes(&rest.unwrap_or_default(), 80)))
    }

    pub(crate) fn row(&self) -> Option<Row> {
        self.kind.row()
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

impl TokenKind {
    #[inline]
    pub(crate) fn row(self) -> Option<Row> {
        match self {
            Self::Option(spelling) => Some(spelling.row),
            _ => None,
        }
    }
}

/// A token without its position, which the reader can add if it is needed.
pub(crate) type Content<'a> = (TokenKind, Option<Text<'a>>);

/// Where a token starts, packed so that a result can keep it in place of the token's text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Place(pub u64);

impl Place {
    #[inline(always)]
    pub(crate) fn new(piece: usize, offset: usize, options_ended: bool) -> Self {
        Self((piece as u64) << 32 | (offset as u64) << 1 | u64::from(options_ended))
    }

    #[inline(always)]
    pub(crate) fn parts(self) -> (usize, usize, bool) {
        ((self.0 >> 32) as usize, self.0 as u32 as usize >> 1, self.0 & 1 == 1)
    }

    /// The input from here to the end of the piece.
    pub(crate) fn text<'a>(self, input: &'a Input<'_>) -> &'a [u8] {
        let (piece, offset, _) = self.parts();
        &input.piece(piece).unwrap_or_default()[offset..]
    }
}

/// A word whose start has been looked up.
struct Named<'a> {
    found: Found,
    /// What follows the name; the whole word if there is none.
    rest: Text<'a>,
    /// Whether anything follows the name, if only a pair of quotes.
    has_rest: bool,
}

#[derive(Clone)]
pub(crate) struct Reader<'a> {
    table: &'static Table,
    dialect: &'a Dialect,
    words: Words<'a>,
    options_ended: bool,
    /// Whether the table's own look-up is not the last word on a name.
    has_second_look: bool,
    /// The piece, the offset in it and its base, for the start of the latest token.
    start: (usize, usize, usize),
}

impl<'a> Reader<'a> {
    #[inline(always)]
    pub(crate) fn new(table: &'static Table, dialect: &'a Dialect, input: &'a Input<'a>) -> Self {
        Self::resume(table, dialect, input, Place::default())
    }

    /// Starts at a token that was read before. In split input, spans then count from that word.
    #[inline(always)]
    pub(crate) fn resume(
        table: &'static Table,
        dialect: &'a Dialect,
        input: &'a Input<'a>,
        place: Place,
    ) -> Self {
        let (piece, offset, options_ended) = place.parts();
        let words = Words::new(input, &dialect.quoting, piece, offset);
        let has_second_look = options_ended || dialect.alters_names();
        Self { table, dialect, words, options_ended, has_second_look, start: (0, 0, 0) }
    }

    /// Where the latest token starts.
    #[inline(always)]
    pub(crate) fn place(&self) -> Place {
        Place::new(self.start.0, self.start.1, self.options_ended)
    }

    /// Where the next token is to be looked for.
    #[inline(always)]
    pub(crate) fn next_place(&self) -> Place {
        let Words { piece, at, .. } = self.words;
        if self.words.is_split() {
            Place::new(piece + 1, 0, self.options_ended)
        } else {
            Place::new(piece, at, self.options_ended)
        }
    }

    /// The reader's position, if it is one from which a shortcut can read the first piece.
    #[inline(always)]
    pub(crate) fn shortcut(&self) -> Option<Shortcut> {
        let Words { piece, at, specials, .. } = self.words;
        let is_usable = piece == 0 && !self.words.is_split() && !self.options_ended;
        is_usable.then_some(Shortcut { at, specials })
    }

    /// Goes on from where a shortcut has got to.
    #[inline(always)]
    pub(crate) fn follow(&mut self, shortcut: Shortcut) {
        (self.words.at, self.words.specials) = (shortcut.at, shortcut.specials);
    }

    /// The next token, if the shortcut can read it.
    #[inline(always)]
    fn next_simple(&mut self) -> Option<Token<'a>> {
        let mut shortcut = self.shortcut()?;
        let Simple { spelling, value, start, .. } =
            shortcut.next(self.table, self.dialect, self.words.text)?;
        self.follow(shortcut);
        let (span, place) =
            (Span { layer: 0, start, end: shortcut.at }, Place::new(0, start, false));
        Some(Token { kind: TokenKind::Option(spelling), value, span, place })
    }

    #[inline(never)]
    fn next_of_any_kind(&mut self) -> Option<Token<'a>> {
        self.next_content().map(|content| self.token(content))
    }

    /// The span of the latest token.
    #[inline]
    pub(crate) fn span(&self) -> Span {
        let (piece, offset, base) = self.start;
        let layer = self.words.input.layer_of(piece);
        Span { layer, start: base + offset, end: self.words.base + self.words.at }
    }

    /// The latest token, from its content.
    #[inline]
    pub(crate) fn token(&self, (kind, value): Content<'a>) -> Token<'a> {
        Token { kind, value, span: self.span(), place: self.place() }
    }

    /// Whether two readers give the same options with the same values.
    pub(crate) fn reads_like(self, other: Reader<'_>) -> bool {
        fn meaning(token: Token<'_>) -> (TokenKind, Option<Cow<'_, [u8]>>) {
            (token.kind, token.value.map(Text::decode))
        }
        self.map(meaning).eq(other.map(meaning))
    }

    #[inline(always)]
    pub(crate) fn next_content(&mut self) -> Option<Content<'a>> {
        loop {
            let content = match self.words.next() {
                Word::Plain(word) => {
                    self.start = (self.words.piece, self.words.at - word.len(), self.words.base);
                    let found = self.look_up(word);
                    let rest = &word[found.length()..];
                    self.complete(Named {
                        found,
                        rest: Text::plain(rest),
                        has_rest: !rest.is_empty(),
                    })
                }
                Word::Encoded => self.encoded_content(),
                Word::End if self.words.next_layer() => None,
                Word::End => return None,
            };
            if content.is_some() {
                return content;
            }
        }
    }

    #[inline(always)]
    fn look_up(&self, word: &[u8]) -> Found {
        let found = self.table.find(word);
        if self.has_second_look { self.look_again(found, word) } else { found }
    }

    #[inline(never)]
    fn look_again(&self, found: Found, word: &[u8]) -> Found {
        let found = match found {
            _ if self.options_ended => Found::Operand,
            Found::Name { spelling, equals, .. }
                if equals || !self.dialect.has(self.table, spelling.row) =>
            {
                self.dialect.find(self.table, word)
            }
            found => found,
        };
        if self.dialect.is_lenient && !self.has_valid_value(found, word) {
            Found::Unknown
        } else {
            found
        }
    }

    /// Whether the option that `word` names has a keyword or a number where it needs one.
    fn has_valid_value(&self, found: Found, word: &[u8]) -> bool {
        let Found::Name { spelling, equals, .. } = found else { return true };
        let (info, rest) = (self.table.option(spelling.row), &word[found.length()..]);
        let is_valid = |value| grammar::evaluate(info, self.table.syntax, value).is_ok();
        let is_keyword = Role::of(&info.kind) == Role::Keyword && !info.has(Attributes::COMMAS);
        match info.value_place(equals, !rest.is_empty()) {
            ValuePlace::Wrong => false,
            ValuePlace::Rest if is_keyword => is_valid(rest),
            ValuePlace::NextWord if is_keyword => match self.words.clone().next() {
                Word::Plain(value) => is_valid(value),
                Word::Encoded => true,
                Word::End => false,
            },
            _ => true,
        }
    }

    /// The rules for a value depend on its option, so the name is decoded and looked up first.
    #[inline(never)]
    fn encoded_content(&mut self) -> Option<Content<'a>> {
        self.start = (self.words.piece, self.words.at, self.words.base);
        let decoder = self.words.decoder(Role::Name);
        let letter = self.table.find_letter(&self.words.text[self.words.at..]);
        let found = letter.filter(|_| !self.has_second_look).unwrap_or_else(|| {
            self.look_up(decoder::head(decoder.clone(), &mut [0; decoder::HEAD_BYTES]))
        });
        let row =
            if matches!(found, Found::Operand) { self.table.index.positional } else { found.row() };
        let role = row.map_or(Role::Name, |row| Role::of(&self.table.option(row).kind));
        match self.words.finish(decoder.after_name(found.length(), role)) {
            Decoded { fault: Some(fault), .. } => Some((TokenKind::BadQuoting(fault), None)),
            decoded @ Decoded { is_written, .. } => {
                self.complete(Named { found, rest: decoded.into(), has_rest: is_written })
            }
        }
    }

    /// Makes a token of a word. `None` is for the `--` that ends the options, which is no token.
    #[inline(always)]
    fn complete(&mut self, Named { found, rest, has_rest }: Named<'a>) -> Option<Content<'a>> {
        let kind = match (found, self.table.index.positional) {
            (Found::Name { spelling, equals, .. }, _) => {
                return Some(self.pair(spelling, equals, rest, has_rest));
            }
            (Found::Unknown, _) if self.ends_options(rest) => return None,
            (Found::Unknown, _) => TokenKind::Unknown,
            (Found::Operand, None) => TokenKind::Stray,
            (Found::Operand, Some(row)) => TokenKind::Option(Spelling { row, negated: false }),
        };
        Some((kind, Some(rest)))
    }

    #[cold]
    fn ends_options(&mut self, word: Text<'_>) -> bool {
        self.options_ended = self.table.syntax != Syntax::OpenCl && word.bytes().eq(*b"--");
        self.has_second_look |= self.options_ended;
        self.options_ended
    }

    /// Pairs a name with its value, from the `rest` of its word or from the next one.
    #[inline(always)]
    fn pair(
        &mut self,
        spelling: Spelling,
        equals: bool,
        rest: Text<'a>,
        has_rest: bool,
    ) -> Content<'a> {
        let (option, missing) =
            (TokenKind::Option(spelling), TokenKind::MissingValue(spelling.row));
        let info = self.table.option(spelling.row);
        let value = match info.value_place(equals, has_rest) {
            ValuePlace::None => return (option, None),
            ValuePlace::Wrong if matches!(info.kind, Kind::Flag) => {
                return (TokenKind::UnexpectedValue(spelling.row), None);
            }
            ValuePlace::Wrong => return (missing, equals.then_some(rest)),
            ValuePlace::Rest => rest,
            ValuePlace::NextWord => match self.words.next() {
                Word::Plain(word) => Text::plain(word),
                Word::Encoded => {
                    match self.words.finish(self.words.decoder(Role::of(&info.kind))) {
                        Decoded { fault: Some(fault), .. } => {
                            return (TokenKind::BadQuoting(fault), None);
                        }
                        decoded => decoded.into(),
                    }
                }
                Word::End => return (missing, None),
            },
        };
        match value.is_empty() {
            false => (option, Some(value)),
            true if !self.table.syntax.allows_empty() => (missing, None),
            true => (option, (!info.has(Attributes::OPTIONAL)).then_some(value)),
        }
    }
}

impl<'a> Iterator for Reader<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        self.next_simple().or_else(|| self.next_of_any_kind())
    }
}
