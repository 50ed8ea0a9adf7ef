//! Remembers where the first items lie, so that walking them need not read the input a second
//! time. The rest are read again, which keeps a result's size fixed.

use crate::engine::lex::decoder::Rules;
use crate::engine::lex::dialect::Dialect;
use crate::engine::lex::quoting::Role;
use crate::engine::lex::text::{Encoding, Text};
use crate::engine::lex::tokens::Place;
use crate::engine::table::{Row, Table};

/// Enough for nearly all strings that applications pass.
const CAPACITY: usize = 32;

/// An item whose value, if it has one, lies in the input's first piece.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mark {
    /// The offset of the value, which the limit on input keeps within three bytes, above one byte
    /// for its form: [`PLAIN`], [`QUOTED`], [`ABSENT`], [`RULED`], or the quote that is open at its start.
    start_and_form: u32,
    length: u16,
    pub row: Row,
}

const PLAIN: u8 = 0;
const QUOTED: u8 = 1;
const ABSENT: u8 = 2;
const RULED: u8 = 3;

impl Mark {
    #[inline(always)]
    pub(super) fn new(row: Row, text: Option<Text<'_>>, first_piece: &[u8]) -> Option<Self> {
        let Some(text) = text else {
            return Some(Self { start_and_form: ABSENT.into(), length: 0, row });
        };
        let (piece, written) = (first_piece.as_ptr_range(), text.into_parts().0.as_ptr_range());
        let is_within = piece.contains(&written.start) && written.end <= piece.end;
        Self::within(row, text, first_piece).filter(|_| is_within)
    }

    /// The mark of a value that is known to lie in the first piece.
    #[inline(always)]
    pub(super) fn within(row: Row, text: Text<'_>, first_piece: &[u8]) -> Option<Self> {
        let (written, encoding) = text.into_parts();
        let start = written.as_ptr().addr().wrapping_sub(first_piece.as_ptr().addr());
        let form = match encoding {
            Encoding::Plain => PLAIN,
            Encoding::Quoted => QUOTED,
            Encoding::Ruled(rules) => rules.open_quote.unwrap_or(RULED),
        };
        let start_and_form = (start as u32) << 8 | u32::from(form);
        Some(Self { start_and_form, length: written.len().try_into().ok()?, row })
    }

    /// The value, unless it is empty or needs a decoder.
    #[inline(always)]
    pub(super) fn simple_text(self, first_piece: &[u8]) -> Option<Text<'_>> {
        let start = (self.start_and_form >> 8) as usize;
        let written = first_piece
            .get(start..start + usize::from(self.length))
            .filter(|text| !text.is_empty())?;
        match self.start_and_form as u8 {
            PLAIN => Some(Text::plain(written)),
            QUOTED => Some(Text::new(written, Encoding::Quoted)),
            _ => None,
        }
    }

    #[inline(never)]
    pub(super) fn text<'a>(
        self,
        first_piece: &'a [u8],
        table: &Table,
        dialect: &Dialect,
    ) -> Option<Text<'a>> {
        let start = (self.start_and_form >> 8) as usize;
        let written = first_piece.get(start..start + usize::from(self.length))?;
        let open_quote = match self.start_and_form as u8 {
            PLAIN => return Some(Text::plain(written)),
            QUOTED => return Some(Text::new(written, Encoding::Quoted)),
            ABSENT => return None,
            RULED => None,
            quote => Some(quote),
        };
        let mut rules = Rules::new(dialect.quoting, Role::of(&table.option(self.row).kind));
        rules.open_quote = open_quote;
        Some(Text::encoded(written, rules))
    }
}

#[derive(Clone, Debug)]
pub(super) struct Marks {
    list: [Mark; CAPACITY],
    count: usize,
    /// The first item that has no mark. No later one has.
    pub unmarked: Option<Place>,
}

impl Marks {
    pub(super) const NONE: Self = Self {
        list: [Mark { start_and_form: 0, length: 0, row: 0 }; CAPACITY],
        count: 0,
        unmarked: None,
    };

    #[inline(always)]
    pub(super) fn push(&mut self, mark: Option<Mark>, place: Place) {
        if self.unmarked.is_some() {
            return;
        }
        match (self.list.get_mut(self.count), mark) {
            (Some(free), Some(mark)) => (*free, self.count) = (mark, self.count + 1),
            _ => self.unmarked = Some(place),
        }
    }

    #[inline(always)]
    pub(super) fn as_slice(&self) -> &[Mark] {
        &self.list[..self.count]
    }
}
