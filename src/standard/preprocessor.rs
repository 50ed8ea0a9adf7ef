//! The macros and directories that a compiler ends up with.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt;

use bstr::{BString, ByteSlice};

use super::{Call, layout};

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

/// Splits a definition after its macro's name.
pub(crate) fn split_name(definition: &[u8]) -> (&str, &[u8]) {
    let is_name = |c: char| c.is_alphanumeric() || matches!(c, '_' | '$');
    let end = definition
        .char_indices()
        .find(|&(.., c)| !is_name(c))
        .map_or(definition.len(), |(at, ..)| at);
    let (name, rest) = definition.split_at(end);
    (str::from_utf8(name).unwrap_or_default(), rest)
}

impl Macro {
    /// Reads what follows the name as clang does: the first `=` becomes a blank, and the value
    /// ends at a line break.
    pub(crate) fn new(after_name: &[u8]) -> Self {
        let (head, value) = after_name
            .find_byte(b'=')
            .map_or((after_name, &b"1"[..]), |at| (&after_name[..at], &after_name[at + 1..]));
        let end = head.find_byte(b')').filter(|_| head.starts_with(b"(")).map_or(0, |at| at + 1);
        let line = &value[..memchr::memchr2(b'\r', b'\n', value).unwrap_or(value.len())];
        let body = [&head[end..], line].join(&b' ').trim_ascii().into();
        Self { parameters: head[..end].into(), body }
    }
}

/// The latest definition of each macro so far, for finding those that are replaced.
#[derive(Default)]
pub(crate) struct Definitions<'a>(HashMap<Cow<'a, str>, Cow<'a, [u8]>>);

impl<'a> Definitions<'a> {
    /// Takes the value of a `-D`. Returns the earlier definition, if this changes it.
    pub(crate) fn define(&mut self, definition: Cow<'a, [u8]>) -> Option<Cow<'a, [u8]>> {
        let name = match &definition {
            Cow::Borrowed(text) => Cow::Borrowed(split_name(text).0),
            Cow::Owned(text) => Cow::Owned(split_name(text).0.to_owned()),
        };
        let meaning = |definition: &[u8]| Macro::new(split_name(definition).1);
        let earlier = self.0.insert(name, definition.clone())?;
        (earlier != definition && meaning(&earlier) != meaning(&definition)).then_some(earlier)
    }

    /// Takes the value of a `-U`.
    pub(crate) fn undefine(&mut self, name: &[u8]) {
        self.0.remove(split_name(name).0);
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

impl Call<'_> {
    /// The frontend's ordered arguments, with a `-D`, `-I` or `-U` joined to a value that follows it.
    pub(super) fn frontend_items(&self) -> impl Iterator<Item = BString> {
        let mut arguments = self.passed_to(layout::FRONTEND);
        std::iter::from_fn(move || {
            let mut argument = arguments.next()?;
            if matches!(&argument[..], b"-D" | b"-I" | b"-U") {
                argument.extend(arguments.next().iter().flat_map(|value| value.bytes()));
            }
            Some(argument)
        })
    }

    /// The macros and directories that result.
    pub fn preprocessor(&self) -> Preprocessor {
        let (mut result, mut seen) = (Preprocessor::default(), HashSet::new());
        let mut is_swallowed = false;
        for argument in self.frontend_items() {
            let (text, defines) = match Directive::of(&argument) {
                Directive::Define(definition) => (definition, true),
                Directive::Undefine(name) => (name, false),
                Directive::Include(path) => {
                    result
                        .directories
                        .extend(seen.insert(directory_identity(path)).then(|| path.into()));
                    continue;
                }
                Directive::Other => {
                    result.others.push(argument);
                    continue;
                }
            };
            let (name, rest) = split_name(text);
            let joined = rest.strip_suffix(b"\\").filter(|_| self.compiler.joins_macro_lines);
            if !std::mem::replace(&mut is_swallowed, joined.is_some()) {
                let rest = joined
                    .map_or(rest.into(), |start| Cow::Owned([start, b"#define ..."].concat()));
                result.macros.insert(name.into(), defines.then(|| Macro::new(&rest)));
            }
        }
        result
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
