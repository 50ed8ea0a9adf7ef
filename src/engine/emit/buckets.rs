//! Spells entries as arguments, and so fills the buckets.

use std::ffi::OsString;
use std::fmt;

use bstr::{BString, ByteSlice};

use super::entries::{Entries, Entry, Reach};
use crate::engine::lex::text::Text;
use crate::engine::parse::parsed::Parsed;
use crate::engine::parse::raw::Raw;
use crate::engine::table::row::{Attributes, Kind, Literal};
use crate::engine::table::{BucketInfo, Selection};

/// One argument for a compiler: text that needs no quoting and no shell.
///
/// It is kept in parts, so that walking a bucket copies nothing. It converts to `Vec<u8>` and to
/// `OsString` exactly. `Display` and `String` replace bytes that are not UTF-8, which can only come
/// from input that was given as bytes.
#[derive(Clone, Copy, Debug)]
pub struct Arg<'a> {
    pub(super) name: &'static str,
    pub(super) equals: bool,
    /// A choice is text here.
    pub(super) value: Option<Raw<'a>>,
}

impl<'a> Arg<'a> {
    #[inline(always)]
    pub(super) fn new(name: &'static str, value: Option<Raw<'a>>) -> Self {
        Self { name, equals: false, value }
    }

    /// Hands the bytes of the argument to `visit`, a few at a time. This allocates nothing.
    #[inline(always)]
    pub fn for_each_part(&self, mut visit: impl FnMut(&[u8])) {
        visit(self.name.as_bytes());
        if self.equals {
            visit(b"=");
        }
        match self.value {
            None => {}
            Some(Raw::Text(text)) => text.for_each_stretch(visit),
            Some(Raw::Number(number)) => visit(itoa::Buffer::new().format(number).as_bytes()),
            Some(Raw::Triple([x, y, z])) => {
                for (comma, size) in [("", x), (",", y), (",", z)] {
                    visit(comma.as_bytes());
                    visit(itoa::Buffer::new().format(size).as_bytes());
                }
            }
        }
    }

    /// Appends the argument to a buffer, as `Display` would.
    pub fn append_to(&self, buffer: &mut String) {
        self.for_each_part(|part| buffer.push_str(&part.to_str_lossy()));
    }

    /// Appends the exact bytes of the argument to a buffer.
    #[inline(always)]
    pub fn append_bytes_to(&self, buffer: &mut Vec<u8>) {
        self.for_each_part(|part| buffer.extend_from_slice(part));
    }
}

impl fmt::Display for Arg<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&String::from(*self))
    }
}

impl From<Arg<'_>> for Vec<u8> {
    fn from(arg: Arg<'_>) -> Self {
        let mut bytes = Self::with_capacity(32);
        arg.append_bytes_to(&mut bytes);
        bytes
    }
}

impl From<Arg<'_>> for BString {
    fn from(arg: Arg<'_>) -> Self {
        Vec::from(arg).into()
    }
}

impl From<Arg<'_>> for String {
    fn from(arg: Arg<'_>) -> Self {
        bstr::ByteVec::into_string_lossy(Vec::from(arg))
    }
}

/// Exact on Unix. Other systems have no arguments that are not Unicode.
impl From<Arg<'_>> for OsString {
    fn from(arg: Arg<'_>) -> Self {
        Vec::from(arg).to_os_str_lossy().into_owned()
    }
}

/// One argument, and a second if the value stands apart.
pub(super) type Spelled<'a> = (Arg<'a>, Option<Raw<'a>>);

impl<'a> Entry<'a> {
    /// The spelling that this table reads back.
    #[inline(always)]
    pub(super) fn spell(self) -> Spelled<'a> {
        let Self { info, raw, .. } = self;
        let alone = |name| (Arg::new(name, None), None);
        let value = match (raw, &info.kind) {
            (Some(Raw::Number(0)), Kind::Flag) => return alone(info.negated.unwrap_or(info.name)),
            (None, _) | (_, Kind::Flag) => return alone(info.name),
            (Some(Raw::Number(1)), Kind::Bool) if info.bare == Some(Literal::Number(1)) => {
                return alone(info.name);
            }
            (Some(Raw::Number(at)), Kind::Choice(choices)) => text(choices[at as usize].name),
            (Some(raw), _) => raw,
        };
        // Joined to nothing, the name would take the next word for its value.
        let is_empty = matches!(value, Raw::Text(text) if text.is_empty());
        let joins = info.has(Attributes::EQUALS | Attributes::JOINED);
        if info.has(Attributes::SPACE) && (is_empty || !joins) {
            return (Arg::new(info.name, None), Some(value));
        }
        let name = if joins { info.name } else { "" };
        (Arg { name, equals: info.has(Attributes::EQUALS), value: Some(value) }, None)
    }

    /// The spelling for the tool that the option is forwarded to, unless it is withheld.
    #[inline(always)]
    fn forward(mut self) -> Option<Spelled<'a>> {
        let forward = self.info.forward.as_ref()?;
        match (self.raw, &self.info.kind) {
            (Some(Raw::Text(text)), _)
                if forward.except.iter().any(|word| text.bytes().eq(word.bytes())) =>
            {
                return None;
            }
            (Some(Raw::Number(at)), Kind::Choice(choices)) => {
                self.raw = Some(text(choices[at as usize].forward_as))
            }
            // Another tool cannot be told that a flag with no negative form is off.
            (Some(Raw::Number(0)), Kind::Flag) => {
                return self.info.negated.map(|name| (Arg::new(name, None), None));
            }
            (_, Kind::Flag) => self.raw = None,
            _ => {}
        }
        Some(match forward.prefix {
            Some(name) => (Arg::new(name, self.raw), None),
            None => self.spell(),
        })
    }

    /// The words that the tool gets.
    pub(crate) fn forwarded_words(self) -> impl Iterator<Item = BString> {
        let (arg, separate_value) = self.forward().unzip();
        let separate = separate_value.flatten().map(|value| Arg::new("", Some(value)));
        arg.into_iter().chain(separate).map(BString::from)
    }
}

#[inline(always)]
fn text(name: &'static str) -> Raw<'static> {
    Raw::Text(Text::plain(name.as_bytes()))
}

/// The arguments of one bucket.
#[derive(Clone)]
pub struct Args<'a> {
    entries: Entries<'a>,
    forwarded: bool,
    separate_value: Option<Raw<'a>>,
}

impl<'a> Args<'a> {
    #[inline(always)]
    pub(crate) fn new(parsed: &'a Parsed<'a>, selection: &'a Selection) -> Self {
        let entries = Entries::new(parsed, selection, Reach::Bucket);
        Self { entries, forwarded: selection.forwarded, separate_value: None }
    }
}

/// The arguments of a bucket.
#[inline(always)]
pub fn bucket<'a>(parsed: &'a Parsed<'a>, bucket: &'a BucketInfo) -> Args<'a> {
    Args::new(parsed, &bucket.selection)
}

impl<'a> Iterator for Args<'a> {
    type Item = Arg<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Arg<'a>> {
        if self.separate_value.is_some() {
            return Some(Arg::new("", self.separate_value.take()));
        }
        if self.entries.is_known_empty() {
            return None;
        }
        loop {
            let entry = match self.entries.next_setting() {
                Some(setting) => Some(setting),
                None => match self.entries.next_simple_item() {
                    Some((info, text)) => return Some(Arg::new(info.name, Some(Raw::Text(text)))),
                    None => self.entries.next_item()?,
                },
            };
            if let Some((arg, separate_value)) =
                entry.and_then(|entry| spell_for(entry, self.forwarded))
            {
                self.separate_value = separate_value;
                return Some(arg);
            }
        }
    }

    /// The steps of `next`, each as a loop of its own, which compiles to far less work.
    #[inline(always)]
    fn fold<B, F: FnMut(B, Arg<'a>) -> B>(mut self, mut result: B, mut visit: F) -> B {
        if self.entries.is_known_empty() {
            return result;
        }
        let mut pending = self.separate_value.map(|value| (Arg::new("", Some(value)), None));
        loop {
            while let Some((arg, separate_value)) = pending {
                result = visit(result, arg);
                pending = separate_value.map(|value| (Arg::new("", Some(value)), None));
            }
            let entry = loop {
                match self.entries.next_setting() {
                    Some(Entry { info, raw: Some(Raw::Number(1)), .. })
                        if info.has(Attributes::SIMPLE) =>
                    {
                        result = visit(result, Arg::new(info.name, None));
                    }
                    Some(setting) => break Some(setting),
                    None => {
                        while let Some((info, text)) = self.entries.next_simple_item() {
                            result = visit(result, Arg::new(info.name, Some(Raw::Text(text))));
                        }
                        let Some(entry) = self.entries.next_item() else { return result };
                        break entry;
                    }
                }
            };
            pending = entry.and_then(|entry| spell_for(entry, self.forwarded));
        }
    }
}

#[inline(never)]
fn spell_for(entry: Entry<'_>, is_other_tool: bool) -> Option<Spelled<'_>> {
    if is_other_tool { entry.forward() } else { Some(entry.spell()) }
}

impl fmt::Debug for Args<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone().map(BString::from)).finish()
    }
}
