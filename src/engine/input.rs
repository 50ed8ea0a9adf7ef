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

/// A sequence of pieces: strings to split, or else single words.
#[derive(Clone, Debug)]
pub(crate) enum Input<'a> {
    Text(Cow<'a, str>, Cow<'a, [Layer]>),
    Words(&'a [&'a str]),
    OwnedWords(Vec<String>),
}

impl<'a> Input<'a> {
    #[inline]
    pub(crate) fn text(text: &'a str, layers: &'a [Layer]) -> Self {
        Self::Text(Cow::Borrowed(text), Cow::Borrowed(layers))
    }

    #[inline]
    pub(crate) fn is_split(&self) -> bool {
        !matches!(self, Self::Text(..))
    }

    #[inline]
    pub(crate) fn piece(&self, index: usize) -> Option<&str> {
        match self {
            Self::Text(text, _) if index == 0 => Some(text),
            Self::Text(_, layers) => layers.get(index - 1).map(|layer| layer.text.as_str()),
            Self::Words(words) => words.get(index).copied(),
            Self::OwnedWords(words) => words.get(index).map(String::as_str),
        }
    }

    #[inline]
    fn pieces(&self) -> impl Iterator<Item = &str> {
        (0..).map_while(|index| self.piece(index))
    }

    /// The size of all pieces with a space between them.
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.pieces().map(|piece| piece.len() + 1).sum::<usize>().saturating_sub(1)
    }

    /// The text that the spans of `layer` index.
    pub(crate) fn layer_text(&self, layer: usize) -> Cow<'_, str> {
        if self.is_split() {
            self.pieces().collect::<Vec<_>>().join(" ").into()
        } else {
            self.piece(layer).unwrap_or_default().into()
        }
    }

    /// Whether only blanks lie between two tokens, of which `first` comes first.
    pub(crate) fn are_neighbours(&self, first: Span, second: Span) -> bool {
        if self.is_split() {
            return first.end + 1 == second.start;
        }
        first.layer == second.layer
            && self.layer_text(first.layer)[first.end..second.start].bytes().all(is_blank)
    }

    pub(crate) fn layer_name(&self, layer: usize) -> Option<&str> {
        match self {
            Self::Text(_, layers) => Some(&layers.get(layer.checked_sub(1)?)?.name),
            Self::Words(_) | Self::OwnedWords(_) => None,
        }
    }

    pub(crate) fn into_owned(self) -> Input<'static> {
        match self {
            Self::Text(text, layers) => {
                Input::Text(text.into_owned().into(), layers.into_owned().into())
            }
            Self::Words(words) => Input::OwnedWords(words.iter().map(|&w| w.into()).collect()),
            Self::OwnedWords(words) => Input::OwnedWords(words),
        }
    }
}
