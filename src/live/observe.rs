//! Finds out which macros and include directories a compiler really got from an option string.
//!
//! No kernel has to run. A generated source puts the answers into the text of a
//! `#pragma GCC error`, which comes back in the build log. Unlike a warning, that works under `-w`,
//! and on a runtime that keeps no log of a successful build.

use std::fmt::Write;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Component, Path, PathBuf};

use super::{Answer, Compiler, Error, Question};
use crate::Stage;

/// The *plain kernel*, which is built to see whether a runtime accepts an option string.
pub(super) const KERNEL: &str = "kernel void clopts_k(global int *clopts_p) { *clopts_p = 1; }\n";

const START: &str = "clopts:start";
const END: &str = "clopts:end";
const BETWEEN: &str = "|@|";
const UNSET: &str = "unset";

/// One thing to ask the preprocessor about.
#[derive(Clone, Copy)]
pub(super) enum Subject<'a> {
    /// The expansion of a macro, if it is defined.
    Macro(&'a str),
    /// Whether a macro is defined: an empty text if so. For values that `#` cannot make a string
    /// of.
    Defined(&'a str),
    /// The expansion of any text, to compare with a macro's expansion.
    Text(&'a str),
    /// Whether a directory is searched: an empty text if so. It needs [`prepare`] first.
    Directory(&'a str),
}

/// Makes the call with the plain kernel.
pub fn build(compiler: &dyn Compiler, stage: Stage, options: &[u8]) -> Result<Answer, Error> {
    compiler.ask(&Question { stage, options: options.into(), source: KERNEL.into() })
}

/// An answer for each subject, or `None` if the log does not show them.
pub(super) fn look(
    compiler: &dyn Compiler,
    stage: Stage,
    options: &[u8],
    subjects: &[Subject<'_>],
) -> Result<Option<Vec<Option<String>>>, Error> {
    let question = Question { stage, options: options.into(), source: source(subjects) };
    let Answer::Returned { log, .. } = compiler.ask(&question)? else { return Ok(None) };
    let report = log.split_once(START).and_then(|(_, rest)| rest.split_once(END));
    let fields = report.into_iter().flat_map(|(fields, _)| fields.split(BETWEEN).skip(1));
    let value = |field: &str| {
        let inner = field.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
        (field != UNSET).then(|| inner.unwrap_or(field).trim().to_owned())
    };
    let values: Vec<_> = fields.map(value).collect();
    Ok((report.is_some() && values.len() == subjects.len()).then_some(values))
}

/// The source that reports on the subjects. All answers go into one error, because a compiler may
/// stop after twenty errors.
fn source(subjects: &[Subject<'_>]) -> String {
    // The extra parentheses let a value hold commas. A variadic macro would do that too, but NVIDIA
    // has none below OpenCL C 3.0.
    let mut source = String::from(
        "#define clopts_quote(clopts_x) #clopts_x\n\
         #define clopts_show(clopts_x) clopts_quote((clopts_x))\n",
    );
    for (index, subject) in subjects.iter().enumerate() {
        let (condition, shown) = match *subject {
            Subject::Macro(name) => (format!("defined({name})"), format!("clopts_show({name})")),
            Subject::Defined(name) => (format!("defined({name})"), String::new()),
            Subject::Text(text) => {
                let _ = writeln!(source, "#define clopts_text{index} {text}");
                ("1".into(), format!("clopts_show(clopts_text{index})"))
            }
            Subject::Directory(path) => {
                (format!("__has_include(<{}>)", header(path)), String::new())
            }
        };
        let _ = writeln!(
            source,
            "#if {condition}\n#define clopts_{index} \"{BETWEEN}\" {shown}\n\
             #else\n#define clopts_{index} \"{BETWEEN}{UNSET}\"\n#endif"
        );
    }
    // Each marker is split into two literals, so that `look` does not find it in a log that echoes
    // this line of the source.
    let [start, end] = [START, END].map(|mark| format!("\"{}\"", mark.replace(':', "\" \":")));
    let fields: Vec<_> = (0..subjects.len()).map(|index| format!("clopts_{index}")).collect();
    source + &format!("#pragma GCC error {start} {} {end}\n", fields.join(" "))
}

/// The same path without `.` and extra slashes, if it stays below the folder that it starts in.
pub(super) fn below(path: &str) -> Option<PathBuf> {
    let parts = Path::new(path).components().filter(|part| *part != Component::CurDir);
    let parts = parts.map(|part| matches!(part, Component::Normal(_)).then_some(part));
    parts.collect::<Option<PathBuf>>().filter(|path| !path.as_os_str().is_empty())
}

fn header(path: &str) -> String {
    let mut hasher = DefaultHasher::new();
    below(path).hash(&mut hasher);
    format!("clopts_{:x}.h", hasher.finish())
}

/// Creates the directory in the compiler's scratch folder, with a uniquely named header that
/// `__has_include` can test for. Returns `false` if the directory would lie outside that folder, or
/// if the system does not allow its name.
pub(super) fn prepare(compiler: &dyn Compiler, path: &str) -> bool {
    below(path).is_some_and(|relative| {
        let folder = compiler.folder().join(relative);
        fs::create_dir_all(&folder).and_then(|()| fs::write(folder.join(header(path)), "")).is_ok()
    })
}
