//! What a result was read from, and positions in it.

use std::borrow::Cow;
use std::ops::Range;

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
    /// The options.
    pub text: String,
}

/// A sequence of pieces: the main string or each of the main words, and then each layer.
#[derive(Clone, Debug)]
pub(crate) struct Input<'a> {
    main: Main<'a>,
    layers: Cow<'a, [Layer]>,
}

#[derive(Clone, Debug)]
enum Main<'a> {
    Text(Cow<'a, str>),
    Words(&'a [&'a str]),
    OwnedWords(Vec<String>),
}

impl<'a> Input<'a> {
    #[inline]
    pub(crate) fn text(text: impl Into<Cow<'a, str>>) -> Self {
        Self { main: Main::Text(text.into()), layers: Cow::Borrowed(&[]) }
    }

    #[inline]
    pub(crate) fn words(words: &'a [&'a str]) -> Self {
        Self { main: Main::Words(words), layers: Cow::Borrowed(&[]) }
    }

    #[inline]
    pub(crate) fn with_layers(self, layers: impl Into<Cow<'a, [Layer]>>) -> Self {
        Self { layers: layers.into(), ..self }
    }

    /// How many pieces come before the layers.
    #[inline]
    fn main_pieces(&self) -> usize {
        match &self.main {
            Main::Text(_) => 1,
            Main::Words(words) => words.len(),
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

    #[inline]
    pub(crate) fn piece(&self, index: usize) -> Option<&str> {
        match (&self.main, index.checked_sub(self.main_pieces())) {
            (_, Some(layer)) => self.layers.get(layer).map(|layer| &*layer.text),
            (Main::Text(text), None) => Some(text),
            (Main::Words(words), None) => Some(words[index]),
            (Main::OwnedWords(words), None) => Some(&words[index]),
        }
    }

    #[inline]
    fn pieces(&self) -> impl Iterator<Item = &str> {
        (0..).map_while(|index| self.piece(index))
    }

    /// The size of all pieces with a space between them.
    #[inline]
    pub(crate) fn len(&self) -> usize {
        let layers = self.layers.iter().map(|layer| layer.text.len() + 1).sum::<usize>();
        let words =
            || self.pieces().take(self.main_pieces()).map(|word| word.len() + 1).sum::<usize>();
        layers + self.unsplit(0).map_or_else(|| words().saturating_sub(1), str::len)
    }

    /// The string of a layer, unless that came as split words.
    #[inline]
    pub(crate) fn unsplit(&self, layer: usize) -> Option<&str> {
        match (&self.main, layer.checked_sub(1)) {
            (_, Some(index)) => Some(&self.layers.get(index)?.text),
            (Main::Text(text), None) => Some(text),
            (Main::Words(_) | Main::OwnedWords(_), None) => None,
        }
    }

    /// The text that the spans of `layer` index.
    pub(crate) fn layer_text(&self, layer: usize) -> Cow<'_, str> {
        let joined = || self.pieces().take(self.main_pieces()).collect::<Vec<_>>().join(" ").into();
        self.unsplit(layer).map_or_else(joined, Cow::Borrowed)
    }

    /// Whether only blanks lie between two tokens, of which `first` comes first.
    pub(crate) fn are_neighbours(&self, first: Span, second: Span) -> bool {
        let is_gap = |text: &str| text[first.end..second.start].bytes().all(is_blank);
        first.layer == second.layer
            && self.unsplit(first.layer).map_or(first.end + 1 == second.start, is_gap)
    }

    pub(crate) fn layer_name(&self, layer: usize) -> Option<&str> {
        Some(&self.layers.get(layer.checked_sub(1)?)?.name)
    }

    pub(crate) fn into_owned(self) -> Input<'static> {
        let main = match self.main {
            Main::Text(text) => Main::Text(text.into_owned().into()),
            Main::Words(words) => Main::OwnedWords(words.iter().map(|&word| word.into()).collect()),
            Main::OwnedWords(words) => Main::OwnedWords(words),
        };
        Input { main, layers: self.layers.into_owned().into() }
    }
}
