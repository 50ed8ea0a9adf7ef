//! A cursor over the words of the input, in all its pieces.

use std::ops::Range;

use super::decoder::{Decoded, Decoder, Rules};
use super::input::Input;
use super::quoting::{Quoting, Role};
use super::scan::Specials;

/// What the cursor found.
pub(crate) enum Word {
    /// A word that needs no decoding, as nearly all do. The cursor is after it.
    Plain(Range<usize>),
    /// A word with a quote, a backslash or a control character. The cursor is at its start.
    Encoded,
    /// The end of the layer.
    End,
}

#[derive(Clone)]
pub(crate) struct Words<'a> {
    input: &'a Input<'a>,
    quoting: &'static Quoting,
    /// Whether the cursor is among words that are already split.
    is_split: bool,
    /// The index of the piece that the cursor is in, and its text.
    pub piece: usize,
    pub text: &'a str,
    pub at: usize,
    /// Where the piece starts, in split input.
    pub base: usize,
    /// In split input, the piece that is the next word.
    next_piece: usize,
    specials: Specials,
}

impl<'a> Words<'a> {
    /// Starts at `offset` in a piece. In split input, spans count from that word.
    #[inline]
    pub(crate) fn new(
        input: &'a Input<'a>,
        quoting: &'static Quoting,
        piece: usize,
        offset: usize,
    ) -> Self {
        let is_split = input.is_word(piece);
        let text = input.piece(piece).filter(|_| !is_split).unwrap_or_default();
        // The first word takes `base` round to zero.
        let base = if is_split { usize::MAX } else { 0 };
        let specials = Specials::default();
        Self {
            input,
            quoting,
            is_split,
            piece,
            text,
            at: offset,
            base,
            next_piece: piece,
            specials,
        }
    }

    pub(crate) fn layer_of(&self, piece: usize) -> usize {
        self.input.layer_of(piece)
    }

    #[inline(always)]
    pub(crate) fn next(&mut self) -> Word {
        let start = match self.text.as_bytes().get(self.at) {
            Some(b' ') => self.at + 1,
            Some(_) if self.at == 0 && !self.is_split => 0,
            None if !self.is_split => return Word::End,
            _ => return self.search(),
        };
        self.plain_word(start).map_or_else(|| self.search(), Word::Plain)
    }

    #[inline(always)]
    fn plain_word(&mut self, start: usize) -> Option<Range<usize>> {
        let bytes = self.text.as_bytes();
        let end = self.specials.find(bytes, start);
        let is_word = end > start && bytes.get(end).is_none_or(|&byte| byte == b' ');
        is_word.then(|| {
            self.at = end;
            start..end
        })
    }

    /// Finds a word that is not simply after one space.
    #[inline(never)]
    fn search(&mut self) -> Word {
        if self.is_split {
            return self.next_split();
        }
        let mut start = self.at;
        while let Some(&byte) = self.text.as_bytes().get(start) {
            start += if self.quoting.separates(byte) {
                1
            } else if let Some(range) = self.plain_word(start) {
                return Word::Plain(range);
            } else if let Some(length) = self.vanishing_word(start) {
                length
            } else {
                self.at = start;
                return Word::Encoded;
            };
        }
        Word::End
    }

    /// The length of a word such as `""`, for a reader that drops those.
    fn vanishing_word(&self, start: usize) -> Option<usize> {
        let is_candidate =
            self.quoting.drops_empty_words && self.text[start..].starts_with(['"', '\'']);
        let word = is_candidate.then(|| {
            Decoder::new(self.text, start, Rules::new(self.quoting, Role::Name)).finish()
        })?;
        (word.text.is_empty() && word.fault.is_none()).then(|| word.end - start)
    }

    fn next_split(&mut self) -> Word {
        let Some(word) =
            self.input.piece(self.next_piece).filter(|_| self.input.is_word(self.next_piece))
        else {
            return Word::End;
        };
        self.base = self.base.wrapping_add(self.text.len() + 1);
        (self.piece, self.next_piece, self.text, self.at) =
            (self.next_piece, self.next_piece + 1, word, 0);
        // The decoder finds the fault.
        if word.contains('\0') {
            return Word::Encoded;
        }
        self.at = word.len();
        Word::Plain(0..word.len())
    }

    /// Moves to the start of the next layer, if there is one.
    #[inline]
    pub(crate) fn next_layer(&mut self) -> bool {
        let next = self.piece + 1;
        self.input
            .piece(next)
            .map(|_| *self = Self::new(self.input, self.quoting, next, 0))
            .is_some()
    }

    /// A decoder for the [`Word::Encoded`] at the cursor.
    pub(crate) fn decoder(&self, role: Role) -> Decoder<'a> {
        let quoting = if self.is_split { &Quoting::NONE } else { self.quoting };
        Decoder::new(self.text, self.at, Rules::new(quoting, role)).knowing(self.specials)
    }

    /// Decodes to the end of the word, and moves there.
    pub(crate) fn finish(&mut self, decoder: Decoder<'a>) -> Decoded<'a> {
        let decoded = decoder.finish();
        self.at = decoded.end;
        decoded
    }
}
