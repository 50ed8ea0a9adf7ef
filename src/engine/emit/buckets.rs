//! Spells entries as arguments, and so fills the buckets.

use std::ffi::OsString;
use std::fmt;

use bstr::{BString, ByteSlice};

use super::entries::{Entries, Entry, List, Reach};
use crate::engine::lex::text::Text;
use crate::engine::parse::parsed::Parsed;
use crate::engine::parse::raw::Raw;
use crate::engine::table::row::{Attributes, Kind, Literal};
use crate::engine::table::{BucketInfo, Row, Selection, bits};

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
            Some(Raw::Number(number)) => visit_numbers(&[number], &mut visit),
            Some(Raw::Triple(sizes)) => visit_numbers(&sizes.map(i64::from), &mut visit),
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

/// Hands over the numbers with commas between them.
#[inline(never)]
fn visit_numbers(numbers: &[i64], visit: &mut dyn FnMut(&[u8])) {
    for (index, &number) in numbers.iter().enumerate() {
        if index > 0 {
            visit(b",");
        }
        visit(itoa::Buffer::new().format(number).as_bytes());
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

    /// The spelling for the reader of a list.
    #[inline(always)]
    fn spell_for(self, list: &Selection) -> Option<Spelled<'a>> {
        if list.forwarded { self.forward() } else { Some(self.spell()) }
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
    list: List<'a>,
    /// Made at the first step, since most buckets are empty.
    walk: Option<Walk<'a>>,
}

impl<'a> Args<'a> {
    #[inline(always)]
    pub(crate) fn new(parsed: &'a Parsed<'a>, selection: &'a Selection) -> Self {
        Self { list: List::new(parsed, selection, Reach::Bucket), walk: None }
    }
}

/// The arguments of a bucket.
#[inline(always)]
pub fn bucket<'a>(parsed: &'a Parsed<'a>, bucket: &'a BucketInfo) -> Args<'a> {
    Args::new(parsed, &bucket.selection)
}

impl<'a> Iterator for Args<'a> {
    type Item = Arg<'a>;

    #[inline]
    fn next(&mut self) -> Option<Arg<'a>> {
        let list = Some(self.list).filter(|list| list.has_settings || list.has_items)?;
        let walk = self.walk.get_or_insert_with(|| Walk::new(list));
        walk.next_simple_item().or_else(|| walk.has_more().then(|| walk.next_of_any_kind())?)
    }

    /// Takes the flags and the simple items in loops of their own, which is far less work.
    #[inline(always)]
    fn fold<B, F: FnMut(B, Arg<'a>) -> B>(self, mut result: B, mut visit: F) -> B {
        let Self { mut list, walk } = self;
        if walk.is_none() && list.has_settings && !list.follows_input {
            for index in 0..list.selection.settings.len() {
                let mut rows = list.settings(index);
                while let Some(row) = bits::take_lowest(index, &mut rows) {
                    result = match list.simple_flag(row) {
                        Some(name) => visit(result, Arg::new(name, None)),
                        None => fold_setting(&list, row, result, &mut visit),
                    };
                }
            }
            list.has_settings = false;
        }
        if !list.has_settings && !list.has_items {
            return result;
        }
        let mut walk = walk.unwrap_or_else(|| Walk::new(list));
        loop {
            while let Some(arg) = walk.next_simple_item() {
                result = visit(result, arg);
            }
            match walk.has_more().then(|| walk.next_of_any_kind()).flatten() {
                Some(arg) => result = visit(result, arg),
                None => return result,
            }
        }
    }
}

/// Hands the arguments of one setting to `visit`. Returning them would cost as much as making them.
#[inline(never)]
fn fold_setting<'a, B>(
    list: &List<'a>,
    row: Row,
    result: B,
    visit: &mut impl FnMut(B, Arg<'a>) -> B,
) -> B {
    match list.setting(row).and_then(|entry| entry.spell_for(list.selection)) {
        None => result,
        Some((arg, None)) => visit(result, arg),
        Some((arg, separate)) => [arg, Arg::new("", separate)].into_iter().fold(result, visit),
    }
}

/// A position among the arguments of a bucket.
#[derive(Clone)]
struct Walk<'a> {
    entries: Entries<'a>,
    separate_value: Option<Raw<'a>>,
}

impl<'a> Walk<'a> {
    #[inline(always)]
    fn new(list: List<'a>) -> Self {
        Self { entries: Entries::new(list), separate_value: None }
    }

    /// `false` only if nothing is left.
    #[inline(always)]
    fn has_more(&self) -> bool {
        self.separate_value.is_some() || !self.entries.is_known_spent()
    }

    #[inline(always)]
    fn next_simple_item(&mut self) -> Option<Arg<'a>> {
        let (_, info, text) =
            self.separate_value.is_none().then(|| self.entries.next_simple_item())??;
        Some(Arg::new(info.name, Some(Raw::Text(text))))
    }

    #[inline(never)]
    fn next_of_any_kind(&mut self) -> Option<Arg<'a>> {
        if self.separate_value.is_some() {
            return Some(Arg::new("", self.separate_value.take()));
        }
        let selection = self.entries.list.selection;
        let (arg, separate_value) = self.entries.find_map(|entry| entry.spell_for(selection))?;
        self.separate_value = separate_value;
        Some(arg)
    }
}

impl fmt::Debug for Args<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone().map(BString::from)).finish()
    }
}
