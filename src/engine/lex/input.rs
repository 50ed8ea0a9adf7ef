//! What a result was read from, and positions in it.

use std::borrow::Cow;
use std::ops::Range;

use bstr::BString;

use super::quoting::is_blank;

/// The most input that is read; anything longer is refused as `too-long`.
pub const MAX_INPUT_BYTES: usize = 16 << 20;

/// A range of bytes in the input.
///
/// Input that was already split counts as its words with one space between them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    /// 0 for the main input; 1 and up for the layers that follow it.
    pub layer: usize,
    /// The first byte.
    pub start: usize,
    /// The byte after the last.
    pub end: usize,
}

impl Span {
    /// The bytes, for slicing the layer's text.
    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }
}

/// A named string that is read after the main one, and so overrides it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layer {
    /// What diagnostics call it, such as the name of an environment variable.
    pub name: String,
    /// The options. `.into()` makes this from a string or from bytes.
    pub text: BString,
}

/// A sequence of pieces: the main string or each of the main words, and then each layer.
#[derive(Clone, Debug)]
pub struct Input<'a> {
    main: Main<'a>,
    layers: Cow<'a, [Layer]>,
}

#[derive(Clone, Debug)]
enum Main<'a> {
    Text(Cow<'a, [u8]>),
    Words(&'a [&'a str]),
    ByteWords(&'a [&'a [u8]]),
    OwnedWords(Vec<Vec<u8>>),
}

impl<'a> Input<'a> {
    #[inline]
    fn new(main: Main<'a>) -> Self {
        Self { main, layers: Cow::Borrowed(&[]) }
    }

    /// One string, with its quotes.
    #[inline]
    pub fn text(text: &'a str) -> Self {
        Self::bytes(text.as_bytes())
    }

    /// The same, in any encoding.
    #[inline]
    pub fn bytes(bytes: impl Into<Cow<'a, [u8]>>) -> Self {
        Self::new(Main::Text(bytes.into()))
    }

    /// Words that are already split.
    #[inline]
    pub fn words(words: &'a [&'a str]) -> Self {
        Self::new(Main::Words(words))
    }

    /// The same, in any encoding.
    #[inline]
    pub fn byte_words(words: &'a [&'a [u8]]) -> Self {
        Self::new(Main::ByteWords(words))
    }

    pub(crate) fn owned_words(words: Vec<Vec<u8>>) -> Self {
        Self::new(Main::OwnedWords(words))
    }

    /// Adds the strings that follow.
    #[inline]
    pub fn with_layers(self, layers: impl Into<Cow<'a, [Layer]>>) -> Self {
        Self { layers: layers.into(), ..self }
    }

    /// How many pieces come before the layers.
    #[inline]
    fn main_pieces(&self) -> usize {
        match &self.main {
            Main::Text(_) => 1,
            Main::Words(words) => words.len(),
            Main::ByteWords(words) => words.len(),
            Main::OwnedWords(words) => words.len(),
        }
    }

    /// Whether the piece is one word, to be taken as it is.
    #[inline]
    pub(crate) fn is_word(&self, piece: usize) -> bool {
        !matches!(self.main, Main::Text(_)) && piece < self.main_pieces()
    }

    #[inline]
    pub(crate) fn layer_of(&self, piece: usize) -> usize {
        (piece + 1).saturating_sub(self.main_pieces())
    }

    #[inline(always)]
    pub(crate) fn piece(&self, index: usize) -> Option<&[u8]> {
        match (&self.main, index.checked_sub(self.main_pieces())) {
            (_, Some(layer)) => self.layers.get(layer).map(|layer| &layer.text[..]),
            (Main::Text(text), None) => Some(text),
            (Main::Words(words), None) => Some(words[index].as_bytes()),
            (Main::ByteWords(words), None) => Some(words[index]),
            (Main::OwnedWords(words), None) => Some(&words[index]),
        }
    }

    fn pieces(&self) -> impl Iterator<Item = &[u8]> {
        (0..).map_while(|index| self.piece(index))
    }

    /// The size of all pieces with a space between them.
    #[inline]
    pub(crate) fn len(&self) -> usize {
        match &self.main {
            Main::Text(text) if self.layers.is_empty() => text.len(),
            _ => self.pieces().map(|piece| piece.len() + 1).sum::<usize>().saturating_sub(1),
        }
    }

    #[inline]
    pub(crate) fn has_layers(&self) -> bool {
        !self.layers.is_empty()
    }

    /// The string of a layer, unless that came as split words.
    #[inline]
    pub(crate) fn unsplit(&self, layer: usize) -> Option<&[u8]> {
        match (&self.main, layer.checked_sub(1)) {
            (_, Some(index)) => Some(&self.layers.get(index)?.text),
            (Main::Text(text), None) => Some(text),
            (_, None) => None,
        }
    }

    /// The text that the spans of `layer` index.
    pub(crate) fn layer_text(&self, layer: usize) -> Cow<'_, [u8]> {
        let joined =
            || self.pieces().take(self.main_pieces()).collect::<Vec<_>>().join(&b' ').into();
        self.unsplit(layer).map_or_else(joined, Cow::Borrowed)
    }

    /// Whether only blanks lie between two tokens, of which `first` comes first.
    pub(crate) fn are_neighbours(&self, first: Span, second: Span) -> bool {
        let is_gap = |text: &[u8]| text[first.end..second.start].iter().copied().all(is_blank);
        first.layer == second.layer
            && self.unsplit(first.layer).map_or(first.end + 1 == second.start, is_gap)
    }

    pub(crate) fn layer_name(&self, layer: usize) -> Option<&str> {
        Some(&self.layers.get(layer.checked_sub(1)?)?.name)
    }

    pub(crate) fn into_owned(self) -> Input<'static> {
        let main = match self.main {
            Main::Text(text) => Main::Text(text.into_owned().into()),
            Main::OwnedWords(words) => Main::OwnedWords(words),
            _ => Main::OwnedWords(self.pieces().take(self.main_pieces()).map(Vec::from).collect()),
        };
        Input { main, layers: self.layers.into_owned().into() }
    }
}
