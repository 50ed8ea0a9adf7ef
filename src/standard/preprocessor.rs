//! The macros and directories that a compiler ends up with.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt;

use bstr::{BString, ByteSlice};
use foldhash::fast::RandomState;

use super::call::Compiler;
use super::{Call, layout};

/// Room for this many macros saves most strings from growing a list of them.
const USUAL_MACROS: usize = 32;

/// What the options mean to the preprocessor, including what `-Wf,` passes to it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Preprocessor {
    /// The last definition of each macro, or `None` if it was last undefined.
    pub macros: BTreeMap<String, Option<Macro>>,
    /// The include directories in search order, each once.
    pub directories: Vec<BString>,
    /// The frontend's other ordered arguments.
    pub(crate) others: Vec<BString>,
}

/// A macro's definition. `Display` gives what follows its name in `-D`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Macro {
    /// The parameter list with its brackets; empty if the macro is not function-like.
    pub parameters: BString,
    /// What the macro expands to.
    pub body: BString,
}

impl fmt::Display for Macro {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.parameters, self.body)
    }
}

/// The ASCII characters of a name. Looking one up takes fewer branches than testing it.
static IS_IN_NAME: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0_u8);
    while byte.is_ascii() {
        table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$');
        byte += 1;
    }
    table
};

/// The length of the name or number at the start of `text`. Clang allows `$` and any letter.
#[inline]
pub(crate) fn identifier_length(text: &[u8]) -> usize {
    let ascii = text.iter().take_while(|&&byte| IS_IN_NAME[usize::from(byte)]).count();
    if text.get(ascii).is_none_or(u8::is_ascii) {
        return ascii;
    }
    let is_in_name = |c: &char| c.is_alphanumeric() || matches!(c, '_' | '$');
    ascii + text[ascii..].chars().take_while(is_in_name).map(char::len_utf8).sum::<usize>()
}

/// Splits a definition after its macro's name.
pub(crate) fn split_name(definition: &[u8]) -> (&str, &[u8]) {
    let (name, rest) = definition.split_at(identifier_length(definition));
    (str::from_utf8(name).unwrap_or_default(), rest)
}

impl Macro {
    pub(crate) fn new(after_name: &[u8]) -> Self {
        let (parameters, body) = Self::parts(after_name);
        Self { parameters: parameters.into(), body: body.into_owned().into() }
    }

    /// Reads what follows the name as clang does: the first `=` becomes a blank, and the value
    /// ends at a line break. Returns the parameters and the body.
    #[inline]
    pub(crate) fn parts(after_name: &[u8]) -> (&[u8], Cow<'_, [u8]>) {
        let mut halves = after_name.splitn(2, |&byte| byte == b'=');
        let (head, value) = (halves.next().unwrap_or_default(), halves.next().unwrap_or(b"1"));
        let end =
            head.starts_with(b"(").then(|| head.find_byte(b')')).flatten().map_or(0, |at| at + 1);
        let line = &value[..memchr::memchr2(b'\r', b'\n', value).unwrap_or(value.len())];
        let body = match head.split_at(end) {
            (_, []) => line.trim_ascii().into(),
            (_, rest) => [rest, line].join(&b' ').trim_ascii().to_vec().into(),
        };
        (&head[..end], body)
    }
}

/// The latest definition of each macro so far, for finding those that are replaced.
#[derive(Default)]
pub(crate) struct Definitions<'a>(HashMap<Cow<'a, [u8]>, Cow<'a, [u8]>, RandomState>);

impl<'a> Definitions<'a> {
    /// Takes the value of a `-D`. Returns the earlier definition, if this changes it.
    pub(crate) fn define(&mut self, definition: Cow<'a, [u8]>) -> Option<Cow<'a, [u8]>> {
        let length = identifier_length(&definition);
        let name = match &definition {
            Cow::Borrowed(text) => Cow::Borrowed(&text[..length]),
            Cow::Owned(text) => Cow::Owned(text[..length].to_vec()),
        };
        if self.0.is_empty() {
            self.0.reserve(USUAL_MACROS);
        }
        let meaning = |definition: &[u8]| Macro::new(&definition[length..]);
        let earlier = self.0.insert(name, definition.clone())?;
        (earlier != definition && meaning(&earlier) != meaning(&definition)).then_some(earlier)
    }

    /// Takes the value of a `-U`.
    pub(crate) fn undefine(&mut self, name: &[u8]) {
        self.0.remove(&name[..identifier_length(name)]);
    }
}

/// What one argument tells the frontend.
pub(super) enum Directive<'a> {
    Define(&'a [u8]),
    Undefine(&'a [u8]),
    Include(&'a [u8]),
    Other,
}

impl<'a> Directive<'a> {
    pub(super) fn of(argument: &'a [u8]) -> Self {
        match argument {
            [b'-', b'D', definition @ ..] if !definition.is_empty() => Self::Define(definition),
            [b'-', b'U', name @ ..] if !name.is_empty() => Self::Undefine(name),
            // `-I-` is an option of its own.
            [b'-', b'I', path @ ..] if !matches!(path, b"" | b"-") => Self::Include(path),
            _ => Self::Other,
        }
    }
}

/// The frontend's ordered arguments in one buffer. A `-D`, `-I` or `-U` is
/// joined to a value that follows it.
pub(crate) struct FrontendItems {
    text: Vec<u8>,
    /// Where each argument ends.
    ends: Vec<usize>,
    compiler: Compiler,
}

/// What follows the name in a macro's definition, or `None` for a macro that is undefined.
type AfterName<'a> = Option<Cow<'a, [u8]>>;

/// A [`Preprocessor`] that borrows its text, which is far cheaper to make.
#[derive(Default)]
pub(crate) struct Outline<'a> {
    /// Each macro's name, in order, with its last definition.
    pub macros: Vec<(&'a [u8], AfterName<'a>)>,
    /// Whether some definition or `-U` is not among those.
    pub has_replaced_macros: bool,
    pub directories: Vec<&'a [u8]>,
    others: Vec<&'a [u8]>,
}

impl FrontendItems {
    pub(super) fn iter(&self) -> impl Iterator<Item = &[u8]> {
        let mut start = 0;
        self.ends.iter().map(move |&end| &self.text[std::mem::replace(&mut start, end)..end])
    }

    pub(crate) fn outline(&self) -> Outline<'_> {
        let mut result = Outline { macros: Vec::with_capacity(USUAL_MACROS), ..Outline::default() };
        let (mut seen, mut is_swallowed, mut count) = (BTreeSet::new(), false, 0);
        for argument in self.iter() {
            let (text, defines) = match Directive::of(argument) {
                Directive::Define(definition) => (definition, true),
                Directive::Undefine(name) => (name, false),
                Directive::Include(path) => {
                    result
                        .directories
                        .extend(seen.insert(directory_identity(path)).then_some(path));
                    continue;
                }
                Directive::Other => {
                    result.others.push(argument);
                    continue;
                }
            };
            count += 1;
            let (name, rest) = text.split_at(identifier_length(text));
            let joined = self.compiler.continued_line(rest);
            if !std::mem::replace(&mut is_swallowed, joined.is_some()) {
                let rest = joined
                    .map_or(rest.into(), |start| Cow::Owned([start, b"#define ..."].concat()));
                result.macros.push((name, defines.then_some(rest)));
            }
        }
        // After the reversal, a stable sort leaves each macro's last definition first.
        result.macros.reverse();
        result.macros.sort_by(|(a, _), (b, _)| a.iter().cmp(*b));
        result.macros.dedup_by_key(|(name, _)| *name);
        result.has_replaced_macros = result.macros.len() < count;
        result
    }
}

impl Call<'_> {
    pub(crate) fn frontend_items(&self) -> FrontendItems {
        let (mut text, mut start) = (Vec::with_capacity(self.parsed.input.len()), 0);
        let mut ends = Vec::with_capacity(USUAL_MACROS);
        self.items_of(layout::FRONTEND, |argument| {
            argument.append_bytes_to(&mut text);
            if !matches!(&text[start..], b"-D" | b"-I" | b"-U") {
                start = text.len();
                ends.push(start);
            }
        });
        ends.extend((start < text.len()).then_some(text.len()));
        FrontendItems { text, ends, compiler: self.compiler }
    }

    /// The macros and directories that result.
    pub fn preprocessor(&self) -> Preprocessor {
        let items = self.frontend_items();
        let Outline { macros, directories, others, .. } = items.outline();
        let owned = |list: Vec<&[u8]>| list.into_iter().map(BString::from).collect();
        let macros = macros
            .into_iter()
            .map(|(name, rest)| (name.to_str_lossy().into(), rest.as_deref().map(Macro::new)));
        Preprocessor {
            macros: macros.collect(),
            directories: owned(directories),
            others: owned(others),
        }
    }
}

/// A spelling that is equal for paths that plainly name the same directory: it has no separator at
/// its end, and a path that only Windows can have has forward slashes.
pub(crate) fn directory_identity(path: &[u8]) -> Vec<u8> {
    let has_drive = matches!(path, [letter, b':', ..] if letter.is_ascii_alphabetic());
    // In Shift-JIS and GBK, the byte of a backslash can be half of a character.
    let is_windows = (has_drive || path.starts_with(br"\\")) && path.is_utf8();
    let mut uniform = if is_windows { path.replace(r"\", "/") } else { path.to_owned() };
    let length = uniform.iter().rposition(|&byte| byte != b'/').map_or(0, |at| at + 1);
    if length > if has_drive { 2 } else { 0 } {
        uniform.truncate(length);
    }
    uniform
}

/// As [`directory_identity`], for the author of the string, who means a backslash at the end of a
/// path as a separator even where the system does not take it for one.
#[cfg(feature = "opencl")]
pub(crate) fn intended_directory(path: &[u8]) -> Vec<u8> {
    let trimmed = path.to_str().map_or(path, |text| text.trim_end_matches('\\').as_bytes());
    directory_identity(if trimmed.is_empty() || trimmed.ends_with(b":") { path } else { trimmed })
}
