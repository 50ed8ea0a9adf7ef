//! An accepted string. The generator adds a getter for each option.

use std::borrow::Cow;

use super::{Bucket, ClStd, OptionId, Parser, SLOTS, Stage, TABLE};
use crate::engine::entries::Recipient;
use crate::engine::private::{Parsed, RowSet};
use crate::engine::{Args, Span};
use crate::portability::Runtime;

/// Options that were accepted.
///
/// A result borrows its input; [`into_owned`](Self::into_owned) gives one to keep with a program
/// object. A getter returns the final value, after aliases and implications.
#[derive(Clone)]
pub struct Options<'a> {
    pub(crate) parsed: Parsed<'a, [i64; SLOTS]>,
    pub(crate) parser: Parser,
}

impl Options<'_> {
    /// The call that the options were read for.
    pub fn stage(&self) -> Stage {
        self.parser.stage
    }

    /// The language that is compiled: that of `-cl-std`, or else the chosen runtime's default.
    pub fn language(&self) -> ClStd {
        let runtime = self.parser.runtime.filter(|_| !self.is_given(OptionId::ClStd));
        runtime.map_or(self.cl_std(), Runtime::default_language)
    }

    /// The arguments of one bucket: settings in table order, then items in the order written.
    #[inline(always)]
    pub fn bucket(&self, bucket: Bucket) -> Args<'_> {
        let info = bucket.info();
        let (rows, legal) = match (bucket, self.stage()) {
            (Bucket::Runtime, _) => (info.rows, self.legal_rows()),
            (Bucket::Link, Stage::Link) => (self.legal_rows(), self.legal_rows()),
            _ => (info.rows, info.rows),
        };
        self.parsed().args(rows, Recipient::of(info, legal))
    }

    /// What a bucket gets from the options that accumulate, in the order written.
    pub(crate) fn passed_to(&self, bucket: Bucket) -> impl Iterator<Item = String> {
        let rows = bucket.info().rows & TABLE.index.accumulating;
        self.parsed().args(rows, Recipient::OtherTool).map(String::from)
    }

    /// The rows that the same parser would take if they were written back.
    #[inline(always)]
    pub(crate) fn legal_rows(&self) -> RowSet {
        self.stage().rows() - self.parsed.dialect.foreign
    }

    /// The words that [`Unknown::HandBack`](crate::Unknown::HandBack) kept, in order.
    pub fn unknown(&self) -> impl Iterator<Item = Cow<'_, str>> {
        self.parsed().kept_words()
    }

    /// The name of the layer that a span lies in, unless that is the main string.
    pub fn layer_name(&self, span: Span) -> Option<&str> {
        self.parsed.input.layer_name(span.layer)
    }

    /// A result that holds its own copy of the input.
    pub fn into_owned(self) -> Options<'static> {
        Options { parsed: self.parsed.into_owned(), parser: self.parser }
    }
}
