//! Spells entries as arguments, and so fills the buckets.

use std::fmt;

use super::entries::{Entries, Entry, Recipient};
use super::parsed::Parsed;
use super::row_set::RowSet;
use super::table::{Attributes, BucketInfo, Kind, Literal};
use super::value::Value;

/// One argument for a compiler: text that needs no quoting and no shell.
///
/// It is kept in parts, so that walking a bucket copies nothing. Use `Display` to join them.
#[derive(Clone, Debug)]
pub struct Arg<'a> {
    pub(crate) name: &'static str,
    pub(crate) equals: bool,
    pub(crate) value: Option<Value<'a>>,
}

impl Arg<'_> {
    /// Appends the argument to a buffer; faster than `write!`.
    #[inline(always)]
    pub fn append_to(&self, buffer: &mut String) {
        // Writing to a `String` cannot fail.
        let _ = self.write(buffer);
    }

    #[inline(always)]
    fn write(&self, out: &mut impl fmt::Write) -> fmt::Result {
        out.write_str(self.name)?;
        if self.equals {
            out.write_char('=')?;
        }
        self.value.as_ref().map_or(Ok(()), |value| value.write(out))
    }
}

impl fmt::Display for Arg<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f)
    }
}

impl From<Arg<'_>> for String {
    fn from(arg: Arg<'_>) -> Self {
        let mut text = Self::new();
        arg.append_to(&mut text);
        text
    }
}

impl<'a> Entry<'a> {
    /// The spelling that this table reads back: one argument, or a name and then its value.
    #[inline(always)]
    pub(crate) fn spell(self) -> (Arg<'a>, Option<Value<'a>>) {
        let Self { info, value } = self;
        let name = |name| Arg { name, equals: false, value: None };
        match (value, info.kind) {
            (Some(Value::Bool(false)), Kind::Flag) => {
                (name(info.negated.unwrap_or(info.name)), None)
            }
            (None, _) | (_, Kind::Flag) => (name(info.name), None),
            (Some(Value::Bool(true)), _) if info.bare == Some(Literal::Number(1)) => {
                (name(info.name), None)
            }
            // Joined to nothing, the name would take the next word for its value.
            (Some(Value::Text(text)), _) if text.is_empty() && info.has(Attributes::SPACE) => {
                (name(info.name), Some(Value::Text(text)))
            }
            (value, _) if info.has(Attributes::EQUALS | Attributes::JOINED) => {
                (Arg { name: info.name, equals: info.has(Attributes::EQUALS), value }, None)
            }
            (value, _) if info.has(Attributes::SPACE) => (name(info.name), value),
            (value, _) => (Arg { name: "", equals: false, value }, None),
        }
    }

    /// The spelling for the tool that the option is forwarded to, unless it is withheld.
    #[inline(always)]
    fn forward(mut self) -> Option<(Arg<'a>, Option<Value<'a>>)> {
        let forward = self.info.forward.as_ref()?;
        match &mut self.value {
            Some(Value::Text(text)) if forward.except.contains(&&**text) => return None,
            Some(Value::Choice(name)) => {
                let choice = self.info.kind.choices().iter().find(|choice| choice.name == *name)?;
                *name = choice.forward_as;
            }
            // Another tool cannot be told that a flag with no negative form is off.
            Some(Value::Bool(false)) if matches!(self.info.kind, Kind::Flag) => {
                self.info.negated?;
            }
            _ => {}
        }
        Some(match forward.prefix {
            Some(name) => (Arg { name, equals: false, value: self.value }, None),
            None => self.spell(),
        })
    }
}

/// The arguments of one bucket.
#[derive(Clone)]
pub struct Args<'a> {
    entries: Entries<'a>,
    forwarded: bool,
    separate_value: Option<Value<'a>>,
}

impl<'a> Iterator for Args<'a> {
    type Item = Arg<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Arg<'a>> {
        if self.separate_value.is_some() {
            return Some(Arg { name: "", equals: false, value: self.separate_value.take() });
        }
        loop {
            let entry = self.entries.next()?;
            let spelled = if self.forwarded { entry.forward() } else { Some(entry.spell()) };
            if let Some((arg, separate_value)) = spelled {
                self.separate_value = separate_value;
                return Some(arg);
            }
        }
    }
}

impl fmt::Debug for Args<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone().map(String::from)).finish()
    }
}

impl Parsed<'_> {
    /// The arguments of a bucket.
    #[inline]
    pub fn bucket(&self, bucket: &BucketInfo) -> Args<'_> {
        self.args(bucket.rows, Recipient::of(bucket, bucket.rows))
    }

    /// [`Parsed::entries_for`] as arguments.
    #[inline(always)]
    pub(crate) fn args(&self, rows: RowSet, recipient: Recipient) -> Args<'_> {
        let forwarded = matches!(recipient, Recipient::OtherTool);
        Args { entries: self.entries_for(rows, recipient), forwarded, separate_value: None }
    }
}
