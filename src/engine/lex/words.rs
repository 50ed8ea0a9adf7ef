//! A cursor over the words of the input, in all its pieces.

use super::decoder::{Decoded, Decoder, Rules};
use super::input::Input;
use super::quoting::{EmptyWords, Quoting, Role};
use super::scan::Specials;

/// What the cursor found.
pub(super) enum Word<'a> {
    /// A word that needs no decoding, as nearly all do. The cursor is after it.
    Plain(&'a [u8]),
    /// A word with a quote, a backslash or a control character. The cursor is at its start.
    Encoded,
    /// The end of the layer.
    End,
}

#[derive(Clone)]
pub(super) struct Words<'a> {
    pub input: &'a Input<'a>,
    quoting: &'a Quoting,
    /// The index of the piece that the cursor is in, its text, and the position in that.
    pub piece: usize,
    pub text: &'a [u8],
    pub at: usize,
    /// What to add to `at` for a span. That is 0 except among words that are already split.
    pub base: usize,
    /// Among words that are already split, the piece and the base of the next one.
    upcoming: Option<(usize, usize)>,
    pub specials: Specials,
}

impl<'a> Words<'a> {
    /// Starts at `offset` in a piece. In split input, spans count from that word.
    #[inline(always)]
    pub(super) fn new(
        input: &'a Input<'a>,
        quoting: &'a Quoting,
        piece: usize,
        offset: usize,
    ) -> Self {
        let upcoming = input.is_word(piece).then_some((piece, 0));
        let text = input.piece(piece).filter(|_| upcoming.is_none()).unwrap_or_default();
        let specials = Specials::default();
        Self { input, quoting, piece, text, at: offset, base: 0, upcoming, specials }
    }

    #[inline(always)]
    pub(super) fn next(&mut self) -> Word<'a> {
        let start = match self.text.get(self.at) {
            Some(b' ') => self.at + 1,
            Some(_) if self.at == 0 => 0,
            None if self.upcoming.is_none() => return Word::End,
            _ => return self.search(),
        };
        self.plain_word(start).map_or_else(|| self.search(), Word::Plain)
    }

    #[inline(always)]
    fn plain_word(&mut self, start: usize) -> Option<&'a [u8]> {
        let end = self.specials.find(self.text, start);
        if end > start && self.text.get(end).is_none_or(|&byte| byte == b' ') {
            self.at = end;
            return self.text.get(start..end);
        }
        None
    }

    /// Whether the cursor is among words that are already split.
    #[inline(always)]
    pub(super) fn is_split(&self) -> bool {
        self.upcoming.is_some()
    }

    /// Finds a word that is not simply after one space.
    #[inline(never)]
    fn search(&mut self) -> Word<'a> {
        if let Some((piece, base)) = self.upcoming {
            return self.next_split(piece, base);
        }
        let mut start = self.at;
        while let Some(&byte) = self.text.get(start) {
            start += if self.quoting.separates(byte) {
                1
            } else if let Some(word) = self.plain_word(start) {
                return Word::Plain(word);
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
        let is_candidate = self.quoting.empty_words != EmptyWords::Kept
            && matches!(self.text[start], b'"' | b'\'');
        let word = is_candidate.then(|| {
            Decoder::new(self.text, start, Rules::new(*self.quoting, Role::Name)).finish()
        })?;
        let ends_string = self.quoting.empty_words == EmptyWords::EndString;
        let end = if ends_string { self.text.len() } else { word.end };
        (word.written.is_empty() && word.fault.is_none()).then(|| end - start)
    }

    fn next_split(&mut self, piece: usize, base: usize) -> Word<'a> {
        let Some(word) = self.input.piece(piece).filter(|_| self.input.is_word(piece)) else {
            return Word::End;
        };
        self.upcoming = Some((piece + 1, base + word.len() + 1));
        (self.piece, self.text, self.at, self.base) = (piece, word, 0, base);
        // The decoder finds the fault.
        if word.contains(&0) {
            return Word::Encoded;
        }
        self.at = word.len();
        Word::Plain(word)
    }

    /// Moves to the start of the next layer, if there is one.
    #[inline(always)]
    pub(super) fn next_layer(&mut self) -> bool {
        let next = self.piece + 1;
        self.input
            .piece(next)
            .map(|_| *self = Self::new(self.input, self.quoting, next, 0))
            .is_some()
    }

    /// A decoder for the [`Word::Encoded`] at the cursor.
    #[inline]
    pub(super) fn decoder(&self, role: Role) -> Decoder<'a> {
        let (quoting, specials) = match self.upcoming {
            None => (*self.quoting, self.specials),
            Some(_) => (Quoting::NONE, Specials::default()),
        };
        Decoder::new(self.text, self.at, Rules::new(quoting, role)).knowing(specials)
    }

    /// Decodes to the end of the word, and moves there.
    pub(super) fn finish(&mut self, decoder: Decoder<'a>) -> Decoded<'a> {
        let decoded = decoder.finish();
        self.at = decoded.end;
        decoded
    }
}
