//! Reads and writes depfiles: rules of the form `OUTPUT: INPUT...`, which tell make and ninja which
//! headers a kernel includes.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use bstr::{ByteSlice, ByteVec};

use crate::common::files::shown;

/// Makes clang write a rule to this file.
pub fn clang_args(rule: &Path) -> [OsString; 5] {
    ["-MD".into(), "-MT".into(), "output".into(), "-MF".into(), rule.into()]
}

/// The source, and the other files in the rule that clang wrote.
pub fn inputs(rule: &Path, source: &Path) -> Vec<PathBuf> {
    let text = fs::read(rule).unwrap_or_default();
    // The first word is the target, and the second is the file that clang started from.
    let headers = words(&text).into_iter().skip(2).map(|word| word.into_path_buf_lossy());
    [source.into()].into_iter().chain(headers.filter(|header| header != source)).collect()
}

fn words(mut text: &[u8]) -> Vec<Vec<u8>> {
    let mut words = vec![Vec::new()];
    loop {
        let (byte, rest) = match text {
            [] => break,
            [b'\\', b'\r' | b'\n', rest @ ..] | [b' ' | b'\r' | b'\n', rest @ ..] => (None, rest),
            [b'\\', byte @ (b' ' | b'#'), rest @ ..]
            | [b'$', byte @ b'$', rest @ ..]
            | [byte, rest @ ..] => (Some(*byte), rest),
        };
        match (byte, words.last_mut()) {
            (Some(byte), Some(word)) => word.push(byte),
            _ => words.push(Vec::new()),
        }
        text = rest;
    }
    words.retain(|word| !word.is_empty());
    words
}

/// The rule for an output. Each input after the source also gets an empty rule, so that make does
/// not stop if that file is deleted.
pub fn rule(output: &Path, inputs: &[PathBuf]) -> Result<Vec<u8>> {
    let inputs = inputs.iter().map(|input| escaped(input)).collect::<Result<Vec<_>>>()?;
    let mut text =
        [escaped(output)?, b": ".into(), inputs.join(&b" \\\n  "[..]), b"\n".into()].concat();
    inputs.iter().skip(1).for_each(|input| text.extend([input, &b":\n"[..]].concat()));
    Ok(text)
}

fn escaped(path: &Path) -> Result<Vec<u8>> {
    let bytes = Vec::from_path_lossy(path);
    ensure!(
        !bytes.contains(&b'\n'),
        "a depfile cannot name {}, which holds a line break",
        shown(path)
    );
    // On Windows, a colon can only follow a drive's letter, and make knows that.
    let bytes = bytes.replace(":", if cfg!(windows) { ":" } else { "\\:" });
    Ok(bytes.replace("$", "$$").replace("#", "\\#").replace(" ", "\\ "))
}
