//! Compares what a real compiler does with an option string against what our parser predicts:
//! whether the call succeeds, and which macros and include directories take effect.
//!
//! A *reading* is the result of parsing the string, in the default way or as a runtime's profile
//! says.

use std::collections::BTreeSet;
use std::fmt;

use super::observe::{self, Subject};
use super::{Answer, Compiler, Error};
use crate::engine::{Dialect, Input, Quoted, Quoting, Reader, TokenKind};
use crate::opencl::runtime::definition::Definition;
use crate::portability::Runtime;
use crate::{Macro, Options, Parser, Stage, TABLE};

/// The most macros, and the most directories, that are looked at in one string.
const MOST_SUBJECTS: usize = 2000;

/// One way in which the compiler's input is not what a reading has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Mismatch {
    /// The kernel sees this value for the macro, or none.
    Macro { name: String, seen: Option<String> },
    /// The directory is searched although the reading lacks it, or the reverse.
    Directory { path: String, is_searched: bool },
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Macro { name, seen: None } => write!(f, "macro {name} is not defined"),
            Self::Macro { name, seen: Some(value) } => {
                write!(f, "macro {name} is {}", Quoted(value))
            }
            Self::Directory { path, is_searched } => {
                write!(f, "{} is {}searched", Quoted(path), if *is_searched { "" } else { "not " })
            }
        }
    }
}

/// How the macros and directories that the compiler gets from `text` differ from those of
/// `expected`. `other` is a second reading of the string, and whatever only it has should be
/// absent. `None` if the build log does not show them.
///
/// Only a relative directory can be checked, because a header has to be put into it.
pub fn mismatches(
    compiler: &dyn Compiler,
    text: &[u8],
    expected: &Options<'_>,
    other: Option<&Options<'_>>,
) -> Result<Option<Vec<Mismatch>>, Error> {
    let [wanted, other] = [Some(expected), other].map(|side| side.map(Options::preprocessor));
    let (wanted, other) = (wanted.unwrap_or_default(), other.unwrap_or_default());
    // If `expected` lacks a name that runtimes use themselves, finding it defined proves nothing.
    let is_own = |name: &&String| wanted.macros.contains_key(*name) || !Runtime::any_uses(name);
    let names: BTreeSet<_> =
        wanted.macros.keys().chain(other.macros.keys()).filter(is_own).collect();
    let names: Vec<_> =
        names.into_iter().filter(|name| is_name(name)).take(MOST_SUBJECTS).collect();
    let paths = wanted.directories.iter().chain(&other.directories).take(MOST_SUBJECTS);
    let paths = paths.filter_map(|path| str::from_utf8(path).ok());
    let paths: BTreeSet<_> = paths.filter(|path| observe::prepare(compiler, path)).collect();
    if expected.stage() == Stage::Link || names.is_empty() && paths.is_empty() {
        return Ok(Some(Vec::new()));
    }

    let definition = |name: &str| wanted.macros.get(name).and_then(Option::as_ref);
    let pairs = names.iter().flat_map(|&name| {
        match definition(name).map(|found| (found, plain_body(found))) {
            Some((_, Some(body))) => [Subject::Macro(name), Subject::Text(body)],
            Some((found, None)) if found.parameters.is_empty() => [Subject::Defined(name); 2],
            _ => [Subject::Macro(name), Subject::Defined(name)],
        }
    });
    let subjects = pairs.chain(paths.iter().map(|path| Subject::Directory(path)));
    let Some(seen) =
        observe::look(compiler, expected.stage(), text, &subjects.collect::<Vec<_>>())?
    else {
        return Ok(None);
    };

    let (macros, directories) = seen.split_at(2 * names.len());
    let macros = names.iter().zip(macros.chunks(2)).filter_map(|(&name, answers)| {
        let is_same = match definition(name) {
            None => answers[0].is_none(),
            // A function-like macro that is used without arguments is left as its own name.
            Some(found) if !found.parameters.is_empty() => answers[0].as_ref() == Some(name),
            Some(_) => answers[0].is_some() && answers[0] == answers[1],
        };
        (!is_same).then(|| Mismatch::Macro { name: name.clone(), seen: answers[0].clone() })
    });
    let is_wanted = |path: &str| {
        let known = wanted.directories.iter().filter_map(|known| str::from_utf8(known).ok());
        known.map(observe::below).any(|known| known == observe::below(path))
    };
    let directories = paths.iter().zip(directories).filter_map(|(&path, answer)| {
        let is_searched = answer.is_some();
        (is_searched != is_wanted(path))
            .then(|| Mismatch::Directory { path: path.into(), is_searched })
    });
    Ok(Some(macros.chain(directories).collect()))
}

fn is_name(name: &str) -> bool {
    Definition::read(name.as_bytes()).error.is_none()
}

/// The macro's value, if the preprocessor can turn it into a string with `#`, for comparing.
fn plain_body(definition: &Macro) -> Option<&str> {
    let body =
        str::from_utf8(&definition.body).ok().filter(|_| definition.parameters.is_empty())?;
    let depth = body.bytes().try_fold(0_usize, |depth, byte| match byte {
        b'(' => Some(depth + 1),
        b')' => depth.checked_sub(1),
        _ => Some(depth),
    });
    let is_valid = Definition::read(format!("X={body}").as_bytes()).is_flawless();
    (is_valid && depth == Some(0) && !body.contains(['\\', '#'])).then_some(body)
}

/// Where a profile's prediction was wrong. `Display` says how.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Disagreement {
    /// The profile accepts the string, but the call ended like this.
    FalseAccept(Answer),
    /// The call succeeded, but the profile refuses the string for this reason.
    FalseRefusal(String),
    /// The compiler got something else than the profile says.
    Input(Mismatch),
    /// The profile says that the runtime replaces this macro, but it did not.
    NotOverridden(String),
}

impl fmt::Display for Disagreement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::FalseAccept(answer) => write!(f, "the profile accepts it, but {answer}"),
            Self::FalseRefusal(reason) => write!(f, "it builds, but the profile says: {reason}"),
            Self::Input(mismatch) => write!(f, "{mismatch}, which the profile does not predict"),
            Self::NotOverridden(name) => {
                write!(f, "macro {name} takes effect, but the profile says that it is replaced")
            }
        }
    }
}

/// Tests a profile's prediction for a string, whose call ended with `answer`.
pub fn disagreement(
    compiler: &dyn Compiler,
    runtime: Runtime,
    stage: Stage,
    text: &[u8],
    answer: &Answer,
) -> Result<Option<Disagreement>, Error> {
    let parser = Parser::new().stage(stage);
    let read = match (parser.runtime(runtime).parse_bytes(text), answer.is_success()) {
        (Ok(read), true) => read,
        (Ok(_), false) => return Ok(Some(Disagreement::FalseAccept(answer.clone()))),
        (Err(_), false) => return Ok(None),
        (Err(error), true) => {
            return Ok(Some(Disagreement::FalseRefusal(error.diagnostics()[0].message.clone())));
        }
    };
    // An unclosed quote swallows the options that the runtime appends, which no profile knows.
    let quoting = Quoting { end_closes_quote: false, ..runtime.profile().quoting };
    let (dialect, input) = (Dialect { quoting, ..Dialect::DEFAULT }, Input::bytes(text));
    if Reader::new(&TABLE, &dialect, &input)
        .any(|token| matches!(token.kind, TokenKind::BadQuoting(_)))
    {
        return Ok(None);
    }
    let meant = parser.parse_bytes(text);
    let Some(mut found) = mismatches(compiler, text, &read, meant.as_ref().ok())? else {
        return Ok(None);
    };
    for (name, definition) in runtime.overridden(&read) {
        let count = found.len();
        found.retain(|one| !matches!(one, Mismatch::Macro { name: seen, .. } if *seen == name));
        if found.len() == count && plain_body(&definition).is_some() {
            return Ok(Some(Disagreement::NotOverridden(name)));
        }
    }
    Ok(found.into_iter().next().map(Disagreement::Input))
}
