//! `clopts_translate`, and what its result holds.

use std::ffi::{CString, c_char, c_int};
use std::ptr;

use super::config::STAGES;
use super::{bytes, guard};
use crate::portability::{Runtime, Translation, Translator};

/// `clopts_translation`.
struct Translated {
    text: Option<CString>,
    log: CString,
}

fn translate(text: &[u8], stage: c_int, from: &[u8], to: &[u8]) -> Result<Translation, String> {
    let runtime =
        |name| String::from_utf8_lossy(name).parse::<Runtime>().map_err(|e| e.to_string());
    let stage = STAGES.get(stage as usize).ok_or("`stage` is not a CLOPTS_STAGE value")?;
    let mut translator = Translator::new().stage(*stage);
    if !from.is_empty() {
        translator = translator.written_for(runtime(from)?);
    }
    translator.translate(text, runtime(to)?).map_err(|reason| reason.to_string())
}

impl From<Result<Translation, String>> for Translated {
    fn from(outcome: Result<Translation, String>) -> Self {
        let (text, log) = match outcome {
            Ok(Translation { text, changes, notes }) => {
                let changes = changes.iter().map(|change| format!("changed: {change}\n"));
                let notes = notes.iter().map(|note| format!("note: {note}\n"));
                (CString::new(text).ok(), changes.chain(notes).collect())
            }
            Err(reason) => (None, format!("error: {reason}\n")),
        };
        Self { text, log: CString::new(log).unwrap_or_default() }
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clopts_translate(
    options: *const c_char,
    stage: c_int,
    from: *const c_char,
    to: *const c_char,
) -> *mut Translated {
    // SAFETY: the header asks for null or valid strings.
    let (options, from, to) = unsafe { (bytes(options), bytes(from), bytes(to)) };
    guard(ptr::null_mut(), || Box::into_raw(Box::new(translate(options, stage, from, to).into())))
}

#[unsafe(no_mangle)]
extern "C" fn clopts_translation_text(translation: Option<&Translated>) -> *const c_char {
    translation.and_then(|it| it.text.as_ref()).map_or(ptr::null(), |text| text.as_ptr())
}

#[unsafe(no_mangle)]
extern "C" fn clopts_translation_log(translation: Option<&Translated>) -> *const c_char {
    translation.map_or(c"", |translation| &translation.log).as_ptr()
}

#[unsafe(no_mangle)]
extern "C" fn clopts_translation_free(translation: Option<Box<Translated>>) {
    drop(translation);
}
