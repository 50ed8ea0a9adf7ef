//! The macros and directories that a compiler ends up with.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt;

use super::{Bucket, OptionId, Options};
use crate::portability::Runtime;

/// What the options mean to the preprocessor, including what `-Wf,` passes to it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Preprocessor {
    /// The last definition of each macro, or `None` if it was last undefined.
    pub macros: BTreeMap<String, Option<Macro>>,
    /// The include directories in search order, each once.
    pub directories: Vec<String>,
    /// The frontend's other ordered arguments.
    pub(crate) others: Vec<String>,
}

/// A macro's definition. `Display` gives what follows its name in `-D`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Macro {
    /// The parameter list with its brackets; empty if the macro is not function-like.
    pub parameters: String,
    /// What the macro expands to.
    pub body: String,
}

impl fmt::Display for Macro {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.parameters, self.body)
    }
}

/// Splits a definition after its macro's name.
pub(crate) fn split_name(definition: &str) -> (&str, &str) {
    let is_name = |c: char| c.is_alphanumeric() || matches!(c, '_' | '$');
    definition.split_at(definition.find(|c| !is_name(c)).unwrap_or(definition.len()))
}

impl Macro {
    /// Reads what follows the name as clang does: the first `=` becomes a blank, and the value
    /// ends at a line break.
    pub(crate) fn new(after_name: &str) -> Self {
        let (head, value) = after_name.split_once('=').unwrap_or((after_name, "1"));
        let end = head.find(')').filter(|_| head.starts_with('(')).map_or(0, |at| at + 1);
        let line = value.split(['\r', '\n']).next().unwrap_or_default();
        let body = [&head[end..], line].join(" ").trim_ascii().to_owned();
        Self { parameters: head[..end].to_owned(), body }
    }
}

/// The latest definition of each macro so far, for finding those that are replaced.
#[derive(Default)]
pub(crate) struct Definitions<'a>(HashMap<Cow<'a, str>, Cow<'a, str>>);

impl<'a> Definitions<'a> {
    /// Takes the value of the next option. Returns the earlier definition, if this changes it.
    pub(crate) fn update(&mut self, option: OptionId, value: Cow<'a, str>) -> Option<Cow<'a, str>> {
        let name = match &value {
            Cow::Borrowed(text) => Cow::Borrowed(split_name(text).0),
            Cow::Owned(text) => Cow::Owned(split_name(text).0.to_owned()),
        };
        let meaning = |definition: &str| Macro::new(split_name(definition).1);
        match option {
            OptionId::Define => {
                let earlier = self.0.insert(name, value.clone())?;
                (earlier != value && meaning(&earlier) != meaning(&value)).then_some(earlier)
            }
            OptionId::Undefine => self.0.remove(&name).and(None),
            _ => None,
        }
    }
}

impl Options<'_> {
    /// The macros and directories that result.
    pub fn preprocessor(&self) -> Preprocessor {
        let (mut result, mut seen) = (Preprocessor::default(), HashSet::new());
        let mut args = self.passed_to(Bucket::Frontend);
        let joins_lines = self.parser.runtime.is_some_and(Runtime::joins_macro_lines);
        let mut is_swallowed = false;
        while let Some(mut arg) = args.next() {
            if matches!(&*arg, "-D" | "-I" | "-U") {
                arg.extend(args.next());
            }
            match arg.split_at_checked(2) {
                Some((option @ ("-D" | "-U"), definition)) => {
                    let (name, rest) = split_name(definition);
                    let joined = rest.strip_suffix('\\').filter(|_| joins_lines);
                    if !std::mem::replace(&mut is_swallowed, joined.is_some()) {
                        let rest = joined
                            .map_or(rest.into(), |start| Cow::Owned(format!("{start}#define ...")));
                        result
                            .macros
                            .insert(name.into(), (option == "-D").then(|| Macro::new(&rest)));
                    }
                }
                Some(("-I", path)) if seen.insert(directory_identity(path)) => {
                    result.directories.push(path.into());
                }
                Some(("-I", _)) => {}
                _ => result.others.push(arg),
            }
        }
        result
    }
}

/// A spelling that is equal for paths that plainly name the same directory: it has no separator
/// at its end, and a Windows path has forward slashes.
pub(crate) fn directory_identity(path: &str) -> String {
    let has_drive = matches!(path.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
    let is_windows = has_drive || path.starts_with(r"\\");
    let uniform = if is_windows { path.replace('\\', "/") } else { path.to_owned() };
    match uniform.trim_end_matches(['/', '\\']) {
        root if root.is_empty() || has_drive && root.len() == 2 => uniform,
        trimmed => trimmed.to_owned(),
    }
}
