//! Adapts the user's paths and options for clang's command line, where a leading `-` or `@` has a
//! special meaning, and removes requests for debug information.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

/// Clang would take `-name` for an option, and `@name` for a file of further arguments.
pub(super) fn literal_path(path: &Path) -> PathBuf {
    let is_ambiguous = matches!(path.as_os_str().as_encoded_bytes(), [b'-' | b'@', ..]);
    if is_ambiguous { Path::new(".").join(path) } else { path.into() }
}

/// The arguments that name the source.
pub(super) fn source(path: &Path) -> Vec<OsString> {
    if !path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"@")) {
        return vec![literal_path(path).into()];
    }
    // Clang's driver passes the file's bare name to the compiler as a separate argument, whatever
    // path we write, and `@name` would be read as a file of arguments. So compile an empty file,
    // and `-include` the source.
    let empty = if cfg!(windows) { "NUL" } else { "/dev/null" };
    let words = [empty, "-Xclang", "-include", "-Xclang"];
    words.into_iter().map(OsString::from).chain([literal_path(path).into()]).collect()
}

/// One of the user's arguments, made safe for clang. The driver splits `-IDIR` in two, after which
/// a directory that starts with `@` would be read as a file of arguments.
pub(super) fn forwarded(arg: &[u8]) -> OsString {
    let guarded = arg.strip_prefix(b"-I@").map(|rest| [b"-I./@", rest].concat());
    guarded.as_deref().unwrap_or(arg).to_os_str_lossy().into_owned()
}

/// Removes the requests for debug information, and tells whether there were any.
pub(super) fn remove_debug_flags(args: &mut Vec<OsString>) -> bool {
    let count = args.len();
    for arg in std::mem::take(args) {
        if !arg.to_str().is_some_and(is_debug_flag) {
            args.push(arg);
        } else {
            // An `-Xclang` that is left behind would take the next argument for its value.
            args.pop_if(|previous| previous == "-Xclang");
        }
    }
    args.len() < count
}

fn is_debug_flag(arg: &str) -> bool {
    let kinds = ["-ggdb", "-glldb", "-gsce", "-gdbx", "-gline-", "-gdwarf", "-debug-info-kind="];
    matches!(arg, "-g" | "-g1" | "-g2" | "-g3" | "-gfull" | "-gused" | "-gmlt" | "--debug")
        || kinds.iter().any(|start| arg.starts_with(start))
}
